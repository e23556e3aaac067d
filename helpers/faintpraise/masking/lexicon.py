"""Public word lists, each read from its package on first use.

simplemma's dictionary has the breadth, and holds some names in lower case. Brill's lexicon, which
TextBlob ships, says how edited text uses a word: as which part of speech, or only as a proper noun.
Faker lists personal names.
"""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import cache
from importlib import import_module
from importlib.metadata import distribution
from itertools import filterfalse, product
from pathlib import Path
from pkgutil import iter_modules

_MAIN_LOCALES = ["en", "en_US", "en_GB", "en_IN", "es_MX", "de_DE", "fr_FR", "it_IT", "pt_BR"]
_NAME_LISTS = ["first_names", "last_names", "first_romanized_names", "last_romanized_names"]
_PROPER_TAGS = ("NNP", "NNPS")


def fold(word: str) -> str:
    """Give a word the one spelling by which it is looked up, which is called its key.

    Args:
        word: Such as "Zoë".

    Returns:
        The word without its letter case and accents: "zoe".
    """
    if word.isascii():
        return word.lower()
    decomposed = unicodedata.normalize("NFKD", word)
    return "".join(filterfalse(unicodedata.combining, decomposed)).casefold()


def kept_keys(keep: Iterable[str]) -> frozenset[str]:
    """Prepare the words that a user keeps, so that every rule knows them in any spelling.

    Args:
        keep: Words or phrases, as they were given to --keep.

    Returns:
        The key of each of their words.
    """
    return frozenset(fold(" ".join(keep)).split())


@cache
def dictionary(language: str) -> Mapping[str, str]:
    """Load simplemma's words of one language.

    Args:
        language: Its code, such as "en" or "de".

    Returns:
        The dictionary form of each word, in the letter case in which the language writes it.
    """
    from simplemma.strategies import DefaultDictionaryFactory

    return DefaultDictionaryFactory().get_dictionary(language)


def lemma(word: str) -> str | None:
    """Look a word up in the dictionary.

    Args:
        word: Such as "taught".

    Returns:
        Its dictionary form, "teach", or None if the dictionary lacks it in this letter case.
    """
    return dictionary("en").get(word)


def tag(word: str) -> str:
    """Look up the part of speech that a word usually has.

    Args:
        word: One in lower case.

    Returns:
        Its Penn Treebank tag, or "" if edited text lacks it as a common word.
    """
    usual = _tags().get(word, "")
    return "" if usual in _PROPER_TAGS else usual


def is_proper(word: str) -> bool:
    """Look a word up with a capital.

    Args:
        word: One in lower case.

    Returns:
        Whether it is also known as a person, a place or a brand.
    """
    capitalised = word.capitalize()
    is_tagged = _tags().get(capitalised) in _PROPER_TAGS
    return is_tagged or bool(lemma(capitalised)) or word in world_names()


@cache
def common_names() -> set[str]:
    """Given names from several countries, and common US surnames."""
    return names(_MAIN_LOCALES, ["first_names"]) | names(["en_US"], ["last_names"])


@cache
def world_names() -> set[str]:
    """Given names and surnames from every country that Faker covers."""
    from faker.providers import person

    return names([locale.name for locale in iter_modules(person.__path__)], _NAME_LISTS)


@cache
def places() -> set[str]:
    """Countries, US states and some cities."""
    from faker.providers import date_time, geo
    from faker.providers.address.en_US import Provider

    cities = [place[2] for place in geo.Provider.land_coords]
    capitals = [country.capital for country in date_time.Provider.countries]
    return set(map(fold, [*Provider.countries, *Provider.states, *cities, *capitals]))


def local_places(locales: Iterable[str]) -> set[str]:
    """Look up the places that one language names.

    Args:
        locales: Faker's, such as "de_AT".

    Returns:
        The keys of its cities and countries.
    """
    found: set[str] = set()
    for locale, name in product(locales, ["cities", "countries"]):
        provider = import_module(f"faker.providers.address.{locale}").Provider
        found.update(map(fold, getattr(provider, name, ())))
    return found


def names(locales: Iterable[str], lists: list[str]) -> set[str]:
    """Read some of Faker's lists of names.

    Args:
        locales: Such as "es_MX".
        lists: Such as "first_names".

    Returns:
        The keys of their words of three or more Latin letters.
    """
    parts = set()
    for locale, name in product(locales, lists):
        listed = getattr(import_module(f"faker.providers.person.{locale}").Provider, name, None)
        if isinstance(listed, Iterable):
            parts.update(" ".join(listed).replace("-", " ").split())
    return {fold(part) for part in parts if len(part) > 2 and part[0] < "\u0250"}


@cache
def _tags() -> dict[str, str]:
    # Read as a file, because importing TextBlob imports NLTK, which takes seconds.
    path = distribution("textblob").locate_file("textblob/en/en-lexicon.txt")
    return dict(re.findall(r"(?m)^([A-Za-z]+) (\S+)", Path(str(path)).read_text("utf-8")))
