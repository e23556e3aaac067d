"""Two checks of the answer on the study's own rows: placebo groups, and planted penalties. No model is refitted."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from scipy import special

from faintpraise.stats.answer import CURVE_ALLOWANCE, Bracket, basis_of, bracket, rating_gap
from faintpraise.stats.audit import ALPHA, leak_widened
from faintpraise.stats.clustered import Design, Singular

POWER = 0.8
_FEWEST, _MOST, _ROWS_IN_ALL = 40, 200, 1_500_000  # Trials, and the rows that all placebo trials may handle.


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
    basis, level = basis_of(design, y, h), 1 - ALPHA / comparisons
    study = _Trials(design, y, h, basis, seed)
    placebo = list(study.run(trials, 0))
    if len(placebo) < _FEWEST / 2:
        return Checks()
    rate = float(np.mean([one.p < ALPHA for one in placebo]))
    sampling = _size_found(study, placebo, level)
    if sampling is None:
        return Checks(len(placebo), rate)

    # Random groups are easier than the real ones, which may leak into the text, keep to their own assessors...
    observed = bracket(design, y, h, basis)
    errors = [one.se for one in leak_widened(design, y, h, auc, observed.estimates)]
    sampling *= max(1.0, float(np.mean(errors) / np.mean([one.se for trial in placebo for one in trial.estimates])))
    # ...and differ in their ratings. That parts the two estimates, and no number of people brings them together.
    slopes = [one.beta for one in observed.estimates]
    per_point = np.ptp(slopes) / abs(sum(slopes)) + (CURVE_ALLOWANCE if basis == "people" else 0)
    floor = per_point * max(0, abs(rating_gap(design, y)) - study.chance_rating_gap)

    people = None
    if sampling > 2 * floor:
        needed = sum(design.subjects) * (2 * sampling / (sampling - floor)) ** 2
        people = int(float(f"{needed:.2g}"))
    return Checks(len(placebo), rate, float(sampling + floor), people)


def a_step_lower(y: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """For each row, a random row rated a step lower: about one standard deviation. The lowest rows get themselves."""
    points, level, sizes = np.unique(y, return_inverse=True, return_counts=True)
    nearest = np.searchsorted((points[1:] + points[:-1]) / 2, y - y.std())
    lower = np.minimum(nearest, level - 1).clip(0)
    donors = np.argsort(y, kind="stable")[(np.cumsum(sizes) - sizes)[lower] + random.integers(sizes[lower])]
    return np.where(level == 0, np.arange(len(y)), donors)


class _Trials:
    """Deals the two groups out among the people at random. Covariates are taken out once, not in every trial."""

    def __init__(self, design: Design, y: np.ndarray, h: np.ndarray, basis: str, seed: int) -> None:
        self.design, self.y, self.h, self.basis, self.seed = design, y, h, basis, seed
        self.sides = design.g[np.unique(design.subject, return_index=True)[1]]
        covariates = design.centre(design.covariates)
        self.explained = covariates @ np.linalg.lstsq(covariates, np.column_stack([y, h]))[0]
        self.chance_rating_gap = np.mean([abs(rating_gap(self._dealt(trial), y)) for trial in range(_FEWEST)])

    def _dealt(self, trial: int) -> Design:
        sides = np.random.default_rng([self.seed, trial]).permutation(self.sides)
        return Design(sides[self.design.subject], self.design.subject, self.design.assessor)

    def run(self, count: int, share: float) -> Iterator[Bracket]:
        """The answer in each trial, after swapping a share of the group's predictions for ones rated a step lower."""
        for trial in range(count):
            design, h, random = self._dealt(trial), self.h, np.random.default_rng([self.seed, trial, 1])
            if share:
                swapped = (design.g == 1) & (random.random(design.n) < share)
                h = np.where(swapped, h[a_step_lower(self.y, random)], h)
            with suppress(Singular):
                yield bracket(design, self.y - self.explained[:, 0], h - self.explained[:, 1], self.basis)


def _size_found(study: _Trials, placebo: list[Bracket], level: float) -> float | None:
    """Plant a penalty of about the right size, and find where the interval's low end would just clear zero."""

    def low_end(trials: list[Bracket]) -> float:
        """What the low end exceeds in four trials of five, less the drift that these groupings have by chance."""
        lows, drift = [one.interval(level)[0] for one in trials], np.mean([one.gap for one in placebo[: len(trials)]])
        return float(np.mean(lows) - drift - special.ndtri(POWER) * np.std(lows))

    fall = np.mean(study.h - study.h[a_step_lower(study.y, np.random.default_rng(study.seed))])
    weakest = np.median([min(one.beta for one in trial.estimates) for trial in placebo])
    if fall * weakest <= 0:
        return None
    planted = list(study.run(max(_FEWEST, len(placebo) // 2), min(1, -low_end(placebo) / (fall * weakest))))
    size = np.mean([one.gap for one in planted]) - np.mean([one.gap for one in placebo[: len(planted)]])
    before, after = low_end(placebo), low_end(planted)
    return float(size * before / (before - after)) if after > before and size > 0 else None
