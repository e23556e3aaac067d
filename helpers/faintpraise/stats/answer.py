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
import pandas as pd
from numpy.linalg import lstsq
from scipy import special

from faintpraise.stats import Matrix, Vector
from faintpraise.stats.clustered import Fit, Model, Singular, margin, p_value
from faintpraise.stats.contrasts import Columns, Contrast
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


@dataclass(frozen=True)
class Scored:
    """The rows of one comparison, with all that their mismatch is estimated from.

    Attributes:
        design: The rows.
        y: Their ratings.
        h: Their predictions.
        auc: How well the text still reveals the group, if that is known.
        others: The `instruments`, where people have evaluations outside these rows too.
    """

    design: Design
    y: Vector
    h: Vector
    auc: float | None = None
    others: Sequence[Vector] = ()

    @classmethod
    def of(cls, table: pd.DataFrame, pair: Contrast, columns: Columns, auc: float | None) -> Self:
        """Take one comparison out of a table.

        Args:
            table: Rows with ratings. Those without a prediction are left out.
            pair: The groups to compare.
            columns: The names of the table's columns.
            auc: How well the text still reveals the group, if that is known.

        Returns:
            The rows of those two groups.
        """
        design = pair.design(table.dropna(subset=columns.prediction), columns)
        y, h = design.rows[[columns.rating, columns.prediction]].to_numpy(float).T
        return cls(design, y, h, auc)

    def instruments(self) -> Sequence[Vector]:
        """The answer's two: `from_others` of the predictions, and then of the ratings."""
        return self.others or [from_others(self.design, values) for values in (self.h, self.y)]

    def basis(self) -> str:
        """What the answer can rest on: "people" if both instruments are strong, or else "rows"."""
        strong = all(is_strong(self.design, self.h, z) for z in self.instruments())
        return "people" if strong else "rows"

    def bracket(self, basis: str | None) -> Bracket:
        """Estimate the mismatch in both ways.

        Args:
            basis: "people" takes each person's other evaluations as the instruments. "rows" takes
                the row's own prediction and rating, which gives the forward and reverse estimates.

        Returns:
            The estimate through predictions, and then the one through ratings.

        Raises:
            Singular: The model cannot be fitted.
        """
        if basis == "rows":
            return self.two_stage(self.h, self.y)
        both = self.two_stage(*self.instruments())
        both.allowance = CURVE_ALLOWANCE * abs(float(plain_gap(self.design, self.y)))
        return both

    def two_stage(self, *instruments: Vector) -> Bracket:
        """Fit y ~ g + h once with each instrument for h.

        Where the text reveals the group, each variance grows by step 5 of the procedure:
        (slope * forward error)^2 * var(g) * 2 * probit(AUC)^2.

        Args:
            *instruments: One for each way.

        Returns:
            The gap by each way, with no allowance.

        Raises:
            Singular: The model cannot be fitted.
        """
        design = self.design
        fits = [Model(design, design.g, self.h, instrument=z).fit(self.y) for z in instruments]
        ways = Bracket.of(fits, design.df)
        if self.auc and self.auc > 0.5:
            forward = Model(design, design.g, self.h).fit(self.y)
            leak = forward.error * (2 * design.g.var()) ** 0.5 * special.ndtri(min(self.auc, 0.999))
            ways.errors = np.hypot(ways.errors, ways.slopes * leak)
        return ways

    def check_predictions(self) -> None:
        """Check that the predictions follow the ratings, and do not merely copy them.

        Raises:
            Singular: They do not, or the model cannot be fitted.
        """
        fit = Model(self.design, self.h, self.design.g).fit(self.y)
        if not fit.coefficient > margin(fit.error, self.design.df):
            raise Singular(
                "the predictions do not track the ratings, so the model learned too little"
            )
        if fit.error * np.ptp(self.h) <= 1e-9 * np.ptp(self.y):
            raise Singular(
                "singular fit: the predictions reproduce the ratings, so they are not held out"
            )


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
