"""A study while it is being read: its columns by name, from the table or the roster, and its rows and notes so far."""

import re
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import pandas as pd

from faintpraise.errors import InputError, rows_named
from faintpraise.reading import by, dates, decisions, personal, surveys
from faintpraise.reading.cells import Column, id_key, ids_in, read_column
from faintpraise.reading.levels import is_data, level_key, option_key, recodes
from faintpraise.reading.table import Table, naming, read_table
from faintpraise.reading.values import REDCAP_CODES, by_value, header_key
from faintpraise.reading.where import Condition, conditions, selected
from faintpraise.settings import Settings

_ROLES = (
    "text",
    "rating",
    "group",
    "subject",
    "assessor",
    "assessor_group",
    "names",
    "adjust",
    "predictions",
)
_GARBLED = re.compile(
    "ï»¿|Ôªø|[ÃÄÅ][\x80-\xbf‰–œ‡™‚]|â€|√[©®º§∂°≠≥±ß]"
)  # UTF-8, seen in a Windows or Mac code page.


def roles(settings: Settings) -> dict[str, list[str]]:
    """The columns that each option names."""
    values = {name: getattr(settings, name) for name in (*_ROLES, "theme_columns", "code")}
    values |= {"decision": decisions.columns(settings), "ignore": settings.ignore}
    return {
        name: [value] if isinstance(value, str) else list(value or ())
        for name, value in values.items()
    }


def with_roles(settings: Settings, *but: str) -> list[str]:
    """The same in one list, without some roles."""
    return [name for role, names in roles(settings).items() if role not in but for name in names]


def recodable(settings: Settings) -> list[str]:
    """The columns whose levels --recode can rename."""
    return [
        *settings.group,
        *settings.adjust,
        *roles(settings)["assessor_group"],
        *by.columns(settings),
    ]


def read_roster(settings: Settings) -> Table:
    """The roster, indexed by the keys of its ids, or by "" where a row does not count. It is empty if there is none."""
    if settings.roster is None:
        return Table(pd.DataFrame(), [], "")
    if settings.subject is None:
        raise InputError("--roster needs --subject, the column that both files share.")
    with naming(settings.roster):
        wanted = [
            settings.subject,
            *settings.group,
            *settings.names,
            *settings.adjust,
            *by.columns(settings),
        ]
        roster = read_table(Path(settings.roster), wanted, encoding=settings.encoding, mac=False)
        # A garbled name would not be masked.
        if settings.encoding and _GARBLED.search(
            "\n".join([*roster.names, *roster.cells.to_numpy().ravel()])
        ):
            raise InputError(
                "Its accents are garbled, because --encoding applies to it too. Save both files in one encoding."
            )
        keys = by_value(ids_in(read_column(roster, settings.subject)), id_key)
        # A roster may list a person once a year, say. Then --where chooses among their rows.
        if own := [
            option for option in settings.where if roster.has(Condition.parse(option).column)
        ]:
            met = selected(
                own,
                lambda name: read_column(roster, name, settings.missing, is_label=True).text,
                settings,
            )
            keys = keys.where(met | ~met.groupby(keys).transform("any"), "")
    return replace(roster, cells=roster.cells.set_axis(keys))


class Source:
    """Each step adds columns to `rows` and excludes some, and judges only those that earlier steps left `open`."""

    def __init__(self, table: Table, roster: Table, settings: Settings) -> None:
        self.table, self.roster, self.settings = table, roster, settings
        self.recodes = recodes(settings.recode, recodable(settings))
        self.rows = pd.DataFrame({"reason": ""}, index=table.cells.index, dtype=object)
        self.open = pd.Series(True, self.rows.index)
        self.notes = [*table.notes, *(f"In the roster: {note}" for note in roster.notes)]
        self.to_check: dict[
            str, list[str]
        ] = {}  # The subjects whom the user should look at, by reason.
        self._fields: dict[str, Column] = {}
        self._noted_already: set[str] = set()
        self._refuse_shared_columns()

    def exclude(self, rows: pd.Series, reason: str | pd.Series) -> None:
        newly = self.open & rows.reindex(self.rows.index, fill_value=False)
        if newly.any():  # pandas 3 cannot assign a Series to no rows.
            self.rows.loc[newly, "reason"] = reason
            self.open = self.rows["reason"] == ""

    def answers(self, name: str) -> Column:
        """A comment or a rating. It belongs to its own row, and every --missing code in it is missing."""
        return self._noted(read_column(self.table, name, self.settings.missing))

    def use(self, name: str) -> pd.Series:
        """The `cells` of a column that has a role, with notes on any open ones that are not what they seem."""
        return self._noted(self.field(name)).text

    def field(self, name: str) -> Column:
        """Any other column: the table's or, failing that, the roster's."""
        if name not in self._fields:
            self._fields[name] = replace(self._find(name), name=name)
        return self._fields[name]

    def cells(self, name: str) -> pd.Series:
        return self.field(name).text

    def listed(self, name: str) -> pd.Series:
        """What the roster says in a column, by the keys of ids. A subject who is listed twice has two entries."""
        if not self.roster.has(name):
            return pd.Series([], dtype=object)
        return self._read(self.roster, name).text.drop(index="", errors="ignore")

    @cached_property
    def subjects(self) -> pd.Series:
        """Each row's subject as typed. Without ids, each row is its own."""
        if not self.settings.subject:
            return self.rows.index.astype(str).to_series(index=self.rows.index)
        self.table.codes(self.settings.subject)  # The join needs it in the table itself.
        column = self.field(self.settings.subject)
        ids = ids_in(column)
        # Codes may be student numbers, labelled with names. The roster shows which of the two is the id.
        codes, enrolled = column.codes.where(ids != "", ""), set(self.roster.cells.index) - {""}
        return (
            codes
            if enrolled & set(codes) and enrolled.isdisjoint(map(id_key, ids.unique()))
            else ids
        )

    @cached_property
    def subject_keys(self) -> pd.Series:
        return by_value(self.subjects, id_key)

    @cached_property
    def roster_names(self) -> list[str]:
        columns = filter(self.roster.has, self.settings.names)
        return sorted({name for column in columns for name in self.roster.column(column)})

    @cached_property
    def private(self) -> set[str]:
        """The comments, names and ids, once the steps have read them. No label that is published may equal one."""
        columns = ["comment", "names", "assessor", *(["subject"] if self.settings.subject else [])]
        return set(self.roster_names).union(*(self.rows[name].tolist() for name in columns))

    @cached_property
    def unused(self) -> list[str]:
        """The columns with no role. Covariates and decisions count as such, since they are stored as they are."""
        for name in self.settings.ignore:
            self.field(name)  # A misspelt one is refused.
        taken = with_roles(self.settings, "adjust", "decision")
        return list(dict.fromkeys([*self.roster.besides(taken), *self.table.besides(taken)]))

    @cached_property
    def others(self) -> pd.DataFrame:
        """Those that could later be a group, a covariate or a filter. Free text and names are left out."""
        return pd.DataFrame(
            {name: self.cells(name) for name in self.unused if is_data(self.cells(name))}
        )

    def _noted(self, column: Column) -> Column:
        if (name := column.name) in self._noted_already:
            return column
        self._noted_already.add(name)
        recode = self.recodes.get(name)
        if len(damaged := column.damaged.index[column.damaged & self.open]):
            self.notes.append(
                f"In '{name}', a spreadsheet's error, such as #NAME?, or a formula without a result has replaced the "
                f"text in {rows_named(damaged)}. Export again, and do not save the file from a spreadsheet: it takes "
                "text that begins with -, + or = for a formula."
            )
        if column.kept and column.codes[self.open].isin(column.kept).any():
            self.notes.append(
                f"In '{name}', a --missing code lies among the column's own numbers, and was kept as a value. If it is "
                "not one, empty those cells or use --recode."
            )
        if recode is not None and "" not in recode:  # NA can be a real level.
            initials = [
                cell
                for cell in column.text[self.open].unique()
                if len(cell) <= 3 and cell.isalpha()
            ]
            unknown = (
                cell
                for cell in sorted(initials)
                if not level_key(cell) and option_key(cell) not in recode
            )
            coded = set(column.codes[column.coded & self.open]) & REDCAP_CODES.keys() - set(
                self.settings.missing
            )
            if quoted := ", ".join(map(repr, [*unknown, *sorted(coded)])):
                self.notes.append(
                    f"In '{name}', {quoted} counts as unknown. To make it a level, use --recode."
                )
        return column

    def _find(self, name: str) -> Column:
        if not self.table.has(name):
            if name.endswith(":year"):
                dated = self.field(name.removesuffix(":year"))
                return replace(
                    dated, text=dates.years(dated.text, dated.name, self.settings.date_order)
                )
            may_be_withheld = (
                name.startswith(personal.WITHHELD) and name not in self.settings.ignore
            )
            if may_be_withheld and (heading := personal.heading_behind(name, self.others.columns)):
                return self.field(heading)
            if self.roster.has(name):
                return self._joined(name)
        return self._read(surveys.spread(self.table, name, self.settings.subject), name)

    def _read(self, table: Table, name: str) -> Column:
        """A code that --recode renames in this column is a level here. So is one of REDCap's that --where names."""
        settings = self.settings
        of_ids = name in (settings.subject, settings.assessor, *settings.names)
        chosen = {option_key(test.value) for test in conditions(settings.where).get(name, ())}
        redcap = [
            code
            for code in surveys.redcap_codes(table, name, of_ids=of_ids)
            if option_key(code) not in chosen
        ]
        missing = [
            code
            for code in (*settings.missing, *redcap)
            if option_key(code) not in self.recodes.get(name, {})
        ]
        return read_column(table, name, missing, is_label=True)

    def _joined(self, name: str) -> Column:
        """A subject for whom the roster gives two values has neither. A known value comes before "N/A"."""
        column, listed = self._read(self.roster, name), self.listed(name)
        keys = by_value(listed, level_key).replace("", None)
        agreed = keys.groupby(level=0).transform("nunique") <= 1
        usable = pd.concat([listed[agreed & keys.notna()], listed[agreed & (listed != "")]])
        text = self.subject_keys.map(usable.groupby(level=0).first()).astype(object).fillna("")
        damaged = self.subject_keys.isin(column.text.index[column.damaged]) & (text == "")
        return replace(
            column, text=text, codes=text, coded=pd.Series(False, text.index), damaged=damaged
        )

    def _refuse_shared_columns(self) -> None:
        seen: dict[int | str, str] = {}
        for role, names in roles(self.settings).items():
            for name in names:
                place = self.table.find(name)
                column = header_key(name) if place is None else place
                other = seen.get(column)
                if (
                    other
                    and role != "ignore"
                    and not (role == "names" and other in ("subject", "assessor"))
                ):
                    flags = f"--{other} and --{role}".replace("_", "-")
                    raise InputError(
                        f"The column '{name}' is given twice, for {flags}. Each needs its own column."
                    )
                seen[column] = role
