"""Where release 0.1's notebooks look for these."""

from faintpraise.analysis import agreement as _agreement
from faintpraise.analysis.leakage import by_comparison as leakage
from faintpraise.analysis.mismatch import estimates
from faintpraise.analysis.outcomes import by_outcome as outcomes
from faintpraise.analysis.residuals import tables as paper_tests
from faintpraise.analysis.sample import by_group as sample
from faintpraise.analysis.sample import exclusions
from faintpraise.analysis.theme_shares import tables as paper_themes
from faintpraise.analysis.themes import by_theme as themes
from faintpraise.analysis.themes import theme_words


def agreement(results: dict) -> list:
    return [_agreement.summary(results), *_agreement.tables(results)]
