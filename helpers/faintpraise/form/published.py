"""A folder's report, with the data and choices that made it.

private/study.toml belongs to the latest run, which may have been cancelled. In a folder of an
earlier release, so do the lists beside it.
So everything here comes from what was recorded when the report was published.
"""

from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from faintpraise.form import desk
from faintpraise.form.questions import FILE_OPTIONS, NAMES, shown
from faintpraise.plumbing.hashing import file_hash
from faintpraise.runs import steps
from faintpraise.runs.folder import RunFolder
from faintpraise.settings import Settings, as_texts, load

_TO_PASS_ON = ("report.html", "report.docx", "handout.docx")
_PRIVATE = ("examples.html", "writers.csv")


@dataclass(frozen=True)
class Published:
    """`inputs` holds the SHA-256 that each file had when it was read, by path."""

    folder: RunFolder
    results: dict[str, Any]
    settings: Settings
    inputs: dict[str, str | None]

    def files(self) -> dict[str, bytes]:
        """What the form hands over, by name."""
        paths = [self.folder.report / name for name in _TO_PASS_ON]
        lists = self._lists()
        if lists:
            paths += [lists / name for name in _PRIVATE]
        files = {path.name: path.read_bytes() for path in paths if path.exists()}
        return files | {"study.toml": replace(self.settings, out=None).to_toml().encode()}

    def choices(self) -> dict[str, str]:
        """The answers that are not the defaults, by their questions' names."""
        options = [
            option
            for option in NAMES
            if option != "out" and _differs(option, self.settings, Settings())
        ]
        return {NAMES[option]: _answer(option, self.settings) for option in options}

    def differences(self, settings: Settings) -> list[tuple[str, str, str]]:
        """Each question that `settings` answers otherwise: its name, the report's answer, and theirs."""
        rows = []
        for option, name in NAMES.items():
            then, now = _answer(option, self.settings), _answer(option, settings)
            if option in FILE_OPTIONS:
                read = [self.inputs.get(path) for path in as_texts(getattr(self.settings, option))]
                present = [_hash(path) for path in as_texts(getattr(settings, option))]
                if read == present:
                    continue
                if None in present:
                    now += " (moved or deleted)"
                elif not _differs(option, self.settings, settings):
                    now += " (edited since)"
                elif then == now:
                    now += " (another version)"
                rows.append((name, then, now))
            elif option != "out" and _differs(option, self.settings, settings):
                rows.append((name, then, now))
        return rows

    def _lists(self) -> Path | None:
        """The folder with the private lists of this very report, if they are still there."""
        wanted = self.folder.state()["published"]["results.json"]
        made = list(self.folder.private.glob("steps/06-*/results.json"))
        if not made:  # private/steps may be deleted.
            return self.folder.private
        return next((path.parent / "lists" for path in made if file_hash(path) == wanted), None)


def report_in(folder: RunFolder) -> Published | None:
    results = folder.published_results()
    if not results:
        return None
    settings, state = choices_of(folder), folder.state()
    inputs = dict(state.get("published_inputs", state.get("inputs", {})))
    # Earlier releases recorded only the latest run's inputs, but results.json has most of its own.
    named = {
        **settings.inputs,
        **{name: getattr(settings, name) for name in ("roster", "dictionary", "examples")},
    }
    for name, digest in results["run"]["sha256"].items():
        if named.get(name):
            inputs[named[name]] = digest
    return Published(folder, results, settings, inputs)


def edition(folder: RunFolder) -> list[Any]:
    """Something quick to read, which changes whenever a report is published."""
    state = folder.state()
    return [folder, *(state.get(key) for key in ("published", "settings", "published_inputs"))]


def choices_of(folder: RunFolder) -> Settings:
    """Those of the folder's report or, if it has none yet, of its unfinished run."""
    recorded = folder.state().get("settings")
    settings = Settings().changed(recorded) if recorded else load(folder.settings_file)
    return settings.changed({"out": folder.root})


def _differs(option: str, one: Settings, other: Settings) -> bool:
    return bool(getattr(one, option) != getattr(other, option))


def _answer(option: str, settings: Settings) -> str:
    return shown(option, as_texts(getattr(settings, option))) or "(none)"


def _hash(path: str) -> str | None:
    return _hash_as_of(path, desk.stamp(path))


@lru_cache(64)
def _hash_as_of(path: str, _stamp: object) -> str | None:
    return steps.input_hash(path)
