"""The small-cell rule: a figure that rests on fewer than five people is neither tested nor shown."""

from collections.abc import Sequence

import pandas as pd

MIN_PEOPLE = 5


def enough(rows: pd.DataFrame, people: Sequence[str] = ("subject",)) -> bool:
    """Whether a figure about these rows may be shown. `people` names the id columns that each need five."""
    return min([len(rows), *(rows[column].nunique() for column in people)]) >= MIN_PEOPLE


def shown(rows: pd.DataFrame, by: Sequence[str], people: Sequence[str] = ("subject",)) -> pd.DataFrame:
    """The rows of those cells that rest on enough people. Summarise these, and no small cell is shown."""
    return rows.groupby(list(by), observed=True).filter(enough, people=people)
