"""What sentences mean, as vectors: those that say the same point the same way."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from faintpraise.plumbing import hub
from faintpraise.plumbing.progress import progress

_AT_ONCE = 20_000  # Sentences whose tokens are held in memory together.


def meanings(sentences: Sequence[str], encoder: str = hub.MEANING) -> np.ndarray:
    """Read each sentence alone, and average its tokens as sentence-transformers does.

    Args:
        sentences: Sentences or phrases.
        encoder: The name of a BERT encoder that was trained to compare sentences.

    Returns:
        A vector of length one for each sentence, in half precision. It does not depend on the
        other sentences.
    """
    from faintpraise.scoring.batches import tokenize

    tokenizer, blocks = _frozen(hub.locate(encoder))
    vectors = np.empty((len(sentences), blocks.encoder.config.hidden_size), np.float16)
    with progress(None, "Reading meanings", len(sentences)) as bar:
        for start in range(0, len(sentences), _AT_ONCE):
            ids = tokenize(tokenizer, sentences[start : start + _AT_ONCE])
            for place, states in blocks.read(ids, [-1]):
                mean = states.float().mean(0)
                vectors[start + place] = (mean / mean.norm()).numpy()
                bar.update()
    return vectors


@lru_cache(maxsize=1)
def _frozen(folder: Path) -> tuple[Any, Any]:
    """Loading takes seconds, so the last one is kept."""
    from faintpraise.scoring.batches import load
    from faintpraise.scoring.blocks import blocks_of
    from faintpraise.scoring.frozen import LowerBlocks

    tokenizer, model = load(folder)
    return tokenizer, LowerBlocks(model, blocks_of(model))
