"""What a cell means, for every column and format: a value, a label, missing, or damaged by a spreadsheet."""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from faintpraise.errors import rows_named
from faintpraise.plumbing.lines import BLOCK_TAG, tags_as_breaks
from faintpraise.reading.values import NUMBER, UNKNOWN, by_value, canonical, label_key

# #NAME?, #REF! and their like in any language, a column too narrow to show its value, and LibreOffice's errors.
_ERROR = re.compile(r"#[¿¡]?[^\W\d_a-z][^\sa-z]{1,18}[!?]|#{4,}|Err:\d{3}")
_INLINE_TAG = re.compile(r"</?(?:span|b|i|u|em|strong|font|a|sub|sup|o:p)(?:\s+[\w-]+=[^<>]*)?>", re.I)
_AS_TEXT = re.compile(r'="([^"]*)"')  # How exporters stop Excel from turning 007 into 7.
_STATA_MISSING = re.compile(r"\.[a-z]")
_SHORT = 40  # No longer cell is an error or a missing code.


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
    kept: tuple[str, ...] = ()

    def at(self, rows: pd.Series) -> "Column":
        return Column(self.name, self.text[rows], self.codes[rows], self.coded[rows], self.damaged[rows], self.kept)

    def notes(self) -> list[str]:
        """Where its cells were not what they seemed."""
        found = []
        if self.damaged.any():
            found.append(
                f"In '{self.name}', a spreadsheet's error, such as #NAME?, or a formula without a result has replaced "
                f"the text in {rows_named(self.text.index[self.damaged])}. Export again, and do not save the file "
                "from a spreadsheet: it takes text that begins with -, + or = for a formula."
            )
        if self.kept and self.codes.isin(self.kept).any():
            found.append(
                f"In '{self.name}', a --missing code lies among the column's own numbers, and was kept as a value. "
                "If it is not one, empty those cells or use --recode."
            )
        return found


def read_column(
    name: str, shown: pd.Series, codes: pd.Series, missing: Sequence[str] = (), *, own_numbers: bool = False
) -> Column:
    """With `own_numbers`, a --missing code among the column's numbers is a value: the 0 of a gender coded 0 and 1."""
    distinct = shown.unique().tolist()
    plain = partial(_plain, is_label=own_numbers)
    wrapped = any(plain(cell) != cell for cell in distinct)
    text = (by_value(shown, plain) if wrapped else shown).astype(object)
    short = [cell for cell in (text.unique() if wrapped else distinct) if 0 < len(cell) <= _SHORT]
    errors = [cell for cell in short if _ERROR.fullmatch(cell) and canonical(cell) not in UNKNOWN]
    if not (missing or errors):
        nothing = pd.Series(False, text.index)
        return Column(name, text, codes, nothing, nothing)
    wanted = set(map(_code_key, missing))
    found = {cell for cell in {*short, *codes.unique()} if 0 < len(cell) <= _SHORT and _code_key(cell) in wanted}
    kept = _among_others(found, set(codes.unique()) - {""}) if own_numbers and found else set()
    coded, damaged = text.isin(found - kept) | codes.isin(found - kept), text.isin(errors)
    return Column(name, text.mask(coded | damaged, ""), codes, coded, damaged, tuple(sorted(kept)))


def holds(cells: pd.Series, code: str) -> bool:
    """Whether a --missing code is in any of the cells."""
    return _code_key(code) in {_code_key(cell) for cell in cells.unique() if len(cell) <= _SHORT}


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


def _among_others(found: set[str], cells: set[str]) -> set[str]:
    """The codes that lie no further from a numeric column's other numbers than those lie from each other."""
    others = np.unique([key for key in map(_code_key, cells - found) if isinstance(key, float)])
    if len(others) < max(1, len(cells - found) / 2):
        return set()
    step = np.diff(others).max(initial=1)
    low, high = others[0] - step, others[-1] + step
    if others[0] >= 0:
        low = max(low, 0)
    return {cell for cell in found if isinstance(key := _code_key(cell), float) and low <= key <= high}
