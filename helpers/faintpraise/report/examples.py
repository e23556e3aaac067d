"""private/examples.html: masked comments behind each finding, for the study's owner alone."""

from faintpraise.dataset import Dataset
from faintpraise.display.phrases import capital
from faintpraise.gaps import catalogue, wording
from faintpraise.gaps.gap import DIFFERING, UNDETERMINED
from faintpraise.gaps.outcome import Results
from faintpraise.report.excerpts import Sentences, excerpts
from faintpraise.report.render import filled

_BY_SENTENCE = "The marked sentence is the one that counted most. Where none is marked, none counted for much."


def page(data: Dataset, results: Results, sentences: Sentences) -> str:
    """Every gap that differs, the findings first, and the mismatch whatever its answer."""
    tested = [gap for gap in catalogue.gaps_in(results) if gap.state != UNDETERMINED and gap.declared.on_first_page]
    sections = []
    for gap in sorted(tested, key=lambda gap: not (gap.is_answer or gap.passes)):
        if gap.is_answer or gap.state in DIFFERING:
            text = wording.statement(gap, results) if gap.state in DIFFERING else f"{capital(wording.sized(gap))}."
            guide = f"{gap.declared.meaning} {_BY_SENTENCE if gap.declared.name == 'measure' else ''}"
            heading, tag = f"{capital(gap.name)}: {gap.comparison}", f"{wording.result(gap)}."
            sides = excerpts(data, gap, sentences)
            sections.append({"heading": heading, "tag": tag, "text": text, "guide": guide, "sides": sides})
    return filled("examples.html", sections=sections, synthetic=results["synthetic"], rated=data.has_rating)
