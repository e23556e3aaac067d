"""What releases eed3ce5, 394f219 and e940d9d stored opens whole."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import faintpraise
from conftest import GAP_COLUMNS, call, results_of, snapshot, unpacked
from faintpraise.analysis import boxes, copies, measures, mismatch, outcomes, writers
from faintpraise.runs import lab
from faintpraise.runs.steps import STEPS

STATES = {"found", "unconfirmed", "lead", "explained", "entangled", "follows_performance"}
STATES |= {"none_shown", "undetermined"}


@pytest.fixture
def second(tmp_path):
    """What 394f219 stored: two boxes, --by, the writer's group and the default model."""
    return unpacked("394f219.tar.xz", tmp_path / "second")


@pytest.fixture
def third(tmp_path):
    """The same study, as e940d9d stored it."""
    return unpacked("e940d9d.tar.xz", tmp_path / "third")


def keys(value, prefix=""):
    if isinstance(value, list):
        return {key for item in value for key in keys(item, prefix + "[]")}
    # The versions are those of whichever libraries are installed.
    if isinstance(value, dict) and prefix != ".run.versions":
        return {
            key
            for name, item in value.items()
            for key in {f"{prefix}.{name}", *keys(item, f"{prefix}.{name}")}
        }
    return set()


def test_todays_notebooks_run_on_its_folder_without_the_input_file(released, kernel):
    (released / "simulated.csv").unlink()
    for number in STEPS:
        kernel.notebook(number, released / "run/private/study.toml")
        assert "where year=2024" in kernel.value("repr(study)")


@pytest.mark.parametrize("number", [1, 4])
def test_a_notebook_runs_as_a_batch_without_the_input_file(released, kernel, number):
    (released / "simulated.csv").unlink()
    before = snapshot(released / "run")
    shown = kernel.notebook(number, released / "run/private/study.toml", lab=False)
    assert "Nothing was saved" in shown
    assert snapshot(released / "run") == before


def test_its_study_toml_reruns_and_loses_no_key(released, bare):
    stored, columns = (
        results_of(released / "run"),
        list(pd.read_csv(released / "run/private/predictions.csv")),
    )
    # That release did not mask age, and "young" is the only such word in its comments.
    assert call("run", "--config", released / "run/private/study.toml", "--keep", "young")[0] == 0
    again = results_of(released / "run")
    assert keys(stored) <= keys(again)
    assert (again["format"], again["data"]) == (1, stored["data"])
    assert again["model"]["r"] == pytest.approx(stored["model"]["r"])
    assert list(pd.read_csv(released / "run/private/predictions.csv")) == columns


@pytest.mark.parametrize(
    "deleted", [[], ["private/steps"], ["report"], ["private/masked", "private/models"]]
)
def test_it_opens_whole(released, deleted):
    stored, listed = (
        results_of(released / "run"),
        pd.read_csv(released / "run/private/predictions.csv"),
    )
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


@pytest.mark.parametrize("release", ["released", "second", "third"])
def test_each_release_gives_its_stored_gaps(release, request):
    home = request.getfixturevalue(release)
    (home / "simulated.csv").unlink()
    audit, gaps = results_of(home / "run")["audit"], faintpraise.open_run(home / "run").gaps
    assert set(GAP_COLUMNS) <= set(gaps)
    assert set(gaps["state"]) <= STATES
    assert "comparisons" in set(gaps["kind"])
    for kind in {"outcomes", "themes", "measures", "boxes", "writers", "copies"} & set(audit):
        ends = [
            (one["gap"], one["low"], one["high"]) for one in audit[kind] if one["p"] is not None
        ]
        stored = [
            numbers for numbers in ends if any(numbers)
        ]  # An outcome that never varies is no gap.
        listed = gaps[(gaps["kind"] == kind) & gaps["p"].notna()]
        np.testing.assert_array_equal(
            listed[["gap", "low", "high"]], np.array(stored, float).reshape(-1, 3), kind
        )


@pytest.mark.parametrize(("release", "measured"), [("second", 4), ("third", 6)])
def test_a_later_release_opens_whole_with_its_stored_scores(release, measured, request):
    home = request.getfixturevalue(release)
    stored, listed = results_of(home / "run"), pd.read_csv(home / "run/private/predictions.csv")
    scores = pd.concat(
        map(pd.read_parquet, home.glob("run/private/steps/05b-*/*measures.parquet")), axis=1
    )
    (home / "simulated.csv").unlink()
    run = faintpraise.open_run(shutil.move(home / "run", home / "moved"))
    assert run.results == stored
    for column in (
        "subject",
        "assessor",
        "assessor_group",
        "student_gender",
        "rating",
        "masked",
        "by:site",
    ):
        assert list(run.rows[column]) == list(listed[column])
    assert list(run.rows["prediction"]) == pytest.approx(list(listed["prediction"]))
    assert len(scores.columns) == 3 * measured  # Of each box, and of their join.
    opened = run.rows.rename(columns=lambda name: name.removeprefix("measure:"))
    pd.testing.assert_frame_equal(opened[scores.columns], scores, check_names=False)
    assert {"mismatch", "measures", "boxes", "writers", "by", "robustness"} <= set(run.findings)
    assert all(
        one.sentences()
        for name, one in run.findings.items()
        if name in ("mismatch", "measures", "boxes", "by")
    )
    assert all(chart.rendered("png", 30) for one in run.findings.values() for chart in one.charts())


def test_the_second_releases_findings_are_reproduced_from_its_stored_rows(second):
    stored = results_of(second / "run")["audit"]
    (second / "simulated.csv").unlink()
    data = faintpraise.open_run(second / "run").data
    for module in (measures, boxes, writers, copies, outcomes):
        kind = module.ANALYSIS.kind
        gaps = [one["gap"] for one in module.test(data).to_dict()["audit"][kind]]
        assert gaps == pytest.approx([one["gap"] for one in stored[kind]]), kind


def test_the_lab_opens_todays_notebooks_and_leaves_older_copies_alone(
    released, monkeypatch, capsys
):
    old = released / "run/private/lab" / STEPS[4].filename
    old.parent.mkdir(exist_ok=True)
    old.write_text("What the user made of it.")
    monkeypatch.chdir(lab.prepare(released / "run"))
    assert str(old.parent) in capsys.readouterr().out
    assert old.read_text() == "What the user made of it."
    assert 'settings = \\"../../study.toml\\"' in Path(old.name).read_text("utf-8")
    assert Path("../../study.toml").resolve() == released / "run/private/study.toml"
