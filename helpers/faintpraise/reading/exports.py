"""Several exports as one table. The report calls them File 1, File 2 and so on, since a file's name can be anything."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import permutations
from pathlib import Path

import pandas as pd

from faintpraise.errors import ROWS_PER_FILE, InputError
from faintpraise.reading import dates, limits
from faintpraise.reading.levels import level_key
from faintpraise.reading.table import Table, naming, read_table
from faintpraise.reading.values import NUMBER, by_value
from faintpraise.settings import Settings

_FILE = "file"
_OFF_SCALE_SHARE, _OFF_SCALE_ROWS = 0.05, 8  # Of one file's ratings, and as many as another would have had by chance.
_TURNED_ROWS, _SHARED_LABELS = 30, 0.25
_CHANGED = (
    "so its scale seems to have changed. Study the exports apart, or convert one. If the scale is the same, list all "
    "of it with --levels."
)


@contextmanager
def opened(settings: Settings, wanted: Sequence[str] = ()) -> Iterator[Table]:
    """The study's table. Any error in reading it, or in using it, names its file."""
    tables = []
    for path in settings.files:
        with naming(path):
            tables.append(read_table(Path(path), wanted, sheet=settings.sheet, encoding=settings.encoding))
    if len(tables) == 1:
        with naming(settings.files[0]):
            yield tables[0]
        return
    names = {f"File {number}": Path(path).name for number, path in enumerate(settings.files, 1)}
    try:
        yield _stacked(tables, wanted, settings)
    except InputError as error:
        message, named = re.subn(r"File \d+", lambda found: names.get(found[0], found[0]), str(error))
        raise InputError(message if named else f"{', '.join(names.values())}: {message}") from None


def _stacked(tables: list[Table], wanted: Sequence[str], settings: Settings) -> Table:
    whole = Table(pd.DataFrame(), [], "; ".join(dict.fromkeys(table.kind for table in tables)))
    wanted = [*wanted, *(name.removesuffix(":year") for name in wanted)]
    needed = [name for name in wanted if any(table.find(name) is not None for table in tables)]
    parts, numbered = [], not any(table.find(_FILE) is not None for table in tables)
    for number, table in enumerate(tables, 1):
        with naming(f"File {number}"):
            for name in needed:
                if name not in settings.ignore:
                    table.codes(name)
            part = _in_place(table, whole, needed)
        start = number * ROWS_PER_FILE
        parts.append(part.set_axis(start + part.index))
        for row, width in table.short_rows.items():
            whole.short_rows[start + row] = 1 if width == 1 else min(part.columns[width:], default=len(whole.names))
        whole.notes += [f"In File {number}: {note}" for note in table.notes]
    whole.cells = pd.concat(parts).reindex(columns=range(len(whole.names))).fillna("").astype(object)
    limits.check_size(len(whole.cells), whole.cells.size, spare=0)
    for name in filter(None, [settings.subject, settings.assessor]):
        _restore_zeros(whole, name)
    for name in () if settings.levels else settings.ratings:
        _require_same_labels(whole, name)
    if numbered:
        whole.cells[len(whole.names)] = [f"File {number}" for number in file_of(whole.cells)]
        whole.names.append(_FILE)
    elif _FILE in map(str.lower, settings.by):
        whole.notes.append(f"--by {_FILE} compares the table's own column of that name, and not the exports.")
    return whole


def _in_place(table: Table, whole: Table, needed: Sequence[str]) -> pd.DataFrame:
    """The table's cells under the numbers of the whole's columns, which gains those that it lacks."""
    chosen = {table.find(name): whole.find(name) for name in needed if whole.find(name) is not None}
    earlier, cells = Table(whole.cells, list(whole.names), "", list(whole.questions)), {}
    for own, (name, question) in enumerate(table.titles()):
        place = chosen.get(own)
        with suppress(InputError):  # An unused name that is given twice matches nothing.
            place = earlier.find(name) if place is None else place
        if place is None or place in cells or (own not in chosen and place in chosen.values()):
            place = len(whole.names)
            whole.names.append(name)
            whole.questions.append(question)
        # Two programs can number the same labels differently, and a CSV may have either.
        labels = whole.labels[whole.names[place]] = whole.labels.get(whole.names[place]) or table.labels.get(name, {})
        cells[place] = table.cells[own]
        if labels != table.labels.get(name, {}):
            cells[place] = table.labelled(cells[place]).replace({label: code for code, label in labels.items()})
    return pd.DataFrame(cells)


def _restore_zeros(whole: Table, name: str) -> None:
    """A spreadsheet saves the id 007 as 7. They are one person, unless a single export has both."""
    if (place := whole.find(name)) is None:
        return
    ids = whole.cells[place][whole.cells[place].str.isdecimal()]
    bare = ids.str.lstrip("0")
    if ids.nunique() > bare.nunique() and ids.groupby([bare, file_of(ids)]).nunique().max() == 1:
        whole.cells.loc[ids.index, place] = ids.groupby(bare).transform("min")
        whole.notes.append(f"In '{name}', ids that lost their leading zeros in one export were given them back.")


def _require_same_labels(whole: Table, name: str) -> None:
    """Every number counts as one label here. `require_one_scale` compares those, once they are read."""
    if (place := whole.find(name)) is None:
        return
    labels = by_value(whole.cells[place], lambda cell: "0" if re.match(r"-?\d", cell) else level_key(cell))
    files = dict(list(labels[labels != ""].groupby(file_of(labels))))
    for one, other in permutations(files, 2):
        if files[one].isin(files[other]).mean() < _SHARED_LABELS:
            raise InputError(f"The rating '{name}' has other labels in File {one} than in File {other}, {_CHANGED}")


def file_of(rows: pd.DataFrame | pd.Series) -> pd.Series:
    """1, 2, ... for the rows of several exports, and 0 for those of one."""
    return rows.index.to_series() // ROWS_PER_FILE


def overlap(table: Table, comments: pd.Series, settings: Settings) -> pd.Series:
    """Which of these comments' rows an earlier export has too, in every column that all of them fill.

    Without ids, two people can both be given "Good job" and a 3. Where that happens, only long comments are copies.
    """
    files = file_of(comments)
    if files.nunique() < 2 or settings.duplicates == "keep":
        return pd.Series(False, comments.index)
    cells = table.cells.loc[comments.index]
    shared = [
        _plainly(table.labelled(column), settings)
        for _, column in cells.items()
        if (column != "").groupby(files).any().all() and not column.str.fullmatch(r"File \d+").all()
    ]
    rows = files.groupby([comments, *shared])
    certain = settings.subject or settings.duplicates == "drop" or rows.size().eq(rows.nunique()).all()
    return (files > rows.transform("min")) & (bool(certain) | (comments.str.count(" ") >= 7))


def _plainly(cells: pd.Series, settings: Settings) -> pd.Series:
    """Without what differs between formats: 4.0 is 4, and 1/2/24 a day."""
    with suppress(InputError):
        if dates.looks_like_dates(cells):
            return dates.read_dates(cells, "", settings.date_order).astype(str).fillna("")

    def plain(cell: str) -> str:
        if NUMBER.fullmatch(cell):
            return re.sub(r"(\.\d*?)0+$", r"\1", cell.replace(",", ".")).removesuffix(".")
        return " ".join(cell.casefold().split())

    return by_value(cells, plain)


def require_one_scale(ratings: pd.Series, name: str) -> None:
    """Stop where one export has many ratings beyond another's ends, or leans clearly to the other end."""
    files = dict(list(ratings.dropna().groupby(file_of(ratings))))
    for pair in permutations(files, 2):
        one, other = (files[number] for number in pair)
        rows, beyond = min(len(one), len(other)), 1 - one.between(other.min(), other.max()).mean()
        middle, clearly = (ratings.min() + ratings.max()) / 2, (one.std() + other.std()) / 4
        turned = rows >= _TURNED_ROWS and one.mean() + clearly < middle < other.mean() - clearly
        if turned or (beyond >= _OFF_SCALE_SHARE and beyond * rows >= _OFF_SCALE_ROWS):
            first, second = (_range_of(files[number], number) for number in sorted(pair))
            raise InputError(f"The rating '{name}' runs {first}, but {second}, {_CHANGED}")


def _range_of(ratings: pd.Series, number: int) -> str:
    return f"from {ratings.min():g} to {ratings.max():g} in File {number} (mean {ratings.mean():.1f})"
