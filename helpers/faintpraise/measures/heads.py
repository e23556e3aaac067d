"""From a user's examples to a score for each sentence, and from sentences to a score for each comment."""

import numpy as np
import pandas as pd

DRAWN = 5  # Sentences. A longer comment is scored as a typical five of its sentences.
ABSENT, PRESENT = -5.0, 5.0  # The logits that examples are taught.
_SCALE = "agency"  # It runs from low to high. Every other measure is present or absent.
_PENALTY = 100  # Of the ridge regression, on standardised vectors.
_REACH, _MOST_STRETCH = (
    6.5,
    3,
)  # An example that is left out of the fit should rise this far, to a score of 0.82.
_ROWS_AT_ONCE = 8192


def taught_change(
    vectors: np.ndarray,
    own: np.ndarray,
    present: np.ndarray,
    before: np.ndarray | float,
    ordinary: np.ndarray,
) -> np.ndarray:
    """How far a user's examples move the logit of each of `vectors`. No comment enters the fit.

    A ridge regression moves the examples (`own`) from their logits `before` towards PRESENT or ABSENT. It leaves
    `ordinary` sentences where they are. Together those weigh as much as the examples.
    """
    centre, spread = ordinary.mean(0, dtype=float), ordinary.std(0, dtype=float)
    standardised = (np.concatenate([own, ordinary]) - centre) / spread
    wanted = np.r_[np.where(present, PRESENT, ABSENT) - before, np.zeros(len(ordinary))]
    weights = np.r_[np.ones(len(own)), np.full(len(ordinary), len(own) / len(ordinary))]
    inverse = np.linalg.inv(standardised @ standardised.T + np.diag(_PENALTY / weights))
    pulls = inverse @ wanted
    slopes = pulls @ standardised / spread
    if np.isscalar(
        before
    ):  # A new measure. Ridge regression is too timid about sentences that it has not seen.
        left_out = (wanted - pulls / inverse.diagonal())[: len(own)][present == 1]
        slopes *= _REACH / max(left_out.mean(), _REACH / _MOST_STRETCH)
    parts = np.split(vectors, range(_ROWS_AT_ONCE, len(vectors), _ROWS_AT_ONCE))
    return np.concatenate([(part - centre) @ slopes for part in parts])


def comment_scores(sentence_scores: pd.DataFrame, comments: list[list[str]]) -> pd.DataFrame:
    """A row per comment, given its sentences and a table of scores that has the sentences as its index."""
    columns = {}
    for name, column in sentence_scores.items():
        scores, combine = column.to_dict(), _average if name == _SCALE else _any_of_a_few
        columns[name] = [
            combine([scores[sentence] for sentence in comment]) for comment in comments
        ]
    return pd.DataFrame(columns, dtype=float).clip(0, 1)


def _average(scores: list[float]) -> float:
    """On a scale, sentences can cancel, and saying nothing is the middle."""
    return sum(scores) / len(scores) if scores else 0.5


def _any_of_a_few(scores: list[float]) -> float:
    """The chance that DRAWN sentences, picked at random, hold at least one that shows the measure.

    The highest sentence would grow with length. This mean over all picks does not, beyond DRAWN sentences.
    """
    none = [1.0] + [
        0.0
    ] * DRAWN  # For each size of pick among the sentences so far, the chance that none shows it.
    for seen, score in enumerate(scores, 1):
        for size in range(min(seen, DRAWN), 0, -1):
            picked = size / seen
            none[size] = picked * (1 - score) * none[size - 1] + (1 - picked) * none[size]
    return 1 - none[min(len(scores), DRAWN)]
