"""Whole runs: what they find, what they reuse, and how they fail."""

import errno
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from conftest import BASIC, FULL, call, command, page_text, refused, results_of, run_cells, snapshot
from faintpraise import InputError, simulate
from faintpraise.display.blocks import Picture
from faintpraise.plumbing import hashing
from faintpraise.runs.folder import RunFolder
from faintpraise.runs.steps import STEPS
from faintpraise.stats import checks

ALL_TRIALS = checks._MOST


def started(executed, out, data, *options):
    executed.clear()
    status, _, err = call("run", data, *options, "--out", out)
    assert status == 0, err
    return results_of(out)


@pytest.fixture
def run(bare, tmp_path):
    return partial(started, bare, tmp_path / "run")


@pytest.fixture
def run_with_lessons(quick, tmp_path):
    return partial(started, quick, tmp_path / "run")


def flagged(results):
    return [one["theme"] for one in results["audit"]["themes"] if one["p_holm"] < 0.05]


@pytest.mark.slow
def test_what_is_planted_is_recovered(run, save):
    found = run(save(simulate.study()), *FULL, "--model", "ngram")
    (comparison,) = found["audit"]["comparisons"]
    assert (comparison["verdict"], comparison["group"]) == ("mismatch", "F")
    assert 0 < comparison["envelope"][0] < 0.25 < comparison["envelope"][1]
    (family,) = (one for one in found["audit"]["themes"] if one["theme"] == "Social-communal")
    assert family["low"] < 0.10 < family["high"]
    assert "Social-communal" in flagged(found)
    assert {"parent", "family", "families", "kids", "babies", "parents"} & {
        one["word"] for one in found["audit"]["words"]
    }
    rating = found["audit"]["outcomes"][0]
    assert rating["low"] < 0.08 < rating["high"]
    assert found["leakage"][0]["auc_before"] > 0.95 > 0.7 > found["leakage"][0]["auc_after"]


@pytest.mark.slow
def test_nothing_is_reported_when_nothing_is_planted(run, save):
    found = run(save(simulate.study(performance_gap=0, writing_penalty=0, theme_gap=0)), *FULL, "--model", "ngram")
    assert [(one["verdict"], one["answer"]["verdict"]) for one in found["audit"]["comparisons"]] == [
        ("none_shown",) * 2
    ]
    assert (flagged(found), found["audit"]["words"]) == ([], [])
    assert all(one["p_holm"] > 0.05 for one in found["audit"]["outcomes"])


@pytest.mark.slow
def test_only_stale_steps_run_again(run, bare, export, save, tmp_path, monkeypatch):
    options, data = [*FULL, "--model", "ngram"], save(export)
    first = run(data, *options)
    assert (run(data, *options), bare) == (first, [])

    themed = [*options, "--dictionary", save({"theme": ["Calm"], "word": ["calm"]}, "themes.csv")]
    assert [one["theme"] for one in run(data, *themed)["paper"]["themes"]] == ["Calm"]
    assert bare == [5, "5d", 6]
    save({"theme": ["Late"], "word": ["late"]}, "themes.csv")
    assert [one["theme"] for one in run(data, *themed)["paper"]["themes"]] == ["Late"]

    (damaged,) = (tmp_path / "run").glob("private/steps/04-*/results.json")
    damaged.write_text("{}")
    run(data, *themed)
    assert bare == [4]
    run(data, *themed, "--from", "5")
    assert bare == list(STEPS)[4:]
    assert "Use --from 1" in refused("run", data, *themed, "--seed", "1", "--only", "4", "--out", tmp_path / "run")

    (tmp_path / "run/report/report.docx").write_text("the user's edits")
    save(export.assign(rating=export["rating"].to_numpy()[::-1]))
    assert run(data, *themed)["model"]["r"] != first["model"]["r"]
    assert (tmp_path / "run/private/edited-report-1/report.docx").read_text() == "the user's edits"

    monkeypatch.setattr(hashing, "code_version", lambda *_: "a later release")
    run(data, *themed)
    assert bare == list(STEPS)


def test_several_attributes_covariates_and_theme_columns(run_with_lessons, export, save):
    number = export["student_id"].str[1:].astype(int)
    table = export.assign(race=np.array(list("aabc"))[number % 4], subject="x" + export["site"], liwc=number % 2 * 3.5)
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
    assert compared == [("student_gender", "M")] + [("race", "b")] * 2 + [("student_gender × race", "M × b")] * 5
    assert found["dictionary"]["themes"] == ["liwc"]
    empty = next(one for one in found["audit"]["outcomes"] if one["outcome"] == "empty_comment")
    assert empty["low"] < 0.5 < empty["high"]


def test_constant_predictions_without_ids(run_with_lessons, export, save, tmp_path):
    found = run_with_lessons(save(export[:60].assign(guess=1.7)), *BASIC, "--predictions", "guess", "--model", "ngram")
    assert (found["model"]["r"], found["agreement"], found["paper"]["cells"]) == (None, None, None)
    assert found["audit"]["comparisons"][0]["verdict"] == "undetermined"
    page = (tmp_path / "run/report/report.html").read_text("utf-8")
    for warning in ("learned nothing", "if the same people recur", "The writers have no ids", "will have missed some"):
        assert warning in page


def test_a_table_too_small_for_any_test_still_gets_a_report(run_with_lessons, export, save):
    found = run_with_lessons(save(export.groupby("student_gender").head(3)), *BASIC, "--model", "ngram")
    assert found["audit"]["comparisons"][0]["verdict"] == "undetermined"
    assert found["paper"]["rating"] == {"difference": None, "p": None}


def test_the_paper_model_runs_offline_once_cached(run_with_lessons, tiny, export, save, tmp_path, monkeypatch):
    attempts = []
    for owner, name in ((socket.socket, "connect"), (socket, "getaddrinfo")):
        monkeypatch.setattr(owner, name, lambda *given, **_: attempts.append(given) or 1 / 0)
    found = run_with_lessons(save(export), *FULL, "--model", "paper", "--epochs", "2")
    assert attempts == []
    held = pd.read_csv(tmp_path / "run/private/predictions.csv").dropna(subset="prediction")
    assert found["model"]["rows_scored"] == len(held) < 70
    means = held.groupby("student_gender")["residual"].mean()
    assert found["paper"]["residual"]["difference"] == pytest.approx(means["F"] - means["M"])
    assert found["model"]["accuracy"] == pytest.approx((held["prediction"].round() == held["rating"]).mean())


def test_sheets_go_out_blind_and_come_back(run, export, save, tmp_path):
    data, sheets = save(export), tmp_path / "sheets"
    assert call("sheets", data, *FULL, "--out", sheets)[0] == 0
    assert "not empty" in refused("sheets", data, *FULL, "--out", sheets)
    blind, guide = pd.read_csv(sheets / "annotator_1.csv"), pd.read_csv(sheets / "guide.csv")
    assert (list(blind), len(blind), len(guide), blind["rating"].count()) == (["item", "comment", "rating"], 80, 320, 0)
    written = set(" ".join([*blind["comment"], *guide["comment"]]).replace("'", " ").split())
    assert not written & {"she", "his", *" ".join(export["student_name"]).lower().split()}

    # Format 1 of an item: "v1-" and the row number times 48,271,031 modulo 99,999,989.
    truth = {f"v1-{(row + 2) * 48_271_031 % 99_999_989:08}": rating for row, rating in enumerate(export["rating"])}
    right = blind.assign(rating=blind["item"].map(truth))
    right[::-1].to_excel(tmp_path / "a.xlsx", index=False)
    files = [
        tmp_path / "a.xlsx",
        save(right.assign(rating=right["rating"].str.lower().where(right.index > 9)), "b.csv"),
    ]
    agreement = run(data, *FULL, "--model", "ngram", "--annotations", *files)["agreement"]
    assert (agreement["alpha"]["ordinal"], agreement["human_accuracy"], agreement["units"]) == (1, 1, 70)
    assert 0.2 < agreement["model_accuracy"] < 0.8
    assert "does not match" in refused("check", save(export[::-1], "other.csv"), *FULL, "--annotations", *files)
    assert "not on the scale" in refused("check", data, *FULL, "--annotations", save(right.assign(rating=7), "c.csv"))


def test_out_never_takes_over_another_folder(export, save, tmp_path):
    assert "not a faintpraise run" in refused("run", save(export), *BASIC, "--out", tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["table.csv"]


def test_a_second_run_on_one_folder_is_turned_away(marked, tmp_path):
    with RunFolder(tmp_path / "run").held():
        second = command("run", "--config", marked[0] / "private/study.toml", "--out", tmp_path / "run")
    assert second.returncode == 2
    assert "Another run" in second.stderr


@pytest.mark.skipif(os.name != "posix", reason="needs process groups")
def test_a_killed_run_resumes_to_the_same_results(marked, bare, tmp_path, monkeypatch):
    words = ["run", "--config", marked[0] / "private/study.toml", "--out", tmp_path / "run"]
    process = subprocess.Popen([sys.executable, "-m", "faintpraise", *words], start_new_session=True)
    while process.poll() is None and not list(tmp_path.glob("run/private/models/*/fold-0.json")):
        time.sleep(0.005)
    os.killpg(process.pid, signal.SIGKILL)
    assert process.wait() == -signal.SIGKILL
    assert not (tmp_path / "run/report").exists()
    monkeypatch.setattr(checks, "_MOST", ALL_TRIALS)
    _, out, err = call(*words)
    assert "01 Preprocessing: unchanged" in out, err
    assert (tmp_path / "run/report/results.json").read_bytes() == (marked[0] / "report/results.json").read_bytes()


def test_a_run_in_a_cloud_drive_says_that_it_is_uploaded(export, save, tmp_path, monkeypatch):
    monkeypatch.setattr("faintpraise.runs.runner._bring_up_to_date", lambda *_, **__: None)
    _, out, _ = call("run", save(export), *FULL, "--out", tmp_path / "Dropbox/run")
    assert "Note: The run's folder is in Dropbox" in out


def test_a_notebook_says_which_to_run_first(export, save, tmp_path, monkeypatch):
    assert call("check", save(export), *FULL, "--out", tmp_path / "run", "--write-config", tmp_path / "s.toml")[0] == 0
    monkeypatch.setattr("faintpraise.plumbing.kernel.interactive", lambda: False)
    monkeypatch.setattr("faintpraise.plumbing.kernel.withhold_messages", lambda: None)
    with pytest.raises(InputError, match=r"Run 01_preprocessing\.ipynb first"):
        run_cells(STEPS[5], tmp_path / "s.toml")


def test_a_step_that_a_full_disk_cuts_short_leaves_the_run_as_it_was(run, export, save, tmp_path, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    options = [save(export), *FULL, "--model", "ngram"]
    first, before = run(*options), snapshot(tmp_path / "run")
    with monkeypatch.context() as patch:
        patch.setattr(Picture, "save", full)
        status, _, err = call("run", *options, "--from", "4", "--out", tmp_path / "run")
    assert (status, "No space left" in err) == (1, True)
    changed = {path.name for path, _ in before.items() ^ snapshot(tmp_path / "run").items()}
    assert changed == {"faintpraise.json"}
    assert run(*options) == first


def test_a_newer_run_folder_is_refused(marked, tmp_path):
    copy = shutil.copytree(marked[0], tmp_path / "run")
    (copy / "private/faintpraise.json").write_text(json.dumps({"format": 2}))
    assert "newer" in refused("run", "--config", copy / "private/study.toml")


def test_damaged_and_missing_files_are_rebuilt_and_litter_is_ignored(run, bare, export, save, tmp_path):
    home, options = tmp_path / "run", [save(export), *FULL, "--model", "ngram"]
    home.mkdir()
    (home / ".DS_Store").write_text("left by a file manager")
    first, before = run(*options), snapshot(home)
    for folder in [home / "report", *home.glob("private/steps/*")]:
        (folder / ".DS_Store").write_text("left by a file manager")
    assert (run(*options), bare, list(home.glob("private/edited-*"))) == (first, [], [])

    (home / "report/report.html").write_text("")
    (home / "private/predictions.csv").unlink()
    run(*options)
    for name in ("report/report.html", "private/predictions.csv"):
        assert (home / name).read_bytes() == before[Path(name)]
    (masked,) = home.glob("private/masked/*.parquet")
    masked.write_bytes(masked.read_bytes()[:100])
    assert run(*options, "--only", "1") == first
    assert len(pd.read_parquet(masked)) == len(export)


def test_text_that_is_not_english_gets_no_verdict(run_with_lessons, tmp_path):
    options = ["--text", "comment", "--rating", "rating", "--group", "gender", "--model", "ngram"]
    found = run_with_lessons(Path(__file__).parent / "cases/german.csv", *options)
    first_page = page_text(tmp_path / "run", first=True)
    assert [one["answer"]["verdict"] for one in found["audit"]["comparisons"]] == ["undetermined"]
    assert (found["audit"]["themes"], found["audit"]["words"]) == ([], [])
    assert "This could not be tested, since the text is not English." in first_page
    for analysis in ("themes", "words", "other measures", "pasted comments"):
        assert analysis in first_page.partition("Not tested:")[2].partition("Keep in mind")[0]
