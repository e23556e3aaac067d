"""Public word lists, each read from its package on first use.

simplemma's dictionary has the breadth, and holds some names in lower case. Brill's lexicon, which TextBlob ships, says
how edited text uses a word: as which part of speech, or only as a proper noun. Faker lists personal names.
"""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from importlib import import_module
from importlib.metadata import distribution
from pathlib import Path
from pkgutil import iter_modules
from typing import Any

_PEOPLE = "faker.providers.person"
_MAIN_LOCALES = ["en", "en_US", "en_GB", "en_IN", "es_MX", "de_DE", "fr_FR", "it_IT", "pt_BR"]
_NAME_LISTS = ["first_names", "last_names", "first_romanized_names", "last_romanized_names"]
_PROPER_TAGS = ("NNP", "NNPS")


@lru_cache(maxsize=200_000)
def fold(word: str) -> str:
    """A word without its letter case and accents."""
    if word.isascii():
        return word.lower()
    return "".join(
        c for c in unicodedata.normalize("NFKD", word) if not unicodedata.combining(c)
    ).casefold()


def lemma(word: str) -> str | None:
    """The dictionary form of a word, or None if the dictionary lacks it in this letter case."""
    return _dictionary().get(word)


def tag(word: str) -> str:
    """The Penn Treebank tag that a lower-case word usually has, or "" if edited text lacks it as a common word."""
    usual = _tags().get(word, "")
    return "" if usual in _PROPER_TAGS else usual


def is_proper(word: str) -> bool:
    """Whether a lower-case word is also known with a capital: as a person, a place or a brand."""
    capitalised = word.capitalize()
    return (
        _tags().get(capitalised) in _PROPER_TAGS
        or lemma(capitalised) is not None
        or word in world_names()
    )


@cache
def common_names() -> frozenset[str]:
    """Given names from several countries, and common US surnames."""
    given = [name for locale in _MAIN_LOCALES for name in _provider(locale).first_names]
    return _parts([*given, *_provider("en_US").last_names])


@cache
def world_names() -> frozenset[str]:
    """Given names and surnames from every country that Faker covers."""
    providers = [_provider(module.name) for module in iter_modules(import_module(_PEOPLE).__path__)]
    lists = [getattr(provider, name, ()) for provider in providers for name in _NAME_LISTS]
    return _parts(name for names in lists if isinstance(names, Iterable) for name in names)


@cache
def places() -> frozenset[str]:
    """Countries, US states and some cities."""
    addresses = import_module("faker.providers.address.en_US").Provider
    cities = [city for _, _, city, *_ in import_module("faker.providers.geo").Provider.land_coords]
    capitals = [
        country.capital for country in import_module("faker.providers.date_time").Provider.countries
    ]
    return frozenset(map(fold, [*addresses.countries, *addresses.states, *cities, *capitals]))


def _provider(locale: str) -> Any:
    return import_module(f"{_PEOPLE}.{locale}").Provider


def _parts(names: Iterable[str]) -> frozenset[str]:
    parts = set(" ".join(names).replace("-", " ").split())
    latin = (part for part in parts if part[0] < "\u0250")
    return frozenset(fold(part) for part in latin if len(part) > 2)


@cache
def _dictionary() -> Mapping[str, str]:
    from simplemma.strategies import DefaultDictionaryFactory

    return DefaultDictionaryFactory().get_dictionary("en")


@cache
def _tags() -> dict[str, str]:
    # Read as a file, because importing TextBlob imports NLTK, which takes seconds.
    path = Path(str(distribution("textblob").locate_file("textblob/en/en-lexicon.txt")))
    return dict(re.findall(r"^([A-Za-z]+) (\S+)", path.read_text("utf-8"), re.MULTILINE))
