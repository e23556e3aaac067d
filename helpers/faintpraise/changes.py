"""Changing a run's options in the lab, and the command that would keep the change."""

import os
from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from faintpraise.errors import InputError, command_line, flag
from faintpraise.reading import where
from faintpraise.reading.levels import called
from faintpraise.reading.roles import recodable
from faintpraise.reading.values import header_key
from faintpraise.settings import OPTIONS, Settings, as_texts, load

LAB_START = "FAINTPRAISE_LAB_START"  # The folder in which `faintpraise lab` was started.
# The options that can be changed without the file, and those that need a new model.
ON_STORED_ROWS = {
    "where",
    "adjust",
    "group",
    "reference",
    "recode",
    "intersections",
    "code",
    "ignore",
    "by",
    "date_order",
    "decision",
    "places",
}
OF_THE_MODEL = {"model", "folds", "epochs", "seed"}


def combined(settings: Settings, changes: Mapping[str, Any]) -> Settings:
    """Apply changes to the options in force.

    Filters, covariates, recodes and places are added to those in force, and other options replace
    theirs. `adjust=[]` clears the covariates. A COL=VALUE narrows earlier ones on its column, and
    comparisons all hold.

    Args:
        settings: The options in force.
        changes: New values, by option. A file is looked for beside the notebook, and then where
            the lab was started.

    Returns:
        The new settings, without the recodes of columns that have lost their role.

    Raises:
        InputError: A change is not valid, or leaves no group.
    """
    folder = os.environ.get(LAB_START, "")
    if any(os.path.isfile(str(value)) for value in changes.values()):
        folder = ""
    new = settings.changed(changes, Path(folder))
    if not new.group:
        raise InputError("Give at least one group column.")

    if new.adjust:
        covariates = {header_key(name): name for name in settings.adjust + new.adjust}
        new = replace(new, adjust=tuple(covariates.values()))

    narrowed = set(map(_equated, new.where)) - {None}
    filters = [old for old in settings.where if _equated(old) not in narrowed]

    columns = recodable(new)
    recodes = [old for old in settings.recode if called(old.partition(":")[0], columns)]
    if "recode" in changes:
        recodes += new.recode

    return replace(
        new,
        where=_each_once(*filters, *new.where),
        recode=_each_once(*recodes),
        places=_each_once(*settings.places, *new.places),
    )


def selected_by(settings: Settings) -> list[str]:
    """Say what chose the rows, without the values, which could be names.

    Args:
        settings: The options.

    Returns:
        The columns that --where names, sorted.
    """
    return sorted(where.conditions(settings.where))


def command(settings: Settings, *, filtered: bool = False) -> str:
    """Write the command that runs a study.

    A study of other rows than its run's gets a new folder, so that it never replaces the report.

    Args:
        settings: The study's options.
        filtered: Whether its rows were narrowed in a way that the settings do not show.

    Returns:
        The command, quoted for this platform's shell.
    """
    stored = Path(settings.out or "", "private", "study.toml")
    if stored.is_file() and (filtered or load(stored).where != settings.where):
        settings = replace(settings, out=unused_folder(str(settings.out)))

    words = ["faintpraise", "run", *settings.data]
    for name, value in asdict(settings).items():
        if name == "data" or value == OPTIONS[name].default:
            continue
        if isinstance(value, bool):
            words.append(flag(name if value else f"no_{name}"))
        else:
            words += [f"{flag(name)}={item}" for item in as_texts(value)]
    return command_line(words)


def unused_folder(beside: str) -> str:
    """Name a folder for a run that must not replace another.

    Args:
        beside: The other run's folder.

    Returns:
        The first of FOLDER-2, FOLDER-3 and so on that does not exist.
    """
    number = 2
    while os.path.exists(f"{beside}-{number}"):
        number += 1
    return f"{beside}-{number}"


def _each_once(*options: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(options))


def _equated(option: str) -> str | None:
    """The column of a COL=VALUE."""
    column, sign, _ = where.parse(option)
    return header_key(column) if sign == "=" else None
