"""The lab never changes a run, and every result says what it rests on."""

import os
import shlex
from pathlib import Path
from unittest import mock

import pandas as pd
import pytest

from conftest import call, results_of, snapshot
from faintpraise import InputError, explore, open_run, pipeline
from faintpraise.analysis import mismatch, outcomes, robustness, themes
from faintpraise.changes import LAB_START
from faintpraise.runs import lab
from faintpraise.runs.folder import RunFolder
from faintpraise.runs.steps import STEPS
from faintpraise.study import Study
from without_notebooks import WORK


@pytest.fixture
def run(stored_run):
    return stored_run


def opened(run, step=4, **changes):
    return Study(run / "private/study.toml", step=step, changes=changes)


def changed_to(**changes):
    return {"changes = {}": f"changes = {changes!r}"}


def test_dropping_rows_and_running_on_to_the_report_leaves_the_run_alone(run):
    before, study = snapshot(run), opened(run)
    study.add(mismatch.test(study.data.filter("length >= 15")))
    study.save()
    WORK[6](opened(run, 6))
    tried, stored = (
        gaps.query("kind == 'comparisons'")["gap"].item()
        for gaps in (pipeline.judge(study.data, study.results).table, open_run(run).gaps)
    )
    assert tried != stored
    assert snapshot(run) == before


def test_skipping_to_the_last_cell_saves_nothing(run):
    before = snapshot(run)
    for number in STEPS:
        study = opened(run, number)
        assert "Nothing was saved" in study.save(study.data).text == study.publish(None).text
    assert snapshot(run) == before


def test_opening_a_study_masks_nothing_and_its_data_trains_nothing(run, tmp_path, monkeypatch):
    monkeypatch.setattr("faintpraise.scoring.score", None)
    assert "prediction" not in opened(run, folds=3).data.rows
    monkeypatch.setattr("faintpraise.masking.mask", None)
    monkeypatch.chdir(tmp_path)
    assert opened(run, 1, keep=["Foley"]).exploring
    assert Study(step=4).exploring


def test_a_step_that_papermill_rewrote_is_not_called_unchanged(run, bare, monkeypatch):
    settings = ["run", "--config", run / "private/study.toml"]
    first = results_of(run)
    with monkeypatch.context() as patch:
        patch.setattr("faintpraise.study._in_batch", lambda _: True)
        assert "is saved" in opened(run).save().text
        WORK[6](opened(run, 6))
    assert "comparisons" not in results_of(run)["audit"]
    assert call(*settings)[0] == 0
    assert (bare[0], bare[-1]) == (4, 6)
    assert results_of(run)["audit"]["comparisons"] == first["audit"]["comparisons"]


def test_open_notebooks_outlive_a_rerun_and_work_while_the_folder_is_held(run, bare, monkeypatch):
    monkeypatch.chdir(lab.prepare(run))
    study = Study("../study.toml", step=6)
    assert call("run", "--config", run / "private/study.toml", "--where", "year=2023")[0] == 0
    after = snapshot(run)
    with RunFolder(run).held():
        assert "Nothing was saved" in WORK[6](study).text
        assert len(study.data.table) == 320
        assert "where year=2024" in repr(mismatch.test(study.data))
        assert len(opened(run, adjust="age").data.predicted) == 80
    assert snapshot(run) == after


def test_changes_add_to_the_runs_options_and_the_command_repeats_them(run, bare, capsys):
    data = opened(run, where=["shift=Day"], adjust=["age"]).data
    assert data.table["student_gender"].mode()[0] == "F"
    finding = mismatch.test(data)
    assert (
        "where year=2024, shift=Day. Groups: student_gender (against M). Covariates: site, age."
        in repr(finding)
    )
    data.command()
    assert call(*shlex.split(capsys.readouterr().out)[1:], "--only", "1")[0] == 0
    kept = opened(Path(f"{run}-2"), 5).data
    assert (repr(kept), list(kept.rows.index)) == (repr(data), list(data.rows.index))
    assert themes.test(kept).to_dict() == themes.test(data).to_dict()


def test_the_reference_does_not_swap_with_the_groups_sizes(run):
    data = open_run(run).change(where="shift=Day")
    assert (data.table["student_gender"].mode()[0], data.references) == (
        "F",
        {"student_gender": "M"},
    )


def test_stored_rows_are_used_where_they_suffice_and_an_edited_input_never_is(run):
    assert "masked again" in repr(opened(run, 5, mask=["patient"]))
    pd.read_csv(run.parent / "table.csv")[:300].to_csv(run.parent / "table.csv", index=False)
    assert len(opened(run, adjust=["age"], group=["race"]).data.predicted) == 320
    refitted = opened(run, 3, folds=3)
    assert pipeline.score(refitted.data, refitted.cache).folds == 3
    with pytest.raises(InputError, match=r"do not suffice to change 'mask'.*moved or edited"):
        repr(opened(run, mask=["patient"]))
    with pytest.raises(InputError, match="can only narrow"):
        repr(opened(run, where=["year=2023"]))


def test_a_new_group_needs_no_refit_and_says_so(run, kernel):
    kernel.patches.append("patch.setattr('faintpraise.scoring.score', None)")
    edits = changed_to(group=["race"])
    shown = kernel.notebook(4, run / "private/study.toml", edits, then="data.command()")
    compared = kernel.value("verdict.table")[["column", "group", "reference"]]
    assert list(compared.iloc[0]) == ["race", "Black", "Asian"]
    assert "The model was not refitted" in kernel.value("repr(verdict)")
    assert "--group=race --reference=race=Asian" in shown
    crossed = open_run(run).change(group=["student_gender", "race"])
    assert crossed.references["student_gender × race"] == "M × Asian"
    assert list(crossed.change(group="race").references) == ["race"]
    with pytest.raises(InputError, match="Give it to `adjust`"):
        open_run(run).change(group="site", adjust=[])


def test_a_hand_made_filter_is_stated(run):
    data = open_run(run).data.filter("age >= 30")
    assert data.table["age"].min() == 30
    assert f"left out {320 - len(data.rows)} rows" in mismatch.test(data).basis


def test_free_text_and_names_are_not_stored(run):
    assert not {"remark", "comment", "student_name"} & set(open_run(run).rows)


def test_paths_start_where_the_lab_was_started(run, monkeypatch):
    (run.parent / "my.dic").write_text("%\n1\tCalm\n%\ncalm\t1\n")
    monkeypatch.setenv(LAB_START, str(run.parent))
    monkeypatch.chdir(lab.prepare(run))
    study = Study("../study.toml", step=5, changes={"dictionary": "my.dic"})
    assert list(themes.test(study.data).table["theme"]) == ["Calm"]


@pytest.mark.slow
def test_the_lab_in_an_empty_folder_opens_the_demo_ready(tmp_path, monkeypatch, kernel):
    started = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("jupyterlab.labapp.LabApp.launch_instance", started.extend)
    with mock.patch.dict(os.environ):
        assert call("lab")[0] == 0
        assert os.environ[LAB_START] == str(tmp_path)
    assert "--LabApp.default_url=/lab/tree/01_preprocessing.ipynb" in started
    monkeypatch.chdir(tmp_path / "runs/demo/private/lab")
    monkeypatch.setattr("faintpraise.scoring.score", None)
    before = snapshot(tmp_path / "runs/demo")
    study = Study("../study.toml", step=4)
    data = study.data.scored(pipeline.score(study.data, study.cache).predictions)
    assert mismatch.test(data).table["verdict"][0] == "mismatch"
    kernel.notebook(6, "../study.toml")
    assert kernel.value("gaps").empty
    assert snapshot(tmp_path / "runs/demo") == before


def test_listed_comments_have_their_words_marked(run):
    data = open_run(run).data
    assert all(
        "⟦thorough⟧" in row[-1] for row in explore.comments_with(data, word="thorou*", count=3).rows
    )
    assert (
        explore.comments_with(data, theme="Standout", word="superb", count=2)
        ._repr_html_()
        .count("<mark>superb<")
        >= 2
    )
    mothers = explore.comments_with(data, word="mother", count=1)
    assert 'turned "mother" into "parent"' in mothers.caption
    assert "⟦parent⟧" in mothers.rows[0][-1]


def test_the_challenges_find_their_own_findings_under_changes(run):
    study = opened(run, "5d", adjust=["age"])
    table = robustness.test(study.data, study.results).table
    unused = {"race", "shift", "history", "reasoning", "communication", "date:year"}
    assert set(table.query("outcome == 'mismatch'")["by"].dropna()) == unused


def test_a_near_miss_works_or_says_what_was_meant(run):
    data = open_run(run).data
    assert explore.comments_with(data, theme="standout") == explore.comments_with(
        data, theme="Standout"
    )
    assert explore.comments_with(data, word=["kind", "calm"]) == explore.comments_with(
        data, word="kind, calm"
    )
    pd.testing.assert_frame_equal(
        outcomes.gap(data, "History"), outcomes.gap(data, data.rows["history"])
    )
    with pytest.raises(InputError, match="Did you mean 'history'"):
        outcomes.gap(data, "histroy")
    with pytest.raises(InputError, match="'site' does not hold numbers"):
        outcomes.gap(data, "site")
    with pytest.raises(InputError, match="Did you mean 'site'"):
        data.change(ignore=["stie"])


def test_a_plot_of_one_row_has_room_for_its_estimate(run):
    chart = mismatch.test(open_run(run).data).plot()
    chart.rendered("png", 50)
    assert chart.axes[0].get_position().height * chart.get_figheight() > 0.2
