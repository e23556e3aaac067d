"""Scores corrected by people's codes of a random sample (Angelopoulos et al. 2023).

With m the score's estimate of a comment's code, and π the comment's chance of being coded, its corrected value is
m + (code - m) / π where it was coded, and m elsewhere. On average that is its code, however wrong m is.
"""

from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from faintpraise.privacy import codes
from faintpraise.stats.clustered import margin, p_value

_FOLDS = 5
_LEAST_EXPECTED = 10  # Coded comments in a cell, for it to have a chance of its own.
_LEAST_ERRORS = 4


def corrected(code: pd.Series, estimate: pd.Series, cells: pd.Series) -> pd.Series:
    """`code` is NaN where not coded. π is the share coded in each large cell, which allows for a group's skips."""
    coded = code.notna()
    in_cell = coded.groupby(cells)
    large = in_cell.transform("size") * coded.mean() >= _LEAST_EXPECTED
    chance = in_cell.transform("mean").where(large, coded.mean())
    return estimate + ((code - estimate) / chance).fillna(0)


def recalibrated(code: pd.Series, score: pd.Series, rows: pd.DataFrame, seed: int) -> pd.Series:
    """m: a logistic regression of the code on the score, length and rating, fitted without the row's subject."""
    from sklearn.linear_model import LogisticRegression

    logit, size = special.logit(score.clip(1e-4, 1 - 1e-4)), np.log(rows["length"].clip(lower=1))
    x = np.column_stack([logit, size, rows["rating"].fillna(0)])
    people = codes(rows["subject"])
    folds = np.random.default_rng(seed).permutation(people.max() + 1)[people] % _FOLDS
    estimate = score.to_numpy(float, copy=True)
    for fold in np.unique(folds):
        known = code.notna().to_numpy() & (folds != fold)
        if code[known].nunique() > 1:
            # Each comment enters as a yes and as a no, so that a split vote can count half for each.
            labels, weights = np.repeat([1, 0], known.sum()), np.r_[code[known], 1 - code[known]]
            model = LogisticRegression(solver="newton-cholesky").fit(np.tile(x[known], (2, 1)), labels, weights)
            estimate[folds == fold] = model.predict_proba(x[folds == fold])[:, 1]
    return pd.Series(estimate, score.index)


def no_surer_than_the_sample(numbers: dict[str, Any], coded: list[int], chance: float) -> dict[str, Any]:
    """The wider of a gap's interval and that which four errors among each side's `coded` comments would give.

    A good score's rare errors can all escape the sample. The jackknife then sees none, and is sure.
    """
    gap, df = numbers["gap"], min(coded) - 1
    error = np.sqrt(_LEAST_ERRORS * (1 - chance) * sum(size**-2 for size in coded))
    if (half := margin(error, df)) <= numbers["high"] - gap:
        return numbers
    return numbers | {"se": error, "low": gap - half, "high": gap + half, "p": p_value(gap, error, df)}
