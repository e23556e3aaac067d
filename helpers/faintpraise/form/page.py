"""The five steps on one page. Each change of an answer is checked afresh, away from the thread that draws."""

import asyncio
import os
from pathlib import Path

import ipywidgets as widgets

from faintpraise.form.controls import PARTS, Files, Fold, Menus, Question, box, button, show
from faintpraise.form.desk import Desk
from faintpraise.form.preview import Preview, examine
from faintpraise.form.questions import OPTIONS, SECTIONS, Message, as_texts, described
from faintpraise.form.running import Running
from faintpraise.form.sheets import Sheets
from faintpraise.options import LAB_START
from faintpraise.plumbing.atomic import write_text
from faintpraise.reading import formats
from faintpraise.runs import steps
from faintpraise.settings import Settings, load


class Form(widgets.VBox):
    def __init__(self) -> None:
        os.chdir(os.environ.get(LAB_START, "."))
        formats.remember_workbooks()
        self.desk, self.preview, self.guess = Desk(), Preview(), False
        self.stale, self.checked = asyncio.Event(), asyncio.Event()
        self.questions: dict[str, Question] = {}
        asked = {section: [self._ask(*one) for one in SECTIONS[section].items()] for section in SECTIONS}
        self.folds = {
            "values": Fold("Scale, codes, merged groups and filters", *asked["values"]),
            "more": Fold("Rarer options", *asked["more"]),
        }
        self.busy, self.summary, self.notes, self.details = (
            widgets.HTML(),
            widgets.HTML(),
            box("column"),
            widgets.HTML(),
        )
        self.running = Running(self.desk, self.ready, self.propose)
        sheets = Fold("Have people code or rate the comments", Sheets(self.desk, self.ready), *asked["sheets"])
        self.folds["sheets"] = sheets
        columns = self._step(2, "Say what the columns are", *asked["columns"], self.folds["values"], self.folds["more"])
        seen = self._step(3, "See what will be analysed", self.busy, self.summary, self.notes, self.details)
        self.later = box(
            "column",
            box("pair", columns, seen.add_class("fp-seen")),
            self._step(4, "Run", self.running),
            self._step(5, "Open the results", self.running.results, sheets),
        )
        first = self._step(1, "Choose your data", box("pair", *asked["files"]), self._other_ways())
        super().__init__([widgets.HTML(PARTS.style()), first, self.later])
        self.add_class("fp-form")
        self.open(self.desk.last_choices())
        self.tasks = [asyncio.ensure_future(task) for task in (self._keep_checking(), self.running.watch())]

    def open(self, settings: Settings) -> None:
        self._answer(settings)
        self._changed("")

    def propose(self, option: str, values: list[str]) -> None:
        """Take up a remedy. It joins the answers that there are, but a whole scale replaces the last."""
        question = self.questions[option]
        joins = question.many and (option != "levels" or values[0].endswith(":"))
        question.answer([*question.texts, *values] if joins else values, question.offers or ())
        self._unfold(option)
        self._changed(option)

    async def ready(self) -> Settings | None:
        """The settings to run, once the latest change has been checked. None if there is a stop."""
        await self.checked.wait()
        return self.preview.facts.get("settings") if not self.preview.stop else None

    def _ask(self, option: str, wording: list[str]) -> Question:
        kind = Files if OPTIONS[option].metadata["metavar"] in ("DATA", "FILE") else Menus
        self.questions[option] = kind(option, wording[1], self._changed)
        return self.questions[option]

    def _step(self, number: int, title: str, *children: widgets.Widget) -> widgets.Box:
        return box("step", widgets.HTML(PARTS.heading(number, title)), *children)

    def _other_ways(self) -> widgets.Box:
        demo = button("Try the demo", lambda: self.open(steps.resolved(Settings())))
        ways = box("row", demo, button("Start afresh", lambda: self.open(Settings())))
        if stored := {path.parents[1].name: path for path in sorted(Path("runs").glob("*/private/study.toml"))}:
            earlier = widgets.Dropdown(options=stored, description="Earlier run")
            ways.children += (earlier, button("Open this earlier run", lambda: self.open(load(earlier.value))))
        return ways

    def _changed(self, option: str) -> None:
        if option == "data":  # Other exports are another study, which keeps its answers only if it keeps an export.
            files, before = self.questions["data"].texts, self.preview.settings or Settings()
            kept = before if set(files) & set(before.files) else Settings()
            self._answer(
                kept.changed({"data": files, "roster": (as_texts(before.roster) and before.roster) or None, "out": None})
            )
        self.guess |= option in ("data", "roster", "sheet")
        self.busy.value = PARTS.busy("Reading… A very large workbook can take a few minutes, once.")
        self.checked.clear()
        self.stale.set()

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
        show(self.later, settings.data or settings.text)

    def _draw(self, preview: Preview) -> None:
        if preview.settings:
            self._answer(preview.settings)
            write_text(self.desk.choices, preview.settings.to_toml())
            self.running.follow(steps.resolved(preview.settings))
        place = preview.stop.options[0] if preview.stop else ""
        for option, question in self.questions.items():
            question.stop.children = [self._message(preview.stop, "stop")] if preview.stop and option == place else []
        self._unfold(place)
        self.summary.value = PARTS.summary(preview.facts, described(place, []) if place else "")
        self.details.value = PARTS.details(preview.facts.get("details"))
        self.notes.children = [self._message(note, "note") for note in preview.notes]
        self.busy.value = ""

    def _unfold(self, option: str) -> None:
        for section, fold in self.folds.items():
            fold.toggle.value |= option in SECTIONS[section]

    def _message(self, message: Message, kind: str) -> widgets.Box:
        def remedy(option: str, values: list[str]) -> widgets.Button:
            return button(described(option, values), lambda: self.propose(option, values))

        untried = [(name, values) for name, values in message.remedies if values != self.questions[name].texts]
        return box(
            kind, widgets.HTML(PARTS.message(message.text, kind)), box("row", *(remedy(*one) for one in untried))
        )
