"""Who is in the sample, and which rows were left out."""

import numpy as np

from faintpraise.analysis import group_summaries
from faintpraise.dataset import Dataset
from faintpraise.findings.sample import SampleFinding
from faintpraise.gaps.finding import Analysis, Finding
from faintpraise.gaps.people import people
from faintpraise.reading import sample as reading
from faintpraise.reading import summary
from faintpraise.results import Results, file
from faintpraise.results.study import Sample
from faintpraise.small_cells import enough


def describe(data: Dataset) -> Finding:
    """Count the rows and people in each group.

    Args:
        data: The rows, with what was learnt of them when they were read.

    Returns:
        The groups' sizes and means, the rows that were left out, and a chart of the ratings.
    """
    read = {key: part for key, part in data.known.items() if key in ("data", "masking", "sample")}
    own = Results(sample=Sample(notes=[])) | file.from_json(read or _as_stored(data))
    scale = summary.scale_in_words(data.table["rating"], data.labels) if data.has_rating else None
    own.sample |= people(data) | group_summaries.describe(data)
    own.sample |= Sample(scale=scale, labels=list(data.labels.items()))

    # Reading described every row. Figures that differ from these by a few people would expose them.
    own.data.mean_words = round(data.table["length"].mean(), 12) if enough(data.table) else None
    as_read = dict(zip(data.groups, own.data.groups.values(), strict=True))
    for group in own.sample.levels:
        if group.column in as_read:
            as_read[group.column][group.level] = {
                "rows": group.comments,
                "subjects": group.subjects,
                "mean_rating": group.mean_rating and round(group.mean_rating, 12),
            }
    return ANALYSIS.found(data, own)


def _as_stored(data: Dataset) -> file.Json:
    """Rows that were chosen after reading are accounted for from here on."""
    reason = np.where(data.rows["empty_comment"] == 1, "empty_comment", "")
    rows = data.rows.assign(reason=reason, comment=data.rows["masked"])
    rows = rows.rename(columns={column: f"group:{column}" for column in data.groups})
    sample = reading.Sample(rows, "", references=dict.fromkeys(data.groups))
    return {"data": summary.describe(sample, hide_counts=True)}


ANALYSIS = Analysis(
    "sample", order=10, title="Who is in the sample", key="sample.levels", finding=SampleFinding
)
