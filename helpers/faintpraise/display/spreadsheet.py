"""Write tables as an Excel workbook in which text stays text, whatever it begins with or holds."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from math import ceil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import pandas as pd
import xlsxwriter

from faintpraise.plumbing.atomic import replacing

# Excel's limit. It counts an emoji as two characters.
_MOST_IN_A_CELL = 32_767
_CUT = " [The rest is too long for a cell.]"
# With a fixed date, the same tables give the same bytes. So an edited copy can be told by its hash.
_CREATED = datetime(2000, 1, 1, tzinfo=UTC)

_LINE = 15  # Points.
_MOST_LINES = 6
_NOTES_WIDTH = 100

_NUMBER = {"valign": "top", "align": "left"}
# With the prefix, "=1+1" and "007" stay text when their cell is edited too.
_TEXT = _NUMBER | {"text_wrap": True, "quote_prefix": True}
_HEADING = _TEXT | {"bold": True, "bg_color": "#E4EAF0", "bottom": 1}
_SHADES = {
    "type": "2_color_scale",
    "min_type": "num",
    "min_value": 0,
    "min_color": "#FFFFFF",
    "max_type": "num",
    "max_value": 100,
    "max_color": "#9CC3E4",
}


class Column(NamedTuple):
    """One column of a worksheet.

    Attributes:
        heading: Its name, which need not be unique.
        cells: Numbers, or else anything that is to be written as text. What is missing stays empty.
        width: In characters.
        shaded: Whether its cells get darker from 0 to 100.
    """

    heading: str
    cells: pd.Series
    width: int = 12
    shaded: bool = False


def write(
    target: Path, tables: Mapping[str, Sequence[Column]], notes: Sequence[tuple[str, str]]
) -> None:
    """Replace a workbook, whole or not at all.

    It opens at the notes. The tables come before them, where a script expects its data.

    Args:
        target: The file. Its folder is made if need be.
        tables: The columns of each worksheet, by its name. Each gets filters and frozen headings.
        notes: For the worksheet "Read me", a heading and a paragraph for each line.
    """
    # Rows wait on the disk and not in memory, and are as confidential there as the workbook.
    with (
        replacing(target) as draft,
        TemporaryDirectory(prefix=".partial-", dir=target.parent) as scratch,
    ):
        book = xlsxwriter.Workbook(draft, {"constant_memory": True, "tmpdir": scratch})
        book.set_properties({"created": _CREATED})
        for name, columns in tables.items():
            _add_table(book, name, columns)
        _add_notes(book, notes)
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None  # The system's own, such as a full disk.


def _add_table(book: Any, name: str, columns: Sequence[Column]) -> None:
    sheet = book.add_worksheet(name)
    rows = len(columns[0].cells)
    everything = 0, 0, rows, len(columns) - 1
    sheet.freeze_panes(1, 1)
    sheet.autofilter(*everything)
    sheet.ignore_errors({"number_stored_as_text": xlsxwriter.utility.xl_range(*everything)})

    # All rows get one height, which fits most of them, since sorting leaves heights where they are.
    tallest = max(_lines(column.cells, column.width).quantile(0.75) for column in columns)
    sheet.set_default_row(_LINE * min(ceil(tallest), _MOST_LINES))
    sheet.set_row(0, 3 * _LINE)

    heading, text, number = map(book.add_format, [_HEADING, _TEXT, _NUMBER])
    writers = []
    cells = []
    for place, column in enumerate(columns):
        sheet.write_string(0, place, _fitted(column.heading), heading)
        is_text = not pd.api.types.is_numeric_dtype(column.cells)
        sheet.set_column(place, place, column.width, text if is_text else number)
        if column.shaded:
            sheet.conditional_format(1, place, rows, place, _SHADES.copy())

        as_cell = _fitted if is_text else float
        cells.append([None if pd.isna(one) or one == "" else as_cell(one) for one in column.cells])
        writers.append(sheet.write_string if is_text else sheet.write_number)

    for row, values in enumerate(zip(*cells, strict=True), 1):
        for place, value in enumerate(values):
            if value is not None:
                writers[place](row, place, value)


def _add_notes(book: Any, notes: Sequence[tuple[str, str]]) -> None:
    sheet = book.add_worksheet("Read me")
    sheet.activate()
    sheet.hide_gridlines(2)
    sheet.set_column(0, 0, 34, book.add_format(_TEXT | {"bold": True}))
    sheet.set_column(1, 1, _NOTES_WIDTH, book.add_format(_TEXT))
    lines = _lines(pd.Series([paragraph for _, paragraph in notes], dtype=object), _NOTES_WIDTH)
    for row, (heading, paragraph) in enumerate(notes):
        sheet.set_row(row, _LINE * (lines[row] + 0.5))
        sheet.write_string(row, 0, _fitted(heading))
        sheet.write_string(row, 1, _fitted(paragraph))


def _lines(cells: pd.Series, width: int) -> pd.Series:
    """About how many lines each cell takes. LibreOffice does not fit rows to their text itself."""
    if pd.api.types.is_numeric_dtype(cells):
        return pd.Series([1])
    return cells.map(lambda cell: len(str(cell)) // width + 1)


def _fitted(value: object) -> str:
    """The value as text. What does not fit a cell is cut off, and says so."""
    text = str(value)
    if text.startswith("<r>") and text.endswith("</r>"):
        text += " "  # Before 3.3, XlsxWriter takes such text for its own markup.
    units = text.encode("utf-16-le")
    if len(units) <= 2 * _MOST_IN_A_CELL:
        return text
    return units[: 2 * (_MOST_IN_A_CELL - len(_CUT))].decode("utf-16-le", "ignore") + _CUT
