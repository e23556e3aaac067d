"""The answer: the gap between comments and ratings, with each person's other evaluations as the yardstick.

The gap is the group's coefficient in rating ~ prediction + group, and depends on the slope. Noise in one evaluation
bends the slope, but a person's other evaluations do not share that noise. So they serve as instruments, once through
their predictions and once through their ratings, and the interval holds both results.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from faintpraise.stats.clustered import Design, Singular, margin, p_value

MIN_FIRST_STAGE_F = 10
CURVE_ALLOWANCE = 0.1  # Of the gap in ratings. A scale with a ceiling is not straight, and a slope cannot follow it.


@dataclass(frozen=True)
class Estimate:
    """A gap in rating points: positive where the group's comments read worse than its ratings."""

    gap: float
    se: float
    beta: float

    def interval(self, df: int, level: float = 0.95) -> tuple[float, float]:
        half = float(margin(self.se, df, level))
        return self.gap - half, self.gap + half


@dataclass(frozen=True)
class Bracket:
    """Two estimates that lie either side of the truth, and an allowance at each end."""

    estimates: list[Estimate]
    df: int
    allowance: float = 0.0

    @property
    def gap(self) -> float:
        return float(np.mean([one.gap for one in self.estimates]))

    def interval(self, level: float = 0.95) -> tuple[float, float]:
        ends = [end for one in self.estimates for end in one.interval(self.df, level)]
        return min(ends) - self.allowance, max(ends) + self.allowance

    @property
    def p(self) -> float:
        """The smallest level at which the interval excludes zero."""
        clearances = [np.sign(self.gap) * one.gap - self.allowance for one in self.estimates]
        if min(clearances) <= 0:
            return 1.0
        return float(p_value(np.array(clearances), np.array([one.se for one in self.estimates]), self.df).max())


def two_stage(design: Design, y: np.ndarray, h: np.ndarray, z: np.ndarray) -> tuple[Estimate, float]:
    """The gap with `z` as the instrument for the prediction `h`, and the slope's standard error."""
    fit = design.model([h, design.g], [z, design.g]).fit(y)
    (beta, gap), (beta_error, error) = fit.coefficients[:, 0].tolist(), fit.errors[:, 0].tolist()
    return Estimate(gap, error, beta), beta_error


def from_others(design: Design, values: np.ndarray, *, shrink: bool = True) -> np.ndarray:
    """For each row, the mean of its subject's rows by other assessors, centred within its group; 0 without any.

    With `shrink`, a mean of k rows is multiplied by k / (k + 2), since a mean of few says less.
    """
    subject = design.subject
    own = np.arange(design.n) if design.assessor is None else design.clusters[2]
    others = np.bincount(subject)[subject] - np.bincount(own)[own]
    z = (np.bincount(subject, values)[subject] - np.bincount(own, values)[own]) / np.maximum(others, 1)
    for side in (0, 1):
        rows = (others > 0) & (design.g == side)
        z[rows] -= z[rows].mean() if rows.any() else 0
    return z * (others / (others + 2) if shrink else others > 0)


def first_stage(design: Design, x: np.ndarray, z: np.ndarray, *controls: np.ndarray) -> float | None:
    """The F statistic of the instrument `z` for `x`. It is None where `z` does not vary."""
    try:
        fit = design.model([z, design.g], None, *controls).fit(x)
    except Singular:
        return None
    with np.errstate(divide="ignore"):
        return float((fit.coefficients[0, 0] / fit.errors[0, 0]) ** 2)


def strong(strength: float | None) -> bool:
    return strength is not None and strength >= MIN_FIRST_STAGE_F


def rating_gap(design: Design, y: np.ndarray) -> float:
    """With the same assessor effects and covariates as the other estimates."""
    x = design.centre(np.column_stack([design.g, design.covariates]))
    return float(np.linalg.lstsq(x, design.centre(y))[0][0])


def basis_of(design: Design, y: np.ndarray, h: np.ndarray) -> str:
    """Whether a person's other evaluations say enough about this one ("people"), or not ("rows")."""
    return "people" if all(strong(first_stage(design, h, from_others(design, one))) for one in (h, y)) else "rows"


def bracket(design: Design, y: np.ndarray, h: np.ndarray, basis: str, auc: float | None = None) -> Bracket:
    """On the basis of rows, the instruments are the row's own prediction and rating: forward and reverse."""
    instruments = [h, y] if basis == "rows" else [from_others(design, h), from_others(design, y)]
    estimates = [two_stage(design, y, h, z)[0] for z in instruments]
    allowance = 0.0 if basis == "rows" else CURVE_ALLOWANCE * abs(rating_gap(design, y))
    return Bracket(leak_widened(design, y, h, auc, estimates), design.df, allowance)


def leak_widened(
    design: Design, y: np.ndarray, h: np.ndarray, auc: float | None, estimates: list[Estimate]
) -> list[Estimate]:
    """With errors widened for what the text still reveals of the group, which a model can turn into a gap."""
    if auc is None or auc <= 0.5:
        return estimates
    share, separation = design.g.mean(), special.ndtri(min(auc, 0.999))
    leak = two_stage(design, y, h, h)[0].se ** 2 * share * (1 - share) * 2 * separation**2
    return [replace(one, se=float(np.sqrt(one.se**2 + one.beta**2 * leak))) for one in estimates]
