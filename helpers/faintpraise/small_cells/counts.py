"""Would a reader be able to work out how many people got a rating, where they are fewer than five?

Six people with a mean of 0.83 on a pass/fail scale hold exactly one who failed. With more points
on the scale it takes more figures, but the question is the same: is there another table of counts
that gives the very same figures? Every figure is written down as a `Fact` about the counts, and
`search` looks for such a table. A count for which none is found is given away.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from math import lcm
from typing import Any

import numpy as np
import pandas as pd

from faintpraise.small_cells.people import MIN_PEOPLE, codes
from faintpraise.small_cells.search import Fact, Rows, Search

MOST_POINTS = 11  # On a longer scale, a mean and a spread leave too many tables to search.


@dataclass
class Reader:
    """What someone who has read every figure so far knows about one column of ratings.

    Attributes:
        points: The scale, from low to high.
        steps: The same as whole numbers from zero, so that sums are exact.
        place: Each row's rating, as its place among the points.
        people: The number of each row's person.
        groups: The sets of rows whose small counts must stay unknown.
        facts: What the figures say.
    """

    points: np.ndarray
    steps: np.ndarray
    place: np.ndarray
    people: np.ndarray
    groups: tuple[Rows, ...]
    facts: tuple[Fact, ...] = ()

    @classmethod
    def of(cls, ratings: pd.Series, people: pd.Series, groups: Iterable[Rows]) -> "Reader":
        """A reader who has seen no figure yet.

        Args:
            ratings: Each row's rating.
            people: Each row's person.
            groups: The sets of rows to protect. Everyone together is added as the last.

        Returns:
            One who knows only those groups' sizes.
        """
        points, place = np.unique(ratings.to_numpy(float).round(9), return_inverse=True)
        everyone = np.ones(len(place), bool)
        return cls(points, _steps(points), place, codes(people), (*groups, everyone))

    @property
    def everyone(self) -> Rows:
        """True for every row."""
        return np.ones(len(self.place), bool)

    @property
    def long_scale(self) -> bool:
        """Whether the scale has too many points to be searched."""
        return len(self.points) > MOST_POINTS

    def points_of(self, rows: Rows) -> list[np.ndarray]:
        """The points whose counts a figure about some rows could tell.

        Args:
            rows: The rows.

        Returns:
            For each point that they have, a mask of the scale that marks it. A long scale has none.
        """
        if self.long_scale:
            return []
        return [self.points == point for point in self.points[np.unique(self.place[rows])]]

    def total(self, rows: Rows, weights: np.ndarray) -> Fact:
        """What a count or a mean tells.

        Args:
            rows: The rows that it is about.
            weights: For a count, True for the points that are counted. For a mean, the `steps`.

        Returns:
            The exact sum of the weights of those rows' ratings.
        """
        value = weights[self.place[rows]].sum()
        return Fact(rows, weights, value, value)

    def spread(self, *sets: Rows) -> list[Fact]:
        """What a standard deviation, a standard error or a p-value tells. Each comes with the mean.

        Args:
            *sets: Each set of rows that has such a figure.

        Returns:
            The sum of each set's ratings, and the sum of their squares.
        """
        return [self.total(rows, self.steps**power) for rows in sets for power in (1, 2)]

    def whether(self, rows: Rows, points: np.ndarray, reaches: float) -> Fact:
        """What a reader learns from being told only whether a count reaches a number.

        Args:
            rows: The rows that are counted.
            points: True for the points that are counted.
            reaches: The number.

        Returns:
            The range on the count's side of that number.
        """
        least = np.ceil(reaches)
        if self.total(rows, points).low >= least:
            return Fact(rows, points, least, np.inf)
        return Fact(rows, points, 0, least - 1)

    def told(self, facts: Iterable[Fact], groups: Iterable[Rows] = ()) -> "Reader":
        """The same reader after more figures.

        Args:
            facts: What those figures tell.
            groups: More sets of rows to protect.

        Returns:
            A new reader. This one is unchanged.
        """
        return replace(self, facts=(*self.facts, *facts), groups=(*self.groups, *groups))

    def accept(self, facts: list[Fact], groups: Iterable[Rows] = ()) -> bool:
        """Tell the reader some facts, unless a small count would then follow.

        Args:
            facts: What the figures would tell.
            groups: More sets of rows that the figures would make known.

        Returns:
            Whether the figures may be published.
        """
        told = self.told(facts, groups)
        if not told.is_safe():
            return False
        self.facts = told.facts
        self.groups = told.groups
        return True

    def accept_tests(self, tested: list[Rows], rest: Iterable[Rows] = ()) -> bool:
        """Offer the means and spreads of new sets of rows, all or none.

        Args:
            tested: The sets of rows.
            rest: Those that would follow by subtraction, which are protected too.

        Returns:
            Whether the sets may be tested.
        """
        return self.accept(self.spread(*tested), [*tested, *rest])

    def accept_each(self, offers: dict[Any, list[Fact]]) -> set:
        """Offer several figures in turn. Most studies can have all at once, so that is tried first.

        Args:
            offers: What each figure would tell, the most useful first.

        Returns:
            The keys of those that may be published.
        """
        if self.accept([fact for facts in offers.values() for fact in facts]):
            return set(offers)
        return {key for key, facts in offers.items() if self.accept(facts)}

    def is_safe(self) -> bool:
        """Whether no small count follows from the facts."""
        return next(self.given_away(), None) is None

    def is_safe_alone(self, rows: Rows) -> bool:
        """Whether some rows could have a mean and a spread, if nothing else were known.

        Args:
            rows: The rows.

        Returns:
            True if none of their small counts would follow from those two figures.
        """
        own = self.everyone[rows]
        alone = Reader(self.points, self.steps, self.place[rows], self.people[rows], (own,))
        return alone.told(alone.spread(own)).is_safe()

    def given_away(self) -> Iterator[int]:
        """The place among `groups` of each one with a small count that follows from the facts."""
        if not self.has_small_counts():
            return
        if self.long_scale:
            yield from filter(self._shows_on_a_long_scale, range(len(self.groups)))
            return

        search = Search(self.steps, self.place, self.groups, self.facts)
        for group, rows in enumerate(self.groups):
            if not all(search.can_differ(group, point) for point in self.small_counts(rows)):
                yield group

    def has_small_counts(self) -> bool:
        """Whether any group has a rating that one to four of its people got."""
        return any(map(self.small_counts, self.groups))

    def small_counts(self, rows: Rows) -> list[int]:
        """Find the rare ratings among some rows.

        Args:
            rows: The rows.

        Returns:
            The places of the points that one to four of their people got.
        """
        # One number for each pair of a person and a point, so that nobody counts twice.
        pairs = np.unique(self.people[rows] * len(self.points) + self.place[rows])
        places, people = np.unique(pairs % len(self.points), return_counts=True)
        return places[people < MIN_PEOPLE].tolist()

    def _shows_on_a_long_scale(self, group: int) -> bool:
        """Five marks of 100 and one of 99 show in the mean, however long the scale."""
        rows = self.groups[group]
        if len(np.unique(self.place[rows])) != 2 or not self.small_counts(rows):
            return False
        return any(fact.low == fact.high and (fact.rows == rows).all() for fact in self.facts)


def _steps(points: np.ndarray) -> np.ndarray:
    """The scale 1, 1.5, 2 becomes 0, 1, 2. A long scale, which is not searched, stays as it is."""
    if len(points) > MOST_POINTS:
        return points
    parts = [Fraction(point - points[0]).limit_denominator(100) for point in points]
    unit = lcm(*(part.denominator for part in parts))
    steps = np.array([int(part * unit) for part in parts])
    return steps / max(np.gcd.reduce(steps), 1)
