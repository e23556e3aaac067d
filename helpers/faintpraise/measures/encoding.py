"""The slow part, which has each distinct sentence read once, and the quick part, which scores what was read."""

import zipfile
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from faintpraise.errors import InputError, did_you_mean
from faintpraise.measures import heads
from faintpraise.measures.examples import BUILTIN, Source, read_examples, written
from faintpraise.measures.sentences import plain, split
from faintpraise.plumbing import hashing, hub
from faintpraise.plumbing.atomic import replacing
from faintpraise.text.strings import as_texts


@dataclass(frozen=True, eq=False, repr=False)
class Encoded:
    """`comments` holds each comment's sentences. `logits` and `vectors` have a row for each entry of `wording`."""

    comments: list[list[str]]
    wording: list[str]
    logits: np.ndarray
    vectors: np.ndarray

    def scores(self, examples: Source | None = None) -> pd.DataFrame:
        """A row per comment, by position, and a column per measure: the built-in ones, then the user's."""
        return heads.comment_scores(self.sentence_scores(examples), self.comments)

    def sentences(self, measure: str, examples: Source | None = None) -> pd.DataFrame:
        """A row per sentence: its comment's `position`, the `sentence` and its `score`. Private, like the comments."""
        scores = self.sentence_scores(examples)
        if measure not in scores:
            raise InputError(
                f"There is no measure '{measure}'.{did_you_mean(measure, list(scores))} Give its examples, or choose "
                f"from {', '.join(scores)}."
            )
        positions = [position for position, comment in enumerate(self.comments) for _ in comment]
        wording = list(chain(*self.comments))
        return pd.DataFrame(
            {
                "position": positions,
                "sentence": wording,
                "score": scores[measure][wording].to_numpy(),
            }
        )

    def sentence_scores(self, examples: Source | None = None) -> pd.DataFrame:
        """A row per distinct sentence, with the sentence as its index, and a column per measure."""
        logits = pd.DataFrame(self.logits, self.wording, BUILTIN, dtype=float)
        if examples is None:
            return expit(logits)
        table = read_examples(examples)
        for name, rows in table.groupby("measure", sort=False):
            own_logits, own = _encode(list(rows["sentence"].map(plain)))
            before = own_logits[:, BUILTIN.index(name)] if name in BUILTIN else heads.ABSENT
            change = heads.taught_change(
                self.vectors, own, rows["present"].to_numpy(), before, _ordinary()
            )
            logits[name] = logits.get(name, heads.ABSENT) + change
        return expit(logits)


def read(texts: Iterable[Any]) -> Encoded:
    """Cut the texts into sentences, and have the encoder read each one alone."""
    return read_sentences([split(text) for text in as_texts(texts)])


def read_sentences(comments: list[list[str]], known: Encoded | None = None) -> Encoded:
    """The same for comments that are cut already. Nothing is read where `known` holds all their sentences."""
    wording = list(dict.fromkeys(chain(*comments)))
    if known and set(wording) <= set(known.wording):
        return replace(known, comments=comments)
    return Encoded(comments, wording, *_encode(wording))


def _encode(sentences: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """It is the default model's encoder, whichever model predicts the ratings."""
    from faintpraise.measures.encoder import encoder_in

    return encoder_in(hub.locate(hub.FAST)).read(sentences)


@cache
def _ordinary() -> np.ndarray:
    """The vectors of built-in examples that stand for ordinary feedback when a measure is taught."""
    return _encode(list(written()["sentence"].sample(300, random_state=0).map(plain)))[1]


def file_in(folder: Path) -> Path:
    """Where a reading is kept. Its name tells it from one that another encoder, adapter or release made."""
    code = hashing.code_version("measures/*", "scoring/*")
    return folder / f"sentences-{hashing.key(hub.REVISIONS[hub.FAST], code)}.npz"


def save(reading: Encoded, file: Path) -> None:
    wording = np.frombuffer("\n".join(reading.wording).encode(), np.uint8)
    with replacing(file) as path:
        np.savez(path, wording=wording, logits=reading.logits, vectors=reading.vectors)


def load(file: Path) -> Encoded | None:
    """The sentences that were saved, or None if the file is missing or damaged."""
    try:
        with zipfile.ZipFile(file) as archive:  # Reading a member whole verifies its checksum.
            parts = {
                Path(name).stem: np.lib.format.read_array(archive.open(name))
                for name in archive.namelist()
            }
        return Encoded(
            [], parts["wording"].tobytes().decode().splitlines(), parts["logits"], parts["vectors"]
        )
    except Exception:  # zipfile and numpy's header parser raise many kinds.
        return None
