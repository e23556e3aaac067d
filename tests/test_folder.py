"""The run folder where Windows, Word or a cloud drive has a say in it."""

import os
from pathlib import Path

import pytest

from faintpraise.errors import RunError
from faintpraise.plumbing import atomic
from faintpraise.runs.folder import RunFolder


@pytest.fixture
def in_use(monkeypatch):
    """For each path, how many more renames it stops.

    Windows will not rename an open file, its folder, or onto it.
    """
    left, replace = {}, Path.replace

    def refusing(source, target):
        for path in left:
            if left[path] and (path == target or path.is_relative_to(source)):
                left[path] -= 1
                raise PermissionError(13, "Access is denied")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", refusing)
    monkeypatch.setattr(Path, "rename", refusing)
    monkeypatch.setattr(atomic, "_SECONDS_BETWEEN", 0)
    return left


def publish(folder, text):
    step = folder.private / "steps" / f"06-{text}"
    with folder.held():
        with folder.writing(step) as draft:
            atomic.write_text(draft / "report.docx", text)
            atomic.write_text(draft / "lists/predictions.csv", text)
        folder.publish(step, {})


@pytest.fixture
def folder(tmp_path):
    publish(RunFolder(tmp_path / "run"), "old")
    return RunFolder(tmp_path / "run")


@pytest.mark.parametrize(
    ("file", "named"),
    [("report/report.docx", "report"), ("private/predictions.csv", "predictions.csv")],
)
def test_an_open_file_stops_only_a_run_that_changes_it_and_is_named(folder, in_use, file, named):
    in_use[folder.root / file] = 1000
    publish(folder, "old")
    with pytest.raises(RunError, match=f"{named}' cannot be replaced. Close it"):
        publish(folder, "new")
    assert (folder.root / file).read_text() == "old"

    in_use[folder.root / file] = 3  # As a virus scanner holds it.
    publish(folder, "new")
    assert (folder.root / file).read_text() == "new"
    assert not list(folder.root.rglob(".partial-*"))


def test_the_report_is_not_drafted_where_it_would_inherit_private_permissions(folder, monkeypatch):
    sources, replace = {}, os.replace
    monkeypatch.setattr(
        os, "replace", lambda source, target: replace(sources.setdefault(target, source), target)
    )
    publish(folder, "new")
    assert Path(sources[folder.report]).parent == folder.root


@pytest.mark.parametrize(
    ("place", "system", "said"),
    [
        (
            "C:/Users/a/OneDrive - A University/runs",
            "win32",
            "in OneDrive, which uploads the comments",
        ),
        (
            "/Users/a/Library/Mobile Documents/com~apple~CloudDocs/runs",
            "darwin",
            "uploads the comments",
        ),
        ("/home/a/Dropbox/runs", "linux", "in Dropbox"),
        ("C:/" + "long/" * 30, "win32", "Give a shorter --out"),
        ("/" + "long/" * 30 + "runs", "linux", ""),
        ("C:/Users/a/Documents/runs", "win32", ""),
    ],
)
def test_a_folder_that_is_uploaded_or_too_deep_gets_a_note(monkeypatch, place, system, said):
    with monkeypatch.context() as patch:
        patch.setattr("sys.platform", system)
        cautions = list(RunFolder(Path(place)).cautions())
    assert [said in caution for caution in cautions] == ([True] if said else [])
