"""Lay out whichever findings the results hold: a committee's page, a manuscript, the evidence and an appendix."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from faintpraise.analysis import leaning, table_one
from faintpraise.analysis.finding import Finding, Results
from faintpraise.display.blocks import Block, Bullets, Contents, Downloads, Heading, Picture, Text
from faintpraise.plumbing.atomic import write_csv, write_json, write_text
from faintpraise.report import first_page as committee
from faintpraise.report import main_table, manuscript, methods, overview
from faintpraise.report.first_page import SYNTHETIC, first_page, title
from faintpraise.report.gaps import EXPLAINED, FOUND
from faintpraise.report.questions import questions
from faintpraise.report.sections import Sections

_APPENDIX = (
    "These are for comparison with other studies. The paper is Liu et al. (2022), whose tests count every row as "
    "independent and hold nothing equal. Where they disagree with the first page, act on the first page."
)


def headline(results: Results) -> list[str]:
    """What the terminal ends with: the first question's answer, and every other that is a difference."""
    asked, lines = questions(results), [SYNTHETIC] if results["synthetic"] else []
    for place, question in enumerate(asked):
        if said := [one for one in question.statements if place == 0 or one.state in (FOUND, EXPLAINED)]:
            blocks = committee.answers(replace(question, statements=[replace(one, advice="") for one in said]), results)
            lines += map(repr, blocks)
    return [*lines, committee.in_short(asked)]


def cautions(results: Results) -> list[str]:
    return [one.text for one in committee.cautions(results, Sections(results))]


def blocks(results: Results, pictures: list[Picture], tables: Mapping[str, bytes] | None = None) -> list[Block]:
    """`tables` holds each CSV file by its stem."""
    sections, files = Sections(results), tables or {}
    pictures = [replace(one, csv=files.get(one.name, b"")) for one in pictures]

    def figures(*prefixes: str) -> list[Picture]:
        return [one for one in pictures if one.name.startswith(prefixes)]

    def saved(name: str) -> Downloads:
        return Downloads({f"{name}.csv": files[name]} if name in files else {})

    def section(one: Finding) -> list[Block]:
        name, question = one.analysis.name, one.analysis.question
        drawn = figures(*one.analysis.figures or [name])
        return [
            sections.heading(one),
            *([Text("", question)] if question else []),
            *(Text(said.text, said.lead) for said in one.sentences()),  # Only the first page boxes a verdict.
            *drawn,
            *one.gather(one.analysis.tables),
            *([] if name in [picture.name for picture in drawn] else [saved(name)]),
        ]

    paragraph = methods.paragraph(results)
    body: list[Block] = [
        Heading("For a manuscript", anchor="manuscript"),
        Heading("Tables and figure", 3, anchor="tables"),
        *table_one.tables(results),
        saved("table_1"),
        *main_table.tables(results),
        saved("main_table"),
        *figures("leaning_words"),
        Heading("Results", 3, anchor="results"),
        Text(manuscript.results_paragraph(results)),
        Heading("Methods", 3, anchor="methods"),
        Text(paragraph),
        Heading("Limits", 3, anchor="limits"),
        Bullets(methods.limits(results)),
        Heading("References", 3, anchor="references"),
        Bullets(methods.references(paragraph)),
        Heading("The evidence", new_page=True, anchor="evidence"),
        *(block for one in sections.evidence for block in section(one)),
        Heading("Appendix", new_page=True, anchor="appendix"),
        Text(_APPENDIX),
        *(block for one in sections.appendix for block in section(one)),
        Heading("Record of this run", 3, anchor="record"),
        methods.record(results),
    ]
    contents = Contents([Heading("The answers", anchor="top"), *(one for one in body if isinstance(one, Heading))])
    return [*first_page(results, *figures("overview")), contents, *filter(None, body)]


def write_table(folder: Path, name: str, table: pd.DataFrame, synthetic: bool) -> None:
    if len(table):
        write_csv(folder / "tables" / f"{name}.csv", table.assign(note="synthetic") if synthetic else table)


def write_files(results: Results, pictures: list[Picture], folder: Path) -> None:
    """`folder` holds the earlier steps' tables and figures already. What the report alone needs is added here."""
    from faintpraise.report.render import to_docx, to_html

    charts = overview.chart(results)
    if "audit" in results and not any(one.name.startswith("leaning_words") for one in pictures):
        charts += leaning.charts(results)
    own = {"table_1": table_one.tidy(results), "main_table": main_table.tidy(results)}
    own |= {
        name: one.table
        for name, one in Sections(results).findings.items()
        if not (folder / f"tables/{name}.csv").exists()
    }
    for name, table in (own | {chart.name: chart.numbers for chart in charts}).items():
        write_table(folder, name, table, results["synthetic"])
    drawn = [chart.picture() for chart in charts]
    for picture in drawn:
        picture.export(folder / "figures")

    content = blocks(
        results, [*pictures, *drawn], {path.stem: path.read_bytes() for path in folder.glob("tables/*.csv")}
    )
    footer = "Synthetic demo" if results["synthetic"] else "faintpraise report"
    write_json(folder / "results.json", results)
    write_text(folder / "report.html", to_html(content, title(results), footer))
    to_docx(content, title(results), footer, folder / "report.docx")


def write(study: Any) -> Text:
    """As release 0.1's notebooks call it."""
    return study.publish()
