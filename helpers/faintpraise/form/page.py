"""The five steps on one page. Each change of an answer is checked afresh, away from the thread that draws."""

import asyncio
import os
from functools import partial
from pathlib import Path

import ipywidgets as widgets

from faintpraise.changes import LAB_START
from faintpraise.form import desk, published
from faintpraise.form.controls import PARTS, Fold, Menus, Question, box, button, message, show
from faintpraise.form.files import Exports, Files, ReturnedSheets
from faintpraise.form.preview import Preview, examine
from faintpraise.form.questions import (
    FILE_OPTIONS,
    NAMES,
    SECTIONS,
    WORDING,
    Answers,
    Message,
    described,
    joined,
    shown,
    translated,
)
from faintpraise.form.running import Running
from faintpraise.form.sheets import Sheets
from faintpraise.plumbing.atomic import write_text
from faintpraise.reading import formats
from faintpraise.runs import steps
from faintpraise.runs.folder import RunFolder
from faintpraise.settings import OPTIONS, Settings, as_texts

_KINDS = dict.fromkeys(FILE_OPTIONS, Files) | {"data": Exports, "annotations": ReturnedSheets}
_MAY_BE_NONE = {
    "rating",
    "subject",
    "assessor",
    "assessor_group",
}  # In stored choices, a blank one was meant.


class Form(widgets.VBox):
    """`settled` holds the options that the user answered, or left blank on purpose.

    They are never guessed again, nor cleared unasked. "data" among them stands for the exports' order.
    `exports` are the files that the answers were given for, even once those have been removed.
    """

    def __init__(self) -> None:
        os.chdir(os.environ.get(LAB_START, "."))
        desk.create()
        formats.remember_workbooks()
        self.settled: set[str] = set()
        self.exports: set[str] = set()
        self.stamps: set[object] = set()  # Of the files, when they were last checked.
        self.preview, self.stale, self.checked = Preview(), asyncio.Event(), asyncio.Event()
        self.questions = {option: self._ask(option, wording) for option, wording in WORDING.items()}
        self.files = {
            option: one for option, one in self.questions.items() if isinstance(one, Files)
        }
        asked = {
            section: [self.questions[option] for option in SECTIONS[section]]
            for section in SECTIONS
        }
        self.sheets = Sheets(self.ready)
        self.folds = {
            "values": Fold("Scale, codes, merged groups and filters", *asked["values"]),
            "more": Fold("Rarer options", *asked["more"]),
            "sheets": Fold("Have people code or rate the comments", self.sheets, *asked["sheets"]),
        }
        self.busy, self.summary, self.details = widgets.HTML(), widgets.HTML(), widgets.HTML()
        self.notes, self.ways = box("column"), box("row")
        self.keep_answers, self.leave_study = (
            box("column"),
            box("column"),
        )  # Each holds a question, or nothing.
        self.running = Running(self.ready, self.propose, self._stop_of_the_run)
        columns = self._step(
            2,
            "Say what the columns are",
            *asked["columns"],
            self.folds["values"],
            self.folds["more"],
        )
        seen = self._step(
            3, "See what will be analysed", self.busy, self.summary, self.notes, self.details
        )
        self.later = box(
            "column",
            box("pair", columns, seen.add_class("fp-seen")),
            self._step(4, "Run", self.running),
            self._step(
                5,
                "Open the results",
                self.running.outdated,
                self.running.results,
                self.folds["sheets"],
            ),
        )
        files = box("pair", *asked["files"])
        first = self._step(
            1, "Choose your data", files, self.keep_answers, self.ways, self.leave_study
        )
        super().__init__([widgets.HTML(PARTS.style()), first, self.later])
        self.add_class("fp-form")
        self.begin(desk.stored(desk.CHOICES))
        work = (self._keep_checking(), self._watch_files(), self.running.watch())
        self.tasks = [asyncio.ensure_future(task) for task in work]

    def begin(self, settings: Settings) -> None:
        """Put another study on the page, in place of all that is there."""
        self.guess = False
        untouched = settings == steps.resolved(Settings()) or not (settings.data or settings.text)
        self.settled = set() if untouched else {"data", *_MAY_BE_NONE}
        self.keep_answers.children = []
        for question in self.files.values():
            question.drop_waiting()
        self.running.follow(None)
        self._offer_other_ways()
        self._answer(settings)
        self._check_again()

    def propose(self, remedy: Answers) -> None:
        """Take the answers that a stop or a note proposes."""
        for option, values in remedy.items():
            question = self.questions[option]
            question.answer(joined(option, question.texts, values), question.offers or ())
            if option == "assessor_group":  # The same column cannot describe the people too.
                groups = self.questions["group"]
                groups.answer(
                    [name for name in groups.texts if name not in values], groups.offers or ()
                )
            self._unfold(option)
            self._changed(option)

    async def ready(self) -> Settings | None:
        """The settings to run, once the latest change has been checked. None if anything is unsettled."""
        self._notice_edits()
        await self.checked.wait()
        waiting = any(question.waiting for question in self.files.values())
        if self.preview.stop or not self.preview.facts or self.keep_answers.children or waiting:
            return None
        return (
            self.running.settings
        )  # As they were given: the run finds unnamed ids again by itself.

    def _ask(self, option: str, wording: str) -> Question:
        return _KINDS.get(option, Menus)(option, wording, self._changed)

    def _step(self, number: int, title: str, *children: widgets.Widget) -> widgets.Box:
        return box("step", widgets.HTML(PARTS.heading(number, title)), *children)

    def _offer_other_ways(self) -> None:
        ways = [
            button("Start afresh", lambda: self._leave_for(Settings())),
            button("Try the demo", lambda: self._leave_for(steps.resolved(Settings()))),
        ]
        folders = [path.parents[1] for path in sorted(Path("runs").glob("*/private/study.toml"))]
        if folders:
            runs = {folder.name: RunFolder(folder) for folder in folders}
            earlier = widgets.Dropdown(options=runs, description="Earlier run")
            ways += [
                earlier,
                button(
                    "Open this earlier run",
                    lambda: self._leave_for(published.choices_of(earlier.value)),
                ),
            ]
        self.ways.children = ways

    def _leave_for(self, settings: Settings) -> None:
        """Begin another study, but ask first if that would clear anything of the user's."""
        if not (self.settled or any(question.texts for question in self.files.values())):
            self.begin(settings)
            return
        said = "This clears the files and answers that are on this page. Finished runs are kept."
        clear = button("Clear them", lambda: self.begin(settings))
        stay = button("Go back", lambda: setattr(self.leave_study, "children", []))
        self.leave_study.children = [message(said, "stop", clear, stay)]

    def _changed(self, option: str) -> None:
        if option == "data":
            self._exports_changed()
        elif option != "roster":
            self.settled.add(option)
        if option == "subject" and self.questions["subject"].texts:
            self._reset("one_per_person")  # The ids say it now.
        self.guess |= option in ("data", "roster", "sheet")
        self._check_again("" if option == "data" else option)  # Any stop may name the file.

    def _exports_changed(self) -> None:
        """Answers stay while one of their exports does, or a new version of it. Otherwise the user decides."""
        question = self.files["data"]
        exports = set(question.texts)
        self.running.follow(None)
        show(self.later, exports)
        if exports == self.exports:  # They were moved, or one was given back.
            self.keep_answers.children = []
            if (
                len(exports) > 1
                and self.preview.settings
                and tuple(question.texts) != self.preview.settings.data
            ):
                self.settled.add("data")
            return
        if exports - self.exports:
            self.settled.discard("data")
        if any(
            Path(folder).parent == Path("runs").resolve() for folder in self.questions["out"].texts
        ):
            self._reset("out")  # It was named after other exports.
        self.keep_answers.children = []
        older_versions = {question.versions.get(path) for path in exports}
        if self.exports & (exports | older_versions):
            self.exports = exports
        elif not self.settled - {"data"}:
            self._clear_answers()
        elif exports:
            said = f"Your answers were given for other data. Do they hold for {shown('data', question.texts)} too?"
            keep, clear = (
                button("Keep my answers", self._keep_answers),
                button("Clear my answers", self._clear_answers),
            )
            self.keep_answers.children = [message(said, "stop", keep, clear)]

    def _keep_answers(self) -> None:
        self.keep_answers.children, self.guess = [], True
        self.exports = set(self.files["data"].texts)
        self._check_again()

    def _clear_answers(self) -> None:
        self.settled = set()
        for option in OPTIONS.keys() - {"data", "roster"}:
            self._reset(option)
        self.files["annotations"].drop_waiting()
        self._keep_answers()

    def _reset(self, option: str) -> None:
        question = self.questions[option]
        question.answer(as_texts(OPTIONS[option].default), question.offers or ())

    def _answers_are_parked(self) -> bool:
        """Whether the answers' exports have been removed, and no others have taken their place yet."""
        return self.exports != set(self.files["data"].texts)

    def _check_again(self, latest: str = "") -> None:
        """`latest` is the question that was answered last, beside which a stop that names it is shown."""
        self.latest = latest
        self.leave_study.children = []
        self.sheets.forget()
        self.busy.value = PARTS.busy("Reading…")
        self.checked.clear()
        self.stale.set()

    def _stamps(self) -> set[object]:
        return {desk.stamp(path) for question in self.files.values() for path in question.texts}

    def _notice_edits(self) -> None:
        """A file that was given by its path can be edited while the page is open."""
        if self.checked.is_set() and self._stamps() != self.stamps:
            self._check_again()

    async def _watch_files(self) -> None:
        while True:
            await asyncio.sleep(1)
            self._notice_edits()

    async def _keep_checking(self) -> None:
        while await self.stale.wait():
            self.stale.clear()
            self.stamps = self._stamps()
            answers = {option: question.texts for option, question in self.questions.items()}
            if self._answers_are_parked():
                preview = Preview()
            else:
                preview = await asyncio.to_thread(
                    examine, answers, guess=self.guess, settled=set(self.settled)
                )
            if not self.stale.is_set():
                self.preview, self.guess = preview, False
                self._draw(preview)
                self.checked.set()

    def _answer(self, settings: Settings) -> None:
        for option, question in self.questions.items():
            question.answer(
                as_texts(getattr(settings, option)), self.preview.offers.get(option, ())
            )
        self.exports = set(settings.data)
        show(self.later, settings.data or settings.text)

    def _draw(self, preview: Preview) -> None:
        if preview.settings:
            self._answer(preview.settings)
            write_text(desk.CHOICES, preview.settings.to_toml())
        self.running.follow(steps.resolved(preview.settings) if preview.settings else None)
        named = preview.stop.options if preview.stop else [""]
        place = self.latest if self.latest in named else named[0]
        for option, question in self.questions.items():
            question.stop.children = (
                [self._message(preview.stop, "stop")] if preview.stop and option == place else []
            )
        show(
            self.questions["one_per_person"],
            not self.questions["subject"].texts or place == "one_per_person",
        )
        self._unfold(place, named[0])
        self.summary.value = PARTS.summary(preview.facts, NAMES.get(place))
        self.details.value = PARTS.details(preview.facts.get("details"))
        self.notes.children = [self._message(note, "note") for note in preview.notes]
        self.busy.value = ""

    def _unfold(self, *options: str) -> None:
        for section, fold in self.folds.items():
            fold.toggle.value |= any(option in SECTIONS[section] for option in options)

    def _message(self, said: Message, kind: str) -> widgets.Box:
        buttons = [
            button(described(remedy), partial(self.propose, remedy)) for remedy in said.remedies
        ]
        return message(said.text, kind, *buttons)

    def _stop_of_the_run(self, said: str) -> widgets.Box:
        return self._message(translated(said, self.preview.offers), "stop")
