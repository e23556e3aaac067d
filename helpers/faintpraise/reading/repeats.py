"""Rows that are not separate evaluations: exact duplicates, and one row per question."""

import pandas as pd

from faintpraise.reading.table import Table


def duplicates(cells: pd.DataFrame, comments: pd.Series, has_subjects: bool, policy: str) -> pd.Series:
    """Rows equal to an earlier one in every column.

    Without subjects, two people can both be given "Good job" and a 3. Then `auto` drops only long comments, and only
    where they are rare enough to be accidents.
    """
    repeated = cells.duplicated() & (policy != "keep")
    if policy == "auto" and not has_subjects:
        long = comments.str.count(" ") >= 7
        return repeated & long & (repeated.mean() < 0.1)
    return repeated


def forms(table: Table, identity: pd.DataFrame, used: set[int]) -> tuple[pd.Series, str] | None:
    """Where the file has one row per question: a number for each row's evaluation, and the question column's name.

    The sign is that most rows repeat their people and comment, and one column of a few values never repeats within
    such a set of rows.
    """
    sets = identity.groupby(list(identity), dropna=False, sort=False).ngroup()
    sizes = sets.groupby(sets).transform("size")
    if len(sets) < 4 or (sizes > 1).mean() < 0.6:
        return None
    best, found = 0.6, None
    for place in sorted(set(table.cells) - used):
        questions = table.cells.loc[sets.index, place]
        if not 2 <= questions.nunique() <= min(100, len(sets) / 2):
            continue
        rounds = questions.groupby([sets, questions]).cumcount()
        asked = questions.groupby(sets).transform("nunique")
        whole = (asked > 1) & (2 * asked > questions.nunique()) & (asked == sizes)
        if whole.mean() > best:
            best, found = whole.mean(), (sets.groupby([sets, rounds]).ngroup(), table.names[place])
    return found
