"""Ids of subjects and assessors. They stay as typed, but one person must have one id, and one id one person."""

import re
import unicodedata

import pandas as pd

from faintpraise.errors import InputError, rows_named
from faintpraise.privacy import names_nobody
from faintpraise.reading.cells import Column
from faintpraise.reading.values import NO_ID, UNKNOWN, by_value, canonical

_SCIENTIFIC = re.compile(r"(\d(?:[.,]\d+)?)[eE]\+(\d\d)")
_EXCEL_DIGITS = 15


def read_ids(column: Column) -> pd.Series:
    """Each row's id, empty where it is missing. Value labels are the ids, unless two people share one."""
    ids = by_value(column.text, lambda cell: "" if _is_missing(cell) else cell).astype(object)
    known = ids != ""
    if column.codes[known].nunique() > ids[known].nunique() and column.codes[known].str.isdecimal().all():
        return column.codes.where(known, "")
    return ids


def writer_notes(ids: pd.Series) -> list[str]:
    notes, known = [], ids[ids != ""]
    if unknown := len(ids) - len(known):
        notes.append(f"The writer is unknown in {unknown:,} rows. They are used, and each counts as another writer's.")
    rows = known.value_counts()
    if len(rows) > 2 and rows.iloc[0] > max(len(ids) / 4, 5 * rows.median()):
        notes.append(f"One assessor id has {rows.iloc[0]:,} rows. If it stands for many writers, give it to --missing.")
    return notes


def refuse_rounded(ids: pd.Series, column: str) -> None:
    """A spreadsheet shows a long number as 2.02410E+11, and keeps no more than 15 of its digits."""
    distinct = list(ids.unique())
    rounded = [one for one in distinct if (found := _SCIENTIFIC.fullmatch(one)) and len(found[1]) - 1 <= int(found[2])]
    long = [one for one in distinct if len(one) > _EXCEL_DIGITS and one.isdecimal()]
    if len(long) > 3 and not any(one[_EXCEL_DIGITS:].strip("0") for one in long):
        rounded += long
    if rounded:
        raise InputError(
            f"A spreadsheet has rounded the ids in '{column}' in {rows_named(ids.index[ids.isin(rounded)])}, so "
            "different people share one. Export again without opening the file, or with that column stored as text."
        )


def keys(ids: pd.Series) -> pd.Series:
    """What all spellings of an id share. Letter case matters only in a generated code, such as 0031aB9x."""

    def key(one: str) -> str:
        one = " ".join(unicodedata.normalize("NFKC", one).split())
        generated = re.fullmatch(r"(?=.*\d)(?=.*[a-z])\w+[A-Z]\w*", one) and len(one) >= 8
        return one if generated else one.casefold()

    return by_value(ids, key).astype(object)


def loosely(ids: pd.Series) -> pd.Series:
    """Ids without what a spreadsheet may add or take away. 007 and 7 can still be two people."""
    return by_value(ids, lambda one: one.casefold().lstrip("'0").removesuffix(".0")).astype(object)


def one_spelling(ids: pd.Series, column: str) -> tuple[pd.Series, list[str]]:
    """The ids, each in the first of its spellings, and notes on those that were merged or are in doubt."""
    merged, notes = ids.groupby(keys(ids)).transform("first"), []
    if count := merged[merged != ids].nunique():
        notes.append(f"In '{column}', {count:,} ids are spelt in several letter cases or spacings, and were merged.")
    distinct = pd.Series(merged[merged != ""].unique(), dtype=object)
    if count := int(loosely(distinct).duplicated().sum()):
        notes.append(
            f"In '{column}', {count:,} ids differ from another only in zeros or letter case, and count as different "
            "people. If they are not, make them agree."
        )
    if doubtful := [one for one in distinct if len(one) < 5 and canonical(one) in UNKNOWN]:
        notes.append(
            f"In '{column}', the id in {rows_named(ids.index[merged.isin(doubtful)])} could mean 'unknown', and counts "
            "as a person. If it is not one, give it with --missing."
        )
    return merged, notes


def _is_missing(cell: str) -> bool:
    """NA can be someone's initials, and Nan their name."""
    return cell != "Nan" and (canonical(cell) in NO_ID or cell == "<NA>" or names_nobody(cell))
