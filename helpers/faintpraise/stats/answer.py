"""The answer: the gap between comments and ratings, with each person's other evaluations as the yardstick.

The gap is the group's coefficient in rating ~ prediction + group, and depends on the slope. Noise in one evaluation
bends the slope, but a person's other evaluations do not share that noise. So they serve as instruments, once through
their predictions and once through their ratings, and the interval holds both results.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from faintpraise.stats.clustered import Design, Fit, Model, Singular, margin, p_value

ALPHA = 0.05
MIN_FIRST_STAGE_F = 10
CURVE_ALLOWANCE = 0.1  # Of the gap in ratings. A scale with a ceiling is not straight, and a slope cannot follow it.


@dataclass(frozen=True)
class Estimate:
    """A gap in rating points: positive where the group's comments sound more negative than its ratings."""

    gap: float
    se: float
    beta: float

    def interval(self, df: int, level: float = 0.95) -> tuple[float, float]:
        half = float(margin(self.se, df, level))
        return self.gap - half, self.gap + half


@dataclass(frozen=True)
class Bracket:
    """Two estimates that lie either side of the truth, an allowance at each end, and each row's pull on each."""

    estimates: list[Estimate]
    df: int
    allowance: float = 0.0
    pulls: Sequence[np.ndarray] = ()

    @classmethod
    def of(cls, fits: list[Fit], df: int, outcome: int = 0) -> "Bracket":
        estimates = [
            Estimate(*(part.item(outcome) for part in (fit.coefficient, fit.error, fit.slope)))
            for fit in fits
        ]
        return cls(estimates, df, pulls=[fit.pulls[:, outcome] for fit in fits])

    @property
    def gap(self) -> float:
        return sum(estimate.gap for estimate in self.estimates) / len(self.estimates)

    @property
    def slopes(self) -> np.ndarray:
        return np.array([estimate.beta for estimate in self.estimates])

    def interval(self, level: float = 0.95) -> tuple[float, float]:
        ends = [end for estimate in self.estimates for end in estimate.interval(self.df, level)]
        return min(ends) - self.allowance, max(ends) + self.allowance

    @property
    def p(self) -> float:
        """The smallest level at which the interval excludes zero."""
        gaps, errors = np.array([[estimate.gap, estimate.se] for estimate in self.estimates]).T
        clearances = np.sign(self.gap) * gaps - self.allowance
        return 1.0 if clearances.min() <= 0 else float(p_value(clearances, errors, self.df).max())


def from_others(design: Design, values: np.ndarray, *, shrink: bool = True) -> np.ndarray:
    """For each row, the mean of its subject's rows by other assessors, centred within its group; 0 without any.

    With `shrink`, a mean of k rows is multiplied by k / (k + 2), since a mean of few says less.
    """
    subject = design.subject
    own = np.arange(design.n) if design.assessor is None else design.clusters[2]
    others = np.bincount(subject)[subject] - np.bincount(own)[own]
    z = (np.bincount(subject, values)[subject] - np.bincount(own, values)[own]) / np.maximum(
        others, 1
    )
    for side in design.sides:
        rows = (others > 0) & side
        z[rows] -= z[rows].mean() if rows.any() else 0
    return z * (others / (others + 2) if shrink else others > 0)


def first_stage(design: Design, x: np.ndarray, z: np.ndarray) -> float | None:
    """The F statistic of the instrument `z` for `x`. It is None where `z` does not vary."""
    try:
        fit = Model(design, [z, design.g]).fit(x)
    except Singular:
        return None
    with np.errstate(divide="ignore"):
        return float((fit.coefficient[0] / fit.error[0]) ** 2)


def is_strong(design: Design, x: np.ndarray, z: np.ndarray) -> bool:
    return (first_stage(design, x, z) or 0) >= MIN_FIRST_STAGE_F


def plain_gap(design: Design, y: np.ndarray) -> np.ndarray:
    """With the same assessor effects and covariates as the other estimates, and no error."""
    x = design.centre(np.column_stack([design.g, design.covariates]))
    return np.linalg.lstsq(x, design.centre(y))[0][0]


def why_unusable(design: Design, y: np.ndarray, h: np.ndarray) -> str | None:
    """What is wrong with `h` as predictions of the ratings `y`, if anything."""
    fit = Model(design, [h, design.g]).fit(y)
    if not fit.coefficient[0] > margin(fit.error[0], design.df):
        return "the predictions do not track the ratings, so the model learned too little"
    if fit.error[0] * np.ptp(h) <= 1e-9 * np.ptp(y):
        return "singular fit: the predictions reproduce the ratings, so they are not held out"
    return None


def basis_of(
    design: Design, y: np.ndarray, h: np.ndarray, others: Sequence[np.ndarray] = ()
) -> str:
    """Whether a person's other evaluations say enough about this one ("people"), or not ("rows")."""
    others = others or [from_others(design, h), from_others(design, y)]
    return "people" if all(is_strong(design, h, z) for z in others) else "rows"


def bracket(
    design: Design,
    y: np.ndarray,
    h: np.ndarray,
    basis: str,
    auc: float | None,
    others: Sequence[np.ndarray] = (),
) -> Bracket:
    """On the basis of rows, the instruments are the row's own prediction and rating: forward and reverse.

    Give `others` where people have evaluations outside these rows too.
    """
    if basis == "rows":
        return two_stage(design, y, h, [h, y], auc)
    both = two_stage(design, y, h, others or [from_others(design, h), from_others(design, y)], auc)
    return replace(both, allowance=CURVE_ALLOWANCE * abs(float(plain_gap(design, y))))


def two_stage(
    design: Design,
    y: np.ndarray,
    h: np.ndarray,
    instruments: Sequence[np.ndarray],
    auc: float | None,
) -> Bracket:
    """The gap with each instrument for `h`. Errors are widened for what the text still reveals of the group (`auc`)."""
    fits = [Model(design, [design.g, h], [design.g, z]).fit(y) for z in instruments]
    if auc is not None and auc > 0.5:
        forward, separation = Model(design, [design.g, h]).fit(y), special.ndtri(min(auc, 0.999))
        leak = forward.error**2 * design.g.var() * 2 * separation**2
        fits = [replace(fit, error=np.sqrt(fit.error**2 + fit.slope**2 * leak)) for fit in fits]
    return Bracket.of(fits, design.df)
