"""Can this study's answer be trusted, and what could it have missed? Both are tried on its rows."""

from dataclasses import asdict

from faintpraise.analysis.mismatch import comparisons_of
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
    answers = comparisons_of(data) if data.has_rating else {}
    tested = {
        pair: data.table[pair.select(data.table)].dropna(subset="prediction")
        for pair, answer in answers.items()
        if answer.p is not None
    }
    trials = trials_for(sum(map(len, tested.values())))

    checks = []
    for pair, answer in answers.items():
        outcome, people = Checks(), None
        if pair in tested:
            rows = tested[pair]
            design = pair.design(rows, data.columns)
            ratings, predictions = rows[["rating", "prediction"]].to_numpy(float).T
            seed = data.settings.seed
            outcome = check(
                design, ratings, predictions, answer.probe_auc, trials, seed, len(tested)
            )
            people = rows["subject"].nunique()
        checks.append(Check(**pair.labels(), **asdict(outcome), people=people))
    return ANALYSIS.found(data, Audit(checks=checks))


ANALYSIS = Analysis(
    "checks",
    order=25,
    title="What could have been missed",
    key="audit.checks",
    finding=ChecksFinding,
)
