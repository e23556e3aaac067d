"""Which rows meet the --where conditions. A value may be an id, so no message quotes one."""

import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import pandas as pd

from faintpraise.errors import InputError, rows_named
from faintpraise.reading.dates import YEAR, compared, is_date, looks_like_dates
from faintpraise.reading.levels import matches, option_key
from faintpraise.reading.values import NOT_RATED, by_value, canonical, header_key, numbers, without_unit
from faintpraise.settings import Settings

_SIGNS = {">=": operator.ge, ">": operator.gt, "<": operator.lt, "<=": operator.le, "=": operator.eq, "!=": operator.ne}
# The first "=" decides, since a column's name or a value can hold < or >, as in "age=<50".
_FORMS = [re.compile(r"([^=]*?)([<>!]?=)(.*)", re.DOTALL), re.compile(r"(.*[^<>])([<>])([^<>]*)", re.DOTALL)]


@dataclass(frozen=True)
class Condition:
    column: str
    sign: str
    value: str

    @classmethod
    def parse(cls, option: str) -> "Condition":
        for form in _FORMS:
            if found := form.fullmatch(option):
                return cls(found[1].strip(), found[2], found[3])
        raise InputError('--where must look like COL=VALUE, or "COL>=VALUE" in quotes with >=, >, <, <= or !=.')

    def met(self, cells: pd.Series, settings: Settings) -> pd.Series:
        """True or False for each cell, and NA where an unknown cell cannot be compared."""
        column, sign, value = self.column, self.sign, self.value.strip()
        same, dated = matches(cells, option_key(value)), looks_like_dates(cells)
        is_day = re.fullmatch(r"\d{4}-\d\d-\d\d", value) and is_date(value)
        if (is_day and sign != "=") or (dated and (is_day or re.fullmatch(rf"{YEAR}(?:-\d\d)?", value))):
            return compared(cells, column, settings.date_order, _SIGNS[sign], value)
        if sign == "=":
            if re.match(r"[<>]\s*-?\d", value) and not cells.str.match("[<>]").any():
                raise InputError(f'In --where, the = comes second: write "{column}{value[0]}=VALUE".')
            return same.astype("boolean")
        if (dated or is_date(value)) and not (sign == "!=" and (same.any() or not value)):
            raise InputError(f"If '{column}' holds dates, give --where a year, or year, month and day: 2017-07-01.")
        limit = numbers(pd.Series([value]), "--where", settings.decimal)[0]
        if pd.notna(limit):
            values = numbers(without_unit(cells), column, settings.decimal)
            odd = values.isna() & ~by_value(cells, canonical).isin(NOT_RATED)
            if not odd.any():
                return _SIGNS[sign](values, limit).astype("boolean").mask(values.isna())
            if sign != "!=":
                raise InputError(
                    f"--where compares '{column}' with a number, but it holds none in "
                    f"{rows_named(cells.index[odd])}. Mend those cells, or list the values that you want with =."
                )
        if sign != "!=":
            raise InputError(f"In --where, {column}{sign} needs a number, or a day like 2017-07-01.")
        return (~same).astype("boolean").mask(matches(cells, ""))


def conditions(options: Sequence[str]) -> dict[str, list[Condition]]:
    """The conditions on each column, however each option spells it."""
    spelt: dict[str, str] = {}
    found: dict[str, list[Condition]] = {}
    for one in map(Condition.parse, options):
        found.setdefault(spelt.setdefault(header_key(one.column), one.column), []).append(one)
    return found


def selected(where: Sequence[str], cells_of: Callable[[str], pd.Series], settings: Settings) -> pd.Series:
    """The = values of one column are alternatives. Every other condition must hold, and an unknown cell fails it."""
    met = []
    for column, own in conditions(where).items():
        cells = cells_of(column)
        met += [one.met(cells, settings) for one in own if one.sign != "="]
        if alternatives := [one.met(cells, settings) for one in own if one.sign == "="]:
            met.append(pd.concat(alternatives, axis=1).any(axis=1))
    return pd.concat([one.fillna(False).astype(bool) for one in met], axis=1).all(axis=1)


def notes(settings: Settings, cells_of: Callable[[str], pd.Series]) -> list[str]:
    """Where a condition may not do what was meant."""
    found = []
    for column, own in conditions(settings.where).items():
        met = {one: one.met(cells_of(column), settings) for one in own}
        named = [met[one] for one in own if one.sign == "="]
        named += [~met[one] for one in own if one.sign == "!=" and one.value]
        if count := sum(not rows.any() for rows in named):
            found.append(f"--where matches nothing for {count} of the values given for '{column}'.")
        with_a_year = [met[one] for one in own if one.sign != "=" and re.fullmatch(YEAR, one.value.strip())]
        if any(rows.all() for rows in with_a_year):
            found.append(f"Every '{column}' passes --where. If it holds dates as numbers, give a day: 2022-01-01.")
        if unknown := max(rows.isna().sum() for rows in met.values()):
            found.append(f"--where left out {unknown:,} rows in which '{column}' is unknown.")
    return found
