"""Split delimited text into rows of cells, exactly as typed."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice

from faintpraise.errors import InputError
from faintpraise.reading import limits

SEPARATORS = {",": "commas", "\t": "tabs", ";": "semicolons", "|": "bars"}


def split(text: str, known: Callable[[list[str]], int]) -> tuple[list[list[str]], str]:
    """The rows and their separator. `known` counts the cells of a row that name a wanted column."""
    csv.field_size_limit(limits.MAX_BYTES)
    if declared := re.match(r'"?sep=([^\r\n])"?[,;\t]*(?=[\r\n])', text, re.IGNORECASE):
        separator, text = declared[1], text[declared.end() :]
        if separator in '" \0':
            raise InputError("Its sep= line names a separator that cannot be used. Save it again as CSV.")
    else:
        separator = max(SEPARATORS, key=lambda candidate: _fit(text[:200_000], candidate, known))
    rows: list[list[str]] = []
    filled = cells = 0
    try:
        for row in _reader(text, separator, strict=True):
            rows.append(row)
            filled, cells = filled + bool(row), cells + len(row) + 1
            limits.check_size(filled, cells)
    except csv.Error:
        broken = len(rows) + 1
        # Tab-separated exports often quote nothing, so a comment can begin with a quotation mark.
        rows = list(islice(_reader(text, separator, quoting=csv.QUOTE_NONE), 2 * limits.MAX_ROWS))
        if len({len(row) for row in rows if len(row) > 1}) != 1 or separator == ",":
            raise InputError(
                f"Row {broken} has a quotation mark that is not closed or not doubled. Mend it, or export as xlsx."
            ) from None
    return rows, separator


def _reader(text: str, separator: str, strict: bool = False, quoting: int = csv.QUOTE_MINIMAL) -> Iterator[list[str]]:
    lines = (line.rstrip("\r\n").rstrip(" ") + "\n" for line in io.StringIO(text.rstrip("\x1a"), newline=""))
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict, quoting=quoting)  # type: ignore[arg-type]


def _fit(text: str, separator: str, known: Callable[[list[str]], int]) -> tuple[int, int, int]:
    rows = list(islice(_reader(text, separator), 200))
    widths = Counter(len(row) for row in rows if len(row) > 1).most_common(1) or [(0, 0)]
    return max(map(known, rows[: limits.HEADER_WITHIN]), default=0), widths[0][1], widths[0][0]
