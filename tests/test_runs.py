"""Whole runs: what they find, what they reuse, and how they fail."""

import errno
import json
import shutil
from functools import reduce
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from conftest import BASIC, FULL, call, page_text, refused, results_of, snapshot
from faintpraise import InputError, open_run, pipeline, scoring, simulate
from faintpraise.analysis import mismatch, outcomes, themes, words
from faintpraise.plumbing import hashing
from faintpraise.plumbing.atomic import read_json
from faintpraise.results.file import merged
from faintpraise.runs import steps
from faintpraise.runs.folder import RunFolder, contents
from faintpraise.runs.steps import STEPS
from faintpraise.settings import Settings, load
from faintpraise.study import Study
from shared_kernel import go_offline


@pytest.fixture
def run_with_lessons(quick, tmp_path):
    def run(data, *options):
        status, _, err = call("run", data, *options, "--out", tmp_path / "run")
        assert status == 0, err
        return results_of(tmp_path / "run")

    return run


@pytest.fixture
def again(stored_run):
    """The command that repeats the stored run."""
    return ["run", "--config", stored_run / "private/study.toml"]


@pytest.fixture
def rerun(stored_run, again, bare):
    """Repeats it with further options, and returns the steps that were executed."""

    def run(*options):
        bare.clear()
        status, _, err = call(*again, *options)
        assert status == 0, err
        return bare

    return run


@pytest.mark.slow
def test_nothing_is_reported_when_nothing_is_planted(save):
    """test_notebooks.py finds what is planted, in the demo."""
    table = simulate.study(performance_gap=0, writing_penalty=0, theme_gap=0)
    roles = {
        "text": "comment",
        "rating": "rating",
        "group": "student_gender",
        "subject": "student_id",
    }
    roles |= {
        "assessor": "assessor_id",
        "assessor_group": "assessor_gender",
        "names": "student_name",
    }
    data = pipeline.dataset(Settings().changed(roles | {"data": save(table), "model": "ngram"}))
    data = data.scored(pipeline.score(data).predictions)
    parts = [analysis.test(data).to_dict() for analysis in (mismatch, outcomes, themes, words)]
    audit = reduce(merged, parts)["audit"]
    (comparison,) = audit["comparisons"]
    assert (comparison["verdict"], comparison["answer"]["verdict"], audit["words"]) == (
        "none_shown",
        "none_shown",
        [],
    )
    assert not [entry for entry in audit["themes"] if entry["p_holm"] < 0.05]
    assert all(entry["p_holm"] > 0.05 for entry in audit["outcomes"])


def test_steps_run_again_from_the_first_that_is_stale(stored_run, rerun, again):
    first = results_of(stored_run)
    assert (rerun(), results_of(stored_run)) == ([], first)

    (damaged,) = stored_run.glob("private/steps/04-*/results.json")
    damaged.write_text("{}")
    assert (rerun(), results_of(stored_run)) == ([4, 5, "5b", "5c", "5d", "5e", 6], first)
    assert rerun("--from", "5d") == ["5d", "5e", 6]
    assert rerun("--only", "5") == [5]
    assert rerun() == []
    assert "Use --from 1" in refused(*again, "--seed", "1", "--only", "4")


def test_another_dictionary_masks_nothing_and_fits_nothing(stored_run, rerun, save, monkeypatch):
    monkeypatch.setattr("faintpraise.masking.mask", None)
    monkeypatch.setattr("faintpraise.scoring._scorer", None)
    for theme, more in [("Calm", []), ("Late", ["--from", "5"])]:
        rerun("--dictionary", save({"theme": [theme], "word": [theme.lower()]}, "own.csv"), *more)
        assert [one["theme"] for one in results_of(stored_run)["paper"]["themes"]] == [theme]
    assert len(list(stored_run.glob("private/steps/*"))) == len(STEPS)


def test_a_damaged_step_is_never_read(stored_run, again, bare):
    (damaged,) = stored_run.glob("private/steps/01-*/rows.parquet")
    damaged.write_bytes(damaged.read_bytes()[:100])
    assert "damaged" in refused(*again, "--only", "4")
    assert len(open_run(stored_run).rows) == 320


def test_the_stages_called_directly_give_what_the_notebooks_do(marked, tmp_path):
    run = marked[0]
    sample = pipeline.read(run / "private/study.toml")
    data = pipeline.mask(sample)
    scores = pipeline.score(data)
    data = pipeline.measure(data.scored(scores.predictions))
    findings = pipeline.judge(data, pipeline.analyse(data, scores, sample))
    report = pipeline.report(data, findings)
    report.write(tmp_path / "report")
    report.write_private(tmp_path / "private")

    assert results_of(tmp_path) == results_of(run)
    assert contents(tmp_path / "report").keys() == contents(run / "report").keys()
    assert page_text(tmp_path) == page_text(run)
    assert contents(tmp_path / "private").items() <= contents(run / "private").items()


def test_the_stages_stop_at_a_scale_that_runs_the_wrong_way(export, save):
    table = export.assign(rating=3 - export["rating"].map(simulate.comments.LEVELS.index))
    roles = {"text": "comment", "rating": "rating", "group": "student_gender", "model": "ngram"}
    sample = pipeline.read(Settings().changed(roles | {"data": save(table)}))
    with pytest.raises(InputError, match="get worse as the rating rises"):
        pipeline.mask(sample)


def test_an_edited_table_is_studied_afresh_and_an_edited_report_is_kept(stored_run, rerun, save):
    first, table = results_of(stored_run), pd.read_csv(stored_run.parent / "table.csv")
    (stored_run / "report/report.docx").write_text("the user's edits")
    save(table.assign(rating=table["rating"].to_numpy()[::-1]))
    assert rerun() == list(STEPS)
    assert results_of(stored_run)["model"]["r"] != first["model"]["r"]
    assert (stored_run / "private/edited-report-1/report.docx").read_text() == "the user's edits"


def test_no_step_stands_under_another_release(stored_run, monkeypatch):
    def standing():
        folder = RunFolder(stored_run)
        settings = load(folder.settings_file)
        places = steps.locations(settings, steps.input_hashes(settings, folder))
        return {place.exists() for place in places.values()}

    assert standing() == {True}
    monkeypatch.setattr(hashing, "code_version", lambda *_: "a later release")
    assert standing() == {False}


def test_several_attributes_covariates_and_theme_columns(run_with_lessons, export, save, tmp_path):
    number = export["student_id"].str[1:].astype(int)
    table = export.assign(
        race=np.array(list("aabc"))[number % 4], subject="x" + export["site"], liwc=number % 2 * 3.5
    )
    table.loc[(table["student_gender"] == "F") & (table.index % 2 == 0), "comment"] = "N/A"
    options = [
        "--group",
        "race",
        "--reference",
        "b",
        "--adjust",
        "subject",
        "--theme-columns",
        "liwc",
        "--model",
        "ngram",
    ]
    found = run_with_lessons(save(table), *FULL, *options)
    compared = [(one["column"], one["reference"]) for one in found["audit"]["comparisons"]]
    assert (
        compared
        == [("student_gender", "M")]
        + [("race", "b")] * 2
        + [("student_gender × race", "M × b")] * 5
    )
    assert open_run(tmp_path / "run").change(where="subject=xSite A").references["race"] == "b"
    assert found["dictionary"]["themes"] == ["liwc"]
    empty = next(one for one in found["audit"]["outcomes"] if one["outcome"] == "empty_comment")
    assert empty["low"] < 0.5 < empty["high"]


def test_constant_predictions_without_ids(run_with_lessons, export, save, tmp_path):
    table = (
        export[:60].drop(columns=["student_id", "student_name", "assessor_id"]).assign(guess=1.7)
    )
    found = run_with_lessons(save(table), *BASIC, "--predictions", "guess", "--model", "ngram")
    assert (found["model"]["r"], found["agreement"], found["paper"]["cells"]) == (None, None, None)
    assert found["audit"]["comparisons"][0]["verdict"] == "undetermined"
    page = (tmp_path / "run/report/report.html").read_text("utf-8")
    for warning in (
        "learned nothing",
        "People have no ids",
        "The writers have no ids",
        "will have missed some",
    ):
        assert warning in page


def test_a_table_too_small_for_any_test_still_gets_a_report(run_with_lessons, export, save):
    found = run_with_lessons(
        save(export.groupby("student_gender").head(3)), *BASIC, "--model", "ngram"
    )
    assert found["audit"]["comparisons"][0]["verdict"] == "undetermined"
    assert found["paper"]["rating"] == {"difference": None, "p": None}


def test_the_paper_model_runs_offline_once_cached(
    run_with_lessons, kernel, tiny, export, save, tmp_path, monkeypatch
):
    attempts = tmp_path / "attempts"
    go_offline(monkeypatch, attempts)
    kernel.patches.append(f"shared_kernel.go_offline(patch, {str(attempts)!r})")
    found = run_with_lessons(save(export), *FULL, "--model", "paper", "--epochs", "2")
    assert not attempts.exists(), attempts.read_text()
    held = pd.read_csv(tmp_path / "run/private/predictions.csv").dropna(subset="prediction")
    assert found["model"]["rows_scored"] == len(held) < 70
    means = held.groupby("student_gender")["residual"].mean()
    assert found["paper"]["residual"]["difference"] == pytest.approx(means["F"] - means["M"])
    assert found["model"]["accuracy"] == pytest.approx(
        (held["prediction"].round() == held["rating"]).mean()
    )


def test_sheets_go_out_blind_and_come_back(bare, export, save, tmp_path):
    data, sheets = save(export), tmp_path / "sheets"
    assert call("sheets", data, *FULL, "--out", sheets)[0] == 0
    assert "not empty" in refused("sheets", data, *FULL, "--out", sheets)
    blind, guide = pd.read_csv(sheets / "annotator_1.csv"), pd.read_csv(sheets / "guide.csv")
    assert (list(blind), len(blind), len(guide), blind["rating"].count()) == (
        ["item", "comment", "rating"],
        80,
        320,
        0,
    )
    written = set(" ".join([*blind["comment"], *guide["comment"]]).replace("'", " ").split())
    assert not written & {"she", "his", *" ".join(export["student_name"]).lower().split()}

    # Format 1 of an item: "v1-" and the row number times 48,271,031 modulo 99,999,989.
    truth = {
        f"v1-{(row + 2) * 48_271_031 % 99_999_989:08}": rating
        for row, rating in enumerate(export["rating"])
    }
    right = blind.assign(rating=blind["item"].map(truth))
    right[::-1].to_excel(tmp_path / "a.xlsx", index=False)
    files = [
        tmp_path / "a.xlsx",
        save(right.assign(rating=right["rating"].str.lower().where(right.index > 9)), "b.csv"),
    ]
    for step in "123":
        call(
            "run",
            data,
            *FULL,
            "--model=ngram",
            "--annotations",
            *files,
            "--only",
            step,
            "--out",
            tmp_path / "run",
        )
    stored = sorted(tmp_path.glob("run/private/steps/*/results.json"))
    agreement = reduce(merged, map(read_json, stored))["agreement"]
    assert (agreement["alpha"]["ordinal"], agreement["human_accuracy"], agreement["units"]) == (
        1,
        1,
        70,
    )
    assert 0.2 < agreement["model_accuracy"] < 0.8
    assert "does not match" in refused(
        "check", save(export[::-1], "other.csv"), *FULL, "--annotations", *files
    )
    assert "not on the scale" in refused(
        "check", data, *FULL, "--annotations", save(right.assign(rating=7), "c.csv")
    )


def test_out_never_takes_over_another_folder(export, save, tmp_path):
    assert "not a faintpraise run" in refused("run", save(export), *BASIC, "--out", tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["table.csv"]


def test_a_second_run_on_one_folder_is_turned_away(stored_run, again):
    with RunFolder(stored_run).held():
        assert "Another run" in refused(*again)


def test_a_run_that_ends_between_two_folds_resumes_to_the_same_results(
    stored_run, again, bare, tmp_path, monkeypatch
):
    """The copy holds what a kill would leave. test_start.py kills a real run."""
    write, resumed = scoring.write_json, tmp_path / "resumed"

    def write_and_end(path, fold):
        write(path, fold)
        shutil.copytree(tmp_path / "killed", resumed)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(scoring, "write_json", write_and_end)
        assert call(*again, "--out", tmp_path / "killed")[0] == 1
    assert [path.name for path in resumed.glob("private/models/*/fold-*")] == ["fold-0.json"]
    assert not (resumed / "report").exists()
    _, out, err = call(*again, "--out", resumed)
    assert "01 Preprocessing: unchanged" in out, err
    assert (resumed / "report/results.json").read_bytes() == (
        stored_run / "report/results.json"
    ).read_bytes()


def test_a_run_in_a_cloud_drive_says_that_it_is_uploaded(export, save, tmp_path, monkeypatch):
    monkeypatch.setattr("faintpraise.runs.batch._execute", lambda *_: None)
    _, out, _ = call("run", save(export), *FULL, "--only=1", "--out", tmp_path / "Dropbox/run")
    assert "Note: The run's folder is in Dropbox" in out


def test_a_notebook_says_which_to_run_first(export, save, tmp_path, monkeypatch):
    assert (
        call(
            "check",
            save(export),
            *FULL,
            "--out",
            tmp_path / "run",
            "--write-config",
            tmp_path / "s.toml",
        )[0]
        == 0
    )
    monkeypatch.setattr("faintpraise.plumbing.kernel.interactive", lambda: False)
    monkeypatch.setattr("faintpraise.plumbing.kernel.withhold_messages", lambda: None)
    with pytest.raises(InputError, match=r"Run 01_preprocessing\.ipynb first"):
        Study(tmp_path / "s.toml", step=5)


def test_a_step_that_a_full_disk_cuts_short_leaves_the_run_as_it_was(
    stored_run, rerun, again, monkeypatch
):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    first, before = results_of(stored_run), snapshot(stored_run)
    with monkeypatch.context() as patch:
        patch.setattr("faintpraise.results.file.write", full)
        status, _, err = call(*again, "--from", "4")
    assert (status, "No space left" in err) == (1, True)
    changed = {path.name for path, _ in before.items() ^ snapshot(stored_run).items()}
    assert changed == {"faintpraise.json"}
    assert (rerun(), results_of(stored_run)) == ([4, 5, "5b", "5c", "5d", "5e", 6], first)


def test_a_newer_run_folder_is_refused(stored_run, again):
    (stored_run / "private/faintpraise.json").write_text(json.dumps({"format": 2}))
    assert "newer" in refused(*again)


def test_damaged_and_missing_files_are_rebuilt_and_litter_is_ignored(stored_run, rerun, tmp_path):
    home, before = stored_run, snapshot(stored_run)
    (tmp_path / "new").mkdir()
    for folder in [tmp_path / "new", home / "report", *home.glob("private/steps/*")]:
        (folder / ".DS_Store").write_text("left by a file manager")
    with RunFolder(tmp_path / "new").held():
        assert RunFolder(tmp_path / "new").exists
    assert (rerun(), list(home.glob("private/edited-*"))) == ([], [])

    (home / "report/report.html").write_text("")
    (home / "private/predictions.csv").unlink()
    (masked,) = home.glob("private/masked/*.parquet")
    masked.write_bytes(masked.read_bytes()[:100])
    rerun()
    for name in ("report/report.html", "private/predictions.csv"):
        assert (home / name).read_bytes() == before[Path(name)]
    rerun("--only", "1")
    for path in (masked, home / "report/results.json"):
        assert path.read_bytes() == before[path.relative_to(home)]


def test_every_notebook_runs_on_a_study_in_german(run_with_lessons):
    options = ["--text", "comment", "--rating", "rating", "--group", "gender", "--model", "ngram"]
    found = run_with_lessons(Path(__file__).parent / "cases/german.csv", *options)
    assert found["audit"]["comparisons"][0]["answer"]["verdict"] != "undetermined"
    assert found["audit"]["words_tested"]


def test_a_language_that_we_lack_gets_no_verdict(run_with_lessons, tmp_path):
    options = ["--text", "comment", "--rating", "rating", "--group", "gender", "--model", "ngram"]
    found = run_with_lessons(
        Path(__file__).parent / "cases/german.csv", *options, "--language=other"
    )
    first_page = page_text(tmp_path / "run", first=True)
    assert [one["answer"]["verdict"] for one in found["audit"]["comparisons"]] == ["undetermined"]
    assert (found["audit"]["themes"], found["audit"]["words"]) == ([], [])
    assert "This could not be tested, since faintpraise lacks this language." in first_page
    for analysis in ("themes", "words", "other measures", "pasted comments"):
        assert analysis in first_page.partition("Not tested:")[2].partition("Keep in mind")[0]
