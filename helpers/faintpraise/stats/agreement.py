"""Krippendorff's alpha (Krippendorff 2011, "Computing Krippendorff's Alpha-Reliability")."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import default_rng

from faintpraise.errors import InputError
from faintpraise.stats import Ids, Matrix, Vector

LEVELS = ("nominal", "ordinal", "interval")
_NOT_RATED = {"", "na", "n/a", "#n/a", "nan", "null"}
_TRUTH = {"true": 1.0, "false": 0.0}


@dataclass(frozen=True)
class Agreement:
    """How well annotators agree.

    Attributes:
        alpha: Its value at each of `LEVELS`.
        interval: The ends of each one's 95% bootstrap interval over units.
        raw_agreement: The share of pairs of ratings that are equal.
        units: How many were rated at least twice.
        undefined: Why there is no alpha, if there is none.
    """

    alpha: dict[str, float]
    interval: dict[str, list[float]]
    raw_agreement: float
    units: int
    undefined: str | None


def alpha(table: Any, level: str = "ordinal") -> float:
    """Krippendorff's alpha: 1 - observed disagreement / expected disagreement.

    Args:
        table: Rows are units, and columns are annotators. Missing ratings are None, NaN, blank or
            "N/A", and a unit with fewer than two ratings is left out. A number is the same rating
            however it is typed, and so is a label in any letter case.
        level: "nominal", "ordinal" or "interval".

    Returns:
        Alpha, or NaN where it is undefined: no unit has two ratings, or the ratings do not vary.

    Raises:
        InputError: The level is unknown, the table is no table, or it holds labels and the level
            is not nominal.
    """
    if level not in LEVELS:
        raise InputError(f"The level must be one of {', '.join(LEVELS)}.")
    return _alpha(*_counts(table, numeric=level != "nominal"), level)


def agreement(table: Any, seed: int, resamples: int = 1000) -> Agreement:
    """Alpha at every level, with intervals.

    Args:
        table: As for `alpha`, with numbers.
        seed: For the intervals.
        resamples: How many times the units are drawn again.

    Returns:
        The figures, or the reason why there are none.

    Raises:
        InputError: The table is not one of numbers.
    """
    counts, values = _counts(table, numeric=True)
    units = len(counts)

    def alphas(chosen: Ids) -> dict[str, float]:
        return {level: _alpha(counts[chosen], values, level) for level in LEVELS}

    whole = alphas(np.arange(units))
    if not units:
        return Agreement(whole, {}, np.nan, 0, "Undefined: no comment was rated by two annotators")
    sizes = counts.sum(1)
    raw = float((counts * (counts - 1)).sum() / (sizes @ (sizes - 1)))
    if len(values) < 2:
        return Agreement(whole, {}, raw, units, "Undefined: no variation")
    intervals = bootstrap(alphas, units, seed, resamples).to_dict("list")
    return Agreement(whole, intervals, raw, units, None)


def bootstrap(statistic: Callable, units: int, seed: int, resamples: int) -> pd.DataFrame:
    """A 95% percentile interval. Resamples in which the statistic is undefined are left out.

    Args:
        statistic: Takes the numbers of the units drawn, and gives a value or a dict of several.
        units: How many there are to draw from, with replacement.
        seed: For the draws.
        resamples: How many times to draw.

    Returns:
        A row for the low end and one for the high end, with a column for each value.
    """
    random = default_rng(seed)
    draws = [statistic(random.integers(units, size=units)) for _ in range(resamples)]
    return pd.DataFrame(draws).quantile([0.025, 0.975])


def _counts(table: Any, *, numeric: bool) -> tuple[Matrix, Vector]:
    """How often each unit with two ratings got each value, and the values in order."""
    from scipy.stats.contingency import crosstab

    try:
        cells = np.frompyfunc(_rating, 1, 1)(pd.DataFrame(table).to_numpy(object))
        rated = pd.notna(cells)
        rated[rated.sum(1) < 2] = False
        ratings = cells[rated].astype(float) if numeric else pd.factorize(cells[rated])[0]
    except (TypeError, ValueError):
        raise InputError(
            "Alpha needs a table of units by annotators, with numbers unless it is nominal."
        ) from None
    (_, values), counts = crosstab(rated.nonzero()[0], ratings)
    return counts.astype(float), values


def _rating(cell: Any) -> float | str | None:
    """What a cell means: a number, a label, or no rating."""
    text = " ".join(str(cell).casefold().split())
    if pd.isna(cell) is True or text in _NOT_RATED:
        return None
    try:
        return float(text)
    except ValueError:
        return _TRUTH.get(text, text)


def _alpha(counts: Matrix, values: Vector, level: str) -> float:
    totals = counts.sum(0)
    # The ordinal distance between two values is the interval distance between their mean ranks.
    position = values if level == "interval" else totals.cumsum() - totals / 2
    distance = (position[:, None] - position) ** 2
    if level == "nominal":
        distance = 1 - np.eye(len(values))

    expected = totals @ distance @ totals
    if not expected:
        return np.nan
    within_units = (counts @ distance * counts).sum(1)
    observed = (within_units / (counts.sum(1) - 1)).sum()
    return float(1 - (totals.sum() - 1) * observed / expected)
