"""Find the writer's signature: "Thanks, Thistlewood", "-- okonjo", "/jkowalczyk".

A signature recurs in all of one writer's comments, so how common it is in the file is no evidence against it.
"""

import re
from itertools import takewhile

from faintpraise.masking import grammar, lexicon
from faintpraise.masking.comment import NOTHING, WORD, Comment, Word
from faintpraise.masking.initials import is_letter
from faintpraise.masking.vocabulary import (
    CLINICAL,
    FUNCTION_WORDS,
    WORDS,
    Kind,
    is_misspelling,
    looks_clinical,
    looks_like_name,
)

_CLOSINGS = {
    "thanks",
    "thx",
    "regards",
    "cheers",
    "sincerely",
    "signed",
    "yours",
    "respectfully",
    "warmly",
    "wishes",
}
_CLOSING_PAIRS = {("thank", "you"), ("thanks", "again"), ("yours", "truly"), ("signed", "by")}
_CLOSINGS_WITH_COMMA = {
    "best",
    "kindly",
    "from",
    "luck",
    "assessor",
    "evaluator",
    "preceptor",
    "supervisor",
}
_CREDENTIALS = {
    "md",
    "do",
    "rn",
    "np",
    "pa",
    "phd",
    "mbbs",
    "mph",
    "frcpc",
    "ccfp",
    "facep",
    "em",
    "ed",
}
_SIGNING_MARK = re.compile(r"--|[—~]|[.!? ]/")
_DASH = re.compile(r"[. ][-–]|[-–] ")
_BREAK = re.compile(rf"[.!?(\[|]|{_DASH.pattern}")
_CLOSES = re.compile(r"[.!?)\]]")
_LONGEST = 4


def find(comment: Comment) -> list[Word]:
    """The words of a comment's signatures."""
    signed: list[Word] = []
    last = next((word for word in reversed(comment.words) if not _is_credential(word)), NOTHING)
    for word in comment.words[1:]:
        if _follows_closing(word) or (word.gap != " " and _SIGNING_MARK.search(word.gap)):
            signed += _announced(word, last)
        elif word.gap != " " and _BREAK.search(word.gap) and last in (ending := word.run(_LONGEST)):
            signed += _last_words(ending[: ending.index(last) + 1])
    if last.previous is not NOTHING and _is_set_apart(last, comment) and looks_like_name(last.key):
        signed.append(last)
    return signed + _on_a_line_of_their_own(comment)


def _on_a_line_of_their_own(comment: Comment) -> list[Word]:
    """Names that fill a line, or start it before a comma, as they do above a department or an address."""
    heads = [WORD.findall(lexicon.fold(line).partition(",")[0]) for line in comment.later_lines]
    names = {
        key
        for head in heads
        if all(len(key) == 1 or looks_like_name(key) for key in head)
        for key in head
    }
    return (
        [word for word in comment.words if word.key in names and len(word.key) > 1] if names else []
    )


def _is_set_apart(last: Word, comment: Comment) -> bool:
    """A bare signature starts a line. Where an export has lost that break, it is told by its lack of a full stop."""
    starts = [word for line in comment.later_lines for word in WORD.findall(line)[:_LONGEST]]
    last_line = (comment.later_lines or [comment.text])[
        -1
    ]  # As typed: the joined text may have gained a full stop.
    return last.text in starts or last_line[-1].isalnum()


def _is_credential(word: Word) -> bool:
    """A degree, a role, a date or the x of an address or a phone number, which can follow a signature."""
    return grammar.is_person_noun(word.key) or word.key in _CREDENTIALS or word.key.isdigit()


def _follows_closing(word: Word) -> bool:
    closing = word.previous
    if closing.key in _CLOSINGS_WITH_COMMA:
        return word.gap.strip() in (",", ":")
    return closing.key in _CLOSINGS or (closing.previous.key, closing.key) in _CLOSING_PAIRS


def _announced(first: Word, last: Word) -> list[Word]:
    """After "Thanks," or "--", the words to the end of the comment or the sentence, if all could be a name."""
    words = []
    for word in takewhile(_could_sign, first.run(_LONGEST)):
        words.append(word)
        before_comma = word.next.gap == ", " and looks_like_name(word.key)
        if word is last or before_comma or (_CLOSES.search(word.next.gap) and len(word.key) > 1):
            return words if _is_a_signature(words, is_last=word is last) else []
    return []


def _could_sign(word: Word) -> bool:
    if _is_small_part(word) or word.hidden:
        return True
    if word.key in CLINICAL:  # Any two letters can be initials.
        return len(word.key) == 2 and word.next is NOTHING
    if word.key in grammar.TITLES or looks_clinical(word.key):
        return False
    if word.kind is not Kind.WORD:
        return True
    if word.key in FUNCTION_WORDS or not word.key.isalpha() or not word.text.istitle():
        return False
    return grammar.may_be_noun(word) or word.key in lexicon.world_names()


def _is_a_signature(words: list[Word], is_last: bool) -> bool:
    whole = [word for word in words if not _is_small_part(word)]
    if not whole:
        return is_last and all(word.capital for word in words)
    if len(whole) == 1 and len(whole[0].key) == 2 and is_last:
        return True
    if any(word.kind in (Kind.UNKNOWN, Kind.NAME) for word in whole):
        return is_last or not any(word.text.isupper() or is_misspelling(word.key) for word in whole)
    if any(word.kind is not Kind.WORD for word in whole):
        return is_last or whole[0].capital
    # An ordinary noun, as in "-- Efficiency", is a name only after a closing such as "Regards,".
    return _follows_closing(words[0]) and not _CLOSES.search(words[0].gap)


def _last_words(words: list[Word]) -> list[Word]:
    """Those after a last dash or full stop. A list item looks the same, so none may be an ordinary word."""
    after_dash = bool(_DASH.search(words[0].gap))
    whole = [word for word in words if not _is_small_part(word)]
    is_name = whole and all(word.hidden or _is_no_word(word, after_dash) for word in whole)
    return words if is_name else []


def _is_no_word(word: Word, after_dash: bool) -> bool:
    if word.kind is Kind.UNKNOWN:
        if len(word.key) <= 3 or word.text.isupper():  # Initials, or an abbreviation.
            return after_dash or len(word.key) == 2
        return not looks_clinical(word.key) and not is_misspelling(word.key)
    if word.kind is Kind.WORD or len(word.key) <= 3:
        return after_dash and word.text.istitle() and word.kind is Kind.SHARED
    if word.kind is Kind.EPONYM or word.tag == "JJ":  # "Good shift. Bright."
        return after_dash and word.capital
    return after_dash or word.capital


def _is_small_part(word: Word) -> bool:
    return word.key in WORDS["particles"] or (is_letter(word) and word.text != "x")
