"""Run an encoder's lower blocks once, and keep their outputs on disk in half precision."""

from collections.abc import Iterator
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import torch
from torch import Tensor

from faintpraise.plumbing.atomic import replacing
from faintpraise.plumbing.progress import progress
from faintpraise.scoring import hardware
from faintpraise.scoring.blocks import Block, embed

_CHUNK = 4096  # Comments per file, so that an interrupted run loses little.
_IN_MEMORY = 512 * 2**20


class LowerBlocks:
    """An encoder's frozen blocks, in the fastest arithmetic that this machine has."""

    def __init__(self, encoder: Any, blocks: list[Block]) -> None:
        self.encoder, self.blocks, self.kind = encoder, blocks, _speed_up(blocks)

    def read(self, comments: list[Tensor]) -> Iterator[tuple[list[Tensor], list[Tensor]]]:
        """Each batch of comments, with every block's output."""
        return hardware.side_by_side(self._through, _batches(comments))

    @torch.no_grad()
    def _through(self, batch: list[Tensor]) -> tuple[list[Tensor], list[Tensor]]:
        states, lengths = (
            [embed(self.encoder, batch).to(self.kind)],
            [len(comment) for comment in batch],
        )
        for block in self.blocks:
            states.append(block.packed(states[-1], lengths))
        return batch, states[1:]


class Activations:
    """The input to the top block for each comment. Beyond half a gigabyte, the rest is read from disk as needed."""

    def __init__(
        self, encoder: Any, lower: list[Block], comments: list[Tensor], workspace: Path
    ) -> None:
        self.width = encoder.config.hidden_size
        self.kind = (
            hardware.half_type(on_cpu=True) or torch.float16
        )  # Training's own, since a cast is slow.
        self.lengths = [len(comment) for comment in comments]
        self.files = [
            workspace / f"activations-{start}.{self.kind}"
            for start in range(0, len(comments), _CHUNK)
        ]
        self.starts = [
            np.cumsum([0, *self.lengths[i : i + _CHUNK]]) for i in range(0, len(comments), _CHUNK)
        ]
        blocks = LowerBlocks(encoder, lower)
        with progress(None, "Reading comments", sum(self.lengths)) as bar:
            for number, file in enumerate(self.files):
                count = int(self.starts[number][-1])
                if file.exists() and file.stat().st_size == 2 * count * self.width:
                    bar.update(count)
                    continue
                with replacing(file) as path, path.open("wb") as stream:
                    for _, states in blocks.read(comments[number * _CHUNK : (number + 1) * _CHUNK]):
                        stream.write(
                            states[-1].to(self.kind).view(torch.int16).cpu().numpy().tobytes()
                        )
                        bar.update(len(states[-1]))
        sizes = np.cumsum([file.stat().st_size for file in self.files])
        self.held = [
            np.fromfile(file, np.int16) for file in self.files[: int((sizes <= _IN_MEMORY).sum())]
        ]

    def batch(self, comments: np.ndarray) -> tuple[Tensor, Tensor]:
        """Padded activations, and the mask of real positions. numpy pads them several times faster than torch."""
        lengths = np.array([self.lengths[i] for i in comments])
        bits = np.zeros((len(comments), lengths.max(), self.width), np.int16)
        for row, comment, length in zip(bits, comments, lengths, strict=True):
            row[:length] = self._read(comment).reshape(length, self.width)
        states, real = (
            torch.from_numpy(bits),
            torch.from_numpy(np.arange(lengths.max()) < lengths[:, None]),
        )
        return states.view(self.kind).to(hardware.device()), real.to(hardware.device())

    def _read(self, comment: int) -> np.ndarray:
        chunk, within = divmod(comment, _CHUNK)
        start, count = (
            int(self.starts[chunk][within]) * self.width,
            self.lengths[comment] * self.width,
        )
        if chunk < len(self.held):
            return self.held[chunk][start : start + count]
        return np.fromfile(self.files[chunk], np.int16, count, offset=2 * start)


def _batches(items: list[Tensor], budget: int = 1024) -> list[list[Tensor]]:
    """The items in order, in runs of at most `budget` tokens. A longer item is a run by itself."""
    runs: list[list[Tensor]] = []
    room = -1
    for item in items:
        if len(item) > room:
            runs.append([])
            room = budget
        runs[-1].append(item)
        room -= len(item)
    return runs


def _speed_up(blocks: list[Block]) -> Any:
    """Put frozen blocks in the fastest arithmetic that this machine has. Returns the type of their input."""
    if hardware.processor_has("avx2"):
        for block in blocks:
            three = (
                block.query,
                block.key,
                block.value,
            )  # Their input is the same, and need be rounded only once.
            weight, bias = (
                torch.cat([one.weight for one in three]),
                torch.cat([one.bias for one in three]),
            )
            block.fused = hardware.Int8Linear(SimpleNamespace(weight=weight, bias=bias))
            for name in ("mix", "up", "down"):
                setattr(block, name, hardware.Int8Linear(getattr(block, name)))
        return torch.float32
    kind = hardware.half_type(on_cpu=True) or torch.float32
    for block in blocks:
        block.to(kind)
    return kind
