"""Match the people of one file to those of another: ids exactly, and names as a person would.

A name is matched when it fits one listed person, and nobody else on either side could be meant.
`name_parts.py` takes a name apart, and `name_fit.py` compares two. Any other is left unmatched,
with its nearest candidates, for the user to settle.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations

import numpy as np
from anyascii import anyascii

from faintpraise.reading.cells import id_key
from faintpraise.reading.name_fit import Fit, fits, may_be_shortened, pieces
from faintpraise.reading.name_parts import Name, is_initial, parse, spellings

MOST_CANDIDATES = 3
# An order of names is the files' habit if this share of the matches has it.
_HABIT = 0.2
_LEAST_LIKENESS = 0.3
_ROWS_AT_ONCE = 500


@dataclass
class Matches:
    """Who is who.

    Attributes:
        sure: The listed person for each typed one that leaves no doubt. Several spellings may have
            the same.
        unmatched: The other typed ones, each with the listed names that it could be as it stands.
        listed: The listed people, each once.
    """

    sure: dict[str, str] = field(default_factory=dict)
    unmatched: dict[str, list[str]] = field(default_factory=dict)
    listed: list[str] = field(default_factory=list)

    @cached_property
    def nearest(self) -> dict[str, list[str]]:
        """Each unmatched one's candidates, best first. It may have none.

        They are worked out on first use, so that `sure` alone is quick.
        """
        alike = _spelt_alike(list(self.unmatched), self.listed, set(self.sure.values()))
        nearest = {}
        for typed, fitting in self.unmatched.items():
            candidates = list(dict.fromkeys(fitting + alike[typed]))
            nearest[typed] = candidates[: max(MOST_CANDIDATES, len(fitting))]
        return nearest

    def contested(self) -> list[str]:
        """Those that match letter for letter, and so are sure, but could be somebody else too.

        "John Smith" is one, where the list also has a Dr. John Smith, or a John Smith Jr. whom
        nobody matches.
        """
        exact = [cell for cell, person in self.sure.items() if id_key(cell) == id_key(person)]
        spare = set(self.spare())
        contested = []
        for cell, people in _fitting(_parsed(exact), _parsed(self.listed)):
            people.pop(self.sure[cell], None)
            rivals = {person: orders[False] for person, orders in people.items() if False in orders}
            if any(person in spare or fit == Fit.SAME for person, fit in rivals.items()):
                contested.append(cell)
        return contested

    def spare(self) -> list[str]:
        """The listed people whom nobody matches, in alphabetical order."""
        return sorted(set(self.listed) - set(self.sure.values()))

    def settle(self, typed: str, person: str | None) -> None:
        """Take the user's word for who somebody is, before `nearest` is asked for.

        Args:
            typed: One of the typed people, matched or not.
            person: A listed one, or "" for nobody. None leaves them to be settled.
        """
        candidates = self.unmatched.pop(typed, [])
        self.sure.pop(typed, None)
        if person is None:
            self.unmatched[typed] = candidates
        elif person:
            self.sure[typed] = person


def match(typed: Iterable[str], listed: Iterable[str]) -> Matches:
    """Find each typed person among the listed ones.

    Args:
        typed: Ids or names, such as an export's. They may repeat, and blank ones are skipped.
        listed: Ids or names, such as a roster's. A name that stands twice is two people, and so
            matches nobody for sure. An id may stand any number of times.

    Returns:
        The sure matches and the candidates for the rest, all spelt as they were given.
    """
    cells = [cell for cell in dict.fromkeys(typed) if cell.strip()]
    times: Counter[str] = Counter()
    by_key: dict[str, str] = {}
    for cell in filter(str.strip, listed):
        times[by_key.setdefault(id_key(cell), cell)] += 1
    people = list(times)
    namesakes = {person for person in people if times[person] > 1 and _is_full_name(person)}

    exact = {cell: by_key[id_key(cell)] for cell in cells if id_key(cell) in by_key}
    if len(exact) == len(cells) and not namesakes:
        return Matches(exact, {}, people)

    names = _Comparison(_parsed(cells), _parsed(people))
    matches = Matches(listed=people)
    for cell in cells:
        is_exact = cell in exact and not names.may_be_turned(cell, exact[cell])
        person = exact[cell] if is_exact else names.person(cell)
        if person is None or person in namesakes:
            matches.unmatched[cell] = list(names.found.get(cell, ()))
        else:
            matches.sure[cell] = person
    return matches


def loosely(typed: str) -> str:
    """Give an id without what a spreadsheet may add or take away.

    Args:
        typed: Such as "007" or "7.0".

    Returns:
        "7" for both, though they can still be two people.
    """
    return typed.casefold().lstrip("'0").removesuffix(".0")


def words_of(cell: str) -> set[str]:
    """Give the words by which two cells could be about one person.

    Args:
        cell: A name, a part of one, an id or a heading.

    Returns:
        Its words and numbers, without case or accents. Initials are left out.
    """
    words = re.findall(r"[a-z0-9]+", anyascii(cell).lower().replace("'", ""))
    return {word for word in words if not is_initial(word)} or set(words)


class _Comparison:
    """Every typed name, with the listed ones that it fits.

    Attributes:
        habits: The orders that the files use: False for the usual ones, and True for turned round.
        found: Each typed name's fits, best first. One in another order is doubtful.
        claims: The same fits, by the listed name.
    """

    def __init__(self, typed: dict[str, Name], listed: dict[str, Name]) -> None:
        self.typed = typed
        self.listed = listed
        in_each_order = dict(_fitting(typed, listed))
        self.habits = _habits(in_each_order.values())

        self.found: dict[str, dict[str, Fit]] = {}
        self.claims: dict[str, dict[str, Fit]] = defaultdict(dict)
        for cell, people in in_each_order.items():
            found = {person: self._best(orders) for person, orders in people.items()}
            self.found[cell] = dict(sorted(found.items(), key=lambda pair: (pair[1], pair[0])))
            for person, fit in found.items():
                self.claims[person][cell] = fit

    def person(self, cell: str) -> str | None:
        """The listed person whom a typed name surely means, if there is one."""
        found = self.found.get(cell)
        if not found:
            return None
        person, *rivals = found
        fit = found[person]
        if fit == Fit.DOUBTFUL or (fit == Fit.INITIAL and self._shares_a_surname(cell, person)):
            return None

        # "Smith, John" is not John A. Smith if that one has a better spelling of his own.
        for rival in rivals:
            has_own_spelling = min(self.claims[rival].values()) < min(found[rival], Fit.SHORTER)
            if fit > Fit.RESPELT or found[rival] == fit or not has_own_spelling:
                return None
        return person if self._is_alone(cell, person) else None

    def may_be_turned(self, cell: str, person: str) -> bool:
        """Where a file turns its names round, its "Kim Lee" may be the other's "Lee Kim"."""
        has_rivals = len(self.found.get(cell, ())) > 1 or len(self.claims[person]) > 1
        return has_rivals and True in self.habits

    def _best(self, orders: dict[bool, Fit]) -> Fit:
        return min(orders.get(turned, Fit.DOUBTFUL) for turned in self.habits)

    def _is_alone(self, cell: str, person: str) -> bool:
        """Whether all who fit the person as well as this name does are spellings of it."""
        claims = self.claims[person]
        as_good = max(claims[cell], Fit.RESPELT) if claims[cell] <= Fit.RESPELT else Fit.INITIAL
        names = [self.typed[other] for other, fit in claims.items() if fit <= as_good]
        return all(self._are_one(*pair) for pair in combinations(names, 2))

    def _are_one(self, one: Name, other: Name) -> bool:
        """Within one file, "Lee Kim" and "Kim Lee" are one only if it mixes its orders."""
        orders = fits(one, other)
        allowed = [False, True] if len(self.habits) > 1 else [False]
        return any(orders.get(turned, Fit.DOUBTFUL) <= Fit.RESPELT for turned in allowed)

    def _shares_a_surname(self, cell: str, person: str) -> bool:
        """An initial says little: it is enough only where the surname says the rest."""
        shared = _full_words(self.typed[cell]) & _full_words(self.listed[person])
        return all(self._bearers[word] > 1 for word in shared)

    @cached_property
    def _bearers(self) -> Counter[str]:
        """How many different names have each word, on the side that has more."""
        typed = {name.words: name for name in self.typed.values()}.values()
        counts = [
            Counter(word for name in side for word in _full_words(name))
            for side in (typed, self.listed.values())
        ]
        return counts[0] | counts[1]


def _parsed(cells: list[str]) -> dict[str, Name]:
    names = {cell: parse(cell) for cell in cells}
    return {cell: name for cell, name in names.items() if name}


def _is_full_name(cell: str) -> bool:
    name = parse(cell)
    return bool(name and len(name.words) > 1 and "tag" not in name.traits)


def _full_words(name: Name) -> set[str]:
    words = [word for word in pieces(name.words) if not is_initial(word)]
    return {spelling for word in words for spelling in spellings(word)}


def _fitting(
    typed: dict[str, Name], listed: dict[str, Name]
) -> Iterator[tuple[str, dict[str, dict[bool, Fit]]]]:
    """Each typed name's fits. Only names that share a key are compared, which keeps it quick."""
    by_letters, by_words = defaultdict(set), defaultdict(set)
    for person, name in listed.items():
        for key in _letters(name):
            by_letters[key].add(person)
        for key in _pairs_of_words(name, "listed", "typed"):
            by_words[key].add(person)

    for cell, name in typed.items():
        keys = _pairs_of_words(name, "typed", "listed")
        sharing = set().union(*(by_words.get(key, ()) for key in keys))
        people = {person for person in sharing if may_be_shortened(name, listed[person])}
        people.update(*(by_letters.get(key, ()) for key in _letters(name)))
        found = {person: fits(name, listed[person]) for person in people}
        yield cell, {person: orders for person, orders in found.items() if orders}


def _letters(name: Name) -> Iterator[str]:
    return ("".join(pieces(reading.words)) for reading in name.plain)


def _pairs_of_words(name: Name, side: str, other_side: str) -> Iterator[str]:
    """The given name with each later word. An initial meets every name with that letter."""
    for reading in name.plain:
        given = reading.words[0]
        firsts = {given.replace("-", ""), *given.split("-"), f"{given[0]} {other_side}"}
        if is_initial(given):
            firsts.add(f"{given} {side}")
        for word in pieces(reading.words[1:]):
            if not is_initial(word):
                yield from (f"{first} {word}" for first in firsts)


def _habits(found: Iterable[dict[str, dict[bool, Fit]]]) -> list[bool]:
    """The orders in which the names fit, judged by those that fit one person in one order."""
    votes: Counter[bool] = Counter()
    for people in found:
        orders = [turned for each in people.values() for turned in each]
        if len(orders) == 1:
            votes[orders[0]] += 1
    if not votes:
        return [False, True]
    return [turned for turned in (False, True) if votes[turned] >= _HABIT * votes.total()]


def _spelt_alike(typed: list[str], listed: list[str], taken: set[str]) -> dict[str, list[str]]:
    """The listed people who are nearest in spelling. Ids that look alike say nothing."""
    ids = defaultdict(list)
    for person in listed:
        ids[loosely(person)].append(person)
    alike = {cell: ids.get(loosely(cell), []) for cell in typed}

    names = _parsed(typed)
    people = _parsed(listed) if names else {}
    if not people:
        return alike
    candidates = list(people)
    # Somebody whom the other file lacks so far is the likelier one.
    weights = np.array([0.7 if person in taken else 1 for person in candidates], np.float32)
    for cell, likeness in zip(names, _likenesses(names, people), strict=True):
        likeness *= weights
        near = np.flatnonzero(likeness >= max(_LEAST_LIKENESS, likeness.max() / 2))
        best = near[np.argsort(-likeness[near], kind="stable")[:MOST_CANDIDATES]]
        alike[cell] = [candidates[place] for place in best]
    return alike


def _likenesses(typed: dict[str, Name], listed: dict[str, Name]) -> Iterator[np.ndarray]:
    """Each typed name's likeness to every listed one, from 0 to 1, by shared runs of letters."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    names = [*typed.values(), *listed.values()]
    texts = [anyascii(" ".join(pieces(name.words))) or "?" for name in names]
    runs = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 3), dtype=np.float32)
    vectors = runs.fit_transform(texts)
    own, others = vectors[: len(typed)], vectors[len(typed) :]
    for start in range(0, len(typed), _ROWS_AT_ONCE):
        yield from np.ascontiguousarray((others @ own[start : start + _ROWS_AT_ONCE].T.toarray()).T)
