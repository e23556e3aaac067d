"""Which figures about the ratings may be published, so that no small count follows from them all.

Suppose that two of 100 women have the lowest of three ratings. Their mean fits many sets of
counts, and is published. With their standard deviation it would fit only one, so that is withheld.

The figures are offered to one reader in a fixed order, the most useful first, and each is
published unless it would give a count away. So every step of a run comes to the same answer by
itself. The order is `open_levels`, `open_details`, `open_places` and `open_single_ratings`.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from faintpraise.dataset import Dataset, once
from faintpraise.privacy.subsets import papers_cells, sides, subsets
from faintpraise.reading import main_rating
from faintpraise.small_cells import enough
from faintpraise.small_cells.bars import open_bars
from faintpraise.small_cells.counts import MOST_POINTS, Reader
from faintpraise.small_cells.levels import first_reader, level_rows
from faintpraise.small_cells.search import Fact, Rows
from faintpraise.stats import scale
from faintpraise.stats.contrasts import Contrast, by_size

Level = tuple[str, str] | None  # A column and one of its levels, or None for everyone together.
Charts = dict[str, pd.DataFrame]  # For each column of groups, the rows behind what is drawn.

ROWS_FOR_A_CURVE = 50  # Without its bar, a curve is drawn only where it cannot show its own count.
WHY_WITHHELD = (
    "the ratings' figures would show how many people got a rating that fewer than five did"
)
_MOST_TRIES = 3


@dataclass
class Offers:
    """A reader who is told only what is safe.

    Attributes:
        reader: One who knows all that has been accepted so far.
    """

    reader: Reader

    def accept(self, facts: list[Fact], groups: Iterable[Rows] = ()) -> bool:
        """Tell the reader some facts, unless a small count would then follow.

        Args:
            facts: What the figures would tell.
            groups: More sets of rows that the figures would make known.

        Returns:
            Whether the figures may be published.
        """
        told = self.reader.told(facts, groups)
        if not told.is_safe():
            return False
        self.reader = told
        return True

    def accept_tests(self, tested: list[Rows], rest: Iterable[Rows] = ()) -> bool:
        """Offer the means and spreads of new sets of rows, all or none.

        Args:
            tested: The sets of rows.
            rest: Those that would follow by subtraction, which are protected too.

        Returns:
            Whether the sets may be tested.
        """
        return self.accept(self.reader.spread(*tested), [*tested, *rest])

    def accept_each(self, offers: dict[Any, list[Fact]]) -> set:
        """Offer several figures in turn. Most studies can have all at once, so that is tried first.

        Args:
            offers: What each figure would tell, the most useful first.

        Returns:
            The keys of those that may be published.
        """
        if self.accept([fact for facts in offers.values() for fact in facts]):
            return set(offers)
        return {key for key, facts in offers.items() if self.accept(facts)}


@dataclass(frozen=True)
class OpenLevels:
    """Whose ratings may be described.

    Attributes:
        means: The levels that may have a mean rating.
        spreads: Those that may have a standard deviation, and be tested too.
        reader: One who knows those figures, if there are ratings of enough people.
    """

    means: set[Level]
    spreads: set[Level]
    reader: Reader | None = None

    def compares(self, pair: Contrast) -> bool:
        """Whether a comparison's ratings may be tested.

        Args:
            pair: The comparison.

        Returns:
            True if both of its sides may have a spread.
        """
        return _levels_of(pair) <= self.spreads


@dataclass(frozen=True)
class OpenDetails:
    """What may be published beside the levels' figures.

    Attributes:
        papers_cells: Whether the ratings may be tested by the writer's group and the subject's.
        bars: The rows behind the bars that are drawn.
        curves: The rows behind curves of residuals that are drawn without their bars.
        commonest: Whether the share of the commonest rating may be given.
        reader: One who knows all of that.
    """

    papers_cells: bool
    bars: Charts
    curves: Charts
    commonest: bool
    reader: Reader


def bands(data: Dataset) -> pd.Series:
    """Say which bar of the chart of ratings each row is in.

    Args:
        data: A study with ratings.

    Returns:
        Each rating's label, as a category. A scale with many points is cut into ranges.
    """
    ratings = data.table["rating"]
    if ratings.nunique() > MOST_POINTS:
        return scale.ranges(ratings)
    names = {point: data.labels.get(point, f"{point:.4g}") for point in np.unique(ratings)}
    in_order = list(dict.fromkeys(names.values()))
    return ratings.map(names).astype(pd.CategoricalDtype(in_order))


@once
def open_levels(data: Dataset) -> OpenLevels:
    """Offer the groups from the largest down, then everyone together, then the crossed groups.

    Args:
        data: The study.

    Returns:
        The levels whose means and spreads may be published.
    """
    table = data.table
    if not (data.has_rating and enough(table)):
        return OpenLevels(set(), set())
    crossed = [column for column in data.references if column not in data.groups]
    reader = first_reader(table, data.groups).told([], level_rows(table, crossed).values())
    levels = _shown_levels(table, data.groups) | {None: reader.everyone}
    levels |= _shown_levels(table, crossed)

    wanted = {}
    for level, rows in levels.items():
        wanted["mean", level] = [reader.total(rows, reader.steps)]
        wanted["spread", level] = reader.spread(rows)
    offers = Offers(reader)
    accepted = offers.accept_each(wanted)

    means = {level for figure, level in accepted if figure == "mean"}
    spreads = {level for figure, level in accepted if figure == "spread"}
    return OpenLevels(means, spreads, offers.reader)


def withheld_levels(data: Dataset) -> list[tuple[str, str]]:
    """The levels that have five people, and whose ratings are still not tested.

    Args:
        data: The study.

    Returns:
        The column and level of each.
    """
    if not data.has_rating:
        return []
    levels = _shown_levels(data.commented, data.references)
    return [level for level in levels if level not in open_levels(data).spreads]


def is_withheld(data: Dataset, pair: Contrast) -> bool:
    """Whether the ratings keep a comparison from being tested that is large enough otherwise.

    Args:
        data: The study.
        pair: The comparison.

    Returns:
        True if either side is one of the `withheld_levels`.
    """
    return not _levels_of(pair).isdisjoint(withheld_levels(data))


@once
def open_details(data: Dataset) -> OpenDetails:
    """Offer the paper's cells, the chart's bars, the residuals' curves and the commonest rating.

    Args:
        data: A study with ratings.

    Returns:
        Which of them may be published.
    """
    table = data.table.assign(band=bands(data))
    offers = Offers(open_levels(data).reader or first_reader(table, data.groups))
    has_cells = _accept_papers_cells(data, offers)
    bars = _accept_bars(table, data.groups, offers)
    curves = _accept_curves(table, bars, offers)
    has_commonest = _accept_commonest(offers)
    return OpenDetails(has_cells, bars, curves, has_commonest, offers.reader)


@once
def open_places(data: Dataset) -> tuple[dict[tuple[str, Contrast], list[str]], Reader]:
    """Offer the gaps in ratings at each site, year or other level of --by.

    Args:
        data: A study with ratings.

    Returns:
        The levels whose ratings may be compared, for each --by option and comparison, and a reader
        who knows those gaps too.
    """
    offers = Offers(open_details(data).reader)
    levels = {}
    for subset in subsets(data, "by"):
        assert subset.pair
        levels[subset.name, subset.pair] = _accept_places(data, subset.pair, subset.levels, offers)
    return levels, offers.reader


@once
def open_single_ratings(data: Dataset) -> tuple[set[tuple[str, Contrast]], dict[str, Reader]]:
    """Offer the gaps in each of several ratings.

    The mean of all the ratings, less those that are shown, is the one that is not. So where the
    main rating is that mean, a rating is never withheld alone.

    Args:
        data: The study.

    Returns:
        Each rating and comparison that may be tested, and each rating's own reader.
    """
    main = main_rating.chosen(data.settings)
    offers: dict[str, Offers] = {}
    accepted = set()
    for pair in data.pairs:
        safe = []
        withheld = 0
        for subset in subsets(data, "rating"):
            if subset.pair != pair or subset.levels.empty:
                continue
            name = subset.name
            rows = data.table.dropna(subset=f"rating:{name}")
            if name == main and name not in offers:
                offers[name] = Offers(open_places(data)[1])
            elif name not in offers:
                groups = level_rows(rows, list(data.references)).values()
                offers[name] = Offers(Reader.of(rows[f"rating:{name}"], rows["subject"], groups))

            if offers[name].accept_tests(sides(rows, pair, rows.index.isin(subset.levels.index))):
                safe.append((name, pair))
            else:
                withheld += 1

        if withheld == 1 and not main:
            safe = safe[:-1]
        accepted.update(safe)
    return accepted, {name: offered.reader for name, offered in offers.items()}


def _levels_of(pair: Contrast) -> set[Level]:
    return {(pair.column, pair.group), (pair.column, pair.reference)}


def _shown_levels(table: pd.DataFrame, columns: Iterable[str]) -> dict[Any, Rows]:
    """The rows of each column and level that has five people, from the largest down."""
    levels = {}
    for column in columns:
        for level in by_size(table[column]):
            rows = table[column].isin([level]).to_numpy()
            if enough(table.loc[rows, ["subject"]]):
                levels[column, level] = rows
    return levels


def _accept_papers_cells(data: Dataset, offers: Offers) -> bool:
    """Each group's rows by writers of neither kind follow by subtraction, and are protected too."""
    table = data.table
    pair = data.pairs[0]
    tables = papers_cells(data, table)
    if not (tables and open_levels(data).compares(pair)):
        return False
    labels = tables[0].reindex(table.index)
    cells = [(labels == cell).to_numpy() for cell in labels.dropna().unique()]
    return offers.accept_tests(cells, rest=sides(table, pair, labels.isna()))


def _accept_bars(table: pd.DataFrame, groups: list[str], offers: Offers) -> Charts:
    """`open_bars` proposes each level's bars, and a level gets all of those or none."""
    reader = offers.reader
    proposed = open_bars(table, groups)
    wanted = {}
    for (column, level), rows in _shown_levels(table, groups).items():
        drawn = rows & table.index.isin(proposed[column].index)
        wanted[column, level] = [reader.total(rows, point) for point in reader.points_of(drawn)]

    for column, level in wanted.keys() - offers.accept_each(wanted):
        proposed[column] = proposed[column][proposed[column][column] != level]
    return proposed


def _accept_curves(table: pd.DataFrame, bars: Charts, offers: Offers) -> Charts:
    """A curve without its bar tells the reader only which of the withheld bars are large."""
    curves = {}
    for column, drawn in bars.items():
        cells = table.drop(drawn.index).groupby([column, "band"], observed=True)
        curves[column] = cells.filter(lambda rows: len(rows) >= ROWS_FOR_A_CURVE and enough(rows))
    if all(rows.empty for rows in curves.values()):
        return curves

    reader = offers.reader
    facts = [
        reader.whether(rows, point, ROWS_FOR_A_CURVE)
        for rows in _shown_levels(table, bars).values()
        for point in reader.points_of(reader.everyone)
    ]
    return curves if offers.accept(facts) else dict.fromkeys(curves, table.iloc[:0])


def _accept_commonest(offers: Offers) -> bool:
    """Its share tells its own count, and that no other rating has more."""
    reader = offers.reader
    everyone = reader.everyone
    counts = np.bincount(reader.place)
    commonest = counts.argmax()
    if commonest in reader.small_counts(everyone):
        return False

    facts = [reader.total(everyone, np.arange(len(counts)) == commonest)]
    for point in reader.points_of(everyone):
        if not point[commonest]:
            facts.append(reader.whether(everyone, point, counts.max() + 1))
    return offers.accept(facts)


def _accept_places(data: Dataset, pair: Contrast, places: pd.Series, offers: Offers) -> list[str]:
    """The levels that are safe by themselves, less the smallest while the rest would follow."""
    if not open_levels(data).compares(pair):
        return []
    table = data.table
    places = places.reindex(table.index)
    cells = {level: sides(table, pair, places == level) for level in by_size(places)}
    levels = [level for level in cells if all(map(offers.reader.is_safe_alone, cells[level]))]

    for _ in range(_MOST_TRIES):
        if len(levels) < 2:
            break
        tested = [side for level in levels for side in cells[level]]
        if offers.accept_tests(tested, rest=sides(table, pair, ~places.isin(levels))):
            return levels
        levels.pop()
    return []
