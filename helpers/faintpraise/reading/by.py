"""The levels that --by compares: a column's own, a date's year, or before and from a day."""

import operator
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import product

import pandas as pd

from faintpraise.errors import InputError
from faintpraise.reading import limits, personal
from faintpraise.reading.dates import compared, is_date, looks_like_dates, years
from faintpraise.reading.levels import read_levels
from faintpraise.reading.values import header_key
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
            raise InputError(f"In --by, write the day as year, month and day, like {column}:2017-07-01.")
        return cls(option)

    def levels(self, cells: pd.Series, recode: Mapping[str, str], order: str | None) -> pd.Series:
        """Each cell's level as text, or None where it is unknown."""
        found = read_levels(cells, recode)[0]
        if self.cut == "year":
            found = years(found, self.column, order).replace({"": None})
        elif self.cut:
            later = compared(found, self.column, order, operator.ge, self.cut)
            found = later.map({False: f"Before {self.cut}", True: f"From {self.cut}"})
        return found.astype(object).where(found.notna(), None)


def columns(settings: Settings) -> list[str]:
    """The columns that --by names. None may be one that holds comments, ratings or people."""
    names = list(dict.fromkeys(By.parse(option).column for option in settings.by))
    taken = {"text": settings.text, "rating": settings.ratings, "names": settings.names}
    taken |= {"subject": (settings.subject or "",), "assessor": (settings.assessor or "",)}
    taken["group"] = settings.group if len(settings.group) == 1 else ()
    for name, role in product(names, taken):
        if header_key(name) in map(header_key, taken[role]):
            raise InputError(f"The column '{name}' is given for both --{role} and --by. Each needs its own column.")
    return names


def read_by(
    option: str,
    settings: Settings,
    cells: pd.Series,
    recode: Mapping[str, str],
    people: pd.DataFrame,
    private: Collection[str] = (),
) -> pd.Series:
    """The levels of the rows of `people`, which holds their ids. They reach the report, so they must be categories."""
    by = By.parse(option)
    if by.cut:  # Dates in other rows help to show which number is the day.
        cells = cells[cells.index.isin(people.index) | cells.isin(list(filter(is_date, cells.unique())))]
    else:
        cells = cells[people.index]
    levels = by.levels(cells, recode, settings.date_order)[people.index]
    if len(levels) and levels.isna().all():
        raise InputError(f"The column '{by.column}' is unknown in every usable row. Fill it in, or leave out its --by.")
    if not by.cut:
        _require_categories(levels.dropna(), by.column, people, private)
    return levels


def _require_categories(known: pd.Series, column: str, people: pd.DataFrame, private: Collection[str]) -> None:
    levels = pd.Series(known.unique(), dtype=object)
    if len(levels) > 12 and looks_like_dates(levels):
        raise InputError(f"The column '{column}' holds dates. Give --by {column}:year, or a day: {column}:2017-07-01.")
    personal.require_labels(known, f"The --by column '{column}'", people, private, limits.MAX_BY_LEVELS)
