import numpy as np
import pandas as pd
import pytest

from faintpraise import InputError, alpha
from faintpraise.stats.agreement import LEVELS, agreement


@pytest.mark.parametrize("gap", ["", "  ", "NA", "n/a", "#N/A", "nan", None, np.nan, pd.NA, pd.NaT])
def test_a_blank_is_no_rating(gap):
    assert alpha([["a", "a", gap], ["b", "b", gap], ["a", gap, "a"]], "nominal") == 1
    assert alpha([[1, 1, gap], [2, 2, gap], [1, gap, 1]], "ordinal") == 1


@pytest.mark.parametrize(
    "table",
    [
        [[1, "1"], [2, "2"]],
        [["1.0", " 1"], [np.float32(0.1), 0.1]],
        [["Good", "good "], ["poor", "POOR"]],
        [[True, "TRUE", 1], [False, "false", 0]],
    ],
)
def test_a_rating_is_the_same_however_it_is_typed(table):
    assert alpha(table, "nominal") == 1


def test_typed_ratings_keep_their_disagreement():
    table = [[0, "0", ""], [1, "1", ""], [1, "2", ""], [2, "2", ""], [2, "3", ""], [3, "3", ""]]
    assert [alpha(table, level) for level in LEVELS] == pytest.approx(
        [0.5849, 0.8318, 0.8553], abs=5e-5
    )
    assert agreement(table, 0, resamples=20).raw_agreement == pytest.approx(4 / 6)


def test_none_and_unknown_can_be_labels():
    assert alpha([["none", "unknown"], ["unknown", "none"]], "nominal") == pytest.approx(-0.5)
    with pytest.raises(InputError, match="with numbers"):
        alpha([["none", 1], [2, 2]], "interval")


def test_a_table_without_ratings_has_no_alpha():
    assert np.isnan(alpha([], "nominal"))
    assert np.isnan(alpha([["", ""], ["a", ""]], "nominal"))
