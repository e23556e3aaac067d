"""A study whose gaps have been judged. The whole report is made from one of these."""

from collections import Counter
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
    def numbers(self) -> dict[str, str]:
        """The number of each finding that has a section: "3", or in the appendix "A1"."""
        numbers = {}
        used: Counter[str] = Counter()
        for name, finding in self.findings.items():
            if finding.has_section():
                letter = "A" if finding.analysis.appendix else ""
                used[letter] += 1
                numbers[name] = f"{letter}{used[letter]}"
        return numbers

    def link(self, name: str) -> Link | None:
        """Point to a section.

        Args:
            name: Its analysis's name.

        Returns:
            Such as "§3", or None if the analysis has no section.
        """
        return Link(name, f"§{self.numbers[name]}") if name in self.numbers else None
