"""Estimate gaps again with one more column held equal, or without the busiest assessor. No model is refitted."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from faintpraise.small_cells import enough, is_known
from faintpraise.stats.clustered import Design
from faintpraise.stats.contrasts import Columns, Contrast, covariate_matrix

EXPLAINS = 0.5  # The share of a gap that must go. Lost significance is no explanation: noise alone can do that.
_LEAST_LEFT = 0.1  # Of the variation in group. A column that leaves less, such as pronouns, is entangled with it.
_MOST_REFITTED = 4  # Covariate terms. More are taken out once, which keeps each challenge quick.


def changes(
    table: pd.DataFrame,
    among: pd.Index,
    pair: Contrast,
    columns: Columns,
    candidates: dict[str, pd.Series],
) -> Iterator[tuple[dict[str, object], pd.DataFrame, Design | None]]:
    """Each change to the model of the rows `among`, with its rows and design: None where no gap can be estimated."""
    rows = table.loc[among]
    rows = rows[pair.select(rows)]
    design = pair.design(rows, columns)
    already = design.absorbing()
    for name, values in candidates.items():
        terms = covariate_matrix(values[rows.index].to_frame())
        absorbed = bool(np.abs(already.centre(terms)).max() <= 1e-8 * np.abs(terms).max())
        yield (
            {"change": "adjust", "by": name, "absorbed": absorbed},
            rows,
            _usable(design.holding(terms)),
        )
    if columns.assessor:
        assessors = table[columns.assessor]
        theirs = rows[columns.assessor].isin(assessors[is_known(assessors)].mode()[:1])
        # The difference is that assessor's part, so it must not rest on a few people.
        sides = [rows[theirs & side] for side in design.sides]
        if theirs.any() and all(side.empty or enough(side) for side in sides):
            rest = rows[~theirs]
            yield (
                {"change": "drop_assessor", "by": None, "absorbed": False},
                rest,
                _usable(pair.design(rest, columns)),
            )


def explains(before: float, after: float) -> bool:
    return after / before <= 1 - EXPLAINS


def _usable(design: Design) -> Design | None:
    absorbed = design.absorbing()
    if not design.testable or np.var(absorbed.centre(design.g)) < _LEAST_LEFT * np.var(
        design.centre(design.g)
    ):
        return None
    return absorbed if design.covariates.any(0).sum() > _MOST_REFITTED else design
