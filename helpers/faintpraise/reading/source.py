"""The columns of a study by name, from the table or its roster, with what each cell means settled."""

from dataclasses import replace
from functools import cached_property

import pandas as pd

from faintpraise.errors import InputError
from faintpraise.reading import by, dates, decisions, ids, personal, surveys, where
from faintpraise.reading.cells import Column, holds, read_column
from faintpraise.reading.levels import is_data, level_key, matches, option_key, recodes
from faintpraise.reading.roster import Roster
from faintpraise.reading.table import Table
from faintpraise.reading.values import by_value, header_key
from faintpraise.settings import Settings

_ROLES = ("text", "rating", "group", "subject", "assessor", "assessor_group", "names", "adjust", "predictions")


def roles(settings: Settings) -> dict[str, list[str]]:
    """The columns that each option names."""
    values = {name: getattr(settings, name) for name in (*_ROLES, "theme_columns", "code")}
    values |= {"decision": decisions.columns(settings), "ignore": settings.ignore}
    return {name: [value] if isinstance(value, str) else list(value or ()) for name, value in values.items()}


def recodable(settings: Settings) -> list[str]:
    """The columns whose levels --recode can rename."""
    return [*settings.group, *settings.adjust, *roles(settings)["assessor_group"], *by.columns(settings)]


class Source:
    def __init__(self, table: Table, roster: Roster | None, settings: Settings) -> None:
        self.table, self.roster, self.settings = table, roster, settings
        self.recodes = recodes(settings.recode, recodable(settings))
        self._fields: dict[str, Column] = {}
        self._refuse_shared_columns()

    def answers(self, name: str) -> Column:
        """A comment or a rating. It belongs to its own row, and every --missing code in it is missing."""
        return read_column(name, self.table.column(name), self.table.codes(name), self.settings.missing)

    def field(self, name: str) -> Column:
        """Any other column: the table's or, failing that, the roster's."""
        if name not in self._fields:
            if name.endswith(":year") and self.table.find(name) is None:
                dated = self.field(name.removesuffix(":year"))
                self._fields[name] = replace(
                    dated, name=name, text=dates.years(dated.text, dated.name, self.settings.date_order)
                )
            elif (
                name.startswith(personal.WITHHELD)
                and name not in self.settings.ignore
                and (own := self._withheld(name))
            ):
                self._fields[name] = replace(self.field(own), name=name)
            elif self.roster and self.table.find(name) is None and self.roster.has(name):
                self._fields[name] = self._joined(self.roster, name)
            else:
                codes = surveys.spread(self.table, name, self.settings.subject)
                self._fields[name] = self._read(name, self.table.labelled(codes), codes)
        return self._fields[name]

    def listed(self, name: str) -> pd.Series:
        """What the roster says in a column, indexed by the keys of ids. It is empty if it says nothing."""
        if self.roster and self.roster.has(name):
            return self.roster.values(self._read(name, self.roster.table.column(name), self.roster.table.codes(name)))
        return pd.Series([], dtype=object)

    def names(self, name: str) -> pd.Series:
        """A column of names to mask. A subject whom the roster lists under two names has both."""
        if self.table.find(name) is None and len(listed := self.listed(name)):
            every = listed[listed != ""].groupby(level=0).agg(lambda names: " ".join(names.unique()))
            return self.subject_keys.map(every).astype(object).fillna("")
        return self.field(name).text

    @cached_property
    def subjects(self) -> pd.Series:
        """Each row's subject as typed. Without ids, each row is its own."""
        if not self.settings.subject:
            return self.table.cells.index.astype(str).to_series(index=self.table.cells.index)
        self.table.codes(self.settings.subject)  # The join needs it in the table itself.
        column = self.field(self.settings.subject)
        found = ids.read_ids(column)
        # Codes may be student numbers, labelled with names. The roster shows which of the two is the id.
        codes = column.codes.where(found != "", "")
        if self.roster and not ids.keys(found).isin(self.roster.keys).any() and codes.isin(self.roster.keys).any():
            return codes
        return found

    @cached_property
    def subject_keys(self) -> pd.Series:
        return ids.keys(self.subjects) if self.settings.subject else self.subjects

    def others(self) -> pd.DataFrame:
        """The columns that could later be a group, a covariate or a filter. Free text and names are left out."""
        return pd.DataFrame({name: cells for name, cells in self.unused.items() if is_data(cells)})

    @cached_property
    def unused(self) -> dict[str, pd.Series]:
        for name in self.settings.ignore:
            self.field(name)  # A misspelt one is refused.
        stored = ("adjust", "decision")
        named = [name for role, names in roles(self.settings).items() for name in names if role not in stored]
        found = {}
        for table in self._tables():
            used = {table.find(name) for name in named}
            for place, name in enumerate(table.names):
                if name and place not in used and table.names.count(name) == 1:
                    found[name] = self.field(name).text
        return found

    def unmatched_options(self) -> list[str]:
        """A note for each option that changes nothing."""
        notes = where.notes(self.settings, lambda name: self.field(name).text)
        for name, changes in self.recodes.items():
            if changes:
                cells = pd.concat([self.field(name).text, self.listed(name)])
                unmatched = [old for old in changes if not matches(cells, old).any()]
                notes += [f"--recode matches nothing for '{old}' in '{name}'." for old in unmatched]
        names = [name for own in [*roles(self.settings).values(), by.columns(self.settings)] for name in own]
        for code in self.settings.missing:
            found = [(table, name) for table in self._tables() for name in names if table.find(name) is not None]
            if not any(holds(table.codes(name), code) or holds(table.column(name), code) for table, name in found):
                notes.append(f"--missing matches nothing for '{code}'.")
        return notes

    def _withheld(self, name: str) -> str | None:
        """The column that the report gives this name, because its own heading may hold a person's."""
        if self.table.find(name) is not None:
            return None
        return next((own for own, shown in personal.published(self.others().columns).items() if shown == name), None)

    def _tables(self) -> list[Table]:
        return [self.roster.table, self.table] if self.roster else [self.table]

    def _read(self, name: str, shown: pd.Series, codes: pd.Series) -> Column:
        """A code that --recode renames in this column is a level here."""
        renamed = self.recodes.get(name, {})
        missing = [code for code in self.settings.missing if option_key(code) not in renamed]
        return read_column(name, shown, codes, missing, own_numbers=True)

    def _joined(self, roster: Roster, name: str) -> Column:
        """A subject for whom the roster gives two values has neither."""
        column = self._read(name, roster.table.column(name), roster.table.codes(name))
        values = roster.values(column)
        values = values[values != ""]
        agreed = by_value(values, level_key).replace("", None).groupby(level=0).transform("nunique") <= 1
        values = values[agreed].sort_values(key=lambda cells: by_value(cells, level_key) == "", kind="stable")
        text = self.subject_keys.map(values.groupby(level=0).first()).astype(object).fillna("")
        damaged = self.subject_keys.isin(roster.keys[column.damaged[roster.keys.index]]) & (text == "")
        return replace(column, text=text, codes=text, coded=pd.Series(False, text.index), damaged=damaged)

    def _refuse_shared_columns(self) -> None:
        seen: dict[int | str, str] = {}
        for role, names in roles(self.settings).items():
            for name in names:
                place = self.table.find(name)
                column = header_key(name) if place is None else place
                other = seen.get(column)
                if other and role != "ignore" and not (role == "names" and other in ("subject", "assessor")):
                    flags = f"--{other} and --{role}".replace("_", "-")
                    raise InputError(f"The column '{name}' is given twice, for {flags}. Each needs its own column.")
                seen[column] = role
