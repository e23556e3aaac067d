"""The cautious bound behind each answer: forward and reverse regression, and their envelope."""

import pandas as pd

from faintpraise.display.blocks import Table
from faintpraise.display.charts import GAP, Chart, Dot, Panel, dot_plot
from faintpraise.display.phrases import DASH, number, p_value, versus
from faintpraise.gaps.finding import Analysis
from faintpraise.gaps.outcome import Results, Unit
from faintpraise.stats.clustered import margin

_UNIT = Unit("rating points", 2)
_WAYS = ("forward", "reverse", "corrected")
_MOST_DRAWN = 6
_MEANING = (
    "Forward regression asks whether the same words get the same rating, and reverse whether the same rating gets the "
    "same words. When one group really performs better they err in opposite directions, so the envelope of their "
    "intervals is a cautious bound. It assumes less than the answer does, and sees less. Act on the answer."
)


def estimates(one: Results) -> list[Results]:
    """A comparison's envelope, then each estimate with its 95% interval."""
    if not one["envelope"]:
        return []
    found = [{"estimate": "envelope", "low": one["envelope"][0], "high": one["envelope"][1]}]
    for name in (name for name in _WAYS if one[name]):
        gap, half = one[name]["gap"], float(margin(one[name]["se"], one["df"]))
        found.append({"estimate": name, "gap": gap, "low": gap - half, "high": gap + half})
    return found


def _tested(results: Results) -> list[Results]:
    return [one for one in results["audit"]["comparisons"] if one["envelope"]]


def tidy(results: Results) -> pd.DataFrame:
    rows = [one | bound for one in _tested(results) for bound in estimates(one)]
    return pd.DataFrame(rows, columns=["column", "group", "reference", "estimate", "gap", "low", "high"])


def ruled_out(results: Results) -> str:
    sizes = [one["ruled_out"] for one in results["audit"]["comparisons"] if one["ruled_out"] is not None]
    if not sizes:
        return "No size of mismatch can be ruled out."
    scope = "" if len(results["audit"]["comparisons"]) == 1 else " in every comparison that could be tested"
    size = f"{number(max(sizes))} rating points"
    return (
        f"As an equivalence test, the envelope of the narrower 90% intervals excludes a gap larger than {size}{scope}."
    )


def summary(results: Results) -> list[str]:
    return [_MEANING, ruled_out(results)] if _tested(results) else [ruled_out(results)]


def by_comparison(results: Results) -> Table:
    rows = []
    for one in _tested(results):
        found = {bound["estimate"]: _UNIT.estimate(*_ends(bound)) for bound in estimates(one)}
        ways = [found.get(name, DASH) for name in (*_WAYS, "envelope")]
        rows.append([versus(one, results), *ways, p_value(one["p_holm"])])
    caption = "The cautious bound is the envelope of the forward and reverse 95% intervals, in rating points."
    return Table(caption, ["Comparison", "Forward", "Reverse", "Corrected", "Envelope", "Its p (Holm)"], rows)


def _ends(bound: Results) -> tuple[float | None, float, float]:
    return bound.get("gap"), bound["low"], bound["high"]


def chart(results: Results) -> list[Chart]:
    axis, panels = f"Gap (rating points)\n← sound more positive{GAP}sound more negative →", []
    for one in sorted(_tested(results), key=lambda one: one["p"])[:_MOST_DRAWN]:
        panels.append(
            Panel([Dot(bound["estimate"], *_ends(bound)) for bound in estimates(one)], axis, versus(one, results))
        )
    if not panels:
        return []
    guide = "Lines are 95% intervals. The envelope spans those of forward and reverse, and has no estimate of its own."
    figure = dot_plot("bounds", "", panels, tidy(results), results["synthetic"])
    return [figure.captioned("The cautious bound", guide, "Dot plot of the envelope and the estimates behind it.")]


ANALYSIS = Analysis(
    name="bounds",
    order=78,
    title="Forward, reverse and their envelope",
    key="audit.comparisons",
    appendix=True,
    sentences=[summary],
    tables=[by_comparison],
    lab_charts=[chart],
    tidy=tidy,
    unrated={"sentences": ()},
)
