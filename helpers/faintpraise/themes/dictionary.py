"""A dictionary of themes, and matching it against comments."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

Pattern = tuple[str, ...]

_WORD = r"[^\W_]+(?:'[^\W_]+)*"
_ENTRY = re.compile(rf"{_WORD}\*?(?:(?:\s+|\s*[/&]\s*){_WORD}\*?)*")
_ENTRY_TOKEN = re.compile(rf"{_WORD}\*?|\S")
# A punctuation mark is a token too, so no phrase runs across one.
_TEXT_TOKEN = re.compile(rf"{_WORD}|\S")
_HYPHEN = re.compile(r"[-‐–](?<=[\w*].)(?=\s?\w)")
_APOSTROPHE = re.compile("[‘’ʼ]")


@dataclass
class Dictionary:
    """Themes and their entries. An entry is a word or phrase, and a word that ends in * matches any ending.

    Where `exclusive`, a word counts for one entry alone, as in LIWC. Otherwise every entry matches on its own, which
    suits separate lists. `listed` holds the line and text of each entry that came from a file, and `skipped` the lines
    that could not be used. No entry matches within one of the `idioms`.
    """

    themes: list[str]
    origin: str
    skipped: list[int] = field(default_factory=list)
    exclusive: bool = False
    idioms: re.Pattern[str] | None = field(default=None, repr=False)
    listed: list[tuple[int, str]] = field(default_factory=list, repr=False)
    withheld: int = 0  # How many themes have lost their names.
    _by_first_word: dict[str, dict[Pattern, set[str]]] = field(
        default_factory=lambda: defaultdict(dict), repr=False
    )
    _starts: dict[str, list[tuple[Pattern, set[str]]]] = field(default_factory=dict, repr=False)
    _longest_word: int = field(default=0, repr=False)

    def add(self, entry: str, themes: Iterable[str]) -> bool:
        """Add an entry. False where it cannot be matched: it is not words joined by spaces, hyphens, / or &."""
        entry = _plain(entry).strip()
        if not _ENTRY.fullmatch(entry):
            return False
        pattern = tuple(_ENTRY_TOKEN.findall(entry))
        self._by_first_word[pattern[0]].setdefault(pattern, set()).update(themes)
        self._longest_word = max(self._longest_word, len(pattern[0]))
        self._starts.clear()
        return True

    def withhold(self, names: list[str]) -> None:
        """Call these themes "withheld theme 1", and so on."""
        shown = {name: f"withheld theme {number}" for number, name in enumerate(names, 1)}
        self.themes, self.withheld = [shown.get(name, name) for name in self.themes], len(names)
        for entries in self._by_first_word.values():
            for pattern, themes in entries.items():
                entries[pattern] = {shown.get(name, name) for name in themes}
        self._starts.clear()

    def matches(self, text: str) -> Iterator[tuple[str, str]]:
        """Each (theme, matched words) in a text. Hyphens count as spaces, and a possessive matches its noun."""
        if self.idioms:
            text = self.idioms.sub("x", text.lower())
        tokens = _TEXT_TOKEN.findall(_plain(text))
        taken_until = 0
        for at, token in enumerate(tokens):
            for pattern, themes in self._starting_with(token) if at >= taken_until else ():
                words = tokens[at : at + len(pattern)]
                if len(words) == len(pattern) and all(map(_same, pattern[1:], words[1:])):
                    yield from ((theme, " ".join(words)) for theme in themes)
                    if self.exclusive:
                        taken_until = at + len(pattern)
                        break

    def _starting_with(self, token: str) -> list[tuple[Pattern, set[str]]]:
        """The entries whose first word fits a token, in order of precedence."""
        if token not in self._starts:
            stems = [token[:end] + "*" for end in range(1, min(len(token), self._longest_word) + 1)]
            keys = {token, token.removesuffix("'s"), *stems}
            entries = [entry for key in keys for entry in self._by_first_word.get(key, {}).items()]
            self._starts[token] = sorted(entries, key=lambda entry: _precedence(entry[0]))
        return self._starts[token]


def _plain(text: str) -> str:
    """Entries and comments get one spelling: lower case, composed accents, one apostrophe, and spaces for hyphens."""
    text = unicodedata.normalize("NFKC", text).lower()
    return _HYPHEN.sub(" ", _APOSTROPHE.sub("'", text))


def _precedence(pattern: Pattern) -> tuple[int, bool, int, Pattern]:
    """The most words first, then literal before wildcard, then the most letters."""
    written = "".join(pattern)
    return -len(pattern), "*" in written, -len(written.replace("*", "")), pattern


def _same(wanted: str, token: str) -> bool:
    return (
        token.startswith(wanted[:-1])
        if wanted.endswith("*")
        else wanted in (token, token.removesuffix("'s"))
    )
