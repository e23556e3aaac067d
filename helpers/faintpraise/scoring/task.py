"""What every scorer is given, and what it gives back for one fold."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np


@dataclass(frozen=True)
class Task:
    """Masked comments and their ratings. `terms` are the groups as centred columns, added in training only."""

    texts: list[str]
    ratings: np.ndarray
    terms: np.ndarray
    seed: int


@dataclass(frozen=True)
class Fold:
    """Row indices. `validation` is for early stopping; scorers that do not stop early train on it too."""

    number: int
    train: np.ndarray
    validation: np.ndarray
    test: np.ndarray

    @property
    def seen(self) -> np.ndarray:
        return np.sort(np.concatenate([self.train, self.validation]))


@dataclass
class Fitted:
    """Predictions for a fold's test rows, and its learning curve: one record per epoch."""

    predictions: list[float]
    curve: list[dict[str, float | None]] = field(default_factory=list)
    truncated: int = 0
    best_epoch: int | None = None


Scorer = Callable[[Fold], Fitted]
