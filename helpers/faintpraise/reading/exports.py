"""Several exports as one table. The report calls them File 1, File 2 and so on, since a file's name can be anything."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import permutations
from pathlib import Path

import pandas as pd

from faintpraise.errors import ROWS_PER_FILE, InputError, rows_named
from faintpraise.reading import limits
from faintpraise.reading.levels import level_key
from faintpraise.reading.table import Table, naming, read_table
from faintpraise.reading.values import by_value
from faintpraise.settings import Settings

_OFF_SCALE_SHARE, _OFF_SCALE_ROWS = (
    0.05,
    8,
)  # Of one file's ratings, and as many as another would have had by chance.
_TURNED_ROWS, _SHARED_LABELS = 30, 0.25
_CHANGED = (
    "so its scale seems to have changed. Study the exports apart, or convert one. If the scale is the same, list all "
    "of it with --levels."
)


@contextmanager
def opened(settings: Settings, wanted: Sequence[str] = ()) -> Iterator[Table]:
    """The study's table. Any error in reading it, or in using it, names its file."""
    tables = [_read(Path(path), wanted, settings) for path in settings.data]
    if len(tables) == 1:
        with naming(settings.data[0]):
            yield tables[0]
        return
    names = {f"File {number}": Path(path).name for number, path in enumerate(settings.data, 1)}
    try:
        yield _stacked(tables, wanted, settings)
    except InputError as error:
        message, named = re.subn(r"File \d+", lambda file: names.get(file[0], file[0]), str(error))
        raise InputError(message if named else f"{', '.join(names.values())}: {message}") from None


def file_of(rows: pd.DataFrame | pd.Series) -> pd.Series:
    """1, 2, ... for the rows of several exports, and 0 for those of one."""
    return rows.index.to_series() // ROWS_PER_FILE


def _read(path: Path, wanted: Sequence[str], settings: Settings) -> Table:
    """A row may lack its last cells, if they come after the rating and the groups."""
    with naming(path):
        table = read_table(path, wanted, sheet=settings.sheet, encoding=settings.encoding)
        needed = [
            table.find(name) or 0 for name in [*(settings.rating or settings.text), *settings.group]
        ]
        if wanted and (
            short := [row for row, width in table.short_rows.items() if width <= max(1, *needed)]
        ):
            raise InputError(
                f"There are too few cells in {rows_named(short)}. The file is cut short, or a comment with a line "
                "break lacks quotation marks: mend it, or export as xlsx."
            )
    return table


def _stacked(tables: list[Table], wanted: Sequence[str], settings: Settings) -> Table:
    whole, parts = (
        Table(pd.DataFrame(), [], "; ".join(dict.fromkeys(table.kind for table in tables))),
        [],
    )
    wanted = [*wanted, *(name.removesuffix(":year") for name in wanted)]
    needed = [
        name
        for name in wanted
        if name not in settings.ignore and any(table.has(name) for table in tables)
    ]
    for number, table in enumerate(tables, 1):
        with naming(f"File {number}"):
            parts.append(
                _in_place(table, whole, needed).set_axis(number * ROWS_PER_FILE + table.cells.index)
            )
        whole.notes += [f"In File {number}: {note}" for note in table.notes]
    whole.cells = pd.concat(parts).sort_index(axis=1).fillna("").astype(object)
    limits.check_size(len(whole.cells), whole.cells.size, spare=0)
    for name in filter(whole.has, [settings.subject or "", settings.assessor or ""]):
        _restore_zeros(whole, name)
    for name in filter(whole.has, () if settings.levels else settings.rating):
        _require_same_labels(whole.codes(name), name)
    if not any(table.has("file") for table in tables):
        whole.cells[len(whole.names)] = [f"File {number}" for number in file_of(whole.cells)]
        whole.names.append("file")
    elif "file" in map(str.lower, settings.by):
        whole.notes.append(
            "--by file compares the table's own column of that name, and not the exports."
        )
    return whole


def _in_place(table: Table, whole: Table, needed: Sequence[str]) -> pd.DataFrame:
    """The table's cells under the numbers of the whole's columns, which gains those that it lacks."""
    places: dict[int, int] = {}
    by_option = [(name, table.codes(name).name) for name in needed]
    for name, own in [*by_option, *zip(table.names, table.cells, strict=True)]:
        with suppress(InputError):  # An unused name that is given twice matches nothing.
            if (place := whole.find(name)) is not None and place not in places.values():
                places.setdefault(own, place)
    cells = {}
    for own, (name, question) in enumerate(table.titles()):
        if own not in places:
            places[own] = len(whole.names)
            whole.names.append(name)
            whole.questions.append(question)
        place, heading = places[own], whole.names[places[own]]
        # Two programs can number the same labels differently, and a CSV may have either.
        labels = whole.labels[heading] = whole.labels.get(heading) or table.labels.get(name, {})
        cells[place] = table.cells[own]
        if labels != table.labels.get(name, {}):
            cells[place] = table.labelled(cells[place]).replace(
                {label: code for code, label in labels.items()}
            )
    return pd.DataFrame(cells)


def _restore_zeros(whole: Table, name: str) -> None:
    """A spreadsheet saves the id 007 as 7. They are one person, unless a single export has both."""
    ids = whole.codes(name)[whole.codes(name).str.isdecimal()]
    bare = ids.str.lstrip("0")
    if ids.nunique() > bare.nunique() and ids.groupby([bare, file_of(ids)]).nunique().max() == 1:
        whole.cells.loc[ids.index, ids.name] = ids.groupby(bare).transform("min")
        whole.notes.append(
            f"In '{name}', ids that lost their leading zeros in one export were given them back."
        )


def _require_same_labels(cells: pd.Series, name: str) -> None:
    """Every number counts as one label here. `require_one_scale` compares those, once they are read."""
    labels = by_value(cells, lambda cell: "0" if re.match(r"-?\d", cell) else level_key(cell))
    for (first, these), (second, those) in permutations(
        labels[labels != ""].groupby(file_of(labels)), 2
    ):
        if these.isin(those).mean() < _SHARED_LABELS:
            raise InputError(
                f"The rating '{name}' has other labels in File {first} than in File {second}, {_CHANGED}"
            )


def require_one_scale(ratings: pd.Series, name: str) -> None:
    """Stop where one export has many ratings beyond another's ends, or leans clearly to the other end."""
    for (first, these), (second, those) in permutations(
        ratings.dropna().groupby(file_of(ratings)), 2
    ):
        rows, beyond = (
            min(len(these), len(those)),
            1 - these.between(those.min(), those.max()).mean(),
        )
        middle, clearly = (ratings.min() + ratings.max()) / 2, (these.std() + those.std()) / 4
        turned = rows >= _TURNED_ROWS and these.mean() + clearly < middle < those.mean() - clearly
        if turned or (beyond >= _OFF_SCALE_SHARE and beyond * rows >= _OFF_SCALE_ROWS):
            spans = (
                f"from {own.min():g} to {own.max():g} in File {file} (mean {own.mean():.1f})"
                for file, own in sorted({first: these, second: those}.items())
            )
            raise InputError(f"The rating '{name}' runs {', but '.join(spans)}, {_CHANGED}")
