"""The small parts of a name: initials, and particles such as "de la" and "O'"."""

from collections.abc import Collection

from faintpraise.masking import grammar, lexicon
from faintpraise.masking.comment import JOINERS, WORD, Comment
from faintpraise.masking.lexicon import fold
from faintpraise.masking.vocabulary import CLINICAL, FUNCTION_WORDS, Kind, kind
from faintpraise.plumbing.wordlists import sections

_WORDS = sections("masking/words.txt")
PARTICLES = frozenset(_WORDS["particles"])
_ABBREVIATIONS = CLINICAL | frozenset(_WORDS["dotted abbreviations"])
_AFTER_AN_INITIAL = (".", ". ", " ", ".-", "-")
_ALSO_WORDS = ("do", "ten", "mac", "abd", "af", "ap")
_LONGEST = 3


def of(name: str) -> set[str]:
    """The ways to write a name's initials, without the dots: Kara J. Mott gives kjm, km and mk."""
    letters = [key[0] for key in map(fold, WORD.findall(name)) if key.isalpha() and key not in grammar.TITLES]
    letters = letters[: _LONGEST + 1]
    pairs = {first + second for at, first in enumerate(letters) for second in letters[at + 1 :]}
    return {*letters[:1], *pairs, *(pair[::-1] for pair in pairs if len(letters) == 2), "".join(letters[:_LONGEST])}


def hide_alone(comment: Comment, own: Collection[str]) -> None:
    """Hide initials that stand for a whole name: "K.M. did well". `own` holds those of the comment's subject."""
    for i, key in enumerate(comment.keys):
        if len(key) > _LONGEST or not (comment.shouted(i) or key in own or len(key) == 1):
            continue
        run = _dotted_run(comment, i)
        if len(run) > 1 and _are_initials(comment, run, own):
            comment.hidden.update(run)
            comment.initials.update(run)
        elif len(run) < 2 and _is_monogram(comment, i, own):
            comment.hidden.add(i)
            if len(key) == 1:
                comment.initials.add(i)


def hide_beside_names(comment: Comment) -> None:
    """Add the initials and particles on either side of each hidden name."""
    for i in sorted(comment.hidden):
        if len(comment.keys[i]) == 1 and comment.words[i] != "x":
            comment.initials.add(i)
        for step, belongs in ((-1, _belongs_before), (1, _belongs_after)):
            j = i + step
            while 0 <= j < len(comment) and j not in comment.hidden and belongs(comment, j):
                comment.hidden.add(j)
                if len(comment.keys[j]) == 1:
                    comment.initials.add(j)
                j += step


def surname_after_particles(comment: Comment, i: int) -> range:
    """The words of a surname such as "de la Cruz" or "O'Rourke" that starts at word i, where a name is expected."""
    end = i
    while end - i < _LONGEST and _is_particle(comment, end):
        end += 1
    if end - i == 1 and comment.keys[i] == "st":
        comment.initials.add(i)
    if end == i or (not comment.capital(end) and kind(comment.keys[end]) is Kind.WORD):
        return range(0)
    return range(i, end + 1)


def _is_particle(comment: Comment, i: int) -> bool:
    key, gap = comment.key(i), comment.gap(i + 1)
    if key not in PARTICLES:
        return False
    if len(key) == 1 and key != "y":
        return gap == "'" and comment.key(i + 1) not in ("s", "clock")
    return gap in JOINERS or (key == "st" and gap == ". ")


def _dotted_run(comment: Comment, i: int) -> range:
    """The single letters that start at word i and are joined by full stops."""
    if len(comment.keys[i]) > 1 or (len(comment.key(i - 1)) == 1 and comment.gap(i) in (".", "'")):
        return range(0)
    end = i + 1
    while len(comment.key(end)) == 1 and comment.gap(end) in (".", ". ", ".-") and end - i <= _LONGEST:
        if comment.gap(end) == ". " and not comment.gap(end + 1).startswith("."):
            break
        end += 1
    return range(i, end)


def _are_initials(comment: Comment, run: range, own: Collection[str]) -> bool:
    letters = "".join(comment.keys[i] for i in run)
    if not letters.isalpha() or len(letters) > _LONGEST:
        return False
    if letters in _ABBREVIATIONS:
        return letters in own and comment.opens_sentence(run[0])
    return letters in own or all(comment.capital(i) for i in run)


def _is_monogram(comment: Comment, i: int, own: Collection[str]) -> bool:
    """Undotted initials look like any abbreviation, so they must be the subject's, or do what a person does."""
    key = comment.keys[i]
    is_attached = i > 0 and comment.gap(i) in ("'", "-", "/", ".")
    if not key.isalpha() or key == "x" or is_attached:
        return False
    if len(key) == 1:
        goes_on = comment.gap(i + 1) == ". " and comment.word(i + 1).islower()
        is_subject = comment.opens_sentence(i) and (goes_on or grammar.acts_as_person(comment, i))
        return comment.capital(i) and key not in ("a", "i") and key in own and is_subject
    is_plain = key in _ABBREVIATIONS or key in FUNCTION_WORDS or kind(key) is Kind.WORD
    if key in own and comment.shouted(i):
        return not is_plain or grammar.acts_as_person(comment, i)
    return not is_plain and (key in own or len(key) == 2) and grammar.stands_for_person(comment, i)


def _belongs_before(comment: Comment, j: int) -> bool:
    key, gap = comment.keys[j], comment.gap(j + 1)
    if _is_particle(comment, j):
        return key not in _ALSO_WORDS or gap == "-"
    if len(key) != 1 or not key.isalpha() or gap not in _AFTER_AN_INITIAL or comment.gap(j) == "'":
        return False
    if key in ("a", "i") and not gap.startswith("."):
        return False
    # In "vitamin K. Jessica agreed", the letter ends a sentence.
    if gap == ". " and j - 1 not in comment.hidden and _is_thing(comment.before(j)):
        return False
    return comment.capital(j) or gap == "."


def _is_thing(key: str) -> bool:
    return lexicon.tag(key) == "NN" and not grammar.is_person_noun(key)


def _belongs_after(comment: Comment, j: int) -> bool:
    key = comment.keys[j]
    joined = comment.gap(j) == " " or (comment.gap(j) in (".", ". ") and j - 1 in comment.initials)
    if len(key) != 1 or not key.isalpha() or not joined or comment.words[j] == "x":
        return False
    dotted = comment.gap(j + 1).startswith(".") and (j + 1 < len(comment) or comment.gaps[-1].startswith("."))
    if key in ("a", "i") or comment.gap(j) == ". ":
        return dotted and comment.capital(j)
    return dotted or (comment.capital(j) and comment.gap(j + 1) not in ("-", "/"))
