"""A decision is about a person, so it is compared on a dataset with a row for each."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from faintpraise.dataset import Dataset
from faintpraise.privacy import MIN_PEOPLE, open_bars
from faintpraise.privacy.ledger import Ledger
from faintpraise.reading.decisions import Decision
from faintpraise.stats.contrasts import Contrast
from faintpraise.stats.decisions import expected_performance

_SIGNS = {">=": "ge", ">": "gt", "<=": "le", "<": "lt"}
_MOST_BARS = 11  # A longer scale is drawn in bands.


def decided(data: Dataset) -> Iterator[tuple[Dataset, Contrast, str]]:
    """For each decision and comparison, the people whose decision is known, and the option that named it.

    `decided` is their 1 or 0. It is NaN for all if a count of fewer than five people would follow from the shares.
    """
    rows = data.rated
    people = rows.drop_duplicates("subject").assign(empty_comment=0)
    for column in data.columns.adjust:
        values = rows[column].groupby(rows["subject"])
        people[column] = people["subject"].map(values.mean() if rows[column].dtype == float else values.agg(_commonest))
    # No share is published for everyone together. A few people who are in no table tell the ledger so.
    ledger = Ledger(pd.RangeIndex(-MIN_PEOPLE, 0).append(people.index).to_series(), [])
    for option in dict.fromkeys(data.settings.decision):
        decision = Decision.parse(option, data.settings)
        known = people.assign(decided=people["subject"].map(_answers(data, decision)), cut_off=bool(decision.sign))
        known = known.dropna(subset="decided")
        settings = replace(data.settings, assessor=None, decision=(option,))
        settings = replace(settings, rating=None, adjust=()) if decision.sign else settings  # Its share is crude.
        for pair in data.pairs:
            some = known[pair.select(known)].assign(mean_rating=0.0, expected_performance=0.0)
            if settings.ratings and len(some):
                theirs = rows[rows["subject"].isin(some["subject"])]
                expected = expected_performance(theirs["rating"], theirs["subject"], theirs[pair.column])
                some["mean_rating"] = some["subject"].map(_means(theirs, "rating"))
                some["expected_performance"] = some["subject"].map(expected)
            gives_a_bar = decision.sign and _would_give_a_bar(data, pair, some["decided"])
            if gives_a_bar or ledger.admit(some["decided"], some[pair.column]).count() < len(some):
                some["decided"] = float("nan")
            yield replace(data, rows=some, settings=settings), pair, option


def _would_give_a_bar(data: Dataset, pair: Contrast, reached: pd.Series) -> bool:
    """With one rating a person, a cut-off adds up bars of the chart of ratings. It may not part the withheld ones."""
    rows = data.table
    if rows["subject"].duplicated().any() or pair.column not in data.groups or rows["rating"].nunique() > _MOST_BARS:
        return False
    hidden = reached.drop(open_bars(rows, data.groups, "rating")[pair.column].index, errors="ignore")
    return (hidden.groupby(rows[pair.column]).nunique() > 1).any()


def _answers(data: Dataset, decision: Decision) -> pd.Series:
    if not decision.sign:
        return decision.of_people(data.cells(decision.column), data.rows["subject"])[0]
    own = f"rating:{decision.column}"
    means = _means(data.rated, own if own in data.rated else "rating").dropna()
    return getattr(means, _SIGNS[decision.sign])(float(decision.value)).astype(float)


def _means(rows: pd.DataFrame, column: str) -> pd.Series:
    """Rounded, so that a mean of exactly the cut-off reaches it."""
    return rows[column].groupby(rows["subject"]).mean().round(9)


def _commonest(values: pd.Series) -> object:
    return max(sorted(values := list(values.dropna())), key=values.count, default=None)
