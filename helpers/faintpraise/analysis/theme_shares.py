"""The paper's Table 2: plain shares of each theme, by the subject's group and by the assessor's."""

import numpy as np
import pandas as pd

from faintpraise.analysis import themes
from faintpraise.dataset import Dataset
from faintpraise.display.blocks import Block, Table
from faintpraise.display.charts import GREY, INK, PALE, Chart, colours, label_rows, styled, wrap
from faintpraise.display.phrases import below, listing, number, p_value, versus
from faintpraise.gaps.estimate import too_rare
from faintpraise.gaps.finding import Analysis, Finding, Results
from faintpraise.gaps.scopes import Scope, values_of
from faintpraise.small_cells import none_small
from faintpraise.stats import paper
from faintpraise.stats.contrasts import Contrast, contrasts
from faintpraise.stats.presence import standing

_MAX_THEMES = 24


def test(data: Dataset, beside: Finding | None = None) -> Finding:
    """As in Liu et al. (2022), for the first comparison. `beside` is the audit's finding, to compare with."""
    table, present, pair = data.table, values_of(data, themes.THEME), data.pairs[0]
    tests = pair.labels() | {"themes": _tests(Scope(data, pair), present)}
    tests |= {"assessor_themes": None, "assessor_groups": None}
    by_writer = data.settings.assessor_group and table["assessor_group"].nunique() > 1
    if by_writer and none_small(
        table, [paper.main_two(table["assessor_group"])], data.columns.people
    ):
        writers = contrasts(table, {"assessor_group": None})[0]
        if {writers.group, writers.reference} == {pair.group, pair.reference}:
            writers = Contrast("assessor_group", pair.group, pair.reference)
        tests["assessor_themes"] = _tests(Scope(data, writers, people=data.columns.people), present)
        tests["assessor_groups"] = {"group": writers.group, "reference": writers.reference}
    return ANALYSIS.found(data, {"paper": tests}, beside)


def _tests(scope: Scope, present: pd.DataFrame) -> list[Results]:
    """A theme that only a few people have gets no figures."""
    table = scope.data.table
    shown = present.loc[:, ~too_rare(scope, present[scope.pair.select(table)])]
    tests = paper.theme_tests(table, shown, scope.pair, scope.people).set_index("theme")
    return tests.reindex(present.columns).reset_index(names="theme").to_dict("records")


def against_audit(results: Results) -> str:
    tests = results["paper"]
    if not _tested(results):
        return "The paper's themes were not tested."
    plain = [row["theme"] for row in tests["themes"] if below(row["p_holm"])]
    if "themes" not in results.get("audit", ()):
        return f"By the subject's group, the paper's test flags {listing(plain) or 'no theme'}."
    same = [
        row for row in results["audit"]["themes"] if versus(row, results) == versus(tests, results)
    ]
    adjusted, parts = (
        [row["theme"] for row in same if standing(row) in ("finding", "at_rating")],
        [],
    )
    if only := listing([name for name in plain if name not in adjusted]):
        parts.append(
            f"Only the paper's test flags {only}: it holds nothing equal, not even length."
        )
    if only := listing([name for name in adjusted if name not in plain]):
        parts.append(
            f"Only the audit flags {only}: unlike the paper's test, it compares like with like."
        )
    alike = "the same themes" if plain else "no theme"
    return (
        " ".join(parts) or f"By the subject's group, the paper's test and the audit flag {alike}."
    )


def by_assessor(results: Results) -> str:
    if "assessor" not in (tested := _tested(results)):
        return ""
    flagged = [row["theme"] for row in tested["assessor"][0] if below(row["p_holm"])]
    return f"By the assessor's group, the paper's test flags {listing(flagged) or 'no theme'}."


def _tested(results: Results) -> dict[str, tuple[list[Results], Results]]:
    """The tests that ran and their two groups, by whose group it is."""
    tests = results["paper"]
    both = {
        "subject": (tests["themes"], tests),
        "assessor": (tests["assessor_themes"], tests["assessor_groups"]),
    }
    return {
        who: both[who]
        for who, (rows, _) in both.items()
        if any(row["p"] is not None for row in rows or ())
    }


def tables(results: Results) -> list[Block]:
    blocks: list[Block] = []
    digits = {"percent_group": 1, "percent_reference": 1, "odds_ratio": 2}
    for who, (tests, sides) in _tested(results).items():
        rows = [
            [row["theme"], *(number(row[x], digits[x]) for x in digits), p_value(row["p_holm"])]
            for row in tests
        ]
        header = [
            "Theme",
            f"{sides['group']} (%)",
            f"{sides['reference']} (%)",
            "Odds ratio",
            "p (Holm)",
        ]
        blocks.append(
            Table(f"The paper's Table 2, by the {who}'s group: Fisher's exact test", header, rows)
        )
    return blocks


@styled()
def chart(results: Results) -> list[Chart]:
    if not (tested := _tested(results)):
        return []
    frames = [
        pd.DataFrame(rows).set_index("theme").astype(float).reset_index().assign(by=f"By {who}")
        for who, (rows, _) in tested.items()
    ]
    order = frames[0].nsmallest(_MAX_THEMES, "p").index.sort_values()
    figure = Chart("theme_shares", 1.5 + 0.18 * len(order), pd.concat(frames), results["synthetic"])
    grid, at = figure.subplots(1, len(frames), sharey=True, squeeze=False)[0], np.arange(len(order))
    for axes, frame, (_, sides) in zip(grid, frames, tested.values(), strict=True):
        rows, marks = frame.loc[order], []
        axes.hlines(at, 0, 100, color=PALE, linewidth=0.6)
        for side, marker, spare in (("reference", "o", INK), ("group", "D", GREY)):
            colour = colours(results, results["paper"]["column"], [sides[side]]).get(
                sides[side], spare
            )
            marks += axes.plot(
                rows[f"percent_{side}"], at, marker, color=colour, markersize=4.5, alpha=0.85
            )
        for place in at[rows["p_holm"] < 0.05]:
            axes.text(103, place + 0.2, "*", va="center", fontsize=12)
        label_rows(axes, list(rows["theme"]))
        axes.set(xlim=(-2, 108), xlabel="Comments with the theme (%)")
        labels = [wrap(sides[side], 40, 1) for side in ("reference", "group")]
        axes.legend(
            marks, labels, title=frame["by"][0], loc="lower center", bbox_to_anchor=(0.5, 1)
        )
    guide = "Plain shares, with nothing held equal. A star marks Fisher's test below 0.05 after Holm's correction."
    alt = f"Dot plot of how often each of {len(order)} themes appears in two groups' comments."
    return [figure.captioned("Themes as in the paper's Table 2", guide, alt)]


ANALYSIS = Analysis(
    name="theme_shares",
    order=90,
    title="The paper's test of themes",
    key="paper.themes",
    appendix=True,
    sentences=[against_audit, by_assessor],
    tables=[tables],
    charts=[chart],
)
