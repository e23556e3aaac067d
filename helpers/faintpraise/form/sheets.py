"""Blind sheets from `faintpraise sheets`, as one zip file to save."""

import asyncio
import shutil
import subprocess
import tempfile
from pathlib import Path

import ipywidgets as widgets

from faintpraise.coding.sheets import SIZE
from faintpraise.form import desk
from faintpraise.form.controls import PARTS, box, button
from faintpraise.form.questions import translated
from faintpraise.form.running import UNSETTLED, Ready, address
from faintpraise.measures import BUILTIN
from faintpraise.settings import Settings


class Sheets(widgets.VBox):
    def __init__(self, ready: Ready) -> None:
        self.ready = ready
        self.measures = [widgets.Checkbox(description=name, indent=False) for name in BUILTIN]
        self.own = widgets.Text(
            description="Your own measures", placeholder="your own measures, with commas"
        )
        self.people = widgets.BoundedIntText(3, min=1, max=20, description="People").add_class(
            "fp-labelled"
        )
        self.size = widgets.IntText(SIZE, description="Comments to code").add_class("fp-labelled")
        self.made = widgets.HTML()
        self.changes = 0  # How often what the sheets would be made from has changed.
        for control in (*self.measures, self.own, self.people, self.size):
            control.observe(lambda _: self.forget(), "value")
        asked = PARTS.question(
            "Sheets", "What should they code?", "With nothing ticked, they guess each rating"
        )
        row = box("row", self.people, self.size, button("Make the sheets", self._make))
        super().__init__(
            [widgets.HTML(asked), box("row", *self.measures, self.own), row, self.made]
        )

    def forget(self) -> None:
        """Withdraw the sheets, and any that are being made: they hold the comments of other answers."""
        self.changes += 1
        self.made.value = ""

    async def _make(self) -> None:
        self.made.value = PARTS.busy("Masking the comments…")
        settings = await self.ready()
        if not settings:
            self.made.value = PARTS.message(UNSETTLED, "stop")
            return
        self.made.value, changes = PARTS.busy("Masking the comments…"), self.changes
        made = await asyncio.to_thread(self._written, settings)
        if changes == self.changes:
            self.made.value = made

    def _written(self, settings: Settings) -> str:
        measures = [tick.description for tick in self.measures if tick.value]
        measures += filter(None, map(str.strip, self.own.value.split(",")))
        words = [
            *desk.COMMAND,
            "sheets",
            "--config=study.toml",
            "--out=sheets.zip",
            f"--annotators={self.people.value}",
        ]
        if measures:
            words += [f"--size={self.size.value}", *(f"--measures={name}" for name in measures)]
        with tempfile.TemporaryDirectory(dir=desk.create()) as scratch:
            Path(scratch, "study.toml").write_text(settings.to_toml(), "utf-8")
            done = subprocess.run(
                words, cwd=scratch, capture_output=True, encoding="utf-8", check=False
            )
            if done.returncode:
                return PARTS.message(
                    translated(done.stderr.rpartition("faintpraise: ")[2], {}).text, "stop"
                )
            archive = Path(shutil.make_archive(f"{scratch}/packed", "zip", f"{scratch}/sheets.zip"))
            return PARTS.sheets(translated(done.stdout, {}).text, address(archive.read_bytes()))
