"""The questions that ask for files. An upload is copied to the desk; a path is read in place."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ipywidgets import HTML, Button, FileUpload, Text

from faintpraise.form import desk
from faintpraise.form.controls import PARTS, Question, box, button, message
from faintpraise.reading.letters.files import DOCUMENTS
from faintpraise.settings import OPTIONS

_FEWEST_TEXTS = 10


class Files(Question):
    """One file, or a list of them.

    A file that may be a new version of a listed one waits until the user has said whether it is,
    since both versions together would count the same rows twice.

    Attributes:
        waiting: Each file that is not listed yet, with those that were chosen together with it.
        versions: For each file that replaced another, that other.
    """

    NEW_ONE = "Keep both"

    def __init__(self, name: str, changed: Callable) -> None:
        option = OPTIONS[name]
        label = "Choose files" if option.many else "Choose a file"
        self.upload = FileUpload(description=label, tooltip=label, icon="", multiple=option.many)
        self.upload.observe(self._uploaded, "value")
        self.path = Text(
            placeholder="or paste a path", description=option.label, continuous_update=False
        )
        self.path.observe(self._pasted, "value")

        self.waiting: list[tuple] = []
        self.versions: dict[str, str] = {}
        super().__init__(name, changed)

    def draw(self) -> None:
        """List the files, each as a button that removes it."""
        self.rows.children = [self.upload, self.path, *map(self._remover, self.texts)]

    def drop_waiting(self) -> None:
        """Forget the files that are not listed yet, and the question about them."""
        self.waiting = []
        self.asked.children = []

    def _uploaded(self, change: Any) -> None:
        if change.new:
            self.upload.value = ()
            self._add([desk.keep(file.name, file.content) for file in change.new])

    def _pasted(self, change: Any) -> None:
        typed = change.new.strip(' "')  # Windows copies a path in quotes.
        if typed:
            self.path.value = ""
            self._add([os.path.realpath(os.path.expanduser(typed))])

    def _add(self, paths: list[str]) -> None:
        """Take files that were chosen together, in the order in which they came."""
        if self.option.many:
            self.waiting += [(path, paths) for path in paths]
            self._list(self.texts)
        else:
            self._list(paths)

    def _list(self, paths: list[str]) -> None:
        """List these files, and then the waiting ones as far as the first that needs a question."""
        self.asked.children = []
        while self.waiting:
            path, batch = self.waiting[0]
            if path not in paths:
                rivals = [old for old in paths if self._may_replace(path, old, old in batch)]
                if rivals:
                    self._ask_about(path, rivals)
                    break
                paths = [*paths, path]
            del self.waiting[0]
        self.answer(paths, [])
        self.changed()

    def _may_replace(self, new: str, old: str, together: bool) -> bool:
        """Whether one name holds the other, as with export.csv and 'export (1).xlsx'."""
        return _words(new) in _words(old) or _words(old) in _words(new)

    def _ask_about(self, path: str, rivals: list[str]) -> None:
        def settle(paths: list[str]) -> None:
            if self.waiting and self.waiting[0][0] == path:  # Or else this is a second click.
                del self.waiting[0]
                self._list(paths)

        def replace(old: str) -> None:
            self.versions[path] = old
            settle([path if listed == old else listed for listed in self.texts])

        self.asked.children = [
            message(
                f"Is “{Path(path).name}” a new version of a file that you have given?",
                *(button(f"It replaces {Path(old).name}", replace, old) for old in rivals),
                button(self.NEW_ONE, lambda: settle([*self.texts, path])),
                button("Leave it out", lambda: settle(self.texts)),
            )
        ]

    def _remover(self, path: str) -> Button:
        def remove() -> None:
            self._list([other for other in self.texts if other != path])

        return button(f"{Path(path).name} (remove)", remove).add_class("fp-file")


class Exports(Files):
    """Several are numbered as the report numbers them, and can be moved.

    The label of each offer gives a file's dates.
    """

    def draw(self) -> None:
        """List the exports, oldest first."""
        if len(self.texts) < 2:
            super().draw()
            return

        spans = {offer.value: offer.label for offer in self.offers}
        lines = [HTML(PARTS.oldest_first(spans))]
        for place, path in enumerate(self.texts):
            parts = [HTML(PARTS.export(place + 1, spans.get(path))), self._remover(path)]
            if place:
                parts.append(button("Move up", self._move_up, place))
            lines.append(box("row", *parts))
        self.rows.children = [self.upload, self.path, box("exports", *lines)]

    def _uploaded(self, change: Any) -> None:
        """Letters are listed as one folder, which later uploads add to."""
        earlier = next(filter(desk.uploaded_letters, self.texts), None)
        endings = [Path(file.name).suffix.lower() for file in change.new]
        # An export can be a .txt too, but few studies have many of those.
        are_texts = endings.count(".txt") >= (1 if earlier else _FEWEST_TEXTS)
        if not (are_texts or set(endings) & set(DOCUMENTS)):
            super()._uploaded(change)
            return

        self.upload.value = ()
        letters = desk.keep_letters({file.name: file.content for file in change.new}, earlier)
        if earlier:
            self.versions[letters] = earlier
            self._list([letters if path == earlier else path for path in self.texts])
        else:
            self._add([letters])

    def _move_up(self, place: int) -> None:
        paths = list(self.texts)
        paths.insert(place - 1, paths.pop(place))
        self._list(paths)


class ReturnedSheets(Files):
    """Each counts as one coder, so two versions of one would seem to be two people who agree."""

    NEW_ONE = "No, it is a further sheet"

    def _may_replace(self, new: str, old: str, together: bool) -> bool:
        """Sheets go out numbered. A renamed one could be anyone's, unless both came at once."""
        numbers = [re.findall(r"annotator ?(\d+)", _words(path))[:1] for path in (new, old)]
        if all(numbers):
            return numbers[0] == numbers[1]
        return not together or super()._may_replace(new, old, together)


def _words(path: str) -> str:
    """A file's name without its ending, case or punctuation, and with a space at each end."""
    words = re.findall(r"[^\W_]+", Path(path).stem.casefold())
    return f" {' '.join(words)} "
