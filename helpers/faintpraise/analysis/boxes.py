"""With several boxes, is one left empty more often for a group, or filled in more briefly? Joining them hides that."""

import pandas as pd

from faintpraise.analysis.finding import Analysis, Finding, Results
from faintpraise.analysis.subsets import THINNED, subsets
from faintpraise.dataset import Dataset
from faintpraise.display.blocks import Table
from faintpraise.display.charts import Chart, dots, label_rows, styled
from faintpraise.display.phrases import below, estimate, has_rating, interval, listing, number, p_value, versus
from faintpraise.stats.outcomes import outcome_gap, outcome_table

_SPELT_OUT, _MOST_DRAWN = 4, 20
_KINDS = {"empty_comment": ("Left empty (percentage points)", 100), "length": ("Length when filled in (words)", 1)}


def test(data: Dataset) -> Finding:
    """How often each box is empty, and its length where it is not. Its measures are in `measures.test`."""
    gaps, about = [], []
    for one in sorted(subsets(data, "box"), key=lambda one: data.boxes.index(f"box:{one.name}")):
        assert one.pair
        everyone = data.rated.assign(empty_comment=(data.rated[f"box:{one.name}"] == "").astype(int))
        filled = data.table.assign(length=data.table[f"words:{one.name}"]).loc[one.levels.index]
        for outcome, rows in (("empty_comment", everyone), ("length", filled)):
            gaps.append(outcome_gap(rows, one.pair, data.columns, outcome, same_rating=True))
            about.append((one.name, one.thinned and outcome == "length"))
    table = outcome_table(gaps).drop(columns="assessor_group")
    table.insert(3, "text", [name for name, _ in about])
    table["thinned"] = [thinned for _, thinned in about]
    return ANALYSIS.found(data, {"audit": {"boxes": table.to_dict("records")}})


def _varying(results: Results) -> list[Results]:
    return [one for one in results["audit"]["boxes"] if one["p"] is not None and (one["gap"] or one["se"])]


def _name(one: Results, results: Results) -> str:
    return f"{one['text']}: {versus(one, results)}" if len(results["sample"]["levels"]) > 2 else one["text"]


def _difference(one: Results, results: Results) -> str:
    scale = _KINDS[one["outcome"]][1]
    size, sides = number(scale * abs(one["gap"]), 1), f"for {one['group']} than for {one['reference']}"
    ends = (
        f"{', at the same rating' * has_rating(results)} (95% interval {interval(one['low'], one['high'], 1, scale)})."
    )
    if one["outcome"] == "length":
        way = "longer" if one["gap"] > 0 else "shorter"
        return f'Where it is filled in, the box "{one["text"]}" is {size} words {way} {sides}{ends}'
    way = "more" if one["gap"] > 0 else "less"
    return f'The box "{one["text"]}" is left empty {size} percentage points {way} often {sides}{ends}'


def summary(results: Results) -> list[str]:
    entries = results["audit"]["boxes"]
    differing = [one for one in entries if below(one["p_holm"])]
    standing = [one for one in differing if "explained_by" not in one]
    standing.sort(key=lambda one: (one["outcome"] == "length", one["p"]))
    said = [_difference(one, results) for one in standing[:_SPELT_OUT]]
    if len(standing) > _SPELT_OUT:
        said.append(f"{len(standing) - _SPELT_OUT} more differences are in the table.")
    names = list(dict.fromkeys(one["text"] for one in entries))
    measured = {one["text"] for one in entries if one["outcome"] == "length" and one["p"] is not None}
    if quiet := [f'"{name}"' for name in names if name in measured - {one["text"] for one in differing}]:
        said.append(f"No difference is shown in the length of {listing(quiet)}, or in being left empty.")
    if untested := [f'"{name}"' for name in names if name not in measured]:
        said.append(f"Length was not tested, for lack of people on one side: {listing(untested)}.")
    return said


def by_box(results: Results) -> Table:
    rows = [
        [_name(one, results), label, estimate(one, 1, scale), p_value(one["p_holm"])]
        for outcome, (label, scale) in _KINDS.items()
        for one in _varying(results)
        if one["outcome"] == outcome
    ]
    caption = "Each box by itself: group minus reference. Untested or constant outcomes are left out."
    if any(one["thinned"] for one in results["audit"]["boxes"]):
        caption += f" {THINNED}"
    return Table(caption, ["Box", "Outcome", "Gap (95% interval)", "p (Holm)"], rows)


@styled()
def chart(results: Results) -> list[Chart]:
    if not (varying := _varying(results)):
        return []
    numbers = pd.DataFrame(varying)
    drawn = numbers.nsmallest(2 * _MOST_DRAWN, "p").sort_index()
    panels = dict(list(drawn.groupby("outcome")))
    figure = Chart("boxes", 0.3 + 0.6 * len(panels) + 0.3 * len(drawn), numbers, results["synthetic"])
    grid = figure.subplots(len(panels), squeeze=False, height_ratios=[len(rows) for rows in panels.values()])[:, 0]
    for axes, (outcome, rows) in zip(grid, panels.items(), strict=True):
        label, scale = _KINDS[outcome]
        dots(axes, rows, results, rows["p_holm"] < 0.05, scale)
        label_rows(axes, [_name(one, results) for one in rows.to_dict("records")], 2)
        axes.set_xlabel(label)
    guide = "Group minus reference, with 95% intervals. A filled point still differs after Holm's correction."
    return [figure.captioned("Each box by itself", guide, f"Dot plot of {len(drawn)} gaps.")]


def methods(results: Results) -> str:
    said = (
        "Each box was also compared by itself, on being left empty and on its length where it was not, adjusted "
        "likewise, with Holm's correction over the boxes."
    )
    return said if _varying(results) else ""


ANALYSIS = Analysis(
    name="boxes",
    order=32,
    title="Each box",
    key="audit.boxes",
    question="Is any one box left empty, or kept short, for a group?",
    sentences=[summary],
    tables=[by_box],
    charts=[chart],
    methods=[methods],
)
