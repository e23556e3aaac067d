"""What kind of word this is, judged without looking at the user's file."""

import re
from collections.abc import Iterator
from enum import Enum
from functools import lru_cache
from string import ascii_lowercase

from faintpraise.masking.gender import NEUTRAL_WORDS
from faintpraise.masking.lexicon import common_names, fold, is_proper, lemma, tag, world_names
from faintpraise.masking.lists import WORDS, fits

FUNCTION_WORDS = WORDS["function words"]
CLINICAL = WORDS["terms and abbreviations"] | WORDS["drugs"]
_EVERYDAY_NAMES = WORDS["words that are names"]
_SHARED = _EVERYDAY_NAMES | WORDS["names that are words"]
_PLAIN = FUNCTION_WORDS | CLINICAL | NEUTRAL_WORDS | WORDS["ordinary"]
LISTED_WORDS = _PLAIN | _SHARED

_CLINICAL_BEGINNING = "({clinical beginnings}).*"
_CLINICAL_ENDING = ".*({clinical endings})"
_CONTRACTED = r"(?:n't|'(?:s|d|ll|m|re|ve)|(?<=s)')$"
# Below this many letters, the dictionary's obscure words collide with too many names.
_SHORT = 5
_LONG = 9
# The lengths of a misspelling. Shorter names are too often one letter from a word.
_MISSPELT = range(6, 25)


class Kind(Enum):
    """What the word lists make of a word."""

    WORD = "an ordinary or clinical word: differential"
    SHARED = "a word, and often a name: grace, walker"
    RARE = "in the dictionary, but short and obscure, or better known with a capital: obi, berlin"
    EPONYM = "a name that medicine uses for a thing: foley"
    NAME = "a common name: jessica, smith"
    UNKNOWN = "on no list: oluwaseun, and most misspellings"


NOT_WORDS = (Kind.NAME, Kind.UNKNOWN)
# Neither a common word nor a known name.
UNPLACED = (Kind.RARE, Kind.UNKNOWN)


@lru_cache(maxsize=200_000)
def kind(key: str) -> Kind:
    """Look a word up. Our own lists come before the public ones.

    Args:
        key: The word, without capitals or accents.

    Returns:
        Its kind. A number counts as a word.
    """
    if key in _SHARED:
        return Kind.SHARED
    if not key or key in _PLAIN or key[0].isdigit():
        return Kind.WORD
    if key in WORDS["eponyms"]:
        return Kind.EPONYM
    if key in common_names():
        return Kind.NAME
    if _is_common(key) or _is_derived(key):
        return Kind.WORD
    if not lemma(key):
        return Kind.UNKNOWN
    return Kind.SHARED if key in world_names() else Kind.RARE


def may_be_shown(phrase: str) -> bool:
    """Masking can miss a name, so the report holds only words that are known to be ordinary.

    Args:
        phrase: One or more words of a masked comment, with any hyphens and apostrophes.

    Returns:
        Whether each is in lower case, is known English or clinical, and is not mainly a name.
        "patient's" and "well-organized" may be shown, and "smith's" and "okonjo" may not.
    """
    keys: list[str] = []
    for word in phrase.replace("’", "'").split():
        if word not in WORDS["irregular contractions"]:
            keys += re.sub(_CONTRACTED, "", word).split("-")
    return phrase == phrase.lower() and all(_is_ordinary(fold(key)) for key in keys)


def looks_clinical(key: str) -> bool:
    """Recognise "tofacitinib" by its form.

    Args:
        key: A word that no list holds, without capitals or accents.

    Returns:
        Whether it is built like a drug or a medical term, and is no known name.
    """
    is_built_so = fits(key, _CLINICAL_BEGINNING) or fits(key, _CLINICAL_ENDING)
    return is_built_so and len(key) > _SHORT and key not in world_names()


@lru_cache(maxsize=50_000)
def looks_like_name(key: str) -> bool:
    """Recognise "oluwaseun" by its form.

    Args:
        key: A word, without capitals or accents.

    Returns:
        Whether no list holds it, and it is unlike English, medicine, an abbreviation and a slip.
    """
    if len(key) <= _SHORT or not key.isalpha() or kind(key) is not Kind.UNKNOWN:
        return False
    return not (
        fits(key, ".*({english endings})")
        or looks_clinical(key)
        or is_misspelling(key)
        or _lost_its_space(key)
    )


@lru_cache(maxsize=50_000)
def is_misspelling(key: str) -> bool:
    """Recognise "excelent" and "soooo good".

    Args:
        key: A word that no list holds, without capitals or accents.

    Returns:
        Whether it is drawn out, or one slip of the finger from a common word, and is no known name.
    """
    if len(key) not in _MISSPELT or is_proper(key):
        return False
    if re.search(r"([a-z])\1\1", key):
        return True
    # A short name may be one letter from an obscure word by chance, so only common words count.
    is_known = lemma if len(key) >= _LONG else tag
    return any(
        (is_known(near) or near in CLINICAL) and kind(near) is Kind.WORD
        for near in one_slip_from(key)
    )


def _is_ordinary(key: str) -> bool:
    if not key[:1].isalpha():
        return False
    # Light has criteria, and "light" is a word all the same.
    if kind(key) is Kind.EPONYM:
        return key not in world_names() and bool(tag(key))
    return key in _EVERYDAY_NAMES or kind(key) is Kind.WORD


def _is_common(key: str) -> bool:
    """Whether the dictionary has a word, and not merely as a name or a curiosity."""
    root = lemma(key)
    if not root:
        return False
    if len(key) > 2 and tag(key):
        return True
    if is_proper(key):
        return False
    if root != key and (root in common_names() or not root.islower()):
        return root in _PLAIN or root in _EVERYDAY_NAMES
    return len(key) >= _SHORT or (len(key) > 2 and bool(tag(root)))


def _is_derived(key: str) -> bool:
    """Whether a word is a listed one's plural, a compound, or a common word with an affix."""
    if is_proper(key):
        return False
    if len(key) > 3 and key.removesuffix("s") in _PLAIN:
        return True
    if fits(key, _CLINICAL_BEGINNING) and fits(key, _CLINICAL_ENDING):
        return True
    # What a gendered compound has become.
    if key.endswith(("person", "people")):
        return bool(lemma(key[: -len("person")]))

    stems = {*map(key.removeprefix, WORDS["prefixes"]), *map(key.removesuffix, WORDS["suffixes"])}
    return any(
        stem in CLINICAL or (tag(stem) and kind(stem) is Kind.WORD)
        for stem in stems - _SHARED
        if _SHORT <= len(stem) < len(key)
    )


def _lost_its_space(key: str) -> bool:
    """As in "withthe". One half must be grammar, since many surnames are two nouns."""
    for at in range(2, min(len(key) - 1, _MISSPELT.stop)):
        halves = {key[:at], key[at:]}
        if halves & FUNCTION_WORDS and all(map(tag, halves)):
            return True
    return False


def one_slip_from(key: str) -> Iterator[str]:
    """List what a misspelling could have been meant for.

    Args:
        key: A word in lower case.

    Yields:
        The word with a letter dropped, swapped, added or changed. Its first letter stays.
    """
    for at in range(1, len(key) + 1):
        head = key[:at]
        tail = key[at:]
        yield head + tail[1:]
        yield head + tail[1:2] + tail[:1] + tail[2:]
        for letter in ascii_lowercase:
            yield head + letter + tail
            yield head + letter + tail[1:]
