"""The report of a study: its parts for a notebook to show, and its files."""

from functools import partial
from pathlib import Path
from types import SimpleNamespace

import pandas as pd

from faintpraise.analysis import sizes
from faintpraise.dataset import Dataset
from faintpraise.display.blocks import Picture, Text, show
from faintpraise.gaps.finding import merged
from faintpraise.pipeline import inputs, lists
from faintpraise.pipeline.cache import Cache
from faintpraise.pipeline.findings import Findings
from faintpraise.plumbing.atomic import write_csv, write_text
from faintpraise.report import (
    document,
    examples,
    handout,
    main_table,
    manuscript,
    methods,
    overview,
    table_one,
)


class Report:
    """What `pipeline.report` gives. Nothing is written until you ask.

    Attributes:
        results: The findings' part of results.json, each gap's size, and the record of the run.
    """

    def __init__(self, data: Dataset, findings: Findings, cache: Cache) -> None:
        self._data = data
        self._findings = findings
        self._cache = cache

        results = findings.results
        hashes = inputs.hashes(data.settings, cache.hashes)
        study = SimpleNamespace(settings=data.settings, inputs=hashes, results=results)
        self.results = merged(
            results, sizes.test(data, results).to_dict(), methods.provenance(study)
        )

    def sizes(self) -> pd.DataFrame:
        """The main gaps: crude, adjusted, and divided by their outcomes' spread."""
        return main_table.tidy(self.results)

    def show_first_page(self) -> None:
        """Display the committee's page, without its title, and its picture."""
        show(document.first_page(self.results)[1:], overview.chart(self.results))

    def show_manuscript(self) -> None:
        """Display Tables 1 to 3, and the Results paragraph."""
        results = self.results
        show(table_one.tables(results), main_table.tables(results), main_table.sensitivity(results))
        show(Text(manuscript.results_paragraph(results), "Results."))

    def show_methods(self) -> None:
        """Display the Methods paragraph."""
        show(Text(methods.paragraph(self.results), "Methods."))

    def show_handout(self) -> None:
        """Display the note for the writers, if any finding is about what they do."""
        show(handout.blocks(self.results)[1:])

    def write(self, folder: str | Path) -> None:
        """Write the files that may be passed on: those of a run's report/.

        Args:
            folder: Where to write. Figures that earlier steps left in it join the report.
        """
        folder = Path(folder)
        draw(self._findings, folder, self._data.settings.demo)
        captions = sorted(folder.glob("figures/*.json"))
        document.write_files(self.results, list(map(Picture.load, captions)), folder)

        # Captions and the layouts for a phone belong in report.html alone.
        for caption in captions:
            caption.with_suffix(".narrow").unlink()
            caption.unlink()

    def write_private(self, folder: str | Path) -> None:
        """Write examples.html and writers.csv, which quote masked comments and name writers.

        Args:
            folder: A folder for the study's owner alone.
        """
        writers = lists.writers(self._data)
        sentences = partial(self._cache.sentences, self._data)
        page = examples.page(self._data, self.results, sentences, writers)
        write_text(Path(folder, "examples.html"), page)
        write_csv(Path(folder, "writers.csv"), writers)


def draw(findings: Findings, folder: Path, synthetic: bool) -> None:
    """Save the charts that do not wait for the judging, some of which need the rows themselves.

    Args:
        findings: Whose charts to save.
        folder: It gets each chart in figures/, and the chart's numbers in tables/.
        synthetic: Whether to mark the numbers as the demo's.
    """
    for finding in findings.values():
        for chart in finding.own_charts():
            chart.picture().save(folder / "figures")
            document.write_table(folder, chart.name, chart.numbers, synthetic)
