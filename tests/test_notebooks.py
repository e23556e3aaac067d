"""The committed notebooks: nbval compares their outputs, and they ship with the package."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import zipfile
from collections import Counter
from pathlib import Path

import nbformat
import numpy as np
import pytest

from conftest import ROOT, results_of, snapshot
from faintpraise import measure, pipeline
from faintpraise.analysis import mismatch
from faintpraise.changes import ON_STORED_ROWS
from faintpraise.plumbing import hub
from faintpraise.plumbing.atomic import read_json
from faintpraise.runs.demo import STORED_SCORES
from faintpraise.runs.steps import NOTEBOOKS, STEPS, resolved
from faintpraise.runs.stored import Run
from faintpraise.settings import Settings
from test_hints import CHANGES


@pytest.fixture(scope="module")
def validated(tmp_path_factory):
    """The run that nbval made, and its output. Its last notebook had alpha a little off."""
    # A cell that had to download it would say so, and its output would differ.
    hub.locate(hub.FAST)
    home = tmp_path_factory.mktemp("nbval")
    source = STEPS[2].notebook.read_text("utf-8")
    alpha = float(re.search(r"Ordinal alpha is (0\.\d{3})", source)[1])
    changed = source.replace(f"{alpha:.3f}", f"{alpha + 0.001:.3f}")
    (home / "changed.ipynb").write_text(changed.replace('"lesson"', '"nbval-skip"'), "utf-8")
    words = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", "-rA"]
    words += ["-p", "no:cacheprovider", "-p", "one_kernel", "-p", "nbval.plugin", "--assert=plain"]
    words += ["-o", f"pythonpath={shlex.quote(str(ROOT / 'tests'))}"]
    notebooks = [*(step.notebook for step in NOTEBOOKS.values()), home / "changed.ipynb"]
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
    return Run(resolved(Settings()), sorted(validated[0].glob("private/steps/*")))


def cells_that(outcome, output):
    """How many cells of each notebook had this outcome."""
    return Counter(re.findall(rf"(?m)^{outcome} .*?(\w*\.ipynb)?::", output))


def test_nbval_reproduces_the_committed_outputs(validated):
    expected = Counter(
        step.filename
        for step in NOTEBOOKS.values()
        for cell in nbformat.read(step.notebook, 4).cells
        if cell.cell_type == "code"
    )
    passed = cells_that("PASSED", validated[1])
    assert {name: passed[name] for name in expected} == expected, validated[1]


def test_nbval_fails_on_a_changed_statistic(validated):
    failed = cells_that("FAILED", validated[1])
    # A sentence and a table.
    assert sum(count for name, count in failed.items() if not name.startswith("0")) == 2
    assert "Cell outputs differ" in validated[1]


def test_the_default_model_is_the_one_that_made_the_stored_demo_predictions():
    """If this fails, refresh them."""
    data = pipeline.dataset(resolved(Settings()))
    fresh, stored = pipeline.score(data), np.array(read_json(STORED_SCORES)["predictions"])
    assert np.corrcoef(fresh.predictions, stored)[0, 1] > 0.97
    assert np.mean(fresh.predictions) == pytest.approx(stored.mean(), abs=0.02)
    assert fresh.curves[1]["train"] < fresh.curves[0]["train"] < 1.2 * data.rows["rating"].var()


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


@pytest.mark.parametrize(("number", "changes"), CHANGES, ids=str)
def test_a_hint_names_columns_that_the_demo_has(demo, number, changes):
    """test_hints.py runs the whole notebook with each hint, on a smaller table."""
    assert len(demo.change(**{name: changes[name] for name in ON_STORED_ROWS & set(changes)}).table)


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
    code = "from faintpraise import cli; from faintpraise.runs.steps import STEPS"
    code += "; print(STEPS['5b'].notebook)"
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
    # A step's name holds a hash of the package's every file.
    assert snapshot(stored_run).keys() == before.keys()
