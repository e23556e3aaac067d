"""Estimate gaps again with one more column held equal, or without the busiest assessor. No model is refitted."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from faintpraise.privacy import enough, is_known
from faintpraise.stats.answer import bracket
from faintpraise.stats.audit import leak_widened
from faintpraise.stats.clustered import Design, Singular, margin
from faintpraise.stats.contrasts import Columns, Contrast, covariate_matrix, testable
from faintpraise.stats.presence import length_terms

EXPLAINS = 0.5  # The share of a gap that must go. Lost significance is no explanation: noise alone can do that.
_LEAST_LEFT = 0.1  # Of the variation in group. A column that leaves less, such as pronouns, is the group again.
_MOST_REFITTED = 4  # Covariate terms. More are taken out once, which keeps each challenge quick.

Gap = tuple[float, float, float]  # The estimate, and the ends of its 95% interval.


@dataclass(frozen=True)
class Question:
    """Outcomes that share their rows and their model: a column of `values` each.

    `held` names the columns held equal besides assessors and covariates. With a `basis`, it is the mismatch.
    """

    pair: Contrast
    values: pd.DataFrame
    held: tuple[str, ...] = ()
    basis: str | None = None
    auc: float | None = None


def challenged(
    table: pd.DataFrame, question: Question, columns: Columns, candidates: dict[str, pd.Series]
) -> Iterator[tuple[str, str | None, list[Gap] | None]]:
    """Each change, its column, and every outcome's gap under it: None where that cannot be estimated."""
    rows = table.loc[question.values.index]
    rows = rows[question.pair.select(rows)]
    design = question.pair.design(rows, columns)
    for name, values in candidates.items():
        yield "adjust", name, _gaps(design.holding(covariate_matrix(values[rows.index].to_frame())), rows, question)
    if columns.assessor:
        theirs = rows[columns.assessor] == busiest(table[columns.assessor])
        # The difference is that assessor's part, so it must not rest on a few people.
        sides = [rows[theirs & (design.g == side)] for side in (0, 1)]
        if theirs.any() and all(side.empty or enough(side) for side in sides):
            yield "drop_assessor", None, _gaps(question.pair.design(rows[~theirs], columns), rows[~theirs], question)


def busiest(assessors: pd.Series) -> object:
    """Rows without an assessor are nobody's."""
    named = assessors[is_known(assessors)]
    return named.mode().iloc[0] if len(named) else None


def explains(before: float, after: float) -> bool:
    return after / before <= 1 - EXPLAINS


def _gaps(design: Design, rows: pd.DataFrame, question: Question) -> list[Gap] | None:
    if not testable(design):
        return None
    absorbed = design.absorbing()
    if np.var(absorbed.centre(design.g)) < _LEAST_LEFT * np.var(design.centre(design.g)):
        return None
    if design.covariates.any(0).sum() > _MOST_REFITTED:
        design = absorbed
    values, rating = question.values.loc[rows.index].to_numpy(float), rows["rating"].to_numpy(float)
    with suppress(Singular):
        if question.basis:
            found = bracket(design, rating, values[:, 0], question.basis)
            found = replace(found, estimates=leak_widened(design, rating, values[:, 0], question.auc, found.estimates))
            return [(found.gap, *found.interval())]
        controls = []
        for name in question.held:
            controls += length_terms(rows) if name == "length" else [covariate_matrix(rows[[name]])]
        fit = design.model([design.g], None, *controls).fit(values)
        gaps, half = fit.coefficients[0], margin(fit.errors[0], design.df)
        return list(zip(gaps.tolist(), (gaps - half).tolist(), (gaps + half).tolist(), strict=True))
    return None
