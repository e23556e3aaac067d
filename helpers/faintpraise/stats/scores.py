"""How well software's scores agree with the codes or the ratings that people gave."""

import numpy as np
import pandas as pd
from scipy.stats import kendalltau

from faintpraise.small_cells import codes
from faintpraise.stats import Ids, Vector
from faintpraise.stats.agreement import bootstrap

_RESAMPLES = 300


def agreement(
    code: pd.Series, score: pd.Series, rows: pd.DataFrame, seed: int
) -> dict[str, str | float]:
    """Compare scores with codes: by the AUC for a code with two values, and otherwise by r.

    Args:
        code: What the coders said of each comment.
        score: What the measure said.
        rows: The same comments' `subject` and `length`.
        seed: For the interval, which resamples the subjects.

    Returns:
        The name of the `statistic`, its `value`, the `low` and `high` of its 95% interval, and
        the value that `length_alone` would get.
    """
    name, statistic = ("AUC", concordance) if code.nunique() == 2 else ("r", correlation)
    coded = code.to_numpy(float)
    scored = score.to_numpy(float)
    person = codes(rows["subject"])

    def resampled(people: Ids) -> float:
        times = np.bincount(people, minlength=len(people))[person]
        return statistic(coded.repeat(times), scored.repeat(times))

    low, high = bootstrap(resampled, person.max() + 1, seed, _RESAMPLES)[0]
    return {
        "statistic": name,
        "value": statistic(coded, scored),
        "low": low,
        "high": high,
        "length_alone": statistic(coded, rows["length"].to_numpy(float)),
    }


def concordance(truth: Vector, score: Vector) -> float:
    """How often scores put two comments in the order that people did.

    For a code with two values, this is the AUC.

    Args:
        truth: The rating or code that each comment was given.
        score: What software made of it.

    Returns:
        The share of the pairs that differ in `truth`, in which tied scores count half. It is NaN
        if there are no such pairs.
    """

    def untied_pairs(values: Vector) -> float:
        _, counts = np.unique(values, return_counts=True)
        return (len(values) ** 2 - int(counts @ counts)) / 2

    if not untied_pairs(truth):
        return np.nan
    if not untied_pairs(score):
        return 0.5
    tau = kendalltau(truth, score).statistic
    somers_d = tau * np.sqrt(untied_pairs(score) / untied_pairs(truth))
    return (1 + somers_d) / 2


def correlation(truth: Vector, score: Vector) -> float:
    """How closely scores follow what people said.

    Args:
        truth: The rating or code that each comment was given.
        score: What software made of it.

    Returns:
        Pearson's r, or NaN if either is constant but for rounding.
    """
    both_vary = min(np.ptp(truth), np.ptp(score)) > 1e-9
    return float(np.corrcoef(truth, score)[0, 1]) if both_vary else np.nan
