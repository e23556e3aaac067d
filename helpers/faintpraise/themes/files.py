"""Read a user's dictionary: LIWC's .dic and .dicx, or a table of themes and words."""

import os
import re
from pathlib import Path

from faintpraise.errors import InputError
from faintpraise.plumbing.decoding import decode
from faintpraise.reading import limits
from faintpraise.reading.formats import XLS, XLSX, read_grids
from faintpraise.reading.table import header_key, naming
from faintpraise.text.wordlists import sections
from faintpraise.themes.dictionary import Dictionary

_MAX_BYTES = 20 * 2**20
_ORIGIN = "the user's own dictionary"
_CELLS = sections("themes/files.txt")
_HEADINGS = {heading: role for role in ("theme", "word") for heading in _CELLS[role]}
# The clearest gap ends an entry. It is of no use where anything but numbers follows, as a condition
# does.
_DIC_LINE = r"""(?x)
    (?P<entry> (?> .*? (?=\t)               # up to a tab,
                 | .*? (?=\s\s)             # or several spaces,
                 | .*? (?=\s\d+(?!\S)) ))   # or a space before a number
    (?P<codes> (?:\s+\d{1,9})* )"""
# The comma in 1,000 parts nothing.
_BETWEEN_ENTRIES = r"[;\r\n]|(?<!\d),|,(?!\d)"

# The cells of each line, by its number.
Rows = dict[int, list[str]]


def load(path: str | os.PathLike[str], encoding: str | None = None) -> Dictionary:
    """Read a dictionary, and tell its form from what it holds.

    Args:
        path: A .dic, a .dicx, or a table with the columns "theme" and "word".
        encoding: That of a text file. By default it is detected.

    Returns:
        The dictionary. A line is in its `skipped` unless all of the line's entries can be matched,
        which LIWC's conditional ones cannot.

    Raises:
        InputError: If the file cannot be read, is damaged, or holds no usable entry.
    """
    path = Path(path)
    with naming(path):
        limits.check_file(path, _MAX_BYTES)
        try:
            raw = path.read_bytes()
        except OSError as error:
            raise InputError(f"It cannot be opened: {error.strerror}.") from None

        text = "" if raw.startswith((XLSX, XLS)) else decode(raw, encoding)[0]
        dictionary = _dic(text) if text.lstrip().startswith("%") else _table(path, encoding)
        if not dictionary.listed:
            raise InputError(
                "It holds no usable entry. Each needs a theme, and a word or phrase with no "
                "punctuation but a final *."
            )
        return dictionary


def _add_line(dictionary: Dictionary, number: int, entries: list[str], themes: list[str]) -> None:
    added = [entry for entry in entries if themes and dictionary.add(entry, themes)]
    dictionary.listed += [(number, entry) for entry in added]
    if not added or added != entries:
        dictionary.skipped.append(number)


def _dic(text: str) -> Dictionary:
    """LIWC's .dic: numbered categories between two lines of %, then entries with their numbers."""
    lines = [line.strip() for line in re.split(r"\r\n?|\n", text)]
    if lines.count("%") < 2:
        raise InputError(
            "A .dic lists its numbered categories between two lines that hold only %. "
            "One is missing."
        )
    start = lines.index("%") + 1
    end = lines.index("%", start)

    categories = {}
    for number, line in enumerate(lines[start:end], start + 1):
        declared = re.fullmatch(r"(\d{1,9})\s+(\S.*)", line)
        if declared and int(declared[1]) not in categories:
            categories[int(declared[1])] = " ".join(declared[2].split())
        elif line:
            raise InputError(f"Line {number} should hold a new category number and its name.")

    dictionary = Dictionary(categories.values(), _ORIGIN, exclusive=True)
    for number, line in enumerate(lines[end + 1 :], end + 2):
        parts = re.fullmatch(_DIC_LINE, line)
        if parts:
            try:
                themes = [categories[int(code)] for code in parts["codes"].split()]
            except KeyError:
                raise InputError(
                    f"Line {number} uses a category number that is not declared between the % "
                    "lines."
                ) from None
            _add_line(dictionary, number, [parts["entry"]], themes)
        elif line:
            dictionary.skipped.append(number)
    return dictionary


def _table(path: Path, encoding: str | None) -> Dictionary:
    rows = []
    for grid in read_grids(path, encoding, _known_headings)[:1]:
        rows = [list(map(str.strip, row)) for row in grid.rows]

    header = max(rows[: limits.HEADER_WITHIN], key=_known_headings, default=[])
    roles = [_HEADINGS.get(header_key(name)) for name in header]
    if "word" not in roles or len(header) < 2:
        raise InputError(
            "It is not a dictionary. Give a LIWC .dic or .dicx, or a table with the columns "
            "'theme' and 'word'."
        )

    start = rows.index(header) + 1
    padding = [""] * len(header)
    body = {number: row + padding for number, row in enumerate(rows[start:], start + 1) if any(row)}

    word = roles.index("word")
    if "theme" in roles:
        return _row_per_theme(header, body, word, roles.index("theme"))
    return _column_per_theme(header, body, word)


def _known_headings(row: list[str]) -> int:
    return len(set(map(header_key, row)).intersection(_HEADINGS))


def _column_per_theme(header: list[str], body: Rows, word: int) -> Dictionary:
    """LIWC's .dicx: a row per entry, with a mark under each of its themes."""
    columns = {place: name for place, name in enumerate(header) if name and name != header[word]}
    dictionary = Dictionary(columns.values(), _ORIGIN, exclusive=True)
    for number, row in body.items():
        if any(row[len(header) :]):
            raise InputError(
                f"Line {number} has more cells than the header. Put its entry in quotation marks."
            )
        themes = [name for place, name in columns.items() if _is_marked(row[place], number, place)]
        _add_line(dictionary, number, [row[word]], themes)
    return dictionary


def _is_marked(cell: str, number: int, place: int) -> bool:
    mark = cell.casefold()
    if re.fullmatch(r"\d*[.,]?\d+(?:e[-+]?\d+)?", mark):
        return float(mark.replace(",", ".")) > 0
    if mark and mark not in _CELLS["marked"] + _CELLS["unmarked"]:
        raise InputError(
            f"Line {number} has a cell in column {place + 1} that is neither a mark (X, 1, TRUE) "
            "nor the lack of one (empty, 0, FALSE). Mend it, or remove the column if it is not a "
            "theme."
        )
    return mark in _CELLS["marked"]


def _row_per_theme(header: list[str], body: Rows, word: int, theme: int) -> Dictionary:
    """A theme and one or more of its entries in each row."""
    themes = [row[theme] for row in body.values() if row[theme]]
    dictionary = Dictionary(themes, _ORIGIN, exclusive=True)
    for number, row in body.items():
        # A list that was typed without quotation marks runs on into further cells.
        typed = ";".join(row[word:]) if word == len(header) - 1 else row[word]
        entries = list(filter(str.strip, re.split(_BETWEEN_ENTRIES, typed)))
        _add_line(dictionary, number, entries, [row[theme]] if row[theme] else [])
    return dictionary
