"""What releases eed3ce5 and 394f219 stored, and the notebooks that users hold copies of, keep working."""

import json
import shutil
import sys
from dataclasses import replace
from importlib import import_module

import numpy as np
import pandas as pd
import pytest
from faintpraise.analysis.finding import merged

import faintpraise
from conftest import call, results_of, run_cells, snapshot, unpacked
from faintpraise import analysis
from faintpraise.analysis import mismatch
from faintpraise.report import document
from faintpraise.runs import lab
from faintpraise.runs.steps import STEPS

GAP_COLUMNS = ["kind", "outcome", "column", "group", "reference", "text", "gap", "low", "high", "p", "state"]
STATES = {"found", "lead", "explained", "entangled", "follows_performance", "none_shown", "undetermined"}
STATES.add("unconfirmed")


@pytest.fixture
def second(tmp_path):
    """What 394f219 stored, by released/freeze.py: two boxes, --by, the writer's group and the default model."""
    return unpacked("394f219.tar.xz", tmp_path / "second")


def notebooks(home):
    return sorted((home / "notebooks").iterdir())


@pytest.fixture
def as_papermill(quick, monkeypatch):
    """As in a kernel that cannot ask for input. test_notebooks.py runs papermill itself."""
    monkeypatch.setattr("faintpraise.plumbing.kernel.interactive", lambda: False)
    monkeypatch.setattr("faintpraise.plumbing.kernel.withhold_messages", lambda: None)


@pytest.fixture
def batch(as_papermill):
    """Run every cell of a release's notebooks."""

    def run(home):
        shutil.rmtree(home / "run/report")
        for notebook in notebooks(home):
            assert not run_cells(notebook, home / "run/private/study.toml", chosen=list)["study"].exploring

    return run


def keys(value, prefix=""):
    if isinstance(value, list):
        return {key for item in value for key in keys(item, prefix + "[]")}
    if isinstance(value, dict) and prefix != ".run.versions":  # Those are whichever libraries are installed.
        return {key for name, item in value.items() for key in {f"{prefix}.{name}", *keys(item, f"{prefix}.{name}")}}
    return set()


def test_its_notebooks_run_in_the_lab_without_the_input_file(released, monkeypatch):
    before, stored = snapshot(released / "run"), results_of(released / "run")
    (released / "simulated.csv").unlink()
    monkeypatch.chdir(lab.prepare(released / "run"))
    found = [run_cells(notebook, "../study.toml")["study"].results for notebook in notebooks(released)]
    assert found[3]["audit"]["comparisons"][0]["forward"] == pytest.approx(stored["audit"]["comparisons"][0]["forward"])
    numbers = {key: value for key, value in stored["model"].items() if isinstance(value, int | float)}
    # Under five people in a group have one of its ratings, and this figure would tell how many.
    numbers |= {"majority_accuracy": None}
    assert {key: found[2]["model"][key] for key in numbers} == pytest.approx(numbers, rel=1e-12)
    assert found[0]["data"] == stored["data"]
    assert snapshot(released / "run") == before


def test_todays_notebooks_run_on_its_folder_without_the_input_file(released):
    (released / "simulated.csv").unlink()
    for step in STEPS.values():
        assert "where year=2024" in repr(run_cells(step, released / "run/private/study.toml")["study"])


@pytest.mark.usefixtures("as_papermill")
def test_a_later_notebook_runs_as_a_batch_without_the_input_file(released):
    (released / "simulated.csv").unlink()
    before = snapshot(released / "run")
    study = run_cells(notebooks(released)[3], released / "run/private/study.toml", chosen=list)["study"]
    assert "Nothing was saved" in study.save().text
    assert snapshot(released / "run") == before


def test_its_notebooks_run_as_a_batch_and_write_a_report(released, batch):
    stored = results_of(released / "run")
    batch(released)
    assert keys(stored) <= keys(results_of(released / "run"))
    assert (released / "run/report/figures/forest.png").exists()


def test_its_study_toml_reruns_and_loses_no_key(released, bare):
    stored, columns = results_of(released / "run"), list(pd.read_csv(released / "run/private/predictions.csv"))
    # That release did not mask age, and "young" is the only such word in its comments.
    assert call("run", "--config", released / "run/private/study.toml", "--keep", "young")[0] == 0
    again = results_of(released / "run")
    assert keys(stored) <= keys(again)
    assert (again["format"], again["data"]) == (1, stored["data"])
    assert again["model"]["r"] == pytest.approx(stored["model"]["r"])
    assert list(pd.read_csv(released / "run/private/predictions.csv")) == columns


@pytest.mark.parametrize("deleted", [[], ["private/steps"], ["report"], ["private/masked", "private/models"]])
def test_it_opens_whole(released, deleted):
    stored, listed = results_of(released / "run"), pd.read_csv(released / "run/private/predictions.csv")
    (released / "simulated.csv").unlink()
    for name in deleted:
        shutil.rmtree(released / "run" / name)
    run = faintpraise.open_run(shutil.move(released / "run", released / "moved"))
    assert run.results == stored
    for column in ("subject", "assessor", "student_gender", "rating", "masked"):
        assert list(run.rows[column]) == list(listed[column])
    assert list(run.rows["prediction"]) == pytest.approx(list(listed["prediction"]))
    forward = mismatch.test(run.data).table.set_index("estimate")["gap"]["forward"]
    assert forward == pytest.approx(stored["audit"]["comparisons"][0]["forward"]["gap"])
    assert all(finding.sentences() for finding in run.findings.values())
    if not deleted:  # Figures are made from the results alone, and those are the same each time.
        assert all(finding.plot().rendered("png", 30) for finding in run.findings.values())


def test_its_unused_columns_come_from_the_input_only_while_that_is_unchanged(released):
    data = faintpraise.open_run(released / "run").change(group="cohort")
    assert (data.groups, "read from the input file" in repr(data)) == (["cohort"], True)
    with (released / "simulated.csv").open("a") as file:
        file.write("\n")
    run = faintpraise.open_run(released / "run")
    with pytest.raises(faintpraise.InputError, match=r"no column 'cohort'.*moved or edited"):
        run.change(group="cohort")
    assert set(run.change(where="site=Site B").table["site"]) == {"Site B"}


def test_a_newer_or_absent_run_is_refused(released):
    with pytest.raises(faintpraise.InputError, match="no finished run"):
        faintpraise.open_run(released)
    (released / "run/private/faintpraise.json").write_text(json.dumps({"format": 2}))
    with pytest.raises(faintpraise.InputError, match="newer"):
        faintpraise.open_run(released / "run")


@pytest.mark.parametrize("release", ["released", "second"])
def test_each_release_gives_its_stored_gaps(release, request):
    home = request.getfixturevalue(release)
    (home / "simulated.csv").unlink()
    audit, gaps = results_of(home / "run")["audit"], faintpraise.open_run(home / "run").gaps
    assert set(GAP_COLUMNS) <= set(gaps)
    assert set(gaps["state"]) <= STATES
    assert "comparisons" in set(gaps["kind"])
    for kind in {"outcomes", "themes", "measures", "boxes", "writers", "copies"} & set(audit):
        ends = [(one["gap"], one["low"], one["high"]) for one in audit[kind] if one["p"] is not None]
        stored = [numbers for numbers in ends if any(numbers)]  # An outcome that never varies is no gap.
        listed = gaps[(gaps["kind"] == kind) & gaps["p"].notna()]
        np.testing.assert_array_equal(listed[["gap", "low", "high"]], np.array(stored, float).reshape(-1, 3), kind)


def test_the_second_release_opens_whole_with_its_stored_scores(second):
    stored, listed = results_of(second / "run"), pd.read_csv(second / "run/private/predictions.csv")
    scores = pd.concat(map(pd.read_parquet, second.glob("run/private/steps/05b-*/*.parquet")), axis=1)
    (second / "simulated.csv").unlink()
    run = faintpraise.open_run(shutil.move(second / "run", second / "moved"))
    assert run.results == stored
    for column in ("subject", "assessor", "assessor_group", "student_gender", "rating", "masked", "by:site"):
        assert list(run.rows[column]) == list(listed[column])
    assert list(run.rows["prediction"]) == pytest.approx(list(listed["prediction"]))
    assert len(scores.columns) == 12  # Four measures, of each box and of their join.
    opened = run.rows.rename(columns=lambda name: name.removeprefix("measure:"))
    pd.testing.assert_frame_equal(opened[scores.columns], scores, check_names=False)
    assert {"mismatch", "measures", "boxes", "writers", "by", "robustness"} <= set(run.findings)
    assert all(one.sentences() for name, one in run.findings.items() if name in ("mismatch", "measures", "boxes", "by"))
    assert all(chart.rendered("png", 30) for one in run.findings.values() for chart in one.charts())


def test_the_second_releases_notebooks_run_in_the_lab_without_the_input_file(second, monkeypatch):
    before, stored = snapshot(second / "run"), results_of(second / "run")["audit"]
    (second / "simulated.csv").unlink()
    monkeypatch.chdir(lab.prepare(second / "run"))
    variables = {}
    for notebook in notebooks(second):
        variables |= run_cells(notebook, "../study.toml")
    found = {"said": "measures", "each_box": "boxes", "by_writer": "writers", "pasted": "copies", "others": "outcomes"}
    for name, kind in found.items():
        gaps = [one["gap"] for one in variables[name].to_dict()["audit"][kind]]
        assert gaps == pytest.approx([one["gap"] for one in stored[kind]]), kind
    assert snapshot(second / "run") == before


def test_the_second_releases_notebooks_run_as_a_batch_and_write_a_report(second, tiny, batch):
    stored = results_of(second / "run")
    batch(second)
    again = results_of(second / "run")
    assert set(stored["audit"]) <= set(again["audit"])
    assert {key for key in keys(stored) if not key.startswith(".audit.")} <= keys(again)
    for kind in ("boxes", "copies"):  # These rest on no model.
        gaps = [one["gap"] for one in again["audit"][kind]]
        assert gaps == pytest.approx([one["gap"] for one in stored["audit"][kind]])
    assert {one["text"] for one in again["audit"]["measures"]} == {None, "comment", "to_improve"}
    # The tiny encoder learns nothing here, so there is no mismatch to draw.
    assert {"report.html", "report.docx", "outcomes.png"} <= {path.name for path in second.glob("run/report/**/*")}


@pytest.fixture
def questions(second, monkeypatch):
    """The example analysis of 394f219's README, as if it lay in the package."""
    monkeypatch.setattr(analysis, "__path__", [*analysis.__path__, str(second)])
    name = "faintpraise.analysis.questions"
    sys.modules.pop(name, None)
    yield import_module(name)
    del sys.modules[name], analysis.questions


def test_the_second_releases_example_analysis_reaches_the_report(second, questions, monkeypatch):
    run = faintpraise.open_run(second / "run")
    finding = questions.test(run.data)
    (gap,) = finding.to_dict()["audit"]["questions"]
    assert 0 < gap["low"] < 0.5 < gap["high"]  # Planted: 60% of women's comments end in a question, and 10% of men's.
    results, said = merged(run.results, finding.to_dict()), finding.sentences()[0].text
    assert said == f"F: a gap of {gap['gap']} question marks."
    page = repr(document.blocks(results, []))
    assert ("Question marks" in page, said in page) == (True, True)
    monkeypatch.setattr(questions, "ANALYSIS", replace(questions.ANALYSIS, question="Who is asked questions?"))
    page = repr(document.first_page(results))
    assert ("Who is asked questions?" in page, said in page) == (True, True)
