"""What the form keeps between visits: uploads, the latest choices, and the run that it started."""

import hashlib
import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil

from faintpraise.errors import STOP_AS_JSON, Advice, InputError
from faintpraise.plumbing.atomic import read_json, replacing, write_json, write_text
from faintpraise.plumbing.hashing import key
from faintpraise.reading.letters import files
from faintpraise.settings import Settings, load

COMMAND = [sys.executable, "-X", "utf8", "-m", "faintpraise"]
_DETACH = [sys.executable, "-m", "faintpraise.form.detach"]

FOLDER = Path("runs/_form")
CHOICES = FOLDER / "choices.toml"
STARTED = FOLDER / "started.toml"  # The settings of the latest run.
_LETTERS = "letters"
_LOG = FOLDER / "run.log"
_PROCESS = FOLDER / "process.json"


def create() -> Path:
    """Make the desk's folder, for its owner alone, and return its absolute path."""
    write_text(FOLDER / ".gitignore", "*\n")
    return FOLDER.resolve()


def keep(name: str, content: memoryview) -> str:
    """Store an upload. Another file of the same name never replaces it, since a run may rest on it.

    Args:
        name: What the browser calls the file. Any folders in it are ignored.
        content: The whole file.

    Returns:
        The path of the copy.
    """
    target = create() / "uploads" / hashlib.sha256(content).hexdigest()[:12] / Path(name).name
    with replacing(target) as path:
        path.write_bytes(content)
    return str(target)


def keep_letters(uploads: dict[str, memoryview], earlier: str | None = None) -> str:
    """Store uploaded letters in one new folder.

    Args:
        uploads: Each whole file, by what the browser calls it.
        earlier: What this function gave before. Its files come too, unless one has the same name.

    Returns:
        The folder's path or, if a table among the files names the others, that table's.
    """
    home = earlier and uploaded_letters(earlier)
    contents: dict = {path.name: path.read_bytes() for path in home.iterdir()} if home else {}
    contents |= {Path(name).name: content for name, content in uploads.items()}
    hashes = {name: hashlib.sha256(content).hexdigest() for name, content in contents.items()}

    folder = create() / "uploads" / key(hashes)[:12] / _LETTERS
    for name, content in contents.items():
        with replacing(folder / name) as path:
            path.write_bytes(content)
    tables = [folder / name for name in sorted(contents) if not files.is_file_name(name)]
    return str(next(filter(files.named_in, tables), folder))


def uploaded_letters(path: str) -> Path | None:
    """Recognise what `keep_letters` gave.

    Args:
        path: One of a study's exports.

    Returns:
        The folder of uploaded letters that it is or lies in, if any.
    """
    for folder in (Path(path), Path(path).parent):
        if folder.name == _LETTERS and folder.is_relative_to(FOLDER.resolve()) and folder.is_dir():
            return folder
    return None


def stamp(path: str) -> tuple | None:
    """Something quick to read, which changes when a file is edited or replaced.

    Args:
        path: A file or a folder that the user gave.

    Returns:
        Its times and size and those of any letters that it holds or names, or None if it is gone.
    """
    with suppress(OSError, InputError):
        paths = [Path(path), *files.letters_of(Path(path))]
        return tuple(map(files.stamp, paths))
    return None


def stored(file: Path) -> Settings:
    """Read settings that the desk keeps.

    Args:
        file: CHOICES or STARTED.

    Returns:
        Blank settings if the file is absent or damaged.
    """
    with suppress(InputError):
        return load(file)
    return Settings()


def start(settings: Settings) -> None:
    """Begin `faintpraise run` in a process that outlives the page, whose kernel ends with its tab.

    Args:
        settings: The study, with its folder.
    """
    write_text(STARTED, settings.to_toml())
    words = [*_DETACH, str(_LOG), *COMMAND, *_arguments()]
    number = subprocess.check_output(
        words, stdin=subprocess.DEVNULL, env=os.environ | {STOP_AS_JSON: "1"}
    )
    write_json(_PROCESS, [int(number)])


def running() -> psutil.Process | None:
    """The run that this desk started, if it is still going.

    Process ids are used again, so it is also known by its arguments. Its time of creation would not
    do, since that moves whenever the system's clock is set.
    """
    with suppress(FileNotFoundError, psutil.Error):
        run = psutil.Process(read_json(_PROCESS)[0])
        if run.cmdline()[-3:] == _arguments():
            return run
    return None


def cancel() -> None:
    """End the run. Each of its writes is whole or absent, so it can be killed at any moment."""
    run = running()
    if run:
        for process in [run, *run.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                process.kill()


def printed() -> list[str]:
    """The lines of the latest run, without blank ones."""
    if not _LOG.exists():
        return []
    return [line for line in _LOG.read_text("utf-8", "replace").splitlines() if line.strip()]


def stop_in(lines: list[str]) -> str:
    """The error with which a run ended.

    Args:
        lines: What it printed.

    Returns:
        The message with its remedies, or nothing if there was none.
    """
    for line in lines:
        if line.startswith('faintpraise: ["'):
            with suppress(ValueError):  # The run was killed as it wrote this.
                return Advice(*json.loads(line.removeprefix("faintpraise: ")))
    return ""


def _arguments() -> list[str]:
    return ["run", "--config", str(STARTED.resolve())]
