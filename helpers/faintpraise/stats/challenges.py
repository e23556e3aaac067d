"""Estimate gaps again with one more column held equal, or without the busiest assessor. No model is refitted."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from faintpraise.privacy import enough, is_known
from faintpraise.stats.answer import bracket
from faintpraise.stats.clustered import Design, Singular
from faintpraise.stats.contrasts import Columns, Contrast, covariate_matrix, testable
from faintpraise.stats.outcomes import held_terms, linear_gaps

EXPLAINS = 0.5  # The share of a gap that must go. Lost significance is no explanation: noise alone can do that.
_LEAST_LEFT = 0.1  # Of the variation in group. A column that leaves less, such as pronouns, is entangled with it.
_MOST_REFITTED = 4  # Covariate terms. More are taken out once, which keeps each challenge quick.

Ends = tuple[float | None, float | None, float | None]  # The estimate, and the ends of its 95% interval.


@dataclass(frozen=True)
class Fitted:
    """Outcomes that share their rows and their model: a column of `values` each.

    `held` names the columns held equal besides assessors and covariates. With a `basis`, it is the mismatch.
    """

    pair: Contrast
    values: pd.DataFrame
    held: tuple[str, ...] = ()
    basis: str | None = None
    auc: float | None = None


def challenged(
    table: pd.DataFrame, fitted: Fitted, columns: Columns, candidates: dict[str, pd.Series]
) -> Iterator[tuple[dict[str, object], list[Ends] | None]]:
    """Each change, and every outcome's gap under it: None where that cannot be estimated."""
    rows = table.loc[fitted.values.index]
    rows = rows[fitted.pair.select(rows)]
    design = fitted.pair.design(rows, columns)
    already = design.absorbing()
    for name, values in candidates.items():
        terms = covariate_matrix(values[rows.index].to_frame())
        absorbed = bool(np.abs(already.centre(terms)).max() <= 1e-8 * np.abs(terms).max())
        yield {"change": "adjust", "by": name, "absorbed": absorbed}, _gaps(design.holding(terms), rows, fitted)
    if columns.assessor:
        theirs = rows[columns.assessor] == busiest(table[columns.assessor])
        # The difference is that assessor's part, so it must not rest on a few people.
        sides = [rows[theirs & (design.g == side)] for side in (0, 1)]
        if theirs.any() and all(side.empty or enough(side) for side in sides):
            gaps = _gaps(fitted.pair.design(rows[~theirs], columns), rows[~theirs], fitted)
            yield {"change": "drop_assessor", "by": None, "absorbed": False}, gaps


def busiest(assessors: pd.Series) -> object:
    """Rows without an assessor are nobody's."""
    named = assessors[is_known(assessors)]
    return named.mode().iloc[0] if len(named) else None


def explains(before: float, after: float) -> bool:
    return after / before <= 1 - EXPLAINS


def _gaps(design: Design, rows: pd.DataFrame, fitted: Fitted) -> list[Ends] | None:
    if not testable(design):
        return None
    absorbed = design.absorbing()
    if np.var(absorbed.centre(design.g)) < _LEAST_LEFT * np.var(design.centre(design.g)):
        return None
    if design.covariates.any(0).sum() > _MOST_REFITTED:
        design = absorbed
    values, rating = fitted.values.loc[rows.index].to_numpy(float), rows["rating"].to_numpy(float)
    if not fitted.basis:
        gaps = linear_gaps(design, values, held_terms(rows, fitted.held))[["gap", "low", "high"]]
        return None if gaps.isna().any(axis=None) else list(gaps.itertuples(index=False, name=None))
    with suppress(Singular):
        answer = bracket(design, rating, values[:, 0], fitted.basis, fitted.auc)
        return [(answer.gap, *answer.interval())]
    return None
