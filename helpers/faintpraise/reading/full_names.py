"""Whether a whole label or heading reads as a person: "Ada Okonjo", "J. Okonjo" or "Dr. Zq".

`naming.py` judges each word. These rules judge runs of words that are not ordinary ones. From the
one that is quickest to say yes, they are `may_hold_a_name`, `is_like_a_name` and
`holds_a_full_name`.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, groupby

from faintpraise.masking import lexicon
from faintpraise.masking.lists import WORDS
from faintpraise.masking.vocabulary import Kind, kind
from faintpraise.reading.naming import LABEL_WORDS, is_listed

ADDRESS = r"\w@\w+\.\w"
_TITLE = r"(?i)(?<![^\W_])(dr|prof|professor|mr|mrs|ms|mx|miss)[._ ]+([^\W\d_]+)"
_WITH_INITIAL = r"[A-Z]\.? [A-Z][a-z]{3,}|[A-Z][a-z]{3,}, [A-Z]\.?"


def may_hold_a_name(text: str) -> bool:
    """Apply the strict rule, for what costs little to withhold.

    Args:
        text: A label or a heading.

    Returns:
        Whether it is like a name, or has one word that is a listed name, or long and in no list.
    """
    return is_like_a_name(text) or any(
        _is_a_known_name(word) or (len(word) > 4 and _is_unknown(word))
        for word in chain(*_runs(text))
    )


def is_like_a_name(label: str) -> bool:
    """Apply a rule that is too weak for one label, but enough where most of a column is so.

    Args:
        label: One value of a column.

    Returns:
        Whether it has, outside the name of a place, a listed name, two words that could be names,
        one with an initial, or a title.
    """
    for run in _runs(without_places(label)):
        possible = [word for word in run if len(word) > 3 or kind(word) is Kind.SHARED]
        has_initial = len(run) > 1 and re.fullmatch(_WITH_INITIAL, label)
        if len(possible) > 1 or has_initial or any(map(_is_a_known_name, run)):
            return True
    return has_title(label)


def holds_a_full_name(text: str) -> bool:
    """Apply the rule that is sure enough to condemn one label.

    Args:
        text: A label or a heading.

    Returns:
        Whether it has a title, or two words in a row that are not ordinary ones: a common name
        among them, or else two that no list holds.
    """
    for run in _runs(text):
        is_common = any(kind(word) is Kind.NAME and _is_a_known_name(word) for word in run)
        # Short words are more often abbreviations.
        lengths = [len(word) for word in run if len(word) > 3 and _is_unknown(word)]
        if (is_common and len(run) > 1) or (len(lengths) > 1 and max(lengths) > 5):
            return True
    return has_title(text)


def has_title(text: str) -> bool:
    """Look for a title before a name, or for an e-mail address.

    Args:
        text: A label or a heading.

    Returns:
        True for "Dr. Okonjo", but not for "Prof rating", "Professor II" or "MS Biochem".
    """
    for title, word in re.findall(_TITLE, text):
        if title in ("Dr", "Mr", "Mrs", "Ms") and word.istitle():
            return True
        may_be_initials = title in ("MR", "MS", "mr", "ms")
        if not may_be_initials and len(word) > 3 and not _is_ordinary(lexicon.fold(word)):
            return True
    return bool(re.search(ADDRESS, text))


def is_own_name(label: str, names: Iterable[object]) -> bool:
    """Compare a label with the people of its row.

    Args:
        label: Such as "Okonjo" or "aokonjo".
        names: The row's names and ids, such as "Ada Okonjo".

    Returns:
        Whether the label is made of one of them.
    """
    words = " ".join(_words(label))
    parts = chain(*_runs(" ".join(map(str, names))))
    return any(len(part) > 3 and part in words for part in parts)


def without_places(label: str) -> str:
    """Take out the names of places, since many are called after people.

    Args:
        label: "Jo Ames Hospital" is a place, and "Jo Ames, hospital" is a person and a place.

    Returns:
        The other parts of the label, for the rules to judge.
    """

    def unless_a_place(part: re.Match[str]) -> str:
        words = _words(part[0])
        is_marked = WORDS["places"] & set(words) or WORDS["before a place"] & set(words[:1])
        return "" if is_marked or " ".join(words) in lexicon.places() else part[0]

    return re.sub(r"[^()/;:,]+", unless_a_place, re.sub(r"\s[-–—]\s", ";", label))


def _runs(text: str) -> Iterator[list[str]]:
    """Each run of words that are not ordinary ones. A comma does not end one, as in "Ames, Jo"."""
    for part in re.split(r"[()/;:]", text):
        for is_ordinary, run in groupby(_words(part), _is_ordinary):
            if not is_ordinary:
                yield list(run)


def _words(text: str) -> list[str]:
    """The words without capitals or accents. "JoAmes's" is "jo" and "ames"."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])|['’]s\b", " ", text)
    return re.findall(r"[^\W\d_]+", lexicon.fold(spaced))


def _is_ordinary(word: str) -> bool:
    """A single letter may be an initial."""
    return len(word) > 1 and (word in LABEL_WORDS or kind(word) is Kind.WORD)


def _is_a_known_name(word: str) -> bool:
    """Whether a word of a run is a name, and no everyday word too."""
    is_rare_name = is_listed(word) and kind(word) is not Kind.SHARED
    return (kind(word) is Kind.NAME or is_rare_name) and word not in WORDS["particles"]


def _is_unknown(word: str) -> bool:
    """Whether no list holds it as a word or a place."""
    is_a_place = lexicon.is_proper(word) and word not in lexicon.world_names()
    return kind(word) is Kind.UNKNOWN and not is_a_place
