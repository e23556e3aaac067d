"""The audit's verdicts and the paper's tests of ratings, predictions and residuals."""

from typing import TYPE_CHECKING, Any

from faintpraise.analysis import describe, records
from faintpraise.stats import paper
from faintpraise.stats.audit import audit
from faintpraise.stats.outcomes import assessor_interactions, outcome_gap, outcome_table

if TYPE_CHECKING:
    from faintpraise.study import Study


def verdicts(study: "Study") -> dict[str, Any]:
    leakage = study.results.get("leakage") or describe.leakage(study)["leakage"]
    found = audit(study.scored, study.pairs, study.columns, "prediction", [one["auc_after"] for one in leakage])
    return {"leakage": leakage, "audit": {"comparisons": [one.to_dict() for one in found]}}


def outcomes(study: "Study") -> dict[str, Any]:
    """Gaps in the rating, in length and empty comments at the same rating, and by the assessor's group."""
    entries = []
    for pair in study.pairs:
        entries.append(outcome_gap(study.table, pair, study.columns, "rating", same_rating=False))
        entries.append(outcome_gap(study.table, pair, study.columns, "length", same_rating=True))
        entries.append(outcome_gap(study.rated, pair, study.columns, "empty_comment", same_rating=True))
        if study.settings.assessor_group:
            entries += assessor_interactions(study.scored, pair, study.columns, "prediction", "assessor_group")
    return {"audit": {"outcomes": records(outcome_table(entries))}}


def paper_tests(study: "Study") -> dict[str, Any]:
    """Ratings are tested on all rows, and predictions and residuals on held-out rows."""
    table, pair = study.scored, study.pairs[0]
    found = {name: paper.t_test(table, name, pair, ["subject"]) for name in ("rating", "prediction", "residual")}
    people = ["subject", *filter(None, [study.columns.assessor])]
    cells = None
    if study.settings.assessor_group:
        cells = {name: paper.cell_tests(table, name, pair, "assessor_group", people) for name in ("rating", "residual")}
    return {"paper": pair.labels() | found | {"cells": cells}}
