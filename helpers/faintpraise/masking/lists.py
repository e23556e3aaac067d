"""The word lists in this folder's text files, and the patterns that test a word against them.

A pattern is a regular expression for one whole word. It may hold three things:

    a|an|the        words, in lower case and without accents
    JJ|VB.*         parts of speech, in capitals, as the Penn Treebank writes them
    {determiners}   every word of the list of that name

So "{determiners}|JJ" fits "the", "my" and "keen". The parts of speech that the rules use are:

    NN, NNS   noun, plural noun      JJ, JJS   adjective, superlative    RB   adverb
    VB, VBP   plain verb             VBZ       "asks"                    VBD  "asked"
    MD        "should"               PRP       pronoun                   DT   determiner
    IN, TO    preposition, "to"
"""

import re
from functools import cache, lru_cache

from faintpraise.masking import lexicon
from faintpraise.text.wordlists import sections

WORDS = {
    name: frozenset(entries)
    for file in ("words", "context", "clinical", "groups", "age_and_disability")
    for name, entries in sections(f"masking/{file}.txt").items()
}
_ALTERNATIVES = {name: "|".join(entries) for name, entries in WORDS.items()}


@lru_cache(maxsize=200_000)
def fits(key: str, pattern: str) -> bool:
    """Test a word against a pattern.

    Args:
        key: The word, without capitals or accents.
        pattern: Words, parts of speech and lists, as this module describes.

    Returns:
        Whether the pattern matches the whole word, or the part of speech that it usually has.
    """
    expression = _compiled(pattern)
    return bool(expression.fullmatch(key) or expression.fullmatch(lexicon.tag(key)))


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern.format_map(_ALTERNATIVES))
