"""Steps 4 and 5: start, watch and cancel the command, and hand over what it wrote."""

import asyncio
import base64
from collections.abc import Awaitable, Callable
from dataclasses import replace
from pathlib import Path

import ipywidgets as widgets

from faintpraise import options
from faintpraise.errors import command_line
from faintpraise.form.controls import PARTS, box, button, show
from faintpraise.form.desk import Desk
from faintpraise.form.questions import translated
from faintpraise.runs.folder import RunFolder
from faintpraise.runs.steps import STEPS
from faintpraise.settings import Settings, load

Ready = Callable[[], Awaitable[Settings | None]]


class Running(widgets.VBox):
    def __init__(self, desk: Desk, ready: Ready, propose: Callable[[str, list[str]], None]) -> None:
        self.desk, self.ready, self.propose = desk, ready, propose
        self.settings, self.drawn = Settings(), object()
        self.run = button("Run the study", self._start, "primary")
        self.cancel = button("Cancel the run", desk.cancel)
        self.question, self.progress, self.results = box("column"), widgets.HTML(), widgets.HTML()
        super().__init__([box("row", self.run, self.cancel), self.question, self.progress])

    def follow(self, settings: Settings) -> None:
        """Show the run that these settings would write."""
        self.settings, self.question.children = settings, []

    async def watch(self) -> None:
        while True:
            running, settings = bool(self.desk.running()), self.settings
            self.run.disabled, self.cancel.disabled = running, not running
            show(self.cancel, running)
            self.progress.value = _progress(self.desk.log(settings.out), running)
            if settings.out and self.drawn != (settings, running):
                self.drawn = settings, running
                self.results.value = await asyncio.to_thread(_results, settings)
            await asyncio.sleep(0.5)

    def _start(self, *, agreed: bool = False) -> None:
        self.task = asyncio.ensure_future(self._start_once_checked(agreed))

    async def _start_once_checked(self, agreed: bool) -> None:
        settings, self.question.children = await self.ready(), []
        if not settings:
            self.question.children = [box("stop", widgets.HTML(PARTS.message("First settle the stop above.", "stop")))]
            return
        folder = RunFolder(Path(settings.out or ""))
        if (
            not agreed
            and folder.settings_file.exists()
            and (folder.report.exists() or load(folder.settings_file) != settings)
        ):
            self._ask(folder)
        elif not self.desk.running():
            self.desk.start(settings)

    def _ask(self, folder: RunFolder) -> None:
        def keep_both() -> None:
            self.propose("out", [options.unused_folder(str(folder.root))])
            self._start()

        asked = widgets.HTML(PARTS.message(f"There is an earlier run named {folder.root.name}.", "stop"))
        answers = button("Keep both", keep_both), button("Replace it", lambda: self._start(agreed=True))
        self.question.children = [box("stop", asked, box("row", *answers))]


def address(content: bytes) -> str:
    """Files travel inside the page, so the server hands out none, and JupyterLab needs no route to them."""
    return f"data:application/octet-stream;base64,{base64.b64encode(content).decode()}"


def _progress(log: list[str], running: bool) -> str:
    done = sum(line.startswith(tuple(f"{step}: " for step in STEPS.values())) for line in log)
    faults = [
        translated(line.removeprefix("faintpraise: "), {}).text for line in log if line.startswith("faintpraise: ")
    ]
    finished = bool(log) and log[-1].startswith("Open ")
    latest = translated(log[-1], {}).text if log else ""
    return PARTS.progress(running, done, len(STEPS), latest, faults, finished)


def _results(settings: Settings) -> str:
    folder = RunFolder(Path(settings.out or ""))
    if not (folder.report / "report.html").exists() or not (results := folder.published_results()):
        return PARTS.no_results()
    from faintpraise.report.document import headline

    files = [*folder.report.glob("*.*"), *folder.private.glob("*.*")]
    wanted = {"report.html", "report.docx", "handout.docx", "examples.html", "writers.csv", "study.toml"}
    links = {path.name: address(path.read_bytes()) for path in files if path.name in wanted}
    made_with = Settings().changed(folder.state().get("settings", {}))
    outdated = replace(made_with, out=settings.out) != settings
    command = command_line(["faintpraise", "run", "--config", str(folder.settings_file)])
    return PARTS.results(headline(results), links, folder, outdated, command, list(folder.cautions()))
