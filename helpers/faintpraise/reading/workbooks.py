"""Worksheets and HTML tables as they look on screen: merged cells, zeros and formulas' results."""

import io
import re
from collections.abc import Iterable
from itertools import pairwise, zip_longest
from pathlib import Path
from typing import IO, Any
from zipfile import ZipFile

import pandas as pd

from faintpraise.errors import InputError, rows_named
from faintpraise.reading import limits
from faintpraise.reading.grids import Grid, Row, collect

# A read-only sheet tells nothing of merged cells or hidden rows, so they are found in its XML.
_MERGED = rb"""<(?:\w+:)?mergeCell\s[^>]*ref=["']([A-Z]+)(\d+):[A-Z]+(\d+)"""
_HIDDEN_ROW = rb"""<(?:\w+:)?row\b(?=[^>]*\shidden=["'](?:1|true))[^>]*\sr=["'](\d+)"""
_FORMULA = rb"<(?:\w+:)?f[ >]"
_STRICT_NAMESPACE = rb"purl\.oclc\.org/ooxml/(spreadsheetml|officeDocument)/"
_USUAL_NAMESPACE = rb"schemas.openxmlformats.org/\1/2006/"
_LINE_BREAK = "\ue000"  # A stand-in, since pandas joins a cell's lines.


def read_xlsx(path: Path) -> list[Grid]:
    """Read a workbook of Excel 2007 or later.

    Args:
        path: A zip archive, which may prove to be something else.

    Returns:
        A grid for each visible worksheet.

    Raises:
        InputError: It is no workbook, is too large, or may hold dates that would be misread.
    """
    from openpyxl import load_workbook
    from openpyxl.utils import column_index_from_string

    grids = []
    with path.open("rb") as file, ZipFile(path) as archive:
        _require_workbook(archive)
        source = _as_transitional(archive) or file
        book = load_workbook(source, read_only=True, data_only=True)
        for sheet in book.worksheets:
            if sheet.sheet_state != "visible":
                continue

            xml = archive.read(sheet._worksheet_path)
            if re.search(_FORMULA, xml):
                # A sheet gives its formulas or their results, so it is read once for each.
                typed = load_workbook(source, read_only=True)[sheet.title]
                pairs = zip(_cells(sheet), _cells(typed), strict=True)
                rows = collect(map(_result, *pair) for pair in pairs)
            else:
                rows = collect(map(_shown, row) for row in _cells(sheet))

            for letters, top, bottom in re.findall(_MERGED, xml):
                place = column_index_from_string(letters.decode()) - 1
                _fill_down(rows[int(top) - 1 : int(bottom)], place)
            if book.epoch.year == 1904:
                _refuse_counts_of_days(rows)
            hidden = map(int, re.findall(_HIDDEN_ROW, xml))
            grids.append(Grid(rows, "Excel workbook", sheet.title, _notes(rows, hidden)))
    return grids


def read_xls(path: Path, encoding: str | None) -> list[Grid]:
    """Read a workbook of Excel 2003 or earlier.

    Args:
        path: The file.
        encoding: The encoding, in place of the one that a very old workbook states.

    Returns:
        A grid for each visible worksheet.

    Raises:
        InputError: It is too large, or may hold dates that would be misread.
    """
    import xlrd

    book = xlrd.open_workbook(path, io.StringIO(), formatting_info=True, encoding_override=encoding)

    def shown(cell: Any) -> Any:
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code[cell.value]
        if cell.ctype == xlrd.XL_CELL_DATE:
            return xlrd.xldate_as_datetime(cell.value, book.datemode)
        if cell.ctype == xlrd.XL_CELL_BOOLEAN:
            return bool(cell.value)
        style = book.format_map.get(book.xf_list[cell.xf_index].format_key)
        return _padded(cell.value, style and style.format_str)

    grids = []
    for sheet in book.sheets():
        if sheet.visibility:  # It is 0 for a sheet that can be seen.
            continue
        rows = collect(map(shown, row) for row in sheet.get_rows())
        for top, bottom, place, _ in sheet.merged_cells:
            _fill_down(rows[top:bottom], place)
        if book.datemode:
            _refuse_counts_of_days(rows)
        hidden = [at + 1 for at, row in sheet.rowinfo_map.items() if row.hidden]
        grids.append(Grid(rows, "Excel 97 workbook", sheet.name, _notes(rows, hidden)))
    return grids


def read_html(text: str) -> list[Grid]:
    """Read a web page, which some systems save as .xls.

    Args:
        text: The whole file.

    Returns:
        A grid for each table in it.

    Raises:
        InputError: It has no table, or is too large.
    """
    # Each cell gets its place in the file as a prefix, so that pandas converts none, and the
    # copies that it makes of a wide cell can be told. Headers become rows like any other.
    text = re.sub(r"(?i)<t[dh]\b([^>]*)>", lambda tag: f"<td{tag[1]}>at {tag.start()}:", text)
    text = re.sub(r"(?i)</th>|</?t(?:head|body|foot)\b[^>]*>", "", text)
    text = re.sub(r"(?i)<br\b[^>]*>|(?=</(?:p|div|li)>)", _LINE_BREAK, text)
    page = io.BytesIO(text.encode())
    try:
        tables = pd.read_html(
            page, flavor="lxml", encoding="utf-8", keep_default_na=False, displayed_only=False
        )
    except ValueError:
        raise InputError(
            "It is a web page or XML file without an HTML table. Save it as CSV or xlsx."
        ) from None
    return [Grid(collect(map(_html_row, table.values)), "HTML table") for table in tables]


def _html_row(cells: Iterable[str]) -> Iterable[str]:
    for before, cell in pairwise(["", *cells]):
        yield "" if cell == before else cell.partition(":")[2].replace(_LINE_BREAK, "\n")


def _fill_down(rows: list[Row], place: int) -> None:
    """A merged cell's value is stored in its first row, and belongs to all that are not blank."""
    if rows and place < len(rows[0]):
        for row in filter(None, rows):
            row += [""] * (place + 1 - len(row))
            row[place] = rows[0][place]


def _notes(rows: list[Row], hidden: Iterable[int]) -> list[str]:
    """Tell of the hidden rows, given by number, unless they are all blank."""
    filled = [number for number in hidden if any(rows[number - 1 : number])]
    note = (
        "Rows that the worksheet hides or filters out were read too: "
        f"{rows_named(sorted(filled))}. To leave them out, give --where or delete them."
    )
    return [note] if filled else []


def _refuse_counts_of_days(rows: list[Row]) -> None:
    """Bare counts of days are taken to start in 1900, but old Macs' workbooks count from 1904."""
    for number, cells in enumerate(zip_longest(*rows, fillvalue=""), 1):
        counts = [float(cell) for cell in cells if re.fullmatch(r"\d+(?:\.\d+)?", cell)]
        if counts and min(counts) > 31_000 and max(counts) < 55_000:
            raise InputError(
                f"It counts days from 1904, and column {number} may hold bare counts of days, "
                "which would be four years early. If they are dates, format them as dates. If not, "
                "save it as CSV."
            )


def _require_workbook(archive: ZipFile) -> None:
    if sum(member.file_size for member in archive.infolist()) > 2 * limits.MAX_BYTES:
        raise InputError(
            "It unpacks to more than the limit of 2 GB. Save the needed columns as CSV."
        )

    names = set(archive.namelist())
    if any(re.match(r"xl/worksheets/.*\.xml$", name) for name in names):
        return
    if "word/document.xml" in names:
        raise InputError(limits.A_DOCUMENT)
    if names & {"[Content_Types].xml", "mimetype", "Index/Document.iwa", "Index.zip"}:
        raise InputError(
            "It is another program's document, such as Numbers'. Export the table as CSV or xlsx."
        )
    raise InputError("It is a zip archive. Unzip it, and give the table that is inside.")


def _as_transitional(archive: ZipFile) -> IO | None:
    """A "Strict Open XML" workbook with the usual namespaces, the only ones that openpyxl knows."""
    names = archive.namelist()
    relations = [archive.read(name) for name in names if name.endswith(".rels")]
    if b"purl.oclc.org/ooxml" not in b"".join(relations):
        return None

    copy = io.BytesIO()
    with ZipFile(copy, "w") as target:
        for name in names:
            target.writestr(name, re.sub(_STRICT_NAMESPACE, _USUAL_NAMESPACE, archive.read(name)))
    return copy


def _cells(sheet: Any) -> Iterable:
    sheet.reset_dimensions()  # Exporters often state a size that is wrong.
    return sheet.rows


def _shown(cell: Any) -> Any:
    if isinstance(cell.value, str):
        # Excel stores a carriage return as _x000D_.
        return re.sub(r"_x(00[01][\dA-F])_", lambda code: chr(int(code[1], 16)), cell.value)
    return _padded(cell.value, cell.number_format)


def _result(cell: Any, typed: Any) -> Any:
    """What a formula gave. A comment that begins with "=" can be stored as one, and is kept."""
    has_result = cell.value not in (None, 0) or cell.data_type == "str"
    if typed.data_type != "f" or has_result:
        return _shown(cell)

    formula = str(getattr(typed.value, "text", typed.value))
    unquoted = re.sub(r""""[^"]*"|'[^']*'!|\[[^\]]*\]""", "", formula)
    is_prose = re.search(r"\w\s+\w|^=\W*[a-z]+\W*$", unquoted)
    if is_prose:
        return _shown(typed)
    # A formula that was never calculated counts as a spreadsheet's error.
    return "#CALC!" if cell.value is None else cell.value


def _padded(value: Any, style: str | None) -> Any:
    """The id 7 in a cell formatted 000 is 007."""
    if type(value) in (int, float) and style and re.fullmatch("00+", style) and value % 1 == 0:
        return str(int(value)).zfill(len(style))
    return value
