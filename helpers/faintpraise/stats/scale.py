"""The rating scale, so that sizes and ranges can be given in its own round terms."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd

from faintpraise.small_cells.levels import CROWDED, at_the_top

_ROUND = np.array([1, 2, 5, 10])


def describe(ratings: pd.Series, named: Collection[float] = ()) -> dict[str, Any]:
    """Its ends, a `step` that a reader would call one grade, and whether the ratings crowd at its `ceiling`."""
    points = np.unique([*ratings.dropna(), *named])
    low, high = points[0], points[-1]
    step = max(round_size((high - low) / 5), np.diff(points).min()) if high > low else 1.0
    crowded = ratings.isin(points[at_the_top(points)]).mean() >= CROWDED and len(points) > 2
    return {"low": low, "high": high, "step": step, "ceiling": bool(crowded)}


def round_size(size: float) -> float:
    """The nearest of ..., 0.5, 1, 2, 5, 10, 20, ..."""
    sizes = _ROUND * 10.0 ** np.floor(np.log10(size))
    return float(sizes[np.argmin(np.abs(np.log(sizes / size)))])


def ranges(ratings: pd.Series) -> pd.Series:
    """About eight ranges with round ends. Each holds its lower end, and the last its upper end too."""
    width = round_size(np.ptp(ratings) / 8)
    place = np.floor((ratings / width).round(9)).astype(int)
    last = int(np.ceil(round(ratings.max() / width, 9))) - 1
    names = {
        at: f"{at * width:g} to {'' if at == last else '<'}{(at + 1) * width:g}"
        for at in range(place.min(), last + 1)
    }
    return (
        place.clip(upper=last)
        .map(names)
        .astype(pd.CategoricalDtype(list(names.values())))
        .cat.remove_unused_categories()
    )
