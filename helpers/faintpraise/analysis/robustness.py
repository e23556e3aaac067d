"""Does each gap survive when an unused column is held equal, or the busiest writer is left out?"""

from collections import defaultdict
from typing import NamedTuple

import pandas as pd

from faintpraise.analysis import declared
from faintpraise.dataset import Dataset
from faintpraise.findings.robustness import RobustnessFinding
from faintpraise.gaps.collect import collect
from faintpraise.gaps.finding import Analysis, Finding, about, joined
from faintpraise.gaps.gap import Gap
from faintpraise.gaps.judge import judge
from faintpraise.gaps.outcome import SHARE, WORDS
from faintpraise.gaps.scopes import behind
from faintpraise.gaps.tables import ENDS
from faintpraise.reading import decisions
from faintpraise.reading.candidates import candidates
from faintpraise.results import Results, file
from faintpraise.results.estimates import Audit, Challenge
from faintpraise.results.record import Row
from faintpraise.stats.answer import Scored
from faintpraise.stats.challenges import changes
from faintpraise.stats.clustered import Singular
from faintpraise.stats.contrasts import Contrast
from faintpraise.stats.design import Design
from faintpraise.stats.outcomes import holding_equal, linear_gaps

_UNITS = {SHARE: "share", WORDS: "words"}


class _Model(NamedTuple):
    """Gaps that have all of these in common are estimated together. The mismatch has no `rows`."""

    data: Dataset
    pair: Contrast
    held: tuple[str, ...] = ()
    rows: tuple[int, ...] = ()


def test(data: Dataset, results: Results | file.Json | None = None) -> Finding:
    """Estimate the answer, and each gap that differs, again with one change at a time.

    Args:
        data: The rows, with the table's unused columns.
        results: Those that hold the gaps. Without the main ones, the analyses are run first.

    Returns:
        A challenge for each gap and change.
    """
    results = file.from_json(results or {})
    if not (results.has("audit.comparisons") or results.has("audit.outcomes")):
        results = joined(declared.test_each(data))
    results |= about(data)
    settings = data.settings
    left_out = [*settings.ignore, *settings.adjust, *decisions.columns(settings)]
    columns = candidates(data.others, data.publishable["subject"], left_out, settings.places)

    challenges = []
    for model, values in _by_model(data, collect(results, declared.outcomes())).items():
        gaps = list(values)
        outcomes = pd.concat(values.values(), axis=1)
        tried = changes(
            model.data.publishable, outcomes.index, model.pair, model.data.columns, columns
        )
        for change, design in tried:
            after = _estimated(gaps[0], design, outcomes, model.held)
            challenges += [_challenge(*both, change) for both in zip(gaps, after, strict=True)]

    own = Audit(robustness=challenges, candidates=list(columns))
    finding = ANALYSIS.found(data, own, beside=results)
    finding.every_gap = judge(finding.results, declared.outcomes())
    return finding


def _by_model(data: Dataset, gaps: list[Gap]) -> dict[_Model, dict[Gap, pd.Series]]:
    """The values of the answer, whatever it was, and of the gaps that differ."""
    models: dict[_Model, dict[Gap, pd.Series]] = defaultdict(dict)
    for gap in gaps:
        if gap.is_answer:
            if gap.gap and gap.basis:
                models[_Model(data, gap.pair)][gap] = data.predicted["prediction"].dropna()
            continue
        found = behind(gap, data) if gap.differs and not gap.where else None
        if found:
            scope, values = found
            # A decision has a row for each person.
            own = scope.data if gap.kind == "decisions" else data
            held = scope.held(gap.declared) if gap.adjusted else ()
            models[_Model(own, gap.pair, held, tuple(values.index))][gap] = values
    return models


def _estimated(
    gap: Gap, design: Design | None, outcomes: pd.DataFrame, held: tuple[str, ...]
) -> list[Row]:
    """Each column's gap, low and high, by the same model as `gap`. They are None if that fails."""
    failed = [dict.fromkeys(ENDS)] * outcomes.shape[1]
    if not design:
        return failed
    values = outcomes.loc[design.rows.index].to_numpy(float)
    if not gap.is_answer:
        ends = linear_gaps(holding_equal(design, held), values)[ENDS]
        return failed if ends.isna().any(axis=None) else ends.to_dict("records")
    try:
        scored = Scored(design, design.numbers("rating"), values[:, 0], gap.probe_auc)
        answer = scored.bracket(gap.basis)
    except Singular:
        return failed
    return [dict(zip(ENDS, [answer.gap, *answer.interval()], strict=True))]


def _challenge(gap: Gap, after: Row, change: Row) -> Challenge:
    unit = _UNITS.get(gap.declared.unit, "points")
    about = gap.named() | {"finding": gap.differs, "unit": unit, "before": gap.gap}
    challenge = Challenge(**about, **change, **after)
    return challenge.model_copy(update={"explains": gap.differs and challenge.takes_most})


ANALYSIS = Analysis(
    "robustness",
    order=58,
    title="Other explanations",
    key="audit.robustness",
    finding=RobustnessFinding,
)
