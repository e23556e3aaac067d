"""Decide which words of a set of comments are names.

The less a word looks like a name, the more its place in the sentence must say that it is one. Evidence comes from the
user's lists, titles, public word lists, a statistical finder, and the file itself: a word that many people's comments
use as a thing is a term of their trade, and a name found once is masked in all of that person's comments.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import pairwise

from faintpraise.masking import finders, grammar, initials, lexicon, signoffs
from faintpraise.masking.comment import WORD, Comment, Offsets
from faintpraise.masking.gender import neutralise
from faintpraise.masking.grammar import acts, acts_as_person, after_title, clinical_use, is_addressed, stands_for_person
from faintpraise.masking.lexicon import fold
from faintpraise.masking.vocabulary import (
    CLINICAL,
    FUNCTION_WORDS,
    LISTED_WORDS,
    Kind,
    is_misspelling,
    kind,
    looks_clinical,
)
from faintpraise.progress import progress

_COMMON = 3  # A word is familiar when this many people's comments use it in lower case.
_LARGE_FILE = 500  # From this many comments, a word that is never in lower case is unlikely to be ordinary.
_ABBREVIATION = re.compile(r"[A-Z]{2,6}s?|[A-Za-z]{1,4}[A-Z]{2,4}\d?|[A-Za-z]{1,4}\d\w{0,3}|[A-Z]{2,4}[a-z]{1,2}")
_MONTHS = {"april", "may", "june", "august"}
_BEFORE_A_MONTH = {"in", "of", "since", "last", "next", "early", "late", "mid", "until", "from", "by", "this"}
_NOT_WORDS = (Kind.NAME, Kind.UNKNOWN)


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
            signatures.update(comment.keys[i] for i in signed - comment.hidden)
            comment.hidden |= signed
        self._ask_finder(every_entity)
        for comment, subject in self.rows:
            self._extend(comment, subject)
        self._spread({key for key in signatures if len(key) > 3 and kind(key) is Kind.UNKNOWN} - self.familiar)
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
                elif key not in own and (kind(key) is Kind.WORD or _used_as_thing(comment, i)):
                    lower[key].add(subject)
        self.seen_in_lower_case = set(lower)
        self.familiar = {key for key, people in lower.items() if len(people) >= _COMMON}

    def _hide_by_rule(self, comment: Comment, subject: Hashable) -> None:
        own = self.own[subject]
        for i, (word, key) in enumerate(zip(comment.words, comment.keys, strict=True)):
            titled = comment.key(i - 1) in grammar.TITLES and after_title(comment, i)
            if titled:
                comment.hidden.update(_titled_name(comment, i, self.familiar))
            elif word == "O" and comment.gap(i + 1) == "'" and comment.key(i + 1) not in ("clock", "s"):
                comment.hidden.update(initials.surname_after_particles(comment, i))
            if key in own:
                if self._is_own_name(comment, i):
                    comment.hidden.add(i)
            elif (key in self.roster or kind(key) is not Kind.WORD) and self._is_name(comment, i, own):
                comment.hidden.add(i)
        initials.hide_alone(comment, self.own_initials[subject])

    def _is_own_name(self, comment: Comment, i: int) -> bool:
        key = comment.keys[i]
        if clinical_use(comment, i) or grammar.is_modal(comment, i):
            return False
        if key in CLINICAL and comment.shouted(i):
            return acts(comment, i)
        if comment.capital(i) or after_title(comment, i) or is_addressed(comment, i):
            return True
        if key not in LISTED_WORDS and (key not in self.familiar or kind(key) in _NOT_WORDS):
            return kind(key) is not Kind.WORD or not grammar.is_modified(comment, i)
        return acts(comment, i) and (key not in FUNCTION_WORDS or comment.opens_sentence(i))

    def _is_name(self, comment: Comment, i: int, own: set[str]) -> bool:
        key = comment.keys[i]
        word_kind = kind(key)
        if key in self.roster:
            if word_kind in (*_NOT_WORDS, Kind.RARE):
                return not clinical_use(comment, i)
            return _written_as_name(comment, i) or (word_kind is Kind.SHARED and _lower_case_name(comment, i))
        if clinical_use(comment, i):
            return False
        if word_kind is Kind.NAME:
            return len(key) > 3 or not _is_abbreviation(comment, i) or stands_for_person(comment, i)
        if word_kind is Kind.SHARED:
            return _written_as_name(comment, i) or _lower_case_name(comment, i)
        if word_kind is Kind.EPONYM:
            return comment.capital(i) and not grammar.is_possessive(comment, i) and stands_for_person(comment, i)
        if word_kind is Kind.RARE:
            return key not in self.familiar and stands_for_person(comment, i)
        return self._is_form_of_known_name(key, own) or self._is_unlisted_name(comment, i)

    def _is_form_of_known_name(self, key: str, own: set[str]) -> bool:
        """As in "Velmiras notes", "velmira2", "vtavrenko", and "Velm" for Velmira."""
        stems = (key.rstrip("0123456789").removesuffix("s"), key[1:] if len(key) > 4 else "")
        if any(stem in self.roster and kind(stem) in _NOT_WORDS for stem in stems):
            return True
        return len(key) > 3 and key not in self.familiar and any(part.startswith(key) for part in own)

    def _is_unlisted_name(self, comment: Comment, i: int) -> bool:
        """Whether a word that no dictionary holds stands for a person, and has no other explanation."""
        key = comment.keys[i]
        if len(key) < 3 or looks_clinical(key) or grammar.is_dosed(comment, i):
            return False
        if _is_abbreviation(comment, i):
            return False
        if is_addressed(comment, i) and not is_misspelling(key):
            return key not in self.familiar or comment.before(i) in ("with", "by")
        if key in self.familiar:
            return False
        if key in lexicon.world_names() and len(key) > 4:
            return True
        owns = grammar.is_possessive(comment, i) and not grammar.is_modified(comment, i) and len(key) > 4
        return (owns or acts_as_person(comment, i) or _follows_role(comment, i)) and not is_misspelling(key)

    def _is_unexplained(self, comment: Comment, i: int) -> bool:
        """Whether a word could be part of a name without being on any list of names."""
        key = comment.keys[i]
        if len(key) < 2 or key in self.familiar or kind(key) not in (Kind.UNKNOWN, Kind.RARE):
            return False
        if looks_clinical(key) or grammar.is_dosed(comment, i) or clinical_use(comment, i):
            return False
        if _is_abbreviation(comment, i):  # Only an institution's is worth asking about: "trained at UCSF".
            return comment.before(i) in ("at", "from") and key.isalpha()
        if comment.capital(i) and not comment.opens_sentence(i):
            return True
        return acts(comment, i) or (kind(key) is Kind.UNKNOWN and not is_misspelling(key))

    def _is_doubtful(self, comment: Comment, i: int) -> bool:
        """Whether the finder should judge a word: one that is unexplained, or a common noun treated as a person."""
        if self._is_unexplained(comment, i):
            return True
        key = comment.keys[i]
        if kind(key) is not Kind.WORD or key in LISTED_WORDS or key in self.familiar or not comment.word(i).istitle():
            return False
        return lexicon.is_proper(key) and lexicon.tag(key) in ("NN", "NNS") and stands_for_person(comment, i)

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
        for i, key in enumerate(comment.keys):
            if i in comment.hidden:
                continue
            if comment.beside_name(i) and self._completes_name(comment, i, subject):
                comment.hidden.add(i)
            elif key in self.capitalised and kind(key) is Kind.UNKNOWN and self._is_personal(comment, i, subject):
                comment.hidden.add(i)

    def _completes_name(self, comment: Comment, i: int, subject: Hashable) -> bool:
        key = comment.keys[i]
        if key in FUNCTION_WORDS and not comment.capital(i) or clinical_use(comment, i):
            return False
        if key in self.own[subject]:
            return key not in (comment.key(i - 1), comment.key(i + 1))
        if not comment.capital(i):  # "worked with jessica tavrenko"
            both_lower = not comment.capital(i - 1) and i - 1 in comment.hidden
            return both_lower and kind(key) is Kind.UNKNOWN and len(key) > 3 and self._is_unexplained(comment, i)
        if kind(key) in (Kind.SHARED, Kind.EPONYM):
            return not grammar.is_modal(comment, i) and (comment.word(i).istitle() or acts(comment, i))
        if kind(key) is Kind.WORD:  # A surname such as Sparrow, after a given name.
            is_surname = key not in FUNCTION_WORDS and key not in CLINICAL and comment.word(i).istitle()
            return is_surname and i - 1 in comment.hidden and _ends_full_name(comment, i)
        return len(key) > 1 and not looks_clinical(key) and not _is_abbreviation(comment, i)

    def _is_personal(self, comment: Comment, i: int, subject: Hashable) -> bool:
        key = comment.keys[i]
        uses = self.capitalised[key]
        if len(uses) > 1 or key in self.seen_in_lower_case or comment.shouted(i):
            return False
        telling = uses[subject] > 1 or (acts(comment, i) and len(self.rows) >= _LARGE_FILE)
        return telling and self._is_unexplained(comment, i) and not is_misspelling(key)

    def _spread(self, signatures: set[str]) -> None:
        """Hide a name in all of its person's comments, and a signature in everyone's."""
        found: dict[Hashable, set[str]] = defaultdict(set)
        for comment, subject in self.rows:
            found[subject].update(comment.keys[i] for i in comment.hidden if len(comment.keys[i]) > 1)
        for comment, subject in self.rows:
            names = found[subject]
            for i, key in enumerate(comment.keys):
                if key in signatures or (key in names and _repeats_name(comment, i)):
                    comment.hidden.add(i)
                elif key[-1] == "s" and key[:-1] in names and kind(key) in (Kind.UNKNOWN, Kind.RARE):
                    comment.hidden.add(i)


def _used_as_thing(comment: Comment, i: int) -> bool:
    is_signature = i == len(comment) - 1 and comment.gap(i) != " "
    return not (is_signature or after_title(comment, i) or stands_for_person(comment, i))


def _is_abbreviation(comment: Comment, i: int) -> bool:
    """Capitals mark an abbreviation only where the text around them is not in capitals too."""
    around = "".join(comment.words[max(0, i - 3) : i + 4])
    is_shouting = around.isupper() and len(comment) > 2
    return bool(_ABBREVIATION.fullmatch(comment.words[i])) and not is_shouting


def _titled_name(comment: Comment, i: int, familiar: set[str]) -> range:
    """The words after a title that are its holder's name. "A great professor overall" has none."""
    surname = initials.surname_after_particles(comment, i)
    if surname and (comment.keys[i] not in FUNCTION_WORDS or comment.capital(surname[-1])):
        return surname
    return range(i, i + 1) if _is_titled_word(comment, i, familiar) else range(0)


def _is_titled_word(comment: Comment, i: int, familiar: set[str]) -> bool:
    key, title = comment.keys[i], comment.keys[i - 1]
    if key in grammar.TITLES or key.isdigit():
        return False
    if len(key) == 1:
        return key not in ("i", "a") or comment.gap(i + 1).startswith(".")
    needs_name = title in ("dr", "drs", "mx")
    if key == "they":  # Dr. He, unless the title is a noun that ends a sentence: "I paged the Dr. He came."
        is_title = needs_name or (comment.capital(i - 1) and comment.gap(i) == " ")
        is_vocative = title == "mx" and not acts(comment, i) and grammar.ends_phrase(comment, i) is False
        as_written = comment.capital(i) == comment.capital(i - 1) or title == "mx" and comment.capital(i)
        return is_title and as_written and not is_vocative and not grammar.is_modified(comment, i - 1)
    if kind(key) is not Kind.WORD:
        if kind(key) is Kind.SHARED and not needs_name:
            return comment.capital(i) and not grammar.is_modal(comment, i) and not grammar.is_modified(comment, i - 1)
        if needs_name:
            return key not in FUNCTION_WORDS or comment.capital(i)
        return title != "miss" and key not in familiar and (comment.capital(i) or acts(comment, i))
    if key == "the" or (needs_name and grammar.is_modified(comment, i - 1) and key in FUNCTION_WORDS):
        return False
    is_everyday = key in LISTED_WORDS or key in familiar
    if needs_name:
        is_noun = lexicon.tag(key) in ("NN", "NNS", "")
        return comment.word(i).istitle() or (not is_everyday and (is_noun or acts(comment, i)))
    is_bare_title = title != "miss" and not grammar.is_modified(comment, i - 1)
    return (
        is_bare_title
        and comment.word(i).istitle()
        and key not in FUNCTION_WORDS
        and (not is_everyday or acts(comment, i))
    )


def _written_as_name(comment: Comment, i: int) -> bool:
    """Whether a word that has an everyday meaning too is capitalised and placed as a name is."""
    if not comment.capital(i) or clinical_use(comment, i) or grammar.is_modal(comment, i) or _is_month(comment, i):
        return False
    if comment.shouted(i):
        return acts(comment, i) or is_addressed(comment, i)
    if acts(comment, i) or stands_for_person(comment, i):
        return True
    if comment.opens_sentence(i):  # "Grace, you did well."
        return comment.gap(i + 1) == ", " and comment.key(i + 1) in ("you", "your", "well", "thanks", "thank", "please")
    in_title_case = (comment.word(i - 1).istitle() and not comment.opens_sentence(i - 1)) or (
        comment.after(i) and comment.word(i + 1).istitle() and kind(comment.after(i)) is Kind.WORD
    )
    if grammar.is_modified(comment, i) or in_title_case:
        return False
    follows_link = comment.gap(i) != " " or lexicon.tag(comment.before(i))[:2] in ("IN", "TO", "CC", "VB", "WR")
    return (
        grammar.is_possessive(comment, i)
        or follows_link
        or grammar.is_person_noun(comment.before(i))
        or not comment.after(i)
    )


def _lower_case_name(comment: Comment, i: int) -> bool:
    """As in "grace presents well" and "a pleasure to work with grace", but not "worked with grace and poise"."""
    if comment.capital(i) or grammar.is_modal(comment, i):
        return False
    if is_addressed(comment, i):
        is_manner = (
            comment.after(i) in ("and", "under", "of") or comment.keys[i] in FUNCTION_WORDS and bool(comment.after(i))
        )
        return comment.before(i) == "with" and not is_manner and lexicon.tag(comment.keys[i]) != "JJ"
    return comment.opens_sentence(i) and acts(comment, i) and acts_as_person(comment, i)


def _is_month(comment: Comment, i: int) -> bool:
    is_dated = comment.before(i) in _BEFORE_A_MONTH or comment.after(i)[:1].isdigit() or comment.before(i)[:1].isdigit()
    return comment.keys[i] in _MONTHS and is_dated


def _follows_role(comment: Comment, i: int) -> bool:
    """As in "our intern oluwaseun did well"."""
    is_role = comment.before(i) in ("resident", "intern", "student", "learner", "trainee", "colleague", "fellow", "ta")
    return is_role and len(comment.keys[i]) > 4 and (acts(comment, i) or grammar.ends_phrase(comment, i))


def _ends_full_name(comment: Comment, i: int) -> bool:
    """A capitalised word after a name may also start a sentence that lacks its full stop."""
    return (
        acts(comment, i)
        or not comment.after(i)
        or lexicon.tag(comment.after(i)) == "IN"
        and lexicon.is_proper(comment.keys[i])
    )


def _repeats_name(comment: Comment, i: int) -> bool:
    """Whether a word that was a name in one of this person's comments is one here too."""
    key = comment.keys[i]
    if clinical_use(comment, i) or not key[0].isalpha() or key == "they":
        return False
    if kind(key) not in (Kind.WORD, Kind.SHARED):
        return True
    if key in FUNCTION_WORDS or key in CLINICAL:
        return kind(key) is Kind.SHARED and _written_as_name(comment, i)
    if key not in LISTED_WORDS and not lexicon.tag(key):
        return True
    return _written_as_name(comment, i) or stands_for_person(comment, i)
