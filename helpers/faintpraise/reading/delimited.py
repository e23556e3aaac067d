"""Split delimited text into rows of cells, exactly as typed."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import count, islice, zip_longest

from faintpraise.errors import InputError
from faintpraise.reading import limits
from faintpraise.reading.grids import collect

SEPARATORS = {",": "commas", "\t": "tabs", ";": "semicolons", "|": "bars"}


def split(text: str, known: Callable[[list[str]], int]) -> tuple[list[list[str]], str]:
    """The rows and their separator. `known` counts the cells of a row that name a wanted column."""
    csv.field_size_limit(limits.MAX_BYTES)
    if declared := re.match(r'"?sep=([^\r\n])"?[,;\t]*(?=[\r\n])', text, re.IGNORECASE):
        separator, text = declared[1], text[declared.end() :]
        if separator in '" \0':
            raise InputError(
                "Its sep= line names a separator that cannot be used. Save it again as CSV."
            )
    else:
        separator = max(SEPARATORS, key=lambda candidate: _fit(text[:200_000], candidate, known))
    rows, broken = _quoted(text, separator)
    if broken is None:
        return rows, separator
    # Tab-separated exports often quote nothing, so a comment can begin with a quotation mark.
    if separator != ",":
        rows = collect(_reader(text, separator, quoting=csv.QUOTE_NONE))
        if len({len(row) for row in rows if len(row) > 1}) == 1:
            return rows, separator
    raise InputError(
        f"Row {broken} has a quotation mark that is not closed or not doubled. Mend it, or export as xlsx."
    )


def _quoted(text: str, separator: str) -> tuple[list[list[str]], int | None]:
    """The rows, and the number of the first whose quotation marks go wrong."""
    numbers = count()
    try:
        rows = collect(
            row for _, row in zip(numbers, _reader(text, separator, strict=True), strict=False)
        )
    except csv.Error:
        return [], next(numbers)
    return rows, _swallowing_row(rows, separator)


def _swallowing_row(rows: list[list[str]], separator: str) -> int | None:
    """Two stray quotation marks make one cell of the rows between them. Several of its lines then look like rows."""
    suspects = [
        (number, place)
        for number, row in enumerate(rows, 1)
        for place, cell in enumerate(row)
        if "\n" in cell and separator in cell
    ]
    if not suspects:
        return None
    columns = [
        set(map(str.strip, column)) for column in zip_longest(*filter(None, rows), fillvalue="")
    ]
    most_spaces = [max(cell.count(" ") for cell in column) for column in columns]

    def fits(cell: str, place: int) -> bool:
        few_values = len(columns[place]) <= min(12, len(rows) / 3)
        return cell in columns[place] or (
            not few_values and cell.count(" ") <= most_spaces[place] + 1
        )

    def is_row(line: str, own: int, width: int) -> bool:
        """Whether the cells on both sides of the suspect column look like those of other rows."""
        cells = [cell.strip() for cell in line.split(separator)]
        if len(cells) < width:
            return False
        others = [
            (cells[place if place < own else place - width], place)
            for place in range(width)
            if place != own
        ]
        seen = sum(cell != "" and cell in columns[place] for cell, place in others)
        return seen >= 2 and all(fits(cell, place) for cell, place in others)

    for number, place in suspects:
        row = rows[number - 1]
        if sum(is_row(line, place, len(row)) for line in separator.join(row).split("\n")) > 1:
            return number
    return None


def _reader(
    text: str, separator: str, strict: bool = False, quoting: int = csv.QUOTE_MINIMAL
) -> Iterator[list[str]]:
    lines = (
        line.rstrip("\r\n").rstrip(" ") + "\n"
        for line in io.StringIO(text.rstrip("\x1a"), newline="")
    )
    return csv.reader(
        lines,
        delimiter=separator,
        skipinitialspace=True,
        strict=strict,
        quoting=quoting,  # type: ignore[arg-type]
    )


def _fit(text: str, separator: str, known: Callable[[list[str]], int]) -> tuple[int, int, int]:
    rows = list(islice(_reader(text, separator), 200))
    widths = Counter(len(row) for row in rows if len(row) > 1).most_common(1) or [(0, 0)]
    return max(map(known, rows[: limits.HEADER_WITHIN]), default=0), widths[0][1], widths[0][0]
