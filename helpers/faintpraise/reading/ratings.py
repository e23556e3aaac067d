"""Turn a column of ratings into numbers, or stop where its meaning is not certain."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from faintpraise.errors import InputError, rows_named
from faintpraise.reading import scales
from faintpraise.reading.cells import Column
from faintpraise.reading.values import DATE, by_value, canonical, is_not_rated, label_key, numbers, without_unit

_POINT = r"(?P<point>-?\d+(?:\.\d+)?)"
_NUMBERED = [
    re.compile(rf"[(\[]?{_POINT}(?:\s*[-=:.)\](,–—]\s*|\s+)(?!percent|third)(?P<label>[^\W\d].*)", re.DOTALL),
    re.compile(rf"(?P<label>[^\W\d].*?)\s*(?:[(\[=:]|\s[-–—])\s*{_POINT}[)\]]?", re.DOTALL),
]
_SECOND_POINT = re.compile(r"^(?:or|to|and) \d|[,;|]\s*\d+\s*[-=:–]\s*[^\W\d]|\(\d+\)\s*[,;|]")
_ANCHOR = re.compile(r"(\d+)\s*(?:=|[-–:] |is |being )\s*([^\W\d]+(?: (?!to\b|and\b)[^\W\d]+){0,2})")
_CODES = {8, 9, 66, 77, 88, 97, 98, 99, 777, 888, 998, 999, 9999}
_MAX_LABEL, _MAX_LABELS = 200, 20


@dataclass
class Ratings:
    """A number per row, the reason where there is none, and the label of each number on a labelled scale."""

    values: pd.Series
    reasons: pd.Series
    labels: dict[float, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    numbered: bool = True  # False where the file has only labels, and their numbers are ours.


def read_ratings(
    column: Column,
    levels: Mapping[str, float] = {},
    decimal: str | None = None,
    title: str = "",
    flag: str = "--levels",
) -> Ratings:
    """`levels` gives each label's place. The `title` may explain the scale: "1 = best". Stops suggest the `flag`."""
    keys = by_value(column.text, label_key)
    listed = keys.isin([label_key(level) for level in levels])
    causes = {
        "missing_code": column.coded,
        "damaged_rating": column.damaged,
        "missing_rating": column.text == "",
        "not_rated": by_value(column.text, lambda cell: is_not_rated(_parts(cell)[1] or cell)).astype(bool) & ~listed,
    }
    reasons = pd.Series(np.select(list(causes.values()), list(causes), ""), keys.index)
    rated = reasons == ""
    column, keys = column.at(rated), keys[rated]
    _refuse_dates(column.at(~listed[rated]))
    notes = [] if decimal else _check_commas(column.at(~listed[rated]))
    points, wording = _points(column, decimal)

    known = None if levels else scales.known_scale(set(keys))
    if levels:
        values, labels = _from_levels(keys, points, wording, levels)
    elif known:
        values, labels = keys.map(known[0]).astype(float), known[1]
    else:
        two_labels = by_value(wording[wording != ""], label_key).groupby(points).nunique() > 1
        values, labels = points.mask(two_labels.any() & (wording != "")), _labels(points, wording)
    if values.isna().any():
        first = keys[values.isna()].drop_duplicates().index
        remarks = first[column.text[first].str.contains(r"\n\s*\n")]
        if len(remarks) or len(first) > _MAX_LABELS:
            raise InputError(
                f"The rating column '{column.name}' holds remarks or free text in "
                f"{rows_named(remarks if len(remarks) else first)}. Leave only the rating in each cell, and move "
                "remarks to a column of their own, for --text."
            )
        raise InputError(
            f"The rating column '{column.name}' has {len(first)} label(s) of unknown order, first seen in "
            f"{rows_named(first)}. List every label from lowest to highest with {flag}, and any that mean "
            "'not rated' with --missing."
        )
    if levels and scales.best_first(labels):
        notes.append(f"--levels seems to list '{column.name}' from best to worst. Its last level is taken as the best.")
    if not levels and not known and len(values):
        _refuse_stray_codes(values, column.name)
        anchors = {float(point): label for point, label in _ANCHOR.findall(title)}
        anchors |= dict(zip(values[wording != ""], wording[wording != ""], strict=True)) | labels
        if not scales.require_rising(anchors, whole_scale({*values, *anchors}), column.name, flag) and len(labels) > 1:
            notes.append(
                f"In '{column.name}', '{labels[max(labels)]}' is taken to be better than '{labels[min(labels)]}'. "
                f"If it is worse, list the numbers from worst to best with {flag}."
            )
    return Ratings(values.reindex(reasons.index), reasons, labels, notes, bool(points.notna().all()))


def places(levels: Sequence[str], *, mirrored: bool = False) -> dict[str, float]:
    """Labels count from 0, and rising numbers stay as they are. With `mirrored`, falling ones keep their range."""
    if len(set(map(label_key, levels))) < max(2, len(levels)):
        raise InputError("--levels needs two or more different labels, from lowest to highest, each in its own quotes.")
    points = _as_numbers(levels)
    if mirrored and points.is_monotonic_decreasing:
        points = points.min() + points.max() - points
    return dict(zip(levels, points if points.is_monotonic_increasing else map(float, range(len(levels))), strict=True))


def uses_levels(column: Column, levels: Sequence[str]) -> bool:
    """Whether any cell is one of the levels: whole, by its number or by its wording."""
    cells = [*column.text.unique(), *column.codes.unique()]
    seen = {label_key(part) for cell in cells for part in (cell, *_parts(cell)) if part}
    seen |= {re.sub(r"[.,]0+$", "", key) for key in seen}
    return not seen.isdisjoint(map(label_key, levels))


def reversing(column: Column, values: pd.Series) -> str:
    """The levels that would turn a column's order round."""
    cells = column.text[values.index].groupby(values).first()[::-1]
    points = numbers(by_value(cells, lambda cell: _parts(cell)[0] or cell), column.name, ",")
    return scales.listed(list(cells if points.isna().any() else points))


def points_of(labels: Mapping[float, str]) -> dict[str, float]:
    """The point that each canonical spelling stands for. The label "5 - Poor" can also be typed as 5 or Poor."""
    found = {canonical(part): point for point, label in labels.items() for part in _parts(label) if part}
    return found | {canonical(label): point for point, label in labels.items()}


def _parts(cell: str) -> tuple[str, str]:
    """The number and the label of "4 - Good" or "Good (4)". Any other cell has neither."""
    for pattern in _NUMBERED:
        if (found := pattern.fullmatch(cell)) and not _SECOND_POINT.search(found["label"]):
            label = " ".join(found["label"].split())
            return found["point"], label if "(" in label else label.removesuffix(")")
    return "", ""


def _points(column: Column, decimal: str | None) -> tuple[pd.Series, pd.Series]:
    """Each cell's number and wording. The numbers that people saw come before the codes that SPSS or Stata stored."""
    wording = by_value(column.text, lambda cell: _parts(cell)[1]).astype(object)
    in_label = numbers(by_value(column.text, lambda cell: _parts(cell)[0]), column.name, ".")
    seen = numbers(without_unit(column.text), column.name, decimal).fillna(in_label)
    if seen.notna().all():
        return seen, wording
    stored = numbers(column.codes, column.name, decimal)
    return stored.fillna(seen), wording.mask(seen.isna() & stored.notna(), column.text)


def _labels(points: pd.Series, wording: pd.Series) -> dict[float, str]:
    """The wording that most cells of each number bear."""
    worded = points[wording != ""]
    labels = {}
    for point, own in wording[points.isin(worded)].groupby(points):
        if 2 * (own != "").sum() >= len(own) and len(label := own[own != ""].mode()[0]) <= _MAX_LABEL:
            labels[float(point)] = label
    # Among bare numbers, words seen once are a remark typed after a rating, and may hold a name.
    if len(worded) < len(points):
        labels = {point: label for point, label in labels.items() if (wording == label).sum() > 1}
    one_unit = len(set(labels.values())) < len(labels)  # "3 stars", "4 stars"
    return {} if one_unit else labels


def _from_levels(
    keys: pd.Series, points: pd.Series, wording: pd.Series, levels: Mapping[str, float]
) -> tuple[pd.Series, dict[float, str]]:
    """A level can be given as the whole cell, its number or its wording."""
    own = dict(zip(levels, _as_numbers(list(levels)), strict=True))
    by_key = {label_key(level): place for level, place in levels.items()}
    by_number = {own[level]: place for level, place in levels.items() if not np.isnan(own[level])}
    values = keys.map(by_key).astype(float)
    values = values.fillna(by_value(wording[wording != ""], label_key).map(by_key).astype(float))
    values = values.fillna(points.map(by_number).astype(float))
    worded = _labels(points, wording)
    if own == levels:
        return values, worded
    return values, {at: f"{one} - {worded[own[one]]}" if own[one] in worded else one for one, at in levels.items()}


def _as_numbers(levels: Sequence[str]) -> pd.Series:
    return numbers(pd.Series(levels, dtype=object), "", ",")


def whole_scale(points: set[float]) -> list[float]:
    """A point that nobody chose still keeps the others apart."""
    whole = all(point % 1 == 0 for point in points) and max(points) - min(points) <= 100
    return list(np.arange(min(points), max(points) + 1)) if whole else sorted(points)


def _refuse_dates(column: Column) -> None:
    dates = by_value(column.text, lambda cell: bool(DATE.fullmatch(cell))).astype(bool)
    if dates.any():
        raise InputError(
            f"The rating column '{column.name}' holds a date in {rows_named(dates.index[dates])}. A spreadsheet turns "
            "1-2 or 3/4 into one: export again without opening the file, and give one rating per cell."
        )


def _check_commas(column: Column) -> list[str]:
    """Among whole numbers, "3,4" can be a decimal or two ticked boxes. Half steps are the usual kind of decimal."""
    cells = list(column.text.unique())
    whole = [int(cell) for cell in cells if re.fullmatch(r"\d{1,3}", cell)]
    pairs = [cell for cell in cells if re.fullmatch(r"\d{1,3},\d{1,3}", cell)]

    def could_be_ticks(cell: str) -> bool:
        first, second = cell.split(",")
        on_scale = all(min(whole) - 1 <= int(part) <= max(whole) + 1 for part in (first, second))
        return on_scale and first != second and not second.startswith("0")

    if not (whole and pairs and all(map(could_be_ticks, pairs))):
        return []
    where = f"the rating column '{column.name}', the comma in {rows_named(column.text.index[column.text.isin(pairs)])}"
    if all(cell.endswith(",5") for cell in pairs):
        return [f"In {where} is read as a decimal mark. If it separates two ticked boxes, mend those cells."]
    raise InputError(
        f"In {where} could be a decimal mark or separate two ticked boxes. Give --decimal , for decimals. Otherwise "
        "mend those cells, or leave them out with --missing."
    )


def _refuse_stray_codes(values: pd.Series, column: str) -> None:
    """A 99 among ratings of 1 to 5 is a code for "not rated", and would swamp every mean."""
    points = np.unique(values)
    jumps = np.diff(points)
    narrower_side = np.minimum(points[:-1] - points[0], points[-1] - points[1:])
    for cut in np.flatnonzero(jumps >= narrower_side) + 1:
        jump, below, above = jumps[cut - 1], points[:cut], points[cut:]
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
