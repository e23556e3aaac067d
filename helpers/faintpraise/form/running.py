"""Steps 4 and 5: start, watch and cancel the command, and hand over what it wrote."""

import asyncio
import base64
import re
from collections.abc import Awaitable, Callable
from pathlib import Path

import ipywidgets as widgets

from faintpraise import changes as options
from faintpraise.form import desk, published
from faintpraise.form.controls import PARTS, box, button, message, show
from faintpraise.form.published import Published
from faintpraise.form.questions import Answers, translated
from faintpraise.plumbing.kernel import safe_message
from faintpraise.runs.folder import RunFolder
from faintpraise.runs.steps import STEPS
from faintpraise.settings import Settings, load

Ready = Callable[[], Awaitable[Settings | None]]
UNSETTLED = "First settle the stop above."
_STOP = "faintpraise: "  # How the command begins an error.


class Running(widgets.VBox):
    """`with_remedies` draws one of the command's stops, with a button for each thing that it proposes."""

    def __init__(
        self,
        ready: Ready,
        propose: Callable[[Answers], None],
        with_remedies: Callable[[str], widgets.Box],
    ) -> None:
        self.ready, self.propose, self.with_remedies = ready, propose, with_remedies
        self.settings: Settings | None = None
        self.report: Published | None = None
        self.edition: object = None  # Of the report that is drawn.
        self.stopped_by = ""  # The stop that is drawn.
        self.run = button("Run the study", self._start, "primary")
        self.cancel = button("Cancel the run", desk.cancel)
        self.question, self.progress, self.stop = box("column"), widgets.HTML(), box("column")
        self.outdated, self.results = widgets.HTML(), widgets.HTML()
        super().__init__(
            [box("row", self.run, self.cancel), self.question, self.progress, self.stop]
        )

    def follow(self, settings: Settings | None) -> None:
        """Show the run that these settings would write. None shows no run, while they are not known."""
        if not (settings and self.settings and settings.out == self.settings.out):
            self.report, self.edition = None, None
            self.outdated.value, self.results.value = "", PARTS.no_results()
        self.settings, self.question.children = settings, []

    async def watch(self) -> None:
        while True:
            await self.refresh()
            await asyncio.sleep(0.5)

    async def refresh(self) -> None:
        running = bool(
            desk.running()
        )  # Before the folder is read, so that a finished run has its report.
        try:
            await self._draw_report()
        except Exception as error:  # A damaged run must not stop the watch.
            self.report, self.edition, self.outdated.value = None, None, ""
            self.results.value = PARTS.message(translated(safe_message(error), {}).text, "stop")
        self._draw_progress(running)

    async def _draw_report(self) -> None:
        """The report and what sets it apart from the answers above are always drawn together."""
        settings, report, results = self.settings, self.report, self.results.value
        if not settings:
            return
        folder = RunFolder.of(settings)
        edition = published.edition(folder)
        if edition != self.edition:
            report = await asyncio.to_thread(published.report_in, folder)
            results = await asyncio.to_thread(_results, report)
        differences = await asyncio.to_thread(report.differences, settings) if report else []
        if settings is self.settings:
            self.report, self.edition, self.results.value = report, edition, results
            self.outdated.value = PARTS.outdated(differences) if differences else ""

    def _draw_progress(self, running: bool) -> None:
        """How the latest run ended is shown only under the answers that it ran with."""
        self.run.disabled = running
        show(self.cancel, running)
        started = desk.stored(desk.STARTED)
        ours = started == self.settings
        log = desk.printed() if ours or running else []
        done = sum(line.startswith(tuple(f"{step}: " for step in STEPS.values())) for line in log)
        stop = "" if running else _stop_in(log)
        if running:
            latest = re.sub(r"%\|.*\|", "%,", log[-1]) if log else ""  # Without a terminal's bar.
            other = "" if ours else Path(str(started.out)).name
            self.progress.value = PARTS.progress(
                done, len(STEPS), translated(latest, {}).text, other
            )
        elif stop:
            self.progress.value = ""
        elif log and not log[-1].startswith("Open "):
            self.progress.value = PARTS.cut_short(done, len(STEPS))
        elif log and self.report and not self.outdated.value:
            self.progress.value = PARTS.finished()
        else:
            self.progress.value = PARTS.not_started()
        if stop != self.stopped_by:
            self.stopped_by, self.stop.children = stop, [self.with_remedies(stop)] if stop else []

    async def _start(self, *, replacing: str | None = None) -> None:
        """`replacing` is the folder whose run the user has agreed to lose."""
        settings, self.question.children = await self.ready(), []
        if not settings:
            self.question.children = [message(UNSETTLED)]
        elif _holds_another_run(settings) and settings.out != replacing:
            keep_both = button("Keep both", lambda: self._start_beside(str(settings.out)))
            replace = button("Replace it", lambda: self._start(replacing=settings.out))
            asked = f"There is an earlier run named {Path(str(settings.out)).name}."
            self.question.children = [message(asked, "stop", keep_both, replace)]
        elif not desk.running():
            desk.start(settings)

    async def _start_beside(self, earlier: str) -> None:
        self.propose({"out": [options.unused_folder(earlier)]})
        await self._start()


def address(content: bytes) -> str:
    """Files travel inside the page, so the server hands out none, and JupyterLab needs no route to them."""
    return f"data:application/octet-stream;base64,{base64.b64encode(content).decode()}"


def _holds_another_run(settings: Settings) -> bool:
    """All but the unfinished run of these very settings, which is simply resumed."""
    folder = RunFolder.of(settings)
    return folder.report.exists() or (
        folder.settings_file.exists() and load(folder.settings_file) != settings
    )


def _stop_in(log: list[str]) -> str:
    """The error with which a run ended, if any. It can take several lines."""
    for place, line in enumerate(log):
        if line.startswith(_STOP):
            return " ".join(map(str.strip, log[place:])).removeprefix(_STOP)
    return ""


def _results(report: Published | None) -> str:
    if not report:
        return PARTS.no_results()
    from faintpraise.report.document import headline

    links = {name: address(content) for name, content in report.files().items()}
    return PARTS.results(headline(report.results), links, report)
