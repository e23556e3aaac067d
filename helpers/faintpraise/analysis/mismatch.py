"""At the same rating, do one group's comments read worse? This is the audit's verdict."""

import numpy as np
import pandas as pd
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from faintpraise.analysis import leakage
from faintpraise.analysis.finding import Analysis, Finding, Results
from faintpraise.dataset import Dataset
from faintpraise.display.blocks import Block, Bullets, Table, Text
from faintpraise.display.charts import INK, PALE, Chart, colours, label_rows, styled
from faintpraise.display.phrases import DASH, estimate, interval, listing, number, p_value, percent, signed, versus
from faintpraise.stats.audit import audit
from faintpraise.stats.clustered import margin

VERDICTS = {
    "mismatch": "Mismatch",
    "suggestive": "Suggestive",
    "none_shown": "None shown",
    "undetermined": "Undetermined",
}
_ESTIMATES = {"forward": "o", "reverse": "s", "corrected": "D"}
_SPELT_OUT = 3  # With more comparisons than this, those with nothing to report share a sentence.


def test(data: Dataset) -> Finding:
    found = audit(data.predicted, data.pairs, data.columns, "prediction", leakage.aucs(data, "after"))
    return ANALYSIS.found(data, {"audit": {"comparisons": [one.to_dict() for one in found]}})


def tidy(results: Results) -> pd.DataFrame:
    """A row per comparison and estimate, with its 95% interval."""
    rows = []
    for one in results["audit"]["comparisons"]:
        labels = {key: one[key] for key in ("column", "group", "reference", "verdict")}
        low, high = one["envelope"] or (None, None)
        rows.append(labels | {"estimate": "envelope", "gap": None, "low": low, "high": high})
        rows += [labels | {"estimate": name} | _with_interval(one, name) for name in _ESTIMATES if one[name]]
    return pd.DataFrame(rows).astype(dict.fromkeys(["gap", "low", "high"], float))


def _with_interval(one: Results, name: str) -> Results:
    gap, half = one[name]["gap"], float(margin(one[name]["se"], one["df"]))
    return {"gap": gap, "low": gap - half, "high": gap + half}


def verdicts(results: Results) -> list[Text]:
    comparisons = results["audit"]["comparisons"]
    alone = [one for one in comparisons if one["verdict"] == "mismatch" or len(comparisons) <= _SPELT_OUT]
    found = [
        Text(_verdict(one), f"{versus(one, results)}: {VERDICTS[one['verdict']].lower()}.", one["verdict"])
        for one in alone
    ]
    meanings = {
        "none_shown": "No mismatch between comments and ratings is shown.",
        "suggestive": "No mismatch is shown. The corrected estimate hints at a gap, which is not enough to act on.",
        "undetermined": "These could not be tested; the table of estimates says why.",
    }
    for verdict, meaning in meanings.items():
        if names := [versus(one, results) for one in comparisons if one["verdict"] == verdict and one not in alone]:
            found.append(Text(f"{listing(names, len(names))}. {meaning}", f"{VERDICTS[verdict]}:", verdict))
    return found


def _verdict(one: Results) -> str:
    if one["verdict"] == "undetermined":
        return f"No answer can be given: {one['reason']}."
    low, high = one["envelope"]
    if one["verdict"] == "mismatch":
        small, large = sorted(map(abs, (low, high)))
        return (
            f"At the same rating, comments about {one['group']} read {'worse' if low > 0 else 'better'} than comments "
            f"about {one['reference']}, by {number(small)} to {number(large)} rating points (95% envelope)."
        )
    text = f"No mismatch is shown between comments and ratings: the gap lies within {interval(low, high)} rating points"
    text += f" (95% envelope); {one['reason']}." if one["reason"] else " (95% envelope)."
    if one["verdict"] == "suggestive":
        text += (
            f" The corrected estimate ({signed(one['corrected']['gap'])}) differs from zero. It can mislead, so "
            "it is a reason to collect more data, not to act."
        )
    return text


def ruled_out(results: Results) -> str:
    tested = [one for one in results["audit"]["comparisons"] if one["ruled_out"] is not None]
    if not tested:
        return "No size of mismatch can be ruled out."
    size = max(one["ruled_out"] for one in tested)
    meaning = f"what you would see if {percent(size)} of a group's comments read a whole rating point off"
    meaning = meaning if size < 1 else "a whole rating point or more in every comment, so these data rule out little"
    if len(tested) == 1:
        scope = "" if len(results["audit"]["comparisons"]) == 1 else f" for {versus(tested[0], results)}"
        return (
            f"A mismatch larger than {number(size)} rating points, in either direction, is ruled out{scope}. That size "
            f"is {meaning}. Smaller ones remain possible."
        )
    return (
        f"The limit differs by comparison, from {number(min(one['ruled_out'] for one in tested))} to {number(size)} "
        f"rating points in either direction. The widest is {meaning}. Smaller mismatches remain possible."
    )


def estimates(results: Results) -> list[Block]:
    comparisons = results["audit"]["comparisons"]
    rows = [
        [
            versus(one, results),
            *(estimate(_with_interval(one, name)) if one[name] else DASH for name in _ESTIMATES),
            number(one["ruled_out"]),
            p_value(one["p_holm"]),
            VERDICTS[one["verdict"]],
        ]
        for one in comparisons
    ]
    header = ["Comparison", "Forward", "Reverse", "Corrected", "Ruled out beyond", "p (Holm)", "Verdict"]
    caption = "The audit's estimates in rating points, with 95% intervals. Positive: the group's comments read worse."
    reasons = [f"{versus(one, results)}: {one['reason']}." for one in comparisons if one["reason"]]
    return [Table(caption, header, rows), Bullets(reasons)] if reasons else [Table(caption, header, rows)]


@styled()
def forest(results: Results) -> list[Chart]:
    comparisons = results["audit"]["comparisons"]
    numbers, room = tidy(results), np.clip(7 / len(comparisons), 0.42, 0.8)
    chart = Chart("forest", 1.6 + room * len(comparisons), numbers, results["synthetic"])
    axes = chart.subplots()
    for row, one in enumerate(comparisons):
        axes.text(1.02, row, VERDICTS[one["verdict"]], va="center", transform=axes.get_yaxis_transform())
        if one["envelope"]:
            axes.barh(row, np.ptp(one["envelope"]), 0.82, one["envelope"][0], color=PALE)
        for shift, (name, marker) in zip((-0.25, 0, 0.25), _ESTIMATES.items(), strict=True):
            if one[name]:
                colour, half = colours(results, one["column"])[one["group"]], margin(one[name]["se"], one["df"])
                axes.errorbar(one[name]["gap"], row + shift, xerr=half, marker=marker, markersize=5, color=colour)
    reach = 1.1 * np.nanmax([0.1, *numbers["low"].abs(), *numbers["high"].abs()])
    axes.axvline(0, color=INK, linewidth=0.8)
    axes.set(xlim=(-reach, reach), xlabel="Gap (rating points)\n← comments read better        comments read worse →")
    label_rows(axes, [versus(one, results) for one in comparisons], 3)
    handles = [Line2D([], [], color=INK, marker=mark, markersize=5) for mark in _ESTIMATES.values()]
    chart.key([*handles, Patch(color=PALE)], ["Forward", "Reverse", "Corrected", "Envelope"])
    guide = (
        "Lines are 95% intervals. Forward asks: same words, same rating? Reverse asks: same rating, same words? The "
        "grey envelope spans both, and a mismatch needs all of it on one side of zero, even after correcting for "
        "several comparisons. Corrected uses each person's other ratings, and is only a hint."
    )
    said = "; ".join(f"{versus(one, results)}: {VERDICTS[one['verdict']].lower()}" for one in comparisons)
    return [chart.captioned("The gap between comments and ratings", guide, f"Forest plot of the gaps. {said}.")]


def cautions(results: Results) -> str:
    apart = [one for one in results["audit"]["comparisons"] if one["df"] and not one["assessor_effects"]]
    if not (apart and results["sample"]["assessors"]):
        return ""
    return (
        f"Few assessors saw both sides of {listing([versus(one, results) for one in apart], 3)}, so the comparison is "
        "across assessors, and their styles can pass for a mismatch."
    )


def methods(results: Results) -> str:
    sample = results["sample"]
    held = list(sample["covariates"])
    if any(one["assessor_effects"] for one in results["audit"]["comparisons"]):
        held.insert(0, "assessor effects")
    adjusting = f", adjusting for {listing(held, 20)}" if held else ""
    clusters = listing([key[:-1] for key in ("subjects", "assessors") if sample[key]])
    errors = f"were clustered by {clusters}" if clusters else "treated rows as independent"
    return (
        "For each group against its reference we estimated the gap between ratings and held-out predictions by forward "
        f"and reverse regression{adjusting}. Jackknife standard errors {errors}, and were widened for what a "
        "word-level probe could still tell of the group. A mismatch required both 95% intervals to exclude zero on the "
        "same side, with Holm's (1979) correction where several comparisons were tested. The size ruled out is the "
        "furthest end of the two 90% intervals."
    )


ANALYSIS = Analysis(
    name="mismatch",
    order=20,
    title="Comments against ratings: the audit",
    key="audit.comparisons",
    question="Are groups written about differently at the same rating?",
    sentences=[verdicts, ruled_out],
    tables=[estimates],
    charts=[forest],
    figures=("forest",),
    cautions=[cautions],
    methods=[methods],
    tidy=tidy,
)
