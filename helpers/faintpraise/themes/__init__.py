"""Themes: which comments hold a word from each list."""

import os
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from faintpraise.errors import rows_named
from faintpraise.texts import as_texts
from faintpraise.themes.builtin import builtin
from faintpraise.themes.dictionary import Dictionary
from faintpraise.themes.files import read_dictionary


def tag(texts: Iterable[Any], dictionary: str | os.PathLike[str] | None = None) -> pd.DataFrame:
    """One row per text and a 0/1 column per theme. `dictionary` is a path; the default is the built-in one."""
    loaded = load(dictionary)
    if note := skipped_note(loaded):
        warnings.warn(note, stacklevel=2)
    comments = as_texts(texts)
    present = presence(hits(comments, loaded), len(comments), loaded.themes)
    return present.set_axis(texts.index) if isinstance(texts, pd.Series) else present


def load(path: str | os.PathLike[str] | None) -> Dictionary:
    return builtin() if path is None else read_dictionary(Path(path))


def skipped_note(dictionary: Dictionary) -> str | None:
    if not dictionary.skipped:
        return None
    lines = rows_named(dictionary.skipped).replace("row", "line")
    return f"Dictionary entries that are conditional or cannot be matched were skipped: {lines}."


def hits(texts: Iterable[str], dictionary: Dictionary) -> pd.DataFrame:
    """One row per text (by position), theme and distinct word that matched."""
    found = [(at, *match) for at, text in enumerate(texts) for match in sorted(set(dictionary.matches(text)))]
    return pd.DataFrame(found, columns=["position", "theme", "word"]).astype({"position": int})


def presence(found: pd.DataFrame, count: int, themes: list[str]) -> pd.DataFrame:
    present = np.zeros((count, len(themes)), int)
    present[found["position"], pd.Index(themes).get_indexer(found["theme"])] = 1
    return pd.DataFrame(present, columns=themes)
