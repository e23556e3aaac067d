"""What is held equal when people's decisions are compared: their mean rating, and the performance behind it."""

import numpy as np
import pandas as pd

_KNOTS = 10
RELIABILITY = (
    1 / 3
)  # The share of one rating's variance that is performance, where too few people have several.
_FEWEST_REPEATS = 10


def curve(values: np.ndarray, knots: int = _KNOTS) -> np.ndarray:
    """The terms of a line that may bend at so many quantiles, since a decision can follow a rating sharply."""
    bends = np.quantile(values, np.linspace(0, 1, min(knots, _KNOTS) + 2)[:-1], method="lower")
    return np.maximum(values[:, None] - np.unique(bends), 0)


def expected_performance(ratings: pd.Series, subjects: pd.Series, groups: pd.Series) -> pd.Series:
    """Each person's mean rating, shrunk towards their group's by its reliability: the more, the fewer ratings."""
    own = ratings.groupby(subjects)
    means, counts = own.mean(), own.size()
    centres = means.groupby(groups.groupby(subjects).first()).transform("mean")
    variance, repeats = (means - centres).var(), (counts - 1).sum()
    noise = (
        (own.var() * (counts - 1)).sum() / repeats
        if repeats >= _FEWEST_REPEATS
        else (1 - RELIABILITY) * variance
    )
    signal = max(variance - (noise / counts).mean(), variance / 20)
    return centres + (signal / (signal + noise / counts)).fillna(1) * (means - centres)


def error_of_shrinking(
    decided: np.ndarray, means: np.ndarray, expected: np.ndarray, group: np.ndarray
) -> float:
    """The groups' means are estimates too. Their error reaches the gap as far as people were shrunk towards them."""
    terms = np.column_stack([expected, group, np.ones(len(group))])
    slope, stretch = np.linalg.lstsq(terms, np.column_stack([decided, means]))[0][0]
    shrunk = 1 - 1 / max(stretch, 1)
    return abs(slope) * shrunk * means.std() / np.sqrt(len(group) * group.var())
