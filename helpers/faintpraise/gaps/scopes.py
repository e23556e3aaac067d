"""The rows on which an outcome is compared: in each comparison, each box, each rating, or between groups of writers."""

from dataclasses import dataclass, field, replace

import pandas as pd

from faintpraise.dataset import Dataset, once
from faintpraise.gaps.outcome import Outcome
from faintpraise.measures.boxes import column
from faintpraise.privacy.decisions import decided
from faintpraise.privacy.subsets import Subset, subsets
from faintpraise.stats.contrasts import Contrast, by_size


@dataclass(frozen=True)
class Scope:
    """One comparison. `part` names its box or rating, and `subset` has the only rows that it may use."""

    data: Dataset
    pair: Contrast
    part: str | None = None
    subset: Subset | None = None
    people: list[str] = field(default_factory=lambda: ["subject"])  # The ids that each need five.

    def values(self, outcome: Outcome) -> pd.DataFrame:
        """A column for each of the outcome's names. Other groups' rows are not yet left out."""
        values = values_of(self.data, outcome)
        if outcome.over == "rating":
            values = values[[self.part]]
        return (
            values.loc[self.subset.levels.index]
            if self.subset and not outcome.every_row
            else values
        )

    def held(self, outcome: Outcome) -> tuple[str, ...]:
        """Writers are compared on what they write about the same kind of person."""
        held = [*self.data.groups, *outcome.held] if outcome.over == "writers" else outcome.held
        return tuple(name for name in held if name != "rating" or self.data.has_rating)


def values_of(data: Dataset, outcome: Outcome) -> pd.DataFrame:
    values = outcome.values(data)
    values = values.to_frame(outcome.name) if isinstance(values, pd.Series) else values
    index = (data.publishable if outcome.every_row else data.table).index
    return (
        values if values.index.equals(index) else values.reindex(index)
    )  # Thousands of words are slow to copy.


@once
def scopes(data: Dataset, over: str) -> list[Scope]:
    if not over:
        return [Scope(data, pair) for pair in data.pairs]
    if over == "decision":
        return [Scope(*parts) for parts in decided(data)] if data.settings.decision else []
    if over == "writers":
        return [
            scope for subset in subsets(data, "writers") for scope in _between_writers(data, subset)
        ]
    parts = []
    for prefixed in data.boxes if over == "box" else data.ratings:
        part = prefixed.partition(":")[2]
        if own := [subset for subset in subsets(data, over) if subset.name == part]:
            view = in_box(data, part) if over == "box" else data
            parts += [Scope(view, subset.pair, part, subset) for subset in own if subset.pair]
    return parts


def in_box(data: Dataset, box: str) -> Dataset:
    """The dataset as if this box were the whole comment. Measures that the box was not scored on are left out."""
    rows = data.rows
    scores = {name: rows[column(box, name)] for name in data.measures if column(box, name) in rows}
    text = rows[f"box:{box}"]
    rows = rows.assign(
        masked=text, length=rows[f"words:{box}"], empty_comment=(text == "").astype(int)
    )
    return replace(data, rows=rows).measured(pd.DataFrame(scores))


def _between_writers(data: Dataset, subset: Subset) -> list[Scope]:
    """The reference is the subjects' own, if writers have that level too, and otherwise the largest."""
    levels = by_size(subset.levels)
    if len(levels) < 2:
        return []
    reference = data.pairs[0].reference if data.pairs[0].reference in levels else levels[0]
    pairs = [Contrast("assessor_group", level, reference) for level in levels if level != reference]
    return [Scope(data, pair, None, subset, data.columns.people) for pair in pairs]
