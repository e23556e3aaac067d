"""What the words around a word say about it. `lists.py` explains the patterns."""

from faintpraise.masking.comment import Word
from faintpraise.masking.lists import WORDS

TITLES = WORDS["short titles"] | WORDS["long titles"]
_VERBS_OF_PEOPLE = WORDS["verbs of people"]
_BEFORE_NO_SUBJECT = "{determiners}|{before no subject}"
_DOSE = r"\d*(mg|mcg|ml|units?)|infusion|drip|bolus|doses?|dosing"


def after_title(word: Word) -> bool:
    """As in "Dr. Wells" and "nurse Grace". In capitals, MS and MR are clinical terms.

    Args:
        word: A possible name.

    Returns:
        Whether a title stands before it, in the same sentence.
    """
    title = word.previous
    if title.key not in TITLES or title.text in ("MS", "MR"):
        return False
    return word.gap == " " or (title.matches("{short titles}") and word.gap.strip() in (".", ""))


def is_modified(word: Word) -> bool:
    """As in "a joy" and "great prof".

    Args:
        word: A possible name or title.

    Returns:
        Whether an article or an adjective makes a common noun of it.
    """
    return word.follows("{determiners}|JJ|JJS")


def may_be_noun(word: Word) -> bool:
    """As "sparrow" may, and "quickly" may not.

    Args:
        word: A possible name.

    Returns:
        Whether it is usually a noun, or has no known part of speech.
    """
    return not word.tag or word.matches("NNS?")


def acts(word: Word) -> bool:
    """As in "grace did well" and "mark's notes".

    Args:
        word: A possible name.

    Returns:
        Whether it is the subject of a verb, or owns something.
    """
    if word.follows(_BEFORE_NO_SUBJECT):
        return False
    verb = _verb_after(word)
    if _is_possessive(word) or verb.matches("{auxiliaries}|VBZ|VBD|MD"):
        return True
    # "Frank reports" and "rich detailed notes" are noun phrases.
    if word.tag == "JJ":
        return False
    return _is_verb_of_people(verb) or verb.matches(".*(?<!e)ed")


def acts_as_person(word: Word) -> bool:
    """As in "okonjo asked questions", "okonjo was thorough" and "Okonjo and I".

    Args:
        word: A possible name.

    Returns:
        Whether it does or is what only a person can.
    """
    if word.follows(_BEFORE_NO_SUBJECT) or is_modified(word):
        return False
    if word.precedes("and") and word.after.precedes("i") and word.opens_sentence:
        return True

    verb = _verb_after(word)
    if verb.matches("{copulas}"):
        return any(
            said.matches("{traits}") or (said.is_person and verb.precedes("a|an|the"))
            for said in verb.next.run(3)
        )
    if verb.matches("has|should|will|can|could|would"):
        return _verb_after(verb).lemma in _VERBS_OF_PEOPLE or verb.precedes("{traits}")
    # "Lido used" and "dispo discussed with staff" are passive, since no object follows.
    if verb.matches(".*ed") and verb.tag != "VBD" and not verb.precedes("DT|PRP|JJ|NNS"):
        return False
    return _is_verb_of_people(verb)


def is_addressed(word: Word) -> bool:
    """As in "worked with okonjo on nights".

    Args:
        word: A possible name.

    Returns:
        Whether the words before lead to a person, and this one ends the phrase.
    """
    is_led_to = word.comes_after(WORDS["before a person"])
    return is_led_to and word.gap in (" ", ", ") and ends_phrase(word)


def stands_for_person(word: Word) -> bool:
    """As in "thanks, okonjo" and "okonjo asked questions".

    Args:
        word: A possible name.

    Returns:
        Whether the words on either side show it to be a person.
    """
    return is_addressed(word) or acts_as_person(word)


def ends_phrase(word: Word) -> bool:
    """As "Grace" does in "with Grace today", and not in "with Grace notes".

    Args:
        word: A possible name or description.

    Returns:
        Whether punctuation follows it, or a word that cannot be part of its noun phrase.
    """
    if not word.after.key:
        return word.next.gap not in ("-", "/")
    is_adverbial = word.precedes("today|tonight|yesterday|overnight|last|RB|IN")
    return is_adverbial or word.after.is_grammar or word.after.capital


def is_bare_noun(word: Word) -> bool:
    """As in "helped okonjo with a splint".

    Args:
        word: A possible name.

    Returns:
        Whether it is a whole noun phrase with no article, as a name is.
    """
    if is_modified(word) or word.gap in ("-", "/", "'"):
        return False
    is_object = word.follows("(IN|TO|VB).*") and ends_phrase(word)
    return is_object or acts(word) or _is_possessive(word)


def is_modal(word: Word) -> bool:
    """As in "Will need to read more" and "May I suggest".

    Args:
        word: A possible name.

    Returns:
        Whether it is "will" or "may", and a verb here.
    """
    if not word.matches("will|may") or is_addressed(word):
        return False
    return _verb_after(word).matches("i|you|they|benefit|{verbs of people}|VBP?")


def is_dosed(word: Word) -> bool:
    """As in "started Zorvex", "sedated with Zorvex", "a dose of Zorvex" and "Zorvex 5 mg".

    Args:
        word: One that no list holds.

    Returns:
        Whether it is given as a drug is.
    """
    before = word.before
    if before.lemma == "give" and (not word.after.key or word.precedes("{after a drug}")):
        return True
    return (
        before.lemma in WORDS["prescribing"]
        or (word.follows("with") and before.previous.matches("{treated}"))
        or (word.follows("of") and before.follows(_DOSE))
        or (word.precedes(r"\d+") and word.after.precedes(_DOSE))
        or word.precedes(_DOSE)
    )


def clinical_use(word: Word) -> bool:
    """As in "Wells score", "Lemierre syndrome" and "a Blake drain".

    Args:
        word: A possible name.

    Returns:
        Whether it is part of a clinical term here.
    """
    if after_title(word):
        return False
    if word.matches("{eponyms}"):
        head = word.next.next if _is_possessive(word) else word.next
        return head.matches("{eponym heads}")

    head = word.next.after if word.tail == "-" else word.after
    is_a_thing = word.follows("a|an|the") and head.matches("{eponym heads}") and head.key != "test"
    return is_a_thing or head.matches("{certain heads}")


def _is_possessive(word: Word) -> bool:
    return word.tail == "'" and word.next.key == "s"


def _verb_after(word: Word) -> Word:
    """The word after, past up to two adverbs."""
    for _ in range(2):
        if word.precedes("RB|.*ally"):
            word = word.after
    return word.after


def _is_verb_of_people(verb: Word) -> bool:
    """Whether a word is such a verb in the third person or the past."""
    if verb.matches("{verbs of people}|.*ing|done|given|seen|taken|written"):
        return False
    return verb.lemma in _VERBS_OF_PEOPLE or verb.matches("saw|felt|thought|found")
