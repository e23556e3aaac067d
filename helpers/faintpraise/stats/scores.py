"""How well a measure's score agrees with the code that people gave."""

import numpy as np
import pandas as pd
from scipy.stats import rankdata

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
    name, statistic = ("AUC", _auc) if code.nunique() == 2 else ("r", _pearson)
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


def _auc(code: Vector, score: Vector) -> float:
    """From the ranks of the scores with the higher code. roc_auc_score is too slow to resample."""
    if not np.ptp(code):
        return np.nan
    ranks = rankdata(score)[code == code.max()]
    return (ranks.mean() - (len(ranks) + 1) / 2) / (len(code) - len(ranks))


def _pearson(code: Vector, score: Vector) -> float:
    return np.corrcoef(score, code)[0, 1] if np.ptp(code) and np.ptp(score) else np.nan
