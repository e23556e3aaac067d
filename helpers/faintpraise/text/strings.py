"""Turn what callers pass into lists of strings, and strings into words."""

import re
from collections.abc import Iterable
from typing import Any

from faintpraise.errors import InputError


def as_texts(values: Iterable[Any], label: str = "texts") -> list[str]:
    """Accept a list, a Series or the like, with one entry per comment.

    Args:
        values: The entries. One that is itself a list is joined with spaces.
        label: The argument's name, for the error.

    Returns:
        A string for each entry, which is empty where the entry is missing.

    Raises:
        InputError: If `values` is a single text or number.
    """
    import pandas as pd

    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise InputError(
            f"`{label}` must be a list with one entry per comment. Put a single one in brackets."
        )

    texts = []
    for value in values:
        if isinstance(value, list | tuple | set):
            value = " ".join(as_texts(value))
        texts.append("" if pd.isna(value) else str(value))
    return texts


def words(text: str) -> list[str]:
    """Split a text into words. Hyphens and slashes separate words, and apostrophes do not.

    Args:
        text: Such as "Didn't follow-up".

    Returns:
        Its words in lower case: "didn't", "follow" and "up".
    """
    return re.findall(r"[^\W_]+(?:'[^\W_]+)*", text.lower().replace("’", "'"))
