"""Send sentences through an encoder's frozen blocks, in the one pass that serves every score."""

from collections.abc import Iterator, Sequence
from typing import Any

import torch
from torch import Tensor

from faintpraise.plumbing.progress import progress
from faintpraise.scoring import hardware
from faintpraise.scoring.batches import Comments, side_by_side
from faintpraise.scoring.blocks import Block, embed
from faintpraise.scoring.states import States

_TOKENS_AT_ONCE = 1024


class LowerBlocks:
    """An encoder's frozen blocks, in the fastest arithmetic that this machine has."""

    def __init__(self, encoder: Any, blocks: list[Block]) -> None:
        self.encoder = encoder
        self.blocks = blocks
        self.kind = torch.float32
        for block in blocks:
            if hardware.processor_has("avx2"):
                # These three have the same input, which then need be rounded only once.
                block.fused = hardware.Int8Linear(block.query, block.key, block.value)
                for name in ("mix", "up", "down"):
                    setattr(block, name, hardware.Int8Linear(getattr(block, name)))
            elif hardware.half_type():
                self.kind = hardware.half_type()
                block.to(self.kind)

    def read(
        self, sentences: Comments, wanted: Sequence[int], states: States | None = None
    ) -> Iterator[tuple[list[int], Tensor]]:
        """Send sentences through the blocks, each alone.

        Args:
            sentences: The ids of each sentence's tokens.
            wanted: The numbers of the blocks whose mean token is needed. The last is -1.
            states: Where to keep every token as well, if the ratings are to be predicted.

        Yields:
            The positions of some sentences, and a line for each with those means side by side.
        """

        @torch.no_grad()
        def through(places: list[int]) -> tuple[list[int], Tensor]:
            tokens, lengths = embed(self.encoder, sentences[places])
            outputs = []
            for block in self.blocks:
                tokens = block.packed(tokens.to(self.kind), lengths)
                outputs.append(tokens)
            if states:
                states.keep(places, outputs, lengths)
            joined = torch.hstack([outputs[number] for number in wanted]).float().cpu()
            return places, torch.stack([one.mean(0) for one in joined.split(lengths)])

        with progress(None, "Reading sentences", sum(map(len, sentences))) as bar:
            for places, means in side_by_side(through, _full_batches(sentences)):
                yield places, means
                bar.update(sum(map(len, sentences[places])))


def _full_batches(sentences: Comments) -> list[list[int]]:
    """The sentences' positions, from the shortest up, in batches that are as full as they can be.

    These blocks need no padding. With `by_length`, measuring 400 reviews took a sixth longer.
    """
    batches: list[list[int]] = []
    room = 0
    for length, place in sorted((len(ids), place) for place, ids in enumerate(sentences)):
        if length > room:
            batches.append([])
            room = _TOKENS_AT_ONCE
        batches[-1].append(place)
        room -= length
    return batches
