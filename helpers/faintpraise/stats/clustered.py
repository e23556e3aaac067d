"""Linear models with assessor effects, and jackknife errors clustered by subject and by assessor.

These are steps 2 and 3 of "The procedure" in docs/method.md. With regressors X and instruments Z,
both centred, and residuals e:

    the estimate                      b   = (Z'X)^-1 Z'y
    its move without cluster k        d_k = (Z'X - Z_k'X_k)^-1 Z_k'e_k
    the jackknife over G clusters     V   = (G - 1) / G * sum(d_k^2)
    the variance                      max(c Vs, Va, c Vs + Va - c Vp)

Vs is V by subject, Va by assessor, and Vp by their pairs. With n rows and A assessor effects,
c = (n - 1) / (n - A). Leaving a cluster out also moves the means that were subtracted, which
`Design.refitted` allows for.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.linalg import LinAlgError, inv, solve, svd
from scipy import special

from faintpraise.stats import Ids, Mask, Matrix, Vector
from faintpraise.stats.design import Design, sum_of_squares, totals

NUMBERS = ["gap", "se", "low", "high", "p"]
# An outcome is rare when one value fills this share of the rows.
_LOPSIDED = 0.8
# How many numbers the jackknife may hold at once, with a matrix for each cluster.
_MOST_AT_ONCE = 2_000_000


class Singular(ArithmeticError):
    """The model cannot be fitted: a term is constant, or is determined by the others.

    One with a message says in it why else there is no estimate, in words for the report.
    """


class Fit(NamedTuple):
    """A fitted model. With several outcomes, each field has an element for each.

    Attributes:
        coefficient: That of the first regressor, which is usually the gap.
        error: Its standard error.
        slope: The coefficient of the last regressor.
        pulls: How far each row's residual pulls the first coefficient.
    """

    coefficient: Any
    error: Any
    slope: Any
    pulls: Matrix


class Model:
    """A regression that can be fitted to any number of outcomes.

    Args:
        design: The rows, with their covariates and clusters.
        *regressors: The term whose coefficient and error are wanted, and perhaps one more.
        instrument: For the last regressor. Without it, the fit is by least squares.

    Raises:
        Singular: The terms cannot be told apart, with all the clusters or without one of them.
    """

    def __init__(self, design: Design, *regressors: Vector, instrument: Vector | None = None):
        self.design = design
        # Columns of length 1 let one tolerance say whether Z'X is singular.
        columns, self.lengths = design.scaled(np.array(regressors, float).T)
        self.x = self.z = np.asfortranarray(np.hstack([columns, design.basis()]))
        if instrument is not None:
            self.z = self.x.copy("F")
            self.z[:, [len(regressors) - 1]] = design.scaled(instrument[:, None])[0]

        self.moment = self.z.T @ self.x
        if svd(self.moment, compute_uv=False)[-1] < 1e-9 or design.df < 1:
            raise Singular
        self.influences = list(map(self._influence, design.clusters))

    def fit(self, outcomes: Matrix) -> Fit:
        """Estimate the coefficients and the error.

        Args:
            outcomes: One outcome, or a column for each of several.

        Returns:
            The fit, in the outcomes' and the regressors' own units.
        """
        design = self.design
        outcomes = np.asarray(outcomes, float)
        y = design.centre(outcomes)
        inverse = inv(self.moment)
        coefficients = inverse @ (self.z.T @ y)
        residuals = y - self.x @ coefficients
        # The first coefficient is the sum of y times these.
        weights = self.z @ inverse[0]

        variance, *others = self.jackknife(residuals)
        if others:
            by_assessor, by_pair = others
            by_both = design.inflation * (variance - by_pair) + by_assessor
            variance = np.max([design.inflation * variance, by_assessor, by_both], axis=0)

        # A small group often has no case of a rare outcome. The jackknife then sees no variation
        # in it, and is too sure.
        rare = is_rare(outcomes)
        if rare.any():
            variance = np.maximum(variance, rare * self._pooled_variance(residuals, weights))

        # Absorbed covariates are not refitted, so allow for the degrees of freedom that they took.
        variance /= max(1 - design.absorbed.shape[1] / sum(design.subjects), 0.1)

        length = self.lengths[0]
        slope = coefficients[len(self.lengths) - 1] / self.lengths[-1]
        pulls = residuals.T * (weights / length)
        return Fit(coefficients[0] / length, variance**0.5 / length, slope, pulls)

    def jackknife(self, residuals: Matrix) -> list[Vector]:
        """Leave out each cluster in turn.

        Args:
            residuals: Of one outcome, or a column for each of several.

        Returns:
            V for each way of clustering, for a first regressor that is scaled to length 1.
        """
        variances = []
        for cluster, influence in zip(self.design.clusters, self.influences, strict=True):
            moves = totals(cluster, (residuals.T * influence).T)
            variances.append((1 - 1 / len(moves)) * sum_of_squares(moves))
        return variances

    def _pooled_variance(self, residuals: Matrix, weights: Vector) -> Vector:
        """The variance if every subject varied alike.

        Each residual is then the sum of a part that its subject's rows share, and its own part.
        """
        subject = self.design.subject
        sizes = np.bincount(subject)
        squares = sum_of_squares(residuals)
        cross_products = sum_of_squares(totals(subject, residuals)) - squares
        shared = np.maximum(cross_products, 0) / max(sizes @ (sizes - 1), 1)
        own = np.maximum(squares / len(subject) - shared, 0)
        variance = sum_of_squares(weights) * own + sum_of_squares(totals(subject, weights)) * shared
        return self.design.inflation * variance

    def _influence(self, cluster: Ids) -> Vector:
        """The weight of each row's residual in the first element of its cluster's d_k."""
        regressors = len(self.lengths)
        # A covariate that only one cluster has is undefined without it. The nudge settles that,
        # and moves nothing else.
        nudge = 1e-11 * np.diag(np.arange(len(self.moment)) >= regressors)
        refitted = self.design.refitted(self.z, cluster)

        weights = np.empty(len(cluster))
        step = max(1, _MOST_AT_ONCE // self.moment.size)
        for start in range(0, cluster.max() + 1, step):
            rows = np.flatnonzero((start <= cluster) & (cluster < start + step))
            ids = cluster[rows] - start
            # With a row for each variable, each stays in one piece, which is quicker. So the
            # matrices are transposed, and the first column of an inverse is the row that is wanted.
            z = refitted.T.take(rows, 1)
            lost = [totals(ids, (z * x).T) for x in self.x.T.take(rows, 1)]
            inverses = _inverses(self.moment.T + nudge - np.stack(lost, 1), regressors)
            if not abs(inverses.diagonal(0, 1, 2)).max() <= 1e9:
                raise Singular
            weights[rows] = np.einsum("ji,ij->i", z, inverses[..., 0].take(ids, 0))
        return weights


def _inverses(matrices: Matrix, columns: int) -> Matrix:
    """The first columns of each matrix's inverse."""
    size = matrices.shape[1]
    # Most are 2 by 2, for which the formula is several times quicker.
    if size == 2:
        (a, c), (b, d) = matrices.T
        with np.errstate(all="ignore"):
            return (np.array([[d, -c], [-b, a]][:columns]) / (a * d - b * c)).T
    try:
        return solve(matrices, np.eye(size, columns)[None])
    except LinAlgError:
        raise Singular from None


def is_rare(outcomes: Matrix) -> Mask:
    """Whether an outcome rarely varies.

    Args:
        outcomes: One outcome, or a column for each of several.

    Returns:
        For each, whether one value fills 80% of the rows.
    """
    return (outcomes == np.median(outcomes, axis=0)).mean(0) >= _LOPSIDED


def p_value(estimate: Any, error: Any, df: int) -> Vector:
    """Test against zero, by Student's t.

    Args:
        estimate: A number, or an array of them.
        error: Its standard error.
        df: The degrees of freedom.

    Returns:
        The two-sided p.
    """
    with np.errstate(all="ignore"):
        return 2 * special.stdtr(df, -abs(np.divide(estimate, error)))


def margin(error: Any, df: int | Vector, level: float = 0.95) -> Vector:
    """The margin of error, by Student's t.

    Args:
        error: A standard error, or an array of them.
        df: The degrees of freedom.
        level: How often the interval should hold the truth.

    Returns:
        Half the interval's width.
    """
    return special.stdtrit(df, (1 + level) / 2) * error


def numbers(gap: Any, error: Any, df: int) -> dict[str, Any]:
    """Give a gap its 95% interval and its p.

    Args:
        gap: An estimate, or an array of them.
        error: Its standard error.
        df: The degrees of freedom.

    Returns:
        A value for each of `NUMBERS`.
    """
    half = margin(error, df)
    p = p_value(gap, error, df)
    return {"gap": gap, "se": error, "low": gap - half, "high": gap + half, "p": p}
