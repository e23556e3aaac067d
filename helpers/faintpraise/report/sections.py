"""Which findings get a section of evidence, and the number and address of each."""

from faintpraise.analysis.catalogue import findings
from faintpraise.analysis.finding import Finding, Results
from faintpraise.display.blocks import Heading, Link

_IN_THE_MANUSCRIPT = {"sizes"}


class Sections:
    def __init__(self, results: Results) -> None:
        self.findings = findings(results)
        shown = [one for name, one in self.findings.items() if name not in _IN_THE_MANUSCRIPT and one.sentences()]
        self.evidence = [one for one in shown if not one.analysis.appendix]
        self.appendix = [one for one in shown if one.analysis.appendix]
        self._numbers = {one.analysis.name: str(place) for place, one in enumerate(self.evidence, 1)}
        self._numbers |= {one.analysis.name: f"A{place}" for place, one in enumerate(self.appendix, 1)}

    def heading(self, finding: Finding) -> Heading:
        name = finding.analysis.name
        return Heading(f"{self._numbers[name]}. {finding.analysis.title}", 3, anchor=name)

    def link(self, name: str) -> Link | None:
        return Link(name, f"See\N{NO-BREAK SPACE}§{self._numbers[name]}") if name in self._numbers else None
