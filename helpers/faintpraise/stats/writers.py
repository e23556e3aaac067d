"""Does a gap differ from writer to writer? docs/actions.md gives the procedure.

Each writer's gap is set against the median writer's, in standard errors. (Against the mean, a few
harsh writers would make the others stand out.) Dealing the groups out afresh among the people shows
how far chance alone spreads those distances.
"""

import numpy as np
import pandas as pd
from numpy.linalg import lstsq
from numpy.random import default_rng
from scipy import sparse, special

from faintpraise.small_cells import MIN_PEOPLE
from faintpraise.stats import Matrix, Vector
from faintpraise.stats.clustered import margin
from faintpraise.stats.contrasts import covariate_matrix
from faintpraise.stats.design import Design, sum_of_squares

_DEALS = 1000
_DEALS_AT_ONCE = 100
# With fewer deals beyond the real one, a fitted curve gives p better than counting does.
_FEWEST_BEYOND = 10


def unshared(
    design: Design, values: pd.Series, writer: pd.Series
) -> tuple[pd.Series, pd.DataFrame]:
    """Take out of an outcome the gap that all writers share.

    Args:
        design: The rows of one comparison. The shared gap may differ between their --by levels.
        values: The outcome.
        writer: Who wrote each row, or NaN if unknown.

    Returns:
        The shared gap at each row. Then each row's `subject`, `assessor`, `group` and `value`,
        which is the outcome without that gap, the covariates, and the writer's own slope on the
        rating.
    """
    rating = design.rows["rating"].fillna(0)
    levels = covariate_matrix(design.rows.filter(regex="^by:"))
    gap_terms = np.column_stack([np.ones(design.n), levels])
    terms = np.column_stack([design.g[:, None] * gap_terms, levels, design.covariates, rating])
    x = design.centre(terms)
    y = design.centre(values.to_numpy())
    coefficients = lstsq(x, y)[0]
    residuals = y - x @ coefficients
    shared = pd.Series(gap_terms @ coefficients[: gap_terms.shape[1]], values.index)

    rating = rating - rating.groupby(writer).transform("mean")
    products = (rating * residuals).groupby(writer).transform("sum")
    squares = (rating**2).groupby(writer).transform("sum")
    left = residuals - rating * products / (squares + 1e-9)
    return shared, design.rows[["subject"]].assign(assessor=writer, group=design.g, value=left)


def spread(rows: pd.DataFrame, seed: int) -> tuple[pd.DataFrame, dict[str, float]] | None:
    """Compare the writers who have five people in each group, by a permutation test.

    Args:
        rows: The table that `unshared` gives.
        seed: For the deals.

    Returns:
        A row for each writer, with a `gap`, its `margin`, and a `p` corrected for their number.
        Then the standard deviation of their true gaps as `gap`, with its `low` and `high`, and the
        `p` of any spread. With fewer than five such writers, None.
    """
    # A cell is all that one writer said of one person.
    cells = rows.groupby(["assessor", "subject"], as_index=False)[["group", "value"]].mean()
    cells = cells[_can_be_compared(cells)]
    writer, names = cells["assessor"].factorize()
    person, _ = cells["subject"].factorize()
    if len(names) < MIN_PEOPLE:
        return None

    values = cells["value"] - cells.groupby(writer)["value"].transform("mean")
    # These two have a row for each writer, and a column for each person.
    wrote_about = sparse.csr_array((np.ones(len(cells)), (writer, person)))
    said = sparse.csr_array((values, (writer, person)))
    people = np.bincount(writer)[:, None]
    variances = np.bincount(writer, values**2)[:, None] / (people - 1)

    def compared(groups: Matrix) -> Matrix:
        """For each column of the people's groups: the writers' gaps, errors and distances."""
        in_group = wrote_about @ groups
        # n var(g), for a writer who has people on both sides.
        size = in_group * (people - in_group) / people
        size[size <= 0] = np.nan
        gaps = said @ groups / size
        errors = (variances / size) ** 0.5
        distances = abs(gaps - np.median(np.nan_to_num(gaps), axis=0)) / errors
        return np.array([gaps, errors, np.nan_to_num(distances)])

    groups = cells["group"].groupby(person).first().to_numpy()[:, None]
    gaps, errors, distances = compared(groups)[..., 0]
    random = default_rng(seed)
    copies = np.tile(groups, _DEALS_AT_ONCE)
    deals = (random.permuted(copies, axis=0) for _ in range(_DEALS // _DEALS_AT_ONCE))
    by_chance = np.hstack([compared(deal)[2] for deal in deals])

    # A writer's p counts the deals in which any writer lay as far out.
    as_far = (by_chance.max(0) >= distances[:, None]).sum(1)
    # The margin rests on the errors, less what the writer's own gap adds to them.
    df = np.bincount(writer) - 2
    within = ((errors**2 * (df + 1) - gaps**2).clip(0) / df) ** 0.5
    writers = {"gap": gaps, "margin": margin(within, df), "p": (1 + as_far) / (1 + _DEALS)}

    p = _share_beyond(sum_of_squares(distances), sum_of_squares(by_chance))
    return pd.DataFrame(writers, names), _true_spread(gaps, errors) | {"p": p}


def _can_be_compared(cells: pd.DataFrame) -> pd.Series:
    """Whether each cell's writer has five people in each group, and did not say the same of all."""
    by_writer = cells.groupby("assessor")
    in_group = by_writer["group"].transform("sum")
    in_reference = by_writer["group"].transform("size") - in_group
    varies = by_writer["value"].transform("std") > 1e-9
    return (in_group >= MIN_PEOPLE) & (in_reference >= MIN_PEOPLE) & varies


def _share_beyond(observed: Vector, by_chance: Vector) -> float:
    """The share of deals with as large a sum. Far out, a gamma's with their mean and variance."""
    count = (by_chance >= observed).sum()
    if count >= _FEWEST_BEYOND:
        return (1 + count) / (1 + _DEALS)
    scale = by_chance.var() / by_chance.mean()
    return special.gammaincc(by_chance.mean() / scale, observed / scale)


def _true_spread(gaps: Vector, errors: Vector) -> dict[str, float]:
    """The spreads at which Cochran's Q is at its median and its 95% limits, as in a meta-analysis.

    Q = sum(w (gap - mean)^2), with weights w = 1 / (error^2 + spread^2) in the mean too. At the
    true spread it is chi-squared, with one degree of freedom fewer than there are writers.
    """
    spreads = np.linspace(0, 4 * max(gaps.std(), errors.min()), 400)
    weights = 1 / (errors**2 + spreads[:, None] ** 2)
    means = weights @ gaps / weights.sum(1)
    q = (weights * (gaps - means[:, None]) ** 2).sum(1)
    wanted = special.chdtri(len(gaps) - 1, [0.5, 0.025, 0.975])
    # Q falls as the spread grows, and `interp` needs a curve that rises.
    gap, low, high = np.interp(-wanted, -q, spreads).tolist()
    return {"gap": gap, "low": low, "high": high}
