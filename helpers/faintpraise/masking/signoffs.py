"""Find the writer's signature: "Thanks, Thistlewood", "-- okonjo", "/jkowalczyk".

A signature recurs in all of one writer's comments, so how common it is in the file is no evidence against it.
"""

import re

from faintpraise.masking import grammar, lexicon
from faintpraise.masking.comment import Comment
from faintpraise.masking.initials import PARTICLES
from faintpraise.masking.vocabulary import CLINICAL, FUNCTION_WORDS, Kind, is_misspelling, kind, looks_clinical

_CLOSINGS = {"thanks", "thx", "regards", "cheers", "sincerely", "signed", "yours", "respectfully", "warmly", "wishes"}
_CLOSING_PAIRS = {("thank", "you"), ("thanks", "again"), ("yours", "truly"), ("signed", "by"), ("the", "best")}
_CLOSINGS_WITH_COMMA = {"best", "kindly", "from", "luck"}
_CREDENTIALS = {"md", "do", "rn", "np", "pa", "phd", "mbbs", "mph", "frcpc", "ccfp", "facep", "attending", "staff"}
_SIGNING_MARK = re.compile(r"--|[—~]|[.!? ]/")
_WEAK_MARK = re.compile(r"[.!?(\[]| [-–]|[-–] ")
_CLOSES = re.compile(r"[.!?)\]]")
_LONGEST = 4


def find(comment: Comment) -> set[int]:
    """The indices of the words in signatures."""
    found: set[int] = set()
    for i in range(1, len(comment)):
        if comment.gaps[i] == " " and comment.keys[i - 1] not in _CLOSINGS and comment.keys[i - 2] != "thank":
            continue
        announced = _follows_closing(comment, i) or bool(_SIGNING_MARK.search(comment.gaps[i]))
        if announced or (len(comment) - i <= _LONGEST and _WEAK_MARK.search(comment.gaps[i])):
            found.update(_signature(comment, i, announced))
    return found


def _follows_closing(comment: Comment, i: int) -> bool:
    before, gap = comment.keys[i - 1], comment.gaps[i]
    if before in _CLOSINGS or (comment.key(i - 2), before) in _CLOSING_PAIRS:
        return True
    return before in _CLOSINGS_WITH_COMMA and gap.strip() in (",", ":")


def _signature(comment: Comment, start: int, announced: bool) -> range:
    """The words from `start` to the end of the comment, or of an announced sentence, if all could be a name."""
    for end in range(start + 1, min(start + _LONGEST, len(comment)) + 1):
        if not _could_sign(comment, end - 1, announced):
            break
        is_last = all(key in _CREDENTIALS for key in comment.keys[end : end + 3]) and len(comment) - end <= 3
        closes = announced and len(comment.keys[end - 1]) > 1 and _CLOSES.search(comment.gap(end))
        if is_last or closes:
            words = range(start, end)
            return words if _is_a_name(comment, words, announced) else range(0)
    return range(0)


def _could_sign(comment: Comment, i: int, announced: bool) -> bool:
    key = comment.keys[i]
    if len(key) == 1 or key in PARTICLES or i in comment.hidden:
        return key.isalpha()
    if key in CLINICAL or key in grammar.TITLES or looks_clinical(key):
        return False
    if kind(key) is Kind.WORD:
        is_noun = key not in FUNCTION_WORDS and lexicon.tag(key) in ("NN", "NNS", "") and key.isalpha()
        return announced and comment.word(i).istitle() and (is_noun or key in lexicon.world_names())
    if announced:
        return True
    if kind(key) is Kind.UNKNOWN:
        return not is_misspelling(key) and not (comment.shouted(i) and len(key) > 2 and "-" not in comment.gaps[i])
    return kind(key) is not Kind.EPONYM and (comment.capital(i) or len(key) > 3)


def _is_a_name(comment: Comment, words: range, announced: bool) -> bool:
    """An ordinary noun alone, as in "-- Efficiency", is a name only after a closing such as "Regards"."""
    keys = [comment.keys[i] for i in words]
    if len(keys) == 1 and (len(keys[0]) == 1 or keys[0] in PARTICLES):
        return announced and comment.capital(words[0]) and keys[0] not in FUNCTION_WORDS
    if all(kind(key) is Kind.WORD and len(key) > 1 for key in keys):
        return _follows_closing(comment, words[0]) and not _CLOSES.search(comment.gaps[words[0]])
    if len(keys) == 1 and kind(keys[0]) is Kind.SHARED and lexicon.tag(keys[0]) == "JJ":  # "Good shift. Bright."
        return _follows_closing(comment, words[0]) or (announced and comment.capital(words[0]))
    return True
