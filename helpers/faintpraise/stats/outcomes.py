"""The gap in any number that each comment has: at the same rating, and at the same performance.

One noisy rating holds only part of performance equal, and praise follows performance. So a gap can
be estimated again with the person's other ratings as the instrument for this one. These are steps
8 to 10 of "The procedure" in docs/method.md.
"""

from collections.abc import Collection
from contextlib import suppress
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from faintpraise.small_cells import MIN_PEOPLE
from faintpraise.stats import Matrix, Vector
from faintpraise.stats.answer import Scored, from_others, is_strong
from faintpraise.stats.clustered import NUMBERS, Model, Singular, numbers
from faintpraise.stats.contrasts import Columns, Contrast, by_size, covariate_matrix
from faintpraise.stats.decisions import curve
from faintpraise.stats.design import Design, distinct

_RATING_KNOTS = 5


def holding_equal(design: Design, held: Collection[str], *, with_rating: bool = True) -> Design:
    """Hold some of a design's columns equal, besides its covariates.

    Args:
        design: The rows of one comparison.
        held: The columns. "length" enters as its logarithm and the square of that, and
            "mean_rating" as a curve. "rating_curve" lets the rating's line bend.
        with_rating: False leaves the rating out, for a model that takes care of that itself.

    Returns:
        A copy of the design that has their terms too.
    """
    terms = []
    for name in held if design.n else ():
        if name == "length":
            size = np.log(design.numbers(name).clip(1))
            terms += [size, size**2]
        elif name == "mean_rating":
            terms.append(curve(design.numbers(name)))
        elif name == "rating_curve":
            terms += [curve(design.numbers("rating"), _RATING_KNOTS)] if with_rating else []
        elif with_rating or name != "rating":
            terms.append(covariate_matrix(design.rows[[name]]))
    return design.holding(*terms)


def per_comment_and_per_word(outcomes: Matrix, length: Vector, *, is_rate: bool) -> list[Matrix]:
    """Take outcomes as if further words added nothing to them, and as if they added in proportion.

    Args:
        outcomes: A column for each.
        length: Each row's words.
        is_rate: Whether they are per word already.

    Returns:
        The outcomes as they are and, unless they are rates, less what is usual for so many words.
    """
    if is_rate:
        return [outcomes]
    return [outcomes, outcomes - np.outer(length / length.mean(), outcomes.mean(axis=0))]


def linear_gaps(design: Design, outcomes: Matrix) -> pd.DataFrame:
    """Estimate the group's gap in each outcome, by least squares.

    Args:
        design: The rows of one comparison, and what is held equal.
        outcomes: A column for each.

    Returns:
        A row of `NUMBERS` for each outcome. They are NaN where the groups cannot be compared.
    """
    gaps = group_gaps(design, outcomes)
    if design.testable:
        for constant in np.flatnonzero(np.ptp(outcomes, axis=0) == 0):
            gaps.loc[constant] = [0, 0, 0, 0, 1]
    return gaps


def performance_gaps(
    design: Design, outcomes: Any, held: Collection[str], whole: Design
) -> pd.DataFrame:
    """Estimate the group's gap in each outcome at the same performance.

    Args:
        design: The rows of one comparison.
        outcomes: A column for each. They may be sparse.
        held: The columns to hold equal. Performance takes the place of "rating".
        whole: All the comparison's rows, whose ratings give the instrument. Every comment about a
            person says how they perform, also one that lacks these outcomes.

    Returns:
        A row of `NUMBERS` for each outcome. They are NaN where the groups cannot be compared, the
        rating is not among `held`, or the other ratings say too little about this one.
    """
    if "rating" in held and design.testable:
        rating = design.numbers("rating")
        by_row = pd.Series(from_others(whole, whole.numbers("rating")), whole.rows.index)
        others = by_row[design.rows.index].to_numpy()
        design = holding_equal(design, held, with_rating=False)
        if is_strong(design, rating, others):
            return group_gaps(design, outcomes, rating, instrument=others)
    return pd.DataFrame(np.nan, range(outcomes.shape[1]), NUMBERS)


def group_gaps(
    design: Design, outcomes: Any, *beside: Vector, instrument: Vector | None = None
) -> pd.DataFrame:
    """Fit one model to any number of outcomes, a batch at a time.

    Args:
        design: The rows of one comparison.
        outcomes: A column for each. They may be sparse, as thousands of words are.
        *beside: A regressor besides the group, if any.
        instrument: For that regressor.

    Returns:
        A row of the group's `NUMBERS` for each outcome, or NaN where the model cannot be fitted.
    """
    is_sparse = sparse.issparse(outcomes)
    if is_sparse:
        outcomes = outcomes.tocsc()
    gap, error = np.full((2, outcomes.shape[1]), np.nan)
    if design.testable:
        with suppress(Singular):
            model = Model(design, design.g, *beside, instrument=instrument)
            step = max(16, 200_000 // design.n)
            for start in range(0, len(gap), step):
                batch = slice(start, start + step)
                y = outcomes[:, batch]
                gap[batch], error[batch], *_ = model.fit(y.toarray() if is_sparse else y)

    gaps = numbers(gap, error, design.df)
    # A gap that is only rounding error has a standard error that is only rounding error too.
    gaps["p"][abs(gap) < 1e-10] = 1
    return pd.DataFrame(gaps)


def assessor_interactions(
    table: pd.DataFrame, pair: Contrast, columns: Columns
) -> list[dict[str, Any]]:
    """How much larger the forward gap is with each group of assessors than with the largest one.

    Args:
        table: Rows with ratings and an `assessor_group`. Those without a prediction are left out.
        pair: The subjects' groups that are compared.
        columns: The names of the table's columns.

    Returns:
        An entry of `audit.outcomes` for each group of assessors but the largest. Its `NUMBERS` are
        NaN unless all four cells have five subjects and five assessors.
    """
    writers = table["assessor_group"]
    levels = by_size(writers)
    entries = []
    for level in levels[1:]:
        scored = Scored.of(table[writers.isin([level, levels[0]])], pair, columns, None)
        design = scored.design
        theirs = (design.rows["assessor_group"] == level).to_numpy(bool)
        cells = product([theirs, ~theirs], design.sides, [design.writer, design.subject])
        fewest = min(distinct(people[by_them & side]) for by_them, side, people in cells)

        gap = dict.fromkeys(NUMBERS, np.nan)
        if fewest >= MIN_PEOPLE:
            df = min(distinct(design.writer[theirs]), distinct(design.writer[~theirs])) - 1
            with suppress(Singular):
                model = Model(design.holding(scored.h, design.g, theirs), design.g * theirs)
                fit = model.fit(scored.y)
                gap = numbers(fit.coefficient, fit.error, df)
        about = {"outcome": "assessor_interaction", "assessor_group": f"{level} minus {levels[0]}"}
        entries.append(pair.labels() | about | gap)
    return entries
