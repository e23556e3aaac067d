"""private/examples.html: masked comments behind each finding, for the study's owner alone."""

from faintpraise.analysis.finding import Results
from faintpraise.dataset import Dataset
from faintpraise.display.phrases import versus
from faintpraise.report import plain
from faintpraise.report.excerpts import Excerpts, Sentences
from faintpraise.report.first_page import NARROW, TAGS
from faintpraise.report.gaps import EXPLAINED, FOUND, UNTESTED, Gap, gaps
from faintpraise.report.questions import questions

_MARKED = {
    "mismatch": "Marked words pull the predicted rating away from the real one, by a simpler model that imitates ours.",
    "measure": "The marked sentence is the one that counted most. Where none is marked, none counted for much.",
    "theme": "The marked words counted. Only comments that have the theme are shown.",
    "word": "Only comments that hold the marked words are shown.",
    "copy": "The marked text occurs in another comment too.",
    "empty_comment": "An empty comment has nothing to show, so these are some that were filled in.",
}
_MARKED["assessor_interaction"] = _MARKED["mismatch"]


def page(data: Dataset, results: Results, sentences: Sentences) -> str:
    """Every finding, every gap that was explained, and the mismatch whatever its answer."""
    from faintpraise.report.render import filled

    said = [one for question in questions(results) for one in question.statements if one.lead]
    shown = [(one.lead, one.text) for one in said if one.state in (FOUND, EXPLAINED) or one.section == "mismatch"]
    leads = {_key(gap) for gap, _ in shown if gap}
    for other in gaps(results):
        if other.state in (FOUND, EXPLAINED) and _key(other) not in leads:
            wording = plain.found if other.state == FOUND else plain.explained
            shown.append((other, wording(other, results)))
    excerpts, sections = Excerpts(data, sentences), []
    for gap, text in shown:
        if gap and gap.state != UNTESTED:
            name = "how comments read" if gap.sort == "mismatch" else gap.label
            name = ", ".join(
                filter(None, [name[0].upper() + name[1:], gap.entry.get("where", "").partition(" than ")[0]])
            )
            heading = f"{name}: {versus(gap.entry, results)}"
            guide = _MARKED.get(gap.sort, "The whole comment counted, so nothing is marked.")
            sections.append(
                {
                    "heading": heading,
                    "tag": NARROW if gap.narrow else TAGS[gap.state],
                    "text": text,
                    "guide": guide,
                    "sides": excerpts.of(gap),
                }
            )
    return filled("examples.html", sections=sections, synthetic=results["synthetic"], rated=data.has_rating)


def _key(gap: Gap) -> tuple[object, ...]:
    return gap.kind, gap.pair, gap.name, gap.entry.get("where")
