"""What a cell means, for every column and format: a value, a label, an id, missing, or damaged by a spreadsheet."""

import html
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from faintpraise.reading.table import Table
from faintpraise.reading.values import (
    NO_ID,
    NUMBER,
    UNKNOWN,
    by_value,
    canonical,
    label_key,
    such_that,
)
from faintpraise.small_cells import names_nobody
from faintpraise.text.lines import BLOCK_TAG, tags_as_breaks

# #NAME?, #REF! and their like in any language, a column too narrow to show its value, and LibreOffice's errors.
_ERROR = re.compile(r"#[¿¡]?[^\W\d_a-z][^\sa-z]{1,18}[!?]|#{4,}|Err:\d{3}")
_INLINE_TAG = re.compile(
    r"</?(?:span|b|i|u|em|strong|font|a|sub|sup|o:p)(?:\s+[\w-]+=[^<>]*)?>", re.I
)
_AS_TEXT = re.compile(r'="([^"]*)"')  # How exporters stop Excel from turning 007 into 7.
_STATA_MISSING = re.compile(r"\.[a-z]")
_LONGEST_CODE = 40


@dataclass(frozen=True)
class Column:
    """`text` is each cell as a person sees it, and empty where it is `coded` as missing or `damaged`.

    `codes` are the cells as stored, which differ from `text` under SPSS and Stata value labels. `kept` lists the
    --missing codes that were taken for real values.
    """

    name: str
    text: pd.Series
    codes: pd.Series
    coded: pd.Series
    damaged: pd.Series
    kept: set[str]

    def at(self, rows: pd.Series) -> "Column":
        return Column(
            self.name,
            self.text[rows],
            self.codes[rows],
            self.coded[rows],
            self.damaged[rows],
            self.kept,
        )


def read_column(
    table: Table, name: str, missing: Sequence[str] = (), *, is_label: bool = False
) -> Column:
    """Among labels, a --missing code between the column's own numbers is a value: the 0 of a gender coded 0 and 1."""
    codes = table.codes(name)
    text = by_value(table.labelled(codes), lambda cell: _plain(cell, is_label=is_label))
    damaged = such_that(
        text, lambda cell: _ERROR.fullmatch(cell) and canonical(cell) not in UNKNOWN
    )
    matching = matching_codes(text, missing) | matching_codes(codes, missing)
    kept = _among(matching, set(codes) - matching - {""}) if is_label and matching else set()
    coded = text.isin(matching - kept) | codes.isin(matching - kept)
    return Column(name, text.mask(coded | damaged, ""), codes, coded, damaged, kept)


def matching_codes(cells: pd.Series, missing: Sequence[str]) -> set[str]:
    """The cells that are one of the --missing codes."""
    keys = set(map(_code_key, missing))
    return {
        cell
        for cell in cells.unique()
        if keys and 0 < len(cell) <= _LONGEST_CODE and _code_key(cell) in keys
    }


def ids_in(column: Column) -> pd.Series:
    """Each row's id, empty where it is missing. Value labels are the ids, unless two people share one."""

    def is_missing(cell: str) -> bool:
        """NA can be someone's initials, and Nan their name."""
        return cell != "Nan" and (canonical(cell) in NO_ID or cell == "<NA>" or names_nobody(cell))

    ids = by_value(column.text, lambda cell: "" if is_missing(cell) else cell)
    known = ids != ""
    if (
        column.codes[known].nunique() > ids[known].nunique()
        and column.codes[known].str.isdecimal().all()
    ):
        return column.codes.where(known, "")
    return ids


def id_key(typed: str) -> str:
    """What all spellings of an id share. Letter case matters only in a generated code, such as 0031aB9x."""
    typed = " ".join(unicodedata.normalize("NFKC", typed).split())
    is_generated = re.fullmatch(r"(?=.*\d)(?=.*[a-z])\w+[A-Z]\w*", typed) and len(typed) >= 8
    return typed if is_generated else typed.casefold()


def _plain(cell: str, *, is_label: bool) -> str:
    """A cell without the wrapping that editors and exporters put around it. Tags inside a label stay as typed."""
    if "<" in cell and (BLOCK_TAG.search(cell) or (not is_label and _INLINE_TAG.search(cell))):
        lines = BLOCK_TAG.sub(" ", cell) if is_label else tags_as_breaks(cell)
        return html.unescape(_INLINE_TAG.sub("", lines)).strip()
    if wrapped := _AS_TEXT.fullmatch(cell):
        return wrapped[1].strip()
    return "" if _STATA_MISSING.fullmatch(cell) else cell


def _code_key(cell: str) -> float | str:
    """-99 and -99.0 are one code."""
    bare = cell.strip().lstrip("'").replace("−", "-")
    if NUMBER.fullmatch(bare) and len(re.findall("[.,]", bare)) < 2:
        return float(bare.replace(",", "."))
    return label_key(cell) or cell


def _among(codes: set[str], others: set[str]) -> set[str]:
    """The codes that lie no further from a numeric column's other numbers than those lie from each other."""
    points = np.unique([key for key in map(_code_key, others) if isinstance(key, float)])
    if len(points) < max(1, len(others) / 2):
        return set()
    step = np.diff(points).max(initial=1)
    low, high = points[0] - step, points[-1] + step
    if points[0] >= 0:
        low = max(low, 0)
    return {
        code for code in codes if isinstance(key := _code_key(code), float) and low <= key <= high
    }
