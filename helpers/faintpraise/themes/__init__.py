"""Themes: which comments hold a word from each list."""

import os
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from faintpraise.errors import rows_named
from faintpraise.masking.gender import neutralise
from faintpraise.settings import Settings
from faintpraise.text.lines import one_line, tags_as_breaks
from faintpraise.text.strings import as_texts
from faintpraise.themes.builtin import builtin
from faintpraise.themes.dictionary import Dictionary
from faintpraise.themes.files import read_dictionary

_UNUSABLE = "Dictionary entries that are conditional or cannot be matched were skipped: {}."
_WITHHELD = (
    "A theme whose name may be a person's is shown as \"withheld theme\", numbered in the dictionary's order. If it is "
    "not, give its name to --places."
)
_GENDERED = (
    "Dictionary entries cannot match the gendered words that masking replaces: {}. "
    'List the neutral word, such as "parent" for "mother".'
)


def tag(texts: Iterable[Any], dictionary: str | os.PathLike[str] | None = None) -> pd.DataFrame:
    """One row per text and a 0/1 column per theme. `dictionary` is a path; the default is the built-in one."""
    loaded = load(dictionary)
    if loaded.skipped:
        warnings.warn(_UNUSABLE.format(_lines(loaded.skipped)), stacklevel=2)
    comments = [one_line(tags_as_breaks(text)) for text in as_texts(texts)]
    present = presence(hits(comments, loaded), len(comments), loaded.themes)
    return present.set_axis(texts.index) if isinstance(texts, pd.Series) else present


def load(path: str | os.PathLike[str] | None, encoding: str | None = None) -> Dictionary:
    return builtin() if path is None else read_dictionary(Path(path), encoding)


def skipped_note(dictionary: Dictionary, settings: Settings, *, english: bool = True) -> str | None:
    """The lines of a dictionary that cannot match a masked comment. Only English has its gendered words replaced."""
    kept = frozenset(word.lower() for phrase in settings.keep for word in phrase.split())
    gendered = {
        number
        for number, entry in dictionary.listed
        if english
        and neutralise(entry, nouns=settings.entities != "all", keep=kept).lower() != entry.lower()
    }
    notes = {_UNUSABLE: dictionary.skipped, _GENDERED: sorted(gendered)}
    said = [note.format(_lines(numbers)) for note, numbers in notes.items() if numbers]
    if dictionary.withheld:
        said.append(_WITHHELD)
    return " ".join(said) or None


def _lines(numbers: list[int]) -> str:
    return rows_named(numbers).replace("row", "line")


def hits(texts: Iterable[str], dictionary: Dictionary) -> pd.DataFrame:
    """One row per text (by position), theme and distinct word that matched."""
    matched = [
        (at, *match)
        for at, text in enumerate(texts)
        for match in sorted(set(dictionary.matches(text)))
    ]
    return pd.DataFrame(matched, columns=["position", "theme", "word"]).astype({"position": int})


def presence(matched: pd.DataFrame, count: int, themes: list[str]) -> pd.DataFrame:
    present = np.zeros((count, len(themes)), int)
    present[matched["position"], pd.Index(themes).get_indexer(matched["theme"])] = 1
    return pd.DataFrame(present, columns=themes)
