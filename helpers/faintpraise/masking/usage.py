"""Whether a word is being used as a name, judged within its own comment."""

import re

from faintpraise.masking import grammar, lexicon
from faintpraise.masking.comment import NOTHING, Word
from faintpraise.masking.vocabulary import (
    CLINICAL,
    FUNCTION_WORDS,
    LISTED_WORDS,
    Kind,
    looks_clinical,
)

_ABBREVIATION = re.compile(
    r"""[A-Z]{2,6}s?                  # CTAS, ECGs
      | [A-Za-z]{1,4}[A-Z]{2,4}\d?    # EtCO2
      | [A-Z]{2,4}[a-z]{1,2}          # PMHx
      | [A-Za-z]{1,4}\d\w{0,3}        # HbA1c
    """,
    re.VERBOSE,
)
_SHOUTED_GRAMMAR = {word.upper() for word in FUNCTION_WORDS if len(word) > 2} | {"IS", "TO", "OF"}
_BEFORE_A_MONTH = {
    "in",
    "of",
    "since",
    "last",
    "next",
    "early",
    "late",
    "mid",
    "until",
    "from",
    "by",
    "this",
}
_SAID_TO_A_PERSON = {"you", "your", "well", "thanks", "thank", "please", "great", "good", "keep"}
_ROLES = {"resident", "intern", "student", "learner", "trainee", "colleague", "fellow", "ta"}


def is_abbreviation(word: Word) -> bool:
    """Capitals mark an abbreviation only where the three words on either side are not in capitals too."""
    if not _ABBREVIATION.fullmatch(word.text):
        return False
    around = [word.previous.previous.previous, word.previous.previous, word.previous, *word.run(4)]
    return _SHOUTED_GRAMMAR.isdisjoint(near.text for near in around)


def is_clinical(word: Word) -> bool:
    """Whether a word's form or its neighbours make it a drug or a medical term."""
    return looks_clinical(word.key) or grammar.is_dosed(word) or grammar.clinical_use(word)


def used_as_thing(word: Word) -> bool:
    """Whether a word stands where a name would not. Only such uses show that it is a term of the trade."""
    if word.next is NOTHING or grammar.after_title(word) or grammar.stands_for_person(word):
        return False
    return not (grammar.is_bare_noun(word) and lexicon.lemma(word.key) is None)


def written_as_name(word: Word) -> bool:
    """Whether a word that has an everyday meaning too is capitalised and placed as a name is."""
    if not word.capital or grammar.clinical_use(word) or grammar.is_modal(word) or _is_month(word):
        return False
    if grammar.acts(word) or grammar.stands_for_person(word):
        return True
    if word.text.isupper():
        return False
    if word.opens_sentence:
        is_spoken_to = word.tail == ", " and word.next.key in _SAID_TO_A_PERSON
        return is_spoken_to or _joins_a_person(word) or _acts_after_an_aside(word)
    if grammar.is_modified(word) or word.before.key in ("i", "we"):
        return False
    return not (_in_title_case(word) or _starts_unmarked_sentence(word))


def lower_case_name(word: Word) -> bool:
    """As in "grace presents well" and "a pleasure to work with grace", but not "worked with grace and poise"."""
    if word.capital or grammar.is_modal(word):
        return False
    if not grammar.is_addressed(word):
        return word.opens_sentence and grammar.acts(word) and grammar.acts_as_person(word)
    if word.tag == "JJ" or word.after.key in ("and", "under", "of"):
        return False
    return word.before.key == "with" and not (word.key in FUNCTION_WORDS and word.after.key)


def follows_role(word: Word) -> bool:
    """As in "our intern oluwaseun did well"."""
    return word.before.key in _ROLES and (grammar.acts(word) or grammar.ends_phrase(word))


def completes_name(word: Word) -> bool:
    """Whether a capitalised word beside a name is the rest of it."""
    if word.kind in (Kind.SHARED, Kind.EPONYM):
        return not grammar.is_modal(word) and (word.text.istitle() or grammar.acts(word))
    if word.kind is not Kind.WORD:
        return len(word.key) > 1 and not looks_clinical(word.key) and not is_abbreviation(word)
    if (
        word.key in FUNCTION_WORDS
        or word.key in CLINICAL
        or not word.text.istitle()
        or not word.previous.hidden
    ):
        return False
    # A surname such as Sparrow, unless it starts a sentence that lacks its full stop.
    return grammar.acts(word) or (lexicon.is_proper(word.key) and grammar.ends_phrase(word))


def repeats_name(word: Word) -> bool:
    """Whether a word that was a name in one of this person's comments is one here too."""
    if grammar.clinical_use(word) or not word.key[0].isalpha():
        return False
    if word.kind not in (Kind.WORD, Kind.SHARED):
        return True
    if word.key in FUNCTION_WORDS or word.key in CLINICAL:
        return word.kind is Kind.SHARED and written_as_name(word)
    is_obscure = word.key not in LISTED_WORDS and not word.tag
    return is_obscure or written_as_name(word) or grammar.stands_for_person(word)


def _joins_a_person(word: Word) -> bool:
    """As in "Rose and Mark both stayed" and "Rose and the intern", but not "Grace and Poise" or "Frank and Earnest"."""
    if word.after.key in ("and", "or"):
        other = word.next.next
    elif word.tail == " & " or (word.tail == ", " and word.next.after.key == "and"):
        other = word.next
    else:
        return False
    if other.key in ("the", "they", "my", "our"):
        return word.tag != "JJ" and grammar.is_person_noun(other.after.key)
    if not other.text.istitle() or word.tag == other.tag == "JJ":
        return False
    return other.key in grammar.TITLES or other.kind is not Kind.WORD


def _acts_after_an_aside(word: Word) -> bool:
    """As in "Rose, who was on call", "Mark, however, was late", "Rose (PGY2) did well" and "Rose herself"."""
    if word.after.key == "themself" or (word.tail == ", " and word.next.key == "who"):
        return True
    closing = {", ": ", ", " (": ") "}.get(word.tail)
    verb = next((later for later in word.next.next.run(4) if later.gap == closing), NOTHING)
    return word.tag != "JJ" and (verb.key in grammar.AUXILIARIES or verb.tag in ("VBZ", "VBD"))


def _is_month(word: Word) -> bool:
    has_date = word.before.key[:1].isdigit() or word.after.key[:1].isdigit()
    return word.key in ("april", "may", "june", "august") and (
        word.before.key in _BEFORE_A_MONTH or has_date
    )


def _in_title_case(word: Word) -> bool:
    """As in "saw patients in Green Zone"."""
    follows_capital = word.before.text.istitle() and not word.before.opens_sentence
    return follows_capital or (
        word.after.text.istitle() and word.after.key != "i" and word.after.kind is Kind.WORD
    )


def _starts_unmarked_sentence(word: Word) -> bool:
    """As in "good shift Hope it helped", where a line break was lost."""
    could_end_sentence = word.before.tag[:2] in ("NN", "RB", "PR") and not grammar.is_person_noun(
        word.before.key
    )
    return could_end_sentence and word.after.key not in ("", "and")
