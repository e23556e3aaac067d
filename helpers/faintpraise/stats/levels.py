"""Does a gap differ between levels, such as sites or years?

Each level gets the audit's own estimate from its own rows, with its own slope. The test compares each level with the
rest, and for years each span with the one before it, and takes Bonferroni's correction of the clearest comparison.
Unlike a joint F test, that keeps its size with many small levels, and says where the difference lies.

A gap in ratings that differs by level would pass for a difference. So every gap is estimated in two ways, which such a
gap pushes apart, and a comparison must hold in both.
"""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from faintpraise.stats import answer
from faintpraise.stats.answer import ALPHA, Bracket, Estimate, from_others
from faintpraise.stats.clustered import Design, Fit, Model, Singular, is_rare
from faintpraise.stats.contrasts import by_size
from faintpraise.stats.decisions import RELIABILITY

OTHER = "Other"


def are_years(levels: Iterable[str]) -> bool:
    return all(re.fullmatch(r"(19|20)\d\d", level) for level in levels if level != OTHER)


def periods(levels: Iterable[str]) -> list[str]:
    """The levels from first to last, if they are exports, years such as 2024 or 2023/24, or either side of a day."""
    named = [level for level in levels if level != OTHER]
    kinds = (
        r"File \d+",
        r"([AF]Y ?)?(19|20)\d\d( ?[-/–] ?(\d\d){1,2})?",
        r"(Before|From) \d{4}-\d\d-\d\d",
    )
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
        self.whole = design
        self.rows = {name: np.flatnonzero((labels == name).to_numpy()) for name in in_order(labels)}
        parts = {name: _part(design, rows) for name, rows in self.rows.items()}
        self.designs = {name: part for name, part in parts.items() if part.testable}

    def test_only(self, names: Collection[str]) -> None:
        """The other levels are still listed, with no figures."""
        self.designs = {name: design for name, design in self.designs.items() if name in names}

    def mismatch(self, y: np.ndarray, h: np.ndarray, auc: float | None = None) -> dict[str, Any]:
        """The answer at each level: by people's other evaluations, from any level, or else forward and reverse."""
        instruments, gaps = [from_others(self.whole, h), from_others(self.whole, y)], {}
        for name, design in self.designs.items():
            rows = self.rows[name]
            own, others = (design, y[rows], h[rows]), [z[rows] for z in instruments]
            with suppress(Singular):
                if not answer.why_unusable(*own):
                    gaps[name] = answer.bracket(*own, answer.basis_of(*own, others), auc, others)
        return self._compared(gaps, shown=2)

    def gaps(self, values: np.ndarray, rating: np.ndarray | None = None) -> list[dict[str, Any]]:
        """The gap in each column of `values`, at the same `rating` if one is given."""
        ratings = [] if rating is None else [rating, from_others(self.whole, rating)]
        rare, spread, fits = is_rare(values), values.std(0), {}
        for name, design in self.designs.items():
            y = values[self.rows[name]]
            # A small level may have no case of a rare outcome. It is then no surer than if all levels varied alike.
            floor = spread * (rare | (np.ptp(y, axis=0) == 0)) / np.sqrt(design.n * design.g.var())
            with suppress(Singular):
                both = _both_ways(design, y, *(column[self.rows[name]] for column in ratings))
                fits[name] = [replace(fit, error=np.maximum(fit.error, floor)) for fit in both]
        tests = []
        for outcome, varies in enumerate(spread):
            gaps = {
                name: Bracket.of(both, self.designs[name].df, outcome)
                for name, both in fits.items()
                if varies
            }
            tests.append(self._compared(gaps, shown=1))
        return tests

    def _compared(self, gaps: dict[str, Bracket], shown: int) -> dict[str, Any]:
        """The gap that is given is the mean of the first `shown` ways. A difference's interval holds both."""

        def ends(both: Bracket, ways: int = 2) -> dict[str, float]:
            low, high = replace(both, estimates=both.estimates[:ways]).interval()
            return {
                "gap": replace(both, estimates=both.estimates[:shown]).gap,
                "low": low,
                "high": high,
            }

        blank = dict.fromkeys(["gap", "low", "high"])
        levels = [
            {"level": name} | (ends(gaps[name], shown) if name in gaps else blank)
            for name in self.rows
        ]
        test: dict[str, Any] = {
            "p": None,
            "levels": levels,
            "stands_out": [],
            "trend": None,
            "change": None,
        }
        if len(gaps) < 2:
            return test | {"rows": None}
        combine, names = self._combiner(gaps), np.array(list(gaps))
        sizes = np.array([self.designs[name].n * self.designs[name].g.var() for name in gaps])
        dated = (names != OTHER) & are_years(gaps)
        test["p"], places = _search(combine, sizes, dated)
        test["stands_out"] = [
            {"level": str(names[at]), "onwards": onwards} | ends(both)
            for both, at, onwards in places
        ]
        if dated.sum() > 1:
            years = np.where(dated, names, "0").astype(float)
            offsets = dated * (years - np.average(years, weights=sizes * dated))
            trend = combine(sizes * offsets / (sizes @ offsets**2))
            test["trend"] = ends(trend) | {"p": trend.p}
        if len(last := periods(gaps)[-2:]) == 2:
            change = combine(1.0 * (names == last[1]) - (names == last[0]))
            test["change"] = {"from": last[0], "to": last[1]} | ends(change)
        return test | {"rows": sum(len(self.rows[name]) for name in gaps)}

    def _combiner(self, gaps: dict[str, Bracket]) -> Callable[[np.ndarray], Bracket]:
        """A function from weights to that sum of the levels' gaps. People whom levels share can widen its error."""
        values, errors = np.array(
            [[[way.gap, way.se] for way in both.estimates] for both in gaps.values()]
        ).T
        df, allowances = np.array([[both.df, both.allowance] for both in gaps.values()]).T
        shared = np.array(
            [[self._shared(gaps, way, ids) for way in (0, 1)] for ids in self.whole.clusters[:2]]
        )

        def combine(weights: np.ndarray) -> Bracket:
            parts = np.square(weights * errors) + 1e-100
            variances = parts.sum(1) + (shared @ weights @ weights).clip(0).sum(0)
            welch = int(np.min(parts.sum(1) ** 2 / (parts**2 / df).sum(1)) + 1e-9)
            both = [
                Estimate(gap, se, 0.0)
                for gap, se in zip(values @ weights, np.sqrt(variances), strict=True)
            ]
            return Bracket(both, welch, float(np.abs(weights) @ allowances))

        return combine

    def _shared(self, gaps: dict[str, Bracket], way: int, ids: np.ndarray) -> np.ndarray:
        """The covariances between levels' gaps that come from these people, with zeros on the diagonal."""
        totals = np.array(
            [
                np.bincount(ids[self.rows[name]], gaps[name].pulls[way], ids.max() + 1)
                for name in gaps
            ]
        )
        return (totals @ totals.T) * (1 - np.eye(len(gaps)))


def _both_ways(design: Design, y: np.ndarray, *ratings: np.ndarray) -> list[Fit]:
    """At the same rating, and at the same performance. `ratings` are the rows' own and people's others, or none.

    Where the others say too little, the rating may hold as little as a third of performance equal. So the gap is
    moved three times as far as the rating moved it.
    """
    first = Model(design.holding(*ratings[:1]), [design.g]).fit(y)
    if not ratings:
        return [first, first]
    rating, others = ratings
    if answer.is_strong(design, rating, others):
        return [first, Model(design, [design.g, rating], [design.g, others]).fit(y)]
    plain = answer.plain_gap(design, y)
    return [first, replace(first, coefficient=plain + (first.coefficient - plain) / RELIABILITY)]


def _search(
    combine: Callable[[np.ndarray], Bracket], sizes: np.ndarray, dated: np.ndarray
) -> tuple[float, list[tuple[Bracket, int, bool]]]:
    """The test's p, and where the levels differ. A level that stands out is set aside, and the rest are searched."""
    left, corrected, places = np.ones(len(sizes), bool), [], []
    while True:
        tried = [
            (
                combine(sizes * these / (sizes @ these) - sizes * those / (sizes @ those)),
                at,
                onwards,
            )
            for at, onwards, these, those in _splits(left, dated)
        ]
        clearest, at, onwards = min(tried, key=lambda split: split[0].p)
        corrected.append(min(1.0, clearest.p * len(tried)))
        if corrected[-1] < ALPHA:
            places.append((clearest, at, onwards))
        left[at] = False
        if corrected[-1] >= ALPHA or onwards or left.sum() < 3:
            return corrected[0], places


def _splits(
    left: np.ndarray, dated: np.ndarray
) -> Iterator[tuple[int, bool, np.ndarray, np.ndarray]]:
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
    return Design(
        design.g[rows],
        design.subject[rows],
        assessor,
        covariates[:, np.ptp(covariates, axis=0) > 0],
    )
