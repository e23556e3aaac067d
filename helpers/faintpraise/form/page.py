"""The five steps on one page. Each change of an answer is checked afresh, away from the thread that draws."""

import asyncio
import os
from functools import partial
from pathlib import Path

import ipywidgets as widgets

from faintpraise.form import desk
from faintpraise.form.controls import PARTS, Files, Fold, Menus, Question, box, button, message, show
from faintpraise.form.preview import Preview, examine
from faintpraise.form.questions import NAMES, SECTIONS, WORDING, Answers, Message, described
from faintpraise.form.running import Running
from faintpraise.form.sheets import Sheets
from faintpraise.options import LAB_START
from faintpraise.plumbing.atomic import write_text
from faintpraise.reading import formats
from faintpraise.runs import steps
from faintpraise.settings import OPTIONS, Settings, as_texts, load


class Form(widgets.VBox):
    def __init__(self) -> None:
        os.chdir(os.environ.get(LAB_START, "."))
        desk.create()
        formats.remember_workbooks()
        self.files: set[str] = set()
        self.preview, self.stale, self.checked = Preview(), asyncio.Event(), asyncio.Event()
        self.questions = {option: self._ask(option, wording) for option, wording in WORDING.items()}
        asked = {section: [self.questions[option] for option in SECTIONS[section]] for section in SECTIONS}
        self.folds = {
            "values": Fold("Scale, codes, merged groups and filters", *asked["values"]),
            "more": Fold("Rarer options", *asked["more"]),
            "sheets": Fold("Have people code or rate the comments", Sheets(self.ready), *asked["sheets"]),
        }
        self.busy, self.summary, self.details = widgets.HTML(), widgets.HTML(), widgets.HTML()
        self.notes, self.ways, self.running = box("column"), box("row"), Running(self.ready, self.propose)
        columns = self._step(2, "Say what the columns are", *asked["columns"], self.folds["values"], self.folds["more"])
        seen = self._step(3, "See what will be analysed", self.busy, self.summary, self.notes, self.details)
        self.later = box(
            "column",
            box("pair", columns, seen.add_class("fp-seen")),
            self._step(4, "Run", self.running),
            self._step(5, "Open the results", self.running.outdated, self.running.results, self.folds["sheets"]),
        )
        first = self._step(1, "Choose your data", box("pair", *asked["files"]), self.ways)
        super().__init__([widgets.HTML(PARTS.style()), first, self.later])
        self.add_class("fp-form")
        self.begin(desk.stored(desk.CHOICES))
        self.tasks = [asyncio.ensure_future(task) for task in (self._keep_checking(), self.running.watch())]

    def begin(self, settings: Settings) -> None:
        self.guess = False
        self._offer_other_ways()
        self._answer(settings)
        self._changed("")

    def propose(self, remedy: Answers) -> None:
        """A remedy joins the answers that there are, but a whole scale replaces the last."""
        for option, values in remedy.items():
            question = self.questions[option]
            if question.many and (option != "levels" or values[0].endswith(":")):
                values = question.texts + values
            question.answer(values, question.offers or ())
            self._unfold(option)
            self._changed(option)

    async def ready(self) -> Settings | None:
        """The settings to run, once the latest change has been checked. None if there is a stop."""
        await self.checked.wait()
        return self.preview.facts.get("settings") if not self.preview.stop else None

    def _ask(self, option: str, wording: str) -> Question:
        kind = Files if OPTIONS[option].metadata["metavar"] in ("DATA", "FILE") else Menus
        return kind(option, wording, self._changed)

    def _step(self, number: int, title: str, *children: widgets.Widget) -> widgets.Box:
        return box("step", widgets.HTML(PARTS.heading(number, title)), *children)

    def _offer_other_ways(self) -> None:
        ways = [button("Try the demo", lambda: self.begin(steps.resolved(Settings())))]
        if stored := {path.parents[1].name: path for path in sorted(Path("runs").glob("*/private/study.toml"))}:
            earlier = widgets.Dropdown(options=stored, description="Earlier run")
            ways += [earlier, button("Open this earlier run", lambda: self.begin(load(earlier.value)))]
        self.ways.children = [button("Start afresh", lambda: self.begin(Settings())), *ways]

    def _changed(self, option: str) -> None:
        if option == "data":
            self._forget_other_exports()
        self.latest = "" if option == "data" else option  # Any stop may name the file.
        self.guess |= option in ("data", "roster", "sheet")
        self.busy.value = PARTS.busy("Reading…")
        self.checked.clear()
        self.stale.set()

    def _forget_other_exports(self) -> None:
        """Other exports are another study, which keeps the answers only if it keeps an export."""
        files = set(self.questions["data"].texts)
        for option in ["out"] if files & self.files else OPTIONS.keys() - {"data", "roster"}:
            self.questions[option].answer(as_texts(OPTIONS[option].default), ())
        self.files = files
        show(self.later, files)

    async def _keep_checking(self) -> None:
        while await self.stale.wait():
            self.stale.clear()
            answers = {option: question.texts for option, question in self.questions.items()}
            preview = await asyncio.to_thread(examine, answers, guess=self.guess)
            if not self.stale.is_set():
                self.preview, self.guess = preview, False
                self._draw(preview)
                self.checked.set()

    def _answer(self, settings: Settings) -> None:
        for option, question in self.questions.items():
            question.answer(as_texts(getattr(settings, option)), self.preview.offers.get(option, ()))
        self.files = set(settings.files)
        show(self.later, settings.data or settings.text)

    def _draw(self, preview: Preview) -> None:
        if preview.settings:
            self._answer(preview.settings)
            write_text(desk.CHOICES, preview.settings.to_toml())
            self.running.follow(steps.resolved(preview.settings))
        named = preview.stop.options if preview.stop else [""]
        place = self.latest if self.latest in named else named[0]
        for option, question in self.questions.items():
            question.stop.children = [self._message(preview.stop, "stop")] if preview.stop and option == place else []
        self._unfold(place, named[0])
        self.summary.value = PARTS.summary(preview.facts, NAMES.get(place))
        self.details.value = PARTS.details(preview.facts.get("details"))
        self.notes.children = [self._message(note, "note") for note in preview.notes]
        self.busy.value = ""

    def _unfold(self, *options: str) -> None:
        for section, fold in self.folds.items():
            fold.toggle.value |= any(option in SECTIONS[section] for option in options)

    def _message(self, said: Message, kind: str) -> widgets.Box:
        buttons = [button(described(remedy), partial(self.propose, remedy)) for remedy in said.remedies]
        return message(said.text, kind, *buttons)
