"""Run every analysis of gaps, and judge what they found."""

from collections.abc import Collection

import pandas as pd

from faintpraise.analysis import by, declared, mismatch, robustness, sizes
from faintpraise.dataset import Dataset
from faintpraise.findings.judged import Judged
from faintpraise.gaps import judge as rules
from faintpraise.gaps.finding import Finding, joined
from faintpraise.gaps.tables import gap_table
from faintpraise.results import Results


def every_gap(data: Dataset) -> pd.DataFrame:
    """Run every analysis that applies, and judge the gaps as the report's first page does.

    Args:
        data: The rows, with their predictions and measures if they are to be tested.

    Returns:
        The table of gaps: a row for each, challenged and corrected.
    """
    challenged = robustness.test(data, joined(test_all(data)))
    return gap_table(challenged.every_gap)


def test_all(data: Dataset, but: Collection[str] = ()) -> list[Finding]:
    """Compare the groups on every declared outcome, and at every level of --by.

    Args:
        data: The rows.
        but: The names of analyses to leave out.

    Returns:
        A finding for each of the others.
    """
    findings = declared.test_each(data, but)
    return findings if "by" in but else [*findings, by.test(data)]


def judge(results: Results, data: Dataset | None = None) -> Judged:
    """Give every gap its state, once, for all that is said of it afterwards.

    Args:
        results: Whatever has been found, in this run or in a stored one.
        data: The rows, if the findings are to say what they rest on and to draw them.

    Returns:
        The gaps, and a finding for each analysis whose numbers are in the results.
    """
    gaps = rules.judge(results, declared.outcomes())
    analyses = [module.ANALYSIS for module in (*declared.modules(), by, robustness, sizes)]
    analyses.append(mismatch.BOUNDS)
    findings = {
        analysis.name: analysis.finding(analysis, results, gaps, data)
        for analysis in sorted(analyses, key=lambda analysis: analysis.order)
        if results.has(analysis.key)
    }
    return Judged(results, gaps, findings)
