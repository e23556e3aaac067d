"""report/handout.docx: one editable page for the writers, on what was found and nothing else."""

import tomllib
from importlib.resources import files

from faintpraise.analysis import by
from faintpraise.display.blocks import Block, Bullets, Heading, Text
from faintpraise.gaps import catalogue, wording
from faintpraise.gaps.gap import FOUND, Gap
from faintpraise.gaps.outcome import Results
from faintpraise.report import selection
from faintpraise.report.first_page import SYNTHETIC

TITLE = "A note for those who write evaluations"
_MOST_TOPICS = 4


def blocks(results: Results) -> list[Block]:
    """Nothing, where no finding is about what writers do."""
    texts = tomllib.loads(files("faintpraise.report").joinpath("handout.toml").read_text("utf-8"))
    gaps = catalogue.gaps_in(results)
    topics: dict[str, Gap] = {}
    for gap in (gap for some in selection.statements(gaps) for gap in some):
        if gap.state == FOUND and not (gap.where or gap.of_writers or gap.kind == "decisions"):
            topics.setdefault(_topic(gap, texts["topics"]), gap)
    if not topics:
        return []
    page: list[Block] = [
        Heading(TITLE, 1),
        *([Text("", SYNTHETIC)] if results["synthetic"] else []),
    ]
    page.append(Text(texts["opening"]))
    for name, gap in list(topics.items())[:_MOST_TOPICS]:
        topic = texts["topics"][name]
        said = [wording.statement(gap, results), wording.reservation(gap, results)]
        said += [
            f"The gap {wording.over_time(dated)}"
            for dated in by.followed(gaps)
            if by.is_part_of(dated, gap)
        ]
        page += [Heading(topic["title"], 2), Text(" ".join(filter(None, said)), "What we found.")]
        page.append(Text(topic["do"], "What to do."))
        page.append(
            Bullets([Text(f"“{topic[when]}”", f"{when.title()}:") for when in ("before", "after")])
        )
    return [*page, Heading("Before you submit", 2), Text(texts["closing"])]


def _topic(gap: Gap, topics: Results) -> str:
    covering = {
        covered: name
        for name, topic in topics.items()
        for covered in [name, *topic.get("also", [])]
    }
    own = gap.outcome if gap.kind in ("measures", "themes") else None
    return covering.get(own) or covering.get(gap.declared.name, "other")
