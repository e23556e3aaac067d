"""Predict each rating from its masked comment, with a model that never saw that subject.

`score` deals the subjects into `folds`, and gives each fold to one of three models:

    linear      `ngram`: ridge regression on words and word pairs
    fast        `fast`: an attention layer, on the `states` that an encoder's `frozen` blocks give
    finetune    `paper`, or a user's own encoder: every layer

Only the last two import torch, which is slow to load.
"""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from faintpraise.plumbing import hashing, hub
from faintpraise.plumbing.atomic import read_json, write_json
from faintpraise.scoring.folds import group_terms, plan
from faintpraise.scoring.task import Fitted, Fold, Reading, Scorer, Task


@dataclass(frozen=True)
class Scores:
    """A model's predictions, and how it got there.

    Attributes:
        name: The model, without any path.
        predictions: One for each row, or NaN for a row that was never held out.
        curves: The training and validation errors of each fold and epoch, and which was `kept`.
        truncated: How many comments were too long for the encoder.
        encoder: The pretrained model's name on the hub.
        revision: Its commit there.
        folds: How many folds were fitted.
        workspace: The name of the folder in the cache that holds them.
    """

    name: str
    predictions: np.ndarray
    curves: list[dict[str, Any]]
    truncated: int = 0
    encoder: str | None = None
    revision: str | None = None
    folds: int = 0
    workspace: str | None = None


def score(
    texts: Sequence[str],
    ratings: np.ndarray,
    groups: pd.DataFrame,
    subjects: np.ndarray,
    *,
    cache: Path,
    model: str,
    reading: Reading | None = None,
    folds: int | None = None,
    epochs: int | None = None,
    seed: int = 0,
) -> Scores:
    """Fit a model in each fold, and predict the fold's held-out rows.

    Except under `paper`, the groups enter training as additive terms and are left out of
    predictions, so a model that can guess the group does not absorb its gap.

    Args:
        texts: The masked comments.
        ratings: The rating that goes with each.
        groups: A column for each attribute, such as gender.
        subjects: Whom each comment is about.
        cache: The folder in which finished folds are kept, and from which they are reused.
        model: "fast", "ngram", "paper", or an encoder's hub name or folder.
        reading: For `fast`, which needs it, and for no other model. `Cache.reading` gives one.
        folds: How many. The default is five, or the paper's single split for `paper`.
        epochs: How many for `fast`, and the most for a whole encoder. Each has its own default.
        seed: Decides the folds and the training.

    Returns:
        The held-out predictions, within the range of the ratings.

    Raises:
        InputError: The encoder cannot be found or used.
        ValueError: `fast` has no reading, or another model has one.
    """
    if (model == "fast") != bool(reading):
        raise ValueError("The model `fast` takes a reading, and no other does.")
    terms = np.empty((len(texts), 0)) if model == "paper" else group_terms(groups)
    task = Task(list(texts), np.asarray(ratings, float), terms, seed)
    parts = plan(groups, subjects, model, folds, seed)

    name = "local model" if Path(model).is_absolute() else model
    encoder = source = revision = weights = None
    if model != "ngram":
        chosen = reading.encoder if reading else hub.ENCODERS.get(model, model)
        encoder = hub.locate(chosen)
        source = chosen if model in hub.ENCODERS else name
        revision = hub.revision(encoder)
        # A user's own folder has no commit to tell its weights from others.
        weights = revision or hashing.folder_hashes(encoder)

    code = hashing.code_version("scoring/*", "plumbing/hub.py")
    read = reading and (reading.comments, reading.version)
    key = hashing.key(*map(vars, [task, *parts]), model, epochs, weights, code, read)
    workspace = cache / f"model-{key}"

    # A scorer is slow to set up, so there is none unless a fold is missing.
    missing = [fold for fold in parts if not _is_stored(workspace, fold)]
    if missing:
        with _scorer(task, reading, encoder, workspace, epochs, len(parts)) as scorer:
            for fold in missing:
                write_json(_file_of(workspace, fold), vars(scorer(fold)))
                (workspace / f"checkpoint-{fold.number}.safetensors").unlink(missing_ok=True)

    predictions = np.full(len(texts), np.nan)
    curves = []
    for fold in parts:
        fitted = Fitted(**read_json(_file_of(workspace, fold)))
        predictions[fold.test] = fitted.predictions
        truncated = fitted.truncated
        for epoch, (train, validation) in enumerate(fitted.curve, 1):
            curves.append(
                {
                    "fold": fold.number + 1,
                    "epoch": epoch,
                    "train": train,
                    "validation": validation,
                    "kept": epoch == fitted.best_epoch,
                }
            )

    # A linear model can overshoot the scale.
    predictions = predictions.clip(task.ratings.min(), task.ratings.max())
    return Scores(
        name, predictions, curves, truncated, source, revision, len(parts), workspace.name
    )


def _file_of(workspace: Path, fold: Fold) -> Path:
    return workspace / f"fold-{fold.number}.json"


def _is_stored(workspace: Path, fold: Fold) -> bool:
    """Whether a fold was fitted before, and its file is whole."""
    try:
        return len(Fitted(**read_json(_file_of(workspace, fold))).predictions) == len(fold.test)
    except (FileNotFoundError, ValueError, TypeError):
        return False


@contextmanager
def _scorer(
    task: Task,
    reading: Reading | None,
    encoder: Path | None,
    workspace: Path,
    epochs: int | None,
    folds: int,
) -> Iterator[Scorer]:
    if encoder is None:
        from faintpraise.scoring.linear import NgramScorer

        yield NgramScorer(task)
    elif reading:
        from faintpraise.scoring.fast import FastScorer
        from faintpraise.scoring.states import States

        with closing(States(workspace)) as states:
            yield FastScorer(task, reading, states, epochs, folds)
    else:
        from faintpraise.scoring.finetune import MAX_EPOCHS, FineTuner

        yield FineTuner(task, encoder, workspace, epochs or MAX_EPOCHS)
