"""A comment's rough tone: how well it says that the person did.

Working alone counts for it, and criticism, needing help and advice count against it. A list of
emotional words would not do, since clinical praise is full of pain and trauma. Other languages
have no examples to learn from, so there it counts listed words of praise and blame.
"""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from faintpraise import languages
from faintpraise.masking import tidy
from faintpraise.masking.inflection import neutral
from faintpraise.measures.examples import written
from faintpraise.measures.sentences import plain
from faintpraise.text import strings

_REACH_OF_A_DENIAL = 3  # Words.


def tone_of(scores: pd.DataFrame) -> pd.Series:
    """Work the tone out from the measures.

    Args:
        scores: A column for each built-in measure.

    Returns:
        A number for each row, which is higher where the comment sounds better.
    """
    against = scores["criticism"] + scores["needed_help"] + scores["suggestion"]
    return scores["independence"] - against


def rough_tone(texts: Iterable[str], language: str = languages.ENGLISH) -> np.ndarray:
    """Guess the tone from the words alone, in about a second and with no download.

    Args:
        texts: Comments, raw or masked.
        language: English, or one that has a file.

    Returns:
        A number for each, which is higher where the comment sounds better.
    """
    if language == languages.ENGLISH:
        return _word_model().predict(map(plain, texts))
    return np.array([_by_lists(text, languages.load(language)) for text in texts])


@cache
def _word_model() -> Any:
    """A ridge regression of the tone on the words of the measures' examples."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import Ridge
    from sklearn.pipeline import make_pipeline

    examples = written().dropna(subset=["criticism", "suggestion"], how="all").fillna(0)
    words = TfidfVectorizer(ngram_range=(1, 2), min_df=2, binary=True)
    return make_pipeline(words, Ridge()).fit(examples["sentence"], tone_of(examples))


def _by_lists(text: str, language: languages.Language) -> float:
    """From -1 to 1. Praise that is denied is blame, and blame that is denied is praise."""
    signs = []
    for clause in re.split(r"[.,;:!?]", neutral(tidy(text, english=False), language)):
        said = strings.words(clause)
        for at, word in enumerate(said):
            sign = (word in language.praise) - (word in language.blame)
            before = said[max(at - _REACH_OF_A_DENIAL, 0) : at]
            # In "no explica nada", one denial strengthens the other.
            is_denied = word not in language.denials and not language.denials.isdisjoint(before)
            signs.append(-sign if is_denied else sign)
    return sum(signs) / (np.count_nonzero(signs) + 1)
