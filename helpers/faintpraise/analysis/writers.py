"""Do writers of different groups write differently, about the same kind of person and at the same rating?"""

import pandas as pd

from faintpraise.analysis import themes
from faintpraise.analysis.finding import Analysis, Finding, Results
from faintpraise.analysis.subsets import THINNED, subsets
from faintpraise.dataset import Dataset
from faintpraise.display.blocks import Table
from faintpraise.display.charts import Chart, dots, label_rows, styled
from faintpraise.display.phrases import below, estimate, has_rating, listing, p_value
from faintpraise.stats.contrasts import Contrast, adjust, by_size
from faintpraise.stats.writers import writer_gaps

_MOST_DRAWN = 30
_UNITS = {"length": (1, 1, " words"), "theme": (1, 100, " percentage points"), "measure": (3, 1, "")}


def test(data: Dataset) -> Finding:
    """Each group of five writers or more against the reference. Holm's correction covers all the gaps."""
    found: list[Results] = []
    chosen = subsets(data, "writers")
    for one in chosen:
        table, levels = data.table.loc[one.levels.index], by_size(one.levels)
        if len(levels) < 2:
            continue
        reference = data.pairs[0].reference if data.pairs[0].reference in levels else levels[0]
        present = themes.presence(data)
        for pair in (Contrast("assessor_group", level, reference) for level in levels if level != reference):
            found += writer_gaps(table, pair, data.columns, data.groups, present, data.measures)
    corrected = adjust([one["p"] for one in found], "holm")
    found = [one | {"p_holm": p, "thinned": chosen[0].thinned} for one, p in zip(found, corrected, strict=True)]
    return ANALYSIS.found(data, {"audit": {"writers": found, "writers_asked": bool(chosen)}})


def _tested(results: Results) -> list[Results]:
    return [one for one in results["audit"]["writers"] if one["p"] is not None and one["sd"]]


def _name(one: Results, results: Results) -> str:
    name = one["outcome"] if one["kind"] == "length" else f"{one['outcome']} ({one['kind']})"
    several = len({other["group"] for other in results["audit"]["writers"]}) > 1
    return f"{name}: {one['group']} vs {one['reference']}" if several else name


def _held(results: Results) -> str:
    rating = ["the rating"] if has_rating(results) else []
    return listing([*rating, "the subject's group", *results["sample"]["covariates"]], 20)


def summary(results: Results) -> list[str]:
    if not (tested := _tested(results)):
        why = "The writer's group was not tested: two groups need five writers and five subjects each."
        return [why] if results["audit"].get("writers_asked") else []
    said = []
    for group, reference in dict.fromkeys((one["group"], one["reference"]) for one in tested):
        differing = sorted((one for one in tested if one["group"] == group and below(one["p_holm"])), key=_clearest)
        sides = f"{group} writers and {reference} writers"
        if named := [_amount(one) for one in differing if "explained_by" not in one]:
            said.append(f"{sides} differ ({group} minus {reference}) in {listing(named, 5)}.")
        elif not differing:
            said.append(f"No difference is shown between {sides}.")
    compared = listing([{"length": "length"}.get(kind, f"{kind}s") for kind in _kinds(tested)])
    same_length = " Length is held equal too, where it is not the outcome." if len(_kinds(tested)) > 1 else ""
    return [*said, f"That covers {compared}, holding equal {_held(results)}.{same_length}"]


def _clearest(one: Results) -> float:
    return one["p"]


def _kinds(entries: list[Results]) -> list[str]:
    return list(dict.fromkeys(one["kind"] for one in entries))


def _amount(one: Results) -> str:
    digits, scale, unit = _UNITS[one["kind"]]
    name = "length" if one["kind"] == "length" else f"the {one['kind']} {one['outcome']}"
    return f"{name}, by {estimate(one, digits, scale)}{unit}"


def _drawn(results: Results) -> list[Results]:
    tested = _tested(results)
    return sorted(tested, key=_clearest)[:_MOST_DRAWN] if len(tested) > _MOST_DRAWN else tested


def by_outcome(results: Results) -> Table:
    drawn = _drawn(results)
    rows = [[_name(one, results), estimate(one, *_UNITS[one["kind"]][:2]), p_value(one["p_holm"])] for one in drawn]
    sides = listing(list(dict.fromkeys(f"{one['group']} minus {one['reference']}" for one in drawn)))
    caption = f"By the writer's group, {sides}: length in words, themes in percentage points, measures from 0 to 1."
    if len(drawn) < len(_tested(results)):
        caption += " The strongest results are listed; tables/writers.csv has all."
    if any(one["thinned"] for one in drawn):
        caption += f" {THINNED}"
    return Table(caption, ["Outcome", "Gap (95% interval)", "p (Holm)"], rows)


@styled()
def chart(results: Results) -> list[Chart]:
    if not (drawn := _drawn(results)):
        return []
    figure = Chart("writers", 0.9 + 0.2 * len(drawn), pd.DataFrame(_tested(results)), results["synthetic"])
    axes, rows = figure.subplots(), pd.DataFrame(drawn)
    rows[["gap", "low", "high"]] = rows[["gap", "low", "high"]].div(rows["sd"], axis=0)
    dots(axes, rows, results, rows["p_holm"] < 0.05)
    label_rows(axes, [_name(one, results) for one in drawn])
    sides = {f"{one['group']} writers minus {one['reference']} writers" for one in drawn}
    axes.set_xlabel(f"{sides.pop() if len(sides) == 1 else 'Group minus reference'} (standard deviations)")
    guide = "Lines are 95% intervals. A filled point still differs after Holm's correction."
    return [figure.captioned("Gaps by the writer's group", guide, f"Dot plot of {len(drawn)} gaps.")]


def cautions(results: Results) -> str:
    if results["sample"]["assessors"] or not any(below(one["p_holm"]) for one in _tested(results)):
        return ""
    return "Without assessor ids, a gap by the writer's group may be the style of one or two busy writers."


def methods(results: Results) -> str:
    if not _tested(results):
        return ""
    clustered = ", errors clustered by assessor" if results["sample"]["assessors"] else ""
    return (
        f"Comments were also compared by the writer's group, adjusting for {_held(results)}, and in themes and "
        f"measures for length, with no assessor effects{clustered} and Holm's correction."
    )


ANALYSIS = Analysis(
    name="writers",
    order=57,
    title="The writer's group",
    key="audit.writers",
    question="Does the writer's group matter?",
    sentences=[summary],
    tables=[by_outcome],
    charts=[chart],
    cautions=[cautions],
    methods=[methods],
)
