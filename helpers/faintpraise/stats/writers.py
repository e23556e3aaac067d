"""Gaps by the writer's group. Assessors do not change group, so they get no effects, and errors are clustered by them."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from faintpraise.privacy import enough
from faintpraise.stats.contrasts import Columns, Contrast
from faintpraise.stats.outcomes import gap_in
from faintpraise.stats.presence import length_terms, shareable

GAP = ("gap", "se", "low", "high", "p")


def writer_gaps(
    table: pd.DataFrame, pair: Contrast, columns: Columns, groups: list[str], themes: pd.DataFrame, scores: pd.DataFrame
) -> list[dict[str, Any]]:
    """Length at the same rating, then each theme and score at the same length too. The subject's `groups` are held.

    A theme is tested only if five subjects and five assessors have it.
    """
    rows = table[pair.select(table)]
    design = pair.design(rows, replace(columns, adjust=[*columns.adjust, *groups]))
    shown = all(enough(rows[design.g == side], columns.people) for side in (0, 1))
    rating, themes = columns.rating_terms(rows), themes.loc[rows.index]
    common = shareable(sparse.csr_matrix(themes.to_numpy(float)), rows, columns) if len(rows) else np.zeros(0, bool)
    outcomes = [("length", "length", rows["length"], True)]
    outcomes += [("theme", name, y, usable) for (name, y), usable in zip(themes.items(), common, strict=False)]
    outcomes += [("measure", name, y, True) for name, y in scores.loc[rows.index].items()]
    found = []
    for kind, name, y, usable in outcomes:
        controls = rating if kind == "length" else [*rating, *length_terms(rows)]
        gap = gap_in(design, design.df, y, design.g, controls) if shown and usable else {}
        about = {"kind": kind, "outcome": name, "sd": y.std() if gap else None}
        found.append(pair.labels() | about | (gap or dict.fromkeys(GAP)))
    return found
