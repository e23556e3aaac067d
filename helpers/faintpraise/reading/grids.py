"""A grid: the rows of one worksheet or table, as text, before its header is known."""

import datetime
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from faintpraise.reading import limits

_EXACT = 2**53  # A larger float has lost its last digits, and keeps its exponent to show it.


@dataclass
class Grid:
    """Rows of cells. `ragged` rows may be short. SPSS and Stata give each column a question and value labels."""

    rows: list[list[str]]
    kind: str
    name: str = ""
    labels: dict[str, dict[str, str]] = field(default_factory=dict)
    questions: list[str] = field(default_factory=list)
    has_header: bool = False
    ragged: bool = False
    notes: list[str] = field(default_factory=list)


def cell_text(value: Any) -> str:
    """A typed cell as a person would have typed it: 7.0 is "7", and what is missing is empty."""
    if isinstance(value, str):
        return value
    if value is None or value != value:
        return ""
    if isinstance(value, float | np.floating):
        return str(int(value)) if float(value).is_integer() and abs(float(value)) < _EXACT else str(value)
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return value.decode("utf-8", "replace") if isinstance(value, bytes) else str(value)


def collect(rows: Iterable[Iterable[Any]]) -> list[list[str]]:
    """Rows of text. A blank row keeps its place, but has no cells and counts towards no limit."""
    found: list[list[str]] = []
    filled = cells = 0
    for values in rows:
        row = [value if type(value) is str else cell_text(value) for value in values]
        if any(map(str.strip, row)):
            filled, cells = filled + 1, cells + len(row)
        else:
            row = []
        found.append(row)
        limits.check_size(filled, cells + len(found))
    return found
