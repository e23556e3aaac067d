"""What a study has found so far: the value that `analyse`, `judge` and `report` pass on."""

from collections.abc import Mapping

import pandas as pd

from faintpraise.analysis.sample import describe
from faintpraise.dataset import Dataset
from faintpraise.gaps import catalogue
from faintpraise.gaps.finding import Finding, Results, merged

RESULTS_FORMAT = 1


class Findings(dict[str, Finding]):
    """Findings by name, on top of any that earlier steps stored.

    Attributes:
        earlier: The part of results.json that was there before these findings.
    """

    def __init__(self, earlier: Results, findings: Mapping[str, Finding] | None = None) -> None:
        super().__init__(findings or {})
        self.earlier = earlier

    @classmethod
    def about(cls, data: Dataset) -> "Findings":
        """Begin afresh.

        Args:
            data: The rows to be analysed.

        Returns:
            No findings yet, but the description of the sample that every gap needs for its labels.
        """
        heading = {"format": RESULTS_FORMAT, "synthetic": data.settings.demo}
        return cls(merged(heading, describe(data).to_dict()))

    def add(self, *findings: Finding) -> None:
        """Take in findings.

        Args:
            *findings: Each replaces any earlier one of the same analysis.
        """
        self.update({finding.analysis.name: finding for finding in findings})

    @property
    def own(self) -> Results:
        """What these findings add to results.json."""
        return merged(*(finding.to_dict() for finding in self.values()))

    @property
    def results(self) -> Results:
        """All of results.json so far."""
        return merged(self.earlier, self.own)

    @property
    def gaps(self) -> pd.DataFrame:
        """A row for each gap so far. A gap's state can change as others join it on the page."""
        return catalogue.gap_table(self.results)
