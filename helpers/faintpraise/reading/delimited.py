"""Split delimited text into rows of cells, exactly as typed."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import compress, count, islice, zip_longest
from typing import Any

from faintpraise.errors import InputError
from faintpraise.reading import limits
from faintpraise.reading.grids import Known, Row, collect

SEPARATORS = {",": "commas", "\t": "tabs", ";": "semicolons", "|": "bars"}


def find_separator(text: str, known: Known) -> tuple[str, str]:
    """Find what stands between the cells: what a first line "sep=;" says, or what fits best.

    Args:
        text: The whole file.
        known: Counts the wanted names in a row.

    Returns:
        The separator, and the text without the "sep=;".

    Raises:
        InputError: The file names a separator that cannot be one.
    """

    def fit(separator: str) -> tuple:
        """Wanted names count most, then the rows that share a width, then that width."""
        rows = list(islice(_reader(text[:200_000], separator), 200))
        names = max(map(known, rows[: limits.HEADER_WITHIN]), default=0)
        widths = Counter(len(row) for row in rows if len(row) > 1)
        usual = max(widths, key=widths.__getitem__, default=0)
        return names, widths[usual], usual

    declared = re.match(r'(?i)"?sep=([^\r\n])"?[,;\t]*(?=[\r\n])', text)
    if not declared:
        return max(SEPARATORS, key=fit), text
    if declared[1] in '" \0':
        raise InputError(
            "Its sep= line names a separator that cannot be used. Save it again as CSV."
        )
    return declared[1], text[declared.end() :]


def split(text: str, separator: str) -> list[Row]:
    """Split text into cells, without letting a stray quotation mark swallow rows.

    Args:
        text: The whole file.
        separator: What stands between the cells.

    Returns:
        The rows.

    Raises:
        InputError: A quotation mark is not closed or not doubled, or there are too many rows.
    """
    # `compress` lets every row through, and uses up a number for each. So the next number is that
    # of the row that failed.
    numbers = count(1)
    try:
        rows = collect(compress(_reader(text, separator, strict=True), numbers))
        broken = _swallowing_row(rows, separator)
    except csv.Error:
        broken = next(numbers)
    if not broken:
        return rows

    # Tab-separated exports often quote nothing, so a comment can begin with a quotation mark.
    if separator != ",":
        rows = collect(_reader(text, separator, quoting=csv.QUOTE_NONE))
        if len({len(row) for row in rows if len(row) > 1}) == 1:
            return rows
    raise InputError(
        f"Row {broken} has a quotation mark that is not closed or not doubled. Mend it, or export "
        "as xlsx."
    )


def _reader(text: str, separator: str, **options: Any) -> Iterator[Row]:
    csv.field_size_limit(limits.MAX_BYTES)
    # Old programs end a file with \x1a, and hands leave spaces after a closing quotation mark.
    stream = io.StringIO(text.rstrip("\x1a"), newline="")
    lines = (line.rstrip(" \r\n") + "\n" for line in stream)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, **options)


def _swallowing_row(rows: list[Row], separator: str) -> int | None:
    """The number of the first row with a cell that has swallowed others.

    Two stray quotation marks make one cell of the rows between them. Several lines of that row
    then look like rows of their own.
    """
    suspects = [
        (number, row, place)
        for number, row in enumerate(rows, 1)
        for place, cell in enumerate(row)
        if "\n" in cell and separator in cell
    ]
    if not suspects:
        return None

    by_column = zip_longest(*filter(None, rows), fillvalue="")
    values = [set(map(str.strip, column)) for column in by_column]
    most_spaces = [max(cell.count(" ") for cell in column) for column in values]

    def is_row(line: str, suspect: int, width: int) -> bool:
        """Whether the cells on both sides of the suspect column look like those of other rows."""
        cells = list(map(str.strip, line.split(separator)))
        if len(cells) < width:
            return False

        familiar = 0
        # Any spare cells belong to the suspect column, so those after it count from the end.
        for place, cell in enumerate(cells[:suspect] + cells[suspect - width :]):
            if place == suspect:
                continue
            has_few_values = len(values[place]) <= min(12, len(rows) / 3)
            if cell in values[place]:
                familiar += cell != ""
            elif has_few_values or cell.count(" ") > most_spaces[place] + 1:
                return False
        return familiar >= 2

    for number, row, place in suspects:
        lines = separator.join(row).split("\n")
        if sum(is_row(line, place, len(row)) for line in lines) > 1:
            return number
    return None
