"""The small-cell rule for the bars of a chart of ratings.

Suppose that two women have the lowest rating. Their bar is left out, but the women's number, mean
and spread would give away up to three missing bars. So a small bar takes three more with it.

And if every race's bar for that rating were shown, their sum less the men's bar would be the two
women. So a rating with a small bar for one attribute loses a bar for every attribute.
"""

import pandas as pd

from faintpraise.small_cells.people import MIN_PEOPLE, named_levels

_HIDDEN_TOGETHER = 4


def open_bars(rows: pd.DataFrame, groups: list[str]) -> dict[str, pd.DataFrame]:
    """Choose the bars that may be drawn, as far as the counts alone can tell.

    Args:
        rows: The rows behind the charts. The category `band` says which bar each is in.
        groups: The columns of groups, each of which has a chart.

    Returns:
        For each of those columns, the rows behind its open bars.
    """
    # Each chart's people, with a line for each level and a column for each band.
    charts = {}
    delicate: set[str] = set()
    for column in groups:
        bars = rows.groupby([named_levels(rows, rows, column), "band"], observed=True)
        people = bars["subject"].nunique().unstack()
        charts[column] = people
        delicate.update(people.columns[people.min() < MIN_PEOPLE])

    opened = {}
    for column, people in charts.items():
        hidden = people < MIN_PEOPLE
        for band in delicate:
            hidden.loc[people[band].idxmin(), band] = True

        for level in hidden.index[hidden.any(axis=1)]:
            hidden_first = people.loc[level].dropna().mask(hidden.loc[level], 0)
            hidden.loc[level, hidden_first.nsmallest(_HIDDEN_TOGETHER).index] = True

        drawn = people.mask(hidden).stack().dropna().index
        opened[column] = rows[pd.MultiIndex.from_frame(rows[[column, "band"]]).isin(drawn)]
    return opened
