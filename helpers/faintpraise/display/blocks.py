"""The pieces that a report is made of. Each shows itself in a notebook, as escaped HTML and as plain text."""

import base64
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

from faintpraise.display.phrases import DASH
from faintpraise.plumbing.atomic import read_json, replacing, write_json

_MEDIA = {"png": "image/png", "svg": "image/svg+xml", "csv": "text/csv"}


class Block:
    def html(self) -> str:
        raise NotImplementedError

    def _repr_html_(self) -> str:
        return self.html()


@dataclass(frozen=True)
class Link:
    """To a heading of the same document."""

    anchor: str
    text: str

    def html(self) -> str:
        return f'<a href="#{escape(self.anchor)}">{escape(self.text)}</a>'


@dataclass(repr=False)
class Heading(Block):
    text: str
    level: int = 2
    new_page: bool = False
    anchor: str = ""
    folds: bool = False  # On the web, everything after it stays folded away until it is opened.

    def html(self) -> str:
        kind = ' class="new-page"' if self.new_page else ""
        place = f' id="{escape(self.anchor)}" tabindex="-1"' if self.anchor else ""
        return f"<h{self.level}{kind}{place}>{escape(self.text)}</h{self.level}>"

    def __repr__(self) -> str:
        return self.text


@dataclass(repr=False)
class Text(Block):
    """A paragraph, which may open with a few words in bold. A `verdict` marks it as the answer to a question.

    An answer can also have its `tag`, such as "Found.", and its `advice`.
    """

    text: str
    lead: str = ""
    verdict: str = ""
    tag: str = ""
    advice: str = ""
    link: Link | None = None

    def parts(self) -> list[tuple[str, str]]:
        """Each stretch of the paragraph but the link, and its HTML element, if any."""
        parts = [(self.tag, "mark"), (self.lead, "strong"), (self.text, "")]
        parts += [("Next:", "em"), (self.advice, "")] if self.advice else []
        return [part for part in parts if part[0]]

    def inner(self) -> str:
        parts = [f"<{kind}>{escape(text)}</{kind}>" if kind else escape(text) for text, kind in self.parts()]
        return " ".join([*parts, self.link.html()] if self.link else parts)

    def html(self) -> str:
        mark = f' class="verdict" data-verdict="{escape(self.verdict)}"' if self.verdict else ""
        return f"<p{mark}>{self.inner()}</p>"

    def __repr__(self) -> str:
        return " ".join(text for text, _ in self.parts())


@dataclass(repr=False)
class Bullets(Block):
    items: Sequence[str | Text]

    def texts(self) -> list[Text]:
        return [Text(item) if isinstance(item, str) else item for item in self.items]

    def html(self) -> str:
        return f"<ul>{''.join(f'<li>{item.inner()}</li>' for item in self.texts())}</ul>"

    def __repr__(self) -> str:
        return "\n".join(f"- {item!r}" for item in self.texts())


@dataclass
class Contents(Block):
    """A link to each part, and to the sections in it."""

    headings: list[Heading]

    def html(self) -> str:
        items = "".join(
            f'<li class="level-{one.level}">{Link(one.anchor, one.text).html()}</li>' for one in self.headings
        )
        return (
            f'<nav aria-labelledby="contents">{Heading("Contents", 2, True, "contents").html()}<ul>{items}</ul></nav>'
        )


@dataclass(repr=False)
class Downloads(Block):
    """Files that the web page holds, by name, for its reader to save."""

    files: dict[str, bytes]

    def __bool__(self) -> bool:
        return bool(self.files)

    def html(self) -> str:
        links = [
            f'<a download="{escape(name)}" href="{_address(name, content)}">{escape(name)}</a>'
            for name, content in self.files.items()
        ]
        return f'<p class="downloads">Save {" ".join(links)}</p>'

    def __repr__(self) -> str:
        return f"Files: {', '.join(self.files)}"


def _address(name: str, content: bytes) -> str:
    return f"data:{_MEDIA[name.rpartition('.')[2]]};base64,{base64.b64encode(content).decode()}"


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
        """Each cell carries its column's name, so that a narrow screen can stack a wide table's cells."""
        sides = ["right" if self.numeric(column) else "left" for column in range(len(self.header))]
        head = "".join(
            f'<th scope="col" style="text-align:{side}">{escape(name)}</th>'
            for name, side in zip(self.header, sides, strict=True)
        )

        def line(cells: list[str]) -> str:
            return "".join(
                f'<td data-label="{escape(name)}" style="text-align:{side}">{escape(cell)}</td>'
                for cell, name, side in zip(cells, self.header, sides, strict=True)
            )

        opening = f'<table class="{"wide" if len(self.header) > 3 else "slim"}">'
        body = "".join(f"<tr>{line(row)}</tr>" for row in self.rows)
        return f"{opening}<caption>{escape(self.caption)}</caption><thead><tr>{head}</tr></thead>{body}</table>"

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
    narrow: bytes = b""  # An SVG for a phone.
    csv: tuple[str, bytes] | None = None  # The name and content of the file of its numbers.

    def html(self) -> str:
        """The page's style shows one of the two layouts."""
        layouts = {"for-desk": self.svg, "for-phone": self.narrow} if self.narrow else {"": self.svg}
        images = [
            f'<img alt="{escape(self.alt)}" class="{kind}" src="{_address(".svg", svg)}">'
            for kind, svg in layouts.items()
        ]
        caption = f"<strong>{escape(self.title)}.</strong> {escape(self.guide)}"
        files = {f"{self.name}.png": self.png, f"{self.name}.svg": self.svg} | dict([self.csv] if self.csv else [])
        return f"<figure>{''.join(images)}<figcaption>{caption}{Downloads(files).html()}</figcaption></figure>"

    def __repr__(self) -> str:
        return f"{self.title}. {self.guide}"

    def export(self, folder: Path, kinds: Sequence[str] = ("png", "svg")) -> None:
        for kind in kinds:
            with replacing(folder / f"{self.name}.{kind}") as path:
                path.write_bytes(getattr(self, kind))

    def save(self, folder: Path) -> None:
        self.export(folder, ("png", "svg", "narrow"))
        write_json(folder / f"{self.name}.json", [self.name, self.title, self.guide, self.alt])

    @classmethod
    def load(cls, caption: Path) -> "Picture":
        name, title, guide, alt = read_json(caption)
        png, svg, narrow = (caption.with_suffix(ending).read_bytes() for ending in (".png", ".svg", ".narrow"))
        return cls(name, title, guide, alt, png, svg, narrow)


def show(*parts: Any) -> None:
    """Display blocks, and lists of them, in a notebook."""
    from IPython.display import display

    for part in parts:
        display(*(part if isinstance(part, Iterable) else [part]))
