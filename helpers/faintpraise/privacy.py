"""The small-cell rule: a figure that rests on fewer than five people is neither tested nor shown."""

from collections.abc import Sequence

import pandas as pd

MIN_PEOPLE = 5


def enough(rows: pd.DataFrame, people: Sequence[str] = ("subject",)) -> bool:
    """Whether a figure about these rows may be shown. `people` names the id columns that each need five."""
    return min([len(rows), *(rows[column].nunique() for column in people)]) >= MIN_PEOPLE
