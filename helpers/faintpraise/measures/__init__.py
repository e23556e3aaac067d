"""Measures taught by example: whether a comment advises, criticises, judges personality or describes autonomy."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from faintpraise.measures.encoding import Encoded, read
from faintpraise.measures.examples import BUILTIN, Source, read_examples
from faintpraise.measures.validity import VALIDITY

__all__ = ["BUILTIN", "VALIDITY", "Encoded", "measure", "read", "read_examples"]


def measure(texts: Iterable[Any], examples: Source | None = None) -> pd.DataFrame:
    """One row per text and a score from 0 to 1 for each measure in `BUILTIN`.

    `examples`, a path or a DataFrame with the columns measure, sentence and present, teaches further measures. A text
    without words scores 0, and 0.5 for agency.
    """
    table = (
        None if examples is None else read_examples(examples)
    )  # Refuse a bad table before the slow part.
    scores = read(texts).scores(table)
    return scores.set_axis(texts.index) if isinstance(texts, pd.Series) else scores
