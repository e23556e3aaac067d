"""Which decisions and cut-offs may be compared. A decision is about a person, who has one row.

Suppose that the chart of ratings shows 12 people rated 5, and a cut-off says that 14 reached 4.
Then two people were rated 4. So where most people have one rating, a cut-off is checked together
with the chart's bars and the other figures about that rating.
"""

import operator
from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from faintpraise.dataset import Dataset
from faintpraise.privacy.open_ratings import (
    open_details,
    open_places,
    open_single_ratings,
)
from faintpraise.reading import main_rating
from faintpraise.reading.decisions import Decision
from faintpraise.small_cells import MIN_PEOPLE, shown
from faintpraise.small_cells.counts import MOST_POINTS, Reader
from faintpraise.small_cells.ledger import Ledger
from faintpraise.stats.contrasts import Contrast
from faintpraise.stats.decisions import expected_performance

_SIGNS = {">=": operator.ge, ">": operator.gt, "<=": operator.le, "<": operator.lt}


def decided(data: Dataset) -> Iterator[tuple[Dataset, Contrast, str]]:
    """Make a dataset of people for each decision and comparison.

    Args:
        data: A study with --decision.

    Yields:
        The people whose decision is known, the comparison, and the option that named the decision.
        The column `decided` is their 1 or 0. It is NaN for all of them if a count of fewer than
        five people would follow from the shares.
    """
    people = _one_row_each(data)
    guard = _Guard(data, people)
    for option in dict.fromkeys(data.settings.decision):
        decision = Decision.parse(option, data.settings)
        settings = replace(data.settings, assessor=(), decision=(option,))
        if decision.sign:
            # A cut-off's share is crude: nothing is held equal.
            settings = replace(settings, rating=(), adjust=())

        answers = _answers(data, decision)
        known = people.assign(decided=people["subject"].map(answers), cut_off=bool(decision.sign))
        known = known.dropna(subset="decided")
        for pair in data.pairs:
            compared = known[pair.select(known)].assign(mean_rating=0.0, expected_performance=0.0)
            if settings.rating and len(compared):
                _add_performance(compared, data.publishable, pair)
            if not guard.accept(decision, answers, compared, pair):
                compared["decided"] = np.nan
            yield replace(data, rows=compared, settings=settings), pair, option


def _one_row_each(data: Dataset) -> pd.DataFrame:
    """Each person's first row, with the mean or the commonest level of each covariate."""
    rows = data.publishable
    people = rows.drop_duplicates("subject").assign(empty_comment=0)
    for column in data.columns.adjust:
        summary = "mean" if rows[column].dtype == float else _commonest
        people[column] = people["subject"].map(rows.groupby("subject")[column].agg(summary))
    return people


def _commonest(values: pd.Series) -> object:
    """A tie goes to the first in the alphabet."""
    return min(values.mode(), default=None)


def _add_performance(people: pd.DataFrame, rows: pd.DataFrame, pair: Contrast) -> None:
    subjects = people["subject"]
    theirs = rows[rows["subject"].isin(subjects)]
    expected = expected_performance(theirs["rating"], theirs["subject"], theirs[pair.column])
    people["mean_rating"] = subjects.map(_means(theirs, "rating"))
    people["expected_performance"] = subjects.map(expected)


def _answers(data: Dataset, decision: Decision) -> pd.Series:
    """Each subject's 1 or 0."""
    if not decision.sign:
        return decision.of_people(data.cells(decision.column), data.rows["subject"])[0]
    own = f"rating:{decision.column}"
    means = _means(data.publishable, own if own in data.publishable else "rating")
    return _reaches(means.dropna(), decision).astype(float)


def _means(rows: pd.DataFrame, column: str) -> pd.Series:
    """Each subject's mean. It is rounded, so that a mean of exactly the cut-off reaches it."""
    return rows.groupby("subject")[column].mean().round(9)


def _reaches(ratings: Any, cut_off: Decision) -> Any:
    return _SIGNS[cut_off.sign](ratings, float(cut_off.value))


class _Guard:
    """What has been published about a study's people, from one decision to the next."""

    def __init__(self, data: Dataset, people: pd.DataFrame) -> None:
        self.data = data
        self.charts = list(_charts(data)) if data.has_rating else []

        # No share is published for everyone together. Five more people, who are in no table, tell
        # the ledgers so.
        everyone = pd.RangeIndex(-MIN_PEOPLE, 0).append(people.index).to_series()
        bars = [people["subject"].map(chart["bar"]) for chart in self.charts]
        self.decisions = Ledger(everyone)
        self.cut_offs = Ledger(everyone, bars)

    def accept(
        self, decision: Decision, answers: pd.Series, people: pd.DataFrame, pair: Contrast
    ) -> bool:
        """Whether each side's share may be published. If so, it is remembered."""

        def fits(ledger: Ledger) -> bool:
            return len(ledger.admit(people["decided"], people[pair.column])) == len(people)

        if not decision.sign:
            return fits(self.decisions)
        return (
            not self._parts_withheld_bars(answers, people["subject"])
            and fits(self.cut_offs)
            and fits(self.decisions)
            and self._accept_counts(decision, pair)
        )

    def _parts_withheld_bars(self, answers: pd.Series, subjects: pd.Series) -> bool:
        """Whether a cut-off falls among a level's withheld bars.

        A ledger knows only counts. With the level's mean and spread, one more count gives away
        four bars of a few points.
        """
        for chart in self.charts:
            for _, withheld in chart[chart["bar"].isna()].groupby("level"):
                few_points = withheld["rating"].nunique() <= MOST_POINTS
                is_parted = answers.reindex(withheld.index).nunique() > 1
                if few_points and is_parted and subjects.isin(withheld.index).any():
                    return True
        return False

    def _accept_counts(self, cut_off: Decision, pair: Contrast) -> bool:
        """Whether the number who reach a cut-off is safe beside the other figures of its rating.

        Where most of a side have one rating, that number is all but a count of rows.
        """
        column = self._column(cut_off.column)
        reader = self._readers.get(column)
        # Without a reader, no figure about this rating is published.
        if not reader or reader.long_scale:
            return True

        rows = self.data.table.dropna(subset=column)
        reaching = _reaches(reader.points, cut_off)
        facts = []
        for side in pair.sides(rows):
            has_one = rows["subject"][side].value_counts() == 1
            if has_one.mean() > 0.5:
                facts.append(reader.total(side, reaching))
        return reader.accept(facts)

    @cached_property
    def _readers(self) -> dict[str, Reader]:
        """The reader of each column of ratings, who has seen every other figure."""
        readers = {"rating": copy(open_places(self.data).reader)}
        for name, reader in open_single_ratings(self.data).readers.items():
            readers[self._column(name)] = copy(reader)
        return readers

    def _column(self, name: str) -> str:
        own = f"rating:{name}"
        is_main = name == main_rating.chosen(self.data.settings)
        return own if own in self.data.table and not is_main else "rating"


def _charts(data: Dataset) -> Iterator[pd.DataFrame]:
    """For each chart, the subjects with one rating in a level where most have one.

    Each has a `rating`, a `level` and the number of a `bar`, which is NaN if that is withheld.
    """
    table = data.table.assign(single=~data.table["subject"].duplicated(keep=False))
    for column, drawn in open_details(data).bars.items():
        people = shown(table, [column]).drop_duplicates("subject")
        mostly_single = people.groupby(column)["single"].transform("mean") > 0.5
        people = people[people["single"] & mostly_single]
        bars = drawn.groupby([column, "band"], observed=True).ngroup().reindex(people.index)
        yield people.assign(level=people[column], bar=bars).set_index("subject")
