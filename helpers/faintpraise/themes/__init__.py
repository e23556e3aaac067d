"""Themes: which comments hold a word from each list."""

import os
import warnings
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from faintpraise.errors import InputError, rows_named
from faintpraise.languages import ENGLISH, WITH_A_FILE
from faintpraise.masking import mask
from faintpraise.masking.gender import neutralise
from faintpraise.masking.lexicon import kept_keys
from faintpraise.settings import Settings
from faintpraise.text.lines import one_line, tags_as_breaks
from faintpraise.text.strings import as_texts
from faintpraise.themes.builtin import builtin
from faintpraise.themes.dictionary import Dictionary
from faintpraise.themes.files import load
from faintpraise.themes.masked_entries import masked_entries


def tag(
    texts: Iterable[Any], dictionary: str | os.PathLike[str] | None = None, language: str = ENGLISH
) -> pd.DataFrame:
    """Find which themes each comment touches. It warns of any entries that it had to skip.

    Args:
        texts: The comments, masked or not.
        dictionary: The path of a dictionary. The default is the built-in one, which is English.
        language: "en", "es" or "de". Besides English, both the comments and the dictionary are
            masked first, so that an entry matches its word in either gender.

    Returns:
        A row for each text, and a column of 0 and 1 for each theme. A Series keeps its index.

    Raises:
        InputError: If `texts` is not a list, or the dictionary is missing or cannot be read.
    """
    if dictionary is None and language != ENGLISH:
        raise InputError("The built-in themes are English. Give a `dictionary` in this language.")
    loaded = builtin() if dictionary is None else load(dictionary)
    if loaded.skipped:
        warnings.warn(_unusable(loaded), stacklevel=2)

    comments = [one_line(tags_as_breaks(text)) for text in as_texts(texts)]
    if language != ENGLISH:
        comments = mask(comments, language=language)
        loaded = loaded.reworded(lambda entry: masked_entries(entry, language))
    present = presence(hits(comments, loaded), len(comments), loaded.themes)
    return present.set_axis(texts.index) if isinstance(texts, pd.Series) else present


def hits(texts: Iterable[str], dictionary: Dictionary) -> pd.DataFrame:
    """Match a dictionary against every text.

    Args:
        texts: Comments, each on one line.
        dictionary: The themes and their entries.

    Returns:
        A row for each distinct match: the text's `position`, the `theme` and the `word`.
    """
    matched = []
    for position, text in enumerate(texts):
        for theme, word in sorted(set(dictionary.matches(text))):
            matched.append((position, theme, word))
    return pd.DataFrame(matched, columns=["position", "theme", "word"]).astype({"position": int})


def presence(matched: pd.DataFrame, count: int, themes: list[str]) -> pd.DataFrame:
    """Turn the matches into a table of texts and themes.

    Args:
        matched: What `hits` gave.
        count: The number of texts, with those that matched nothing.
        themes: Every theme, in the order of the columns.

    Returns:
        A row for each text, with 1 under each theme that it matched, and 0 elsewhere.
    """
    present = np.zeros((count, len(themes)), int)
    present[matched["position"], pd.Index(themes).get_indexer(matched["theme"])] = 1
    return pd.DataFrame(present, columns=themes)


def skipped_note(
    dictionary: Dictionary, settings: Settings, *, language: str = ENGLISH
) -> str | None:
    """Tell the user which lines of their dictionary cannot match, and which names are withheld.

    Args:
        dictionary: The study's dictionary.
        settings: They say which gendered words masking replaces.
        language: That of the comments.

    Returns:
        The note, or None if there is nothing to say.
    """
    notes = []
    if dictionary.skipped:
        notes.append(_unusable(dictionary))

    replaced = {
        number for number, entry in dictionary.listed if _is_lost(entry, settings, language)
    }
    if replaced and language == ENGLISH:
        notes.append(
            "Dictionary entries cannot match the gendered words that masking replaces: "
            f'{_lines(replaced)}. List the neutral word, such as "parent" for "mother".'
        )
    elif replaced:
        notes.append(
            "Dictionary entries cannot match the titles and words of identity that masking hides: "
            f"{_lines(replaced)}. Give such a word to --keep if it must count."
        )
    if dictionary.withheld:
        notes.append(
            'A theme whose name may be a person\'s is shown as "withheld theme", numbered in the '
            "dictionary's order. If it is not, give its name to --places."
        )
    return " ".join(notes) or None


def _is_lost(entry: str, settings: Settings, language: str) -> bool:
    """Whether masking leaves nothing that an entry could match."""
    if language == ENGLISH:
        kept = kept_keys(settings.keep)
        return (
            neutralise(entry, nouns=settings.entities != "all", keep=kept).lower() != entry.lower()
        )
    return language in WITH_A_FILE and not masked_entries(entry, language, settings.keep)


def _unusable(dictionary: Dictionary) -> str:
    lines = _lines(dictionary.skipped)
    return f"Dictionary entries that are conditional or cannot be matched were skipped: {lines}."


def _lines(numbers: Iterable[int]) -> str:
    return rows_named(sorted(numbers)).replace("row", "line")
