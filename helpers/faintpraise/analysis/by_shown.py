"""How gaps by level are worded, tabulated and drawn. No level is ever judged by its own interval."""

import numpy as np
import pandas as pd

from faintpraise.analysis.finding import Results
from faintpraise.analysis.subsets import THINNED
from faintpraise.display.blocks import Table
from faintpraise.display.charts import GREY, Chart, dots, label_rows, styled, wrap
from faintpraise.display.phrases import DASH, below, column_name, estimate, listing, p_is, p_value, signed, versus
from faintpraise.stats.levels import OTHER

_SPELT_OUT, _MOST_FIGURES, _ACROSS, _FEW_LEVELS, _MOST_LEVELS = 4, 6, 4, 12, 60
_KINDS = {  # Each kind's name in a sentence, its unit, decimal places and scale.
    "mismatch": ("mismatch", "rating points", 2, 1),
    "rating": ("gap in ratings", "points", 2, 1),
    "length": ("gap in length", "words", 1, 1),
    "empty_comment": ("gap in empty comments", "percentage points", 1, 100),
    "measure": ("gap in {}", "on a scale of 0 to 1", 3, 1),
}
_GUIDE = "Overlapping or not, intervals are no test, and nor is one level's excluding zero while another's does not."


def options(entries: list[Results]) -> str:
    return listing(list(dict.fromkeys(column_name(one["by"]) for one in entries)), 20)


def _what(one: Results) -> str:
    return _KINDS[one["kind"]][0].format(one["outcome"])


def _short(one: Results) -> str:
    return _what(one).removeprefix("gap in ")


def _amount(one: Results, numbers: Results) -> str:
    return estimate(numbers, *_KINDS[one["kind"]][2:]) if numbers["gap"] is not None else DASH


def _tested(results: Results) -> list[Results]:
    return [one for one in results["audit"]["by"] if one["p"] is not None]


def _trending(one: Results) -> bool:
    return bool(one["trend"]) and below(one["trend"]["p_holm"])


def differs(one: Results) -> bool:
    return below(one["p_holm"]) or _trending(one)


def summary(results: Results) -> list[str]:
    said = []
    for by in dict.fromkeys(one["by"] for one in results["audit"]["by"]):
        tested = [one for one in _tested(results) if one["by"] == by]
        found = [one for one in tested if differs(one)]
        found.sort(key=lambda one: (one["kind"] != "mismatch", one["p"]))
        said += [_finding(one, results) for one in found[:_SPELT_OUT]]
        if len(found) > _SPELT_OUT:
            said.append(f"{len(found) - _SPELT_OUT} more differences by {column_name(by)} are in the table.")
        if quiet := [name for name in dict.fromkeys(map(_short, tested)) if name not in map(_short, found)]:
            trend = ", and no trend," if any(one["trend"] for one in tested) else ""
            said.append(f"No difference by {column_name(by)}{trend} is shown in the gaps in {listing(quiet, 8)}.")
        if not tested:
            said.append(
                f"Not tested by {column_name(by)}: too few levels have enough people on both sides to be shown."
            )
    return said


def _finding(one: Results, results: Results) -> str:
    (_, unit, digits, scale), parts = _KINDS[one["kind"]], []
    meaning = "positive where the group's comments read worse" if one["kind"] == "mismatch" else "group minus reference"
    opening = f"For {versus(one, results)}, the {_what(one)}"
    known = [level for level in one["levels"] if level["gap"] is not None]
    gaps = {level["level"]: signed(level["gap"], digits, scale) for level in known}
    if below(one["p_holm"]):
        parts.append(f"{opening} differs by {column_name(one['by'])} ({p_is(one['p_holm'])}).")
        if len(gaps) == 2:
            parts.append(f"It is {listing([f'{gap} for {level}' for level, gap in gaps.items()])}.")
        for place in one["stands_out"][:_SPELT_OUT] if len(gaps) > 2 else ():
            if place["onwards"]:
                parts.append(f"The clearest change is from {place['level']} on, by {_amount(one, place)}.")
            else:
                at = place["level"]
                parts.append(f"{at} stands out at {gaps[at]}, which is {_amount(one, place)} from the rest.")
    if _trending(one):
        parts.append(f"{'It' if parts else opening} has a trend of {_amount(one, one['trend'])} a year.")
    return " ".join([*parts, f"Gaps are {unit if unit.startswith('on') else f'in {unit}'}, {meaning}."])


def tests(results: Results) -> Table:
    tested = _tested(results)
    rows = [
        [
            f"{column_name(one['by'])}: {versus(one, results)}",
            _short(one),
            p_value(one["p_holm"]),
            *([_amount(one, one["trend"]), p_value(one["trend"]["p_holm"])] if one["trend"] else [DASH, DASH]),
        ]
        for one in tested
    ]
    header = ["By", "Gap in", "Levels differ: p (Holm)", "Trend per year (95% interval)", "Its p (Holm)"]
    width = 5 if any(one["trend"] for one in tested) else 3
    return Table("Do the levels differ? Only these tests can say.", header[:width], [row[:width] for row in rows])


def _sets(results: Results) -> list[list[Results]]:
    """The outcomes that each figure and table shows, for the comparisons and options with most to show."""
    sets: dict[tuple[str, ...], list[Results]] = {}
    for one in _tested(results):
        sets.setdefault((one["by"], one["column"], one["group"]), []).append(one)
    differing = [some for some in sets.values() if any(map(differs, some))]
    return [*differing, *(some for some in sets.values() if some not in differing)][
        : max(_MOST_FIGURES, len(differing))
    ]


def _foremost(entries: list[Results], most: int) -> list[Results]:
    """Those that differ, the mismatch and the clearest others, in their usual order."""
    ranked = sorted(entries, key=lambda one: (not differs(one), one["kind"] != "mismatch", one["p_holm"]))
    return [one for one in entries if one in ranked[:most]]


def _aligned(entries: list[Results]) -> tuple[list[str], list[list[Results]]]:
    """The levels' names, and each entry's numbers for them. Of very many, those that stand out and the first."""
    names = list(dict.fromkeys(level["level"] for one in entries for level in one["levels"]))
    marked = [place["level"] for one in entries for place in one["stands_out"]]
    names = [name for name in names if name in list(dict.fromkeys([*marked, *names]))[:_MOST_LEVELS]]
    known, blank = [{level["level"]: level for level in one["levels"]} for one in entries], ["gap", "low", "high"]
    return names, [[own.get(name, dict.fromkeys(blank)) for name in names] for own in known]


def by_level(results: Results) -> list[Table]:
    found = []
    for entries in _sets(results):
        entries, first = _foremost(entries, 3), entries[0]
        names, numbers = _aligned(entries)
        columns = [[_amount(one, level) for level in own] for one, own in zip(entries, numbers, strict=True)]
        caption = f"{versus(first, results)} by {column_name(first['by'])}, with 95% intervals; tables/by.csv has all."
        if OTHER in names:
            caption += f' "{OTHER}" pools the levels that are too small to show.'
        if first["thinned"]:
            caption += f" {THINNED}"
        header = ["Level", *(f"{_short(one).capitalize()} ({_KINDS[one['kind']][1]})" for one in entries)]
        found.append(Table(caption, header, [list(row) for row in zip(names, *columns, strict=True)]))
    return found


def tidy(results: Results) -> pd.DataFrame:
    """A row per level. `p` and `p_holm` are those of the test of all the levels."""
    rows = []
    for one in results["audit"]["by"]:
        about = {key: one[key] for key in ("column", "group", "reference", "by", "outcome")}
        test = {key: one[key] for key in ("p", "p_holm")}
        test |= {f"trend.{key}": value for key, value in (one["trend"] or {}).items()}
        rows += [about | level | test for level in one["levels"]]
    return pd.DataFrame(rows)


@styled()
def charts(results: Results) -> list[Chart]:
    return [_chart(f"by_{place}", entries, results) for place, entries in enumerate(_sets(results), 1)]


def _chart(name: str, entries: list[Results], results: Results) -> Chart:
    first = entries[0]
    most = _ACROSS * (2 if len(first["levels"]) <= _FEW_LEVELS else 1)
    entries = _foremost(entries, max(most, sum(map(differs, entries))))
    names, numbers = _aligned(entries)
    across, down = min(len(entries), _ACROSS), -(-len(entries) // _ACROSS)
    height = 0.2 + down * (1.0 + len(names) * (0.22 if len(names) <= _FEW_LEVELS else 0.135))
    figure = Chart(name, height, tidy({"audit": {"by": entries}}), results["synthetic"])
    grid = figure.subplots(down, across, sharey=True, squeeze=False).ravel()
    for axes, one, own in zip(grid, entries, numbers, strict=False):
        _, unit, _, scale = _KINDS[one["kind"]]
        rows = pd.DataFrame(own)[["gap", "low", "high"]].astype(float).assign(column=one["column"], group=one["group"])
        dots(axes, rows, results, pd.Series(names).isin(_marked(one, names)), scale)
        known = rows.dropna()
        typical = np.average(known["gap"], weights=(known["high"] - known["low"]).clip(1e-9) ** -2)
        axes.axvline(scale * typical, color=GREY, linewidth=0.8, linestyle=":")
        label_rows(axes, names)
        axes.set_title(f"{wrap(_short(one).capitalize(), 20, 2)}\n{p_is(one['p_holm'])}", fontsize=8.5)
        axes.set_xlabel(unit.removeprefix("on a scale of "))
        axes.locator_params(axis="x", nbins=3)
    for axes in grid[len(entries) :]:
        axes.remove()
    guide = (
        "Each panel's p tests whether its levels differ, after Holm's correction, and filled points show where. The "
        f"dotted line is the levels' mean. {_GUIDE}"
    )
    if first["kind"] == "mismatch":
        guide += " A positive mismatch means that the group's comments read worse."
    differing = listing([_short(one) for one in entries if below(one["p_holm"])]) or "none"
    alt = f"Dot plots of {len(entries)} gaps at {len(names)} levels. The levels differ in {differing}."
    return figure.captioned(f"{versus(first, results)}, by {column_name(first['by'])}", guide, alt)


def _marked(one: Results, names: list[str]) -> list[str]:
    later = [place["level"] for place in one["stands_out"] if place["onwards"]]
    onwards = [name for name in names if later and name != OTHER and name >= later[0]]
    return [*onwards, *(place["level"] for place in one["stands_out"])]
