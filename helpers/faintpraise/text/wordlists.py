"""Read the word lists that ship with the package."""

from functools import cache
from importlib.resources import files


@cache
def sections(resource: str) -> dict[str, list[str]]:
    """A file of `[section]` headings over comma-separated entries. Lines that start with # are comments."""
    lists: dict[str, list[str]] = {}
    for line in files("faintpraise").joinpath(resource).read_text("utf-8").splitlines():
        if line.startswith("["):
            entries = lists.setdefault(line.strip("[] "), [])
        elif line and not line.startswith("#"):
            entries.extend(entry.strip() for entry in line.split(",") if entry.strip())
    return lists


@cache
def valences() -> dict[str, float]:
    """The words of VADER (Hutto and Gilbert 2014, MIT), with their human ratings from -4 to 4."""
    lines = files("vaderSentiment").joinpath("vader_lexicon.txt").read_text("utf-8").splitlines()
    rows = (line.split("\t") for line in lines if line)
    return {
        row[0]: float(row[1])
        for row in rows
        if row[0].isalpha() and row[0].islower() and len(row[0]) > 2
    }
