"""At the same rating, do one group's comments read worse? This is the audit's verdict."""

import numpy as np
import pandas as pd

from faintpraise.analysis import bounds, leakage, unrated
from faintpraise.analysis.finding import Analysis, Finding, Results
from faintpraise.dataset import Dataset
from faintpraise.display.blocks import Block, Bullets, Table, Text
from faintpraise.display.charts import Chart, dots, label_rows, styled
from faintpraise.display.phrases import (
    DASH,
    below,
    design,
    estimate,
    has_rating,
    listing,
    number,
    p_value,
    versus,
)
from faintpraise.stats.audit import Comparison, audit

VERDICTS = {"mismatch": "Mismatch", "none_shown": "None shown", "undetermined": "Undetermined"}
_MOST_DRAWN = 30


def test(data: Dataset) -> Finding:
    if not data.has_rating:
        return unrated.test(data, ANALYSIS)
    return ANALYSIS.found(data, {"audit": {"comparisons": [one.to_dict() for one in comparisons_of(data)]}})


def comparisons_of(data: Dataset) -> list[Comparison]:
    """Other languages need the user's own model or predictions, since ours would be reading wrongly masked text."""
    if not (data.english or data.settings.predictions) and data.settings.model in ("fast", "paper", "ngram"):
        reason = "this was not tested, since the masking and the built-in models are made for English"
        return [Comparison(**pair.labels(), reason=reason) for pair in data.pairs]
    return audit(data.predicted, data.pairs, data.columns, "prediction", leakage.aucs(data, "after"))


def answer(one: Results) -> Results:
    """A comparison's answer. A run that was stored without one has its envelope."""
    if "answer" in one:
        return one["answer"]
    low, high = one["envelope"] or (None, None)
    gap = None if low is None else (one["forward"]["gap"] + one["reverse"]["gap"]) / 2
    verdict = "none_shown" if one["verdict"] == "suggestive" else one["verdict"]
    return {
        "verdict": verdict,
        "gap": gap,
        "low": low,
        "high": high,
        "p": one["p"],
        "p_holm": one["p_holm"],
        "basis": None,
    }


def tidy(results: Results) -> pd.DataFrame:
    """A row per comparison and estimate, with its 95% interval. The answer comes first."""
    rows = []
    for one in results["audit"]["comparisons"]:
        labels, best = {key: one[key] for key in ("column", "group", "reference")}, answer(one)
        labels["verdict"] = best["verdict"]
        rows.append(labels | {"estimate": "answer"} | {key: best[key] for key in ("gap", "low", "high")})
        rows += [labels | bound for bound in bounds.estimates(one)]
    if not rows:
        return pd.DataFrame(columns=["column", "group", "reference", "verdict", "estimate", "gap", "low", "high"])
    return pd.DataFrame(rows).astype(dict.fromkeys(["gap", "low", "high"], float))


def verdicts(results: Results) -> list[Text]:
    if not has_rating(results):
        return [unrated.WARNING]
    comparisons, found = results["audit"]["comparisons"], []
    for one in comparisons:
        verdict = answer(one)["verdict"]
        if cause := one.get("explained_by"):
            text = f"Before that is allowed for: {_verdict(one)}"
            found.append(Text(text, f"{versus(one, results)}: explained by {cause}.", "explained"))
        else:
            found.append(Text(_verdict(one), f"{versus(one, results)}: {VERDICTS[verdict].lower()}.", verdict))
    return found


def _verdict(one: Results) -> str:
    best = answer(one)
    if best["verdict"] == "undetermined":
        return f"No answer can be given: {one['reason']}."
    ends = " to ".join(_worse_or_better(best[end]) for end in ("low", "high"))
    about = f"comments about {one['group']} read"
    if best["verdict"] == "mismatch":
        small, large = sorted(abs(best[end]) for end in ("low", "high"))
        return (
            f"For the same ratings, {about} {'worse' if best['gap'] > 0 else 'better'} than comments about "
            f"{one['reference']}, by {number(abs(best['gap']))} rating points (95% interval {number(small)} to "
            f"{number(large)})."
        )
    text = (
        f"The best estimate is that {about} {_worse_or_better(best['gap'])} than comments about {one['reference']}, "
        f"in rating points, and the 95% interval runs from {ends}."
    )
    if below(best["p"]):
        return f"{text} That is not clear enough, given how many comparisons were made."
    return f"{text} No difference at all fits the data too."


def _worse_or_better(gap: float) -> str:
    size = number(abs(gap), 2 if abs(gap) >= 0.005 else 3)
    return f"{size} {'worse' if gap > 0 else 'better'}"


def assumptions(results: Results) -> list[str]:
    """What the answers rest on, and what repeated evaluations would buy where there are too few."""
    tested = [one for one in results["audit"]["comparisons"] if answer(one)["gap"] is not None]
    by_rows, found = [versus(one, results) for one in tested if answer(one)["basis"] == "rows"], []
    if any(answer(one)["basis"] == "people" for one in tested):
        found.append(
            "This uses each person's other evaluations to tell performance from wording. It assumes that where "
            "groups differ in performance, that shows in comments and ratings as it does between people of one group."
        )
    if by_rows:
        which = f"For {listing(by_rows, 3)}, too" if found else "Too"
        found.append(
            f"{which} little is known of the same people from other evaluations to tell performance from wording, so "
            "the interval is a cautious one, and can hide a penalty against a group that is also rated lower. A few "
            "evaluations of each person by different assessors, with ids, typically make it half as wide or less."
        )
    return found


def answers(results: Results) -> list[Block]:
    comparisons, rows = results["audit"]["comparisons"], []
    for one in comparisons:
        best = answer(one)
        basis = DASH if best["gap"] is None else "Other evaluations" if best["basis"] == "people" else "Cautious bound"
        rows.append([versus(one, results), estimate(best), p_value(best["p_holm"]), basis, VERDICTS[best["verdict"]]])
    caption = "The answers, in rating points. Positive: the group's comments read worse."
    table = Table(caption, ["Comparison", "Gap (95% interval)", "p (Holm)", "Rests on", "Verdict"], rows)
    reasons = [f"{versus(one, results)}: {one['reason']}." for one in comparisons if one["p"] is None]
    return [table, Bullets(reasons)] if reasons else [table]


def estimates(results: Results) -> list[Block]:
    return [one for one in [*answers(results), bounds.by_comparison(results)] if one]


@styled()
def forest(results: Results) -> list[Chart]:
    if not (comparisons := results["audit"]["comparisons"]):
        return []
    numbers = tidy(results).query("estimate == 'answer'").drop(columns="estimate").reset_index(drop=True)
    best = pd.DataFrame([one | answer(one) for one in comparisons])
    most = max(_MOST_DRAWN, sum(best["verdict"] == "mismatch"))
    best = best.loc[best["p"].astype(float).sort_values(kind="stable").index[:most]].sort_index()
    chart = Chart("forest", 1.0 + 0.42 * len(best), numbers, results["synthetic"])
    axes = chart.subplots()
    dots(axes, best, results, best["verdict"] == "mismatch")
    reach = 1.1 * np.nanmax([0.1, *numbers["low"].abs(), *numbers["high"].abs()])
    axes.set(xlim=(-reach, reach), xlabel=bounds.BETTER_OR_WORSE)
    said = [f"{versus(one, results)}: {VERDICTS[one['verdict']].lower()}" for one in best.to_dict("records")]
    label_rows(axes, said, 3)
    guide = (
        "The point is the estimate and the line its 95% interval. A filled point is a mismatch, even after correcting "
        "for several comparisons."
    )
    if len(best) < len(comparisons):
        guide += f" The {most} clearest are drawn; the CSV has all."
    return [chart.captioned("The gap between comments and ratings", guide, f"Forest plot. {'; '.join(said)}.")]


def cautions(results: Results) -> str:
    apart = [one for one in results["audit"]["comparisons"] if one["df"] and not one["assessor_effects"]]
    if not (apart and results["sample"]["assessors"]):
        return ""
    return (
        f"Few assessors saw both sides of {listing([versus(one, results) for one in apart], 3)}, so the assessor is "
        "not held equal there, and their styles can pass for a gap."
    )


def methods(results: Results) -> str:
    adjusting, errors = design(results, any(one["assessor_effects"] for one in results["audit"]["comparisons"]))
    bases = {answer(one)["basis"] for one in results["audit"]["comparisons"] if one["envelope"]}
    if not bases:
        return "The gap between ratings and held-out predictions could not be estimated."
    ways = []
    if "people" in bases:
        ways.append(
            "by two-stage least squares, instrumenting the prediction once with the mean prediction and once with the "
            "mean rating of the subject's other evaluations, and widening the interval at each end by a tenth of the "
            "gap in ratings"
        )
    if bases != {"people"}:
        ways.append("by forward and reverse regression")
    tested = [one for one in results["audit"]["comparisons"] if one["envelope"]]
    if any((one["probe_auc"] or 0) > 0.5 for one in tested):
        errors += ", and were widened for what a word-level probe could still tell of the group"
    corrected = ", after Holm's correction for the comparisons" if len(tested) > 1 else ""
    return (
        f"For each group against its reference we estimated the gap between ratings and held-out predictions{adjusting}"
        f", {' or, where those instruments were weak, '.join(ways)}. Jackknife standard errors {errors}. The interval "
        "is the smallest that holds both estimates' 95% intervals, and a mismatch required it to exclude zero"
        f"{corrected}."
    )


ANALYSIS = Analysis(
    name="mismatch",
    order=20,
    title="Comments against ratings",
    key="audit.comparisons",
    question="Are groups written about differently at the same rating?",
    sentences=[verdicts, assumptions],
    tables=[answers],
    charts=[forest, bounds.chart],
    figures=("forest",),
    cautions=[cautions],
    methods=[methods],
    tidy=tidy,
    unrated=unrated.IN_PLACE_OF_THE_MISMATCH,
)
