"""Measures of a form with several boxes. A sentence is read alone, so nothing in one box can move another's score."""

import pandas as pd

from faintpraise.measures.heads import comment_scores
from faintpraise.measures.sentences import split


def column(box: str, measure: str) -> str:
    """Where a dataset keeps a box's score: beside `words:BOX`, its length."""
    return f"words:{box}:{measure}"


def sentences_in(boxes: pd.DataFrame) -> list[list[str]]:
    """Each row's sentences. None runs on into the next box, and two boxes that say the same count once."""
    return [
        [sentence for text in dict.fromkeys(row) for sentence in split(text)]
        for row in boxes.to_numpy()
    ]


def box_scores(sentence_scores: pd.DataFrame, boxes: pd.DataFrame) -> pd.DataFrame:
    """A `column` for each box and measure, NaN where the box is empty."""
    tables = []
    for name, texts in boxes.items():
        filled = texts[texts != ""]
        scores = comment_scores(sentence_scores, list(filled.map(split))).set_axis(filled.index)
        tables.append(scores.add_prefix(column(name.removeprefix("box:"), "")).reindex(boxes.index))
    return pd.concat(tables, axis=1)
