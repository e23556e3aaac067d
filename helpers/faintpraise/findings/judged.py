"""A study whose gaps have been judged. The whole report is made from one of these."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from faintpraise.display.blocks import Link
from faintpraise.gaps.finding import Finding
from faintpraise.gaps.gap import Gap
from faintpraise.gaps.tables import gap_table
from faintpraise.results import Results


@dataclass(frozen=True, repr=False)
class Judged:
    """The numbers, every gap with its state, and what each analysis has to say.

    Attributes:
        findings: By name, in the report's order: one for each analysis that has been run.
    """

    results: Results
    gaps: list[Gap]
    findings: dict[str, Finding]

    @property
    def table(self) -> pd.DataFrame:
        """The table of gaps: a row for each, with its state."""
        return gap_table(self.gaps)

    @cached_property
    def evidence(self) -> dict[str, Finding]:
        """The findings that have a section before the appendix, by its number."""
        return self._sections(appendix=False)

    @cached_property
    def appendix(self) -> dict[str, Finding]:
        """Those that have one in the appendix."""
        return self._sections(appendix=True)

    def link(self, name: str) -> Link | None:
        """Point to a section.

        Args:
            name: Its analysis's name.

        Returns:
            Such as "§3", or None if the analysis has no section.
        """
        for number, finding in (self.evidence | self.appendix).items():
            if finding.analysis.name == name:
                return Link(name, f"§{number}")
        return None

    def _sections(self, *, appendix: bool) -> dict[str, Finding]:
        shown = [
            finding
            for finding in self.findings.values()
            if finding.analysis.appendix == appendix and finding.has_section()
        ]
        letter = "A" if appendix else ""
        return {f"{letter}{place}": finding for place, finding in enumerate(shown, 1)}
