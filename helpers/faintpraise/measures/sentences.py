"""Cut a comment into sentences, in the same way whether it is raw or masked."""

import re
from functools import lru_cache
from itertools import pairwise
from math import ceil

from faintpraise.masking import tidy
from faintpraise.masking.gender import neutralise
from faintpraise.reading.values import is_placeholder

# Masked text has no capitals, so none are relied on. Writers also leave out the space after a full
# stop.
_END = re.compile(
    r"""(?x)
        (?<![.!?])[.!?]+["')]*(?:\s|(?=[a-z]{2}))
      | ;\s
      | \s(?=[-•*]\s?[a-z])   # before a bullet
    """
)
_ABBREVIATION = re.compile(
    r"""(?x)
        # These never end a sentence.
        \b(?:dr|prof|st|vs|e\.g|i\.e|eg|ie|cf|figs?|approx|incl|no(?=\.\ ?\d))\.
        # These do, where another seems to begin.
      | \b(?:(?:[a-z]|ph|ed)(?:\.(?:[a-z]|sc|ed|phil))+
            |et\ al|etc|pts?|dept|inc|jr|yrs?|hrs?|mins?)\b
        (?:\.(?!\ ?(?:they|x|i|we|you|it|the|this|there|an?|good|great|very)\b))?
    """
)
_WORD = re.compile(r"[^\W\d_]{2}")
_PIECE = re.compile(r"\w+(?:'\w+)*|\S")
_LONGEST = 50  # Words and punctuation marks. A longer run is cut into equal parts.


# Several steps of a run cut the same comments, and this is most of that work.
@lru_cache(maxsize=50_000)
def plain(text: str, *, english: bool = True) -> str:
    """Bring a text into the form that the measures were taught on.

    Args:
        text: A comment or a sentence, raw or masked.
        english: If not, it is only tidied: Spanish "son" and German "man" are no gendered nouns.

    Returns:
        It in lower case, with pronouns, titles and gendered nouns made neutral as masking does.
    """
    text = tidy(text, english=english)
    return (neutralise(text) if english else text).lower()


def has_words(text: str) -> bool:
    """Whether a text says anything, as "10/10" and ":)" do not.

    Args:
        text: Any text.

    Returns:
        True if it has two letters in a row.
    """
    return bool(_WORD.search(text))


def split(comment: str, *, english: bool = True) -> list[str]:
    """Cut a comment into sentences.

    Args:
        comment: The comment, raw or masked.
        english: As in `plain`.

    Returns:
        Its `plain` sentences. A stretch without words joins its neighbour, and "see above" is
        dropped.
    """
    text = plain(comment, english=english)
    undotted = _ABBREVIATION.sub(lambda found: found[0].replace(".", "_"), text)
    ends = [found.end() for found in _END.finditer(undotted)]
    stretches = pairwise([0, *ends, len(text)])
    starts = [start for start, end in stretches if has_words(text[start:end])]
    if not starts:
        return []

    sentences = []
    for sentence in _cut(text, starts[1:]):
        if not is_placeholder(sentence):
            sentences += _shorten(sentence)
    return sentences


def _shorten(sentence: str) -> list[str]:
    pieces = [found.start() for found in _PIECE.finditer(sentence)]
    parts = ceil(len(pieces) / _LONGEST)
    cuts = [pieces[len(pieces) * part // parts] for part in range(1, parts)]
    return [part.strip() for part in _cut(sentence, cuts)]


def _cut(text: str, places: list[int]) -> list[str]:
    return [text[start:end] for start, end in pairwise([0, *places, None])]
