"""Find the words that tell the assessed person's age or disability, and leave those of patients.

The verb goes with them. "Uses a wheelchair" and "is deaf" both become "x", since "uses a x" would
be left in one group's comments alone, and "uses" would then pass for a finding. A sentence that
says nothing else is dropped, since even its "x" would mark the group.
"""

import re

from faintpraise.masking.comment import Word, spelt
from faintpraise.masking.grammar import ends_phrase
from faintpraise.masking.lists import WORDS

_TERMS = WORDS["age or disability"] | WORDS["said of a person"] | WORDS["had by a person"]
_FIRST_WORDS = {term.split()[0] for term in _TERMS}
_DECADE = "[2-8]0s|(twen|thir|for|fif|six|seven|eigh)ties"
_IS = "{being}|{contracted}"
# In words.
_NEARBY = 4


def find(words: list[Word], kept: frozenset[str]) -> set[Word]:
    """Find phrases such as "is deaf", "older" in "an older student", and "in my 50s".

    Args:
        words: Those of one comment, with its names marked.
        kept: Words that the user keeps. A phrase with one of them stays whole.

    Returns:
        The words to hide.
    """
    found: set[Word] = set()
    for word in words:
        if word.key in _FIRST_WORDS:
            phrase = _listed_phrase(word)
        elif word.key[0].isdigit() or word.key.endswith("ties"):
            phrase = _decade(word) if word.matches(_DECADE) else _years_old(word)
        else:
            continue

        if phrase and kept.isdisjoint(spelt(phrase).split()) and not _is_of_a_patient(phrase):
            found.update(phrase, _lead_in(phrase))
    return found


def without_bare_mentions(words: list[Word], found: set[Word]) -> list[Word]:
    """Drop each sentence such as "They is deaf." A comment that says no more keeps its "x".

    Args:
        words: Those of one comment.
        found: What `find` found among them.

    Returns:
        The words of the other sentences.
    """
    sentences: list[list[Word]] = []
    for word in words:
        # The first word's gap is a full stop too.
        if re.search("[.!?]", word.gap):
            sentences.append([])
        sentences[-1].append(word)

    left = []
    for sentence in sentences:
        others = set(sentence) - found
        is_bare = all(_is_subject(word) or word.matches("{contracted}") for word in others)
        if found.isdisjoint(sentence) or not is_bare:
            left += sentence
    return left or words


def _listed_phrase(word: Word) -> list[Word]:
    phrase = word.phrase(_TERMS)
    if not phrase or _is_idiom(word) or _is_idiom(phrase[-1].next):
        return []

    term = spelt(phrase)
    if term in WORDS["had by a person"] and not _belongs_to_a_person(phrase):
        return []
    if term in WORDS["said of a person"]:
        ends_a_longer_phrase = word.previous.matches("years?|yrs?|middle")
        if ends_a_longer_phrase or not _describes_a_person(phrase):
            return []
    return phrase


def _decade(word: Word) -> list[Word]:
    """As in "in they early 50s"."""
    phrase = [word.before, word] if word.follows("early|mid|late") else [word]
    owner = phrase[0].before
    if owner.matches("{owners}") and owner.follows("in"):
        return [owner.before, owner, *phrase]
    return []


def _years_old(number: Word) -> list[Word]:
    """As in "a 45-year-old resident". A "45 year old x" is more often a patient."""
    unit = number.next.phrase(WORDS["years old"])
    phrase = [number, *unit]
    return phrase if unit and not unit[-1].precedes("x") and _describes_a_person(phrase) else []


def _is_idiom(word: Word) -> bool:
    """Whether a word and the one before it are an idiom, such as "blind spot"."""
    return word.gap in (" ", "-") and spelt([word.previous, word]) in WORDS["idioms"]


def _is_subject(word: Word) -> bool:
    return word.hidden or word.matches("{subjects}")


def _is_patient(word: Word) -> bool:
    return word.matches("{patients}") or word.lemma in WORDS["patients"]


def _is_of_a_patient(phrase: list[Word]) -> bool:
    """As in "a deaf patient", "a child with autism" and "the patient's hearing aid"."""
    word = phrase[0]
    noun = _noun_after(phrase) or phrase[-1]
    if _is_patient(noun) or (noun.key == "x" and _introduces_a_case(word, noun)):
        return True

    for _ in range(_NEARBY):
        if word.gap not in (" ", "'") or word.previous.matches("they|you|i|despite"):
            break
        if _is_patient(word.previous):
            return word.matches("with|who|s|in|on|of|{being}|{having}")
        word = word.previous
    return False


def _introduces_a_case(word: Word, noun: Word) -> bool:
    """A man or woman is "x" by now. "Saw a young x" is a patient, but "is a young x" is not."""
    while word.follows("a|an|the|JJ|JJS|RB"):
        word = word.before

    has_a_complaint = noun.precedes("with|presenting|who|on")
    if word.follows("this"):
        return has_a_complaint and not word.before.opens_sentence
    if word.follows(_IS):
        return has_a_complaint and not _has_a_person_as_subject(word.before)
    return word.follows("(IN|TO|VB).*") or (has_a_complaint and not noun.precedes("who"))


def _noun_after(phrase: list[Word]) -> Word | None:
    """The person that a phrase describes: "student" in "a young, eager medical student"."""
    for later in phrase[-1].next.run(_NEARBY):
        if later.gap not in (" ", "-", ", "):
            break
        # In "a young x patient", the x is an adjective.
        is_adjective = later.gap == ", " or (later.key == "x" and _is_patient(later.after))
        if (later.is_person or _is_patient(later)) and not is_adjective:
            return later
        if not later.matches("x|and|year|med|nursing|trauma|JJ"):
            break
    return None


def _describes_a_person(phrase: list[Word]) -> bool:
    """As in "an older student", "they is blind" and "Is young for the year"."""
    noun = _noun_after(phrase)
    if noun:
        return not noun.next.matches("rays?")
    return _follows_their_verb(phrase, _IS)


def _belongs_to_a_person(phrase: list[Word]) -> bool:
    """As in "despite they disability", "a student with a disability" and "uses a wheelchair"."""
    link = _word_before(phrase)
    if link.matches("s|with|in|on"):
        owner = link.previous
        is_seated = owner.matches(_IS) and _has_a_person_as_subject(owner)
        return is_seated or owner.is_person or owner.hidden
    return link.matches("{owners}|despite") or _follows_their_verb(phrase, "{having}")


def _follows_their_verb(phrase: list[Word], verbs: str) -> bool:
    """Whether a person is the subject of one of these verbs, and the phrase is all that follows."""
    verb = _word_before(phrase)
    return verb.matches(verbs) and _has_a_person_as_subject(verb) and ends_phrase(phrase[-1])


def _has_a_person_as_subject(verb: Word) -> bool:
    # A comment often leaves its subject out: "Uses a wheelchair."
    if verb.opens_sentence or verb.matches("being|having|using|wearing"):
        return True

    subject = verb.before.previous if verb.follows("RB") else verb.previous
    # After a noun, "s" is as often a possessive.
    if verb.key == "s":
        return _is_subject(subject)
    if subject.matches("and|but"):
        return verb.matches("{having}")
    return _is_subject(subject) or subject.is_person


def _word_before(phrase: list[Word]) -> Word:
    """The word before, past articles and words of degree."""
    word = phrase[0].before
    while word.matches("{in between}"):
        word = word.before
    return word


def _lead_in(phrase: list[Word]) -> list[Word]:
    """The verb that only carries a phrase, and the words up to it: "was diagnosed with"."""
    word = _word_before(phrase)
    if word.matches("in|on|with") and word.follows("{being}|diagnosed"):
        word = word.before
    # "Is a deaf student" needs its verb.
    elif not word.matches("{being}|{having}") or _noun_after(phrase):
        return []
    if word.key == "diagnosed" and word.follows("{being}"):
        word = word.before

    words = []
    while word is not phrase[0]:
        words.append(word)
        word = word.next
    return words
