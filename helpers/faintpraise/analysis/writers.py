"""Do writers of different groups write differently, about the same kind of person and at the same rating?"""

from dataclasses import replace

import pandas as pd

from faintpraise.analysis.measures import MEASURE
from faintpraise.analysis.outcomes import GUIDE_WRITERS, LENGTH
from faintpraise.analysis.themes import THEME
from faintpraise.dataset import Dataset
from faintpraise.display.phrases import has_rating, listing
from faintpraise.gaps.estimate import estimate
from faintpraise.gaps.finding import Analysis, Finding
from faintpraise.gaps.outcome import Outcome, Results
from faintpraise.gaps.scopes import values_of
from faintpraise.stats.outcomes import linear_gaps


def test(data: Dataset) -> Finding:
    """Each group of five writers or more against the reference."""
    own = {
        "writers": estimate(data, ANALYSIS.outcomes),
        "writers_asked": bool(data.settings.assessor_group),
    }
    return ANALYSIS.found(data, {"audit": own})


def _themes_in_use(data: Dataset) -> pd.DataFrame:
    present = values_of(data, THEME)
    return present.loc[:, present.any()].reindex(columns=present.columns)


def _between_writers(outcome: Outcome) -> Outcome:
    """Writers keep their group, so they get no effects of their own, but errors are clustered by them."""
    return replace(
        outcome,
        over="writers",
        question="writers",
        key="outcome",
        held=("rating",) if outcome is LENGTH else ("rating", "length"),
        at_performance=False,
        fit=linear_gaps,
        advice=GUIDE_WRITERS,
        named={name: {**fields, "advice": GUIDE_WRITERS} for name, fields in outcome.named.items()},
    )


def _tested(results: Results) -> list[Results]:
    return [entry for entry in results["audit"]["writers"] if entry["p"] is not None]


def skipped(results: Results) -> str | None:
    asked_in_vain = results["audit"].get("writers_asked") and not _tested(results)
    return "two groups need five writers and five subjects each" if asked_in_vain else None


def methods(results: Results) -> str:
    if not _tested(results):
        return ""
    held = [
        *(["the rating"] if has_rating(results) else []),
        "the subject's group",
        *results["sample"]["covariates"],
    ]
    clustered = " and with errors clustered by assessor" if results["sample"]["assessors"] else ""
    return (
        f"Comments were also compared by the writer's group, adjusting for {listing(held, 20)}, and in themes and "
        f"measures for length, with no assessor effects{clustered}."
    )


ANALYSIS = Analysis(
    name="writers",
    order=57,
    title="The writer's group",
    key="audit.writers",
    outcomes=[
        _between_writers(outcome)
        for outcome in (LENGTH, replace(THEME, values=_themes_in_use), MEASURE)
    ],
    skipped=skipped,
    methods=[methods],
)
