"""Which rows meet the --where conditions. A value may be an id, so no message quotes one."""

import operator
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

import pandas as pd

from faintpraise.errors import InputError
from faintpraise.reading.by import is_day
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
_WITH_EQUALS = r"(?s)([^=]*?)([<>!]?=)(.*)"
_WITHOUT_EQUALS = r"(?s)(.*[^<>])([<>])([^<>]*)"


class Condition(NamedTuple):
    """One --where option, such as "year>=2020".

    Attributes:
        column: The column, as the user spelt it.
        sign: One of =, !=, <, <=, > and >=.
        value: A level, a number or a date. An empty one stands for every unknown cell.
    """

    column: str
    sign: str
    value: str


def parse(option: str) -> Condition:
    """Split a --where option at its sign.

    Args:
        option: The option as it was typed.

    Returns:
        Its three parts, without the spaces around them.

    Raises:
        InputError: It has no sign.
    """
    parts = re.fullmatch(_WITH_EQUALS, option) or re.fullmatch(_WITHOUT_EQUALS, option)
    if not parts:
        raise InputError(
            '--where must look like COL=VALUE, or "COL>=VALUE" in quotes with >=, >, <, <= or !=.'
        )
    return Condition(*map(str.strip, parts.groups()))


def conditions(options: Sequence[str]) -> dict[str, list[Condition]]:
    """Gather the conditions on each column, however each option spells it.

    Args:
        options: The --where options.

    Returns:
        The conditions, under the first spelling of their column.
    """
    by_key: dict[str, list[Condition]] = {}
    for test in map(parse, options):
        by_key.setdefault(header_key(test.column), []).append(test)
    return {tests[0].column: tests for tests in by_key.values()}


def selected(
    where: Sequence[str], cells_of: Callable[[str], pd.Series], settings: Settings
) -> pd.Series:
    """Find the rows that --where chooses.

    "site=A", "site=B" and "year>2020" choose the later years of both sites: the = values of one
    column are alternatives. Every other condition must hold, and an unknown cell fails it.

    Args:
        where: The options.
        cells_of: Gives the column that an option names, as text.
        settings: They say how dates and numbers are written.

    Returns:
        True for each chosen row. Without any option, a plain True stands for them all.

    Raises:
        InputError: A condition does not suit its column.
    """
    kept = True
    for column, tests in conditions(where).items():
        cells = cells_of(column)
        alternatives = []
        for test in tests:
            passed = meets(cells, test, settings).fillna(False).astype(bool)
            if test.sign == "=":
                alternatives.append(passed)
            else:
                kept &= passed
        if alternatives:
            kept &= sum(alternatives) > 0
    return kept


def meets(cells: pd.Series, test: Condition, settings: Settings) -> pd.Series:
    """Compare a column with one condition's value: as dates, as numbers, or else as levels.

    Args:
        cells: The column, as text.
        test: The condition.
        settings: They say how dates and numbers are written.

    Returns:
        True or False for each cell, and NA where an unknown cell cannot be compared.

    Raises:
        InputError: The condition does not suit the column.
    """
    column, sign, value = test
    dated = looks_like_dates(cells)
    is_period = is_day(value) or re.fullmatch(rf"{YEAR}(?:-\d\d)?", value)
    if (dated and is_period) or (is_day(value) and sign != "="):
        return compared(cells, column, settings.date_order, _SIGNS[sign], value)

    same = matches(cells, option_key(value)).astype("boolean")
    if sign == "=":
        if re.match(r"[<>]\s*-?\d", value) and not cells.str.match("[<>]").any():
            raise InputError(f'In --where, the = comes second: write "{column}{value[0]}=VALUE".')
        return same

    excludes_a_level = sign == "!=" and (same.any() or not value)
    if (dated or is_date(value)) and not excludes_a_level:
        raise InputError(
            f"If '{column}' holds dates, give --where a year, or year, month and day: 2017-07-01."
        )

    limit = numbers(pd.Series([value]), "--where", settings.decimal)[0]
    if pd.notna(limit):
        values = numbers(without_unit(cells), column, settings.decimal)
        worded = values.isna() & ~by_value(cells, canonical).isin(NOT_RATED)
        if not worded.any():
            return _SIGNS[sign](values.astype("Float64"), limit)
        if sign != "!=":
            refuse(
                worded,
                f"--where compares '{column}' with a number, but it holds none",
                "Mend those cells, or list the values that you want with =.",
            )

    if sign != "!=":
        raise InputError(f"In --where, {column}{sign} needs a number, or a day like 2017-07-01.")
    return ~same.mask(matches(cells, ""))
