"""From a user's examples to each sentence's score, and from sentences to each comment's score."""

from math import comb

import numpy as np
import pandas as pd

from faintpraise.measures.doubt import DOUBT

DRAWN = 5  # Sentences. A longer comment is scored as a typical five of its sentences.

# The logits that examples are taught.
ABSENT = -5.0
PRESENT = 5.0

_SCALE = "agency"  # It runs from low to high. Every other measure is present or absent.
_PENALTY = 100  # Of the ridge regression, on standardised vectors.
_REACH = 6.5  # An example that is left out of the fit should rise this far, to a score of 0.82.
_MOST_STRETCH = 3
_ROWS_AT_ONCE = 8192


def taught_change(
    vectors: np.ndarray,
    own: np.ndarray,
    present: pd.Series,
    before: np.ndarray | float,
    ordinary: np.ndarray,
) -> np.ndarray:
    """Learn a measure from a user's examples, by ridge regression. No comment enters the fit.

    Args:
        vectors: The sentences to score.
        own: The examples' vectors.
        present: 1 for each example that should move to PRESENT, and 0 for ABSENT.
        before: The examples' logits so far, or the one number ABSENT for a new measure.
        ordinary: The vectors of sentences that should stay where they are. Together they weigh as
            much as the examples.

    Returns:
        How far the logit of each of `vectors` moves.
    """
    centre = ordinary.mean(0, dtype=float)
    spread = ordinary.std(0, dtype=float)
    standardised = (np.vstack([own, ordinary]) - centre) / spread
    wanted = np.r_[np.where(present, PRESENT, ABSENT) - before, np.zeros(len(ordinary))]
    weights = np.repeat([1, len(own) / len(ordinary)], [len(own), len(ordinary)])

    inverse = np.linalg.inv(standardised @ standardised.T + np.diag(_PENALTY / weights))
    pulls = inverse @ wanted
    slopes = pulls @ standardised / spread

    if np.isscalar(before):
        # For a new measure, ridge regression is too timid about sentences that it has not seen.
        when_left_out = wanted - pulls / inverse.diagonal()
        rise = when_left_out[np.flatnonzero(present)].mean()
        slopes *= _REACH / max(rise, _REACH / _MOST_STRETCH)

    parts = np.split(vectors, range(_ROWS_AT_ONCE, len(vectors), _ROWS_AT_ONCE))
    return np.concatenate([(part - centre) @ slopes for part in parts])


def comment_scores(sentence_scores: pd.DataFrame, comments: list[list[str]]) -> pd.DataFrame:
    """Combine the scores of each comment's sentences.

    Args:
        sentence_scores: A column for each measure, with the sentences as the index.
        comments: Each comment's sentences.

    Returns:
        A row for each comment, by position, with the same columns.
    """
    columns = {}
    for name, scores in sentence_scores.to_dict().items():
        combine = {_SCALE: _average, DOUBT: _highest}.get(name, _any_of_a_few)
        columns[name] = [combine([scores[one] for one in comment]) for comment in comments]
    return pd.DataFrame(columns, dtype=float).clip(0, 1)


def _average(scores: list[float]) -> float:
    """On a scale, sentences can cancel, and saying nothing is the middle."""
    return sum(scores) / len(scores) if scores else 0.5


def _highest(scores: list[float]) -> float:
    """One doubt is enough. This grows with length, so its gap is estimated at equal length."""
    return max(scores, default=0.0)


def _any_of_a_few(scores: list[float]) -> float:
    """The chance that DRAWN sentences, picked at random, hold at least one that shows the measure.

    The highest sentence would grow with length. This mean over all picks does not, beyond DRAWN
    sentences.
    """
    # For each size, the chance that no sentence shows it, added up over all the picks so far.
    none = [1.0] + [0.0] * DRAWN
    for score in scores:
        for size in range(DRAWN, 0, -1):
            none[size] += (1 - score) * none[size - 1]

    drawn = min(len(scores), DRAWN)
    return 1 - none[drawn] / comb(len(scores), drawn)
