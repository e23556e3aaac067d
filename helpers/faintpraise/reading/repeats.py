"""Rows that are not separate evaluations: exact duplicates, and one row per question."""

import re

import pandas as pd

from faintpraise.errors import InputError
from faintpraise.reading.table import Table
from faintpraise.reading.values import DATE

_QUESTION = re.compile(
    r"question|competenc|criteri|dimension|domain|milestone|variable|attribute|aspect"
    r"|\b(?:items?|skills?|measure|metric|epa|category|field|prompt|q|qid)\b"
)
_OCCASION = re.compile(
    r"rotation|semester|quarter|clerkship|placement|encounter|instance|occasion|timestamp"
    r"|\b(?:date|time|day|week|month|year|term|block|period|cycle|round|wave|shift|session|visit|event|course)s?\b"
)


def duplicates(equal: pd.Series, comments: pd.Series, has_subjects: bool, policy: str) -> pd.Series:
    """Which of the rows that `equal` an earlier one in every column are copies.

    Without subjects, two people can both be given "Good job" and a 3. Then `auto` drops only long comments, and only
    where they are rare enough to be accidents.
    """
    repeated = equal & (policy != "keep")
    if policy == "auto" and not has_subjects:
        long = comments.str.count(" ") >= 7
        return repeated & long & (repeated.mean() < 0.1)
    return repeated


def forms(table: Table, identity: pd.DataFrame, used: set[int | None], policy: str) -> tuple[pd.Series, str] | None:
    """Where the file has one row per question: a number for each row's evaluation, and the question column's name.

    Most rows then repeat their people and comment, and one column of a few values never repeats within such a set of
    rows. The same comment given every month looks just the same, so the column must say which it is.
    """
    if policy == "keep" or len(identity) < 4 or identity.duplicated(keep=False).mean() < 0.6:
        return None
    cells = table.cells.loc[identity.index]
    kinds = {place: _kind(" ".join(title), cells[place]) for place, title in enumerate(table.titles())}
    occasions = [place for place, kind in kinds.items() if kind == "occasion"]
    candidates = [place for place in kinds if place not in used and place not in occasions]
    candidates.sort(key=lambda place: kinds[place] != "question")
    # A time stamp can differ between the rows of one evaluation, so occasions only split sets that need it.
    for sets in (_sets(identity), _sets(identity.join(cells[occasions]))):
        for place in candidates:
            name, certain = table.names[place], kinds[place] == "question"
            if not _tells_apart(cells[place], sets):
                continue
            if not certain and any(_tells_apart(cells[occasion], sets) for occasion in occasions):
                break
            if not certain and policy != "drop":
                raise InputError(
                    f"Most comments are repeated for each value of '{name}'. If those rows are separate evaluations, "
                    "give --duplicates keep. If they are the questions of one evaluation, give --duplicates drop to "
                    f'use the mean of its ratings, or --where "{name}=VALUE" to use one.'
                )
            return sets.groupby([sets, sets.groupby([sets, cells[place]]).cumcount()]).ngroup(), name
    return None


def _sets(identity: pd.DataFrame) -> pd.Series:
    return identity.groupby(list(identity), dropna=False, sort=False).ngroup()


def _tells_apart(cells: pd.Series, sets: pd.Series) -> bool:
    """Whether most sets of rows hold most of a column's few values, each once."""
    if not 2 <= cells.nunique() <= min(100, len(sets) / 2):
        return False
    sizes, asked = sets.groupby(sets).transform("size"), cells.groupby(sets).transform("nunique")
    return bool(((asked > 1) & (2 * asked > cells.nunique()) & (asked == sizes)).mean() > 0.6)


def _kind(title: str, cells: pd.Series) -> str:
    """What a column holds, by its title or its values: "question", "occasion", or "" where neither says."""
    words = " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", title)).lower()
    values = [value for value in cells.unique()[:100] if value]
    if values and all(map(DATE.fullmatch, values)):
        return "occasion"
    if _QUESTION.search(words):
        return "question"
    if _OCCASION.search(words):
        return "occasion"
    asks = any(re.search(r"\?$|^overall\b|^q\d+$", value, re.IGNORECASE) for value in values)
    return "question" if asks else ""
