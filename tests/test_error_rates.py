"""Quick versions of benchmarks/error_rates.py. The bounds allow for the small number of runs."""

from functools import cache, partial

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from conftest import ROOT
from designs import COLUMNS, DESIGNS, PAIR, outcome_gap, rates, verdicts
from faintpraise import Dataset, mask, simulate
from faintpraise.analysis import checks
from faintpraise.stats.clustered import p_value
from prediction_designs import checks_of, designs, found_when_planted, study, swapped
from text_designs import RealText


@cache
def rates_of(design):
    near_their_bound = ("A dominant assessor", "Themes, one group's comments 15% longer")
    return rates(DESIGNS[design], 60 if design in near_their_bound else 30)


def test_each_direction_holds_its_level():
    """200 runs in all. Each size has a looser bound by itself."""
    found = pd.DataFrame([rates(DESIGNS[f"Nothing there, rows per subject: {rows}"], 50) for rows in (1, 4, 10, 20)])
    assert found[["forward", "reverse", "mismatch"]].max(axis=None) <= 12
    assert 1 <= found["forward"].mean() <= 10
    assert 1 <= found["reverse"].mean() <= 10
    assert found["envelope"].mean() <= 2
    assert found["mismatch"].mean() <= 6


@pytest.mark.parametrize(
    ("design", "paper_at_least", "at_most"),
    [
        ("Performance gap 0.3, fair writing", 90, 2),
        ("Ceiling, performance gap 0.3", 80, 5),
        ("A dominant assessor", 60, 7),
        ("A dominant person", 50, 5),
        ("Small design, performance gap 0.3", 10, 5),
        ("Four groups, performance gap 0.3 in one", 85, 5),
        ("Rank confounded with group, adjusted", 40, 7),
        ("95% of assessors see one group only, nothing there", 20, 7),
        ("Leak with AUC 0.9, nothing there", 5, 5),
        ("Assessor group by subject group, 50 assessors, nothing there", 40, 10),
        ("Themes, one group's comments 15% longer", 50, 7),
        ("Themes follow the rating, performance gap 0.3", 40, 7),
        ("Themes follow true performance, performance gap 0.6", 90, 7),
    ],
)
def test_the_audit_is_quiet_where_the_papers_test_is_not(design, paper_at_least, at_most):
    found = rates_of(design)
    assert found["paper"] >= paper_at_least
    assert found["mismatch"] <= at_most


@pytest.mark.parametrize(
    ("design", "at_least", "at_most"),
    [
        ("Four groups, performance gap 0.3 in one", 0, 2),
        ("Rank confounded with group, adjusted", 0, 2),
        ("95% of assessors see one group only, nothing there", 0, 5),
        ("Writing penalty 0.15", 95, 100),
    ],
)
def test_the_cautious_bound_keeps_its_own_rates(design, at_least, at_most):
    assert at_least <= rates_of(design)["envelope"] <= at_most


def test_a_ceiling_gives_no_false_verdict_in_a_large_study(monkeypatch):
    design = DESIGNS["Ceiling, performance gap 0.3, 30,000 rows"]
    assert rates(design, 6)["mismatch"] == 0
    monkeypatch.setattr("faintpraise.stats.answer.CURVE_ALLOWANCE", 0)
    assert rates(design, 6)["mismatch"] > 0


@pytest.mark.parametrize(
    "design",
    [
        "A dominant person, no assessor ids",
        *(f"{outcome}, a group of {k}" for outcome in ("2% of comments empty", "97% top ratings") for k in (5, 8, 12)),
    ],
)
def test_other_gaps_keep_their_error_rate(design):
    assert rates_of(design)["other"] <= 7.5


def test_a_rare_outcome_that_really_differs_in_a_small_group_is_still_found():
    table = simulate.scores(0, share=12 / 790)
    table["empty"] = np.random.default_rng(0).random(len(table)) < np.where(table["group"], 0.5, 0.02)
    assert outcome_gap(table, PAIR, COLUMNS, "empty", same_rating=True)["p"] < 0.01


@pytest.mark.parametrize(
    ("design", "at_least"),
    [
        ("Writing penalty 0.075", 75),
        ("Writing penalty 0.15, performs 0.3 worse", 90),
        ("Writing penalty 0.15, performs 0.3 better", 90),
        ("Themes' log rates 0.25 higher", 90),
        ("Themes' log rates 0.45 lower, performance gap 0.3", 90),
    ],
)
def test_what_is_planted_is_found(design, at_least):
    assert rates(DESIGNS[design], 20)["mismatch"] >= at_least


def test_the_checks_agree_with_fresh_studies():
    draw = partial(simulate.scores, performance_gap=-0.3)
    found = pd.DataFrame([checks_of(draw(seed), 50) for seed in range(4)]).astype(float).mean()
    assert found["placebo_rate"] <= 0.07
    assert 65 <= found_when_planted(draw, found["detectable"], 60, "subject") <= 95


def test_that_many_people_halve_the_detectable_size():
    def mean_checks(people):
        tables = [simulate.scores(seed, rows=4 * people, subjects=people) for seed in range(6)]
        return pd.DataFrame([checks_of(table, 20) for table in tables]).astype(float).mean()

    few = mean_checks(500)
    assert mean_checks(int(few["people_to_halve"]))["detectable"] / few["detectable"] == pytest.approx(0.5, abs=0.1)


def test_the_placebo_shows_a_test_that_has_gone_wrong(monkeypatch):
    monkeypatch.setattr("faintpraise.stats.answer.p_value", lambda gap, error, df: p_value(3 * gap, error, df))
    finding = checks.test(Dataset.from_frame(simulate.scores(rows=800, subjects=200), group="group", subject="subject"))
    assert finding.table["placebo_rate"][0] > 0.2
    assert "Random groups gave a mismatch too often" in checks.cautions(finding.results)


def test_real_text(reviews):
    texts = mask(reviews["comment"], subjects=reviews["person_id"], names=reviews["name"])
    real = RealText(pd.DataFrame({"text": texts, "rating": reviews["rating"], "subject": reviews["person_id"]}))
    better = rates(lambda seed: real("better", "ngram", seed), 4)
    assert (better["paper"], better["mismatch"]) == (100, 0)
    assert rates(lambda seed: real("swapped", "ngram", seed), 4)["mismatch"] >= 50


def test_real_predictions(reviews):
    table = pd.read_csv(ROOT.parent / "shared/data/teaching_reviews_large.csv").dropna(subset="comment")
    table["subject"] = table["person_id"]
    words = TfidfVectorizer(min_df=5, sublinear_tf=True).fit_transform(table["comment"])
    table["prediction"] = cross_val_predict(Ridge(), words, table["rating"], cv=PredefinedSplit(table["subject"] % 3))
    found = {name: rates(design, 30)["mismatch"] for name, design in designs(table).items() if "swap" not in name}
    assert max(found["Random groups"], found["Better-rated people join the group more often"]) <= 7
    # These word weights predict worse than the default model, so the penalty planted is larger than the benchmark's.
    lower = rates(lambda seed: verdicts(swapped(study(table, seed, pull=-0.7), seed, 0.4), assessor=None), 20)
    assert lower["mismatch"] >= max(50, lower["envelope"] + 25)
