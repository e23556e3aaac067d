"""Which groups are compared with which, and how p-values are corrected for their number."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from faintpraise.errors import InputError
from faintpraise.stats import Mask, Matrix, Vector
from faintpraise.stats.design import Design

# Joins the names, and the levels, of two group columns that are crossed.
CROSS = " × "


@dataclass(frozen=True)
class Columns:
    """The names of a table's design columns. Each is None in a study without it.

    Attributes:
        rating: The rating, as a number.
        subject: Whom a row is about.
        assessor: Who wrote it.
        adjust: The covariates to hold equal.
        prediction: The rating that a model predicted from the comment, once one has.
    """

    rating: str | None = "rating"
    subject: str | None = None
    assessor: str | None = None
    adjust: Sequence[str] = ()
    prediction: str = "prediction"

    @property
    def people(self) -> list[str]:
        """The id columns that there are."""
        return [name for name in (self.subject, self.assessor) if name]


@dataclass(frozen=True)
class Contrast:
    """One level of a column against that column's reference level.

    Attributes:
        column: The attribute that is compared.
        group: The level that is compared.
        reference: The level that it is compared with.
    """

    column: str
    group: Any
    reference: Any

    def select(self, table: pd.DataFrame) -> Mask:
        """Find the rows that are compared.

        Args:
            table: Rows with this contrast's column.

        Returns:
            True for those of the group or the reference.
        """
        return table[self.column].isin([self.group, self.reference]).to_numpy()

    def sides(self, table: pd.DataFrame, among: Any = True) -> list[Mask]:
        """Split rows between the two sides.

        Args:
            table: Rows with this contrast's column.
            among: True for each row that may be on either side. By default, all may.

        Returns:
            True for the group's rows, and True for the reference's.
        """
        levels = self.group, self.reference
        return [(table[self.column].isin([level]) & among).to_numpy(bool) for level in levels]

    def design(
        self, table: pd.DataFrame, columns: Columns, *, within_assessors: bool = True
    ) -> Design:
        """Describe the compared rows for a linear model.

        Args:
            table: Rows with this contrast's column. Those of other groups are left out.
            columns: The names of their people and covariates.
            within_assessors: False leaves the assessors' effects out.

        Returns:
            The design of this comparison, with its `rows`.
        """
        rows = table[self.select(table)]
        design = Design(
            rows[self.column] == self.group,
            rows[columns.subject] if columns.subject else None,
            rows[columns.assessor] if columns.assessor else None,
            covariate_matrix(rows[list(columns.adjust)]) if columns.adjust else None,
            within_assessors=within_assessors,
        )
        design.rows = rows
        return design

    def labels(self) -> dict[str, Any]:
        """The keys that say which comparison an entry of results.json is about."""
        return asdict(self)


def by_size(values: pd.Series) -> list[Any]:
    """Put a column's levels in order.

    Args:
        values: The column.

    Returns:
        The levels that occur, the one with most rows first. Ties go by name.
    """
    counts = values.value_counts(sort=False).to_dict()
    return sorted(filter(counts.get, counts), key=lambda level: (-counts[level], str(level)))


def contrasts(table: pd.DataFrame, references: Mapping[str, Any]) -> list[Contrast]:
    """List the comparisons.

    Args:
        table: The usable rows.
        references: For each group column, its reference. None means the level with most rows.

    Returns:
        Every other level of each column against its reference, the largest first.

    Raises:
        InputError: A column has only one level, or its reference is not one of its levels.
    """
    pairs = []
    for column, reference in references.items():
        levels = by_size(table[column])
        if len(levels) < 2:
            raise InputError(
                f"The group column '{column}' needs at least two levels among the usable rows."
            )
        if reference is None:
            reference = levels[0]
        if reference not in levels:
            raise InputError(
                f"The reference '{reference}' is not a level of the column '{column}'."
            )
        pairs += [Contrast(column, level, reference) for level in levels if level != reference]
    return pairs


def covariate_matrix(covariates: pd.DataFrame) -> Matrix:
    """Turn columns into the terms of a linear model.

    Args:
        covariates: Columns of any type.

    Returns:
        Numbers less their mean, and an indicator for each level of anything else. Missing values
        get an indicator too.
    """
    terms: list[Any] = [np.empty((len(covariates), 0))]
    for _, values in covariates.items():
        if is_numeric_dtype(values):
            numbers = np.ma.masked_invalid(values.to_numpy(float, na_value=np.nan))
            terms += [(numbers - numbers.mean()).filled(0), numbers.mask]
        else:
            places, levels = values.factorize(use_na_sentinel=False)
            terms.append(places[:, None] == np.arange(len(levels)))
    return np.column_stack(terms)


def rounded_p(p: float) -> float:
    """Drop a processor's rounding error, so that words and themes in the same comments tie on all.

    Args:
        p: A p-value.

    Returns:
        It, to ten significant figures.
    """
    return float(f"{p:.9e}")


def holm(p_values: Sequence[float | None] | Vector) -> Vector:
    """Correct p-values for their number, by Holm's method.

    statsmodels gives the same, but collects garbage in each call, which took a quarter of a small
    run's time.

    Args:
        p_values: One for each test. None and NaN are not counted.

    Returns:
        The corrected values in the same order, with NaN where there was none.
    """
    p = np.array(p_values, float)
    count = np.isfinite(p).sum()
    smallest_first = np.argsort(p)[:count]
    p[smallest_first] = np.maximum.accumulate(p[smallest_first] * np.arange(count, 0, -1))
    return np.minimum(p, 1)
