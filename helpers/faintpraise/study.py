"""A notebook's handle on a run: it opens what earlier steps stored, and saves this step.

Under `faintpraise run` or papermill a step is saved. In the lab nothing is ever written.
"""

import os
from collections.abc import Mapping
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd

from faintpraise import pipeline
from faintpraise.coding import sheets, votes
from faintpraise.coding.rating_sheets import read_annotations
from faintpraise.dataset import Dataset
from faintpraise.display.blocks import Text
from faintpraise.errors import InputError
from faintpraise.gaps.finding import Finding
from faintpraise.pipeline import Report
from faintpraise.pipeline.lists import Lists
from faintpraise.plumbing import hashing, kernel
from faintpraise.plumbing.atomic import replacing, write_csv
from faintpraise.reading.sample import Sample
from faintpraise.results import Results, file
from faintpraise.runs import demo, steps
from faintpraise.runs.folder import RunFolder
from faintpraise.runs.stored import Run, published
from faintpraise.settings import Settings, load

_Found = TypeVar("_Found", Finding, Results)
_NOT_SAVED = Text(
    "Nothing was saved, and the run is as it was. `study.data.command()` prints the command that "
    "makes a run."
)


class Study:
    """A run, as one of its notebooks sees it.

    Attributes:
        run: What the earlier steps stored. While exploring, it is the whole of any finished run.
        cache: The run's slow work, to give to the stages.
        changes: The options that it is explored with.
        exploring: Whether this is the lab, or has changes. Then nothing is saved.
        lists: Tables to save for the owner, by name. Each becomes a CSV file in private/.
    """

    def __init__(
        self,
        settings: str | os.PathLike[str] = "",
        *,
        step: steps.Number,
        changes: Mapping[str, Any] | None = None,
    ):
        """Open a run.

        Args:
            settings: The path of its study.toml, or nothing for the synthetic demo.
            step: The notebook's number.
            changes: Any options to explore with, such as {"adjust": ["site"]}.

        Raises:
            InputError: In a batch, a step that this one needs has not been run.
        """
        if settings:
            kernel.withhold_messages()
        self._settings = steps.resolved(load(Path(settings)) if settings else _demo_settings())
        self.changes = dict(changes or {})
        self.lists: Lists = {}
        self._added = Results()
        self._step = steps.STEPS[step]
        self._has_file = bool(settings)
        self._folder = RunFolder.of(self._settings)
        self.exploring = bool(changes) or not _in_batch(self._folder)

        finished = published(self._folder) if self.exploring else None
        self.run = finished or self._open_earlier_steps()
        self.cache = self.run.cache

    def _open_earlier_steps(self) -> Run:
        self._inputs = steps.input_hashes(self._settings, self._folder)
        places = steps.locations(self._settings, self._inputs, stored_scores=not self._has_file)
        self._place = places[self._step.number]
        needs = self._step.needs
        earlier = [places[need] for need in needs if places[need].exists()]
        if self.exploring:
            return Run(self._settings, earlier)

        # Steps with a letter are optional under papermill: 1 to 6 give the paper's analysis.
        missing = [need for need in needs if isinstance(need, int) and places[need] not in earlier]
        stuck = missing if needs else not all(map(os.path.exists, self._inputs))

        # Steps of two releases are never mixed, but the older run can still be read.
        is_older = self._folder.state().get("code") != hashing.code_version("**/*")
        if stuck and is_older and not self._folder.held_for_us:
            finished = published(self._folder)
            if finished:
                self.exploring = True
                return finished

        if missing:
            raise InputError(
                f"Run {steps.STEPS[missing[0]].filename} first: it has not been run with these "
                "settings, these files and this version. `faintpraise run` runs every step."
            )
        run = Run(self._settings, earlier)
        run.cache.lock = self._folder.held
        run.cache.hashes = self._inputs
        return run

    def __repr__(self) -> str:
        exploring = " Exploring: the run is not changed." if self.exploring else ""
        return f"{self.data!r}{exploring}"

    @property
    def can_read(self) -> bool:
        """Whether reading `run.settings` gives this study: no changes, and the files unchanged."""
        has_sheets = all(map(os.path.exists, self.run.settings.annotations))
        return has_sheets and not self.changes and not self.run.changed_files()

    @cached_property
    def data(self) -> Dataset:
        """The masked rows, under any `changes`, with the scores that the run has for them."""
        if self.exploring or not self._has_file:
            demo.lend_scores(self.run)
        data = self.run.change(**self.changes) if self.changes else self.run.data
        if data.coding is None or "annotations" in self.changes:
            sample = self._sample_for_sheets(data.settings)
            coding = sheets.read(sample) if sample else votes.NO_CODING
            data = replace(data, coding=coding)
        return data

    @cached_property
    def annotations(self) -> pd.DataFrame:
        """The rating sheets: a column of ratings for each annotator."""
        if "annotations" in self.run.tables and "annotations" not in self.changes:
            return self.run.tables["annotations"]
        return read_annotations(self._sample_for_sheets(self.data.settings))

    def _sample_for_sheets(self, settings: Settings) -> Sample | None:
        """The table that the study's sheets were drawn from, or None if it has no sheets."""
        if not (settings.demo or settings.annotations):
            return None
        self.run.require_inputs("The input must be read again")
        return pipeline.read(settings)

    @property
    def results(self) -> Results:
        """What was added in this step, on top of what the earlier steps found in the same rows."""
        return self._added if self.changes else self.run.records | self._added

    def add(self, found: _Found) -> _Found:
        """Put a finding in the report.

        Args:
            found: What an analysis returned, or what `pipeline.analyse` did.

        Returns:
            The same, for the notebook to show.
        """
        self._added |= found if isinstance(found, Results) else found.own
        return found

    def save(self, data: Dataset | None = None, **tables: pd.DataFrame) -> Text:
        """Store this step's findings and lists, all or nothing.

        Args:
            data: A dataset whose new columns later steps need. Unmasked comments are never stored.
            **tables: Any other tables that they need.

        Returns:
            A sentence on whether anything was saved.
        """
        if self.exploring:
            return _NOT_SAVED
        if data is not None:
            tables |= self._new_in(data)

        with self._folder.held(), self._folder.writing(self._place) as draft:
            for name, table in tables.items():
                with replacing(draft / f"{name}.parquet") as path:
                    table.to_parquet(path)
            for name, table in self.lists.items():
                write_csv(draft / "lists" / f"{name}.csv", table)
            file.write(self._added, draft / "results.json")
            self._folder.remember(inputs=self._inputs)
        return Text(f"Step {self._step} is saved.")

    def _new_in(self, data: Dataset) -> dict[str, pd.DataFrame]:
        rows = data.rows.drop(columns="comment", errors="ignore")
        if "rows" not in self.run.tables:
            return {"rows": rows, "coding": data.coding}
        stored = self.run.tables["rows"].columns
        return {f"columns-{self._step.label}": rows.drop(columns=stored, errors="ignore")}

    def publish(self, report: Report) -> Text:
        """Swap a report into report/, whole. The owner's examples go to private/.

        Args:
            report: What `pipeline.report` gave.

        Returns:
            A sentence on whether anything was saved.
        """
        if self.exploring:
            return _NOT_SAVED
        with self._folder.held():
            with self._folder.writing(self._place) as draft:
                report.write(draft)
                # The scores that the demo comes with have no sentences behind them.
                report.write_private(draft / "lists", with_sentences=self._has_file)
            self._folder.publish(self._place, asdict(self._settings))
        return Text(
            "The run's report folder holds report.html, report.docx, results.json, the figures and "
            "the tables."
        )


def _demo_settings() -> Settings:
    home = Path.cwd().parent if Path.cwd().name == "notebooks" else Path.cwd()
    scratch = os.environ.get("FAINTPRAISE_NOTEBOOK_RUN") or "runs/notebooks"
    return Settings().changed({"out": scratch}, home)


def _in_batch(folder: RunFolder) -> bool:
    """Whether `faintpraise run` or papermill is executing the notebook, and not the lab's copy."""
    in_lab = kernel.interactive() or Path.cwd().is_relative_to(folder.private / "lab")
    return folder.held_for_us or not in_lab
