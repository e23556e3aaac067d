"""Do writers of different groups write differently, about the same group and rating?"""

from dataclasses import replace

import pandas as pd

from faintpraise.analysis.measures import DOUBT_SHARE, MEASURE
from faintpraise.analysis.outcomes import GUIDE_WRITERS, LENGTH
from faintpraise.analysis.themes import THEME, presence
from faintpraise.dataset import Dataset
from faintpraise.findings.writers import WritersFinding
from faintpraise.gaps.estimate import estimate
from faintpraise.gaps.finding import Analysis, Finding
from faintpraise.gaps.outcome import Outcome
from faintpraise.results.estimates import Audit
from faintpraise.stats.outcomes import linear_gaps


def test(data: Dataset) -> Finding:
    """Compare each group of five writers or more with the reference.

    Args:
        data: The rows. Without the writers' group, nothing is tested.

    Returns:
        Gaps in length, themes and measures.
    """
    asked = bool(data.settings.assessor_group)
    return ANALYSIS.found(
        data, Audit(writers=estimate(data, ANALYSIS.outcomes), writers_asked=asked)
    )


def _themes_in_use(data: Dataset) -> pd.DataFrame:
    """A theme that nobody has is left untested."""
    present = presence(data)
    return present.loc[:, present.any()].reindex(columns=present.columns)


def _between_writers(outcome: Outcome, *held: str) -> Outcome:
    """Writers keep their group, so they get no effects of their own, but errors are by writer."""
    return replace(
        outcome,
        over="writers",
        question="writers",
        held=held,
        at_performance=False,
        fit=linear_gaps,
        advice=GUIDE_WRITERS,
        named={name: {**fields, "advice": GUIDE_WRITERS} for name, fields in outcome.named.items()},
    )


ANALYSIS = Analysis(
    "writers",
    order=57,
    title="The writer's group",
    key="audit.writers",
    outcomes=[
        _between_writers(LENGTH, "rating"),
        _between_writers(replace(THEME, values=_themes_in_use), "rating", "length"),
        _between_writers(MEASURE, "rating", "length"),
        _between_writers(DOUBT_SHARE, "rating", "length"),
    ],
    finding=WritersFinding,
)
