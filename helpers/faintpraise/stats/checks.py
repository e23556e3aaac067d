"""Two checks of the answer on the study's own rows: placebo groups, and planted penalties.

No model is refitted. "Checks on your own data" in docs/method.md describes both.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from statistics import fmean

import numpy as np
from numpy.linalg import lstsq
from numpy.random import Generator, default_rng
from scipy import special

from faintpraise.stats import Ids, Vector
from faintpraise.stats.answer import ALPHA, CURVE_ALLOWANCE, Bracket, Scored
from faintpraise.stats.clustered import Model, Singular
from faintpraise.stats.design import Design

_POWER = 0.8
_PLANTINGS = 10
# Placebo trials for each comparison, and the rows that all of them together may handle.
_FEWEST = 40
_MOST = 200
_ROWS_IN_ALL = 2_000_000


@dataclass(frozen=True)
class Checks:
    """How the answer behaves on one comparison's rows. What could not be worked out is None.

    Attributes:
        trials: The number of random groupings that could be fitted.
        placebo_rate: The share of them that gave p below 0.05.
        detectable: The mismatch, in the answer's units, that four such studies in five would find.
        people_to_halve: How many people a study would need to detect half of that.
    """

    trials: int = 0
    placebo_rate: float | None = None
    detectable: float | None = None
    people_to_halve: int | None = None


def trials_for(rows: int) -> int:
    """Share out the time for placebos.

    Args:
        rows: How many all the comparisons hold together.

    Returns:
        The number of random groupings that each comparison gets.
    """
    return int(np.clip(_ROWS_IN_ALL // max(rows, 1), _FEWEST, _MOST))


def check(scored: Scored, trials: int, seed: int, comparisons: int = 1) -> Checks:
    """Run both checks on one comparison.

    Args:
        scored: Its rows.
        trials: How many random groupings to try.
        seed: For the groupings and the plantings.
        comparisons: How many the study has. A penalty counts as found only at the strictest level
            of Holm's correction over them.

    Returns:
        The results, which are blank if fewer than twenty groupings could be fitted.
    """
    design = scored.design
    basis = scored.basis()
    false_alarms = [placebo.p < ALPHA for placebo in _placebos(scored, basis, trials, seed)]
    if len(false_alarms) < _FEWEST / 2:
        return Checks()

    size = people = None
    with suppress(Singular):
        size = _detectable(scored, basis, 1 - ALPHA / comparisons, seed)
    if size:
        # A gap in ratings, beyond what chance gives, parts the two estimates. No number of people
        # brings them together, so that much of the size stays.
        slopes = scored.bracket(basis).slopes
        per_point = np.ptp(slopes) / abs(slopes.sum()) + CURVE_ALLOWANCE * (basis == "people")
        ratings = Model(design, design.g).fit(scored.y)
        floor = per_point * max(0, abs(ratings.coefficient) - 2 * ratings.error)
        if floor <= size / 3:
            # The rest falls with the square root of the people.
            needed = sum(design.subjects) * ((size - floor) / (size / 2 - floor)) ** 2
            people = int(float(f"{needed:.2g}"))
    return Checks(len(false_alarms), fmean(false_alarms), size, people)


def _placebos(scored: Scored, basis: str, trials: int, seed: int) -> Iterator[Bracket]:
    """The answer with the two groups dealt out among the people at random."""
    design = scored.design
    # The covariates are taken out once, and not in each trial.
    covariates = design.centre(design.covariates)
    y, h = (values - covariates @ lstsq(covariates, values)[0] for values in (scored.y, scored.h))

    random = default_rng(seed)
    _, first_rows = np.unique(design.subject, return_index=True)
    for _ in range(trials):
        dealt = random.permutation(design.g[first_rows])[design.subject]
        with suppress(Singular):
            yield Scored(Design(dealt, design.subject, design.assessor), y, h).bracket(basis)


def _detectable(scored: Scored, basis: str, level: float, seed: int) -> float | None:
    """Take the observed mismatch out, plant one of about the right size, and see where it shows.

    It is planted in the real group, so the gap in ratings, the assessors, the covariates and any
    leakage all count.
    """

    def gap_and_clearance(predictions: Vector) -> tuple[float, float]:
        """The estimate, and what its interval's low end exceeds in four such studies of five."""
        both = replace(scored, h=predictions).bracket(basis)
        unlucky = replace(both, gaps=both.gaps - special.ndtri(_POWER) * both.errors)
        return both.gap, unlucky.interval(level)[0]

    random = default_rng(seed)
    y = scored.y
    in_group, _ = scored.design.sides
    observed = scored.bracket(basis)
    fair = scored.h + in_group * observed.gap / observed.slopes.mean()
    _, before = gap_and_clearance(fair)

    # How far the gap would rise if all the group's predictions were swapped for lower ones.
    rise = observed.slopes.min() * (fair - fair[a_step_lower(y, random)])[in_group].mean()
    if rise <= 0:
        return None
    planted = []
    for _ in range(_PLANTINGS):
        swapped = in_group & (random.random(len(y)) < -before / rise)
        planted.append(gap_and_clearance(np.where(swapped, fair[a_step_lower(y, random)], fair)))
    gap, after = np.mean(planted, axis=0)
    if after <= before:
        return None

    # The gap at which a straight line from `before` to `after` crosses zero.
    size = float(gap * before / (before - after))
    return size if 0 < size < np.ptp(y) else None


def a_step_lower(y: Vector, random: Generator) -> Ids:
    """Match each row with a random one that is rated about one standard deviation lower.

    Args:
        y: The ratings.
        random: What draws the rows.

    Returns:
        The position of each row's match. The rows with the lowest rating get their own.
    """
    points, point, sizes = np.unique(y, return_inverse=True, return_counts=True)
    midpoints = (points[1:] + points[:-1]) / 2
    lower = np.minimum(midpoints.searchsorted(y - y.std()), point - 1).clip(0)

    # With the rows in order of rating, each point of the scale has a run of them to draw from.
    starts = sizes.cumsum() - sizes
    matches = y.argsort(kind="stable")[starts[lower] + random.integers(sizes[lower])]
    return np.where(point, matches, np.arange(len(y)))
