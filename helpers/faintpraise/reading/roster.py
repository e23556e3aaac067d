"""Join a roster of demographics and names to the evaluations."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from faintpraise.errors import InputError
from faintpraise.reading.table import Table, naming, read_table
from faintpraise.settings import Settings


@dataclass(frozen=True)
class Roster:
    table: Table
    ids: pd.Series

    def has(self, column: str) -> bool:
        return self.table.find(column) is not None

    def values(self, column: str) -> pd.Series:
        """A column indexed by subject. A subject who is listed twice has two entries."""
        return self.table.column(column).set_axis(self.ids)


def read_roster(settings: Settings) -> Roster | None:
    if settings.roster is None:
        return None
    if settings.subject is None:
        raise InputError("--roster needs --subject, the column that both files share.")
    with naming(settings.roster):
        wanted = [settings.subject, *settings.group, *settings.names, *settings.adjust]
        table = read_table(Path(settings.roster), wanted)
        return Roster(table, table.codes(settings.subject))


def unmatched(roster: Roster, subjects: pd.Series) -> tuple[pd.Series, str]:
    """Which rows' subjects are not on the roster, and a hint where the ids differ only in form."""
    absent = ~subjects.isin(roster.ids) & (subjects != "")

    def loose(ids: pd.Series) -> pd.Series:
        return ids.str.casefold().str.lstrip("0").str.removesuffix(".0")

    near = subjects[absent & loose(subjects).isin(loose(roster.ids))].nunique()
    hint = f" {near} of them differ from a roster id only in letter case or zeros: make the two files agree."
    return absent, hint if near else ""
