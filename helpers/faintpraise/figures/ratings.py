"""Figures of ratings, of the model's learning, and of residuals."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from faintpraise import simulate
from faintpraise.display.blocks import Picture
from faintpraise.display.charts import GREY, INK, PALETTE, canvas, colours, finish, legend, wrap
from faintpraise.stats.paper import enough

if TYPE_CHECKING:
    from faintpraise.study import Study

_MAX_PANELS = 11
_RESIDUAL = "Rating minus prediction (rating points)"


def rating_shares(study: "Study") -> list[Picture]:
    pictures = []
    for number, column in enumerate(study.groups, 1):
        table, palette = study.table.assign(band=_bands(study)), _palette(study, column)
        totals, bands = table[column].value_counts(), list(table["band"].cat.categories)
        cells = table.groupby([column, "band"], observed=True)
        rows = [(*key, 100 * len(cell) / totals[key[0]]) for key, cell in cells if enough(cell, ["subject"])]
        if not rows:
            continue
        numbers, width = pd.DataFrame(rows, columns=["group", "rating", "percent"]), 0.8 / len(palette)
        with canvas(2.5 + 0.22 * len(palette)) as figure:
            axes = figure.subplots()
            for place, (level, colour) in enumerate(palette.items()):
                own = numbers[numbers["group"] == level]
                at = np.array([bands.index(band) for band in own["rating"]]) - 0.4 + (place + 0.5) * width
                axes.bar(at, own["percent"], width, color=colour)
            axes.set_xticks(range(len(bands)), [wrap(band, 90 // len(bands)) for band in bands])
            axes.set(xlabel="Rating", ylabel="Share of the group's comments (%)", xlim=(-0.6, len(bands) - 0.4))
            legend(figure, [Patch(color=colour) for colour in palette.values()], list(palette), column)
            text = {
                "name": _numbered("ratings", number),
                "title": f"Ratings by {column}",
                "guide": "Each bar is a share of that group's comments. Bars for fewer than five people are left out.",
                "alt": f"Bar chart of the share of each rating in {len(palette)} groups of {column}.",
            }
            pictures.append(finish(figure, numbers, study.settings.demo, **text))
    return pictures


def learning_curves(model: dict[str, Any], synthetic: bool) -> list[Picture]:
    curves = pd.DataFrame(model["curves"])
    if curves.empty:
        return []
    with canvas(2.7) as figure:
        axes = figure.subplots()
        for _, fold in curves.groupby("fold"):
            lines = axes.plot(fold["epoch"], fold["train"], ".:", color=GREY)
            lines += axes.plot(fold["epoch"], fold["validation"], ".-", color=INK, linewidth=1)
        kept = curves[curves["kept"]]
        lines += axes.plot(kept["epoch"], kept["validation"], "o", color=INK, markerfacecolor="none", markersize=8)
        lines.append(axes.axhline(model["baseline_rmse"] ** 2, color=GREY, linestyle="--", linewidth=1))
        axes.set(xlabel="Epoch", ylabel="Mean squared error\n(rating points squared)", ylim=(0, None))
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        legend(figure, lines, ["Training rows", "Unseen rows", "Epoch kept", "Guessing the mean"])
        text = {
            "name": "learning_curves",
            "title": "Learning curves",
            "guide": "One pair of lines per fold. A model has learned something when its error on unseen rows is below "
            "the dashed line, and is memorising when that error rises while the training error falls.",
            "alt": f"Line chart of the error by epoch. On unseen rows it ends at {kept['validation'].mean():.2f}.",
        }
        return [finish(figure, curves, synthetic, **text)]


def fair_and_biased(seed: int = 0) -> Picture:
    """The idea of the paper's Figure 2, from a simulation."""
    cases = {"Fair writing": 0.0, "Group B's comments read half a point worse": 0.5}
    palette, parts = dict(zip(["Group A", "Group B"], PALETTE, strict=False)), []
    with canvas(3.9) as figure:
        grid = figure.subplots(4, 2, sharex=True)
        for panels, (case, penalty) in zip(grid.T, cases.items(), strict=True):
            table = simulate.scores(seed, rows=20_000, subjects=10_000, assessors=2000, writing_penalty=penalty)
            table["level"], table["residual"] = (
                np.array(list(palette))[table["group"]],
                table["rating"] - table["prediction"],
            )
            table["band"] = pd.Categorical(table["rating"].astype(str))
            parts.append(densities(table, "level").assign(case=case))
            _stack(panels, parts[-1], palette)
            panels[0].set_title(case)
        figure.supylabel("Density (per rating point)", fontsize=8.5)
        legend(figure, [Patch(color=colour) for colour in palette.values()], list(palette))
        text = {
            "name": "simulated_cases",
            "title": "What a mismatch looks like (simulated)",
            "guide": "With fair writing the two groups' curves coincide at every rating. With a writing penalty, one "
            "group's curves move to the right: its ratings are higher than its comments suggest.",
            "alt": "Simulated residual densities. They overlap on the left, and are shifted apart on the right.",
        }
        return finish(figure, pd.concat(parts), True, **text)


def residual_densities(study: "Study") -> list[Picture]:
    """The paper's Figure 3, for each group column."""
    pictures = []
    for number, column in enumerate(study.groups, 1):
        numbers = densities(study.scored.assign(band=_bands(study)).dropna(subset="residual"), column)
        if numbers.empty:
            continue
        palette = {level: one for level, one in _palette(study, column).items() if level in set(numbers["group"])}
        count = numbers["rating"].nunique()
        with canvas(1.3 + min(0.85 * count, 6) + 0.08 * len(palette)) as figure:
            _stack(figure.subplots(count, 1, sharex=True, squeeze=False)[:, 0], numbers, palette)
            figure.supylabel("Density (per rating point)", fontsize=8.5)
            legend(figure, [Patch(color=colour) for colour in palette.values()], list(palette), column)
            text = {
                "name": _numbered("residual_densities", number),
                "title": f"Residuals by rating and {column}",
                "guide": "Each curve has area 1, whatever the group's size. A curve further right means that those "
                "comments read worse at the same rating. Compare groups within a panel: all curves move right as the "
                "rating rises. Curves for fewer than five people are left out.",
                "alt": f"Densities of held-out residuals for {len(palette)} groups, in {count} panels, one per rating.",
            }
            pictures.append(finish(figure, numbers, study.settings.demo, **text))
    return pictures


def densities(table: pd.DataFrame, column: str) -> pd.DataFrame:
    """A Gaussian kernel density of the residuals for each rating band and group, with Scott's bandwidth."""
    spread = table["residual"].std() or 1.0
    grid = np.linspace(table["residual"].min() - 0.6 * spread, table["residual"].max() + 0.6 * spread, 200)
    parts = [pd.DataFrame(columns=["rating", "group", "residual", "density"])]
    for (band, level), cell in table.groupby(["band", column], observed=True):
        if enough(cell, ["subject"]):
            values = cell["residual"].to_numpy()
            width = max(values.std() * len(values) ** -0.2, 1.5 * (grid[1] - grid[0]))
            height = np.array([np.exp(-0.5 * ((point - values) / width) ** 2).mean() for point in grid])
            parts.append(pd.DataFrame({"rating": band, "group": level, "residual": grid}))
            parts[-1]["density"] = height / np.trapezoid(height, grid)
    return pd.concat(parts[1:] or parts, ignore_index=True)


def _stack(panels: Any, numbers: pd.DataFrame, palette: dict[str, str]) -> None:
    for axes, band in zip(panels, numbers["rating"].unique()[::-1], strict=True):
        for level, curve in numbers[numbers["rating"] == band].groupby("group"):
            axes.fill_between(
                curve["residual"], curve["density"], color=palette[level], alpha=0.45 / len(palette), lw=0
            )
            axes.plot(curve["residual"], curve["density"], color=palette[level], linewidth=1.1)
        axes.axvline(0, color=GREY, linewidth=0.6)
        left = numbers[numbers["rating"] == band].eval("residual * density").sum() > 0
        axes.text(
            0.01 if left else 0.99,
            0.9,
            wrap(f"Rating: {band}", 32, 2),
            ha="left" if left else "right",
            va="top",
            transform=axes.transAxes,
        )
        axes.set_ylim(0, 1.08 * numbers.loc[numbers["rating"] == band, "density"].max())
        axes.yaxis.set_major_locator(MaxNLocator(2))
    panels[-1].set_xlabel(_RESIDUAL)


def _bands(study: "Study") -> pd.Series:
    """Each rating's label. A scale with many points is cut into ranges."""
    ratings, labels = study.table["rating"], dict(study.results["sample"]["labels"])
    if ratings.nunique() <= _MAX_PANELS:
        names = {point: labels.get(point, f"{point:.4g}") for point in np.unique(ratings)}
        return ratings.map(names).astype(pd.CategoricalDtype(list(dict.fromkeys(names.values()))))
    ranges = pd.cut(ratings, 7).cat.remove_unused_categories()
    return ranges.cat.rename_categories(lambda one: f"{max(one.left, ratings.min()):.3g} to {one.right:.3g}")


def _palette(study: "Study", column: str) -> dict[str, str]:
    shown = [one for one in study.results["sample"]["levels"] if one["column"] == column and one["comments"]]
    return {one["level"]: colours(study.results)[column, one["level"]] for one in shown}


def _numbered(name: str, number: int) -> str:
    return name if number == 1 else f"{name}_{number}"
