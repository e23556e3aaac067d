"""Words that no list of names holds, and that may be names all the same."""

from faintpraise.masking import lexicon
from faintpraise.masking.comment import Word
from faintpraise.masking.grammar import (
    acts,
    clinical_use,
    ends_phrase,
    is_bare_noun,
    is_dosed,
    may_be_noun,
    stands_for_person,
)
from faintpraise.masking.usage import is_abbreviation
from faintpraise.masking.vocabulary import (
    LISTED_WORDS,
    UNPLACED,
    Kind,
    is_misspelling,
    looks_clinical,
    looks_like_name,
)


def is_name(word: Word) -> bool:
    """As in "helped temitope with a splint" and "our intern kwabena did well".

    Args:
        word: One that no dictionary holds.

    Returns:
        Whether it stands for a person, and has no other explanation.
    """
    if word.length < 3 or _is_clinical(word) or is_abbreviation(word):
        return False
    if word.is_familiar:
        return stands_for_person(word) and looks_like_name(word.key)
    if word.length > 4 and word.key in lexicon.world_names():
        return True

    has_a_role = word.follows("{roles}") and (acts(word) or ends_phrase(word))
    if has_a_role or stands_for_person(word):
        return not is_misspelling(word.key)
    if not is_bare_noun(word):
        return False
    is_proper_noun = word.titled and not word.opens_sentence
    return looks_like_name(word.key) or (is_proper_noun and not is_misspelling(word.key))


def is_doubtful(word: Word) -> bool:
    """As in "the Ljubljana office" and "Sparrow asks good questions".

    Args:
        word: One that no rule has hidden.

    Returns:
        Whether the name finder should decide.
    """
    if word.is_plain:
        return _is_noun_as_person(word) and lexicon.is_proper(word.key)
    return _is_unexplained(word)


def is_personal(word: Word, recurs: bool, in_large_file: bool) -> bool:
    """Judge a word that is capitalised in one person's comments, and in nobody else's.

    Args:
        word: One use of that word.
        recurs: Whether that person's comments have it with a capital more than once.
        in_large_file: Whether an ordinary word would be expected in lower case somewhere.

    Returns:
        Whether it is a name.
    """
    if word.everyday_uses:
        return False
    if word.is_plain:
        return recurs and in_large_file and _is_noun_as_person(word)
    is_telling = recurs or (in_large_file and acts(word))
    return is_telling and _is_unexplained(word) and not is_misspelling(word.key)


def _is_clinical(word: Word) -> bool:
    """Whether a word's form or its neighbours make it a drug or a medical term."""
    return looks_clinical(word.key) or is_dosed(word) or clinical_use(word)


def _is_unexplained(word: Word) -> bool:
    """Whether a word that is not plain English could be part of a name."""
    if word.length < 2 or word.is_familiar or word.kind not in UNPLACED or _is_clinical(word):
        return False
    if is_abbreviation(word):
        # Only an institution's is worth asking about: "trained at UCSF".
        return word.follows("at|from") and word.key.isalpha()
    if acts(word) or (word.capital and not word.opens_sentence):
        return True
    return word.kind is Kind.UNKNOWN and not is_misspelling(word.key)


def _is_noun_as_person(word: Word) -> bool:
    """Whether an ordinary word is used as in "Sparrow asks good questions"."""
    if word.key in LISTED_WORDS or word.everyday_uses or word.is_person:
        return False
    return may_be_noun(word) and word.titled and stands_for_person(word)
