"""Which of several exports is the oldest, by the dates in them.

The report takes File 1 to come before File 2. In the wrong order, a gap that shrank has "widened".
"""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations

import pandas as pd

from faintpraise.errors import InputError, command_line
from faintpraise.reading import dates, exports
from faintpraise.reading.table import Table
from faintpraise.settings import Settings

_NOT_OF_THE_EVALUATION = re.compile(r"birth|(?<![a-z])dob(?![a-z])|export|download", re.IGNORECASE)
_OF_YEARS = re.compile(r"year|term|semester|period|cycle|(?<![a-z])[af]y(?![a-z])", re.IGNORECASE)


@dataclass(frozen=True)
class Timeline:
    """When each export's rows are from, by one column. `times` holds sorted days or years, by path."""

    column: str
    times: dict[str, list[str]]

    def span(self, path: str) -> str:
        """For example '2023-07-01 to 2024-06-28', or '2023'."""
        first, last = self.times[path][0], self.times[path][-1]
        return first if first == last else f"{first} to {last}"

    def is_before(self, one: str, other: str) -> bool:
        """Whether three quarters of one's rows come before three quarters of the other's.

        So a few late forms do not matter, and two sites' exports of the same months have no order.
        """
        if self._time_at(one, 0.5) == self._time_at(other, 0.5):
            return False
        return self._time_at(one, 0.75) <= self._time_at(other, 0.25)

    def shows_an_order(self) -> bool:
        pairs = combinations(self.times, 2)
        return any(self.is_before(one, other) or self.is_before(other, one) for one, other in pairs)

    def oldest_first(self, paths: tuple[str, ...]) -> tuple[str, ...]:
        """The paths as they are, unless one of them follows a newer one."""
        if any(self.is_before(second, first) for first, second in combinations(paths, 2)):
            return tuple(sorted(paths, key=lambda path: self._time_at(path, 0.5)))
        return paths

    def _time_at(self, path: str, share: float) -> str:
        times = self.times[path]
        return times[int(share * len(times))]


def require_oldest_first(table: Table, settings: Settings) -> None:
    """Stop if --by file would compare exports in an order that their dates contradict.

    A shell sorts `*.xlsx` by name, which puts "current year" before "previous year".
    """
    if len(settings.data) < 2 or "file" not in map(str.casefold, settings.by):
        return
    if (
        not table.column("file").str.fullmatch(r"File \d+").all()
    ):  # The exports' own column of that name.
        return
    found = timeline(
        dated_columns({name: table.column(name) for name in table.besides([])}), settings
    )
    if found and found.oldest_first(settings.data) != settings.data:
        numbers = [settings.data.index(path) + 1 for path in found.oldest_first(settings.data)]
        ignore = command_line(["--ignore", found.column])
        raise InputError(
            f"By the column '{found.column}', the exports are not listed oldest first, so a gap that narrowed would "
            f"be said to have widened. Give them in this order: {', '.join(f'File {number}' for number in numbers)}. "
            f"If that column does not say when the comments were written, give {ignore}."
        )


def dated_columns(columns: Mapping[str, pd.Series]) -> dict[str, pd.Series]:
    """The columns that may say when an evaluation was written: those of dates, then those of years."""
    names = [name for name in columns if not _NOT_OF_THE_EVALUATION.search(name)]
    of_days = [name for name in names if dates.looks_like_dates(columns[name])]
    of_years = [name for name in names if _OF_YEARS.search(name)]
    return {name: columns[name] for name in [*of_days, *of_years]}


def timeline(dated: Mapping[str, pd.Series], settings: Settings) -> Timeline | None:
    """By the first column that tells the exports apart in time. None if none does, or two disagree."""
    telling = []
    for name, cells in dated.items():
        if name in settings.ignore:
            continue
        files = exports.file_of(cells)
        times = {
            path: _times(cells[files == number], name, settings.date_order)
            for number, path in enumerate(settings.data, 1)
        }
        found = Timeline(name, times)
        if all(times.values()) and found.shows_an_order():
            telling.append(found)
    for one, other in combinations(settings.data, 2):
        forwards = any(found.is_before(one, other) for found in telling)
        backwards = any(found.is_before(other, one) for found in telling)
        if forwards and backwards:
            return None
    return telling[0] if telling else None


def _times(cells: pd.Series, name: str, date_order: str | None) -> list[str]:
    """Days where they can be read, and else the first year in each cell, as in 'Fall 2023'."""
    with suppress(InputError):
        return sorted(dates.read_dates(cells, name, date_order).dropna().dt.strftime("%Y-%m-%d"))
    return sorted(cells.str.extract(rf"(?<!\d)({dates.YEAR})(?!\d)", expand=False).dropna())
