"""Take the grammatical gender out of a text, by the rules of a language's file.

Both genders' forms become one of them: "una buena profesora" and "un buen profesor" are both "un
bueno profesor". The rules see one word at a time, and cannot tell who it is said of. So they bend
"una buena clase" too, and can never treat one gender differently from the other.
"""

import re
from functools import cache, lru_cache

from faintpraise.languages import Ending, Language
from faintpraise.masking import lexicon
from faintpraise.masking.comment import WORD

_SHORTEST_STEM = 2
# The fewest letters in the first and the last part of a compound: "top" and "arzt".
_SHORTEST_HEAD = 3
_SHORTEST_TAIL = 4
_LONGEST_WORD = 50
_MOST_ENDINGS = 3  # "Freund-lich-er-e" has two that go.


def neutral(text: str, language: Language, kept: frozenset[str] = frozenset()) -> str:
    """Write a text as it would be if it were about either gender.

    Args:
        text: A tidied comment, in which names are "x" already, or an entry of a dictionary.
        language: Its language.
        kept: The keys of words that are never changed.

    Returns:
        The text in lower case. A name and all of its titles are one "x", since women get "Frau
        Dr." where men get "Dr.".
    """

    def untitled(match: re.Match[str]) -> str:
        if lexicon.fold(match[0].rstrip(". ")) in kept:
            return match[0]
        # "Dr.Roth" has no space of its own.
        return "x " if text[match.end() : match.end() + 1].isalpha() else "x"

    def bent(match: re.Match[str]) -> str:
        return match[0] if lexicon.fold(match[0]) in kept else form(match[0], language)

    text = text.lower()
    text = re.sub(_titles(language), untitled, text)
    text = WORD.sub(bent, text)
    for pattern, replacement in language.rewrites.items():
        text = re.sub(pattern, replacement, text)

    before_a_name = "|".join(["x", *sorted(language.roles)])
    return re.sub(rf"\b(?:(?:{before_a_name})[ '-]){{1,20}}x\b", "x", text)


@lru_cache(maxsize=200_000)
def form(word: str, language: Language) -> str:
    """Find the one form that stands for a word in both genders.

    Args:
        word: One word in lower case, with or without its accents.
        language: Its language.

    Returns:
        Such as "simpático" for "simpatica", or "arzt" for "ärztin".
    """
    same = _same(language)
    for _ in range(_MOST_ENDINGS):
        if word not in same:
            word = spelt(word, language)
        if word in same:
            return same[word]
        if word in language.unchanged or word in language.identities:
            return word
        if not word.isalpha() or len(word) > _LONGEST_WORD:
            return word
        word = _without_ending(word, language)
    return spelt(word, language)


def spelt(word: str, language: Language) -> str:
    """Give a word the accents that its writer left out.

    Args:
        word: One in lower case, such as "facil".
        language: Its language.

    Returns:
        The dictionary's spelling, "fácil", or else the word as it is.
    """
    if _headwords(word, language):
        return word
    return _accented(language).get(_as_typed(word, language), word)


def is_listed(word: str, language: Language) -> bool:
    """Look a word up in the language's public list.

    Args:
        word: One in lower case, with or without its accents.
        language: Its language. Where nouns have capitals, the list holds many names as nouns.

    Returns:
        Whether the list has it as a common word.
    """
    return bool(_headwords(spelt(word, language), language))


def is_word(word: str, language: Language) -> bool:
    """Tell a word of the language from a name or a slip.

    Args:
        word: One in lower case.
        language: Its language.

    Returns:
        Whether it is listed in either gender, or is a compound of listed words.
    """
    masked = form(word, language)
    if is_listed(word, language) or is_listed(masked, language) or masked in language.ordinary:
        return True
    head = _head(word, language)
    # A letter may join the parts, as in "Lieblings-arzt".
    return bool(head) and (is_listed(head, language) or is_listed(head[:-1], language))


def _without_ending(word: str, language: Language) -> str:
    """The word as the first rule that fits it leaves it. A compound is judged by its last part."""
    head = _head(word, language)
    is_unlisted = not is_listed(word, language)
    for rule in language.endings:
        for stem in _stems(word, rule):
            last = stem[len(head) :]
            is_proof = any(is_proved(part, rule, language) for part in {stem, last})
            if is_proof or (rule.also_unlisted and is_unlisted):
                endings = [end for end in rule.becomes if _is_headword(last + end, language)]
                return stem + (endings[0] if endings else rule.becomes[-1])
    return word


def _stems(word: str, rule: Ending) -> list[str]:
    """What is left of a word without each of the rule's endings that it has."""
    ending = re.compile(rule.forms)
    return [word[:cut] for cut in range(len(word)) if ending.fullmatch(word, cut)]


def is_proved(stem: str, rule: Ending, language: Language) -> bool:
    """Ask the dictionary whether a rule applies.

    Args:
        stem: Such as "clar".
        rule: Such as the one that needs "claro" and "claros".
        language: Their language.

    Returns:
        Whether the dictionary has the stem with each ending of the rule's proof.
    """
    if rule.proof and len(stem) < _SHORTEST_STEM:
        return False
    if rule.of_stem:
        return all(stem in _headwords(stem + ending, language) for ending in rule.proof)
    return all(is_listed(stem + ending, language) for ending in rule.proof)


def _head(word: str, language: Language) -> str:
    """What stands before the longest listed end of an unlisted compound, or else ""."""
    if language.compounds and len(word) <= _LONGEST_WORD and not is_listed(word, language):
        for cut in range(_SHORTEST_HEAD, len(word) - _SHORTEST_TAIL + 1):
            if _headwords(word[cut:], language):
                return word[:cut]
    return ""


def _is_headword(word: str, language: Language) -> bool:
    return word in _headwords(word, language)


def _headwords(word: str, language: Language) -> list[str]:
    """The dictionary forms of a word that is spelt just so, in lower case."""
    dictionary = lexicon.dictionary(language.code)
    cases = [word, word.capitalize()] if language.capital_nouns else [word]
    return [found.lower() for found in map(dictionary.get, cases) if found]


def _as_typed(text: str, language: Language) -> str:
    for letter, typed in language.typed_as.items():
        text = text.replace(letter, typed)
    return text


@cache
def _accented(language: Language) -> dict[str, str]:
    """The dictionary's words that have accents, under their spellings without them."""
    words = [
        word.lower()
        for word in lexicon.dictionary(language.code)
        if not word.isascii() and (language.capital_nouns or word.islower())
    ]
    return dict(zip(_as_typed("\n".join(words), language).split("\n"), words, strict=False))


@cache
def _same(language: Language) -> dict[str, str]:
    return {word: kept for kept, words in language.same.items() for word in [kept, *words]}


@cache
def _titles(language: Language) -> str:
    """A pattern for any title. An abbreviation takes its dot with it, if it was given one."""
    titles = [re.escape(title.rstrip(".")) + r"\b" for title in language.titles]
    dots = [r"(?: ?\.+)?" if title.endswith(".") else "" for title in language.titles]
    return r"\b(?:" + ("|".join(map(str.__add__, titles, dots)) or "(?!)") + ")"
