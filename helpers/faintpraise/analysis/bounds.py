"""The cautious bound behind each answer: forward and reverse regression, and their envelope."""

import pandas as pd

from faintpraise.display.blocks import Table
from faintpraise.display.phrases import DASH, number, p_value, versus
from faintpraise.gaps.finding import Analysis
from faintpraise.gaps.outcome import Results, Unit
from faintpraise.stats.clustered import margin

_UNIT = Unit("rating points", 2)
_WAYS = ("forward", "reverse", "corrected")
_ENDS = ("gap", "low", "high")
_MEANING = (
    "Forward regression asks whether the same words get the same rating, and reverse whether the same rating gets the "
    "same words. When one group really performs better they err in opposite directions, so the envelope of their "
    "intervals is a cautious bound. It assumes less than the answer does, and sees less. Act on the answer."
)


def estimates(entry: Results) -> list[Results]:
    """A comparison's envelope, then each estimate with its 95% interval."""
    if not entry["envelope"]:
        return []
    bounds = [{"estimate": "envelope", "low": entry["envelope"][0], "high": entry["envelope"][1]}]
    for name in (name for name in _WAYS if entry[name]):
        gap, half = entry[name]["gap"], float(margin(entry[name]["se"], entry["df"]))
        bounds.append({"estimate": name, "gap": gap, "low": gap - half, "high": gap + half})
    return bounds


def _tested(results: Results) -> list[Results]:
    return [entry for entry in results["audit"]["comparisons"] if entry["envelope"]]


def tidy(results: Results) -> pd.DataFrame:
    rows = [entry | bound for entry in _tested(results) for bound in estimates(entry)]
    return pd.DataFrame(rows, columns=["column", "group", "reference", "estimate", *_ENDS])


def ruled_out(results: Results) -> str:
    sizes = [
        entry["ruled_out"]
        for entry in results["audit"]["comparisons"]
        if entry["ruled_out"] is not None
    ]
    scale = results["sample"].get("rating_scale")
    if not sizes or (scale and max(sizes) >= scale["high"] - scale["low"]):
        return "No size of mismatch can be ruled out."
    scope = (
        ""
        if len(results["audit"]["comparisons"]) == 1
        else " in every comparison that could be tested"
    )
    size = f"a gap larger than {number(max(sizes))} rating points"
    return f"As an equivalence test, the envelope of the narrower 90% intervals excludes {size}{scope}."


def by_comparison(results: Results) -> Table:
    rows = []
    for entry in _tested(results):
        cells = {
            bound["estimate"]: _UNIT.estimate(*map(bound.get, _ENDS)) for bound in estimates(entry)
        }
        ways = [cells.get(name, DASH) for name in (*_WAYS, "envelope")]
        rows.append([versus(entry, results), *ways, p_value(entry["p_holm"])])
    caption = "The cautious bound is the envelope of the forward and reverse 95% intervals, in rating points."
    return Table(
        caption, ["Comparison", "Forward", "Reverse", "Corrected", "Envelope", "Its p (Holm)"], rows
    )


ANALYSIS = Analysis(
    name="bounds",
    order=78,
    title="Forward, reverse and their envelope",
    key="audit.comparisons",
    appendix=True,
    sentences=[lambda results: _MEANING if _tested(results) else "", ruled_out],
    tables=[by_comparison],
    tidy=tidy,
    unrated={"sentences": ()},
)
