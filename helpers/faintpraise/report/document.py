"""Assemble the report from the steps' results and figures, and publish it."""

import shutil
from typing import TYPE_CHECKING, Any

from faintpraise.atomic import write_json, write_text
from faintpraise.display.blocks import Block, Bullets, Heading, Picture, Text
from faintpraise.display.phrases import listing
from faintpraise.errors import InputError
from faintpraise.report import methods, sentences, tables
from faintpraise.report.cautions import cautions
from faintpraise.report.render import to_docx, to_html

if TYPE_CHECKING:
    from faintpraise.study import Study

TITLE = "Are some groups written about differently for the same performance?"
_FIRST_KEYS = ("format", "synthetic", "data", "model", "agreement", "paper", "audit")


def first_page(results: dict[str, Any]) -> list[Block]:
    weak = cautions(results)
    data = results["data"]
    scope = f"An audit of {data['rows_used']:,} comments and their ratings, by {listing(list(data['groups']))}."
    return [
        Heading(TITLE, 1),
        Text(scope, sentences.SYNTHETIC * results["synthetic"]),
        Heading("Are groups written about differently at the same rating?", 3),
        *sentences.verdicts(results),
        Heading("How large a mismatch is ruled out?", 3),
        Text(sentences.ruled_out(results)),
        Heading("Are groups rated differently?", 3),
        Text(sentences.rating_gaps(results)),
        Heading("Which themes and words differ?", 3),
        Text(sentences.themes(results)),
        Text(" ".join([sentences.words(results), *sentences.other_gaps(results)[:4]])),
        Heading("What weakens this answer?", 3),
        Bullets(weak) if weak else Text("None of the checks on the model, the masking or the sample raised a warning."),
        Text(
            "A mismatch means that comments and ratings disagree more for one group. It does not say which is "
            "right, or why."
        ),
    ]


def blocks(results: dict[str, Any], pictures: list[Picture]) -> list[Block]:
    def figures(prefix: str) -> list[Block]:
        return [one for one in pictures if one.name.startswith(prefix)]

    return [
        *first_page(results),
        Heading("Who is in the sample", new_page=True),
        *tables.sample(results),
        *tables.exclusions(results),
        *figures("ratings"),
        Heading("Comments against ratings: the audit"),
        *figures("forest"),
        *tables.estimates(results),
        *[one for one in [tables.outcomes(results)] if one.rows],
        *figures("residual_densities"),
        Heading("Themes and words"),
        Text(sentences.themes(results)),
        *figures("theme_gaps"),
        *tables.themes(results),
        *tables.theme_words(results),
        Text(sentences.words(results)),
        *figures("word_gaps"),
        Heading("The model and the masking"),
        Text(sentences.model_quality(results)),
        *figures("learning_curves"),
        *tables.agreement(results),
        tables.leakage(results),
        Heading("The paper's tests"),
        Text(
            "These repeat Liu et al. (2022), for comparison. They treat rows as independent. Act on the audit instead."
        ),
        Text(sentences.paper_against_audit(results)),
        *tables.paper_tests(results),
        Text(sentences.paper_themes_against_audit(results)),
        *figures("theme_shares"),
        *tables.paper_themes(results),
        Heading("Limits"),
        Bullets(methods.LIMITS),
        Heading("Methods"),
        Text(methods.paragraph(results)),
        Bullets(methods.REFERENCES),
        methods.record(results),
    ]


def write(study: "Study") -> Text:
    """Write report/ from one run's steps, and swap it in whole."""
    if study.exploring:
        raise InputError("The report is built from saved results. Give your changes to `faintpraise run` instead.")
    results = {key: study.results[key] for key in _FIRST_KEYS} | study.results
    earlier, place = [study.locations[number] for number in study.step.needs], study.locations[6]
    pictures = [Picture.load(caption) for step in earlier for caption in sorted(step.glob("figures/*.json"))]
    content, footer = blocks(results, pictures), "Synthetic demo" if results["synthetic"] else "faintpraise report"
    with study.folder.held():
        with study.folder.writing(place) as draft:
            for part in (step / name for step in earlier for name in ("figures", "tables")):
                if part.exists():
                    shutil.copytree(
                        part, draft / part.name, dirs_exist_ok=True, ignore=shutil.ignore_patterns("*.json")
                    )
            write_json(draft / "results.json", results)
            write_text(draft / "report.html", to_html(content, TITLE, footer))
            to_docx(content, TITLE, footer, draft / "report.docx")
        study.folder.publish(place)
    return Text(
        "report.html, report.docx and results.json are in the run's report folder, with the figures and tables."
    )
