"""Dates as exports spell them. Only the day counts, as it is written: times and time zones are dropped."""

import re
from collections.abc import Callable, Mapping
from datetime import date, timedelta
from functools import lru_cache

import pandas as pd

from faintpraise.errors import InputError, rows_named
from faintpraise.reading.values import NOT_RATED, as_text, by_value, canonical, refuse, such_that

_MONTH_NAMES = [
    "jan january januar januari janv janvier ene enero gen gennaio",
    "feb february februar februari fév févr février febrero febbraio",
    "mar march mär märz mrz mrt maart mars marzo",
    "apr april avr avril abr abril aprile",
    "may mai mei mayo mag maggio",
    "jun june juni juin junio giu giugno",
    "jul july juli juil juillet julio lug luglio",
    "aug august augustus août aout ago agosto",
    "sep sept september septembre septiembre set settembre",
    "oct october okt oktober octobre octubre ott ottobre",
    "nov november novembre noviembre",
    "dec december dez dezember déc décembre dic diciembre dicembre",
]
_MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
# What looks like a date, even without a year or a day: "Jan", "02. Mrz".
DATE = re.compile(
    r"\d{1,4}[-./]\d\d?[-./]\d{1,4}(?:[ T]\d.*)?|(?:19|20)\d\d[-/]\d\d"
    rf"|(?:\d\d?[-./ ]+)?(?:{'|'.join(_MONTHS)})\.?(?:[-./ ,]+\d{{1,4}}){{0,2}}",
    re.IGNORECASE,
)
_TIME = re.compile(
    r"(?:t|:|,? (?:at )?)\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]\.?m\.?)?"
    r"(?: ?(?:z|utc|[a-z]{1,3}t)\b)?(?: ?[-+]\d\d?(?::?\d\d)?)?(?: \(.*\))?"
)
_FILLER = re.compile(
    r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(?:st|nd|rd|th)\b|\b(?:of|de)\b"
)
# Counts of days that only one program gives for the years 1990 to 2049: the range, its first day, and a day's size.
_SERIALS = [
    (32_874, 54_789, date(1899, 12, 30), 1),
    (12_850_531_200, 14_743_987_200, date(1582, 10, 14), 86_400),
]
_LONGEST = 80
_ORDERS = ("dmy", "mdy", "ymd")
# A cell's shape has Y for four digits, n for one or two, and M for a month's name. These can be read only one way.
_LAYOUTS = {
    "Ynn": "ymd",
    "YMn": "ymd",
    "nMY": "dmy",
    "MnY": "mdy",
    "Mnn": "mdy",
    "Yn": "ym",
    "YM": "ym",
}
_LAYOUTS |= {"nY": "my", "MY": "my"}
YEAR = r"(?:19|20)\d\d"

Readings = Mapping[
    str, date
]  # The day that a cell stands for, under each order in which it is a date.


def read_dates(cells: pd.Series, column: str, order: str | None = None) -> pd.Series:
    """Each cell's day, or NaT where it is unknown. A month without a day stands for its first.

    `order` is "dmy", "mdy" or "ymd". Without it, the column itself must show which number is the day.
    """
    cells = _as_text(cells)
    readings = {cell: _written(cell) or _serial(cell) for cell in cells.unique() if cell}
    unread = such_that(cells, lambda cell: cell and not readings[cell])
    remedy = "Write dates like 2024-02-01, or empty those cells."
    refuse(unread, f"The column '{column}' holds no date that can be read", remedy)
    _refuse_half_converted(list(readings.values()), column)
    misfits = {
        each: cells.isin([cell for cell in readings if each not in readings[cell]])
        for each in _ORDERS
    }
    order = order or _order(readings, misfits, cells, column)
    if misfits[order].any():
        rows = rows_named(cells.index[misfits[order]])
        raise InputError(f"In '{column}', the date in {rows} does not fit --date-order {order}.")
    days = {cell: readings[cell][order].isoformat() for cell in readings}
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


def compared(
    cells: pd.Series, column: str, order: str | None, test: Callable, period: str
) -> pd.Series:
    """Whether each date passes a test against a period: 2024, 2024-06 or 2024-06-30. It is NA where it is unknown."""
    cells, first = _as_text(cells), read_dates(cells, column, order)
    months = such_that(cells, lambda cell: len(_parts(cell)) == 2 and not _serial(cell))
    if (
        len(period) > 4
        and period not in set(cells)
        and months.any()
        and _are_terms(first[months], cells[months])
    ):
        raise InputError(
            f"'{column}' seems to hold terms or academic years, not months, so it cannot be compared with a date. "
            "Use its own values, or a column of days."
        )
    last = first.mask(months, first + pd.offsets.MonthEnd(0))
    passed, at_end = (
        test(days.dt.strftime("%Y-%m-%d").fillna("").str[: len(period)], period)
        for days in (first, last)
    )
    if (split := passed != at_end).any():
        raise InputError(
            f"In '{column}', the date in {rows_named(cells.index[split])} is a whole month, and lies on both sides of "
            "the day given. Compare with the first of a month."
        )
    return passed.astype("boolean").mask(first.isna())


def _are_terms(days: pd.Series, cells: pd.Series) -> bool:
    """In 2022-2 the number never passes 4, year after year, and in 2010-11 it is always the next year."""
    halves_or_quarters = days.dt.month.max() <= 4 and (
        days.dt.year.nunique() > 1 or cells.str.len().max() == 6
    )
    academic = (days.dt.month == (days.dt.year + 1) % 100).all()
    return bool(halves_or_quarters or academic) and not cells.str.contains("[A-Za-z]").any()


def _as_text(cells: pd.Series) -> pd.Series:
    """Text cells, empty where they are unknown."""
    return by_value(as_text(cells), lambda cell: "" if canonical(cell) in NOT_RATED else cell)


def _parts(cell: str) -> list[str]:
    """A cell's numbers and words, without the time and the day of the week."""
    if len(cell) > _LONGEST:
        return []
    text = _FILLER.sub(" ", _TIME.sub(" ", " ".join(cell.lower().split())))
    return re.findall(r"[0-9]+|[^\W0-9_]+|[^\w\s,./'-]", text)


@lru_cache(4096)
def _written(cell: str) -> Readings:
    parts = _parts(cell)
    if len(parts) == 1 and len(whole := parts[0]) == 8:
        parts = [whole[:4], whole[4:6], whole[6:]]
    shape = "".join(
        "M" if part in _MONTHS else {1: "n", 2: "n", 4: "Y"}.get(len(part), "?") for part in parts
    )
    if shape in ("nY", "Yn") and "." in cell:  # 2024.1 is a number.
        return {}
    if shape in _LAYOUTS:
        layouts = dict.fromkeys(_ORDERS, _LAYOUTS[shape])
    elif shape == "nMn":
        layouts = {"dmy": "dmy", "mdy": "dmy", "ymd": "ymd"}
    else:
        layouts = {order: order for order in {"nnY": ["dmy", "mdy"], "nnn": _ORDERS}.get(shape, [])}
    return {
        order: day
        for order, layout in layouts.items()
        if (day := _day(dict(zip(layout, parts, strict=True))))
    }


def _day(parts: Mapping[str, str]) -> date | None:
    try:
        year = int(parts["y"])
        if len(parts["y"]) == 2:
            year += 2000 if year < 69 else 1900
        day = date(year, _MONTHS.get(parts["m"]) or int(parts["m"]), int(parts.get("d", 1)))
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


def _order(
    readings: Mapping[str, Readings],
    misfits: Mapping[str, pd.Series],
    cells: pd.Series,
    column: str,
) -> str:
    """The one order that fits every cell."""
    fitting = [order for order in _ORDERS if not misfits[order].any()]
    if not fitting:
        day_first, month_first = (rows_named([misfits[order].idxmax()]) for order in ("mdy", "dmy"))
        raise InputError(
            f"In '{column}', {day_first} has the day before the month, and {month_first} has the month before the day. "
            "Write all its dates one way, such as 2024-02-01."
        )
    # 15.03.24 could always be 24 March 2015. That is taken seriously only if it puts the dates in fewer years.
    years = {order: len({days[order].year for days in readings.values()}) for order in fitting}
    if "ymd" in fitting[1:] and years["ymd"] >= years[fitting[0]]:
        fitting.remove("ymd")
    unclear = such_that(
        cells, lambda cell: cell and len({readings[cell][order] for order in fitting}) > 1
    )
    remedy = f"Give {' or '.join(f'--date-order {order}' for order in fitting)} (d is the day, m the month)."
    refuse(unclear, f"In '{column}', nothing shows which number is the day", remedy)
    return fitting[0]


def _refuse_half_converted(readings: list[Readings], column: str) -> None:
    """A spreadsheet that expects the other order swaps day and month where it can, and leaves the rest as text."""
    converted = [
        days["dmy"] for days in readings if len(days) == 3 and len(set(days.values())) == 1
    ]
    left = [days for days in readings if ("dmy" in days) != ("mdy" in days)]
    swappable = (
        all(day.day <= 12 for day in converted)
        and sum(day.day != day.month for day in converted) >= 3
    )
    if swappable and len(left) >= 3 and len(converted) + len(left) == len(readings):
        raise InputError(
            f"In '{column}', dates up to the 12th are written one way and later ones another, so a spreadsheet has "
            "probably swapped their day and month. Export again, and do not save the file from a spreadsheet."
        )
