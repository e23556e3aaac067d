"""Writes that either finish or leave the old file alone, and the reads that go with them."""

import filecmp
import json
import math
import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from faintpraise.errors import RunError

_TRIES = 10
_SECONDS_BETWEEN = 0.2
# Where a spreadsheet would take text for a formula.
_FORMULA = r"(?=\s*[-=+@])"


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Write a draft, which takes a file's place only if the block succeeds.

    Args:
        target: The file. Its owner alone can read it. If the draft is the same, it is not touched.

    Yields:
        The path to write to.

    Raises:
        RunError: Another program holds the file open.
    """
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
    """Rename a file or folder, with patience.

    Windows will not rename what is open: briefly in a virus scanner, or for good in Word or Excel.

    Args:
        source: What to rename.
        target: Its new path.
        in_use: What to ask the user to close, if that is not the target.

    Raises:
        RunError: It is still held after two seconds.
    """
    for _ in range(_TRIES):
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(_SECONDS_BETWEEN)
    raise RunError(
        f"'{in_use or target}' cannot be replaced. Close it, or any file in it, and run the "
        "command again."
    )


def write_text(target: Path, text: str) -> None:
    """Replace a file, whole or not at all.

    Args:
        target: The file. Its folder is made if need be.
        text: What to write, as UTF-8.
    """
    with replacing(target) as draft:
        draft.write_text(text, "utf-8")


def write_json(target: Path, value: Any) -> None:
    """Replace a file with JSON that any program can read, which has no NaN.

    Args:
        target: The file.
        value: Anything that `plain` takes.
    """
    write_text(target, json.dumps(plain(value), indent=1, ensure_ascii=False) + "\n")


def read_json(source: Path) -> Any:
    """Read JSON as UTF-8, whatever the system's own encoding.

    Args:
        source: A file that `write_json` wrote.

    Returns:
        Its value.
    """
    return json.loads(source.read_text("utf-8"))


def plain(value: Any) -> Any:
    """Put a value in JSON's own types.

    Args:
        value: Dicts, lists and tuples, which may hold numpy's numbers and arrays.

    Returns:
        The same, with text for keys, and None for a number that is undefined or infinite.
    """
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, dict):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(plain, value))
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return value


def write_csv(target: Path, table: Any) -> None:
    """Replace a file with CSV that is safe to open in a spreadsheet.

    Args:
        target: The file.
        table: A DataFrame. Text that would be run as a formula gets a leading apostrophe.
    """
    with replacing(target) as draft:
        table.map(_inert).rename(columns=_inert).to_csv(draft, index=False, encoding="utf-8-sig")


def _inert(cell: Any) -> Any:
    if isinstance(cell, str) and re.match(_FORMULA, cell):
        return f"'{cell}"
    return cell


def read_csv(source: Path, text: list[str]) -> Any:
    """Read what `write_csv` wrote.

    Args:
        source: The file.
        text: The columns that stay text, even where they look like numbers.

    Returns:
        A DataFrame, without the apostrophes. Only an empty cell is missing.
    """
    import pandas as pd

    types = dict.fromkeys(text, str)
    table = pd.read_csv(source, dtype=types, keep_default_na=False, na_values="")
    return table.replace(f"^'{_FORMULA}", "", regex=True)
