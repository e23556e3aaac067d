"""The gap in any number that each comment has, and whether the forward gap depends on the assessor's group."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from faintpraise.stats.clustered import MIN_PEOPLE, Design, Fit, Singular, margin, p_value
from faintpraise.stats.contrasts import Columns, Contrast, by_size, covariate_matrix, testable
from faintpraise.stats.decisions import curve

NUMBERS = ["gap", "se", "low", "high", "p"]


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
            terms.append(covariate_matrix(rows[[name]]))
    return terms


def linear_gaps(design: Design, outcomes: np.ndarray, controls: Sequence[np.ndarray]) -> pd.DataFrame:
    """A row of NUMBERS for each column of `outcomes`. They are NaN where the groups cannot be compared."""
    found = pd.DataFrame(np.nan, range(outcomes.shape[1]), NUMBERS)
    if testable(design):
        with suppress(Singular):
            found = first_terms(design.model([design.g], None, *controls).fit(outcomes), design.df)
        found.loc[np.ptp(outcomes, axis=0) == 0] = [0.0, 0.0, 0.0, 0.0, 1.0]
    return found


def first_terms(fit: Fit, df: int) -> pd.DataFrame:
    """The NUMBERS of the first regressor, for each outcome."""
    gap, error = fit.coefficients[0], fit.errors[0]
    half, p = margin(error, df), np.where(np.abs(gap) < 1e-10, 1, p_value(gap, error, df))
    return pd.DataFrame(np.column_stack([gap, error, gap - half, gap + half, p]), columns=NUMBERS)


def assessor_interactions(
    table: pd.DataFrame, pair: Contrast, columns: Columns, prediction: str, assessor_group: str
) -> list[dict[str, Any]]:
    """How much larger the forward gap is with each group of assessors than with the largest one."""
    levels = by_size(table[assessor_group])
    found = []
    for level in levels[1:]:
        usable = table[assessor_group].isin([level, levels[0]]) & table[prediction].notna()
        rows = table[pair.select(table) & usable.to_numpy()]
        entry = pair.labels() | {"outcome": "assessor_interaction", "assessor_group": f"{level} minus {levels[0]}"}
        entry |= dict.fromkeys(NUMBERS, np.nan)
        a = (rows[assessor_group] == level).to_numpy(float)
        if len(rows) and testable(design := pair.design(rows, columns)):
            writers = design.subject if design.assessor is None else design.clusters[1]
            cells = [(a == side) & (design.g == g) for side in (0, 1) for g in (0, 1)]
            if min(len(np.unique(ids[cell])) for cell in cells for ids in (writers, design.subject)) >= MIN_PEOPLE:
                df = min(len(np.unique(writers[a == side])) for side in (0, 1)) - 1
                with suppress(Singular):
                    model = design.model([design.g * a], None, rows[prediction].to_numpy(float), design.g, a)
                    entry |= first_terms(model.fit(rows[columns.rating].to_numpy(float)), df).iloc[0].to_dict()
        found.append(entry)
    return found
