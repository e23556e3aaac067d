"""What the words around a word say about it."""

import re

from faintpraise.masking import lexicon
from faintpraise.masking.comment import Word
from faintpraise.masking.vocabulary import EPONYMS, FUNCTION_WORDS, MEDICINE, WORDS

_VERBS_OF_PEOPLE, _TRAITS, _PEOPLE = WORDS["verbs of people"], WORDS["traits"], WORDS["people"]
_PHRASE_STARTS = {phrase.split()[0] for phrase in MEDICINE["phrases"]}
_SHORT_TITLES = {"mx", "mr", "mrs", "ms", "dr", "drs", "prof"}
TITLES = _SHORT_TITLES | {
    "professor",
    "doctor",
    "doc",
    "nurse",
    "dean",
    "miss",
    "proffesor",
    "proffessor",
}
_DETERMINERS = {
    "the",
    "a",
    "an",
    "this",
    "my",
    "our",
    "your",
    "no",
    "any",
    "every",
    "each",
    "some",
    "another",
}
_NOT_BEFORE_A_SUBJECT = _DETERMINERS | {"i", "we", "you", "they", "of", "to", "very"}
_COPULAS = {"is", "was", "isn", "wasn", "seems", "seemed"}
AUXILIARIES = _COPULAS | {"has", "had", "did", "does", "didn", "doesn", "hasn", "cannot"}
_BEFORE_A_PERSON = re.compile(
    r"""(?: \w*\ (?: thanks? | told | asked | supervis(?:ed|ing) | encouraged? | watched | reminded | coached
                   | commend | congratulations | congrats | named | dear | hi )
          | (?: work(?:ed|ing)? | shifts? | spoke | talked | met | discussed | impressed )\ with
          | (?: thanks | kudos | feedback | spoke | talked | explained | credit )\ to
          | (?: seen | taught | supervised | observed | written | signed | assessed )\ by
          | (?: good | great | nice | excellent | strong )\ (?: job | work )
          | well\ done | thank\ you )""",
    re.VERBOSE,
)
_PRESCRIBING = {
    "order",
    "start",
    "prescribe",
    "administer",
    "use",
    "titrate",
    "discontinue",
    "infuse",
    "inject",
}
_TREATED = {
    "treated",
    "treat",
    "treatment",
    "sedated",
    "sedation",
    "induced",
    "loaded",
    "reversed",
    "diagnosed",
}
_DOSE = re.compile(r"\d*(?:mg|mcg|ml|units?)|infusion|drip|bolus|dose|doses|dosing")


def after_title(word: Word) -> bool:
    title = word.previous
    if title.key not in TITLES or (title.key in ("ms", "mr") and title.text.isupper()):
        return False
    return word.gap == " " or (title.key in _SHORT_TITLES and word.gap.strip() in (".", ""))


def is_modified(word: Word) -> bool:
    """Whether an article or an adjective makes a common noun of the word: "a joy", "great prof"."""
    return word.before.key in _DETERMINERS or word.before.tag in ("JJ", "JJS")


def is_person_noun(key: str) -> bool:
    return key.rstrip("0123456789") in _PEOPLE or lexicon.lemma(key) in _PEOPLE


def may_be_noun(word: Word) -> bool:
    return word.tag in ("NN", "NNS", "")


def acts(word: Word) -> bool:
    """Whether the word is the subject of a verb, or owns something: "grace did well", "mark's notes"."""
    if word.before.key in _NOT_BEFORE_A_SUBJECT:
        return False
    verb = _verb_after(word)
    if _is_possessive(word) or verb.key in AUXILIARIES or verb.tag in ("VBZ", "VBD", "MD"):
        return True
    if word.tag == "JJ":  # "Frank reports" and "rich detailed notes" are noun phrases.
        return False
    return _is_verb_of_people(verb.key) or (
        verb.key.endswith("ed") and not verb.key.endswith("eed")
    )


def acts_as_person(word: Word) -> bool:
    """Whether the word does or is what only a person can: "okonjo asked questions", "okonjo was thorough"."""
    if word.before.key in _NOT_BEFORE_A_SUBJECT or is_modified(word):
        return False
    if word.after.key == "and" and word.after.after.key == "i" and word.opens_sentence:
        return True
    verb = _verb_after(word)
    if verb.key in _COPULAS:
        said = [later.key for later in verb.next.run(3)]
        is_someone = verb.after.key in ("a", "an", "the") and any(map(is_person_noun, said))
        return is_someone or not _TRAITS.isdisjoint(said)
    if verb.key in ("has", "should", "will", "can", "could", "would"):
        return lexicon.lemma(_verb_after(verb).key) in _VERBS_OF_PEOPLE or verb.after.key in _TRAITS
    could_be_passive = (
        verb.key.endswith("ed") and verb.tag != "VBD"
    )  # "Lido used", "dispo discussed with staff"
    return _is_verb_of_people(verb.key) and (
        not could_be_passive or verb.after.tag in ("DT", "PRP", "JJ", "NNS")
    )


def is_addressed(word: Word) -> bool:
    """Whether the words before lead to a person, and this one ends the phrase: "worked with okonjo on nights"."""
    lead = _BEFORE_A_PERSON.fullmatch(f"{word.previous.previous.key} {word.previous.key}")
    return bool(lead) and word.gap in (" ", ", ") and ends_phrase(word)


def stands_for_person(word: Word) -> bool:
    return is_addressed(word) or acts_as_person(word)


def ends_phrase(word: Word) -> bool:
    after = word.after
    if not after.key:
        return word.next.gap not in ("-", "/")
    is_time = after.key in ("today", "tonight", "yesterday", "overnight", "last")
    return is_time or after.key in FUNCTION_WORDS or after.tag in ("RB", "IN") or after.capital


def is_bare_noun(word: Word) -> bool:
    """Whether the word is a whole noun phrase with no article, as a name is: "helped okonjo with a splint"."""
    if is_modified(word) or word.gap in ("-", "/", "'"):
        return False
    is_object = word.before.tag[:2] in ("IN", "TO", "VB") and ends_phrase(word)
    return is_object or acts(word) or _is_possessive(word)


def is_modal(word: Word) -> bool:
    """Whether "will" or "may" is a verb here: "Will need to read more", "May I suggest"."""
    if word.key not in ("will", "may") or is_addressed(word):
        return False
    verb = _verb_after(word)
    return (
        verb.key in ("i", "you", "they", "benefit")
        or verb.key in _VERBS_OF_PEOPLE
        or verb.tag in ("VB", "VBP")
    )


def is_dosed(word: Word) -> bool:
    """Whether the word is given as a drug is: "started Zorvex", "a dose of Zorvex", "Zorvex 5 mg"."""
    before, after = word.before, word.after
    verb = lexicon.lemma(before.key)
    if verb in _PRESCRIBING or (before.key == "with" and before.previous.key in _TREATED):
        return True
    if verb == "give" and after.key in ("", "and", "for", "to", "in", "before", "after"):
        return True
    unit = after.after if after.key.isdigit() else after
    return bool(
        _DOSE.fullmatch(unit.key) or (before.key == "of" and _DOSE.fullmatch(before.before.key))
    )


def clinical_use(word: Word) -> bool:
    """Whether a name is part of a clinical term here: "Wells score", "Lemierre syndrome", "a Blake drain"."""
    if after_title(word):
        return False
    if word.key in EPONYMS:
        head = word.next.next if _is_possessive(word) else word.next
        return head.key in MEDICINE["eponym heads"]
    head = word.next.after if word.next.gap == "-" else word.after
    is_a_thing = (
        word.before.key in ("a", "an", "the")
        and head.key in MEDICINE["eponym heads"]
        and head.key != "test"
    )
    return is_a_thing or head.key in MEDICINE["certain heads"]


def clinical_phrases(words: list[Word]) -> set[Word]:
    """The words of fixed clinical phrases, such as "Jackson-Pratt" and "white count"."""
    starts = [word for word in words if word.key in _PHRASE_STARTS and not after_title(word)]
    return {word for start in starts for word in start.phrase(MEDICINE["phrases"])}


def _is_possessive(word: Word) -> bool:
    return word.next.gap == "'" and word.next.key == "s"


def _verb_after(word: Word) -> Word:
    """The word after, past up to two adverbs."""
    verb = word.after
    for _ in range(2):
        if verb.tag == "RB" or verb.key.endswith("ally"):
            verb = verb.after
    return verb


def _is_verb_of_people(key: str) -> bool:
    """Whether a word is such a verb in the third person or the past."""
    if (
        key in _VERBS_OF_PEOPLE
        or key.endswith("ing")
        or key in ("done", "given", "seen", "taken", "written")
    ):
        return False
    return lexicon.lemma(key) in _VERBS_OF_PEOPLE or key in ("saw", "felt", "thought", "found")
