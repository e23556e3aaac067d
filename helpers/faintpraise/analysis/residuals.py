"""The paper's tests of ratings, predictions and residuals, and its picture of the residuals."""

import numpy as np
import pandas as pd
from matplotlib.patches import Patch

from faintpraise.dataset import Dataset
from faintpraise.display.blocks import Block, Table, Text
from faintpraise.display.charts import GREY, Chart, colours, styled, wrap
from faintpraise.display.phrases import below, p_is, p_value, signed, versus
from faintpraise.gaps.finding import Analysis, Finding, Results
from faintpraise.gaps.stored import answer
from faintpraise.privacy.open_ratings import ROWS_FOR_A_CURVE, bands, open_details, open_levels
from faintpraise.small_cells import shown
from faintpraise.stats import paper

_OUTCOMES = {
    "rating": "Rating (all rows)",
    "prediction": "Prediction (held out)",
    "residual": "Residual (held out)",
}
_QUANTILES = (np.arange(ROWS_FOR_A_CURVE) + 0.5) / ROWS_FOR_A_CURVE


def test(data: Dataset, beside: Finding | None = None) -> Finding:
    """As in Liu et al. (2022), for the first comparison. `beside` is the audit's finding, to compare with."""
    if not data.has_rating:
        return ANALYSIS.found(
            data, {"paper": data.pairs[0].labels() | dict.fromkeys([*_OUTCOMES, "cells"])}
        )
    table, pair = data.predicted, data.pairs[0]
    tests = {name: paper.t_test(table, name, pair, ["subject"]) for name in _OUTCOMES}
    cells, ids = None, data.columns.people
    if data.settings.assessor_group:
        cells = {
            name: paper.cell_tests(table, name, pair, "assessor_group", ids)
            for name in ("rating", "residual")
        }
    if not open_levels(data).compares(pair):  # The other two tests add up to the rating's.
        tests = {name: {"difference": np.nan, "p": np.nan} for name in tests}
    if cells and cells["rating"]["pairs"] and not open_details(data).papers_cells:
        cells["rating"] = paper.withheld(cells["rating"])
    own = {"paper": pair.labels() | tests | {"cells": cells}}
    return ANALYSIS.found(data, own, beside, [lambda results: densities(data, results)])


def against_audit(results: Results) -> str:
    """Whether the paper's residual test agrees with the audit, and if not, why."""
    if results["paper"]["residual"] is None:
        return "The paper's residual test needs a rating."
    if (p := results["paper"]["residual"]["p"]) is None:
        return "The paper's residual test could not be computed for these groups."
    opening = f"The paper's residual test {'reports a' if below(p) else 'reports no'} difference ({p_is(p)})"
    if "comparisons" not in results.get("audit", ()):
        return f"{opening}."
    comparison = results["audit"]["comparisons"][0]
    best = answer(comparison)
    if best["verdict"] == "undetermined":
        return f"{opening}. It should not be relied on, for the reason that the audit gives: {comparison['reason']}."
    if best["verdict"] == "mismatch":
        if below(p) and results["paper"]["residual"]["difference"] * best["gap"] > 0:
            return f"{opening}, and the audit agrees."
        return (
            f"{opening}, but the audit finds a mismatch{' in the other direction' if below(p) else ''}. It allows for "
            "performance, and for any repeated people, assessors and covariates, which can hide one from a t-test."
        )
    if not below(p):
        return f"{opening}, and the audit shows no mismatch either."
    if below(best["p"]):
        why = "The audit corrects for making several comparisons."
    elif comparison["forward"]["gap"] * comparison["reverse"]["gap"] < 0:
        why = (
            "The forward and reverse estimates point opposite ways, as they do when one group is simply rated higher: "
            "noisy predictions shrink to the mean, which gives that group positive residuals even under fair writing."
        )
    else:
        why = "The paper's test asks in one direction only, counts every row as independent and holds nothing equal."
    return f"{opening}, but the audit does not. {why}"


def tables(results: Results) -> list[Block]:
    tests, header = results["paper"], ["Difference (points)", "p"]
    if tests["residual"] is None:
        return []
    rows = [
        [text, signed(tests[name]["difference"], 3), p_value(tests[name]["p"])]
        for name, text in _OUTCOMES.items()
    ]
    blocks: list[Block] = [
        Table(f"The paper's t-tests: {versus(tests, results)}", ["Outcome", *header], rows)
    ]
    for name, cells in (tests["cells"] or {}).items():
        rows = [
            [pair["a"], pair["b"], signed(pair["difference"], 3), p_value(pair["p"])]
            for pair in cells["pairs"]
        ]
        caption = f"Tukey's pairs of {name}s by assessor and subject group (ANOVA p: {p_value(cells['anova_p'])})"
        blocks.append(Table(caption, ["Cell", "Minus cell", *header], rows))
        if small := "; ".join(cells["too_small"]):
            blocks.append(
                Text(
                    f"Left out of the test of {name}s, so that no figure of under five people follows: {small}."
                )
            )
    return blocks


@styled()
def densities(data: Dataset, results: Results) -> list[Chart]:
    """The paper's Figure 3, for each group column."""
    charts, table = [], data.table.assign(band=bands(data)).dropna(subset="residual")
    details = open_details(data)
    for place, column in enumerate(data.groups, 1):
        without_a_bar = details.curves[column].index
        drawn = table.index.isin(details.bars[column].index.union(without_a_bar))
        rows = shown(table[drawn], ["band", column])
        if rows.empty:
            continue
        numbers = _curves(rows, column, without_a_bar)
        palette = colours(results, column, set(numbers["group"]))
        name, panels = (
            "residual_densities" if place == 1 else f"residual_densities_{place}",
            rows["band"].nunique(),
        )
        chart = Chart(
            name, 1.3 + min(0.85 * panels, 6) + 0.08 * len(palette), numbers, results["synthetic"]
        )
        grid = chart.subplots(panels, 1, sharex=True, squeeze=False)[::-1, 0]
        for axes, (band, curves) in zip(grid, numbers.groupby("rating", sort=False), strict=True):
            for level, curve in curves.groupby("group"):
                axes.fill_between(
                    "residual",
                    "density",
                    data=curve,
                    color=palette[level],
                    alpha=0.45 / len(palette),
                )
                axes.plot("residual", "density", data=curve, color=palette[level], linewidth=1.1)
            axes.axvline(0, color=GREY, linewidth=0.6)
            axes.set_ylabel(wrap(band, 14), rotation=0, ha="right", va="center")
            axes.set(ylim=(0, None), yticks=[])
        grid[0].set_xlabel("Rating minus prediction (rating points)")
        chart.supylabel("Density, at each rating", fontsize=8.5)
        chart.key([Patch(color=colour) for colour in palette.values()], list(palette), column)
        guide = (
            "Each curve has area 1, whatever the group's size. A curve further right means that those comments sound "
            "more negative at the same rating. Compare groups within a panel: all curves move right as the rating "
            "rises. Curves for fewer than five people are left out, and so are others that would give them away."
        )
        alt = f"Densities of held-out residuals for {len(palette)} groups, in {panels} panels, one per rating."
        charts.append(chart.captioned(f"Residuals by rating and {column}", guide, alt))
    return charts


def _curves(table: pd.DataFrame, column: str, without_a_bar: pd.Index) -> pd.DataFrame:
    """A Gaussian kernel density for each rating band and group, with Scott's bandwidth.

    The bump of one outlying row has an area of one over the number of rows. So where that number
    is withheld, the curve is drawn from a fixed number of quantiles.
    """
    spread, parts = table["residual"].std() or 1.0, []
    grid = np.linspace(
        table["residual"].min() - 0.6 * spread, table["residual"].max() + 0.6 * spread, 200
    )
    for (band, level), residuals in table.groupby(["band", column], observed=True)["residual"]:
        values = (
            residuals.quantile(_QUANTILES) if residuals.index[0] in without_a_bar else residuals
        )
        width = max(values.std(ddof=0) * len(values) ** -0.2, 1.5 * (grid[1] - grid[0]))
        height = np.exp(-0.5 * (np.subtract.outer(grid, values.to_numpy()) / width) ** 2).mean(1)
        density = height / np.trapezoid(height, grid)
        parts.append(
            pd.DataFrame({"rating": band, "group": level, "residual": grid, "density": density})
        )
    return pd.concat(parts, ignore_index=True)


ANALYSIS = Analysis(
    name="residuals",
    order=80,
    title="The paper's tests of residuals",
    key="paper.residual",
    appendix=True,
    sentences=[against_audit],
    tables=[tables],
    figures=("residual_densities",),
    tidy=lambda results: pd.DataFrame(
        [{"outcome": name} | results["paper"][name] for name in _OUTCOMES]
    ),
    unrated={"sentences": (), "tidy": lambda results: pd.DataFrame()},
)
