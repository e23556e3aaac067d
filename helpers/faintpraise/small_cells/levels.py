"""Which people are left out of every figure, so that the large groups can keep theirs.

Suppose that one of six non-binary people failed, among 300. Withholding their mean would not do:
everyone's, less the women's and the men's, is the same figure. So the six enter no figure at all.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from faintpraise.small_cells.counts import Reader, Rows
from faintpraise.small_cells.crossed import exposed
from faintpraise.small_cells.ledger import Ledger, large_cells
from faintpraise.small_cells.people import MIN_PEOPLE, enough, named_levels

# A minor level has fewer people than this, and less than this share of everyone.
_FEW_PEOPLE = 30
_SMALL_SHARE = 0.1

# There is a ceiling when this share of the ratings lies in this top part of the scale.
CROWDED = 0.4
_TOP = 0.1


def left_out(rows: pd.DataFrame, groups: Sequence[str], counted: pd.Series) -> pd.Series:
    """Find the rows that may enter no figure.

    Leaving some out changes what the totals give away, so the checks repeat until none objects.

    Args:
        rows: All of a study's rows, with `subject` and `rating`.
        groups: The columns of groups.
        counted: True for the rows that are in the groups' totals.

    Returns:
        True for the rows to leave out.
    """
    out = pd.Series(False, rows.index)
    while enough(rows[counted & ~out]):
        kept = rows[counted & ~out]
        more = exposed(rows, kept, groups)
        if not more.any():
            more |= _minor_level_given_away(rows, kept, groups)
            # `exposed` looks at two attributes at a time. Three can single out other people.
            if len(groups) > 2:
                more |= rows["subject"].isin(kept["subject"][isolated(kept, groups)])
        if not more.any():
            break
        out |= more
    return out


def isolated(rows: pd.DataFrame, columns: Sequence[str]) -> Rows:
    """Find any few people whom the totals of several attributes single out together.

    Args:
        rows: The rows that are in the totals.
        columns: The columns whose levels have totals.

    Returns:
        True for those people's rows.
    """
    tables = [large_cells(rows[column], rows["subject"]) for column in columns]
    return Ledger(rows["subject"], tables).beyond_help


def first_reader(table: pd.DataFrame, groups: Sequence[str]) -> Reader:
    """Someone who knows what every report says.

    Args:
        table: The rows that are in the figures.
        groups: The columns of groups.

    Returns:
        A reader who knows the groups' sizes, which points of the scale were given, whether five
        people got each, and whether the ratings crowd at the top.
    """
    reader = Reader.of(table["rating"], table["subject"], level_rows(table, groups).values())
    everyone = reader.everyone

    facts = []
    for point in reader.points_of(everyone):
        facts += [reader.whether(everyone, point, least) for least in (1, MIN_PEOPLE)]
    if len(reader.points) > 2:
        facts.append(reader.whether(everyone, at_the_top(reader.points), CROWDED * len(table)))
    return reader.told(facts)


def at_the_top(points: np.ndarray) -> np.ndarray:
    """Which of a scale's points count towards its ceiling.

    Args:
        points: The scale, from low to high.

    Returns:
        True for those in its top tenth.
    """
    return points >= points[-1] - _TOP * np.ptp(points)


def level_rows(table: pd.DataFrame, groups: Sequence[str]) -> dict[tuple[str, str], Rows]:
    """The sets of rows whose sizes a reader knows.

    Args:
        table: The rows that are in the figures.
        groups: The columns of groups.

    Returns:
        The rows of each column and level. A column's unknown and tiny levels count as one.
    """
    rows = {}
    for column in groups:
        levels = named_levels(table, table, column)
        for level in levels.unique():
            rows[column, level] = (levels == level).to_numpy()
    return rows


def _minor_level_given_away(
    rows: pd.DataFrame, kept: pd.DataFrame, groups: Sequence[str]
) -> pd.Series | bool:
    """The rows of the smallest minor level whose mean and spread give a count away, or False."""
    if kept["rating"].isna().any():
        return False
    levels = level_rows(kept, groups)
    people = [kept["subject"][level].nunique() for level in levels.values()]
    too_few = min(_FEW_PEOPLE, _SMALL_SHARE * kept["subject"].nunique())
    minor = {place for place, size in enumerate(people) if size < too_few}
    if not minor:
        return False

    reader = first_reader(kept, groups)
    reader = reader.told(reader.spread(*levels.values()))
    given_away = [place for place in reader.given_away() if place in minor]
    if not given_away:
        return False
    smallest = min(given_away, key=lambda place: people[place])
    column, level = list(levels)[smallest]
    return named_levels(rows, kept, column) == level
