"""Gaps in the ratings themselves, in comment length and in empty comments, and by the assessor's group."""

from typing import Any

import numpy as np
import pandas as pd

from faintpraise.stats.clustered import MIN_PEOPLE, Design, Singular, margin, p_value
from faintpraise.stats.contrasts import Columns, Contrast, adjust, by_size, testable

FIELDS = ["column", "group", "reference", "outcome", "assessor_group", "gap", "se", "low", "high", "p"]


def outcome_gap(
    table: pd.DataFrame, pair: Contrast, columns: Columns, outcome: str, *, same_rating: bool
) -> dict[str, Any]:
    """The gap in the column `outcome`, given assessors and covariates, and any rating if `same_rating`."""
    rows = table[pair.select(table)]
    design = pair.design(rows, columns)
    controls = columns.rating_terms(rows) if same_rating else []
    return pair.labels() | {"outcome": outcome} | gap_in(design, design.df, rows[outcome], design.g, controls)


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
        a = (rows[assessor_group] == level).to_numpy(float)
        if len(rows):
            design = pair.design(rows, columns)
            writers = design.subject if design.assessor is None else design.clusters[1]
            cells = [(a == side) & (design.g == g) for side in (0, 1) for g in (0, 1)]
            if min(len(np.unique(ids[cell])) for cell in cells for ids in (writers, design.subject)) >= MIN_PEOPLE:
                df = min(len(np.unique(writers[a == side])) for side in (0, 1)) - 1
                controls = [rows[prediction].to_numpy(float), design.g, a]
                entry |= gap_in(design, df, rows[columns.rating], design.g * a, controls)
        found.append(entry)
    return found


def outcome_table(entries: list[dict[str, Any]]) -> pd.DataFrame:
    """The entries as a table, with Holm's correction within each outcome."""
    table = pd.DataFrame(entries, columns=FIELDS).astype(dict.fromkeys(FIELDS[5:], float))
    return table.assign(p_holm=table.groupby("outcome")["p"].transform(adjust, "holm"))


def gap_in(design: Design, df: int, y: pd.Series, term: np.ndarray, controls: list[np.ndarray]) -> dict[str, float]:
    """The coefficient of `term` in a model of `y`, with its interval. It is empty where that cannot be tested."""
    if not testable(design):
        return {}
    if y.nunique() == 1:
        return {"gap": 0.0, "se": 0.0, "low": 0.0, "high": 0.0, "p": 1.0}
    try:
        fit = design.model([term], None, *controls).fit(y.to_numpy(float))
    except Singular:
        return {}
    gap, error = float(fit.coefficients[0, 0]), float(fit.errors[0, 0])
    half = float(margin(error, df))
    p = 1.0 if abs(gap) < 1e-10 else float(p_value(gap, error, df))
    return {"gap": gap, "se": error, "low": gap - half, "high": gap + half, "p": p}
