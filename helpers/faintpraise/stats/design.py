"""Who was rated, by whom, and in which group: all that a linear model needs to know of the rows.

This decides whether assessors get effects, and how many degrees of freedom there are. These are
steps 3 and 4 of "The procedure" in docs/method.md, and docs/forms.md covers unknown writers.
"""

from copy import copy
from math import ceil
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from faintpraise.small_cells import MIN_PEOPLE, codes, is_known
from faintpraise.stats import Ids, Mask, Matrix, Vector

# The share of the variance of g that must lie within assessors for their effects to be used.
_MIN_WITHIN_SHARE = 0.25
# Effects protect only the rows whose assessor is known. So the more are unknown, the less of the
# variance of g they may cost: a quarter with 85% known, and three quarters with all.
_SHARES_KNOWN = (0.85, 1)
_MOST_COST = (0.25, 1 - _MIN_WITHIN_SHARE)
# The assessors' means are refitted without a subject who holds more than this share of the rows.
_LARGE_SHARE = 0.1


class Design:
    """The rows of one comparison.

    Where few assessors see both groups, their effects would absorb the comparison. They are then
    left out, and errors are still clustered by assessor. Rows whose assessor is unknown share one
    effect, so that they keep their weight, and are each a cluster of their own.

    Args:
        in_group: True for the group's rows, and False for the reference's.
        subject: Whom each row is about. By default, each is about a different person.
        assessor: Who wrote each row. If one wrote everything, it is as if nobody were known.
        covariates: What is held equal.
        within_assessors: False leaves the assessors' effects out in any case.

    Attributes:
        g: 1 for the group, and 0 for the reference.
        n: The number of rows.
        sides: The group's rows, and then the reference's.
        subjects: The number of people on each side.
        assessor: A number for each row's assessor, or NaN if unknown.
        writer: Each row's cluster by assessor. Without assessors it is the subject.
        pair: Each row's subject and assessor together. Without assessors each row is a pair.
        clusters: The ways of clustering: by subject and, with assessors, by writer and by pair.
        assessor_effects: Whether each assessor's mean is subtracted, or only the overall mean.
        df: Degrees of freedom: one less than the fewest subjects on a side, or assessors.
        inflation: c = (n - 1) / (n - A), where A means are subtracted.
        absorbed: An orthonormal basis of the covariates that `absorbing` took out.
        rows: The rows themselves, in a design that `Contrast.design` made of a table.
    """

    rows: pd.DataFrame

    def __init__(
        self,
        in_group: Mask,
        subject: Vector | None = None,
        assessor: Vector | None = None,
        covariates: Matrix | None = None,
        *,
        within_assessors: bool = True,
    ) -> None:
        self.g = np.asarray(in_group, float)
        self.n = n = len(self.g)
        self.sides = self.g == 1, self.g == 0
        self.absorbed = np.empty((n, 0))
        self.covariates = self.absorbed if covariates is None else covariates

        self.pair = np.arange(n)
        self.subject = self.writer = self.pair if subject is None else codes(subject)
        self.subjects = tuple(distinct(self.subject[side]) for side in self.sides)
        self.df = min(self.subjects) - 1
        self.clusters = [self.subject]

        self.assessor = np.full(n, np.nan)
        self.assessor_effects = False
        # The rows of one cell have their mean subtracted together.
        self._cell = np.zeros(n, int)
        if assessor is not None:
            self._add_assessors(codes(assessor), is_known(assessor), within_assessors)
        self.inflation = (n - 1) / max(n - distinct(self._cell), 1)

    def _add_assessors(self, writer: Ids, known: Mask, effects_wanted: bool) -> None:
        if not (known.any() and writer.any()):
            return
        self.assessor[known] = named = writer[known]
        self.writer = writer
        self.pair = codes(self.subject * self.n + writer)
        self.clusters += [writer, self.pair]

        # The share of each known assessor's rows that are about the group.
        g = self.g[known]
        share = np.bincount(named, g) / np.bincount(named)
        assessors = len(share)
        seeing_both = int(np.sum((share > 0) & (share < 1)))

        varies_within = np.var(g - share[named]) >= _MIN_WITHIN_SHARE * g.var()
        cost = known.mean() * share[named].var()
        most_cost = np.interp(known.mean(), _SHARES_KNOWN, _MOST_COST) * self.g.var()
        affordable = known.all() or cost <= most_cost
        if (
            effects_wanted
            and varies_within
            and affordable
            and seeing_both >= min(MIN_PEOPLE, assessors)
        ):
            self.assessor_effects = True
            # `codes` numbers the unknown writers last, so this puts them all in one cell.
            self._cell = np.minimum(writer, assessors)
            clusters = _worth(assessors if 2 * seeing_both >= assessors else seeing_both, known)
        else:
            clusters = min(
                _worth(distinct(writer[known & side]), known[side]) for side in self.sides
            )
        self.df = min(self.df, clusters - 1)

    @property
    def testable(self) -> bool:
        """Whether each side has five people, and there is a degree of freedom."""
        return min(self.subjects) >= MIN_PEOPLE and self.df >= 1

    def numbers(self, column: str) -> Vector:
        """Read a column of `rows`.

        Args:
            column: One that holds numbers.

        Returns:
            Its values, as a model takes them.
        """
        return self.rows[column].to_numpy(float)

    def centre(self, values: Matrix) -> Matrix:
        """Subtract the assessors' means, or the overall mean, and whatever is absorbed.

        Args:
            values: One variable, or a column for each of several.

        Returns:
            What is left, in the same shape.
        """
        means = (totals(self._cell, values).T / np.bincount(self._cell)).T
        centred = values - (means.take(self._cell, 0) if self.assessor_effects else means)
        if self.absorbed.size:
            centred -= self.absorbed @ (self.absorbed.T @ centred)
        return centred

    def scaled(self, values: Matrix) -> tuple[Matrix, Vector]:
        """Centre variables, and divide each by its length.

        Args:
            values: A column for each variable.

        Returns:
            The columns, and their lengths. One that is constant but for rounding becomes zero.
        """
        centred = self.centre(values)
        lengths = sum_of_squares(centred) ** 0.5
        lengths[lengths <= 1e-10 * sum_of_squares(values) ** 0.5] = np.inf
        return centred / lengths, lengths

    def basis(self) -> Matrix:
        """An orthonormal basis for the centred covariates, which drops the redundant ones."""
        if not self.covariates.size:
            return self.covariates
        basis, sizes, _ = np.linalg.svd(self.scaled(self.covariates)[0], full_matrices=False)
        return basis[:, sizes > 1e-7]

    def holding(self, *more: Matrix) -> Self:
        """Hold more things equal.

        Args:
            *more: Covariates, each of one column or several.

        Returns:
            A copy that has these as well as its own.
        """
        design = copy(self)
        design.covariates = np.column_stack([self.covariates, *more])
        return design

    def absorbing(self) -> Self:
        """A copy with the covariates taken out once, and not again in each step of the jackknife.

        Its estimates are the same, and its errors are close.
        """
        design = copy(self)
        design.absorbed = self.basis()
        design.covariates = self.covariates[:, :0]
        return design

    def refitted(self, z: Matrix, cluster: Ids) -> Matrix:
        """Allow for the shift in the subtracted means when a cluster is left out.

        This is exact for the overall mean. Assessors' means are refitted only for a subject who
        holds a large share of the rows, and for the others `inflation` stands in.

        Args:
            z: The centred instruments.
            cluster: One of `clusters`.

        Returns:
            The Z for which Z_k'X_k is all that Z'X loses with cluster k.
        """
        # A part is the rows of one cluster in one cell.
        part = cluster
        is_refitted: Mask | bool = True
        if self.assessor_effects:
            is_refitted = cluster_sizes(cluster) > _LARGE_SHARE * self.n
            if cluster is not self.subject or not np.any(is_refitted):
                return z
            part = codes(cluster * self.n + self._cell)
        rest_of_cell = np.maximum(cluster_sizes(self._cell) - cluster_sizes(part), 1)
        return z + totals(part, z).take(part, 0) * (is_refitted / rest_of_cell)[:, None]


def totals(ids: Ids, values: Matrix) -> Matrix:
    """Add up the rows of each id.

    Args:
        ids: Whose each row is.
        values: One variable, or a column for each of several.

    Returns:
        A row of sums for each id.
    """
    if values.ndim == 1:
        return np.bincount(ids, values)
    # A sparse product pays only for many columns.
    if 0 < values.shape[1] < 8:
        return np.array([np.bincount(ids, column) for column in values.T]).T
    return membership(ids) @ values


def membership(ids: Ids) -> sparse.csc_array:
    """Say which rows belong to whom.

    Args:
        ids: Whose each row is.

    Returns:
        Ones and zeros, with a row for each id and a column for each row.
    """
    rows = len(ids)
    return sparse.csc_array(
        (np.ones(rows), ids, np.arange(rows + 1)), (ids.max(initial=0) + 1, rows)
    )


def cluster_sizes(ids: Ids) -> Vector:
    """Count the rows that share an id.

    Args:
        ids: Whose each row is.

    Returns:
        For each row, the number with its id, itself included.
    """
    return np.bincount(ids)[ids]


def distinct(ids: Ids) -> int:
    """Count people, more quickly than by sorting.

    Args:
        ids: Whose each row is.

    Returns:
        The number of different ids.
    """
    return int(np.count_nonzero(np.bincount(ids)))


def sum_of_squares(values: Matrix) -> Vector:
    """Add up squares, without making a copy to hold them.

    Args:
        values: One variable, or a column for each of several.

    Returns:
        The sum for each variable.
    """
    return np.einsum("i...,i...->...", values, values)


def _worth(assessors: int, known: Mask) -> int:
    """How many clusters some rows are worth, when so many assessors wrote the known ones.

    By Satterthwaite's rule, k assessors who wrote a share s of the rows count as k / s^2.
    """
    return ceil(assessors / known.mean() ** 2) if known.any() else len(known)
