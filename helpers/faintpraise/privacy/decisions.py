"""A decision is about a person, so it is compared on a dataset with a row for each.

Where most people have one rating, a cut-off all but adds up bars of the chart of ratings, so it is checked with them.
"""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from faintpraise.dataset import Dataset
from faintpraise.privacy.open_ratings import (
    Offers,
    bands,
    open_details,
    open_places,
    open_single_ratings,
)
from faintpraise.reading import main_rating
from faintpraise.reading.decisions import Decision
from faintpraise.small_cells import MIN_PEOPLE, shown
from faintpraise.small_cells.counts import MOST_POINTS
from faintpraise.small_cells.ledger import Ledger
from faintpraise.stats.contrasts import Contrast
from faintpraise.stats.decisions import expected_performance

_SIGNS = {">=": "ge", ">": "gt", "<=": "le", "<": "lt"}


def decided(data: Dataset) -> Iterator[tuple[Dataset, Contrast, str]]:
    """For each decision and comparison, the people whose decision is known, and the option that named it.

    `decided` is their 1 or 0. It is NaN for all if a count of fewer than five people would follow from the shares.
    """
    rows = data.publishable
    people = rows.drop_duplicates("subject").assign(empty_comment=0)
    for column in data.columns.adjust:
        values = rows[column].groupby(rows["subject"])
        people[column] = people["subject"].map(
            values.mean() if rows[column].dtype == float else values.agg(_commonest)
        )
    # No share is published for everyone together. A few people who are in no table tell the ledgers so.
    everyone = pd.RangeIndex(-MIN_PEOPLE, 0).append(people.index).to_series()
    charts = list(_single_ratings(data)) if data.has_rating else []
    decisions = Ledger(everyone, [])
    cut_offs = Ledger(everyone, [people["subject"].map(chart["bar"]) for chart in charts])
    offers: dict[str, Offers] = {}
    for option in dict.fromkeys(data.settings.decision):
        decision = Decision.parse(option, data.settings)
        answers = _answers(data, decision)
        known = people.assign(decided=people["subject"].map(answers), cut_off=bool(decision.sign))
        known = known.dropna(subset="decided")
        settings = replace(data.settings, assessor=None, decision=(option,))
        settings = (
            replace(settings, rating=(), adjust=()) if decision.sign else settings
        )  # Its share is crude.
        ledgers = [cut_offs, decisions] if decision.sign else [decisions]
        parted = _parted(charts, answers) if decision.sign else set()
        for pair in data.pairs:
            some = known[pair.select(known)].assign(mean_rating=0.0, expected_performance=0.0)
            if settings.rating and len(some):
                theirs = rows[rows["subject"].isin(some["subject"])]
                expected = expected_performance(
                    theirs["rating"], theirs["subject"], theirs[pair.column]
                )
                some["mean_rating"] = some["subject"].map(_means(theirs, "rating"))
                some["expected_performance"] = some["subject"].map(expected)
            admitted = (
                ledger.admit(some["decided"], some[pair.column]).count() == len(some)
                for ledger in ledgers
            )
            safe = not parted.intersection(some["subject"]) and all(admitted)
            if not safe or (decision.sign and not _accept_cut_off(data, decision, pair, offers)):
                some["decided"] = float("nan")
            yield replace(data, rows=some, settings=settings), pair, option


def _single_ratings(data: Dataset) -> Iterator[pd.DataFrame]:
    """For each chart, those with one rating in a `level` where most have one. A withheld `bar` is NaN."""
    table = data.table.assign(
        band=bands(data), single=~data.table["subject"].duplicated(keep=False)
    )
    for column, drawn in open_details(data).bars.items():
        people = shown(table, [column]).drop_duplicates("subject")
        people = people[
            people["single"] & (people.groupby(column)["single"].transform("mean") > 0.5)
        ]
        bars = drawn.groupby([column, "band"], observed=True).ngroup().reindex(people.index)
        yield (
            people[["subject", "rating"]]
            .assign(level=people[column], bar=bars)
            .set_index("subject")
        )


def _parted(charts: list[pd.DataFrame], reached: pd.Series) -> set[object]:
    """The people in a level's withheld bars, where a cut-off falls among them.

    A ledger knows only counts. With the level's mean and spread, one more count gives away four bars of a few points.
    """
    people: set[object] = set()
    for chart in charts:
        for _, withheld in chart[chart["bar"].isna()].groupby("level"):
            if (
                withheld["rating"].nunique() <= MOST_POINTS
                and reached.reindex(withheld.index).nunique() > 1
            ):
                people.update(withheld.index)
    return people


def _accept_cut_off(
    data: Dataset, decision: Decision, pair: Contrast, offers: dict[str, Offers]
) -> bool:
    """Whether the number who reach a cut-off is safe beside every other figure about that rating.

    Where most of a side have one rating, that number is all but a count of rows. `offers` keeps
    each rating's reader from one cut-off to the next.
    """
    own = f"rating:{decision.column}"
    column = (
        own
        if own in data.table and decision.column != main_rating.chosen(data.settings)
        else "rating"
    )
    if column not in offers:
        readers = {
            f"rating:{name}": reader for name, reader in open_single_ratings(data)[1].items()
        }
        readers["rating"] = readers.get(
            f"rating:{main_rating.chosen(data.settings)}", open_places(data)[1]
        )
        if column not in readers:  # No figure about this rating is published.
            return True
        offers[column] = Offers(readers[column])
    reader, rows = offers[column].reader, data.table.dropna(subset=column)
    if reader.long_scale:
        return True
    reaches = getattr(pd.Series(reader.points), _SIGNS[decision.sign])(
        float(decision.value)
    ).to_numpy()
    facts = []
    for level in (pair.group, pair.reference):
        side = rows[pair.column].isin([level]).to_numpy()
        if (rows["subject"][side].value_counts() == 1).mean() > 0.5:
            facts.append(reader.count(side, reaches))
    return offers[column].accept(facts)


def _answers(data: Dataset, decision: Decision) -> pd.Series:
    if not decision.sign:
        return decision.of_people(data.cells(decision.column), data.rows["subject"])[0]
    own = f"rating:{decision.column}"
    means = _means(data.publishable, own if own in data.publishable else "rating").dropna()
    return getattr(means, _SIGNS[decision.sign])(float(decision.value)).astype(float)


def _means(rows: pd.DataFrame, column: str) -> pd.Series:
    """Rounded, so that a mean of exactly the cut-off reaches it."""
    return rows[column].groupby(rows["subject"]).mean().round(9)


def _commonest(values: pd.Series) -> object:
    return max(sorted(values := list(values.dropna())), key=values.count, default=None)
