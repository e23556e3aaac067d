"""Does a gap differ by site, specialty or year? No level is judged by its own interval."""

from collections.abc import Iterator
from itertools import chain

import pandas as pd

from faintpraise.analysis import declared
from faintpraise.analysis.mismatch import comparisons_of
from faintpraise.dataset import Dataset
from faintpraise.display.phrases import below
from faintpraise.findings.by import ByFinding
from faintpraise.gaps.estimate import correct
from faintpraise.gaps.finding import Analysis, Finding
from faintpraise.gaps.judge import judge
from faintpraise.gaps.outcome import Outcome
from faintpraise.gaps.scopes import Scope, values_of
from faintpraise.privacy.open_ratings import open_places
from faintpraise.privacy.subsets import subsets, with_empty_comments
from faintpraise.results.estimates import Audit, Estimate
from faintpraise.results.record import Row
from faintpraise.stats.contrasts import Contrast
from faintpraise.stats.levels import Levels
from faintpraise.stats.outcomes import held_terms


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
        rows = list(_of_the_mismatch(data, pair, subset.levels))
        for outcome in split:
            labels = with_empty if outcome.every_row else subset.levels
            rows += _of_an_outcome(data, pair, outcome, subset.name, labels)
        for row in rows:
            yield Estimate(**pair.labels(), by=subset.name, **row, thinned=subset.thinned)


def _of_the_mismatch(data: Dataset, pair: Contrast, labels: pd.Series) -> Iterator[Row]:
    if not (data.has_rating and "prediction" in data.rows):
        return
    whole = comparisons_of(data)[pair]
    if whole.answer.gap is not None:
        rows = data.table[pair.select(data.table)].dropna(subset="prediction")
        levels = Levels(pair.design(rows, data.columns), labels.reindex(rows.index))
        ratings, predictions = rows[["rating", "prediction"]].to_numpy(float).T
        numbers = levels.mismatch(ratings, predictions, whole.probe_auc)
        yield {"outcome": "mismatch", "kind": "mismatch"} | numbers


def _of_an_outcome(
    data: Dataset, pair: Contrast, outcome: Outcome, option: str, labels: pd.Series
) -> Iterator[Row]:
    # An outcome that some comments lack is not split: its levels' rows would be in no ledger.
    values = values_of(data, outcome).dropna(axis=1)
    if values.empty:
        return
    rows = data.publishable.loc[values.index]
    rows = rows[pair.select(rows)]
    values = values.loc[rows.index].astype(float)
    # What never varies is not compared.
    values.loc[:, Scope(data, pair).too_rare(values)] = 0

    controls = held_terms(rows, [name for name in outcome.held if name != "rating"])
    design = pair.design(rows, data.columns).holding(*controls)
    levels = Levels(design, labels.reindex(rows.index))
    if outcome.name == "rating":
        levels.test_only(open_places(data)[0][option, pair])
    at_rating = data.has_rating and "rating" in outcome.held
    ratings = rows["rating"].to_numpy(float) if at_rating else None
    for name, numbers in zip(values, levels.gaps(values.to_numpy(), ratings), strict=True):
        yield {"outcome": name, "kind": outcome.name} | numbers


ANALYSIS = Analysis(
    "by", order=56, title="Differences by place or time", key="audit.by", finding=ByFinding
)
