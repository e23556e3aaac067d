"""private/examples.html: the confidential comments behind each finding, and each writer's gaps."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from faintpraise import languages
from faintpraise.dataset import Dataset
from faintpraise.display.blocks import TEMPLATES, Table
from faintpraise.display.phrases import capital, number
from faintpraise.errors import rows_named
from faintpraise.findings.judged import Judged
from faintpraise.gaps import wording
from faintpraise.gaps.gap import Gap
from faintpraise.gaps.outcome import Unit
from faintpraise.report.excerpts import BY_SENTENCE, Sentences, excerpts

_BY_SENTENCE = (
    "The marked sentence is the one that counted most. Where none is marked, none counted for much."
)
_FEW = "too few to judge"
# Each column of the writers' gaps, with its heading as the unit's name.
_GAPS = {
    "mismatch": Unit("Mismatch (+ is more negative)", 2),
    "length": Unit("Gap in words", 1),
    "suggestion": Unit("Gap in advice", 1, 100),
}


def page(
    data: Dataset, judged: Judged, sentences: Sentences, writers: pd.DataFrame | None = None
) -> str:
    """Lay out the owner's page.

    Args:
        data: The rows.
        judged: The study of them.
        sentences: Scores each sentence on a measure, so that the telling one can be marked.
        writers: Each writer's own gaps, from `writer_spread.each_writer`.

    Returns:
        HTML for the mismatch whatever its answer, and for every gap that differs, findings first.
    """
    # No one comment shows a decision, or a spread between writers.
    gaps = [gap for gap in judged.gaps if gap.kind not in ("decisions", "writer_spread")]
    gaps = [gap for gap in gaps if gap.reportable and (gap.is_answer or gap.differs)]
    gaps.sort(key=lambda gap: not (gap.is_answer or gap.passes))
    return TEMPLATES.get_template("report/examples.html").render(
        synthetic=judged.results.synthetic,
        rated=data.has_rating,
        english=data.english,
        language=languages.load(data.language) if data.language in languages.WITH_A_FILE else None,
        rows_named=rows_named,
        sections=[_section(data, gap, sentences) for gap in gaps],
        writers=[] if writers is None else list(_writers(data, writers)),
    )


def _section(data: Dataset, gap: Gap, sentences: Sentences) -> dict[str, Any]:
    how_marked = _BY_SENTENCE if gap.declared.name in BY_SENTENCE else ""
    return {
        "heading": f"{capital(gap.name)}: {gap.comparison}",
        "tag": f"{wording.result(gap)}.",
        "text": wording.statement(gap) if gap.differs else f"{capital(wording.sized(gap))}.",
        "guide": f"{gap.declared.meaning} {how_marked}",
        "sides": excerpts(data, gap, sentences),
    }


def _writers(data: Dataset, writers: pd.DataFrame) -> Iterator[Table]:
    """A table for each comparison, with those who stand out first, and then the busiest."""
    for (column, group), compared in writers.groupby(["column", "group"], sort=False):
        outcomes = compared["outcome"].unique()
        in_order = compared.sort_values(["stands_out", "comments"], ascending=False)
        rows = []
        for writer, own in in_order.groupby("assessor", sort=False):
            habits = own[["comments", "mean_words", "mean_advice"]].max() * [1, 1, 100]
            gaps = {row.outcome: _writers_gap(row) for row in own.itertuples()}
            cells = [gaps.get(outcome, _FEW) for outcome in outcomes]
            rows.append([str(writer), *(number(habit, 0) for habit in habits), *cells])
        header = ["Writer", "Comments", "Mean words", "Advice (out of 100)"]
        header += [_GAPS[outcome].name for outcome in outcomes]
        caption = f"{group} minus {data.references[column]} ({column}), with 95% intervals"
        yield Table(caption, header, rows)


def _writers_gap(row: Any) -> str:
    gap = _FEW if pd.isna(row.gap) else _GAPS[row.outcome].estimate(row.gap, row.low, row.high)
    return f"{gap}: STANDS OUT" if row.stands_out else gap
