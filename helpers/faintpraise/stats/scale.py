"""The rating scale, so that sizes and ranges can be given in its own round terms."""

from collections.abc import Collection
from math import ceil, floor, log, log10
from typing import Any

import numpy as np
import pandas as pd

from faintpraise.small_cells.levels import CROWDED, at_the_top


def describe(ratings: pd.Series, named: Collection[float] = ()) -> dict[str, Any]:
    """Describe the scale that ratings are on.

    Args:
        ratings: As numbers.
        named: Points of the scale that have labels, though perhaps nobody was given them.

    Returns:
        Its ends `low` and `high`, a `step` that a reader would call one grade, and whether the
        ratings crowd at its `ceiling`.
    """
    points = np.unique([*ratings.dropna(), *named])
    step = 1.0
    if len(points) > 1:
        step = max(_round_size(np.ptp(points) / 5), np.diff(points).min())
    crowded = ratings.isin(points[at_the_top(points)]).mean() >= CROWDED and len(points) > 2
    return {"low": points[0], "high": points[-1], "step": step, "ceiling": bool(crowded)}


def ranges(ratings: pd.Series) -> pd.Series:
    """Sort ratings into about eight ranges with round ends.

    Args:
        ratings: Numbers that vary, with none missing.

    Returns:
        Each one's range as a category, such as "10 to <20". The last holds its upper end too.
    """
    width = _round_size(np.ptp(ratings) / 8)
    in_widths = (ratings / width).round(9)
    last = ceil(in_widths.max()) - 1

    def name(place: int) -> str:
        below = "" if place == last else "<"
        return f"{place * width:g} to {below}{(place + 1) * width:g}"

    return in_widths.map(floor).clip(upper=last).astype("category").cat.rename_categories(name)


def _round_size(size: float) -> float:
    """The nearest of ..., 0.5, 1, 2, 5, 10, 20, ..."""
    power = 10.0 ** floor(log10(size))
    return power * min(1, 2, 5, 10, key=lambda digit: abs(log(digit * power / size)))
