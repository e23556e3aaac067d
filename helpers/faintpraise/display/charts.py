"""One style for every figure."""

import io
import textwrap
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
import pandas as pd
import seaborn
from matplotlib.figure import Figure

from faintpraise.display.blocks import Picture

WIDTH = 7.0  # Inches: a journal's full page width.
INK, GREY, PALE = "#222222", "#777777", "#e6e6e6"
# Okabe and Ito's colour-blind-safe palette, then two of Paul Tol's.
PALETTE = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#332288", "#882255"]
_SETTINGS = {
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
def canvas(height: float) -> Iterator[Figure]:
    with matplotlib.rc_context(seaborn.axes_style("ticks") | _SETTINGS), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")
        yield Figure((WIDTH, height), layout="constrained")


def finish(figure: Figure, numbers: pd.DataFrame, synthetic: bool, **text: str) -> Picture:
    """Render a figure, inside its `canvas`. `text` gives its name, title, guide and alt text."""
    if synthetic:
        strip = 0.16 / figure.get_figheight()
        figure.set_layout_engine("constrained", rect=(0, strip, 1, 1 - strip))
        figure.text(0.995, 0.2 * strip, "Synthetic data", ha="right", va="bottom", color=GREY, fontsize=7.5)

    def rendered(**options: Any) -> bytes:
        buffer = io.BytesIO()
        figure.savefig(buffer, **options)
        figure.set_layout_engine("none")  # Every format gets the first one's layout.
        return buffer.getvalue()

    png = rendered(format="png", dpi=300, metadata={"Description": text["alt"]})
    svg = rendered(format="svg", metadata={"Date": None, "Title": text["title"], "Description": text["alt"]})
    return Picture(**text, png=png, svg=svg, preview=_smaller(png), numbers=numbers)


def _smaller(png: bytes) -> bytes:
    from PIL import Image

    buffer = io.BytesIO()
    Image.open(io.BytesIO(png)).convert("RGB").reduce(3).save(buffer, "png")
    return buffer.getvalue()


def colours(results: dict[str, Any]) -> dict[tuple[str, str], str]:
    """A colour for each (column, level), the same in every figure. Each column's reference is blue."""
    found: dict[tuple[str, str], str] = {}
    for one in results["sample"]["levels"]:
        found[one["column"], one["level"]] = PALETTE[sum(column == one["column"] for column, _ in found) % len(PALETTE)]
    return found


def wrap(label: object, width: int = 24, lines: int = 3) -> str:
    return "\n".join(textwrap.wrap(str(label), width, max_lines=lines, placeholder="…"))


def legend(figure: Figure, handles: list[Any], labels: list[str], title: str | None = None) -> None:
    wrapped = [wrap(label, 30) for label in labels]
    widest = max(len(line) for label in wrapped for line in label.split("\n") if label)
    figure.legend(
        handles, wrapped, loc="outside upper center", ncols=min(len(labels), 100 // (widest + 7)), title=title
    )


def label_rows(axes: Any, labels: list[str]) -> None:
    """Name the rows 0, 1, ... of a dot plot from the top down."""
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(len(labels) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
