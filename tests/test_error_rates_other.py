"""Error rates of the other gaps, and of the mismatch on real comments.

See test_error_rates.py for the rules. The two files are apart so that two workers can share them.
"""

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from conftest import ROOT
from designs import COLUMNS, DESIGNS, PAIR, outcome_gap, rates, verdicts
from faintpraise import mask, simulate
from false_alarms import assert_rare
from prediction_designs import designs, study, swapped
from text_designs import RealText


@pytest.mark.parametrize(
    ("design", "paper_at_least", "documented"),
    [
        ("Assessor group by subject group, 50 assessors, nothing there", 40, 2.8),
        ("Themes, one group's comments 15% longer", 50, 2.5),
        ("Themes follow the rating, performance gap 0.3", 40, 1.2),
        ("Themes follow true performance, performance gap 0.6", 90, 2.5),
    ],
)
def test_themes_and_assessor_groups_are_quiet_where_the_papers_test_is_not(
    design, paper_at_least, documented
):
    assert assert_rare(DESIGNS[design], mismatch=documented)["paper"] >= paper_at_least


@pytest.mark.parametrize(
    "design", ["Themes' log rates 0.25 higher", "Themes' log rates 0.45 lower, performance gap 0.3"]
)
def test_planted_themes_are_found(design):
    assert rates(DESIGNS[design], 20)["mismatch"] >= 90


@pytest.mark.parametrize(
    "design",
    [
        "A dominant person, no assessor ids",
        *(
            f"{outcome}, a group of {k}"
            for outcome in ("2% of comments empty", "97% top ratings")
            for k in (5, 8, 12)
        ),
    ],
)
def test_other_gaps_keep_their_error_rate(design):
    assert_rare(DESIGNS[design], other=0.5)


def test_a_rare_outcome_that_really_differs_in_a_small_group_is_still_found():
    table = simulate.scores(0, share=12 / 790)
    table["empty"] = np.random.default_rng(0).random(len(table)) < np.where(
        table["group"], 0.5, 0.02
    )
    assert outcome_gap(table, PAIR, COLUMNS, "empty", same_rating=True)["p"] < 0.01


def test_real_text(reviews):
    texts = mask(reviews["comment"], subjects=reviews["person_id"], names=reviews["name"])
    real = RealText(
        pd.DataFrame({"text": texts, "rating": reviews["rating"], "subject": reviews["person_id"]})
    )
    better = assert_rare(lambda seed: real("better", "ngram", seed), mismatch=0.3)
    assert better["paper"] >= 95
    assert rates(lambda seed: real("swapped", "ngram", seed), 4)["mismatch"] >= 50


def test_real_predictions(reviews):
    table = pd.read_csv(ROOT.parent / "shared/data/teaching_reviews_large.csv").dropna(
        subset="comment"
    )
    table["subject"] = table["person_id"]
    words = TfidfVectorizer(min_df=5, sublinear_tf=True).fit_transform(table["comment"])
    table["prediction"] = cross_val_predict(
        Ridge(), words, table["rating"], cv=PredefinedSplit(table["subject"] % 3)
    )
    on_real = designs(table)
    assert_rare(on_real["Random groups"], mismatch=2.0)
    assert_rare(on_real["Better-rated people join the group more often"], mismatch=0.0)
    # These word weights predict worse than the default model, so the penalty planted is larger than
    # the benchmark's.
    lower = rates(
        lambda seed: verdicts(swapped(study(table, seed, pull=-0.7), seed, 0.4), assessor=None), 20
    )
    assert lower["mismatch"] >= max(50, lower["envelope"] + 25)
