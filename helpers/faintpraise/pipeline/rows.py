"""From a sample as it was read to a dataset: its comments masked, and its columns renamed."""

from collections import Counter
from typing import Any

import pandas as pd

from faintpraise import languages
from faintpraise.dataset import Dataset, lengths
from faintpraise.masking import any_language, finders
from faintpraise.masking.inflection import neutral
from faintpraise.masking.lexicon import kept_keys
from faintpraise.pipeline.cache import Cache
from faintpraise.pipeline.inputs import own_dictionary
from faintpraise.reading import summary
from faintpraise.reading.comments import join_boxes
from faintpraise.reading.sample import Sample
from faintpraise.reading.stored import OWN_COLUMNS, with_others
from faintpraise.text.strings import words


def dataset(sample: Sample, cache: Cache | None = None) -> Dataset:
    """Make the dataset of the rated rows. Those with empty comments are included.

    Args:
        sample: The rows as they were read.
        cache: A run's cache, in which masked comments are looked up and kept.

    Returns:
        The masked rows, with their groups and with what was learnt in reading them.

    Raises:
        InputError: There is too little to study.
    """
    summary.require_studiable(sample)
    rows = sample.rated.drop(columns=["names", "reason"]).rename_axis("row")

    references = {}
    for group, reference in sample.references.items():
        column = f"{group} (group)" if group in OWN_COLUMNS else group
        rows = rows.rename(columns={f"group:{group}": column})
        references[column] = reference

    masked = masked_boxes(sample, cache).loc[rows.index]
    if sample.language in languages.WITH_A_FILE:
        # Grammar alone makes "Frau Dr. Roth" and "de la profesora" longer than their counterparts.
        counted = lengths(masked["masked"], masked)
    else:
        counted = lengths(rows["comment"], rows)
    rows = rows.assign(**masked, **counted)
    if "file" in sample.letters and sample.letters["file"].any():
        rows["letter_file"] = sample.letters["file"]
    rows = with_others(rows, sample.others)

    settings = sample.settings
    data = Dataset(
        rows, {}, settings, sample.labels, _known(sample), own_dictionary(settings), sample.language
    )
    return data.grouped(references)


def masked_boxes(sample: Sample, cache: Cache | None = None) -> pd.DataFrame:
    """Mask each box of every row that --where chose. Excluded ones help to find names.

    Args:
        sample: The rows as they were read.
        cache: As in `dataset`.

    Returns:
        A column for each of several boxes, and the whole comment as `masked`. In a language that
        has a file, `as_written` is the comment before its grammar was bent.
    """
    boxes = list(sample.rows.filter(regex="^box:"))
    typed = sample.rows[boxes or ["comment"]]
    texts = typed[sample.rows["reason"] != "not_selected"].stack()
    texts = texts[texts != ""]

    masked = pd.Series(_mask(texts, sample, cache or Cache()), texts.index)
    table = masked.unstack().reindex_like(typed).fillna("")

    whole = {}
    if sample.language in languages.WITH_A_FILE:
        whole["as_written"] = list(map(join_boxes, table.to_numpy()))
        rules = languages.load(sample.language)
        table = table.map(neutral, language=rules, kept=kept_keys(sample.settings.keep))
    whole["masked"] = list(map(join_boxes, table.to_numpy()))
    return table[boxes].assign(**whole)


def _mask(texts: pd.Series, sample: Sample, cache: Cache) -> list[str]:
    """Mask texts that are indexed by row and box, with what is known of the people in them."""
    settings = sample.settings
    rows = sample.rows.loc[texts.index.get_level_values(0)]
    subjects = _as_names(rows["subject"]) if settings.subject else ""
    writers = _as_names(sample.rows["assessor"])
    arguments: dict = {
        "texts": list(texts),
        "subjects": list(rows["subject"]),
        "names": list(rows["names"] + " " + subjects),
        "roster": sorted({*sample.roster_names, *sample.rows["names"], *writers}),
        "keep": settings.keep,
        "hide": settings.mask,
    }
    if sample.language == languages.ENGLISH:
        return cache.mask(**arguments, every_entity=settings.entities == "all")
    if sample.language == languages.OTHER:
        return any_language.mask(**arguments, writers=list(writers[rows.index]))
    return cache.mask(**arguments, language=sample.language, keep_grammar=True)


def _known(sample: Sample) -> dict[str, Any]:
    """The parts of results.json that only the reading and masking can tell."""
    return {
        "data": summary.describe(sample, hide_counts=True),
        "sample": {
            "notes": summary.published_notes(sample),
            "selection": sample.selection,
            "other_columns_stored": True,
            "ids_taken": sample.ids_taken,
        },
        "masking": {
            "finder": finders.available(),
            "names_given": bool(sample.settings.names or sample.roster_names),
            "entities": sample.settings.entities,
            "english_rules": sample.language == languages.ENGLISH,
        },
    }


def _as_names(ids: pd.Series) -> pd.Series:
    """Ids are often names. A word that many share, like "Student" in "Student 12", is not one."""
    worded = {name: words(name) for name in ids.unique()}
    shared = Counter(word for own in worded.values() for word in set(own))
    most = max(2, len(worded) / 5)
    return ids.map(lambda name: " ".join(word for word in worded[name] if shared[word] <= most))
