"""Measures of a form with several boxes.

A sentence is read alone, so nothing in one box can move another's score.
"""

import pandas as pd

from faintpraise.measures.heads import comment_scores
from faintpraise.measures.sentences import split


def column(box: str, measure: str) -> str:
    """Where a dataset keeps a box's score.

    Args:
        box: The box's heading.
        measure: The measure's name.

    Returns:
        A column's name, beside `words:BOX`, which holds the box's length.
    """
    return f"words:{box}:{measure}"


def sentences_in(boxes: pd.DataFrame, *, english: bool = True) -> list[list[str]]:
    """Cut each row's boxes into sentences.

    Args:
        boxes: A column of text for each box.
        english: Whether they are in English.

    Returns:
        Each row's sentences. None runs on into the next box, and two boxes that say the same count
        once.
    """
    return [
        [sentence for text in dict.fromkeys(row) for sentence in split(text, english=english)]
        for row in boxes.to_numpy()
    ]


def box_scores(sentence_scores: pd.DataFrame, boxes: pd.DataFrame) -> pd.DataFrame:
    """Score each box by itself.

    Args:
        sentence_scores: A column for each measure, with the sentences as the index.
        boxes: The dataset's `box:` columns.

    Returns:
        A `column` for each box and measure, which is NaN where the box is empty.
    """
    tables = []
    for name, texts in boxes.items():
        scores = comment_scores(sentence_scores, list(texts.map(split))).set_axis(boxes.index)
        tables.append(scores.where(texts != "").add_prefix(column(name.removeprefix("box:"), "")))
    return pd.concat(tables, axis=1)
