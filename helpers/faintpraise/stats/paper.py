"""The tests of Liu et al. (2022). They treat rows as independent, and are here so that the study can be repeated."""

from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from faintpraise.small_cells import enough, none_small
from faintpraise.stats.contrasts import Contrast, adjust, by_size


def t_test(
    table: pd.DataFrame, outcome: str, pair: Contrast, people: list[str]
) -> dict[str, float]:
    """Student's t-test of the group minus the reference. `people` names the id columns that need five people."""
    rows = table.dropna(subset=outcome)
    sides = [rows[rows[pair.column] == level] for level in (pair.group, pair.reference)]
    if not all(enough(side, people) for side in sides):
        return {"difference": np.nan, "p": np.nan}
    group, reference = (side[outcome].to_numpy(float) for side in sides)
    varies = max(np.ptp(group), np.ptp(reference)) > 1e-9
    p = stats.ttest_ind(group, reference).pvalue if varies else np.nan
    return {"difference": float(group.mean() - reference.mean()), "p": float(p)}


def cell_tests(
    table: pd.DataFrame, outcome: str, pair: Contrast, assessor_group: str, people: list[str]
) -> dict[str, Any]:
    """One-way ANOVA and Tukey's pairs (a minus b) over the two largest assessor groups by the two subject groups."""
    rows = table.dropna(subset=outcome)
    cells = {
        f"assessor {writer}, subject {level}": rows[
            (rows[assessor_group] == writer) & (rows[pair.column] == level)
        ]
        for writer in by_size(table[assessor_group])[:2]
        for level in (pair.reference, pair.group)
    }
    shown = {
        name: cell[outcome].to_numpy(float) for name, cell in cells.items() if enough(cell, people)
    }
    untested = {
        "anova_p": np.nan,
        "pairs": [],
        "too_small": [name for name in cells if name not in shown],
    }
    compared = rows[pair.select(rows)]
    if not none_small(compared, [pair.column, main_two(table[assessor_group])], people):
        return untested | {"too_small": list(cells)}
    if len(shown) < 2 or max(map(np.ptp, shown.values())) < 1e-9:
        return untested
    tukey, names = stats.tukey_hsd(*shown.values()), list(shown)
    pairs = [
        {
            "a": names[i],
            "b": names[j],
            "difference": tukey.statistic[i, j],
            "p": max(tukey.pvalue[i, j], 0.0),
        }
        for j, i in combinations(range(len(names)), 2)
    ]
    return untested | {"anova_p": stats.f_oneway(*shown.values()).pvalue, "pairs": pairs}


def withheld(tests: dict[str, Any]) -> dict[str, Any]:
    """What `cell_tests` returned, with every cell named as left out."""
    cells = dict.fromkeys(pair[side] for pair in tests["pairs"] for side in "ba")
    return {"anova_p": np.nan, "pairs": [], "too_small": [*cells, *tests["too_small"]]}


def main_two(levels: pd.Series) -> pd.Series:
    """The two largest levels, with the others as unknown."""
    return levels.where(levels.isin(by_size(levels)[:2]))


def theme_tests(
    table: pd.DataFrame, themes: pd.DataFrame, pair: Contrast, people: list[str]
) -> pd.DataFrame:
    """The paper's Table 2: Fisher's exact test with Holm's correction. Odds are the group's over the reference's."""
    sides = [(table[pair.column] == level).to_numpy() for level in (pair.group, pair.reference)]
    shown = all(enough(table.loc[side, people], people) for side in sides)
    rows = []
    for theme, present in zip(themes, themes.to_numpy().T, strict=True):
        counts = [[present[side].sum(), (present[side] == 0).sum()] for side in sides]
        numbers = (
            [*(100 * a / (a + b) for a, b in counts), *stats.fisher_exact(counts)]
            if shown
            else [np.nan] * 4
        )
        rows.append([theme, *numbers])
    tests = pd.DataFrame(
        rows, columns=["theme", "percent_group", "percent_reference", "odds_ratio", "p"]
    )
    return tests.assign(p_holm=adjust(tests["p"], "holm"))
