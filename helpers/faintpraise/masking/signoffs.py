"""Find the writer's signature: "Thanks, Thistlewood", "-- okonjo", "/jkowalczyk".

A signature recurs in all of one writer's comments, so how common it is in the file is no evidence against it.
"""

import re

from faintpraise.masking import grammar, lexicon
from faintpraise.masking.comment import Comment
from faintpraise.masking.initials import PARTICLES
from faintpraise.masking.vocabulary import (
    CLINICAL,
    FUNCTION_WORDS,
    Kind,
    is_misspelling,
    kind,
    looks_clinical,
    looks_like_name,
)

_CLOSINGS = {"thanks", "thx", "regards", "cheers", "sincerely", "signed", "yours", "respectfully", "warmly", "wishes"}
_CLOSING_PAIRS = {("thank", "you"), ("thanks", "again"), ("yours", "truly"), ("signed", "by")}
_CLOSINGS_WITH_COMMA = {"best", "kindly", "from", "luck", "assessor", "evaluator", "preceptor", "supervisor"}
_CLOSING_ENDS = _CLOSINGS | {last for _, last in _CLOSING_PAIRS}
_CREDENTIALS = {"md", "do", "rn", "np", "pa", "phd", "mbbs", "mph", "frcpc", "ccfp", "facep", "em", "ed"}
_SIGNING_MARK = re.compile(r"--|[—~]|[.!? ]/")
_DASH = re.compile(r"[. ][-–]|[-–] ")
_BREAK = re.compile(r"[.!?(\[|]")
_CLOSES = re.compile(r"[.!?)\]]")
_LONGEST = 4


def find(comment: Comment) -> set[int]:
    """The indices of the words in signatures."""
    found: set[int] = set()
    end = _end_before_credentials(comment)
    for i in range(1, len(comment)):
        gap = comment.gaps[i]
        if gap == " " and comment.keys[i - 1] not in _CLOSING_ENDS:
            continue
        if _follows_closing(comment, i) or _SIGNING_MARK.search(gap):
            found.update(_announced(comment, i, end))
        elif 0 < end - i <= _LONGEST and (_DASH.search(gap) or _BREAK.search(gap)):
            found.update(_last_words(comment, range(i, end)))
    # A signature on a line of its own has lost its line break by now. Unlike a sentence, it has no full stop.
    if end > 1 and not comment.gaps[-1] and looks_like_name(comment.keys[end - 1]):
        found.add(end - 1)
    return found


def _end_before_credentials(comment: Comment) -> int:
    """Where a signature would end, before any degree, role or date."""
    end = len(comment)
    while end > 0:
        key = comment.keys[end - 1]
        is_role = key != "x" and grammar.is_person_noun(key)
        if not (is_role or key in _CREDENTIALS or key.isdigit()):
            break
        end -= 1
    return end


def _follows_closing(comment: Comment, i: int) -> bool:
    before, gap = comment.keys[i - 1], comment.gaps[i]
    if before in _CLOSINGS or (comment.key(i - 2), before) in _CLOSING_PAIRS:
        return True
    return before in _CLOSINGS_WITH_COMMA and gap.strip() in (",", ":")


def _announced(comment: Comment, start: int, end: int) -> range:
    """After "Thanks," or "--", the words to the end of the comment or the sentence, if all could be a name."""
    for stop in range(start + 1, min(start + _LONGEST, len(comment)) + 1):
        last = stop - 1
        if not _could_sign(comment, last):
            break
        is_initial = len(comment.keys[last]) == 1
        before_comma = comment.gap(stop) == ", " and looks_like_name(comment.keys[last])
        if stop == end or before_comma or (_CLOSES.search(comment.gap(stop)) and not is_initial):
            words = range(start, stop)
            return words if _is_a_signature(comment, words, is_last=stop == end) else range(0)
    return range(0)


def _could_sign(comment: Comment, i: int) -> bool:
    key = comment.keys[i]
    if _is_small_part(comment, i) or i in comment.hidden:
        return True
    if key in CLINICAL:  # Any two letters can be initials.
        return len(key) == 2 and i == len(comment) - 1
    if key in grammar.TITLES or looks_clinical(key):
        return False
    if kind(key) is not Kind.WORD:
        return True
    if key in FUNCTION_WORDS or not key.isalpha() or not comment.word(i).istitle():
        return False
    return lexicon.tag(key) in ("NN", "NNS", "") or key in lexicon.world_names()


def _is_a_signature(comment: Comment, words: range, is_last: bool) -> bool:
    whole = [i for i in words if not _is_small_part(comment, i)]
    if len(whole) == 1 and len(comment.keys[whole[0]]) == 2 and is_last:
        return True
    if not whole:
        return is_last and all(comment.capital(i) for i in words)
    if any(kind(comment.keys[i]) in (Kind.UNKNOWN, Kind.NAME) for i in whole):
        return is_last or not any(comment.shouted(i) or is_misspelling(comment.keys[i]) for i in whole)
    if any(kind(comment.keys[i]) is not Kind.WORD for i in whole):
        return is_last or comment.capital(whole[0])
    # An ordinary noun, as in "-- Efficiency", is a name only after a closing such as "Regards,".
    return _follows_closing(comment, words[0]) and not _CLOSES.search(comment.gaps[words[0]])


def _last_words(comment: Comment, words: range) -> range:
    """The words after a last dash or full stop. A list item looks the same, so none may be an ordinary word."""
    after_dash = bool(_DASH.search(comment.gaps[words[0]]))
    whole = [i for i in words if not _is_small_part(comment, i)]
    is_name = bool(whole) and all(_is_no_word(comment, i, after_dash) for i in whole)
    return words if is_name else range(0)


def _is_no_word(comment: Comment, i: int, after_dash: bool) -> bool:
    key = comment.keys[i]
    if i in comment.hidden:
        return True
    if kind(key) is Kind.UNKNOWN:
        if len(key) <= 3 or comment.shouted(i):  # Initials, or an abbreviation.
            return after_dash or len(key) == 2
        return not looks_clinical(key) and not is_misspelling(key)
    if kind(key) is Kind.WORD or len(key) <= 3:
        return after_dash and comment.word(i).istitle() and kind(key) is Kind.SHARED
    if kind(key) is Kind.EPONYM or lexicon.tag(key) == "JJ":  # "Good shift. Bright."
        return after_dash and comment.capital(i)
    return after_dash or comment.capital(i)


def _is_small_part(comment: Comment, i: int) -> bool:
    key = comment.keys[i]
    return key in PARTICLES or (len(key) == 1 and key.isalpha() and comment.words[i] != "x")
