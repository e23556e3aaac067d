"""The small-cell rule: no figure of fewer than five people is tested or shown, or follows from those that are.

Two attributes make a table whose totals are published. A sum of its withheld cells can be worked out exactly when
those cells are all that joins one part of the table's rows and columns to the rest. So think of the rows and columns as
places, and of each withheld cell as a road as wide as its number of people: every cut must be five wide.
"""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

MIN_PEOPLE = 5
_NOBODY = re.compile(
    r"|anon|an[oó]n[yi]m\D*|unknown\D*|n/a|none|self|redacted|withheld|hidden|confidential"
    r"|not (?:given|provided|disclosed)",
    re.IGNORECASE,
)
_REST = " "  # Stands for every level that is unknown or too small. Their joint total follows from the grand total.


@lru_cache(maxsize=200_000)
def names_nobody(name: str) -> bool:
    """Whether an id is a way of saying that there is none. A self-review's writer is its subject, and no assessor."""
    return bool(_NOBODY.fullmatch(name.strip(" .-<>()[]*")))


def is_known(ids: Any) -> np.ndarray:
    """Which rows have an id."""
    if (ids := np.asarray(ids)).dtype.kind in "iuf":
        return ~np.isnan(ids)
    places, distinct = pd.factorize(ids)
    known = [not (isinstance(name, str) and names_nobody(name)) for name in distinct.tolist()]
    return np.array([*known, False])[places]  # A missing id has the place -1.


def codes(ids: Any) -> np.ndarray:
    """Integers 0, 1, ... for the people. A row without an id is a person of its own, as in a study without ids."""
    known = is_known(ids)
    numbers = np.empty(len(known), int)
    numbers[known], people = pd.factorize(np.asarray(ids)[known])
    numbers[~known] = len(people) + np.arange((~known).sum())
    return numbers


def enough(rows: pd.DataFrame, people: Sequence[str] = ("subject",)) -> bool:
    """Whether a figure about these rows may be shown. `people` names the id columns that each need five."""
    return len(rows) >= MIN_PEOPLE and all(
        codes(rows[column]).max() + 1 >= MIN_PEOPLE for column in people
    )


def shown(
    rows: pd.DataFrame, by: Sequence[str], people: Sequence[str] = ("subject",)
) -> pd.DataFrame:
    """The rows of those cells that rest on enough people."""
    return rows.groupby(list(by), observed=True).filter(enough, people=people)


def none_small(rows: pd.DataFrame, by: Sequence[Any], people: Sequence[str] = ("subject",)) -> bool:
    """Whether every cell may be shown. One that may not would follow from the total and the others."""
    return all(
        enough(cell, people) for _, cell in rows.groupby(list(by), observed=True, dropna=False)
    )


def exposed(rows: pd.DataFrame, groups: Sequence[str], counted: pd.Series) -> pd.Series:
    """The rows of people whom the groups' totals alone would give away. They must be left out of every figure.

    Someone alone in their level is one: everyone, less the other levels, is that person. Only `counted` rows count.
    """
    out = pd.Series(False, rows.index)
    while enough(rows[counted & ~out]):
        kept, before = rows[counted & ~out], out.copy()
        levels = [named_levels(rows, kept, column) for column in groups]
        for first, second in combinations([*levels, pd.Series("", rows.index)], 2):
            cells = kept["subject"].groupby([first, second]).nunique()
            narrow = [
                cell for cell in cells.index[cells < MIN_PEOPLE] if _width(cells, cell) < MIN_PEOPLE
            ]
            out |= pd.MultiIndex.from_arrays([first, second]).isin(narrow)
        if out.equals(before):
            break
    return out


def open_cells(rows: pd.DataFrame, first: str, second: str) -> list[tuple[Any, Any]]:
    """The crossed cells that may be shown: the largest first, as long as no small one would follow."""
    levels = [named_levels(rows, rows, column) for column in (first, second)]
    withheld, opened = rows["subject"].groupby(levels).nunique(), []
    for cell, people in withheld.sort_values(ascending=False, kind="stable").items():
        rest = withheld.drop(cell)
        if people >= MIN_PEOPLE and _REST not in cell and not 0 < _width(rest, cell) < MIN_PEOPLE:
            withheld = rest
            opened.append(cell)
    return opened


def open_bars(rows: pd.DataFrame, groups: Iterable[str], band: str) -> dict[str, pd.DataFrame]:
    """For each group column, the rows behind those bars of a histogram of the categories in `band` that may be shown.

    A group's size, mean and spread would give away up to three missing bars, so a small bar takes three more with it.
    And a band that is complete for one attribute would give away its small bar for another.
    """
    people = {}
    for column in groups:
        cells = rows.groupby([named_levels(rows, rows, column), band], observed=True)
        people[column] = cells["subject"].nunique().unstack()
    delicate = {
        name for table in people.values() for name in table if (table[name] < MIN_PEOPLE).any()
    }
    opened = {}
    for column, table in people.items():
        hidden = table < MIN_PEOPLE
        for name in delicate - set(hidden.columns[hidden.any()]):
            hidden.loc[table[name].idxmin(), name] = True
        for level in hidden.index[hidden.any(axis=1)]:
            bars = table.loc[level].dropna()
            hidden.loc[level, bars.mask(hidden.loc[level], 0).nsmallest(4).index] = True
        bars = table.mask(hidden).stack().dropna().index
        opened[column] = rows[pd.MultiIndex.from_frame(rows[[column, band]]).isin(bars)]
    return opened


def named_levels(rows: pd.DataFrame, counted: pd.DataFrame, column: str) -> pd.Series:
    """The column's levels, with those that have too few of the `counted` people as one."""
    return rows[column].where(rows[column].isin(shown(counted, [column])[column]), _REST)


def _width(cells: pd.Series, between: tuple[Any, Any]) -> int:
    """The fewest people in a set of these cells that separates one row of their table from one column."""
    from scipy.sparse import csgraph, csr_matrix

    rows, columns = cells.index.levels
    roads = np.zeros((len(rows) + len(columns),) * 2, np.int32)
    roads[cells.index.codes[0], len(rows) + cells.index.codes[1]] = cells
    start, end = rows.get_loc(between[0]), len(rows) + columns.get_loc(between[1])
    return int(csgraph.maximum_flow(csr_matrix(roads + roads.T), start, end).flow_value)
