"""Writes that either finish or leave the old file alone."""

import filecmp
import json
import math
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from faintpraise.errors import RunError

_TRIES, _SECONDS_BETWEEN = 10, 0.2


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield a path to write to. It replaces `target`, readable by its owner alone, only if the block succeeds."""
    target.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    draft = target.with_name(f".partial-{os.getpid()}-{target.name}")
    try:
        yield draft
        draft.chmod(0o600)
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        filecmp.clear_cache()
        if not (target.is_file() and filecmp.cmp(draft, target, shallow=False)):
            move(draft, target)
    finally:
        draft.unlink(missing_ok=True)


def move(source: Path, target: Path, in_use: Path | None = None) -> None:
    """Windows will not rename what is open: briefly in a virus scanner, or for good in Word or Excel."""
    for _ in range(_TRIES):
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(_SECONDS_BETWEEN)
    raise RunError(
        f"'{in_use or target}' cannot be replaced. Close it, or any file in it, and run the command again."
    )


def write_text(target: Path, text: str) -> None:
    with replacing(target) as path:
        path.write_text(text, "utf-8")


def write_json(target: Path, value: Any) -> None:
    write_text(
        target, json.dumps(plain(value), indent=1, allow_nan=False, ensure_ascii=False) + "\n"
    )


def read_json(source: Path) -> Any:
    return json.loads(source.read_text("utf-8"))


def plain(value: Any) -> Any:
    """The value in JSON's own types, with None for what is undefined."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, dict):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def write_csv(target: Path, table: Any) -> None:
    """A DataFrame as CSV for a spreadsheet. Text that would be run as a formula gets a leading apostrophe."""

    def inert(cell: Any) -> Any:
        return (
            f"'{cell}"
            if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
            else cell
        )

    with replacing(target) as path:
        table.map(inert).rename(columns=inert).to_csv(path, index=False, encoding="utf-8-sig")


def read_csv(source: Path, text: list[str]) -> Any:
    """What `write_csv` wrote. The columns named in `text` stay text."""
    import pandas as pd

    table = pd.read_csv(
        source, dtype=dict.fromkeys(text, str), keep_default_na=False, na_values=[""]
    )
    return table.replace(r"^'(?=\s*[-=+@])", "", regex=True)
