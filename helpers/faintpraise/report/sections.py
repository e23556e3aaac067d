"""Which findings get a section of evidence, and the number and address of each."""

from faintpraise.display.blocks import Heading, Link
from faintpraise.gaps import catalogue
from faintpraise.gaps.finding import Finding
from faintpraise.gaps.gap import Gap
from faintpraise.gaps.outcome import Results


class Sections:
    def __init__(self, results: Results) -> None:
        self.results, self.findings, self.gaps = results, catalogue.findings(results), catalogue.gaps_in(results)
        shown = [finding for finding in self.findings.values() if _has_content(finding)]
        self.evidence = [finding for finding in shown if not finding.analysis.appendix]
        self.appendix = [finding for finding in shown if finding.analysis.appendix]
        self._numbers = {finding.analysis.name: str(place) for place, finding in enumerate(self.evidence, 1)}
        self._numbers |= {finding.analysis.name: f"A{place}" for place, finding in enumerate(self.appendix, 1)}

    def heading(self, finding: Finding) -> Heading:
        name = finding.analysis.name
        return Heading(f"{self._numbers[name]}. {finding.analysis.title}", 3, anchor=name)

    def link(self, name: str) -> Link | None:
        return Link(name, f"§{self._numbers[name]}") if name in self._numbers else None

    def link_to(self, gap: Gap) -> Link | None:
        return self.link(next(name for name, finding in self.findings.items() if finding.analysis.kind == gap.kind))


def _has_content(finding: Finding) -> bool:
    """What was not tested is said on the first page, and the sizes are in Table 2."""
    analysis = finding.analysis
    if analysis.name == "sizes" or analysis.skipped(finding.results):
        return False
    if analysis.name in ("mismatch", "agreement") and not analysis.numbers(finding.results):
        return False
    return bool(finding.tested or finding.remarks())
