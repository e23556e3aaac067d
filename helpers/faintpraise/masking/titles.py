"""The name that follows a title. "Dr." and "Mx" need one; "professor" and "nurse" are more often nouns."""

from faintpraise.masking import grammar, initials
from faintpraise.masking.comment import Word
from faintpraise.masking.vocabulary import FUNCTION_WORDS, LISTED_WORDS, Kind


def name_at(word: Word, is_familiar: bool) -> list[Word]:
    """The name that starts at this word, just after a title. A familiar word is one that the file commonly uses."""
    surname = initials.surname_after_particles(word)
    if surname and (word.key not in FUNCTION_WORDS or surname[-1].capital):
        return surname
    if word.key in grammar.TITLES or word.key.isdigit() or word.key == "the":
        is_name = False
    elif len(word.key) == 1:
        is_name = word.key not in ("i", "a") or word.next.gap.startswith(".")
    elif word.key == "they":
        is_name = not grammar.is_modified(word.previous) and _pronoun_is_name(word)
    elif word.previous.key in ("dr", "drs", "mx"):
        is_name = _is_name_after_title(word, is_familiar)
    else:
        is_name = _is_name_after_noun(word, is_familiar)
    return [word] if is_name else []


def _pronoun_is_name(word: Word) -> bool:
    """Dr. He and Ms. Her are people, but in "I paged the Dr. He came" the title ends a sentence."""
    if word.previous.key in ("dr", "drs"):
        return word.capital == word.previous.capital
    return word.before.capital and word.text.istitle()


def _is_name_after_title(word: Word, is_familiar: bool) -> bool:
    if word.key in FUNCTION_WORDS:
        return word.text.istitle() and not grammar.is_modified(word.previous)
    if word.kind is not Kind.WORD or word.text.istitle():
        return True
    is_rare_noun = grammar.may_be_noun(word) and not is_familiar
    return word.key not in grammar.AUXILIARIES and (is_rare_noun or grammar.acts(word))


def _is_name_after_noun(word: Word, is_familiar: bool) -> bool:
    if (
        word.previous.key == "miss"
        or word.key in FUNCTION_WORDS
        or grammar.is_person_noun(word.key)
    ):
        return False
    if word.kind is Kind.SHARED:
        return word.capital and word.gap == " "
    if word.kind is not Kind.WORD:
        return not is_familiar and (word.capital or grammar.acts(word))
    if grammar.is_modified(word.previous) or not word.text.istitle():
        return False
    return not (word.key in LISTED_WORDS or is_familiar) or grammar.acts(word)
