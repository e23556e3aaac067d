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
_DETACH = [sys.executable, "-m", "faintpraise.form.detach"]
FOLDER = Path("runs", "_form")
CHOICES, STARTED = FOLDER / "choices.toml", FOLDER / "started.toml"
_LOG, _PROCESS = FOLDER / "run.log", FOLDER / "process.json"


def create() -> Path:
    write_text(FOLDER / ".gitignore", "*\n")  # This makes the folder, for its owner alone.
    return FOLDER.resolve()


def keep(name: str, content: memoryview) -> str:
    """Store an upload. Another file of the same name never replaces it, since a run may rest on it."""
    target = create() / "uploads" / hashlib.sha256(content).hexdigest()[:12] / Path(name).name
    with replacing(target) as path:
        path.write_bytes(content)
    return str(target)


def stamp(path: str) -> tuple[int, ...] | None:
    """What changes when a file is edited or replaced. None if it is not there."""
    with suppress(OSError):
        about = Path(path).stat()
        return about.st_mtime_ns, about.st_ctime_ns, about.st_size
    return None


def stored(file: Path) -> Settings:
    with suppress(InputError):
        return load(file)
    return Settings()


def start(settings: Settings) -> None:
    """Run the command in a process that outlives the page, whose kernel ends when its tab is closed."""
    write_text(STARTED, settings.to_toml())
    run = [*COMMAND, "run", "--config", str(STARTED.resolve())]
    number = subprocess.check_output([*_DETACH, str(_LOG), *run], stdin=subprocess.DEVNULL)
    write_json(_PROCESS, [int(number)])


def running() -> psutil.Process | None:
    """The run that this desk started, if it is still going.

    Process ids are used again, so it is also known by its arguments. Its time of creation would not
    do, since that moves whenever the system's clock is set.
    """
    with suppress(FileNotFoundError, psutil.Error):
        run = psutil.Process(read_json(_PROCESS)[0])
        if run.cmdline()[-3:] == ["run", "--config", str(STARTED.resolve())]:
            return run
    return None


def cancel() -> None:
    """Every write of a run is whole or absent, so it can be killed at any moment."""
    if run := running():
        for process in [run, *run.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                process.kill()


def printed() -> list[str]:
    """The lines of the latest run."""
    return (
        list(filter(str.strip, _LOG.read_text("utf-8", "replace").splitlines()))
        if _LOG.exists()
        else []
    )
