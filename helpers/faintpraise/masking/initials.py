"""The small parts of a name: initials, and particles such as "de la" and "O'"."""

from collections.abc import Collection
from itertools import combinations, takewhile

from faintpraise.masking import grammar
from faintpraise.masking.comment import JOINERS, Word
from faintpraise.masking.vocabulary import CLINICAL, FUNCTION_WORDS, WORDS, Kind

_ABBREVIATIONS = CLINICAL | WORDS["dotted abbreviations"]
_ALSO_WORDS = ("do", "ten", "mac", "abd", "af", "ap")
_LONGEST = 3


def of(keys: list[str]) -> set[str]:
    """The ways to write a name's initials, without the dots: Kara J. Mott gives kjm, km and mk."""
    letters = "".join(key[0] for key in keys if key.isalpha() and key not in grammar.TITLES)
    pairs = map("".join, combinations(letters[: _LONGEST + 1], 2))
    return {letters[:1], letters[:_LONGEST], *pairs, letters[::-1] if len(letters) == 2 else ""}


def hide_alone(word: Word, own: Collection[str]) -> None:
    """Hide initials that stand for a whole name: "K.M. did well". `own` holds those of the comment's subject."""
    if len(word.key) > _LONGEST or not (
        word.text.isupper() or word.key in own or len(word.key) == 1
    ):
        return
    run = _dotted_run(word)
    if _are_initials(run, own) if len(run) > 1 else _is_monogram(word, own):
        for part in run:
            _hide(part)


def hide_beside(name: Word) -> None:
    """Hide the initials and particles on either side of a hidden name."""
    if len(name.key) == 1 and name.text != "x":
        name.is_initial = True
    word = name.previous
    while not word.hidden and _belongs_before(word):
        _hide(word)
        word = word.previous
    word = name.next
    while not word.hidden and _belongs_after(word):
        _hide(word)
        word = word.next


def surname_after_particles(word: Word) -> list[Word]:
    """The words of a surname such as "de la Cruz" or "O'Rourke" that starts at this word, where a name is expected."""
    particles = list(takewhile(_is_particle, word.run(_LONGEST)))
    if not particles:
        return []
    if len(particles) == 1 and word.key == "st":
        word.is_initial = True
    surname = particles[-1].next
    return [*particles, surname] if surname.capital or surname.kind is not Kind.WORD else []


def is_letter(word: Word) -> bool:
    return len(word.key) == 1 and word.key.isalpha()


def _hide(word: Word) -> None:
    word.hidden = True
    word.is_initial |= len(word.key) == 1


def _is_particle(word: Word) -> bool:
    if word.key not in WORDS["particles"]:
        return False
    if len(word.key) == 1 and word.key != "y":
        return word.next.gap == "'" and word.next.key not in ("s", "clock")
    return word.next.gap in JOINERS or (word.key == "st" and word.next.gap == ". ")


def _dotted_run(word: Word) -> list[Word]:
    """This word and, if it is the first of several single letters that full stops join, the others."""

    def is_joined(letter: Word) -> bool:
        is_spaced = letter.gap == ". " and letter.next.gap.startswith(".")
        return len(letter.key) == 1 and (letter.gap in (".", ".-") or is_spaced)

    if len(word.key) > 1 or (len(word.previous.key) == 1 and word.gap in (".", "'")):
        return [word]
    return [word, *takewhile(is_joined, word.next.run(_LONGEST))]


def _are_initials(run: list[Word], own: Collection[str]) -> bool:
    letters = "".join(word.key for word in run)
    if not letters.isalpha() or len(letters) > _LONGEST:
        return False
    if letters in _ABBREVIATIONS:
        return letters in own and run[0].opens_sentence
    return letters in own or all(word.capital for word in run)


def _is_monogram(word: Word, own: Collection[str]) -> bool:
    """Undotted initials look like any abbreviation, so they must be the subject's, or do what a person does."""
    key = word.key
    if not key.isalpha() or key == "x" or word.previous.tail in ("'", "-", "/", "."):
        return False
    if len(key) == 1:
        goes_on = word.tail == ". " and word.next.text.islower()
        is_subject = word.opens_sentence and (goes_on or grammar.acts_as_person(word))
        return word.capital and key not in ("a", "i") and key in own and is_subject
    is_plain = key in _ABBREVIATIONS or key in FUNCTION_WORDS or word.kind is Kind.WORD
    if key in own and word.text.isupper():
        return not is_plain or grammar.acts_as_person(word)
    return not is_plain and (key in own or len(key) == 2) and grammar.stands_for_person(word)


def _belongs_before(word: Word) -> bool:
    if _is_particle(word):
        return word.key not in _ALSO_WORDS or word.tail == "-"
    if not is_letter(word) or word.tail not in (".", ". ", " ", ".-", "-") or word.gap == "'":
        return False
    if word.key in ("a", "i") and not word.tail.startswith("."):
        return False
    # In "vitamin K. Jessica agreed", the letter ends a sentence.
    follows_thing = (
        word.before.tag == "NN"
        and not word.before.hidden
        and not grammar.is_person_noun(word.before.key)
    )
    return word.tail == "." or (word.capital and not (word.tail == ". " and follows_thing))


def _belongs_after(word: Word) -> bool:
    is_joined = word.gap == " " or (word.gap in (".", ". ") and word.previous.is_initial)
    if not is_letter(word) or not is_joined or word.text == "x":
        return False
    is_dotted = word.tail.startswith(".")
    if word.key in ("a", "i") or word.gap == ". ":
        return is_dotted and word.capital
    return is_dotted or (word.capital and word.next.gap not in ("-", "/"))
