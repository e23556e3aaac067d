"""Mask text in a language that has no file, by rules that know no language.

English rules take Spanish "buena" for a name and leave "bueno", and so invent a gap between women
and men. Here, a word is hidden only if the user listed it, or if it is written as a name and too
few people's comments hold it to make a gap.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial

from faintpraise.masking import contacts, lexicon
from faintpraise.masking.cleaning import tidy
from faintpraise.masking.comment import JOINERS, Word, comments_of, keys_of
from faintpraise.masking.lists import WORDS

_TITLES = WORDS["titles in any language"]
# No gap rests on fewer people than this.
_COMMON = 5

_tidy = partial(tidy, english=False)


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
    """Replace names and contact details with "x". Gendered words stay.

    Args:
        texts: All the comments of a file.
        subjects: Who each text is about.
        names: For each text, the names that are known to belong to its row.
        writers: For each text, its writer's name.
        roster: Further names that any comment may hold.
        keep: Words that are never taken for names.
        hide: Words or phrases that always become "x".

    Returns:
        The masked comments, in lower case.
    """
    tidied = contacts.hide(map(_tidy, texts), map(_tidy, hide))
    comments = comments_of(list(tidied), texts)
    own_names = list(map(_parts, names, writers))
    listed = set().union(*own_names, *map(_parts, roster))
    kept = lexicon.kept_keys(keep)

    # The people whose comments hold each word, where it is not their own name.
    in_any_case = defaultdict(set)
    in_lower_case = defaultdict(set)
    for comment, subject, own in zip(comments, subjects, own_names, strict=True):
        for word in comment.words:
            if word.key not in own:
                in_any_case[word.key].add(subject)
                if not word.capital:
                    in_lower_case[word.key].add(subject)

    found = set()
    for comment, own in zip(comments, own_names, strict=True):
        for word in comment.words:
            word.everyday_uses = len(in_lower_case[word.key])
            is_rare = len(in_any_case[word.key]) < _COMMON
            word.hidden = word.key not in kept and _is_name(word, own, listed, is_rare)
            if word.hidden and is_rare:
                found.add(word.key)

    # A rare name that was found once is hidden everywhere.
    for comment in comments:
        for word in comment.words:
            word.hidden |= word.key in found
    return [re.sub(r"\bx(?:[ '-]x\b)+", "x", comment.render()) for comment in comments]


def _parts(*names: str) -> set[str]:
    keys = keys_of(_tidy(" ".join(names)))
    return {key for key in keys if len(key) > 1 and not key.isdigit()} - _TITLES


def _is_name(word: Word, own: set[str], listed: set[str], is_rare: bool) -> bool:
    is_everyday = word.everyday_uses >= _COMMON
    after_title = word.previous.key in _TITLES
    if word.key in own:
        return not (is_everyday and word.matches("{particles}"))
    # Someone may be called Bueno.
    if word.key in listed:
        return not is_everyday or (word.capital and after_title)
    if not (word.capital and is_rare):
        return False
    is_known = word.length > 3 and word.key in lexicon.world_names() and not word.everyday_uses
    return is_known or after_title or (word.previous.hidden and word.gap in JOINERS)
