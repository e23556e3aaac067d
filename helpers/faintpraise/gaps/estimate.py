"""From declared outcomes to their entries in results.json. The small-cell rule is applied here, for all of them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby

import numpy as np
import pandas as pd

from faintpraise.dataset import Dataset
from faintpraise.gaps.outcome import Outcome, Results
from faintpraise.gaps.scopes import Scope, scopes
from faintpraise.privacy.open_ratings import open_levels, open_single_ratings
from faintpraise.small_cells import MIN_PEOPLE, codes, enough
from faintpraise.stats.answer import from_others
from faintpraise.stats.contrasts import adjust
from faintpraise.stats.outcomes import held_terms, linear_gaps
from faintpraise.stats.presence import performance_gaps, standing


def estimate(data: Dataset, outcomes: Sequence[Outcome]) -> list[Results]:
    """An entry for each comparison and name, with Holm's correction within each question."""
    entries: list[Results] = []
    by_question: dict[object, list[Results]] = defaultdict(list)
    for over, some in groupby(outcomes, lambda outcome: outcome.over):
        together = list(some)
        for scope in scopes(data, over):
            for outcome in together:
                own = _entries(data, scope, outcome)
                entries += own
                by_question[outcome.question or (over, outcome.name)] += own
    for family in by_question.values():
        correct(family)
        for second in ("at_length", "at_performance"):
            correct(entry.get(second) for entry in family)
    return [
        entry | {"standing": standing(entry)} if "at_performance" in entry else entry
        for entry in entries
    ]


def correct(family: Iterable[Results | None]) -> None:
    """Give each its `p_holm`."""
    tests = [test for test in family if test]
    for test, corrected in zip(tests, adjust([test["p"] for test in tests], "holm"), strict=True):
        test["p_holm"] = corrected


def too_rare(scope: Scope, values: pd.DataFrame) -> pd.Series:
    """For each column: do a few people alone depart from its commonest value? Any mean would be about them."""
    ids, rare = (
        [codes(scope.data.publishable.loc[values.index, column]) for column in scope.people],
        {},
    )
    for name, column in values.items():
        departs = (column != column.mode().min()).to_numpy()
        rare[name] = 0 < min(len(np.unique(people[departs])) for people in ids) < MIN_PEOPLE
    return pd.Series(rare, dtype=bool)


def _entries(data: Dataset, scope: Scope, outcome: Outcome) -> list[Results]:
    values = scope.values(outcome)
    values = values[scope.pair.select(scope.data.publishable.loc[values.index])].astype(float)
    by_rows = defaultdict(list)  # Columns that have the same rows share one model.
    for name, column in values.items():
        by_rows[column.isna().to_numpy().tobytes()].append(name)
    numbers: dict[str, Results] = {}
    for names in by_rows.values():
        numbers |= _numbers(data, scope, outcome, values[names].dropna())
    about = {
        "text": scope.part if outcome.over == "box" else None,
        "thinned": bool(scope.subset and scope.subset.thinned and not outcome.every_row),
    }
    if outcome.over == "writers":
        about["kind"] = outcome.name
    return [scope.pair.labels() | {outcome.key: name} | numbers[name] | about for name in values]


def _numbers(
    data: Dataset, scope: Scope, outcome: Outcome, values: pd.DataFrame
) -> dict[str, Results]:
    rows, y, held = scope.data.publishable.loc[values.index], values.to_numpy(), scope.held(outcome)
    design = scope.pair.design(rows, data.columns)
    table = (
        outcome.fit(design, y, held_terms(rows, held))
        .set_axis(values.columns)
        .assign(sd=values.std())
    )
    large = all(enough(rows.loc[design.g == side, scope.people], scope.people) for side in (0, 1))
    tested = (
        table["p"].notna() & ~too_rare(scope, values) & large & _may_compare(data, scope, outcome)
    )
    table.loc[~tested, table.select_dtypes("number").columns] = np.nan

    def second(gaps: pd.DataFrame) -> list[Results | None]:
        known = tested.to_numpy() & gaps["p"].notna()
        return [
            gap if is_known else None
            for gap, is_known in zip(gaps.to_dict("records"), known, strict=True)
        ]

    if outcome.at_performance and "length" not in held:
        table["coded"] = pd.Series(len(rows), table.index, object).where(
            tested | (scope.part is None), None
        )
        table["at_length"] = second(linear_gaps(design, y, held_terms(rows, (*held, "length"))))
    if outcome.at_performance and "rating" in held:
        others = _other_ratings(data, scope)[rows.index].to_numpy()
        rest = held_terms(rows, [name for name in held if name != "rating"])
        table["at_performance"] = second(
            performance_gaps(design, y, rows["rating"].to_numpy(float), others, rest)
        )
    elif outcome.at_performance:
        table["at_performance"] = None
    return table.to_dict("index")


def _may_compare(data: Dataset, scope: Scope, outcome: Outcome) -> bool:
    """A gap in ratings and its error tell each side's mean and spread, which can give a count away."""
    if outcome.name != "rating":
        return True
    if outcome.over == "rating":
        return (scope.part, scope.pair) in open_single_ratings(data)[0]
    return open_levels(data).compares(scope.pair)


def _other_ratings(data: Dataset, scope: Scope) -> pd.Series:
    """Every comment about a person says how they perform, also those that lack this outcome."""
    rows = data.table[scope.pair.select(data.table)]
    return pd.Series(
        from_others(scope.pair.design(rows, data.columns), rows["rating"].to_numpy(float)),
        rows.index,
    )
