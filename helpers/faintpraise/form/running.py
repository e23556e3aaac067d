"""Steps 4 and 5: start, watch and cancel the command, and hand over what it wrote."""

import asyncio
import base64
import re
from collections.abc import Awaitable, Callable
from pathlib import Path

import ipywidgets as widgets

from faintpraise import options
from faintpraise.errors import command_line
from faintpraise.form import desk
from faintpraise.form.controls import PARTS, box, button, message, show
from faintpraise.form.questions import Answers, translated
from faintpraise.plumbing.kernel import safe_message
from faintpraise.runs.folder import RunFolder
from faintpraise.runs.steps import STEPS
from faintpraise.settings import Settings, load

Ready = Callable[[], Awaitable[Settings | None]]
UNSETTLED = "First settle the stop above."
_HANDED_OVER = ["report/report.html", "report/report.docx", "report/handout.docx"]
_HANDED_OVER += ["private/examples.html", "private/writers.csv", "private/study.toml"]


class Running(widgets.VBox):
    def __init__(self, ready: Ready, propose: Callable[[Answers], None]) -> None:
        self.ready, self.propose = ready, propose
        self.settings, self.drawn = Settings(), object()
        self.run = button("Run the study", self._start, "primary")
        self.cancel = button("Cancel the run", desk.cancel)
        self.question, self.progress = box("column"), widgets.HTML()
        self.outdated, self.results = widgets.HTML(), widgets.HTML()
        super().__init__([box("row", self.run, self.cancel), self.question, self.progress])

    def follow(self, settings: Settings) -> None:
        """Show the run that these settings would write."""
        self.settings, self.question.children = settings, []

    async def watch(self) -> None:
        while True:
            running, folder = bool(desk.running()), RunFolder.of(self.settings)
            self.run.disabled = running
            show(self.cancel, running)
            ours = running or desk.stored(desk.STARTED).out == self.settings.out
            self.progress.value = _progress(desk.printed() if ours else [], running)
            try:
                self.outdated.value = PARTS.outdated() if _made_otherwise(folder, self.settings) else ""
                if self.drawn != (folder, running):
                    self.drawn = folder, running
                    self.results.value = await asyncio.to_thread(_results, folder)
            except Exception as error:  # A damaged run must not stop the watch.
                self.results.value = PARTS.message(translated(safe_message(error), {}).text, "stop")
            await asyncio.sleep(0.5)

    async def _start(self, *, agreed: bool = False) -> None:
        settings, self.question.children = await self.ready(), []
        if not settings:
            self.question.children = [message(UNSETTLED)]
        elif _holds_another_run(settings) and not agreed:
            keep_both = button("Keep both", lambda: self._start_beside(str(settings.out)))
            replace = button("Replace it", lambda: self._start(agreed=True))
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
    return folder.report.exists() or (folder.settings_file.exists() and load(folder.settings_file) != settings)


def _made_otherwise(folder: RunFolder, settings: Settings) -> bool:
    published = folder.state().get("settings", {})
    return bool(published) and Settings().changed(published | {"out": settings.out}) != settings


def _progress(log: list[str], running: bool) -> str:
    done = sum(line.startswith(tuple(f"{step}: " for step in STEPS.values())) for line in log)
    latest = translated(re.sub(r"%\|.*\|", "%,", log[-1]), {}).text if log else ""  # Without a terminal's bar.
    return PARTS.progress(running, done, len(STEPS), latest)


def _results(folder: RunFolder) -> str:
    if not (results := folder.published_results()):
        return PARTS.no_results()
    from faintpraise.report.document import headline

    paths = [folder.root / name for name in _HANDED_OVER]
    links = {path.name: address(path.read_bytes()) for path in paths if path.exists()}
    command = command_line(["faintpraise", "run", "--config", str(folder.settings_file)])
    return PARTS.results(headline(results), links, folder, command, load(folder.settings_file))
