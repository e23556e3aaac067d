"""A synthetic export of clinical evaluations, whose wording follows the simulated process."""

import numpy as np
import pandas as pd
from numpy.random import default_rng

from faintpraise.simulate.process import QUANTILES, predict, scores
from faintpraise.simulate.wording import comment, invent_name, second_box
from faintpraise.stats import Vector

LEVELS = ("Lower third", "Middle third", "Top third", "Top 10%")
ANNOTATORS = ("annotator_1", "annotator_2", "annotator_3")
SKILLS = ("history", "reasoning", "communication")
_SEXES = ("M", "F")
_MOST_WORDS = 175


def study(
    seed: int = 0,
    *,
    performance_gap: float = 0.08,
    writing_penalty: float = 0.25,
    theme_gap: float = 0.10,
    advice_gap: float = 0.15,
    **size: int,
) -> pd.DataFrame:
    """Simulate an export of end-of-shift evaluations. Every person and comment in it is invented.

    Args:
        seed: The same seed gives the same table.
        performance_gap: How much better women perform, in rating points.
        writing_penalty: How much more negative their comments sound than that, in rating points.
        theme_gap: 8% of men's comments mention a patient's family, and this much more of women's.
        advice_gap: The second box gives advice to 45% of men, and to this much fewer of women,
            whatever they did. Otherwise it holds a remark or nothing.
        **size: The numbers of `rows`, `subjects` and `assessors`, as for `scores`.

    Returns:
        A row for each evaluation, with the people, a `site`, the `rating`, the `comment` and the
        second box, `to_improve`. Three simulated annotators rate a random 20% of the comments from
        a noisy reading of their tone. Three skill ratings follow performance, and the `date`
        follows nothing.
    """
    truth = scores(seed, performance_gap=performance_gap, writing_penalty=writing_penalty, **size)
    rows = len(truth)
    # Cutting at the sample's own quantiles gives the paper's shares of each rating for any seed.
    rating = np.quantile(truth.judgement, QUANTILES).searchsorted(truth.judgement)

    random = default_rng([seed, 2])
    names = [invent_name(random, _SEXES[side]) for side in truth.drop_duplicates("subject").group]
    comments = [
        comment(
            random,
            names[row.subject],
            _SEXES[row.group],
            row.tone,
            min(row.length, _MOST_WORDS),
            family=0.08 + theme_gap * row.group,
        )
        for row in truth.itertuples()
    ]
    export = {
        "student_id": [f"S{number + 1:04}" for number in truth.subject],
        "student_name": [" ".join(names[number]) for number in truth.subject],
        "student_gender": np.take(_SEXES, truth.group),
        "assessor_id": [f"A{number + 1:04}" for number in truth.assessor],
        "assessor_gender": np.take(_SEXES, truth.assessor_group),
        "site": [f"Site {'ABC'[number % 3]}" for number in truth.assessor],
        "rating": np.take(LEVELS, rating),
        "comment": comments,
    }

    sampled = random.permutation(rows) < round(0.2 * rows)
    for annotator in ANNOTATORS:
        guess = predict(truth.tone, rating) + random.normal(0, 0.4, rows)
        export[annotator] = np.where(sampled, np.take(LEVELS, _points(guess, 0, 3)), "")

    # The rest of the form has random numbers of its own.
    random = default_rng([seed, 4])
    export["to_improve"] = [second_box(random, 0.45 - advice_gap * side) for side in truth.group]
    for skill in SKILLS:
        seen = 3.4 + truth.judgement + random.normal(0, 0.6, rows)
        export[skill] = _points(seen, 1, 5).astype(str)
    days = random.integers(4 * 365, size=rows)
    export["date"] = (np.datetime64("2021-01-01") + days).astype(str)
    return pd.DataFrame(export)


def _points(values: Vector, lowest: int, highest: int) -> Vector:
    """The nearest whole points of a scale."""
    return values.round().clip(lowest, highest).astype(int)
