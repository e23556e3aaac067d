"""A grid: the rows of one worksheet or table, as text, before its header is known."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from faintpraise.reading import limits
from faintpraise.reading.values import cell_text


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


def collect(rows: Iterable[Iterable[Any]]) -> list[list[str]]:
    """Rows of text. A blank row keeps its place, but has no cells and counts towards no limit."""
    collected: list[list[str]] = []
    filled = cells = 0
    for values in rows:
        row = [value if type(value) is str else cell_text(value) for value in values]
        if any(map(str.strip, row)):
            filled, cells = filled + 1, cells + len(row)
        else:
            row = []
        collected.append(row)
        limits.check_size(filled, cells + len(collected))
    return collected
