"""Find the writer's signature: "Thanks, Thistlewood", "-- okonjo", "/jkowalczyk".

A signature recurs in all of one writer's comments, so how common it is in the file is no evidence
against it.
"""

import re
from itertools import filterfalse, takewhile

from faintpraise.masking import lexicon
from faintpraise.masking.cleaning import tidy
from faintpraise.masking.comment import NOTHING, WORD, Comment, Word, keys_of
from faintpraise.masking.grammar import TITLES, may_be_noun
from faintpraise.masking.initials import is_letter
from faintpraise.masking.lists import WORDS
from faintpraise.masking.vocabulary import (
    CLINICAL,
    NOT_WORDS,
    Kind,
    is_misspelling,
    looks_clinical,
    looks_like_name,
)
from faintpraise.text.lines import lines_of, tags_as_breaks

_CLOSING_WORDS = set(" ".join(WORDS["closings"]).split())
_SIGNING_MARK = re.compile(r"--|[—~]|[.!? ]/")
_DASH = r"[. ][-–]|[-–] "
_BREAK = re.compile(r"[.!?(\[|]|" + _DASH)
_CLOSES = re.compile(r"[.!?)\]]")
# The most words in a signature.
_LONGEST = 4


def find(comment: Comment) -> list[Word]:
    """Look after a closing or a mark, at the comment's end, and on the lines that it was typed in.

    Args:
        comment: One whose other names are marked already.

    Returns:
        The words of its signatures.
    """
    signed = []
    last = next(filterfalse(_is_credential, reversed(comment.words)), NOTHING)
    for word in comment.words[1:]:
        if word.gap == " " and word.previous.key not in _CLOSING_WORDS:
            continue
        if _follows_closing(word) or _SIGNING_MARK.search(word.gap):
            signed += _announced(word, last)
        elif _BREAK.search(word.gap):
            signed += _last_words(word, last)

    # A signature may have a line of its own, but never the first.
    typed = lines_of(tags_as_breaks(comment.typed))
    lines = list(filter(None, map(tidy, typed[1:])))
    if last.previous.key and looks_like_name(last.key) and _is_set_apart(last, lines, comment):
        signed.append(last)

    # Names that fill a line, or start it before a comma, as they do above a department.
    for line in lines:
        head = line.partition(",")[0]
        keys = [key for key in keys_of(head) if len(key) > 1]
        if keys and all(map(looks_like_name, keys)):
            signed += [word for word in comment.words if word.key in keys]
    return signed


def _is_set_apart(last: Word, lines: list[str], comment: Comment) -> bool:
    """A bare signature starts a line. Where an export has lost that break, it has no full stop."""
    if any(last.text in WORD.findall(line)[:_LONGEST] for line in lines):
        return True
    # The line as typed, since the joined text may have gained a full stop.
    last_line = lines[-1] if lines else comment.text
    return last_line[-1].isalnum()


def _is_credential(word: Word) -> bool:
    """A degree, a role, a date or the x of an address or a phone number can follow a signature."""
    return word.is_person or word.matches(r"{credentials}|\d+")


def _follows_closing(word: Word) -> bool:
    if word.previous.key in WORDS["closings with a comma"]:
        return word.gap.strip() in (",", ":")
    return word.comes_after(WORDS["closings"])


def _announced(first: Word, last: Word) -> list[Word]:
    """After "Thanks," or "--", the rest of the comment or the sentence, if it could be a name."""
    words = []
    for word in takewhile(_could_sign, first.run(_LONGEST)):
        words.append(word)
        before_comma = word.next.gap == ", " and looks_like_name(word.key)
        if word is last or before_comma or (_CLOSES.search(word.next.gap) and word.length > 1):
            return words if _is_a_signature(words, is_last=word is last) else []
    return []


def _could_sign(word: Word) -> bool:
    if _is_small_part(word) or word.hidden:
        return True
    if word.key in CLINICAL:
        # Any two letters can be initials.
        return word.length == 2 and not word.next.key
    if word.key in TITLES or looks_clinical(word.key):
        return False
    if not word.is_plain:
        return True
    if word.is_grammar or not word.key.isalpha() or not word.titled:
        return False
    return may_be_noun(word) or word.key in lexicon.world_names()


def _is_a_signature(words: list[Word], is_last: bool) -> bool:
    whole = list(filterfalse(_is_small_part, words))
    if not whole:
        return is_last and all(word.capital for word in words)
    if is_last and len(whole) == 1 and whole[0].length == 2:
        return True
    if all(word.is_plain for word in whole):
        # An ordinary noun, as in "-- Efficiency", is a name only after a closing: "Regards,".
        return _follows_closing(words[0]) and not _CLOSES.search(words[0].gap)
    if is_last:
        return True
    if any(word.kind in NOT_WORDS for word in whole):
        return not any(word.shouted or is_misspelling(word.key) for word in whole)
    return whole[0].capital


def _last_words(first: Word, last: Word) -> list[Word]:
    """Those after a last dash or full stop. A list's item looks the same, so none may be a word."""
    words = first.run(_LONGEST)
    if last not in words:
        return []
    words = words[: words.index(last) + 1]
    whole = list(filterfalse(_is_small_part, words))
    after_dash = bool(re.search(_DASH, first.gap))
    is_name = whole and all(word.hidden or _is_no_word(word, after_dash) for word in whole)
    return words if is_name else []


def _is_no_word(word: Word, after_dash: bool) -> bool:
    if word.kind is Kind.UNKNOWN:
        # Initials, or an abbreviation.
        if word.length <= 3 or word.shouted:
            return after_dash or word.length == 2
        return not looks_clinical(word.key) and not is_misspelling(word.key)
    if word.is_plain or word.length <= 3:
        return after_dash and word.titled and word.kind is Kind.SHARED
    # "Good shift. Bright."
    if word.kind is Kind.EPONYM or word.tag == "JJ":
        return after_dash and word.capital
    return after_dash or word.capital


def _is_small_part(word: Word) -> bool:
    return word.matches("{particles}") or (is_letter(word) and word.text != "x")
