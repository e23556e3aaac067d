"""Turn a column of ratings into numbers, or stop where its meaning is not certain."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from faintpraise.errors import InputError, rows_named
from faintpraise.reading.values import NOT_RATED, by_value, canonical, numbers

# Scales whose order is certain. A bar separates spellings of one level, and the first is the one shown.
_KNOWN_SCALES = [
    [
        "Lower third|Lower 1/3|Bottom third|Bottom 1/3|Lowest third",
        "Middle third|Middle 1/3",
        "Top third|Top 1/3|Upper third|Upper 1/3",
        "Top 10%|Top 10 %|Top ten percent|Exceptional (top 10%)",
    ],
    [
        "Strongly disagree",
        "Disagree|Somewhat disagree",
        "Neutral|Neither agree nor disagree",
        "Agree|Somewhat agree",
        "Strongly agree",
    ],
    ["Poor", "Fair", "Good", "Very good", "Excellent"],
    ["Below expectations|Does not meet expectations", "Meets expectations", "Exceeds expectations|Above expectations"],
    ["Never", "Rarely", "Sometimes", "Often", "Always"],
]
_NUMBERED = re.compile(r"(\d+(?:\.\d+)?)(?:\s*[-=:.)(,–]\s*|\s+)(?!percent|third)([^\W\d].*)")
_CODES = {8, 9, 66, 77, 88, 97, 98, 99, 777, 888, 998, 999, 9999}


@dataclass(frozen=True)
class Ratings:
    """A number per row, the reason where there is none, and the label of each number on a labelled scale."""

    values: pd.Series
    reasons: pd.Series
    labels: dict[float, str]


def read_ratings(
    cells: pd.Series,
    column: str,
    levels: Sequence[str] = (),
    missing: Sequence[str] = (),
    decimal: str | None = None,
    codes: pd.Series | None = None,
) -> Ratings:
    """Labels are numbered from 0, lowest first. `codes` are the stored numbers behind SPSS or Stata labels."""
    codes = cells if codes is None else codes
    keys, stored = by_value(cells, canonical), numbers(codes, column, decimal)
    numbered = by_value(cells, lambda cell: (_NUMBERED.fullmatch(cell) or ["", "", ""])[1])
    stored = stored.fillna(numbers(numbered, column, "."))
    wording = by_value(cells, lambda cell: canonical((_NUMBERED.fullmatch(cell) or ["", "", cell])[2]))

    listed = [canonical(level) for level in levels]
    coded = keys.isin([canonical(code) for code in missing]) | stored.isin(_as_numbers(missing).dropna())
    unrated = wording.isin(NOT_RATED) & ~keys.isin(listed)
    reasons = pd.Series(np.select([cells == "", coded, unrated], ["missing_rating", "missing_code", "not_rated"], ""))
    reasons.index = cells.index
    rated = reasons == ""

    if levels:
        values, labels = _from_levels(keys, stored, levels)
    elif scale := _known_scale(set(keys[rated])):
        values, labels = keys.map(scale[0]).astype(float), scale[1]
    else:
        values, labels = stored, {}
        if (keys[rated & (numbered != "")].groupby(stored).nunique() > 1).any():
            values = stored.where(numbered == "")
    if (unknown := rated & values.isna()).any():
        first = keys[unknown].drop_duplicates().index
        raise InputError(
            f"The rating column '{column}' has {len(first)} label(s) of unknown order, first seen in "
            f"{rows_named(first)}. List every label from lowest to highest with --levels, and any that mean "
            "'not rated' with --missing."
        )
    values = values.where(rated)
    if not levels:
        _refuse_stray_codes(values, column)
    return Ratings(values, reasons, labels)


def _as_numbers(texts: Sequence[str]) -> pd.Series:
    return numbers(pd.Series(list(texts), dtype=object), "", ",")


def _from_levels(keys: pd.Series, stored: pd.Series, levels: Sequence[str]) -> tuple[pd.Series, dict[float, str]]:
    listed, as_numbers = [canonical(level) for level in levels], _as_numbers(levels)
    if len(set(listed)) < max(2, len(listed)):
        raise InputError("--levels needs two or more different labels, from lowest to highest, each in its own quotes.")
    rising = as_numbers.notna().all() and as_numbers.is_monotonic_increasing
    points = as_numbers.tolist() if rising else [float(place) for place in range(len(levels))]
    by_number = {number: point for number, point in zip(as_numbers, points, strict=True) if not np.isnan(number)}
    values = keys.map(dict(zip(listed, points, strict=True))).astype(float).fillna(stored.map(by_number).astype(float))
    return values, {} if rising else dict(zip(points, levels, strict=True))


def _known_scale(seen: set[str]) -> tuple[dict[str, float], dict[float, str]] | None:
    for scale in _KNOWN_SCALES:
        points = {canonical(label): float(place) for place, level in enumerate(scale) for label in level.split("|")}
        distinct = len({points.get(key) for key in seen}) == len(seen)
        if seen and seen <= set(points) and (distinct or scale is _KNOWN_SCALES[0]):
            return points, {float(place): level.split("|")[0] for place, level in enumerate(scale)}
    return None


def _refuse_stray_codes(values: pd.Series, column: str) -> None:
    """A 99 among ratings of 1 to 5 is a code for "not rated", and would swamp every mean."""
    points = np.unique(values.dropna())
    for cut in range(1, len(points)):
        jump, below, above = points[cut] - points[cut - 1], points[:cut], points[cut:]
        for stray, scale in ((above, below), (below, above)):
            span = np.ptp(scale)
            code = set(np.abs(stray)) <= _CODES and jump >= max(4, span) and len(scale) > 1
            negative = stray is below and list(stray) == [-1] and jump >= 2 and len(scale) > 2
            if (code or negative or (len(scale) > 2 and jump >= 4 * span)) and values.isin(stray).mean() < 0.5:
                raise InputError(
                    f"In the rating column '{column}', the value in {rows_named(values.index[values.isin(stray)])} "
                    "lies far outside the others. If it means 'not rated', give it with --missing. If it is a real "
                    "rating, list the whole scale with --levels."
                )
