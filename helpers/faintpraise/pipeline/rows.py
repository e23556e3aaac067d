"""From a sample as it was read to a dataset: what masking is given, and the columns it yields."""

from collections import Counter
from typing import Any

import pandas as pd

from faintpraise.dataset import Dataset, word_counts
from faintpraise.masking import finders
from faintpraise.pipeline.inputs import own_dictionary
from faintpraise.reading import summary
from faintpraise.reading.comments import join_boxes
from faintpraise.reading.sample import Sample
from faintpraise.reading.stored import OWN_COLUMNS, OWN_PREFIXES
from faintpraise.reading.values import cell_text
from faintpraise.text.strings import words


def filled_boxes(sample: Sample) -> pd.Series:
    """List the texts to be masked.

    Args:
        sample: The rows as they were read.

    Returns:
        Each box that is not empty, by row and box. Rows that --where leaves out give none.
    """
    selected = sample.rows["reason"] != "not_selected"
    texts = sample.rows.loc[selected, _boxes(sample) or ["comment"]].stack()
    return texts[texts != ""]


def for_masking(sample: Sample, texts: pd.Series) -> tuple[dict[str, Any], list[str]]:
    """Gather what is known of the people whom the texts may name.

    Args:
        sample: The rows as they were read.
        texts: What `filled_boxes` gave.

    Returns:
        The arguments that masking takes in any language, and each text's writer.
    """
    settings = sample.settings
    rows = sample.rows.loc[texts.index.get_level_values(0)]
    subjects = _as_names(rows["subject"]) if settings.subject else ""
    writers = _as_names(sample.rows["assessor"])
    arguments = {
        "texts": list(texts),
        "subjects": list(rows["subject"]),
        "names": list(rows["names"] + " " + subjects),
        "roster": sorted({*sample.roster_names, *sample.rows["names"], *writers}),
        "keep": settings.keep,
        "hide": settings.mask,
    }
    return arguments, list(writers[rows.index])


def by_row(sample: Sample, masked: pd.Series) -> pd.DataFrame:
    """Put masked texts back in their rows.

    Args:
        sample: The rows as they were read.
        masked: The texts of `filled_boxes`, masked.

    Returns:
        A column for each of several boxes, and the whole comment as `masked`.
    """
    boxes = _boxes(sample)
    table = masked.unstack().reindex(index=sample.rows.index, columns=boxes or ["comment"])
    table = table.fillna("")
    return table[boxes].assign(masked=list(map(join_boxes, table.to_numpy())))


def dataset(sample: Sample, masked: pd.DataFrame) -> Dataset:
    """Make the dataset of the rated rows. Those with empty comments are included.

    Args:
        sample: The rows as they were read.
        masked: What `by_row` gave.

    Returns:
        The rows, with their groups and with what was learnt in reading them.
    """
    rows = sample.rated.drop(columns=["names", "reason"]).rename_axis("row")

    references = {}
    for group, reference in sample.references.items():
        column = f"{group} (group)" if group in OWN_COLUMNS else group
        rows = rows.rename(columns={f"group:{group}": column})
        references[column] = reference

    for box in _boxes(sample):
        rows[box.replace("box:", "words:", 1)] = word_counts(rows[box])
    rows = rows.assign(**masked)
    rows["length"] = rows["comment"].str.count(" ") + 1
    rows["empty_comment"] = (rows["comment"] == "").astype(int)

    settings = sample.settings
    rows = with_others(rows, sample.others)
    data = Dataset(
        rows, {}, settings, sample.labels, _known(sample), own_dictionary(settings), sample.english
    )
    return data.grouped(references)


def with_others(rows: pd.DataFrame, others: pd.DataFrame) -> pd.DataFrame:
    """Add the table's columns that have no role.

    Args:
        rows: A dataset's rows.
        others: Those columns, as text.

    Returns:
        The rows with each column: as numbers where that loses nothing, under its own name if free.
    """
    for name, cells in others.items():
        values = pd.to_numeric(cells, errors="coerce")
        if list(values.map(cell_text)) != list(cells):
            values = cells.where(cells != "", None)
        if name in OWN_COLUMNS or name.startswith(OWN_PREFIXES):
            name = f"(column) {name}"
        rows = rows.assign(**{name: values})
    return rows


def _boxes(sample: Sample) -> list[str]:
    return list(sample.rows.filter(regex="^box:"))


def _known(sample: Sample) -> dict[str, Any]:
    """The parts of results.json that only the reading and masking can tell."""
    settings = sample.settings
    return {
        "data": summary.describe(sample, hide_counts=True),
        "sample": {
            "notes": summary.published_notes(sample, settings),
            "selection": sample.selection,
            "other_columns_stored": True,
            "ids_taken": sample.ids_taken,
        },
        "masking": {
            "finder": finders.available(),
            "names_given": bool(settings.names),
            "entities": settings.entities,
            "english_rules": sample.english,
        },
    }


def _as_names(ids: pd.Series) -> pd.Series:
    """Ids are often names. A word that many share, like "Student" in "Student 12", is not one."""
    worded = {name: words(name) for name in ids.unique()}
    shared = Counter(word for own in worded.values() for word in set(own))
    most = max(2, len(worded) / 5)
    return ids.map(lambda name: " ".join(word for word in worded[name] if shared[word] <= most))
