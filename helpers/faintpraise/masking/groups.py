"""Find the words for race, ethnicity, nationality, religion and sexuality.

Every group's word is masked, whatever its letter case, or the words left standing would mark their groups.
"""

import re

from faintpraise.masking import grammar, lexicon
from faintpraise.masking.comment import Comment
from faintpraise.plumbing.wordlists import sections

_LISTS = dict(sections("masking/groups.txt"))
_AMBIGUOUS, _QUALIFIERS = frozenset(_LISTS.pop("ambiguous")), frozenset(_LISTS.pop("qualifiers"))
_LABELS = {label + plural for labels in _LISTS.values() for label in labels for plural in ("", "s")}
_LABELS |= {"blacks", "whites"}
LABEL_WORDS = {word for label in _LABELS for word in label.split()}
_FIRST_WORDS = {label.split()[0] for label in _LABELS} | _AMBIGUOUS
_LONGEST = max(len(label.split()) for label in _LABELS)
_LINKS = {"is", "was", "are", "were", "am", "s", "m", "re", "being", "as"}
_SIZE = re.compile(r"\d{1,2}")
_OF_COLOUR = re.compile(r"\b(\w+) of colou?r\b", re.IGNORECASE)


def reword(text: str) -> str:
    """The text with "a resident of colour" as "a x resident", which is how any other label leaves it."""

    def replace(found: re.Match[str]) -> str:
        return f"x {found[1]}" if grammar.is_person_noun(found[1].lower()) else found[0]

    return _OF_COLOUR.sub(replace, text) if " of colo" in text.lower() else text


def find(comment: Comment) -> set[int]:
    """The indices of the words that name a group."""
    found: set[int] = set()
    # From the end, so that in "Black and Asian residents" the second label is known when the first is judged.
    for i in reversed(range(len(comment))):
        if comment.keys[i] not in _FIRST_WORDS:
            continue
        label = _label_at(comment, i, found)
        found.update(label)
        if label and comment.key(i - 1) in _QUALIFIERS and comment.gap(i) in (" ", "-"):
            found.add(i - 1)
    return found


def _label_at(comment: Comment, i: int, found: set[int]) -> range:
    key = comment.keys[i]
    if key == "french" and _SIZE.fullmatch(comment.key(i - 1)):  # A catheter's gauge.
        return range(0)
    for length in range(_LONGEST, 0, -1):
        span = range(i, i + length)
        if " ".join(comment.keys[i : span.stop]) in _LABELS and all(comment.gap(j) in " -'" for j in span[1:]):
            return span
    if key in _AMBIGUOUS and (_before_person(comment, i, found) or _said_of_person(comment, i)):
        return range(i, i + 1)
    return range(0)


def _before_person(comment: Comment, i: int, found: set[int]) -> bool:
    """As in "a white resident", "a Black second-year medical student", "white and Asian"."""
    for j in range(i + 1, min(i + 5, len(comment))):
        key = comment.keys[j]
        if comment.gap(j) not in (" ", "-", ", ", "/"):
            return False
        if j in found or (grammar.is_person_noun(key) and comment.gap(j) != ", " and comment.key(j + 1) != "ray"):
            return True
        if key not in ("and", "or", "year", "medical", "med", "nursing") and lexicon.tag(key) != "JJ":
            return False
    return False


def _said_of_person(comment: Comment, i: int) -> bool:
    """As in "they is Black", "being white", "identifies as trans"."""
    link, subject = comment.key(i - 1), comment.key(i - 2)
    if link not in _LINKS or not grammar.ends_phrase(comment, i):
        return False
    if comment.after(i) in ("with", "to", "about", "from", "up"):  # "They is straight with patients"
        return False
    is_person = subject in ("they", "i", "you", "who") or grammar.is_person_noun(subject) or i - 2 in comment.hidden
    is_identity = link == "being" or subject.startswith("identif")
    return is_person or is_identity or comment.word(i).istitle()
