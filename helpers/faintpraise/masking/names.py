"""Decide which words of a set of comments are names.

Evidence comes from the user's lists, titles, public name lists, a statistical finder, and the file itself: a word
that many people's comments hold in lower case is ordinary, and a name found once is masked in all of that person's
comments.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import pairwise

from faintpraise.masking import finders
from faintpraise.masking.vocabulary import (
    CLINICAL,
    EPONYM_HEADS,
    EPONYMS,
    FUNCTION_WORDS,
    NAME_WORDS,
    fold,
    listed_names,
    ordinary_words,
)
from faintpraise.progress import progress

WORD = re.compile(r"[^\W_]+")
_SHORT_TITLES = {"mx", "mr", "mrs", "ms", "dr", "drs", "prof"}
_TITLES = _SHORT_TITLES | {"professor", "doctor", "doc", "nurse", "dean", "miss", "proffesor", "proffessor"}
_VERBS = {"is", "was", "has", "had", "did", "does", "needs", "should", "seems", "works", "took", "gave", "saw"}
_NOT_BEFORE_A_NAME = {"i", "we", "you", "they", "the", "a", "an", "this", "my", "our", "your", "of", "to", "no", "very"}
_SENTENCE = re.compile(r"(?:\b(?i:dr|prof|mrs?|ms|st|[a-z])\.|[^.!?])+[.!?]*")
_COMMON = 3  # A word is ordinary when this many people's comments hold it in lower case.
_LARGE_FILE = 500  # From this many comments, a word that is never in lower case is unlikely to be ordinary.


class Comment:
    """A text as words, with the indices of those to hide."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.spans = [match.span() for match in WORD.finditer(text)]
        self.keys = [fold(text[start:end]) for start, end in self.spans]
        self.hidden: set[int] = set()

    def key(self, i: int) -> str:
        return self.keys[i] if 0 <= i < len(self.keys) else ""

    def capital(self, i: int) -> bool:
        return self.text[self.spans[i][0]].isupper()

    def shouted(self, i: int) -> bool:
        return self.text[slice(*self.spans[i])].isupper()

    def gap(self, i: int) -> str:
        """What stands between word i and the one before it."""
        return self.text[self.spans[i - 1][1] : self.spans[i][0]] if 0 < i < len(self.spans) else "."

    def opens_sentence(self, i: int) -> bool:
        return any(mark in self.gap(i) for mark in '.!?:;"(•*') or " -" in self.gap(i)

    def after_title(self, i: int) -> bool:
        title, gap = self.key(i - 1), self.gap(i)
        if title in ("ms", "mr") and self.shouted(i - 1):
            return False
        return (title in _TITLES and gap == " ") or (title in _SHORT_TITLES and gap.strip() in (".", ""))

    def beside_name(self, i: int) -> bool:
        before = i - 1 in self.hidden and self.gap(i) in (" ", "-", "'")
        return before or (i + 1 in self.hidden and self.gap(i + 1) in (" ", "-", "'"))

    def acts(self, i: int) -> bool:
        """Whether the word stands where a person would: 'grace did well', "mark's notes"."""
        after = self.key(i + 1)
        if self.key(i - 1) in _NOT_BEFORE_A_NAME and not self.opens_sentence(i):
            return False
        if self.gap(i + 1) == "'":
            return after == "s"
        return self.gap(i + 1) == " " and (after in _VERBS or (after.endswith("ed") and after != "need"))

    def clinical_use(self, i: int) -> bool:
        head = self.key(i + 2 if self.key(i + 1) == "s" else i + 1)
        return self.keys[i] in EPONYMS and head in EPONYM_HEADS and not self.after_title(i)

    def within(self, start: int, end: int) -> list[int]:
        return [i for i, (left, right) in enumerate(self.spans) if left < end and right > start]

    def render(self) -> str:
        pieces, position = [], 0
        for i in sorted(self.hidden):
            pieces += [self.text[position : self.spans[i][0]], "x"]
            position = self.spans[i][1]
        return "".join(pieces) + self.text[position:]


def name_parts(name: str) -> set[str]:
    """The words of a name, also joined up, so that O'Neil gives 'oneil' too. Initials and short numbers drop out."""
    keys = [fold(word) for word in WORD.findall(name)]
    parts = {*keys, *(a + b for a, b in pairwise(keys))} - _TITLES
    return {part for part in parts if len(part) > 1 and not part.isdigit()}


class NameHider:
    """Marks the names in a set of comments. `subjects` and `names` hold one entry per comment."""

    def __init__(
        self,
        comments: list[Comment],
        subjects: Sequence[Hashable],
        names: Sequence[str],
        roster: Iterable[str],
        keep: frozenset[str],
    ) -> None:
        self.rows = list(zip(comments, subjects, strict=True))
        self.keep = keep
        self.own: dict[Hashable, set[str]] = defaultdict(set)
        for subject, name in set(zip(subjects, names, strict=True)):
            self.own[subject] |= name_parts(name)
        self.roster = set().union(*self.own.values(), *map(name_parts, roster))
        lower: dict[str, set[Hashable]] = defaultdict(set)
        self.capitalised: dict[str, Counter[Hashable]] = defaultdict(Counter)
        for comment, subject in self.rows:
            for i, key in enumerate(comment.keys):
                if comment.capital(i):
                    self.capitalised[key][subject] += 1
                elif not comment.after_title(i) and key not in self.own[subject]:
                    lower[key].add(subject)
        self.seen_in_lower_case = set(lower)
        common = {key for key, people in lower.items() if len(people) >= _COMMON}
        self.ordinary = ordinary_words() | (common - listed_names() - self.roster)

    def hide(self, every_entity: bool = False) -> None:
        for comment, subject in self.rows:
            comment.hidden = {i for i in range(len(comment.keys)) if self._is_name(comment, i, subject)}
        self._ask_finder(every_entity)
        for comment, subject in self.rows:
            self._extend(comment, subject)
        self._spread()
        for comment, _ in self.rows:
            comment.hidden = {i for i in comment.hidden if comment.keys[i] not in self.keep}

    def _is_name(self, comment: Comment, i: int, subject: Hashable) -> bool:
        key = comment.keys[i]
        if key in self.own[subject]:
            return self._own_name(comment, i)
        if comment.after_title(i) and self._titled_name(comment, i):
            return True
        if key in EPONYMS:
            return (key in self.roster or comment.key(i + 1) in _VERBS) and self._written_as_name(comment, i)
        if key in self.ordinary:
            known = key in self.roster or (key in NAME_WORDS and comment.acts(i))
            return known and self._written_as_name(comment, i)
        if key in self.roster or key in listed_names():
            return True
        stem = key.rstrip("0123456789").removesuffix("s")  # "Velmiras notes", "velmira2"
        return stem in self.roster and stem not in self.ordinary

    def _own_name(self, comment: Comment, i: int) -> bool:
        key = comment.keys[i]
        if comment.clinical_use(i) or (key in CLINICAL and comment.shouted(i) and not comment.acts(i)):
            return False
        if key not in self.ordinary or comment.capital(i) or comment.after_title(i):
            return True
        return comment.acts(i) and (key not in FUNCTION_WORDS or comment.opens_sentence(i))

    def _written_as_name(self, comment: Comment, i: int) -> bool:
        if not comment.capital(i) or comment.clinical_use(i) or (comment.shouted(i) and not comment.acts(i)):
            return False
        return comment.acts(i) or not comment.opens_sentence(i) or comment.key(i + 1) == "will"

    def _titled_name(self, comment: Comment, i: int) -> bool:
        key = comment.keys[i]
        if key in _TITLES or key.isdigit():
            return False
        if len(key) == 1:
            return key not in ("i", "a") or comment.gap(i + 1).startswith(".")
        if comment.key(i - 1) in ("dr", "drs", "mx"):
            plain = key in FUNCTION_WORDS or (key in self.ordinary and key not in NAME_WORDS)
            return not plain or (comment.capital(i) and not comment.shouted(i) and key not in ("they", "the"))
        if key in self.ordinary:
            return key in NAME_WORDS and comment.capital(i) and comment.gap(i) == " "
        return comment.key(i - 1) != "miss" and (comment.capital(i) or comment.acts(i))

    def _unknown(self, comment: Comment, i: int) -> bool:
        key = comment.keys[i]
        return len(key) > 1 and key not in self.ordinary and key not in EPONYMS and not key[0].isdigit()

    def _ask_finder(self, every_entity: bool) -> None:
        """The finder reads only sentences with a capitalised word that nothing else has explained."""
        asked = []
        for comment, _ in self.rows:
            doubts = [
                comment.spans[i][0]
                for i in range(len(comment.keys))
                if i not in comment.hidden and comment.capital(i) and self._unknown(comment, i)
            ]
            for sentence in _SENTENCE.finditer(comment.text) if doubts or every_entity else ():
                if every_entity or any(sentence.start() <= at < sentence.end() for at in doubts):
                    asked.append((comment, sentence))
        found = finders.find([sentence[0] for _, sentence in asked], every_entity=every_entity)
        for spans, (comment, sentence) in zip(progress(found, "Masking names", len(asked)), asked, strict=True):
            for start, end in spans:
                words = comment.within(sentence.start() + start, sentence.start() + end)
                comment.hidden.update(i for i in words if every_entity or self._unknown(comment, i))

    def _extend(self, comment: Comment, subject: Hashable) -> None:
        """Add the rest of a full name, and capitalised words that recur for this person and nobody else."""
        for i, key in enumerate(comment.keys):
            if not comment.capital(i):
                other_part = key in self.own[subject] and key not in (comment.key(i - 1), comment.key(i + 1))
                if comment.beside_name(i) and other_part and key not in FUNCTION_WORDS:
                    comment.hidden.add(i)
            elif self._unknown(comment, i):
                uses = self.capitalised[key]
                telling = uses[subject] > 1 or (comment.acts(i) and len(self.rows) >= _LARGE_FILE)
                personal = len(uses) == 1 and telling and key not in self.seen_in_lower_case
                if comment.beside_name(i) or (personal and not comment.shouted(i)):
                    comment.hidden.add(i)
            elif comment.beside_name(i) and (key in NAME_WORDS or key in EPONYMS) and self._written_as_name(comment, i):
                comment.hidden.add(i)

    def _spread(self) -> None:
        found: dict[Hashable, set[str]] = defaultdict(set)
        for comment, subject in self.rows:
            found[subject].update(comment.keys[i] for i in comment.hidden if comment.keys[i][0].isalpha())
        for comment, subject in self.rows:
            for i, key in enumerate(comment.keys):
                if key in found[subject] and len(key) > 1 and not comment.clinical_use(i):
                    if key not in self.ordinary or (key in NAME_WORDS and self._written_as_name(comment, i)):
                        comment.hidden.add(i)
                elif key.endswith("s") and key[:-1] in found[subject] and self._unknown(comment, i):
                    comment.hidden.add(i)
