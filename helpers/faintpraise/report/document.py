"""Lay out whichever findings the results hold: a committee's page, a manuscript, the evidence and an appendix."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import pandas as pd

from faintpraise.display.blocks import (
    TEMPLATES,
    Block,
    Bullets,
    Contents,
    Downloads,
    Heading,
    Picture,
    Text,
)
from faintpraise.gaps import tables as gap_tables
from faintpraise.gaps.finding import Finding
from faintpraise.gaps.outcome import Results
from faintpraise.plumbing.atomic import write_csv, write_json, write_text
from faintpraise.report import first_page as committee
from faintpraise.report import handout, main_table, manuscript, methods, overview, table_one, word
from faintpraise.report.answer import answer
from faintpraise.report.first_page import SYNTHETIC, first_page, title
from faintpraise.report.sections import Sections, left_out

_APPENDIX = (
    "This is for comparison with other studies. The paper is Liu et al. (2022), whose tests count every row as "
    "independent and hold nothing equal. Where they disagree with the first page, act on the first page."
)


def headline(results: Results) -> list[str]:
    """What the terminal ends with: the first page's answer and findings."""
    sections = Sections(results)
    lines = [answer(sections.gaps, results), *map(repr, committee.findings(sections))]
    return [SYNTHETIC, *lines] if results["synthetic"] else lines


def blocks(
    results: Results, pictures: list[Picture], tables: Mapping[str, bytes] | None = None
) -> list[Block]:
    """`tables` holds each CSV file by its stem."""
    sections, files = Sections(results), tables or {}

    def saved(*names: str) -> Downloads:
        return Downloads({f"{name}.csv": files[name] for name in names if name in files})

    def figures(*prefixes: str) -> list[Picture]:
        own = [
            picture
            for prefix in prefixes
            for picture in pictures
            if picture.name.startswith(prefix)
        ]
        numbers = [saved(f"{picture.name}_shown") or saved(picture.name) for picture in own]
        return [
            replace(picture, numbers=csv.files) for picture, csv in zip(own, numbers, strict=True)
        ]

    def section(finding: Finding) -> list[Block]:
        analysis = finding.analysis
        drawn = figures(*analysis.figures or [analysis.name])
        return [
            sections.heading(finding),
            *finding.remarks(),
            *drawn,
            *left_out(finding.tested, results),
            *finding.gather(analysis.tables),
            *([] if drawn else [saved(analysis.name)]),
        ]

    paragraph, sensitivity = methods.paragraph(results), main_table.sensitivity(results)
    body: list[Block] = [
        Heading("For a manuscript", anchor="manuscript"),
        Heading("Tables 1 and 2", 3, anchor="tables"),
        *table_one.tables(results),
        *main_table.tables(results),
        saved("table_1", "main_table_shown", "gaps"),
        *([Heading("Table 3", 3, anchor="table-3"), sensitivity] if sensitivity else []),
        Heading("Results", 3, anchor="results"),
        Text(manuscript.results_paragraph(results)),
        Heading("Methods", 3, anchor="methods"),
        Text(paragraph),
        Heading("Limits", 3, anchor="limits"),
        Bullets(
            [*committee.cautions(sections)[committee.MOST_CAUTIONS :], *methods.limits(results)]
        ),
        Heading("References", 3, anchor="references"),
        Bullets(methods.references(paragraph)),
        Heading("The evidence", new_page=True, anchor="evidence"),
        *(block for finding in sections.evidence for block in section(finding)),
        Heading("Appendix", new_page=True, anchor="appendix"),
        Text(_APPENDIX),
        *(block for finding in sections.appendix for block in section(finding)),
        Heading("Record of this run", 3, anchor="record"),
        methods.record(results),
    ]
    contents = Contents(
        [Heading("The answer", anchor="top"), *(part for part in body if isinstance(part, Heading))]
    )
    return [*first_page(results, *figures("overview")), contents, *filter(None, body)]


def write_table(folder: Path, name: str, table: pd.DataFrame, synthetic: bool) -> None:
    if len(table):
        write_csv(
            folder / "tables" / f"{name}.csv",
            table.assign(note="synthetic") if synthetic else table,
        )


def write_files(results: Results, pictures: list[Picture], folder: Path) -> None:
    """`folder` holds the earlier steps' tables and figures already. Gaps are drawn here, now that they are judged."""
    sections = Sections(results)
    charts = [
        *overview.chart(results),
        *(chart for finding in sections.evidence for chart in finding.gap_charts()),
    ]
    for name, table in (
        _tables(sections, folder) | {f"{chart.name}_shown": chart.numbers for chart in charts}
    ).items():
        write_table(folder, name, table, results["synthetic"])
    drawn = {chart.name: chart.picture() for chart in charts}
    for picture in drawn.values():
        picture.export(folder / "figures")

    files = {path.stem: path.read_bytes() for path in folder.glob("tables/*.csv")}
    content = blocks(
        results, list(({picture.name: picture for picture in pictures} | drawn).values()), files
    )
    footer = "Synthetic demo" if results["synthetic"] else "faintpraise report"
    write_json(folder / "results.json", results)
    page = TEMPLATES.get_template("report/page.html")
    write_text(
        folder / "report.html", page.render(blocks=content, title=title(results), footer=footer)
    )
    word.to_docx(content, title(results), footer, folder / "report.docx")
    if note := handout.blocks(results):
        word.to_docx(note, handout.TITLE, footer, folder / "handout.docx")


def _tables(sections: Sections, folder: Path) -> dict[str, pd.DataFrame]:
    """Each finding's numbers as results.json has them, and the manuscript's tables."""
    results, findings = sections.results, sections.findings
    tables = {
        name: findings[name].table
        for name in findings
        if not (folder / f"tables/{name}.csv").exists()
    }
    return tables | {
        "gaps": gap_tables.tidy(sections.gaps, gap_tables.LONG),
        "overview": overview.tidy(results),
        "table_1": table_one.tidy(results),
        "main_table": main_table.tidy(results),
        "main_table_shown": gap_tables.as_shown(main_table.reported(results)),
    }
