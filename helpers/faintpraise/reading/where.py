"""Which rows meet the --where conditions. A value may be an id, so no message quotes one."""

import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import pandas as pd

from faintpraise.errors import InputError
from faintpraise.reading.dates import YEAR, compared, is_date, looks_like_dates
from faintpraise.reading.levels import matches, option_key
from faintpraise.reading.values import (
    NOT_RATED,
    by_value,
    canonical,
    header_key,
    numbers,
    refuse,
    without_unit,
)
from faintpraise.settings import Settings

_SIGNS = {
    ">=": operator.ge,
    ">": operator.gt,
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "!=": operator.ne,
}
# The first "=" decides, since a column's name or a value can hold < or >, as in "age=<50".
_FORMS = [
    re.compile(r"([^=]*?)([<>!]?=)(.*)", re.DOTALL),
    re.compile(r"(.*[^<>])([<>])([^<>]*)", re.DOTALL),
]


@dataclass(frozen=True)
class Condition:
    column: str
    sign: str
    value: str

    @classmethod
    def parse(cls, option: str) -> "Condition":
        for form in _FORMS:
            if parts := form.fullmatch(option):
                return cls(parts[1].strip(), parts[2], parts[3])
        raise InputError(
            '--where must look like COL=VALUE, or "COL>=VALUE" in quotes with >=, >, <, <= or !=.'
        )

    def met(self, cells: pd.Series, settings: Settings) -> pd.Series:
        """True or False for each cell, and NA where an unknown cell cannot be compared."""
        column, sign, value = self.column, self.sign, self.value.strip()
        same, dated = matches(cells, option_key(value)), looks_like_dates(cells)
        is_day = re.fullmatch(r"\d{4}-\d\d-\d\d", value) and is_date(value)
        if (is_day and sign != "=") or (
            dated and (is_day or re.fullmatch(rf"{YEAR}(?:-\d\d)?", value))
        ):
            return compared(cells, column, settings.date_order, _SIGNS[sign], value)
        if sign == "=":
            if re.match(r"[<>]\s*-?\d", value) and not cells.str.match("[<>]").any():
                raise InputError(
                    f'In --where, the = comes second: write "{column}{value[0]}=VALUE".'
                )
            return same.astype("boolean")
        if (dated or is_date(value)) and not (sign == "!=" and (same.any() or not value)):
            raise InputError(
                f"If '{column}' holds dates, give --where a year, or year, month and day: 2017-07-01."
            )
        limit = numbers(pd.Series([value]), "--where", settings.decimal)[0]
        if pd.notna(limit):
            values = numbers(without_unit(cells), column, settings.decimal)
            odd = values.isna() & ~by_value(cells, canonical).isin(NOT_RATED)
            if not odd.any():
                return _SIGNS[sign](values, limit).astype("boolean").mask(values.isna())
            if sign != "!=":
                remedy = "Mend those cells, or list the values that you want with =."
                refuse(odd, f"--where compares '{column}' with a number, but it holds none", remedy)
        if sign != "!=":
            raise InputError(
                f"In --where, {column}{sign} needs a number, or a day like 2017-07-01."
            )
        return (~same).astype("boolean").mask(matches(cells, ""))


def conditions(options: Sequence[str]) -> dict[str, list[Condition]]:
    """The conditions on each column, however each option spells it."""
    by_key: dict[str, list[Condition]] = {}
    for test in map(Condition.parse, options):
        by_key.setdefault(header_key(test.column), []).append(test)
    return {tests[0].column: tests for tests in by_key.values()}


def selected(
    where: Sequence[str], cells_of: Callable[[str], pd.Series], settings: Settings
) -> pd.Series:
    """The = values of one column are alternatives. Every other condition must hold, and an unknown cell fails it."""
    met = []
    for column, tests in conditions(where).items():
        cells = cells_of(column)
        met += [test.met(cells, settings) for test in tests if test.sign != "="]
        if alternatives := [test.met(cells, settings) for test in tests if test.sign == "="]:
            met.append(pd.concat(alternatives, axis=1).any(axis=1))
    return pd.concat(met, axis=1).fillna(False).astype(bool).all(axis=1)
