"""Turn what callers pass into lists of strings, and strings into words."""

import re
from collections.abc import Iterable
from typing import Any

from faintpraise.errors import InputError

_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")


def as_texts(values: Iterable[Any], label: str = "texts") -> list[str]:
    """One string per entry. Missing entries are empty, and an entry that is a list is joined with spaces."""
    import pandas as pd

    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise InputError(
            f"`{label}` must be a list with one entry per comment. Put a single one in brackets."
        )
    return [
        " ".join(as_texts(value))
        if isinstance(value, list | tuple | set)
        else ""
        if pd.isna(value)
        else str(value)
        for value in values
    ]


def words(text: str) -> list[str]:
    """Lower-case words. Hyphens and slashes separate words; apostrophes do not."""
    return _WORD.findall(text.lower().replace("’", "'"))
