"""From settings to a masked Dataset, from that to predictions, and the private files that hold them."""

from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from faintpraise import masking, measures, scoring, simulate, themes
from faintpraise.coding import sheets
from faintpraise.coding.rating_sheets import read_annotations
from faintpraise.dataset import Dataset, word_counts
from faintpraise.errors import InputError
from faintpraise.masking import any_language, finders
from faintpraise.plumbing import hashing
from faintpraise.plumbing.atomic import replacing
from faintpraise.reading import candidates, personal, summary
from faintpraise.reading.naming import names_in
from faintpraise.reading.sample import Sample, load_sample, sample_from_frame
from faintpraise.reading.stored import OWN_COLUMNS, OWN_PREFIXES
from faintpraise.reading.values import cell_text
from faintpraise.settings import Settings
from faintpraise.text.strings import words


def read(settings: Settings) -> Sample:
    """The user's sample, or the synthetic one."""
    if not settings.demo:
        return load_sample(settings)
    try:
        return sample_from_frame(simulate.study(), settings)
    except InputError as error:
        raise InputError(f"No file was given, so this is the demo. {error}") from None


def read_all(settings: Settings) -> Sample:
    """The same, with every other input read too, so that a fault is found before any model loads."""
    sample = read(settings)
    settings = sample.settings
    if settings.annotations:
        read_annotations(sample, settings)
        sheets.read(sample, settings)
    if settings.examples:
        own_examples(settings)
        if settings.model == "ngram":
            sample.notes.append(
                "--examples teaches nothing under --model ngram, which has no encoder."
            )
    sample.notes += candidates.advice(sample, settings)
    dictionary = own_dictionary(settings) or themes.builtin()
    if note := themes.skipped_note(dictionary, settings, english=sample.english):
        sample.notes.append(note)
    return sample


def masked_boxes(sample: Sample, settings: Settings, cache: Path | None = None) -> pd.DataFrame:
    """Each box of every selected row, masked, and their join as `masked`. Excluded rows still help to find names."""
    boxes = list(sample.rows.filter(regex="^box:"))
    texts = sample.rows.loc[sample.rows["reason"] != "not_selected", boxes or ["comment"]].stack()
    texts = texts[texts != ""]
    rows = sample.rows.loc[texts.index.get_level_values(0)]
    subjects = _as_names(rows["subject"]) if settings.subject else ""
    writers = _as_names(sample.rows["assessor"])
    arguments: dict[str, Any] = {
        "texts": list(texts),
        "subjects": list(rows["subject"]),
        "names": list(rows["names"] + " " + subjects),
        "roster": sorted({*sample.roster_names, *sample.rows["names"], *writers}),
        "keep": settings.keep,
        "hide": settings.mask,
    }
    if sample.english:
        in_order = _mask(arguments | {"every_entity": settings.entities == "all"}, cache)
    else:
        in_order = any_language.mask(**arguments, writers=list(writers[rows.index]))
    masked = pd.Series(in_order, texts.index).unstack()
    masked = masked.reindex(index=sample.rows.index, columns=boxes or ["comment"]).fillna("")
    return masked[boxes].assign(
        masked=[" ".join(dict.fromkeys(filter(None, row))) for row in masked.to_numpy()]
    )


def _mask(arguments: dict[str, Any], cache: Path | None) -> list[str]:
    if cache is None:
        return masking.mask(**arguments)
    code = hashing.code_version("masking/*", "plumbing/*", "text/*")
    saved = cache / f"masked-{hashing.key(arguments, code)}.parquet"
    with suppress(OSError, ValueError):  # One that is absent or damaged is made again.
        return list(pd.read_parquet(saved)["masked"])
    masked = masking.mask(**arguments)
    with replacing(saved) as path:
        pd.DataFrame({"masked": masked}).to_parquet(path)
    return masked


def dataset(settings: Settings, cache: Path | None = None, sample: Sample | None = None) -> Dataset:
    """The rated rows, masked. Those with empty comments are included."""
    sample = sample or read(settings)
    ids_taken = _ids_taken(settings, sample)
    settings = settings.changed(ids_taken)
    summary.require_studiable(sample, settings)
    rows = sample.rows[sample.rows["reason"].isin(["", "empty_comment"])].drop(
        columns=["names", "reason"]
    )
    names = {
        column: f"{column} (group)" if column in OWN_COLUMNS else column
        for column in sample.references
    }
    rows = rows.rename(columns={f"group:{old}": new for old, new in names.items()}).rename_axis(
        "row"
    )
    typed = rows.filter(regex="^box:").items()
    rows = rows.assign(
        **{f"words:{name.removeprefix('box:')}": word_counts(box) for name, box in typed}
    )
    rows = rows.assign(**masked_boxes(sample, settings, cache))
    rows["length"], rows["empty_comment"] = (
        rows["comment"].str.count(" ") + 1,
        (rows["comment"] == "").astype(int),
    )
    about = {
        "notes": summary.published_notes(sample, settings),
        "selection": sample.selection,
        "other_columns_stored": True,
        "ids_taken": ids_taken,
    }
    known = {
        "data": summary.describe(sample, hide_counts=True),
        "sample": about,
        "masking": {
            "finder": finders.available(),
            "names_given": bool(settings.names),
            "entities": settings.entities,
            "english_rules": sample.english,
        },
    }
    rows = with_others(rows, sample.others)
    data = Dataset(
        rows, {}, settings, sample.labels, known, own_dictionary(settings), sample.english
    )
    return data.grouped({new: sample.references[old] for old, new in names.items()})


def _ids_taken(given: Settings, sample: Sample) -> dict[str, str]:
    """The columns of ids that reading found by itself, by the option that would have named each."""
    found = {role: getattr(sample.settings, role) for role in ("subject", "assessor")}
    return {role: name for role, name in found.items() if name and not getattr(given, role)}


def own_dictionary(settings: Settings) -> themes.Dictionary | None:
    """The user's themes. One that may be named after a person is called "withheld theme 1", and so on."""
    if not settings.dictionary:
        return None
    dictionary = themes.load(settings.dictionary, settings.encoding)
    doubtful = [
        name
        for name in dictionary.themes
        if not personal.are_places(name, settings) and names_in(name)
    ]
    dictionary.withhold(doubtful)
    return dictionary


def own_examples(settings: Settings) -> pd.DataFrame | None:
    """The sentences that teach the user's measures, whose names the report will show."""
    if not settings.examples:
        return None
    examples = measures.read_examples(settings.examples, settings.encoding)
    for name in examples["measure"].unique():
        personal.require_term(name, "In --examples, the measure", name, settings)
    return examples


def with_others(rows: pd.DataFrame, others: pd.DataFrame) -> pd.DataFrame:
    """Add the columns that have no role: as numbers where that loses nothing, and under their own names if free."""
    for name, cells in others.items():
        numbers = pd.to_numeric(cells, errors="coerce")
        values = (
            numbers
            if list(numbers.map(cell_text)) == list(cells)
            else cells.where(cells != "", None)
        )
        taken = name in OWN_COLUMNS or name.startswith(OWN_PREFIXES)
        rows = rows.assign(**{f"(column) {name}" if taken else name: values})
    return rows


def fit(data: Dataset, cache: Path) -> scoring.Scores:
    """Held-out predictions, reusing the folds in `cache`."""
    settings, table = data.settings, data.commented
    if not data.has_rating:
        return scoring.Scores("none", np.full(len(table), np.nan), [])
    if settings.predictions:
        return scoring.Scores("predictions", table["prediction"].to_numpy(float), [])
    rows = (
        list(table["masked"]),
        table["rating"].to_numpy(float),
        table[data.groups],
        table["subject"].to_numpy(),
    )
    chosen = {name: getattr(settings, name) for name in ("model", "folds", "epochs", "seed")}
    return scoring.score(*rows, cache=cache, **chosen)


def stored_rows(data: Dataset) -> pd.DataFrame:
    """Neither unmasked comments nor later steps' scores are stored with the rows."""
    later = [] if data.settings.predictions else ["prediction", "residual"]
    return data.measured(pd.DataFrame()).rows.drop(columns=["comment", *later], errors="ignore")


def owners_list(data: Dataset) -> pd.DataFrame:
    """predictions.csv."""
    own = [
        "subject",
        "assessor",
        "rating",
        "assessor_group",
        "masked",
        "length",
        "prediction",
        "residual",
    ]
    listed = [
        *own,
        *data.references,
        *data.commented.filter(regex="^(adjust|theme|code|rating|by):"),
    ]
    rows = (
        data.commented
        if data.has_rating
        else data.commented.assign(prediction=np.nan, residual=np.nan)
    )
    return rows[[column for column in rows if column in listed]].reset_index()


def exclusions(sample: Sample) -> dict[str, pd.DataFrame]:
    excluded = sample.rows.loc[sample.rows["reason"] != "", ["reason"]].reset_index(names="row")
    listed = [(reason, subject) for reason, subjects in sample.ids.items() for subject in subjects]
    return {
        "excluded_rows": excluded,
        "subjects_to_check": pd.DataFrame(listed, columns=["reason", "subject"]),
    }


def _as_names(ids: pd.Series) -> pd.Series:
    """Ids are often names. A word that many of them share, like the "Student" of "Student 12", is not one."""
    worded = {name: words(name) for name in ids.unique()}
    shared = Counter(word for own in worded.values() for word in set(own))
    generic = {word for word, count in shared.items() if count > max(2, len(worded) / 5)}
    return ids.map(
        {
            name: " ".join(word for word in own if word not in generic)
            for name, own in worded.items()
        }
    )
