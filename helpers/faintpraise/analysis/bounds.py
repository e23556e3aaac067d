"""The cautious bound behind each answer: forward and reverse regression, and their envelope."""

import pandas as pd

from faintpraise.analysis.finding import Analysis, Results
from faintpraise.display.blocks import Table
from faintpraise.display.charts import GAP, Chart, dots, label_rows, styled
from faintpraise.display.phrases import DASH, estimate, interval, number, of_the_scale, p_value, versus
from faintpraise.stats.clustered import margin

BETTER_OR_WORSE = f"Gap (rating points)\n← comments read better{GAP}comments read worse →"
_WAYS = ("forward", "reverse", "corrected")
_MOST_DRAWN = 12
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
    size = f"{number(max(sizes))} rating points{of_the_scale(max(sizes), results)}"
    return (
        f"As an equivalence test, the envelope of the narrower 90% intervals excludes a gap larger than {size}{scope}."
    )


def summary(results: Results) -> list[str]:
    return [_MEANING, ruled_out(results)] if _tested(results) else [ruled_out(results)]


def by_comparison(results: Results) -> Table:
    rows = []
    for one in _tested(results):
        found = {bound["estimate"]: bound for bound in estimates(one)}
        ways = [estimate(found[name]) if name in found else DASH for name in _WAYS]
        rows.append([versus(one, results), *ways, interval(*one["envelope"]), p_value(one["p_holm"])])
    caption = "The cautious bound is the envelope of the forward and reverse 95% intervals, in rating points."
    return Table(caption, ["Comparison", "Forward", "Reverse", "Corrected", "Envelope", "Its p (Holm)"], rows)


@styled()
def chart(results: Results) -> list[Chart]:
    if not (tested := _tested(results)):
        return []
    numbers = tidy(results)
    clearest = sorted(tested, key=lambda one: one["p"])[:_MOST_DRAWN]
    rows = tidy({"audit": {"comparisons": clearest}})
    figure = Chart("bounds", 0.9 + 0.22 * len(rows), numbers, results["synthetic"])
    axes = figure.subplots()
    dots(axes, rows, results, pd.Series(False, rows.index))
    several = len(tested) > 1
    names = [
        f"{one['estimate']}: {versus(one, results)}" if several else one["estimate"] for one in rows.to_dict("records")
    ]
    label_rows(axes, names)
    axes.set_xlabel(BETTER_OR_WORSE)
    guide = "Lines are 95% intervals. The envelope spans those of forward and reverse, and has no estimate of its own."
    if len(clearest) < len(tested):
        guide += f" The {_MOST_DRAWN} clearest comparisons are drawn; the CSV has all."
    return [figure.captioned("The cautious bound", guide, f"Dot plot of {len(rows)} intervals.")]


ANALYSIS = Analysis(
    name="bounds",
    order=78,
    title="Forward, reverse and their envelope",
    key="audit.comparisons",
    appendix=True,
    sentences=[summary],
    tables=[by_comparison],
    charts=[chart],
    tidy=tidy,
    unrated={"sentences": ()},
)
