"""The levels that --by compares: a column's own, a date's year, or before and from a day."""

import operator
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import product

import pandas as pd

from faintpraise.errors import InputError
from faintpraise.reading import personal
from faintpraise.reading.dates import compared, is_date, looks_like_dates, years
from faintpraise.reading.levels import or_none, read_levels
from faintpraise.reading.values import header_key, such_that
from faintpraise.settings import Settings


@dataclass(frozen=True)
class By:
    """One --by option. `cut` is "year", a day such as "2017-07-01", or empty for the column's own levels."""

    column: str
    cut: str = ""

    @classmethod
    def parse(cls, option: str) -> "By":
        """A column's own name may hold a colon."""
        column, _, cut = (part.strip() for part in option.rpartition(":"))
        if column and cut.lower() == "year":
            return cls(column, "year")
        if column and re.fullmatch(r"\d{4}-\d\d-\d\d", cut) and is_date(cut):
            return cls(column, cut)
        if column and (re.fullmatch(r"\d+[-./]\d+[-./]\d+", cut) or is_date(cut)):
            raise InputError(
                f"In --by, write the day as year, month and day, like {column}:2017-07-01."
            )
        return cls(option)


def columns(settings: Settings) -> list[str]:
    """The columns that --by names. None may be one that holds comments, ratings or people."""
    names = list(dict.fromkeys(By.parse(option).column for option in settings.by))
    taken = {"text": settings.text, "rating": settings.rating, "names": settings.names}
    taken |= {"subject": (settings.subject or "",), "assessor": (settings.assessor or "",)}
    taken["group"] = settings.group if len(settings.group) == 1 else ()
    for name, role in product(names, taken):
        if header_key(name) in map(header_key, taken[role]):
            raise InputError(
                f"The column '{name}' is given for both --{role} and --by. Each needs its own column."
            )
    return names


def read_by(
    option: str,
    settings: Settings,
    cells: pd.Series,
    recode: Mapping[str, str],
    rows: pd.DataFrame,
    private: Collection[str] = (),
) -> pd.Series:
    """The levels of the `rows`, or None where they are unknown. They reach the report, so they must be categories."""
    by, order = By.parse(option), settings.date_order
    name, judged = by.column, cells.index.isin(rows.index)
    if by.cut:  # Dates in other rows help to show which number is the day.
        judged = judged | such_that(cells, is_date)
    levels = read_levels(cells[judged], recode)
    if by.cut == "year":
        levels = years(levels, name, order).replace("", None)
    elif by.cut:
        later = compared(levels, name, order, operator.ge, by.cut)
        levels = later.map({False: f"Before {by.cut}", True: f"From {by.cut}"})
    levels = or_none(levels)[rows.index]
    if len(levels) and levels.isna().all():
        raise InputError(
            f"The column '{name}' is unknown in every usable row. Fill it in, or leave out its --by."
        )
    if not by.cut:
        if levels.nunique() > 12 and looks_like_dates(levels):
            raise InputError(
                f"The column '{name}' holds dates. Give --by {name}:year, or a day: {name}:2017-07-01."
            )
        personal.require_labels(levels, "--by", name, rows, settings, private)
    return levels
