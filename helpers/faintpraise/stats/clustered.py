"""Linear models with assessor effects, and jackknife errors clustered by subject and by assessor.

With regressors X and instruments Z, both centred, the estimate is (Z'X)^-1 Z'y. Leaving out cluster k moves it by
d_k = (Z'X - Z_k'X_k)^-1 Z_k'e_k, and V = (G-1)/G * sum(d_k^2) over the G clusters. With V by subject (Vs), assessor
(Va) and pair (Vp), n rows, A assessor effects and c = (n-1)/(n-A), the variance is max(c Vs, Va, c Vs + Va - c Vp).

Leaving a cluster out also moves the means that were subtracted. `Design.refitted` allows for that exactly: always for
the constant, and with assessor effects for a subject who holds a large share of the rows. For the others c stands in.
"""

import copy
from dataclasses import dataclass

import numpy as np
from scipy import sparse, special

from faintpraise.privacy import MIN_PEOPLE, codes, is_known

_MIN_WITHIN_SHARE = 0.25  # Of the variation in group that must lie within assessors for their effects to be used.
_MOST_COST = (0.85, 1), (0.25, 1 - _MIN_WITHIN_SHARE)  # Shares of rows that are known, and the most cost at each.
_LARGE_SHARE = 0.1  # Of the rows, for one subject.
_LOPSIDED = 0.8  # An outcome is rare when one value fills this share of the rows.


class Singular(ArithmeticError):
    """The model cannot be fitted: a term is constant, or is determined by the others."""


@dataclass(frozen=True)
class Fit:
    """Coefficients and standard errors: one row per regressor, one column per outcome."""

    coefficients: np.ndarray
    errors: np.ndarray


def p_value(estimate: np.ndarray | float, error: np.ndarray | float, df: int) -> np.ndarray:
    with np.errstate(divide="ignore", invalid="ignore"):
        return 2 * special.stdtr(df, -np.abs(np.divide(estimate, error)))


def margin(error: np.ndarray | float, df: int | np.ndarray, level: float = 0.95) -> np.ndarray:
    """Half the width of a t interval."""
    return special.stdtrit(df, (1 + level) / 2) * error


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
        self.subject = np.arange(self.n) if subject is None else codes(subject)
        self.assessor: np.ndarray | None = None
        self.subjects = self.people(self.subject)
        self.df = min(self.subjects) - 1
        self.assessor_effects = False
        self.clusters = [self.subject]
        self._cell = np.zeros(self.n, int)
        if assessor is not None:
            self._add_assessors(codes(assessor), is_known(assessor), within_assessors)
        self._means = _indicator(self._cell, 1 / np.bincount(self._cell)[self._cell])
        self.inflation = (self.n - 1) / max(self.n - self._cell.max(initial=0) - 1, 1)  # The c above.
        self.covariates = np.empty((self.n, 0)) if covariates is None else covariates
        self.absorbed = np.empty((self.n, 0))

    def _add_assessors(self, writer: np.ndarray, known: np.ndarray, wanted: bool) -> None:
        if not (known.any() and writer.any()):
            return
        self.assessor = np.where(known, writer, np.nan)
        self.clusters += [writer, codes(self.subject * self.n + writer)]
        assessor, g = writer[known], self.g[known]
        share = np.bincount(assessor, g) / np.bincount(assessor)
        count, mixed = len(share), int(((share > 0) & (share < 1)).sum())
        within = np.var(g - share[assessor]) >= _MIN_WITHIN_SHARE * np.var(g)
        # Effects protect only the known rows. So the more are unknown, the less of the variation they may cost.
        cost = known.mean() * np.var(share[assessor])
        cheap = known.all() or cost <= np.interp(known.mean(), *_MOST_COST) * np.var(self.g)
        self.assessor_effects = bool(wanted and within and cheap and mixed >= min(MIN_PEOPLE, count))
        if self.assessor_effects:
            self._cell = np.where(known, writer, count)
            informative = _worth(count if 2 * mixed >= count else mixed, known)
        else:
            sides = self.g == 1, self.g == 0
            informative = min(_worth(len(np.unique(writer[known & side])), known[side]) for side in sides)
        self.df = min(self.df, informative - 1)

    def people(self, ids: np.ndarray) -> tuple[int, int]:
        """How many distinct ids there are in the group and in the reference."""
        return len(np.unique(ids[self.g == 1])), len(np.unique(ids[self.g == 0]))

    def centre(self, values: np.ndarray) -> np.ndarray:
        centred = values - (self._means @ values)[self._cell]
        return centred - self.absorbed @ (self.absorbed.T @ centred) if self.absorbed.size else centred

    def holding(self, more: np.ndarray) -> "Design":
        """With more covariates."""
        design = copy.copy(self)
        design.covariates = np.column_stack([self.covariates, more])
        return design

    def absorbing(self) -> "Design":
        """With the covariates taken out once, not in each jackknife. Estimates are the same, and errors are close."""
        design = copy.copy(self)
        design.absorbed, design.covariates = _independent(self._scaled(self.covariates)[0]), np.empty((self.n, 0))
        return design

    def refitted(self, z: np.ndarray, cluster: np.ndarray) -> np.ndarray:
        """The z for which Z_k'X_k is all that Z'X loses with cluster k, the shift of the means included."""
        part = cluster
        if self.assessor_effects:
            large = np.bincount(cluster)[cluster] > _LARGE_SHARE * self.n
            if cluster is not self.subject or not large.any():
                return z
            part = codes(self.subject * self.n + self._cell)
        rest = np.bincount(self._cell)[self._cell] - np.bincount(part)[part]
        shift = (_indicator(part, np.ones(self.n)) @ z)[part] / np.maximum(rest, 1)[:, None]
        return z + (shift * large[:, None] if self.assessor_effects else shift)

    def model(
        self, regressors: list[np.ndarray], instruments: list[np.ndarray] | None = None, *controls: np.ndarray
    ) -> "Model":
        """A model whose coefficients of interest are those of `regressors`. Redundant controls are dropped."""
        extra = _independent(self._scaled(np.column_stack([self.covariates, *controls]))[0])
        x, scale = self._scaled(np.column_stack(regressors))
        z = x if instruments is None else self._scaled(np.column_stack(instruments))[0]
        return Model(self, np.column_stack([x, extra]), np.column_stack([z, extra]), scale)

    def _scaled(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Centred columns of length 1. A column that is constant but for rounding becomes zero."""
        centred = self.centre(values)
        norm = np.linalg.norm(centred, axis=0)
        norm[norm <= 1e-10 * np.linalg.norm(values, axis=0)] = np.inf
        return centred / norm, norm


class Model:
    """One right-hand side, ready to be fitted to any number of outcomes."""

    def __init__(self, design: Design, x: np.ndarray, z: np.ndarray, scale: np.ndarray) -> None:
        self.design, self.x, self.z, self.scale = design, x, z, scale
        self.moment = z.T @ x
        if np.linalg.svd(self.moment, compute_uv=False)[-1] < 1e-9 or design.df < 1:
            raise Singular
        self.influence = [self._influence(cluster) for cluster in design.clusters]

    def fit(self, outcomes: np.ndarray) -> Fit:
        design = self.design
        outcomes = np.asarray(outcomes, float).reshape(design.n, -1)
        y = design.centre(outcomes)
        coefficients = np.linalg.solve(self.moment, self.z.T @ y)
        residuals = y - self.x @ coefficients
        variances = [
            np.array([(1 - 1 / one.shape[0]) * np.square(one @ residuals).sum(0) for one in per_regressor])
            for per_regressor in self.influence
        ]
        variance = variances[0]
        if design.assessor is not None:
            by_subject, by_assessor, by_pair = variances
            c = design.inflation
            variance = np.maximum.reduce([c * by_subject, by_assessor, c * (by_subject - by_pair) + by_assessor])
        rare = (outcomes == np.median(outcomes, axis=0)).mean(0) >= _LOPSIDED
        if rare.any():
            variance[:, rare] = np.maximum(variance[:, rare], self._pooled(residuals[:, rare]))
        variance /= max(1 - design.absorbed.shape[1] / sum(design.subjects), 0.1)
        scale = self.scale[:, None]
        return Fit(coefficients[: len(scale)] / scale, np.sqrt(variance) / scale)

    def _pooled(self, residuals: np.ndarray) -> np.ndarray:
        """The variance if every subject varied alike.

        A small group often has no case of a rare outcome. The jackknife then sees no variation in it, and is sure.
        """
        design = self.design
        members, sizes = _indicator(design.subject, np.ones(design.n)), np.bincount(design.subject)
        squares = np.square(residuals).sum(0)
        shared = np.maximum(np.square(members @ residuals).sum(0) - squares, 0) / max(sizes @ (sizes - 1), 1)
        own = np.maximum(squares / design.n - shared, 0)
        weights = self.z @ np.linalg.inv(self.moment)[: len(self.scale)].T
        variance = np.outer(np.square(weights).sum(0), own) + np.outer(np.square(members @ weights).sum(0), shared)
        return variance * design.inflation

    def _influence(self, cluster: np.ndarray) -> list[sparse.csc_matrix]:
        """For each regressor, the matrix that turns residuals into the d_k."""
        wanted, width = len(self.scale), self.x.shape[1]
        # A control that only one cluster has is undefined without it. The nudge settles that and moves nothing else.
        whole = self.moment + np.diag([0.0] * wanted + [1e-11] * (width - wanted))
        members, weights = _indicator(cluster, np.ones(len(cluster))).tocsr(), np.empty((len(cluster), wanted))
        step, refitted = max(1, 2_000_000 // width**2), self.design.refitted(self.z, cluster)
        for start in range(0, members.shape[0], step):
            block = members[start : start + step] if members.shape[0] > step else members
            rows, ends = block.indices, block.indptr
            z, x = refitted[rows], self.x[rows]
            own = np.stack([np.add.reduceat(z * x[:, [j]], ends[:-1]) for j in range(width)], axis=1)
            try:
                inverse_rows = np.linalg.solve(whole.T - own, np.eye(width)[None, :, :wanted])
            except np.linalg.LinAlgError:
                raise Singular from None
            if np.abs(inverse_rows[:, range(wanted), range(wanted)]).max() > 1e9:
                raise Singular
            weights[rows] = np.einsum("ij,ijk->ik", z, np.repeat(inverse_rows, np.diff(ends), axis=0))
        return [_indicator(cluster, column) for column in weights.T]


def _worth(assessors: int, known: np.ndarray) -> int:
    """How many clusters these rows are worth, by Satterthwaite's rule, when so many assessors wrote the known ones."""
    return int(np.ceil(assessors / known.mean() ** 2)) if known.any() else len(known)


def _indicator(cluster: np.ndarray, weights: np.ndarray) -> sparse.csc_matrix:
    """A row for each cluster, which holds its own rows' weights."""
    return sparse.csc_matrix(
        (weights, cluster, np.arange(len(cluster) + 1)), (cluster.max(initial=0) + 1, len(cluster))
    )


def _independent(columns: np.ndarray) -> np.ndarray:
    """An orthonormal basis for the columns."""
    if not columns.shape[1]:
        return columns
    basis, size, _ = np.linalg.svd(columns, full_matrices=False)
    return basis[:, size > 1e-7]
