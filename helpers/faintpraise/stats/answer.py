"""The answer: the gap between comments and ratings, by each person's other evaluations.

The gap is the group's coefficient in rating ~ prediction + group, and depends on the slope. Noise
in one evaluation bends the slope, but a person's other evaluations do not share that noise. So they
serve as instruments, once through their predictions and once through their ratings, and the
interval holds both results. This is step 7 of "The procedure" in docs/method.md.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.linalg import lstsq
from scipy import special

from faintpraise.stats import Matrix, Vector
from faintpraise.stats.clustered import Fit, Model, Singular, margin, p_value
from faintpraise.stats.design import Design, cluster_sizes, totals

ALPHA = 0.05
MIN_FIRST_STAGE_F = 10
# A share of the gap in ratings. A scale with a ceiling is not straight, and a slope cannot follow.
CURVE_ALLOWANCE = 0.1


@dataclass
class Bracket:
    """Estimates of one gap, made in ways that err on either side of the truth.

    Attributes:
        df: The degrees of freedom.
        gaps: The gap by each way. A mismatch is in rating points, and positive where the group's
            comments sound more negative than its ratings.
        errors: Their standard errors.
        slopes: The slope of the rating on the prediction, by each way.
        pulls: For each way, each row's pull on the gap.
        allowance: What the interval is widened by at each end.
    """

    df: int
    gaps: Vector
    errors: Vector
    slopes: Any = None
    pulls: Any = None
    allowance: Any = 0.0

    @classmethod
    def of(cls, fits: list[Fit], df: int) -> Self:
        """Gather the fits of a gap.

        Args:
            fits: One for each way.
            df: The degrees of freedom.

        Returns:
            The bracket, with no allowance.
        """
        return cls(df, *map(np.array, zip(*fits, strict=True)))

    def __getitem__(self, index: Any) -> Self:
        """`[:1]` is the first way alone. In fits of several outcomes, `[:, 2]` is the third."""
        return replace(
            self, gaps=self.gaps[index], errors=self.errors[index], pulls=self.pulls[index]
        )

    @property
    def gap(self) -> float:
        """The mean of the ways."""
        return float(self.gaps.mean())

    def interval(self, level: float = 0.95) -> tuple[float, float]:
        """The smallest interval that holds each way's, widened by the allowance.

        Args:
            level: The confidence level of each way's interval.

        Returns:
            The low end and the high end.
        """
        half = margin(self.errors, self.df, level) + self.allowance
        return float(min(self.gaps - half)), float(max(self.gaps + half))

    @property
    def p(self) -> float:
        """The smallest level at which the interval excludes zero."""
        clearances = np.sign(self.gap) * self.gaps - self.allowance
        if clearances.min() <= 0:
            return 1.0
        return float(p_value(clearances, self.errors, self.df).max())


def bracket(
    design: Design,
    y: Vector,
    h: Vector,
    basis: str,
    auc: float | None,
    others: Sequence[Vector] = (),
) -> Bracket:
    """Estimate the mismatch in both ways.

    Args:
        design: The rows of one comparison.
        y: Their ratings.
        h: Their predictions.
        basis: "people" takes each person's other evaluations as the instruments. "rows" takes the
            row's own prediction and rating, which gives the forward and reverse estimates.
        auc: How well the text still reveals the group, if that is known.
        others: The result of `other_evaluations`, where people have some outside these rows too.

    Returns:
        The estimate through predictions, and then the one through ratings.

    Raises:
        Singular: The model cannot be fitted.
    """
    if basis == "rows":
        return two_stage(design, y, h, [h, y], auc)
    both = two_stage(design, y, h, others or other_evaluations(design, y, h), auc)
    both.allowance = CURVE_ALLOWANCE * abs(float(plain_gap(design, y)))
    return both


def two_stage(
    design: Design, y: Vector, h: Vector, instruments: Sequence[Vector], auc: float | None
) -> Bracket:
    """Fit y ~ g + h once with each instrument for h.

    Where the text reveals the group, each variance grows by step 5 of the procedure:
    (slope * forward error)^2 * var(g) * 2 * probit(AUC)^2.

    Args:
        design: The rows of one comparison.
        y: Their ratings.
        h: Their predictions.
        instruments: One for each way.
        auc: How well the text still reveals the group, if that is known.

    Returns:
        The gap by each way, with no allowance.

    Raises:
        Singular: The model cannot be fitted.
    """
    fits = [Model(design, design.g, h, instrument=z).fit(y) for z in instruments]
    ways = Bracket.of(fits, design.df)
    if auc and auc > 0.5:
        forward = Model(design, design.g, h).fit(y)
        leak = forward.error * (2 * design.g.var()) ** 0.5 * special.ndtri(min(auc, 0.999))
        ways.errors = np.hypot(ways.errors, ways.slopes * leak)
    return ways


def basis_of(design: Design, y: Vector, h: Vector, others: Sequence[Vector] = ()) -> str:
    """Whether a person's other evaluations say enough about this one to be its instruments.

    Args:
        design: The rows of one comparison.
        y: Their ratings.
        h: Their predictions.
        others: The result of `other_evaluations`, where people have some outside these rows too.

    Returns:
        "people" if both instruments are strong, and otherwise "rows".
    """
    instruments = others or other_evaluations(design, y, h)
    return "people" if all(is_strong(design, h, z) for z in instruments) else "rows"


def other_evaluations(design: Design, y: Vector, h: Vector) -> list[Vector]:
    """The answer's two instruments.

    Args:
        design: The rows of one comparison.
        y: Their ratings.
        h: Their predictions.

    Returns:
        `from_others` of the predictions, and then of the ratings.
    """
    return [from_others(design, h), from_others(design, y)]


def from_others(design: Design, values: Vector, *, shrink: bool = True) -> Vector:
    """What the other assessors made of each row's subject.

    Args:
        design: The rows of one comparison.
        values: Their ratings or predictions.
        shrink: Multiply a mean of k rows by k / (k + 2), since a mean of few says less.

    Returns:
        The mean of the subject's rows by other assessors, centred within its group, or 0 where
        there are none.
    """
    subject, pair = design.subject, design.pair
    count = cluster_sizes(subject) - cluster_sizes(pair)
    total = totals(subject, values)[subject] - totals(pair, values)[pair]
    means = total / np.maximum(count, 1)
    for side in design.sides:
        rows = side & (count > 0)
        if rows.any():
            means[rows] -= means[rows].mean()
    return means * count / (count + 2) if shrink else means


def first_stage(design: Design, x: Vector, z: Vector) -> float | None:
    """How much an instrument says about a regressor, with the group held equal.

    Args:
        design: The rows of one comparison.
        x: The regressor.
        z: Its instrument.

    Returns:
        The F statistic, or None where `z` does not vary.
    """
    try:
        fit = Model(design, z, design.g).fit(x)
    except Singular:
        return None
    with np.errstate(divide="ignore"):
        return float((fit.coefficient / fit.error) ** 2)


def is_strong(design: Design, x: Vector, z: Vector) -> bool:
    """Whether an instrument may be used.

    Args:
        design: The rows of one comparison.
        x: The regressor.
        z: Its instrument.

    Returns:
        Whether its first-stage F reaches 10.
    """
    return (first_stage(design, x, z) or 0) >= MIN_FIRST_STAGE_F


def plain_gap(design: Design, y: Matrix) -> Vector:
    """The gap with nothing held equal but the design's assessor effects and covariates.

    Args:
        design: The rows of one comparison.
        y: One outcome, or a column for each of several.

    Returns:
        The gap in each outcome, without an error.
    """
    x = design.centre(np.column_stack([design.g, design.covariates]))
    return lstsq(x, design.centre(y))[0][0]


def check_predictions(design: Design, y: Vector, h: Vector) -> None:
    """Check that the predictions follow the ratings, and do not merely copy them.

    Args:
        design: The rows of one comparison.
        y: Their ratings.
        h: Their predictions.

    Raises:
        Singular: They do not, or the model cannot be fitted.
    """
    fit = Model(design, h, design.g).fit(y)
    if not fit.coefficient > margin(fit.error, design.df):
        raise Singular("the predictions do not track the ratings, so the model learned too little")
    if fit.error * np.ptp(h) <= 1e-9 * np.ptp(y):
        raise Singular(
            "singular fit: the predictions reproduce the ratings, so they are not held out"
        )
