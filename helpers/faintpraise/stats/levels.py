"""Does a gap differ between levels, such as sites or years?

Each level gets the audit's own estimate from its own rows, with its own slope. The test compares each level with the
rest, and for years each span with the one before it, and takes Bonferroni's correction of the clearest comparison.
Unlike a joint F test, that keeps its size with many small levels, and says where the difference lies.

A gap in ratings that differs by level would pass for a difference. So every gap is estimated in two ways, which such a
gap pushes apart, and a comparison must hold in both.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from faintpraise.stats.answer import (
    CURVE_ALLOWANCE,
    Bracket,
    Estimate,
    first_stage,
    from_others,
    rating_gap,
    strong,
    two_stage,
)
from faintpraise.stats.audit import ALPHA, leak_widened
from faintpraise.stats.clustered import Design, Model, Singular, margin
from faintpraise.stats.contrasts import by_size, testable

OTHER = "Other"
_RELIABILITY = 1 / 3  # The least share of one rating's variance that is taken to be performance.
_LOPSIDED = 0.8  # An outcome is rare when one value fills this share of the rows.


@dataclass(frozen=True)
class AtLevel:
    """One level's gap, both ways. `pulls` holds each row's share in the error of each."""

    both: Bracket
    pulls: list[np.ndarray]


def are_years(levels: Iterable[str]) -> bool:
    return all(re.fullmatch(r"(19|20)\d\d", level) for level in levels if level != OTHER)


def periods(levels: Iterable[str]) -> list[str]:
    """The levels from first to last, if they are exports, years such as 2024 or 2023/24, or either side of a day."""
    named = [level for level in levels if level != OTHER]
    kinds = r"File \d+", r"([AF]Y ?)?(19|20)\d\d( ?[-/–] ?(\d\d){1,2})?", r"(Before|From) \d{4}-\d\d-\d\d"
    if not any(all(re.fullmatch(kind, level) for level in named) for kind in kinds):
        return []
    return sorted(named, key=lambda level: (int(re.findall(r"\d+", level)[0]), level))


def in_order(levels: pd.Series) -> list[str]:
    """Numbers and dates in their order, other levels by size, and "Other" last."""
    names = by_size(levels)
    named = [name for name in names if name != OTHER]
    if all(re.fullmatch(r"-?\d+(\.\d+)?", name) for name in named):
        named.sort(key=float)
    elif all(name.startswith(("Before ", "From ", "File ")) for name in named):
        named = periods(named) or named
    return named + [OTHER] * (OTHER in names)


class Levels:
    """The rows of one comparison, split by `labels`. Rows without a label serve only as people's other evaluations.

    Each method returns `p`, `levels`, `stands_out`, `trend` and `change`, as in an entry of `audit.by`.
    """

    def __init__(self, design: Design, labels: pd.Series) -> None:
        self.whole, self.names = design, in_order(labels)
        self.rows = {name: np.flatnonzero((labels == name).to_numpy()) for name in self.names}
        parts = {name: _part(design, rows) for name, rows in self.rows.items()}
        self.designs = {name: part for name, part in parts.items() if testable(part)}

    def mismatch(self, y: np.ndarray, h: np.ndarray, auc: float | None = None) -> dict[str, Any]:
        """The answer at each level: by people's other evaluations, from any level, or else forward and reverse."""
        others = [from_others(self.whole, one) for one in (h, y)]

        def estimate(design: Design, rows: np.ndarray) -> list[AtLevel]:
            forward, error = two_stage(design, y[rows], h[rows], h[rows])
            if not forward.beta - margin(error, design.df) > 0 or forward.se <= 1e-9 * np.ptp(y):
                return []
            by_people = all(strong(first_stage(design, h[rows], z[rows])) for z in others)
            models = [design.model([design.g, h[rows]], [design.g, z[rows]]) for z in (others if by_people else (h, y))]
            (first, pull), (second, other_pull) = (_fitted(model, y[rows, None])[0] for model in models)
            allowance = CURVE_ALLOWANCE * abs(rating_gap(design, y[rows])) if by_people else 0.0
            widened = leak_widened(design, y[rows], h[rows], auc, [first, second])
            return [AtLevel(Bracket(widened, design.df, allowance), [pull, other_pull])]

        return self._compared(self._each(estimate, 1)[0], bracketed=True)

    def gaps(self, values: np.ndarray, rating: np.ndarray | None = None) -> list[dict[str, Any]]:
        """The gap in each column of `values`, at the same `rating` if one is given.

        The second way holds performance equal, by people's other ratings. Without those, the rating may hold as
        little as a third of performance equal, so the gap is moved three times as far as the rating moved it.
        """
        others = None if rating is None else from_others(self.whole, rating)
        rare, spread = (values == np.median(values, axis=0)).mean(0) >= _LOPSIDED, values.std(0)

        def estimate(design: Design, rows: np.ndarray) -> list[AtLevel]:
            y = values[rows]
            first = second = _fitted(design.model([design.g], None, *([] if rating is None else [rating[rows]])), y)
            if rating is not None and others is not None:
                if strong(first_stage(design, rating[rows], others[rows])):
                    second = _fitted(design.model([design.g, rating[rows]], [design.g, others[rows]]), y)
                else:
                    moved = zip(first, (rating_gap(design, column) for column in y.T), strict=True)
                    second = [
                        (replace(one, gap=plain + (one.gap - plain) / _RELIABILITY), pull)
                        for (one, pull), plain in moved
                    ]
            # A small level may have no case of a rare outcome. It is then no surer than if all levels varied alike.
            floors = spread * (rare | (np.ptp(y, axis=0) == 0)) / np.sqrt(design.n * design.g.var())
            return [
                AtLevel(Bracket([replace(one, se=max(one.se, floor)) for one in (a, b)], design.df), [pull, other_pull])
                for (a, pull), (b, other_pull), floor in zip(first, second, floors, strict=True)
            ]

        found = zip(self._each(estimate, values.shape[1]), spread, strict=True)
        return [self._compared(gaps if varies else {}, bracketed=False) for gaps, varies in found]

    def _each(self, estimate: Callable[[Design, np.ndarray], list[AtLevel]], outcomes: int) -> list[dict[str, AtLevel]]:
        """For each outcome, the gaps of the levels that can be estimated."""
        found: list[dict[str, AtLevel]] = [{} for _ in range(outcomes)]
        for name, design in self.designs.items():
            with suppress(Singular):
                for gaps, gap in zip(found, estimate(design, self.rows[name]), strict=False):
                    gaps[name] = gap
        return found

    def _compared(self, gaps: dict[str, AtLevel], *, bracketed: bool) -> dict[str, Any]:
        """Unless the two ways are `bracketed`, the gap that is shown is the first."""

        def shown(both: Bracket) -> Bracket:
            return both if bracketed else replace(both, estimates=both.estimates[:1])

        blank = dict.fromkeys(["gap", "low", "high"])
        levels = [{"level": name} | (_ends(shown(gaps[name].both)) if name in gaps else blank) for name in self.names]
        found: dict[str, Any] = {"p": None, "levels": levels, "stands_out": [], "trend": None, "change": None}
        found["rows"] = sum(len(self.rows[name]) for name in gaps) if len(gaps) > 1 else None
        if len(gaps) < 2:
            return found
        combine, names = self._combiner(gaps), np.array(list(gaps))
        sizes = np.array([self.designs[name].n * self.designs[name].g.var() for name in gaps])
        dated = (names != OTHER) & are_years(gaps)
        found["p"], places = _search(combine, names, sizes, dated)
        found["stands_out"] = [about | _ends(both) | {"gap": shown(both).gap} for about, both in places]
        if dated.sum() > 1:
            years = np.where(dated, names, "0").astype(float)
            offsets = dated * (years - np.average(years, weights=sizes * dated))
            trend = combine(sizes * offsets / (sizes @ offsets**2))
            found["trend"] = _ends(trend) | {"gap": shown(trend).gap, "p": trend.p}
        if len(last := periods(gaps)[-2:]) == 2:
            change = combine(1.0 * (names == last[1]) - (names == last[0]))
            found["change"] = {"from": last[0], "to": last[1]} | _ends(change) | {"gap": shown(change).gap}
        return found

    def _combiner(self, gaps: dict[str, AtLevel]) -> Callable[[np.ndarray], Bracket]:
        """A function from weights to that sum of the levels' gaps. People whom levels share can widen its error."""
        values, errors = (
            np.array([[getattr(one, part) for one in gap.both.estimates] for gap in gaps.values()]).T
            for part in ("gap", "se")
        )
        df, allowances = np.array([[gap.both.df, gap.both.allowance] for gap in gaps.values()]).T
        shared = np.array([[self._shared(gaps, way, ids) for way in (0, 1)] for ids in self.whole.clusters[:2]])

        def combine(weights: np.ndarray) -> Bracket:
            parts = np.square(weights * errors) + 1e-100
            variances = parts.sum(1) + (shared @ weights @ weights).clip(0).sum(0)
            welch = int(np.min(parts.sum(1) ** 2 / (parts**2 / df).sum(1)) + 1e-9)
            both = [Estimate(gap, se, 0.0) for gap, se in zip(values @ weights, np.sqrt(variances), strict=True)]
            return Bracket(both, welch, float(np.abs(weights) @ allowances))

        return combine

    def _shared(self, gaps: dict[str, AtLevel], way: int, ids: np.ndarray) -> np.ndarray:
        """The covariances between levels' gaps that come from these people, with zeros on the diagonal."""
        totals = np.array([np.bincount(ids[self.rows[name]], gaps[name].pulls[way], ids.max() + 1) for name in gaps])
        return (totals @ totals.T) * (1 - np.eye(len(gaps)))


def _search(
    combine: Callable[[np.ndarray], Bracket], names: np.ndarray, sizes: np.ndarray, dated: np.ndarray
) -> tuple[float, Sequence[tuple[dict[str, Any], Bracket]]]:
    """The test's p, and where the levels differ. A level that stands out is set aside, and the rest are searched."""
    left, p = np.ones(len(names), bool), None
    places: list[tuple[dict[str, Any], Bracket]] = []
    while left.sum() > 1:
        tried = [
            (combine(sizes * these / (sizes @ these) - sizes * those / (sizes @ those)), at, onwards)
            for at, onwards, these, those in _splits(left, dated)
        ]
        both, at, onwards = min(tried, key=lambda one: one[0].p)
        corrected = min(1.0, both.p * len(tried))
        p = corrected if p is None else p
        if corrected >= ALPHA or (places and left.sum() == 2):
            break
        places.append(({"level": str(names[at]), "onwards": onwards}, both))
        if onwards:
            break
        left[at] = False
    return 1.0 if p is None else p, places


def _splits(left: np.ndarray, dated: np.ndarray) -> Iterator[tuple[int, bool, np.ndarray, np.ndarray]]:
    """Each way to part the levels that are left, once: a year and those after it, or one level, against the rest."""
    places = np.arange(len(left))
    for at in places[left][::-1]:
        later, own = left & dated & (places >= at), places == at
        earlier = left & dated & ~later
        if dated[at] and earlier.any() and left.sum() > 2:
            yield at, True, later, earlier
        # With years alone, the first or the last against the rest is such a split already.
        at_an_end = dated[left].all() and left.sum() > 2 and at in places[left][[0, -1]]
        mirrors_the_other = left.sum() == 2 and at == places[left][0]
        if not (at_an_end or mirrors_the_other):
            yield at, False, own, left & ~own


def _part(design: Design, rows: np.ndarray) -> Design:
    assessor = None if design.assessor is None else design.assessor[rows]
    covariates = design.covariates[rows]
    return Design(design.g[rows], design.subject[rows], assessor, covariates[:, np.ptp(covariates, axis=0) > 0])


def _fitted(model: Model, y: np.ndarray) -> list[tuple[Estimate, np.ndarray]]:
    """For each column of `y`, the first regressor's coefficient and each row's pull on it. A second is the slope."""
    fit, centred, inverse = model.fit(y), model.design.centre(y), np.linalg.inv(model.moment)
    pulls = (model.z @ inverse[0] / model.scale[0])[:, None] * (centred - model.x @ (inverse @ (model.z.T @ centred)))
    estimates = zip(fit.coefficients[0].tolist(), fit.errors[0].tolist(), fit.coefficients[-1].tolist(), strict=True)
    return [(Estimate(*numbers), pull) for numbers, pull in zip(estimates, pulls.T, strict=True)]


def _ends(both: Bracket) -> dict[str, float]:
    low, high = both.interval()
    return {"gap": both.gap, "low": low, "high": high}
