"""An analysis needs nothing but a dataset, and the report whichever findings there are."""

import builtins
import sys
from itertools import pairwise

import pandas as pd
import pytest
import statsmodels.formula.api as smf
from matplotlib.figure import Figure

from conftest import judged, results_of
from faintpraise import Dataset, InputError, simulate
from faintpraise.analysis import (
    leakage,
    mismatch,
    outcomes,
    residuals,
    sample,
    theme_shares,
    themes,
    words,
)
from faintpraise.report import document


@pytest.fixture(scope="module")
def data():
    frame = simulate.scores(rows=400, subjects=80, assessors=20)
    frame["good"] = simulate.study(rows=400, subjects=80, assessors=20)["comment"].str.lower()
    frame["bad"], frame["skill"] = (
        frame["good"].where(frame.index % 2 == 0),
        frame["performance"].where(frame.index > 9),
    )
    roles = {
        "group": "group",
        "subject": "subject",
        "assessor": "assessor",
        "assessor_group": "assessor_group",
    }
    return Dataset.from_frame(frame, rating=["rating", "skill"], text=["good", "bad"], **roles)


@pytest.mark.parametrize(
    "test", [sample.describe, *(one.test for one in (leakage, mismatch, outcomes, residuals))]
)
def test_an_analysis_returns_numbers_a_plot_and_sentences(data, test):
    finding = test(data)
    assert isinstance(finding.table, pd.DataFrame)
    assert len(finding.table.select_dtypes("number").dropna(how="all"))
    assert isinstance(finding.plot(), Figure)
    assert finding.plot().axes
    assert repr(finding).startswith(repr(finding.sentences()[0]))
    assert "Rests on 400 comments about 80 people" in repr(finding)


@pytest.mark.parametrize("module", [mismatch, outcomes, residuals, themes, words, theme_shares])
def test_an_analysis_touches_no_file(data, module, monkeypatch):
    first = module.test(data).to_dict()  # Libraries and word lists load on first use.
    for owner, name in (
        (builtins, "open"),
        (sys.modules["io"], "open"),
        (sys.modules["os"], "open"),
    ):
        monkeypatch.setattr(owner, name, None)
    second = module.test(data).to_dict()
    monkeypatch.undo()
    assert second == first


def test_a_dataset_carries_several_ratings_and_boxes(data):
    assert (data.ratings, data.boxes) == (
        ["rating:rating", "rating:skill"],
        ["box:good", "box:bad"],
    )
    expected = smf.ols("skill ~ group + C(assessor)", data.rows).fit().params["group[T.1]"]
    assert outcomes.gap(data, "rating:skill", same_rating=False)["gap"][0] == pytest.approx(
        expected
    )


def test_a_dataframe_whose_ratings_are_labels_is_told_so(export):
    with pytest.raises(InputError, match="must be numbers"):
        Dataset.from_frame(export, group="student_gender")


def test_the_report_lays_out_whichever_findings_exist(stored_home):
    results = {
        key: value
        for key, value in results_of(stored_home / "run").items()
        if key not in ("audit", "model", "agreement")
    }
    page = repr(document.blocks(judged(results), {}))
    assert "Who is in the sample" in page
    assert "The paper's t-tests" in page
    assert "cautious bound" not in page


def test_bars_of_ratings_stand_side_by_side_where_some_are_withheld():
    ratings = [1, *[2] * 9, *[3] * 10, *[4] * 10, *[5] * 20], [2, 3, 4, 5] * 10
    frame = pd.DataFrame({"rating": [*ratings[0], *ratings[1]], "group": ["M"] * 50 + ["F"] * 40})
    (axes,) = sample.describe(Dataset.from_frame(frame, group="group")).plot().axes
    spans = sorted(
        (bar.get_x(), bar.get_x() + bar.get_width()) for bar in axes.patches if bar.get_height()
    )
    assert len(spans) == 5
    assert all(left[1] <= right[0] + 1e-9 for left, right in pairwise(spans))
    assert [text.get_text() for text in axes.texts].count("not shown") == 4
