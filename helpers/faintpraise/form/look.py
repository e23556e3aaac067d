"""What the chosen files show before any question about their columns is answered."""

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import combinations
from pathlib import Path

import pandas as pd

from faintpraise import simulate
from faintpraise.errors import Advice, InputError
from faintpraise.form import desk
from faintpraise.guessing import suggest
from faintpraise.reading import exports, order
from faintpraise.reading.letters import folder
from faintpraise.reading.repeats import SPACES_IN_A_LONG_COMMENT
from faintpraise.reading.table import Book, Table
from faintpraise.settings import Settings, Texts

# The options that decide which table there is, and so which columns can be chosen.
LAYOUT = ("data", "sheet", "encoding", "question", "duplicates", "roster", "roster_sheet")
_FIRST_ROWS = 5
_FEWEST_SHARED = 10
_MOST_SHARED = 0.7


class Look:
    """The table and the roster, as reading understands them.

    Args:
        settings: They say how to open the files.

    Attributes:
        top: The table's first rows.
        rows: How many it has in all.
        columns: The distinct values of each column, the roster's included.
        suggestion: The guesses. Under unusual headings there are none, but columns can be chosen.
        dated: The whole columns by which several exports can be ordered.
        likeness: The stop, if two exports share most of their long texts.

    Raises:
        InputError: A file cannot be read.
    """

    def __init__(self, settings: Settings) -> None:
        settings = folder.with_guesses(settings)
        self.suggestion = suggest.Suggestion(settings, [], [], [])
        self.dated = {}
        self.likeness = ""
        if settings.demo:
            demo = simulate.study().astype(str)
            table = Table(pd.DataFrame(demo.to_numpy(object), demo.index + 2), list(demo), "")
        else:
            table = exports.whole_table(settings)

        roster = suggest.roster_for(table, settings)
        self.columns = _distinct(roster) | _distinct(table)
        self.rows = len(table.cells)
        self.top = replace(table, cells=table.cells.head(_FIRST_ROWS))
        if settings.data:
            with suppress(InputError):
                self.suggestion = suggest.suggest_for(table, roster, settings)
        if len(settings.data) > 1:
            self.dated = order.dated_columns(table)
            self.likeness = _likeness(table.cells, settings.data)


def look_at(settings: Settings) -> Look:
    """Open a study's files, unless that was done lately and they have not been edited since.

    Args:
        settings: The form's answers.

    Returns:
        What they show.

    Raises:
        InputError: A file cannot be read.
    """
    stamps = tuple(map(desk.stamp, filter(None, [*settings.data, settings.roster])))
    try:
        return _remembered(Settings(**{name: getattr(settings, name) for name in LAYOUT}), stamps)
    except InputError:
        # The other answers may settle it, as a filter does that leaves one question.
        return _remembered(settings, stamps)


@lru_cache(4)
def _remembered(settings: Settings, _stamps: tuple) -> Look:
    return Look(settings)


def sheets_of(paths: Texts) -> list[str]:
    """List the worksheets that can be chosen.

    Args:
        paths: Files of any kind, which need not be readable.

    Returns:
        The names of the workbooks' visible sheets.
    """
    names: list[str] = []
    for path in paths:
        if Path(path).suffix.lower().startswith(".xls"):
            names += _sheet_names(path, desk.stamp(path))
    return list(dict.fromkeys(names))


@lru_cache(16)
def _sheet_names(path: str, _stamp: object) -> list[str]:
    with suppress(InputError):
        return list(filter(None, Book(Path(path)).names.values()))
    return []


def _distinct(table: Table) -> dict[str, pd.Series]:
    columns = {name: table.labelled(table.cells[place]) for place, name in enumerate(table.names)}
    return {name: cells[cells != ""].drop_duplicates() for name, cells in columns.items() if name}


def _likeness(cells: pd.DataFrame, paths: Texts) -> str:
    """The stop at two exports that hold nearly the same comments, whatever the files are called.

    The command stops only where it is sure of a corrected copy. On the form, a file that was meant
    to replace another is easily added to it, so a likeness is enough.
    """
    texts = {}
    for number, rows in cells.groupby(exports.file_of(cells)):
        texts[paths[number - 1]] = {
            text for text in rows.to_numpy().flat if text.count(" ") >= SPACES_IN_A_LONG_COMMENT
        }

    for (one, these), (other, those) in combinations(texts.items(), 2):
        if len(these & those) >= max(_FEWEST_SHARED, _MOST_SHARED * len(these | those)):
            return Advice(
                f"{Path(one).name} and {Path(other).name} hold nearly the same comments, so a row "
                "that was corrected in one would count twice. Choose ",
                {"data": [path for path in paths if path != one]},
                " or ",
                {"data": [path for path in paths if path != other]},
                ", or keep both and drop only the rows that are equal: ",
                {"duplicates": ["drop"]},
            )
    return ""
