"""Take a person's name apart: "Dr. Arkwell, Alma J.; MD2026" is alma, j and arkwell, of a class."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property, lru_cache

from anyascii import anyascii

from faintpraise.text.wordlists import sections

_LISTS = {name: set(words) for name, words in sections("reading/name_parts.txt").items()}
_SEXES = {title: sex for sex in ("male", "female") for title in _LISTS[f"{sex} titles"]}
_TITLES = _LISTS["titles"] | set(_SEXES)
_GENERATIONS = {"jnr": "jr", "snr": "sr", "2nd": "ii", "3rd": "iii", "4th": "iv"}

_PUNCTUATION = str.maketrans(
    dict.fromkeys("‐‑‒–—−", "-")
    | dict.fromkeys("_・·", " ")
    | dict.fromkeys(";،、", ",")
    | dict.fromkeys("“”", '"')
    | dict.fromkeys("'’‘ʼʻ`´\u00ad\u200b\u200c\u200d\u200e\u200f\ufeff", "")
)
_WRITTEN_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa", "đ": "dj"})
# Greek's accents, and the vowel points of Hebrew and Arabic. Other scripts' marks make letters.
_OPTIONAL_MARKS = re.compile("[\u0301\u0308\u05b0-\u05c7\u064b-\u0652]")
_ASIDE = re.compile(r'\([^()]*\)|\[[^\[\]]*\]|<[^<>]*>|"[^"]*"')
_YEAR_OF_TRAINING = re.compile(r"(?i)\b(?:pgy|ms)[- ]?\d\b")  # It changes, and the person stays.
_CLASS = re.compile(r"(?i)\b(?:md|do|phd|class of) ?(\d{4})\b")
_DOTTED = re.compile(r"\b(?:[A-Za-z]{1,5}\.){1,3}[A-Za-z]\b\.?")
_LONGEST = 150
_MOST_WORDS = 8

Words = tuple[str, ...]


@dataclass(frozen=True)
class Reading:
    """One way to read a name.

    Attributes:
        words: Given names first, in lower case. "anne-marie" is one word.
        surnames: How many of the last words may be surnames.
        turned: Whether it goes against the usual orders, "Alma Arkwell" and "Arkwell, Alma".
    """

    words: Words
    surnames: int
    turned: bool = False

    @cached_property
    def plain(self) -> list["Reading"]:
        """It with its accents dropped and then, if that differs, with them written out."""
        respelt = dict.fromkeys(zip(*map(spellings, self.words), strict=True))
        return [Reading(words, self.surnames, self.turned) for words in respelt]


@dataclass(frozen=True)
class Name:
    """A name, without its titles and degrees.

    Attributes:
        readings: The usual one, and then those in another order.
        traits: What tells namesakes apart: the "sex" of a title, a "class" such as MD2026, a
            "generation" such as Jr., and a "tag", which is a number or anything in brackets.
    """

    readings: tuple[Reading, ...]
    traits: dict[str, str]

    @property
    def words(self) -> Words:
        """The words of its usual reading."""
        return self.readings[0].words

    @cached_property
    def plain(self) -> list[Reading]:
        """Every reading, without accents."""
        return [plain for reading in self.readings for plain in reading.plain]

    @cached_property
    def word_sets(self) -> list[set[str]]:
        """Its words in each spelling without accents. With an initial or a hyphen, it has none."""
        if any(is_initial(word) or "-" in word for word in self.words):
            return []
        return [set(reading.words) for reading in self.readings[0].plain]


@lru_cache(100_000)
def parse(cell: str) -> Name | None:
    """Read a cell as a person's name.

    Args:
        cell: Such as "Arkwell, Alma J., MD".

    Returns:
        Its parts, or None for an id, such as "R1001", "Student 7", "A.B." or an e-mail address.
    """
    if len(cell) > _LONGEST:
        return None
    text = unicodedata.normalize("NFKC", cell.translate(_PUNCTUATION))
    traits = {"class": " ".join(_CLASS.findall(text))}
    text = _YEAR_OF_TRAINING.sub(" ", _CLASS.sub(" ", text))
    tags = [aside[1:-1] for aside in _ASIDE.findall(text)]
    text = _DOTTED.sub(_undotted, _ASIDE.sub(" ", text))

    parts = []
    numbers: list[str] = []
    for part in text.split(","):
        words = [word.strip("-") for word in re.split(r"[\s./]+", part) if word.strip("-")]
        numbers += filter(_is_number, words)
        parts.append([word for word in words if not _is_number(word)])
    traits["tag"] = " ".join(" ".join(tags + numbers).casefold().split())

    parts = _without_titles(_without_suffixes(parts, traits), traits)
    folded = [tuple(word.casefold() for word in part) for part in parts if part]
    every = sum(folded, ())
    if not all(map(_is_spelt_in_letters, every)) or all(map(is_initial, every)):
        return None
    if len(every) > _MOST_WORDS or (numbers and len(every) < 2):
        return None
    return Name(_readings(folded), {kind: value for kind, value in traits.items() if value})


def is_initial(word: str) -> bool:
    """Tell an initial from a word.

    Args:
        word: One of a name's words.

    Returns:
        True for "j", but not for "王", since a script without capitals has no initials.
    """
    return len(word) == 1 and word.upper() != word


@lru_cache(100_000)
def spellings(word: str) -> tuple[str, str]:
    """Write a word as a keyboard without accents would.

    Args:
        word: Such as "müller". One in another script stays in that script.

    Returns:
        It with its accents dropped, and with them written out: "muller" and "mueller".
    """
    if word.isascii():
        return word, word
    if "LATIN" in unicodedata.name(word[0], ""):
        written_out = word if is_initial(word) else word.translate(_WRITTEN_OUT)
        return anyascii(word).lower(), anyascii(written_out).lower()
    bare = _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFD", word))
    return (unicodedata.normalize("NFC", bare),) * 2


def _undotted(letters: re.Match[str]) -> str:
    """'Ph.D.' is one word, and 'J.A.' is two."""
    word = letters[0].replace(".", "")
    is_last = not letters.string[letters.end() :].partition(",")[0].strip()
    follows_a_name = len(re.findall(r"[^\s,]+", letters.string[: letters.start()])) > 1
    has_own_comma = letters.string[: letters.start()].rstrip().endswith(",")
    if word.lower() in _LISTS["degrees"] and (follows_a_name or len(word) > 2):
        return f"{word} "
    if word.lower() in _LISTS["short degrees"] and follows_a_name and has_own_comma and is_last:
        return word
    return letters[0]


def _is_number(word: str) -> bool:
    return any(map(str.isdigit, word)) and word.lower() not in _GENERATIONS


def _is_spelt_in_letters(word: str) -> bool:
    letters = word.replace("-", "")
    return letters.isalpha() or all(unicodedata.category(char)[0] in "LM" for char in letters)


def _without_suffixes(parts: list[list[str]], traits: dict[str, str]) -> list[list[str]]:
    """Take degrees and generations off the end of each part, while two words are left."""
    parts = [list(part) for part in parts]
    for place, part in reversed(list(enumerate(parts))):
        while part and sum(map(len, parts)) > 2 and (place or len(part) > 1):
            word = part[-1].lower()
            stands_alone = all(_is_degree(other) for other in part)
            if word in _LISTS["generations"]:
                traits["generation"] = _GENERATIONS.get(word, word)
            elif not (word in _LISTS["degrees"] or stands_alone):
                break
            part.pop()
    return parts


def _is_degree(word: str) -> bool:
    is_short_one = word.lower() in _LISTS["short degrees"] and word[:2].isupper()
    return is_short_one or word.lower() in _LISTS["degrees"]


def _without_titles(parts: list[list[str]], traits: dict[str, str]) -> list[list[str]]:
    """Take titles off the start of each part."""
    parts = [list(part) for part in parts]
    for part in parts:
        titles = _TITLES
        while part and part[0].lower() in titles and sum(map(len, parts)) > 1:
            title = part.pop(0).lower()
            if title in _SEXES:
                traits["sex"] = _SEXES[title]
            # "Dr. Nat Arkwell" keeps his name.
            if part and part[0].islower() and not part[-1].islower():
                titles = _TITLES | _LISTS["after a title"]
    return parts


def _readings(parts: list[Words]) -> tuple[Reading, ...]:
    first, rest = parts[0], sum(parts[1:], ())
    if rest:
        return Reading(rest + first, len(first)), Reading(first + rest, len(rest), turned=True)

    readings = [Reading(first, len(first) - 1)]
    for count in range(1, len(first)):
        surnames, given = first[:count], first[count:]
        # "Smith J A" has its surname first, and "John A Smith" has not.
        if not is_initial(given[0]) or all(map(is_initial, given)):
            readings.append(Reading(given + surnames, count, turned=True))
    return tuple(readings)
