"""Find the words that tell the age or a disability of the person assessed, and leave those of patients.

The verb goes with them. "Uses a wheelchair" and "is deaf" both become "x", since "uses a x" would be left in one
group's comments alone, and "uses" would then pass for a finding. A sentence that says nothing else is
dropped, since even its "x" would mark the group.
"""

import re

from faintpraise.masking import grammar, lexicon
from faintpraise.masking.comment import Word
from faintpraise.text.wordlists import sections

_LISTS = {
    name: frozenset(entries) for name, entries in sections("masking/age_and_disability.txt").items()
}
_TERMS = _LISTS["clear"] | _LISTS["of a person"] | _LISTS["had by a person"]
_FIRST_WORDS = {term.split()[0] for term in _TERMS}
_SUBJECTS = {"they", "i", "you", "who", "x"}
_OWNERS = {"they", "your", "my"}  # By now, "her" and "his" are "they".
_BEING = {"is", "was", "are", "were", "am", "being", "getting", "gets", "looks", "seems"}
_HAVING = {
    "has",
    "had",
    "have",
    "having",
    "uses",
    "used",
    "use",
    "using",
    "wears",
    "wore",
    "wearing",
}
_CONTRACTED = {"s", "m", "re"}
_IN_BETWEEN = {
    "a",
    "an",
    "very",
    "so",
    "too",
    "quite",
    "pretty",
    "really",
    "still",
    "also",
    "fairly",
    "relatively",
}
_IN_BETWEEN |= {
    "bit",
    "little",
    "profoundly",
    "partially",
    "partly",
    "severely",
    "mildly",
    "mild",
    "severe",
}
_DECADE = re.compile(r"[2-8]0s|(?:twen|thir|for|fif|six|seven|eigh)ties")
_YEARS_OLD = {"year old", "years old", "yr old", "yrs old", "years of age"}
_NEARBY = 4  # Words.


def find(words: list[Word], kept: frozenset[str]) -> set[Word]:
    """Those of a comment's words to hide. A phrase with a word of `kept` stays whole."""
    found: set[Word] = set()
    for word in words:
        if word.key in _FIRST_WORDS:
            phrase = _listed_phrase(word)
        elif word.key[0].isdigit() or word.key.endswith("ties"):
            phrase = _age_in_years(word)
        else:
            continue
        if phrase and kept.isdisjoint(part.key for part in phrase):
            found.update(phrase, _lead_in(phrase))
    return found


def without_bare_mentions(words: list[Word], found: set[Word]) -> list[Word]:
    """The words, less each sentence such as "They is deaf." A comment that says no more keeps its "x"."""
    sentences: list[list[Word]] = []
    for word in words:
        if not sentences or re.search("[.!?]", word.gap):
            sentences.append([])
        sentences[-1].append(word)

    def is_bare(sentence: list[Word]) -> bool:
        others = [word for word in sentence if word not in found]
        is_subject = (word.hidden or word.key in _SUBJECTS | _CONTRACTED for word in others)
        return len(others) < len(sentence) and all(is_subject)

    return [word for sentence in sentences if not is_bare(sentence) for word in sentence] or words


def _listed_phrase(word: Word) -> list[Word]:
    phrase = word.phrase(_TERMS)
    if not phrase or _is_idiom(phrase) or _is_of_a_patient(phrase):
        return []
    term = " ".join(part.key for part in phrase)
    if term in _LISTS["of a person"]:
        ends_a_longer_phrase = word.previous.key in ("year", "years", "yr", "yrs", "middle")
        return phrase if _describes_a_person(phrase) and not ends_a_longer_phrase else []
    if term in _LISTS["had by a person"]:
        return phrase if _belongs_to_a_person(phrase) else []
    return phrase


def _age_in_years(word: Word) -> list[Word]:
    """As in "a 45-year-old resident" and "in they early 50s". A "45 year old x" is more often a patient."""
    if _DECADE.fullmatch(word.key):
        first = word.before if word.before.key in ("early", "mid", "late") else word
        owner = first.before
        phrase = list(dict.fromkeys([owner.before, owner, first, word]))
        is_age = owner.key in _OWNERS and owner.before.key == "in"
        return phrase if is_age and not _is_of_a_patient(phrase) else []
    unit = word.next.phrase(_YEARS_OLD)
    phrase = [word, *unit]
    if not unit or unit[-1].after.key == "x" or _is_of_a_patient(phrase):
        return []
    return phrase if _describes_a_person(phrase) else []


def _is_idiom(phrase: list[Word]) -> bool:
    first, last = phrase[0], phrase[-1]
    pairs = [(first.previous, first), (last, last.next)]
    return any(
        f"{one.key} {two.key}" in _LISTS["idioms"] for one, two in pairs if two.gap in (" ", "-")
    )


def _is_patient(word: Word) -> bool:
    return word.key in _LISTS["patients"] or lexicon.lemma(word.key) in _LISTS["patients"]


def _is_of_a_patient(phrase: list[Word]) -> bool:
    """As in "a deaf patient", "a child with autism" and "the patient's hearing aid"."""
    noun = _noun_after(phrase[-1])
    if _is_patient(noun) or (noun.key == "x" and _introduces_a_case(phrase[0], noun)):
        return True
    word = phrase[0]
    for _ in range(_NEARBY):
        if word.gap not in (" ", "'") or word.previous.key in ("they", "you", "i", "despite"):
            return False
        link, word = word, word.previous
        if _is_patient(word):
            return link.key in {"with", "who", "s", "in", "on", "of", *_BEING, *_HAVING}
    return False


def _introduces_a_case(first: Word, noun: Word) -> bool:
    """A man or woman is "x" by now. "Saw a young x" is a patient, but not "this young x" or "is a young x"."""
    while first.before.tag in ("JJ", "JJS", "RB") or first.before.key in ("a", "an", "the"):
        first = first.before
    lead = first.before
    has_a_complaint = noun.after.key in ("with", "presenting", "who", "on")
    if lead.key == "this":
        return has_a_complaint and not lead.opens_sentence
    if lead.key in _BEING | _CONTRACTED:
        return has_a_complaint and not _has_a_person_as_subject(lead)
    return lead.tag[:2] in ("IN", "TO", "VB") or (has_a_complaint and noun.after.key != "who")


def _noun_after(word: Word) -> Word:
    """The noun that a word describes: "student" in "a young, eager medical student"."""
    for later in word.next.run(_NEARBY):
        if later.gap not in (" ", "-", ", "):
            break
        is_noun = grammar.is_person_noun(later.key) or _is_patient(later)
        if is_noun and later.gap != ", " and not (later.key == "x" and _is_patient(later.after)):
            return later
        if later.tag != "JJ" and later.key not in ("x", "and", "year", "med", "nursing", "trauma"):
            break
    return word


def _describes_a_person(phrase: list[Word]) -> bool:
    """As in "an older student", "they is blind" and "Is young for the year"."""
    noun = _noun_after(phrase[-1])
    if noun is not phrase[-1]:
        return noun.next.key not in ("ray", "rays")
    verb = _word_before(phrase[0])
    return (
        verb.key in _BEING | _CONTRACTED
        and _has_a_person_as_subject(verb)
        and grammar.ends_phrase(phrase[-1])
    )


def _belongs_to_a_person(phrase: list[Word]) -> bool:
    """As in "despite they disability", "uses a wheelchair" and "a student with a disability"."""
    before = _word_before(phrase[0])
    if before.key in _OWNERS or before.key == "despite":
        return True
    if before.key in ("s", "with", "in", "on"):
        owner = before.previous
        is_seated = owner.key in _BEING | _CONTRACTED and _has_a_person_as_subject(owner)
        return is_seated or grammar.is_person_noun(owner.key) or owner.hidden
    return (
        before.key in _HAVING
        and _has_a_person_as_subject(before)
        and grammar.ends_phrase(phrase[-1])
    )


def _has_a_person_as_subject(verb: Word) -> bool:
    """A comment often leaves its subject out: "Uses a wheelchair." """
    subject = verb.previous.previous if verb.before.tag == "RB" else verb.previous
    if verb.opens_sentence or verb.key in ("being", "having", "using", "wearing"):
        return True
    if verb.key == "s":  # After a noun, it is as often a possessive.
        return subject.key in _SUBJECTS or subject.hidden
    if subject.key in ("and", "but"):
        return verb.key in _HAVING
    return subject.key in _SUBJECTS or subject.hidden or grammar.is_person_noun(subject.key)


def _word_before(word: Word) -> Word:
    """The word before, past articles and words of degree."""
    while word.before.key in _IN_BETWEEN:
        word = word.before
    return word.before


def _lead_in(phrase: list[Word]) -> list[Word]:
    """The verb that only carries a phrase, and the words between. "Is a deaf student" needs its verb."""
    verb = _word_before(phrase[0])
    if verb.key in ("in", "on", "with") and verb.before.key in _BEING | {"diagnosed"}:
        verb = verb.before
    elif verb.key not in _BEING | _HAVING or _noun_after(phrase[-1]) is not phrase[-1]:
        return []
    if verb.key == "diagnosed" and verb.before.key in _BEING:
        verb = verb.before
    words = []
    while verb is not phrase[0]:
        words.append(verb)
        verb = verb.next
    return words
