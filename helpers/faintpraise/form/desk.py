"""What the form keeps between visits: uploaded files, the latest choices, and the run that it started."""

import hashlib
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil

from faintpraise.errors import InputError
from faintpraise.plumbing.atomic import read_json, replacing, write_json, write_text
from faintpraise.settings import Settings, load

COMMAND = [sys.executable, "-X", "utf8", "-m", "faintpraise"]


class Desk:
    def __init__(self) -> None:
        self.folder = Path("runs", "_form").resolve()
        self.choices, self.started = self.folder / "choices.toml", self.folder / "started.toml"
        self._log, self._identity = self.folder / "run.log", self.folder / "process.json"
        self.folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        write_text(self.folder / ".gitignore", "*\n")

    def keep(self, name: str, content: memoryview) -> str:
        """Store an upload. Another file of the same name never replaces it, since a run may rest on it."""
        target = self.folder / "uploads" / hashlib.sha256(content).hexdigest()[:12] / Path(name).name
        with replacing(target) as path:
            path.write_bytes(content)
        return str(target)

    def last_choices(self) -> Settings:
        return _stored(self.choices)

    def last_run(self) -> Settings:
        return _stored(self.started)

    def start(self, settings: Settings) -> None:
        """Run the command in a process that outlives the page, whose kernel ends when its tab is closed."""
        write_text(self.started, settings.to_toml())
        words = [*COMMAND, "run", "--config", str(self.started)]
        with self._log.open("wb") as log:
            run = psutil.Popen(words, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True)
        write_json(self._identity, [run.pid, run.create_time()])

    def running(self) -> psutil.Process | None:
        with suppress(FileNotFoundError, psutil.Error):
            number, created = read_json(self._identity)
            run = psutil.Process(number)
            if run.create_time() == created and run.status() != psutil.STATUS_ZOMBIE:  # Numbers are used again.
                return run
        return None

    def cancel(self) -> None:
        """Every write of a run is whole or absent, so it can be killed at any moment."""
        if run := self.running():
            for process in [run, *run.children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    process.kill()

    def log(self) -> list[str]:
        """What the latest run has printed."""
        printed = self._log.read_text("utf-8", "replace") if self._log.exists() else ""
        return [line for line in printed.splitlines() if line.strip()]


def _stored(path: Path) -> Settings:
    with suppress(InputError):
        return load(path)
    return Settings()
