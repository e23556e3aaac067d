"""The formats that store their columns' names: JSON, Parquet, SPSS and Stata."""

import json
import re
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from faintpraise.errors import InputError
from faintpraise.plumbing.decoding import decode
from faintpraise.reading import limits
from faintpraise.reading.grids import Grid, collect
from faintpraise.reading.values import cell_text

# SPSS states a file's encoding, and so does Stata from format 118 on.
_STATES_ITS_ENCODING = rb"\$FL|<stata_dta><header><release>(?:11[89]|12)"
# What Stata counts from 1960, by the letter after %t in a column's format.
_STATA_UNITS: dict = {"d": "D", "m": "M", "c": "ms", "C": "ms"}
_STATA_PERIODS = {"h": 2, "q": 4, "w": 52}  # In a year.


def read_json(text: str) -> Grid:
    """Read a list of objects, or an object on each line.

    Args:
        text: The whole file. Lines that begin with //, # or ``` are remarks.

    Returns:
        A grid with a column for every key that any object has.

    Raises:
        InputError: It is not valid JSON, holds anything but objects, or is too large.
    """
    text = re.sub(r"(?m)^(?://|#|```)[^\r\n]*", "", text)
    if text.lstrip().startswith("["):
        records = _parse_json(text)
    else:
        lines = re.split(r"\r\n|\r|\n", text)
        limits.check_size(sum(map(bool, lines)))
        records = [_parse_json(line, above) for above, line in enumerate(lines) if line.strip()]
    if not all(isinstance(record, dict) for record in records):
        raise InputError("Each JSON record must be an object with one key per column.")

    names = dict.fromkeys(chain(*records))
    rows = collect(chain([names], (map(record.get, names) for record in records)))
    # JSON can hold half of an emoji, which could never be written to a file again.
    rows = [[cell.encode(errors="replace").decode() for cell in row] for row in rows]
    return Grid(rows, "JSON", has_header=True)


def _parse_json(text: str, lines_above: int = 0) -> Any:
    try:
        return json.loads(text, parse_int=str, parse_constant=lambda _: None)
    except json.JSONDecodeError as error:
        raise InputError(
            f"Line {lines_above + error.lineno} is not valid JSON. Mend it, or export again."
        ) from None


def read_parquet(path: Path, encoding: str | None) -> Grid:
    """Read a Parquet file.

    Args:
        path: The file.
        encoding: That of any column of bytes. The default is UTF-8.

    Returns:
        Its grid.

    Raises:
        InputError: It is too large, or its bytes are not text.
    """
    from pyarrow import parquet

    def text(value: Any) -> Any:
        return decode(value, encoding or "utf-8")[0] if isinstance(value, bytes) else value

    with parquet.ParquetFile(path) as source:
        size = source.metadata
        limits.check_size(size.num_rows, size.num_rows * size.num_columns)
        table = source.read()
    columns = [map(text, column.to_pylist()) for column in table.columns]
    rows = collect([table.column_names, *zip(*columns, strict=True)])
    return Grid(rows, "Parquet", has_header=True)


def _period(count: float, unit: str) -> str:
    """Stata's count of quarters, halves or weeks, as Stata shows it: 240 quarters are 2020q1."""
    if pd.isna(count):
        return ""
    years, period = divmod(int(count), _STATA_PERIODS[unit])
    return f"{1960 + years}{unit}{period + 1}"


def read_labelled(path: Path, encoding: str | None, start: bytes) -> Grid:
    """Read an SPSS or Stata file.

    Args:
        path: The file.
        encoding: The encoding, in place of any that the file states.
        start: Its first bytes, which tell the program and its version.

    Returns:
        A grid of the stored codes, with their labels and the columns' questions.

    Raises:
        InputError: It is too large, or not in that encoding.
    """
    import pyreadstat

    # pyreadstat has its own names for encodings. Latin-1 hands over the bytes as they are, for
    # Python to decode.
    as_bytes = "ISO-8859-1" if encoding else None

    def text(value: Any) -> str:
        if encoding and isinstance(value, str):
            return decode(value.encode("latin-1"), encoding)[0]
        return cell_text(value)

    if start.startswith(b"$FL"):
        kind = "SPSS"
        read = pyreadstat.read_sav
    else:
        kind = "Stata"
        read = partial(pyreadstat.read_dta, disable_datetime_conversion=True)

    _, about = read(str(path), encoding=as_bytes, metadataonly=True)
    length = about.number_rows or 0
    limits.check_size(length, length * len(about.column_names))
    frame, about = read(str(path), encoding=as_bytes, row_limit=limits.MAX_ROWS + 1)

    # pyreadstat would convert only some of Stata's formats for dates.
    for name, style in about.original_variable_types.items():
        dated = re.match(r"%-?t?([dmcC])", style)
        if dated:
            epoch = np.datetime64("1960", _STATA_UNITS[dated[1]])
            frame[name] = [
                "" if pd.isna(count) else str(epoch + int(count)) for count in frame[name]
            ]
        if re.match(r"%-?t[qhw]", style):
            frame[name] = [_period(count, style.lstrip("%-t")[0]) for count in frame[name]]

    rows = collect(map(text, row) for row in [frame.columns, *frame.itertuples(index=False)])
    grid = Grid(rows, kind, has_header=True, questions=list(map(text, about.column_labels)))
    for name, pairs in about.variable_value_labels.items():
        grid.labels[text(name)] = {text(code): text(label).strip() for code, label in pairs.items()}

    is_certain = encoding or re.match(_STATES_ITS_ENCODING, start)
    if not is_certain and not all(map(str.isascii, chain(*rows))):
        grid.notes.append(
            "The file does not state its encoding. If accents or quotes look wrong, give "
            "--encoding."
        )
    return grid
