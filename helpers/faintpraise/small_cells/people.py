"""Counting the people behind a figure. Ten comments about two students are two people."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

MIN_PEOPLE = 5

# Stands for every level that is unknown or too small. Their joint total follows from everyone's.
REST = " "

_NOBODY = re.compile(
    r"|anon|an[oó]n[yi]m\D*|unknown\D*|n/a|none|self|redacted|withheld|hidden|confidential"
    r"|not (?:given|provided|disclosed)",
    re.IGNORECASE,
)


@lru_cache(maxsize=200_000)
def names_nobody(name: object) -> bool:
    """Whether an id, such as "Anonymous", is a way of saying that there is none.

    Args:
        name: A cell of a column of ids.

    Returns:
        True for "self" too: a self-review's writer is its subject, and no assessor.
    """
    return isinstance(name, str) and bool(_NOBODY.fullmatch(name.strip(" .-<>()[]*")))


def is_known(ids: Any) -> np.ndarray:
    """Which rows have an id.

    Args:
        ids: A Series or array with each row's id.

    Returns:
        False where the id is missing, or names nobody.
    """
    ids = np.asarray(ids)
    if ids.dtype.kind in "iuf":
        return ~np.isnan(ids)

    places, distinct = pd.factorize(ids)
    known = [not names_nobody(name) for name in distinct]
    # A missing id has the place -1, which picks the last entry.
    return np.array([*known, False])[places]


def codes(ids: Any) -> np.ndarray:
    """Number the people in the order in which they appear.

    Args:
        ids: A Series or array with each row's id.

    Returns:
        0, 1, ... A row without an id is a person of its own, as in a study without ids.
    """
    known = is_known(ids)
    numbers = np.empty(len(known), int)
    numbers[known], people = pd.factorize(np.asarray(ids)[known])
    numbers[~known] = len(people) + np.arange((~known).sum())
    return numbers


def enough(rows: pd.DataFrame, people: Sequence[str] = ("subject",)) -> bool:
    """Whether a figure about these rows may be shown.

    Args:
        rows: The rows that the figure rests on.
        people: The columns of ids to count.

    Returns:
        True if each of those columns holds five people.
    """
    if len(rows) < MIN_PEOPLE:
        return False
    return all(codes(rows[column]).max() + 1 >= MIN_PEOPLE for column in people)


def shown(
    rows: pd.DataFrame, by: Sequence[str], people: Sequence[str] = ("subject",)
) -> pd.DataFrame:
    """Drop the small cells of a table.

    Args:
        rows: The rows behind the table.
        by: The columns whose levels make its cells.
        people: The columns of ids that each need five people.

    Returns:
        The rows of those cells that rest on enough people.
    """
    return rows.groupby(list(by), observed=True).filter(enough, people=people)


def none_small(rows: pd.DataFrame, by: Sequence[Any], people: Sequence[str] = ("subject",)) -> bool:
    """Whether a whole table may be shown. One small cell would follow from the total and the rest.

    Args:
        rows: The rows behind the table.
        by: The columns, or Series, whose levels make its cells. An unknown level is a level too.
        people: The columns of ids that each need five people.

    Returns:
        True if every cell rests on enough people.
    """
    cells = rows.groupby(list(by), observed=True, dropna=False)
    return all(enough(cell, people) for _, cell in cells)


def named_levels(rows: pd.DataFrame, counted: pd.DataFrame, column: str) -> pd.Series:
    """A column's levels as a reader sees them.

    Args:
        rows: The rows to label.
        counted: Those of them that are in the published totals.
        column: A column of groups.

    Returns:
        Each row's level, or `REST` if that is unknown or has too few of the counted people.
    """
    large = shown(counted, [column])[column]
    return rows[column].where(rows[column].isin(large), REST)


def alike(table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Gather the rows that are in all the same cells, and which no figure can tell apart.

    Args:
        table: A line for each row, which says what cells it is in.

    Returns:
        The number of each row's block, in the order in which they appear, and the place of each
        block's first row.
    """
    block = pd.factorize(np.array([line.tobytes() for line in table], object))[0]
    return block, np.unique(block, return_index=True)[1]
