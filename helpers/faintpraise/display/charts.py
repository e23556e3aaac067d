"""Figures in one style, which carry their own caption and numbers."""

import io
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib.style
import numpy as np
import pandas as pd
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.ticker import AutoLocator

from faintpraise.display.blocks import Picture, Text

# In inches: a journal's full page width, the tallest figure, and a phone's width.
WIDTH = 7.0
MAX_HEIGHT = 60.0
_PHONE = 3.7
_PHONE_LETTERS = 50
# These mark the axes of a dot plot, and the text beside its rows.
ROWS = "rows"
NOTE = "note"
# Between two phrases of a label. An SVG would join plain spaces.
GAP = "\N{EM SPACE}" * 2

INK = "#222222"
GREY = "#6b6b6b"
PALE = "#e6e6e6"
# Okabe and Ito's colour-blind-safe palette, then two of Paul Tol's.
PALETTE = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#332288", "#882255"]
STYLE = {
    # DejaVu Sans, and in an SVG whatever like it the reader has.
    "font.family": "sans-serif",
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
    """A matplotlib Figure with a caption.

    Attributes:
        name: The stem of its files.
        numbers: What it draws.
        synthetic: Whether it is marked as simulated.
    """

    def __init__(self, name: str, height: float, numbers: pd.DataFrame, synthetic: bool) -> None:
        super().__init__((WIDTH, min(height, MAX_HEIGHT)))
        # It keeps its renderer, and with it the size of each text.
        FigureCanvasAgg(self)
        self.name = name
        self.numbers = numbers
        self.synthetic = synthetic
        self._key: tuple[Any, ...] = ()
        self._lay_out()
        if synthetic:
            self.text(0.995, 0.002, "Synthetic data", ha="right", va="bottom", color=GREY, size=8)

    def _lay_out(self) -> None:
        strip = 0.16 / self.get_figheight() if self.synthetic else 0
        self.set_layout_engine("constrained", rect=(0, strip, 1, 1 - strip))

    def captioned(self, title: str, guide: str, alt: str) -> "Chart":
        """Give it its caption.

        Args:
            title: The caption's first words.
            guide: How to read it.
            alt: A description for those who cannot see it.

        Returns:
            The chart itself.
        """
        self.title = title
        self.guide = guide
        self.alt = alt
        return self

    def key(
        self,
        handles: list[Any],
        labels: Sequence[str],
        title: str | None = None,
        side: str = "upper",
    ) -> None:
        """Add a legend outside the axes, in as many columns as fit.

        Args:
            handles: The marks.
            labels: The name of each.
            title: What they tell apart.
            side: "upper" or "lower".
        """
        self._key = (handles, labels, title, side)
        wrapped = [wrap(label, 30) for label in labels]
        letters_across = int(110 * self.get_figwidth() / WIDTH)
        fitting = max(1, letters_across // (_widest_line(wrapped) + 7))
        columns = min(len(labels), fitting)
        self.legend(handles, wrapped, loc=f"outside {side} center", ncols=columns, title=title)

    @styled()
    def rendered(self, kind: str, dpi: int = 300, **metadata: str | None) -> bytes:
        """Draw it.

        Args:
            kind: "png" or "svg".
            dpi: Dots per inch.
            **metadata: For the file, besides its description.

        Returns:
            The file's content.
        """
        # It is laid out once, for every format. With a layout engine, each would draw it twice.
        engine = self.get_layout_engine()
        if engine and self.axes:
            self.set_dpi(dpi)
            engine.execute(self)
        self.set_layout_engine(None)
        buffer = io.BytesIO()
        quickly: dict[str, Any] = {"pil_kwargs": {"compress_level": 3}} if kind == "png" else {}
        metadata["Description"] = self.alt
        self.savefig(buffer, format=kind, dpi=dpi, metadata=metadata, **quickly)
        return buffer.getvalue()

    def picture(self) -> Picture:
        """Every rendering that the report needs. The chart is left in its narrow layout."""
        png = self.rendered("png")
        svg = self.rendered("svg", Date=None, Title=self.title)
        self._narrow()
        narrow = self.rendered("svg", Date=None, Title=self.title)
        files = {f"{self.name}.png": png, f"{self.name}.svg": svg}
        return Picture(self.title, self.guide, self.alt, png, svg, narrow, files)

    @styled()
    def _narrow(self) -> None:
        """Lay it out for a phone in the same size of type, with each row's name above its row."""
        named = [axes for axes in self.axes if axes.get_gid() == ROWS and axes.get_yticklabels()]
        needed = sum(1.1 + 0.5 * len(axes.get_yticks()) for axes in named)
        self.set_size_inches(_PHONE, min(max(self.get_figheight(), needed) + 0.45, MAX_HEIGHT))
        for axes in named:
            _name_rows_inside(axes)
        for axes in self.axes:
            _fit_to_a_phone(axes)
        for label in self.texts:
            _rewrap(label, _PHONE_LETTERS - 10)
        if self._key:
            self.legends.clear()
            self.key(*self._key)
        self._lay_out()

    def __repr__(self) -> str:
        """nbval skips images, so this stands for one: sums that each sign and position affect."""
        numbers = self.numbers.select_dtypes("number").replace([np.inf, -np.inf], np.nan)
        sums = numbers.mul(np.linspace(1, 2, len(numbers)), axis=0).sum()
        listed = ", ".join(f"{name} {total:z.4f}" for name, total in sums.items())
        return f"<Figure {self.name}: {listed}>"

    def _ipython_display_(self) -> None:
        from IPython.display import display

        image = {"image/png": self.rendered("png", 100), "text/plain": repr(self)}
        display(image, metadata={"image/png": {"alt": self.alt}}, raw=True)
        display(Text(self.guide, f"{self.title}."))


def _name_rows_inside(axes: Any) -> None:
    floating = {
        "bbox": {"facecolor": "white", "linewidth": 0, "pad": 0.5, "alpha": 0.85},
        "in_layout": False,
    }
    for note in axes.texts:
        if note.get_gid() == NOTE:
            # It moves below its row. One of over 58 letters would run off the edge.
            size = note.get_size() * 58 / max(len(note.get_text()), 58)
            note.set(position=(0, -9), ha="right", size=size, **floating)
    for row, label in enumerate(axes.get_yticklabels()):
        text = wrap(label.get_text(), _PHONE_LETTERS + 4, 1)
        at_row = axes.get_yaxis_transform()
        axes.annotate(text, (0, row), (0, 5), at_row, "offset points", va="bottom", **floating)
    axes.tick_params(labelleft=False)
    # A long name runs on over the next panel.
    axes.set_zorder(1)


def _fit_to_a_phone(axes: Any) -> None:
    letters = _PHONE_LETTERS // axes.get_gridspec().ncols
    _rewrap(axes.title, letters)
    _rewrap(axes.xaxis.label, letters)
    if axes.get_gid() == ROWS:
        axes.set_ylim(len(axes.get_yticks()) - 0.5, -0.55)
        for row in axes.get_yticks()[:-1]:
            axes.axhline(row + 0.5, color=PALE, linewidth=0.6, zorder=0)
    if isinstance(axes.xaxis.get_major_locator(), AutoLocator):
        axes.locator_params(axis="x", nbins=max(2, letters // 10))
    names = [label.get_text() for label in axes.get_xticklabels()]
    would_touch = len(names) * _widest_line(names) > letters
    if would_touch:
        axes.tick_params(axis="x", labelrotation=90)


def _widest_line(labels: list[str]) -> int:
    return max(map(len, "\n".join(labels).split("\n")))


def _rewrap(label: Any, width: int) -> None:
    label.set_text("\n".join(wrap(line, width, 4) for line in label.get_text().split("\n")))


def wrap(label: object, width: int = 24, lines: int = 3) -> str:
    """Break a label into lines.

    Args:
        label: Its text.
        width: The letters in a line.
        lines: The most lines. Whatever is left over becomes an ellipsis.

    Returns:
        The text with line breaks.
    """
    return "\n".join(textwrap.wrap(str(label), width, max_lines=lines, placeholder="…"))
