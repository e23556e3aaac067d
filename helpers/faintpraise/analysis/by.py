"""Does a gap differ by site, specialty or year? Where, and is it changing? No level is judged by its own interval."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import itemgetter

import pandas as pd

from faintpraise.analysis import mismatch
from faintpraise.dataset import Dataset
from faintpraise.display.charts import GREY, Chart, Dot, Look, Panel, dot_plot
from faintpraise.display.phrases import below, capital, column_name, during, listing, p_is
from faintpraise.gaps import catalogue, page, plots, stored, wording
from faintpraise.gaps.estimate import correct, too_rare
from faintpraise.gaps.finding import Analysis, Finding
from faintpraise.gaps.gap import FOUND, NONE_SHOWN, Gap
from faintpraise.gaps.outcome import Results
from faintpraise.gaps.scopes import Scope, values_of
from faintpraise.privacy.open_ratings import open_places
from faintpraise.privacy.subsets import Subset, subsets, with_empty_comments
from faintpraise.stats.contrasts import Contrast
from faintpraise.stats.levels import OTHER, Levels, periods
from faintpraise.stats.outcomes import held_terms

_MOST_FIGURES, _MOST_PANELS, _MOST_LEVELS = 6, 4, 60
_PLAIN = Look(colour=GREY)
_ends = itemgetter("gap", "low", "high")


def test(data: Dataset) -> Finding:
    """For each comparison, --by option and outcome: the gap at each level, and one test of whether they differ."""
    chosen, entries = subsets(data, "by"), []
    scored = chosen and data.has_rating and "prediction" in data.rows
    answers = dict(zip(data.pairs, mismatch.comparisons_of(data), strict=True)) if scored else {}
    for subset, with_empty in zip(
        chosen, with_empty_comments(data, chosen) if chosen else [], strict=True
    ):
        pair = subset.pair
        assert pair
        own = list(_others(data, pair, subset, with_empty))
        if pair in answers and answers[pair].answer.gap is not None:
            own.insert(0, _mismatch(data, pair, subset.levels, answers[pair].probe_auc))
        entries += [
            pair.labels() | {"by": subset.name} | entry | {"thinned": subset.thinned}
            for entry in own
        ]
    # The mismatches are one family, and everything else another. Tests of levels and of trends share theirs.
    for is_mismatch in (True, False):
        family = [entry for entry in entries if (entry["kind"] == "mismatch") == is_mismatch]
        correct([*family, *(entry["trend"] for entry in family)])
    for entry in entries:
        if not below(entry["p_holm"]):
            entry["stands_out"] = []
    finding = ANALYSIS.found(data, {"audit": {"by": entries}})
    gaps = stored.varying(finding.results, catalogue.declared())
    return replace(finding, gaps=page.with_doubts(gaps, finding.results))


def _mismatch(data: Dataset, pair: Contrast, labels: pd.Series, auc: float | None) -> Results:
    rows = data.table[pair.select(data.table)].dropna(subset="prediction")
    levels = Levels(pair.design(rows, data.columns), labels.reindex(rows.index))
    y, h = rows[["rating", "prediction"]].to_numpy(float).T
    return {"outcome": "mismatch", "kind": "mismatch"} | levels.mismatch(y, h, auc)


def _others(
    data: Dataset, pair: Contrast, subset: Subset, with_empty: pd.Series
) -> Iterator[Results]:
    """An outcome that some comments lack is not split: its levels' rows would be in no ledger."""
    for outcome in (outcome for some in catalogue.declared().values() for outcome in some):
        if (
            outcome.over
            or not outcome.by_level
            or (values := values_of(data, outcome).dropna(axis=1)).empty
        ):
            continue
        rows = data.publishable.loc[values.index]
        rows, values = rows[pair.select(rows)], values[pair.select(rows)].astype(float)
        values.loc[:, too_rare(Scope(data, pair), values)] = 0  # What never varies is not compared.
        controls = held_terms(rows, [name for name in outcome.held if name != "rating"])
        design = pair.design(rows, data.columns).holding(*controls)
        levels = Levels(
            design, (with_empty if outcome.every_row else subset.levels).reindex(rows.index)
        )
        if outcome.name == "rating":
            levels.test_only(open_places(data)[0][subset.name, pair])
        rating = (
            rows["rating"].to_numpy(float) if data.has_rating and "rating" in outcome.held else None
        )
        for name, numbers in zip(values, levels.gaps(values.to_numpy(), rating), strict=True):
            yield {"outcome": name, "kind": outcome.name} | numbers


def tidy(results: Results) -> pd.DataFrame:
    """A row per level. `p` and `p_holm` are those of the test of all the levels."""
    rows = []
    for entry in results["audit"]["by"]:
        about = {key: entry[key] for key in ("column", "group", "reference", "by", "outcome")}
        test = {key: entry[key] for key in ("p", "p_holm")}
        test |= {f"trend.{key}": value for key, value in (entry["trend"] or {}).items()}
        rows += [about | level | test for level in entry["levels"]]
    return pd.DataFrame(rows)


def sets(gaps: Sequence[Gap]) -> list[list[Gap]]:
    """The tests of each option and comparison, beginning with those where levels differ."""
    by_option: dict[object, list[Gap]] = {}
    for gap in gaps:
        if gap.reportable:
            by_option.setdefault((gap.entry["by"], gap.pair), []).append(gap)
    differing = [some for some in by_option.values() if any(map(_differs, some))]
    others = [some for some in by_option.values() if some not in differing]
    return [*differing, *others[: max(0, _MOST_FIGURES - len(differing))]]


def charts(gaps: Sequence[Gap], results: Results, name: str, title: str) -> list[Chart]:
    """A figure for each set, with a panel for its first outcome and for those that differ."""
    figures = []
    for place, some in enumerate(sets(gaps), 1):
        drawn = [gap for gap in some if _differs(gap) or gap is some[0] or gap in followed(gaps)][
            :_MOST_PANELS
        ]
        panels = [Panel(_dots(gap), plots.axis([gap]), _panel_title(gap)) for gap in drawn]
        numbers = pd.DataFrame(
            {
                "name": gap.name,
                "comparison": gap.comparison,
                "level": dot.label,
                "unit": gap.unit.name,
            }
            | dict(
                pd.Series([dot.point, dot.low, dot.high], ["gap", "low", "high"], float) * dot.scale
            )
            for gap in some
            for dot in _dots(gap)
        )
        heading = f"{plots.comparisons(some)}, by {column_name(some[0].entry['by'])}"
        guide = "Lines are 95% intervals. Only the test in a panel's title says whether its levels differ."
        if any(level["level"] == OTHER for level in some[0].entry["levels"]):
            guide += f" “{OTHER}” pools the levels that are too small to show."
        if quiet := [
            f"the {wording.gap_in(gap)}" for gap in some if not _differs(gap) and gap not in drawn
        ]:
            guide += f" Levels are not shown to differ in {listing(quiet, 10)}."
        chart = dot_plot(f"{name}{place}", heading, panels, numbers, results["synthetic"])
        figures.append(
            chart.captioned(
                heading, guide, f"Dot plots. {'. '.join(panel.title for panel in panels)}."
            )
        )
    return figures


def followed(gaps: Sequence[Gap]) -> list[Gap]:
    """The one gap that page one follows over the periods: the first that changed or was found, or else the first."""
    dated = [gap for gap in gaps if gap.entry.get("change") and gap.reportable]
    findings = [gap for gap in gaps if gap.state == FOUND and gap.is_main]
    return sorted(
        dated, key=lambda gap: not (gap.passes or any(is_part_of(gap, whole) for whole in findings))
    )[:1]


def is_part_of(gap: Gap, whole: Gap) -> bool:
    return (gap.pair, gap.outcome, gap.box) == (whole.pair, whole.outcome, whole.box)


def since(whole: Gap, gaps: Sequence[Gap]) -> str:
    """A clause for an answer that pools the periods, where the last one is found to differ."""
    for gap in followed(gaps):
        if gap.state == FOUND and is_part_of(gap, whole) and wording.is_the_change(gap):
            change, sizes = (
                gap.entry["change"],
                {at["level"]: abs(at["gap"] or 0) for at in gap.entry["levels"]},
            )
            how = "narrowed" if sizes[change["to"]] < sizes[change["from"]] else "widened"
            return f"; the {wording.gap_in(gap)} {how} {during(change['to'])}"
    return ""


def on_page_one(gaps: Sequence[Gap], results: Results) -> list[str]:
    """A change that passes the page's correction has a statement of its own."""
    return [
        f"Over time, the {wording.gap_in(gap)} for {gap.pair.group} {wording.over_time(gap)}"
        for gap in followed(gaps)
        if not gap.passes
    ]


def period_panels(gaps: Sequence[Gap]) -> list[Panel]:
    """For page one's picture: the latest periods, and the last change."""
    panels = []
    for gap in followed(gaps):
        levels, change = {dot.label: dot for dot in _dots(gap)}, gap.entry["change"]
        look = plots.look(gap) if wording.is_the_change(gap) else _PLAIN
        dots = [
            levels[name]
            for name in periods(level["level"] for level in gap.entry["levels"])
            if name in levels
        ]
        dots.append(plots.dot(gap, "Last change", _ends(change), look))
        axis = f"{capital(gap.name)} ({gap.unit.name}; + is {gap.declared.ways[0]} for {gap.pair.group})"
        panels.append(Panel(dots[-1 - wording.MOST_PERIODS :], axis))
    return panels


def _differs(gap: Gap) -> bool:
    return bool(gap.where) and gap.state != NONE_SHOWN


def _panel_title(gap: Gap) -> str:
    said = wording.result(gap).lower() if _differs(gap) else "the gap is not shown to differ"
    return f"{capital(gap.name)}: {said} ({p_is(gap.p_question)})"


def _dots(gap: Gap) -> list[Dot]:
    """Each level, and then the difference that stands out."""
    dots = [
        plots.dot(gap, level["level"], _ends(level), _PLAIN)
        for level in gap.entry["levels"][:_MOST_LEVELS]
    ]
    return (
        [*dots, plots.dot(gap, f"Difference: {gap.where}", gap.ends, plots.look(gap))]
        if gap.where
        else dots
    )


def methods(results: Results) -> str:
    if not (tested := [entry for entry in results["audit"]["by"] if entry["p"] is not None]):
        return ""
    options = listing(list(dict.fromkeys(column_name(entry["by"]) for entry in tested)), 20)
    trend = ", and for years by a linear trend" if any(entry["trend"] for entry in tested) else ""
    return (
        f"Gaps were estimated again within each level of {options}, with no model retrained. Whether they differed "
        f"was tested by Bonferroni-corrected contrasts of each level with the rest{trend}."
    )


ANALYSIS = Analysis(
    name="by",
    order=56,
    title="Differences by place or time",
    key="audit.by",
    draw_gaps=charts,
    first_page=on_page_one,
    figures=("by_",),
    methods=[methods],
    tidy=tidy,
)
