"""Turn a column of ratings into numbers, or stop where its meaning is not certain.

The order comes from the first of these that there is: the user's --levels, a known scale such as
"Poor" to "Excellent", or the numbers in the cells.
"""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from faintpraise.errors import InputError, Remedy, rows_named
from faintpraise.reading import scales
from faintpraise.reading.cells import Column
from faintpraise.reading.dates import DATE
from faintpraise.reading.rating_levels import as_numbers
from faintpraise.reading.scales import Labels, Points, listed, parts
from faintpraise.reading.values import (
    by_value,
    canonical,
    label_key,
    numbers,
    refuse,
    such_that,
    without_unit,
)

# In a column's title: "1 = best", or "5 being very poor".
_ANCHOR = r"(\d+)\s*(?:=|[-–:] |is |being )\s*([^\W\d]+(?: (?!to\b|and\b)[^\W\d]+){0,2})"
_TWO_NUMBERS = re.compile(r"\d{1,3},\d{1,3}")
_LONGEST_LABEL = 200
_MOST_LABELS = 20


class Rating:
    """One column of ratings, read as numbers on which higher is better.

    Args:
        column: The cells to read.
        levels: The point of each label that the user listed with --levels. It may be empty.
        decimal: The decimal mark, if the user gave one.
        title: The column's heading and question, which may explain the scale: "1 = best".
        heading: What begins this column's scale in --levels: its name and a colon, if there are
            several ratings.

    Attributes:
        values: A number for each row, or NaN.
        reasons: Why a row has no number, as a key of `sample.REASONS`. Otherwise "".
        labels: The label of each point that has one.
        numbered: False where the file has only labels, and their numbers are ours.
        notes: What was assumed, for the user to check.

    Raises:
        InputError: If a cell has no certain place on the scale, or lower seems to be better.
    """

    def __init__(
        self,
        column: Column,
        levels: Points,
        decimal: str | None = None,
        title: str = "",
        heading: str = "",
    ) -> None:
        self.name = column.name
        self.levels = levels
        self.heading = heading
        self.flag = f'--levels "{heading}"' if heading else "--levels"
        self.notes: list[str] = []

        keys = by_value(column.text, label_key)
        unlisted = ~keys.isin(map(label_key, levels))
        self.reasons = pd.Series("", keys.index).case_when(
            [
                (column.coded, "missing_code"),
                (column.damaged, "damaged_rating"),
                (column.text == "", "missing_rating"),
                (unlisted & such_that(column.text, scales.is_not_rated), "not_rated"),
            ]
        )
        rated = self.reasons == ""
        self._refuse_two_in_a_cell(column.text[rated & unlisted], decimal)

        self._typed = column.text[rated]
        points, wording = _points_and_wording(column.at(rated), decimal)
        self.numbered = points.notna().all()
        self.labels = _usual_wording(points, wording)

        known = scales.known_scale(set(keys[rated]))
        if levels:
            points = self._place_by_levels(points, wording)
        elif known:
            point_of, self.labels = known
            points = keys[rated].map(point_of)
        elif rated.any():
            self._check_own_numbers(points, wording, title)
        self.values = points.reindex(keys.index)

    def span(self) -> str:
        """The lowest and highest ratings given, as in "1 to 5" or "Poor to Excellent"."""
        low, high = self.values.agg(["min", "max"])
        if self.numbered:
            return f"{low:g} to {high:g}"
        return f"{self.labels[low]} to {self.labels[high]}"

    def reversing(self) -> Remedy:
        """The --levels that would turn the order round, such as 5 4 3 2 1."""
        best_first = self._typed.groupby(self.values).first()[::-1]
        points = as_numbers([parts(cell).point for cell in best_first])
        if points.isna().any():
            return listed(self.heading, best_first)

        scale = whole_scale(set(points))
        # Under its own name a scale keeps its range. Half points would count as whole.
        heading = self.heading if set(np.diff(scale)) == {1} else f"{self.name}:"
        return listed(heading, scale if points.is_monotonic_increasing else scale[::-1])

    def _place_by_levels(self, points: pd.Series, wording: pd.Series) -> pd.Series:
        """A level can be given as the whole cell, its wording or its number."""
        places = pd.Series(self.levels)
        number_of = as_numbers(places.index).set_axis(places.index)
        by_key = places.rename(label_key)
        by_number = places.groupby(number_of).last()

        values = (
            by_value(self._typed, label_key)
            .map(by_key)
            .fillna(by_value(wording, label_key).map(by_key))
            .fillna(points.map(by_number))
        )
        self._refuse_unplaced(values.isna(), points)

        # Where the levels have moved the numbers, the user's own stay in the labels: "5 - Poor".
        if not number_of.equals(places):
            words = self.labels
            self.labels = {
                self.levels[level]: f"{level} - {words[number]}" if number in words else level
                for level, number in number_of.items()
            }
        if scales.best_first(self.labels):
            self.notes.append(
                f"--levels seems to list '{self.name}' from best to worst. Its last level is taken "
                "as the best."
            )
        return values

    def _check_own_numbers(self, points: pd.Series, wording: pd.Series, title: str) -> None:
        """The cells' numbers are the rating, unless they or their words cast doubt on that."""
        unplaced = points.isna()
        if by_value(wording, label_key).groupby(points).nunique().max() > 1:
            unplaced[wording.index] = True  # One number has two labels.
        self._refuse_unplaced(unplaced, points)
        _refuse_stray_codes(points, self.name)

        labels = self.labels
        anchors = {float(point): label for point, label in re.findall(_ANCHOR, title)}
        anchors |= wording.groupby(points).last().to_dict() | labels
        scale = whole_scale({*points, *anchors})
        if not scales.require_rising(anchors, scale, self.name, self.heading) and len(labels) > 1:
            self.notes.append(
                f"In '{self.name}', '{labels[max(labels)]}' is taken to be better than "
                f"'{labels[min(labels)]}'. If it is worse, list the numbers from worst to best "
                f"with {self.flag}."
            )

    def _refuse_unplaced(self, unplaced: pd.Series, points: pd.Series) -> None:
        """Stop at any cell that has no place on the scale. Only its first row is named."""
        if not unplaced.any():
            return
        cells = self._typed[unplaced]
        first = cells[~by_value(cells, label_key).duplicated()]
        refuse(
            first.str.contains(r"\d\s*\n.*\d\s*$"),
            f"The rating column '{self.name}' holds several ratings in one cell",
            "Give each a column of its own.",
        )
        refuse(
            first.str.contains(r"\n\s*\n") | (len(first) > _MOST_LABELS),
            f"The rating column '{self.name}' holds remarks or free text",
            "Leave only the rating in each cell, and move remarks to a column of their own, for "
            "--text.",
        )

        among_numbers = points[~unplaced].count() > len(cells)
        typo = " If it is a mistyped number, mend the cell." if among_numbers else ""
        raise InputError(
            f"The rating column '{self.name}' has {len(first)} label(s) of unknown order, first "
            f"seen in {rows_named(first.index)}. List every label from lowest to highest with "
            f"{self.flag}, and any that mean 'not rated' with --missing.{typo}"
        )

    def _refuse_two_in_a_cell(self, cells: pd.Series, decimal: str | None) -> None:
        """Among whole numbers, "3,4" can be a decimal or two ticked boxes."""
        refuse(
            such_that(cells, DATE.fullmatch),
            f"The rating column '{self.name}' holds a date",
            "A spreadsheet turns 1-2 or 3/4 into one: export again without opening the file, and "
            "give one rating per cell.",
        )

        whole = [int(cell) for cell in cells.unique() if re.fullmatch(r"\d{1,3}", cell)]
        pairs = cells[such_that(cells, _TWO_NUMBERS.fullmatch)]
        if decimal or pairs.empty or not whole:
            return
        boxes = range(min(whole) - 1, max(whole) + 2)
        for pair in pairs.unique():
            first, second = pair.split(",")
            on_scale = int(first) in boxes and int(second) in boxes
            if not on_scale or first == second or second.startswith("0"):
                return  # This one can only be a decimal, so they all are.

        # Half steps are the usual kind of decimal.
        comma = f"In the rating column '{self.name}', the comma in {rows_named(pairs.index)}"
        if not pairs.str.endswith(",5").all():
            raise InputError(
                f"{comma} could be a decimal mark or separate two ticked boxes. Give ",
                {"decimal": [","]},
                " for decimals. Otherwise mend those cells, or leave them out with --missing.",
            )
        self.notes.append(
            f"{comma} is read as a decimal mark. If it separates two ticked boxes, mend those "
            "cells."
        )


def share_a_scale(ratings: Sequence[Rating]) -> bool:
    """Judge whether ratings can be averaged.

    Labels without numbers must be the same. One range of numbers must hold the others: 1 to 4 fits
    in 1 to 5.

    Args:
        ratings: Two or more columns of one form.

    Returns:
        Whether they seem to have been given on one scale.
    """
    if not all(rating.numbered for rating in ratings):
        return all(not rating.numbered and rating.labels == ratings[0].labels for rating in ratings)

    lows = [min([rating.values.min(), *rating.labels]) for rating in ratings]
    highs = [max([rating.values.max(), *rating.labels]) for rating in ratings]
    span = np.ptp(lows + highs)
    widest = np.subtract(highs, lows).max()
    return widest >= 0.9 * span and np.ptp(highs) <= span / 4 and np.ptp(lows) <= span / 2


def points_of(labels: Labels) -> Points:
    """List the ways in which a scale's labels may be typed.

    Args:
        labels: The label of each point. "5 - Poor" can also be typed as 5 or as Poor.

    Returns:
        The point that each `canonical` spelling stands for. A whole label comes before a part.
    """
    halves = {canonical(half): point for point, label in labels.items() for half in parts(label)}
    return halves | {canonical(label): point for point, label in labels.items()}


def whole_scale(points: set[float]) -> list[float]:
    """Fill the gaps in a scale, since a point that nobody chose still keeps the others apart.

    Args:
        points: The numbers that were seen.

    Returns:
        The scale, lowest first: 1, 2, 3, 4 for 1, 2 and 4. Fractions, and numbers that lie over
        100 apart, are only sorted.
    """
    if any(point % 1 for point in points) or max(points) - min(points) > 100:
        return sorted(points)
    return list(np.arange(min(points), max(points) + 1))


def _points_and_wording(column: Column, decimal: str | None) -> tuple[pd.Series, pd.Series]:
    """Each cell's number or NaN, and the wording of those that have both a number and words."""
    bare = by_value(without_unit(column.text), lambda cell: parts(cell).point)
    points = numbers(bare, column.name, decimal)
    wording = by_value(column.text, lambda cell: parts(cell).label)
    is_worded = wording != column.text

    # The numbers that people saw come before the codes that SPSS or Stata stored.
    if points.isna().any():
        stored = numbers(column.codes, column.name, decimal)
        is_worded |= points.isna() & stored.notna()
        points = stored.fillna(points)
    return points, wording[is_worded]


def _usual_wording(points: pd.Series, wording: pd.Series) -> Labels:
    """The wording that most cells of each number bear."""
    cells_at = points.value_counts()
    labels = {}
    for point, own in wording.groupby(points):
        label = own.mode()[0]
        # Among bare numbers, words seen once are a remark after a rating, and may hold a name.
        is_remark = len(wording) < len(points) and (wording == label).sum() == 1
        if 2 * len(own) >= cells_at[point] and len(label) <= _LONGEST_LABEL and not is_remark:
            labels[point] = label

    is_a_unit = len(set(labels.values())) < len(labels)  # "3 stars", "4 stars"
    return {} if is_a_unit else labels


def _refuse_stray_codes(values: pd.Series, column: str) -> None:
    """A 99 among ratings of 1 to 5 is a code for "not rated", and would swamp every mean."""
    points = np.unique(values)
    jumps = np.diff(points)
    narrower_side = np.minimum(points[:-1] - points[0], points[-1] - points[1:])

    for cut in np.flatnonzero(jumps >= narrower_side):
        jump = jumps[cut]
        below, above = np.split(points, [cut + 1])
        for stray, scale in ((above, below), (below, above)):
            is_code = np.isin(abs(stray), scales.LISTS["codes"]).all()
            is_far_code = is_code and jump >= max(4, np.ptp(scale)) and len(scale) > 1
            is_minus_one = stray is below and list(stray) == [-1] and jump >= 2
            is_far = len(scale) > 2 and (is_minus_one or jump >= 4 * np.ptp(scale))

            rows = values.index[values.isin(stray)]
            if (is_far_code or is_far) and len(rows) < len(values) / 2:
                raise InputError(
                    f"In the rating column '{column}', the value in {rows_named(rows)} lies far "
                    "outside the others. If it means 'not rated', give it with --missing. If it is "
                    "a real rating, list the whole scale with --levels."
                )
