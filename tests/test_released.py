"""What release 0.1 stored, and the notebooks that users hold copies of, keep working."""

import json
import shutil
import subprocess
import sys

import pandas as pd
import pytest
from papermill import execute_notebook

import faintpraise
from conftest import call, results_of, run_cells, snapshot
from faintpraise.analysis import mismatch
from faintpraise.runs import lab
from faintpraise.runs.steps import STEPS

FIRST_SIX = [STEPS[number].filename for number in range(1, 7)]


def keys(value, prefix=""):
    if isinstance(value, list):
        return {key for item in value for key in keys(item, prefix + "[]")}
    if isinstance(value, dict) and prefix != ".run.versions":  # Those are whichever libraries are installed.
        return {key for name, item in value.items() for key in {f"{prefix}.{name}", *keys(item, f"{prefix}.{name}")}}
    return set()


def papermill(released, name):
    words = [sys.executable, "-m", "papermill", released / "notebooks" / name, released / "out.ipynb"]
    subprocess.run([*words, "-p", "settings", released / "run/private/study.toml"], check=True)
    return (released / "out.ipynb").read_text("utf-8")


def test_its_notebooks_run_in_the_lab_without_the_input_file(released, monkeypatch):
    before, stored = snapshot(released / "run"), results_of(released / "run")
    (released / "simulated.csv").unlink()
    monkeypatch.chdir(lab.prepare(released / "run"))
    found = [run_cells(released / "notebooks" / name, "../study.toml")["study"].results for name in FIRST_SIX]
    assert found[3]["audit"]["comparisons"][0]["forward"] == pytest.approx(stored["audit"]["comparisons"][0]["forward"])
    numbers = {key: value for key, value in stored["model"].items() if isinstance(value, int | float)}
    assert {key: found[2]["model"][key] for key in numbers} == pytest.approx(numbers, rel=1e-12)
    assert found[0]["data"] == stored["data"]
    assert snapshot(released / "run") == before


def test_todays_notebooks_run_on_its_folder_without_the_input_file(released):
    (released / "simulated.csv").unlink()
    for step in STEPS.values():
        assert "where year=2024" in repr(run_cells(step, released / "run/private/study.toml")["study"])


def test_a_later_notebook_runs_under_papermill_without_the_input_file(released):
    (released / "simulated.csv").unlink()
    before = snapshot(released / "run")
    assert "Nothing was saved" in papermill(released, FIRST_SIX[3])
    assert snapshot(released / "run") == before


def test_its_notebooks_run_one_by_one_under_papermill_and_write_a_report(released):
    stored = results_of(released / "run")
    shutil.rmtree(released / "run/report")
    for name in FIRST_SIX:  # papermill's function, since its command takes seconds to start.
        parameters = {"settings": str(released / "run/private/study.toml")}
        executed = execute_notebook(released / "notebooks" / name, None, parameters, progress_bar=False)
        assert "Nothing was saved" not in str(executed)
    assert keys(stored) <= keys(results_of(released / "run"))
    assert (released / "run/report/figures/forest.png").exists()


def test_its_study_toml_reruns_and_loses_no_key(released, quick):
    stored, columns = results_of(released / "run"), list(pd.read_csv(released / "run/private/predictions.csv"))
    assert call("run", "--config", released / "run/private/study.toml")[0] == 0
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
    assert all(len(one.plot().rendered("png", 30)) and one.sentences() for one in run.findings.values())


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
