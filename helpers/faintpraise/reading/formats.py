"""Open a file as grids of text cells. The format is told from the content, since extensions often lie."""

import json
import re
import warnings
from collections.abc import Callable
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from faintpraise.errors import InputError
from faintpraise.plumbing.decoding import decode
from faintpraise.reading import delimited, limits, workbooks
from faintpraise.reading.grids import Grid, collect
from faintpraise.reading.values import cell_text

XLSX, XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"  # How the files begin.
_COMPRESSED = (b"\x1f\x8b", b"7z\xbc\xaf", b"\xfd7zXZ", b"BZh9", b"Rar!")
_STATA_IN_UTF8 = re.compile(
    rb"<stata_dta><header><release>(?:11[89]|12)"
)  # Older formats state no encoding.
_STATA_UNITS = {
    "d": "D",
    "m": "M",
    "c": "ms",
    "C": "ms",
}  # By the letter after %t. Each counts from 1960.


def read_grids(
    path: Path, encoding: str | None, known: Callable[[list[str]], int], mac: bool = True
) -> list[Grid]:
    """One grid per worksheet or table. Libraries' own errors can quote a cell, so none of them gets out."""
    limits.check_file(path)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return _by_content(path, encoding, known, mac)
    except (InputError, MemoryError, ImportError):
        raise
    except PermissionError:
        raise InputError(
            "It cannot be opened: permission was denied. Close it in other programs."
        ) from None
    except Exception:
        raise InputError(
            "It is damaged, password-protected, or in a format that cannot be read. Save it again as CSV or xlsx."
        ) from None


def _by_content(
    path: Path, encoding: str | None, known: Callable[[list[str]], int], mac: bool
) -> list[Grid]:
    with path.open("rb") as stream:
        start = stream.read(40)
    if start.startswith(XLSX):
        return _read_xlsx(path, path.stat().st_mtime_ns)
    if start.startswith(XLS):
        return workbooks.read_xls(path, encoding)
    if start.startswith(b"PAR1"):
        return [_parquet(path, encoding)]
    if start.startswith((b"$FL2", b"$FL3")):
        return [_labelled(path, "SPSS", encoding, stated=True)]
    if start.startswith(b"<stata_dta>") or re.match(rb"[\x68-\x73][\x01\x02]\x01", start):
        return [_labelled(path, "Stata", encoding, stated=bool(_STATA_IN_UTF8.match(start)))]
    if start.startswith(_COMPRESSED):
        raise InputError("It is compressed. Unzip it, and give the table that is inside.")
    if start.startswith((b"%PDF", b"{\\rtf")):
        raise InputError("It is a document, not a table. Export the table as CSV or xlsx.")
    text, used = decode(path.read_bytes(), encoding, mac=mac)
    grids = _from_text(text, used, known)
    if not encoding and not used.startswith(("utf-8", "ascii")):
        for grid in grids:
            grid.notes.append(
                f"The text was read as {used}. If accents or quotes look wrong, give --encoding, such as mac_roman. "
                "If only some do, the file mixes encodings: export it again as UTF-8."
            )
    return grids


def _read_xlsx(path: Path, _edited: int) -> list[Grid]:
    return workbooks.read_xlsx(path)


def remember_workbooks() -> None:
    """Trade memory for time, in a process that reads the same workbooks at each change of an option."""
    global _read_xlsx
    _read_xlsx = lru_cache(16)(_read_xlsx)


def _from_text(text: str, encoding: str, known: Callable[[list[str]], int]) -> list[Grid]:
    opening = text[:4096].lstrip()
    if opening.startswith("<") and re.search(
        r"<(?:table|html|!doctype|\?xml)", opening, re.IGNORECASE
    ):
        return workbooks.read_html(text)
    if re.match(r'(?:(?://|#|```).*\s+)*+(?:\[\s*)?\{\s*["}]', opening):
        return [_json(re.sub(r"(?m)^(?://|#|```)[^\r\n]*", "", text))]
    rows, separator = delimited.split(text, known)
    return [
        Grid(
            rows,
            f"{encoding} text separated by {delimited.SEPARATORS.get(separator, 'a sign')}",
            ragged=True,
        )
    ]


def _json(text: str) -> Grid:
    def parse(source: str, line: int) -> Any:
        try:
            return json.loads(source, parse_int=str, parse_constant=lambda _: None)
        except json.JSONDecodeError as error:
            raise InputError(
                f"Line {line + error.lineno} is not valid JSON. Mend it, or export again."
            ) from None

    if text.lstrip().startswith("["):
        records = parse(text, 0)
    else:
        lines = re.split(r"\r\n|\r|\n", text)
        limits.check_size(sum(map(bool, lines)))
        records = [parse(line, number) for number, line in enumerate(lines) if line.strip()]
    if not all(isinstance(record, dict) for record in records):
        raise InputError("Each JSON record must be an object with one key per column.")
    names = list(dict.fromkeys(name for record in records for name in record))
    rows = collect(chain([names], (map(record.get, names) for record in records)))
    return Grid(
        [[cell.encode("utf-8", "replace").decode() for cell in row] for row in rows],
        "JSON",
        has_header=True,
    )


def _parquet(path: Path, encoding: str | None) -> Grid:
    from pyarrow import parquet

    def text(value: Any) -> Any:
        return decode(value, encoding or "utf-8")[0] if isinstance(value, bytes) else value

    with parquet.ParquetFile(path) as source:
        limits.check_size(
            source.metadata.num_rows, source.metadata.num_rows * source.metadata.num_columns
        )
        table = source.read()
    rows = zip(*(map(text, column.to_pylist()) for column in table.columns), strict=True)
    return Grid(collect([table.column_names, *rows]), "Parquet", has_header=True)


def _labelled(path: Path, kind: str, encoding: str | None, *, stated: bool) -> Grid:
    import pyreadstat

    # pyreadstat has its own names for encodings. Latin-1 hands over the bytes as they are, for Python to decode.
    as_bytes = "ISO-8859-1" if encoding else None

    def text(value: Any) -> str:
        return (
            decode(value.encode("latin-1"), encoding)[0]
            if encoding and isinstance(value, str)
            else cell_text(value)
        )

    read = pyreadstat.read_sav if kind == "SPSS" else pyreadstat.read_dta
    about = read(str(path), metadataonly=True, encoding=as_bytes)[1]
    limits.check_size(
        about.number_rows or 0, (about.number_rows or 0) * (about.number_columns or 0)
    )
    frame, about = read(
        str(path),
        row_limit=limits.MAX_ROWS + 1,
        encoding=as_bytes,
        disable_datetime_conversion=kind == "Stata",
    )
    for name, style in about.original_variable_types.items():
        if dated := re.match(r"%-?t?([dmcC])", style):
            start = np.datetime64("1960").astype(f"datetime64[{_STATA_UNITS[dated[1]]}]")
            frame[name] = [
                "" if count != count else str(start + int(count)) for count in frame[name]
            ]
    rows = collect(map(text, row) for row in [frame.columns, *frame.itertuples(index=False)])
    grid = Grid(rows, kind, questions=list(map(text, about.column_labels)), has_header=True)
    for name, pairs in about.variable_value_labels.items():
        grid.labels[text(name)] = {text(code): text(label).strip() for code, label in pairs.items()}
    if not (encoding or stated or all(cell.isascii() for row in rows for cell in row)):
        grid.notes.append(
            "The file does not state its encoding. If accents or quotes look wrong, give --encoding."
        )
    return grid
