"""The run folder: who may write to it, where each step's output lies, and publishing the report."""

import os
import re
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from faintpraise.errors import InputError, RunError
from faintpraise.plumbing.atomic import move, read_json, replacing, write_json, write_text
from faintpraise.plumbing.hashing import code_version, file_hash, is_litter
from faintpraise.settings import Settings, load

FORMAT = 1
# Set for the kernels of a run that already holds the folder.
LOCK_HELD = "FAINTPRAISE_LOCK_HELD"
WORKBOOK = "comments.xlsx"

_SYNCED = re.compile(
    r"OneDrive|Dropbox|iCloud ?Drive|Mobile Documents|CloudStorage|Google Drive|My Drive"
)
# Of a path's 259 characters, a run's own names take up to 108.
_LONGEST_ON_WINDOWS = 150


@dataclass
class RunFolder:
    """A run on disk. Nothing is read or made until it is asked for.

    Attributes:
        root: What --out names.
        report: The folder that may be passed on.
        private: The folder for the study's owner alone.
        workbook: The owner's workbook, which they may have edited.
        settings_file: The study.toml of the latest run, which may not have finished.
    """

    root: Path

    def __post_init__(self) -> None:
        self.report = self.root / "report"
        self.private = self.root / "private"
        self.workbook = self.private / WORKBOOK
        self.settings_file = self.private / "study.toml"
        self._state_file = self.private / "faintpraise.json"

    @classmethod
    def of(cls, settings: Settings) -> "RunFolder":
        """Find a study's folder.

        Args:
            settings: The study's resolved settings.

        Returns:
            The folder, which need not exist.
        """
        return cls(Path(settings.out or ""))

    @property
    def exists(self) -> bool:
        """Whether the folder is marked as a run."""
        return self._state_file.is_file()

    def state(self) -> dict[str, Any]:
        """What the folder remembers: its format, its inputs' hashes, and what has been published.

        Raises:
            InputError: A newer release wrote it.
        """
        try:
            state = read_json(self._state_file)
        except (OSError, ValueError):
            return {"format": FORMAT}
        if state.get("format") != FORMAT:
            raise InputError(
                "This run folder was written by a newer faintpraise. Upgrade, or choose another "
                "--out."
            )
        return state

    def remember(self, **values: Any) -> None:
        """Add to the state.

        Args:
            **values: Anything that JSON can hold.
        """
        write_json(self._state_file, self.state() | values)

    def write_settings(self, settings: Settings) -> None:
        """Write study.toml. It does not name the folder, which may be moved.

        Args:
            settings: The study's.
        """
        write_text(self.settings_file, replace(settings, out=None).to_toml())

    def published_settings(self) -> Settings:
        """Those that made the report. A rerun that was cut short may have left others."""
        return load(self.settings_file).changed(self.state().get("settings", {}))

    def published_results(self) -> dict[str, Any] | None:
        """The report's results.json, from the step that made it, or else from report/."""
        wanted = self.state().get("published", {}).get("results.json")
        for path in [*self.private.glob("steps/06-*/results.json"), self.report / "results.json"]:
            if path.is_file() and file_hash(path) == wanted:
                return read_json(path)
        return None

    def check_writable(self) -> None:
        """Make sure that a run would take over nobody's files.

        Raises:
            InputError: The path holds something that is not a run.
        """
        if self.exists:
            return
        names = [path.name for path in self.root.rglob("*") if path != self.private]
        leftovers = (is_litter(name) or name.startswith((".partial-", ".lock")) for name in names)
        if self.root.is_file() or not all(leftovers):
            raise InputError(
                f"'{self.root}' exists and is not a faintpraise run. Give --out a new or empty "
                "folder."
            )

    def cautions(self) -> Iterator[str]:
        """What is wrong with where the folder lies."""
        synced = _SYNCED.search(str(self.root))
        if synced:
            yield (
                f"The run's folder is in {synced[0]}, which uploads the comments in private/. "
                "Try another --out."
            )
        if sys.platform == "win32" and len(str(self.root)) > _LONGEST_ON_WINDOWS:
            yield (
                "The run's folder has too long a path, unless Windows has long paths turned on. "
                "Give a shorter --out."
            )

    @property
    def held_for_us(self) -> bool:
        """Whether this is a kernel of the `faintpraise run` that holds the folder."""
        return os.environ.get(LOCK_HELD) == str(self.root)

    @contextmanager
    def held(self) -> Iterator[None]:
        """Create the folder if need be, and keep other runs out of it.

        Raises:
            InputError: It cannot be written, or another run holds it.
        """
        if self.held_for_us:
            yield
            return

        self.check_writable()
        try:
            self.private.mkdir(parents=True, exist_ok=True, mode=0o700)
            self.private.chmod(0o700)
            lock = FileLock(self.private / ".lock", mode=0o600).acquire(timeout=0.2)
        except (PermissionError, NotADirectoryError) as error:
            raise InputError(
                f"'{self.root}' cannot be written: {error.strerror}. Choose another --out."
            ) from None
        except Timeout:
            raise InputError(
                "Another run is using this folder. Wait for it, or choose another --out."
            ) from None

        with lock:
            self.remember()
            write_text(self.root / ".gitignore", "*\n")
            remove(self.root / ".partial-report", *self.private.rglob(".partial-*"))
            yield

    @contextmanager
    def writing(self, step: Path) -> Iterator[Path]:
        """Write a step's output, all or nothing.

        Args:
            step: The step's folder. The run folder must be held.

        Yields:
            An empty folder, which becomes `step` only if the block succeeds.
        """
        draft = step.with_name(".partial-new")
        older = step.with_name(".partial-old")
        draft.mkdir(parents=True, mode=0o700)
        try:
            yield draft
            # A kill must leave no half of the older output under the step's name.
            if step.exists():
                move(step, older)
            move(draft, step)
        finally:
            remove(draft, older)

        # Once there is a report, the owner's lists change only with it.
        if "published" not in self.state():
            self._copy_lists(step)

    def publish(self, step: Path, settings: dict[str, Any]) -> None:
        """Swap a finished report into report/, and put its run's lists in private/.

        A report that the user has changed is moved to private/, and not lost.

        Args:
            step: The folder of the step that wrote the report. The run folder must be held.
            settings: Those that made it.
        """
        self._copy_lists(step)
        state = self.state()
        published = state.get("published", {})
        present = contents(self.report)
        wanted = {
            name: digest for name, digest in contents(step).items() if not name.startswith("lists/")
        }

        if wanted != published or not wanted.items() <= present.items():
            edited = present.items() - published.items() - wanted.items()
            self._swap_in(step, wanted, self.unused("edited-report") if edited else None)
        self.remember(
            published=wanted,
            code=code_version("**/*"),
            settings=settings,
            published_inputs=state.get("inputs", {}),
        )

    def unused(self, name: str, suffix: str = "") -> Path:
        """Find a place in private/ for something that must not be lost.

        Args:
            name: Such as "earlier".
            suffix: For a file, such as ".xlsx".

        Returns:
            The first of earlier-1, earlier-2 and so on that does not exist.
        """
        places = (self.private / f"{name}-{number}{suffix}" for number in count(1))
        return next(place for place in places if not place.exists())

    def place_for_edits(self) -> Path:
        """Where an edited workbook goes when a new one replaces it."""
        return self.unused("edited-comments", ".xlsx")

    def has_workbook_of(self, step: Path) -> bool:
        """Say whether private/comments.xlsx is a step's, with or without the owner's edits.

        Args:
            step: The folder of the step that wrote the report.

        Returns:
            False if an earlier run's was open, and so could not be replaced.
        """
        return self.state().get("workbook") == file_hash(step / "lists" / WORKBOOK)

    def _swap_in(self, step: Path, files: Iterable[str], keep_old_as: Path | None) -> None:
        # On Windows, what is made inside private/ stays its owner's alone.
        draft = self.root / ".partial-report"
        for name in files:
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(step / name, draft / name)

        discarded = self.private / ".partial-old-report"
        if self.report.exists():
            move(self.report, keep_old_as or discarded, in_use=self.report)
        move(draft, self.report)
        remove(discarded)

    def _copy_lists(self, step: Path) -> None:
        """Put the lists of every step with this one's key at their fixed places in private/."""
        key = step.name.partition("-")[2]
        for source in step.parent.glob(f"0*-{key}/lists/*"):
            if source.name == WORKBOOK:
                self._copy_workbook(source)
            else:
                _copy(source, self.private / source.name)

    def _copy_workbook(self, source: Path) -> None:
        """The owner works in it, so it may be edited or open. Neither loses work or stops a run."""
        new = file_hash(source)
        copied = self.state().get("workbook")
        if new == copied and self.workbook.exists():
            return
        # Windows will not replace a file that is open. `has_workbook_of` then says so.
        with suppress(PermissionError, RunError):
            if self.workbook.exists() and file_hash(self.workbook) not in (copied, new):
                move(self.workbook, self.place_for_edits())
            _copy(source, self.workbook)
            self.remember(workbook=new)


def _copy(source: Path, target: Path) -> None:
    with replacing(target) as path:
        shutil.copyfile(source, path)


def contents(folder: Path) -> dict[str, str]:
    """Hash a folder's files, but for those that a file manager leaves.

    Args:
        folder: It need not exist.

    Returns:
        The hash of each file, by its path within the folder.
    """
    return {
        path.relative_to(folder).as_posix(): file_hash(path)
        for path in sorted(folder.rglob("*"))
        if path.is_file() and not is_litter(path.name)
    }


def remove(*paths: Path) -> None:
    """Delete files or folders.

    Args:
        *paths: Some may be gone already.
    """
    for path in paths:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
