"""Open a file as grids of text cells. The format is told from the content, since extensions often lie."""

import datetime
import io
import json
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from faintpraise.decoding import decode
from faintpraise.errors import InputError
from faintpraise.reading import delimited, limits

XLSX, XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"  # How the files begin.


@dataclass
class Grid:
    """Rows of cells. `labels` holds SPSS and Stata value labels by column name, and `ragged` rows may be short."""

    rows: list[list[str]]
    kind: str
    name: str = ""
    labels: dict[str, dict[str, str]] = field(default_factory=dict)
    has_header: bool = False
    ragged: bool = False
    notes: list[str] = field(default_factory=list)


def read_grids(path: Path, encoding: str | None, known: Callable[[list[str]], int]) -> list[Grid]:
    """One grid per worksheet or table. Libraries' own errors can quote a cell, so none of them gets out."""
    limits.check_file(path)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return _by_content(path, encoding, known)
    except (InputError, MemoryError, ImportError):
        raise
    except PermissionError:
        raise InputError("It cannot be opened: permission was denied. Close it in other programs.") from None
    except Exception:
        raise InputError(
            "It is damaged, password-protected, or in a format that cannot be read. Save it again as CSV or xlsx."
        ) from None


def cell_text(value: Any) -> str:
    """A typed cell as a person would have typed it: 7.0 is "7", and what is missing is empty."""
    if isinstance(value, str):
        return value
    if value is None or value != value:
        return ""
    if isinstance(value, float | np.floating):
        return str(int(value)) if float(value).is_integer() and abs(float(value)) < 1e18 else str(value)
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return value.decode("utf-8", "replace") if isinstance(value, bytes) else str(value)


def _by_content(path: Path, encoding: str | None, known: Callable[[list[str]], int]) -> list[Grid]:
    with path.open("rb") as stream:
        start = stream.read(16)
    if start.startswith(XLSX):
        return _xlsx(path)
    if start.startswith(XLS):
        return _xls(path)
    if start.startswith(b"PAR1"):
        return [_parquet(path)]
    if start.startswith((b"$FL2", b"$FL3")):
        return [_labelled(path, "SPSS")]
    if start.startswith(b"<stata_dta>") or re.match(rb"[\x68-\x73][\x01\x02]\x01", start):
        return [_labelled(path, "Stata")]
    if start.startswith((b"%PDF", b"\x1f\x8b", b"{\\rtf")):
        raise InputError("It is a document or a compressed file, not a table. Export the table as CSV or xlsx.")
    text, used = decode(path.read_bytes(), encoding)
    grids = _from_text(text, used, known)
    if not encoding and not used.startswith("utf-8"):
        for grid in grids:
            grid.notes.append(f"The text was read as {used}. If accents or quotes look wrong, give --encoding.")
    return grids


def _from_text(text: str, encoding: str, known: Callable[[list[str]], int]) -> list[Grid]:
    opening = text[:4096].lstrip()
    if opening.startswith("<") and re.search(r"<(?:table|html|!doctype|\?xml)", opening, re.IGNORECASE):
        return _html(text)
    if re.match(r'(?:(?://|#|```).*\s+)*+(?:\[\s*)?\{\s*["}]', opening):
        return [_json(re.sub(r"(?m)^(?://|#|```)[^\r\n]*", "", text))]
    rows, separator = delimited.split(text, known)
    return [Grid(rows, f"{encoding} text separated by {delimited.SEPARATORS.get(separator, 'a sign')}", ragged=True)]


def _collect(rows: Iterable[Iterable[Any]]) -> list[list[str]]:
    found, filled, cells = [], 0, 0
    for row in rows:
        found.append([cell_text(value) for value in row])
        filled, cells = filled + any(found[-1]), cells + len(found[-1]) + 1
        limits.check_size(filled, cells)
    return found


def _xlsx(path: Path) -> list[Grid]:
    from openpyxl import load_workbook

    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > 2 * limits.MAX_BYTES:
            raise InputError("It unpacks to more than the limit of 2 GB. Save the needed columns as CSV.")
        sheets = [name for name in archive.namelist() if name.startswith("xl/worksheets/") and name.endswith(".xml")]
        if not sheets:
            raise InputError("It is an archive or a document, not an Excel workbook. Save the table as CSV or xlsx.")
        formulas = any(b"<f>" in archive.read(name) for name in sheets)

    def shown(cell: Any) -> Any:
        if isinstance(cell.value, str):
            return re.sub(r"_x(00[01][\dA-F])_", lambda code: chr(int(code[1], 16)), cell.value)
        padded = type(cell.value) is int and re.fullmatch("00+", cell.number_format or "")
        return str(cell.value).zfill(len(cell.number_format)) if padded else cell.value

    def read(data_only: bool) -> Iterator[Grid]:
        with path.open("rb") as stream:
            for sheet in load_workbook(stream, read_only=True, data_only=data_only).worksheets:
                if sheet.sheet_state == "visible":
                    sheet.reset_dimensions()
                    yield Grid(_collect(map(shown, row) for row in sheet.iter_rows()), "Excel workbook", sheet.title)

    grids = list(read(True))
    # Exporters store a comment that begins with "=" as a formula with no value. It stays as typed.
    for grid, typed in zip(grids, read(False) if formulas else (), strict=False):
        for row, source in zip(grid.rows, typed.rows, strict=True):
            row[:] = [
                value or ("" if re.match(r"=[A-Z.]+\(", text) else text)
                for value, text in zip(row, source, strict=True)
            ]
    return grids


def _xls(path: Path) -> list[Grid]:
    with pd.ExcelFile(path, engine="xlrd", engine_kwargs={"logfile": io.StringIO()}) as book:
        visible = [sheet.name for sheet in book.book.sheets() if not sheet.visibility]
        sheets = book.parse(visible, header=None, dtype=object, na_filter=False)
    return [
        Grid(_collect(cells.fillna("#N/A").to_numpy()), "Excel 97 workbook", name) for name, cells in sheets.items()
    ]


def _html(text: str) -> list[Grid]:
    from lxml import html

    page = html.document_fromstring(text.encode(), html.HTMLParser(encoding="utf-8", no_network=True, huge_tree=True))
    for element in page.iter("br", "p", "div", "li"):
        element.tail = "\n" + (element.tail or "")

    def cells(row: Any) -> Iterator[str]:
        for cell in row.xpath("./td|./th"):
            span = cell.get("colspan", "1")
            yield from [str(cell.text_content())] + [""] * (min(int(span), 1000) - 1 if span.isdecimal() else 0)

    tables = [table.xpath("./tr|./thead/tr|./tbody/tr") for table in page.iter("table")]
    if not any(tables):
        raise InputError("It is a web page or XML file without an HTML table. Save it as CSV or xlsx.")
    return [Grid(_collect(map(cells, rows)), "HTML table") for rows in tables]


def _json(text: str) -> Grid:
    def parse(source: str, line: int) -> Any:
        try:
            return json.loads(source, parse_int=str, parse_constant=lambda _: None)
        except json.JSONDecodeError as error:
            raise InputError(f"Line {line + error.lineno} is not valid JSON. Mend it, or export again.") from None

    if text.lstrip().startswith("["):
        records = parse(text, 0)
    else:
        lines = re.split(r"\r\n|\r|\n", text)
        limits.check_size(sum(map(bool, lines)))
        records = [parse(line, number) for number, line in enumerate(lines) if line.strip()]
    if not all(isinstance(record, dict) for record in records):
        raise InputError("Each JSON record must be an object with one key per column.")
    names = list(dict.fromkeys(name for record in records for name in record))
    limits.check_size(len(records), len(records) * len(names))
    rows = _collect([names, *([record.get(name) for name in names] for record in records)])
    return Grid([[cell.encode("utf-8", "replace").decode() for cell in row] for row in rows], "JSON", has_header=True)


def _parquet(path: Path) -> Grid:
    from pyarrow import parquet

    with parquet.ParquetFile(path) as source:
        limits.check_size(source.metadata.num_rows, source.metadata.num_rows * source.metadata.num_columns)
        table = source.read()
    rows = zip(*(column.to_pylist() for column in table.columns), strict=True)
    return Grid(_collect([table.column_names, *rows]), "Parquet", has_header=True)


def _labelled(path: Path, kind: str) -> Grid:
    import pyreadstat

    read = pyreadstat.read_sav if kind == "SPSS" else pyreadstat.read_dta
    about = read(str(path), metadataonly=True)[1]
    limits.check_size(about.number_rows or 0, (about.number_rows or 0) * about.number_columns)
    frame, about = read(str(path), row_limit=limits.MAX_ROWS + 1)
    labels = {
        name: {cell_text(code): label for code, label in pairs.items()}
        for name, pairs in about.variable_value_labels.items()
    }
    return Grid(_collect([frame.columns, *frame.itertuples(index=False)]), kind, labels=labels, has_header=True)
