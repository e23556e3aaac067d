"""The small-cell rule for a table of two attributes, whose totals are published.

Suppose that one man is Black. The figures for Black people, less those for Black women, would be
his. So the cell of Black women is withheld too.

In general, a sum of withheld cells can be worked out exactly when those cells are all that joins
one part of the table's rows and columns to the rest. So think of the rows and columns as places,
and of each withheld cell as a road as wide as its number of people: every cut must be five wide.
"""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from faintpraise.small_cells.people import MIN_PEOPLE, REST, named_levels

Cell = tuple[Any, Any]  # A level of each attribute.


def exposed(rows: pd.DataFrame, counted: pd.DataFrame, groups: Sequence[str]) -> pd.Series:
    """Find the people whom the groups' totals give away, even with every crossed cell withheld.

    Someone alone in their level is one: everyone, less the other levels, is that person.

    Args:
        rows: The rows to mark.
        counted: Those of them that are in the totals.
        groups: The columns of groups.

    Returns:
        True for those people's rows.
    """
    levels = [named_levels(rows, counted, column) for column in groups]
    # Crossing an attribute with this checks it by itself.
    everyone = pd.Series("", rows.index)

    found = pd.Series(False, rows.index)
    for first, second in combinations([*levels, everyone], 2):
        people = counted["subject"].groupby([first, second]).nunique()
        small = people.index[people < MIN_PEOPLE]
        narrow = [cell for cell in small if _width(people, cell) < MIN_PEOPLE]
        found |= pd.MultiIndex.from_arrays([first, second]).isin(narrow)
    return found


def open_cells(rows: pd.DataFrame, first: str, second: str) -> list[Cell]:
    """Choose crossed cells to show: the largest first, as long as no small one would follow.

    Args:
        rows: The rows that are in the totals.
        first: One column of groups.
        second: The other.

    Returns:
        The two levels of each cell that may be shown.
    """
    levels = [named_levels(rows, rows, column) for column in (first, second)]
    withheld = rows["subject"].groupby(levels).nunique()

    opened = []
    for cell, people in withheld.sort_values(ascending=False, kind="stable").items():
        if people < MIN_PEOPLE or REST in cell:
            continue
        others = withheld.drop(cell)
        if not 0 < _width(others, cell) < MIN_PEOPLE:
            withheld = others
            opened.append(cell)
    return opened


def _width(people: pd.Series, cell: Cell) -> int:
    """The fewest people in a set of withheld cells that cuts a cell's row off from its column."""
    from scipy.sparse import csgraph, csr_matrix

    # The places are the table's rows, and then its columns.
    rows, columns = people.index.levels
    row_of, column_of = people.index.codes
    places = len(rows) + len(columns)
    roads = np.zeros((places, places), np.int32)
    roads[row_of, len(rows) + column_of.astype(int)] = people

    start = rows.get_loc(cell[0])
    end = len(rows) + columns.get_loc(cell[1])
    return csgraph.maximum_flow(csr_matrix(roads + roads.T), start, end).flow_value
