"""Sentence vectors from the default model's frozen blocks. This is the only part of the measures that needs torch.

A comment is read whole, exactly as the default model reads it, so that one pass can serve both. A sentence's vector is
the mean of its tokens after the middle block, which keeps sentences apart, and after the last, which knows more.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import chain, islice
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from faintpraise.measures.examples import builtin_examples
from faintpraise.measures.sentences import plain
from faintpraise.plumbing import hashing, hub
from faintpraise.plumbing.progress import progress
from faintpraise.scoring import hardware
from faintpraise.scoring.blocks import blocks_of
from faintpraise.scoring.frozen import LowerBlocks, packed

_PASSAGE = 96  # Tokens. A longer comment is read in passages of whole sentences, since neighbours blur a sentence.
_MOST_TOKENS = 510  # What the encoder can take, between its two markers.
_COMPANY = 8  # Examples in one made-up comment, which makes it about a passage long.


class Encoder:
    def __init__(self, folder: Path) -> None:
        self.tokenizer, model = hub.load(folder)
        model = model.to(hardware.device()).eval()
        self.lower = LowerBlocks(model, [block.eval() for block in blocks_of(model)[:-1]])
        self.width = 2 * model.config.hidden_size

    def tokens(self, sentences: list[str]) -> Iterator[list[int]]:
        for start in range(0, len(sentences), 2000):
            some = sentences[start : start + 2000]
            yield from self.tokenizer(
                some, add_special_tokens=False, truncation=True, max_length=_MOST_TOKENS
            ).input_ids

    def examples(self, sentences: list[str]) -> np.ndarray:
        """Two vectors for each example: read alone, and read among others, so that heads learn to ignore neighbours."""
        wording = [plain(sentence) for sentence in sentences]
        shuffled = sorted(set(wording), key=hashing.key)
        together = [shuffled[start : start + _COMPANY] for start in range(0, len(shuffled), _COMPANY)]
        vectors = Vectors(self, [[one] for one in shuffled] + together).finish("Reading examples")
        place = {sentence: at for at, sentence in enumerate(shuffled)}
        return np.stack(np.split(vectors, 2), axis=1)[[place[sentence] for sentence in wording]]

    @cached_property
    def builtin(self) -> np.ndarray:
        return self.examples(list(builtin_examples()["sentence"]))


@lru_cache(maxsize=1)
def encoder_in(folder: Path) -> Encoder:
    return Encoder(folder)


class Vectors:
    """A vector for each sentence of some comments, filled in as their passages go through the encoder."""

    def __init__(self, encoder: Encoder, comments: list[list[str]]) -> None:
        self.encoder = encoder
        self.values = np.zeros((sum(map(len, comments)), encoder.width), np.float16)
        # By a passage's token ids: wherever it occurs, its first row in `values` and its sentences' lengths.
        self.unread: dict[bytes, list[tuple[int, list[int]]]] = defaultdict(list)
        tokens, row = encoder.tokens(list(chain(*comments))), 0
        for comment in comments:
            for passage in packed(list(islice(tokens, len(comment))), _PASSAGE):
                ids = [encoder.tokenizer.cls_token_id, *chain(*passage), encoder.tokenizer.sep_token_id]
                self.unread[np.array(ids, np.int64).tobytes()].append((row, list(map(len, passage))))
                row += len(passage)

    def hear(self, batch: list[Tensor], states: list[Tensor]) -> None:
        """Take what is wanted from a batch. Passages are known by their tokens, so any other text is passed over."""
        both = torch.cat([states[(len(states) - 1) // 2], states[-1]], dim=1).float().cpu()
        for ids, tokens in zip(batch, both.split([len(ids) for ids in batch]), strict=True):
            for row, lengths in self.unread.pop(ids.cpu().numpy().tobytes(), []):
                means = [part.sum(0) / max(1, len(part)) for part in tokens[1:-1].split(lengths)]
                self.values[row : row + len(lengths)] = torch.stack(means).numpy()

    def finish(self, label: str) -> np.ndarray:
        """Read the passages that have not been heard."""
        passages = [torch.tensor(np.frombuffer(ids, np.int64), device=hardware.device()) for ids in self.unread]
        with progress(None, label, sum(map(len, passages))) as bar:
            for batch, states in self.encoder.lower.read(passages):
                self.hear(batch, states)
                bar.update(len(states[-1]))
        return self.values
