"""The small-cell rule: no figure about fewer than five people is shown, or follows from others.

Suppose that three people are non-binary. Their mean is not shown. But everyone's mean, less the
women's and the men's, would still be theirs, so hiding a small cell is never enough.

    people      counts the people behind a figure
    crossed     a table of two attributes, whose totals are published
    bars        the bars of a chart of ratings
    ledger      any number of tables together
    counts      how many people got a rating, given means and spreads
    levels      who is left out of every figure

These work on plain tables. `faintpraise.privacy` applies them to a study.
"""

from faintpraise.small_cells.crossed import open_cells
from faintpraise.small_cells.people import (
    MIN_PEOPLE,
    codes,
    enough,
    is_known,
    names_nobody,
    none_small,
    shown,
)

__all__ = [
    "MIN_PEOPLE",
    "codes",
    "enough",
    "is_known",
    "names_nobody",
    "none_small",
    "open_cells",
    "shown",
]
