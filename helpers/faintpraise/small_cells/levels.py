"""Which people are left out of every figure, so that the large groups can keep theirs."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from faintpraise.small_cells import MIN_PEOPLE, enough, exposed, named_levels
from faintpraise.small_cells.counts import Reader
from faintpraise.small_cells.ledger import Ledger

_FEW_PEOPLE, _SMALL_SHARE = 30, 0.1  # A minor level has fewer people, and less of everyone.
CROWDED, _TOP = (
    0.4,
    0.1,
)  # There is a ceiling when this share of the ratings lies in that top part of the scale.


def left_out(rows: pd.DataFrame, groups: Sequence[str], counted: pd.Series) -> pd.Series:
    """True for the rows that enter no figure. Only the `counted` rows are in the groups' totals.

    Leaving some out changes what the totals give away, so the three checks repeat until none objects.
    """
    out = pd.Series(False, rows.index)
    while True:
        out |= exposed(rows[~out], groups, counted[~out]).reindex(rows.index, fill_value=False)
        kept = rows[counted & ~out]
        if not enough(kept):
            return out
        more = _isolated_by_three_attributes(rows, kept, groups) | _minor_level_given_away(
            rows, kept, groups
        )
        if not (more & counted & ~out).any():
            return out
        out |= more


def isolated(rows: pd.DataFrame, columns: Sequence[str]) -> np.ndarray:
    """The rows of any few people whom the totals of these columns' levels single out together."""
    tables = []
    for column in columns:
        people = rows["subject"].groupby(rows[column]).transform("nunique")
        tables.append(rows[column].where(people >= MIN_PEOPLE))
    return Ledger(rows["subject"], tables).beyond_help


def first_reader(table: pd.DataFrame, groups: Sequence[str]) -> Reader:
    """Someone who knows what every report says: the groups' sizes, and the scale.

    The scale is described by the points that were given, by whether five people got each, and by
    whether the ratings crowd at its top.
    """
    reader = Reader.of(table["rating"], table["subject"], list(level_rows(table, groups).values()))
    if reader.long_scale:
        return reader
    everyone, facts = reader.everyone, []
    for at in np.eye(len(reader.points), dtype=bool):
        facts += [reader.whether(everyone, at, 1), reader.whether(everyone, at, MIN_PEOPLE)]
    if len(reader.points) > 2:
        facts.append(reader.whether(everyone, at_the_top(reader.points), CROWDED * len(table)))
    return reader.told(facts)


def at_the_top(points: np.ndarray) -> np.ndarray:
    """Which of a scale's points count towards its ceiling."""
    return points >= points[-1] - _TOP * (points[-1] - points[0])


def level_rows(table: pd.DataFrame, groups: Sequence[str]) -> dict[tuple[str, str], np.ndarray]:
    """The rows of each column and level. A column's unknown and tiny levels count as one."""
    rows: dict[tuple[str, str], np.ndarray] = {}
    for column in groups:
        levels = named_levels(table, table, column)
        rows |= {(column, level): (levels == level).to_numpy() for level in levels.unique()}
    return rows


def _isolated_by_three_attributes(
    rows: pd.DataFrame, kept: pd.DataFrame, groups: Sequence[str]
) -> pd.Series:
    """`exposed` looks at two attributes at a time, and three can single out people whom no two do."""
    if len(groups) < 3:
        return pd.Series(False, rows.index)
    return rows["subject"].isin(kept["subject"][isolated(kept, groups)])


def _minor_level_given_away(
    rows: pd.DataFrame, kept: pd.DataFrame, groups: Sequence[str]
) -> pd.Series:
    """The rows of the smallest minor level whose mean and spread would give a small count away.

    Withholding those figures would not do: everyone's, less the other levels', are the same figures.
    """
    nobody = pd.Series(False, rows.index)
    if kept["rating"].isna().any():
        return nobody
    levels = level_rows(kept, groups)
    people = [kept["subject"][level].nunique() for level in levels.values()]
    too_few = min(_FEW_PEOPLE, _SMALL_SHARE * kept["subject"].nunique())
    if min(people) >= too_few:
        return nobody
    reader = first_reader(kept, groups)
    reader = reader.told([fact for level in levels.values() for fact in reader.spread(level)])
    minor = [
        place for place in reader.given_away() if place < len(people) and people[place] < too_few
    ]
    if not minor:
        return nobody
    column, level = list(levels)[min(minor, key=people.__getitem__)]
    return named_levels(rows, kept, column) == level
