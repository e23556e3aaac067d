"""Before anyone codes: how many comments, and how many hours, does it take to see a gap of a given size?

A corrected gap's variance is about V (R² + (1 - R²) N / n) (1 / N1 + 1 / N0), where n of N comments are coded, the
groups have N1 and N0, the code has variance V, and the score accounts for R² of that.
"""

import math

import pandas as pd

from faintpraise.reading.sample import Sample

FEWEST_CODED = 30  # In each group. With fewer, no gap is corrected.
_VARIANCE, _R_SQUARED = 0.3 * 0.7, 0.4
_ERRORS = {
    "to see it": 2.80,
    "to make it a finding": 4.13,
}  # For 80% power, at p < 0.05 and at p < 0.001.
_WORDS_A_SECOND, _SECONDS_A_CODE = 3, 5


def comments_needed(gap: float, sizes: pd.Series, errors: float) -> int | None:
    """`sizes` counts each group's comments, the largest first. None where coding them all would not do."""
    allowed = (gap / errors) ** 2 / (_VARIANCE * (1 / sizes.iloc[:2]).sum())
    share = max((1 - _R_SQUARED) / (allowed - _R_SQUARED), FEWEST_CODED / sizes.iloc[:2].min())
    return math.ceil(share * sizes.sum()) if allowed >= 1 >= share else None


def in_words(sample: Sample, measures: int, size: int) -> str:
    column = next(iter(sample.references))
    sizes = sample.used[f"group:{column}"].value_counts()
    seconds = (
        sample.used["comment"].str.count(" ") + 1
    ).mean() / _WORDS_A_SECOND + _SECONDS_A_CODE * measures

    def work(comments: int | None) -> str:
        return (
            f"{comments:,} comments, {comments * seconds / 3600:.1f} hours"
            if comments
            else "more than there are"
        )

    rows = {
        f"{points} points": {
            aim: work(comments_needed(points / 100, sizes, errors))
            for aim, errors in _ERRORS.items()
        }
        for points in (5, 10, 15, 20, 30)
    }
    return (
        f"What each coder must do, for a gap in the share of comments between the two largest groups of '{column}':\n\n"
        f"{pd.DataFrame(rows).T.to_string()}\n\n"
        "These are rough. They give an 80% chance if 3 comments in 10 have the measure, its score has an AUC near "
        f"0.9, and rows are independent. A sample of this --size is {work(min(size, len(sample.used)))}."
    )
