"""What sentences mean, as vectors: those that say the same point the same way."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from faintpraise.languages import ENGLISH
from faintpraise.plumbing import hub


def encoder_for(language: str) -> str:
    """Choose the encoder that gives the meaning of a study's sentences.

    Args:
        language: The study's.

    Returns:
        Its name. The multilingual one is five times the size, so English does without it.
    """
    return hub.MEANING if language == ENGLISH else hub.MULTILINGUAL


def meanings(
    sentences: Sequence[str], encoder: str = hub.MEANING, states: Any = None
) -> np.ndarray:
    """Read each sentence alone, and average its tokens as sentence-transformers does.

    Args:
        sentences: Sentences or phrases.
        encoder: The name of a BERT encoder that was trained to compare sentences.
        states: The `States` of the rating model, if that shares this pass.

    Returns:
        A vector of length one for each sentence, in half precision. It does not depend on the
        other sentences.
    """
    from faintpraise.scoring.batches import tokenize

    tokenizer, blocks = encoder_in(hub.locate(encoder))
    vectors = np.empty((len(sentences), blocks.encoder.config.hidden_size), np.float16)
    for places, means in blocks.read(tokenize(tokenizer, sentences), [-1], states):
        vectors[places] = (means / means.norm(dim=1, keepdim=True)).numpy()
    return vectors


def _loaded(folder: Path) -> tuple[Any, Any]:
    from faintpraise.scoring.batches import load
    from faintpraise.scoring.blocks import blocks_of
    from faintpraise.scoring.frozen import LowerBlocks

    tokenizer, model = load(folder)
    return tokenizer, LowerBlocks(model, blocks_of(model))


# Loading takes seconds, so the last one is kept.
encoder_in = lru_cache(maxsize=1)(_loaded)
