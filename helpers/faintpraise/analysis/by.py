"""Does a gap differ by site, specialty or year? No level is judged by its own interval."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, product

import pandas as pd

from faintpraise.analysis import declared
from faintpraise.analysis.mismatch import MISMATCH, answered
from faintpraise.dataset import Dataset
from faintpraise.display.phrases import below
from faintpraise.findings.by import ByFinding
from faintpraise.gaps.collect import question_of_levels
from faintpraise.gaps.estimate import correct, with_the_same_rows
from faintpraise.gaps.finding import Analysis, Finding
from faintpraise.gaps.judge import judge
from faintpraise.gaps.outcome import Outcome
from faintpraise.gaps.scopes import Scope
from faintpraise.privacy.open_ratings import open_places
from faintpraise.privacy.subsets import Subset, on_other_rows, subsets
from faintpraise.results.estimates import Audit, Estimate, Interval
from faintpraise.results.record import Row
from faintpraise.stats.contrasts import by_size
from faintpraise.stats.design import Design
from faintpraise.stats.levels import Levels
from faintpraise.stats.outcomes import holding_equal


def test(data: Dataset) -> Finding:
    """Split each gap by the options given to --by.

    Args:
        data: The rows.

    Returns:
        For each comparison, option and outcome: the gap at each level, and one test of whether
        those differ.
    """
    outcomes = chain.from_iterable(declared.outcomes().values())
    tests = split(data, [outcome for outcome in outcomes if not outcome.over])
    finding = ANALYSIS.found(data, Audit(by=tests))
    finding.every_gap = judge(finding.results, declared.outcomes(), whole_page=False)
    return finding


def split(data: Dataset, outcomes: Sequence[Outcome]) -> list[Estimate]:
    """Test whether the gaps in some outcomes differ between the levels of each --by option.

    Args:
        data: The rows.
        outcomes: The declarations.

    Returns:
        A test for each comparison, option and name, with Holm's correction within each question.
    """
    tests = []
    families: dict[str, list[Interval | None]] = defaultdict(list)
    for subset, outcome in product(subsets(data, "by"), outcomes):
        estimator = _of_the_mismatch if outcome is MISMATCH else _of_an_outcome
        for one in estimator(data, outcome, subset):
            # Most of a large dictionary's themes are too rare, and would only fill the tables.
            if outcome.main or one.p is not None:
                tests.append(one)
                families[question_of_levels(outcome)] += [one, one.trend]

    for family in families.values():
        correct(family)
    for one in tests:
        if not below(one.p_holm):
            one.stands_out = []
    return tests


def _of_the_mismatch(data: Dataset, outcome: Outcome, subset: Subset) -> Iterator[Estimate]:
    assert subset.pair
    scored = answered(data, subset.pair)
    if scored:
        numbers = Levels(scored.design, subset.levels).mismatch(scored)
        yield _estimate(subset, outcome, outcome.name, numbers)


def _of_an_outcome(data: Dataset, outcome: Outcome, subset: Subset) -> Iterator[Estimate]:
    """A test for each of the outcome's names."""
    assert subset.pair
    if not outcome.by_level:
        return
    scope = Scope(data, subset.pair)
    is_rate = bool(outcome.in_long_text) and data.long
    if is_rate:
        outcome = outcome.as_rate()

    for values in with_the_same_rows(scope.values(outcome)):
        own = subset
        design = scope.design(values.index)
        if not design.n:
            continue
        if outcome.every_row or len(values) < len(data.table):
            own = on_other_rows(data, subset, values.index)
        values = values.loc[design.rows.index].astype(float)

        levels = Levels(holding_equal(design, outcome.held, with_rating=False), own.levels)
        any_length = None
        if outcome.at_any_length:
            but_length = [name for name in scope.held(outcome) if name != "length"]
            any_length = Levels(holding_equal(design, but_length), own.levels)
        ratings = design.numbers("rating") if "rating" in scope.held(outcome) else None
        only = _open_levels(scope, outcome, own, values, design)
        tests = levels.gaps(values.to_numpy(), ratings, only, any_length, is_rate=is_rate)

        for name, numbers in zip(values, tests, strict=True):
            if is_rate and numbers["p"] is not None:
                numbers["mean"] = values[name].mean()
            yield _estimate(own, outcome, name, numbers)


def _open_levels(
    scope: Scope, outcome: Outcome, subset: Subset, values: pd.DataFrame, design: Design
) -> list[Collection[str]]:
    """For each column of `values`, the levels whose gap may be published."""
    data = scope.data
    if outcome.cases:
        values = values.where(outcome.cases(data), 0)

    chosen: list[Collection[str]]
    if outcome.name == "rating":
        chosen = [open_places(data).levels[subset.name, scope.pair]]
    else:
        is_plain = not (scope.held(outcome) or data.columns.adjust or design.assessor_effects)
        chosen = _common_enough(scope, values, subset.levels, is_plain=is_plain)
    return [() if rare else some for some, rare in zip(chosen, scope.too_rare(values), strict=True)]


def _common_enough(
    scope: Scope, values: pd.DataFrame, labels: pd.Series, *, is_plain: bool
) -> list[Collection[str]]:
    """For each column, the levels whose gap would not be about one to four people who have it.

    With nothing held equal, a gap is a plain difference of shares. The whole, less the levels that
    are shown, then gives the cases in the other rows. So the smallest levels go too, until those
    are none or enough.
    """
    labels = labels.reindex(values.index)
    rare = {level: scope.too_rare(values[labels == level]) for level in by_size(labels)}
    chosen: list[Collection[str]] = []
    for name in values:
        shown = [level for level in rare if not rare[level][name]]
        while is_plain and shown and scope.too_rare(values.loc[~labels.isin(shown), [name]]).item():
            shown.pop()
        chosen.append(shown)
    return chosen


def _estimate(subset: Subset, outcome: Outcome, name: str, numbers: Row) -> Estimate:
    assert subset.pair
    about = subset.pair.labels() | {"by": subset.name, "thinned": subset.thinned}
    return Estimate(**about, outcome=name, kind=outcome.name, **numbers)


ANALYSIS = Analysis(
    "by", order=56, title="Differences by place or time", key="audit.by", finding=ByFinding
)
