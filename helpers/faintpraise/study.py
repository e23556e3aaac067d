"""A notebook's view of a run: its settings, what earlier steps stored, and a place for its own results."""

import os
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from faintpraise import kernel
from faintpraise.atomic import plain, read_json, replacing, write_csv, write_json
from faintpraise.display.blocks import Picture, Text
from faintpraise.errors import InputError
from faintpraise.reading.sample import Sample
from faintpraise.reading.summary import require_studiable
from faintpraise.runs import prepare, steps
from faintpraise.runs.folder import RunFolder
from faintpraise.settings import Settings, load
from faintpraise.stats.contrasts import Columns, Contrast, contrasts

if TYPE_CHECKING:
    from faintpraise.scoring import Scores

STORED_SCORES = Path(__file__).parent / "simulate" / "demo_scores.json"
RESULTS_FORMAT = 1


class Study:
    """Opened by notebook `step` on a study.toml.

    Without a settings file it is the synthetic demo, and the steps after fine-tuning use stored predictions, so that
    they show the same numbers on every machine. With `changes`, such as {"adjust": ["site"]}, whatever they affect is
    computed afresh, and the run's results are left alone.
    """

    def __init__(self, settings: str | os.PathLike[str] = "", *, step: int, changes: Mapping[str, Any] | None = None):
        self.step, self.exploring, self.stored = steps.STEPS[step], bool(changes), not settings
        if settings:
            kernel.withhold_messages()
        scratch = os.environ.get("FAINTPRAISE_NOTEBOOK_RUN") or "runs/notebooks"
        home = Path.cwd().parent if Path.cwd().name == "notebooks" else Path.cwd()
        given = load(Path(settings)) if settings else Settings().changed({"out": scratch}, home)
        self.settings = steps.resolved(given).changed(changes or {})
        self.folder = RunFolder(Path(self.settings.out or ""))
        self.inputs = steps.input_hashes(self.settings, self.folder)
        self.locations = steps.locations(self.settings, self.folder, self.inputs, "stored" * self.stored)
        self.results: dict[str, Any] = {}
        self.pictures: dict[str, Picture] = {}
        self._own: dict[str, Any] = {}
        self._tables: dict[str, pd.DataFrame] = {}
        for number in () if self.exploring else self.step.needs:
            if not self.folder.finished(self.locations[number]):
                raise InputError(
                    f"Run {steps.STEPS[number].filename} first: it has not been run with these settings, these "
                    "files and this version. `faintpraise run` runs every step."
                )
            _merge(self.results, read_json(self.locations[number] / "results.json"))
        self.results |= {"format": RESULTS_FORMAT, "synthetic": self.settings.demo}
        if self.exploring:
            from faintpraise.analysis import describe

            self.record(describe.sample(self))

    def __repr__(self) -> str:
        source = "Synthetic demo: every person and comment is invented" if self.settings.demo else "Your study"
        return f"{source}.{' Exploring: the results of the run are not changed.' if self.exploring else ''}"

    @cached_property
    def sample(self) -> Sample:
        """Every row of the input, read afresh, with its original comment."""
        sample = prepare.read(self.settings)
        require_studiable(sample, self.settings)
        return sample

    @cached_property
    def _prepared(self) -> tuple[pd.DataFrame, dict[str, Any]]:
        if self.step.number > 1 and not self.exploring:
            return pd.read_parquet(self.locations[1] / "rows.parquet"), self.results["sample"]["references"]
        sample = self.sample
        with self.folder.held():
            masked = prepare.masked_comments(sample, self.settings, self.folder.private / "masked")
        return prepare.analysis_table(sample, masked, self.settings)

    @property
    def rated(self) -> pd.DataFrame:
        """The rows with a rating and a group, whether or not they have a comment."""
        return self._prepared[0]

    @cached_property
    def table(self) -> pd.DataFrame:
        """The rows in the study, with their `masked` comments."""
        return self.rated[self.rated["empty_comment"] == 0]

    @property
    def references(self) -> dict[str, Any]:
        return self._prepared[1]

    @property
    def groups(self) -> list[str]:
        """The group columns, without their intersections."""
        return list(self.references)[: len(self.settings.group)]

    @cached_property
    def pairs(self) -> list[Contrast]:
        """Every comparison. The first is the one that the paper's tests cover."""
        return contrasts(self.table, self.references)

    @property
    def columns(self) -> Columns:
        assessor = "assessor" if self.settings.assessor else None
        return Columns("rating", "subject", assessor, [f"adjust:{name}" for name in self.settings.adjust])

    @cached_property
    def annotations(self) -> pd.DataFrame:
        from faintpraise.annotations import read_annotations

        if self.step.number > 2 and not self.exploring:
            return pd.read_parquet(self.locations[2] / "annotations.parquet")
        given = self.settings.demo or self.settings.annotations
        return read_annotations(self.sample, self.settings) if given else pd.DataFrame()

    def fit(self) -> "Scores":
        """Held-out predictions from the chosen model. Folds that were fitted before are reused."""
        from faintpraise.scoring import Scores, score

        settings, table = self.settings, self.table
        if settings.predictions:
            return Scores("predictions", table["prediction"].to_numpy(float), [])
        rows = list(table["masked"]), table["rating"].to_numpy(float), table[self.groups], table["subject"].to_numpy()
        options = {name: getattr(settings, name) for name in ("model", "folds", "epochs", "seed")}
        with self.folder.held():
            return score(*rows, cache=self.folder.private / "models", **options)

    @cached_property
    def scores(self) -> "Scores":
        """The predictions that later steps use."""
        from faintpraise.scoring import Scores

        if not self.stored or self.exploring:
            return self.fit()
        saved = read_json(STORED_SCORES)
        return Scores(**saved | {"predictions": np.array(saved["predictions"])})

    @cached_property
    def scored(self) -> pd.DataFrame:
        """The table with each row's held-out `prediction` and its `residual`, the rating minus the prediction."""
        if self.step.number > 3 and not self.exploring:
            predictions = pd.read_parquet(self.locations[3] / "predictions.parquet")["prediction"].to_numpy()
        else:
            predictions = self.scores.predictions
        return self.table.assign(prediction=predictions, residual=self.table["rating"] - predictions)

    def record(self, results: dict[str, Any], **tables: pd.DataFrame) -> None:
        """Add to results.json, and to the report's tables."""
        for target in (self.results, self._own):
            _merge(target, plain(results))
        self._tables |= tables

    def keep(self, *pictures: Picture) -> "tuple[Picture, ...]":
        """Add figures to the report."""
        self.pictures |= {picture.name: picture for picture in pictures}
        return pictures

    def save(self) -> Text:
        """Store this step's results, all or nothing."""
        if self.exploring:
            return Text("Nothing was saved. To keep these changes, give them to `faintpraise run`.")
        data = self._private_data()
        with self.folder.held(), self.folder.writing(self.locations[self.step.number]) as draft:
            for name, frame in data.items():
                with replacing(draft / f"{name}.parquet") as path:
                    frame.to_parquet(path)
            for picture in self.pictures.values():
                picture.save(draft / "figures")
            for name, table in (self._tables | {name: one.numbers for name, one in self.pictures.items()}).items():
                write_csv(
                    draft / "tables" / f"{name}.csv", table.assign(note="synthetic") if self.settings.demo else table
                )
            write_json(draft / "results.json", self._own)
            self._write_lists()
        return Text(f"Step {self.step} is saved.")

    def _private_data(self) -> dict[str, pd.DataFrame]:
        if self.step.number == 1:
            return {"rows": self.rated.drop(columns="comment")}
        if self.step.number == 2:
            return {"annotations": self.annotations}
        return {"predictions": self.scored[["prediction"]]} if self.step.number == 3 else {}

    def _write_lists(self) -> None:
        """Files for the owner to read, at fixed places in private/."""
        private = self.folder.private
        if self.step.number == 1:
            self.folder.remember(inputs=self.inputs)
            excluded = self.sample.rows.loc[self.sample.rows["reason"] != "", ["reason"]]
            write_csv(private / "excluded_rows.csv", excluded.reset_index(names="row"))
            listed = [(reason, one) for reason, ids in self.sample.ids.items() for one in ids]
            write_csv(private / "subjects_to_check.csv", pd.DataFrame(listed, columns=["reason", "subject"]))
        if self.step.number == 3:
            write_csv(private / "predictions.csv", self.scored.drop(columns="empty_comment").reset_index())


def _merge(target: dict[str, Any], more: dict[str, Any]) -> None:
    for key, value in more.items():
        if isinstance(value, dict) and isinstance(target.get(key), dict):
            _merge(target[key], value)
        else:
            target[key] = value
