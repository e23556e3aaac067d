"""The pieces that a report is made of. Each shows itself in a notebook, as escaped HTML and as plain text."""

import base64
from collections.abc import Iterable
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

from faintpraise.atomic import read_json, replacing, write_json
from faintpraise.display.phrases import DASH


class Block:
    def html(self) -> str:
        raise NotImplementedError

    def _repr_html_(self) -> str:
        return self.html()


@dataclass(repr=False)
class Heading(Block):
    text: str
    level: int = 2
    new_page: bool = False

    def html(self) -> str:
        kind = ' class="new-page"' if self.new_page else ""
        return f"<h{self.level}{kind}>{escape(self.text)}</h{self.level}>"

    def __repr__(self) -> str:
        return self.text


@dataclass(repr=False)
class Text(Block):
    """A paragraph, which may open with a few words in bold. A `verdict` marks it as one comparison's answer."""

    text: str
    lead: str = ""
    verdict: str = ""

    def html(self) -> str:
        lead = f"<strong>{escape(self.lead)}</strong> " if self.lead else ""
        mark = f' class="verdict" data-verdict="{escape(self.verdict)}"' if self.verdict else ""
        return f"<p{mark}>{lead}{escape(self.text)}</p>"

    def __repr__(self) -> str:
        return f"{self.lead} {self.text}".strip()


@dataclass(repr=False)
class Bullets(Block):
    items: list[str]

    def html(self) -> str:
        return f"<ul>{''.join(f'<li>{escape(item)}</li>' for item in self.items)}</ul>"

    def __repr__(self) -> str:
        return "\n".join(f"- {item}" for item in self.items)


@dataclass(repr=False)
class Table(Block):
    """Cells are already formatted. Columns that hold numbers are aligned to the right."""

    caption: str
    header: list[str]
    rows: list[list[str]]

    def __post_init__(self) -> None:
        """A column of nothing but dashes is left out."""
        if self.rows:
            kept = [at for at in range(len(self.header)) if any(row[at] != DASH for row in self.rows)]
            self.header, *self.rows = ([line[at] for at in kept] for line in [self.header, *self.rows])

    def __bool__(self) -> bool:
        return bool(self.rows)

    def numeric(self, column: int) -> bool:
        cells = [row[column] for row in self.rows if row[column]]
        return column > 0 and all(cell[0] in "0123456789+−–<" and len(cell) < 30 for cell in cells)

    def html(self) -> str:
        sides = ["right" if self.numeric(column) else "left" for column in range(len(self.header))]

        def line(cells: list[str], tag: str) -> str:
            pairs = zip(cells, sides, strict=True)
            return "".join(f'<{tag} style="text-align:{side}">{escape(cell)}</{tag}>' for cell, side in pairs)

        head, body = line(self.header, "th"), "".join(f"<tr>{line(row, 'td')}</tr>" for row in self.rows)
        return f"<table><caption>{escape(self.caption)}</caption><thead><tr>{head}</tr></thead>{body}</table>"

    def __repr__(self) -> str:
        return "\n".join([self.caption, *(" | ".join(row) for row in [self.header, *self.rows])])


@dataclass(repr=False)
class Picture(Block):
    """A rendered figure, how to read it, and a description for those who cannot see it."""

    name: str
    title: str
    guide: str
    alt: str
    png: bytes
    svg: bytes

    def html(self) -> str:
        image = f'<img alt="{escape(self.alt)}" src="data:image/png;base64,{base64.b64encode(self.png).decode()}">'
        caption = f"<strong>{escape(self.title)}.</strong> {escape(self.guide)}"
        return f"<figure>{image}<figcaption>{caption}</figcaption></figure>"

    def save(self, folder: Path) -> None:
        for ending, content in (("png", self.png), ("svg", self.svg)):
            with replacing(folder / f"{self.name}.{ending}") as path:
                path.write_bytes(content)
        write_json(folder / f"{self.name}.json", [self.name, self.title, self.guide, self.alt])

    @classmethod
    def load(cls, caption: Path) -> "Picture":
        name, title, guide, alt = read_json(caption)
        return cls(name, title, guide, alt, *(caption.with_suffix(ending).read_bytes() for ending in (".png", ".svg")))


def show(*parts: Any) -> None:
    """Display blocks, and lists of them, in a notebook."""
    from IPython.display import display

    for part in parts:
        display(*(part if isinstance(part, Iterable) else [part]))
