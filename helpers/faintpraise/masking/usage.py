"""Whether a word is being used as a name, judged within its own comment."""

import re

from faintpraise.masking import lexicon
from faintpraise.masking.comment import Word
from faintpraise.masking.grammar import (
    TITLES,
    acts,
    acts_as_person,
    after_title,
    clinical_use,
    ends_phrase,
    is_addressed,
    is_bare_noun,
    is_modal,
    is_modified,
    stands_for_person,
)
from faintpraise.masking.vocabulary import (
    CLINICAL,
    FUNCTION_WORDS,
    LISTED_WORDS,
    Kind,
    looks_clinical,
)

_ABBREVIATION = re.compile(
    r"""(?x)
        [A-Z]{2,6}s?                  # CTAS, ECGs
      | [A-Za-z]{1,4}[A-Z]{2,4}\d?    # EtCO2
      | [A-Z]{2,4}[a-z]{1,2}          # PMHx
      | [A-Za-z]{1,4}\d\w{0,3}        # HbA1c
    """
)
_SHOUTED_GRAMMAR = {word.upper() for word in FUNCTION_WORDS if len(word) > 2} | {"IS", "TO", "OF"}


def is_abbreviation(word: Word) -> bool:
    """As in "knew the CTAS", but not "THEY KNEW THE CTAS".

    Args:
        word: A possible name.

    Returns:
        Whether it is spelt as one, and the three words on either side are not in capitals too.
    """
    if not _ABBREVIATION.fullmatch(word.text):
        return False
    last = word.previous
    around = [last.previous.previous, last.previous, last, *word.run(4)]
    return _SHOUTED_GRAMMAR.isdisjoint(near.text for near in around)


def used_as_thing(word: Word) -> bool:
    """As in "placed the bougie well". Only such uses show that a word is a term of the trade.

    Args:
        word: One in lower case.

    Returns:
        Whether it stands where a name would not.
    """
    if not word.next.key or after_title(word) or stands_for_person(word):
        return False
    return word.lemma is not None or not is_bare_noun(word)


def written_as_name(word: Word) -> bool:
    """As in "Joy presents patients" and "having Dawn on the team", but not "Rose to the occasion".

    Args:
        word: One that has an everyday meaning too.

    Returns:
        Whether it is capitalised and placed as a name is.
    """
    if not word.capital or clinical_use(word) or is_modal(word) or _is_month(word):
        return False
    if acts(word) or stands_for_person(word):
        return True
    if word.shouted:
        return False
    if word.opens_sentence:
        is_spoken_to = word.tail == ", " and word.next.matches("{said to a person}")
        return is_spoken_to or _joins_a_person(word) or _acts_after_an_aside(word)
    return not (
        is_modified(word)
        or word.follows("i|we")
        or _in_title_case(word)
        or _starts_unmarked_sentence(word)
    )


def lower_case_name(word: Word) -> bool:
    """As in "grace presents well" and "worked with grace", but not "worked with grace and poise".

    Args:
        word: One that has an everyday meaning too.

    Returns:
        Whether it lacks a capital, and yet can only be a person.
    """
    if word.capital or is_modal(word):
        return False
    if not is_addressed(word):
        return word.opens_sentence and acts(word) and acts_as_person(word)
    if word.tag == "JJ" or word.precedes("and|under|of"):
        return False
    return word.follows("with") and not (word.is_grammar and word.after.key)


def completes_name(word: Word) -> bool:
    """As "Sparrow" does in "Jessica Sparrow did well".

    Args:
        word: A capitalised word beside a name.

    Returns:
        Whether it is the rest of that name.
    """
    if word.kind in (Kind.SHARED, Kind.EPONYM):
        return not is_modal(word) and (word.titled or acts(word))
    if not word.is_plain:
        return word.length > 1 and not looks_clinical(word.key) and not is_abbreviation(word)
    if word.is_grammar or word.key in CLINICAL or not word.titled or not word.previous.hidden:
        return False
    # A surname such as Sparrow, unless it starts a sentence that lacks its full stop.
    return acts(word) or (lexicon.is_proper(word.key) and ends_phrase(word))


def repeats_name(word: Word) -> bool:
    """As in "ask quillfeather anything", after "Dr. Quillfeather was kind".

    Args:
        word: One that was a name elsewhere in this person's comments.

    Returns:
        Whether it is a name here too.
    """
    if clinical_use(word) or not word.key[0].isalpha():
        return False
    if word.kind not in (Kind.WORD, Kind.SHARED):
        return True
    if word.is_grammar or word.key in CLINICAL:
        return not word.is_plain and written_as_name(word)
    is_obscure = word.key not in LISTED_WORDS and not word.tag
    return is_obscure or written_as_name(word) or stands_for_person(word)


def _joins_a_person(word: Word) -> bool:
    """As in "Rose and Mark" and "Rose and the intern", but not "Grace and Poise"."""
    other = word.next
    if word.precedes("and|or"):
        other = other.next
    elif not (word.tail == " & " or (word.tail == ", " and other.precedes("and"))):
        return False

    if other.matches("the|they|my|our"):
        return word.tag != "JJ" and other.after.is_person
    # "Frank and Earnest" are both adjectives.
    if not other.titled or word.tag == other.tag == "JJ":
        return False
    return other.key in TITLES or not other.is_plain


def _acts_after_an_aside(word: Word) -> bool:
    """As in "Rose herself", "Rose, who was on call", "Mark, however, was" and "Rose (PGY2) did"."""
    if word.precedes("themself") or (word.tail == ", " and word.next.key == "who"):
        return True
    closing = {", ": ", ", " (": ") "}.get(word.tail)
    for later in word.next.next.run(4):
        if later.gap == closing:
            return word.tag != "JJ" and later.matches("{auxiliaries}|VBZ|VBD")
    return False


def _is_month(word: Word) -> bool:
    is_dated = word.follows(r"{before a month}|\d.*") or word.precedes(r"\d.*")
    return is_dated and word.matches("april|may|june|august")


def _in_title_case(word: Word) -> bool:
    """As in "saw patients in Green Zone"."""
    if word.before.titled and not word.before.opens_sentence:
        return True
    return word.after.titled and word.after.is_plain and not word.precedes("i")


def _starts_unmarked_sentence(word: Word) -> bool:
    """As in "good shift Hope it helped", where a line break was lost."""
    could_end_sentence = word.follows("(NN|RB|PR).*") and not word.before.is_person
    return could_end_sentence and word.after.key not in ("", "and")
