"""What kind of word this is: grammar, clinical, ordinary, or a name."""

import unicodedata
from functools import cache, lru_cache
from importlib import import_module

from faintpraise.masking.gender import NEUTRAL_WORDS
from faintpraise.wordlists import sections, valences

_LISTS = sections("masking/words.txt")
FUNCTION_WORDS = frozenset(_LISTS["function words"])
NAME_WORDS = frozenset(_LISTS["names that are words"])
CLINICAL = frozenset(_LISTS["clinical"])
EPONYMS = frozenset(_LISTS["eponyms"])
EPONYM_HEADS = frozenset(_LISTS["eponym heads"])
_LOCALES = ["en", "en_US", "en_GB", "en_IN", "es_MX", "de_DE", "fr_FR", "it_IT", "pt_BR"]


@lru_cache(maxsize=200_000)
def fold(word: str) -> str:
    """A word without its letter case and accents."""
    return "".join(c for c in unicodedata.normalize("NFKD", word) if not unicodedata.combining(c)).casefold()


@cache
def listed_names() -> frozenset[str]:
    """Given names from several countries and common US surnames, from Faker (MIT)."""
    people = {locale: import_module(f"faker.providers.person.{locale}").Provider for locale in _LOCALES}
    names = [*people["en_US"].last_names, *(name for person in people.values() for name in person.first_names)]
    return frozenset(fold(part) for name in names for part in name.replace("-", " ").split() if len(part) > 2)


@cache
def ordinary_words() -> frozenset[str]:
    """Words known to be ordinary without looking at the user's file."""
    themes = {entry for entries in sections("themes/words.txt").values() for entry in entries if entry.isalpha()}
    lexicons = (set(valences()) | themes) - listed_names()
    return FUNCTION_WORDS | NAME_WORDS | CLINICAL | NEUTRAL_WORDS | frozenset(_LISTS["ordinary"]) | lexicons
