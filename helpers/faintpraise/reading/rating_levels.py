"""What --levels says: the order of each rating's scale, from worst to best.

In `--levels Poor Good "skill:" 3 2 1`, the rating "skill" has a scale of its own. The levels before
it describe the other ratings that use them.
"""

import re
from collections.abc import Sequence

import pandas as pd

from faintpraise.errors import InputError, did_you_mean
from faintpraise.reading.cells import Column
from faintpraise.reading.levels import called
from faintpraise.reading.scales import Points, parts
from faintpraise.reading.values import label_key, numbers


def of_each_rating(columns: Sequence[Column], given: Sequence[str]) -> dict[str, Points]:
    """Share the levels out among a form's ratings.

    Args:
        columns: The rating columns.
        given: The words after --levels.

    Returns:
        The point of each level, by the name of each column that has levels.

    Raises:
        InputError: If a heading names no rating, or a scale lacks two different levels.
    """
    names = [column.name for column in columns]
    (_, common), *headed = _scales(given)

    levels = {}
    for heading, scale in headed:
        meant = called(heading, names)
        if not meant:
            hint = did_you_mean(heading, names)
            raise InputError(f"In --levels, '{heading}' names no --rating.{hint}")
        levels[meant[-1]] = _points(scale, keep_range=True)

    if common:
        others = [column for column in columns if column.name not in levels]
        users = [column for column in others if _uses(column, common)]
        levels |= {column.name: _points(common) for column in users or others}
    return levels


def are_rising_numbers(given: Sequence[str]) -> bool:
    """Recognise `--levels 1 2 3 4 5`, which is the user's word that 5 is best.

    Args:
        given: The words after --levels.

    Returns:
        Whether there are any, and every scale among them is one of rising numbers.
    """
    return bool(given) and all(
        as_numbers(scale).is_monotonic_increasing for _, scale in _scales(given)
    )


def as_numbers(levels: Sequence[str]) -> pd.Series:
    """Read levels as numbers.

    Args:
        levels: As they were typed, with either decimal mark.

    Returns:
        The number of each, in order, or NaN for a label.
    """
    return numbers(pd.Series(levels, dtype=object), "", ",")


def _scales(given: Sequence[str]) -> list[tuple[str, list[str]]]:
    """Each scale under its heading. The first has none, and may be empty."""
    scale: list[str] = []
    scales = [("", scale)]
    for word in given:
        if word.endswith(":"):
            scale = []
            scales.append((word, scale))
        else:
            scale.append(word)
    return scales


def _points(scale: Sequence[str], *, keep_range: bool = False) -> Points:
    """Labels count from 0, and rising numbers stay as they are.

    Falling numbers count from 0 too. With `keep_range` they are mirrored: 3 2 1 becomes 1 2 3.
    """
    if len(set(map(label_key, scale))) < max(2, len(scale)):
        raise InputError(
            "--levels needs two or more different labels, from lowest to highest, each in its own "
            "quotes."
        )

    points = as_numbers(scale)
    if keep_range and points.is_monotonic_decreasing:
        points = points.min() + points.max() - points
    if not points.is_monotonic_increasing:
        points = points.index.astype(float)
    return dict(zip(scale, points, strict=True))


def _uses(column: Column, scale: Sequence[str]) -> bool:
    """Whether any cell is one of the levels: whole, by its number or by its wording."""
    cells = {*column.text, *column.codes} - {""}
    seen = {label_key(part) for cell in cells for part in (cell, *parts(cell))}
    seen |= {re.sub(r"[.,]0+$", "", key) for key in seen}  # 4.0 is the level 4.
    return not seen.isdisjoint(map(label_key, scale))
