"""The languages besides English. Each is one file in this folder, such as es.toml.

A file's name is the code by which py3langid and simplemma know the language. `Language` describes
what it holds. Every part but the name may be left out.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from functools import cache
from pathlib import Path
from typing import Any

from faintpraise.errors import InputError
from faintpraise.text.wordlists import tables

ENGLISH = "en"
# Any language that has no file. Little is masked in it, and little is tested.
OTHER = "other"
WITH_A_FILE = sorted(path.stem for path in Path(__file__).parent.glob("*.toml"))
CHOICES = [ENGLISH, *WITH_A_FILE, OTHER]

# In a file, such a list is one string, whose entries commas separate.
Words = frozenset[str]


@dataclass(frozen=True)
class Ending:
    """A rule that takes the gender out of a word's ending.

    Attributes:
        forms: A regular expression for the endings. What stands before one is the stem.
        becomes: What is written after the stem: the first of these that makes a headword of the
            dictionary, or else the last.
        proof: The rule applies only if the dictionary has the stem with each of these endings.
        of_stem: Whether the dictionary must also give the stem as those words' headword.
        also_unlisted: Whether it applies without proof to a word that the dictionary lacks.
    """

    forms: str
    becomes: Sequence[str]
    proof: Sequence[str] = ()
    of_stem: bool = False
    also_unlisted: bool = False


@dataclass(frozen=True, eq=False)
class Language:
    """What a language's file holds. Its words are in lower case.

    Attributes:
        code: The file's name, such as "es".
        name: The language's name in English.
        legend: What masking has done to a comment, for a reader of that language.
        legend_in_english: The same for the study's owner, with an example.
        locales: Faker's locales, whose given names, surnames and places are masked.
        capital_nouns: Whether every noun has a capital, so that one says little of a name.
        compounds: Whether words are joined freely, so that the dictionary lacks many.
        typed_as: How each letter is typed on a keyboard that lacks it.
        grammar: Words that say nothing by themselves. Negations are not among them.
        articles: A word that follows one of these is being used for a thing.
        particles: Those within a name, such as "von".
        titles: A name may follow these, and they become "x" too. Abbreviations have their dot.
        roles: Nouns that a name may follow. They stay, unless one does.
        names_that_are_words: Given names that are masked only where they are written as names.
        ordinary: Words that are names only after a title, and words that the dictionary lacks.
        suffixes: A listed word with one of these is no name, though the dictionary lacks it.
        identities: Words and phrases that become "x" in all their forms.
        same: Each word that masking writes, and the words that become it.
        rewrites: What each regular expression becomes, where a word's neighbours decide.
        endings: The rules for endings. The first that fits a word is used.
        unchanged: Words that only look as if they had such an ending.
        praise: With `blame` and `denials`, the words that tell which end of a scale is best.
        one_is_often_best: Whether ratings up to 6 may well be school grades.
        nothing: Ways of writing "nothing", under the names that reading/spellings.toml uses.
        levels: Spellings of one group, as in reading/levels.txt.
        scales: With `grades` and `stronger`, the labels of ratings, as in reading/scales.toml.
        headings: Words in the headings of columns, under the names that reading/headings.toml uses.
    """

    code: str
    name: str
    legend: str = ""
    legend_in_english: str = ""
    locales: Sequence[str] = ()
    capital_nouns: bool = False
    compounds: bool = False
    typed_as: dict[str, str] = field(default_factory=dict)
    grammar: Words = frozenset()
    articles: Words = frozenset()
    particles: Words = frozenset()
    titles: Words = frozenset()
    roles: Words = frozenset()
    names_that_are_words: Words = frozenset()
    ordinary: Words = frozenset()
    suffixes: Words = frozenset()
    identities: Words = frozenset()
    same: dict[str, Words] = field(default_factory=dict)
    rewrites: dict[str, str] = field(default_factory=dict)
    endings: Sequence[Ending] = ()
    unchanged: Words = frozenset()
    praise: Words = frozenset()
    blame: Words = frozenset()
    denials: Words = frozenset()
    one_is_often_best: bool = False
    nothing: dict[str, Words] = field(default_factory=dict)
    levels: dict[str, Words] = field(default_factory=dict)
    scales: dict[str, list[list[str]]] = field(default_factory=dict)
    grades: dict[str, float] = field(default_factory=dict)
    stronger: Words = frozenset()
    headings: dict[str, Words] = field(default_factory=dict)


@cache
def load(code: str) -> Language:
    """Read a language's file.

    Args:
        code: One of `WITH_A_FILE`.

    Returns:
        The language.

    Raises:
        InputError: If there is no such file.
    """
    if code not in WITH_A_FILE:
        raise InputError(f"`language` must be one of: {' '.join([ENGLISH, *WITH_A_FILE])}")

    parts = tables(f"languages/{code}.toml")
    kinds: dict[str, Any] = {part.name: part.type for part in fields(Language)}
    for name, part in parts.items():
        if kinds[name] == Words:
            parts[name] = _words(part)
        elif kinds[name] == dict[str, Words]:
            parts[name] = {key: _words(words) for key, words in part.items()}
    parts["endings"] = [Ending(**rule) for rule in parts.get("endings", [])]
    return Language(code, **parts)


def every() -> list[Language]:
    """The languages that have a file. A table's labels are read before its language is known."""
    return list(map(load, WITH_A_FILE))


def pooled(table: str, key: str) -> set[str]:
    """Gather one list from every language.

    Args:
        table: A part that holds several lists, such as "nothing" or "headings".
        key: The list's name there, such as "no_comment".

    Returns:
        The entries of them all.
    """
    return {entry for language in every() for entry in getattr(language, table).get(key, ())}


def name_of(code: str) -> str:
    """Name a study's language in a sentence.

    Args:
        code: One of `CHOICES`.

    Returns:
        Such as "Spanish".
    """
    if code in WITH_A_FILE:
        return load(code).name
    return "English" if code == ENGLISH else "another language"


def _words(listed: str) -> Words:
    entries = (" ".join(entry.split()) for entry in listed.split(","))
    return frozenset(filter(None, entries))
