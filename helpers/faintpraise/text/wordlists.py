"""Read the word lists and tables that ship with the package."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def sections(resource: str) -> dict[str, list[str]]:
    """Read a file of `[section]` headings over entries that commas or line breaks separate.

    Args:
        resource: Its path within the package, such as "themes/words.txt". A line that starts with
            # is a comment.

    Returns:
        Each section's entries, in the file's order. Callers share them, and must not change them.
    """
    lists: dict[str, list[str]] = {}
    for line in files("faintpraise").joinpath(resource).read_text("utf-8").splitlines():
        if line.startswith("["):
            entries = lists.setdefault(line.strip("[] "), [])
        elif line and not line.startswith("#"):
            entries += filter(None, map(str.strip, line.split(",")))
    return lists


def tables(resource: str) -> dict[str, Any]:
    """Read one of the package's TOML files.

    Args:
        resource: Its path within the package, such as "reading/spellings.toml".

    Returns:
        Its tables and lists, by name.
    """
    return tomllib.loads(files("faintpraise").joinpath(resource).read_text("utf-8"))


@cache
def valences() -> dict[str, float]:
    """The words of VADER (Hutto and Gilbert 2014, MIT), with their human ratings from -4 to 4."""
    text = files("vaderSentiment").joinpath("vader_lexicon.txt").read_text("utf-8")
    # Its other lines are emoticons and abbreviations.
    rated = re.findall(r"(?m)^([a-z]{3,})\t(\S+)", text)
    return {word: float(rating) for word, rating in rated}
