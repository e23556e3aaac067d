"""Figures in one style, which carry their own caption and numbers."""

import io
import textwrap
import warnings
from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import matplotlib.style
import numpy as np
import pandas as pd
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import AutoLocator

from faintpraise.display.blocks import Picture, Text

WIDTH = 7.0  # Inches: a journal's full page width.
_LEAST_PANEL = 0.55  # Inches. The layout would squeeze a panel of one row to nothing.
MAX_HEIGHT = 60.0
_PHONE, _PHONE_LETTERS = 3.7, 50  # Inches, and the letters that fit across them.
_ROWS, _NOTE = "rows", "note"  # Mark the axes of a dot plot, and the text beside its rows.
GAP = "\N{EM SPACE}" * 2  # Between two phrases of a label. An SVG would join plain spaces.
INK, GREY, PALE = "#222222", "#6b6b6b", "#e6e6e6"
# Okabe and Ito's colour-blind-safe palette, then two of Paul Tol's.
PALETTE = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#332288", "#882255"]
STYLE = {
    "font.family": "sans-serif",  # DejaVu Sans, and in an SVG whatever like it the reader has.
    "font.sans-serif": ["DejaVu Sans", "Verdana", "Arial"],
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
        FigureCanvasAgg(self)  # It keeps its renderer, and with it the size of each text.
        self.name, self.numbers, self.synthetic = name, numbers, synthetic
        self._key: tuple[list[Any], Sequence[str], str | None, bool] | None = None
        self._lay_out()
        if synthetic:
            self.text(
                0.995, 0.002, "Synthetic data", ha="right", va="bottom", color=GREY, fontsize=8
            )

    def _lay_out(self) -> None:
        strip = 0.16 / self.get_figheight() if self.synthetic else 0
        self.set_layout_engine("constrained", rect=(0, strip, 1, 1 - strip))

    def captioned(self, title: str, guide: str, alt: str) -> "Chart":
        """`guide` says how to read it, and `alt` describes it to those who cannot see it."""
        self.title, self.guide, self.alt = title, guide, alt
        return self

    def key(
        self,
        handles: list[Any],
        labels: Sequence[str],
        title: str | None = None,
        below: bool = False,
    ) -> None:
        self._key, wrapped = (handles, labels, title, below), [wrap(label, 30) for label in labels]
        widest = max(len(line) for label in wrapped for line in label.split("\n"))
        across = min(len(labels), max(1, int(110 * self.get_figwidth() / WIDTH) // (widest + 7)))
        self.legend(
            handles,
            wrapped,
            loc=f"outside {'lower' if below else 'upper'} center",
            ncols=across,
            title=title,
        )

    @styled()
    def rendered(self, kind: str, dpi: int = 300, **metadata: str | None) -> bytes:
        """It is laid out once, for every format. With a layout engine, each saving would draw it twice."""
        if (engine := self.get_layout_engine()) and self.axes:
            self.set_dpi(dpi)
            engine.execute(self)
        self.set_layout_engine(None)
        buffer = io.BytesIO()
        quickly: dict[str, Any] = {"pil_kwargs": {"compress_level": 3}} if kind == "png" else {}
        self.savefig(
            buffer, format=kind, dpi=dpi, metadata={"Description": self.alt, **metadata}, **quickly
        )
        return buffer.getvalue()

    def picture(self) -> Picture:
        """Every rendering that the report needs. The chart is left in its narrow layout."""
        images = self.rendered("png"), self.rendered("svg", Date=None, Title=self.title)
        self._narrow()
        narrow = self.rendered("svg", Date=None, Title=self.title)
        return Picture(self.name, self.title, self.guide, self.alt, *images, narrow)

    @styled()
    def _narrow(self) -> None:
        """Lay it out for a phone, in the same size of type: each row's name moves above its row, and titles wrap."""
        named = [axes for axes in self.axes if axes.get_gid() == _ROWS and axes.get_yticklabels()]
        needed = sum(1.1 + 0.5 * len(axes.get_yticks()) for axes in named)
        self.set_size_inches(_PHONE, min(max(self.get_figheight(), needed) + 0.45, MAX_HEIGHT))
        for axes in named:
            _name_rows_inside(axes)
        for axes in self.axes:
            letters = _PHONE_LETTERS // (grid.ncols if (grid := axes.get_gridspec()) else 1)
            for label in (axes.title, axes.xaxis.label):
                label.set_text(_rewrapped(label.get_text(), letters))
            if axes.get_gid() == _ROWS:
                axes.set_ylim(len(axes.get_yticks()) - 0.5, -0.55)
                for row in axes.get_yticks()[:-1]:
                    axes.axhline(row + 0.5, color=PALE, linewidth=0.6, zorder=0)
            if isinstance(axes.xaxis.get_major_locator(), AutoLocator):
                axes.locator_params(axis="x", nbins=max(2, letters // 10))
            if _crowded(axes, letters):
                axes.tick_params(axis="x", labelrotation=90)
        for label in self.texts:
            label.set_text(_rewrapped(label.get_text(), _PHONE_LETTERS - 10))
        if self._key:
            self.legends.clear()
            self.key(*self._key)
        self._lay_out()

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


def _name_rows_inside(axes: Any) -> None:
    place = {
        "xycoords": axes.get_yaxis_transform(),
        "xytext": (0, 5),
        "textcoords": "offset points",
        "va": "bottom",
    }
    backing = {"facecolor": "white", "linewidth": 0, "pad": 0.5, "alpha": 0.85}
    for note in (text for text in axes.texts if text.get_gid() == _NOTE):  # It moves below its row.
        size = note.get_size() * min(
            1, 58 / max(len(note.get_text()), 1)
        )  # A longer one would run off the edge.
        note.set(position=(0, -9), ha="right", bbox=backing, in_layout=False, size=size)
    for row, label in enumerate(axes.get_yticklabels()):
        text = wrap(label.get_text(), _PHONE_LETTERS + 4, 1)
        axes.annotate(text, (0, row), **place, bbox=backing, in_layout=False)
    axes.tick_params(labelleft=False)
    axes.set_zorder(1)  # A long name runs on over the next panel.


def _crowded(axes: Any, letters: int) -> bool:
    """Whether the widest name along the axis would touch its neighbours."""
    names = [label.get_text() for label in axes.get_xticklabels()]
    return (
        len(names) * max((len(line) for name in names for line in name.split("\n")), default=0)
        > letters
    )


def _rewrapped(text: str, width: int) -> str:
    return "\n".join(wrap(line, width, 4) for line in text.split("\n"))


def colours(results: dict[str, Any], column: str, drawn: Container[str]) -> dict[str, str]:
    """A colour for each level that is drawn, the same in every figure. The reference is blue."""
    levels = [entry["level"] for entry in results["sample"]["levels"] if entry["column"] == column]
    return {
        level: PALETTE[place % len(PALETTE)] for place, level in enumerate(levels) if level in drawn
    }


def wrap(label: object, width: int = 24, lines: int = 3) -> str:
    return "\n".join(textwrap.wrap(str(label), width, max_lines=lines, placeholder="…"))


def label_rows(axes: Any, labels: Sequence[str], lines: int = 1, width: int = 34) -> None:
    """Name the rows 0, 1, ... of a dot plot from the top down."""
    axes.set_yticks(range(len(labels)), [wrap(label, width, lines) for label in labels])
    axes.set_ylim(len(labels) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    axes.set_gid(_ROWS)


class Look(NamedTuple):
    """How a point is drawn, and its name in the key, if it has one."""

    name: str = ""
    colour: str = INK
    marker: str = "o"
    filled: bool = True


class Dot(NamedTuple):
    """A row of a dot plot. Its numbers are drawn times `scale`, and its `note` stands on the right."""

    label: str
    point: float | None
    low: float | None = None
    high: float | None = None
    note: str = ""
    look: Look = Look()
    scale: float = 1


class Panel(NamedTuple):
    dots: list[Dot]
    axis: str
    title: str = ""
    line: float = 0


@styled()
def dot_plot(
    name: str,
    heading: str,
    panels: Sequence[Panel],
    numbers: pd.DataFrame,
    synthetic: bool,
    width: int = 38,
) -> Chart:
    """Panels of points with their intervals, one below the other. `width` is the letters of a label's line."""
    row = 0.3 if any(len(dot.label) > width for panel in panels for dot in panel.dots) else 0.165
    looks = list(dict.fromkeys(dot.look for panel in panels for dot in panel.dots if dot.look.name))
    heights = [max(row * len(panel.dots) + 0.1, _LEAST_PANEL) for panel in panels]
    around = sum(
        0.45 + 0.14 * panel.axis.count("\n") + (0.2 if panel.title else 0) for panel in panels
    )
    chart = Chart(
        name,
        sum(heights) + around + (0.3 if heading else 0) + (0.25 if looks else 0),
        numbers,
        synthetic,
    )
    if heading:
        chart.suptitle(wrap(heading, 85, 2), fontsize=9.5, fontweight="bold")
    grid = chart.subplots(len(panels), squeeze=False, height_ratios=heights)[:, 0]
    for axes, panel in zip(grid, panels, strict=True):
        axes.axvline(panel.line, color=INK, linewidth=0.8)
        for place, dot in enumerate(panel.dots):
            point, low, high = dot.scale * np.array([dot.point, dot.low, dot.high], float)
            axes.plot([low, high], [place, place], color=dot.look.colour, linewidth=1.3)
            axes.plot(point, place, **_marker(dot.look))
            beside = {
                "xycoords": axes.get_yaxis_transform(),
                "xytext": (6, 0),
                "textcoords": "offset points",
            }
            axes.annotate(dot.note, (1, place), **beside, va="center", gid=_NOTE)
        label_rows(axes, [dot.label for dot in panel.dots], 2, width)
        axes.set(xlabel=panel.axis, title=panel.title)
        axes.locator_params(axis="x", nbins=5)
        if "←" in panel.axis:  # The arrows point away from the middle, so zero must lie there.
            reach = max(map(abs, axes.get_xlim()))
            axes.set_xlim(-reach, reach)
    if looks:
        chart.key(
            [Line2D([], [], **_marker(look)) for look in looks],
            [look.name for look in looks],
            below=True,
        )
    return chart


def _marker(look: Look) -> dict[str, Any]:
    return {
        "color": look.colour,
        "marker": look.marker,
        "mfc": look.colour if look.filled else "white",
        "ms": 4.5,
    }
