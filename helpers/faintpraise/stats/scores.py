"""Gaps in a score given to each comment, and how well two such scores agree."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from faintpraise.stats.answer import from_others
from faintpraise.stats.clustered import codes
from faintpraise.stats.contrasts import Columns, Contrast, adjust
from faintpraise.stats.outcomes import gap_in
from faintpraise.stats.presence import length_terms, performance_gaps, standing

_GAP = ("gap", "se", "low", "high", "p")
_RESAMPLES = 300


def score_gaps(
    table: pd.DataFrame, scores: pd.DataFrame, label: str, pairs: list[Contrast], columns: Columns
) -> list[dict[str, Any]]:
    """An entry per contrast and column of `scores`, from the rows that have that score. `label` is the name's key.

    The gap is at the same rating. `at_length` holds length equal too, and `at_performance` the person's performance.
    Holm's correction covers all the entries, for each of the three. Without a rating, none is held equal.
    """
    found = []
    for pair in pairs:
        rows = table[pair.select(table)]
        rating = columns.rating_terms(rows)
        others = from_others(pair.design(rows, columns), rating[0]) if rating else np.full(len(rows), np.nan)
        for name, values in scores.loc[rows.index].items():
            known = values.notna().to_numpy()
            gaps = _three_ways(rows[known], values[known], others[known], pair, columns)
            found.append(pair.labels() | {label: name, "coded": known.sum()} | gaps)
    for family in (found, [one["at_length"] for one in found], [one["at_performance"] for one in found]):
        family = [one for one in family if one]
        for one, corrected in zip(family, adjust([one["p"] for one in family], "holm"), strict=True):
            one["p_holm"] = corrected
    return [one | {"standing": standing(one)} for one in found]


def _three_ways(
    rows: pd.DataFrame, y: pd.Series, others: np.ndarray, pair: Contrast, columns: Columns
) -> dict[str, Any]:
    design, rating = pair.design(rows, columns), columns.rating_terms(rows)
    first = gap_in(design, design.df, y, design.g, rating)
    if not first:
        return dict.fromkeys([*_GAP, "sd", "at_length", "at_performance"])
    at_length = gap_in(design, design.df, y, design.g, [*rating, *length_terms(rows)])
    second = []
    if rating:
        gaps = performance_gaps(design, sparse.csc_matrix(y.to_frame()), rating[0], others, [])
        second = gaps.dropna().to_dict("records")
    return first | {"sd": y.std(), "at_length": at_length or None, "at_performance": second[0] if second else None}


def agreement(code: pd.Series, score: pd.Series, subjects: pd.Series, seed: int) -> dict[str, Any]:
    """The score's AUC for a code with two values, and otherwise Pearson's r. The interval resamples subjects."""
    x, y, person = score.to_numpy(float), code.to_numpy(float), codes(subjects)
    statistic = _auc if code.nunique() == 2 else _correlation
    random, draws = np.random.default_rng(seed), []
    for _ in range(_RESAMPLES):
        times = np.bincount(random.integers(person.max() + 1, size=person.max() + 1), minlength=person.max() + 1)
        rows = np.arange(len(y)).repeat(times[person])
        draws.append(statistic(x[rows], y[rows]))
    low, high = pd.Series(draws).quantile([0.025, 0.975])
    return {"statistic": "AUC" if statistic is _auc else "r", "value": statistic(x, y), "low": low, "high": high}


def _auc(x: np.ndarray, y: np.ndarray) -> float:
    ranks = pd.Series(x).rank()[y == y.max()]
    return (ranks.mean() - (len(ranks) + 1) / 2) / (len(y) - len(ranks)) if np.ptp(y) else np.nan


def _correlation(x: np.ndarray, y: np.ndarray) -> float:
    return np.corrcoef(x, y)[0, 1] if np.ptp(x) and np.ptp(y) else np.nan
