"""Read a user's dictionary: LIWC's .dic and .dicx, or a table of themes and words."""

import re
from pathlib import Path

from faintpraise.decoding import decode
from faintpraise.errors import InputError
from faintpraise.reading import limits
from faintpraise.reading.formats import XLS, XLSX, read_grids
from faintpraise.reading.table import header_key, naming
from faintpraise.themes.dictionary import Dictionary

_MAX_BYTES = 20 * 2**20
_THEME = {"theme", "themes", "category", "categories"}
_WORD = {"word", "words", "term", "terms", "entry", "phrase", "dicterm", "pattern", "examplewords"}
_ORIGIN = "the user's own dictionary"


def read_dictionary(path: Path) -> Dictionary:
    """Entries that cannot be matched, such as LIWC's conditional ones, are listed by line in `skipped`."""
    with naming(path):
        limits.check_file(path, _MAX_BYTES)
        try:
            raw = path.read_bytes()
        except OSError as error:
            raise InputError(f"It cannot be opened: {error.strerror}.") from None
        text = "" if raw.startswith((XLSX, XLS)) else decode(raw)[0]
        dictionary = _dic(text) if text.lstrip().startswith("%") else _table(path)
        if dictionary.empty:
            raise InputError("It holds no usable entry. Each needs a word and at least one theme.")
        return dictionary


def _dic(text: str) -> Dictionary:
    lines = [line.strip() for line in re.split(r"\r\n|\r|\n", text)]
    marks = [number for number, line in enumerate(lines) if line == "%"]
    if len(marks) < 2:
        raise InputError("A .dic lists its numbered categories between two lines that hold only %. One is missing.")
    categories: dict[int, str] = {}
    for number in range(marks[0] + 1, marks[1]):
        if lines[number]:
            found = re.fullmatch(r"(\d{1,9})\s+(\S.*)", lines[number])
            if not found or int(found[1]) in categories:
                raise InputError(f"Line {number + 1} should hold a new category number and its name.")
            categories[int(found[1])] = " ".join(found[2].split())
    dictionary = Dictionary(list(dict.fromkeys(categories.values())), _ORIGIN)
    for number, line in enumerate(lines[marks[1] + 1 :], marks[1] + 2):
        parts = line.split()
        cut = len(parts)
        while cut > 1 and re.fullmatch(r"\d{1,9}", parts[cut - 1]):
            cut -= 1
        entry, codes = " ".join(parts[:cut]), [int(part) for part in parts[cut:]]
        conditional = re.search(r"[<>()]|\d/\d", entry)
        if not conditional and not set(codes) <= set(categories):
            raise InputError(f"Line {number} uses a category number that is not declared between the % lines.")
        if parts and (conditional or not codes or not dictionary.add(entry, [categories[code] for code in codes])):
            dictionary.skipped.append(number)
    return dictionary


def _table(path: Path) -> Dictionary:
    def known(row: list[str]) -> int:
        return len({header_key(cell) for cell in row} & (_THEME | _WORD))

    rows = [row for grid in read_grids(path, None, known)[:1] for row in grid.rows]
    at = max(range(min(len(rows), limits.HEADER_WITHIN)), key=lambda i: (known(rows[i]), -i), default=0)
    header = [cell.strip() for cell in rows[at]] if rows else []
    word = next((place for place, name in enumerate(header) if header_key(name) in _WORD), None)
    theme = next((place for place, name in enumerate(header) if header_key(name) in _THEME), None)
    if word is None or len(header) < 2:
        raise InputError(
            "It is not a dictionary. Give a LIWC .dic or .dicx, or a table with the columns 'theme' and 'word'."
        )
    dictionary = Dictionary([name for name in dict.fromkeys(header) if name and name != header[word]], _ORIGIN)
    if theme is not None:
        dictionary.themes = []
    for number, cells in enumerate(rows[at + 1 :], at + 2):
        row = [cell.strip() for cell in cells] + [""] * len(header)
        if theme is None:
            marked = zip(header, row, strict=False)
            themes = [name for name, mark in marked if name in dictionary.themes and mark not in ("", "0")]
            entries = [row[word]]
        else:
            themes, entries = [row[theme]] * bool(row[theme]), re.split(r"[,;]", row[word])
            entries += row[len(header) :] * (word == len(header) - 1)
            dictionary.themes += [name for name in themes if name not in dictionary.themes]
        added = [
            themes and not re.search(r"[<>()]", one) and dictionary.add(one, themes) for one in entries if one.strip()
        ]
        if any(row) and not (added and all(added)):
            dictionary.skipped.append(number)
    return dictionary
