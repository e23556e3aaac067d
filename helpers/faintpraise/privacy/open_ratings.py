"""Which figures about the ratings may be published, so that no small count follows from them all.

Suppose that two of 100 women have the lowest of three ratings. Their mean fits many sets of
counts, and is published. With their standard deviation it would fit only one, so that is withheld.

The figures are offered to one reader in a fixed order, the most useful first, and each is
published unless it would give a count away. So every step of a run comes to the same answer by
itself. The order is `open_levels`, `open_details`, `open_places` and `open_single_ratings`. Each
goes on with a copy of the reader before it, whose own result is remembered and must not change.
"""

from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from faintpraise.dataset import Dataset, once
from faintpraise.privacy.subsets import papers_cells, subsets
from faintpraise.reading import main_rating
from faintpraise.small_cells import enough
from faintpraise.small_cells.bars import open_bars
from faintpraise.small_cells.counts import MOST_POINTS, Reader
from faintpraise.small_cells.levels import first_reader, level_rows
from faintpraise.small_cells.search import Rows
from faintpraise.stats import scale
from faintpraise.stats.contrasts import Contrast, by_size

Level = tuple[str, str] | None  # A column and one of its levels, or None for everyone together.
Charts = dict[str, pd.DataFrame]  # For each column of groups, the rows behind what is drawn.

ROWS_FOR_A_CURVE = 50  # Without its bar, a curve is drawn only where it cannot show its own count.
WHY_WITHHELD = (
    "the ratings' figures would show how many people got a rating that fewer than five did"
)
_MOST_TRIES = 3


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


class OpenPlaces(NamedTuple):
    """Where the gap in ratings may be given.

    Attributes:
        levels: For each --by option and comparison, those whose ratings may be compared.
        reader: One who knows those gaps too.
    """

    levels: dict[tuple[str, Contrast], list[str]]
    reader: Reader


class OpenRatings(NamedTuple):
    """Which of several ratings may have a gap of their own.

    Attributes:
        tested: Each rating and comparison that may.
        readers: For each rating, one who knows its figures.
    """

    tested: set[tuple[str, Contrast]]
    readers: dict[str, Reader]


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
    accepted = reader.accept_each(wanted)

    means = {level for figure, level in accepted if figure == "mean"}
    spreads = {level for figure, level in accepted if figure == "spread"}
    return OpenLevels(means, spreads, reader)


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
    reader = copy(open_levels(data).reader) or first_reader(table, data.groups)
    has_cells = _accept_papers_cells(data, reader)
    bars = _accept_bars(table, data.groups, reader)
    curves = _accept_curves(table, bars, reader)
    has_commonest = _accept_commonest(reader)
    return OpenDetails(has_cells, bars, curves, has_commonest, reader)


@once
def open_places(data: Dataset) -> OpenPlaces:
    """Offer the gaps in ratings at each site, year or other level of --by.

    Args:
        data: A study with ratings.

    Returns:
        The levels at which they may be given.
    """
    reader = copy(open_details(data).reader)
    levels = {}
    for subset in subsets(data, "by"):
        assert subset.pair
        levels[subset.name, subset.pair] = _accept_places(data, subset.pair, subset.levels, reader)
    return OpenPlaces(levels, reader)


@once
def open_single_ratings(data: Dataset) -> OpenRatings:
    """Offer the gaps in each of several ratings.

    The mean of all the ratings, less those that are shown, is the one that is not. So where the
    main rating is that mean, a rating is never withheld alone.

    Args:
        data: The study.

    Returns:
        The ratings that may be tested.
    """
    main = main_rating.chosen(data.settings)
    readers: dict[str, Reader] = {}
    accepted = set()
    for pair in data.pairs:
        safe = []
        withheld = 0
        for subset in subsets(data, "rating"):
            if subset.pair != pair or subset.levels.empty:
                continue
            name = subset.name
            rows = data.table.dropna(subset=f"rating:{name}")
            if name == main and name not in readers:
                readers[name] = copy(open_places(data).reader)
            elif name not in readers:
                groups = level_rows(rows, list(data.references)).values()
                readers[name] = Reader.of(rows[f"rating:{name}"], rows["subject"], groups)

            if readers[name].accept_tests(pair.sides(rows, rows.index.isin(subset.levels.index))):
                safe.append((name, pair))
            else:
                withheld += 1

        if withheld == 1 and not main:
            safe = safe[:-1]
        accepted.update(safe)
    return OpenRatings(accepted, readers)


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


def _accept_papers_cells(data: Dataset, reader: Reader) -> bool:
    """Each group's rows by writers of neither kind follow by subtraction, and are protected too."""
    table = data.table
    pair = data.pairs[0]
    tables = papers_cells(data, table)
    if not (tables and open_levels(data).compares(pair)):
        return False
    labels = tables[0].reindex(table.index)
    cells = [(labels == cell).to_numpy() for cell in labels.dropna().unique()]
    return reader.accept_tests(cells, rest=pair.sides(table, labels.isna()))


def _accept_bars(table: pd.DataFrame, groups: list[str], reader: Reader) -> Charts:
    """`open_bars` proposes each level's bars, and a level gets all of those or none."""
    proposed = open_bars(table, groups)
    wanted = {}
    for (column, level), rows in _shown_levels(table, groups).items():
        drawn = rows & table.index.isin(proposed[column].index)
        wanted[column, level] = [reader.total(rows, point) for point in reader.points_of(drawn)]

    for column, level in wanted.keys() - reader.accept_each(wanted):
        proposed[column] = proposed[column][proposed[column][column] != level]
    return proposed


def _accept_curves(table: pd.DataFrame, bars: Charts, reader: Reader) -> Charts:
    """A curve without its bar tells the reader only which of the withheld bars are large."""
    curves = {}
    for column, drawn in bars.items():
        cells = table.drop(drawn.index).groupby([column, "band"], observed=True)
        curves[column] = cells.filter(lambda rows: len(rows) >= ROWS_FOR_A_CURVE and enough(rows))
    if all(rows.empty for rows in curves.values()):
        return curves

    facts = [
        reader.whether(rows, point, ROWS_FOR_A_CURVE)
        for rows in _shown_levels(table, bars).values()
        for point in reader.points_of(reader.everyone)
    ]
    return curves if reader.accept(facts) else dict.fromkeys(curves, table.iloc[:0])


def _accept_commonest(reader: Reader) -> bool:
    """Its share tells its own count, and that no other rating has more."""
    everyone = reader.everyone
    counts = np.bincount(reader.place)
    commonest = counts.argmax()
    if commonest in reader.small_counts(everyone):
        return False

    facts = [reader.total(everyone, np.arange(len(counts)) == commonest)]
    for point in reader.points_of(everyone):
        if not point[commonest]:
            facts.append(reader.whether(everyone, point, counts.max() + 1))
    return reader.accept(facts)


def _accept_places(data: Dataset, pair: Contrast, places: pd.Series, reader: Reader) -> list[str]:
    """The levels that are safe by themselves, less the smallest while the rest would follow."""
    if not open_levels(data).compares(pair):
        return []
    table = data.table
    places = places.reindex(table.index)
    cells = {level: pair.sides(table, places == level) for level in by_size(places)}
    levels = [level for level in cells if all(map(reader.is_safe_alone, cells[level]))]

    for _ in range(_MOST_TRIES):
        if len(levels) < 2:
            break
        tested = [side for level in levels for side in cells[level]]
        if reader.accept_tests(tested, rest=pair.sides(table, ~places.isin(levels))):
            return levels
        levels.pop()
    return []
