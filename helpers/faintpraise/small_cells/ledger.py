"""The small-cell rule for many tables at once: a record of every set of rows that a published figure rests on.

A reader can add and subtract those sets in any proportion. A table is admitted only if no such combination rests on
fewer than five people. Where one would, five more people are left out of the new table, which blurs the difference.
"""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import islice

import numpy as np
import pandas as pd
from scipy import linalg, sparse

from faintpraise.small_cells import MIN_PEOPLE, codes

_MOST_TRIES, _MOST_SEARCHED = 12, 300
_ATOMS_AT_ONCE, _FEW_ATOMS = 256, 1500


class Ledger:
    """`people` has each row's person. Each of `published` labels the rows' cells in one table, and is NaN elsewhere."""

    def __init__(self, people: pd.Series, published: list[pd.Series]) -> None:
        self.people = pd.Series(codes(people), people.index)
        self._tables = [np.zeros(len(people), int), *map(self._numbered, published)]
        self.beyond_help = np.zeros(
            len(people), bool
        )  # With three attributes, the groups alone may isolate a few.
        for rows in _at_risk(self._tables, self.people.to_numpy()):
            self.beyond_help |= rows

    def admit(self, levels: pd.Series, sides: pd.Series | None = None) -> pd.Series:
        """The levels, with NaN for the rows that must be left out. A cell is one level on one of the `sides`."""
        levels = levels.reindex(self.people.index)
        sides = pd.Series(0, levels.index) if sides is None else sides.reindex(levels.index)
        cells = pd.Series(self._numbered(levels), levels.index) * (
            len(levels) + 1
        ) + self._numbered(sides)
        cells, thinned = cells.where(levels.notna() & sides.notna()), set()
        for _ in range(_MOST_TRIES):
            cells = cells.where(self.people.groupby(cells).transform("nunique") >= MIN_PEOPLE)
            tables = [*self._tables, self._numbered(cells)]
            risks = (
                rows
                for rows in _at_risk(tables, self.people.to_numpy())
                if not self.beyond_help[rows].all()
            )
            if (risk := next(risks, None)) is None:
                self._tables = tables
                return levels.where(cells.notna())
            # Thin a cell that holds the people at risk or, failing that, the largest on their side.
            order = [cells[risk], cells[sides.isin(sides[risk])], cells]
            fresh = [
                cell for some in order for cell in some.value_counts().index if cell not in thinned
            ]
            if not fresh:
                break
            thinned.add(fresh[0])
            cells = cells.mask(five_of(self.people, cells == fresh[0]))
        return levels.where(np.zeros(len(levels), bool))

    def _numbered(self, labels: pd.Series) -> np.ndarray:
        """0, 1, ... for the labels, and -1 for rows without one."""
        return pd.factorize(labels.reindex(self.people.index))[0]


def five_of(people: pd.Series, among: pd.Series) -> pd.Series:
    """Those of these rows that belong to the five people who have fewest of them."""
    counts = people[among].value_counts(sort=False).sort_values(kind="stable")
    return among & people.isin(counts.index[:MIN_PEOPLE])


def _at_risk(tables: list[np.ndarray], people: np.ndarray) -> Iterator[np.ndarray]:
    """Each set of rows that some combination of the tables' cells might isolate. With none, no combination does.

    Rows that share every cell are an atom, and a leak is zero on every atom of five people. Let H project on the
    combinations that are. A leak v has v = Hv, so where v is largest, the |H| of four people's atoms add up to 1. So do
    the squares of H among their atoms, which clears many small studies that the first bound alone would not.
    """
    atom = np.zeros(len(people), int)
    for table in tables:
        atom = pd.factorize(atom * (table.max(initial=0) + 2) + table + 1)[0]
    members = (
        (sparse.csr_matrix((np.ones(len(atom)), (atom, people))) > 0)
        if len(atom)
        else sparse.csr_matrix((0, 0))
    )
    sizes = members.getnnz(axis=1)
    small = np.flatnonzero(sizes < MIN_PEOPLE)
    if not len(small):
        return
    first = np.unique(atom, return_index=True)[1]
    basis = linalg.orth(
        np.hstack([table[first, None] == np.arange(table.max() + 1) for table in tables]) * 1.0
    )
    weights, directions = np.linalg.eigh(basis[small].T @ basis[small])
    leaks = basis[small] @ directions[:, weights > 1 - 1e-9]
    shares = (
        sparse.diags(1 / sizes[small]) @ members[small]
    ).T.tocsr()  # An atom's weight is split among its people.

    def most(values: np.ndarray) -> np.ndarray:
        return np.sort(shares @ values, axis=0)[1 - MIN_PEOPLE :].sum(0)

    @cache
    def isolated(who: tuple[int, ...]) -> bool:
        own = [slice(shares.indptr[person], shares.indptr[person + 1]) for person in who]
        atoms, parts = (
            np.concatenate([values[span] for span in own])
            for values in (shares.indices, shares.data)
        )
        theirs = np.bincount(atoms, parts, len(small)) > 1 - 1e-9
        return bool(theirs.any() and np.linalg.norm(leaks[theirs], 2) > 1 - 1e-7)

    if len(small) <= _FEW_ATOMS:
        present = shares[shares.getnnz(axis=1) > 0]
        squares = np.sort(present @ (present @ np.square(leaks @ leaks.T)).T, axis=0)[
            1 - MIN_PEOPLE :
        ].sum(0)
        if np.sort(squares)[1 - MIN_PEOPLE :].sum() < 1 - 1e-6:
            return
    reach = np.linalg.norm(leaks, axis=1)
    suspects = np.flatnonzero(
        reach * most(reach) > 1 - 1e-6
    )  # No |H| exceeds the product of two reaches.
    suspects = suspects[np.argsort(-reach[suspects].round(9), kind="stable")]
    for start in range(0, len(suspects), _ATOMS_AT_ONCE):
        some = suspects[start : start + _ATOMS_AT_ONCE]
        loads = (shares @ np.abs(leaks @ leaks[some].T)).T
        for suspect, load in zip(small[some], loads, strict=True):
            if _within_reach(load, isolated):
                yield atom == suspect


def _within_reach(load: np.ndarray, isolated: Callable[[tuple[int, ...]], bool]) -> bool:
    """Whether any four people whose loads add up to 1 are isolated. If there are too many to try, assume so."""
    if np.sort(load)[1 - MIN_PEOPLE :].sum() < 1 - 1e-6:
        return False
    ranked = np.argsort(-load).tolist()
    heaviest = load[ranked].tolist()

    def teams(start: int, room: int, needed: float) -> Iterator[tuple[int, ...]]:
        if needed <= 0 and (not room or start == len(ranked)):
            yield ()
        for at in range(start, len(ranked) if room else 0):
            if sum(heaviest[at : at + room]) < needed:
                break
            yield from (
                (ranked[at], *rest) for rest in teams(at + 1, room - 1, needed - heaviest[at])
            )

    tried = list(islice(teams(0, MIN_PEOPLE - 1, 1 - 1e-6), _MOST_SEARCHED + 1))
    return len(tried) > _MOST_SEARCHED or any(isolated(tuple(sorted(who))) for who in tried)
