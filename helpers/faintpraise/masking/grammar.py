"""What the words around a word say about it. Each function takes a comment and the index of a word."""

import re

from faintpraise.masking import lexicon
from faintpraise.masking.comment import Comment
from faintpraise.masking.vocabulary import EPONYMS, FUNCTION_WORDS
from faintpraise.plumbing.wordlists import sections

_WORDS, _MEDICINE = sections("masking/words.txt"), sections("masking/clinical.txt")
_VERBS_OF_PEOPLE, _TRAITS = frozenset(_WORDS["verbs of people"]), frozenset(_WORDS["traits"])
_PEOPLE = frozenset(_WORDS["people"])
_EPONYM_HEADS, _CERTAIN_HEADS = frozenset(_MEDICINE["eponym heads"]), frozenset(_MEDICINE["certain heads"])
_PHRASES = [phrase.split() for phrase in _MEDICINE["phrases"]]
_PHRASE_STARTS = {phrase[0] for phrase in _PHRASES}

SHORT_TITLES = {"mx", "mr", "mrs", "ms", "dr", "drs", "prof"}
TITLES = SHORT_TITLES | {"professor", "doctor", "doc", "nurse", "dean", "miss", "proffesor", "proffessor"}
_DETERMINERS = {"the", "a", "an", "this", "my", "our", "your", "no", "any", "every", "each", "some", "another"}
_NOT_BEFORE_A_SUBJECT = _DETERMINERS | {"i", "we", "you", "they", "of", "to", "very"}
_COPULAS = {"is", "was", "isn", "wasn", "seems", "seemed"}
AUXILIARIES = _COPULAS | {"has", "had", "did", "does", "didn", "doesn", "hasn", "cannot"}
_MODAL_NAMES = {"will", "may"}
_COMPANY = {"work", "worked", "working", "shift", "shifts", "spoke", "talked", "met", "discussed", "impressed"}
_LEADS_TO_A_PERSON = {"thank", "thanks", "told", "asked", "supervised", "supervising", "encourage", "encouraged"}
_LEADS_TO_A_PERSON |= {
    "watched",
    "reminded",
    "coached",
    "commend",
    "congratulations",
    "congrats",
    "named",
    "dear",
    "hi",
}
_PAIRS_BEFORE_A_PERSON = {
    *((verb, "with") for verb in _COMPANY),
    *((word, "to") for word in ("thanks", "kudos", "feedback", "spoke", "talked", "explained", "credit")),
    *((verb, "by") for verb in ("seen", "taught", "supervised", "observed", "written", "signed", "assessed")),
    *((praise, noun) for praise in ("good", "great", "nice", "excellent", "strong") for noun in ("job", "work")),
    ("well", "done"),
    ("thank", "you"),
}
_PRESCRIBING = {"order", "start", "prescribe", "administer", "use", "titrate", "discontinue", "infuse", "inject"}
_TREATED = {"treated", "treat", "treatment", "sedated", "sedation", "induced", "loaded", "reversed", "diagnosed"}
_DOSE = re.compile(r"\d*(?:mg|mcg|ml|units?)|infusion|drip|bolus|dose|doses|dosing")


def after_title(comment: Comment, i: int) -> bool:
    title = comment.key(i - 1)
    if title not in TITLES or (title in ("ms", "mr") and comment.shouted(i - 1)):
        return False
    return comment.gap(i) == " " or (title in SHORT_TITLES and comment.gap(i).strip() in (".", ""))


def is_modified(comment: Comment, i: int) -> bool:
    """Whether an article or an adjective makes a common noun of the word: "a joy", "great prof"."""
    before = comment.before(i)
    return before in _DETERMINERS or lexicon.tag(before) in ("JJ", "JJS")


def is_person_noun(key: str) -> bool:
    return key.rstrip("0123456789") in _PEOPLE or lexicon.lemma(key) in _PEOPLE


def is_possessive(comment: Comment, i: int) -> bool:
    return comment.gap(i + 1) == "'" and comment.key(i + 1) == "s"


def acts(comment: Comment, i: int) -> bool:
    """Whether the word is the subject of a verb, or owns something: "grace did well", "mark's notes"."""
    if comment.before(i) in _NOT_BEFORE_A_SUBJECT:
        return False
    if is_possessive(comment, i):
        return True
    verb = _verb_after(comment, i)
    if verb in AUXILIARIES or lexicon.tag(verb) in ("VBZ", "VBD", "MD"):
        return True
    if lexicon.tag(comment.keys[i]) == "JJ":  # "Frank reports" and "rich detailed notes" are noun phrases.
        return False
    return _is_verb_of_people(verb) or (verb.endswith("ed") and not verb.endswith("eed"))


def acts_as_person(comment: Comment, i: int) -> bool:
    """Whether the word does or is what only a person can: "okonjo asked questions", "okonjo was thorough"."""
    if comment.before(i) in _NOT_BEFORE_A_SUBJECT or is_modified(comment, i):
        return False
    if comment.after(i) == "and" and comment.after(i + 1) == "i" and comment.opens_sentence(i):
        return True
    at = _skip_adverbs(comment, i)
    verb, next_word = comment.after(at), comment.after(at + 1)
    if verb in _COPULAS:
        said = comment.keys[at + 2 : at + 5]
        is_someone = next_word in ("a", "an", "the") and any(map(is_person_noun, said))
        return is_someone or not _TRAITS.isdisjoint(said)
    if verb in ("has", "should", "will", "can", "could", "would"):
        return lexicon.lemma(_verb_after(comment, at + 1)) in _VERBS_OF_PEOPLE or next_word in _TRAITS
    if not _is_verb_of_people(verb):
        return False
    could_be_passive = verb.endswith("ed") and lexicon.tag(verb) != "VBD"  # "Lido used", "dispo discussed with staff"
    return not could_be_passive or lexicon.tag(next_word) in ("DT", "PRP", "JJ", "NNS")


def is_addressed(comment: Comment, i: int) -> bool:
    """Whether the words before lead to a person, and this one ends the phrase: "worked with okonjo on nights"."""
    before = comment.key(i - 1)
    leads = before in _LEADS_TO_A_PERSON or (comment.key(i - 2), before) in _PAIRS_BEFORE_A_PERSON
    return leads and comment.gap(i) in (" ", ", ") and ends_phrase(comment, i)


def ends_phrase(comment: Comment, i: int) -> bool:
    after = comment.after(i)
    if not after:
        return comment.gap(i + 1) not in ("-", "/")
    is_time = after in ("today", "tonight", "yesterday", "overnight", "last")
    return is_time or after in FUNCTION_WORDS or lexicon.tag(after) in ("RB", "IN") or comment.capital(i + 1)


def is_bare_noun(comment: Comment, i: int) -> bool:
    """Whether the word is a whole noun phrase with no article, as a name is: "helped okonjo with a splint"."""
    if comment.before(i) in _DETERMINERS or is_modified(comment, i) or comment.gap(i) in ("-", "/", "'"):
        return False
    if acts(comment, i) or is_possessive(comment, i):
        return True
    is_object = lexicon.tag(comment.before(i))[:2] in ("IN", "TO", "VB")
    return is_object and ends_phrase(comment, i)


def stands_for_person(comment: Comment, i: int) -> bool:
    return is_addressed(comment, i) or acts_as_person(comment, i)


def is_modal(comment: Comment, i: int) -> bool:
    """Whether "will" or "may" is a verb here: "Will need to read more", "May I suggest"."""
    if comment.keys[i] not in _MODAL_NAMES or is_addressed(comment, i):
        return False
    verb = _verb_after(comment, i)
    is_question = verb in ("i", "you", "they")
    return is_question or verb in _VERBS_OF_PEOPLE or verb == "benefit" or lexicon.tag(verb) in ("VB", "VBP")


def is_dosed(comment: Comment, i: int) -> bool:
    """Whether the word is given as a drug is: "started Zorvex", "a dose of Zorvex", "Zorvex 5 mg"."""
    before = comment.before(i)
    if lexicon.lemma(before) in _PRESCRIBING or (before == "with" and comment.key(i - 2) in _TREATED):
        return True
    if lexicon.lemma(before) == "give" and comment.after(i) in ("", "and", "for", "to", "in", "before", "after"):
        return True
    after = comment.after(i)
    following = comment.after(i + 1) if after.isdigit() else after
    preceding = comment.before(i - 1) if before == "of" else ""
    return bool(_DOSE.fullmatch(following) or _DOSE.fullmatch(preceding))


def clinical_use(comment: Comment, i: int) -> bool:
    """Whether a name is part of a clinical term here: "Wells score", "Lemierre syndrome", "a Blake drain"."""
    if after_title(comment, i):
        return False
    if comment.keys[i] in EPONYMS:
        return comment.key(i + 2 if is_possessive(comment, i) else i + 1) in _EPONYM_HEADS
    head = comment.after(i + 1) if comment.gap(i + 1) == "-" else comment.after(i)
    has_article = comment.before(i) in ("a", "an", "the")
    return head in _CERTAIN_HEADS or (has_article and head in _EPONYM_HEADS and head != "test")


def clinical_phrases(comment: Comment) -> set[int]:
    """The words of fixed clinical phrases, such as "Jackson-Pratt" and "white count"."""
    found: set[int] = set()
    for i, key in enumerate(comment.keys):
        if key not in _PHRASE_STARTS or after_title(comment, i):
            continue
        for phrase in _PHRASES:
            span = range(i, i + len(phrase))
            if comment.keys[i : span.stop] == phrase and all(comment.gap(j) in " -'–" for j in span[1:]):
                found.update(span)
    return found


def _skip_adverbs(comment: Comment, i: int) -> int:
    """The last of up to two adverbs after word i, or i itself."""
    for _ in range(2):
        after = comment.after(i)
        if lexicon.tag(after) != "RB" and not after.endswith("ally"):
            break
        i += 1
    return i


def _verb_after(comment: Comment, i: int) -> str:
    return comment.after(_skip_adverbs(comment, i))


def _is_verb_of_people(key: str) -> bool:
    """Whether a word is such a verb in the third person or the past."""
    if key in _VERBS_OF_PEOPLE or key.endswith("ing") or key in ("done", "given", "seen", "taken", "written"):
        return False
    return lexicon.lemma(key) in _VERBS_OF_PEOPLE or key in ("saw", "felt", "thought", "found")
