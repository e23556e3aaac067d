"""Does a gap differ from writer to writer?

Each writer's gap is set against the median writer's, in standard errors. (Against the mean, a few harsh writers would
make the others stand out.) Dealing the groups out afresh among the people shows how far chance alone spreads those.
"""

import numpy as np
import pandas as pd
from scipy import sparse, special

from faintpraise.small_cells import MIN_PEOPLE
from faintpraise.stats.clustered import Design, margin

_DEALS, _AT_ONCE = 1000, 100
_FEWEST_BEYOND = (
    10  # With fewer deals beyond the real one, a fitted curve gives p better than counting does.
)


def unshared(
    design: Design, values: pd.Series, writer: pd.Series, rating: pd.Series, levels: np.ndarray
) -> tuple[pd.Series, pd.DataFrame]:
    """The gap that writers share at each row, which may vary with the --by `levels`.

    Then the values without it, the covariates, and each writer's own slope on the rating.
    """
    varying = np.column_stack([np.ones(len(values)), levels])
    terms = design.centre(
        np.column_stack([design.g[:, None] * varying, levels, design.covariates, rating])
    )
    y = design.centre(values.to_numpy())
    coefficients = np.linalg.lstsq(terms, y)[0]
    left, rating = y - terms @ coefficients, rating - rating.groupby(writer).transform("mean")
    products, squares = (
        (rating * other).groupby(writer).transform("sum") for other in (left, rating)
    )
    left = left - rating * products / (squares + 1e-9)
    shared = pd.Series(varying @ coefficients[: varying.shape[1]], values.index)
    return shared, pd.DataFrame({"assessor": writer, "group": design.g, "value": left})


def spread(rows: pd.DataFrame, seed: int) -> tuple[pd.DataFrame, dict[str, float]] | None:
    """For each writer with five people in each group: a `gap`, its `margin`, and a `p` corrected for their number.

    Then the standard deviation of their true gaps as `gap`, with its `low` and `high`, and the `p` of any spread.
    """
    cells = rows.groupby(["assessor", "subject"], as_index=False)[["group", "value"]].mean()
    own = cells.groupby("assessor")
    in_group, size = own["group"].transform("sum"), own["group"].transform("size")
    cells = cells[
        (np.minimum(in_group, size - in_group) >= MIN_PEOPLE)
        & (own["value"].transform("std") > 1e-9)
    ]
    (writer, names), (person, _) = pd.factorize(cells["assessor"]), pd.factorize(cells["subject"])
    if len(names) < MIN_PEOPLE:
        return None
    values = (cells["value"] - cells.groupby("assessor")["value"].transform("mean")).to_numpy()
    wrote, said = (
        sparse.csr_matrix((weights, (writer, person))) for weights in (np.ones(len(cells)), values)
    )
    people, squares = np.bincount(writer)[:, None], np.bincount(writer, values**2)[:, None]

    def compared(groups: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each column of the people's groups: the writers' gaps, their errors, and their distances."""
        ones = wrote @ groups
        worth = np.where((ones > 0) & (ones < people), ones * (people - ones) / people, np.nan)
        gaps, errors = (said @ groups) / worth, np.sqrt(squares / (people - 1) / worth)
        return (
            gaps,
            errors,
            np.nan_to_num(np.abs(gaps - np.median(np.nan_to_num(gaps), axis=0)) / errors),
        )

    groups, random = (
        cells["group"].groupby(person).first().to_numpy()[:, None],
        np.random.default_rng(seed),
    )
    gaps, errors, distances = (column[:, 0] for column in compared(groups))
    deals = (random.permuted(np.tile(groups, _AT_ONCE), axis=0) for _ in range(_DEALS // _AT_ONCE))
    by_chance = np.hstack([compared(deal)[2] for deal in deals])
    furthest = (1 + (by_chance.max(0) >= distances[:, None]).sum(1)) / (1 + _DEALS)
    df = people[:, 0] - 2
    within = np.sqrt(
        np.maximum(errors**2 * (df + 1) - gaps**2, 0) / df
    )  # The errors, less what the gap adds to them.
    writers = pd.DataFrame({"gap": gaps, "margin": margin(within, df), "p": furthest}, names)
    return writers, _between(gaps, errors) | {
        "p": _beyond(distances @ distances, (by_chance**2).sum(0))
    }


def _beyond(total: float, by_chance: np.ndarray) -> float:
    """The share of deals with as large a sum of squares. Far out, that of a gamma with their mean and variance."""
    if (count := (by_chance >= total).sum()) >= _FEWEST_BEYOND:
        return (1 + count) / (1 + len(by_chance))
    scale = by_chance.var() / by_chance.mean()
    return special.gammaincc(by_chance.mean() / scale, total / scale)


def _between(gaps: np.ndarray, errors: np.ndarray) -> dict[str, float]:
    """The spreads at which Cochran's Q is at its median and at its 95% limits, as in a meta-analysis."""
    spreads = np.linspace(0, 4 * max(gaps.std(), errors.min()), 400)
    weights = 1 / (errors**2 + spreads[:, None] ** 2)
    q = (weights * (gaps - (weights @ gaps / weights.sum(1))[:, None]) ** 2).sum(1)
    ends = np.interp(-special.chdtri(len(gaps) - 1, [0.5, 0.025, 0.975]), -q, spreads)
    return dict(zip(["gap", "low", "high"], ends.tolist(), strict=True))
