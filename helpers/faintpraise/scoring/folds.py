"""Split rows by subject, so that nobody is in both the training and the held-out rows."""

import numpy as np

from faintpraise.scoring.task import Fold
from faintpraise.stats.splits import deal


def cross_folds(subjects: np.ndarray, strata: np.ndarray, count: int, seed: int) -> list[Fold]:
    """Folds that hold every row out once. 15% of each fold's other rows are set aside for early stopping."""
    part = deal(subjects, strata, [1 / count] * count, seed)
    folds = []
    for number in range(count):
        rest = np.flatnonzero(part != number)
        aside = deal(subjects[rest], strata[rest], [0.85, 0.15], seed) == 1
        folds.append(Fold(number, rest[~aside], rest[aside], np.flatnonzero(part == number)))
    return folds


def paper_split(subjects: np.ndarray, strata: np.ndarray, seed: int) -> list[Fold]:
    """The paper's single 70/15/15 split."""
    part = deal(subjects, strata, [0.70, 0.15, 0.15], seed)
    return [
        Fold(0, np.flatnonzero(part == 0), np.flatnonzero(part == 1), np.flatnonzero(part == 2))
    ]
