"""Steps 4 and 5: start, watch and cancel the command, and hand over what it wrote."""

import asyncio
import base64
import re
from collections.abc import Callable
from pathlib import Path

from ipywidgets import HTML, VBox

from faintpraise.changes import unused_folder
from faintpraise.form import desk, published
from faintpraise.form.controls import PARTS, box, button, message, show, with_remedies
from faintpraise.form.published import Published
from faintpraise.form.wording import translated
from faintpraise.plumbing.kernel import safe_message
from faintpraise.runs.folder import RunFolder
from faintpraise.runs.steps import STEPS
from faintpraise.settings import Settings, load

UNSETTLED = "First settle the stop above."


class Running(VBox):
    """The Run button, with the run's progress and its results.

    Attributes:
        ready: The form's own `ready`, which gives the settings to run.
        propose: The form's own `propose`, which changes an answer.
        settings: The answers above, with their folder, or None while they are not known.
        report: The report that is drawn, if any.
        edition: What its folder recorded when it was drawn.
        stopped_by: The stop that is drawn.
        outdated: Says how the report's choices differ from the answers above.
        results: The headline, and the links to the files.
    """

    def __init__(self, ready: Callable, propose: Callable) -> None:
        self.ready = ready
        self.propose = propose
        self.settings: Settings | None = None
        self.stopped_by = ""

        self.run = button("Run the study", self._start)
        self.run.button_style = "primary"
        self.cancel = button("Cancel the run", desk.cancel)
        self.asked = box("column")
        self.progress = HTML()
        self.stop = box("column")
        self.outdated = HTML()
        self.results = HTML()
        super().__init__([box("row", self.run, self.cancel), self.asked, self.progress, self.stop])

    def follow(self, settings: Settings | None) -> None:
        """Show the run that the answers above would write.

        Args:
            settings: The answers, with their folder. None shows no run.
        """
        if not (settings and self.settings and settings.out == self.settings.out):
            self._withdraw_report(PARTS.no_results())
        self.settings = settings
        self.asked.children = []

    async def refresh(self) -> None:
        """Draw the run and its report as they are now."""
        # Before the folder is read, so that a finished run has its report.
        running = bool(desk.running())
        try:
            if self.settings:
                await self._draw_report(self.settings)
        except Exception as error:  # A damaged run must not stop the watch.
            self._withdraw_report(PARTS.message(translated(safe_message(error))))
        self._draw_progress(running)

    def _withdraw_report(self, instead: str) -> None:
        self.report: Published | None = None
        self.edition: object = None
        self.outdated.value = ""
        self.results.value = instead

    async def _draw_report(self, settings: Settings) -> None:
        """The report and what sets it apart from the answers above are always drawn together."""
        folder = RunFolder.of(settings)
        edition = folder.state()
        report = self.report
        results = self.results.value
        if edition != self.edition:
            report = await asyncio.to_thread(published.report_in, folder)
            results = await asyncio.to_thread(_results, report)
        differences = await asyncio.to_thread(report.differences, settings) if report else []

        if settings is self.settings:  # Or else the answers changed meanwhile.
            self.report = report
            self.edition = edition
            self.results.value = results
            self.outdated.value = PARTS.outdated(differences) if differences else ""

    def _draw_progress(self, running: bool) -> None:
        """How the latest run ended is shown only under the answers that it ran with."""
        self.run.disabled = running
        show(self.cancel, running)

        started = desk.stored(desk.STARTED)
        ours = started == self.settings
        log = desk.printed() if ours or running else []
        latest = log[-1] if log else ""
        endings = tuple(f"{step}: " for step in STEPS.values())
        done = sum(line.startswith(endings) for line in log)
        stop = "" if running else desk.stop_in(log)

        if running:
            latest = re.sub(r"%\|.*\|", "%,", latest)  # Without a terminal's bar.
            other = "" if ours else Path(str(started.out)).name
            progress = PARTS.progress(done, len(STEPS), translated(latest), other)
        elif stop:
            progress = ""
        elif log and not latest.startswith("Open "):
            progress = PARTS.cut_short(done, len(STEPS))
        elif log and self.report and not self.outdated.value:
            progress = PARTS.finished()
        else:
            progress = PARTS.not_started()
        self.progress.value = progress

        if stop != self.stopped_by:
            self.stopped_by = stop
            self.stop.children = [with_remedies(stop, self.propose)] if stop else []

    async def _start(self, replacing: str | None = None) -> None:
        """`replacing` is the folder whose run the user has agreed to lose."""
        settings = await self.ready()
        self.asked.children = []
        if not settings:
            self.asked.children = [message(UNSETTLED)]
        elif _holds_another_run(settings) and settings.out != replacing:
            self.asked.children = [
                message(
                    f"There is an earlier run named {Path(settings.out).name}.",
                    button("Keep both", self._start_beside, settings.out),
                    button("Replace it", self._start, settings.out),
                )
            ]
        elif not desk.running():
            desk.start(settings)

    async def _start_beside(self, earlier: str) -> None:
        self.propose({"out": [unused_folder(earlier)]})
        await self._start()


def address(content: bytes) -> str:
    """Put a file inside the page, so that the server hands out none and JupyterLab needs no route.

    Args:
        content: The whole file.

    Returns:
        A data: address, for a link.
    """
    return f"data:application/octet-stream;base64,{base64.b64encode(content).decode()}"


def _holds_another_run(settings: Settings) -> bool:
    """All but the unfinished run of these very settings, which is simply resumed."""
    folder = RunFolder.of(settings)
    if folder.report.exists():
        return True
    return folder.settings_file.exists() and load(folder.settings_file) != settings


def _results(report: Published | None) -> str:
    if not report:
        return PARTS.no_results()
    from faintpraise.report.document import headline  # This is slow, so it waits for a report.

    links = {name: address(content) for name, content in report.files().items()}
    return PARTS.results(headline(report.results), links, report)
