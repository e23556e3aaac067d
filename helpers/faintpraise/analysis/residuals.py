"""The paper's tests of ratings, predictions and residuals."""

from faintpraise.dataset import Dataset
from faintpraise.findings.residuals import TESTED, ResidualsFinding
from faintpraise.gaps.finding import Analysis, Finding
from faintpraise.privacy.open_ratings import open_details, open_levels
from faintpraise.results import Results
from faintpraise.results.record import Row
from faintpraise.results.study import Paper
from faintpraise.stats import paper


def test(data: Dataset, beside: Finding | None = None) -> Finding:
    """Test the first comparison as Liu et al. (2022) did.

    Args:
        data: Rows that a model has scored.
        beside: The mismatch's finding, to say whether the two agree.

    Returns:
        Three t-tests, Tukey's pairs where writers have a group, and the paper's Figure 3.

    Raises:
        NotStored: If the rows have a rating and no predictions.
    """
    tests: Row = dict.fromkeys([*TESTED, "cells"])
    if data.has_rating:
        tests |= {name: _t_test(data, name) for name in TESTED}
        if data.settings.assessor_group:
            tests["cells"] = _cell_tests(data)
    own = Results(paper=Paper(**data.pairs[0].labels(), **tests))
    return ANALYSIS.found(data, own, beside.own if beside else None)


def _t_test(data: Dataset, column: str) -> Row:
    """If the rating's test is withheld, so are the other two, which add up to it."""
    pair = data.pairs[0]
    test = paper.t_test(data.predicted, column, pair)
    return test if open_levels(data).compares(pair) else {"difference": None, "p": None}


def _cell_tests(data: Dataset) -> Row:
    cells = {
        column: paper.cell_tests(data.table, column, data.pairs[0], data.columns.people)
        for column in ("rating", "residual")
    }
    if cells["rating"]["pairs"] and not open_details(data).papers_cells:
        cells["rating"] = paper.withheld(cells["rating"])
    return cells


ANALYSIS = Analysis(
    "residuals",
    order=80,
    title="The paper's tests of residuals",
    key="paper.residual",
    finding=ResidualsFinding,
    appendix=True,
)
