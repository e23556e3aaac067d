"""Quick versions of benchmarks/error_rates.py. The bounds allow for the small number of runs."""

import pandas as pd
import pytest

from designs import DESIGNS, rates
from faintpraise import mask
from text_designs import RealText


@pytest.mark.parametrize("rows", [1, 4, 10, 20])
def test_each_direction_holds_its_level(rows):
    found = rates(DESIGNS[f"Nothing there, rows per subject: {rows}"], 200)
    assert 1 <= found["forward"] <= 10
    assert 1 <= found["reverse"] <= 10
    assert found["mismatch"] <= 2


@pytest.mark.parametrize(
    ("design", "paper_at_least", "at_most"),
    [
        ("Performance gap 0.3, fair writing", 90, 2),
        ("Small design, performance gap 0.3", 10, 5),
        ("Four groups, performance gap 0.3 in one", 85, 2),
        ("Rank confounded with group, adjusted", 40, 2),
        ("95% of assessors see one group only, nothing there", 20, 5),
        ("Leak with AUC 0.9, nothing there", 5, 5),
        ("Assessor group by subject group, 50 assessors, nothing there", 40, 10),
        ("Themes, one group's comments 15% longer", 50, 10),
        ("Themes follow the rating, performance gap 0.3", 40, 10),
    ],
)
def test_the_audit_is_quiet_where_the_papers_test_is_not(design, paper_at_least, at_most):
    found = rates(DESIGNS[design], 60)
    assert found["paper"] >= paper_at_least
    assert found["mismatch"] <= at_most


def test_a_writing_penalty_is_found():
    assert rates(DESIGNS["Writing penalty 0.15"], 60)["mismatch"] >= 95


def test_real_text(reviews):
    texts = mask(reviews["comment"], subjects=reviews["person_id"], names=reviews["name"])
    real = RealText(pd.DataFrame({"text": texts, "rating": reviews["rating"], "subject": reviews["person_id"]}))
    better = rates(lambda seed: real("better", "ngram", seed), 4)
    assert (better["paper"], better["mismatch"]) == (100, 0)
    assert rates(lambda seed: real("swapped", "ngram", seed), 4)["mismatch"] >= 50
