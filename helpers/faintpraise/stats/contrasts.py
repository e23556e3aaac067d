"""Which groups are compared with which, and the rows and design of each comparison."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from faintpraise.errors import InputError
from faintpraise.stats.clustered import Design

CROSS = " × "


@dataclass(frozen=True)
class Columns:
    """The names of a table's design columns. `rating` is None in a study without one."""

    rating: str | None = "rating"
    subject: str | None = None
    assessor: str | None = None
    adjust: Sequence[str] = ()

    @property
    def people(self) -> list[str]:
        return list(filter(None, [self.subject, self.assessor]))


@dataclass(frozen=True)
class Contrast:
    """One level of a column against that column's reference level."""

    column: str
    group: Any
    reference: Any

    def select(self, table: pd.DataFrame) -> np.ndarray:
        return table[self.column].isin([self.group, self.reference]).to_numpy()

    def design(
        self, rows: pd.DataFrame, columns: Columns, *, within_assessors: bool = True
    ) -> Design:
        """The design of rows that `select` chose."""
        return Design(
            (rows[self.column] == self.group).to_numpy(bool),
            rows[columns.subject].to_numpy() if columns.subject else None,
            rows[columns.assessor].to_numpy() if columns.assessor else None,
            covariate_matrix(rows[list(columns.adjust)]) if columns.adjust else None,
            within_assessors=within_assessors,
        )

    def labels(self) -> dict[str, Any]:
        return {"column": self.column, "group": self.group, "reference": self.reference}


def by_size(values: pd.Series) -> list[Any]:
    """A column's levels, the one with most rows first. Ties go by name."""
    counts = values.value_counts(sort=False).to_dict()
    return sorted(
        (level for level in counts if counts[level]), key=lambda level: (-counts[level], str(level))
    )


def contrasts(table: pd.DataFrame, references: Mapping[str, Any]) -> list[Contrast]:
    """Every level of each column against its reference. A reference of None means the level with most rows."""
    pairs = []
    for column, reference in references.items():
        levels = by_size(table[column])
        if len(levels) < 2:
            raise InputError(
                f"The group column '{column}' needs at least two levels among the usable rows."
            )
        if reference is not None and reference not in levels:
            raise InputError(
                f"The reference '{reference}' is not a level of the column '{column}'."
            )
        base = levels[0] if reference is None else reference
        pairs += [Contrast(column, level, base) for level in levels if level != base]
    return pairs


def with_intersections(
    table: pd.DataFrame, references: Mapping[str, Any]
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """Add a column for each pair of group columns. Its reference joins theirs, or is its largest level."""
    chosen = {
        column: by_size(table[column])[0] if level is None else level
        for column, level in references.items()
    }
    added = {}
    for first, second in combinations(references, 2):
        joined = table[first].astype(str) + CROSS + table[second].astype(str)
        joined = joined.where(table[first].notna() & table[second].notna())
        levels, name = by_size(joined), first + CROSS + second
        if len(levels) > 1:
            both = f"{chosen[first]}{CROSS}{chosen[second]}"
            added[name], chosen[name] = joined, both if both in levels else levels[0]
    return table.assign(**added), chosen


def covariate_matrix(covariates: pd.DataFrame) -> np.ndarray:
    """Numbers as they are, and an indicator per level of anything else. Missing values get an indicator too."""
    parts = [np.empty((len(covariates), 0))]
    for _, values in covariates.items():
        if pd.api.types.is_numeric_dtype(values):
            numbers = values.to_numpy(float, na_value=np.nan)
            known = np.isfinite(numbers)
            parts += [
                np.where(known, numbers - (numbers[known].mean() if known.any() else 0), 0),
                ~known,
            ]
        else:
            places, levels = pd.factorize(values, use_na_sentinel=False)
            parts.append(places[:, None] == np.arange(len(levels)))
    return np.column_stack(parts).astype(float)


def rounded_p(p: float) -> float:
    """Without a processor's rounding error, so that words and themes in the same comments tie on all of them."""
    return float(f"{p:.9e}")


def adjust(p_values: Sequence[float | None] | np.ndarray, method: str) -> np.ndarray:
    """Holm ('holm') or Benjamini-Hochberg ('bh') adjusted p-values. NaN stays NaN and is not counted.

    statsmodels gives the same, but collects garbage in each call of Holm's, which took a quarter of a small run's time.
    """
    p = np.asarray(p_values, float)
    order = np.argsort(p)[: int(np.isfinite(p).sum())]
    count, adjusted = len(order), np.full(len(p), np.nan)
    if method == "holm":
        adjusted[order] = np.maximum.accumulate(p[order] * np.arange(count, 0, -1))
    else:
        adjusted[order] = np.minimum.accumulate((p[order] * count / np.arange(1, count + 1))[::-1])[
            ::-1
        ]
    return np.minimum(adjusted, 1)
