"""Score the sentences of some letters for doubt, so that coders need read only a few passages."""

from pathlib import Path

import pandas as pd

from faintpraise.measures.doubt import DOUBT
from faintpraise.pipeline.cache import Cache
from faintpraise.pipeline.rows import dataset
from faintpraise.reading.sample import Sample


def scored_sentences(sample: Sample, private: Path, rows: pd.Index) -> pd.DataFrame:
    """Mask and score some letters.

    Args:
        sample: The study's rows.
        private: The private folder of its run. What is stored there is not worked out again.
        rows: The letters that are wanted.

    Returns:
        Each masked `sentence` in order, with its `row` and its `score`.
    """
    cache = Cache(private)
    return cache.sentences(dataset(sample, cache), DOUBT, rows)
