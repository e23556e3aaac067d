"""The five steps on one page.

Each change of an answer is checked afresh, away from the thread that draws.
"""

import asyncio
import os
from pathlib import Path

from ipywidgets import HTML, Box, Dropdown, VBox, Widget

from faintpraise.changes import LAB_START
from faintpraise.form import desk, published
from faintpraise.form.controls import PARTS, Fold, box, button, message, show, with_remedies
from faintpraise.form.matches import Matching
from faintpraise.form.preview import Preview, examine
from faintpraise.form.questionnaire import Questionnaire
from faintpraise.form.running import Running
from faintpraise.form.sheets import Sheets
from faintpraise.form.wording import Answers
from faintpraise.plumbing.atomic import write_text
from faintpraise.reading import formats
from faintpraise.runs import steps
from faintpraise.runs.folder import RunFolder
from faintpraise.settings import OPTIONS, Settings


class Form(VBox):
    """The whole page. It opens with the choices of the last visit.

    Attributes:
        questions: The answers, as widgets.
        preview: What the latest check found.
        stale: Is set while a change waits for its check.
        checked: Is set while the page shows the check of the present answers.
        stamps: Those of the files, when they were last checked.
        latest: The option that was answered last.
    """

    def __init__(self) -> None:
        os.chdir(os.environ.get(LAB_START, "."))
        desk.create()
        formats.remember_workbooks()

        self.stale = asyncio.Event()
        self.checked = asyncio.Event()
        self.questions = Questionnaire(self._check_again)
        self.sheets = Sheets(self.ready)
        self.running = Running(self.ready, self.propose)
        super().__init__(self._laid_out())
        self.add_class("fp-form")

        self.begin(desk.stored(desk.CHOICES))
        self.tasks = [
            asyncio.create_task(self._keep_checking()),
            asyncio.create_task(self._watch()),
        ]

    def begin(self, settings: Settings) -> None:
        """Put another study on the page, in place of all that is there.

        Args:
            settings: Its choices, which may be blank.
        """
        self.questions.begin(settings)
        self._offer_other_ways()
        self._check_again("data")
        show(self.later, settings.data or settings.text)

    def propose(self, remedy: Answers) -> None:
        """Take the answers that a stop or a note proposes, and bring them into view.

        Args:
            remedy: What one of its buttons stands for.
        """
        self.questions.take(remedy)
        self._unfold(*remedy)

    async def ready(self) -> Settings | None:
        """The settings to run, once the latest change is checked. None if anything is unsettled.

        They are as they were given: the run finds unnamed ids again by itself.
        """
        self._notice_edits()
        await self.checked.wait()
        waiting = any(question.waiting for question in self.questions.files)
        if waiting or self.preview.stop or not self.preview.facts:
            return None
        return self.running.settings

    # The layout

    def _laid_out(self) -> list[Widget]:
        def asked(section: str) -> list[Widget]:
            return [self.questions[name] for name in OPTIONS if OPTIONS[name].section == section]

        self.folds = {
            "values": Fold("Scale, codes, merged groups and filters", *asked("values")),
            "more": Fold("Rarer options", *asked("more")),
            "sheets": Fold("Have people code or rate the comments", self.sheets, *asked("sheets")),
        }
        values, more, sheets = self.folds.values()
        self.ways = box("row")
        self.leaving = box("column")
        self.busy = HTML()
        self.table = HTML()
        self.summary = HTML()
        self.notes = box("column")
        self.matching = Matching(lambda paths: self.questions.take({"matches": paths}))
        self.details = HTML()

        files = box("pair", *asked("files"))
        first = _step(1, "Choose your data", files, self.questions.asked, self.ways, self.leaving)
        columns = _step(2, "Say what the columns are", *asked("columns"), values, more)
        found = [self.busy, self.summary, self.matching, self.notes, self.details]
        seen = _step(3, "See what will be analysed", *found)
        self.later = box(
            "column",
            self.table,
            box("pair", columns, seen.add_class("fp-seen")),
            _step(4, "Run", self.running),
            _step(5, "Open the results", self.running.outdated, self.running.results, sheets),
        )
        return [HTML(PARTS.style()), first, self.later]

    def _unfold(self, *names: str) -> None:
        """Open the folds that hold these options' questions."""
        sections = {OPTIONS[name].section for name in names}
        for section in sections & self.folds.keys():
            self.folds[section].toggle.value = True

    # Other ways to begin

    def _offer_other_ways(self) -> None:
        ways = [
            button("Start afresh", self._leave_for, Settings()),
            button("Try the demo", self._leave_for, steps.resolved(Settings())),
        ]
        studies = sorted(Path("runs").glob("*/private/study.toml"))
        if studies:
            runs = {path.parts[1]: RunFolder(path.parents[1]) for path in studies}
            menu = Dropdown(options=runs, description="Earlier run")
            opening = button(
                "Open this earlier run", lambda: self._leave_for(published.choices_of(menu.value))
            )
            ways += [menu, opening]
        self.ways.children = ways

    def _leave_for(self, settings: Settings) -> None:
        """Begin another study, but ask first if that would clear anything of the user's."""
        if self.questions.settled or any(question.texts for question in self.questions.files):
            self.leaving.children = [
                message(
                    "This clears the files and answers that are on this page. "
                    "Finished runs are kept.",
                    button("Clear them", self.begin, settings),
                    button("Go back", setattr, self.leaving, "children", []),
                )
            ]
        else:
            self.begin(settings)

    # Checking the answers

    def _check_again(self, latest: str = "") -> None:
        self.latest = latest
        if latest == "data":
            self.running.follow(None)
            show(self.later, self.questions["data"].texts)
            self.latest = ""  # Any stop may name the file.
        self.leaving.children = []
        self.sheets.forget()
        self.busy.value = PARTS.busy("Reading…")
        self.checked.clear()
        self.stale.set()

    def _stamps(self) -> set:
        return {desk.stamp(path) for question in self.questions.files for path in question.texts}

    def _notice_edits(self) -> None:
        """A file that was given by its path can be edited while the page is open."""
        if self.checked.is_set() and self._stamps() != self.stamps:
            self._check_again()

    async def _watch(self) -> None:
        while True:
            self._notice_edits()
            await self.running.refresh()
            await asyncio.sleep(0.5)

    async def _keep_checking(self) -> None:
        questions = self.questions
        while await self.stale.wait():
            self.stale.clear()
            self.stamps: set = self._stamps()
            preview = Preview()
            if not questions.are_parked:
                answers = {name: question.texts for name, question in questions.items()}
                preview = await asyncio.to_thread(examine, answers, set(questions.to_guess))

            if not self.stale.is_set():
                self._draw(preview)
                self.checked.set()

    def _draw(self, preview: Preview) -> None:
        self.preview: Preview = preview
        questions = self.questions
        settings = preview.settings
        if settings:
            questions.fill(settings, preview.offers)
            write_text(desk.CHOICES, settings.to_toml())
            show(self.later, settings.data or settings.text)
        self.running.follow(settings and steps.resolved(settings))

        for question in questions.values():
            question.stop.children = []
        place = ""
        if preview.stop:
            # A stop lies beside the latest answer, if it names that.
            named = preview.behind_the_stop
            place = self.latest if self.latest in named else named[0]
            questions[place].stop.children = [with_remedies(preview.stop, self.propose)]
            self._unfold(place, named[0])
        has_ids = questions["subject"].texts
        show(questions["one_per_person"], not has_ids or place == "one_per_person")

        self.table.value = PARTS.table(preview.table)
        self.summary.value = PARTS.summary(preview.facts, OPTIONS.get(place))
        self.matching.ask(preview.unsettled)
        self.notes.children = [with_remedies(note, self.propose, "note") for note in preview.notes]
        self.details.value = PARTS.details(preview.facts.get("details"))
        self.busy.value = ""


def _step(number: int, title: str, *children: Widget) -> Box:
    return box("step", HTML(PARTS.heading(number, title)), *children)
