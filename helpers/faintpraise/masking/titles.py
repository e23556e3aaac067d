"""The name that follows a title.

"Dr." and "Mx" need one. "Professor" and "nurse" are more often nouns, and so say less.
"""

from faintpraise.masking import initials
from faintpraise.masking.comment import Word
from faintpraise.masking.grammar import TITLES, acts, is_modified, may_be_noun
from faintpraise.masking.vocabulary import LISTED_WORDS, Kind


def name_at(word: Word) -> list[Word]:
    """Read the name after a title: "Wells" in "Dr. Wells", or "de la Cruz" in "Mx de la Cruz".

    Args:
        word: The word just after the title.

    Returns:
        The name's words, or none.
    """
    surname = initials.surname_after_particles(word)
    if surname and (not word.is_grammar or surname[-1].capital):
        return surname
    return [word] if _is_name(word, word.previous) else []


def _is_name(word: Word, title: Word) -> bool:
    if word.key in TITLES or word.matches(r"the|\d+"):
        return False
    if word.length == 1:
        return not word.matches("a|i") or word.next.gap.startswith(".")
    if word.key == "they":
        return not is_modified(title) and _pronoun_is_name(word, title)
    if title.matches("drs?|mx"):
        return _is_name_after_title(word, title)
    return _is_name_after_noun(word, title)


def _pronoun_is_name(word: Word, title: Word) -> bool:
    """Dr. He and Ms. Her are people, but in "I paged the Dr. He came" the title ends a sentence."""
    if title.matches("drs?"):
        return word.capital == title.capital
    return word.before.capital and word.titled


def _is_name_after_title(word: Word, title: Word) -> bool:
    if word.is_grammar:
        return word.titled and not is_modified(title)
    if not word.is_plain or word.titled:
        return True
    is_rare_noun = may_be_noun(word) and not word.is_familiar
    return not word.matches("{auxiliaries}") and (is_rare_noun or acts(word))


def _is_name_after_noun(word: Word, title: Word) -> bool:
    if title.key == "miss" or word.is_grammar or word.is_person:
        return False
    if word.kind is Kind.SHARED:
        return word.capital and word.gap == " "
    if not word.is_plain:
        return not word.is_familiar and (word.capital or acts(word))
    if is_modified(title) or not word.titled:
        return False
    return not (word.key in LISTED_WORDS or word.is_familiar) or acts(word)
