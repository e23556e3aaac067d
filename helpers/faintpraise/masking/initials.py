"""The small parts of a name: initials, and particles such as "de la" and "O'"."""

from itertools import combinations, takewhile

from faintpraise.masking.comment import JOINERS, Word
from faintpraise.masking.grammar import TITLES, acts_as_person, stands_for_person
from faintpraise.masking.lists import WORDS
from faintpraise.masking.vocabulary import CLINICAL

_ABBREVIATIONS = CLINICAL | WORDS["dotted abbreviations"]
_LONGEST = 3


def of(keys: list[str]) -> set[str]:
    """List the ways to write a name's initials.

    Args:
        keys: The name's words, without capitals or accents.

    Returns:
        The initials without dots. Kara J. Mott gives k, kj, km, jm and kjm. Kara Mott gives mk too.
    """
    letters = "".join(key[0] for key in keys if key.isalpha() and key not in TITLES)
    pairs = map("".join, combinations(letters[: _LONGEST + 1], 2))
    ways = {letters[:1], letters[:_LONGEST], *pairs}
    if len(letters) == 2:
        ways.add(letters[::-1])
    return ways


def hide_alone(word: Word, own: set[str]) -> None:
    """Hide initials that stand for a whole name: "K.M. did well".

    Args:
        word: Where they may start.
        own: The initials of the comment's subject.
    """
    size = len(word.key)
    if size > _LONGEST or not (size == 1 or word.key in own or word.text.isupper()):
        return

    # The first of several letters that full stops join takes the others with it.
    run = [word]
    if size == 1 and not (word.previous.length == 1 and word.gap in (".", "'")):
        run += takewhile(_is_dotted_on, word.next.run(_LONGEST))

    is_name = _are_initials(run, own) if len(run) > 1 else _is_monogram(word, own)
    if is_name:
        for part in run:
            _hide(part)


def hide_beside(name: Word) -> None:
    """Hide the initials and particles on either side of a name: "K. van Mott", "Kara M.".

    Args:
        name: A hidden word.
    """
    if name.text != "x":
        _hide(name)

    word = name.previous
    while not word.hidden and _belongs_before(word):
        _hide(word)
        word = word.previous

    word = name.next
    while not word.hidden and _belongs_after(word):
        _hide(word)
        word = word.next


def surname_after_particles(word: Word) -> list[Word]:
    """Read a surname such as "de la Cruz" or "O'Rourke".

    Args:
        word: Where a name is expected to start.

    Returns:
        The surname's words, or none.
    """
    particles = list(takewhile(_is_particle, word.run(_LONGEST)))
    if not particles:
        return []
    # The full stop of "St. John" goes as an initial's does.
    if len(particles) == 1 and word.key == "st":
        word.is_initial = True
    surname = particles[-1].next
    return [*particles, surname] if surname.capital or not surname.is_plain else []


def is_letter(word: Word) -> bool:
    """Tell whether a word could be an initial.

    Args:
        word: Any word.

    Returns:
        Whether it is a single letter, of any alphabet.
    """
    return word.length == 1 and word.key.isalpha()


def _hide(word: Word) -> None:
    word.hidden = True
    word.is_initial |= word.length == 1


def _is_particle(word: Word) -> bool:
    if word.matches("d|l|o"):
        return word.next.gap == "'" and not word.next.matches("s|clock")
    is_joined = word.next.gap in JOINERS or (word.key == "st" and word.next.gap == ". ")
    return is_joined and word.matches("{particles}")


def _is_dotted_on(letter: Word) -> bool:
    """As the M is in "K.M", "K.-M" and "K. M."."""
    is_spaced = letter.gap == ". " and letter.next.gap.startswith(".")
    return letter.length == 1 and (letter.gap in (".", ".-") or is_spaced)


def _are_initials(run: list[Word], own: set[str]) -> bool:
    letters = "".join(word.key for word in run)
    if not letters.isalpha() or len(letters) > _LONGEST:
        return False
    if letters in _ABBREVIATIONS:
        return letters in own and run[0].opens_sentence
    return letters in own or all(word.capital for word in run)


def _is_monogram(word: Word, own: set[str]) -> bool:
    """Undotted initials look like any abbreviation, so they must be the subject's, or act."""
    if not word.key.isalpha() or word.key == "x" or word.previous.tail in ("'", "-", "/", "."):
        return False

    is_own = word.key in own
    if word.length == 1:
        if not (is_own and word.capital and word.opens_sentence) or word.matches("a|i"):
            return False
        goes_on = word.tail == ". " and word.next.text.islower()
        return goes_on or acts_as_person(word)

    is_known = word.key in _ABBREVIATIONS or word.is_grammar or word.is_plain
    if is_own and word.shouted:
        return not is_known or acts_as_person(word)
    return not is_known and (is_own or word.length == 2) and stands_for_person(word)


def _belongs_before(word: Word) -> bool:
    if _is_particle(word):
        # These are words too, and so need a hyphen.
        return word.tail == "-" or not word.matches("do|ten|mac|abd|af|ap")
    if not is_letter(word) or word.gap == "'":
        return False
    if word.tail == ". ":
        # In "vitamin K. Jessica agreed", the letter ends a sentence.
        follows_thing = word.follows("NN") and not (word.before.hidden or word.before.is_person)
        return word.capital and not follows_thing
    if word.tail in (" ", "-"):
        return word.capital and not word.matches("a|i")
    return word.tail == "." or (word.tail == ".-" and word.capital)


def _belongs_after(word: Word) -> bool:
    is_joined = word.gap == " " or (word.gap in (".", ". ") and word.previous.is_initial)
    if not is_letter(word) or not is_joined or word.text == "x":
        return False
    is_dotted = word.tail.startswith(".")
    if word.matches("a|i") or word.gap == ". ":
        return is_dotted and word.capital
    return is_dotted or (word.capital and word.next.gap not in ("-", "/"))
