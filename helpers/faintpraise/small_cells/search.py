"""The search for another table of counts that would give all the same figures.

The ratings 1, 3, 3, 3 have the same mean and spread as 2, 2, 2, 4. So if a group holds the first
four, its figures do not show that anyone got a 1. Such trades settle most counts, and integer
programming looks for a way to change the rest.

Every short cut errs towards withholding. The reader is taken to know how many rows lie in each
overlap of the groups, and a search that would be long is given up.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations_with_replacement, permutations, product

import numpy as np
import pandas as pd

from faintpraise.small_cells.people import MIN_PEOPLE, alike

# How many blocks one search may change, in the group and outside it.
_OWN_BLOCKS = 10
_OTHER_BLOCKS = 12

# How many other counts are tried as the small one, and in how many of the largest groups.
_OTHER_SUSPECTS = 4
_SUSPECTED_GROUPS = 4

# The limit is on steps, since one on time would make two runs differ. Presolving can print to the
# terminal.
_SOLVER_OPTIONS = {"node_limit": 200, "presolve": False}

Rows = np.ndarray  # True for each row that belongs to a set.
Cell = tuple[int, int]  # A group's place, and a point's.


@dataclass(frozen=True)
class Fact:
    """What a figure tells a reader: the range of a sum over some rows' ratings.

    Attributes:
        rows: The rows that the figure is about.
        weights: What a row adds to the sum, for each point of the scale.
        low: The least that the sum can be.
        high: The most.
    """

    rows: Rows
    weights: np.ndarray
    low: float
    high: float


class Search:
    """Rows that share every group and fact form a block. The unknowns are changes to its counts."""

    def __init__(
        self, steps: np.ndarray, place: np.ndarray, groups: Sequence[Rows], facts: Sequence[Fact]
    ) -> None:
        """Set the search up from what a `Reader` knows, under the names that it uses."""
        sets = np.array([*groups, *(fact.rows for fact in facts)])
        block, first_rows = alike(np.packbits(sets, 0).T)
        self.in_group, in_fact = np.split(sets[:, first_rows], [len(groups)])

        # The true counts, by block and point, and by group and point.
        self.counts = np.zeros((len(first_rows), len(steps)))
        np.add.at(self.counts, (block, place), 1)
        self.totals = self.in_group @ self.counts

        # What one row adds, by fact, block and point, and how far each fact's sum may move.
        weights = np.reshape([fact.weights for fact in facts], (-1, 1, len(steps)))
        self.terms = in_fact[:, :, None] * weights
        sums = (self.terms * self.counts).sum((1, 2))
        self.least = [fact.low for fact in facts] - sums
        self.most = [fact.high for fact in facts] - sums

        self.trades = _trades(tuple(steps))
        self.differs = np.zeros_like(self.totals, bool)

    def can_differ(self, group: int, point: int) -> bool:
        """Whether a count is hidden.

        Args:
            group: The place of its group.
            point: The place of its point.

        Returns:
            True if the facts also fit a table in which the count is higher, or lower.
        """
        cell = group, point
        if self.differs[cell]:
            return True
        own, others = self._blocks_near(group, point)
        if self._differs_by_a_trade(cell, own, others):
            return True

        blocks = np.concatenate([own, others])
        for suspect, direction in product(self._suspects(cell), (1, -1)):
            change = self._solve(blocks, cell, direction, suspect)
            if change is not None:
                # The table that was found may clear other counts too.
                self.differs |= self.in_group[:, blocks] @ change != 0
                return True
        return False

    def _blocks_near(self, group: int, point: int) -> tuple[np.ndarray, np.ndarray]:
        """The group's blocks, those with the point first, and others to make up for them."""
        blocks = _largest_first(self.counts.sum(1))
        inside = self.in_group[group, blocks]
        own = blocks[inside]
        own = own[_largest_first(np.sign(self.counts[own, point]))][:_OWN_BLOCKS]

        # Each of the group's blocks in turn takes the other that shares most groups with it.
        others = blocks[~inside]
        groups_shared = self.in_group[:, others].T.astype(int) @ self.in_group[:, own]
        in_turn = others[_largest_first(groups_shared)].ravel()
        return own, pd.unique(in_turn)[:_OTHER_BLOCKS]

    def _differs_by_a_trade(self, cell: Cell, own: np.ndarray, others: np.ndarray) -> bool:
        """Try one trade in one of the group's blocks, alone or undone in a block outside it.

        That is far quicker than the solver.
        """
        group, point = cell
        after = self.totals[group] + self.trades
        leaves_one_small = ((after > 0) & (after < MIN_PEOPLE)).any(1)
        useful = self.trades[leaves_one_small & (self.trades[:, point] != 0)]

        for block in own:
            trades = useful[(self.counts[block] + useful >= 0).all(1)]
            effects = trades @ self.terms[:, block].T
            if _any_within(effects, self.least, self.most):
                return True
            for other in others:
                undone = effects - trades @ self.terms[:, other].T
                possible = (self.counts[other] >= trades).all(1)
                if _any_within(undone[possible], self.least, self.most):
                    return True
        return False

    def _suspects(self, cell: Cell) -> list[Cell]:
        """The counts that could be the small one in another table, beginning with this one.

        A withheld bar tells the reader that some count is small. So "one person or none" is no
        doubt at all, unless another count is small in the table that has none.
        """
        largest = _largest_first(self.totals.sum(1))[:_SUSPECTED_GROUPS]
        groups = dict.fromkeys([cell[0], *largest])
        others = list(product(groups, range(self.totals.shape[1])))
        others.remove(cell)
        others.sort(key=lambda other: abs(self.totals[other] - 2))
        return [cell, *others[:_OTHER_SUSPECTS]]

    def _solve(
        self, blocks: np.ndarray, cell: Cell, direction: int, suspect: Cell
    ) -> np.ndarray | None:
        """A change that keeps each fact, moves the cell's count and leaves the suspect's small."""
        from scipy.optimize import milp

        counts = self.counts[blocks]
        points = np.eye(counts.shape[1])

        def change_in(group: int, point: int) -> np.ndarray:
            return np.kron(self.in_group[group, blocks], points[point])

        now = self.totals[suspect]
        most_rows: float = MIN_PEOPLE - 1
        if suspect == cell and now >= MIN_PEOPLE:
            # A few people have many rows, so any number of rows may be a few people's.
            most_rows = np.inf

        # In this order: each block keeps its size, each fact holds, the cell moves by at least
        # one, and the suspect is small.
        sizes = np.kron(np.eye(len(blocks)), points.sum(0))
        facts = self.terms[:, blocks].reshape(-1, counts.size)
        terms = np.vstack([sizes, facts, direction * change_in(*cell), change_in(*suspect)])
        unchanged = np.zeros(len(blocks))
        least = np.r_[unchanged, self.least, 1, 1 - now]
        most = np.r_[unchanged, self.most, np.inf, most_rows - now]

        found = milp(
            np.zeros(counts.size),
            integrality=1,
            bounds=(-counts.ravel(), np.inf),
            constraints=(terms, least, most),
            options=dict(_SOLVER_OPTIONS),
        )
        if found.x is None:
            return None
        # The solver has a tolerance, so its answer is checked.
        change = found.x.round()
        return change.reshape(counts.shape) if _any_within(terms @ change, least, most) else None


def _largest_first(values: np.ndarray) -> np.ndarray:
    """The places that would sort each column downwards. Ties keep their order."""
    return np.argsort(-values, axis=0, kind="stable")


def _any_within(lines: np.ndarray, least: np.ndarray, most: np.ndarray) -> bool:
    """Whether one of the lines keeps to all the limits."""
    return bool(((lines >= least) & (lines <= most)).all(-1).any())


@cache
def _trades(steps: tuple[float, ...]) -> np.ndarray:
    """Changes to the counts that swap four ratings for four others with the same mean and spread.

    Trading 1, 3, 3, 3 for 2, 2, 2, 4 is the change -1, +3, -3, +1.
    """
    by_figures = defaultdict(list)
    for places in combinations_with_replacement(range(len(steps)), 4):
        counts = np.bincount(places, minlength=len(steps))
        by_figures[counts @ steps, counts @ np.square(steps)].append(counts)

    trades = []
    for tables in by_figures.values():
        trades += [after - before for before, after in permutations(tables, 2)]
    return np.reshape(trades, (-1, len(steps)))
