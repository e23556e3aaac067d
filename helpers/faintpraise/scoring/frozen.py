"""Run an encoder's lower blocks once, and keep their outputs on disk in half precision."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from faintpraise.plumbing.atomic import replacing
from faintpraise.plumbing.progress import progress
from faintpraise.scoring import hardware
from faintpraise.scoring.batches import Comments, lengths_of, real_positions, side_by_side
from faintpraise.scoring.blocks import Block, embed

_TOKENS_AT_ONCE = 1024
_CHUNK = 4096  # Comments per file, so that an interrupted run loses little.
_IN_MEMORY = 512 * 2**20  # Bytes.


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

    def read(self, comments: Comments, wanted: Iterable[int]) -> Iterator[tuple[int, Tensor]]:
        """Send comments through the blocks.

        Args:
            comments: The ids of each comment's tokens.
            wanted: The numbers of the blocks whose outputs are needed. The last is -1.

        Yields:
            Each comment's position, and a line for each of its tokens with those outputs side by
            side. The shortest comments come first.
        """

        @torch.no_grad()
        def through(places: list[int]) -> Iterable[tuple[int, Tensor]]:
            states, lengths = embed(self.encoder, comments[places])
            outputs = []
            for block in self.blocks:
                states = block.packed(states.to(self.kind), lengths)
                outputs.append(states)
            joined = torch.hstack([outputs[number] for number in wanted])
            return zip(places, joined.cpu().split(lengths), strict=True)

        for batch in side_by_side(through, _full_batches(comments)):
            yield from batch


def _full_batches(comments: Comments) -> list[list[int]]:
    """The comments' positions, from the shortest up, in batches that are as full as they can be.

    These blocks need no padding. With `by_length`, measuring 400 reviews took a sixth longer.
    """
    batches: list[list[int]] = []
    room = 0
    for length, place in sorted((len(comment), place) for place, comment in enumerate(comments)):
        if length > room:
            batches.append([])
            room = _TOKENS_AT_ONCE
        batches[-1].append(place)
        room -= length
    return batches


class Activations:
    """The input to the top block for each comment.

    numpy has no bfloat16, so it holds their bytes.

    Attributes:
        width: The bytes that one token takes.
        lengths: Each comment's number of tokens.
        files: One for each `_CHUNK` of comments, which lie end to end in it.
        starts: For each file, how many bytes come before each of its comments.
        held: The contents of the first files. The rest are read from disk as needed.
    """

    def __init__(
        self, encoder: Any, lower: list[Block], comments: Comments, workspace: Path
    ) -> None:
        self.width = 2 * encoder.config.hidden_size
        # Training's own type, since a cast is slow.
        self.kind = hardware.half_type() or torch.float16
        self.lengths = np.array(lengths_of(comments))
        self.files = []
        self.starts = []
        self.held = []

        blocks = LowerBlocks(encoder, lower)
        with progress(None, "Reading comments", self.lengths.sum()) as bar:
            for first in range(0, len(comments), _CHUNK):
                chunk = slice(first, first + _CHUNK)
                file = workspace / f"activations-{first}.{self.kind}"
                starts = self.width * np.cumsum([0, *self.lengths[chunk]])
                self.files.append(file)
                self.starts.append(starts)

                if file.exists() and file.stat().st_size == starts[-1]:
                    bar.update(self.lengths[chunk].sum())
                else:
                    with replacing(file) as path, path.open("wb") as stream:
                        for place, states in blocks.read(comments[chunk], [-1]):
                            stream.seek(starts[place])
                            stream.write(states.to(self.kind).view(torch.uint8).numpy())
                            bar.update(len(states))

                if self.width * self.lengths[: chunk.stop].sum() <= _IN_MEMORY:
                    self.held.append(np.fromfile(file, np.uint8))

    def batch(self, comments: np.ndarray) -> tuple[Tensor, Tensor]:
        """Gather some comments' activations. numpy pads them several times faster than torch.

        Args:
            comments: The comments' positions.

        Returns:
            Their activations as (comments, positions, width), and the mask of real positions.
        """
        lengths = self.lengths[comments]
        bits = np.zeros((len(comments), lengths.max() * self.width), np.uint8)
        for row, comment in zip(bits, comments, strict=True):
            number, place = divmod(comment, _CHUNK)
            start, end = self.starts[number][place : place + 2]
            count = end - start
            if number < len(self.held):
                row[:count] = self.held[number][start:end]
            else:
                row[:count] = np.fromfile(self.files[number], np.uint8, count, offset=start)

        states = torch.from_numpy(bits).unflatten(1, (-1, self.width)).view(self.kind)
        return states.to(hardware.device()), real_positions(lengths)
