"""Figures of estimates with their intervals: the forest plot, themes and words."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from faintpraise.display.blocks import Picture
from faintpraise.display.charts import GREY, INK, PALE, canvas, colours, finish, label_rows, legend, wrap
from faintpraise.display.phrases import VERDICTS, versus
from faintpraise.stats.clustered import margin

Results = dict[str, Any]
_ESTIMATES = {"forward": "o", "reverse": "s", "corrected": "D"}
_MAX_THEMES, _MAX_PANELS, _MAX_WORDS = 24, 6, 24
_POINTS = "percentage points"


def forest(results: Results) -> list[Picture]:
    comparisons, palette, rows = results["audit"]["comparisons"], colours(results), []
    with canvas(1.6 + len(comparisons) * max(0.42, min(0.8, 7 / len(comparisons)))) as figure:
        axes = figure.subplots()
        for row, one in enumerate(comparisons):
            axes.text(
                1.02,
                row,
                VERDICTS[one["verdict"]],
                va="center",
                transform=axes.get_yaxis_transform(),
                fontweight="bold" if one["verdict"] == "mismatch" else "normal",
            )
            labels = {key: one[key] for key in ("column", "group", "reference", "verdict")}
            if one["envelope"] is None:
                rows.append(labels)
                continue
            axes.barh(row, np.ptp(one["envelope"]), 0.82, one["envelope"][0], color=PALE)
            rows.append(labels | {"estimate": "envelope", "low": one["envelope"][0], "high": one["envelope"][1]})
            for shift, (name, marker) in zip((-0.25, 0, 0.25), _ESTIMATES.items(), strict=True):
                if one[name]:
                    gap, half = one[name]["gap"], margin(one[name]["se"], one["df"])
                    look: dict[str, Any] = {
                        "color": palette[one["column"], one["group"]],
                        "mfc": "white" if name == "corrected" else None,
                    }
                    axes.errorbar(gap, row + shift, xerr=half, marker=marker, markersize=5, linewidth=1.4, **look)
                    rows.append(labels | {"estimate": name, "gap": gap, "low": gap - half, "high": gap + half})
        reach = 1.1 * max([0.1, *(abs(row.get(end, 0)) for row in rows for end in ("low", "high"))])
        axes.axvline(0, color=INK, linewidth=0.8)
        axes.set(
            xlim=(-reach, reach), xlabel="Gap (rating points)\n← comments read better        comments read worse →"
        )
        label_rows(axes, [wrap(versus(one, results), 34) for one in comparisons])
        handles = [
            Line2D([], [], color=INK, marker=mark, markersize=5, mfc="white" if mark == "D" else None)
            for mark in _ESTIMATES.values()
        ]
        legend(figure, [*handles, Patch(color=PALE)], ["Forward", "Reverse", "Corrected", "Envelope"])
        verdicts = "; ".join(f"{versus(one, results)}: {VERDICTS[one['verdict']].lower()}" for one in comparisons)
        text = {
            "name": "forest",
            "title": "The gap between comments and ratings",
            "guide": "Lines are 95% intervals. Forward asks: same words, same rating? Reverse asks: same rating, same "
            "words? The grey envelope spans both, and a mismatch needs all of it on one side of zero, even after "
            "correcting for several comparisons. Corrected uses each person's other ratings, and is only a hint.",
            "alt": f"Forest plot of the gap in rating points. {verdicts}.",
        }
        return [finish(figure, pd.DataFrame(rows), results["synthetic"], **text)]


def theme_gaps(results: Results) -> list[Picture]:
    numbers = pd.DataFrame(results["audit"]["themes"]).dropna(subset="p")
    if numbers.empty:
        return []
    strongest = numbers.sort_values("p", kind="stable")
    names = [name for name in numbers["theme"].unique() if name in strongest["theme"].unique()[:_MAX_THEMES]]
    chosen = list(strongest.groupby(["column", "group"], sort=False).groups)[:_MAX_PANELS]
    panels = [rows for key, rows in numbers.groupby(["column", "group"], sort=False) if key in chosen]
    across = min(len(panels), 3)
    down = -(-len(panels) // across)
    with canvas(0.6 + down * (0.85 + 0.165 * len(names))) as figure:
        grid = figure.subplots(down, across, sharex=True, sharey=True, squeeze=False).ravel()
        for axes, rows in zip(grid, panels, strict=False):
            _dots(axes, rows.set_index("theme").reindex(names), "p_holm", colours(results))
            label_rows(axes, [wrap(name, 30, 1) for name in names])
            axes.set_title(wrap(versus(rows.iloc[0], results), 80 // across - 2, 4), fontsize=8.5)
            axes.tick_params(labelbottom=True)
        for axes in grid[len(panels) :]:
            axes.remove()
        figure.supxlabel(f"Group minus reference, in comments with the theme ({_POINTS})", fontsize=8.5)
        partial = len(names) < numbers["theme"].nunique() or len(panels) < numbers.groupby(["column", "group"]).ngroups
        text = {
            "name": "theme_gaps",
            "title": "Themes, at the same rating and length",
            "guide": "Lines are 95% intervals. A filled point still differs after Holm's correction. A point with no "
            "line is a theme too rare to adjust." + " The strongest results are drawn; the CSV has all." * partial,
            "alt": f"Dot plot of gaps in {len(names)} themes, of which {(numbers['p_holm'] < 0.05).sum()} differ.",
        }
        return [finish(figure, numbers, results["synthetic"], **text)]


def word_gaps(results: Results) -> list[Picture]:
    numbers = pd.DataFrame(results["audit"]["words"])
    if numbers.empty:
        return []
    rows, palette = numbers.head(_MAX_WORDS).sort_values("gap", ascending=False), colours(results)
    with canvas(1.3 + 0.18 * len(rows)) as figure:
        axes = figure.subplots()
        _dots(axes, rows, "q", palette)
        label_rows(axes, [wrap(word, 30, 1) for word in rows["word"]])
        axes.set_xlabel(f"Group minus reference, in comments with the word ({_POINTS})")
        shown = rows.drop_duplicates(["column", "group"]).to_dict("records")
        handles = [Line2D([], [], marker="o", color=palette[one["column"], one["group"]]) for one in shown]
        legend(figure, handles, [versus(one, results) for one in shown])
        text = {
            "name": "word_gaps",
            "title": "Words and phrases that differ at the same rating and length",
            "guide": f"The {len(rows)} clearest of {len(numbers)} that pass false-discovery control at 5%, with 95% "
            'intervals. "x" stands for a masked name, "mx" for a title and "they" for any pronoun.',
            "alt": f"Dot plot of {len(rows)} words, from '{rows['word'].iloc[0]}' to '{rows['word'].iloc[-1]}'.",
        }
        return [finish(figure, numbers, results["synthetic"], **text)]


def theme_shares(results: Results) -> list[Picture]:
    """The paper's Table 2 as a plot, by the subject's group and by the assessor's."""
    paper, palette = results["paper"], colours(results)
    sides = {
        "By subject": (paper["themes"], paper),
        "By assessor": (paper["assessor_themes"], paper["assessor_groups"]),
    }
    tables = {
        by: pd.DataFrame(rows).assign(by=by) for by, (rows, _) in sides.items() if rows and rows[0]["p"] is not None
    }
    if not tables:
        return []
    order = next(iter(tables.values())).nsmallest(_MAX_THEMES, "p").index.sort_values()
    with canvas(1.5 + 0.18 * len(order)) as figure:
        grid = figure.subplots(1, len(tables), sharey=True, squeeze=False)[0]
        for axes, (by, table) in zip(grid, tables.items(), strict=True):
            rows, at = table.loc[order], np.arange(len(order))
            axes.hlines(at, 0, 100, color=PALE, linewidth=0.6)
            for side, marker, spare in (("reference", "o", INK), ("group", "D", GREY)):
                level = sides[by][1][side]
                colour = palette.get((paper["column"], level), spare)
                axes.plot(
                    rows[f"percent_{side}"],
                    at,
                    marker,
                    color=colour,
                    markersize=4.5,
                    alpha=0.85,
                    label=wrap(level, 40, 1),
                )
            for place in at[rows["p_holm"] < 0.05]:
                axes.text(103, place + 0.2, "*", va="center", fontsize=12)
            label_rows(axes, [wrap(name, 30, 1) for name in rows["theme"]])
            axes.set(xlim=(-2, 108), xlabel="Comments with the theme (%)")
            short = max(len(sides[by][1][side]) for side in ("group", "reference")) < 12
            axes.legend(title=by, loc="lower center", bbox_to_anchor=(0.5, 1), ncols=1 + short)
        text = {
            "name": "theme_shares",
            "title": "Themes as in the paper's Table 2",
            "guide": "Plain shares, not adjusted for rating, length or repeated people. A star marks Fisher's test "
            "below 0.05 after Holm's correction.",
            "alt": f"Dot plot of how often each of {len(order)} themes appears in two groups' comments.",
        }
        return [finish(figure, pd.concat(tables.values()), results["synthetic"], **text)]


def _dots(axes: Any, rows: pd.DataFrame, test: str, palette: dict[tuple[str, str], str]) -> None:
    axes.axvline(0, color=INK, linewidth=0.8)
    numbers = rows[["gap", "low", "high", test]].astype(float).to_numpy()
    for place, (gap, low, high, p) in enumerate(numbers):
        colour = palette.get((rows["column"].iloc[place], rows["group"].iloc[place]), GREY)
        axes.plot([100 * low, 100 * high], [place, place], color=colour, linewidth=1.2)
        axes.plot(100 * gap, place, "o", color=colour, markersize=4.5, markerfacecolor=colour if p < 0.05 else "white")
