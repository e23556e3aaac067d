"""What a cell means: a value, a label, an id, missing, or damaged by a spreadsheet."""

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

# #NAME?, #REF! and their like in any language, a column too narrow to show its value, and
# LibreOffice's errors.
_ERROR = re.compile(r"#[¿¡]?[^\W\d_a-z][^\sa-z]{1,18}[!?]|#{4,}|Err:\d{3}")
_INLINE_TAG = re.compile(
    r"(?i)</?(?:span|b|i|u|em|strong|font|a|sub|sup|o:p)(?:\s+[\w-]+=[^<>]*)?>"
)
# ="007" is how exporters stop Excel from turning 007 into 7, and .a is missing to Stata.
_WRAPPED = re.compile(r'="([^"]*)"|\.[a-z]')
_GENERATED_ID = re.compile(r"(?=.{8})(?=.*\d)(?=.*[a-z])\w+[A-Z]\w*")
_LONGEST_CODE = 40


@dataclass(frozen=True)
class Column:
    """One column's cells, and what they mean.

    Attributes:
        name: What the user calls the column.
        text: Each cell as a person sees it, and empty where it is `coded` or `damaged`.
        codes: The cells as stored, which differ from `text` under SPSS and Stata value labels.
        coded: Whether each is a --missing code.
        damaged: Whether each is a spreadsheet's error, such as #NAME?.
        kept: The --missing codes that were taken for real values.
    """

    name: str
    text: pd.Series
    codes: pd.Series
    coded: pd.Series
    damaged: pd.Series
    kept: set[str]

    def at(self, rows: pd.Series) -> "Column":
        """Keep some of the rows.

        Args:
            rows: True for those to keep.

        Returns:
            The shorter column.
        """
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
    """Work out what each cell of a column means.

    Args:
        table: The table.
        name: What the user calls the column.
        missing: The --missing codes.
        is_label: It holds labels, and not comments or ratings. Then a --missing code among the
            column's own numbers is a value: the 0 of a gender coded 0 and 1.

    Returns:
        The column.

    Raises:
        InputError: There is no such column, or there are several.
    """
    codes = table.codes(name)
    text = by_value(table.labelled(codes), lambda cell: _unwrapped(cell, is_label))
    damaged = such_that(
        text, lambda cell: _ERROR.fullmatch(cell) and canonical(cell) not in UNKNOWN
    )

    matching = matching_codes(text, missing) | matching_codes(codes, missing)
    kept = _among(matching, set(codes) - matching - {""}) if is_label and matching else set()
    coded = text.isin(matching - kept) | codes.isin(matching - kept)
    return Column(name, text.mask(coded | damaged, ""), codes, coded, damaged, kept)


def matching_codes(cells: pd.Series, missing: Sequence[str]) -> set[str]:
    """Find the --missing codes in a column, however they are spelt.

    Args:
        cells: The column.
        missing: The codes, as the user gave them.

    Returns:
        The codes as the column has them, such as "-99.0" for "-99".
    """
    keys = set(map(_code_key, missing))
    return {
        cell
        for cell in cells.unique()
        if keys and 0 < len(cell) <= _LONGEST_CODE and _code_key(cell) in keys
    }


def ids_in(column: Column) -> pd.Series:
    """Read a column as ids. Value labels are the ids, unless two people share one.

    Args:
        column: The column of subjects or of writers.

    Returns:
        Each row's id as typed, and empty where it is missing.
    """
    known = such_that(column.text, _is_id)
    codes = column.codes[known]
    if codes.nunique() > column.text[known].nunique() and codes.str.isdecimal().all():
        return column.codes.where(known, "")
    return column.text.where(known, "")


def ids_of(table: Table, names: Sequence[str], missing: Sequence[str] = ()) -> pd.Series:
    """Read the ids that stand in one column, or in several, as a last and a first name do.

    Args:
        table: The table.
        names: The columns, as the user calls them.
        missing: The --missing codes.

    Returns:
        Each row's id, as `joined_ids` gives it.
    """
    return joined_ids([read_column(table, name, missing, is_label=True) for name in names])


def joined_ids(columns: Sequence[Column]) -> pd.Series:
    """Make one id of several columns.

    Args:
        columns: One or more.

    Returns:
        Such as "Arkwell, Alma". It is empty where every part is missing.
    """
    ids, *others = map(ids_in, columns)
    for part in others:
        ids = (ids + ", " + part).where((ids != "") & (part != ""), ids + part)
    return ids


def _is_id(cell: str) -> bool:
    """NA can be someone's initials, and Nan their name."""
    return cell == "Nan" or not (canonical(cell) in NO_ID or cell == "<NA>" or names_nobody(cell))


def id_key(typed: str) -> str:
    """Give what all spellings of an id share.

    Args:
        typed: An id.

    Returns:
        It without stray spaces or case. Case is kept in a generated code, such as 0031aB9x.
    """
    typed = " ".join(unicodedata.normalize("NFKC", typed).split())
    return typed if _GENERATED_ID.fullmatch(typed) else typed.casefold()


def _unwrapped(cell: str, is_label: bool) -> str:
    """A cell without what editors and exporters put around it. Tags inside a label stay."""
    if BLOCK_TAG.search(cell) or (not is_label and _INLINE_TAG.search(cell)):
        lines = BLOCK_TAG.sub(" ", cell) if is_label else tags_as_breaks(cell)
        return html.unescape(_INLINE_TAG.sub("", lines)).strip()
    wrapped = _WRAPPED.fullmatch(cell)
    return wrapped.expand(r"\1").strip() if wrapped else cell


def _code_key(cell: str) -> float | str:
    """-99 and -99.0 are one code."""
    bare = cell.strip().lstrip("'").replace("−", "-").replace(",", ".")
    if NUMBER.fullmatch(bare) and bare.count(".") < 2:
        return float(bare)
    return label_key(cell) or cell


def _is_number(cell: str) -> bool:
    return isinstance(_code_key(cell), float)


def _among(codes: set[str], others: set[str]) -> set[str]:
    """The codes that lie no further from a column's other numbers than those from each other."""
    points = np.unique([_code_key(cell) for cell in others if _is_number(cell)])
    if len(points) < max(1, len(others) / 2):
        return set()

    step = np.diff(points).max(initial=1)
    low = points[0] - step
    if points[0] >= 0:
        low = max(low, 0)
    return {
        code for code in codes if _is_number(code) and low <= _code_key(code) <= points[-1] + step
    }
