"""The name that follows a title. "Dr." and "Mx" need one; "professor" and "nurse" are more often nouns."""

from collections.abc import Container

from faintpraise.masking import grammar, initials, lexicon
from faintpraise.masking.comment import Comment
from faintpraise.masking.vocabulary import FUNCTION_WORDS, LISTED_WORDS, Kind, kind

_NEED_A_NAME = ("dr", "drs", "mx")


def name_at(comment: Comment, i: int, familiar: Container[str]) -> range:
    """The words of the name that starts at word i, just after a title. `familiar` holds the file's common words."""
    key = comment.keys[i]
    surname = initials.surname_after_particles(comment, i)
    if surname and (key not in FUNCTION_WORDS or comment.capital(surname[-1])):
        return surname
    if key in grammar.TITLES or key.isdigit() or key == "the":
        is_name = False
    elif len(key) == 1:
        is_name = key not in ("i", "a") or comment.gap(i + 1).startswith(".")
    elif key == "they":
        is_name = _pronoun_is_name(comment, i)
    elif comment.keys[i - 1] in _NEED_A_NAME:
        is_name = _is_name_after_title(comment, i, familiar)
    else:
        is_name = _is_name_after_noun(comment, i, familiar)
    return range(i, i + 1) if is_name else range(0)


def _pronoun_is_name(comment: Comment, i: int) -> bool:
    """Dr. He and Ms. Her are people, but in "I paged the Dr. He came" the title ends a sentence."""
    if grammar.is_modified(comment, i - 1):
        return False
    if comment.keys[i - 1] in ("dr", "drs"):
        return comment.capital(i) == comment.capital(i - 1)
    return comment.capital(i - 1) and comment.word(i).istitle() and comment.gap(i) == " "


def _is_name_after_title(comment: Comment, i: int, familiar: Container[str]) -> bool:
    key = comment.keys[i]
    if key in FUNCTION_WORDS:
        return comment.word(i).istitle() and not grammar.is_modified(comment, i - 1)
    if kind(key) is not Kind.WORD or comment.word(i).istitle():
        return True
    could_be_noun = lexicon.tag(key) in ("NN", "NNS", "") and key not in familiar
    return key not in grammar.AUXILIARIES and (could_be_noun or grammar.acts(comment, i))


def _is_name_after_noun(comment: Comment, i: int, familiar: Container[str]) -> bool:
    key, title = comment.keys[i], comment.keys[i - 1]
    if title == "miss" or key in FUNCTION_WORDS or grammar.is_person_noun(key):
        return False
    if kind(key) is Kind.SHARED:
        return comment.capital(i) and comment.gap(i) == " "
    if kind(key) is not Kind.WORD:
        return key not in familiar and (comment.capital(i) or grammar.acts(comment, i))
    if grammar.is_modified(comment, i - 1) or not comment.word(i).istitle():
        return False
    is_everyday = key in LISTED_WORDS or key in familiar
    return not is_everyday or grammar.acts(comment, i)
