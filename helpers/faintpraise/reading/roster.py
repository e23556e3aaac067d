"""A roster of demographics and names, to join to the evaluations."""

import re
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from faintpraise.errors import InputError
from faintpraise.reading import by, ids
from faintpraise.reading.cells import Column, read_column
from faintpraise.reading.table import Table, naming, read_table
from faintpraise.reading.where import Condition, selected
from faintpraise.settings import Settings

_GARBLED = re.compile("ï»¿|Ôªø|[ÃÄÅ][\x80-\xbf‰–œ‡™‚]|â€|√[©®º§∂°≠≥±ß]")  # UTF-8, seen in a Windows or Mac code page.


@dataclass(frozen=True)
class Roster:
    """`keys` holds the id, as ids are matched, of each row that counts."""

    table: Table
    keys: pd.Series

    def has(self, name: str) -> bool:
        return self.table.find(name) is not None

    def values(self, column: Column) -> pd.Series:
        """One of its columns, indexed by id. A subject who is listed twice has two entries."""
        return column.text[self.keys.index].set_axis(self.keys)


def read_roster(settings: Settings) -> Roster | None:
    if settings.roster is None:
        return None
    if settings.subject is None:
        raise InputError("--roster needs --subject, the column that both files share.")
    with naming(settings.roster):
        wanted = [settings.subject, *settings.group, *settings.names, *settings.adjust, *by.columns(settings)]
        table = read_table(Path(settings.roster), wanted, encoding=settings.encoding, mac=False)
        if settings.encoding:
            _refuse_garbled(table)
        column = read_column(settings.subject, table.column(settings.subject), table.codes(settings.subject))
        keys = ids.keys(ids.read_ids(column))
        keys = keys[keys != ""]
        # A roster may list a person once a year, say. Then --where chooses among their rows.
        if where := [one for one in settings.where if table.find(Condition.parse(one).column) is not None]:

            def cells(name: str) -> pd.Series:
                return read_column(name, table.column(name), table.codes(name), settings.missing, own_numbers=True).text

            chosen = selected(where, cells, settings)[keys.index]
            keys = keys[chosen | ~chosen.groupby(keys).transform("any")]
        return Roster(table, keys)


def _refuse_garbled(table: Table) -> None:
    """A garbled name would not be masked."""
    if _GARBLED.search("\n".join([*table.names, *table.cells.to_numpy().ravel()])):
        raise InputError(
            "Its accents are garbled, because --encoding applies to it too. Save both files in one encoding."
        )
