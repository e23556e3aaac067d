"""Find the words for race, ethnicity, nationality, religion and sexuality.

Every group's word is masked, whatever its letter case, or the words left standing would mark their groups.
"""

import re

from faintpraise.masking import grammar
from faintpraise.masking.comment import Word
from faintpraise.text.wordlists import sections

_LISTS = dict(sections("masking/groups.txt"))
_AMBIGUOUS, _QUALIFIERS = frozenset(_LISTS.pop("ambiguous")), frozenset(_LISTS.pop("qualifiers"))
_LABELS = {label + plural for labels in _LISTS.values() for label in labels for plural in ("", "s")}
_LABELS |= {"blacks", "whites"}
LABEL_WORDS = {word for label in _LABELS for word in label.split()}
_LINKS = {"is", "was", "are", "were", "am", "s", "m", "re", "being", "as"}
_SIZE = re.compile(r"\d{1,2}")
_OF_COLOUR = re.compile(r"\b(\w+) of colou?r\b", re.IGNORECASE)


def reword(text: str) -> str:
    """The text with "a resident of colour" as "a x resident", which is how any other label leaves it."""

    def replace(match: re.Match[str]) -> str:
        return f"x {match[1]}" if grammar.is_person_noun(match[1].lower()) else match[0]

    return _OF_COLOUR.sub(replace, text) if " of colo" in text.lower() else text


def find(words: list[Word]) -> set[Word]:
    """Those of a comment's words that name a group."""
    labels: set[Word] = set()
    # From the end, so that in "Black and Asian residents" the second label is known when the first is judged.
    for word in reversed(words):
        if (word.key in LABEL_WORDS or word.key in _AMBIGUOUS) and (
            label := _label_at(word, labels)
        ):
            labels.update(label)
            if word.previous.key in _QUALIFIERS and word.gap in (" ", "-"):
                labels.add(word.previous)
    return labels


def _label_at(word: Word, labels: set[Word]) -> list[Word]:
    if word.key == "french" and _SIZE.fullmatch(word.previous.key):  # A catheter's gauge.
        return []
    is_of_person = word.key in _AMBIGUOUS and (
        _before_person(word, labels) or _said_of_person(word)
    )
    return word.phrase(_LABELS) or ([word] if is_of_person else [])


def _before_person(word: Word, labels: set[Word]) -> bool:
    """As in "a white resident", "a Black second-year medical student", "white and Asian"."""
    for later in word.next.run(4):
        if later.gap not in (" ", "-", ", ", "/"):
            return False
        if later in labels or (
            grammar.is_person_noun(later.key) and later.gap != ", " and later.next.key != "ray"
        ):
            return True
        if (
            later.key not in ("and", "or", "year", "medical", "med", "nursing")
            and later.tag != "JJ"
        ):
            return False
    return False


def _said_of_person(word: Word) -> bool:
    """As in "they is Black", "being white", "identifies as trans"."""
    link, subject = word.previous, word.previous.previous
    if link.key not in _LINKS or not grammar.ends_phrase(word):
        return False
    if word.after.key in ("with", "to", "about", "from", "up"):  # "They is straight with patients"
        return False
    is_person = (
        subject.key in ("they", "i", "you", "who")
        or grammar.is_person_noun(subject.key)
        or subject.hidden
    )
    is_identity = link.key == "being" or subject.key.startswith("identif")
    return is_person or is_identity or word.text.istitle()
