"""With several ratings, is a group rated differently on any one of them?"""

import pandas as pd

from faintpraise.analysis.finding import Analysis, Finding, Results
from faintpraise.analysis.subsets import THINNED, subsets
from faintpraise.dataset import Dataset
from faintpraise.display.blocks import Table
from faintpraise.display.charts import Chart, dots, label_rows, styled
from faintpraise.display.phrases import below, estimate, interval, listing, number, p_value, versus
from faintpraise.stats.outcomes import outcome_gap, outcome_table

_SPELT_OUT, _MOST_DRAWN = 4, 40


def test(data: Dataset) -> Finding:
    """Each rating's gap on its own scale, from the comments that have it. Holm's correction covers them all."""
    chosen, gaps = sorted(subsets(data, "rating"), key=lambda one: data.ratings.index(f"rating:{one.name}")), []
    for one in chosen:
        assert one.pair
        rows = data.table.loc[one.levels.index]
        rows = rows.assign(value=rows[f"rating:{one.name}"])
        gaps.append(outcome_gap(rows, one.pair, data.columns, "value", same_rating=False))
    table = outcome_table(gaps).drop(columns=["outcome", "assessor_group"])
    table.insert(3, "rating", [one.name for one in chosen])
    table["thinned"] = [one.thinned for one in chosen]
    return ANALYSIS.found(data, {"audit": {"ratings": table.to_dict("records")}})


def _tested(results: Results) -> list[Results]:
    return [one for one in results["audit"]["ratings"] if one["p"] is not None]


def _name(one: Results, results: Results) -> str:
    return f"{one['rating']}: {versus(one, results)}" if len(results["sample"]["levels"]) > 2 else one["rating"]


def summary(results: Results) -> list[str]:
    tested = _tested(results)
    differing = sorted((one for one in tested if below(one["p_holm"])), key=lambda one: one["p"])
    standing = [one for one in differing if "explained_by" not in one]
    said = [
        f"On {one['rating']}, {one['group']} is rated {number(abs(one['gap']))} points "
        f"{'higher' if one['gap'] > 0 else 'lower'} than {one['reference']} (95% interval "
        f"{interval(one['low'], one['high'])})."
        for one in standing[:_SPELT_OUT]
    ]
    if len(standing) > _SPELT_OUT:
        said.append(f"{len(standing) - _SPELT_OUT} more differences are in the table.")
    names = list(dict.fromkeys(one["rating"] for one in results["audit"]["ratings"]))
    untested = [name for name in names if name not in {one["rating"] for one in tested}]
    if quiet := [name for name in names if name not in [*untested, *(one["rating"] for one in differing)]]:
        caveat = " That does not show that the gaps differ between ratings." if standing else ""
        said.append(f"No difference is shown in {listing(quiet)}.{caveat}")
    if untested:
        said.append(f"Not tested, for lack of people on one side: {listing(untested)}.")
    return said


def by_rating(results: Results) -> Table:
    rows = [[_name(one, results), estimate(one), p_value(one["p_holm"])] for one in _tested(results)]
    caption = "Each rating in its own points: group minus reference, from the comments that have that rating."
    if any(one["thinned"] for one in results["audit"]["ratings"]):
        caption += f" {THINNED}"
    return Table(caption, ["Rating", "Gap (95% interval)", "p (Holm)"], rows)


@styled()
def chart(results: Results) -> list[Chart]:
    if not (tested := _tested(results)):
        return []
    drawn = sorted(tested, key=lambda one: one["p"])[:_MOST_DRAWN] if len(tested) > _MOST_DRAWN else tested
    figure = Chart("rating_gaps", 0.9 + 0.3 * len(drawn), pd.DataFrame(tested), results["synthetic"])
    axes, rows = figure.subplots(), pd.DataFrame(drawn)
    dots(axes, rows, results, rows["p_holm"] < 0.05)
    label_rows(axes, [_name(one, results) for one in drawn], 2)
    axes.set_xlabel("Group minus reference (points of each rating)")
    guide = "Lines are 95% intervals. A filled point still differs after Holm's correction."
    return [figure.captioned("The gap in each rating", guide, f"Dot plot of {len(drawn)} gaps.")]


def methods(results: Results) -> str:
    said = "Each rating was also compared by itself, adjusted likewise, with Holm's correction over the ratings."
    return said if _tested(results) else ""


ANALYSIS = Analysis(
    name="rating_gaps",  # "ratings" is the chart of the sample's ratings.
    order=31,
    title="Each rating",
    key="audit.ratings",
    question="Does any one rating differ?",
    sentences=[summary],
    tables=[by_rating],
    charts=[chart],
    methods=[methods],
)
