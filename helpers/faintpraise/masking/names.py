"""Decide which words of a set of comments are names.

The less a word looks like a name, the more its place in the sentence must say that it is one. Evidence comes from the
user's lists, titles, public word lists, a statistical finder, and the file itself: a word that many people's comments
use as a thing is a term of their trade, and a name found once is masked in all of that person's comments.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from faintpraise.masking import finders, grammar, initials, lexicon, signoffs, titles, usage
from faintpraise.masking.comment import JOINERS, WORD, Comment, Word, hide
from faintpraise.masking.gender import neutralise
from faintpraise.masking.vocabulary import (
    CLINICAL,
    FUNCTION_WORDS,
    LISTED_WORDS,
    Kind,
    is_misspelling,
    kind,
    looks_like_name,
)
from faintpraise.plumbing.progress import progress

_COMMON = (
    3  # A word is familiar when this many people's comments use it, in lower case, for a thing.
)
_LARGE_FILE = (
    500  # From this many comments, a word that is never in lower case is unlikely to be ordinary.
)
_NOT_WORDS = (Kind.NAME, Kind.UNKNOWN)
_UNPLACED = (Kind.UNKNOWN, Kind.RARE)


@dataclass
class Person:
    """The comments about one person, and the parts and initials of the names that were given for them."""

    comments: list[Comment] = field(default_factory=list)
    names: set[str] = field(default_factory=set)
    initials: set[str] = field(default_factory=set)

    def add_name(self, name: str) -> None:
        self.names |= _parts(name)
        self.initials |= initials.of(_keys(name))

    @cached_property
    def words(self) -> list[Word]:
        return [word for comment in self.comments for word in comment.words]


def _keys(name: str) -> list[str]:
    return [lexicon.fold(word) for word in WORD.findall(name)]


def _parts(name: str) -> set[str]:
    """The words of a name, also joined up, so that O'Neil gives 'oneil' too. Initials and short numbers drop out."""
    keys = _keys(name)
    parts = {*keys, *(first + second for first, second in pairwise(keys))}
    # Comments are neutralised before names are looked for, so a Mr Son is "Child" by then.
    parts |= set(WORD.findall(neutralise(" ".join(keys)).lower())) - {"they"}
    return {part for part in parts - grammar.TITLES if len(part) > 1 and not part.isdigit()}


class NameHider:
    """Marks the names in these people's comments. `roster` has further names that any comment may hold."""

    def __init__(self, people: Collection[Person], roster: Iterable[str]) -> None:
        self.people = people
        self.comments = [comment for person in people for comment in person.comments]
        self.roster = set().union(*(person.names for person in people), *map(_parts, roster))
        # For each word, the number of people whose comments have it with a capital, and in lower case for a thing.
        self.capitalised: Counter[str] = Counter()
        self.lower_case: Counter[str] = Counter()
        for person in people:
            self.capitalised.update({word.key for word in person.words if word.capital})
            lower = (
                word for word in person.words if not word.capital and word.key not in person.names
            )
            self.lower_case.update(
                {word.key for word in lower if word.kind is Kind.WORD or usage.used_as_thing(word)}
            )
        self.familiar = {key for key, count in self.lower_case.items() if count >= _COMMON}

    def hide(self, every_entity: bool) -> None:
        for person in self.people:
            for word in person.words:
                self._hide_by_rule(word, person)
        signed = [word for comment in self.comments for word in signoffs.find(comment)]
        hide(signed)
        self._ask_finder(every_entity)
        signatures = {
            word.key
            for word in signed
            if word.key not in self.familiar and looks_like_name(word.key)
        }
        for person in self.people:
            self._extend(person)
            _spread(person, signatures)
            for name in [word for word in person.words if word.hidden]:
                initials.hide_beside(name)

    def _hide_by_rule(self, word: Word, person: Person) -> None:
        if word.previous.key in grammar.TITLES and grammar.after_title(word):
            hide(titles.name_at(word, word.key in self.familiar))
        elif word.key == "o" and word.tail == "'":
            hide(initials.surname_after_particles(word))
        if word.key in person.names:
            word.hidden |= self._is_own_name(word)
        elif word.key in self.roster:
            word.hidden |= _is_roster_name(word)
        elif word.kind is not Kind.WORD and not grammar.clinical_use(word):
            word.hidden |= self._is_other_name(word, person)
        initials.hide_alone(word, person.initials)

    def _is_own_name(self, word: Word) -> bool:
        if grammar.clinical_use(word) or grammar.is_modal(word):
            return False
        if word.key in CLINICAL and word.text.isupper():
            return grammar.acts(word)
        if (
            word.capital
            or word.kind in _NOT_WORDS
            or grammar.after_title(word)
            or grammar.is_addressed(word)
        ):
            return True
        if word.key not in LISTED_WORDS and word.key not in self.familiar:
            return word.kind is not Kind.WORD or not grammar.is_modified(word)
        return grammar.acts(word) and (word.key not in FUNCTION_WORDS or word.opens_sentence)

    def _is_other_name(self, word: Word, person: Person) -> bool:
        match word.kind:
            case Kind.NAME:
                could_be_abbreviation = len(word.key) <= 3 and usage.is_abbreviation(word)
                return not could_be_abbreviation or grammar.stands_for_person(word)
            case Kind.SHARED:
                return usage.written_as_name(word) or usage.lower_case_name(word)
            case Kind.EPONYM:
                return word.capital and grammar.stands_for_person(word)
            case Kind.RARE:
                return word.key not in self.familiar and grammar.stands_for_person(word)
        return self._is_form_of_known_name(word.key, person) or self._is_unlisted_name(word)

    def _is_form_of_known_name(self, key: str, person: Person) -> bool:
        """As in "Velmiras notes", "velmira2", "vtavrenko", and "Velm" for Velmira."""
        stems = [key.rstrip("0123456789").removesuffix("s")]
        if len(key) > 4:
            stems += [key[1:], key[:-1]]
        if any(stem in self.roster and kind(stem) in _NOT_WORDS for stem in stems):
            return True
        return (
            len(key) > 3
            and key not in self.familiar
            and any(name.startswith(key) for name in person.names)
        )

    def _is_unlisted_name(self, word: Word) -> bool:
        """Whether a word that no dictionary holds stands for a person, and has no other explanation."""
        if len(word.key) < 3 or usage.is_clinical(word) or usage.is_abbreviation(word):
            return False
        if word.key in self.familiar:
            return grammar.stands_for_person(word) and looks_like_name(word.key)
        if len(word.key) > 4 and word.key in lexicon.world_names():
            return True
        if grammar.stands_for_person(word) or usage.follows_role(word):
            return not is_misspelling(word.key)
        if not grammar.is_bare_noun(word):
            return False
        is_proper_noun = word.text.istitle() and not word.opens_sentence
        return looks_like_name(word.key) or (is_proper_noun and not is_misspelling(word.key))

    def _is_unexplained(self, word: Word) -> bool:
        """Whether a word could be part of a name without being on any list of names."""
        if (
            len(word.key) < 2
            or word.key in self.familiar
            or word.kind not in _UNPLACED
            or usage.is_clinical(word)
        ):
            return False
        if usage.is_abbreviation(
            word
        ):  # Only an institution's is worth asking about: "trained at UCSF".
            return word.before.key in ("at", "from") and word.key.isalpha()
        if grammar.acts(word) or (word.capital and not word.opens_sentence):
            return True
        return word.kind is Kind.UNKNOWN and not is_misspelling(word.key)

    def _is_noun_as_person(self, word: Word) -> bool:
        """Whether an ordinary word is used as in "Sparrow asks good questions"."""
        if (
            word.key in LISTED_WORDS
            or word.key in self.lower_case
            or grammar.is_person_noun(word.key)
        ):
            return False
        return grammar.may_be_noun(word) and word.text.istitle() and grammar.stands_for_person(word)

    def _is_doubtful(self, word: Word) -> bool:
        if word.kind is Kind.WORD:
            return self._is_noun_as_person(word) and lexicon.is_proper(word.key)
        return self._is_unexplained(word)

    def _ask_finder(self, every_entity: bool) -> None:
        """The finder reads only sentences with a capitalised word that nothing else has explained."""
        asked: dict[str, list[tuple[Comment, int]]] = defaultdict(list)
        for comment in self.comments:
            doubts = {
                word
                for word in comment.words
                if word.capital and not word.hidden and self._is_doubtful(word)
            }
            for start, end in finders.pieces(comment.text) if doubts or every_entity else ():
                if every_entity or doubts.intersection(comment.within(start, end)):
                    asked[comment.text[start:end]].append((comment, start))
        sentences = sorted(asked, key=len)  # A batch is padded to its longest.
        answers = progress(
            finders.find(sentences, every_entity=every_entity), "Masking names", len(sentences)
        )
        for sentence, spans in zip(sentences, answers, strict=True):
            for comment, at in asked[sentence]:
                tagged = [
                    word for start, end in spans for word in comment.within(at + start, at + end)
                ]
                hide(tagged if every_entity else filter(self._is_doubtful, tagged))

    def _extend(self, person: Person) -> None:
        """Add the rest of a full name, and capitalised words that recur for this person and nobody else."""
        uses = Counter(word.key for word in person.words if word.capital)
        for word in person.words:
            if not word.hidden and (word.previous.hidden or word.next.hidden):
                word.hidden = self._completes_name(word, person)
            if not word.hidden and word.text.istitle():
                word.hidden = self._is_personal(word, recurs=uses[word.key] > 1)

    def _completes_name(self, word: Word, person: Person) -> bool:
        is_beside_name = (word.previous.hidden and word.gap in JOINERS) or (
            word.next.hidden and word.tail in JOINERS
        )
        if not is_beside_name or grammar.clinical_use(word):
            return False
        if word.capital:
            return usage.completes_name(word)
        if word.key in person.names:
            return word.key not in FUNCTION_WORDS and word.key not in (
                word.previous.key,
                word.next.key,
            )
        return word.key not in self.familiar and looks_like_name(word.key)

    def _is_personal(self, word: Word, recurs: bool) -> bool:
        if word.key in self.lower_case or self.capitalised[word.key] > 1:
            return False
        is_large = len(self.comments) >= _LARGE_FILE
        if word.kind is Kind.WORD:
            return recurs and is_large and self._is_noun_as_person(word)
        is_telling = recurs or (is_large and grammar.acts(word))
        return is_telling and self._is_unexplained(word) and not is_misspelling(word.key)


def _is_roster_name(word: Word) -> bool:
    if word.kind in (*_NOT_WORDS, Kind.RARE):
        return not grammar.clinical_use(word)
    is_grammar = word.key in FUNCTION_WORDS and word.kind is Kind.WORD
    return usage.written_as_name(word) or (not is_grammar and usage.lower_case_name(word))


def _spread(person: Person, signatures: set[str]) -> None:
    """Hide a name in all of its person's comments, and a signature in everyone's."""
    names = {word.key for word in person.words if word.hidden and len(word.key) > 1}
    for word in person.words:
        is_plural = word.kind in _UNPLACED and word.key.removesuffix("s") in names
        if word.key in signatures or (usage.repeats_name(word) if word.key in names else is_plural):
            word.hidden = True
