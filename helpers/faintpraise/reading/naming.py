"""Which words of a label or a heading may be someone's name.

No list holds every surname, so the burden is the other way: a word is taken for a name unless
something explains it. "Okonjo" is one, and "posemo", "studentid", "MICU" and "Geschlecht" are
explained. The word lists are in naming.txt.
"""

import re
from functools import lru_cache
from itertools import pairwise

from faintpraise.masking import groups, lexicon
from faintpraise.masking.lexicon import dictionary, fold, world_names
from faintpraise.masking.lists import WORDS
from faintpraise.masking.vocabulary import Kind, is_misspelling, kind, looks_clinical
from faintpraise.text.wordlists import sections

STAND_IN = "[name]"
LABEL_WORDS = groups.LABEL_WORDS | WORDS["labels"]
_LISTS = sections("reading/naming.txt")
_NOT_NAMES = LABEL_WORDS.union(WORDS["particles"], _LISTS["not names"], _LISTS["liwc"])
# The capital in "OkonjoRating" begins a word, as a space would.
_WORD = r"[^\W\d_](?:(?!(?<=[a-z]{2})[A-Z][a-z])[^\W\d_])*"
_WITHIN_A_NAME = r"[ _]?|[,.] "  # What may stand between its two words.
_END_OF_LATIN = "\u0250"  # No list can judge another script.


def names_in(text: str) -> list[re.Match[str]]:
    """Find the words that should not be published until the user has vouched for them.

    Args:
        text: A label or a heading.

    Returns:
        Each such word and its place, in order.
    """
    words = list(re.finditer(_WORD, text))
    in_english = any(_is_a_word(fold(word[0])) for word in words)
    # Words such as "Will" and "Young" are names only if what stands beside them says so.
    weak = [word for word in words if word[0].istitle() and could_be_a_name(word[0])]

    names = {word for word in words if _is_a_name(word[0], in_english)}
    names.update(word for word in weak if text.startswith(("'s", "’s"), word.end()))
    for first, second in pairwise(words):
        if not re.fullmatch(_WITHIN_A_NAME, text[first.end() : second.start()]):
            continue
        if first in weak and (second in weak or second in names):  # "Will Baker"
            names.add(first)
        if second in weak and (first in names or first[0] in _LISTS["before a name"]):  # "by Young"
            names.add(second)
    return sorted(names, key=re.Match.start)


def without_names(text: str) -> str:
    """Make a label or a heading safe to show.

    Args:
        text: Such as "Seen by Will Baker".

    Returns:
        The text with one stand-in for each name, however many words it has: "Seen by [name]".
    """
    for word in reversed(names_in(text)):
        text = text[: word.start()] + STAND_IN + text[word.end() :]
    return re.sub(rf"({re.escape(STAND_IN)})(?:[ ,._-]*\1)+", STAND_IN, text)


def could_be_a_name(word: str) -> bool:
    """Apply a test that is too weak to judge one word by. A column of such words is another matter.

    Args:
        word: One word, in the letter case in which it was typed.

    Returns:
        True for an everyday word that is a name too, a short surname or a login: "Young", "Wu"
        or "jdoe".
    """
    key = fold(word)
    is_short_surname = key in _LISTS["short surnames"]
    if not key.isalpha() or (key in _NOT_NAMES and not is_short_surname):
        return False
    if kind(key) is Kind.SHARED:
        return True
    if word.isupper():
        return False

    is_login = word.islower() and key[1:] in world_names()
    return is_short_surname or (kind(key) is not Kind.WORD and (is_login or key in world_names()))


def is_listed(key: str) -> bool:
    """Look a word up among the names of the world.

    Args:
        key: The word, without capitals or accents.

    Returns:
        Whether it is one of them, and long enough for that to mean something.
    """
    return len(key) > 3 and key in world_names()


@lru_cache(10_000)
def _is_a_name(word: str, in_english: bool) -> bool:
    """Whether a word is a name by itself."""
    key = fold(word)
    is_capitalised = word.istitle()
    if len(key) < 3 or key in _NOT_NAMES or kind(key) is Kind.WORD or max(key) >= _END_OF_LATIN:
        return False
    if kind(key) is Kind.SHARED:
        return is_capitalised and key in WORDS["names that are words"]
    if kind(key) is Kind.NAME:
        return is_capitalised or len(key) > 3
    if key in lexicon.places():
        return False

    if is_listed(key) and is_capitalised:
        # Among English words, "Rossi" is a surname, though it is a word of Italian too.
        return in_english or not _is_foreign(word)
    if len(key) <= 4:  # An abbreviation, which may have one more letter if it is in capitals.
        return False
    if is_listed(key):
        return not _is_foreign(word)
    is_abbreviation = word.isupper() and len(key) == 5
    return not (is_abbreviation or _is_made_of_words(key, is_capitalised) or _is_foreign(word))


def _is_made_of_words(key: str, is_capitalised: bool) -> bool:
    """Whether it is jargon, a slip, a contraction such as "cmnts", or two words run together."""
    if kind(key) is Kind.RARE and not lexicon.is_proper(key):
        return True
    if looks_clinical(key) or is_misspelling(key) or not re.search("[aeiouy]", key[1:]):
        return True

    for cut in range(2, len(key) - 1):
        start, end = key[:cut], key[cut:]
        stems = (start, f"{start}e", f"{start}y")
        if end in _LISTS["endings"] and cut > 4 and any(map(_is_a_word, stems)):  # "evaluatee"
            return True
        # Thistlewood is two words as well. So with a capital, one half must be usual in headings.
        others = [half for half in (start, end) if half not in _LISTS["parts of headings"]]
        if all(map(_is_a_word, others)) and (len(others) < 2 or not is_capitalised):
            return True
    return False


def _is_a_word(key: str) -> bool:
    return len(key) > 2 and kind(key) is Kind.WORD


def _is_foreign(word: str) -> bool:
    """Whether it is a word of another language."""
    if any(word.lower() in dictionary(language) for language in _LISTS["languages"]):
        return True
    # German writes its nouns with a capital, as it does its names.
    return not lexicon.is_proper(fold(word)) and word.capitalize() in dictionary("de")
