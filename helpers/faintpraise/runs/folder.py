"""The run folder: who may write to it, where each step's output lies, and publishing the report."""

import os
import re
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from faintpraise.errors import InputError
from faintpraise.plumbing.atomic import move, read_json, replacing, write_json, write_text
from faintpraise.plumbing.hashing import code_version, file_hash, is_litter
from faintpraise.settings import Settings, load

FORMAT = 1
LOCK_HELD = "FAINTPRAISE_LOCK_HELD"  # Set for the kernels of a run that already holds the folder.
_MANIFEST = "manifest.json"
_FOR_THE_PAGE = shutil.ignore_patterns(
    "*.json", "*.narrow"
)  # Captions and phone layouts go into report.html alone.
_SYNCED = re.compile(
    r"OneDrive|Dropbox|iCloud ?Drive|Mobile Documents|CloudStorage|Google Drive|My Drive"
)
_LONGEST_ON_WINDOWS = 150  # Of a path's 259 characters, a run's own names take up to 108.


@dataclass(frozen=True)
class RunFolder:
    """A step's output lies in a folder named after its key, so outputs of different runs cannot be confused."""

    root: Path

    @classmethod
    def of(cls, settings: Settings) -> "RunFolder":
        return cls(Path(settings.out or ""))

    @property
    def private(self) -> Path:
        return self.root / "private"

    @property
    def report(self) -> Path:
        return self.root / "report"

    @property
    def settings_file(self) -> Path:
        return self.private / "study.toml"

    @property
    def exists(self) -> bool:
        return (self.private / "faintpraise.json").is_file()

    def state(self) -> dict[str, Any]:
        """What the folder remembers between runs: its format, its inputs' hashes, and what has been published."""
        try:
            state = read_json(self.private / "faintpraise.json")
        except (OSError, ValueError):
            state = {"format": FORMAT}
        if state.get("format") != FORMAT:
            raise InputError(
                "This run folder was written by a newer faintpraise. Upgrade, or choose another --out."
            )
        return state

    def published_settings(self) -> Settings:
        """Those that made the report. A rerun that was cut short may have left others in study.toml."""
        return load(self.settings_file).changed(self.state().get("settings", {}))

    def remember(self, **values: Any) -> None:
        write_json(self.private / "faintpraise.json", self.state() | values)

    def check_writable(self) -> None:
        if self.exists or not self.root.exists():
            return
        leftovers = self.root.rglob("*") if self.root.is_dir() else [self.root]
        names = [
            path.name for path in leftovers if path != self.private and not is_litter(path.name)
        ]
        if not all(name.startswith((".partial-", ".lock")) for name in names):
            raise InputError(
                f"'{self.root}' exists and is not a faintpraise run. Give --out a new or empty folder."
            )

    def cautions(self) -> Iterator[str]:
        """What is wrong with where the folder lies."""
        if synced := _SYNCED.search(str(self.root)):
            yield f"The run's folder is in {synced[0]}, which uploads the comments in private/. Try another --out."
        if sys.platform == "win32" and len(str(self.root)) > _LONGEST_ON_WINDOWS:
            yield "The run's folder has too long a path, unless Windows has long paths turned on. Give a shorter --out."

    @contextmanager
    def held(self) -> Iterator[None]:
        """Create the folder if need be, and keep other runs out of it."""
        if os.environ.get(LOCK_HELD) == str(self.root):
            yield
            return
        self.check_writable()
        try:
            self.private.mkdir(parents=True, exist_ok=True, mode=0o700)
            self.private.chmod(0o700)
        except (PermissionError, NotADirectoryError) as error:
            raise InputError(
                f"'{self.root}' cannot be written: {error.strerror}. Choose another --out."
            ) from None
        try:
            lock = FileLock(self.private / ".lock", mode=0o600).acquire(timeout=0.2)
        except Timeout:
            raise InputError(
                "Another run is using this folder. Wait for it, or choose another --out."
            ) from None
        with lock:
            self.remember()
            write_text(self.root / ".gitignore", "*\n")
            for leftover in [*self.root.glob(".partial-report"), *self.private.rglob(".partial-*")]:
                _remove(leftover)
            yield

    def step(self, label: str, key: str) -> Path:
        return self.private / "steps" / f"{label}-{key}"

    def steps(self) -> list[Path]:
        """Every finished step, whatever its settings or release."""
        return [step for step in sorted(self.private.glob("steps/[0-9]*")) if self.finished(step)]

    def published_results(self) -> dict[str, Any] | None:
        """The report's results.json, from the step that made it or, if that is gone, from report/."""
        wanted = self.state().get("published", {}).get("results.json")
        for path in [*self.private.glob("steps/06-*/results.json"), self.report / "results.json"]:
            if path.is_file() and file_hash(path) == wanted:
                return read_json(path)
        return None

    def digest(self, step: Path) -> str | None:
        """What tells one version of a step's output from another."""
        return file_hash(step / _MANIFEST) if self.finished(step) else None

    def finished(self, step: Path) -> bool:
        """Whether a step's folder is there, with every file as it was written."""
        try:
            return read_json(step / _MANIFEST) == _contents(step)
        except (OSError, ValueError):
            return False

    @contextmanager
    def writing(self, step: Path) -> Iterator[Path]:
        """Yield an empty folder, which becomes `step` only if the block succeeds. The run folder must be held."""
        draft = step.with_name(f".partial-{os.getpid()}-{step.name}")
        _remove(draft)
        draft.mkdir(parents=True, mode=0o700)
        try:
            yield draft
            write_json(draft / _MANIFEST, _contents(draft))
            _remove(step)
            move(draft, step)
            if (
                "published" not in self.state()
            ):  # Otherwise the owner's lists stay those of the report, for now.
                self.copy_lists(step)
        finally:
            _remove(draft)

    def copy_lists(self, step: Path) -> None:
        """Put a step's lists for the owner at their fixed places in private/."""
        for source in step.glob("lists/*"):
            with replacing(self.private / source.name) as path:
                shutil.copyfile(source, path)

    def gather(self, steps: list[Path], draft: Path) -> None:
        """Copy the steps' figures and tables into a report."""
        for part in (step / name for step in steps for name in ("figures", "tables")):
            if part.exists():
                shutil.copytree(part, draft / part.name, dirs_exist_ok=True, ignore=_FOR_THE_PAGE)

    def publish(self, step: Path, settings: dict[str, Any], earlier: Sequence[Path] = ()) -> None:
        """Swap a finished report into report/. One that the user has changed is moved to private/, not lost.

        The lists of this step and the `earlier` ones are the owner's. They go to private/ at the same time.
        """
        for finished in [*earlier, step]:
            self.copy_lists(finished)
        wanted = {
            name: digest
            for name, digest in _contents(step).items()
            if not name.startswith("lists/")
        }
        published, present = self.state().get("published", {}), _contents(self.report)
        made_from = {"settings": settings, "published_inputs": self.state().get("inputs", {})}
        if wanted == published and wanted.items() <= present.items():
            self.remember(**made_from)  # Other settings can give the very same report.
            return
        draft = (
            self.root / ".partial-report"
        )  # On Windows, what is made inside private/ stays its owner's alone.
        old = self.private / ".partial-old-report"
        for name in wanted:
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(step / name, draft / name)
        if any(
            digest not in (published.get(name), wanted.get(name))
            for name, digest in present.items()
        ):
            shelves = (self.private / f"edited-report-{number}" for number in count(1))
            old = next(shelf for shelf in shelves if not shelf.exists())
        if self.report.exists():
            move(self.report, old, in_use=self.report)
        move(draft, self.report)
        self.remember(published=wanted, code=code_version("**/*"), **made_from)
        _remove(self.private / ".partial-old-report")

    def prune(self, current: list[Path]) -> None:
        """Delete the outputs of earlier settings. Fitted models stay, since they are slow to make again."""
        for step in set(self.private.glob("steps/*")) - set(current):
            _remove(step)


def _contents(folder: Path) -> dict[str, str]:
    files = (
        path for path in sorted(folder.rglob("*")) if path.is_file() and path.name != _MANIFEST
    )
    return {
        path.relative_to(folder).as_posix(): file_hash(path)
        for path in files
        if not is_litter(path.name)
    }


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
