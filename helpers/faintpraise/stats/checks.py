"""Two checks of the answer on the study's own rows: placebo groups, and planted penalties. No model is refitted."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import special

from faintpraise.stats.answer import CURVE_ALLOWANCE, Bracket, basis_of, bracket, rating_gap
from faintpraise.stats.audit import ALPHA
from faintpraise.stats.clustered import Design, Singular

POWER, _PLANTINGS = 0.8, 10
_FEWEST, _MOST, _ROWS_IN_ALL = 40, 200, 2_000_000  # Trials, and the rows that all placebo trials may handle.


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
    design: Design, y: np.ndarray, h: np.ndarray, auc: float | None, trials: int, seed: int, comparisons: int = 1
) -> Checks:
    """With several `comparisons`, a penalty counts as found only at the strictest level of Holm's correction."""
    basis = basis_of(design, y, h)
    placebo = list(_placebos(design, y, h, basis, trials, seed))
    if len(placebo) < _FEWEST / 2:
        return Checks()
    rate = float(np.mean([one.p < ALPHA for one in placebo]))
    answer = partial(bracket, design, y, basis=basis, auc=auc)
    size = None
    with suppress(Singular):
        size = _size_found(answer, design.g, y, h, 1 - ALPHA / comparisons, seed)
    if size is None:
        return Checks(len(placebo), rate)
    # A gap in ratings, beyond what chance gives, parts the two estimates. No number of people brings them together.
    slopes = [one.beta for one in answer(h).estimates]
    per_point = np.ptp(slopes) / abs(sum(slopes)) + (CURVE_ALLOWANCE if basis == "people" else 0)
    floor = per_point * max(0.0, abs(rating_gap(design, y)) - 2 * design.model([design.g]).fit(y).errors[0, 0])
    if floor > size / 3:
        return Checks(len(placebo), rate, size)
    needed = sum(design.subjects) * ((size - floor) / (size / 2 - floor)) ** 2
    return Checks(len(placebo), rate, size, int(float(f"{needed:.2g}")))


def a_step_lower(y: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """For each row, a random row rated a step lower: about one standard deviation. The lowest rows get themselves."""
    points, level, sizes = np.unique(y, return_inverse=True, return_counts=True)
    nearest = np.searchsorted((points[1:] + points[:-1]) / 2, y - y.std())
    lower = np.minimum(nearest, level - 1).clip(0)
    donors = np.argsort(y, kind="stable")[(np.cumsum(sizes) - sizes)[lower] + random.integers(sizes[lower])]
    return np.where(level == 0, np.arange(len(y)), donors)


def _placebos(design: Design, y: np.ndarray, h: np.ndarray, basis: str, trials: int, seed: int) -> Iterator[Bracket]:
    """The answer with the two groups dealt out among the people at random. Covariates are taken out once, first."""
    sides, random = design.g[np.unique(design.subject, return_index=True)[1]], np.random.default_rng(seed)
    covariates, both = design.centre(design.covariates), np.column_stack([y, h])
    y, h = (both - covariates @ np.linalg.lstsq(covariates, both)[0]).T
    for _ in range(trials):
        dealt = Design(random.permutation(sides)[design.subject], design.subject, design.assessor)
        with suppress(Singular):
            yield bracket(dealt, y, h, basis)


def _size_found(
    answer: Callable[[np.ndarray], Bracket], g: np.ndarray, y: np.ndarray, h: np.ndarray, level: float, seed: int
) -> float | None:
    """Take the observed mismatch out, plant one of about the right size, and see where it would just be found.

    It is planted in the real group, so the gap in ratings, the assessors, the covariates and any leakage all count.
    """

    def clearance(found: Bracket) -> float:
        """What the interval's low end exceeds in four such studies of five."""
        lows = [one.interval(found.df, level)[0] - special.ndtri(POWER) * one.se for one in found.estimates]
        return min(lows) - found.allowance

    observed, random = answer(h), np.random.default_rng(seed)
    slopes = [one.beta for one in observed.estimates]
    h = h + g * observed.gap / np.mean(slopes)
    before = clearance(answer(h))
    rise = min(slopes) * np.mean((h - h[a_step_lower(y, random)])[g == 1])  # Of the low end, if all were swapped.
    if rise <= 0:
        return None
    planted = []
    for _ in range(_PLANTINGS):
        swapped = (g == 1) & (random.random(len(g)) < -before / rise)
        planted.append(answer(np.where(swapped, h[a_step_lower(y, random)], h)))
    size, after = np.mean([one.gap for one in planted]), np.mean([clearance(one) for one in planted])
    found = size * before / (before - after) if after > before else np.inf
    return float(found) if 0 < found < np.ptp(y) else None
