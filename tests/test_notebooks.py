"""The committed notebooks: nbval compares their outputs, and they ship with the package."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import zipfile
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from conftest import ROOT, code_cells, results_of, snapshot, unpacked
from faintpraise import measure, open_run, pipeline
from faintpraise.analysis import mismatch
from faintpraise.plumbing import hub
from faintpraise.plumbing.atomic import read_json, write_json
from faintpraise.runs.folder import RunFolder
from faintpraise.runs.steps import STEPS, resolved
from faintpraise.runs.stored import Run
from faintpraise.settings import Settings
from faintpraise.study import STORED_SCORES


@pytest.fixture(scope="module")
def validated(tmp_path_factory):
    """The run that nbval made, and its output. It was given the notebooks, and then one with alpha a little off."""
    hub.locate(
        hub.FAST
    )  # A cell that had to download it would say so, and its output would differ.
    home = tmp_path_factory.mktemp("nbval")
    source = STEPS[2].notebook.read_text("utf-8")
    alpha = float(re.search(r"Ordinal alpha is (0\.\d{3})", source)[1])
    changed = json.loads(source.replace(f"{alpha:.3f}", f"{alpha + 0.001:.3f}"))
    changed["cells"] = [
        cell for cell in changed["cells"] if "lesson" not in cell["metadata"].get("tags", ())
    ]
    write_json(home / "changed.ipynb", changed)
    words = [
        sys.executable,
        "-m",
        "pytest",
        "--nbval",
        "--nbval-current-env",
        "-p",
        "no:cacheprovider",
    ]
    words += [
        "-p",
        "one_kernel",
        "-o",
        f"pythonpath={shlex.quote(str(ROOT / 'tests'))}",
        "-rA",
        "--assert=plain",
    ]
    words += ["-p", "nbval.plugin"]
    notebooks = [*(step.notebook for step in STEPS.values()), home / "changed.ipynb"]
    environment = os.environ | {
        "FAINTPRAISE_NOTEBOOK_RUN": str(home / "run"),
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
    }
    done = subprocess.run(
        [*words, *notebooks], env=environment, capture_output=True, text=True, check=False
    )
    return home / "run", done.stdout + done.stderr


@pytest.fixture(scope="module")
def demo(validated):
    return Run(resolved(Settings()), RunFolder(validated[0]).steps())


def cells_that(outcome, output):
    """How many cells of each notebook had this outcome."""
    return Counter(re.findall(rf"(?m)^{outcome} .*?(\w*\.ipynb)?::", output))


def test_nbval_reproduces_the_committed_outputs(validated):
    expected = {step.filename: len(code_cells(step.notebook, "")) for step in STEPS.values()}
    passed = cells_that("PASSED", validated[1])
    assert {name: passed[name] for name in expected} == expected, validated[1]


def test_nbval_fails_on_a_changed_statistic(validated):
    failed = cells_that("FAILED", validated[1])
    assert (
        sum(count for name, count in failed.items() if not name.startswith("0")) == 2
    )  # A sentence and a table.
    assert "Cell outputs differ" in validated[1]


def test_the_default_model_is_the_one_that_made_the_stored_demo_predictions(tmp_path):
    """394f219 made those, and a small run that is quicker to repeat. If this fails, they need a refresh."""
    run = open_run(unpacked("394f219.tar.xz", tmp_path) / "run")
    fresh, stored = pipeline.fit(run.data, tmp_path / "models"), run.rows["prediction"]
    assert (
        np.corrcoef(fresh.predictions, stored)[0, 1] > 0.97
    )  # A third of the block's learning rate gives 0.94.
    assert np.mean(fresh.predictions) == pytest.approx(stored.mean(), abs=0.02)
    assert fresh.curves[1]["train"] < fresh.curves[0]["train"] < 1.2 * run.rows["rating"].var()


def test_the_measures_reproduce_the_stored_demo_scores(demo):
    saved = read_json(STORED_SCORES)
    for name, scores in measure(demo.data.table["masked"][:60]).items():
        assert np.corrcoef(scores, saved["measures"][name][:60])[0, 1] > 0.98


def test_what_is_planted_in_the_demo_is_recovered(validated):
    results = results_of(validated[0])
    audit = results["audit"]
    (family,) = (entry for entry in audit["themes"] if entry["theme"] == "Social-communal")
    assert (family["low"] < 0.10 < family["high"], family["p_holm"] < 0.05) == (True, True)
    assert {"parent", "family", "families", "kids", "babies", "parents"} & {
        entry["word"] for entry in audit["words"]
    }
    assert audit["outcomes"][0]["low"] < 0.08 < audit["outcomes"][0]["high"]
    assert results["leakage"][0]["auc_before"] > 0.95 > 0.7 > results["leakage"][0]["auc_after"]


def test_the_ngram_model_recovers_the_demos_penalty_too(demo):
    data = demo.change(model="ngram")
    (comparison,) = mismatch.test(data.scored(demo.fit(data).predictions)).to_dict()["audit"][
        "comparisons"
    ]
    assert (comparison["verdict"], comparison["group"]) == ("mismatch", "F")
    assert 0 < comparison["envelope"][0] < 0.25 < comparison["envelope"][1]


def test_the_demo_recovers_its_penalty_and_says_that_it_is_synthetic(validated):
    results = results_of(validated[0])
    (comparison,) = results["audit"]["comparisons"]
    assert (
        0
        < comparison["envelope"][0]
        < comparison["answer"]["low"]
        < 0.25
        < comparison["answer"]["high"]
    )
    advice = next(
        one
        for one in results["audit"]["measures"]
        if (one["measure"], one["text"]) == ("suggestion", None)
    )
    assert (advice["standing"], advice["high"] < -0.05) == ("finding", True)
    for path in (validated[0] / "report").rglob("*"):
        if path.suffix in (".html", ".json", ".csv", ".svg"):
            assert "synthetic" in path.read_text("utf-8").lower(), path.name


def test_the_demos_first_page_fits_one_printed_page_of_letter_or_a4(browser, validated):
    page = browser.new_page()
    page.goto((validated[0] / "report/report.html").as_uri())
    page.evaluate("document.querySelectorAll('.first-page ~ *').forEach(one => one.remove())")
    for paper in ("Letter", "A4"):
        assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper))) == 1, paper


def test_the_wheels_notebook_runs_under_plain_papermill_outside_the_checkout(stored_run, tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path],
        cwd=ROOT,
        check=True,
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    outside = {
        "cwd": tmp_path,
        "text": True,
        "env": os.environ | {"PYTHONPATH": str(tmp_path / "site")},
    }
    code = "from faintpraise import cli; from faintpraise.runs import steps; print(steps.STEPS['5b'].notebook)"
    notebook = Path(subprocess.check_output([sys.executable, "-c", code], **outside).strip())
    assert notebook.is_relative_to(tmp_path / "site")
    for source in (ROOT / "notebooks").glob("0*.ipynb"):
        assert notebook.with_name(source.name).read_bytes() == source.read_bytes()

    before = snapshot(stored_run)
    shutil.rmtree(next(stored_run.glob("private/steps/05b-*")))
    words = [sys.executable, "-m", "papermill", notebook, tmp_path / "out.ipynb"]
    subprocess.run(
        [*words, "-p", "settings", stored_run / "private/study.toml"], check=True, **outside
    )
    assert (
        snapshot(stored_run).keys() == before.keys()
    )  # A step's name holds a hash of the package's every file.
