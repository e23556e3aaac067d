"""Whether a word is being used as a name. Each function takes a comment and the index of a word."""

import re

from faintpraise.masking import grammar, lexicon
from faintpraise.masking.comment import Comment
from faintpraise.masking.vocabulary import CLINICAL, FUNCTION_WORDS, LISTED_WORDS, Kind, kind, looks_clinical

_ABBREVIATION = re.compile(
    r"""[A-Z]{2,6}s?                  # CTAS, ECGs
      | [A-Za-z]{1,4}[A-Z]{2,4}\d?    # EtCO2
      | [A-Z]{2,4}[a-z]{1,2}          # PMHx
      | [A-Za-z]{1,4}\d\w{0,3}        # HbA1c
    """,
    re.VERBOSE,
)
_SHOUTED_GRAMMAR = {word.upper() for word in FUNCTION_WORDS if len(word) > 2} | {"IS", "TO", "OF"}
_MONTHS = {"april", "may", "june", "august"}
_BEFORE_A_MONTH = {"in", "of", "since", "last", "next", "early", "late", "mid", "until", "from", "by", "this"}
_SAID_TO_A_PERSON = {"you", "your", "well", "thanks", "thank", "please", "great", "good", "keep"}
_ROLES = {"resident", "intern", "student", "learner", "trainee", "colleague", "fellow", "ta"}


def is_abbreviation(comment: Comment, i: int) -> bool:
    """Capitals mark an abbreviation only where the text around them is not in capitals too."""
    if not _ABBREVIATION.fullmatch(comment.words[i]):
        return False
    return _SHOUTED_GRAMMAR.isdisjoint(comment.words[max(0, i - 3) : i + 4])


def is_clinical(comment: Comment, i: int) -> bool:
    """Whether a word's form or its neighbours make it a drug or a medical term."""
    return looks_clinical(comment.keys[i]) or grammar.is_dosed(comment, i) or grammar.clinical_use(comment, i)


def used_as_thing(comment: Comment, i: int) -> bool:
    """Whether a word stands where a name would not. Only such uses show that it is a term of the trade."""
    is_last = i == len(comment) - 1
    if is_last or grammar.after_title(comment, i) or grammar.stands_for_person(comment, i):
        return False
    return not (grammar.is_bare_noun(comment, i) and lexicon.lemma(comment.keys[i]) is None)


def written_as_name(comment: Comment, i: int) -> bool:
    """Whether a word that has an everyday meaning too is capitalised and placed as a name is."""
    if not comment.capital(i) or grammar.clinical_use(comment, i) or grammar.is_modal(comment, i):
        return False
    if _is_month(comment, i):
        return False
    if grammar.acts(comment, i) or grammar.stands_for_person(comment, i):
        return True
    if comment.shouted(i):
        return False
    if comment.opens_sentence(i):
        is_spoken_to = comment.gap(i + 1) == ", " and comment.key(i + 1) in _SAID_TO_A_PERSON
        return is_spoken_to or _joins_a_person(comment, i) or _acts_after_an_aside(comment, i)
    if grammar.is_modified(comment, i) or comment.before(i) in ("i", "we") or _in_title_case(comment, i):
        return False
    return not _starts_unmarked_sentence(comment, i)


def lower_case_name(comment: Comment, i: int) -> bool:
    """As in "grace presents well" and "a pleasure to work with grace", but not "worked with grace and poise"."""
    key, after = comment.keys[i], comment.after(i)
    if comment.capital(i) or grammar.is_modal(comment, i):
        return False
    if not grammar.is_addressed(comment, i):
        return comment.opens_sentence(i) and grammar.acts(comment, i) and grammar.acts_as_person(comment, i)
    if lexicon.tag(key) == "JJ" or after in ("and", "under", "of"):
        return False
    return comment.before(i) == "with" and not (key in FUNCTION_WORDS and after)


def follows_role(comment: Comment, i: int) -> bool:
    """As in "our intern oluwaseun did well"."""
    return comment.before(i) in _ROLES and (grammar.acts(comment, i) or grammar.ends_phrase(comment, i))


def completes_name(comment: Comment, i: int) -> bool:
    """Whether a capitalised word beside a name is the rest of it."""
    key, is_titled = comment.keys[i], comment.word(i).istitle()
    if kind(key) in (Kind.SHARED, Kind.EPONYM):
        return not grammar.is_modal(comment, i) and (is_titled or grammar.acts(comment, i))
    if kind(key) is not Kind.WORD:
        return len(key) > 1 and not looks_clinical(key) and not is_abbreviation(comment, i)
    if key in FUNCTION_WORDS or key in CLINICAL or not is_titled or i - 1 not in comment.hidden:
        return False
    # A surname such as Sparrow, unless it starts a sentence that lacks its full stop.
    return grammar.acts(comment, i) or (lexicon.is_proper(key) and grammar.ends_phrase(comment, i))


def repeats_name(comment: Comment, i: int) -> bool:
    """Whether a word that was a name in one of this person's comments is one here too."""
    key = comment.keys[i]
    if grammar.clinical_use(comment, i) or not key[0].isalpha():
        return False
    if kind(key) not in (Kind.WORD, Kind.SHARED):
        return True
    if key in FUNCTION_WORDS or key in CLINICAL:
        return kind(key) is Kind.SHARED and written_as_name(comment, i)
    is_obscure = key not in LISTED_WORDS and not lexicon.tag(key)
    return is_obscure or written_as_name(comment, i) or grammar.stands_for_person(comment, i)


def _joins_a_person(comment: Comment, i: int) -> bool:
    """As in "Rose and Mark both stayed" and "Rose and the intern", but not "Grace and Poise" or "Frank and Earnest"."""
    if comment.after(i) in ("and", "or"):
        other = i + 2
    elif comment.gap(i + 1) == " & " or (comment.gap(i + 1) == ", " and comment.after(i + 1) == "and"):
        other = i + 1
    else:
        return False
    is_adjective = lexicon.tag(comment.keys[i]) == "JJ"
    if comment.key(other) in ("the", "they", "my", "our"):
        return not is_adjective and grammar.is_person_noun(comment.after(other))
    if not comment.word(other).istitle() or (is_adjective and lexicon.tag(comment.keys[other]) == "JJ"):
        return False
    return comment.keys[other] in grammar.TITLES or kind(comment.keys[other]) is not Kind.WORD


def _acts_after_an_aside(comment: Comment, i: int) -> bool:
    """As in "Rose, who was on call", "Mark, however, was late", "Rose (PGY2) did well" and "Rose herself"."""
    if comment.after(i) == "themself" or (comment.gap(i + 1) == ", " and comment.key(i + 1) == "who"):
        return True
    closing = {", ": ", ", " (": ") "}.get(comment.gap(i + 1))
    verb = next((comment.key(at) for at in range(i + 2, i + 6) if comment.gap(at) == closing), "")
    is_verb = verb in grammar.AUXILIARIES or lexicon.tag(verb) in ("VBZ", "VBD")
    return is_verb and lexicon.tag(comment.keys[i]) != "JJ"


def _is_month(comment: Comment, i: int) -> bool:
    before, after = comment.before(i), comment.after(i)
    has_date = before[:1].isdigit() or after[:1].isdigit()
    return comment.keys[i] in _MONTHS and (before in _BEFORE_A_MONTH or has_date)


def _in_title_case(comment: Comment, i: int) -> bool:
    """As in "saw patients in Green Zone"."""
    follows_capital = comment.word(i - 1).istitle() and comment.before(i) and not comment.opens_sentence(i - 1)
    precedes_capital = comment.after(i) not in ("", "i") and comment.word(i + 1).istitle()
    return bool(follows_capital) or (precedes_capital and kind(comment.after(i)) is Kind.WORD)


def _starts_unmarked_sentence(comment: Comment, i: int) -> bool:
    """As in "good shift Hope it helped", where a line break was lost."""
    before = comment.before(i)
    could_end_sentence = lexicon.tag(before)[:2] in ("NN", "RB", "PR") and not grammar.is_person_noun(before)
    return could_end_sentence and comment.after(i) not in ("", "and")
