"""Which figures about the ratings may be published, so that no small count follows from them all.

They are offered to one reader in a fixed order, the most useful first, and each is published unless
it would give a count away. So every step of a run comes to the same answer by itself.
"""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from faintpraise.dataset import Dataset, once
from faintpraise.privacy.subsets import Subset, papers_cells, subsets
from faintpraise.reading import main_rating
from faintpraise.small_cells import enough, open_bars
from faintpraise.small_cells.counts import MOST_POINTS, Fact, Reader, Rows
from faintpraise.small_cells.levels import first_reader, level_rows
from faintpraise.stats import scale
from faintpraise.stats.contrasts import Contrast, by_size

Level = tuple[str, str] | None  # A column and one of its levels, or None for everyone together.
ROWS_FOR_A_CURVE = 50  # Without its bar, a curve is drawn only where it cannot show its own count.
WHY_WITHHELD = (
    "the ratings' figures would show how many people got a rating that fewer than five did"
)
_MOST_TRIES = 3


class Offers:
    """A reader who is told only what is safe."""

    def __init__(self, reader: Reader) -> None:
        self.reader = reader

    def accept(self, facts: list[Fact], groups: tuple[Rows, ...] = ()) -> bool:
        told = self.reader.told(facts, groups)
        if not told.is_safe():
            return False
        self.reader = told
        return True

    def accept_each(self, offers: dict[object, list[Fact]]) -> set:
        """The keys of those that are accepted, in their order. Most studies can have all at once."""
        if self.accept([fact for facts in offers.values() for fact in facts]):
            return set(offers)
        return {key for key, facts in offers.items() if self.accept(facts)}


@dataclass(frozen=True)
class OpenLevels:
    """`means` may have a mean rating. `spreads` may have an SD and be tested too."""

    means: set[Level] = field(default_factory=set)
    spreads: set[Level] = field(default_factory=set)
    reader: Reader | None = None

    def compares(self, pair: Contrast) -> bool:
        return {(pair.column, pair.group), (pair.column, pair.reference)} <= self.spreads


@dataclass(frozen=True)
class OpenDetails:
    """For each group column, the rows behind the `bars` that are drawn, and behind further `curves`."""

    papers_cells: bool
    bars: dict[str, pd.DataFrame]
    curves: dict[str, pd.DataFrame]
    commonest: bool  # Whether the share of the commonest rating may be given.
    reader: Reader


def bands(data: Dataset) -> pd.Series:
    """Each rating's label in the chart of ratings. A scale with many points is cut into ranges."""
    ratings = data.table["rating"]
    if ratings.nunique() > MOST_POINTS:
        return scale.ranges(ratings)
    names = {point: data.labels.get(point, f"{point:.4g}") for point in np.unique(ratings)}
    return ratings.map(names).astype(pd.CategoricalDtype(list(dict.fromkeys(names.values()))))


@once
def open_levels(data: Dataset) -> OpenLevels:
    """The groups come first, from the largest down, then everyone together, then the crossed groups."""
    table = data.table
    if not (data.has_rating and enough(table)):
        return OpenLevels()
    crossed = [column for column in data.references if column not in data.groups]
    reader = first_reader(table, data.groups).told([], list(level_rows(table, crossed).values()))
    levels: dict[Level, Rows] = {}
    levels.update(_shown_levels(table, data.groups).items())
    levels[None] = reader.everyone
    levels.update(_shown_levels(table, crossed).items())

    wanted: dict[object, list[Fact]] = {}
    for level, rows in levels.items():
        wanted["mean", level] = [reader.mean(rows)]
        wanted["spread", level] = reader.spread(rows)
    offers = Offers(reader)
    accepted = offers.accept_each(wanted)
    means = {level for level in levels if ("mean", level) in accepted}
    spreads = {level for level in levels if ("spread", level) in accepted}
    return OpenLevels(means, spreads, offers.reader)


def withheld_levels(data: Dataset) -> list[tuple[str, str]]:
    """The levels that have five people, and whose ratings are still not tested."""
    if not data.has_rating:
        return []
    levels = _shown_levels(data.commented, list(data.references))
    return [level for level in levels if level not in open_levels(data).spreads]


def is_withheld(data: Dataset, pair: Contrast) -> bool:
    """Whether the ratings keep a comparison from being tested that is large enough otherwise."""
    withheld = withheld_levels(data)
    return (pair.column, pair.group) in withheld or (pair.column, pair.reference) in withheld


@once
def open_details(data: Dataset) -> OpenDetails:
    """Then the paper's cells, the chart's bars, the residuals' curves and the commonest rating."""
    table = data.table.assign(band=bands(data))
    offers = Offers(open_levels(data).reader or first_reader(table, data.groups))
    has_cells = _accept_papers_cells(data, offers)
    bars = _accept_bars(table, data.groups, offers)
    curves = _accept_curves(table, bars, offers)
    return OpenDetails(has_cells, bars, curves, _accept_commonest(offers), offers.reader)


@once
def open_places(data: Dataset) -> tuple[dict[tuple[str, Contrast], list[str]], Reader]:
    """Then, for each --by option and comparison, the levels whose ratings may be compared."""
    offers, levels = Offers(open_details(data).reader), {}
    for subset in subsets(data, "by"):
        assert subset.pair
        is_open = open_levels(data).compares(subset.pair)
        levels[subset.name, subset.pair] = _accept_places(data, subset, offers) if is_open else []
    return levels, offers.reader


@once
def open_single_ratings(data: Dataset) -> tuple[set[tuple[str, Contrast]], dict[str, Reader]]:
    """With several ratings: those that each comparison may test, and each rating's own reader.

    The mean of all the ratings, less those that are shown, is the one that is not. So where the
    main rating is that mean, a rating is never withheld alone.
    """
    main = main_rating.chosen(data.settings)
    offers: dict[str, Offers] = {}
    accepted: set[tuple[str, Contrast]] = set()
    for pair in data.pairs:
        own = [
            subset
            for subset in subsets(data, "rating")
            if subset.pair == pair and len(subset.levels)
        ]
        safe = []
        for subset in own:
            rows = data.table.dropna(subset=f"rating:{subset.name}")
            if subset.name not in offers:
                is_main = subset.name == main
                offers[subset.name] = Offers(
                    open_places(data)[1] if is_main else _reader_of(data, rows, subset.name)
                )
            sides = _sides(rows, pair, rows.index.isin(subset.levels.index))
            facts = [fact for side in sides for fact in offers[subset.name].reader.spread(side)]
            if offers[subset.name].accept(facts, sides):
                safe.append(subset.name)
        if not main and len(safe) == len(own) - 1:
            safe = safe[:-1]
        accepted |= {(name, pair) for name in safe}
    return accepted, {name: offered.reader for name, offered in offers.items()}


def _reader_of(data: Dataset, rows: pd.DataFrame, name: str) -> Reader:
    groups = list(level_rows(rows, list(data.references)).values())
    return Reader.of(rows[f"rating:{name}"], rows["subject"], groups)


def _shown_levels(table: pd.DataFrame, columns: list[str]) -> dict[tuple[str, str], Rows]:
    levels = {}
    for column in columns:
        for level in by_size(table[column]):
            rows = table[column].isin([level]).to_numpy()
            if enough(table.loc[rows, ["subject"]]):
                levels[column, level] = rows
    return levels


def _sides(table: pd.DataFrame, pair: Contrast, among: Rows) -> tuple[Rows, ...]:
    return tuple(
        among & table[pair.column].isin([level]).to_numpy()
        for level in (pair.group, pair.reference)
    )


def _accept_papers_cells(data: Dataset, offers: Offers) -> bool:
    """Each group's rows by writers of neither kind follow by subtraction, and are protected too."""
    table, pair = data.table, data.pairs[0]
    tables = papers_cells(data, table)
    if not (tables and open_levels(data).compares(pair)):
        return False
    labels = tables[0].reindex(table.index)
    cells = [(labels == cell).to_numpy() for cell in labels.dropna().unique()]
    facts = [fact for cell in cells for fact in offers.reader.spread(cell)]
    return offers.accept(facts, (*cells, *_sides(table, pair, labels.isna().to_numpy())))


def _accept_bars(table: pd.DataFrame, groups: list[str], offers: Offers) -> dict[str, pd.DataFrame]:
    """`open_bars` proposes each level's bars, and a level gets all of those or none."""
    proposed, reader = open_bars(table, groups, "band"), offers.reader
    wanted: dict[object, list[Fact]] = {}
    for (column, level), rows in _shown_levels(table, groups).items():
        drawn = rows & table.index.isin(proposed[column].index)
        points = [] if reader.long_scale else _points_of(reader, drawn)
        wanted[column, level] = [reader.count(rows, at) for at in points]
    accepted = offers.accept_each(wanted)
    return {
        column: rows[rows[column].isin([level for of, level in accepted if of == column])]
        for column, rows in proposed.items()
    }


def _accept_curves(
    table: pd.DataFrame, bars: dict[str, pd.DataFrame], offers: Offers
) -> dict[str, pd.DataFrame]:
    """Such a curve tells the reader only which of the withheld bars are large."""
    reader, facts, curves = offers.reader, [], {}
    for column, drawn in bars.items():
        cells = table.drop(drawn.index).groupby([column, "band"], observed=True)
        curves[column] = cells.filter(lambda rows: len(rows) >= ROWS_FOR_A_CURVE and enough(rows))
    if reader.long_scale or all(rows.empty for rows in curves.values()):
        return curves
    for rows in _shown_levels(table, list(bars)).values():
        facts += [
            reader.whether(rows, at, ROWS_FOR_A_CURVE) for at in _points_of(reader, reader.everyone)
        ]
    return curves if offers.accept(facts) else dict.fromkeys(curves, table.iloc[:0])


def _accept_commonest(offers: Offers) -> bool:
    reader = offers.reader
    counts = np.bincount(reader.place)
    commonest = np.arange(len(counts)) == counts.argmax()
    if counts.argmax() in reader.small_counts(reader.everyone):
        return False
    if reader.long_scale:
        return True
    others = [at for at in _points_of(reader, reader.everyone) if not (at == commonest).all()]
    no_commoner = [reader.whether(reader.everyone, at, counts.max() + 1) for at in others]
    return offers.accept([reader.count(reader.everyone, commonest), *no_commoner])


def _accept_places(data: Dataset, subset: Subset, offers: Offers) -> list[str]:
    """The levels that are safe by themselves, less the smallest while the rest would be given away."""
    assert subset.pair
    table, labels = data.table, subset.levels.reindex(data.table.index)
    cells = {
        level: _sides(table, subset.pair, labels.isin([level]).to_numpy())
        for level in by_size(subset.levels)
    }
    levels = [
        level
        for level, sides in cells.items()
        if all(offers.reader.is_safe_alone(side) for side in sides)
    ]
    for _ in range(_MOST_TRIES):
        if len(levels) < 2:
            break
        sides = [side for level in levels for side in cells[level]]
        rest = _sides(table, subset.pair, ~labels.isin(levels).to_numpy())
        if offers.accept(
            [fact for side in sides for fact in offers.reader.spread(side)], (*sides, *rest)
        ):
            return levels
        levels.pop()
    return []


def _points_of(reader: Reader, rows: Rows) -> list[np.ndarray]:
    """A mark for each point that these rows have."""
    return [np.arange(len(reader.points)) == place for place in np.unique(reader.place[rows])]
