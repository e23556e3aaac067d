"""The committed notebooks: nbval compares their outputs, and they ship with the package."""

import os
import re
import shutil
import subprocess
import sys
import zipfile

import numpy as np
import pytest

from conftest import ROOT, results_of
from faintpraise import measures
from faintpraise.plumbing.atomic import read_json
from faintpraise.runs import prepare
from faintpraise.runs.steps import STEPS, resolved
from faintpraise.scoring import plan
from faintpraise.settings import Settings
from faintpraise.study import STORED_SCORES


def nbval(run, *notebooks):
    words = [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        "--nbval",
        "--nbval-current-env",
        "-p",
        "no:cacheprovider",
        *notebooks,
    ]
    environment = os.environ | {"FAINTPRAISE_NOTEBOOK_RUN": str(run)}
    return subprocess.run(words, env=environment, capture_output=True, text=True, check=False)


@pytest.fixture(scope="module")
def validated(tmp_path_factory):
    run = tmp_path_factory.mktemp("nbval") / "run"
    return run, nbval(run, *(ROOT / "notebooks" / step.filename for step in STEPS.values()))


def test_nbval_reproduces_the_committed_outputs(validated):
    assert validated[1].returncode == 0, validated[1].stdout


def test_nbval_fails_on_a_changed_statistic(validated, tmp_path):
    alpha = results_of(validated[0])["agreement"]["alpha"]["ordinal"]
    source = STEPS[2].notebook.read_text("utf-8")
    (tmp_path / "changed.ipynb").write_text(source.replace(f"{alpha:.3f}", f"{alpha + 0.001:.3f}"), "utf-8")
    done = nbval(validated[0], tmp_path / "changed.ipynb")
    assert "2 failed" in done.stdout  # Alpha is in a sentence and in a table.
    assert "Cell outputs differ" in done.stdout


def test_the_default_model_reproduces_the_stored_demo_predictions(tmp_path, monkeypatch):
    monkeypatch.setattr("faintpraise.scoring.plan", lambda *design: plan(*design)[:1])  # One fold stands for the five.
    data, saved = prepare.dataset(resolved(Settings())), read_json(STORED_SCORES)
    fresh = prepare.fit(data, tmp_path)
    for name, scores in measures.measure(data.table["masked"][:200]).items():
        assert np.corrcoef(scores, saved["measures"][name][:200])[0, 1] > 0.98
    held = ~np.isnan(fresh.predictions)
    predicted, stored, ratings = (
        fresh.predictions[held],
        np.array(saved["predictions"])[held],
        data.table["rating"][held],
    )
    assert np.corrcoef(predicted, stored)[0, 1] > 0.95
    assert np.mean((predicted - ratings) ** 2) == pytest.approx(np.mean((stored - ratings) ** 2), abs=0.02)
    assert fresh.curves[-1]["train"] < fresh.curves[0]["train"] < 1.1 * ratings.var()


def test_the_demo_recovers_its_penalty_and_says_that_it_is_synthetic(validated):
    results = results_of(validated[0])
    (comparison,) = results["audit"]["comparisons"]
    assert 0 < comparison["envelope"][0] < comparison["answer"]["low"] < 0.25 < comparison["answer"]["high"]
    advice = next(one for one in results["audit"]["measures"] if (one["measure"], one["text"]) == ("suggestion", None))
    assert (advice["standing"], advice["high"] < -0.05) == ("finding", True)
    for path in (validated[0] / "report").rglob("*"):
        if path.suffix in (".html", ".json", ".csv", ".svg"):
            assert "synthetic" in path.read_text("utf-8").lower(), path.name


@pytest.mark.parametrize("paper", [(8.5, 11), (8.27, 11.69)], ids=["Letter", "A4"])
def test_the_demos_first_page_fits_one_printed_page(browser, validated, paper):
    page = browser.new_page()
    page.goto((validated[0] / "report/report.html").as_uri())
    page.evaluate("document.querySelectorAll('.first-page ~ *').forEach(one => one.remove())")
    printed = page.pdf(width=f"{paper[0]}in", height=f"{paper[1]}in")
    assert len(re.findall(rb"/Type\s*/Page\b", printed)) == 1


def test_a_notebook_runs_under_plain_papermill(marked, tmp_path):
    run = shutil.copytree(marked[0], tmp_path / "run")
    shutil.rmtree(run / "report")
    words = [sys.executable, "-m", "papermill", STEPS[6].notebook, tmp_path / "out.ipynb"]
    subprocess.run([*words, "-p", "settings", run / "private/study.toml"], check=True)
    assert results_of(run) == results_of(marked[0])


def test_the_wheel_runs_outside_the_checkout(marked, tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    run = shutil.copytree(marked[0], tmp_path / "run")
    code = "import sys; from faintpraise import cli, steps; print(steps.STEPS[6].notebook); sys.exit(cli.main())"
    words = [sys.executable, "-c", code, "run", "--config", run / "private/study.toml", "--only", "6"]
    output = subprocess.check_output(
        words, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(tmp_path / "site")}, text=True
    )
    assert output.startswith(str(tmp_path / "site"))
    assert "06 Report: done" in output
