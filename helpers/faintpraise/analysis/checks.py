"""Can this study's answer be trusted, and what could it have missed? Both are tried on its rows."""

from dataclasses import asdict

from faintpraise.analysis.mismatch import answered, comparisons_of
from faintpraise.dataset import Dataset
from faintpraise.findings.checks import ChecksFinding
from faintpraise.gaps.finding import Analysis, Finding
from faintpraise.results.estimates import Audit, Check
from faintpraise.stats.checks import Checks, check, trials_for


def test(data: Dataset) -> Finding:
    """Deal the groups out at random, and plant penalties, without refitting the model.

    Args:
        data: Rows that a model has scored.

    Returns:
        For each comparison, its rate of false mismatches and the size that it can detect.

    Raises:
        NotStored: If the rows have a rating and no predictions.
    """
    pairs = comparisons_of(data) if data.has_rating else {}
    compared = {pair: answered(data, pair) for pair in pairs}
    sizes = [scored.design.n for scored in compared.values() if scored]

    checks = []
    for pair, scored in compared.items():
        outcome = Checks()
        people = None
        if scored:
            outcome = check(scored, trials_for(sum(sizes)), data.settings.seed, len(sizes))
            people = scored.design.rows["subject"].nunique()
        checks.append(Check(**pair.labels(), **asdict(outcome), people=people))
    return ANALYSIS.found(data, Audit(checks=checks))


ANALYSIS = Analysis(
    "checks",
    order=25,
    title="What could have been missed",
    key="audit.checks",
    finding=ChecksFinding,
)
