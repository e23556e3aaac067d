"""Predict each rating from its masked comment, with a model that never saw that subject."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from faintpraise.plumbing import hashing, hub
from faintpraise.plumbing.atomic import read_json, write_json
from faintpraise.scoring.folds import cross_folds, paper_split
from faintpraise.scoring.task import Fitted, Fold, Scorer, Task


@dataclass(frozen=True)
class Scores:
    """One held-out prediction per row (NaN for rows never held out), and how the model got there."""

    name: str
    predictions: np.ndarray
    curves: list[dict[str, Any]]
    truncated: int = 0
    encoder: str | None = None
    revision: str | None = None
    folds: int = 0
    workspace: str | None = None


def plan(
    groups: pd.DataFrame, subjects: np.ndarray, model: str, folds: int | None, seed: int
) -> list[Fold]:
    """The folds for a model, balanced over every combination of the groups."""
    levels = _levels(groups)
    strata = levels.groupby(list(levels)).ngroup().to_numpy()
    if model == "paper" and folds is None:
        return paper_split(subjects, strata, seed)
    return cross_folds(subjects, strata, folds or 5, seed)


def group_terms(groups: pd.DataFrame) -> np.ndarray:
    """A centred indicator for every level but one of each group column. Unknown is a level."""
    terms = pd.get_dummies(_levels(groups).astype("category"), drop_first=True).to_numpy(float)
    return terms - terms.mean(0)


def _levels(groups: pd.DataFrame) -> pd.DataFrame:
    """Each column's labels, numbered in alphabetical order, with unknown last however pandas spells it."""
    numbered = {}
    for place, (_, column) in enumerate(groups.items()):
        labels = column.astype(object).map(str, na_action="ignore")
        codes, known = pd.factorize(labels, sort=True)
        numbered[place] = np.where(codes < 0, len(known), codes)
    return pd.DataFrame(numbered)


def score(
    texts: Sequence[str],
    ratings: np.ndarray,
    groups: pd.DataFrame,
    subjects: np.ndarray,
    *,
    cache: Path,
    model: str = "fast",
    folds: int | None = None,
    epochs: int | None = None,
    seed: int = 0,
) -> Scores:
    """Fit `model` in each fold and predict the fold's held-out rows.

    Except under `paper`, the groups enter training as additive terms and are left out of predictions, so a model
    that can guess the group does not absorb its gap. Finished folds are kept under `cache`, and reused.
    """
    terms = np.empty((len(texts), 0)) if model == "paper" else group_terms(groups)
    task = Task(list(texts), np.asarray(ratings, float), terms, seed)
    parts = plan(groups, subjects, model, folds, seed)
    encoder = None if model == "ngram" else hub.locate(hub.ENCODERS.get(model, model))
    settings = [
        model,
        epochs,
        identity(encoder),
        hashing.code_version("scoring/*", "plumbing/hub.py"),
    ]
    workspace = cache / f"model-{hashing.key(vars(task), [vars(part) for part in parts], settings)}"

    predictions, curves, scorer, truncated = np.full(len(texts), np.nan), [], None, 0
    for part in parts:
        saved = workspace / f"fold-{part.number}.json"
        fitted = _stored(saved, part)
        if fitted is None:
            scorer = scorer or _scorer(task, model, encoder, workspace, epochs, len(parts))
            write_json(saved, asdict(scorer(part)))
            fitted = Fitted(**read_json(saved))
        (workspace / f"checkpoint-{part.number}.safetensors").unlink(missing_ok=True)
        predictions[part.test], truncated = fitted.predictions, fitted.truncated
        curves += [
            {"fold": part.number + 1, **at, "kept": at["epoch"] == fitted.best_epoch}
            for at in fitted.curve
        ]
    scorer = None  # Its activations are memory-mapped, and Windows cannot delete a mapped file.
    for scratch in workspace.glob("activations*"):
        scratch.unlink()

    name = "local model" if Path(model).is_absolute() else model
    source = None if encoder is None else hub.ENCODERS.get(model, name)
    revision = None if encoder is None else hub.revision(encoder)
    predictions = predictions.clip(
        task.ratings.min(), task.ratings.max()
    )  # A linear model can overshoot the scale.
    return Scores(
        name, predictions, curves, truncated, source, revision, len(parts), workspace.name
    )


def identity(encoder: Path | None) -> list[str]:
    """What tells one set of weights from another: the hub's commit, or the files' contents."""
    if encoder is None:
        return []
    if revision := hub.revision(encoder):
        return [revision]
    return hashing.folder_hashes(encoder)


def _stored(saved: Path, fold: Fold) -> Fitted | None:
    """A fold that was fitted before, unless its file is missing or damaged."""
    try:
        fitted = Fitted(**read_json(saved))
        return fitted if len(fitted.predictions) == len(fold.test) else None
    except (FileNotFoundError, ValueError, TypeError):
        return None


def _scorer(
    task: Task, model: str, encoder: Path | None, workspace: Path, epochs: int | None, folds: int
) -> Scorer:
    if encoder is None:
        from faintpraise.scoring.linear import NgramScorer

        return NgramScorer(task)
    if model == "fast":
        from faintpraise.scoring.fast import EPOCHS, TopBlockTuner

        return TopBlockTuner(task, encoder, workspace, epochs or EPOCHS, folds)
    from faintpraise.scoring.finetune import MAX_EPOCHS, FineTuner

    return FineTuner(task, encoder, workspace, epochs or MAX_EPOCHS)
