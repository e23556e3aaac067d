"""A grid: the rows of one worksheet or table, as text, before its header is known."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from faintpraise.reading import limits
from faintpraise.reading.values import cell_text

Row = list[str]
# Counts the cells of a row that name a column that the user asked for.
Known = Callable[[Row], int]
# SPSS's and Stata's value labels: for a column's name, the label of each code.
Labels = dict[str, dict[str, str]]


@dataclass
class Grid:
    """What every format is read into.

    Attributes:
        rows: Every row, so that row 5 of the file is `rows[4]`. A blank one has no cells.
        kind: The format, in words.
        name: The worksheet's name, if it is one.
        notes: What the user should know about the way it was read.
        has_header: The format stores the columns' names, so they are the first row for certain.
        ragged: It is delimited text, where a row with too few or too many cells is suspect.
        questions: The label that SPSS or Stata gives each column.
        labels: Their value labels.
    """

    rows: list[Row]
    kind: str
    name: str = ""
    notes: list[str] = field(default_factory=list)
    has_header: bool = False
    ragged: bool = False
    questions: Sequence[str] = ()
    labels: Labels = field(default_factory=dict)


def collect(rows: Iterable[Iterable]) -> list[Row]:
    """Gather rows as text, and stop as soon as there are too many.

    Args:
        rows: Rows of cells of any type.

    Returns:
        The rows. A blank one keeps its place, but has no cells, so it counts towards no limit.

    Raises:
        InputError: There are too many rows or cells.
    """
    collected = []
    filled = cells = 0
    for values in rows:
        row = list(map(cell_text, values))
        if any(map(str.strip, row)):
            filled += 1
        else:
            row = []
        cells += len(row) + 1
        limits.check_size(filled, cells)
        collected.append(row)
    return collected
