"""Which rows each rating, box, writer's group and --by level may rest on.

Suppose that the gaps are split by year, and also at 9 January. If two people were rated in those
first days of January, one table less the other is those two. So the later table loses five more.

The tables enter one ledger in a fixed order, so each analysis gets the same rows whichever others
are run.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import pandas as pd

from faintpraise.dataset import Dataset, once
from faintpraise.small_cells import MIN_PEOPLE, enough, none_small, shown
from faintpraise.small_cells.ledger import Ledger, five_of, large_cells
from faintpraise.stats.contrasts import Contrast, by_size
from faintpraise.stats.levels import OTHER, are_years
from faintpraise.stats.paper import main_two


@dataclass(frozen=True)
class Subset:
    """The rows that one table may use.

    Attributes:
        kind: "rating", "box", "by" or "writers".
        name: Which rating, box or --by option.
        pair: The comparison. Writers' groups have none.
        levels: The level of each row that may be used. It has no other rows.
        thinned: Whether privacy took some rows away.
    """

    kind: str
    name: str
    pair: Contrast | None
    levels: pd.Series
    thinned: bool


def subsets(data: Dataset, kind: str) -> list[Subset]:
    """The rows that the tables of one kind may use.

    Args:
        data: The study.
        kind: "rating", "box", "by" or "writers".

    Returns:
        One subset for each comparison and name. For "writers", one or none.
    """
    if not _names(data, kind):
        return []
    return [subset for subset in _plan(data) if subset.kind == kind]


def on_other_rows(data: Dataset, by: Subset, rows: pd.Index) -> Subset:
    """Carry the levels of --by over to an outcome that has rows of its own.

    The share of empty comments rests on more rows than the other outcomes, and a code that only a
    sample has on fewer. No other figure rests on just those rows, so they have their own ledger.

    Args:
        data: The study.
        by: One of its subsets of the kind "by".
        rows: Those of `data.publishable` that have the outcome, in any group.

    Returns:
        The subset, with the level of each of those rows that may be used.
    """
    return _plan_for(data, tuple(rows))[by.name, by.pair]


@once
def _plan_for(data: Dataset, index: tuple[int, ...]) -> dict[tuple[str, Contrast | None], Subset]:
    rows = data.publishable.loc[list(index)]
    ledgers = _Ledgers(data, rows)
    plan: dict[tuple[str, Contrast | None], Subset] = {}
    for subset in subsets(data, "by"):
        assert subset.pair
        wanted = rows[f"by:{subset.name}"][subset.pair.select(rows)]
        named = set(subset.levels)
        wanted = wanted.where(wanted.isin(named), OTHER if OTHER in named else None)
        levels = ledgers.admit(wanted, rows[subset.pair.column])
        thinned = subset.thinned or len(levels) < wanted.count()
        plan[subset.name, subset.pair] = replace(subset, levels=levels, thinned=bool(thinned))
    return plan


def papers_cells(data: Dataset, rows: pd.DataFrame) -> list[pd.Series]:
    """The table of the writer's group by the subject's, as in the paper's tests.

    Args:
        data: The study.
        rows: The rows to label.

    Returns:
        A list of one Series with the compared rows' cells, or an empty list if it is not shown.
    """
    if not data.settings.assessor_group:
        return []
    pair = data.pairs[0]
    compared = rows[pair.select(rows)]
    by = [pair.column, main_two(rows)]
    if not none_small(compared, by, data.columns.people):
        return []
    return [compared.groupby(by).ngroup()]


def _names(data: Dataset, kind: str) -> list[str]:
    """The tables of a kind. A lone rating or box is the whole study, and no table of its own."""
    if kind == "writers":
        return ["assessor_group"] if data.settings.assessor_group else []
    columns = data.rows.filter(regex=f"^{kind}:")
    names = [column.removeprefix(f"{kind}:") for column in columns]
    return names if kind == "by" or len(names) > 1 else []


class _Ledgers:
    """One ledger for subjects, which starts with the groups, and one for any assessors."""

    def __init__(self, data: Dataset, rows: pd.DataFrame) -> None:
        groups = [large_cells(rows[column], rows["subject"]) for column in data.references]
        self.subjects = Ledger(rows["subject"], groups + papers_cells(data, rows))
        self.assessors = Ledger(rows["assessor"]) if data.settings.assessor else None

    def admit(self, levels: pd.Series, groups: pd.Series | None = None) -> pd.Series:
        """A level's name, such as a site, can stand for its assessors as well as its subjects."""
        if self.assessors:
            levels = self.assessors.admit(levels)
        return self.subjects.admit(levels, groups)


@once
def _plan(data: Dataset) -> list[Subset]:
    """The first comparison's tables come first, so a small group never costs it anything."""
    table = data.table
    people = data.columns.people
    ledgers = _Ledgers(data, table)

    plan: list[Subset] = []
    for place, pair in enumerate(data.pairs):
        rows = table[pair.select(table)]
        for kind in ("rating", "box"):
            plan += _parts(kind, _names(data, kind), rows, pair, ledgers.subjects)

        for name in _names(data, "by"):
            wanted = _pooled(rows, rows[f"by:{name}"], pair, people)
            levels = ledgers.admit(wanted, rows[pair.column])
            plan.append(Subset("by", name, pair, levels, len(levels) < len(wanted.dropna())))

        if place == 0 and data.settings.assessor_group:
            wanted = shown(table, ["assessor_group"], people)["assessor_group"]
            levels = ledgers.admit(wanted)
            thinned = len(levels) < len(wanted)
            plan.append(Subset("writers", "assessor_group", None, levels, thinned))
    return plan


def _parts(
    kind: str, names: list[str], rows: pd.DataFrame, pair: Contrast, ledger: Ledger
) -> Iterator[Subset]:
    """The rows that have each rating or box, the fullest first.

    Suppose that only two women have an exam's mark. The mean rating, less the other ratings, is
    their mark, and likewise for a box and the joined comment. So where a part is too rare to show
    on one side, the first part that is shown lacks five people on that side.
    """
    parts = rows[[f"{kind}:{name}" for name in names]].set_axis(names, axis=1)
    has = parts.notna() & (parts != "")

    too_rare = set()
    owed = []
    for side in pair.sides(rows):
        people = {name: rows["subject"][has[name] & side].nunique() for name in names}
        rare = {name for name in names if people[name] < MIN_PEOPLE}
        too_rare |= rare
        if any(people[name] for name in rare):
            owed.append(side)

    for name in sorted(names, key=lambda name: -has[name].sum()):
        wanted = has[name] & (name not in too_rare)
        kept = wanted.copy()
        while owed and wanted.any():
            kept &= ~five_of(rows["subject"], kept & owed.pop())
        levels = ledger.admit(pd.Series(name, rows.index[kept]), rows[pair.column])
        yield Subset(kind, name, pair, levels, len(levels) < int(wanted.sum()))


def _pooled(rows: pd.DataFrame, levels: pd.Series, pair: Contrast, people: list[str]) -> pd.Series:
    """The levels, with those too small to show as "Other". Unknown levels join it, if there is one.

    If "Other" is too small itself, the smallest level joins it, unless that would cost a year or
    the comparison.
    """
    rows = rows[list({pair.column, *people})]

    def can_show(among: pd.Series) -> bool:
        some = rows[among]
        return enough(some, people) and all(enough(some[side]) for side in pair.sides(some))

    named = [level for level in by_size(levels) if level != OTHER and can_show(levels == level)]
    if levels.dropna().isin(named).all():
        return levels
    if not can_show(~levels.isin(named)):
        if len(named) < 3 or are_years(named):
            return levels.where(levels.isin(named))
        named.pop()
    return levels.where(levels.isin(named), OTHER)
