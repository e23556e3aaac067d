"""A dictionary of themes, and matching it against comments."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate

# An entry's words, such as ("hard", "work*").
Pattern = tuple[str, ...]

_WORD = r"[^\W_]+(?:'[^\W_]+)*"
_ENTRY = rf"{_WORD}\*?(?:(?:\s+|\s*[/&]\s*){_WORD}\*?)*"


class Dictionary:
    """Themes and their entries. An entry is a word or phrase, and a final * matches any ending.

    Attributes:
        themes: Their names, in the order in which they are shown.
        origin: Where the lists come from, in words for the report.
        exclusive: Whether a word counts for one entry alone, as in LIWC. Otherwise every entry
            matches on its own, which suits separate lists.
        idioms: A regular expression for the phrases within which no entry matches, or "".
        listed: The line and the text of each entry that came from a file.
        skipped: The lines of that file that could not be used.
        withheld: What is shown in place of each theme's name that may be a person's.
    """

    def __init__(
        self, themes: Iterable[str], origin: str, exclusive: bool = False, idioms: str = ""
    ) -> None:
        self.themes = list(dict.fromkeys(themes))
        self.origin = origin
        self.exclusive = exclusive
        self.idioms = idioms
        self.listed: list[tuple[int, str]] = []
        self.skipped: list[int] = []
        self.withheld: dict[str, str] = {}
        self._themes_of: dict[Pattern, set[str]] = defaultdict(set)
        self._by_first_word: dict[str, set[Pattern]] = defaultdict(set)
        self._longest_word = 0
        # What `_starting_with` has found for each token so far.
        self._starts: dict[str, list[Pattern]] = {}

    def add(self, entry: str, themes: Iterable[str]) -> bool:
        """Add an entry, if it can be matched.

        Args:
            entry: Words joined by spaces, hyphens, / or &, each with or without a final *.
            themes: Those that the entry counts for.

        Returns:
            False if the entry has any other form, and so was left out.
        """
        entry = _plain(entry).strip()
        if not re.fullmatch(_ENTRY, entry):
            return False

        pattern = tuple(re.findall(rf"{_WORD}\*?|\S", entry))
        self._themes_of[pattern].update(themes)
        self._by_first_word[pattern[0]].add(pattern)
        self._longest_word = max(self._longest_word, len(pattern[0]))
        self._starts.clear()
        return True

    def reworded(self, spellings: Callable[[str], list[str]]) -> "Dictionary":
        """Write each entry in other ways.

        Args:
            spellings: From an entry to those that take its place, which may be none.

        Returns:
            A new dictionary of the same themes.
        """
        new = Dictionary(self.themes, self.origin, self.exclusive, self.idioms)
        new.listed, new.skipped, new.withheld = self.listed, self.skipped, self.withheld
        for pattern, themes in self._themes_of.items():
            for entry in spellings(" ".join(pattern)):
                new.add(entry, themes)
        return new

    def withhold(self, names: list[str]) -> None:
        """Call some themes "withheld theme 1", and so on.

        Args:
            names: The themes whose names may be people's, in the order to number them.
        """
        for number, name in enumerate(names, 1):
            self.withheld[name] = f"withheld theme {number}"
        self.themes = [self.withheld.get(name, name) for name in self.themes]

    def matches(self, text: str) -> Iterator[tuple[str, str]]:
        """Look for the entries in a text. A hyphen is a space, and a possessive matches its noun.

        Args:
            text: One comment, masked or not.

        Yields:
            A theme and the words that matched it, in the order of the text.
        """
        for theme, words, _ in self._placed(text):
            yield theme, " ".join(words)

    def counts(self, text: str) -> Counter[str]:
        """Count each theme's matches. Those that overlap, as in "hard work ethic", count once.

        Args:
            text: One comment, masked or not.

        Returns:
            The number for each theme.
        """
        counts: Counter[str] = Counter()
        counted_until: dict[str, int] = {}
        for theme, words, at in self._placed(text):
            if at >= counted_until.get(theme, 0):
                counts[theme] += 1
                counted_until[theme] = at + len(words)
        return counts

    def _placed(self, text: str) -> Iterator[tuple[str, list[str], int]]:
        """Each match's theme, its words, and the place of the first."""
        if self.idioms:
            text = re.sub(self.idioms, "x", text.lower())
        # A punctuation mark is a token too, so no phrase runs across one.
        tokens = re.findall(rf"{_WORD}|\S", _plain(text))

        taken_until = 0
        for at, token in enumerate(tokens):
            for pattern in self._starting_with(token):
                end = at + len(pattern)
                words = tokens[at:end]
                if taken_until <= at and end <= len(tokens) and all(map(_same, pattern, words)):
                    for theme in self._themes_of[pattern]:
                        yield self.withheld.get(theme, theme), words, at
                    if self.exclusive:
                        taken_until = end

    def _starting_with(self, token: str) -> list[Pattern]:
        """The entries whose first word fits a token, in order of precedence."""
        if token not in self._starts:
            stems = [stem + "*" for stem in accumulate(token[: self._longest_word])]
            patterns: set[Pattern] = set()
            for first_word in [token, token.removesuffix("'s"), *stems]:
                patterns.update(self._by_first_word.get(first_word, ()))
            self._starts[token] = sorted(patterns, key=_precedence)
        return self._starts[token]


def _plain(text: str) -> str:
    """One spelling for entries and comments: lower case, one apostrophe, and spaces for hyphens."""
    text = unicodedata.normalize("NFKC", text).lower()
    text = re.sub("[‘’ʼ]", "'", text)
    return re.sub(r"[-‐–](?<=[\w*].)(?=\s?\w)", " ", text)


def _precedence(pattern: Pattern) -> tuple[int, bool, int, Pattern]:
    """The most words first, then literal before wildcard, then the most letters."""
    written = "".join(pattern)
    return -len(pattern), "*" in written, -len(written.replace("*", "")), pattern


def _same(wanted: str, token: str) -> bool:
    if wanted.endswith("*"):
        return token.startswith(wanted[:-1])
    return wanted in (token, token.removesuffix("'s"))
