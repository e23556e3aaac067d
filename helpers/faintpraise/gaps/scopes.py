"""The rows on which an outcome is compared: in each comparison, box or rating, or by writer."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from faintpraise.dataset import Dataset, once
from faintpraise.errors import NotStored
from faintpraise.gaps.gap import Gap
from faintpraise.gaps.outcome import Outcome
from faintpraise.measures.boxes import column
from faintpraise.privacy.decisions import decided
from faintpraise.privacy.subsets import Subset, subsets
from faintpraise.small_cells import MIN_PEOPLE, codes
from faintpraise.stats.contrasts import Contrast, by_size
from faintpraise.stats.design import Design


@dataclass(frozen=True)
class Scope:
    """One comparison, and the rows that it may use.

    Attributes:
        data: The dataset as this comparison sees it: one box alone, or a row for each person.
        part: The name of its box, rating or decision.
        subset: The only rows that it may use, where the small-cell rule limits them.
        people: The columns of ids, each of which needs five people behind a figure.
    """

    data: Dataset
    pair: Contrast
    part: str | None = None
    subset: Subset | None = None
    people: list[str] = field(default_factory=lambda: ["subject"])

    def values(self, outcome: Outcome) -> pd.DataFrame:
        """An outcome on these rows.

        Args:
            outcome: One that is declared `over` this kind of scope.

        Returns:
            A column for each of its names. Other groups' rows are not yet left out.
        """
        values = outcome.values(self.data)
        if isinstance(values, pd.Series):
            values = values.to_frame(outcome.name)
        rows = self.data.publishable if outcome.every_row else self.data.table
        values = values.reindex(rows.index)
        if outcome.over == "rating":
            values = values[[self.part]]
        if self.subset and not outcome.every_row:
            values = values.loc[self.subset.levels.index]
        return values

    def design(self, among: pd.Index) -> Design:
        """Describe rows for a linear model.

        Args:
            among: The rows that have an outcome. Those of other groups are left out.

        Returns:
            The comparison's design on them.
        """
        return self.pair.design(self.data.publishable.loc[among], self.data.columns)

    def held(self, outcome: Outcome) -> tuple[str, ...]:
        """What is held equal. Writers are compared on what they write about the same group.

        Args:
            outcome: One that is declared `over` this kind of scope.

        Returns:
            The columns, without the rating in a study that has none.
        """
        held = [*self.data.groups, *outcome.held] if outcome.over == "writers" else outcome.held
        lacking = () if self.data.has_rating else ("rating", "rating_curve")
        return tuple(name for name in held if name not in lacking)

    def too_rare(self, values: pd.DataFrame) -> pd.Series:
        """Find the outcomes whose every mean would be about a few people.

        Args:
            values: A column for each outcome, on the rows that are compared.

        Returns:
            For each column, whether under five people alone depart from its commonest value.
        """
        ids = self.data.publishable.loc[values.index, self.people]
        people = [codes(ids[column]) for column in self.people]
        rare = []
        for own in values.to_numpy().T:
            seen, counts = np.unique(own, return_counts=True)
            departing = own != seen[counts.argmax()] if len(own) else []
            rare.append(any(0 < len(np.unique(some[departing])) < MIN_PEOPLE for some in people))
        return pd.Series(rare, values.columns, bool)


@once
def scopes(data: Dataset, over: str) -> list[Scope]:
    """Every comparison of one kind.

    Args:
        data: The rows.
        over: An outcome's `over`.

    Returns:
        A scope for each pair of groups, within each box, rating or decision if `over` names one.
    """
    if not over:
        return [Scope(data, pair) for pair in data.pairs]
    if over == "decision":
        return [Scope(*parts) for parts in decided(data)] if data.settings.decision else []
    if over == "writers":
        return list(_between_writers(data))

    found = []
    for prefixed in data.boxes if over == "box" else data.ratings:
        part = prefixed.partition(":")[2]
        own = [subset for subset in subsets(data, over) if subset.name == part]
        view = in_box(data, part) if own and over == "box" else data
        found += [Scope(view, subset.pair, part, subset) for subset in own if subset.pair]
    return found


def behind(gap: Gap, data: Dataset) -> tuple[Scope, pd.Series] | None:
    """Find the rows that a gap was estimated on.

    Args:
        gap: A gap from any analysis.
        data: The dataset that it came from.

    Returns:
        Its scope and each row's value, or None if the dataset lacks the columns that made it.
    """
    part = gap.outcome if gap.declared.over in ("rating", "decision") else gap.box
    try:
        for scope in scopes(data, gap.declared.over):
            if scope.pair == gap.pair and scope.part == part:
                return scope, scope.values(gap.declared)[gap.outcome].astype(float).dropna()
    except (KeyError, NotStored):
        pass
    return None


def in_box(data: Dataset, box: str) -> Dataset:
    """The dataset as if one box were the whole comment.

    Args:
        data: A dataset with several boxes.
        box: The name of one.

    Returns:
        Its text, length and scores, without the measures that it was not scored on.
    """
    rows = data.rows
    scores = {name: rows[column(box, name)] for name in data.measures if column(box, name) in rows}
    text = rows[f"box:{box}"]
    rows = rows.assign(
        masked=text, length=rows[f"words:{box}"], empty_comment=(text == "").astype(int)
    )
    return replace(data, rows=rows).measured(pd.DataFrame(scores), data.taught)


def _between_writers(data: Dataset) -> Iterator[Scope]:
    """The reference is the subjects' own, if writers have that level too, or else the largest."""
    for subset in subsets(data, "writers"):
        levels = by_size(subset.levels)
        levels.sort(key=lambda level: level != data.pairs[0].reference)
        for level in levels[1:]:
            pair = Contrast("assessor_group", level, levels[0])
            yield Scope(data, pair, None, subset, data.columns.people)
