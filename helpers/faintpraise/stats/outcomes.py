"""The gap in any number that each comment has: at the same rating, at the same performance, and by the writer's group.

One noisy rating holds only part of performance equal, and praise follows performance. So a gap can be estimated again
with the person's other ratings as the instrument for this one: `at_performance`.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from faintpraise.stats.answer import is_strong
from faintpraise.stats.clustered import (
    MIN_PEOPLE,
    NUMBERS,
    Design,
    Model,
    Singular,
    distinct,
    numbers,
)
from faintpraise.stats.contrasts import Columns, Contrast, by_size, covariate_matrix
from faintpraise.stats.decisions import curve


def held_terms(rows: pd.DataFrame, held: Iterable[str]) -> list[np.ndarray]:
    """What holds these columns equal in a model. Length enters as its logarithm and the square of that."""
    terms = []
    for name in held if len(rows) else ():
        if name == "length":
            size = np.log(np.maximum(rows["length"].to_numpy(float), 1))
            terms += [size, size**2]
        elif name == "mean_rating":
            terms.append(curve(rows[name].to_numpy(float)))
        else:
            terms.append(covariate_matrix(rows[name].to_frame()))
    return terms


def linear_gaps(
    design: Design, outcomes: np.ndarray, controls: Sequence[np.ndarray]
) -> pd.DataFrame:
    """A row of NUMBERS for each column of `outcomes`. They are NaN where the groups cannot be compared."""
    gaps = first_terms(design.holding(*controls), outcomes, [design.g])
    if design.testable and (constant := np.ptp(outcomes, axis=0) == 0).any():
        gaps.loc[constant] = [0.0, 0.0, 0.0, 0.0, 1.0]
    return gaps


def performance_gaps(
    design: Design,
    outcomes: Any,
    rating: np.ndarray,
    others: np.ndarray,
    controls: Sequence[np.ndarray],
) -> pd.DataFrame:
    """The same gaps at the same performance. They are NaN where the `others` ratings say too little about this one."""
    design = design.holding(*controls)
    if design.testable and is_strong(design, rating, others):
        return first_terms(design, outcomes, [design.g, rating], [design.g, others])
    return pd.DataFrame(np.nan, range(outcomes.shape[1]), NUMBERS)


def first_terms(
    design: Design,
    outcomes: Any,
    regressors: list[np.ndarray],
    instruments: list[np.ndarray] | None = None,
) -> pd.DataFrame:
    """The NUMBERS of the first regressor. `outcomes` may be sparse, and thousands are fitted a part at a time."""
    gap, error = np.full((2, outcomes.shape[1]), np.nan)
    if design.testable:
        with suppress(Singular):
            model, step = Model(design, regressors, instruments), max(16, 200_000 // design.n)
            outcomes = outcomes.tocsc() if sparse.issparse(outcomes) else outcomes
            for part in (slice(start, start + step) for start in range(0, len(gap), step)):
                fit = model.fit(
                    outcomes[:, part].toarray() if sparse.issparse(outcomes) else outcomes[:, part]
                )
                gap[part], error[part] = fit.coefficient, fit.error
    gaps = numbers(gap, error, design.df)
    gaps["p"][np.abs(gap) < 1e-10] = 1
    return pd.DataFrame(gaps)


def assessor_interactions(
    table: pd.DataFrame, pair: Contrast, columns: Columns, prediction: str, assessor_group: str
) -> list[dict[str, Any]]:
    """How much larger the forward gap is with each group of assessors than with the largest one."""
    levels, entries = by_size(table[assessor_group]), []
    for level in levels[1:]:
        rows = table[
            pair.select(table)
            & table[assessor_group].isin([level, levels[0]])
            & table[prediction].notna()
        ]
        entry = pair.labels() | {
            "outcome": "assessor_interaction",
            "assessor_group": f"{level} minus {levels[0]}",
        }
        entry |= dict.fromkeys(NUMBERS, np.nan)
        design, theirs = pair.design(rows, columns), (rows[assessor_group] == level).to_numpy(bool)
        writers = design.subject if design.assessor is None else design.clusters[1]
        cells = [by_them & side for by_them in (theirs, ~theirs) for side in design.sides]
        if all(
            distinct(ids[cell]) >= MIN_PEOPLE for cell in cells for ids in (writers, design.subject)
        ):
            y, h = rows[[columns.rating, prediction]].to_numpy(float).T
            df = min(distinct(writers[theirs]), distinct(writers[~theirs])) - 1
            with suppress(Singular):
                fit = Model(design.holding(h, design.g, theirs), [design.g * theirs]).fit(y)
                entry |= numbers(fit.coefficient[0], fit.error[0], df)
        entries.append(entry)
    return entries
