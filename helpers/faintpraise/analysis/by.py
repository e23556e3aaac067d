"""Does a gap differ by site, specialty or year? No level is judged by its own interval."""

from collections.abc import Iterable, Iterator
from itertools import chain

import pandas as pd

from faintpraise.analysis import declared
from faintpraise.analysis.mismatch import answered
from faintpraise.dataset import Dataset
from faintpraise.display.phrases import below
from faintpraise.findings.by import ByFinding
from faintpraise.gaps.estimate import correct
from faintpraise.gaps.finding import Analysis, Finding
from faintpraise.gaps.judge import judge
from faintpraise.gaps.outcome import Outcome
from faintpraise.gaps.scopes import Scope
from faintpraise.privacy.open_ratings import open_places
from faintpraise.privacy.subsets import subsets, with_empty_comments
from faintpraise.results.estimates import Audit, Estimate
from faintpraise.results.record import Row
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
    tests = list(_every_test(data))
    # The mismatches are one family, and all else another. Tests of levels and trends share theirs.
    for of_the_mismatch in (True, False):
        family = [one for one in tests if (one.kind == "mismatch") == of_the_mismatch]
        correct([*family, *(one.trend for one in family)])
    for one in tests:
        if not below(one.p_holm):
            one.stands_out = []

    finding = ANALYSIS.found(data, Audit(by=tests))
    finding.every_gap = judge(finding.results, declared.outcomes(), whole_page=False)
    return finding


def _every_test(data: Dataset) -> Iterator[Estimate]:
    chosen = subsets(data, "by")
    if not chosen:
        return
    outcomes = chain.from_iterable(declared.outcomes().values())
    split = [outcome for outcome in outcomes if outcome.by_level and not outcome.over]
    for subset, with_empty in zip(chosen, with_empty_comments(data, chosen), strict=True):
        pair = subset.pair
        assert pair
        about = pair.labels() | {"by": subset.name, "thinned": subset.thinned}
        scored = answered(data, pair)
        if scored:
            numbers = Levels(scored.design, subset.levels).mismatch(scored)
            yield Estimate(**about, outcome="mismatch", kind="mismatch", **numbers)
        for outcome in split:
            labels = with_empty if outcome.every_row else subset.levels
            for name, numbers in _of_an_outcome(Scope(data, pair), outcome, subset.name, labels):
                yield Estimate(**about, outcome=name, kind=outcome.name, **numbers)


def _of_an_outcome(
    scope: Scope, outcome: Outcome, option: str, labels: pd.Series
) -> Iterable[tuple[str, Row]]:
    """Each of the outcome's names, with its test."""
    # An outcome that some comments lack is not split: its levels' rows would be in no ledger.
    values = scope.values(outcome).dropna(axis=1)
    if values.empty:
        return []
    design = scope.design(values.index)
    values = values.loc[design.rows.index].astype(float)
    # What never varies is not compared.
    values.loc[:, scope.too_rare(values)] = 0

    only = open_places(scope.data).levels[option, scope.pair] if outcome.name == "rating" else None
    levels = Levels(holding_equal(design, outcome.held, with_rating=False), labels, only)
    ratings = design.numbers("rating") if "rating" in scope.held(outcome) else None
    return zip(values, levels.gaps(values.to_numpy(), ratings), strict=True)


ANALYSIS = Analysis(
    "by", order=56, title="Differences by place or time", key="audit.by", finding=ByFinding
)
