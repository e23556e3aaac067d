"""The lists in a run's private/ folder, which are for the study's owner alone."""

import numpy as np
import pandas as pd

from faintpraise.coding import votes
from faintpraise.dataset import Dataset
from faintpraise.reading.sample import REASONS, Sample

Lists = dict[str, pd.DataFrame]
_OWN = [
    "subject",
    "assessor",
    "rating",
    "assessor_group",
    "masked",
    "as_written",
    "length",
    "prediction",
    "residual",
]
_PREFIXES = ("adjust:", "theme:", "code:", "rating:", "by:")


def exclusions(sample: Sample) -> Lists:
    """List what was left out, and why.

    Args:
        sample: What `pipeline.read` gave.

    Returns:
        `excluded_rows`, `subjects_to_check` and `unmatched`, which is a table for --matches.
    """
    excluded = sample.rows.loc[sample.rows["reason"] != "", ["reason"]]
    listed = [(reason, subject) for reason in sample.ids for subject in sample.ids[reason]]
    return {
        "excluded_rows": excluded.reset_index(names="row"),
        "subjects_to_check": pd.DataFrame(listed, columns=["reason", "subject"]),
        "unmatched": sample.unsettled.table(),
    }


def letters(sample: Sample, data: Dataset) -> Lists:
    """List what was kept of each letter, and why any was left out.

    Args:
        sample: What `pipeline.read` gave.
        data: What `pipeline.mask` made of it. No letter is ever stored unmasked.

    Returns:
        `letters`, if the study has any.
    """
    if sample.letters.empty:
        return {}
    rows = sample.rows.reindex(sample.letters.index)
    listed = sample.letters.drop(columns="names").assign(kept=data.rows["masked"])
    listed.insert(1, "subject", rows["subject"])
    listed.insert(2, "left_out", rows["reason"].map(REASONS))
    return {"letters": listed.reset_index(names="row")}


def disagreements(data: Dataset) -> Lists:
    """List the comments on which coders differ.

    Args:
        data: The masked rows, with their `coding`.

    Returns:
        `disagreements`, if there are any.
    """
    disputed = votes.disagreements(data.coding, data.commented["masked"])
    return {"disagreements": disputed} if len(disputed) else {}


def predictions(data: Dataset) -> Lists:
    """List each comment with its ids, groups and prediction.

    Args:
        data: The scored rows.

    Returns:
        `predictions`.
    """
    rows = data.commented
    if not data.has_rating:
        rows = rows.assign(prediction=np.nan, residual=np.nan)
    listed = [
        column
        for column in rows
        if column in [*_OWN, *data.references] or column.startswith(_PREFIXES)
    ]
    return {"predictions": rows[listed].reset_index()}
