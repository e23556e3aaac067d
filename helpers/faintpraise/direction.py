"""Which end of the rating scale is best? The comments can tell.

On a scale where 1 is best, every answer comes out backwards. So before any model is trained, each
comment gets a rough tone: working alone counts for it, and criticism, needing help and advice count
against it. A list of emotional words would not do, since clinical praise is full of pain and trauma.
"""

import math
from contextlib import suppress
from functools import cache
from typing import Any

import pandas as pd

from faintpraise import measures
from faintpraise.errors import InputError, RunError
from faintpraise.measures.examples import written
from faintpraise.measures.sentences import plain
from faintpraise.reading.sample import Sample
from faintpraise.settings import Settings

_CLEAR = (
    3  # Standard errors. Comments that say nothing of the rating go this far once in 700 studies.
)
_LEAST_CORRELATION = 0.15
_FEWEST_COMMENTS = 20
_MOST_BY_WORDS, _MOST_BY_ENCODER = 2000, 400
_LONGEST = 2000  # Characters. The opening of a letter is enough.


def require_higher_is_better(sample: Sample, *, with_encoder: bool) -> None:
    """Raise InputError if the comments get clearly worse as the rating rises.

    A model of words is asked first, which takes a second. Where it cannot tell, the measures'
    encoder reads a few hundred comments too, unless `with_encoder` is False.
    """
    if not (sample.settings.rating and sample.english) or _stated_to_rise(sample.settings):
        return
    ratings = _rating_of_each_comment(sample.used)
    if len(ratings) < _FEWEST_COMMENTS:
        return

    tone = pd.Series(
        _word_model().predict([plain(comment) for comment in ratings.index]), ratings.index
    )
    correlation, errors = _agreement(tone, ratings)
    if with_encoder and abs(errors) < _CLEAR:
        with suppress(
            RunError
        ):  # A machine that is offline may have been given another model alone.
            some = tone.head(_MOST_BY_ENCODER)
            by_encoder = _tone(measures.measure(some.index)).set_axis(some.index)
            both = _standardised(some) + _standardised(by_encoder)
            correlation, errors = _agreement(both, ratings[some.index])

    if errors <= -_CLEAR and correlation <= -_LEAST_CORRELATION:
        raise InputError(
            f"The comments get worse as the rating rises (r = {correlation:.2f}), so the scale seems to run the "
            f"other way, and every answer would be backwards. {sample.other_way_round}"
        )


def _stated_to_rise(settings: Settings) -> bool:
    """`--levels 1 2 3 4 5` is the user's word that 5 is best, whatever the comments sound like."""
    scales: list[list[str]] = [[]]
    for level in settings.levels:
        if level.endswith(":"):  # Another rating's own levels begin.
            scales.append([])
        else:
            scales[-1].append(level.replace(",", "."))
    points = [pd.to_numeric(pd.Series(scale), errors="coerce") for scale in scales if scale]
    return bool(points) and all(scale.is_monotonic_increasing for scale in points)


def _rating_of_each_comment(rows: pd.DataFrame) -> pd.Series:
    """The mean rating of each different comment, in a random order. One that is misread then counts once."""
    means = rows["rating"].groupby(rows["comment"].str[:_LONGEST]).mean()
    return means.sample(min(len(means), _MOST_BY_WORDS), random_state=0)


def _tone(scores: pd.DataFrame) -> pd.Series:
    return (
        scores["independence"] - scores["criticism"] - scores["needed_help"] - scores["suggestion"]
    )


@cache
def _word_model() -> Any:
    """A ridge regression of that tone on the words of the measures' own examples. It needs no download."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import Ridge
    from sklearn.pipeline import make_pipeline

    examples = written().dropna(subset=["criticism", "suggestion"], how="all").fillna(0)
    words = TfidfVectorizer(ngram_range=(1, 2), min_df=2, binary=True)
    return make_pipeline(words, Ridge()).fit(examples["sentence"], _tone(examples))


def _standardised(values: pd.Series) -> pd.Series:
    return (values - values.mean()) / (values.std() or 1)


def _agreement(tone: pd.Series, ratings: pd.Series) -> tuple[float, float]:
    """Their correlation, and how many standard errors it lies from zero, by Fisher's transformation."""
    if tone.nunique() < 2 or ratings.nunique() < 2:
        return 0.0, 0.0
    correlation = min(max(tone.corr(ratings), -0.999), 0.999)
    return correlation, math.atanh(correlation) * math.sqrt(len(tone) - 3)
