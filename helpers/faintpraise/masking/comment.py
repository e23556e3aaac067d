"""A comment as a chain of words, some of which are marked to be hidden."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from operator import itemgetter

from faintpraise.masking import lexicon
from faintpraise.masking.vocabulary import Kind, kind

WORD = re.compile(r"([^\W_]+)")
JOINERS = (" ", "-", "'")
_OPENING = re.compile(r'[.!?:;"“(•*]| -|—')
_LONGEST_PHRASE = 3


@lru_cache(maxsize=200_000)
def _looked_up(text: str) -> tuple[str, str, Kind, str, bool]:
    """The text is among these so that a large file holds each spelling once."""
    key = lexicon.fold(text)
    return (
        (text, key, kind(key), lexicon.tag(key), text[0].isupper())
        if key
        else ("", "", Kind.WORD, "", False)
    )


@dataclass(slots=True, eq=False, repr=False, init=False)
class Word:
    """`text` is the word as written, and `key` folded. `gap` stands before it, and `tail` after it.

    `previous` and `next` are its neighbours, and `before` and `after` the same unless punctuation comes between. Where
    there is none, they are NOTHING, whose key is empty. Both ends of a comment count as a gap with a full stop.
    """

    text: str
    key: str
    kind: Kind
    tag: str
    capital: bool
    gap: str
    tail: str
    previous: "Word"
    next: "Word"
    before: "Word"
    after: "Word"
    hidden: bool
    is_initial: bool

    def __init__(self, text: str, tail: str, nothing: "Word | None" = None) -> None:
        self.text, self.key, self.kind, self.tag, self.capital = _looked_up(text)
        self.gap, self.tail = ".", tail
        self.previous = self.next = self.before = self.after = nothing or self
        self.hidden = self.is_initial = False

    @property
    def opens_sentence(self) -> bool:
        return bool(_OPENING.search(self.gap))

    def run(self, count: int) -> list["Word"]:
        """This word and those that follow it, up to `count` in all."""
        return [self, *self.next.run(count - 1)] if count and self.key else []

    def phrase(self, phrases: Container[str]) -> list["Word"]:
        """The words of the longest of these phrases that starts here, if any."""
        words = self.run(_LONGEST_PHRASE)
        while words:
            if " ".join(word.key for word in words) in phrases and all(
                word.gap in " -'–" for word in words[1:]
            ):
                break
            words.pop()
        return words


NOTHING = Word("", "")


def hide(words: Iterable[Word]) -> None:
    for word in words:
        word.hidden = True


class Comment:
    """`text` is on one line, and `later_lines` holds those that followed a line break where it was typed."""

    def __init__(self, text: str, later_lines: list[str]) -> None:
        self.text, self.later_lines = text, later_lines
        self.opening, *parts = WORD.split(text)
        self.words = [
            Word(word, tail, NOTHING) for word, tail in zip(parts[::2], parts[1::2], strict=True)
        ]
        for first, second in pairwise(self.words):
            first.next, second.previous, second.gap = second, first, first.tail
            if first.tail == " ":
                first.after, second.before = second, first

    @cached_property
    def _spans(self) -> list[tuple[int, int]]:
        return [match.span() for match in WORD.finditer(self.text)]

    def within(self, start: int, end: int) -> list[Word]:
        """The words that overlap a span of characters."""
        first = bisect_right(self._spans, start, key=itemgetter(1))
        return self.words[first : bisect_left(self._spans, end, key=itemgetter(0))]

    def render(self) -> str:
        return self.opening + "".join(
            _as_x(word) if word.hidden else word.text + word.tail for word in self.words
        )


def comments_of(texts: list[str], later_lines: Iterable[list[str]]) -> list[Comment]:
    """Spellings outlive the comments. Looked up among the words, they would keep all that memory from being freed."""
    for spelling in {spelling for text in texts for spelling in WORD.findall(text)}:
        _looked_up(spelling)
    return list(map(Comment, texts, later_lines))


def _as_x(word: Word) -> str:
    """An initial's full stop goes too, unless it ends the sentence."""
    ends_sentence = word.next is NOTHING or (
        word.tail == ". " and word.next.capital and not word.next.hidden
    )
    if word.is_initial and word.tail.startswith(".") and not ends_sentence:
        return "x" + (word.tail[1:] or " ")
    return "x" + word.tail
