"""Pass a dictionary through a language's masking, so that "buena" and "bueno" count as one."""

import re
from collections.abc import Iterable

from faintpraise import languages
from faintpraise.masking.inflection import is_listed, neutral
from faintpraise.masking.lexicon import kept_keys
from faintpraise.text.strings import words


def masked_entries(entry: str, language: str, keep: Iterable[str] = ()) -> list[str]:
    """Find what an entry must be written as, to match the masked comments.

    Args:
        entry: A word or phrase, in which a word may end in *.
        language: One that has a file.
        keep: The words that masking never changes.

    Returns:
        The entry in its masked form. A stem stays as it is, and if it is a whole word, that word's
        masked forms come too: "buena*" gives "buena*", "bueno" and "buenos". There is none for
        an entry that masking turns into "x", which would match every name.
    """
    rules = languages.load(language)
    kept = kept_keys(keep)
    stems = re.findall(r"(\w+)\*", entry.lower())
    entries = [neutral(entry, rules, kept | kept_keys(stems))]
    for ending in ("", "s"):
        if stems and all(is_listed(stem + ending, rules) for stem in stems):
            entries.append(neutral(entry.replace("*", ending), rules, kept))

    hidden = {"x", *rules.identities} - set(map(str.lower, keep))
    return [one for one in entries if one not in hidden and hidden.isdisjoint(words(one))]
