"""Where release 0.1's notebooks look for these."""

from faintpraise.analysis import theme_shares as _theme_shares
from faintpraise.analysis.bounds import ruled_out
from faintpraise.analysis.mismatch import verdicts
from faintpraise.analysis.model import summary as model_quality
from faintpraise.analysis.outcomes import rating_gaps
from faintpraise.analysis.residuals import against_audit as paper_against_audit
from faintpraise.analysis.themes import summary as _themes
from faintpraise.analysis.words import summary as _words
from faintpraise.report.document import headline


def themes(results: dict) -> str:
    return " ".join(_themes(results))


def paper_themes_against_audit(results: dict) -> str:
    return f"{_theme_shares.against_audit(results)} {_theme_shares.by_assessor(results)}".strip()


def words(results: dict) -> str:
    return " ".join(_words(results))
