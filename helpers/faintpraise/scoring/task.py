"""What every scorer is given, and what it gives back for one fold."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Task:
    """What a model learns from.

    Attributes:
        texts: The masked comments.
        ratings: The rating that goes with each.
        terms: The groups as centred columns, which are added in training only.
        seed: Decides all that is random in training.
    """

    texts: list[str]
    ratings: np.ndarray
    terms: np.ndarray
    seed: int


@dataclass(frozen=True)
class Reading:
    """How `fast` has its comments read. The caller reads, since it needs the same pass.

    Attributes:
        encoder: The encoder's name.
        comments: Each comment's sentences.
        read: Sends the distinct sentences through the encoder, and fills the `States` given to it.
        version: A key that changes with anything else that the states depend on.
    """

    encoder: str
    comments: list[list[str]]
    read: Callable[[list[str], Any], object]
    version: str = ""


@dataclass(frozen=True)
class Fold:
    """One split of the rows, by their positions.

    Attributes:
        number: Which fold this is, from 0.
        train: The rows to learn from.
        validation: The rows for early stopping.
        test: The held-out rows, which are predicted.
    """

    number: int
    train: np.ndarray
    validation: np.ndarray
    test: np.ndarray

    @property
    def seen(self) -> np.ndarray:
        """All but the held-out rows. A scorer that does not stop early trains on these."""
        return np.union1d(self.train, self.validation)


@dataclass
class Fitted:
    """The result of one fold.

    Attributes:
        predictions: One for each of its test rows.
        curve: For each epoch, the mean squared error in training and then in validation.
        truncated: How many of the task's comments were too long for the encoder.
        best_epoch: The epoch that made the predictions.
    """

    predictions: list[float]
    curve: Sequence[list[float]] = ()
    truncated: int = 0
    best_epoch: int | None = None


Scorer = Callable[[Fold], Fitted]
