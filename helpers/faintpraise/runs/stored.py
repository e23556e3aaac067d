"""A stored run, read into memory at once, so that nothing done to it or to its folder later can reach the other."""

import os
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from faintpraise import changes as options
from faintpraise import measures, pipeline
from faintpraise.coding.votes import NO_CODING
from faintpraise.dataset import Dataset, NotStored
from faintpraise.errors import InputError
from faintpraise.gaps.catalogue import findings, gap_table
from faintpraise.gaps.finding import Finding, Results, merged
from faintpraise.measures import encoding
from faintpraise.measures.boxes import box_scores, sentences_in
from faintpraise.measures.heads import comment_scores
from faintpraise.plumbing.atomic import read_csv, read_json, write_csv
from faintpraise.runs import steps
from faintpraise.runs.folder import RunFolder
from faintpraise.scoring import Scores
from faintpraise.settings import Settings

RESULTS_FORMAT = 1


def open_run(folder: str | os.PathLike[str]) -> "Run":
    """Open a run of any release, read-only. Its input file is not needed."""
    home = RunFolder(Path(folder).expanduser().resolve())
    if not home.settings_file.exists() or not (run := published(home)):
        raise InputError(
            f"'{folder}' holds no finished run. Give the --out of a `faintpraise run`."
        )
    return run


def published(folder: RunFolder) -> "Run | None":
    """The run that the report describes. A rerun that was cut short may have left other steps and settings."""
    if not (results := folder.published_results()):
        return None
    settings = folder.published_settings()
    used = {
        "group": list(results["data"]["groups"]),
        "adjust": results["sample"]["covariates"],
        "out": folder.root,
    }
    places = [
        step
        for step in folder.steps()
        if merged(results, read_json(step / "results.json")) == results
    ]
    return Run(settings.changed(used), places, results)


class Run:
    """`results` is results.json, `rows` a DataFrame of the comments, and `data` the Dataset that analyses take."""

    def __init__(
        self, settings: Settings, places: Iterable[Path], results: Results | None = None
    ) -> None:
        self.settings, self.folder = settings, RunFolder.of(settings)
        self.results: Results = {"format": RESULTS_FORMAT, "synthetic": settings.demo}
        self.frames: dict[str, pd.DataFrame] = {}
        self._reading: measures.Encoded | None = None
        for place in places:
            self.results = merged(self.results, read_json(place / "results.json"))
            self.frames |= {path.stem: pd.read_parquet(path) for path in place.glob("*.parquet")}
        self.results = results or self.results
        self.settings = settings.changed(self.results.get("sample", {}).get("ids_taken", {}))
        if results and "rows" not in self.frames:
            self._read_owners_list()

    def __repr__(self) -> str:
        return f"A run on {self.data!r}"

    @cached_property
    def data(self) -> Dataset:
        if "rows" not in self.frames:
            self.require_inputs("The stored rows have been deleted")
            return pipeline.dataset(self.settings)
        settings, sample, rows = self.settings, self.results["sample"], self.frames["rows"]
        rows = rows.assign(
            **{name: rows[f"adjust:{name}"] for name in settings.adjust if name not in rows}
        )
        # Earlier releases stored their rating sheets, and had no others.
        coding = self.frames.get("coding", NO_CODING if "annotations" in self.frames else None)
        data = Dataset(
            rows,
            sample["references"],
            settings,
            dict(sample["labels"]),
            self.results,
            coding=coding,
        )
        data = replace(data, english=sample.get("english", True))
        if self._unchanged("dictionary", settings.dictionary):
            data = replace(data, dictionary=pipeline.own_dictionary(settings))
        if "measures" in self.frames:
            taught = [
                name
                for name, validity in self.results["measures"]["validity"].items()
                if validity is None
            ]
            data = data.measured(self.frames["measures"], taught, self.frames.get("box_measures"))
        return (
            data.scored(self.frames["predictions"]["prediction"])
            if "predictions" in self.frames
            else data
        )

    @property
    def rows(self) -> pd.DataFrame:
        return self.data.commented.copy()

    @property
    def findings(self) -> dict[str, Finding]:
        return findings(self.results, repr(self.data))

    @property
    def gaps(self) -> pd.DataFrame:
        """A row per gap, judged as today's first page would judge it."""
        return gap_table(self.results)

    def change(self, **changes: Any) -> Dataset:
        """The dataset under other options. The stored rows are used wherever they suffice."""
        changes = {name.replace("-", "_"): value for name, value in changes.items()}
        settings, data = options.combined(self.settings, changes), self.data
        of_rows = {name: changes.pop(name) for name in options.ON_STORED_ROWS & set(changes)}
        if (
            unread := set(changes)
            - options.OF_THE_MODEL
            - {"dictionary", "examples", "annotations"}
        ):
            self.require_inputs(
                f"The stored rows do not suffice to change '{min(unread)}'", but=changes
            )
            return replace(
                pipeline.dataset(settings), remarks=("The input file was read and masked again.",)
            )
        data = replace(data, settings=options.combined(self.settings, changes))
        if "dictionary" in changes:
            data = replace(data, dictionary=pipeline.own_dictionary(settings))
        if "examples" in changes:
            data = self.measure(data)
        if options.OF_THE_MODEL & set(changes) and not settings.predictions:
            data = replace(
                data,
                rows=data.rows.drop(columns=["prediction", "residual"], errors="ignore"),
                known={},
            )
        try:
            return data.change(**of_rows) if of_rows else data
        except NotStored as error:
            if self.results.get("sample", {}).get(
                "other_columns_stored", "rows" not in self.frames
            ):
                raise
            self.require_inputs(f"{error} This run was made before unused columns were stored")
        rows = pipeline.with_others(data.rows, pipeline.read(self.settings).others)
        return replace(
            data, rows=rows, remarks=("Unused columns were read from the input file.",)
        ).change(**of_rows)

    def fit(self, data: Dataset) -> Scores:
        """Held-out predictions: those that `data` has, or else from a model that is fitted now and not kept."""
        if "prediction" in data.rows and not data.settings.predictions:
            model = self.results["model"]
            about = {
                name: model[name]
                for name in ("name", "curves", "truncated", "encoder", "revision", "folds")
            }
            return Scores(predictions=np.asarray(data.commented["prediction"]), **about)
        lab = self.folder.private / "lab"  # Scratch files are as confidential as the run.
        with tempfile.TemporaryDirectory(
            prefix=".fit-", dir=lab if lab.is_dir() else None
        ) as scratch:
            return pipeline.fit(data, Path(scratch))

    def reading(self, boxes: pd.DataFrame, *, keep: bool = False) -> measures.Encoded:
        """The sentences in these columns of text, as the encoder read them.

        The run's stored reading is used where it holds them all. A new one is stored only with `keep`.
        """
        file = encoding.file_in(self.folder.private / "models")
        known = self._reading or encoding.load(file)
        self._reading = encoding.read_sentences(sentences_in(boxes), known)
        if keep and not (known and known.wording is self._reading.wording):
            encoding.save(self._reading, file)
        return self._reading

    def sentences(self, measure: str, rows: pd.Index, box: str | None = None) -> pd.DataFrame:
        """Each `sentence` of these rows' comments, or of one box, with its `row` and its `score` on a measure."""
        boxes = self.data.rows.loc[rows, [f"box:{box}"] if box else self.data.boxes]
        scored = self.reading(boxes).sentences(measure, self.examples(self.data))
        return scored.assign(row=rows[scored["position"]]).drop(columns="position")

    def examples(self, data: Dataset, given: Any = None) -> pd.DataFrame | None:
        """The examples that are given, as a path or a DataFrame, or else those of the dataset's settings."""
        if given is None:
            return pipeline.own_examples(data.settings)
        return measures.read_examples(given, data.settings.encoding)

    def keep_examples(self, examples: pd.DataFrame) -> Path:
        """Save examples in a new file beside the run's folder, and return its path.

        It also holds the run's other measures, and those that were kept before. No file is overwritten.
        """
        sources = [self.examples(self.data)]
        file, number = Path(f"{self.folder.root}-examples.csv"), 1
        while file.exists():
            sources.append(measures.read_examples(file))
            number += 1
            file = Path(f"{self.folder.root}-examples-{number}.csv")
        sources.append(measures.read_examples(examples))

        newest: dict[str, pd.DataFrame] = {}
        for source in sources:
            if source is not None:
                newest |= dict(list(source.groupby(source["measure"].str.casefold(), sort=False)))
        write_csv(file, pd.concat(newest.values()))
        return file

    def measure(self, data: Dataset, examples: Any = None, *, keep: bool = False) -> Dataset:
        """The dataset with the built-in measures, and those that `examples` teach: a path or a DataFrame."""
        examples = self.examples(data, examples)
        boxes = data.commented[data.boxes]
        read = self.reading(boxes, keep=keep)
        scores = read.sentence_scores(examples)
        taught = [] if examples is None else examples["measure"].unique()
        of_boxes = box_scores(scores, boxes) if len(data.boxes) > 1 else None
        return data.measured(
            comment_scores(scores, read.comments).set_axis(boxes.index), taught, of_boxes
        )

    def require_inputs(self, why: str, but: Iterable[str] = ()) -> None:
        """An input may be read again only while it is the file that the run read."""
        for name, path in {**self.settings.inputs, "roster": self.settings.roster}.items():
            if ("roster" if name == "roster" else "data") not in but and not self._unchanged(
                name, path
            ):
                raise NotStored(
                    f"{why}, and the {name} file has been moved or edited. Run the study again."
                )

    def _unchanged(self, name: str, path: str | None) -> bool:
        return (
            not path
            or "run" not in self.results
            or steps.input_hash(path) == self.results["run"]["sha256"][name]
        )

    def _read_owners_list(self) -> None:
        """private/steps may be deleted. predictions.csv has the same rows, but for those without a comment."""
        with suppress(OSError, ValueError, KeyError):
            text = [
                "subject",
                "assessor",
                "assessor_group",
                "masked",
                *self.results["sample"]["references"],
            ]
            rows = read_csv(self.folder.private / "predictions.csv", text).set_index("row")
            if len(rows) == self.results["data"]["rows_used"]:
                self.frames |= {
                    "rows": rows.assign(empty_comment=0),
                    "predictions": rows[["prediction"]],
                }
