"""Find the words for race, ethnicity, nationality, religion and sexuality.

Every group's word is masked, whatever its letter case, or the words left standing would mark their
groups.
"""

import re

from faintpraise.masking.comment import Word
from faintpraise.masking.grammar import ends_phrase
from faintpraise.masking.lists import WORDS

_LABELS = {"blacks", "whites", *WORDS["groups"], *(label + "s" for label in WORDS["groups"])}
LABEL_WORDS = set(" ".join(_LABELS).split())
_CANDIDATES = LABEL_WORDS | WORDS["ambiguous groups"]


def reword(text: str) -> str:
    """Turn "a resident of colour" into "a x resident", which is how any other label leaves it.

    Args:
        text: A tidied comment.

    Returns:
        The comment, in which "a splash of colour" stays.
    """

    def replace(match: re.Match[str]) -> str:
        return f"x {match[1]}" if Word(match[1], "").is_person else match[0]

    if " of colo" not in text.lower():
        return text
    return re.sub(r"(?i)\b(\w+) of colou?r\b", replace, text)


def find(words: list[Word]) -> set[Word]:
    """Find the labels: "Muslim", "South Asian", and "white" where it is said of a person.

    Args:
        words: Those of one comment.

    Returns:
        The words that name a group.
    """
    labels: set[Word] = set()
    # From the end, so that in "Black and Asian residents" the second label is known when the first
    # is judged.
    for word in reversed(words):
        if word.key not in _CANDIDATES:
            continue
        label = _label_at(word, labels)
        labels.update(label)
        is_qualified = word.previous.matches("{group qualifiers}") and word.gap in (" ", "-")
        if label and is_qualified:
            labels.add(word.previous)
    return labels


def _label_at(word: Word, labels: set[Word]) -> list[Word]:
    # "14 French" is a catheter's gauge.
    if word.key == "french" and word.previous.matches(r"\d\d?"):
        return []
    label = word.phrase(_LABELS)
    if label or not word.matches("{ambiguous groups}"):
        return label
    return [word] if _before_person(word, labels) or _said_of_person(word) else []


def _before_person(word: Word, labels: set[Word]) -> bool:
    """As in "a white resident", "a Black second-year medical student", "white and Asian"."""
    for later in word.next.run(4):
        if later.gap not in (" ", "-", ", ", "/"):
            break
        if later in labels or (later.is_person and later.gap != ", " and later.next.key != "ray"):
            return True
        if not later.matches("and|or|year|medical|med|nursing|JJ"):
            break
    return False


def _said_of_person(word: Word) -> bool:
    """As in "they is Black", "being white", "identifies as trans"."""
    link = word.previous
    if not link.matches("is|was|are|were|am|s|m|re|being|as") or not ends_phrase(word):
        return False
    # "They is straight with patients".
    if word.precedes("with|to|about|from|up"):
        return False
    subject = link.previous
    is_someone = subject.matches("they|i|you|who|identif.*") or subject.is_person or subject.hidden
    return is_someone or link.key == "being" or word.titled
