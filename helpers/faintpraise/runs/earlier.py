"""Earlier studies are never lost to a later one.

Last year's export.csv and this year's would both go to runs/export. So another file gets another
folder. Where the folder is the user's own choice, or the file itself has changed, the study that is
there is copied to private/earlier-N first.
"""

import shutil
from dataclasses import replace
from itertools import count
from pathlib import Path

from faintpraise.plumbing.atomic import move, write_text
from faintpraise.runs import steps
from faintpraise.runs.folder import RunFolder
from faintpraise.settings import Settings, load

_NOT_KEPT = shutil.ignore_patterns(".*", "earlier-*", "edited-report-*", "lab", "masked", "models")


def with_a_folder_of_its_own(settings: Settings) -> Settings:
    """The resolved settings. Without --out, they get runs/export, or runs/export-2 if that is another file's."""
    resolved = steps.resolved(settings)
    if settings.out:
        return resolved
    folders = (resolved.out if number == 1 else f"{resolved.out}-{number}" for number in count(1))
    return replace(
        resolved,
        out=next(folder for folder in folders if _is_free_for(resolved, Path(str(folder)))),
    )


def _is_free_for(settings: Settings, path: Path) -> bool:
    """Whether the folder holds no study, or one of the same files. Those may have been moved or edited since."""
    folder = RunFolder(path)
    if not folder.settings_file.exists():
        return True
    files = load(folder.settings_file).data
    if files == settings.data:
        return True
    remembered = folder.state().get("inputs", {})
    return [remembered.get(file) for file in files] == [
        steps.input_hash(file) for file in settings.data
    ]


def keep_a_copy(folder: RunFolder, settings: Settings, inputs: steps.Hashes) -> Path | None:
    """Copy the folder's finished study, if it was made from other data. The folder must be held.

    Returns the copy, which is a run folder itself, or None if none was needed.
    """
    state, results = folder.state(), folder.published_results()
    if not results or state.get("copied") == state["published"]["results.json"]:
        return None
    checksums = results["run"]["sha256"]
    theirs = [checksum for name, checksum in checksums.items() if name.startswith("input")]
    if theirs == [inputs[file] for file in settings.data]:
        return None

    draft = RunFolder(folder.private / ".partial-earlier")
    shutil.copytree(folder.private, draft.private, ignore=_NOT_KEPT)
    if folder.report.exists():
        shutil.copytree(folder.report, draft.report)
    write_text(draft.settings_file, replace(folder.published_settings(), out=None).to_toml())

    shelves = (folder.private / f"earlier-{number}" for number in count(1))
    shelf = next(shelf for shelf in shelves if not shelf.exists())
    move(draft.root, shelf)
    folder.remember(copied=state["published"]["results.json"])
    return shelf
