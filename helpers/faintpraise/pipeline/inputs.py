"""A study's files besides its table: sheets, themes, topics and examples. And their hashes."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from faintpraise import measures, themes
from faintpraise.coding import sheets
from faintpraise.coding.rating_sheets import read_annotations
from faintpraise.reading import candidates, limits, personal
from faintpraise.reading.letters.files import hash_with_letters
from faintpraise.reading.naming import names_in
from faintpraise.reading.sample import Sample
from faintpraise.settings import Settings
from faintpraise.topics import sets

Hashes = dict[str, str | None]


def check(sample: Sample) -> None:
    """Read each of these files, so that a fault in one raises an InputError.

    Args:
        sample: The study's table. Its notes gain what the user should know of the other files.
    """
    settings = sample.settings
    if settings.annotations:
        read_annotations(sample)
        sheets.read(sample)
    if examples(settings) is not None and settings.model == "ngram":
        sample.notes.append("--examples teaches nothing under --model ngram, which has no encoder.")
    elif settings.examples and not sample.english:
        sample.notes.append("--examples teaches nothing here, since the measures are for English.")
    sample.notes += sets.notes(settings)
    sample.notes += candidates.advice(sample)

    dictionary = own_dictionary(settings)
    skipped = dictionary and themes.skipped_note(dictionary, settings, language=sample.language)
    if skipped:
        sample.notes.append(skipped)


def own_dictionary(settings: Settings) -> themes.Dictionary | None:
    """Read the user's themes.

    Args:
        settings: They may name a `dictionary`.

    Returns:
        The themes, if any. One that may be named after a person is "withheld theme 1", and so on.
    """
    if not settings.dictionary:
        return None
    dictionary = themes.load(settings.dictionary, settings.encoding)
    doubtful = [
        name
        for name in dictionary.themes
        if not personal.are_places(name, settings) and names_in(name)
    ]
    dictionary.withhold(doubtful)
    return dictionary


def examples(settings: Settings, given: Any = None) -> pd.DataFrame | None:
    """Read the sentences that teach the user's measures.

    Args:
        settings: They may name a file of `examples`.
        given: A path or a DataFrame to read instead.

    Returns:
        The examples, or None if there are none.

    Raises:
        InputError: A measure in the study's own file has a name that the report must not show.
    """
    if given is not None:
        return measures.read_examples(given, settings.encoding)
    if not settings.examples:
        return None
    table = measures.read_examples(settings.examples, settings.encoding)
    for name in table["measure"].unique():
        personal.require_term(name, "In --examples, the measure", name, settings)
    return table


def newest(tables: Iterable[pd.DataFrame], column: str) -> pd.DataFrame:
    """Join tables of examples, or of topics. A later table replaces an earlier one's namesake.

    Args:
        tables: From the oldest to the newest.
        column: The one that names what each row teaches: "measure" or "topic".

    Returns:
        For each name, in any case, the rows of the last table that has it.
    """
    by_name: dict[str, pd.DataFrame] = {}
    for table in tables:
        by_name.update(list(table.groupby(table[column].str.casefold(), sort=False)))
    return pd.concat(by_name.values(), ignore_index=True)


def hashes(settings: Settings, remembered: Hashes) -> Hashes:
    """Hash every input of a study.

    Args:
        settings: They name the files.
        remembered: Hashes from an earlier time. A file that has since been moved keeps its own.

    Returns:
        The SHA-256 of each file, by path.
    """
    others = [settings.roster, settings.matches, settings.dictionary, settings.examples]
    others.append(settings.topics)
    paths = filter(None, [*settings.data, *others, *settings.annotations])
    return {path: input_hash(path) or remembered.get(path) for path in paths}


def input_hash(path: str) -> str | None:
    """Hash one input.

    Args:
        path: Where it should be.

    Returns:
        Its SHA-256, or None if it is absent or too large to be read. That of a folder or an index
        table covers its letters.
    """
    file = Path(path)
    if file.is_dir() or (file.is_file() and file.stat().st_size <= limits.MAX_BYTES):
        return hash_with_letters(file)
    return None
