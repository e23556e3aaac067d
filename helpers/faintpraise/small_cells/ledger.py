"""The small-cell rule for many tables at once.

Suppose that two people have no site. Every site is large, but everyone, less the sites, is those
two. So five more people are left out of the table of sites, and the difference is seven people.

A ledger records every set of rows that a published figure rests on. A reader can add and subtract
those sets in any proportion, so a table is admitted only if no such combination rests on fewer
than five people.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice

import numpy as np
import pandas as pd
from scipy import linalg, sparse

from faintpraise.small_cells.people import MIN_PEOPLE, alike, codes

_FEW = MIN_PEOPLE - 1
_ALMOST_ONE = 1 - 1e-6

_MOST_TRIES = 12  # Of thinning one table.
_MOST_TEAMS = 300  # Of four people each, to try for one block.
_MOST_FOR_SQUARES = 1500  # That bound needs a matrix of blocks by blocks.


class Ledger:
    """The tables that have been published about some rows.

    Attributes:
        people: The number of each row's person.
        beyond_help: True for the rows that the first tables isolate already. With three
            attributes, the groups alone may do so.
    """

    def __init__(self, people: pd.Series, published: Iterable[pd.Series] = ()) -> None:
        """Begin with everyone together, and the tables that are published in any case.

        Args:
            people: Each row's person.
            published: For each table, the cell of each row that is in it.
        """
        self.people = pd.Series(codes(people), people.index)
        self._tables = [np.zeros(len(people), int), *map(self._numbered, published)]
        self.beyond_help = np.zeros(len(people), bool)
        for rows in _at_risk(self._tables, self.people):
            self.beyond_help |= rows

    def admit(self, levels: pd.Series, sides: pd.Series | None = None) -> pd.Series:
        """Enter a table, without as many rows as would let a few people be isolated.

        Args:
            levels: The level of each row that the table should hold.
            sides: Each row's group, if every level is split by group.

        Returns:
            The levels of the rows that may be used. There are none if the table cannot be mended.
        """
        levels = levels.reindex(self.people.index)
        if sides is None:
            sides = pd.Series(0, levels.index)
        sides = sides.reindex(levels.index)
        cells = levels.groupby([levels, sides], sort=False, observed=True).ngroup()

        thinned: set[int] = set()
        for _ in range(_MOST_TRIES):
            cells = large_cells(cells, self.people)
            tables = [*self._tables, self._numbered(cells)]
            for risk in _at_risk(tables, self.people):
                if not self.beyond_help[risk].all():
                    break
            else:
                self._tables = tables
                return levels[cells.notna()]

            # Thin a cell that holds the people at risk or, failing that, the largest on their side.
            candidates = []
            for some in (cells[risk], cells[sides.isin(sides[risk])], cells):
                candidates += [cell for cell in some.value_counts().index if cell not in thinned]
            if not candidates:
                break
            thinned.add(candidates[0])
            cells = cells.mask(five_of(self.people, cells == candidates[0]))
        return levels.iloc[:0]

    def _numbered(self, labels: pd.Series) -> np.ndarray:
        """0, 1, ... for the labels, and -1 for rows without one."""
        return pd.factorize(labels.reindex(self.people.index))[0]


def large_cells(cells: pd.Series, people: pd.Series) -> pd.Series:
    """Take the small cells out of a table.

    Args:
        cells: Each row's cell.
        people: Each row's person.

    Returns:
        The cells, with NaN for those of fewer than five people.
    """
    return cells.where(people.groupby(cells).transform("nunique") >= MIN_PEOPLE)


def five_of(people: pd.Series, among: pd.Series) -> pd.Series:
    """Choose five people to leave out, at the cost of as few rows as possible.

    Args:
        people: Each row's person.
        among: True for the rows to choose from.

    Returns:
        True for those of them that belong to the five people who have fewest.
    """
    counts = people[among].value_counts(sort=False).sort_values(kind="stable")
    return among & people.isin(counts.index[:MIN_PEOPLE])


def _at_risk(tables: list[np.ndarray], people: pd.Series) -> Iterator[np.ndarray]:
    """Each set of rows that a combination of the cells might isolate. With none, no few are.

    Rows that share every cell form a block, and a leak is a combination that is zero on every
    block of five people. Let H project on those combinations. A leak v has v = Hv, so where v is
    largest, the |H| of four people's blocks add up to 1. Only such people need be tried.
    """
    if people.empty:
        return
    block, first_rows = alike(np.column_stack(tables))
    members = sparse.csr_matrix((np.ones(len(block)), (block, people))) > 0
    sizes = members.getnnz(axis=1)
    small = np.flatnonzero(sizes < MIN_PEOPLE)
    if not len(small):
        return

    # H is `leaks @ leaks.T`, with a line for each small block.
    in_cells = [table[first_rows, None] == np.arange(table.max() + 1) for table in tables]
    basis = linalg.orth(np.hstack(in_cells, dtype=float))[small]
    weights, directions = np.linalg.eigh(basis.T @ basis)
    leaks = basis @ directions[:, weights > 1 - 1e-9]

    # A small block's weight is split among its people.
    by_block = sparse.diags(1 / sizes[small]) @ members[small]
    shares = by_block.T.tocsr()

    # The squares of H among four people's blocks must add up to 1 too. That clears many small
    # studies that the first bound alone would not.
    if len(small) <= _MOST_FOR_SQUARES:
        present = shares[shares.getnnz(axis=1) > 0]
        squares = present @ (present @ np.square(leaks @ leaks.T)).T
        if _top_four(_top_four(squares)) < _ALMOST_ONE:
            return

    @cache
    def is_isolated(team: frozenset[int]) -> bool:
        only_theirs = by_block @ np.bincount(list(team), minlength=shares.shape[0]) > 1 - 1e-9
        return bool(only_theirs.any() and np.linalg.norm(leaks[only_theirs], 2) > 1 - 1e-7)

    # No |H| exceeds the product of two reaches, which rules out most blocks at once.
    reach = np.linalg.norm(leaks, axis=1)
    suspects = np.flatnonzero(reach * _top_four(shares @ reach) > _ALMOST_ONE)
    for suspect in sorted(suspects, key=lambda place: -reach[place].round(9)):
        teams = _heavy_teams(shares @ np.abs(leaks @ leaks[suspect]))
        # If there are too many to try, assume the worst.
        if len(teams) > _MOST_TEAMS or any(map(is_isolated, teams)):
            yield block == small[suspect]


def _top_four(values: np.ndarray) -> np.ndarray:
    """The sum of the four largest, in each column."""
    return np.sort(values, axis=0)[-_FEW:].sum(0)


def _heavy_teams(loads: np.ndarray) -> list[frozenset[int]]:
    """The sets of four people whose loads add up to 1, up to one more than can be tried."""
    if _top_four(loads) < _ALMOST_ONE:
        return []
    ranked = np.argsort(-loads)
    heaviest = loads[ranked].tolist()

    def completed(team: list[int], start: int, needed: float) -> Iterator[frozenset[int]]:
        room = _FEW - len(team)
        if not room or start == len(ranked):
            if needed <= 0:
                yield frozenset(team)
            return
        for place in range(start, len(ranked)):
            if sum(heaviest[place : place + room]) < needed:
                return
            yield from completed([*team, ranked[place]], place + 1, needed - heaviest[place])

    return list(islice(completed([], 0, _ALMOST_ONE), _MOST_TEAMS + 1))
