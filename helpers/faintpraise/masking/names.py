"""Decide which words of a set of comments are names.

The less a word looks like a name, the more its place in the sentence must say that it is one. Evidence comes from the
user's lists, titles, public word lists, a statistical finder, and the file itself: a word that many people's comments
use as a thing is a term of their trade, and a name found once is masked in all of that person's comments.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import pairwise

from faintpraise.masking import finders, grammar, initials, lexicon, signoffs, titles, usage
from faintpraise.masking.comment import WORD, Comment, Offsets
from faintpraise.masking.gender import neutralise
from faintpraise.masking.lexicon import fold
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

_COMMON = 3  # A word is familiar when this many people's comments use it, in lower case, for a thing.
_LARGE_FILE = 500  # From this many comments, a word that is never in lower case is unlikely to be ordinary.
_NOT_WORDS = (Kind.NAME, Kind.UNKNOWN)
_UNPLACED = (Kind.UNKNOWN, Kind.RARE)


def name_parts(name: str) -> set[str]:
    """The words of a name, also joined up, so that O'Neil gives 'oneil' too. Initials and short numbers drop out."""
    keys = [fold(word) for word in WORD.findall(name)]
    parts = {*keys, *(a + b for a, b in pairwise(keys))}
    # Comments are neutralised before names are looked for, so a Mr Son is "Child" by then.
    parts |= set(WORD.findall(neutralise(" ".join(keys)).lower())) - {"they"}
    return {part for part in parts - grammar.TITLES if len(part) > 1 and not part.isdigit()}


class NameHider:
    """Marks the names in a set of comments. `subjects` and `names` hold one entry per comment."""

    def __init__(
        self, comments: list[Comment], subjects: Sequence[Hashable], names: Sequence[str], roster: Iterable[str]
    ) -> None:
        self.rows = list(zip(comments, subjects, strict=True))
        self.own: dict[Hashable, set[str]] = defaultdict(set)
        self.own_initials: dict[Hashable, set[str]] = defaultdict(set)
        for subject, name in set(zip(subjects, names, strict=True)):
            if name:
                self.own[subject] |= name_parts(name)
                self.own_initials[subject] |= initials.of(name)
        self.roster = set().union(*self.own.values(), *map(name_parts, roster))
        self._count_uses()

    def hide(self, every_entity: bool = False) -> None:
        signatures: set[str] = set()
        for comment, subject in self.rows:
            self._hide_by_rule(comment, subject)
            signed = signoffs.find(comment)
            signatures.update(comment.keys[i] for i in signed)
            comment.hidden |= signed
        self._ask_finder(every_entity)
        for comment, subject in self.rows:
            self._extend(comment, subject)
        self._spread({key for key in signatures - self.familiar if looks_like_name(key)})
        for comment, _ in self.rows:
            initials.hide_beside_names(comment)

    def _count_uses(self) -> None:
        lower: dict[str, set[Hashable]] = defaultdict(set)
        self.capitalised: dict[str, Counter[Hashable]] = defaultdict(Counter)
        for comment, subject in self.rows:
            own = self.own[subject]
            for i, (word, key) in enumerate(zip(comment.words, comment.keys, strict=True)):
                if word[0].isupper():
                    self.capitalised[key][subject] += 1
                elif key not in own and (kind(key) is Kind.WORD or usage.used_as_thing(comment, i)):
                    lower[key].add(subject)
        self.seen_in_lower_case = set(lower)
        self.familiar = {key for key, people in lower.items() if len(people) >= _COMMON}

    def _hide_by_rule(self, comment: Comment, subject: Hashable) -> None:
        own, previous = self.own[subject], ""
        for i, key in enumerate(comment.keys):
            if previous in grammar.TITLES and grammar.after_title(comment, i):
                comment.hidden.update(titles.name_at(comment, i, self.familiar))
            elif key == "o" and comment.gap(i + 1) == "'":
                comment.hidden.update(initials.surname_after_particles(comment, i))
            if key in own:
                is_name = self._is_own_name(comment, i)
            elif key in self.roster:
                is_name = self._is_roster_name(comment, i)
            else:
                is_name = kind(key) is not Kind.WORD and self._is_other_name(comment, i, own)
            if is_name:
                comment.hidden.add(i)
            previous = key
        initials.hide_alone(comment, self.own_initials[subject])

    def _is_own_name(self, comment: Comment, i: int) -> bool:
        key = comment.keys[i]
        if grammar.clinical_use(comment, i) or grammar.is_modal(comment, i):
            return False
        if key in CLINICAL and comment.shouted(i):
            return grammar.acts(comment, i)
        if comment.capital(i) or kind(key) in _NOT_WORDS:
            return True
        if grammar.after_title(comment, i) or grammar.is_addressed(comment, i):
            return True
        if key not in LISTED_WORDS and key not in self.familiar:
            return kind(key) is not Kind.WORD or not grammar.is_modified(comment, i)
        return grammar.acts(comment, i) and (key not in FUNCTION_WORDS or comment.opens_sentence(i))

    def _is_roster_name(self, comment: Comment, i: int) -> bool:
        key = comment.keys[i]
        if kind(key) in (*_NOT_WORDS, Kind.RARE):
            return not grammar.clinical_use(comment, i)
        if key in FUNCTION_WORDS and kind(key) is Kind.WORD:
            return usage.written_as_name(comment, i)
        return usage.written_as_name(comment, i) or usage.lower_case_name(comment, i)

    def _is_other_name(self, comment: Comment, i: int, own: set[str]) -> bool:
        key = comment.keys[i]
        if grammar.clinical_use(comment, i):
            return False
        match kind(key):
            case Kind.NAME:
                could_be_abbreviation = len(key) <= 3 and usage.is_abbreviation(comment, i)
                return not could_be_abbreviation or grammar.stands_for_person(comment, i)
            case Kind.SHARED:
                return usage.written_as_name(comment, i) or usage.lower_case_name(comment, i)
            case Kind.EPONYM:
                return comment.capital(i) and grammar.stands_for_person(comment, i)
            case Kind.RARE:
                return key not in self.familiar and grammar.stands_for_person(comment, i)
        return self._is_form_of_known_name(key, own) or self._is_unlisted_name(comment, i)

    def _is_form_of_known_name(self, key: str, own: set[str]) -> bool:
        """As in "Velmiras notes", "velmira2", "vtavrenko", and "Velm" for Velmira."""
        stems = [key.rstrip("0123456789").removesuffix("s")]
        if len(key) > 4:
            stems += [key[1:], key[:-1]]
        if any(stem in self.roster and kind(stem) in _NOT_WORDS for stem in stems):
            return True
        is_shortened = len(key) > 3 and any(part.startswith(key) for part in own)
        return is_shortened and key not in self.familiar

    def _is_unlisted_name(self, comment: Comment, i: int) -> bool:
        """Whether a word that no dictionary holds stands for a person, and has no other explanation."""
        key = comment.keys[i]
        if len(key) < 3 or usage.is_clinical(comment, i) or usage.is_abbreviation(comment, i):
            return False
        if key in self.familiar:
            return looks_like_name(key) and grammar.stands_for_person(comment, i)
        if len(key) > 4 and key in lexicon.world_names():
            return True
        if grammar.stands_for_person(comment, i) or usage.follows_role(comment, i):
            return not is_misspelling(key)
        if not grammar.is_bare_noun(comment, i):
            return False
        is_proper_noun = comment.word(i).istitle() and not comment.opens_sentence(i)
        return looks_like_name(key) or (is_proper_noun and not is_misspelling(key))

    def _is_unexplained(self, comment: Comment, i: int) -> bool:
        """Whether a word could be part of a name without being on any list of names."""
        key = comment.keys[i]
        if len(key) < 2 or key in self.familiar or kind(key) not in _UNPLACED or usage.is_clinical(comment, i):
            return False
        if usage.is_abbreviation(comment, i):  # Only an institution's is worth asking about: "trained at UCSF".
            return comment.before(i) in ("at", "from") and key.isalpha()
        if grammar.acts(comment, i) or (comment.capital(i) and not comment.opens_sentence(i)):
            return True
        return kind(key) is Kind.UNKNOWN and not is_misspelling(key)

    def _is_noun_as_person(self, comment: Comment, i: int) -> bool:
        """As in "Sparrow asks good questions"."""
        key = comment.keys[i]
        if kind(key) is not Kind.WORD or key in LISTED_WORDS or key in self.seen_in_lower_case:
            return False
        is_thing = lexicon.tag(key) in ("NN", "NNS", "") and not grammar.is_person_noun(key)
        return is_thing and comment.word(i).istitle() and grammar.stands_for_person(comment, i)

    def _is_doubtful(self, comment: Comment, i: int) -> bool:
        if kind(comment.keys[i]) is Kind.WORD:
            return self._is_noun_as_person(comment, i) and lexicon.is_proper(comment.keys[i])
        return self._is_unexplained(comment, i)

    def _ask_finder(self, every_entity: bool) -> None:
        """The finder reads only sentences with a capitalised word that nothing else has explained."""
        asked: dict[str, list[tuple[Comment, Offsets, int]]] = defaultdict(list)
        for comment, _ in self.rows:
            capitals = (i for i, word in enumerate(comment.words) if word[0].isupper() and i not in comment.hidden)
            doubts = {i for i in capitals if self._is_doubtful(comment, i)}
            if not doubts and not every_entity:
                continue
            offsets = Offsets(comment)
            for start, end in finders.pieces(comment.text):
                if every_entity or doubts.intersection(offsets.within(start, end)):
                    asked[comment.text[start:end]].append((comment, offsets, start))
        found = finders.find(list(asked), every_entity=every_entity)
        for spans, places in zip(progress(found, "Masking names", len(asked)), asked.values(), strict=True):
            for comment, offsets, at in places:
                words = [i for start, end in spans for i in offsets.within(at + start, at + end)]
                comment.hidden.update(i for i in words if every_entity or self._is_doubtful(comment, i))

    def _extend(self, comment: Comment, subject: Hashable) -> None:
        """Add the rest of a full name, and capitalised words that recur for this person and nobody else."""
        for i, word in enumerate(comment.words):
            if i in comment.hidden:
                continue
            is_rest_of_name = comment.beside_name(i) and self._completes_name(comment, i, subject)
            if is_rest_of_name or (word.istitle() and self._is_personal(comment, i, subject)):
                comment.hidden.add(i)

    def _completes_name(self, comment: Comment, i: int, subject: Hashable) -> bool:
        key = comment.keys[i]
        if grammar.clinical_use(comment, i):
            return False
        if comment.capital(i):
            return usage.completes_name(comment, i)
        if key in self.own[subject]:
            is_repeated = key in (comment.key(i - 1), comment.key(i + 1))
            return key not in FUNCTION_WORDS and not is_repeated
        return looks_like_name(key) and key not in self.familiar

    def _is_personal(self, comment: Comment, i: int, subject: Hashable) -> bool:
        key = comment.keys[i]
        uses = self.capitalised[key]
        if len(uses) > 1 or key in self.seen_in_lower_case:
            return False
        recurs, is_large = uses[subject] > 1, len(self.rows) >= _LARGE_FILE
        if kind(key) is Kind.WORD:
            return recurs and is_large and self._is_noun_as_person(comment, i)
        telling = recurs or (is_large and grammar.acts(comment, i))
        return telling and self._is_unexplained(comment, i) and not is_misspelling(key)

    def _spread(self, signatures: set[str]) -> None:
        """Hide a name in all of its person's comments, and a signature in everyone's."""
        found: dict[Hashable, set[str]] = defaultdict(set)
        for comment, subject in self.rows:
            found[subject].update(comment.keys[i] for i in comment.hidden if len(comment.keys[i]) > 1)
        for comment, subject in self.rows:
            names = found[subject]
            for i, key in enumerate(comment.keys):
                if key in names:
                    is_name = usage.repeats_name(comment, i)
                else:
                    is_name = key.removesuffix("s") in names and kind(key) in _UNPLACED
                if is_name or key in signatures:
                    comment.hidden.add(i)
