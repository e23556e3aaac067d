"""A comment as a chain of words, some of which are marked to be hidden."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise, repeat

from faintpraise.masking import lexicon
from faintpraise.masking.lists import WORDS, fits
from faintpraise.masking.vocabulary import FUNCTION_WORDS, Kind, kind

WORD = re.compile(r"([^\W_]+)")
# What may stand between two words of one name.
JOINERS = (" ", "-", "'")
_LONGEST_PHRASE = 3
# A word is familiar when this many people's comments use it, in lower case, for a thing.
_FAMILIAR = 3


@lru_cache(maxsize=200_000)
def _looked_up(text: str) -> tuple[str, str, Kind, bool, bool]:
    """The text is among these so that a large file holds each spelling once."""
    key = lexicon.fold(text)
    return text, key, kind(key), kind(key) is Kind.WORD, text[:1].isupper()


@dataclass(slots=True, eq=False, repr=False, init=False)
class Word:
    """One word of a comment, with its neighbours.

    In "Thanks, Zoë did well", the word "Zoë" has the key "zoe", the gap ", " and the tail " ". Its
    `previous` is "Thanks", but nothing is `before` it, because of the comma. A missing neighbour
    is NOTHING, whose key is empty, so a rule can look any distance either way.

    Attributes:
        text: The word as written.
        key: The word without capitals or accents.
        kind: What the word lists make of it.
        is_plain: Whether they know it as a word, and not as a name.
        capital: Whether it starts with a capital.
        gap: What stands before it. Both ends of a comment count as a gap with a full stop.
        tail: What stands after it.
        previous: The word before.
        next: The word after.
        before: The word before, if only a space comes between.
        after: The word after, if only a space comes between.
        everyday_uses: How many people's comments use it, in lower case, for a thing.
        hidden: Whether it will become "x".
        is_initial: Whether its full stop is part of the name, as in "K. Mott".
    """

    text: str
    key: str
    kind: Kind
    is_plain: bool
    capital: bool
    gap: str
    tail: str
    previous: "Word"
    next: "Word"
    before: "Word"
    after: "Word"
    everyday_uses: int
    hidden: bool
    is_initial: bool

    def __init__(self, text: str, tail: str, nothing: "Word | None" = None) -> None:
        self.text, self.key, self.kind, self.is_plain, self.capital = _looked_up(text)
        self.gap = "."
        self.tail = tail
        self.previous = self.next = self.before = self.after = nothing or self
        self.everyday_uses = 0
        self.hidden = self.is_initial = False

    @property
    def length(self) -> int:
        """The number of letters and digits."""
        return len(self.key)

    @property
    def titled(self) -> bool:
        """Whether it is written as "Grace" is, and not as "grace" or "GRACE"."""
        return self.text.istitle()

    @property
    def shouted(self) -> bool:
        """Whether it is all in capitals."""
        return self.text.isupper()

    @property
    def lemma(self) -> str | None:
        """Its dictionary form, if the dictionary has it."""
        return lexicon.lemma(self.key)

    @property
    def tag(self) -> str:
        """Its usual part of speech, which is empty if it has none."""
        return lexicon.tag(self.key)

    @property
    def is_grammar(self) -> bool:
        """Whether it is a function word, such as "the" or "will"."""
        return self.key in FUNCTION_WORDS

    @property
    def is_person(self) -> bool:
        """Whether it is a noun for a person: "resident", "children", "PGY2"."""
        return self.key.rstrip("0123456789") in WORDS["people"] or self.lemma in WORDS["people"]

    @property
    def is_familiar(self) -> bool:
        """Whether the file uses it so widely for a thing that it is a term of the trade."""
        return self.everyday_uses >= _FAMILIAR

    @property
    def opens_sentence(self) -> bool:
        """Whether it starts a sentence, a quotation, a bracket or an item of a list."""
        return bool(re.search(r'[.!?:;"“(•*]| -|—', self.gap))

    def matches(self, pattern: str) -> bool:
        """Test this word.

        Args:
            pattern: As in `lists.py`, such as "will|may".

        Returns:
            Whether the word fits.
        """
        return fits(self.key, pattern)

    def follows(self, pattern: str) -> bool:
        """Test the word before.

        Args:
            pattern: As in `lists.py`, such as "{determiners}|JJ".

        Returns:
            Whether that word fits, and only a space comes between.
        """
        return fits(self.before.key, pattern)

    def precedes(self, pattern: str) -> bool:
        """Test the word after.

        Args:
            pattern: As in `lists.py`, such as "and|or".

        Returns:
            Whether that word fits, and only a space comes between.
        """
        return fits(self.after.key, pattern)

    def comes_after(self, phrases: Container[str]) -> bool:
        """Look for a phrase that leads up to this word, as "thank you" does in "thank you, Kara".

        Args:
            phrases: Each has one word or two.

        Returns:
            Whether one ends just before this word, whatever the punctuation.
        """
        last = self.previous
        return last.key in phrases or f"{last.previous.key} {last.key}" in phrases

    def run(self, count: int) -> list["Word"]:
        """Read on from here.

        Args:
            count: The most words to take.

        Returns:
            This word and those that follow it, whatever the punctuation.
        """
        return [self, *self.next.run(count - 1)] if count and self.key else []

    def phrase(self, phrases: Container[str]) -> list["Word"]:
        """Look for a phrase that starts here.

        Args:
            phrases: Each has up to three words, with a space for any hyphen or apostrophe.

        Returns:
            The words of the longest one that starts here, or none.
        """
        words = self.run(_LONGEST_PHRASE)
        while words:
            if spelt(words) in phrases and all(word.gap in " -'–" for word in words[1:]):
                break
            words.pop()
        return words


NOTHING = Word("", "")


def keys_of(text: str) -> list[str]:
    """Split a name or a line as a comment is split.

    Args:
        text: Such as "Zoë O'Neill".

    Returns:
        Its words without capitals or accents: "zoe", "o" and "neill".
    """
    return list(map(lexicon.fold, WORD.findall(text)))


def spelt(words: Iterable[Word]) -> str:
    """Write some words as a list would hold them.

    Args:
        words: Those of "Middle-Eastern", say.

    Returns:
        Their keys with spaces between: "middle eastern".
    """
    return " ".join(word.key for word in words)


def hide(words: Iterable[Word]) -> None:
    """Mark words to become "x".

    Args:
        words: They keep their text, so later rules can still read them.
    """
    for word in words:
        word.hidden = True


class Comment:
    """A comment, split into words.

    Attributes:
        text: The comment on one line.
        typed: The comment as it was typed, with its line breaks.
        opening: Whatever stands before the first word.
        words: Its words, each linked to its neighbours.
    """

    def __init__(self, text: str, typed: str) -> None:
        self.text = text
        self.typed = typed
        self.opening, *parts = WORD.split(text)
        self.words = list(map(Word, parts[::2], parts[1::2], repeat(NOTHING)))

        for first, second in pairwise(self.words):
            first.next = second
            second.previous = first
            second.gap = first.tail
            if first.tail == " ":
                first.after = second
                second.before = first

    @cached_property
    def _matches(self) -> list[re.Match[str]]:
        return list(WORD.finditer(self.text))

    def within(self, start: int, end: int) -> list[Word]:
        """Find the words at a place in `text`.

        Args:
            start: The first character of the span.
            end: The character after its last.

        Returns:
            The words that overlap the span.
        """
        first = bisect_right(self._matches, start, key=re.Match.end)
        last = bisect_left(self._matches, end, key=re.Match.start)
        return self.words[first:last]

    def render(self) -> str:
        """The comment in lower case, with an "x" for each hidden word."""
        return self.as_typed().lower()

    def as_typed(self) -> str:
        """The same with its capitals."""
        written = [_as_x(word) if word.hidden else word.text + word.tail for word in self.words]
        return self.opening + "".join(written)


def comments_of(texts: list[str], typed: Iterable[str]) -> list[Comment]:
    """Split a file's comments into words.

    Args:
        texts: The comments, each on one line.
        typed: The same comments, as they were typed.

    Returns:
        A Comment for each, with nothing hidden yet.
    """
    # Spellings outlive the comments. Looked up among the words, they would keep that memory from
    # being freed: 220 MB for 38,000 comments.
    for spelling in {spelling for text in texts for spelling in WORD.findall(text)}:
        _looked_up(spelling)
    return list(map(Comment, texts, typed))


def _as_x(word: Word) -> str:
    """An initial's full stop goes too, unless it ends the sentence."""
    before_a_sentence = word.tail == ". " and word.next.capital and not word.next.hidden
    if word.is_initial and word.tail.startswith(".") and word.next.key and not before_a_sentence:
        return "x" + (word.tail[1:] or " ")
    return "x" + word.tail
