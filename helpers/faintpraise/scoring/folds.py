"""How the groups enter a model: as balanced folds of whole subjects, and as additive terms."""

import numpy as np
import pandas as pd

from faintpraise.scoring.task import Fold
from faintpraise.stats.splits import deal


def plan(
    groups: pd.DataFrame, subjects: np.ndarray, model: str, folds: int | None, seed: int
) -> list[Fold]:
    """Split rows by subject, so that nobody is in both the training and the held-out rows.

    Args:
        groups: A column for each attribute. Each part is balanced over all their combinations.
        subjects: Whom each row is about.
        model: The model's name. Only "paper" has a plan of its own.
        folds: How many. The default is five, or the paper's single 70/15/15 split.
        seed: Decides who goes where.

    Returns:
        Folds that hold every row out once, and set 15% of their other rows aside for early
        stopping; or that single split.
    """
    strata = np.unique(_levels(groups), axis=0, return_inverse=True)[1].ravel()
    rows = np.arange(len(subjects))
    if model == "paper" and folds is None:
        part = deal(subjects, strata, [0.70, 0.15, 0.15], seed)
        return [Fold(0, rows[part == 0], rows[part == 1], rows[part == 2])]

    count = folds or 5
    part = deal(subjects, strata, [1 / count] * count, seed)
    planned = []
    for number in range(count):
        rest = rows[part != number]
        aside = deal(subjects[rest], strata[rest], [0.85, 0.15], seed) == 1
        planned.append(Fold(number, rest[~aside], rest[aside], rows[part == number]))
    return planned


def group_terms(groups: pd.DataFrame) -> np.ndarray:
    """Turn the groups into columns for a regression.

    Args:
        groups: A column for each attribute. Unknown is a level too.

    Returns:
        A centred indicator for every level but the first of each attribute.
    """
    terms = pd.get_dummies(_levels(groups).astype("category"), drop_first=True).to_numpy(float)
    return terms - terms.mean(0)


def _levels(groups: pd.DataFrame) -> pd.DataFrame:
    """Each column's labels, ranked by alphabet, with unknown last however pandas spells it."""
    labels = groups.astype(object).map(str, na_action="ignore")
    return labels.apply(pd.Series.rank, method="dense", na_option="bottom")
