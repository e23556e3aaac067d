"""The parts that the page is made of, and the menus that ask most questions."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Any

import ipywidgets as widgets
import jinja2

from faintpraise.form.questions import NAMES, Offer, help_of
from faintpraise.settings import OPTIONS, as_texts

_TEMPLATES = jinja2.Environment(loader=jinja2.PackageLoader("faintpraise", "form"), autoescape=True)
PARTS: Any = _TEMPLATES.get_template(
    "parts.html"
).module  # All HTML comes from here, so users' text stays text.
_ANOTHER = "(add another)"
_BLANKS = {"genre": "(choose one)"}
_TYPED = Offer("", "", unfinished=True)


def button(label: str, action: Callable[[], Any], style: str = "") -> widgets.Button:
    """An action that is a coroutine goes on in the background."""

    def clicked(made: widgets.Button) -> None:
        if asyncio.iscoroutine(work := action()):
            made.task = asyncio.ensure_future(work)

    made = widgets.Button(description=label, tooltip=label, button_style=style)
    made.on_click(clicked)
    return made


def message(text: str, kind: str = "stop", *buttons: widgets.Button) -> widgets.Box:
    return box(kind, widgets.HTML(PARTS.message(text, kind)), box("row", *buttons))


def box(style: str, *children: widgets.Widget) -> widgets.Box:
    return widgets.Box(children).add_class(f"fp-{style}")


def show(widget: widgets.Widget, visible: object) -> None:
    widget.layout.display = None if visible else "none"


class Fold(widgets.VBox):
    """ipywidgets' own Accordion cannot be opened by keyboard."""

    def __init__(self, title: str, *children: widgets.Widget) -> None:
        self.toggle, inside = widgets.ToggleButton(description=title), box("column", *children)
        widgets.dlink(
            (self.toggle, "value"),
            (inside.layout, "display"),
            lambda is_open: None if is_open else "none",
        )
        super().__init__([self.toggle, inside])


class Question(widgets.VBox):
    """`texts` is the answer. `stop` holds the message, if this question is the one to settle it."""

    def __init__(self, option: str, question: str, changed: Callable[[str], None]) -> None:
        self.option, self.many, self.changed = (
            option,
            OPTIONS[option].metadata["many"],
            lambda: changed(option),
        )
        self.rows, self.stop = box("row"), box("column")
        self.texts: list[str] = []
        self.offers: Sequence[Offer] | None = None
        self.wording = widgets.HTML(PARTS.question(NAMES[option], question, help_of(option)))
        super().__init__([self.wording, self.rows, self.stop])
        self.add_class("fp-question").add_class(f"fp-{option}")

    def answer(self, texts: list[str], offers: Sequence[Offer]) -> None:
        """Only a change is drawn, since drawing takes the keyboard's focus away."""
        if (texts, offers) != (self.texts, self.offers):
            self.texts, self.offers = texts, offers
            self.draw()

    def draw(self) -> None:
        raise NotImplementedError


class Menus(Question):
    """A menu for each value. Where there can be several, a blank one follows."""

    def draw(self) -> None:
        rows = [self._row(text, _BLANKS.get(self.option, "(none)")) for text in self.texts or [""]]
        self.rows.children = [*rows, self._row("", _ANOTHER)] if self.many and self.texts else rows

    def _row(self, text: str, blank: str) -> widgets.Box:
        offers = list(self.offers or [_TYPED])
        if self.offers and not as_texts(OPTIONS[self.option].default):
            offers.insert(0, Offer(blank, ""))
        fitting = [
            offer
            for offer in offers
            if offer.value == (text[: len(offer.value)] if offer.unfinished else text)
        ]
        chosen = max(
            fitting,
            key=lambda offer: (len(offer.value), not offer.unfinished),
            default=Offer(text, text),
        )
        options = [(offer.label, offer) for offer in dict.fromkeys([*offers, chosen])]
        menu = widgets.Dropdown(options=options, value=chosen, description=NAMES[self.option])
        rest = widgets.Text(
            text.removeprefix(chosen.value), description=NAMES[self.option], continuous_update=False
        )
        show(menu, self.offers)
        widgets.dlink(
            (menu, "value"),
            (rest.layout, "display"),
            lambda offer: None if offer.unfinished else "none",
        )
        for part in (menu, rest):
            part.observe(self._edited, "value")
        return box("row", menu, rest)

    def _edited(self, _: object) -> None:
        parts = [row.children for row in self.rows.children]
        texts = [
            menu.value.value + (rest.value.strip() if menu.value.unfinished else "")
            for menu, rest in parts
        ]
        self.texts = [text for text in texts if text]
        if self.many and texts[-1]:
            self.rows.children += (self._row("", _ANOTHER),)
        self.changed()
