"""Which rows each rating, box, writer's group and --by level may rest on, so that no few people follow from them all.

The tables enter one ledger in a fixed order. So each analysis gets the same rows whichever others are run.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from faintpraise.dataset import Dataset, once
from faintpraise.small_cells import MIN_PEOPLE, enough, none_small
from faintpraise.small_cells.ledger import Ledger, five_of
from faintpraise.stats.contrasts import Contrast, by_size
from faintpraise.stats.levels import OTHER, are_years
from faintpraise.stats.paper import main_two


@dataclass(frozen=True)
class Subset:
    """`levels` labels the rows that may be used, and has no others. `thinned` says that privacy took some away."""

    kind: str
    name: str
    pair: Contrast | None
    levels: pd.Series
    thinned: bool


def subsets(data: Dataset, kind: str) -> list[Subset]:
    """For "rating", "box" or "by", one for each comparison and name. For "writers", one or none."""
    if not _names(data, kind):
        return []
    return [subset for subset in _plan(data) if subset.kind == kind]


def with_empty_comments(data: Dataset, by: list[Subset]) -> list[pd.Series]:
    """The same levels for `data.publishable`. Only the share of empty comments rests on these, so they have a new ledger."""
    ledgers, admitted = _Ledgers(data, data.publishable), []
    for subset in by:
        assert subset.pair
        levels, named = (
            data.publishable[f"by:{subset.name}"][subset.pair.select(data.publishable)],
            set(subset.levels),
        )
        levels = levels.where(levels.isin(named), OTHER if OTHER in named else None)
        admitted.append(ledgers.admit(levels, subset.pair).dropna())
    return admitted


def _names(data: Dataset, kind: str) -> list[str]:
    if kind == "writers":
        return ["assessor_group"] if data.settings.assessor_group else []
    names = [
        column.removeprefix(f"{kind}:")
        for column in data.rows
        if str(column).startswith(f"{kind}:")
    ]
    return names if kind == "by" or len(names) > 1 else []


class _Ledgers:
    """One ledger for subjects, which starts with the groups, and one for assessors where they are known."""

    def __init__(self, data: Dataset, rows: pd.DataFrame) -> None:
        self.rows = rows
        sizes = {
            column: rows["subject"].groupby(rows[column]).transform("nunique")
            for column in data.references
        }
        groups = [rows[column].where(size >= MIN_PEOPLE) for column, size in sizes.items()]
        self.subjects = Ledger(rows["subject"], [*groups, *papers_cells(data, rows)])
        self.assessors = Ledger(rows["assessor"], []) if data.settings.assessor else None

    def admit(self, levels: pd.Series, pair: Contrast | None) -> pd.Series:
        """A level's name, such as a site, can stand for its assessors as well as for its subjects."""
        levels = self.assessors.admit(levels) if self.assessors else levels
        return self.subjects.admit(levels, self.rows[pair.column] if pair else None)


def papers_cells(data: Dataset, rows: pd.DataFrame) -> list[pd.Series]:
    """The writer's group by the subject's, where the paper's tests show it."""
    if not data.settings.assessor_group:
        return []
    pair, writers = data.pairs[0], main_two(rows["assessor_group"])
    compared = rows[pair.select(rows)]
    shown = none_small(compared, [pair.column, writers], data.columns.people)
    return (
        [compared.groupby([pair.column, writers]).ngroup().where(lambda cell: cell >= 0)]
        if shown
        else []
    )


@once
def _plan(data: Dataset) -> list[Subset]:
    """The first comparison's tables come first, so a small group never costs it anything."""
    table, ledgers = data.table, _Ledgers(data, data.table)
    plan: list[Subset] = []
    for place, pair in enumerate(data.pairs):
        rows = table[pair.select(table)]
        for kind in ("rating", "box"):
            plan += _parts(kind, _names(data, kind), rows, pair, ledgers.subjects)
        for name in _names(data, "by"):
            wanted = _pooled(rows, rows[f"by:{name}"], pair, data.columns.people)
            plan.append(_subset("by", name, pair, wanted, ledgers.admit(wanted, pair)))
        for name in _names(data, "writers") if place == 0 else ():
            large = [
                level for level, some in table.groupby(name) if enough(some, data.columns.people)
            ]
            wanted = table[name].where(table[name].isin(large))
            plan.append(_subset("writers", name, None, wanted, ledgers.admit(wanted, None)))
    return plan


def _subset(
    kind: str, name: str, pair: Contrast | None, wanted: pd.Series, admitted: pd.Series
) -> Subset:
    return Subset(kind, name, pair, admitted.dropna(), bool(admitted.count() < wanted.count()))


def _parts(
    kind: str, names: list[str], rows: pd.DataFrame, pair: Contrast, ledger: Ledger
) -> Iterator[Subset]:
    """The rows that have each rating or box.

    The mean rating, less the other ratings, is a rating that few people have, and likewise for the joined comment. So
    where a part is too rare to show, the first that is shown lacks five people on that side.
    """
    has = {name: rows[f"{kind}:{name}"].notna() & (rows[f"{kind}:{name}"] != "") for name in names}
    sides = [rows[pair.column] == level for level in (pair.group, pair.reference)]
    people = {
        name: [rows["subject"][has[name] & side].nunique() for side in sides] for name in names
    }
    owed = [
        side
        for at, side in enumerate(sides)
        if any(0 < sizes[at] < MIN_PEOPLE for sizes in people.values())
    ]
    for name in sorted(names, key=lambda name: -has[name].sum()):
        wanted = kept = has[name] & (min(people[name]) >= MIN_PEOPLE)
        for side in owed:
            kept = kept & ~five_of(rows["subject"], kept & side)
        owed = [side for side in owed if not (wanted & side).any()]
        labels = pd.Series(name, rows.index)
        yield _subset(
            kind, name, pair, labels[wanted], ledger.admit(labels[kept], rows[pair.column])
        )


def _pooled(rows: pd.DataFrame, levels: pd.Series, pair: Contrast, people: list[str]) -> pd.Series:
    """The levels, with those too small to show as "Other". Unknown levels join it, where there is one.

    If "Other" is too small itself, the smallest level joins it, unless that would cost a year or the comparison.
    """

    def showable(some: pd.DataFrame) -> bool:
        sides = (some[some[pair.column] == level] for level in (pair.group, pair.reference))
        return enough(some, people) and all(map(enough, sides))

    rows = rows[list(dict.fromkeys([pair.column, *people]))]
    large = {level for level, some in rows.groupby(levels) if level != OTHER and showable(some)}
    named = [level for level in by_size(levels) if level in large]
    if levels.dropna().isin(named).all():
        return levels
    if not showable(rows[~levels.isin(named)]):
        if len(named) < 3 or are_years(named):
            return levels.where(levels.isin(named))
        named.pop()
    return levels.where(levels.isin(named), OTHER)
