"""The first page's picture: its findings and the other main outcomes, on a common scale."""

from faintpraise.display.charts import PALE, Chart, styled
from faintpraise.display.dots import Dot, Panel, dot_plot
from faintpraise.display.phrases import capital
from faintpraise.findings import by
from faintpraise.findings.judged import Judged
from faintpraise.gaps import plots, tables, wording
from faintpraise.report import selection

# Cohen's conventions, in standard deviations.
_SIZES = {0.2: "small", 0.5: "medium", 0.8: "large"}


@styled()
def charts(judged: Judged) -> list[Chart]:
    """Draw the first page's picture.

    Args:
        judged: The study.

    Returns:
        The chart, or none if no gap has a size in standard deviations.
    """
    followed = by.followed(judged.gaps)
    # The last change has a panel of its own.
    gaps = [
        gap
        for gap in selection.pictured(judged.gaps)
        if gap.standardised[0] is not None and not (gap in followed and gap.is_the_change)
    ]
    if not gaps:
        return []
    labels = wording.labels([gap for gap in gaps if not gap.of_writers])
    labels |= {gap: f"{gap.name}: {gap.comparison}" for gap in gaps if gap.of_writers}
    dots = [
        Dot(capital(labels[gap]), gap.standardised, wording.sized(gap), plots.look(gap))
        for gap in gaps
    ]
    panels = [Panel(dots, plots.directions(gaps)), *map(by.period_panel, followed)]
    heading = plots.comparisons(gaps)
    numbers = tables.as_shown(gaps)
    chart = dot_plot("overview", heading, panels, numbers, judged.results.synthetic, width=28)

    reach = max(0.3, *(1.08 * abs(end or 0) for gap in gaps for end in gap.standardised))
    # More names would run together.
    named = max(size for size in _SIZES if size < reach)
    axes = chart.axes[0]
    axes.set_xticks([-named, 0, named], [_SIZES[named], "0", _SIZES[named]])
    axes.set_xlim(-reach, reach)
    axes.grid(axis="x", color=PALE)

    guide = "Lines and brackets give the likely range (95%). A gap anywhere in its range may exist."
    if any(gap.too_faint for gap in gaps):
        guide += " Among so many questions, a faint gap can be a fluke."
    if len({gap.pair for gap in judged.gaps if gap.is_main}) > 1:
        guide += " Where no gap is shown, the comparison that comes nearest to one is drawn."
    rows = ". ".join(f"{dot.label}: {dot.note}, {dot.look.name.lower()}" for dot in dots)
    return [chart.captioned("The gaps at a glance", guide, f"Dot plot. {rows}.")]
