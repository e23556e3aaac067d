"""Split rows by subject, so that nobody is in both the training and the held-out rows."""

import numpy as np
import pandas as pd

from faintpraise.errors import InputError
from faintpraise.scoring.task import Fold


def deal(subjects: np.ndarray, strata: np.ndarray, shares: list[float], seed: int) -> np.ndarray:
    """A part number for each row. Each part gets close to its share of every stratum's rows, in whole subjects."""
    subject, stratum = pd.factorize(subjects)[0], pd.factorize(strata)[0]
    sizes = np.bincount(subject)
    if len(sizes) < len(shares):
        raise InputError(
            f"The table has {len(sizes)} subjects, too few to split into {len(shares)} parts. "
            "Check --subject, or lower --folds."
        )
    home = stratum[np.unique(subject, return_index=True)[1]]
    order = np.random.default_rng(seed).permutation(len(sizes))
    order = order[np.argsort(-sizes[order], kind="stable")]
    load, total, part = np.zeros((stratum.max() + 1, len(shares))), np.zeros(len(shares)), np.zeros(len(sizes), int)
    for person in order:
        chosen = np.lexsort((total / shares, load[home[person]] / shares))[0]
        part[person] = chosen
        load[home[person], chosen] += sizes[person]
        total[chosen] += sizes[person]
    return part[subject]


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
    return [Fold(0, np.flatnonzero(part == 0), np.flatnonzero(part == 1), np.flatnonzero(part == 2))]
