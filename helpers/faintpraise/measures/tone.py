"""A comment's rough tone: how well it says that the person did.

Working alone counts for it, and criticism, needing help and advice count against it. A list of
emotional words would not do, since clinical praise is full of pain and trauma.
"""

from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from faintpraise.measures.examples import written
from faintpraise.measures.sentences import plain


def tone_of(scores: pd.DataFrame) -> pd.Series:
    """Work the tone out from the measures.

    Args:
        scores: A column for each built-in measure.

    Returns:
        A number for each row, which is higher where the comment sounds better.
    """
    against = scores["criticism"] + scores["needed_help"] + scores["suggestion"]
    return scores["independence"] - against


def rough_tone(texts: Iterable[str]) -> np.ndarray:
    """Guess the tone from the words alone, in about a second and with no download.

    Args:
        texts: English comments, raw or masked.

    Returns:
        A number for each, as `tone_of` would give.
    """
    return _word_model().predict(map(plain, texts))


@cache
def _word_model() -> Any:
    """A ridge regression of the tone on the words of the measures' examples."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import Ridge
    from sklearn.pipeline import make_pipeline

    examples = written().dropna(subset=["criticism", "suggestion"], how="all").fillna(0)
    words = TfidfVectorizer(ngram_range=(1, 2), min_df=2, binary=True)
    return make_pipeline(words, Ridge()).fit(examples["sentence"], tone_of(examples))
