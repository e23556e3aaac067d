"""A stored run. It is read into memory at once, so a later rerun cannot change it under you."""

import os
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from faintpraise import changes as options
from faintpraise import measures, pipeline
from faintpraise.analysis.catalogue import judge
from faintpraise.dataset import Dataset
from faintpraise.errors import InputError, NotStored
from faintpraise.gaps.finding import Finding
from faintpraise.pipeline import inputs
from faintpraise.plumbing.atomic import read_csv, read_json, write_csv
from faintpraise.reading.stored import with_others
from faintpraise.results.file import Json, from_json, merged
from faintpraise.runs import upgrade
from faintpraise.runs.folder import RunFolder
from faintpraise.scoring import Scores
from faintpraise.settings import Settings
from faintpraise.topics import sets

_WITHOUT_READING = {*options.OF_THE_MODEL, "dictionary", "examples", "topics", "annotations"}


def open_run(folder: str | os.PathLike[str]) -> "Run":
    """Open a run of any release, read-only. Its input file is not needed.

    Args:
        folder: The --out of a `faintpraise run`.

    Returns:
        The run that the folder's report describes.

    Raises:
        InputError: The folder holds no finished run, or one of a newer release.
    """
    run = published(RunFolder(Path(folder).expanduser().resolve()))
    if not run:
        raise InputError(
            f"'{folder}' holds no finished run. Give the --out of a `faintpraise run`."
        )
    return run


def published(folder: RunFolder) -> "Run | None":
    """Open a folder's finished run.

    Args:
        folder: A rerun that was cut short may have left other steps and settings in it.

    Returns:
        The run that its report describes, or None if there is no report.
    """
    results = folder.published_results()
    if not results or not folder.settings_file.exists():
        return None
    settings = replace(folder.published_settings(), out=str(folder.root))
    return Run(settings, sorted(folder.private.glob("steps/0*")), results)


class Run:
    """What the steps of a run stored.

    Attributes:
        settings: The run's options, with any columns of ids that reading found by itself.
        folder: Where it lies.
        results: Its results.json as it was stored, or as much of that as these steps made.
        records: The same as typed records, in today's form.
        tables: The stored `rows`, `annotations` and `coding`, and the columns that steps added.
        cache: The slow work that the stages need not do again.
    """

    def __init__(
        self, settings: Settings, steps: Iterable[Path], published: Json | None = None
    ) -> None:
        """Read the folders of these steps. Given a report's results, only those that made it."""
        self.folder = RunFolder.of(settings)
        self.results = published or {}
        self.tables: dict[str, pd.DataFrame] = {}
        for step in steps:
            try:
                results = merged(self.results, read_json(step / "results.json"))
                if not published or results == published:
                    self.tables |= {
                        file.stem: pd.read_parquet(file) for file in step.glob("[a-z]*.parquet")
                    }
                    self.results = results
            except (OSError, ValueError):
                if not published:
                    raise InputError(
                        "A stored step is damaged. `faintpraise run` makes it again."
                    ) from None

        self.records = from_json(self.results)
        if published:
            if "rows" not in self.tables:
                self._read_owners_list()
            settings = upgrade.upgraded(settings, self.tables, self.records)
        self.settings = settings.changed(self.records.sample.ids_taken)
        self.cache = pipeline.Cache(self.folder.private, scores=training(self.results.get("model")))

    def __repr__(self) -> str:
        return f"A run on {self.data!r}"

    @cached_property
    def data(self) -> Dataset:
        """The Dataset that analyses take, with whatever scores the run has."""
        settings = self.settings
        if "rows" not in self.tables:
            self.require_inputs("The stored rows have been deleted")
            return pipeline.dataset(settings, self.cache)

        rows = self.tables["rows"]
        for name, columns in self.tables.items():
            if name not in ("rows", "annotations", "coding"):
                rows = rows.assign(**columns)
        sample = self.records.sample
        validity = self.records.measures.validity
        has_dictionary = settings.dictionary and "dictionary" not in self.changed_files()
        data = Dataset(
            rows,
            sample.references,
            settings,
            dict(sample.labels),
            known=self.results,
            dictionary=inputs.own_dictionary(settings) if has_dictionary else None,
            language=sample.language,
            taught=tuple(name for name in validity if validity[name] is None),
            coding=self.tables.get("coding"),
        )
        return data.scored(rows["prediction"]) if "prediction" in rows else data

    @property
    def rows(self) -> pd.DataFrame:
        """A row for each comment: its ids, groups, `rating`, `masked` text and `prediction`."""
        return self.data.commented.copy()

    @property
    def findings(self) -> dict[str, Finding]:
        """Each analysis's finding, by name."""
        return judge(self.records, self.data).findings

    @property
    def gaps(self) -> pd.DataFrame:
        """A row per gap, judged as today's first page would judge it."""
        return judge(self.records).table

    def change(self, **changes: Any) -> Dataset:
        """Apply other options. The stored rows are used wherever they suffice.

        Args:
            **changes: Any options, such as `adjust=["site"]`.

        Returns:
            The dataset under those options. It has no predictions if they call for a new model.

        Raises:
            NotStored: The input must be read again, and has been moved or edited.
        """
        changes = {name.replace("-", "_"): value for name, value in changes.items()}
        settings = options.combined(self.settings, changes)
        of_rows = {name: changes.pop(name) for name in options.ON_STORED_ROWS & set(changes)}
        of_reading = set(changes) - _WITHOUT_READING
        if of_reading:
            why = f"The stored rows do not suffice to change '{min(of_reading)}'"
            self.require_inputs(why, but=changes)
            data = pipeline.dataset(settings)
            return replace(data, remarks=("The input file was read and masked again.",))

        data = replace(self.data, settings=options.combined(self.settings, changes))
        if "dictionary" in changes:
            data = replace(data, dictionary=inputs.own_dictionary(settings))
        if "examples" in changes:
            data = self.measure(data)
        if "topics" in changes:
            data = self.cache.score_topics(data)
        if options.OF_THE_MODEL & set(changes) and not settings.predictions:
            rows = data.rows.drop(columns=["prediction", "residual"], errors="ignore")
            data = replace(data, rows=rows, known={})

        try:
            return data.change(**of_rows) if of_rows else data
        except NotStored as error:
            if self.records.sample.other_columns_stored:
                raise
            self.require_inputs(f"{error} This run was made before unused columns were stored")
        rows = with_others(data.rows, pipeline.read(self.settings).others)
        data = replace(data, rows=rows, remarks=("Unused columns were read from the input file.",))
        return data.change(**of_rows)

    def fit(self, data: Dataset) -> Scores:
        """Call `pipeline.score` with this run's cache.

        Args:
            data: The run's dataset, or one that `change` gave.

        Returns:
            The predictions that it has, or else those of a model that is fitted now and not kept.
        """
        return pipeline.score(data, self.cache)

    def measure(self, data: Dataset, examples: Any = None) -> Dataset:
        """Score the comments on the built-in measures, and on new ones.

        Args:
            data: The run's dataset, or one that `change` gave.
            examples: Sentences that teach measures: a path or a DataFrame, or else the run's own.

        Returns:
            The dataset with those measures.
        """
        return self.cache.measure(data, examples)

    def keep_examples(self, examples: pd.DataFrame) -> Path:
        """Save examples in a new file beside the run's folder. No file is overwritten.

        Args:
            examples: They replace any earlier ones for the same measures.

        Returns:
            The file. It also holds the run's other measures, and those that were kept before.
        """
        before = [inputs.examples(self.settings)] if self.settings.examples else []
        return self._keep("examples", "measure", measures.read_examples, before, examples)

    def keep_topics(self, data: Dataset, topics: pd.DataFrame) -> Path:
        """Save topics in a new file beside the run's folder. No file is overwritten.

        Args:
            data: The run's dataset, or one that `change` gave.
            topics: A table with the columns topic and phrase. They replace any of the same names.

        Returns:
            The file. It also holds the dataset's other topics, and those that were kept before.

        Raises:
            InputError: The topics cannot be used, or would be too many.
        """
        return self._keep("topics", "topic", sets.read, [sets.as_given(data.settings)], topics)

    def _keep(
        self, kind: str, column: str, read: Callable, before: list[pd.DataFrame], new: pd.DataFrame
    ) -> Path:
        file = Path(f"{self.folder.root}-{kind}.csv")
        kept = []
        while file.exists():
            kept.append(read(file))
            file = Path(f"{self.folder.root}-{kind}-{len(kept) + 1}.csv")
        # Read once more, so that no file is written which a run would refuse.
        write_csv(file, read(inputs.newest([*before, *kept, read(new)], column)))
        return file

    def require_inputs(self, why: str, but: Collection[str] = ()) -> None:
        """Let the table and the roster be read again only while they are what the run read.

        Args:
            why: The sentence's start, which says why they are needed.
            but: Options that are being changed. A new "data" or "roster" is not checked.

        Raises:
            NotStored: One has been moved or edited.
        """
        for name in self.changed_files():
            option = "data" if name.startswith("input") else name
            if option in ("data", "roster", "matches") and option not in but:
                raise NotStored(
                    f"{why}, and the {name} file has been moved or edited. Run the study again."
                )

    def changed_files(self) -> list[str]:
        """The files that are not as a finished run read them, by their names in results.json."""
        paths = asdict(self.settings) | self.settings.inputs
        checksums = self.records.run.sha256
        return [name for name in checksums if inputs.input_hash(paths[name]) != checksums[name]]

    def _read_owners_list(self) -> None:
        """private/steps may be deleted. predictions.csv has the same rows, but for empty ones."""
        with suppress(OSError, ValueError, KeyError):
            text = ["subject", "assessor", "assessor_group", "masked"]
            text += self.records.sample.references
            rows = read_csv(self.folder.private / "predictions.csv", text).set_index("row")
            if len(rows) == self.records.data.rows_used:
                self.tables["rows"] = rows.assign(empty_comment=0)


def training(model: Json | None) -> Scores | None:
    """Read how a stored model was trained.

    Args:
        model: The `model` of results.json, if there is one.

    Returns:
        Its scores, without the predictions, which are in the rows.
    """
    if not model:
        return None
    names = ("name", "curves", "truncated", "encoder", "revision", "folds")
    return Scores(predictions=np.empty(0), **{name: model[name] for name in names})
