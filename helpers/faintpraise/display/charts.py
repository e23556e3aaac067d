"""Figures in one style, which carry their own caption and numbers."""

import io
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib.style
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from faintpraise.display.blocks import Picture, Text

WIDTH = 7.0  # Inches: a journal's full page width.
MAX_HEIGHT = 60.0
INK, GREY, PALE = "#222222", "#777777", "#e6e6e6"
# Okabe and Ito's colour-blind-safe palette, then two of Paul Tol's.
PALETTE = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#332288", "#882255"]
STYLE = {
    "font.family": "DejaVu Sans",
    "font.size": 8.5,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "legend.frameon": False,
    "text.parse_math": False,  # A label such as "$10-$20" is text.
    "svg.fonttype": "none",
    "svg.hashsalt": "faintpraise",
}


@contextmanager
def styled() -> Iterator[None]:
    """Decorates every function that draws."""
    with matplotlib.style.context(["default", STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")
        yield


class Chart(Figure):
    """A matplotlib Figure with a name, the numbers behind it, and a caption."""

    def __init__(self, name: str, height: float, numbers: pd.DataFrame, synthetic: bool) -> None:
        super().__init__((WIDTH, min(height, MAX_HEIGHT)), layout="constrained")
        self.name, self.numbers = name, numbers
        if synthetic:
            strip = 0.16 / self.get_figheight()
            self.set_layout_engine("constrained", rect=(0, strip, 1, 1 - strip))
            self.text(0.995, 0.2 * strip, "Synthetic data", ha="right", va="bottom", color=GREY, fontsize=7.5)

    def captioned(self, title: str, guide: str, alt: str) -> "Chart":
        """`guide` says how to read it, and `alt` describes it to those who cannot see it."""
        self.title, self.guide, self.alt = title, guide, alt
        return self

    def key(self, handles: list[Any], labels: Sequence[str], title: str | None = None) -> None:
        wrapped = [wrap(label, 30) for label in labels]
        widest = max(len(line) for label in wrapped for line in label.split("\n"))
        across = min(len(labels), 100 // (widest + 7))
        self.legend(handles, wrapped, loc="outside upper center", ncols=across, title=title)

    @styled()
    def rendered(self, kind: str, dpi: int = 300, **metadata: str | None) -> bytes:
        buffer = io.BytesIO()
        self.savefig(buffer, format=kind, dpi=dpi, metadata={"Description": self.alt, **metadata})
        self.set_layout_engine("none")  # Every format gets the first one's layout.
        return buffer.getvalue()

    def save(self, folder: Path) -> None:
        images = self.rendered("png"), self.rendered("svg", Date=None, Title=self.title)
        Picture(self.name, self.title, self.guide, self.alt, *images).save(folder)

    def __repr__(self) -> str:
        """nbval skips images, so this stands for one: a sum per column, which every sign and position affects."""
        numbers = self.numbers.select_dtypes("number").replace([np.inf, -np.inf], np.nan)
        sums = numbers.mul(np.linspace(1, 2, len(numbers)), axis=0).sum()
        return f"<Figure {self.name}: {', '.join(f'{name} {total:z.4f}' for name, total in sums.items())}>"

    def _ipython_display_(self) -> None:
        from IPython.display import display

        image = {"image/png": self.rendered("png", 100), "text/plain": repr(self)}
        display(image, metadata={"image/png": {"alt": self.alt}}, raw=True)
        display(Text(self.guide, f"{self.title}."))


def colours(results: dict[str, Any], column: str) -> dict[str, str]:
    """A colour for each level of a column, the same in every figure. The reference is blue."""
    levels = [one["level"] for one in results["sample"]["levels"] if one["column"] == column]
    return {level: PALETTE[place % len(PALETTE)] for place, level in enumerate(levels)}


def wrap(label: object, width: int = 24, lines: int = 3) -> str:
    return "\n".join(textwrap.wrap(str(label), width, max_lines=lines, placeholder="…"))


def label_rows(axes: Any, labels: Sequence[str], lines: int = 1) -> None:
    """Name the rows 0, 1, ... of a dot plot from the top down."""
    axes.set_yticks(range(len(labels)), [wrap(label, 34, lines) for label in labels])
    axes.set_ylim(len(labels) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)


def dots(axes: Any, rows: pd.DataFrame, results: dict[str, Any], found: pd.Series, scale: float = 1) -> None:
    """A point and an interval for each row's gap, in its group's colour. Those that were `found` are filled."""
    axes.axvline(0, color=INK, linewidth=0.8)
    ends = scale * rows[["gap", "low", "high"]].to_numpy(float)
    for place, (gap, low, high) in enumerate(ends):
        colour = colours(results, rows["column"].iloc[place]).get(rows["group"].iloc[place], GREY)
        axes.plot([low, high], [place, place], color=colour, linewidth=1.2)
        axes.plot(gap, place, "o", color=colour, markersize=4.5, mfc=colour if found.iloc[place] else "white")
