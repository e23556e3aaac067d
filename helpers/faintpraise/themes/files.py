"""Read a user's dictionary: LIWC's .dic and .dicx, or a table of themes and words."""

import re
from pathlib import Path

from faintpraise.errors import InputError
from faintpraise.plumbing.decoding import decode
from faintpraise.reading import limits
from faintpraise.reading.formats import XLS, XLSX, read_grids
from faintpraise.reading.table import header_key, naming
from faintpraise.themes.dictionary import Dictionary

_MAX_BYTES = 20 * 2**20
_THEME = {"theme", "themes", "category", "categories"}
_WORD = {"word", "words", "term", "terms", "entry", "phrase", "dicterm", "pattern", "examplewords"}
_MARKED = {"x", "true", "t", "yes", "y", "✓", "✔"}
_UNMARKED = {
    "",
    "false",
    "f",
    "no",
    "n",
    "-",
    "–",
    "—",
    ".",
    "na",
    "n/a",
    "#n/a",
    "nan",
    "null",
    "none",
}
_BETWEEN_ENTRIES = re.compile(r"[;\r\n]|(?<!\d),|,(?!\d)")  # The comma in 1,000 parts nothing.

NumberedRows = list[tuple[int, list[str]]]
Line = tuple[int, list[str], list[str]]  # A line's number, its entries and their themes.
Contents = tuple[list[str], list[Line]]  # Every theme, and the lines.


def read_dictionary(path: Path, encoding: str | None = None) -> Dictionary:
    """A line is listed in `skipped` unless all its entries can be matched, which LIWC's conditional ones cannot."""
    with naming(path):
        limits.check_file(path, _MAX_BYTES)
        try:
            raw = path.read_bytes()
        except OSError as error:
            raise InputError(f"It cannot be opened: {error.strerror}.") from None
        text = "" if raw.startswith((XLSX, XLS)) else decode(raw, encoding)[0]
        all_themes, lines = _dic(text) if text.lstrip().startswith("%") else _table(path, encoding)
        dictionary = Dictionary(
            list(dict.fromkeys(all_themes)), "the user's own dictionary", exclusive=True
        )
        for number, entries, themes in lines:
            added = [entry for entry in entries if themes and dictionary.add(entry, themes)]
            dictionary.listed += [(number, entry) for entry in added]
            if not added or added != entries:
                dictionary.skipped.append(number)
        if not dictionary.listed:
            raise InputError(
                "It holds no usable entry. Each needs a theme, and a word or phrase with no punctuation but a final *."
            )
        return dictionary


def _dic(text: str) -> Contents:
    filled = [
        (number, line.strip())
        for number, line in enumerate(re.split(r"\r\n|\r|\n", text), 1)
        if line.strip()
    ]
    marks = [at for at, (_, line) in enumerate(filled) if line == "%"]
    if len(marks) < 2:
        raise InputError(
            "A .dic lists its numbered categories between two lines that hold only %. One is missing."
        )
    categories: dict[int, str] = {}
    for number, line in filled[marks[0] + 1 : marks[1]]:
        declared = re.fullmatch(r"(\d{1,9})\s+(\S.*)", line)
        if not declared or int(declared[1]) in categories:
            raise InputError(f"Line {number} should hold a new category number and its name.")
        categories[int(declared[1])] = " ".join(declared[2].split())
    lines = []
    for number, line in filled[marks[1] + 1 :]:
        entry, codes = _entry_and_codes(line)
        if not set(codes) <= set(categories):
            raise InputError(
                f"Line {number} uses a category number that is not declared between the % lines."
            )
        lines.append((number, [entry], [categories[code] for code in codes]))
    return list(categories.values()), lines


def _entry_and_codes(line: str) -> tuple[str, list[int]]:
    """A line's entry, and its category numbers. There are none where anything else follows, as a condition does."""
    # The clearest gap that the line has ends the entry: a tab, or several spaces, or a space before a number.
    gap = re.search(r"\t", line) or re.search(r"\s\s", line) or re.search(r"\s\d+(?!\S)", line)
    codes = line[gap.start() :].split() if gap else []
    if not gap or not all(re.fullmatch(r"\d{1,9}", code) for code in codes):
        return line, []
    return line[: gap.start()], [int(code) for code in codes]


def _table(path: Path, encoding: str | None) -> Contents:
    def known(row: list[str]) -> int:
        return len({header_key(cell) for cell in row} & (_THEME | _WORD))

    rows = [
        [cell.strip() for cell in row]
        for grid in read_grids(path, encoding, known)[:1]
        for row in grid.rows
    ]
    at = max(
        range(min(len(rows), limits.HEADER_WITHIN)), key=lambda i: (known(rows[i]), -i), default=0
    )
    header = rows[at] if rows else []
    word = next((place for place, name in enumerate(header) if header_key(name) in _WORD), None)
    theme = next((place for place, name in enumerate(header) if header_key(name) in _THEME), None)
    if word is None or len(header) < 2:
        raise InputError(
            "It is not a dictionary. Give a LIWC .dic or .dicx, or a table with the columns 'theme' and 'word'."
        )
    body = [
        (number, row + [""] * len(header))
        for number, row in enumerate(rows[at + 1 :], at + 2)
        if any(row)
    ]
    if theme is None:
        return _column_per_theme(header, body, word)
    return _row_per_theme(header, body, word, theme)


def _column_per_theme(header: list[str], body: NumberedRows, word: int) -> Contents:
    """LIWC's .dicx: a row per entry, with a mark under each of its themes."""
    columns = {place: name for place, name in enumerate(header) if name and name != header[word]}
    lines = []
    for number, row in body:
        if any(row[len(header) :]):
            raise InputError(
                f"Line {number} has more cells than the header. Put its entry in quotation marks."
            )
        themes = [name for place, name in columns.items() if _is_marked(row[place], number, place)]
        lines.append((number, [row[word]], themes))
    return list(columns.values()), lines


def _is_marked(cell: str, number: int, place: int) -> bool:
    mark = cell.casefold()
    if mark in _MARKED or mark in _UNMARKED:
        return mark in _MARKED
    if re.fullmatch(r"\d*[.,]?\d+(?:e[-+]?\d+)?", mark):
        return float(mark.replace(",", ".")) > 0
    raise InputError(
        f"Line {number} has a cell in column {place + 1} that is neither a mark (X, 1, TRUE) nor the lack of one "
        "(empty, 0, FALSE). Mend it, or remove the column if it is not a theme."
    )


def _row_per_theme(header: list[str], body: NumberedRows, word: int, theme: int) -> Contents:
    """A theme and one or more of its entries in each row."""
    lines = []
    for number, row in body:
        # A list that was typed without quotation marks runs on into further cells.
        cells = row[word:] if word == len(header) - 1 else [row[word]]
        entries = [
            entry for cell in cells for entry in _BETWEEN_ENTRIES.split(cell) if entry.strip()
        ]
        lines.append((number, entries, [row[theme]] if row[theme] else []))
    return [row[theme] for _, row in body if row[theme]], lines
