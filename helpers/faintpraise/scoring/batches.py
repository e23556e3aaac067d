"""From texts to batches of tokens, and how the batches are shared among the processor's cores."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from faintpraise.plumbing import hub
from faintpraise.scoring import hardware

LONGEST = 512  # Tokens.
_TEXTS_AT_ONCE = 2000  # The tokenizer's own records take far more memory than the ids.
_MOST_WORKERS = 8  # More would wait for the interpreter's lock.

# An array that holds a tensor of token ids for each text, so that `comments[rows]` picks a batch.
Comments: TypeAlias = np.ndarray


def load(folder: Path) -> tuple[Any, Any]:
    """Load an encoder to work with.

    Args:
        folder: Where it is saved.

    Returns:
        A tokenizer that knows how much the encoder can read, and the encoder on the device.

    Raises:
        InputError: The model is damaged, or needs its own code.
    """
    tokenizer, encoder = hub.load(folder)
    positions = getattr(encoder.config, "max_position_embeddings", LONGEST)
    tokenizer.model_max_length = min(tokenizer.model_max_length, positions, LONGEST)
    return tokenizer, encoder.to(hardware.device())


def tokenize(tokenizer: Any, texts: Sequence[str]) -> Comments:
    """Cut texts into tokens.

    Args:
        tokenizer: One from `load`.
        texts: The texts.

    Returns:
        The ids of each text's tokens, as far as the encoder can read.
    """
    ids: list[Tensor] = []
    for start in range(0, len(texts), _TEXTS_AT_ONCE):
        coded = tokenizer(list(texts[start : start + _TEXTS_AT_ONCE]), truncation=True)
        ids += map(torch.tensor, coded["input_ids"])
    return np.fromiter(ids, object)


def lengths_of(rows: Iterable[Tensor]) -> list[int]:
    """Count tokens.

    Args:
        rows: Each comment's token ids, or their states.

    Returns:
        How many tokens each comment has.
    """
    return list(map(len, rows))


def count_truncated(tokenizer: Any, texts: list[str], lengths: Iterable[int]) -> int:
    """Count the texts that `tokenize` cut short.

    Args:
        tokenizer: The one that it used.
        texts: The texts.
        lengths: How many tokens it gave each.

    Returns:
        How many had more.
    """
    limit = tokenizer.model_max_length
    full = [text for text, length in zip(texts, lengths, strict=True) if length == limit]
    return sum(len(tokenizer.encode(text, verbose=False)) > limit for text in full)


def by_length(lengths: Sequence[int], budget: int) -> list[list[int]]:
    """Make batches of similar length, so that one long comment does not pad many short ones.

    Args:
        lengths: Each comment's number of tokens.
        budget: The most tokens in a batch, once padded. A longer comment is a batch by itself.

    Returns:
        The positions of each batch's comments, from the shortest up.
    """
    batches: list[list[int]] = []
    for place in sorted(range(len(lengths)), key=lambda place: lengths[place]):
        if not batches or (len(batches[-1]) + 1) * lengths[place] > budget:
            batches.append([])
        batches[-1].append(place)
    return batches


def pad(rows: Comments, fill: int = 0) -> tuple[Tensor, Tensor]:
    """Make one tensor on the device from rows of unequal length.

    Args:
        rows: Each comment's token ids, or their states.
        fill: What stands after a row's end.

    Returns:
        The tensor, and a mask that is True for its real positions.
    """
    padded = pad_sequence(list(rows), batch_first=True, padding_value=fill)
    return padded.to(hardware.device()), real_positions(lengths_of(rows))


def real_positions(lengths: Any) -> Tensor:
    """Tell tokens from padding.

    Args:
        lengths: Each comment's number of tokens.

    Returns:
        A line for each comment, on the device, that is True as far as the comment goes.
    """
    real = torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]
    return real.to(hardware.device())


def side_by_side(work: Callable, items: Sequence) -> Iterator:
    """Like `map`, with torch's threads shared out among the items.

    Threads that split each small operation spend much of their time waiting for each other.

    Args:
        work: What to do with one item.
        items: The items. Only a few are begun ahead of their turn, to save memory.

    Yields:
        The results, in the items' order.
    """
    threads = torch.get_num_threads()
    workers = min(threads, len(items), _MOST_WORKERS)
    if workers < 2 or hardware.device().type != "cpu":
        yield from map(work, items)
        return

    each = threads // workers
    pool = ThreadPoolExecutor(workers, initializer=torch.set_num_threads, initargs=(each,))
    torch.set_num_threads(each)
    begun: deque = deque()
    try:
        for item in items:
            begun.append(pool.submit(work, item))
            if len(begun) > 2 * workers:
                yield begun.popleft().result()
        for future in begun:
            yield future.result()
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(threads)
