"""Lay out whichever findings the results hold."""

from pathlib import Path
from typing import Any

from faintpraise.analysis.catalogue import findings
from faintpraise.analysis.finding import Results
from faintpraise.atomic import write_json, write_text
from faintpraise.display.blocks import Block, Bullets, Heading, Picture, Text
from faintpraise.report import methods

TITLE = "Are some groups written about differently for the same performance?"
SYNTHETIC = "Synthetic demo: every person, comment and rating here is simulated."


def headline(results: Results) -> list[str]:
    """What the terminal ends with: the answer, and what it could have missed."""
    first = [one for name, one in findings(results).items() if name in ("mismatch", "checks")]
    lines = [repr(sentence) for one in first for sentence in one.sentences()]
    return [SYNTHETIC, *lines] if results["synthetic"] else lines


def cautions(results: Results) -> list[str]:
    return [text for one in findings(results).values() for text in one.gather(one.analysis.cautions)]


def first_page(results: Results) -> list[Block]:
    found, weak = findings(results), cautions(results)
    page = [Heading(TITLE, 1), Text(found["sample"].sentences()[0].text, SYNTHETIC if results["synthetic"] else "")]
    for one in found.values():
        if one.analysis.question and one.sentences():
            page += [Heading(one.analysis.question, 3), *one.sentences()]
    return [
        *page,
        Heading("What weakens this answer?", 3),
        Bullets(weak) if weak else Text("None of the checks on the model, the masking or the sample raised a warning."),
        Text(methods.MEANING),
    ]


def blocks(results: Results, pictures: list[Picture]) -> list[Block]:
    content, found = first_page(results), findings(results)
    for name, one in found.items():
        if not one.sentences():
            continue
        content += [Heading(one.analysis.title, new_page=name == "sample"), *one.sentences()]
        content += [picture for picture in pictures if picture.name.startswith(one.analysis.figures or name)]
        content += one.gather(one.analysis.tables)
    paragraph = Text(methods.paragraph(results))
    content += [Heading("Limits"), Bullets(methods.LIMITS), Heading("Methods"), paragraph, Bullets(methods.REFERENCES)]
    return [*content, methods.record(results)]


def write_files(results: Results, pictures: list[Picture], folder: Path) -> None:
    from faintpraise.report.render import to_docx, to_html

    content, footer = blocks(results, pictures), "Synthetic demo" if results["synthetic"] else "faintpraise report"
    write_json(folder / "results.json", results)
    write_text(folder / "report.html", to_html(content, TITLE, footer))
    to_docx(content, TITLE, footer, folder / "report.docx")


def write(study: Any) -> Text:
    """As release 0.1's notebooks call it."""
    return study.publish()
