"""A notebook's view of a run. Under `faintpraise run` or papermill it saves a step; in the lab it never writes."""

import os
from collections.abc import Mapping
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from faintpraise import direction, pipeline
from faintpraise.analysis import measures, sample, writer_spread
from faintpraise.coding import sheets, votes
from faintpraise.coding.rating_sheets import read_annotations
from faintpraise.dataset import Dataset
from faintpraise.display.blocks import Picture, Text
from faintpraise.errors import InputError, RunError
from faintpraise.gaps.catalogue import gap_table
from faintpraise.gaps.finding import Finding, Results, merged
from faintpraise.plumbing import hashing, kernel
from faintpraise.plumbing.atomic import read_json, replacing, write_csv, write_json, write_text
from faintpraise.reading.sample import Sample
from faintpraise.report import document, examples
from faintpraise.runs import steps
from faintpraise.runs.folder import LOCK_HELD, RunFolder
from faintpraise.runs.stored import Run, published
from faintpraise.scoring import Scores
from faintpraise.settings import Settings, load

STORED_SCORES = Path(__file__).parent / "simulate" / "demo_scores.json"
_MEASURED = ("measures", "box_measures")
_NOT_SAVED = "Nothing was saved, and the run is as it was. `study.data.command()` prints the command that makes a run."


class Study:
    """Opened by notebook `step` on a study.toml, or without one on the synthetic demo.

    `changes` takes any option, such as {"adjust": ["site"]}. A study with changes is never saved.
    """

    def __init__(
        self,
        settings: str | os.PathLike[str] = "",
        *,
        step: steps.Number,
        changes: Mapping[str, Any] | None = None,
    ):
        if settings:
            kernel.withhold_messages()
        scratch = os.environ.get("FAINTPRAISE_NOTEBOOK_RUN") or "runs/notebooks"
        home = Path.cwd().parent if Path.cwd().name == "notebooks" else Path.cwd()
        given = steps.resolved(
            load(Path(settings)) if settings else Settings().changed({"out": scratch}, home)
        )
        self.step, self.changes, self.folder = (
            steps.STEPS[step],
            dict(changes or {}),
            RunFolder.of(given),
        )
        self._given = given
        self.exploring = bool(changes) or not _in_batch(self.folder)
        self._findings: list[Finding] = []
        self._own: Results = {}
        self.run = self._open(given, "" if settings else "stored")
        # The demo comes with its scores, so that it opens at once and shows the same numbers everywhere.
        is_demo = replace(given, out=None) == replace(steps.resolved(Settings()), out=None)
        self.stored = is_demo and (
            not settings or (self.exploring and "model" not in self.run.results)
        )
        self.results = self.run.results
        if self.stored:
            saved, data = read_json(STORED_SCORES), self.run.data
            joined, boxes = (
                pd.DataFrame(saved.pop(key), data.commented.index, dtype=float) for key in _MEASURED
            )
            self.run.data = data.scored(saved.pop("predictions")).measured(joined, boxes=boxes)
            self.run.results = self.run.results | {"model": saved}
        if self.changes or (self.exploring and "sample" not in self.results):
            kept: Results = {
                key: self.results[key]
                for key in {"format", "synthetic", "masking"} & set(self.results)
            }
            self.results = merged(kept, sample.describe(self._unscored).to_dict())

    def _open(self, given: Settings, tag: str) -> Run:
        if self.exploring and (run := published(self.folder)):
            self.inputs = self.folder.state().get("inputs", {})
            return run
        self.inputs = steps.input_hashes(given, self.folder)
        self.locations = steps.locations(given, self.folder, self.inputs, tag)
        self._earlier = list(
            filter(self.folder.finished, (self.locations[need] for need in self.step.needs))
        )
        # Steps with a letter are optional under plain papermill: 1 to 6 alone give the paper's analysis.
        missing = [
            need
            for need in self.step.needs
            if type(need) is int and self.locations[need] not in self._earlier
        ]
        readable = all(map(os.path.exists, self.inputs)) or bool(self.step.needs)
        if (missing or not readable) and not self.exploring:
            # Steps of two releases are never mixed, but the older run can still be read.
            older = self.folder.state().get("code") != hashing.code_version("**/*")
            if older and os.environ.get(LOCK_HELD) is None and (run := published(self.folder)):
                self.exploring = True
                return run
            if missing:
                raise InputError(
                    f"Run {steps.STEPS[missing[0]].filename} first: it has not been run with these settings, these "
                    "files and this version. `faintpraise run` runs every step."
                )
        run = Run(given, self._earlier)
        if not (self.step.needs or self.exploring):
            self.sample = pipeline.read(given)
            if (
                LOCK_HELD not in os.environ
            ):  # Plain papermill. `faintpraise run` has checked it already.
                direction.require_higher_is_better(self.sample, with_encoder=given.model != "ngram")
            with self.folder.held():
                run.data = pipeline.dataset(given, self.folder.private / "masked", self.sample)
        return run

    def __repr__(self) -> str:
        return (
            f"{self._unscored!r}{' Exploring: the run is not changed.' if self.exploring else ''}"
        )

    @cached_property
    def _unscored(self) -> Dataset:
        return self.run.change(**self.changes) if self.changes else self.run.data

    @cached_property
    def data(self) -> Dataset:
        """The dataset, with predictions in the steps that come after the model."""
        return (
            self._unscored.scored(self.scores.predictions)
            if 3 in self.step.needs
            else self._unscored
        )

    @property
    def settings(self) -> Settings:
        return self._unscored.settings

    @cached_property
    def sample(self) -> Sample:
        """Every row of the input, read afresh, with its original comment."""
        self.run.require_inputs("The input must be read again")
        return pipeline.read(self.settings)

    @cached_property
    def annotations(self) -> pd.DataFrame:
        if "annotations" in self.run.frames and "annotations" not in self.changes:
            return self.run.frames["annotations"]
        given = self.settings.demo or self.settings.annotations
        return read_annotations(self.sample, self.settings) if given else pd.DataFrame()

    @cached_property
    def coding(self) -> pd.DataFrame:
        """The coding sheets' codes: a row for each drawn comment, measure and coder."""
        if self._unscored.coding is not None and "annotations" not in self.changes:
            return self._unscored.coding
        given = self.settings.demo or self.settings.annotations
        return sheets.read(self.sample, self.settings) if given else votes.NO_CODING

    @cached_property
    def scores(self) -> Scores:
        if self.exploring or "prediction" in self._unscored.rows:
            return self.run.fit(self._unscored)
        with self.folder.held():
            return pipeline.fit(self._unscored, self.folder.private / "models")

    def fit(self) -> Scores:
        """Held-out predictions from the chosen model. What was fitted before is reused."""
        return self.scores

    @cached_property
    def measured(self) -> Dataset:
        """The dataset with its measures' scores. It has none under ngram, or if the text is not English."""
        data = replace(self.data, coding=self.coding)
        if len(data.measures.columns) or self.settings.model == "ngram" or not data.english:
            return data
        try:
            return self.run.measure(data, keep=not self.exploring)
        except RunError:  # A machine that is offline may have been given another model alone.
            if self.settings.model == "fast" and not self.settings.predictions:
                raise
            return data

    @property
    def gaps(self) -> pd.DataFrame:
        """A row for each gap that this step can see so far. The report judges them again, with all the others."""
        return gap_table(self.results)

    def add(self, finding: Finding) -> Finding:
        """Put a finding in the report, with its table and charts."""
        self.record(finding.to_dict())
        self._findings.append(finding)
        return finding

    def record(self, results: Results) -> None:
        """Add to results.json."""
        self.results, self._own = merged(self.results, results), merged(self._own, results)

    def save(self) -> Text:
        """Store this step's results, all or nothing."""
        if self.exploring:
            return Text(_NOT_SAVED)
        charts = [chart for finding in self._findings for chart in finding.own_charts()]
        tables = {finding.analysis.name: finding.table for finding in self._findings}
        tables |= {chart.name: chart.numbers for chart in charts}
        frames, lists = self._private_files()
        with self.folder.held(), self.folder.writing(self.locations[self.step.number]) as draft:
            for name, frame in frames.items():
                with replacing(draft / f"{name}.parquet") as path:
                    frame.to_parquet(path)
            for name, frame in lists.items():
                write_csv(draft / "lists" / f"{name}.csv", frame)
            for chart in charts:
                chart.picture().save(draft / "figures")
            for name, table in tables.items():
                document.write_table(draft, name, table, self.settings.demo)
            write_json(draft / "results.json", self._own)
            self.folder.remember(inputs=self.inputs)
        return Text(f"Step {self.step} is saved.")

    def _private_files(self) -> tuple[dict[str, pd.DataFrame], dict[str, pd.DataFrame]]:
        """What later steps read, and the lists that the owner reads."""
        if self.step.number == 1:
            return {"rows": pipeline.stored_rows(self.data)}, pipeline.exclusions(self.sample)
        if self.step.number == 2:
            disputed = votes.disagreements(self.coding, self.data.commented["masked"])
            lists = {"disagreements": disputed} if len(disputed) else {}
            return {"annotations": self.annotations, "coding": self.coding}, lists
        if self.step.number == 3:
            scored = self.data.scored(self.scores.predictions)
            stored = {"predictions": scored.commented[["prediction"]]} if scored.has_rating else {}
            return stored, {"predictions": pipeline.owners_list(scored)}
        if self.step.number == "5b":
            rows, boxes = self.measured.commented, measures.box_columns(self.measured)
            scores = rows.filter(regex="^measure:").rename(
                columns=lambda name: name.removeprefix("measure:")
            )
            return {"measures": scores, "box_measures": rows[boxes], "coding": self.coding}, {}
        return {}, {}

    def publish(self) -> Text:
        """Write report/ from the earlier steps, and swap it in whole. The owner's examples go to private/."""
        if self.exploring:
            return Text(_NOT_SAVED)
        writers = writer_spread.both(self.data)[1]
        excerpts = examples.page(self.data, self.results, self.run.sentences, writers)
        earlier, place = self._earlier, self.locations[self.step.number]
        pictures = [
            Picture.load(caption)
            for step in earlier
            for caption in sorted(step.glob("figures/*.json"))
        ]
        with self.folder.held():
            with self.folder.writing(place) as draft:
                self.folder.gather(earlier, draft)
                document.write_files(self.results, pictures, draft)
                write_text(draft / "lists" / "examples.html", excerpts)
                write_csv(draft / "lists" / "writers.csv", writers)
            self.folder.publish(place, asdict(self._given), earlier)
        return Text(
            "The run's report folder holds report.html, report.docx, results.json, the figures and the tables."
        )


def _in_batch(folder: RunFolder) -> bool:
    """Whether `faintpraise run` or papermill is executing the notebook, and not on the lab's copies."""
    if os.environ.get(LOCK_HELD) == str(folder.root):
        return True
    return not kernel.interactive() and not Path.cwd().is_relative_to(folder.private / "lab")
