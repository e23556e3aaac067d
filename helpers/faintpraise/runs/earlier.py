"""Earlier studies are never lost to a later one.

Last year's export.csv and this year's would both go to runs/export. So another file gets another
folder. Where the folder is the user's own choice, or the file itself has changed, the study that is
there is copied to private/earlier-N first.
"""

import shutil
from dataclasses import replace
from pathlib import Path

from faintpraise.pipeline.inputs import Hashes, input_hash
from faintpraise.plumbing.atomic import move
from faintpraise.runs import steps
from faintpraise.runs.folder import RunFolder
from faintpraise.settings import Settings, load

# Excel holds a file named ~$... beside an open workbook, and lets nobody read it.
_NOT_KEPT = shutil.ignore_patterns(".*", "~$*", "earlier-*", "edited-*", "lab", "masked", "models")


def with_a_folder_of_its_own(settings: Settings) -> Settings:
    """Choose the folder for a run.

    Args:
        settings: As they were given.

    Returns:
        The resolved settings. Without --out they get runs/export, or runs/export-2 if the first is
        another file's.
    """
    resolved = steps.resolved(settings)
    folder = str(resolved.out)
    number = 1
    while not settings.out and _holds_other_files(RunFolder(Path(folder)), settings):
        number += 1
        folder = f"{resolved.out}-{number}"
    return replace(resolved, out=folder)


def _holds_other_files(folder: RunFolder, settings: Settings) -> bool:
    """Files are still the same if they have only been moved, or only been edited."""
    if not folder.settings_file.exists():
        return False
    files = load(folder.settings_file).data
    if files == settings.data:
        return False
    remembered = folder.state().get("inputs", {})
    return list(map(remembered.get, files)) != list(map(input_hash, settings.data))


def keep_a_copy(folder: RunFolder, settings: Settings, inputs: Hashes) -> None:
    """Copy the folder's finished study if it was made from other data, and say where to.

    Args:
        folder: It must be held. The copy is a run folder itself, inside it.
        settings: Those of the study that is about to be run.
        inputs: The hashes of that study's files.
    """
    state = folder.state()
    results = folder.published_results()
    if not results or state.get("copied") == state["published"]["results.json"]:
        return
    checksums = results["run"]["sha256"]
    theirs = [checksums[name] for name in checksums if name.startswith("input")]
    if theirs == [inputs[file] for file in settings.data]:
        return

    draft = RunFolder(folder.private / ".partial-earlier")
    shutil.copytree(folder.private, draft.private, ignore=_NOT_KEPT)
    if folder.report.exists():
        shutil.copytree(folder.report, draft.report)
    draft.write_settings(folder.published_settings())

    copy = folder.unused("earlier")
    move(draft.root, copy)
    folder.remember(copied=state["published"]["results.json"])
    print(f"Note: This folder held a study of other data, which is kept in {copy}", flush=True)
