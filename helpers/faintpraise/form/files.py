"""The widgets that ask for files. An upload is copied to the desk; a path is read where it lies."""

import os
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets as widgets

from faintpraise.form import desk
from faintpraise.form.controls import PARTS, Question, box, button, message
from faintpraise.form.questions import NAMES


class Files(Question):
    """One file, or a list of them.

    A file that may be a new version of a listed one is `waiting` until the user has said whether it
    is, since both versions together would count the same rows twice. `versions` maps each file that
    replaced another to that other.
    """

    NEW_ONE = "Keep both"

    def __init__(self, option: str, question: str, changed: Callable[[str], None]) -> None:
        super().__init__(option, question, changed)
        label = "Choose files" if self.many else "Choose a file"
        self.upload = widgets.FileUpload(
            description=label, tooltip=label, icon="", multiple=self.many
        )
        self.path = widgets.Text(
            placeholder="or paste a path", description=NAMES[option], continuous_update=False
        )
        self.upload.observe(self._uploaded, "value")
        self.path.observe(self._pasted, "value")
        self.waiting: list[
            tuple[str, list[str]]
        ] = []  # Each file, and those that were chosen with it.
        self.versions: dict[str, str] = {}
        self.asked = box("column")
        self.children = [self.wording, self.rows, self.asked, self.stop]

    def draw(self) -> None:
        self.rows.children = [self.upload, self.path, *map(self._remover, self.texts)]

    def add(self, paths: list[str]) -> None:
        """Take files that were chosen together, in the order in which they came."""
        if not self.many:
            self._set(paths)
            return
        self.waiting += [(path, paths) for path in paths]
        self._admit(self.texts)

    def drop_waiting(self) -> None:
        self.waiting, self.asked.children = [], []

    def may_replace(self, new: str, old: str, *, together: bool) -> bool:
        """Whether one name holds the other, as with export.csv and 'export (1).xlsx'."""
        shorter, longer = sorted([_words(new), _words(old)], key=len)
        return f" {shorter} " in f" {longer} "

    def _uploaded(self, change: Any) -> None:
        if change.new:
            paths = [desk.keep(file.name, file.content) for file in change.new]
            self.upload.value = ()
            self.add(paths)

    def _pasted(self, change: Any) -> None:
        typed = change.new.strip(' "')  # Windows copies a path in quotes.
        if typed:
            self.path.value = ""
            self.add([os.path.realpath(os.path.expanduser(typed))])

    def _admit(self, listed: list[str]) -> None:
        """List the waiting files, as far as the first that needs a question."""
        self.asked.children = []
        while self.waiting:
            path, batch = self.waiting[0]
            rivals = [old for old in listed if self.may_replace(path, old, together=old in batch)]
            if rivals and path not in listed:
                self.asked.children = [self._question(path, rivals)]
                break
            listed = list(dict.fromkeys([*listed, path]))
            del self.waiting[0]
        self._set(listed)

    def _question(self, path: str, rivals: list[str]) -> widgets.Box:
        answers = [
            button(f"It replaces {Path(old).name}", partial(self._settle, old)) for old in rivals
        ]
        answers.append(button(self.NEW_ONE, partial(self._settle, None)))
        answers.append(button("Leave it out", self._leave_out))
        return message(
            f"Is “{Path(path).name}” a new version of a file that you have given?", "stop", *answers
        )

    def _settle(self, replaced: str | None) -> None:
        """A new version takes the old one's place in the list."""
        if not self.waiting:  # A second click.
            return
        path, _ = self.waiting.pop(0)
        listed = list(self.texts)
        if replaced in listed:
            listed[listed.index(replaced)] = path
            self.versions[path] = replaced
        else:
            listed.append(path)
        self._admit(listed)

    def _leave_out(self) -> None:
        del self.waiting[:1]
        self._admit(self.texts)

    def _remover(self, path: str) -> widgets.Button:
        def remove() -> None:
            self._admit([other for other in self.texts if other != path])

        return button(f"{Path(path).name} (remove)", remove).add_class("fp-file")

    def _set(self, paths: list[str]) -> None:
        self.answer(paths, ())
        self.changed()


class Exports(Files):
    """Several are numbered as the report numbers them, and can be moved. An offer gives a file's dates."""

    def draw(self) -> None:
        if len(self.texts) < 2:
            super().draw()
            return
        spans = {offer.value: offer.label for offer in self.offers or ()}
        lines = [widgets.HTML(PARTS.oldest_first(bool(spans)))]
        for place, path in enumerate(self.texts):
            parts = [widgets.HTML(PARTS.export(place + 1, spans.get(path))), self._remover(path)]
            if place:
                parts.append(button("Move up", partial(self._move_up, place)))
            lines.append(box("row", *parts))
        self.rows.children = [self.upload, self.path, box("exports", *lines)]

    def _move_up(self, place: int) -> None:
        paths = list(self.texts)
        paths.insert(place - 1, paths.pop(place))
        self._set(paths)


class ReturnedSheets(Files):
    """Each counts as one coder, so two versions of one would seem to be two people who agree."""

    NEW_ONE = "No, it is a further sheet"

    def may_replace(self, new: str, old: str, *, together: bool) -> bool:
        """Sheets go out numbered. One that was renamed could be anyone's, unless both came at once."""
        new_number, old_number = (
            re.search(r"annotator ?(\d+)", _words(path)) for path in (new, old)
        )
        if new_number and old_number:
            return new_number[1] == old_number[1]
        return not together or super().may_replace(new, old, together=together)


def _words(path: str) -> str:
    """A file's name without its ending, case or punctuation."""
    return " ".join(re.findall(r"[^\W_]+", Path(path).stem.casefold()))
