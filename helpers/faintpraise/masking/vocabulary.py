"""What kind of word this is, judged without looking at the user's file."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from string import ascii_lowercase

from faintpraise.masking import lexicon
from faintpraise.masking.gender import NEUTRAL_WORDS
from faintpraise.text.wordlists import sections

WORDS = {name: frozenset(entries) for name, entries in sections("masking/words.txt").items()}
MEDICINE = {name: frozenset(entries) for name, entries in sections("masking/clinical.txt").items()}
FUNCTION_WORDS, EPONYMS = WORDS["function words"], MEDICINE["eponyms"]
CLINICAL = MEDICINE["terms and abbreviations"] | MEDICINE["drugs"]
_EVERYDAY_NAMES = WORDS["words that are names"]
_SHARED = _EVERYDAY_NAMES | WORDS["names that are words"]
_PLAIN = FUNCTION_WORDS | CLINICAL | NEUTRAL_WORDS | WORDS["ordinary"]
LISTED_WORDS = _PLAIN | _SHARED
_CLINICAL_ENDINGS, _CLINICAL_BEGINNINGS = tuple(MEDICINE["endings"]), tuple(MEDICINE["beginnings"])
_ENGLISH_ENDINGS = tuple(WORDS["english endings"])
_PREFIXES = (
    "un",
    "re",
    "non",
    "pre",
    "post",
    "mis",
    "over",
    "under",
    "multi",
    "inter",
    "sub",
    "anti",
    "co",
    "de",
)
_SUFFIXES = ("ness", "ly", "able")
_CONTRACTION = re.compile(r"(?:n't|'(?:s|d|ll|m|re|ve)|(?<=s)')$")
_DRAWN_OUT = re.compile(r"([a-z])\1\1")  # "sooo"
_IRREGULAR_CONTRACTIONS = {"can't", "won't", "shan't", "ain't", "o'clock"}
_SHORT = 5  # Below this many letters, the dictionary's obscure words collide with too many names.
_LONG = 9
_MISSPELT = range(6, 25)  # Shorter names are too often one letter from a word.


class Kind(Enum):
    WORD = auto()  # differential
    SHARED = auto()  # grace, walker: a word, and often a name
    RARE = (
        auto()
    )  # berlin, obi: in the dictionary, but short and obscure, or better known with a capital
    EPONYM = auto()  # foley
    NAME = auto()  # jessica, smith
    UNKNOWN = auto()  # oluwaseun, and most misspellings


@lru_cache(maxsize=200_000)
def kind(key: str) -> Kind:
    """The kind of a word that has no capitals or accents."""
    if key in _SHARED:
        return Kind.SHARED
    if key in _PLAIN or key[0].isdigit():
        return Kind.WORD
    if key in EPONYMS:
        return Kind.EPONYM
    if key in lexicon.common_names():
        return Kind.NAME
    if _is_common(key) or _is_derived(key):
        return Kind.WORD
    if not lexicon.lemma(key):
        return Kind.UNKNOWN
    return Kind.SHARED if key in lexicon.world_names() else Kind.RARE


def is_ordinary(word: str) -> bool:
    """Whether a lower-case word is known to be ordinary English or clinical, and is not mainly a name."""
    if word != word.lower():
        return False
    word = word.replace("’", "'")
    if word in _IRREGULAR_CONTRACTIONS:
        return True
    return all(
        _is_ordinary_key(lexicon.fold(part)) for part in _CONTRACTION.sub("", word).split("-")
    )


def looks_clinical(key: str) -> bool:
    """Whether a word that no list holds is built like a drug or a medical term."""
    built_so = key.endswith(_CLINICAL_ENDINGS) or key.startswith(_CLINICAL_BEGINNINGS)
    return built_so and len(key) > _SHORT and key not in lexicon.world_names()


@lru_cache(maxsize=50_000)
def looks_like_name(key: str) -> bool:
    """Whether a word that no list holds is unlike English, medicine, an abbreviation and a slip of the finger."""
    if len(key) <= _SHORT or not key.isalpha() or kind(key) is not Kind.UNKNOWN:
        return False
    return not (
        key.endswith(_ENGLISH_ENDINGS)
        or looks_clinical(key)
        or is_misspelling(key)
        or _lost_its_space(key)
    )


@lru_cache(maxsize=50_000)
def is_misspelling(key: str) -> bool:
    """Whether a word is one slip of the finger from a common one, and is not a known name."""
    if len(key) not in _MISSPELT or lexicon.is_proper(key):
        return False
    if _DRAWN_OUT.search(key):
        return True
    # A short name may be one letter from an obscure word by chance, so only common words count for it.
    is_known = lexicon.lemma if len(key) >= _LONG else lexicon.tag
    return any(
        (is_known(near) or near in CLINICAL) and kind(near) is Kind.WORD
        for near in _one_slip_from(key)
    )


def _is_ordinary_key(key: str) -> bool:
    if not key[:1].isalpha():
        return False
    if kind(key) is Kind.EPONYM:  # Light has criteria, and "light" is a word all the same.
        return key not in lexicon.world_names() and bool(lexicon.tag(key))
    return key in _EVERYDAY_NAMES or kind(key) is Kind.WORD


def _is_common(key: str) -> bool:
    root = lexicon.lemma(key)
    if not root:
        return False
    if len(key) > 2 and lexicon.tag(key):
        return True
    if lexicon.is_proper(key):
        return False
    if root != key and (root in lexicon.common_names() or not root.islower()):
        return root in _PLAIN or root in _EVERYDAY_NAMES
    return len(key) >= _SHORT or (len(key) > 2 and bool(lexicon.tag(root)))


def _is_derived(key: str) -> bool:
    """Whether a word is a listed one's plural, a medical compound, or a common word with a prefix or a suffix."""
    if lexicon.is_proper(key):
        return False
    if key.endswith("s") and len(key) > 3 and key[:-1] in _PLAIN:
        return True
    if key.startswith(_CLINICAL_BEGINNINGS) and key.endswith(_CLINICAL_ENDINGS):
        return True
    if key.endswith(("person", "people")):  # What a gendered compound has become.
        return bool(lexicon.lemma(key[: -len("person")]))
    stems = [key.removeprefix(prefix) for prefix in _PREFIXES] + [
        key.removesuffix(suffix) for suffix in _SUFFIXES
    ]
    stems = [stem for stem in stems if stem != key and len(stem) >= _SHORT and stem not in _SHARED]
    return any(
        stem in CLINICAL or (lexicon.tag(stem) and kind(stem) is Kind.WORD) for stem in stems
    )


def _lost_its_space(key: str) -> bool:
    """As in "withthe". One half must be grammar, since many surnames are two nouns."""
    halves = ((key[:at], key[at:]) for at in range(2, min(len(key) - 1, _MISSPELT.stop)))
    return any(FUNCTION_WORDS.intersection(pair) and all(map(lexicon.tag, pair)) for pair in halves)


def _one_slip_from(key: str) -> Iterator[str]:
    for at in range(1, len(key) + 1):
        head, tail = key[:at], key[at:]
        yield head + tail[1:]
        yield head + tail[1:2] + tail[:1] + tail[2:]
        for letter in ascii_lowercase:
            yield head + letter + tail
            yield head + letter + tail[1:]


def may_be_shown(phrase: str) -> bool:
    """Masking can miss a name, so the report holds only words that are known to be ordinary."""
    return all(map(is_ordinary, phrase.split()))
