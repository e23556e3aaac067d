"""Two checks of the answer on the study's own rows: placebo groups, and planted penalties. No model is refitted."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from scipy import special

from faintpraise.stats.answer import ALPHA, CURVE_ALLOWANCE, Bracket, basis_of, bracket
from faintpraise.stats.clustered import Design, Model, Singular

POWER, _PLANTINGS = 0.8, 10
_FEWEST, _MOST, _ROWS_IN_ALL = (
    40,
    200,
    2_000_000,
)  # Trials, and the rows that all placebo trials may handle.


@dataclass(frozen=True)
class Checks:
    """`detectable` is the mismatch, in the answer's units, that four studies in five like this one would find."""

    trials: int = 0
    placebo_rate: float | None = None
    detectable: float | None = None
    people_to_halve: int | None = None


def trials_for(rows: int) -> int:
    """How many placebo groupings each comparison gets, when all the comparisons together hold this many rows."""
    return int(np.clip(_ROWS_IN_ALL // max(rows, 1), _FEWEST, _MOST))


def check(
    design: Design,
    y: np.ndarray,
    h: np.ndarray,
    auc: float | None,
    trials: int,
    seed: int,
    comparisons: int = 1,
) -> Checks:
    """With several `comparisons`, a penalty counts as found only at the strictest level of Holm's correction."""
    basis = basis_of(design, y, h)
    false_alarms = [placebo.p < ALPHA for placebo in _placebos(design, y, h, basis, trials, seed)]
    if len(false_alarms) < _FEWEST / 2:
        return Checks()
    tried, rate = len(false_alarms), float(np.mean(false_alarms))
    try:
        size = _size_found(design, y, h, basis, auc, 1 - ALPHA / comparisons, seed)
    except Singular:
        size = None
    if size is None:
        return Checks(tried, rate)
    # A gap in ratings, beyond what chance gives, parts the two estimates. No number of people brings them together.
    slopes = bracket(design, y, h, basis, None).slopes
    per_point = np.ptp(slopes) / abs(slopes.sum()) + (CURVE_ALLOWANCE if basis == "people" else 0)
    ratings = Model(design, [design.g]).fit(y)
    floor = per_point * max(0.0, abs(ratings.coefficient[0]) - 2 * ratings.error[0])
    if floor > size / 3:
        return Checks(tried, rate, size)
    needed = sum(design.subjects) * ((size - floor) / (size / 2 - floor)) ** 2
    return Checks(tried, rate, size, int(float(f"{needed:.2g}")))


def a_step_lower(y: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """For each row, a random row rated a step lower: about one standard deviation. The lowest rows get themselves."""
    points, level, sizes = np.unique(y, return_inverse=True, return_counts=True)
    nearest = np.searchsorted((points[1:] + points[:-1]) / 2, y - y.std())
    lower = np.minimum(nearest, level - 1).clip(0)
    donors = np.argsort(y, kind="stable")[
        (np.cumsum(sizes) - sizes)[lower] + random.integers(sizes[lower])
    ]
    return np.where(level == 0, np.arange(len(y)), donors)


def _placebos(
    design: Design, y: np.ndarray, h: np.ndarray, basis: str, trials: int, seed: int
) -> Iterator[Bracket]:
    """The answer with the two groups dealt out among the people at random. Covariates are taken out once, first."""
    sides, random = (
        design.g[np.unique(design.subject, return_index=True)[1]],
        np.random.default_rng(seed),
    )
    covariates, both = design.centre(design.covariates), np.column_stack([y, h])
    y, h = (both - covariates @ np.linalg.lstsq(covariates, both)[0]).T
    for _ in range(trials):
        dealt = Design(random.permutation(sides)[design.subject], design.subject, design.assessor)
        with suppress(Singular):
            yield bracket(dealt, y, h, basis, None)


def _size_found(
    design: Design,
    y: np.ndarray,
    h: np.ndarray,
    basis: str,
    auc: float | None,
    level: float,
    seed: int,
) -> float | None:
    """Take the observed mismatch out, plant one of about the right size, and see where it would just be found.

    It is planted in the real group, so the gap in ratings, the assessors, the covariates and any leakage all count.
    """

    def clearance(both: Bracket) -> float:
        """What the interval's low end exceeds in four such studies of five."""
        lows = [
            way.interval(both.df, level)[0] - special.ndtri(POWER) * way.se
            for way in both.estimates
        ]
        return min(lows) - both.allowance

    observed, random, in_group = (
        bracket(design, y, h, basis, auc),
        np.random.default_rng(seed),
        design.g == 1,
    )
    h = h + in_group * observed.gap / observed.slopes.mean()
    before = clearance(bracket(design, y, h, basis, auc))
    rise = observed.slopes.min() * np.mean(
        (h - h[a_step_lower(y, random)])[in_group]
    )  # If all were swapped.
    if rise <= 0:
        return None
    planted = []
    for _ in range(_PLANTINGS):
        swapped = in_group & (random.random(len(y)) < -before / rise)
        planted.append(
            bracket(design, y, np.where(swapped, h[a_step_lower(y, random)], h), basis, auc)
        )
    gap, after = np.mean([[both.gap, clearance(both)] for both in planted], axis=0)
    size = gap * before / (before - after) if after > before else np.inf
    return float(size) if 0 < size < np.ptp(y) else None
