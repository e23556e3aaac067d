"""A dictionary of themes, and matching it against comments."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from faintpraise.texts import words

Pattern = tuple[str, ...]


@dataclass
class Dictionary:
    """Themes and their entries. An entry is a word or phrase, and a word that ends in * matches any ending."""

    themes: list[str]
    origin: str
    skipped: list[int] = field(default_factory=list)
    _by_first_word: dict[str, dict[Pattern, set[str]]] = field(default_factory=lambda: defaultdict(dict), repr=False)
    _starts: dict[str, list[tuple[Pattern, set[str]]]] = field(default_factory=dict, repr=False)

    def add(self, entry: str, themes: Iterable[str]) -> bool:
        """Add an entry. False where it cannot be matched: it has no word, or a * that does not end one."""
        pattern: list[str] = []
        for part in entry.replace("-", " ").split():
            stem = part.removesuffix("*")
            if "*" in stem or not (found := words(stem)):
                return False
            pattern += [*found[:-1], found[-1] + part[len(stem) :]]
        if pattern:
            self._by_first_word[pattern[0]].setdefault(tuple(pattern), set()).update(themes)
            self._starts.clear()
        return bool(pattern)

    @property
    def empty(self) -> bool:
        return not self._by_first_word

    def matches(self, text: str) -> Iterator[tuple[str, str]]:
        """Each (theme, matched words) in a text. Hyphens count as spaces, and a possessive matches its noun."""
        tokens = words(text)
        for at, token in enumerate(tokens):
            for pattern, themes in self._starting_with(token):
                found = tokens[at : at + len(pattern)]
                if len(found) == len(pattern) and all(map(_same, pattern[1:], found[1:])):
                    yield from ((theme, " ".join(found)) for theme in themes)

    def _starting_with(self, token: str) -> list[tuple[Pattern, set[str]]]:
        if token not in self._starts:
            keys = {token, token.removesuffix("'s"), *(token[:end] + "*" for end in range(1, min(len(token), 60) + 1))}
            self._starts[token] = [one for key in keys for one in self._by_first_word.get(key, {}).items()]
        return self._starts[token]


def _same(wanted: str, token: str) -> bool:
    return token.startswith(wanted[:-1]) if wanted.endswith("*") else wanted in (token, token.removesuffix("'s"))
