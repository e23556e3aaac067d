"""From examples to a score for each sentence, and from sentences to a score for each comment."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

DRAWN = 5  # Sentences. A longer comment is scored as a typical five of its sentences.
_STRENGTH = 0.0125  # scikit-learn's C, on standardised vectors.
# So restrained a head is too unsure of held-out examples, and a third of the examples show a measure, far more than in
# feedback. Uncorrected, the small scores of ordinary sentences would add up to a high score for the comment.
_SHARPEN, _RARER = 1.5, 1.0
_SCALE = "agency"  # It runs from low to high. Every other measure is present or absent.
_ROWS_AT_ONCE = 8192


@dataclass(frozen=True)
class Taught:
    """Examples as the encoder read them. `vectors` is (examples, readings of each, width)."""

    measures: np.ndarray
    present: np.ndarray
    vectors: np.ndarray


def sentence_scores(vectors: np.ndarray, name: str, builtin: Taught, own: Taught | None) -> np.ndarray:
    """Fit a measure's logistic head and apply it. Only examples set its weights and its standardisation."""
    x, y, weights = _training_set(name, builtin, own)
    centre, spread = builtin.vectors.mean((0, 1), dtype=float), builtin.vectors.std((0, 1), dtype=float)
    readings = x.shape[1]
    head = LogisticRegression(C=_STRENGTH, tol=1e-8, max_iter=2000)
    head.fit((np.concatenate(x) - centre) / spread, y.repeat(readings), weights.repeat(readings))
    slopes, logits = head.coef_[0] / spread, np.empty(len(vectors))
    for start in range(0, len(vectors), _ROWS_AT_ONCE):
        logits[start : start + _ROWS_AT_ONCE] = (vectors[start : start + _ROWS_AT_ONCE] - centre) @ slopes
    logits += head.intercept_[0]
    return expit(logits if name == _SCALE else _SHARPEN * logits - _RARER)


def _training_set(name: str, builtin: Taught, own: Taught | None) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    sources = [builtin] if own is None else [builtin, own]
    x = np.concatenate([source.vectors[source.measures == name] for source in sources])
    y = np.concatenate([source.present[source.measures == name] for source in sources])
    if name in builtin.measures:
        return x, y, np.ones(len(y))
    # A few examples leave most sentences near 0.5. The built-in ones stand for ordinary feedback, which mostly lacks
    # the measure. Together they weigh as much as the user's, so the few that do show it are outvoted.
    ordinary = len(builtin.vectors)
    weights = np.r_[np.ones(len(y)), np.full(ordinary, len(y) / ordinary)]
    return np.concatenate([x, builtin.vectors]), np.r_[y, np.zeros(ordinary, int)], weights


def comment_scores(scores: np.ndarray, counts: np.ndarray, name: str) -> np.ndarray:
    """One score per comment, given its sentences' scores end to end and how many each comment has."""
    comments = [scores[end - count : end].tolist() for count, end in zip(counts, counts.cumsum(), strict=True)]
    combine = _average if name == _SCALE else _any_of_a_few
    return np.array([combine(comment) for comment in comments], float).clip(0, 1)


def _average(scores: list[float]) -> float:
    """On a scale, sentences can cancel, and saying nothing is the middle."""
    return sum(scores) / len(scores) if scores else 0.5


def _any_of_a_few(scores: list[float]) -> float:
    """The chance that DRAWN sentences, picked at random, hold at least one that shows the measure.

    The highest sentence would grow with length. This mean over all picks does not, beyond DRAWN sentences.
    """
    none = [1.0] + [0.0] * DRAWN  # For each size of pick among the sentences so far, the chance that none shows it.
    for seen, score in enumerate(scores, 1):
        for size in range(min(seen, DRAWN), 0, -1):
            picked = size / seen
            none[size] = picked * (1 - score) * none[size - 1] + (1 - picked) * none[size]
    return 1 - none[min(len(scores), DRAWN)]
