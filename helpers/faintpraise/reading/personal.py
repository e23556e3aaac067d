"""What must stay out of the report: columns that hold people or free text, and labels and headings that hold a name.

A column is judged by its values alone. Its heading neither excuses nor condemns it.
"""

import re
from collections.abc import Collection, Iterable
from itertools import groupby
from statistics import fmean, median

import pandas as pd

from faintpraise.errors import InputError
from faintpraise.masking import groups, lexicon
from faintpraise.masking.vocabulary import Kind, kind
from faintpraise.plumbing.wordlists import sections
from faintpraise.reading.values import NUMBER, refuse
from faintpraise.settings import Settings

WITHHELD = "withheld column"
_MOST_LETTERS, _MOST_WORDS, _MOST_JUDGED = 100, 8, 200
_ID = re.compile(r"(?!.*(?<!\d)(?:19|20)\d\d(?!\d))[^\W\d]{0,12}[-_ ]?\d{3,}\w*")  # Such as A0012, but no year.
_TITLE = re.compile(r"(?<![^\W_])(dr|prof|professor|mr|mrs|ms|mx|miss)[._ ]+([^\W\d_]+)", re.IGNORECASE)
_LISTS = sections("masking/words.txt")
_LABEL_WORDS = groups.LABEL_WORDS | set(_LISTS["labels"])
_WITH_INITIAL = re.compile(r"[A-Z]\.? [A-Z][a-z]{3,}|[A-Z][a-z]{3,}, [A-Z]\.?")


def people_of(rows: pd.DataFrame, settings: Settings) -> pd.DataFrame:
    return rows[["subject", "assessor"] if settings.assessor else ["subject"]]


def held_in(cells: pd.Series, people: pd.DataFrame) -> str:
    """What makes a column personal: "names", "ids" or "free text", or else nothing. `people` has its rows' ids."""
    values = [value for value in cells.dropna().unique() if value]
    numeric = all(map(NUMBER.fullmatch, values))
    if numeric and not (values and all(map(str.isdecimal, values))):
        return ""
    if median(value.count(" ") for value in values) >= _MOST_WORDS:
        return "free text"
    if fmean(map(_is_like_a_name, values[:_MOST_JUDGED])) > 0.5:
        return "names"
    if not numeric and len(values) > 10 and fmean(bool(_ID.fullmatch(value)) for value in values) > 0.8:
        return "ids"
    if len(values) <= 4:
        return ""
    known = cells[cells.isin(values)]
    ids = people.loc[known.index]
    one_persons = ids.where(ids != "").groupby(known).transform("nunique") == 1
    return "ids" if one_persons.mean().max() > 0.9 else ""


def require_labels(levels: pd.Series, what: str, people: pd.DataFrame, private: Collection[str], most: int) -> None:
    """Stop unless a column's levels can be published. `private` holds the study's comments, names and ids."""
    labels = levels.dropna().unique()
    remedy = "If they are places, rename them with --recode, ending each with a word such as 'site'."
    if held := "ids, numbers or free text" if len(labels) > most else held_in(levels, people):
        raise InputError(
            f"{what} has {len(labels):,} levels and looks like {held}, which would appear in the report. Choose a "
            f"column of at most {most} categories that people share. {remedy}"
        )
    misplaced = levels.isin([label for label in labels if is_private(label, private)])
    refuse(misplaced, f"{what} holds a comment, name or id", f"Check whether cells have shifted. {remedy}")


def is_private(label: str, private: Collection[str]) -> bool:
    """Whether one label is a comment, a full name or an id. A year can equal someone's id by chance."""
    is_id = len(label) > 3 and label in private and not NUMBER.fullmatch(label)
    return is_id or len(label) > _MOST_LETTERS or _has_title(label) or holds_a_full_name(without_places(label))


def holds_a_full_name(text: str) -> bool:
    """Two words in a row that are not ordinary ones: a common name among them, or else two that no list holds."""
    for run in _runs(text):
        is_common = any(_is_listed(word) and kind(word) is Kind.NAME for word in run)
        unlisted = [word for word in run if len(word) > 3 and _is_unlisted(word)]
        is_rare = len(unlisted) > 1 and max(map(len, unlisted)) > 5  # Shorter ones are more often abbreviations.
        if len(run) > 1 and (is_common or is_rare):
            return True
    return _has_title(text)


def may_hold_a_name(text: str) -> bool:
    """The strict rule, for what costs little to withhold. A long word that no list holds is enough."""
    words = [word for run in _runs(text) for word in run]
    return _is_like_a_name(text) or any(_is_listed(word) or (len(word) > 4 and _is_unlisted(word)) for word in words)


def without_places(label: str) -> str:
    """Places are named after people. "Jo Ames Hospital" is one, and "Jo Ames, hospital" is not."""

    def unless_a_place(part: re.Match[str]) -> str:
        words = _words(part[0]) or [""]
        is_marked = words[0] in _LISTS["before a place"] or any(word in _LISTS["places"] for word in words)
        return "" if is_marked or " ".join(words) in lexicon.places() else part[0]

    return re.sub(r"[^()/;:,]+", unless_a_place, re.sub(r"\s[-–—]\s", ";", label))


def published(headings: Collection[str]) -> dict[str, str]:
    """What the report calls each unused column."""
    withheld = filter(may_hold_a_name, headings)
    return {name: name for name in headings} | {name: f"{WITHHELD} {n}" for n, name in enumerate(withheld, 1)}


def heading_behind(shown: str, headings: Collection[str]) -> str | None:
    """The unused column that the report gives this name."""
    return next((heading for heading, name in published(headings).items() if name == shown), None)


def in_initials(heading: str) -> str:
    """Enough of a heading for its owner to find it."""
    return re.sub(r"(?<=[^\W\d_])[^\W\d_]+", ".", heading)


def require_headings(headings: Iterable[str]) -> None:
    """Stop at a full name in the heading of a column that has a role, since the report must call it something."""
    for heading in headings:
        is_english = any(map(_is_ordinary, _words(heading)))  # In another language, every word is unlisted.
        if holds_a_full_name(heading) and (is_english or any(map(_is_listed, _words(heading)))):
            raise InputError(
                f"The heading with the initials '{in_initials(heading)}' seems to hold a name, and would appear in "
                "the report. Rename that column in the file."
            )


def _is_like_a_name(value: str) -> bool:
    """Too little to judge one label by, but enough where most of a column's values are so."""
    runs = _runs(without_places(value))
    is_pair = any(sum(len(word) > 3 or kind(word) is Kind.SHARED for word in run) > 1 for run in runs)
    has_initial = _WITH_INITIAL.fullmatch(value) and any(len(run) > 1 for run in runs)
    return bool(is_pair or has_initial or _has_title(value) or any(_is_listed(word) for run in runs for word in run))


def _has_title(text: str) -> bool:
    """As in "Dr. Okonjo", but not "Prof rating" or "Professor II". An e-mail address counts too."""
    for title, word in _TITLE.findall(text):
        is_other = title in ("MR", "MS", "mr", "ms") or len(word) < 4 or _is_ordinary(lexicon.fold(word))
        if not is_other or (title in ("Dr", "Mr", "Mrs", "Ms") and word.istitle()):
            return True
    return bool(re.search(r"\w@\w+\.\w", text))


def _runs(text: str) -> list[list[str]]:
    """Each run of words that are not ordinary ones. A comma does not end one, as in "Ames, Jo"."""
    parts = [groupby(_words(part), _is_ordinary) for part in re.split(r"[()/;:]", text)]
    return [list(run) for part in parts for ordinary, run in part if not ordinary]


def _words(text: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])|['’]s\b", " ", text)
    return re.findall(r"[^\W\d_]+", lexicon.fold(spaced))


def _is_ordinary(word: str) -> bool:
    """A single letter may be an initial."""
    return len(word) > 1 and (word in _LABEL_WORDS or kind(word) is Kind.WORD)


def _is_listed(word: str) -> bool:
    """A name that is no everyday word too."""
    is_rare = len(word) > 3 and kind(word) is not Kind.SHARED and word in lexicon.world_names()
    return (is_rare or kind(word) is Kind.NAME) and not (_is_ordinary(word) or word in _LISTS["particles"])


def _is_unlisted(word: str) -> bool:
    """No word or place that any list holds."""
    return kind(word) is Kind.UNKNOWN and (word in lexicon.world_names() or not lexicon.is_proper(word))
