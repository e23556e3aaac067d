"""What the first release's notebooks say."""

from faintpraise.analysis import theme_shares
from faintpraise.analysis.bounds import ruled_out
from faintpraise.analysis.model import summary as model_quality
from faintpraise.analysis.residuals import against_audit as paper_against_audit
from faintpraise.gaps import wording
from faintpraise.gaps.catalogue import findings
from faintpraise.report.document import headline


def verdicts(results: dict) -> list:
    finding = findings(results)["mismatch"]
    return wording.sentences(finding.gaps, results) or finding.remarks()


def rating_gaps(results: dict) -> str:
    gaps = [gap for gap in findings(results)["outcomes"].gaps if gap.outcome == "rating"]
    return " ".join(map(repr, wording.sentences(gaps, results)))


def themes(results: dict) -> str:
    return " ".join(map(repr, findings(results)["themes"].sentences()))


def words(results: dict) -> str:
    return " ".join(map(repr, findings(results)["words"].sentences()))


def paper_themes_against_audit(results: dict) -> str:
    return f"{theme_shares.against_audit(results)} {theme_shares.by_assessor(results)}".strip()
