"""Would a reader be able to work out how many people got a rating, where they are fewer than five?

Six people with a mean of 0.83 on a pass/fail scale hold exactly one who failed. With more points
on the scale it takes more figures, but the question is the same: is there another table of counts
that gives the very same figures? Every figure is written down as a `Fact` about the counts, and
integer programming looks for such a table. A count for which none is found is given away.

Every short cut errs towards withholding. The reader is taken to know how many rows lie in each
overlap of the groups, and a search that would be long is given up.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement, permutations
from math import lcm

import numpy as np
import pandas as pd

from faintpraise.small_cells import MIN_PEOPLE, codes

MOST_POINTS = 11  # On a longer scale, a mean and a spread leave too many tables to search.
_OWN_BLOCKS, _OTHER_BLOCKS = 10, 12  # How many blocks of rows one search may change.
_SUSPECTED_GROUPS, _OTHER_SUSPECTS = 4, 4
_MOST_NODES = 200  # A limit on steps, since one on time would make two runs differ.

Rows = np.ndarray  # True for each row that belongs to a set.
Cell = tuple[int, int]  # A group's place, and a point's.


@dataclass(frozen=True)
class Fact:
    """Add up the `weights` of these rows' ratings: the reader knows that it lies from `low` to `high`."""

    rows: Rows
    weights: np.ndarray  # One for each point of the scale.
    low: float
    high: float


@dataclass(frozen=True)
class Reader:
    """What someone who has read every figure so far knows about one column of ratings."""

    points: np.ndarray  # The scale, from low to high.
    place: np.ndarray  # Each row's rating, as its place among the points.
    people: np.ndarray
    groups: tuple[Rows, ...]  # The sets of rows whose small counts must stay unknown.
    facts: tuple[Fact, ...] = ()

    @classmethod
    def of(cls, ratings: pd.Series, people: pd.Series, groups: Sequence[Rows]) -> "Reader":
        """One who knows only the groups' sizes. Everyone together is a group too."""
        points, place = np.unique(ratings.to_numpy(float).round(9), return_inverse=True)
        return cls(points, place, codes(people), (*groups, np.ones(len(place), bool)))

    @property
    def everyone(self) -> Rows:
        return np.ones(len(self.place), bool)

    @property
    def long_scale(self) -> bool:
        return len(self.points) > MOST_POINTS

    def steps(self) -> np.ndarray:
        """The points as whole numbers from zero, so that sums are exact: 1, 1.5, 2 become 0, 1, 2."""
        if self.long_scale:
            return self.points
        parts = [Fraction(point - self.points[0]).limit_denominator(100) for point in self.points]
        unit = lcm(*(part.denominator for part in parts))
        steps = np.array([int(part * unit) for part in parts])
        return steps / max(np.gcd.reduce(steps), 1)

    def mean(self, rows: Rows) -> Fact:
        return self._exactly(rows, self.steps())

    def spread(self, rows: Rows) -> list[Fact]:
        """A standard deviation, a standard error or a p-value, each of which comes with the mean."""
        return [self.mean(rows), self._exactly(rows, self.steps() ** 2)]

    def count(self, rows: Rows, at: np.ndarray) -> Fact:
        """How many of the rows have one of the points that `at` marks."""
        return self._exactly(rows, at.astype(float))

    def whether(self, rows: Rows, at: np.ndarray, reaches: float) -> Fact:
        """Only whether that count reaches a number."""
        count, least = self.count(rows, at), np.ceil(reaches)
        if count.low >= least:
            return replace(count, low=least, high=np.inf)
        return replace(count, low=0, high=least - 1)

    def told(self, facts: Sequence[Fact], groups: Sequence[Rows] = ()) -> "Reader":
        """The reader with more facts, and with more groups to protect."""
        return replace(self, facts=(*self.facts, *facts), groups=(*self.groups, *groups))

    def is_safe(self) -> bool:
        return next(self.given_away(), None) is None

    def is_safe_alone(self, rows: Rows) -> bool:
        """Whether these rows' mean and spread would be safe if nothing else were known."""
        own = np.ones(rows.sum(), bool)
        alone = Reader(self.points, self.place[rows], self.people[rows], (own,))
        return alone.told(alone.spread(own)).is_safe()

    def given_away(self) -> Iterator[int]:
        """The place among `groups` of each one that has a small count which follows from the facts."""
        if self.long_scale:
            yield from self._given_away_on_a_long_scale()
            return
        if not self.has_small_counts():
            return
        search = _Search(self)
        for group, rows in enumerate(self.groups):
            if not all(search.can_differ(group, point) for point in self.small_counts(rows)):
                yield group

    def has_small_counts(self) -> bool:
        return any(self.small_counts(rows) for rows in self.groups)

    def small_counts(self, rows: Rows) -> list[int]:
        """The places of the points that one to four people among these rows have."""
        pairs = np.unique(self.people[rows] * len(self.points) + self.place[rows])
        people = np.bincount(pairs % len(self.points))
        return np.flatnonzero((people > 0) & (people < MIN_PEOPLE)).tolist()

    def _given_away_on_a_long_scale(self) -> Iterator[int]:
        """Five marks of 100 and one of 99 show in the mean, however long the scale."""
        for group, rows in enumerate(self.groups):
            described = any(
                fact.low == fact.high and (fact.rows == rows).all() for fact in self.facts
            )
            if described and len(np.unique(self.place[rows])) == 2 and self.small_counts(rows):
                yield group

    def _exactly(self, rows: Rows, weights: np.ndarray) -> Fact:
        value = weights[self.place[rows]].sum()
        return Fact(rows, weights, value, value)


class _Search:
    """Rows that share every group and fact form a block. The unknowns are changes to the blocks' counts."""

    def __init__(self, reader: Reader) -> None:
        sets = np.array([*reader.groups, *(fact.rows for fact in reader.facts)])
        block = pd.factorize(np.array([row.tobytes() for row in np.packbits(sets, 0).T], object))[0]
        members = sets[:, np.unique(block, return_index=True)[1]]
        self.in_group, in_fact = members[: len(reader.groups)], members[len(reader.groups) :]
        self.counts = np.zeros((block.max() + 1, len(reader.points)))
        np.add.at(self.counts, (block, reader.place), 1)
        self.totals = self.in_group @ self.counts  # By group and point.

        weights = np.reshape([fact.weights for fact in reader.facts], (-1, 1, len(reader.points)))
        self.terms = in_fact[:, :, None] * weights  # By fact, block and point.
        values = (self.terms * self.counts).sum((1, 2))
        self.least = np.array([fact.low for fact in reader.facts]) - values
        self.most = np.array([fact.high for fact in reader.facts]) - values
        self.trades = _trades(tuple(reader.steps()))
        self.differs = np.zeros((len(reader.groups), len(reader.points)), bool)

    def can_differ(self, group: int, point: int) -> bool:
        """Whether the facts also fit a table in which this count is higher, or lower."""
        if self.differs[group, point]:
            return True
        blocks = self._blocks_near(group, point)
        if self._differs_by_a_trade(blocks, (group, point)):
            return True
        for suspect in self._suspects(group, point):
            for direction in (1, -1):
                change = self._change(blocks, (group, point), direction, suspect)
                if change is not None:
                    self.differs |= (
                        self.in_group[:, blocks] @ change != 0
                    )  # It may clear others too.
                    return True
        return False

    def _differs_by_a_trade(self, blocks: np.ndarray, cell: Cell) -> bool:
        """Try one trade in one of the group's blocks, alone or undone in a block outside the group.

        That settles most counts, and is far quicker than the solver.
        """
        group, point = cell
        after = self.totals[group] + self.trades
        trades = self.trades[
            (self.trades[:, point] != 0) & ((after > 0) & (after < MIN_PEOPLE)).any(1)
        ]
        inside, outside = (
            blocks[self.in_group[group, blocks]],
            blocks[~self.in_group[group, blocks]],
        )
        for block in inside:
            possible = trades[(self.counts[block] + trades >= 0).all(1)]
            effects = possible @ self.terms[:, block].T
            if self._keep_the_facts(effects).any():
                return True
            for other in outside:
                undone = effects - possible @ self.terms[:, other].T
                if (self._keep_the_facts(undone) & (self.counts[other] >= possible).all(1)).any():
                    return True
        return False

    def _keep_the_facts(self, effects: np.ndarray) -> np.ndarray:
        return ((effects >= self.least) & (effects <= self.most)).all(1)

    def _suspects(self, group: int, point: int) -> list[Cell]:
        """The counts that could be the small one in another table, beginning with this one.

        A withheld bar tells the reader that some count is small. So "one person or none" is no
        doubt at all, unless another count is small in the table that has none.
        """
        largest = np.argsort(-self.totals.sum(1), kind="stable")[:_SUSPECTED_GROUPS]
        cells = [
            (one, at)
            for one in dict.fromkeys([group, *largest])
            for at in range(self.totals.shape[1])
        ]
        cells.remove((group, point))
        return [
            (group, point),
            *sorted(cells, key=lambda cell: abs(self.totals[cell] - 2))[:_OTHER_SUSPECTS],
        ]

    def _blocks_near(self, group: int, point: int) -> np.ndarray:
        """The group's blocks, those with the point first, and the most alike others to make up for them."""
        largest = np.argsort(-self.counts.sum(1), kind="stable")
        own = largest[self.in_group[group, largest]]
        own = own[np.argsort(self.counts[own, point] == 0, kind="stable")]
        own, others = own[:_OWN_BLOCKS], largest[~self.in_group[group, largest]]
        groups_shared = self.in_group[:, others].T.astype(int) @ self.in_group[:, own]
        in_turn = others[
            np.argsort(-groups_shared, axis=0, kind="stable")
        ].ravel()  # Each one's likest first.
        return np.concatenate([own, pd.unique(in_turn)[:_OTHER_BLOCKS]])

    def _change(
        self, blocks: np.ndarray, cell: Cell, direction: int, suspect: Cell
    ) -> np.ndarray | None:
        """A change to these blocks that keeps every fact, moves the cell and leaves the suspect small."""
        counts = self.counts[blocks]
        same_sizes = np.kron(np.eye(len(blocks)), np.ones(counts.shape[1]))
        same_facts = self.terms[:, blocks].reshape(-1, counts.size)
        moved, still_small = (
            direction * self._count_of(blocks, cell),
            self._count_of(blocks, suspect),
        )
        most_rows: float = MIN_PEOPLE - 1
        if suspect == cell and self.totals[cell] >= MIN_PEOPLE:
            most_rows = (
                np.inf
            )  # A few people have many rows, so any number of rows may be a few people's.
        change = _whole_numbers(
            terms=np.vstack([same_sizes, same_facts, moved, still_small]),
            least=np.r_[np.zeros(len(blocks)), self.least, 1, 1 - self.totals[suspect]],
            most=np.r_[np.zeros(len(blocks)), self.most, np.inf, most_rows - self.totals[suspect]],
            floor=-counts.ravel(),
        )
        return None if change is None else change.reshape(counts.shape)

    def _count_of(self, blocks: np.ndarray, cell: Cell) -> np.ndarray:
        group, point = cell
        return np.kron(self.in_group[group, blocks], np.eye(self.counts.shape[1])[point])


@cache
def _trades(steps: tuple[float, ...]) -> np.ndarray:
    """Changes to the counts that swap four ratings for four others with the same mean and spread.

    The ratings 1, 3, 3, 3 can be traded for 2, 2, 2, 4, which is the change -1, +3, -3, +1.
    """
    alike = defaultdict(list)
    for places in combinations_with_replacement(range(len(steps)), 4):
        counts = np.bincount(places, minlength=len(steps))
        alike[counts @ steps, counts @ np.square(steps)].append(counts)
    trades = [after - before for some in alike.values() for before, after in permutations(some, 2)]
    return np.reshape(trades, (-1, len(steps)))


def _whole_numbers(
    terms: np.ndarray, least: np.ndarray, most: np.ndarray, floor: np.ndarray
) -> np.ndarray | None:
    """Whole numbers x, none below its `floor`, with `terms @ x` from `least` to `most`; or None."""
    from scipy.optimize import Bounds, LinearConstraint, milp

    found = milp(
        np.zeros(len(floor)),
        integrality=np.ones(len(floor)),
        bounds=Bounds(floor, np.inf),
        constraints=LinearConstraint(terms, least, most),
        options={
            "node_limit": _MOST_NODES,
            "presolve": False,
        },  # Presolving can print to the terminal.
    )
    if found.x is None:
        return None
    x = found.x.round()
    fits = (terms @ x >= least).all() and (terms @ x <= most).all()  # The solver has a tolerance.
    return x if fits else None
