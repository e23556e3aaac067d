"""Blind sheets from `faintpraise sheets`, as one zip file to save."""

import asyncio
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from ipywidgets import HTML, BoundedIntText, Checkbox, IntText, Text, VBox

from faintpraise.coding.sheets import SIZE
from faintpraise.form import desk
from faintpraise.form.controls import PARTS, box, button
from faintpraise.form.running import UNSETTLED, address
from faintpraise.form.wording import translated
from faintpraise.measures import BUILTIN
from faintpraise.settings import Settings

_BUSY = PARTS.busy("Masking the comments…")


class Sheets(VBox):
    """Asks what the sheets should hold, and makes them.

    Attributes:
        ready: The form's own `ready`, which gives the study's settings.
        made: The link to the sheets, or why there are none.
        changes: How often what the sheets would be made from has changed.
    """

    def __init__(self, ready: Callable) -> None:
        self.ready = ready
        self.made = HTML()
        self.changes = 0

        self.measures = [Checkbox(description=name, indent=False) for name in BUILTIN]
        self.own = Text(
            description="Your own measures", placeholder="topics or your own measures, with commas"
        )
        self.people = BoundedIntText(3, min=1, max=20, description="People")
        self.size = IntText(SIZE, description="Comments to code")
        what = [*self.measures, self.own]
        amounts = [self.people.add_class("fp-labelled"), self.size.add_class("fp-labelled")]
        for control in what + amounts:
            control.observe(self.forget, "value")

        asked = PARTS.question(
            "Sheets", "What should they code?", "With nothing ticked, they guess each rating"
        )
        make = button("Make the sheets", self._make)
        super().__init__([HTML(asked), box("row", *what), box("row", *amounts, make), self.made])

    def forget(self, *_: object) -> None:
        """Withdraw the sheets, and any being made: they hold the comments of other answers."""
        self.changes += 1
        self.made.value = ""

    async def _make(self) -> None:
        self.made.value = _BUSY
        settings = await self.ready()
        if not settings:
            self.made.value = PARTS.message(UNSETTLED)
            return

        self.made.value = _BUSY  # A check in the meantime clears it.
        changes = self.changes
        made = await asyncio.to_thread(self._written, settings)
        if changes == self.changes:
            self.made.value = made

    def _written(self, settings: Settings) -> str:
        """Run the command in a scratch folder. Returns the link to its sheets, or its stop."""
        measures = [tick.description for tick in self.measures if tick.value]
        measures += filter(None, map(str.strip, self.own.value.split(",")))
        people = f"--annotators={self.people.value}"
        words = [*desk.COMMAND, "sheets", "--config=study.toml", "--out=sheets.zip", people]
        if measures:
            words += [f"--size={self.size.value}", *(f"--measures={name}" for name in measures)]

        with tempfile.TemporaryDirectory(dir=desk.create()) as scratch:
            Path(scratch, "study.toml").write_text(settings.to_toml(), "utf-8")
            done = subprocess.run(words, cwd=scratch, capture_output=True, encoding="utf-8")
            if done.returncode:
                stop = done.stderr.rpartition("faintpraise: ")[2]
                return PARTS.message(translated(stop))
            archive = shutil.make_archive(f"{scratch}/packed", "zip", f"{scratch}/sheets.zip")
            link = address(Path(archive).read_bytes())
        return PARTS.sheets(translated(done.stdout), link)
