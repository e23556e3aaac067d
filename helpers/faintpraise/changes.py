"""Changing a run's options in the lab, and the command that would keep the change."""

import os
from collections.abc import Mapping
from dataclasses import asdict, replace
from itertools import count
from pathlib import Path
from typing import Any

from faintpraise.errors import InputError, command_line
from faintpraise.reading.source import recodable
from faintpraise.reading.table import header_key
from faintpraise.reading.where import Condition, conditions
from faintpraise.settings import OPTIONS, Settings, as_texts, flag, load

LAB_START = "FAINTPRAISE_LAB_START"  # The folder in which `faintpraise lab` was started.
ON_STORED_ROWS = {
    "where",
    "adjust",
    "group",
    "reference",
    "recode",
    "intersections",
    "code",
    "ignore",
}
ON_STORED_ROWS |= {"by", "date_order", "decision", "places"}
OF_THE_MODEL = {"model", "folds", "epochs", "seed"}


def combined(settings: Settings, changes: Mapping[str, Any]) -> Settings:
    """Filters, covariates, recodes and places are added to those in force, and other options replace them.

    `adjust=[]` clears the covariates. A COL=VALUE narrows earlier ones on its column, and comparisons all hold.
    """
    start = Path(os.environ.get(LAB_START, Path.cwd()))
    beside_notebook = any(Path(str(value)).is_file() for value in changes.values())
    new = settings.changed(changes, Path.cwd() if beside_notebook else start)
    if not new.group:
        raise InputError("Give at least one group column.")
    narrowed = set(map(_equated, new.where)) - {None}
    where = tuple(
        dict.fromkeys(
            [*(old for old in settings.where if _equated(old) not in narrowed), *new.where]
        )
    )
    adjust = (
        tuple({header_key(name): name for name in (*settings.adjust, *new.adjust)}.values())
        if new.adjust
        else ()
    )
    columns = set(map(header_key, recodable(replace(new, adjust=adjust))))
    kept = [old for old in settings.recode if header_key(old.partition(":")[0]) in columns]
    recode = tuple(dict.fromkeys([*kept, *new.recode] if "recode" in changes else kept))
    places = tuple(dict.fromkeys([*settings.places, *new.places]))
    return replace(new, where=where, adjust=adjust, recode=recode, places=places)


def selected_by(settings: Settings) -> list[str]:
    return sorted(conditions(settings.where))


def command(settings: Settings, *, filtered: bool = False) -> str:
    """A study of other rows than its run's gets a new folder, so that it never replaces the run's report."""
    stored = Path(settings.out or "", "private", "study.toml")
    if stored.is_file() and (filtered or load(stored).where != settings.where):
        settings = replace(settings, out=unused_folder(str(settings.out)))
    words = ["faintpraise", "run", *settings.data]
    for name, value in asdict(settings).items():
        if name == "intersections" and not value:
            words.append("--no-intersections")
        elif value is True and not OPTIONS[name].default:
            words.append(flag(name))
        elif name != "data" and value != OPTIONS[name].default:
            words += [f"{flag(name)}={item}" for item in as_texts(value)]
    return command_line(words)


def unused_folder(beside: str) -> str:
    folders = (f"{beside}-{number}" for number in count(2))
    return next(folder for folder in folders if not os.path.exists(folder))


def _equated(option: str) -> str | None:
    """The column of a COL=VALUE."""
    condition = Condition.parse(option)
    return header_key(condition.column) if condition.sign == "=" else None
