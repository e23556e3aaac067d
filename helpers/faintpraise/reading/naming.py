"""Which words of a label or a heading may be someone's name.

No list holds every surname, so the burden is the other way: a word is taken for a name unless something explains it.
"Okonjo" is one, and "posemo", "studentid", "MICU" and "Geschlecht" are explained.
"""

import re
from collections.abc import Mapping
from functools import cache, lru_cache
from itertools import pairwise

from faintpraise.masking import groups, lexicon
from faintpraise.masking.vocabulary import WORDS, Kind, is_misspelling, kind, looks_clinical
from faintpraise.text.wordlists import sections

STAND_IN = "[name]"
_LISTS = {name: frozenset(entries) for name, entries in sections("reading/naming.txt").items()}
_NOT_NAMES = (
    _LISTS["not names"] | _LISTS["liwc"] | groups.LABEL_WORDS | WORDS["labels"] | WORDS["particles"]
)
_LANGUAGES = ("es", "de", "fr", "nl", "it", "pt")
# The capital in "OkonjoRating" begins a word, as a space would.
_WORD = re.compile(r"[^\W\d_](?:(?!(?<=[a-z]{2})[A-Z][a-z])[^\W\d_])*")
_ABBREVIATION = 4  # Letters, or one more in capitals.


def names_in(text: str) -> list[re.Match[str]]:
    """The words that should not be published until the user has vouched for them."""
    words = list(_WORD.finditer(text))
    in_english = any(_is_a_word(lexicon.fold(word[0])) for word in words)
    names = [
        word for word in words if _is_a_name(word[0], in_english) or _is_written_as_an_owner(word)
    ]
    for first, second in pairwise(words):
        if text[first.end() : second.start()] not in (" ", "_", ", ", ". ", ""):
            continue
        is_weak = [could_be_a_name(word[0]) and word[0].istitle() for word in (first, second)]
        # "Will Baker", "Mark Young" and "seen by Young".
        if is_weak[0] and (is_weak[1] or second in names):
            names.append(first)
        if is_weak[1] and (first in names or _leads_to_a_name(first[0])):
            names.append(second)
    return [word for word in words if word in names]


def without_names(text: str) -> str:
    """The text with "[name]" for each: "Seen by [name]"."""
    for word in reversed(names_in(text)):
        text = text[: word.start()] + STAND_IN + text[word.end() :]
    stand_in = re.escape(STAND_IN)
    return re.sub(rf"{stand_in}(?:[ ,._-]*{stand_in})+", STAND_IN, text)


def could_be_a_name(word: str) -> bool:
    """Too little to judge one word by: "Young", "Wu" or "jdoe". A column of such words is another matter."""
    key = lexicon.fold(word)
    if not key.isalpha() or key in _NOT_NAMES - _LISTS["short surnames"]:
        return False
    if kind(key) is Kind.SHARED:
        return True
    if word.isupper() or (kind(key) is Kind.WORD and key not in _LISTS["short surnames"]):
        return False
    is_login = word.islower() and key[1:] in lexicon.world_names()
    return is_login or key in lexicon.world_names() or key in _LISTS["short surnames"]


def _leads_to_a_name(word: str) -> bool:
    return word.lower() in _LISTS["before a name"] and (word.islower() or word == "By")


def _is_written_as_an_owner(word: re.Match[str]) -> bool:
    is_possessive = word.string[word.end() : word.end() + 2] in ("'s", "’s")
    return is_possessive and word[0].istitle() and could_be_a_name(word[0])


@lru_cache(10_000)
def _is_a_name(word: str, in_english: bool) -> bool:
    """Among English words, "Rossi" is a surname, though it is a word of Italian too."""
    key = lexicon.fold(word)
    if len(key) < 3 or key in _NOT_NAMES or kind(key) is Kind.WORD or not _is_latin(key):
        return False
    if kind(key) is Kind.SHARED:
        return key in WORDS["names that are words"] and word.istitle()
    if kind(key) is Kind.NAME:
        return len(key) > 3 or word.istitle()
    if key in lexicon.places() or (
        word.isupper() and len(key) <= _ABBREVIATION + 1 and not _is_listed(key)
    ):
        return False
    if len(key) <= _ABBREVIATION and not (_is_listed(key) and word.istitle()):
        return False
    if not _is_listed(key) and _is_made_of_words(key, written_as_a_name=word.istitle()):
        return False
    return (in_english and _is_listed(key) and word.istitle()) or not _is_foreign(word)


def _is_listed(key: str) -> bool:
    return len(key) > 3 and key in lexicon.world_names()


def _is_latin(key: str) -> bool:
    """No list can judge another script."""
    return all(letter < "\u0250" for letter in key)


def _is_made_of_words(key: str, *, written_as_a_name: bool) -> bool:
    """Jargon, a slip, a contraction such as "cmnts", or two words run together. Thistlewood is two words as well."""
    if kind(key) is Kind.RARE and not lexicon.is_proper(key):
        return True
    if looks_clinical(key) or is_misspelling(key) or not re.search("[aeiouy]", key[1:]):
        return True
    for cut in range(2, len(key) - 1):
        start, end = key[:cut], key[cut:]
        if (
            end in _LISTS["endings"]
            and len(start) > 4
            and any(map(_is_a_word, (start, start + "e", start + "y")))
        ):
            return True
        parts = [part in _LISTS["parts of headings"] for part in (start, end)]
        are_words = (parts[0] or _is_a_word(start)) and (parts[1] or _is_a_word(end))
        if are_words and (any(parts) or not written_as_a_name):
            return True
    return False


def _is_a_word(key: str) -> bool:
    return len(key) > 2 and kind(key) is Kind.WORD


def _is_foreign(word: str) -> bool:
    """Whether it is a word of another language. German writes its nouns with a capital, as it does its names."""
    if any(word.lower() in _dictionary(language) for language in _LANGUAGES):
        return True
    return not lexicon.is_proper(lexicon.fold(word)) and word.capitalize() in _dictionary("de")


@cache
def _dictionary(language: str) -> Mapping[str, str]:
    from simplemma.strategies import DefaultDictionaryFactory

    return DefaultDictionaryFactory().get_dictionary(language)
