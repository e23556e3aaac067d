"""Open a file as grids of text. The format is told from the content, since extensions often lie."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from faintpraise.errors import InputError
from faintpraise.plumbing.decoding import decode
from faintpraise.reading import delimited, limits, records, workbooks
from faintpraise.reading.grids import Grid, Known

# How the files begin.
XLSX = b"PK\x03\x04"
XLS = b"\xd0\xcf\x11\xe0"
_SPSS_OR_STATA = rb"\$FL[23]|<stata_dta>|[\x68-\x73][\x01\x02]\x01"
_COMPRESSED = rb"\x1f\x8b|7z\xbc\xaf|\xfd7zXZ|BZh9|Rar!"
_DOCUMENT = rb"%PDF|\{\\rtf"
_WEB_PAGE = r"(?is)(?=<).*<(?:table|html|!doctype|\?xml)"
_JSON = r'(?:(?://|#|```).*\s+)*+(?:\[\s*)?\{\s*["}]'


def read_grids(path: Path, encoding: str | None, known: Known, mac: bool = True) -> list[Grid]:
    """Read a file of any format.

    Args:
        path: The file.
        encoding: What the user gave as --encoding.
        known: Counts the wanted names in a row, which helps to find the separator.
        mac: Whether text could be in Mac Roman. See `decode`.

    Returns:
        A grid for each visible worksheet or table.

    Raises:
        InputError: It is no table, is too large, or cannot be read.
    """
    limits.check_file(path)
    with _without_library_errors():
        with path.open("rb") as stream:
            start = stream.read(40)

        if start.startswith(XLSX):
            return _read_xlsx(path, path.stat().st_mtime_ns)
        if start.startswith(XLS):
            return workbooks.read_xls(path, encoding)
        if start.startswith(b"PAR1"):
            return [records.read_parquet(path, encoding)]
        if re.match(_SPSS_OR_STATA, start):
            return [records.read_labelled(path, encoding, start)]
        if re.match(_COMPRESSED, start):
            raise InputError("It is compressed. Unzip it, and give the table that is inside.")
        if re.match(_DOCUMENT, start):
            raise InputError(limits.A_DOCUMENT)

        text, used = decode(path.read_bytes(), encoding, mac=mac)
        grids = _from_text(text, used, known)

    if not encoding and not re.match("utf-8|ascii", used):
        for grid in grids:
            grid.notes.append(
                f"The text was read as {used}. If accents or quotes look wrong, give --encoding, "
                "such as mac_roman. If only some do, the file mixes encodings: export it again as "
                "UTF-8."
            )
    return grids


@contextmanager
def _without_library_errors() -> Iterator[None]:
    """Libraries' own errors and warnings can quote a cell, so none of them gets out."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (InputError, MemoryError, ImportError):
        raise
    except PermissionError:
        raise InputError(
            "It cannot be opened: permission was denied. Close it in other programs."
        ) from None
    except Exception:
        raise InputError(
            "It is damaged, password-protected, or in a format that cannot be read. Save it again "
            "as CSV or xlsx."
        ) from None


def _from_text(text: str, encoding: str, known: Known) -> list[Grid]:
    opening = text[:4096].lstrip()
    if (
        opening.startswith("<")
        and "urn:schemas-microsoft-com:office:spreadsheet" in opening
        and ("<html" not in opening.lower())
    ):
        raise InputError(
            "It is a workbook in Excel 2003's XML format, which is not read. Open it in a "
            "spreadsheet program, and save it as xlsx."
        )
    if re.match(_WEB_PAGE, opening):
        return workbooks.read_html(text)
    if re.match(_JSON, opening):
        return [records.read_json(text)]

    separator, text = delimited.find_separator(text, known)
    kind = f"{encoding} text separated by {delimited.SEPARATORS.get(separator, 'a sign')}"
    return [Grid(delimited.split(text, separator), kind, ragged=True)]


def _read_xlsx(path: Path, _edited: int) -> list[Grid]:
    """The time of the last edit is there for `remember_workbooks`, to tell a stale copy."""
    return workbooks.read_xlsx(path)


def remember_workbooks() -> None:
    """Trade memory for time, in a process that reads its workbooks at each change of an option."""
    global _read_xlsx
    _read_xlsx = lru_cache(16)(_read_xlsx)
