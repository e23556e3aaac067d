"""Changes to a gap's model: one more column held equal, or the busiest assessor left out.

No language model is refitted. docs/challenges.md says how the results are read.
"""

from collections.abc import Iterator

import pandas as pd

from faintpraise.small_cells import enough, is_known
from faintpraise.stats.contrasts import Columns, Contrast, covariate_matrix
from faintpraise.stats.design import Design

# The share of a gap that may be left once it is explained.
_MOST_LEFT = 0.5
# A column that leaves less of the variation in group, as pronouns do, is entangled with it.
_LEAST_VARIATION = 0.1
# With more covariate terms than this they are taken out once, which keeps each challenge quick.
_MOST_REFITTED = 4


def changes(
    table: pd.DataFrame,
    among: pd.Index,
    pair: Contrast,
    columns: Columns,
    candidates: dict[str, pd.Series],
) -> Iterator[tuple[dict[str, object], Design | None]]:
    """Make each change to the model of one comparison.

    Args:
        table: All the study's rows, which decide who the busiest assessor is.
        among: The rows that the gap was estimated on.
        pair: The groups that it compares.
        columns: The names of the table's people and covariates.
        candidates: The columns to try holding equal, by name.

    Yields:
        The change, and its design, or None where no gap can be estimated. The change says
        what it is `by`, and whether the model had `absorbed` that column already.
    """
    design = pair.design(table.loc[among], columns)
    rows = design.rows
    already = design.absorbing()
    for name, values in candidates.items():
        terms = covariate_matrix(values[rows.index].to_frame())
        absorbed = bool(abs(already.centre(terms)).max() <= 1e-8 * abs(terms).max())
        change = {"change": "adjust", "by": name, "absorbed": absorbed}
        yield change, _usable(design.holding(terms))

    if columns.assessor:
        assessors = table[columns.assessor]
        busiest = assessors[is_known(assessors)].mode()[:1]
        theirs = rows[columns.assessor].isin(busiest)
        # The difference is that assessor's part, so it must not rest on a few people.
        sides = [rows[theirs & side] for side in design.sides]
        if theirs.any() and all(side.empty or enough(side) for side in sides):
            change = {"change": "drop_assessor", "by": None, "absorbed": False}
            yield change, _usable(pair.design(rows[~theirs], columns))


def explains(before: float, after: float) -> bool:
    """Whether a change explains a gap. Lost significance does not: noise alone can do that.

    Args:
        before: The gap as it was reported, which must not be zero.
        after: The gap after the change.

    Returns:
        Whether at least half of it went.
    """
    return after / before <= _MOST_LEFT


def _usable(design: Design) -> Design | None:
    if not design.testable:
        return None
    absorbed = design.absorbing()
    if absorbed.centre(design.g).var() < _LEAST_VARIATION * design.centre(design.g).var():
        return None
    return absorbed if design.covariates.any(0).sum() > _MOST_REFITTED else design
