"""Measures for each box by itself, without reading every comment a second time.

A box's sentences already have scores in the joined comment. But a sentence is coloured by its neighbours there, so
advice in one box raises the other's score, and a gap would spill over. So boxes are read again alone: all of them in a
small study, and otherwise a random share. A sampled box's correction is divided by that share, to stand for the boxes
that were not drawn. Every mean, and so every gap, is then unbiased, though a single score can lie outside 0 to 1.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd

from faintpraise.measures.examples import Source
from faintpraise.measures.heads import comment_scores
from faintpraise.measures.reading import Reading
from faintpraise.measures.sentences import plain

_SHARE, _ALWAYS = 0.25, 20_000  # What is read again: this share of the study's words, or this many if that is more.


def column(box: str, measure: str) -> str:
    """Where a dataset keeps a box's score: beside `words:BOX`, its length."""
    return f"words:{box}:{measure}"


def box_scores(
    joined: Reading, boxes: pd.DataFrame, read: Callable[[list[str]], Reading], examples: Source | None = None
) -> pd.DataFrame:
    """A `column` for each box and measure, NaN where the box is empty. `joined` read these rows' boxes end to end."""
    texts = boxes.to_numpy(object)
    weights = _weights(texts)
    drawn = np.nonzero(weights)
    distinct, place = np.unique(texts[drawn].astype(str), return_inverse=True)
    alone = read(distinct.tolist()).scores(examples) if len(distinct) else None
    own, counts = _sentences_of(joined, texts)
    found: dict[str, np.ndarray] = {}
    for measure in joined.scores(examples) if alone is None else alone:
        scores = joined.sentences(measure, examples)["score"].to_numpy()
        values = comment_scores(scores[own], counts, measure).reshape(texts.shape)
        if alone is not None:
            values[drawn] += weights[drawn] * (alone[measure].to_numpy()[place] - values[drawn])
        found |= {
            column(box, measure): one for box, one in zip(boxes, np.where(texts == "", np.nan, values).T, strict=True)
        }
    return pd.DataFrame(found, boxes.index)


def _weights(texts: np.ndarray) -> np.ndarray:
    """For each row and box, one over its chance of being read again, or 0 where it is not.

    A box that is the whole comment has been read alone already. The cheapest boxes are served first.
    """
    mixed = (texts != "") & np.array([len(set(row) - {""}) > 1 for row in texts], bool)[:, None]
    costs = [sum(len(text.split()) for text in set(box[wanted])) for box, wanted in zip(texts.T, mixed.T, strict=True)]
    left = max(_SHARE * sum(len(text.split()) for text in texts.ravel()), _ALWAYS)
    shares = np.ones(len(costs))
    for served, box in enumerate(np.argsort(costs, kind="stable")):
        shares[box] = min(1.0, left / (len(costs) - served) / max(costs[box], 1))
        left -= shares[box] * costs[box]
    return (mixed & (np.random.default_rng(0).random(texts.shape) < shares)) / shares


def _sentences_of(joined: Reading, texts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The joined sentences that overlap each box, row by row and box by box, and how many each box has."""

    def size(text: str) -> int:
        return sum(map(str.isalpha, text))

    own, counts = [], []
    for row, count, end in zip(texts, joined.counts, joined.counts.cumsum(), strict=True):
        edges, spans, at = np.cumsum([0, *map(size, joined.wording[end - count : end])]), {}, 0
        for text in dict.fromkeys(row):  # Two boxes that say the same are joined as one.
            start, at = at, at + size(plain(text))
            spans[text] = np.flatnonzero((edges[:-1] < at) & (edges[1:] > start) & (at > start)) + end - count
        own += [spans[text] for text in row]
        counts += [len(spans[text]) for text in row]
    return np.concatenate([np.zeros(0, int), *own]), np.array(counts, int)
