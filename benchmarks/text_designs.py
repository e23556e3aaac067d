"""Designs that run a model on text.

Real comments are given invented groups, and synthetic ones leak their group.
"""

import copy
import tempfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from designs import Flags, verdicts
from faintpraise import compare, mask, simulate
from faintpraise.measures.encoding import encode
from faintpraise.measures.sentences import split
from faintpraise.plumbing import hub
from faintpraise.scoring import group_terms, plan, score
from faintpraise.scoring.linear import NgramScorer
from faintpraise.scoring.task import Reading, Scorer, Task
from faintpraise.simulate.comments import LEVELS
from faintpraise.stats.contrasts import Columns, Contrast
from faintpraise.stats.leakage import probe

TRUTHS = {
    "random": "Real text, groups drawn at random",
    "better": "Real text, better performers more often in one group",
    "swapped": "Real text, a quarter of one group's comments swapped for lower ones",
}


class RealText:
    """A table with `text` (masked), `rating` and `subject`, given new groups on every call."""

    def __init__(self, table: pd.DataFrame) -> None:
        self.table = table.reset_index(drop=True)
        self.ngram = NgramScorer(Task(list(table["text"]), np.empty(0), np.empty(0), 0))

    def __call__(self, truth: str, model: str, seed: int) -> Flags:
        random = np.random.default_rng(seed)
        table = self.table.copy()
        means = table.groupby("subject")["rating"].mean()
        chance = special.expit(0.6 * (means - means.mean()) / means.std() * (truth == "better"))
        table["group"] = table["subject"].map(chance > random.random(len(means))).astype(int)
        y = table["rating"].to_numpy(float)
        source = np.arange(len(table))
        if truth == "swapped":
            for row in np.flatnonzero(
                (table["group"] == 1) & np.isin(y - 1, y) & (random.random(len(y)) < 0.3)
            ):
                source[row] = random.choice(np.flatnonzero(y == y[row] - 1))
        table["text"] = table["text"].to_numpy()[source]
        if model == "ngram":  # Counting the n-grams once makes a hundred runs practical.
            scorer = copy.copy(self.ngram)
            scorer.task = Task([], y, group_terms(table[["group"]]), seed)
            scorer.counts = self.ngram.counts[source]
            table["prediction"] = _cross_fit(scorer, table, seed)
        else:
            with tempfile.TemporaryDirectory() as cache:
                arguments = table["text"], y, table[["group"]], table["subject"].to_numpy()
                reading = _reading(table) if model == "fast" else None
                table["prediction"] = score(
                    *arguments, cache=Path(cache), model=model, reading=reading, seed=seed
                ).predictions
        auc = probe(table, "text", [Contrast("group", 1, 0)], Columns(subject="subject"), seed)[0]
        return verdicts(table, assessor=None, probe_auc=auc)


def neural_leak(seed: int, writing_penalty: float, performance_gap: float) -> dict[str, Any]:
    """The default model's forward and reverse gaps, with and without the group term.

    A phrase leaks the group. It is in 85% of the group's comments and 5% of the others, which gives
    a probe an AUC near 0.9.
    """
    from faintpraise.scoring.fast import FastScorer
    from faintpraise.scoring.states import States

    export = simulate.study(
        seed, performance_gap=performance_gap, writing_penalty=writing_penalty, theme_gap=0
    )
    table = pd.DataFrame({"subject": export["student_id"], "assessor": export["assessor_id"]})
    table["group"] = (export["student_gender"] == "F").astype(int)
    table["rating"] = export["rating"].map(LEVELS.index)
    leaks = np.random.default_rng(seed).random(len(table)) < 0.05 + 0.8 * table["group"]
    masked = mask(export["comment"], names=export["student_name"])
    table["text"] = [
        text + " wore a lanyard." * leak for text, leak in zip(masked, leaks, strict=True)
    ]
    task = Task(
        list(table["text"]), table["rating"].to_numpy(float), group_terms(table[["group"]]), seed
    )
    found: dict[str, Any] = {
        "auc": probe(table, "text", [Contrast("group", 1, 0)], Columns(subject="subject"), seed)[0]
    }
    with tempfile.TemporaryDirectory() as cache, closing(States(Path(cache))) as states:
        tuner = FastScorer(task, _reading(table), states, None, 5)
        for label, terms in (("with term", task.terms), ("without", task.terms[:, :0])):
            tuner.task = tuner.ngram.task = replace(task, terms=terms)
            table["prediction"] = _cross_fit(tuner, table, seed)
            names = {
                name: name for name in ("rating", "prediction", "group", "subject", "assessor")
            }
            one = compare(table, reference=0, probe_auc=found["auc"], **names)[0].to_dict()  # type: ignore[arg-type]
            found[label] = (
                f"{one['forward']['gap']:+.3f}, {one['reverse']['gap']:+.3f}: {one['answer']}"
            )
    return found


def _reading(table: pd.DataFrame) -> Reading:
    return Reading(hub.FAST, list(map(split, table["text"])), encode)


def _cross_fit(scorer: Scorer, table: pd.DataFrame, seed: int) -> np.ndarray:
    predictions = np.empty(len(table))
    for fold in plan(table[["group"]], table["subject"].to_numpy(), "fast", 5, seed):
        predictions[fold.test] = scorer(fold).predictions
    return predictions.clip(table["rating"].min(), table["rating"].max())  # As `score` does.
