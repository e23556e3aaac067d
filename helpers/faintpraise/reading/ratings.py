"""Turn a column of ratings into numbers, or stop where its meaning is not certain."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from faintpraise.errors import InputError, rows_named
from faintpraise.reading import scales
from faintpraise.reading.cells import Column
from faintpraise.reading.dates import DATE
from faintpraise.reading.values import (
    by_value,
    canonical,
    label_key,
    numbers,
    refuse,
    such_that,
    without_unit,
)

_POINT = r"(?P<point>-?\d+(?:\.\d+)?)"
_NUMBERED = [
    re.compile(
        rf"[(\[]?{_POINT}(?:\s*[-=:.)\](,–—]\s*|\s+)(?!percent|third)(?P<label>[^\W\d].*)",
        re.DOTALL,
    ),
    re.compile(rf"(?P<label>[^\W\d].*?)\s*(?:[(\[=:]|\s[-–—])\s*{_POINT}[)\]]?", re.DOTALL),
]
_SECOND_POINT = re.compile(r"^(?:or|to|and) \d|[,;|]\s*\d+\s*[-=:–]\s*[^\W\d]|\(\d+\)\s*[,;|]")
_ANCHOR = re.compile(
    r"(\d+)\s*(?:=|[-–:] |is |being )\s*([^\W\d]+(?: (?!to\b|and\b)[^\W\d]+){0,2})"
)
_CODES = {8, 9, 66, 77, 88, 97, 98, 99, 777, 888, 998, 999, 9999}
_MAX_LABEL, _MAX_LABELS = 200, 20


class Rating:
    """A number per row in `values`, the reason where there is none, and the label of each point that has one.

    `levels` gives the point of each label that the user listed, and `flag` is how stops tell them to list it. The
    `title` may explain the scale: "1 = best".
    """

    def __init__(
        self,
        column: Column,
        levels: Mapping[str, float],
        decimal: str | None = None,
        title: str = "",
        flag: str = "",
    ) -> None:
        self.name, self.levels, self.flag = column.name, levels, flag
        self.notes: list[str] = []
        listed = set(map(label_key, levels))
        unlisted = such_that(column.text, lambda cell: label_key(cell) not in listed)
        causes = {
            "missing_code": column.coded,
            "damaged_rating": column.damaged,
            "missing_rating": column.text == "",
            "not_rated": unlisted
            & such_that(column.text, lambda cell: scales.is_not_rated(_parts(cell)[1] or cell)),
        }
        self.reasons = pd.Series(np.select(list(causes.values()), list(causes), ""), unlisted.index)
        rated = self.reasons == ""
        self._refuse_two_in_a_cell(column.text[rated & unlisted], decimal)
        self._typed = column.text[rated]
        self._points, self._wording = _points(column.at(rated), decimal)
        self.numbered = (
            self._points.notna().all()
        )  # False where the file has only labels, and their numbers are ours.

        keys = by_value(self._typed, label_key)
        if levels:
            values, self.labels = self._by_levels(keys)
        elif known := scales.known_scale(set(keys)):
            values, self.labels = keys.map(known[0]).astype(float), known[1]
        else:
            values, self.labels = self._by_own_numbers(title)
        self.values = values.reindex(rated.index)

    def span(self) -> str:
        return " to ".join(
            f"{end:g}" if self.numbered else self.labels[end]
            for end in self.values.agg(["min", "max"])
        )

    def reversing(self) -> str:
        """The option that would turn the order round."""
        cells = self._typed.groupby(self.values).first()[::-1]
        points = _as_numbers([_parts(cell)[0] or cell for cell in cells])
        if points.isna().any():
            return f"{self.flag} {scales.listed(list(cells))}"
        scale = whole_scale(set(points))
        flag = self.flag
        if set(np.diff(scale)) != {
            1
        }:  # Under its own name a scale keeps its range. Half points would count as whole.
            flag = f'--levels "{self.name}:"'
        return f"{flag} {scales.listed(scale if points.is_monotonic_increasing else scale[::-1])}"

    def _by_levels(self, keys: pd.Series) -> tuple[pd.Series, dict[float, str]]:
        """A level can be given as the whole cell, its wording or its number."""
        own = dict(zip(self.levels, _as_numbers(list(self.levels)), strict=True))
        by_key = {label_key(level): place for level, place in self.levels.items()}
        by_number = {
            own[level]: place for level, place in self.levels.items() if not np.isnan(own[level])
        }
        values = keys.map(by_key).astype(float)
        values = values.fillna(
            by_value(self._wording[self._wording != ""], label_key).map(by_key).astype(float)
        )
        values = values.fillna(self._points.map(by_number).astype(float))
        self._refuse_unplaced(values.isna())
        labels = _labels(self._points, self._wording)
        if own != self.levels:
            labels = {
                self.levels[name]: f"{name} - {labels[at]}" if at in labels else name
                for name, at in own.items()
            }
        if scales.best_first(labels):
            self.notes.append(
                f"--levels seems to list '{self.name}' from best to worst. Its last level is taken as the best."
            )
        return values, labels

    def _by_own_numbers(self, title: str) -> tuple[pd.Series, dict[float, str]]:
        points, worded = self._points, self._wording != ""
        two_labels = by_value(self._wording[worded], label_key).groupby(points).nunique() > 1
        self._refuse_unplaced(points.isna() | (worded & two_labels.any()))
        if points.empty:
            return points, {}
        _refuse_stray_codes(points, self.name)
        labels = _labels(points, self._wording)
        anchors = {float(point): label for point, label in _ANCHOR.findall(title)}
        anchors |= dict(zip(points[worded], self._wording[worded], strict=True)) | labels
        rises = scales.require_rising(
            anchors, whole_scale({*points, *anchors}), self.name, self.flag
        )
        if not rises and len(labels) > 1:
            self.notes.append(
                f"In '{self.name}', '{labels[max(labels)]}' is taken to be better than '{labels[min(labels)]}'. If it "
                f"is worse, list the numbers from worst to best with {self.flag}."
            )
        return points, labels

    def _refuse_unplaced(self, unplaced: pd.Series) -> None:
        if not unplaced.any():
            return
        cells, subject = self._typed[unplaced], f"The rating column '{self.name}'"
        first = ~by_value(cells, label_key).duplicated()
        remarks = first & (
            such_that(cells, re.compile(r"\n\s*\n").search) | (first.sum() > _MAX_LABELS)
        )
        remedy = "Leave only the rating in each cell, and move remarks to a column of their own, for --text."
        refuse(remarks, f"{subject} holds remarks or free text", remedy)
        among_numbers = self._points[~unplaced].count() > len(cells)
        typo = " If it is a mistyped number, mend the cell." if among_numbers else ""
        raise InputError(
            f"{subject} has {first.sum()} label(s) of unknown order, first seen in {rows_named(first.index[first])}. "
            f"List every label from lowest to highest with {self.flag}, and any that mean 'not rated' with "
            f"--missing.{typo}"
        )

    def _refuse_two_in_a_cell(self, cells: pd.Series, decimal: str | None) -> None:
        """Among whole numbers, "3,4" can be a decimal or two ticked boxes. Half steps are the usual kind of decimal."""
        if (dated := such_that(cells, DATE.fullmatch)).any():
            raise InputError(
                f"The rating column '{self.name}' holds a date in {rows_named(cells.index[dated])}. A spreadsheet "
                "turns 1-2 or 3/4 into one: export again without opening the file, and give one rating per cell."
            )
        whole = [int(cell) for cell in cells.unique() if re.fullmatch(r"\d{1,3}", cell)]
        pairs = [cell for cell in cells.unique() if re.fullmatch(r"\d{1,3},\d{1,3}", cell)]

        def could_be_ticks(cell: str) -> bool:
            first, second = cell.split(",")
            on_scale = all(
                min(whole) - 1 <= int(part) <= max(whole) + 1 for part in (first, second)
            )
            return on_scale and first != second and not second.startswith("0")

        if decimal or not (whole and pairs and all(map(could_be_ticks, pairs))):
            return
        comma = f"In the rating column '{self.name}', the comma in {rows_named(cells.index[cells.isin(pairs)])}"
        if not all(cell.endswith(",5") for cell in pairs):
            raise InputError(
                f"{comma} could be a decimal mark or separate two ticked boxes. Give --decimal , for decimals. "
                "Otherwise mend those cells, or leave them out with --missing."
            )
        self.notes.append(
            f"{comma} is read as a decimal mark. If it separates two ticked boxes, mend those cells."
        )


def share_a_scale(ratings: Sequence[Rating]) -> bool:
    """Labels without numbers must be the same. One range of numbers must hold the others: 1 to 4 fits in 1 to 5."""
    if not all(rating.numbered for rating in ratings):
        return all(not rating.numbered and rating.labels == ratings[0].labels for rating in ratings)
    lows = np.array([min([rating.values.min(), *rating.labels]) for rating in ratings])
    highs = np.array([max([rating.values.max(), *rating.labels]) for rating in ratings])
    span = highs.max() - lows.min()
    return bool(
        (highs - lows).max() >= 0.9 * span
        and np.ptp(highs) <= span / 4
        and np.ptp(lows) <= span / 2
    )


def places(levels: Sequence[str], *, mirrored: bool = False) -> dict[str, float]:
    """Labels count from 0, and rising numbers stay as they are. With `mirrored`, falling ones keep their range."""
    if len(set(map(label_key, levels))) < max(2, len(levels)):
        raise InputError(
            "--levels needs two or more different labels, from lowest to highest, each in its own quotes."
        )
    points = _as_numbers(levels)
    if mirrored and points.is_monotonic_decreasing:
        points = points.min() + points.max() - points
    return dict(
        zip(
            levels,
            points if points.is_monotonic_increasing else map(float, range(len(levels))),
            strict=True,
        )
    )


def uses_levels(column: Column, levels: Sequence[str]) -> bool:
    """Whether any cell is one of the levels: whole, by its number or by its wording."""
    cells = [*column.text.unique(), *column.codes.unique()]
    seen = {label_key(part) for cell in cells for part in (cell, *_parts(cell)) if part}
    seen |= {re.sub(r"[.,]0+$", "", key) for key in seen}
    return not seen.isdisjoint(map(label_key, levels))


def points_of(labels: Mapping[float, str]) -> dict[str, float]:
    """The point that each canonical spelling stands for. The label "5 - Poor" can also be typed as 5 or Poor."""
    parts = {
        canonical(part): point for point, label in labels.items() for part in _parts(label) if part
    }
    return parts | {canonical(label): point for point, label in labels.items()}


def _parts(cell: str) -> tuple[str, str]:
    """The number and the label of "4 - Good" or "Good (4)". Any other cell has neither."""
    for pattern in _NUMBERED:
        if (parts := pattern.fullmatch(cell)) and not _SECOND_POINT.search(parts["label"]):
            label = " ".join(parts["label"].split())
            return parts["point"], label if "(" in label else label.removesuffix(")")
    return "", ""


def _points(column: Column, decimal: str | None) -> tuple[pd.Series, pd.Series]:
    """Each cell's number and wording. The numbers that people saw come before the codes that SPSS or Stata stored."""
    wording = by_value(column.text, lambda cell: _parts(cell)[1])
    seen = numbers(without_unit(column.text), column.name, decimal)
    seen = seen.fillna(by_value(column.text, lambda cell: _parts(cell)[0] or np.nan, float))
    if seen.notna().all():
        return seen, wording
    stored = numbers(column.codes, column.name, decimal)
    return stored.fillna(seen), wording.mask(seen.isna() & stored.notna(), column.text)


def _labels(points: pd.Series, wording: pd.Series) -> dict[float, str]:
    """The wording that most cells of each number bear."""
    worded = points[wording != ""]
    labels = {}
    for point, own in wording[points.isin(worded)].groupby(points):
        if (
            2 * (own != "").sum() >= len(own)
            and len(label := own[own != ""].mode()[0]) <= _MAX_LABEL
        ):
            labels[float(point)] = label
    # Among bare numbers, words seen once are a remark typed after a rating, and may hold a name.
    if len(worded) < len(points):
        labels = {point: label for point, label in labels.items() if (wording == label).sum() > 1}
    one_unit = len(set(labels.values())) < len(labels)  # "3 stars", "4 stars"
    return {} if one_unit else labels


def _as_numbers(levels: Sequence[str]) -> pd.Series:
    return numbers(pd.Series(levels, dtype=object), "", ",")


def whole_scale(points: set[float]) -> list[float]:
    """A point that nobody chose still keeps the others apart."""
    whole = all(point % 1 == 0 for point in points) and max(points) - min(points) <= 100
    return list(np.arange(min(points), max(points) + 1)) if whole else sorted(points)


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
            if (code or negative or (len(scale) > 2 and jump >= 4 * span)) and values.isin(
                stray
            ).mean() < 0.5:
                raise InputError(
                    f"In the rating column '{column}', the value in {rows_named(values.index[values.isin(stray)])} "
                    "lies far outside the others. If it means 'not rated', give it with --missing. If it is a real "
                    "rating, list the whole scale with --levels."
                )
