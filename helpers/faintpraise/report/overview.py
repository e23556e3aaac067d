"""One picture of the first page's estimates, on a common scale."""

import pandas as pd
from matplotlib.lines import Line2D

from faintpraise.analysis.finding import Results
from faintpraise.display.charts import GAP, GREY, INK, PALE, PALETTE, Chart, label_rows, styled
from faintpraise.report.gaps import EXPLAINED, FOUND, NONE_SHOWN
from faintpraise.report.questions import questions
from faintpraise.report.statements import Statement

_LOOKS = {  # Each state's name, colour, marker and fill.
    FOUND: ("Found", PALETTE[1], "o", PALETTE[1]),
    EXPLAINED: ("Explained by something else", PALETTE[0], "s", "white"),
    NONE_SHOWN: ("None shown", GREY, "o", "white"),
}
_SIZES = {0.2: "small", 0.5: "medium", 0.8: "large"}  # Cohen's conventions, in standard deviations.
_MOST_DRAWN = 60


def tidy(results: Results) -> pd.DataFrame:
    """A row for each statement that has an estimate: in its own unit, and in standard deviations."""
    several, rows = len(results["sample"]["levels"]) > 2, []
    for one in (one for question in questions(results) for one in question.statements):
        if (gap := one.lead) and gap.standardised["gap"] is not None:
            row = {"label": _label(one, several), "result": one.state}
            row |= {key: gap.entry[key] for key in ("column", "group", "reference", "gap", "low", "high")}
            rows.append(row | {f"standardised_{key}": value for key, value in gap.standardised.items()})
    return pd.DataFrame(rows)


def _label(one: Statement, several: bool) -> str:
    assert one.lead
    gap = one.lead
    name = gap.label
    if gap.kind == "writers":
        name += f", by {gap.entry['group']} writers"
    elif several:
        name = f"{gap.entry['group']}: {name}"
    if "where" in gap.entry:
        name += f", {gap.entry['where'].replace(' than ', ' vs ')}"
    return name if several and gap.kind != "writers" else name[0].upper() + name[1:]


@styled()
def chart(results: Results) -> list[Chart]:
    if (numbers := tidy(results)).empty:
        return []
    rows = numbers.head(_MOST_DRAWN)
    figure = Chart("overview", 0.62 + 0.14 * len(rows), numbers, results["synthetic"])
    axes, ends = figure.subplots(), rows.filter(like="standardised_").astype(float)
    reach = max(0.3, 1.08 * ends.abs().max().max())
    ticks = {0.0: "none"} | {sign * size: name for size, name in _SIZES.items() for sign in (-1, 1) if size < reach}
    if reach > 1.2:  # Their names would run together.
        ticks = {size: name for size, name in ticks.items() if name in ("none", "large")}
    for size in ticks:
        axes.axvline(size, color=PALE if size else INK, linewidth=0.8)
    for place, (state, (gap, low, high)) in enumerate(zip(rows["result"], ends.to_numpy(), strict=True)):
        _, colour, marker, fill = _LOOKS[state]
        axes.plot([low, high], [place, place], color=colour, linewidth=1.6 if state == FOUND else 1.1)
        axes.plot(gap, place, marker, color=colour, mfc=fill, markersize=5)
    label_rows(axes, list(rows["label"]), width=52)
    levels = results["sample"]["levels"]
    who = levels[1]["level"] if len(levels) == 2 and len(levels[1]["level"]) < 12 else "the group"
    axes.set_xticks(list(ticks), list(ticks.values()))
    axes.set(xlim=(-reach, reach), xlabel=f"← less for {who}{GAP}more for {who} →")
    drawn = [look for state, look in _LOOKS.items() if state in set(rows["result"])]
    marks = [Line2D([], [], color=colour, marker=marker, mfc=fill, markersize=5) for _, colour, marker, fill in drawn]
    figure.key(marks, [name for name, *_ in drawn], beside=True)
    guide = "Each gap is set against how much comments or ratings vary anyway. Lines are the likely ranges (95%)."
    if len(rows) < len(numbers):
        guide += f" The first {_MOST_DRAWN} are drawn."
    alt = f"Dot plot of the {len(rows)} estimates above, of which {sum(rows['result'] == FOUND)} are findings."
    return [figure.captioned("All the answers", guide, alt)]
