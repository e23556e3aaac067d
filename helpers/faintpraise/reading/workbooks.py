"""Worksheets and HTML tables, read as they look on screen: merged cells, padded numbers and formulas' results."""

import io
import re
import zipfile
from collections.abc import Iterable
from itertools import pairwise, zip_longest
from pathlib import Path
from typing import IO, Any

import pandas as pd

from faintpraise.errors import InputError, rows_named
from faintpraise.reading import limits
from faintpraise.reading.grids import Grid, collect

_STRICT = {
    b"http://purl.oclc.org/ooxml/spreadsheetml/main": b"http://schemas.openxmlformats.org/spreadsheetml/2006/main",
    b"http://purl.oclc.org/ooxml/officeDocument/": b"http://schemas.openxmlformats.org/officeDocument/2006/",
}
_MERGED = re.compile(rb"""<(?:\w+:)?mergeCell\s[^>]*ref=["']([A-Z]+)(\d+):[A-Z]+(\d+)""")
_HIDDEN_ROW = re.compile(rb"""<(?:\w+:)?row\b(?=[^>]*\shidden=["'](?:1|true))[^>]*\sr=["'](\d+)""")
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >]")
_NEVER_CALCULATED = "#CALC!"
_LINE_BREAK = "\ue000"  # A stand-in, since pandas joins a cell's lines.


def read_xlsx(path: Path) -> list[Grid]:
    from openpyxl import load_workbook
    from openpyxl.utils import column_index_from_string

    grids = []
    with path.open("rb") as file, zipfile.ZipFile(path) as archive:
        _require_workbook(archive)
        source = _as_transitional(archive) or file
        for sheet in load_workbook(source, read_only=True, data_only=True).worksheets:
            if sheet.sheet_state != "visible":
                continue
            xml = archive.read(sheet._worksheet_path)
            # A read-only sheet gives a formula or its result, and tells nothing of merged cells or hidden rows.
            rows: Iterable[Iterable[Any]] = (map(_shown, row) for row in _cells(sheet))
            if _FORMULA.search(xml):
                typed = load_workbook(source, read_only=True)[sheet.title]
                rows = (
                    map(_result, *pair) for pair in zip(_cells(sheet), _cells(typed), strict=True)
                )
            merged = [
                (column_index_from_string(letters.decode()) - 1, int(top) - 1, int(bottom))
                for letters, top, bottom in _MERGED.findall(xml)
            ]
            hidden = [int(number) - 1 for number in _HIDDEN_ROW.findall(xml)]
            grids.append(
                _sheet(
                    rows,
                    "Excel workbook",
                    sheet.title,
                    merged,
                    hidden,
                    sheet.parent.epoch.year == 1904,
                )
            )
    return grids


def read_xls(path: Path, encoding: str | None) -> list[Grid]:
    import xlrd

    book = xlrd.open_workbook(
        str(path), logfile=io.StringIO(), formatting_info=True, encoding_override=encoding
    )

    def shown(cell: Any) -> Any:
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code[cell.value]
        if cell.ctype == xlrd.XL_CELL_DATE:
            return xlrd.xldate_as_datetime(cell.value, book.datemode)
        if cell.ctype == xlrd.XL_CELL_BOOLEAN:
            return bool(cell.value)
        style = book.format_map.get(book.xf_list[cell.xf_index].format_key)
        return _padded(cell.value, style.format_str if style else "")

    grids = []
    for sheet in book.sheets():
        if not sheet.visibility:
            rows = (map(shown, row) for row in sheet.get_rows())
            merged = [(left, top, bottom) for top, bottom, left, _ in sheet.merged_cells]
            hidden = [at for at, row in sheet.rowinfo_map.items() if row.hidden]
            grids.append(
                _sheet(rows, "Excel 97 workbook", sheet.name, merged, hidden, book.datemode == 1)
            )
    return grids


def read_html(text: str) -> list[Grid]:
    """Each cell is given its place in the file as a prefix, so pandas converts none, and a span's copies are known."""
    text = re.sub(r"(?i)<t[dh]\b([^>]*)>", lambda tag: f"<td{tag[1]}>at {tag.start()}:", text)
    text = re.sub(r"(?i)</th>|</?t(?:head|body|foot)\b[^>]*>", "", text)
    page = io.BytesIO(re.sub(r"(?i)<br\b[^>]*>|(?=</(?:p|div|li)>)", _LINE_BREAK, text).encode())
    try:
        tables = pd.read_html(
            page, flavor="lxml", encoding="utf-8", keep_default_na=False, displayed_only=False
        )
    except ValueError:
        raise InputError(
            "It is a web page or XML file without an HTML table. Save it as CSV or xlsx."
        ) from None
    return [Grid(collect(map(_html_row, table.to_numpy())), "HTML table") for table in tables]


def _sheet(
    rows: Iterable[Any],
    kind: str,
    name: str,
    merged: list[tuple[int, int, int]],
    hidden: list[int],
    from_1904: bool,
) -> Grid:
    """Each merged range is its column, its first row and the row after its last. Its value belongs to all its rows."""
    grid = Grid(collect(rows), kind, name)
    for place, top, end in merged:
        first, *others = grid.rows[top:end] or [[]]
        if place < len(first):
            for row in filter(None, others):
                row += [""] * (place + 1 - len(row))
                row[place] = first[place]
    if numbers := sorted(at + 1 for at in hidden if at < len(grid.rows) and grid.rows[at]):
        grid.notes.append(
            f"Rows that the worksheet hides or filters out were read too: {rows_named(numbers)}. "
            "To leave them out, give --where or delete them."
        )
    for place, cells in enumerate(zip_longest(*grid.rows, fillvalue="") if from_1904 else (), 1):
        counts = [float(cell) for cell in cells if re.fullmatch(r"\d+(?:\.\d+)?", cell)]
        if counts and min(counts) > 31_000 and max(counts) < 55_000:
            raise InputError(
                f"It counts days from 1904, and column {place} may hold bare counts of days, which would be four years "
                "early. If they are dates, format them as dates. If not, save it as CSV."
            )
    return grid


def _require_workbook(archive: zipfile.ZipFile) -> None:
    if sum(member.file_size for member in archive.infolist()) > 2 * limits.MAX_BYTES:
        raise InputError(
            "It unpacks to more than the limit of 2 GB. Save the needed columns as CSV."
        )
    names = archive.namelist()
    if not any(name.startswith("xl/worksheets/") and name.endswith(".xml") for name in names):
        if {"[Content_Types].xml", "mimetype", "Index/Document.iwa", "Index.zip"} & set(names):
            raise InputError(
                "It is another program's document, such as Numbers'. Export the table as CSV or xlsx."
            )
        raise InputError("It is a zip archive. Unzip it, and give the table that is inside.")


def _as_transitional(archive: zipfile.ZipFile) -> IO[bytes] | None:
    """A "Strict Open XML" workbook with the usual namespaces, which are the only ones that openpyxl knows."""
    relations = (archive.read(name) for name in archive.namelist() if name.endswith(".rels"))
    if not any(b"purl.oclc.org/ooxml" in content for content in relations):
        return None
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as target:
        for name in archive.namelist():
            content = archive.read(name)
            for strict, usual in _STRICT.items():
                content = content.replace(strict, usual)
            target.writestr(name, content)
    return copy


def _cells(sheet: Any) -> Iterable[Any]:
    sheet.reset_dimensions()
    return sheet.iter_rows()


def _shown(cell: Any) -> Any:
    if isinstance(cell.value, str):
        return re.sub(r"_x(00[01][\dA-F])_", lambda code: chr(int(code[1], 16)), cell.value)
    return _padded(cell.value, cell.number_format)


def _result(cell: Any, typed: Any) -> Any:
    """What a formula gave. Exporters also store a comment that begins with "=" as a formula, and it stays as typed."""
    if typed.data_type != "f" or cell.value not in (None, 0) or cell.data_type == "str":
        return _shown(cell)
    unquoted = re.sub(
        r""""[^"]*"|'[^']*'!|\[[^\]]*\]""", "", str(getattr(typed.value, "text", typed.value))
    )
    if re.search(r"\w\s+\w|^=\W*[a-z]+\W*$", unquoted):
        return _shown(typed)
    return _NEVER_CALCULATED if cell.value is None else cell.value


def _padded(value: Any, style: str | None) -> Any:
    """The id 7 in a cell formatted 000 is 007."""
    if type(value) in (int, float) and style and re.fullmatch("00+", style) and value % 1 == 0:
        return str(int(value)).zfill(len(style))
    return value


def _html_row(cells: Iterable[str]) -> list[str]:
    own = ["" if cell == before else cell for before, cell in pairwise(["", *cells])]
    return [cell.partition(":")[2].replace(_LINE_BREAK, "\n") for cell in own]
