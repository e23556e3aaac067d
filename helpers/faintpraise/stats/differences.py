"""Compare the gaps of several levels, and say where they differ.

The test compares each level with the rest, and for years each span with the one before it, and
takes Bonferroni's correction of the clearest comparison. Unlike a joint F test, that keeps its size
with many small levels, and says where the difference lies.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from faintpraise.stats import Ids, Matrix, Vector
from faintpraise.stats.answer import ALPHA, Bracket
from faintpraise.stats.design import Design, totals

# A `level`, and whether the difference holds from that year `onwards`.
Place = dict[str, Any]


class Differences:
    """Weighted sums of the levels' gaps. A level's weight is its size, n var(g).

    Args:
        brackets: Each level's gap, by two ways or more.
        rows: The positions of each level's rows in `whole`.
        whole: The design of all the rows.
    """

    def __init__(self, brackets: dict[str, Bracket], rows: dict[str, Ids], whole: Design) -> None:
        self.names = list(brackets)
        # The last axis of each array is for the levels.
        self.sizes, self.df, self.allowances = np.empty((3, len(brackets)))
        count = len(brackets[self.names[0]].gaps)
        self.gaps, self.errors = np.empty((2, count, len(brackets)))
        pulls = np.zeros((count, whole.n, len(brackets)))
        for level, (name, ways) in enumerate(brackets.items()):
            self.sizes[level] = len(rows[name]) * whole.g[rows[name]].var()
            self.df[level] = ways.df
            self.allowances[level] = ways.allowance
            self.gaps[:, level] = ways.gaps
            self.errors[:, level] = ways.errors
            pulls[:, rows[name], level] = ways.pulls

        # For each way, the covariances by subject, and by assessor if there are any.
        self.shared = np.array(
            [[_covariances(people, way) for way in pulls] for people in whole.clusters[:2]]
        )

    def search(self, years: list[str]) -> tuple[float, list[tuple[Place, Bracket]]]:
        """Test for any difference. A level that stands out is set aside, and the rest are searched.

        Args:
            years: The levels in order of time, if they are years, and otherwise nothing.

        Returns:
            The p of the first search, and each place that stands out, with its difference.
        """
        left = self.names.copy()
        p_values = []
        places = []
        while True:
            tried = [(place, self.between(*sides)) for place, sides in _splits(left, years)]
            place, difference = min(tried, key=lambda split: split[1].p)
            p_values.append(min(1.0, difference.p * len(tried)))
            stands_out = p_values[-1] < ALPHA
            if stands_out:
                places.append((place, difference))
            left.remove(place["level"])
            if not stands_out or place["onwards"] or len(left) < 3:
                return p_values[0], places

    def between(self, these: list[str], those: list[str]) -> Bracket:
        """Compare two sets of levels.

        Args:
            these: The names of some levels.
            those: The names of others.

        Returns:
            The mean gap of these, less that of those.
        """
        return self._sum(self._shares(these) - self._shares(those))

    def trend(self, years: list[str]) -> Bracket:
        """Fit a line to the years' gaps, by weighted least squares.

        Args:
            years: The levels that are years.

        Returns:
            How much the gap grows in a year.
        """
        shares = self._shares(years)
        year = np.array([int(name) if name in years else 0 for name in self.names])
        offsets = year - shares @ year
        return self._sum(shares * offsets / (shares @ offsets**2))

    def _shares(self, names: list[str]) -> Vector:
        """The weights of a mean over these levels."""
        sizes = self.sizes * [name in names for name in self.names]
        return sizes / sizes.sum()

    def _sum(self, weights: Vector) -> Bracket:
        # The tiny term keeps the degrees of freedom defined where every error is zero.
        parts = (weights * self.errors) ** 2 + 1e-100
        independent = parts.sum(1)
        # People whom levels share can widen the error, and never narrow it.
        variances = independent + (self.shared @ weights @ weights).clip(0).sum(0)
        # Welch and Satterthwaite's degrees of freedom, by the way that has fewer.
        df = int(min(independent**2 / (parts**2 / self.df).sum(1)) + 1e-9)
        allowance = abs(weights) @ self.allowances
        return Bracket(df, self.gaps @ weights, variances**0.5, allowance=allowance)


def _covariances(people: Ids, pulls: Matrix) -> Matrix:
    """Between the gaps of levels that share these people, with zeros on the diagonal."""
    by_person = totals(people, pulls)
    return by_person.T @ by_person * (1 - np.eye(pulls.shape[1]))


def _splits(left: list[str], years: list[str]) -> Iterator[tuple[Place, list[list[str]]]]:
    """Each way to part the levels that are left, once: what it is called, and its two sides."""
    if len(left) == 2:
        yield {"level": left[1], "onwards": False}, [left[1:], left[:1]]
        return
    years = [year for year in years if year in left]
    for level in reversed(left):
        if level in years[1:]:
            at = years.index(level)
            yield {"level": level, "onwards": True}, [years[at:], years[:at]]
        # With years alone, the first or the last against the rest is such a split already.
        if years != left or level in left[1:-1]:
            rest = [name for name in left if name != level]
            yield {"level": level, "onwards": False}, [[level], rest]
