"""How well a score agrees with a code."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from faintpraise.stats.clustered import codes

_RESAMPLES = 300


def agreement(code: pd.Series, score: pd.Series, subjects: pd.Series, seed: int) -> dict[str, Any]:
    """The score's AUC for a code with two values, and otherwise Pearson's r. The interval resamples subjects."""
    x, y, person = score.to_numpy(float), code.to_numpy(float), codes(subjects)
    people, two_values = person.max() + 1, code.nunique() == 2

    def statistic(rows: np.ndarray) -> float:
        if not np.ptp(y[rows]):
            return np.nan
        if two_values:
            ranks = rankdata(x[rows])[y[rows] == y.max()]  # roc_auc_score is too slow to resample.
            return (ranks.mean() - (len(ranks) + 1) / 2) / (len(rows) - len(ranks))
        return np.corrcoef(x[rows], y[rows])[0, 1] if np.ptp(x[rows]) else np.nan

    random, everyone, draws = np.random.default_rng(seed), np.arange(len(y)), []
    for _ in range(_RESAMPLES):
        times = np.bincount(random.integers(people, size=people), minlength=people)
        draws.append(statistic(everyone.repeat(times[person])))
    low, high = pd.Series(draws).quantile([0.025, 0.975])
    return {"statistic": "AUC" if two_values else "r", "value": statistic(everyone), "low": low, "high": high}
