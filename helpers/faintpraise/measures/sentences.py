"""Cut a comment into sentences, in the same way whether it is raw or masked."""

import re
from itertools import pairwise

from faintpraise.masking import tidy
from faintpraise.masking.gender import neutralise
from faintpraise.reading.values import is_placeholder

# Masked text has no capitals, so none are relied on. Writers also leave out the space after a full stop.
_END = re.compile(
    r"""(?<![.!?])[.!?]+["')]*(?:\s|(?=[a-z]{2}))
      | ;\s
      | \s(?=[-•*]\s?[a-z])   # before a bullet
    """,
    re.VERBOSE,
)
_ABBREVIATION = re.compile(
    r"""\b(?:dr|prof|st|vs|e\.g|i\.e|eg|ie|cf|figs?|approx|incl|no(?=\.\ ?\d))\.
      | \b(?:(?:[a-z]|ph|ed)(?:\.(?:[a-z]|sc|ed|phil))+|et\ al|etc|pts?|dept|inc|jr|yrs?|hrs?|mins?)\b
        (?:\.(?!\ ?(?:they|x|i|we|you|it|the|this|there|an?|good|great|very)\b))?  # Unless a sentence seems to begin.
    """,
    re.VERBOSE,
)
_WORD = re.compile(r"[^\W\d_]{2}")
_PIECE = re.compile(r"\w+(?:'\w+)*|\S")
_LONGEST = 50  # Words and punctuation marks. A longer run is cut into equal parts.


def plain(text: str) -> str:
    """The text in lower case, with pronouns, titles and gendered nouns made neutral as masking makes them."""
    return neutralise(tidy(text)).lower()


def has_words(text: str) -> bool:
    return bool(_WORD.search(text))


def split(comment: str) -> list[str]:
    """A comment's plain sentences. A stretch without words joins its neighbour, and "see above" is dropped."""
    text = plain(comment)
    undotted = _ABBREVIATION.sub(lambda found: found[0].replace(".", "_"), text)
    ends = [0, *(found.end() for found in _END.finditer(undotted)), len(text)]
    starts = [start for start, end in pairwise(ends) if has_words(text[start:end])]
    if not starts:
        return []
    whole = [text[start:end] for start, end in pairwise([0, *starts[1:], len(text)])]
    return [
        part for sentence in whole if not is_placeholder(sentence) for part in _shorten(sentence)
    ]


def _shorten(sentence: str) -> list[str]:
    pieces = [found.start() for found in _PIECE.finditer(sentence)]
    parts = -(-len(pieces) // _LONGEST)
    cuts = [pieces[len(pieces) * part // parts] for part in range(parts)]
    return [sentence[start:end].strip() for start, end in pairwise([*cuts, len(sentence)])]
