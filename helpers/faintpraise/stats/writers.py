"""Gaps by the writer's group. Assessors keep their group, so they get no effects, but errors are clustered by them."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from faintpraise.privacy import enough
from faintpraise.stats.clustered import Design, Singular, margin, p_value
from faintpraise.stats.contrasts import Columns, Contrast, testable
from faintpraise.stats.presence import length_terms, shareable

_NUMBERS = ["gap", "se", "low", "high", "p", "sd"]


def writer_gaps(
    table: pd.DataFrame, pair: Contrast, columns: Columns, groups: list[str], themes: pd.DataFrame, scores: pd.DataFrame
) -> list[dict[str, Any]]:
    """Length at the same rating, then each theme and score at the same length too. The subject's `groups` are held.

    A theme is tested only if five subjects and five assessors have it.
    """
    rows = table[pair.select(table)]
    design = pair.design(rows, replace(columns, adjust=[*columns.adjust, *groups]))
    shown = testable(design) and all(enough(rows[design.g == side], columns.people) for side in (0, 1))
    rating, themes = columns.rating_terms(rows), themes.loc[rows.index].astype(float)
    common = shareable(sparse.csr_matrix(themes.to_numpy()), rows, columns)
    kinds = {
        "length": (rows[["length"]], rating),
        "theme": (themes * np.where(common, 1, np.nan), [*rating, *length_terms(rows)]),
        "measure": (scores.loc[rows.index], [*rating, *length_terms(rows)]),
    }
    found = []
    for kind, (values, controls) in kinds.items():
        gaps = _gaps(design, values.dropna(axis=1), controls) if shown else {}
        about = pair.labels() | {"kind": kind}
        found += [about | {"outcome": name} | gaps.get(name, dict.fromkeys(_NUMBERS)) for name in values]
    return found


def _gaps(design: Design, values: pd.DataFrame, controls: list[np.ndarray]) -> dict[str, dict[str, float]]:
    """Each column's gap, all from one model."""
    if values.empty:
        return {}
    try:
        fit = design.model([design.g], None, *controls).fit(values.to_numpy(float))
    except Singular:
        return {}
    gap, error = fit.coefficients[0], fit.errors[0]
    half, p = margin(error, design.df), np.where(np.abs(gap) < 1e-10, 1, p_value(gap, error, design.df))
    numbers = np.column_stack([gap, error, gap - half, gap + half, p, values.std()])
    return pd.DataFrame(numbers, values.columns, _NUMBERS).to_dict("index")
