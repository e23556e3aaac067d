"""From declared outcomes to their estimates. The small-cell rule is applied here, for them all."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby

import numpy as np
import pandas as pd

from faintpraise.dataset import Dataset
from faintpraise.gaps.outcome import Outcome
from faintpraise.gaps.scopes import Scope, scopes
from faintpraise.privacy.open_ratings import open_levels, open_single_ratings
from faintpraise.results.estimates import Estimate, Interval
from faintpraise.results.record import Row
from faintpraise.small_cells import enough
from faintpraise.stats import Matrix
from faintpraise.stats.contrasts import holm
from faintpraise.stats.design import Design
from faintpraise.stats.outcomes import (
    holding_equal,
    linear_gaps,
    per_comment_and_per_word,
    performance_gaps,
)
from faintpraise.stats.presence import standing


def estimate(data: Dataset, outcomes: Sequence[Outcome]) -> list[Estimate]:
    """Compare the groups on some outcomes.

    Args:
        data: The rows.
        outcomes: The declarations.

    Returns:
        An estimate for each comparison and name, with Holm's correction within each question.
        One that too few people stand behind has no numbers. In long text, some have a `rate`.
    """
    estimates = []
    by_question: dict[object, list[Estimate]] = defaultdict(list)
    for over, some in groupby(outcomes, lambda outcome: outcome.over):
        together = list(some)
        for scope in scopes(data, over):
            for outcome in together:
                own = _in_scope(data, scope, outcome)
                if outcome.in_long_text and data.long:
                    _add_rates(own, _in_scope(data, scope, outcome.as_rate()))
                estimates += own
                by_question[outcome.question or (over, outcome.name)] += own
    for family in by_question.values():
        correct_together(family)
        if data.long:
            correct_together([one.rate or one for one in family])
    return estimates


def _add_rates(estimates: list[Estimate], rates: list[Estimate]) -> None:
    rate_of = {rate.outcome: rate for rate in rates}
    for one in estimates:
        one.rate = rate_of.get(one.outcome)


def correct_together(family: Sequence[Estimate]) -> None:
    """Correct one question's estimates, and their second estimates, and set each `standing`.

    Args:
        family: The estimates, which are changed.
    """
    correct(family)
    correct(one.at_length for one in family)
    correct(one.at_performance for one in family)
    for one in family:
        if "at_performance" in one.model_fields_set:
            one.standing = standing(one.row())


def correct(family: Iterable[Interval | None]) -> None:
    """Give each test of a family its `p_holm`.

    Args:
        family: The tests, which are changed. None is passed over.
    """
    tests = [test for test in family if test]
    corrected = holm([test.p for test in tests])
    for test, p_holm in zip(tests, corrected.tolist(), strict=True):
        test.p_holm = None if test.p is None else p_holm


def with_the_same_rows(values: pd.DataFrame) -> list[pd.DataFrame]:
    """Gather the columns that can share one model.

    Args:
        values: A column for each of an outcome's names, with NaN where a row lacks it.

    Returns:
        A table without NaN for each set of columns that have the same rows.
    """
    by_rows = defaultdict(list)
    for name, column in values.items():
        by_rows[column.isna().to_numpy().tobytes()].append(name)
    return [values[names].dropna() for names in by_rows.values()]


def _in_scope(data: Dataset, scope: Scope, outcome: Outcome) -> list[Estimate]:
    values = scope.values(outcome)
    compared = scope.pair.select(scope.data.publishable.loc[values.index])
    values = values[compared].astype(float)

    numbers: dict[str, Row] = {}
    for some in with_the_same_rows(values):
        numbers |= _fitted(data, scope, outcome, some).to_dict("index")

    about = scope.pair.labels() | {
        "text": scope.part if outcome.over == "box" else None,
        "thinned": bool(scope.subset and scope.subset.thinned and not outcome.every_row),
    }
    if outcome.over == "writers":
        about["kind"] = outcome.name
    return [Estimate(outcome=name, **about, **numbers[name]) for name in values]


def _fitted(data: Dataset, scope: Scope, outcome: Outcome, values: pd.DataFrame) -> pd.DataFrame:
    """A row of numbers for each column of `values`."""
    design = scope.design(values.index)
    held = scope.held(outcome)
    numbers = values.to_numpy()
    table = outcome.fit(holding_equal(design, held), numbers).set_axis(values.columns)
    if outcome.at_any_length:
        free = holding_equal(design, [name for name in held if name != "length"])
        table = _at_any_length(table, free, numbers)
    table["sd"] = values.std()

    large = all(enough(design.rows.loc[side, scope.people], scope.people) for side in design.sides)
    tested = table["p"].notna() & ~scope.too_rare(values)
    tested &= large and _may_compare(data, scope, outcome)
    table.loc[~tested, table.select_dtypes("number").columns] = np.nan
    if not outcome.at_performance:
        return table

    if "length" not in held:
        at_length = linear_gaps(holding_equal(design, [*held, "length"]), numbers)
        table["at_length"] = _where_tested(at_length, tested)
        table["coded"] = pd.Series(design.n, table.index, object).where(tested | (not scope.part))
    whole = scope.pair.design(data.table, data.columns)
    table["at_performance"] = _where_tested(performance_gaps(design, numbers, held, whole), tested)
    return table


def _at_any_length(gaps: pd.DataFrame, design: Design, numbers: Matrix) -> pd.DataFrame:
    """Widen each interval, so that a gap shows only if it does both per comment and per word.

    A longer group's further words may add nothing to an outcome, or add to it in proportion. How
    it grows with length within each group cannot tell which. A rate is per word already.
    """
    if not design.testable:
        return gaps
    length = design.numbers("length")
    for outcomes in per_comment_and_per_word(numbers, length, is_rate="mean" in gaps):
        bound = linear_gaps(design, outcomes).set_axis(gaps.index)
        same_way = gaps["gap"] * bound["gap"] > 0
        gaps = gaps.assign(
            low=np.minimum(gaps["low"], bound["low"]),
            high=np.maximum(gaps["high"], bound["high"]),
            p=np.maximum(gaps["p"], bound["p"].where(same_way, 1)),
        )
    return gaps


def _where_tested(second: pd.DataFrame, tested: pd.Series) -> pd.Series:
    """Each row of a second estimate, or NaN where it or the first could not be made."""
    rows = pd.Series(second.to_dict("records"), tested.index)
    return rows.where(tested & second["p"].notna().to_numpy())


def _may_compare(data: Dataset, scope: Scope, outcome: Outcome) -> bool:
    """A gap in ratings and its error tell each side's mean and spread, and with them a count."""
    if outcome.name != "rating":
        return True
    if outcome.over == "rating":
        return (scope.part, scope.pair) in open_single_ratings(data).tested
    return open_levels(data).compares(scope.pair)
