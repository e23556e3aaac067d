"""The pieces that a report is made of. Each shows itself in a notebook, as escaped HTML and as plain text."""

import base64
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import jinja2

from faintpraise.display.phrases import DASH
from faintpraise.plumbing.atomic import read_json, replacing, write_json

_MEDIA = {"png": "image/png", "svg": "image/svg+xml", "csv": "text/csv"}


def _embedded(content: bytes, name: str) -> str:
    return f"data:{_MEDIA[name.rpartition('.')[2]]};base64,{base64.b64encode(content).decode()}"


TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("faintpraise", "."), autoescape=True, auto_reload=False
)
TEMPLATES.filters["embedded"] = _embedded


class Block:
    macro: ClassVar[str]  # Its name in blocks.html.

    def html(self) -> str:
        return str(getattr(TEMPLATES.get_template("display/blocks.html").module, self.macro)(self))

    def _repr_html_(self) -> str:
        return self.html()


class Link(NamedTuple):
    """To a heading of the same document."""

    anchor: str
    text: str


@dataclass(repr=False)
class Heading(Block):
    macro = "heading"
    text: str
    level: int = 2
    new_page: bool = False
    anchor: str = ""

    def __repr__(self) -> str:
        return self.text


@dataclass(repr=False)
class Text(Block):
    """A paragraph, which may open with a few words in bold. A `verdict` marks it as the answer to a question.

    An answer can also have its `tag`, such as "Found.", and its `advice`.
    """

    macro = "text"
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

    def __repr__(self) -> str:
        return " ".join(text for text, _ in self.parts())


@dataclass(repr=False)
class Bullets(Block):
    macro = "bullets"
    items: Sequence[str | Text]

    def texts(self) -> list[Text]:
        return [Text(item) if isinstance(item, str) else item for item in self.items]

    def __repr__(self) -> str:
        return "\n".join(f"- {item!r}" for item in self.texts())


@dataclass
class Contents(Block):
    """A link to each part, and to the sections in it. Whatever comes before it is the first page."""

    macro = "contents"
    headings: list[Heading]


@dataclass
class Downloads(Block):
    """Files that the web page holds, by name, for its reader to save."""

    macro = "downloads"
    files: dict[str, bytes] = field(repr=False)

    def __bool__(self) -> bool:
        return bool(self.files)


@dataclass(repr=False)
class Table(Block):
    """Cells are already formatted."""

    macro = "table"
    caption: str
    header: list[str]
    rows: list[list[str]]

    def __post_init__(self) -> None:
        """A column of nothing but dashes is left out."""
        if self.rows:
            kept = [
                at for at in range(len(self.header)) if any(row[at] != DASH for row in self.rows)
            ]
            self.header, *self.rows = (
                [line[at] for at in kept] for line in [self.header, *self.rows]
            )

    def __bool__(self) -> bool:
        return bool(self.rows)

    def sides(self) -> list[str]:
        """Columns that hold numbers are aligned to the right, unless they name the rows."""
        sides = []
        for place, (_, *cells) in enumerate(zip(self.header, *self.rows, strict=True)):
            numeric = all(cell[0] in "0123456789+−–<" and len(cell) < 30 for cell in cells if cell)
            sides.append("right" if numeric and place else "left")
        return sides

    def __repr__(self) -> str:
        return "\n".join([self.caption, *(" | ".join(row) for row in [self.header, *self.rows])])


@dataclass(repr=False)
class Picture(Block):
    """A rendered figure, how to read it, and a description for those who cannot see it."""

    macro = "picture"
    name: str
    title: str
    guide: str
    alt: str
    png: bytes
    svg: bytes
    narrow: bytes  # An SVG for a phone.
    numbers: dict[str, bytes] = field(default_factory=dict)  # Its CSV file, by name.

    @property
    def files(self) -> dict[str, bytes]:
        return {f"{self.name}.png": self.png, f"{self.name}.svg": self.svg} | self.numbers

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
        png, svg, narrow = (
            caption.with_suffix(ending).read_bytes() for ending in (".png", ".svg", ".narrow")
        )
        return cls(name, title, guide, alt, png, svg, narrow)


def show(*parts: Any) -> None:
    """Display blocks, and lists of them, in a notebook."""
    from IPython.display import display

    for part in parts:
        display(*(part if isinstance(part, Iterable) else [part]))
