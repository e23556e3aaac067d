"""How well two names fit each other, whoever else there may be. `matching.py` weighs the others."""

import re
from enum import IntEnum
from itertools import accumulate, product

from faintpraise.reading.name_parts import Name, Reading, Words, is_initial, spellings


class Fit(IntEnum):
    """From the best fit to the worst."""

    SAME = 0  # "Dr. Arkwell, Alma" and "Alma Arkwell"
    RESPELT = 1  # "Müller" and "Mueller"; "Xiao Ming" and "Xiaoming"
    SHORTER = 2  # One lacks a middle name, half of a double surname, or a "Jr."
    INITIAL = 3  # "A. Arkwell" and "Alma Arkwell"
    DOUBTFUL = 4  # "Anne Roy" and "Anne-Marie Roy"; "Wang Ming" and "Wang Xiao Ming"


def fits(one: Name, other: Name) -> dict[bool, Fit]:
    """Compare two names in each order.

    Args:
        one: A name.
        other: Another.

    Returns:
        Their best fit as they are usually read, under False, and with one turned round, under
        True. An order in which they cannot be one person is left out.
    """
    if any(other.traits.get(kind, value) != value for kind, value in one.traits.items()):
        return {}
    # John Smith may be the father of John Smith Jr.
    one_sided = one.traits.keys() ^ other.traits.keys()
    at_best = Fit.SHORTER if one_sided & {"generation", "tag"} else Fit.SAME

    best: dict[bool, Fit] = {}
    for first, second in product(one.readings, other.readings):
        fit = None if first.turned and second.turned else _fit(first, second)
        if fit is not None:
            turned = first.turned or second.turned
            best[turned] = min(max(fit, at_best), best.get(turned, Fit.DOUBTFUL))
    return best


def pieces(words: Words) -> list[str]:
    """Split words at their hyphens.

    Args:
        words: Such as "alma" and "arkwell-ashby".

    Returns:
        "alma", "arkwell" and "ashby".
    """
    return [piece for word in words for piece in word.split("-") if piece]


def may_be_shortened(one: Name, other: Name) -> bool:
    """Rule out quickly most pairs that `fits` would, where thousands share the same few words.

    Args:
        one: A name.
        other: Another.

    Returns:
        False if each has a word that the other lacks, and no initial or hyphen could explain it.
    """
    if not (one.word_sets and other.word_sets):
        return True
    return any(own <= full or full <= own for own in one.word_sets for full in other.word_sets)


def _fit(one: Reading, other: Reading) -> Fit | None:
    if one.words == other.words:
        return Fit.SAME
    if len(one.words) == len(other.words) == 1:  # They may be ids, such as AB-CD and ABCD.
        return None
    if "".join(one.words + other.words).isascii():
        return _plain_fit(one, other)
    if _accents_differ(one.words, other.words):
        return None
    found = [_plain_fit(*pair) for pair in product(one.plain, other.plain)]
    return min((fit for fit in found if fit is not None), default=None)


def _accents_differ(one: Words, other: Words) -> bool:
    """Thúy and Thùy are two names, though either may be typed as Thuy."""
    for first, second in product(set(one) - set(other), set(other) - set(one)):
        plain = spellings(first)[0]
        if plain == spellings(second)[0] and plain not in (first, second):
            return True
    return False


def _plain_fit(one: Reading, other: Reading) -> Fit | None:
    if _differ_in_spacing(pieces(one.words), pieces(other.words)):
        return Fit.RESPELT
    shorter, longer = sorted([one, other], key=lambda reading: len(pieces(reading.words[1:])))
    return _shortened(shorter, longer)


def _differ_in_spacing(one: list[str], other: list[str]) -> bool:
    """'De la Cruz' is 'Delacruz'. 'Ann Abel' is not 'Anna Bel', nor 'Paul A.' 'Paula'."""
    if "".join(one) != "".join(other):
        return False
    joined, spaced = sorted([one, other], key=len)
    breaks = list(accumulate(map(len, spaced)))
    shared = set(accumulate(map(len, joined)))
    for end, before, after in zip(breaks, spaced, spaced[1:], strict=False):
        joins_an_initial = is_initial(after) or (is_initial(before) and before not in "od")
        if end not in shared and joins_an_initial:  # "O Brien" is "O'Brien".
            return False
    return shared <= set(breaks)


def _shortened(shorter: Reading, longer: Reading) -> Fit | None:
    """The fit of a name to one that has the same words and more, or has them in full."""
    own, full = pieces(shorter.words[1:]), pieces(longer.words[1:])
    if not own or is_initial(own[-1]) or own[-1] not in pieces(longer.words[-longer.surnames :]):
        return None
    fit = _given_fit(shorter.words[0], longer.words[0])
    dropped = _dropped(own, full)
    if fit is None or dropped is None:
        return None

    # A whole word may be the given name itself, if the order is unusual or each syllable is a word.
    drops_a_word = any(word in longer.words and not is_initial(word) for word in dropped)
    in_syllables = all(len(re.findall("[aeiouy]+", word)) < 2 for word in longer.words)
    if drops_a_word and (shorter.turned or longer.turned or in_syllables):
        return Fit.DOUBTFUL
    return fit


def _given_fit(one: str, other: str) -> Fit | None:
    if one.replace("-", "") == other.replace("-", ""):
        return Fit.SHORTER
    if _abbreviates(one, other):
        return Fit.INITIAL
    if one in other.split("-") or other in one.split("-"):
        return Fit.DOUBTFUL
    return None


def _abbreviates(one: str, other: str) -> bool:
    return one[0] == other[0] and (is_initial(one) or is_initial(other))


def _dropped(own: list[str], full: list[str]) -> list[str] | None:
    """The words that the shorter name lacks, or None if it has one that the longer lacks."""
    waiting = list(own)
    dropped = []
    for word in full:
        is_middle = len(waiting) > 1
        if waiting and (word == waiting[0] or (is_middle and _abbreviates(word, waiting[0]))):
            waiting.pop(0)
        else:
            dropped.append(word)
    return None if waiting else dropped
