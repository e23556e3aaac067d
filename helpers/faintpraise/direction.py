"""Which end of the rating scale is best? The comments can tell.

On a scale where 1 is best, every answer comes out backwards. So before any model is trained, each
comment gets a rough tone, which should rise with the rating.
"""

from contextlib import suppress

import numpy as np
import pandas as pd

from faintpraise import languages, measures
from faintpraise.errors import InputError, RunError
from faintpraise.measures.tone import rough_tone, tone_of
from faintpraise.reading.rating_levels import are_rising_numbers
from faintpraise.reading.sample import Sample

# Standard errors. Comments that say nothing of the rating go this far once in 700 studies.
_CLEAR = 3
_LEAST_CORRELATION = 0.15
_FEWEST_COMMENTS = 20
_WORST_SCHOOL_GRADE = 6
_MOST_BY_WORDS = 2000
_MOST_BY_ENCODER = 400
_LONGEST = 2000  # Characters. The opening of a letter is enough.


def require_higher_is_better(sample: Sample, *, with_encoder: bool) -> None:
    """Stop if the comments get clearly worse as the rating rises.

    A model of words is asked first, which takes a second. Nothing is asked if the user has listed
    rising numbers with --levels, whatever the comments sound like.

    Args:
        sample: The study's rows. They need a rating, and a language that faintpraise has.
        with_encoder: Whether the measures' encoder may read a few hundred comments too, where the
            words cannot tell. It reads only English, and may have to be downloaded.

    Raises:
        InputError: If the scale seems to run the other way, or may be school grades and the
            comments do not clearly say that it is not.
    """
    settings = sample.settings
    if not settings.rating or are_rising_numbers(settings.levels):
        return
    if sample.language == languages.OTHER:
        return

    correlation, errors = _evidence(sample, with_encoder and sample.language == languages.ENGLISH)
    if errors <= -_CLEAR and correlation <= -_LEAST_CORRELATION:
        raise InputError(
            f"The comments get worse as the rating rises (r = {correlation:.2f}), so the scale "
            "seems to run the other way, and every answer would be backwards. ",
            sample.other_way_round,
        )
    if errors < _CLEAR and _may_be_school_grades(sample):
        raise InputError(
            f"In {languages.name_of(sample.language)}, 1 is often the best rating, and these "
            "comments do not show which end is best. If it is 1, the scale runs the other way. ",
            sample.other_way_round,
        )


def _may_be_school_grades(sample: Sample) -> bool:
    """Whether nothing but small numbers was given, in a language that often counts them down."""
    if sample.language == languages.ENGLISH or sample.settings.levels:
        return False
    # One label, as in "3 - mittel", says nothing of the order.
    is_bare = len(sample.labels) < 2
    is_small = sample.used["rating"].max() <= _WORST_SCHOOL_GRADE
    return is_bare and is_small and languages.load(sample.language).one_is_often_best


def _evidence(sample: Sample, with_encoder: bool) -> tuple[float, float]:
    """The `_agreement` of the comments' tone with their ratings."""
    # The mean rating of each different comment, so that one that is misread counts once.
    ratings = sample.used["rating"].groupby(sample.used["comment"].str[:_LONGEST]).mean()
    if len(ratings) < _FEWEST_COMMENTS:
        return 0, 0
    ratings = ratings.sample(frac=1, random_state=0).head(_MOST_BY_WORDS)

    tone = rough_tone(ratings.index, sample.language)
    correlation, errors = _agreement(tone, ratings)
    if with_encoder and abs(errors) < _CLEAR:
        from sklearn.preprocessing import scale

        # A machine that is offline may have been given another model alone.
        with suppress(RunError):
            some = ratings.head(_MOST_BY_ENCODER)
            by_encoder = tone_of(measures.measure(some.index))
            both = scale(tone[:_MOST_BY_ENCODER]) + scale(by_encoder)
            correlation, errors = _agreement(both, some)
    return correlation, errors


def _agreement(tone: np.ndarray, ratings: pd.Series) -> tuple[float, float]:
    """Their correlation, and its distance from 0 in standard errors, by Fisher's transformation."""
    if np.ptp(tone) == 0 or np.ptp(ratings) == 0:
        return 0, 0
    correlation = np.corrcoef(tone, ratings)[0, 1].clip(-0.999, 0.999)
    return correlation, np.arctanh(correlation) * np.sqrt(len(tone) - 3)
