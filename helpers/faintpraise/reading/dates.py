"""Dates as exports spell them. Only the day counts, as it is written: times and time zones are dropped."""

import re
from collections.abc import Callable, Mapping
from datetime import date, timedelta

import pandas as pd

from faintpraise.errors import InputError, rows_named
from faintpraise.reading.grids import cell_text
from faintpraise.reading.values import MONTHS, NOT_RATED, by_value, canonical

_TIME = re.compile(
    r"(?:t|:|,? (?:at )?)\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]\.?m\.?)?"
    r"(?: ?(?:z|utc|[a-z]{1,3}t)\b)?(?: ?[-+]\d\d?(?::?\d\d)?)?(?: \(.*\))?"
)
_FILLER = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(?:st|nd|rd|th)\b|\b(?:of|de)\b")
# Counts of days that only one program gives for the years 1990 to 2049: the range, its first day, and a day's size.
_SERIALS = [(32_874, 54_789, date(1899, 12, 30), 1), (12_850_531_200, 14_743_987_200, date(1582, 10, 14), 86_400)]
_LONGEST = 80
_ORDERS = ("dmy", "mdy", "ymd")
YEAR = r"(?:19|20)\d\d"

Readings = Mapping[str, date]  # The day that a cell stands for, under each order in which it is a date.


def read_dates(cells: pd.Series, column: str, order: str | None = None) -> pd.Series:
    """Each cell's day, or NaT where it is unknown. A month without a day stands for its first.

    `order` is "dmy", "mdy" or "ymd". Without it, the column itself must show which number is the day.
    """
    cells = _as_text(cells)
    found = {cell: _written(cell) or _serial(cell) for cell in cells.unique() if cell}
    if odd := [cell for cell, readings in found.items() if not readings]:
        raise InputError(
            f"The column '{column}' holds no date that can be read in {rows_named(cells.index[cells.isin(odd)])}. "
            "Write dates like 2024-02-01, or empty those cells."
        )
    _refuse_half_converted(found, column)
    if order and (odd := [cell for cell, readings in found.items() if order not in readings]):
        raise InputError(
            f"In '{column}', the date in {rows_named(cells.index[cells.isin(odd)])} does not fit --date-order {order}."
        )
    order = order or _order(found, cells, column)
    days = {cell: readings[order].isoformat() for cell, readings in found.items()}
    return pd.to_datetime(cells.map(days), format="%Y-%m-%d").astype("datetime64[s]")


def years(cells: pd.Series, column: str, order: str | None = None) -> pd.Series:
    """Each date's year as text, or "". A year written in full is the same whichever number is the day."""
    cells = _as_text(cells)
    if cells[cells != ""].str.fullmatch(YEAR).all():
        return cells
    try:
        days = read_dates(cells, column, order)
    except InputError:
        if order or not cells[cells != ""].str.contains(r"\d{4}").all():
            raise
        days = read_dates(cells, column, "dmy")
    return days.dt.strftime("%Y").fillna("").astype(object)


def looks_like_dates(cells: pd.Series) -> bool:
    """Whether nearly all that is known in a column is written as a date. Plain numbers could be ids, and are not."""
    known = [cell for cell in _as_text(cells.drop_duplicates().head(1000)) if cell]
    return bool(known) and sum(map(is_date, known)) >= 0.9 * len(known)


def is_date(cell: str) -> bool:
    return not cell.isdecimal() and bool(_written(cell))


def compared(cells: pd.Series, column: str, order: str | None, test: Callable, period: str) -> pd.Series:
    """Whether each date passes a test against a period: 2024, 2024-06 or 2024-06-30. It is NA where it is unknown."""
    cells, first = _as_text(cells), read_dates(cells, column, order)
    months = by_value(cells, lambda cell: len(_parts(cell)) == 2 and not _serial(cell)).astype(bool)
    if len(period) > 4 and period not in set(cells) and months.any() and _are_terms(first[months], cells[months]):
        raise InputError(
            f"'{column}' seems to hold terms or academic years, not months, so it cannot be compared with a date. "
            "Use its own values, or a column of days."
        )
    last = first.mask(months, first + pd.offsets.MonthEnd(0))
    passed, at_end = (
        test(days.dt.strftime("%Y-%m-%d").fillna("").str[: len(period)], period) for days in (first, last)
    )
    if (split := passed != at_end).any():
        raise InputError(
            f"In '{column}', the date in {rows_named(cells.index[split])} is a whole month, and lies on both sides of "
            "the day given. Compare with the first of a month."
        )
    return passed.astype("boolean").mask(first.isna())


def _are_terms(days: pd.Series, cells: pd.Series) -> bool:
    """In 2022-2 the number never passes 4, year after year, and in 2010-11 it is always the next year."""
    halves_or_quarters = days.dt.month.max() <= 4 and (days.dt.year.nunique() > 1 or cells.str.len().max() == 6)
    academic = (days.dt.month == (days.dt.year + 1) % 100).all()
    return bool(halves_or_quarters or academic) and not cells.str.contains("[A-Za-z]").any()


def _as_text(cells: pd.Series) -> pd.Series:
    """Text cells, empty where they are unknown."""
    text = cells.astype(object).where(cells.notna(), "").map(cell_text)
    return by_value(text, lambda cell: "" if canonical(cell) in NOT_RATED else cell).astype(object)


def _parts(cell: str) -> list[str]:
    """A cell's numbers and words, without the time and the day of the week."""
    if len(cell) > _LONGEST:
        return []
    text = _FILLER.sub(" ", _TIME.sub(" ", " ".join(cell.lower().split())))
    return re.findall(r"[0-9]+|[^\W0-9_]+|[^\w\s,./'-]", text)


def _written(cell: str) -> Readings:
    parts = _parts(cell)
    if len(parts) == 1 and len(whole := parts[0]) == 8:
        parts = [whole[:4], whole[4:6], whole[6:]]
    shape = "".join("M" if one in MONTHS else "Y" if len(one) == 4 else "n" if len(one) < 3 else "?" for one in parts)
    if shape in ("nY", "Yn") and "." in cell:  # 2024.1 is a number.
        return {}
    certain = {"Ynn": "ymd", "YMn": "ymd", "nMY": "dmy", "MnY": "mdy", "Mnn": "mdy"}
    certain |= {"Yn": "ym", "YM": "ym", "nY": "my", "MY": "my"}
    if shape in certain:
        layouts = dict.fromkeys(_ORDERS, certain[shape])
    elif shape == "nMn":
        layouts = {"dmy": "dmy", "mdy": "dmy", "ymd": "ymd"}
    else:
        layouts = {order: order for order in {"nnY": ["dmy", "mdy"], "nnn": _ORDERS}.get(shape, [])}
    return {order: day for order, layout in layouts.items() if (day := _day(dict(zip(layout, parts, strict=True))))}


def _day(parts: Mapping[str, str]) -> date | None:
    try:
        year = int(parts["y"])
        if len(parts["y"]) == 2:
            year += 2000 if year < 69 else 1900
        day = date(year, MONTHS.get(parts["m"]) or int(parts["m"]), int(parts.get("d", 1)))
    except ValueError:
        return None
    return day if 1900 <= year < 2100 else None


def _serial(cell: str) -> Readings:
    """Excel's days and SPSS's seconds. Stata's and R's counts cannot be told from each other."""
    if re.fullmatch(r"[0-9]{5,11}(?:[.,][0-9]+)?", cell):
        count = int(re.split("[.,]", cell)[0])
        for low, high, start, size in _SERIALS:
            if low <= count < high:
                return dict.fromkeys(_ORDERS, start + timedelta(count // size))
    return {}


def _order(found: Mapping[str, Readings], cells: pd.Series, column: str) -> str:
    """The one order that fits every cell."""
    misfits = {order: [cell for cell in found if order not in found[cell]] for order in _ORDERS}
    fitting = {order: [one[order] for one in found.values()] for order in misfits if not misfits[order]}
    if not fitting:
        first, second = (cells.index[cells.isin(misfits[order])][0] for order in ("mdy", "dmy"))
        raise InputError(
            f"In '{column}', {rows_named([first])} has the day before the month, and {rows_named([second])} has the "
            "month before the day. Write all its dates one way, such as 2024-02-01."
        )
    # 15.03.24 could always be 24 March 2015. That is taken seriously only if it puts the dates in fewer years.
    years = {order: len({day.year for day in days}) for order, days in fitting.items()}
    if len(fitting) > 1 and years.get("ymd", 0) >= years[next(iter(fitting))]:
        fitting.pop("ymd", None)
    if len(set(map(tuple, fitting.values()))) > 1:
        unclear = [cell for cell, one in found.items() if len({one[order] for order in fitting}) > 1]
        raise InputError(
            f"In '{column}', nothing shows which number is the day in {rows_named(cells.index[cells.isin(unclear)])}. "
            f"Give {' or '.join(f'--date-order {order}' for order in fitting)} (d is the day, m the month)."
        )
    return next(iter(fitting))


def _refuse_half_converted(found: Mapping[str, Readings], column: str) -> None:
    """A spreadsheet that expects the other order swaps day and month where it can, and leaves the rest as text."""
    converted = [one["dmy"] for one in found.values() if len(one) == 3 and len(set(one.values())) == 1]
    left = [one for one in found.values() if ("dmy" in one) != ("mdy" in one)]
    swappable = all(day.day <= 12 for day in converted) and sum(day.day != day.month for day in converted) >= 3
    if swappable and len(left) >= 3 and len(converted) + len(left) == len(found):
        raise InputError(
            f"In '{column}', dates up to the 12th are written one way and later ones another, so a spreadsheet has "
            "probably swapped their day and month. Export again, and do not save the file from a spreadsheet."
        )
