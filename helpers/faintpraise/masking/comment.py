"""A comment as a row of words, some of which are marked to be hidden."""

import re
from bisect import bisect_left, bisect_right

from faintpraise.masking.lexicon import fold

WORD = re.compile(r"[^\W_]+")
_SPLIT = re.compile(f"({WORD.pattern})")
_OPENING = re.compile(r'[.!?:;"“(•*]| -|—')
JOINERS = (" ", "-", "'")


class Comment:
    """Word i is `words[i]` as written and `keys[i]` folded. Asking about a word beyond either end is safe."""

    def __init__(self, text: str) -> None:
        self.text = text
        parts = _SPLIT.split(text)
        self.gaps, self.words = parts[::2], parts[1::2]
        self.keys = list(map(fold, self.words))
        self.hidden: set[int] = set()
        self.initials: set[int] = set()

    def __len__(self) -> int:
        return len(self.keys)

    def key(self, i: int) -> str:
        return self.keys[i] if 0 <= i < len(self.keys) else ""

    def word(self, i: int) -> str:
        return self.words[i] if 0 <= i < len(self.words) else ""

    def gap(self, i: int) -> str:
        """What stands between word i and the one before it. Both ends of the comment count as a full stop."""
        return self.gaps[i] if 0 < i < len(self.words) else "."

    def before(self, i: int) -> str:
        """The word before, unless punctuation comes between."""
        return self.keys[i - 1] if self.gap(i) == " " else ""

    def after(self, i: int) -> str:
        """The word after, unless punctuation comes between."""
        return self.keys[i + 1] if self.gap(i + 1) == " " else ""

    def capital(self, i: int) -> bool:
        return self.word(i)[:1].isupper()

    def shouted(self, i: int) -> bool:
        return self.word(i).isupper()

    def opens_sentence(self, i: int) -> bool:
        return bool(_OPENING.search(self.gap(i)))

    def beside_name(self, i: int) -> bool:
        follows = i - 1 in self.hidden and self.gap(i) in JOINERS
        return follows or (i + 1 in self.hidden and self.gap(i + 1) in JOINERS)

    def render(self) -> str:
        """The text with each hidden word as "x". An initial's full stop goes too, unless it ends the sentence."""
        words, gaps = list(self.words), list(self.gaps)
        for i in self.hidden:
            words[i] = "x"
        for i in self.initials & self.hidden:
            ends_sentence = gaps[i + 1] == ". " and self.capital(i + 1) and i + 1 not in self.hidden
            if gaps[i + 1].startswith(".") and not ends_sentence and i + 1 < len(words):
                gaps[i + 1] = gaps[i + 1][1:] or " "
        return "".join(gap + word for gap, word in zip(gaps, [*words, ""], strict=True))


class Offsets:
    """Where a comment's words lie in its text."""

    def __init__(self, comment: Comment) -> None:
        spans = [match.span() for match in WORD.finditer(comment.text)]
        self.starts, self.ends = [start for start, _ in spans], [end for _, end in spans]

    def within(self, start: int, end: int) -> range:
        """The words that overlap a span of characters."""
        return range(bisect_right(self.ends, start), bisect_left(self.starts, end))
