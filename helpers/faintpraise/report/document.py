"""Lay out whichever findings the results hold."""

from pathlib import Path
from typing import Any

from faintpraise.analysis.catalogue import findings
from faintpraise.analysis.finding import Results
from faintpraise.atomic import write_json, write_text
from faintpraise.display.blocks import Block, Bullets, Heading, Picture, Text
from faintpraise.display.phrases import has_rating
from faintpraise.report import methods

TITLE = "Are some groups written about differently for the same performance?"
UNRATED_TITLE = "Are some groups written about differently?"
SYNTHETIC = "Synthetic demo: every person, comment and rating here is simulated."


def title(results: Results) -> str:
    return TITLE if has_rating(results) else UNRATED_TITLE


def headline(results: Results) -> list[str]:
    """What the terminal ends with: the answer, and what it could have missed."""
    names = ("mismatch", "checks") if has_rating(results) else ("mismatch", "outcomes", "measures", "themes")
    first = [one for name, one in findings(results).items() if name in names]
    lines = [repr(sentence) for one in first for sentence in one.sentences()]
    return [SYNTHETIC, *lines] if results["synthetic"] else lines


def cautions(results: Results) -> list[str]:
    return [text for one in findings(results).values() for text in one.gather(one.analysis.cautions)]


def first_page(results: Results) -> list[Block]:
    found, weak = findings(results), cautions(results)
    page = [
        Heading(title(results), 1),
        Text(found["sample"].sentences()[0].text, SYNTHETIC if results["synthetic"] else ""),
    ]
    for one in found.values():
        if one.analysis.question and one.sentences():
            page += [Heading(one.analysis.question, 3), *one.sentences()]
    checked = "the model, the masking" if has_rating(results) else "the masking"
    return [
        *page,
        Heading("What weakens this answer?", 3),
        Bullets(weak) if weak else Text(f"None of the checks on {checked} or the sample raised a warning."),
        Text(methods.MEANING if has_rating(results) else methods.UNRATED_MEANING),
    ]


def blocks(results: Results, pictures: list[Picture]) -> list[Block]:
    content, found = first_page(results), findings(results)
    for name, one in found.items():
        if not one.sentences():
            continue
        content += [Heading(one.analysis.title, new_page=name == "sample")]
        content += [Text(said.text, said.lead) for said in one.sentences()]  # Only the first page boxes a verdict.
        content += [picture for picture in pictures if picture.name.startswith(one.analysis.figures or name)]
        content += one.gather(one.analysis.tables)
    paragraph = Text(methods.paragraph(results))
    limits = Bullets(methods.LIMITS if has_rating(results) else methods.UNRATED_LIMITS)
    content += [Heading("Limits"), limits, Heading("Methods"), paragraph, Bullets(methods.REFERENCES)]
    return [*content, methods.record(results)]


def write_files(results: Results, pictures: list[Picture], folder: Path) -> None:
    from faintpraise.report.render import to_docx, to_html

    content, footer = blocks(results, pictures), "Synthetic demo" if results["synthetic"] else "faintpraise report"
    write_json(folder / "results.json", results)
    write_text(folder / "report.html", to_html(content, title(results), footer))
    to_docx(content, title(results), footer, folder / "report.docx")


def write(study: Any) -> Text:
    """As release 0.1's notebooks call it."""
    return study.publish()
