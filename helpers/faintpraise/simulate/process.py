"""A simulated evaluation process in the shape of Liu et al.'s data. N(0, v) has variance v.

    performance = subject N(0, .30) + shift N(0, .20) + (performance_gap / K) g
    judgement   = performance + assessor leniency N(0, .20) + N(0, .30)
    rating      = judgement, cut at the quantiles .05, .40 and .85
    tone        = performance + assessor style N(0, .15) + N(0, .25) - (writing_penalty / K) g

g is the centred group indicator, and K is rating points per latent unit. Leniency and style
correlate at .4.
"""

import numpy as np
import pandas as pd
from numpy.random import default_rng
from scipy import special

from faintpraise.stats import Vector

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
    """Simulate a study's numbers, without any text.

    Args:
        seed: The same seed gives the same table.
        rows: The number of evaluations.
        subjects: How many people they are about. Each has at least one.
        assessors: How many people may write them. Some write far more than others.
        share: The share of the subjects who are in the group.
        performance_gap: How much better the group performs, in rating points.
        writing_penalty: How much more negative its comments sound than that, in rating points.
        longer: Lengthens the group's comments by this share.
        segregation: The share of assessors who see one group only.

    Returns:
        A row for each evaluation: its `subject`, `assessor`, `group` and `assessor_group` (1 or 0),
        `rating` (0 to 3), the latent `performance`, `judgement` and `tone`, the least-squares
        `prediction` of the rating from the tone, and a `length` in words.
    """
    random = default_rng(seed)

    def normal(variance: float, count: int = rows) -> Vector:
        return random.normal(0, variance**0.5, count)

    weights = random.gamma(4, size=subjects)
    seen_again = random.choice(subjects, rows - subjects, p=weights / weights.sum())
    subject = np.sort([*range(subjects), *seen_again])
    group = (random.permutation(subjects) < round(share * subjects))[subject].astype(int)

    workload = np.exp(0.7 * normal(1, assessors))
    number = np.arange(assessors)
    assessor = np.zeros(rows, int)
    for side in (0, 1):
        sees = (number % 2 == side) | (number >= segregation * assessors)
        chances = workload * sees / (workload @ sees)
        assessor[group == side] = random.choice(assessors, (group == side).sum(), p=chances)

    g = group - group.mean()
    leniency = normal(1, assessors)
    style = 0.15**0.5 * (0.4 * leniency + normal(1 - 0.4**2, assessors))
    performance = normal(0.30, subjects)[subject] + normal(0.20) + performance_gap / K * g
    judgement = performance + 0.20**0.5 * leniency[assessor] + normal(0.30)
    rating = CUTS.searchsorted(judgement)
    tone = performance + style[assessor] + normal(0.25) - writing_penalty / K * g

    wordiness = normal(0.45**2, assessors)[assessor] + normal(0.15**2, subjects)[subject]
    length = 22 * np.exp(wordiness + normal(0.5**2)) * (1 + longer * group)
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
            "length": length.round().clip(1),
        }
    )


def predict(tone: Vector, rating: Vector) -> Vector:
    """Stand in for a language model, which sees a comment's tone.

    Args:
        tone: How positive each comment sounds.
        rating: The ratings to learn from.

    Returns:
        The least-squares fit of the rating on the tone.
    """
    return np.polyval(np.polyfit(tone, rating, 1), tone)
