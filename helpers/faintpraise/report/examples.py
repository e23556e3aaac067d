"""private/examples.html: masked comments behind each finding, and each writer's gaps, for the study's owner alone."""

from typing import Any

import pandas as pd

from faintpraise.dataset import Dataset
from faintpraise.display.blocks import Table
from faintpraise.display.phrases import capital, number
from faintpraise.errors import rows_named
from faintpraise.gaps import catalogue, wording
from faintpraise.gaps.gap import DIFFERING, UNDETERMINED
from faintpraise.gaps.outcome import Results, Unit
from faintpraise.report.excerpts import Sentences, excerpts
from faintpraise.report.render import filled

_BY_SENTENCE = "The marked sentence is the one that counted most. Where none is marked, none counted for much."
_FEW = "too few to judge"
_GAPS = {
    "mismatch": Unit("Mismatch (+ is more negative)", 2),
    "length": Unit("Gap in words", 1),
    "suggestion": Unit("Gap in advice", 1, 100),
}


def page(data: Dataset, results: Results, sentences: Sentences, writers: pd.DataFrame | None = None) -> str:
    """Every gap that differs, the findings first, and the mismatch whatever its answer."""
    tested = [gap for gap in catalogue.gaps_in(results) if gap.state != UNDETERMINED and gap.declared.on_first_page]
    tested = [gap for gap in tested if gap.kind not in ("decisions", "writer_spread")]  # No one comment shows these.
    sections = []
    for gap in sorted(tested, key=lambda gap: not (gap.is_answer or gap.passes)):
        if gap.is_answer or gap.state in DIFFERING:
            text = wording.statement(gap, results) if gap.state in DIFFERING else f"{capital(wording.sized(gap))}."
            guide = f"{gap.declared.meaning} {_BY_SENTENCE if gap.declared.name == 'measure' else ''}"
            heading, tag = f"{capital(gap.name)}: {gap.comparison}", f"{wording.result(gap)}."
            sides = excerpts(data, gap, sentences)
            sections.append({"heading": heading, "tag": tag, "text": text, "guide": guide, "sides": sides})
    about = {"synthetic": results["synthetic"], "rated": data.has_rating, "rows_named": rows_named}
    return filled(
        "examples.html", sections=sections, writers=[] if writers is None else _writers(data, writers), **about
    )


def _writers(data: Dataset, writers: pd.DataFrame) -> list[Table]:
    """A table for each comparison, with those who stand out first, and then the busiest."""
    tables = []
    for (column, group), some in writers.groupby(["column", "group"], sort=False):
        names, rows = list(some["outcome"].unique()), []
        for writer, own in some.sort_values(["stands_out", "comments"], ascending=False).groupby(
            "assessor", sort=False
        ):
            habits = own["comments"].max(), own["mean_words"].max(), 100 * own["mean_advice"].max()
            gaps = {row.outcome: _gap(row) for row in own.itertuples()}
            rows.append([str(writer), *(number(one, 0) for one in habits), *(gaps.get(name, _FEW) for name in names)])
        header = ["Writer", "Comments", "Mean words", "Advice (out of 100)", *(_GAPS[name].name for name in names)]
        tables.append(Table(f"{group} minus {data.references[column]} ({column}), with 95% intervals", header, rows))
    return tables


def _gap(row: Any) -> str:
    gap = _FEW if pd.isna(row.gap) else _GAPS[row.outcome].estimate(row.gap, row.low, row.high)
    return f"{gap}: STANDS OUT" if row.stands_out else gap
