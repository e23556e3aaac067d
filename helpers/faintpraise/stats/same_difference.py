"""Many outcomes can differ for one reason.

If one group is more often called kind, that shows in the topic of warmth, in its praise, in remarks
on personality, in a theme and in several words. Hold the first equal, and the others' gaps shrink.
"""

from collections.abc import Sequence

import numpy as np
from numpy.linalg import lstsq

from faintpraise.stats import Matrix
from faintpraise.stats.design import Design

_MOSTLY = 0.5


def gather(design: Design, outcomes: Matrix, subjects: Sequence[object]) -> list[int]:
    """Find which gaps are one difference.

    An outcome joins an earlier one that takes half of its gap away when held equal, or a
    difference's first outcome from which it takes half. If the first outcomes take half only
    together, it joins the nearest. It never links two differences.

    Args:
        design: The rows of one comparison, and what is held equal.
        outcomes: A column for each outcome that differs, with the clearest first.
        subjects: What each is about. Those with the same subject are always one difference.

    Returns:
        For each outcome, the position of the first that shows its difference.
    """
    gaps, covariance = _gaps_and_covariance(design, outcomes)
    # How much of the row's gap goes when the column's outcome is held equal.
    taken = covariance / covariance.diagonal() * gaps / gaps[:, None]

    firsts: list[int] = []
    for place, subject in enumerate(subjects):
        leaders = sorted(set(firsts))
        shared = taken[place, :place].copy()
        shared[leaders] = np.maximum(shared[leaders], taken[leaders, place])
        slopes, *_ = lstsq(covariance[np.ix_(leaders, leaders)], covariance[leaders, place])
        together = slopes @ gaps[leaders] / gaps[place]

        if subject in subjects[:place]:
            firsts.append(firsts[subjects.index(subject)])
        elif shared.max(initial=together) >= _MOSTLY:
            firsts.append(firsts[shared.argmax()])
        else:
            firsts.append(place)
    return firsts


def _gaps_and_covariance(design: Design, outcomes: Matrix) -> tuple[Matrix, Matrix]:
    """The gap in each outcome, and how the outcomes go together within a group."""
    basis = design.basis()
    columns = design.centre(np.column_stack([design.g, outcomes]))
    columns -= basis @ (basis.T @ columns)
    products = columns.T @ columns
    gaps = products[0, 1:] / products[0, 0]
    covariance = products[1:, 1:] - np.outer(gaps, gaps) * products[0, 0]

    # Two outcomes that never vary within a group tell the groups apart alike, and are one.
    return gaps, covariance + 1e-9 * np.outer(gaps, gaps)
