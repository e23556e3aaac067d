"""The first page's picture: its findings, and the main outcomes in which no gap is shown, on a common scale."""

import pandas as pd

from faintpraise.analysis import by
from faintpraise.display.charts import PALE, Chart, Dot, Panel, dot_plot, styled
from faintpraise.display.phrases import capital
from faintpraise.gaps import catalogue, plots, tables, wording
from faintpraise.gaps.gap import Gap
from faintpraise.gaps.outcome import Results
from faintpraise.report import selection

_SIZES = {0.2: "small", 0.5: "medium", 0.8: "large"}  # Cohen's conventions, in standard deviations.


def _drawn(gaps: list[Gap]) -> dict[str, Gap]:
    """By their labels."""
    changes = list(filter(wording.is_the_change, by.followed(gaps)))  # It has a panel of its own.
    gaps = [
        gap
        for gap in selection.pictured(gaps)
        if gap.standardised[0] is not None and gap not in changes
    ]
    several = len({gap.pair for gap in gaps if not gap.of_writers}) > 1
    return {
        capital(f"{gap.name}: {gap.comparison}" if several or gap.of_writers else gap.name): gap
        for gap in gaps
    }


def tidy(results: Results) -> pd.DataFrame:
    """A row for each gap of the picture: as results.json has it, and in standard deviations."""
    drawn = _drawn(catalogue.gaps_in(results))
    return tables.tidy(list(drawn.values()), tables.OVERVIEW).assign(label=list(drawn))


@styled()
def chart(results: Results) -> list[Chart]:
    every = catalogue.gaps_in(results)
    if not (drawn := _drawn(every)):
        return []
    gaps = list(drawn.values())
    dots = [
        Dot(label, *gap.standardised, wording.sized(gap), plots.look(gap))
        for label, gap in drawn.items()
    ]
    panels = [Panel(dots, plots.directions(gaps)), *by.period_panels(every)]
    figure = dot_plot(
        "overview", plots.comparisons(gaps), panels, tables.as_shown(gaps), results["synthetic"], 28
    )
    reach = max(0.3, *(1.08 * abs(end or 0) for gap in gaps for end in gap.standardised))
    named = max(size for size in _SIZES if size < reach)  # More names would run together.
    axes = figure.axes[0]
    axes.set_xticks([-named, 0, named], [_SIZES[named], "0", _SIZES[named]])
    axes.set_xlim(-reach, reach)
    axes.grid(axis="x", color=PALE)
    guide = "Lines and brackets give the likely range (95%). A gap anywhere in its range may exist."
    if any(gap.too_faint for gap in gaps):
        guide += " Among so many questions, a faint gap can be a fluke."
    if len({gap.pair for gap in every if gap.is_main}) > 1:
        guide += " Where no gap is shown, the comparison that comes nearest to one is drawn."
    alt = f"Dot plot. {'. '.join(f'{dot.label}: {dot.note}, {dot.look.name.lower()}' for dot in dots)}."
    return [figure.captioned("The gaps at a glance", guide, alt)]
