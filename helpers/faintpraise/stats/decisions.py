"""What is held equal when people's decisions are compared: their mean rating, or performance.

"Decisions" in docs/actions.md gives the procedure.
"""

import numpy as np
import pandas as pd
from numpy.linalg import lstsq

from faintpraise.stats import Matrix, Vector

# The share of one rating's variance that is performance, where too few people have several.
RELIABILITY = 1 / 3
_FEWEST_REPEATS = 10
_KNOTS = 10


def curve(values: Vector, knots: int = _KNOTS) -> Matrix:
    """A linear spline, since a decision can follow a rating sharply.

    Args:
        values: What the curve follows.
        knots: At how many quantiles it may bend, up to ten.

    Returns:
        Its terms: how far each value lies above the lowest value, and above each knot.
    """
    shares = np.linspace(0, 1, min(knots, _KNOTS) + 2)[:-1]
    bends = np.unique(np.quantile(values, shares, method="lower"))
    return (values[:, None] - bends).clip(0)


def expected_performance(ratings: pd.Series, subjects: pd.Series, groups: pd.Series) -> pd.Series:
    """Shrink each person's mean rating towards their group's: the more, the fewer their ratings.

    Args:
        ratings: One for each row.
        subjects: Whom each row is about.
        groups: That person's group.

    Returns:
        For each person, group mean + reliability * (own mean - group mean).
    """
    by_person = ratings.groupby(subjects)
    means = by_person.mean()
    counts = by_person.size()
    group_means = means.groupby(groups.groupby(subjects).first()).transform("mean")
    deviations = means - group_means
    variance = deviations.var()

    # The noise is one rating's variance about its person's mean, and the signal that of people.
    repeats = counts - 1
    noise = (1 - RELIABILITY) * variance
    if repeats.sum() >= _FEWEST_REPEATS:
        noise = (by_person.var() * repeats).sum() / repeats.sum()
    signal = max(variance - (noise / counts).mean(), variance / 20)
    reliability = signal / (signal + noise / counts)
    return group_means + reliability.fillna(1) * deviations


def error_of_shrinking(decided: Vector, means: Vector, expected: Vector, group: Vector) -> float:
    """The groups' means are estimates too. Their error reaches the gap as people shrink to them.

    Args:
        decided: For each person, 1 if they got the decision and otherwise 0.
        means: Their mean ratings.
        expected: Their `expected_performance`.
        group: 1 for the group, and 0 for the reference.

    Returns:
        A standard error, to be added in quadrature to that of the gap at the same performance.
    """
    terms = np.column_stack([expected, group, np.ones(len(group))])
    slope = lstsq(terms, decided)[0][0]
    stretch = lstsq(terms, means)[0][0]
    share_shrunk = 1 - 1 / max(stretch, 1)
    return abs(slope) * share_shrunk * means.std() / (len(group) * group.var()) ** 0.5
