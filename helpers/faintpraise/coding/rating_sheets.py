"""Blind sheets on which annotators guess each comment's rating, and reading them back."""

import re
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from faintpraise.coding.blind import check_items, hand_out, handed_in, how_masked
from faintpraise.errors import InputError, rows_named
from faintpraise.reading.ratings import points_of
from faintpraise.reading.sample import Sample, require_rating
from faintpraise.reading.summary import scale_in_words
from faintpraise.reading.table import Table, naming
from faintpraise.reading.values import NOT_RATED, canonical, numbers
from faintpraise.simulate.comments import ANNOTATORS, LEVELS, study
from faintpraise.stats.agreement import agreement

# An item is "v1-" and the row number scrambled, since the order of an export can give away who a
# comment is about.
_MULTIPLIER = 48_271_031
_MODULUS = 99_999_989
_BLIND_SHARE = 0.2


def write_sheets(sample: Sample, masked: pd.Series, out: Path, annotators: int) -> int:
    """Write a blind 20% of the comments for each annotator, and the other 80% as a labelled guide.

    Args:
        sample: The study's rows. The seed in its settings draws the 20%.
        masked: The masked comment of each row that is used.
        out: The folder to write to.
        annotators: How many copies to write.

    Returns:
        How many comments each annotator is to rate.
    """
    ratings = sample.used["rating"]
    order = np.random.default_rng(sample.settings.seed).permutation(ratings.index)
    blind, labelled = np.split(order, [max(1, round(_BLIND_SHARE * len(order)))])

    items = [f"v1-{row * _MULTIPLIER % _MODULUS:08}" for row in blind.tolist()]
    sheet = pd.DataFrame({"item": items, "comment": masked[blind], "rating": ""})

    given = ratings[labelled].sort_values(kind="stable")
    labels = given.map(lambda point: sample.labels.get(point, point))
    guide = pd.DataFrame({"comment": masked[given.index], "rating": labels})

    instructions = f"""\
Each comment was written together with a rating. {how_masked(sample)}

1. Read guide.csv, which shows other comments with the ratings that they were given.
2. Open your own annotator file. For each comment, type the rating that you think its writer gave.
   The scale is: {scale_in_words(ratings, sample.labels)}.
3. Work alone. Leave a rating blank to skip it, and do not change the item or comment columns.
"""
    beside = {"guide.csv": guide, "instructions.txt": instructions}
    return hand_out(out, sheet, annotators, sample.settings, beside)


def read_annotations(sample: Sample | None) -> pd.DataFrame:
    """Read the rating sheets that --annotations lists. The demo's annotators are simulated.

    Args:
        sample: The table that they were drawn from, or None for a study without any.

    Returns:
        A column of ratings for each annotator, indexed by the table's row. It is empty without
        such sheets.

    Raises:
        InputError: If a sheet is not of this table, is blank, or has a rating off the scale.
    """
    if not sample:
        return pd.DataFrame()

    settings = sample.settings
    columns = []
    if settings.demo and not settings.annotations:
        export = study().set_axis(sample.rows.index)
        points = dict(zip(LEVELS, count(0.0)))
        columns = [export[name].map(points) for name in ANNOTATORS]
    for path, sheet in handed_in(settings, for_coding=False).items():
        with naming(path):
            columns.append(_read_sheet(sheet, sample))

    table = pd.DataFrame({f"Annotator {number}": one for number, one in enumerate(columns, 1)})
    return table[table.index.isin(sample.used.index)].dropna(how="all").sort_index()


def summarise(annotations: pd.DataFrame, ratings: pd.Series, seed: int) -> dict[str, Any] | None:
    """Say how well the annotators agree with each other and with the writers.

    Args:
        annotations: What `read_annotations` gives.
        ratings: The rating that each row's writer gave.
        seed: For the interval of the agreement.

    Returns:
        The `agreement` object of results.json, but for the model's accuracy. None without
        annotations.
    """
    if annotations.empty:
        return None

    rated = annotations.count()
    right = annotations.eq(ratings[annotations.index], axis=0).sum() / rated
    each = [
        {"annotator": name, "rated": rated[name], "accuracy": right[name]} for name in annotations
    ]
    return vars(agreement(annotations, seed)) | {"annotators": each, "human_accuracy": right.mean()}


def _read_sheet(sheet: Table, sample: Sample) -> pd.Series:
    """One annotator's ratings, by the table's row."""
    require_rating(sample.settings, "A sheet that is not for coding")
    rows = sheet.codes("item").map(_row_of)
    typed = sheet.codes("rating")
    check_items(
        sheet,
        rows,
        sample,
        "Give the table, in the same order, and the --text columns that the sheets were made from.",
    )

    keys = typed.map(canonical)
    values = keys.map(points_of(sample.labels)).astype(float)
    values = values.fillna(numbers(typed, "rating", sample.settings.decimal))

    ratings = sample.used["rating"]
    points = [*sample.labels, *ratings]
    skipped = values.isna() & keys.isin(NOT_RATED)
    odd = ~(values.between(min(points), max(points)) | skipped)
    if odd.any():
        raise InputError(
            f"The rating in {rows_named(odd.index[odd])} is not on the scale "
            f"({scale_in_words(ratings, sample.labels)}). Mend it, or leave it blank."
        )
    if skipped.all():
        raise InputError("Its rating column is empty. Give the sheet that the annotator filled in.")
    return values.set_axis(rows.to_numpy())


def _row_of(item: str) -> int:
    """The row number unscrambled, or -1 for what is no item."""
    digits = re.fullmatch(r"v1-(\d{8})", item)
    return int(digits[1]) * pow(_MULTIPLIER, -1, _MODULUS) % _MODULUS if digits else -1
