"""Krippendorff's alpha (Krippendorff 2011, "Computing Krippendorff's Alpha-Reliability")."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from faintpraise.errors import InputError

LEVELS = ("nominal", "ordinal", "interval")
_NOT_RATED = {"", "na", "n/a", "#n/a", "nan", "null"}
_TRUTH = {"true": 1.0, "false": 0.0}


@dataclass(frozen=True)
class Agreement:
    """Alpha at each level, its 95% bootstrap interval over units, and the share of pairs of ratings that are equal."""

    alpha: dict[str, float]
    interval: dict[str, list[float]]
    raw_agreement: float
    units: int
    undefined: str | None


def alpha(table: Any, level: str = "ordinal") -> float:
    """1 - observed disagreement / expected disagreement. Rows are units and columns are annotators.

    Missing ratings are None, NaN, blank or "N/A", and a unit with fewer than two ratings is left out. A number is the
    same rating however it is typed, and so is a label in any letter case. The result is NaN where alpha is undefined:
    no unit has two ratings, or the ratings do not vary.
    """
    if level not in LEVELS:
        raise InputError(f"The level must be one of {', '.join(LEVELS)}.")
    return _alpha(*_counts(table, numeric=level != "nominal"), level)


def agreement(table: Any, seed: int, resamples: int = 1000) -> Agreement:
    counts, values = _counts(table, numeric=True)
    point = {level: _alpha(counts, values, level) for level in LEVELS}
    if not len(counts):
        return Agreement(point, {}, np.nan, 0, "Undefined: no comment was rated by two annotators")
    sizes = counts.sum(1)
    raw = float((counts * (counts - 1)).sum() / (sizes * (sizes - 1)).sum())
    if len(values) < 2:
        return Agreement(point, {}, raw, len(counts), "Undefined: no variation")
    random = np.random.default_rng(seed)
    samples = (counts[random.integers(len(counts), size=len(counts))] for _ in range(resamples))
    draws = np.array([[_alpha(sample, values, level) for level in LEVELS] for sample in samples])
    ends = np.nanquantile(draws, [0.025, 0.975], axis=0).T.tolist()
    return Agreement(point, dict(zip(LEVELS, ends, strict=True)), raw, len(counts), None)


def _counts(table: Any, *, numeric: bool) -> tuple[np.ndarray, np.ndarray]:
    """How often each unit got each value, and the values in order."""
    try:
        cells = np.frompyfunc(_rating, 1, 1)(pd.DataFrame(table).to_numpy(object))
        rated = pd.notna(cells)
        rated &= (rated.sum(1) > 1)[:, None]
        ratings = cells[rated].astype(float) if numeric else pd.factorize(cells[rated])[0]
    except (TypeError, ValueError):
        raise InputError(
            "Alpha needs a table of units by annotators, with numbers unless it is nominal."
        ) from None
    values, index = np.unique(ratings, return_inverse=True)
    counts = np.zeros((len(cells), len(values)))
    np.add.at(counts, (rated.nonzero()[0], index), 1)
    return counts[rated.any(1)], values


def _rating(cell: Any) -> float | str | None:
    """What a cell means: a number, a label, or no rating."""
    text = " ".join(str(cell).casefold().split())
    if pd.isna(cell) is True or text in _NOT_RATED:
        return None
    try:
        return float(text)
    except ValueError:
        return _TRUTH.get(text, text)


def _alpha(counts: np.ndarray, values: np.ndarray, level: str) -> float:
    totals = counts.sum(0)
    if level == "nominal":
        distance = 1 - np.eye(len(values))
    else:
        position = values if level == "interval" else np.cumsum(totals) - totals / 2
        distance = np.subtract.outer(position, position) ** 2
    expected = totals @ distance @ totals
    if not expected:
        return float("nan")
    observed = (((counts @ distance) * counts).sum(1) / (counts.sum(1) - 1)).sum()
    return float(1 - (totals.sum() - 1) * observed / expected)
