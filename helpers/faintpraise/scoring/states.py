"""What the encoder made of each token, kept on disk for the default model to learn from."""

import mmap
import tempfile
import threading
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from faintpraise.scoring import hardware

_LENGTH = 10  # Of each token's vector, so that one set of learning rates suits any encoder.
_IN_MEMORY = 256 * 2**20  # Bytes. A larger file is mapped anew for each batch, and so let go.
_ROUND_TO = 16  # Positions. The processor's kernels are compiled once for each shape.


class States:
    """A line of 16-bit numbers for each token, in a file that vanishes with the process.

    Line 0 is zeros, and stands for padding.

    Attributes:
        lines: The lines of each sentence's tokens, by the sentence's position.
        width: How many numbers a line has.
    """

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        self.lines: dict[int, range] = {}
        self.width = 0
        # Training's own type, since a cast is slow.
        self._kind = hardware.half_type() or torch.float16
        self._file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115
        self._count = 1
        self._writing = threading.Lock()
        self._mapped: np.ndarray | None = None

    def keep(self, places: list[int], outputs: list[Tensor], lengths: list[int]) -> None:
        """Store some sentences' tokens, without the marks of each one's start and end.

        A token's state is the mean of every other block in the upper half. The last block alone
        keeps too little of what it was not trained for.

        Args:
            places: The sentences' positions.
            outputs: What each block gave, with the sentences end to end.
            lengths: Each sentence's number of tokens.
        """
        upper = outputs[(len(outputs) - 1) // 2 :][::-2]
        mixed = _LENGTH * functional.normalize(torch.stack(upper).float().sum(0))
        inner = [one[1:-1] for one in mixed.to("cpu", self._kind).split(lengths)]

        with self._writing:
            self.width = mixed.shape[1]
            self._file.seek(2 * self.width * self._count)
            self._file.write(torch.cat(inner).view(torch.int16).numpy().tobytes())
            self._file.flush()
            for place, tokens in zip(places, inner, strict=True):
                self.lines[place] = range(self._count, self._count + len(tokens))
                self._count += len(tokens)

    def batch(self, comments: Sequence[np.ndarray]) -> tuple[Tensor, Tensor]:
        """Gather some comments' states.

        Args:
            comments: The lines of each comment's tokens.

        Returns:
            Their states as (comments, positions, width), and the mask of real positions. The first
            position is left empty.
        """
        longest = max(map(len, comments))
        lines = np.zeros((len(comments), (longest // _ROUND_TO + 1) * _ROUND_TO), np.intp)
        for row, own in zip(lines, comments, strict=True):
            row[1 : 1 + len(own)] = own

        # numpy has no bfloat16, so it moves the bits.
        states = torch.from_numpy(self._table().take(lines, axis=0)).view(self._kind)
        return states.to(hardware.device()), torch.from_numpy(lines > 0).to(hardware.device())

    def close(self) -> None:
        """Delete the file."""
        self._mapped = None
        self._file.close()

    def _table(self) -> np.ndarray:
        if self._mapped is not None:
            return self._mapped
        contents = mmap.mmap(self._file.fileno(), 0, access=mmap.ACCESS_READ)
        table = np.frombuffer(contents, np.int16).reshape(-1, self.width)
        if table.nbytes <= _IN_MEMORY:
            self._mapped = table
        return table
