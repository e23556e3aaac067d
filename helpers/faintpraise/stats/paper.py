"""The tests of Liu et al. (2022), so that the study can be repeated.

They treat rows as independent. "The paper's procedure" in docs/method.md says which choices are
ours.
"""

from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from faintpraise.small_cells import enough, none_small
from faintpraise.stats.contrasts import Contrast, by_size, holm


def t_test(table: pd.DataFrame, outcome: str, pair: Contrast) -> dict[str, float]:
    """Student's t-test.

    Args:
        table: A row for each evaluation.
        outcome: The column to compare. Rows without it are left out.
        pair: The groups to compare.

    Returns:
        The `difference`, group minus reference, and its `p`. Both are NaN with too few people.
    """
    rows = table.dropna(subset=outcome)
    sides = [rows[side] for side in pair.sides(rows)]
    if not all(map(enough, sides)):
        return {"difference": np.nan, "p": np.nan}
    group, reference = (side[outcome].to_numpy(float) for side in sides)
    varies = max(np.ptp(group), np.ptp(reference)) > 1e-9
    p = stats.ttest_ind(group, reference).pvalue if varies else np.nan
    return {"difference": float(group.mean() - reference.mean()), "p": float(p)}


def cell_tests(
    table: pd.DataFrame, outcome: str, pair: Contrast, people: list[str]
) -> dict[str, Any]:
    """One-way ANOVA and Tukey's pairs, over two groups of assessors by two of subjects.

    Args:
        table: A row for each evaluation. The two largest levels of its `assessor_group` are used.
        outcome: The column to compare. Rows without it are left out.
        pair: The subjects' groups.
        people: The id columns that need five people in each cell.

    Returns:
        `anova_p`, the `pairs` with each `difference` of `a` minus `b` and its `p`, and the cells
        that were left out as `too_small`.
    """
    rows = table.dropna(subset=outcome)
    cells = {}
    for writer in by_size(table["assessor_group"])[:2]:
        theirs = rows[rows["assessor_group"] == writer]
        for level in (pair.reference, pair.group):
            values = theirs[outcome][theirs[pair.column] == level]
            cells[f"assessor {writer}, subject {level}"] = values.to_numpy(float)
    if not none_small(rows[pair.select(rows)], [pair.column, main_two(table)], people):
        return _untested(list(cells))

    # Each cell now has five people, or nobody.
    names = [name for name in cells if cells[name].size]
    samples = [cells[name] for name in names]
    tests = _untested([name for name in cells if name not in names])
    if len(names) < 2 or max(map(np.ptp, samples)) < 1e-9:
        return tests

    tests["anova_p"] = stats.f_oneway(*samples).pvalue
    tukey = stats.tukey_hsd(*samples)
    for b, a in combinations(range(len(names)), 2):
        difference = tukey.statistic[a, b]
        p = max(tukey.pvalue[a, b], 0.0)
        tests["pairs"].append({"a": names[a], "b": names[b], "difference": difference, "p": p})
    return tests


def withheld(tests: dict[str, Any]) -> dict[str, Any]:
    """Take the figures out of tests that may not be shown.

    Args:
        tests: What `cell_tests` returned.

    Returns:
        The same keys, with every cell named as left out.
    """
    cells = dict.fromkeys(pair[side] for pair in tests["pairs"] for side in "ba")
    return _untested([*cells, *tests["too_small"]])


def main_two(table: pd.DataFrame) -> pd.Series:
    """Keep the two largest groups of assessors.

    Args:
        table: Rows with an `assessor_group`.

    Returns:
        That column, with the other levels as unknown.
    """
    levels = table["assessor_group"]
    return levels.where(levels.isin(by_size(levels)[:2]))


def theme_tests(
    table: pd.DataFrame, themes: pd.DataFrame, pair: Contrast, people: list[str]
) -> pd.DataFrame:
    """The paper's Table 2: Fisher's exact test with Holm's correction.

    Args:
        table: A row for each comment.
        themes: For the same rows, a column of ones and zeros for each theme.
        pair: The groups to compare.
        people: The id columns that need five people on each side.

    Returns:
        A row for each theme, with each side's percentage, the group's odds over the reference's,
        `p` and `p_holm`. All are NaN with too few people.
    """
    columns = ["percent_group", "percent_reference", "odds_ratio", "p"]
    tests = pd.DataFrame(np.nan, themes.columns, columns)
    sides = pair.sides(table)
    if all(enough(table[side], people) for side in sides):
        for theme, present in themes.items():
            counts = [np.bincount(present[side] == 0, minlength=2) for side in sides]
            percentages = [100 * present[side].mean() for side in sides]
            tests.loc[theme] = [*percentages, *stats.fisher_exact(counts)]
    return tests.assign(p_holm=holm(tests["p"]))


def _untested(too_small: list[str]) -> dict[str, Any]:
    return {"anova_p": np.nan, "pairs": [], "too_small": too_small}
