"""What the first release's notebooks tabulate."""

from faintpraise.analysis import agreement as _agreement
from faintpraise.analysis import bounds
from faintpraise.analysis.leakage import by_comparison as leakage
from faintpraise.analysis.residuals import tables as paper_tests
from faintpraise.analysis.sample import exclusions
from faintpraise.analysis.theme_shares import tables as paper_themes
from faintpraise.analysis.themes import theme_words
from faintpraise.display.blocks import Table
from faintpraise.gaps.catalogue import findings
from faintpraise.gaps.tables import table
from faintpraise.report.table_one import tables as sample


def agreement(results: dict) -> list:
    return [_agreement.summary(results), *_agreement.tables(results)]


def estimates(results: dict) -> list:
    return list(filter(None, [table(findings(results)["mismatch"].gaps, "The answers"), bounds.by_comparison(results)]))


def outcomes(results: dict) -> Table:
    return table(findings(results)["outcomes"].tested, "Other gaps")


def themes(results: dict) -> list:
    return [table(findings(results)["themes"].tested, "Themes")]
