"""Measures taught by example, such as whether a comment advises, criticises or judges personality.

A comment is cut into `sentences`. The `encoder` reads each one alone, and `encoding` keeps what it
read. `heads` turns that into scores, for the built-in measures and for a user's `examples`.
"""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from faintpraise.measures.encoding import Encoded, read
from faintpraise.measures.examples import BUILTIN, Source, read_examples
from faintpraise.measures.validity import VALIDITY

__all__ = ["BUILTIN", "VALIDITY", "Encoded", "measure", "read", "read_examples"]


def measure(texts: Iterable[Any], examples: Source | None = None) -> pd.DataFrame:
    """Score texts on each measure in `BUILTIN`, and on any that you teach.

    Args:
        texts: The comments, raw or masked. A Series keeps its index.
        examples: A path or a DataFrame with the columns measure, sentence and present, which
            teaches further measures.

    Returns:
        A row for each text, and a score from 0 to 1 for each measure. A text without words scores
        0, and 0.5 for agency.

    Raises:
        InputError: `texts` is one string, or the examples cannot be used.
    """
    if examples is not None:
        # Refuse a bad table before the slow part.
        examples = read_examples(examples)
    scores = read(texts).scores(examples)
    return scores.set_axis(texts.index) if isinstance(texts, pd.Series) else scores
