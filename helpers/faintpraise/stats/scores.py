"""How well a score agrees with a code."""

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from faintpraise.stats.clustered import codes

_RESAMPLES = 300


def statistic(code: np.ndarray, score: np.ndarray, two_values: bool) -> float:
    """The score's AUC for a code with two values, and otherwise Pearson's r."""
    if not np.ptp(code):
        return np.nan
    if two_values:
        ranks = rankdata(score)[code == code.max()]  # roc_auc_score is too slow to resample.
        return (ranks.mean() - (len(ranks) + 1) / 2) / (len(code) - len(ranks))
    return np.corrcoef(score, code)[0, 1] if np.ptp(score) else np.nan


def agreement(
    code: pd.Series, score: pd.Series, rows: pd.DataFrame, seed: int
) -> dict[str, str | float]:
    """The statistic, with an interval that resamples the rows' subjects, and the same for their length."""
    y, x, person, two_values = (
        code.to_numpy(float),
        score.to_numpy(float),
        codes(rows["subject"]),
        code.nunique() == 2,
    )
    random, people, draws = np.random.default_rng(seed), person.max() + 1, []
    for _ in range(_RESAMPLES):
        times = np.bincount(random.integers(people, size=people), minlength=people)[person]
        draws.append(statistic(y.repeat(times), x.repeat(times), two_values))
    low, high = pd.Series(draws).quantile([0.025, 0.975])
    value, by_length = (
        statistic(y, column, two_values) for column in (x, rows["length"].to_numpy(float))
    )
    name = "AUC" if two_values else "r"
    return {"statistic": name, "value": value, "low": low, "high": high, "length_alone": by_length}
