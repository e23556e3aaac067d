"""Linear models with assessor effects, and jackknife errors clustered by subject and by assessor.

With regressors X and instruments Z, both centred, the estimate is (Z'X)^-1 Z'y. Leaving out cluster k moves it by
d_k = (Z'X - Z_k'X_k)^-1 Z_k'e_k, and V = (G-1)/G * sum(d_k^2) over the G clusters. With V by subject (Vs), assessor
(Va) and pair (Vp), n rows, A assessor effects and c = (n-1)/(n-A), the variance is max(c Vs, Va, c Vs + Va - c Vp).

Leaving a cluster out also moves the means that were subtracted. `Design.refitted` allows for that exactly: always for
the constant, and with assessor effects for a subject who holds a large share of the rows. For the others c stands in.
"""

import copy
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse, special

from faintpraise.small_cells import MIN_PEOPLE, codes, is_known

NUMBERS = ["gap", "se", "low", "high", "p"]
_MIN_WITHIN_SHARE = (
    0.25  # Of the variation in group that must lie within assessors for their effects to be used.
)
_MOST_COST = (
    (0.85, 1),
    (0.25, 1 - _MIN_WITHIN_SHARE),
)  # Shares of rows that are known, and the most cost at each.
_LARGE_SHARE = 0.1  # Of the rows, for one subject.
_LOPSIDED = 0.8  # An outcome is rare when one value fills this share of the rows.


class Singular(ArithmeticError):
    """The model cannot be fitted: a term is constant, or is determined by the others."""


@dataclass(frozen=True)
class Fit:
    """For each outcome: the first regressor's coefficient, its error, and each row's pull on it. Then the last's."""

    coefficient: np.ndarray
    error: np.ndarray
    pulls: np.ndarray
    slope: np.ndarray


def p_value(estimate: np.ndarray | float, error: np.ndarray | float, df: int) -> np.ndarray:
    with np.errstate(divide="ignore", invalid="ignore"):
        return 2 * special.stdtr(df, -np.abs(np.divide(estimate, error)))


def margin(error: np.ndarray | float, df: int | np.ndarray, level: float = 0.95) -> np.ndarray:
    """Half the width of a t interval."""
    return special.stdtrit(df, (1 + level) / 2) * error


def numbers(gap: Any, error: Any, df: int) -> dict[str, Any]:
    """The NUMBERS of one gap, or of an array of them."""
    half = margin(error, df)
    return {
        "gap": gap,
        "se": error,
        "low": gap - half,
        "high": gap + half,
        "p": p_value(gap, error, df),
    }


def is_rare(outcomes: np.ndarray) -> np.ndarray:
    return (outcomes == np.median(outcomes, axis=0)).mean(0) >= _LOPSIDED


def totals(ids: np.ndarray, values: np.ndarray) -> np.ndarray:
    """The sum of the rows of `values` for each id 0, 1, ... A sparse product pays only for many columns."""
    if values.ndim == 1:
        return np.bincount(ids, values)
    if 0 < values.shape[1] < 8:
        return np.array([np.bincount(ids, column) for column in values.T]).T
    members = (np.ones(len(ids)), ids, np.arange(len(ids) + 1))
    return sparse.csc_array(members, (ids.max(initial=0) + 1, len(ids))) @ values


def distinct(ids: np.ndarray) -> int:
    return int(np.count_nonzero(np.bincount(ids)))


class Design:
    """Who was rated, by whom, and in which group, for the rows of one comparison.

    Where few assessors see both groups, their effects would absorb the comparison. They are then left out, errors
    are still clustered by assessor, and `assessor_effects` is False. So it is without `within_assessors`.

    Rows whose assessor is unknown share one effect, so that they keep their weight, and are each a cluster of their
    own. `assessor` is NaN for them, and None if no assessor is known, or one wrote everything.
    """

    def __init__(
        self,
        in_group: np.ndarray,
        subject: np.ndarray | None = None,
        assessor: np.ndarray | None = None,
        covariates: np.ndarray | None = None,
        *,
        within_assessors: bool = True,
    ) -> None:
        self.g = np.asarray(in_group, float)
        self.n = len(self.g)
        self.sides = self.g == 1, self.g == 0
        self.subject = np.arange(self.n) if subject is None else codes(subject)
        self.assessor: np.ndarray | None = None
        self.subjects = tuple(distinct(self.subject[side]) for side in self.sides)
        self.df = min(self.subjects) - 1
        self.assessor_effects = False
        self.clusters = [self.subject]
        self._cell = np.zeros(self.n, int)  # Rows whose mean is subtracted together.
        if assessor is not None:
            self._add_assessors(codes(assessor), is_known(assessor), within_assessors)
        self.inflation = (self.n - 1) / max(
            self.n - self._cell.max(initial=0) - 1, 1
        )  # The c above.
        self.covariates = np.empty((self.n, 0)) if covariates is None else covariates
        self.absorbed = np.empty((self.n, 0))

    def _add_assessors(self, writer: np.ndarray, known: np.ndarray, wanted: bool) -> None:
        if not (known.any() and writer.any()):
            return
        self.assessor = np.where(known, writer, np.nan)
        self.clusters += [writer, np.unique(self.subject * self.n + writer, return_inverse=True)[1]]
        assessor, g = writer[known], self.g[known]
        share = np.bincount(assessor, g) / np.bincount(assessor)
        count, mixed = len(share), int(((share > 0) & (share < 1)).sum())
        within = np.var(g - share[assessor]) >= _MIN_WITHIN_SHARE * np.var(g)
        # Effects protect only the known rows. So the more are unknown, the less of the variation they may cost.
        cost = known.mean() * np.var(share[assessor])
        cheap = known.all() or cost <= np.interp(known.mean(), *_MOST_COST) * np.var(self.g)
        self.assessor_effects = bool(
            wanted and within and cheap and mixed >= min(MIN_PEOPLE, count)
        )
        if self.assessor_effects:
            self._cell = np.where(known, writer, count)
            informative = _worth(count if 2 * mixed >= count else mixed, known)
        else:
            informative = min(
                _worth(distinct(writer[known & side]), known[side]) for side in self.sides
            )
        self.df = min(self.df, informative - 1)

    @property
    def testable(self) -> bool:
        return min(self.subjects) >= MIN_PEOPLE and self.df >= 1

    def centre(self, values: np.ndarray) -> np.ndarray:
        means = (totals(self._cell, values).T / np.bincount(self._cell)).T
        centred = values - (means.take(self._cell, 0) if self.assessor_effects else means)
        return (
            centred - self.absorbed @ (self.absorbed.T @ centred) if self.absorbed.size else centred
        )

    def holding(self, *more: np.ndarray) -> "Design":
        """With more covariates."""
        design = copy.copy(self)
        design.covariates = np.column_stack([self.covariates, *more])
        return design

    def absorbing(self) -> "Design":
        """With the covariates taken out once, not in each jackknife. Estimates are the same, and errors are close."""
        design = copy.copy(self)
        design.absorbed, design.covariates = self.basis(), np.empty((self.n, 0))
        return design

    def basis(self) -> np.ndarray:
        """An orthonormal basis for the centred covariates, which drops the redundant ones."""
        if not self.covariates.size:
            return self.covariates
        basis, size, _ = np.linalg.svd(self.scaled(self.covariates)[0], full_matrices=False)
        return basis[:, size > 1e-7]

    def scaled(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Centred columns of length 1, and their lengths. A column that is constant but for rounding becomes zero."""
        centred = self.centre(values)
        norm = np.sqrt(_squares(centred))
        norm[norm <= 1e-10 * np.sqrt(_squares(values))] = np.inf
        return centred / norm, norm

    def refitted(self, z: np.ndarray, cluster: np.ndarray) -> np.ndarray:
        """The z for which Z_k'X_k is all that Z'X loses with cluster k, the shift of the means included."""
        part, exact = cluster, np.ones(self.n, bool)
        if self.assessor_effects:
            exact = np.bincount(cluster)[cluster] > _LARGE_SHARE * self.n
            if cluster is not self.subject or not exact.any():
                return z
            part = codes(self.subject * self.n + self._cell)
        rest = np.bincount(self._cell)[self._cell] - np.bincount(part)[part]
        return z + totals(part, z).take(part, 0) * (exact / np.maximum(rest, 1))[:, None]


class Model:
    """Outcomes on the `regressors` and the design's covariates. It can be fitted to any number of outcomes."""

    def __init__(
        self,
        design: Design,
        regressors: list[np.ndarray],
        instruments: list[np.ndarray] | None = None,
    ):
        covariates = design.basis()
        x, self.scale = design.scaled(np.array(regressors, float).T)
        z = x if instruments is None else design.scaled(np.array(instruments, float).T)[0]
        self.design, self.x, self.z = (
            design,
            np.vstack([x.T, covariates.T]).T,
            np.vstack([z.T, covariates.T]).T,
        )
        self.moment = self.z.T @ self.x
        if np.linalg.svd(self.moment, compute_uv=False)[-1] < 1e-9 or design.df < 1:
            raise Singular
        self.influence = [self._influence(cluster) / self.scale[0] for cluster in design.clusters]

    def fit(self, outcomes: np.ndarray) -> Fit:
        design = self.design
        outcomes = np.asarray(outcomes, float).reshape(design.n, -1)
        y = design.centre(outcomes)
        inverse = np.linalg.inv(self.moment)
        coefficients = inverse @ (self.z.T @ y)
        residuals, weights = y - self.x @ coefficients, self.z @ inverse[0] / self.scale[0]
        variance, *others = self.jackknife(residuals)
        if others:
            by_assessor, by_pair, c = *others, design.inflation
            variance = np.maximum.reduce(
                [c * variance, by_assessor, c * (variance - by_pair) + by_assessor]
            )
        if (rare := is_rare(outcomes)).any():
            variance[rare] = np.maximum(variance[rare], self._pooled(residuals[:, rare], weights))
        variance /= max(1 - design.absorbed.shape[1] / sum(design.subjects), 0.1)
        first, last = (
            coefficients[0] / self.scale[0],
            coefficients[len(self.scale) - 1] / self.scale[-1],
        )
        return Fit(first, np.sqrt(variance), weights[:, None] * residuals, last)

    def jackknife(self, residuals: np.ndarray) -> list[np.ndarray]:
        """V for each way of clustering."""
        ways = zip(self.design.clusters, self.influence, strict=True)
        moves = (totals(cluster, influence[:, None] * residuals) for cluster, influence in ways)
        return [(1 - 1 / len(d)) * _squares(d) for d in moves]

    def _pooled(self, residuals: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """The variance if every subject varied alike.

        A small group often has no case of a rare outcome. The jackknife then sees no variation in it, and is sure.
        """
        subject, squares = self.design.subject, _squares(residuals)
        sizes = np.bincount(subject)
        shared = np.maximum(_squares(totals(subject, residuals)) - squares, 0) / max(
            sizes @ (sizes - 1), 1
        )
        own = np.maximum(squares / len(subject) - shared, 0)
        return (
            _squares(weights) * own + _squares(totals(subject, weights)) * shared
        ) * self.design.inflation

    def _influence(self, cluster: np.ndarray) -> np.ndarray:
        """The weight of each row's residual in its cluster's d_k. Many clusters are taken a part at a time."""
        wanted, width = len(self.scale), len(self.moment)
        # A control that only one cluster has is undefined without it. The nudge settles that and moves nothing else.
        whole = self.moment + np.diag([0.0] * wanted + [1e-11] * (width - wanted))
        step, refitted = max(1, 2_000_000 // width**2), self.design.refitted(self.z, cluster)
        weights = np.empty(len(cluster))
        for start in range(0, cluster.max() + 1, step):
            rows = np.flatnonzero((start <= cluster) & (cluster < start + step))
            ids, z, x = cluster[rows] - start, refitted.T.take(rows, 1).T, self.x.T.take(rows, 1)
            own = np.stack([totals(ids, z * column[:, None]) for column in x], axis=1)
            inverse = _inverses(whole.T - own, wanted)
            if not np.abs(inverse.diagonal(axis1=1, axis2=2)).max() <= 1e9:
                raise Singular
            weights[rows] = np.einsum("ij,ij->i", z, inverse[:, :, 0].take(ids, 0))
        return weights


def _inverses(matrices: np.ndarray, columns: int) -> np.ndarray:
    """The first columns of each one's inverse. Most are 2 by 2, for which the formula is several times quicker."""
    if matrices.shape[1] == 2:
        (a, c), (b, d) = matrices.T
        with np.errstate(divide="ignore", invalid="ignore"):
            return (np.array([[d, -c], [-b, a]][:columns]) / (a * d - b * c)).T
    try:
        return np.linalg.solve(matrices, np.eye(matrices.shape[1])[None, :, :columns])
    except np.linalg.LinAlgError:
        raise Singular from None


def _worth(assessors: int, known: np.ndarray) -> int:
    """How many clusters these rows are worth, by Satterthwaite's rule, when so many assessors wrote the known ones."""
    return int(np.ceil(assessors / known.mean() ** 2)) if known.any() else len(known)


def _squares(values: np.ndarray) -> np.ndarray:
    """The sum of squares of each column."""
    return np.einsum("i...,i...->...", values, values)
