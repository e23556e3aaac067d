"""Mask text that is not English, by rules that know no language.

English rules take Spanish "buena" for a name and leave "bueno", and so invent a gap between women and men. Here, a word
is hidden only if the user listed it, or if it is written as a name and too few people's comments hold it to make a gap.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from faintpraise.masking import contacts, lexicon
from faintpraise.masking.cleaning import tidy
from faintpraise.masking.comment import JOINERS, WORD, Word, comments_of
from faintpraise.masking.vocabulary import WORDS

_TITLES = {"dr", "dra", "prof", "med"}
_COMMON = 5  # People. No gap rests on fewer.
_RUN_OF_NAMES = re.compile(r"\bx(?:[ '-]x\b)+")


def mask(
    texts: Sequence[str],
    subjects: Sequence[str],
    names: Sequence[str],
    writers: Sequence[str],
    *,
    roster: Iterable[str] = (),
    keep: Iterable[str] = (),
    hide: Iterable[str] = (),
) -> list[str]:
    """Lower-case comments with names and contact details as "x".

    `subjects`, `names` and `writers` have an entry for each text. The other arguments are those of `masking.mask`.
    """
    unwanted = contacts.phrase_pattern(hide, english=False)
    tidied = [contacts.hide(tidy(text, english=False), unwanted) for text in texts]
    comments = comments_of(tidied, [[]] * len(tidied))
    own_names = [_parts(f"{name} {writer}") for name, writer in zip(names, writers, strict=True)]
    listed = set().union(*own_names, *map(_parts, roster))
    kept = {lexicon.fold(word) for phrase in keep for word in phrase.split()}

    # The people whose comments hold each word, in any case and in lower case, where it is not their own name.
    anyhow: dict[str, set[str]] = defaultdict(set)
    in_lower_case: dict[str, set[str]] = defaultdict(set)
    for comment, subject, own in zip(comments, subjects, own_names, strict=True):
        for word in comment.words:
            if word.key not in own:
                anyhow[word.key].add(subject)
                if not word.capital:
                    in_lower_case[word.key].add(subject)

    def is_rare(key: str) -> bool:
        return len(anyhow[key]) < _COMMON

    def is_name(word: Word, own: set[str]) -> bool:
        is_everyday = len(in_lower_case[word.key]) >= _COMMON
        if word.key in own:
            return not (is_everyday and word.key in WORDS["particles"])
        if word.key in listed:  # Someone may be called Bueno.
            return not is_everyday or (word.capital and word.previous.key in _TITLES)
        if not (word.capital and is_rare(word.key)):
            return False
        is_known_name = (
            len(word.key) > 3 and word.key in lexicon.world_names() and not in_lower_case[word.key]
        )
        return is_known_name or _follows_a_name_or_title(word)

    for comment, own in zip(comments, own_names, strict=True):
        for word in comment.words:
            word.hidden = word.key not in kept and is_name(word, own)
    words = [word for comment in comments for word in comment.words]
    found = {word.key for word in words if word.hidden and is_rare(word.key)}
    for word in words:
        word.hidden |= word.key in found
    return [_RUN_OF_NAMES.sub("x", comment.render().lower()) for comment in comments]


def _parts(name: str) -> set[str]:
    keys = map(lexicon.fold, WORD.findall(tidy(name, english=False)))
    return {key for key in keys if len(key) > 1 and not key.isdigit()} - _TITLES


def _follows_a_name_or_title(word: Word) -> bool:
    return word.previous.key in _TITLES or (word.previous.hidden and word.gap in JOINERS)
