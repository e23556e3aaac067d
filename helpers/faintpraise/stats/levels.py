"""Does a gap differ between levels, such as sites or years? docs/forms.md gives the procedure.

Each level gets the audit's own estimate from its own rows, with its own slope, and `differences`
compares them.

A gap in ratings that differs by level would pass for a difference. So every gap is estimated in two
ways, which such a gap pushes apart, and a comparison must hold in both.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from faintpraise.stats import Matrix, Vector
from faintpraise.stats.answer import Bracket, Scored, from_others, is_strong, plain_gap
from faintpraise.stats.clustered import Fit, Model, Singular, is_rare
from faintpraise.stats.contrasts import by_size
from faintpraise.stats.decisions import RELIABILITY
from faintpraise.stats.design import Design
from faintpraise.stats.differences import Differences
from faintpraise.stats.outcomes import per_comment_and_per_word

# The level that small ones are pooled in.
OTHER = "Other"
_PERIODS = (
    r"File \d+",
    r"([AF]Y ?)?(19|20)\d\d( ?[-/–] ?(\d\d){1,2})?",
    r"(Before|From) \d{4}-\d\d-\d\d",
)

# An entry of `audit.by` in results.json, or a part of one.
Entry = dict[str, Any]


def are_years(levels: Iterable[str]) -> bool:
    """Whether levels can have a trend.

    Args:
        levels: Their names.

    Returns:
        Whether each one but "Other" is a plain year, such as 2024.
    """
    return _all_match(r"(19|20)\d\d", levels)


def periods(levels: Iterable[str]) -> list[str]:
    """Put exports, years such as 2024 or 2023/24, or the two sides of a day, in order of time.

    Args:
        levels: Their names.

    Returns:
        All but "Other", from first to last, or nothing if they are not periods of one kind.
    """
    named = [level for level in levels if level != OTHER]
    if not any(_all_match(kind, named) for kind in _PERIODS):
        return []
    return sorted(named, key=lambda level: (int(re.findall(r"\d+", level)[0]), level))


def _all_match(pattern: str, levels: Iterable[str]) -> bool:
    return all(re.fullmatch(pattern, level) for level in levels if level != OTHER)


def _in_order(labels: pd.Series) -> list[str]:
    """Numbers and dates in their order, other levels by size, and "Other" last."""
    names = by_size(labels)
    named = [name for name in names if name != OTHER]
    if _all_match(r"-?\d+(\.\d+)?", named):
        named.sort(key=float)
    elif _all_match("(Before|From|File) .*", named):
        named = periods(named) or named
    return [*named, OTHER] if OTHER in names else named


class Levels:
    """The rows of one comparison, split into levels.

    Each test gives `p`, `levels`, `stands_out`, `trend`, `change` and `rows`, as in an entry of
    `audit.by` in results.json.

    Args:
        design: All the rows.
        labels: The level of each, by its index. Rows without one serve only as people's other
            evaluations.

    Attributes:
        whole: The design of all the rows.
        rows: The positions of each level's rows.
        designs: The design of each level that is tested. The others are listed with no figures.
    """

    def __init__(self, design: Design, labels: pd.Series) -> None:
        self.whole = design
        labels = labels.reindex(design.rows.index)
        self.rows = {name: np.flatnonzero(labels == name) for name in _in_order(labels)}
        self.designs = {}
        for name, rows in self.rows.items():
            covariates = design.covariates[rows]
            varying = covariates[:, np.ptp(covariates, axis=0) > 0]
            part = Design(design.g[rows], design.subject[rows], design.assessor[rows], varying)
            if part.testable:
                self.designs[name] = part

    def mismatch(self, scored: Scored) -> Entry:
        """Test whether the answer differs between the levels.

        Each level's answer rests on people's other evaluations, from any level, or else on the
        forward and reverse estimates.

        Args:
            scored: All the rows.

        Returns:
            The test. Each gap in it is the mean of the two ways.
        """
        instruments = scored.instruments()
        brackets = {}
        for name, design in self.designs.items():
            rows = self.rows[name]
            others = [z[rows] for z in instruments]
            own = Scored(design, scored.y[rows], scored.h[rows], scored.auc, others)
            with suppress(Singular):
                own.check_predictions()
                brackets[name] = own.bracket(own.basis())
        return self._test(brackets, ways_shown=2)

    def gaps(
        self,
        values: Matrix,
        rating: Vector | None = None,
        only: Sequence[Collection[str]] = (),
        any_length: "Levels | None" = None,
        *,
        is_rate: bool = False,
    ) -> list[Entry]:
        """Test whether the gap in each outcome differs between the levels.

        Args:
            values: A column for each outcome, over all the rows.
            rating: The ratings, if they are to be held equal.
            only: For each outcome, the levels that may be tested. By default, all may.
            any_length: The same levels with length left free, if a difference must also show per
                comment and per word.
            is_rate: Whether the values are per word already.

        Returns:
            A test for each outcome. The gaps in it are those at the same rating.
        """
        ratings = [] if rating is None else [rating, from_others(self.whole, rating)]
        rare = is_rare(values)
        spread = values.std(0)
        by_outcome: list[dict[str, Bracket]] = [{} for _ in spread]
        for name, design in self.designs.items():
            rows = self.rows[name]
            y = values[rows]
            # A small level may have no case of a rare outcome. It is then no surer than if all
            # levels varied alike.
            least_error = (
                spread * (rare | (np.ptp(y, axis=0) == 0)) / (design.n * design.g.var()) ** 0.5
            )
            with suppress(Singular):
                fits = _both_ways(design, y, *(column[rows] for column in ratings))
                if any_length:
                    free = Model(any_length.designs[name], design.g)
                    length = self.whole.numbers("length")[rows]
                    fits += map(free.fit, per_comment_and_per_word(y, length, is_rate=is_rate))
                ways = Bracket.of(fits, design.df)
                ways.errors = ways.errors.clip(least_error)
                for outcome in np.flatnonzero(spread).tolist():
                    if not only or name in only[outcome]:
                        by_outcome[outcome][name] = ways[:, outcome]
        return [self._test(brackets, ways_shown=1) for brackets in by_outcome]

    def _test(self, brackets: dict[str, Bracket], ways_shown: int) -> Entry:
        """Compare the levels. Each gap that is given is the mean of the first `ways_shown` ways.

        So is a level's interval, but that of a difference always holds both ways.
        """

        def figures(ways: Bracket) -> Entry:
            low, high = ways.interval()
            return {"gap": float(ways.gaps[:ways_shown].mean()), "low": low, "high": high}

        blank = dict.fromkeys(["gap", "low", "high"])
        own = {name: figures(ways[:ways_shown]) for name, ways in brackets.items()}
        levels = [{"level": name} | own.get(name, blank) for name in self.rows]
        test: Entry = {
            "p": None,
            "levels": levels,
            "stands_out": [],
            "trend": None,
            "change": None,
            "rows": None,
        }
        if len(brackets) < 2:
            return test

        test["rows"] = sum(len(self.rows[name]) for name in brackets)
        differences = Differences(brackets, self.rows, self.whole)
        in_time = periods(brackets)
        years = in_time if are_years(brackets) else []
        test["p"], places = differences.search(years)
        test["stands_out"] = [where | figures(difference) for where, difference in places]
        if len(years) > 1:
            trend = differences.trend(years)
            test["trend"] = figures(trend) | {"p": trend.p}
        if len(in_time) > 1:
            *_, before, last = in_time
            change = differences.between([last], [before])
            test["change"] = {"from": before, "to": last} | figures(change)
        return test


def _both_ways(design: Design, y: Matrix, *ratings: Vector) -> list[Fit]:
    """The gaps at the same rating, and at the same performance.

    `ratings` are the rows' own and then people's others, or none.
    """
    at_rating = Model(design.holding(*ratings[:1]), design.g).fit(y)
    if not ratings:
        return [at_rating, at_rating]
    rating, others = ratings
    if is_strong(design, rating, others):
        return [at_rating, Model(design, design.g, rating, instrument=others).fit(y)]

    # Where the others say too little, the rating may hold as little as a third of performance
    # equal. So the gap is moved three times as far as the rating moved it.
    plain = plain_gap(design, y)
    moved = plain + (at_rating.coefficient - plain) / RELIABILITY
    return [at_rating, at_rating._replace(coefficient=moved)]
