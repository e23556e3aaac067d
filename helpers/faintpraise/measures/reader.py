"""The slow part: have comments read once, and keep the result."""

import os
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from faintpraise.errors import InputError
from faintpraise.measures.examples import builtin_examples
from faintpraise.measures.heads import Taught
from faintpraise.measures.reading import Reading, encoder_folder, load, save, version
from faintpraise.measures.sentences import split
from faintpraise.plumbing import hashing
from faintpraise.plumbing.texts import as_texts

if TYPE_CHECKING:
    from faintpraise.measures.encoder import Vectors


def read(texts: Iterable[Any], cache: str | os.PathLike[str] | None = None, builtin: Taught | None = None) -> Reading:
    """The texts' sentences and their vectors. A reading stored under `cache` is reused, unless it is damaged."""
    return Reader(texts, cache, builtin).finish()


class Reader:
    """`read` in two halves, so that it can share the default model's pass over the same comments.

    Give `hear` to that model as its listener, and call `finish` afterwards. Whatever was not heard is read then.
    Another reading's `builtin` saves reading the built-in examples again.
    """

    def __init__(
        self, texts: Iterable[Any], cache: str | os.PathLike[str] | None = None, builtin: Taught | None = None
    ) -> None:
        self.texts, self.builtin = as_texts(texts), builtin
        self.file = None if cache is None else Path(cache, f"sentences-{hashing.key(self.texts, version())}.npz")

    def hear(self, batch: list[Any], states: list[Any]) -> None:
        if not (self.file and self.file.exists()):
            self._vectors.hear(batch, states)

    def finish(self) -> Reading:
        if self.file:
            with suppress(InputError):
                return load(self.file)
        examples, vectors = builtin_examples(), self._vectors
        labels = examples["measure"].to_numpy(str), examples["present"].to_numpy()
        builtin = self.builtin or Taught(*labels, vectors.encoder.builtin)
        counts, wording = np.array(list(map(len, self._comments)), int), list(chain(*self._comments))
        reading = Reading(counts, wording, vectors.finish("Reading sentences"), builtin, version(), self.file)
        if self.file:
            save(reading, self.file)
        return reading

    @cached_property
    def _comments(self) -> list[list[str]]:
        return [split(text) for text in self.texts]

    @cached_property
    def _vectors(self) -> "Vectors":
        from faintpraise.measures.encoder import Vectors, encoder_in

        return Vectors(encoder_in(encoder_folder()), self._comments)
