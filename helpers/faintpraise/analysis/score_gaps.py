"""How gaps in a score are worded, tabulated and drawn. Measures and the user's own codes share these."""

from faintpraise.analysis.finding import Results
from faintpraise.analysis.themes import flat, stands
from faintpraise.display.blocks import Table
from faintpraise.display.charts import Chart, dots, label_rows, styled
from faintpraise.display.phrases import DASH, below, estimate, has_rating, listing, number, p_value, versus

_SPELT_OUT, _BOXES_SPELT_OUT, _MOST_DRAWN = 4, 2, 40


def in_words(entries: list[Results], label: str, results: Results) -> list[str]:
    """A sentence for each of the clearest differences, and one for the rest. `label` is the key of a score's name."""
    tested = sorted((one for one in entries if one["p"] is not None), key=lambda one: one["p"])
    differing = [one for one, stands_up in zip(tested, stands(tested), strict=True) if stands_up]
    differing = [one for one in differing if "explained_by" not in one]
    said = [_difference(one, label, results) for one in differing[:_SPELT_OUT]]
    if len(differing) > _SPELT_OUT:
        said.append(f"{len(differing) - _SPELT_OUT} more differences are in the table.")
    if following := [_name(one, label, results) for one in tested if one["standing"] == "follows_performance"]:
        said.append(f"A gap in {listing(following)} is not clear at the same performance, so it is no finding.")
    names = list(dict.fromkeys(one[label] for one in entries))
    shown = {one[label] for one in tested if one["standing"] != "none_shown"}
    untested = [name for name in names if name not in {one[label] for one in tested}]
    if quiet := [name for name in names if name not in shown and name not in untested]:
        said.append(f"No difference is shown in {listing(quiet)}.")
    if untested:
        said.append(f"Not tested, for lack of people on one side: {listing(untested)}.")
    return said


def in_boxes(entries: list[Results], results: Results) -> list[str]:
    """The same for measures of single boxes, more briefly."""
    tested = sorted((one for one in entries if one["p"] is not None), key=lambda one: one["p"])
    differing = [one for one, stands_up in zip(tested, stands(tested), strict=True) if stands_up]
    if tested and not differing:
        return ["No measure is shown to differ in any one box by itself."]
    differing = [one for one in differing if "explained_by" not in one]
    said = [_difference(one, "measure", results) for one in differing[:_BOXES_SPELT_OUT]]
    if rest := [_name(one, "measure", results) for one in differing[_BOXES_SPELT_OUT:]]:
        said.append(f"The table also shows a difference in {listing(rest, 4)}.")
    return said


def _difference(one: Results, label: str, results: Results) -> str:
    held = "rating and performance" if one["at_performance"] else "rating"
    opening = f"At the same {held}, comments" if has_rating(results) else "Comments"
    if one.get("text"):
        opening = f'In the box "{one["text"]}" alone, {opening.lower()}'
    text = (
        f"{opening} about {one['group']} score {'higher' if one['gap'] > 0 else 'lower'} on "
        f"{one[label]} than comments about {one['reference']}: {estimate(one, _digits(one))}, or "
        f"{number(abs(one['gap']) / one['sd'])} standard deviations."
    )
    if at_length := one["at_length"]:
        remains = below(at_length["p_holm"]) and at_length["gap"] * one["gap"] > 0
        text += (
            " It remains among comments of equal length."
            if remains
            else " Among comments of equal length it is not shown."
        )
    return text


def _digits(one: Results) -> int:
    return 3 if one["sd"] < 0.3 else 2


def _name(one: Results, label: str, results: Results) -> str:
    several = len(results["sample"]["levels"]) > 2
    name = f"{one[label]} in {one['text']}" if one.get("text") else one[label]
    return f"{name}: {versus(one, results)}" if several else name


def table_of(entries: list[Results], label: str, results: Results, what: str) -> Table:
    rows = [
        [
            _name(one, label, results),
            number(one["coded"], 0),
            estimate(one, _digits(one)),
            p_value(one["p_holm"]),
            *(estimate(one[key], _digits(one)) if one[key] else DASH for key in ("at_length", "at_performance")),
        ]
        for one in entries
        if one["p"] is not None
    ]
    header = [label.capitalize(), "Comments", "At the same rating", "p (Holm)", "And length", "At the same performance"]
    if not has_rating(results):
        header, rows = [*header[:2], "Gap", "p (Holm)", "At the same length"], [row[:-1] for row in rows]
    return Table(f"{what}: group minus reference, with 95% intervals.", header, rows)


@styled()
def chart_of(entries: list[Results], label: str, results: Results) -> list[Chart]:
    tested = [one for one in entries if one["p"] is not None and one["sd"]]
    if not tested:
        return []
    drawn = sorted(tested, key=lambda one: one["p"])[:_MOST_DRAWN] if len(tested) > _MOST_DRAWN else tested
    figure = Chart(f"{label}s", 1.3 + 0.3 * len(drawn), flat(tested), results["synthetic"])
    at_length = [one | (one["at_length"] or dict.fromkeys(["gap", "low", "high", "p_holm"])) for one in drawn]
    panels = {"At the same rating": drawn, "At the same rating and length": at_length}
    if not has_rating(results):
        panels = {"At any length": drawn, "At the same length": at_length}
    for axes, (title, some) in zip(figure.subplots(1, 2, sharex=True, sharey=True), panels.items(), strict=True):
        rows = flat(some)
        rows[["gap", "low", "high"]] = rows[["gap", "low", "high"]].astype(float).div(rows["sd"], axis=0)
        dots(axes, rows, results, rows["p_holm"].astype(float) < 0.05)
        label_rows(axes, [_name(one, label, results) for one in drawn], 2)
        axes.set_title(title)
    figure.supxlabel("Group minus reference (standard deviations of the score)", fontsize=8.5)
    guide = (
        "Lines are 95% intervals, and a filled point differs after Holm's correction. A gap on the left alone comes "
        "with a gap in length, which may itself be the harm."
    )
    alt = f"Dot plot of {len(drawn)} gaps, of which {sum(stands(drawn))} differ."
    return [figure.captioned(f"Gaps in the {label}s", guide, alt)]
