"""Comments as the encoder read them, and the quick part: scoring them, with or without new examples."""

import os
import zipfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from faintpraise.errors import InputError, did_you_mean
from faintpraise.measures.examples import BUILTIN, Source, read_examples
from faintpraise.measures.heads import Taught, comment_scores, sentence_scores
from faintpraise.plumbing import hashing, hub
from faintpraise.plumbing.atomic import replacing
from faintpraise.scoring import identity


def encoder_folder() -> Path:
    """The default model's encoder, whichever model predicts the ratings."""
    return hub.locate(hub.ENCODERS["fast"])


def version() -> str:
    """A key for all that shapes the vectors, apart from the texts."""
    own = [f"measures/{name}" for name in ("encoder.py", "examples.*", "reader.py", "reading.py", "sentences.py")]
    shared = ["masking/*", "scoring/blocks.py", "scoring/frozen.py", "scoring/hardware.py"]
    return hashing.key(identity(encoder_folder()), hashing.code_version(*own, *shared))


@dataclass(frozen=True, eq=False, repr=False)
class Reading:
    """Every comment's sentences end to end, with their vectors. `counts` has each comment's number of sentences."""

    counts: np.ndarray
    wording: list[str]
    vectors: np.ndarray
    builtin: Taught
    version: str
    file: Path | None = None

    def scores(self, examples: Source | None = None) -> pd.DataFrame:
        """A row per comment, by position, and a column per measure: the built-in ones, then the user's."""
        table = None if examples is None else read_examples(examples)
        return pd.DataFrame(
            {name: comment_scores(self._score(name, table), self.counts, name) for name in _names(table)}
        )

    def sentences(self, measure: str, examples: Source | None = None) -> pd.DataFrame:
        """A row per sentence: its comment's `position`, the `sentence` and its `score`. Private, like the comments."""
        table = None if examples is None else read_examples(examples)
        if measure not in (names := _names(table)):
            raise InputError(
                f"There is no measure '{measure}'.{did_you_mean(measure, names)} Give its examples, or choose from "
                f"{', '.join(names)}."
            )
        positions = np.arange(len(self.counts)).repeat(self.counts)
        return pd.DataFrame({"position": positions, "sentence": self.wording, "score": self._score(measure, table)})

    def _score(self, name: str, table: pd.DataFrame | None) -> np.ndarray:
        rows = None if table is None else table[table["measure"] == name]
        own = None if rows is None or rows.empty else self._teach(rows)
        return sentence_scores(self.vectors, name, self.builtin, own)

    def _teach(self, rows: pd.DataFrame) -> Taught:
        if self.version != version():
            raise InputError("These comments were read by another version or encoder. Run again to use new examples.")
        from faintpraise.measures.encoder import encoder_in

        vectors = encoder_in(encoder_folder()).examples(list(rows["sentence"]))
        return Taught(rows["measure"].to_numpy(str), rows["present"].to_numpy(), vectors)


def _names(table: pd.DataFrame | None) -> list[str]:
    return list(dict.fromkeys([*BUILTIN, *([] if table is None else table["measure"])]))


def save(reading: Reading, file: Path) -> None:
    with replacing(file) as path:
        np.savez(
            path,
            counts=reading.counts,
            wording=np.frombuffer("\n".join(reading.wording).encode(), np.uint8),
            vectors=reading.vectors,
            version=reading.version,
            example_measures=reading.builtin.measures,
            example_present=reading.builtin.present,
            example_vectors=reading.builtin.vectors,
        )


def load(file: str | os.PathLike[str]) -> Reading:
    """A stored reading. Nothing is written, and the built-in measures need neither torch nor the encoder."""
    try:
        with zipfile.ZipFile(file) as archive:  # Reading a member whole verifies its checksum.
            parts = {Path(name).stem: np.lib.format.read_array(archive.open(name)) for name in archive.namelist()}
        builtin = Taught(parts["example_measures"], parts["example_present"], parts["example_vectors"])
        wording = parts["wording"].tobytes().decode().splitlines()
        return Reading(parts["counts"], wording, parts["vectors"], builtin, str(parts["version"]), Path(file))
    except Exception as error:  # zipfile and numpy's header parser raise many kinds.
        if isinstance(error, MemoryError):
            raise
        raise InputError("The stored reading of the comments is missing or damaged. Run again to rebuild it.") from None
