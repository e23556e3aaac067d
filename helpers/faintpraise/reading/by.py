"""The levels that --by compares: a column's own, a date's year, or before and from a day."""

import operator
import re

import pandas as pd

from faintpraise.errors import InputError
from faintpraise.reading import dates
from faintpraise.reading.levels import Recode, or_none, read_levels
from faintpraise.reading.values import such_that


def parse(option: str) -> tuple[str, str]:
    """Split a --by option, such as "site", "date:year" or "date:2017-07-01".

    Args:
        option: The option as it was typed. A column's own name may hold a colon.

    Returns:
        The column, and how it is cut: "year", a day, or "" for the column's own levels.

    Raises:
        InputError: The day is not written as year, month and day.
    """
    column, _, cut = map(str.strip, option.rpartition(":"))
    if not column:
        return option, ""
    if cut.lower() == "year" or is_day(cut):
        return column, cut.lower()
    if re.fullmatch(r"\d+[-./]\d+[-./]\d+", cut) or dates.is_date(cut):
        raise InputError(
            f"In --by, write the day as year, month and day, like {column}:2017-07-01."
        )
    return option, ""


def is_day(value: str) -> bool:
    """Whether a value is a day as options must give it.

    Args:
        value: Part of a --by or --where option.

    Returns:
        True for 2017-07-01, and False for 1/7/17, whose day and month could be swapped.
    """
    return bool(re.fullmatch(r"\d{4}-\d\d-\d\d", value)) and dates.is_date(value)


def read_by(
    option: str, cells: pd.Series, rows: pd.Index, recode: Recode, date_order: str | None
) -> pd.Series:
    """Read the levels that one --by option compares.

    Args:
        option: The option as it was typed.
        cells: Its column, as text. Dates in other rows help to show which number is the day.
        rows: The rows that are wanted.
        recode: What --recode renames in the column.
        date_order: As in the settings.

    Returns:
        The level of each of those rows, or None where it is unknown.

    Raises:
        InputError: No level is known, or the column holds dates and the option does not cut them.
    """
    name, cut = parse(option)
    judged = cells.index.isin(rows)
    if cut:
        judged = judged | such_that(cells, dates.is_date)

    levels = read_levels(cells[judged], recode)
    if cut == "year":
        levels = dates.years(levels, name, date_order).replace("", None)
    elif cut:
        later = dates.compared(levels, name, date_order, operator.ge, cut)
        levels = later.map({False: f"Before {cut}", True: f"From {cut}"})
    elif levels.nunique() > 12 and dates.looks_like_dates(levels):
        raise InputError(
            f"The column '{name}' holds dates. Give ",
            {"by": [f"{name}:year"]},
            f", or a day: {name}:2017-07-01.",
        )

    if levels[rows].isna().all():
        raise InputError(
            f"The column '{name}' is unknown in every usable row. Fill it in, or leave out its "
            "--by."
        )
    return or_none(levels[rows])
