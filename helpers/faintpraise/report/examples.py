"""private/examples.html: masked comments behind each finding, and each writer's gaps, for the study's owner alone."""

from dataclasses import replace

import pandas as pd

from faintpraise.analysis import writer_spread
from faintpraise.dataset import Dataset
from faintpraise.display.blocks import Table
from faintpraise.display.phrases import capital, number
from faintpraise.errors import rows_named
from faintpraise.gaps import catalogue, wording
from faintpraise.gaps.gap import DIFFERING, UNDETERMINED
from faintpraise.gaps.outcome import Results
from faintpraise.report.excerpts import Sentences, excerpts
from faintpraise.report.render import filled

_BY_SENTENCE = "The marked sentence is the one that counted most. Where none is marked, none counted for much."
_GAPS = {"mismatch": "Mismatch (+ reads worse)", "length": "Gap in words", "suggestion": "Gap in advice"}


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
    outcomes = {outcome.name: outcome for outcome in writer_spread.ANALYSIS.outcomes}
    habits = data.table.reindex(columns=["length", "measure:suggestion"]).groupby(data.table["assessor"]).mean()
    tables = []
    for (column, group), some in writers.groupby(["column", "group"], sort=False):
        names = list(some["outcome"].unique())
        header = ["Writer", "Comments", "Mean words", "Advice (out of 100)", *(_GAPS[name] for name in names)]
        cells = {}
        for row in some.itertuples():
            unit = replace(outcomes[row.outcome].unit, digits=outcomes[row.outcome].unit.digits or 2)
            gap = "too few to judge" if pd.isna(row.gap) else unit.estimate(row.gap, row.low, row.high)
            cells[row.assessor, row.outcome] = f"{gap}: STANDS OUT" if row.stands_out else gap
        ranked = some.groupby("assessor")[["stands_out", "comments"]].max()
        rows = []
        for writer, (_, comments) in ranked.sort_values(list(ranked), ascending=False).iterrows():
            length, advice = habits.loc[writer]
            own = [cells.get((writer, name), "too few to judge") for name in names]
            rows.append([str(writer), number(comments, 0), number(length, 0), number(100 * advice, 0), *own])
        tables.append(Table(f"{group} minus {data.references[column]} ({column}), with 95% intervals", header, rows))
    return tables
