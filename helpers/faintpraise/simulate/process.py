"""A simulated evaluation process in the shape of Liu et al.'s data. N(0, v) has variance v.

    performance = subject N(0, .30) + shift N(0, .20) + (performance_gap / K) g
    rating      = performance + assessor leniency N(0, .20) + N(0, .30), cut at the quantiles .05, .40, .85
    tone        = performance + assessor style N(0, .15) + N(0, .25) - (writing_penalty / K) g

g is the centred group indicator, and K = 0.7226 is rating points per latent unit. Leniency and style correlate at .4.
"""

import numpy as np
import pandas as pd
from scipy import special

K = 0.7226
QUANTILES = [0.05, 0.40, 0.85]
CUTS = special.ndtri(QUANTILES)


def scores(
    seed: int = 0,
    *,
    rows: int = 3162,
    subjects: int = 790,
    assessors: int = 300,
    share: float = 0.44,
    performance_gap: float = 0.0,
    writing_penalty: float = 0.0,
    longer: float = 0.0,
    segregation: float = 0.0,
) -> pd.DataFrame:
    """One row per evaluation, with `group` 1 or 0, and the least-squares `prediction` of the rating from the tone.

    Gaps are in rating points. `longer` lengthens the group's comments by that share. `segregation` is the share of
    assessors who see one group only.
    """
    random = np.random.default_rng(seed)

    def normal(variance: float, count: int = rows) -> np.ndarray:
        return random.normal(0, variance**0.5, count)

    weights = random.gamma(4, size=subjects)
    subject = np.sort(
        np.r_[
            np.arange(subjects), random.choice(subjects, rows - subjects, p=weights / weights.sum())
        ]
    )
    group = (random.permutation(subjects) < round(share * subjects))[subject].astype(int)
    load, assessor = np.exp(0.7 * normal(1, assessors)), np.zeros(rows, int)
    for side in (0, 1):
        sees = (np.arange(assessors) % 2 == side) | (
            np.arange(assessors) >= segregation * assessors
        )
        assessor[group == side] = random.choice(
            assessors, (group == side).sum(), p=load * sees / (load @ sees)
        )

    centred, lenient = group - group.mean(), normal(1, assessors)
    style = 0.15**0.5 * (0.4 * lenient + normal(1 - 0.4**2, assessors))
    performance = normal(0.30, subjects)[subject] + normal(0.20) + performance_gap / K * centred
    judgement = performance + 0.20**0.5 * lenient[assessor] + normal(0.30)
    rating = np.searchsorted(CUTS, judgement)
    tone = performance + style[assessor] + normal(0.25) - writing_penalty / K * centred
    size = (
        normal(0.45**2, assessors)[assessor] + normal(0.15**2, subjects)[subject] + normal(0.5**2)
    )
    return pd.DataFrame(
        {
            "subject": subject,
            "assessor": assessor,
            "group": group,
            "assessor_group": random.integers(2, size=assessors)[assessor],
            "rating": rating,
            "performance": performance,
            "judgement": judgement,
            "tone": tone,
            "prediction": predict(tone, rating),
            "length": np.maximum(1, np.round(22 * np.exp(size) * (1 + longer * group))),
        }
    )


def predict(tone: np.ndarray, rating: np.ndarray) -> np.ndarray:
    """The least-squares fit of the rating on the tone."""
    return np.polyval(np.polyfit(tone, rating, 1), tone)
