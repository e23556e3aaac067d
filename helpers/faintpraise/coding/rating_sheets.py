"""Blind rating sheets for annotators, and reading them back. Coding sheets share their folder and their checks."""

import re
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from faintpraise.errors import InputError, rows_named
from faintpraise.masking import tidy
from faintpraise.masking.gender import NEUTRAL_WORDS
from faintpraise.plumbing.atomic import write_csv, write_text
from faintpraise.reading.ratings import points_of
from faintpraise.reading.sample import Sample, require_rating
from faintpraise.reading.summary import scale_in_words
from faintpraise.reading.table import Table, naming, read_table
from faintpraise.reading.values import NOT_RATED, by_value, canonical, numbers
from faintpraise.settings import Settings
from faintpraise.simulate.comments import ANNOTATORS, LEVELS, study
from faintpraise.stats.agreement import agreement
from faintpraise.text.strings import words

# An item is "v1-" and the row number scrambled, since the order of an export can give away who a comment is about.
_VERSION, _MULTIPLIER, _MODULUS = "v1-", 48_271_031, 99_999_989
CODING_ITEM = "c1-"  # How an item of a coding sheet begins.
BLIND_SHARE = 0.2
_INSTRUCTIONS = """\
{banner}Each comment was written together with a rating. {masking}

1. Read guide.csv, which shows other comments with the ratings that they were given.
2. Open your own annotator file. For each comment, type the rating that you think its writer gave.
   The scale is: {scale}.
3. Work alone. Leave a rating blank to skip it, and do not change the item or comment columns.

The comments are still confidential: masking can miss a name, and a story can identify someone.
"""


def write_sheets(
    sample: Sample, masked: pd.Series, settings: Settings, out: Path, annotators: int
) -> int:
    """Write a blind 20% for each annotator and the other 80% as a labelled guide. Returns the blind sample's size."""
    used, random = sample.used, np.random.default_rng(settings.seed)
    order = random.permutation(used.index)
    blind, guide = np.split(order, [max(1, round(BLIND_SHARE * len(order)))])
    items = [f"{_VERSION}{row * _MULTIPLIER % _MODULUS:08}" for row in blind.tolist()]
    marked = {"note": "synthetic"} if settings.demo else {}
    sheet = pd.DataFrame({"item": items, "comment": masked[blind].to_numpy(), "rating": ""})
    write_copies(sheet, settings, out, annotators)
    ratings = used["rating"][guide].sort_values(kind="stable")
    labels = ratings.map(lambda point: sample.labels.get(point, point))
    write_csv(
        out / "guide.csv",
        pd.DataFrame({"comment": masked[ratings.index], "rating": labels, **marked}),
    )
    scale = scale_in_words(used["rating"], sample.labels)
    write_text(
        out / "instructions.txt",
        _INSTRUCTIONS.format(banner=banner(settings), masking=how_masked(sample), scale=scale),
    )
    return len(blind)


def write_copies(sheet: pd.DataFrame, settings: Settings, out: Path, annotators: int) -> None:
    out.mkdir(parents=True, exist_ok=True)
    out.chmod(0o700)
    write_text(out / ".gitignore", "*\n")
    for number in range(1, annotators + 1):
        write_csv(
            out / f"annotator_{number}.csv",
            sheet.assign(note="synthetic") if settings.demo else sheet,
        )


def banner(settings: Settings) -> str:
    return "These comments are synthetic.\n\n" if settings.demo else ""


def how_masked(sample: Sample) -> str:
    if sample.english:
        return 'Names are shown as "x", and pronouns as "they".'
    return 'Known names are shown as "x". The text is not English, so other names and all gendered words remain.'


def is_for_coding(path: Path) -> bool:
    with naming(path):
        table = read_table(path, ["item", "comment"])
        return table.find("item") is not None and bool(
            table.codes("item").str.startswith(CODING_ITEM).any()
        )


def read_annotations(sample: Sample, settings: Settings) -> pd.DataFrame:
    """A column of ratings per annotator, indexed by the table's row. It is empty without annotations."""
    if len(set(settings.annotations)) < len(settings.annotations):
        raise InputError("--annotations lists one file twice. Give each annotator's sheet once.")
    if settings.demo and not settings.annotations:
        export = study().set_axis(sample.rows.index)
        columns = [
            export[name].map({label: float(at) for at, label in enumerate(LEVELS)})
            for name in ANNOTATORS
        ]
    else:
        paths = map(Path, settings.annotations)
        columns = [_read_sheet(path, sample, settings) for path in paths if not is_for_coding(path)]
    table = pd.DataFrame(
        {f"Annotator {number}": column for number, column in enumerate(columns, 1)}
    )
    return table[table.index.isin(sample.used.index)].dropna(how="all").sort_index()


def summarise(annotations: pd.DataFrame, ratings: pd.Series, seed: int) -> dict[str, Any] | None:
    """The `agreement` object of results.json, but for the model's accuracy."""
    if annotations.empty:
        return None
    right = annotations.eq(ratings[annotations.index], axis=0).sum() / annotations.count()
    each = [
        {"annotator": name, "rated": annotations[name].count(), "accuracy": right[name]}
        for name in annotations
    ]
    return vars(agreement(annotations, seed)) | {"annotators": each, "human_accuracy": right.mean()}


def check_items(table: Table, rows: pd.Series, sample: Sample, remedy: str) -> None:
    """Each item must come once, beside its own comment. `rows` has the row of the study's table that each names."""
    sources = sample.rows["comment"].reindex(rows).fillna("")
    foreign = [
        not _resembles(shown, source)
        for shown, source in zip(table.codes("comment"), sources, strict=True)
    ]
    if any(foreign):
        raise InputError(
            f"The comment in {rows_named(rows.index[foreign])} does not match the table. {remedy}"
        )
    if rows.duplicated().any():
        raise InputError(
            f"An item is repeated in {rows_named(rows.index[rows.duplicated()])}. Keep one."
        )


def _read_sheet(path: Path, sample: Sample, settings: Settings) -> pd.Series:
    with naming(path):
        require_rating(settings, "A sheet that is not for coding")
        table = read_table(path, ["item", "comment", "rating"])
        items, given = table.codes("item"), table.codes("rating")
        rows = items.map(_row_of)
        remedy = "Give the table, in the same order, and the --text columns that the sheets were made from."
        check_items(table, rows, sample, remedy)
        keys, scale = by_value(given, canonical), sample.used["rating"]
        labelled = keys.map(points_of(sample.labels)).astype(float)
        values = labelled.fillna(numbers(given, "rating", settings.decimal))
        ends = [*sample.labels, scale.min(), scale.max()]
        if (
            odd := ~values.between(min(ends), max(ends)) & ~(values.isna() & keys.isin(NOT_RATED))
        ).any():
            raise InputError(
                f"The rating in {rows_named(items.index[odd])} is not on the scale "
                f"({scale_in_words(scale, sample.labels)}). Mend it, or leave it blank."
            )
        if values.isna().all():
            raise InputError(
                "Its rating column is empty. Give the sheet that the annotator filled in."
            )
        return values.set_axis(rows.to_numpy())


def _row_of(item: str) -> int:
    digits = re.fullmatch(_VERSION + r"(\d{8})", item)
    return int(digits[1]) * pow(_MULTIPLIER, -1, _MODULUS) % _MODULUS if digits else -1


def _resembles(masked: str, source: str) -> bool:
    """Loose, so that sheets survive a mended typo, or a release that masks differently."""
    shown = {word.removesuffix("'s") for word in words(masked)} - NEUTRAL_WORDS - {"mx"}
    typed = {
        word.removesuffix("'s") for word in words(f"{tidy(source)} {tidy(source, english=False)}")
    }
    return bool(source) and len(shown & typed) >= 0.6 * len(shown)
