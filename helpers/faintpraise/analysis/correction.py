"""Scores corrected by people's codes of a random sample (Angelopoulos et al. 2023).

With m the score's estimate of a comment's code, and π the comment's chance of being coded, its corrected value is
m + (code - m) / π where it was coded, and m elsewhere. On average that is its code, however wrong m is.
"""

from copy import deepcopy
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import special

from faintpraise.coding import votes
from faintpraise.coding.plan import FEWEST_CODED
from faintpraise.dataset import Dataset, once
from faintpraise.gaps.estimate import correct, estimate
from faintpraise.gaps.outcome import Outcome, Results
from faintpraise.small_cells import codes, enough
from faintpraise.stats.clustered import NUMBERS, numbers
from faintpraise.stats.presence import standing

_FOLDS = 5
_LEAST_EXPECTED = 10  # Coded comments in a cell, for it to have a chance of its own.
_LEAST_ERRORS = 4


def add_corrections(scored: list[Results], data: Dataset, outcome: Outcome) -> None:
    """Give each of the outcome's entries that was coded its `corrected` numbers, or say why it is `not_corrected`."""
    coded, usable = votes.by_measure(data.coding), []
    whole_comments = [entry for entry in scored if not entry["text"]]
    if not (originals := [entry for entry in whole_comments if entry["measure"] in coded]):
        return
    entries = estimate(data, [replace(outcome, values=corrected_scores)])
    for original, entry in zip(originals, entries, strict=True):
        if pd.isna(entry["p"]):
            continue
        code = coded[entry["measure"]].reindex(data.table.index).dropna()
        rows = data.table.loc[code.index]
        sides = [rows[rows[entry["column"]] == entry[side]] for side in ("group", "reference")]
        compared = pd.concat(sides)
        if not all(len(side) >= FEWEST_CODED and enough(side) for side in sides):
            original["not_corrected"] = (
                f"each group needs {FEWEST_CODED} coded comments, about five people or more"
            )
        elif not all(enough(compared[code[compared.index] == value]) for value in (0, 1)):
            original["not_corrected"] = "too few of the coded comments have it, or too few lack it"
        else:
            entry |= _no_surer_than_the_sample(
                entry, list(map(len, sides)), len(rows) / len(data.table)
            )
            usable.append((original, entry, len(rows)))
    # The measures that were not coded are tests of the same question, so Holm's correction counts them too.
    family = [
        *entries,
        *(deepcopy(entry) for entry in whole_comments if entry["measure"] not in coded),
    ]
    correct(family)
    correct(entry.get("at_performance") for entry in family)
    for original, entry, size in usable:
        kept = {key: entry.get(key) for key in (*NUMBERS, "p_holm", "at_performance")}
        original["corrected"] = kept | {"standing": standing(entry), "coded": size}


@once
def corrected_scores(data: Dataset) -> pd.DataFrame:
    """A column for each measure that people have coded."""
    table, coded, values = data.table, votes.by_measure(data.coding), {}
    cells = table.groupby(data.groups, dropna=False).ngroup()
    for name, score in data.measures.items():
        if name in coded:
            code = coded[name].reindex(table.index)
            values[name] = corrected(
                code, recalibrated(code, score, table, data.settings.seed), cells
            )
    return pd.DataFrame(values, table.index)


def corrected(code: pd.Series, expected: pd.Series, cells: pd.Series) -> pd.Series:
    """`code` is NaN where not coded. π is the share coded in each large cell, which allows for a group's skips."""
    coded = code.notna()
    in_cell = coded.groupby(cells)
    large = in_cell.transform("size") * coded.mean() >= _LEAST_EXPECTED
    chance = in_cell.transform("mean").where(large, coded.mean())
    return expected + ((code - expected) / chance).fillna(0)


def recalibrated(code: pd.Series, score: pd.Series, rows: pd.DataFrame, seed: int) -> pd.Series:
    """m: a logistic regression of the code on the score, length and rating, fitted without the row's subject."""
    from sklearn.linear_model import LogisticRegression

    logit, size = special.logit(score.clip(1e-4, 1 - 1e-4)), np.log(rows["length"].clip(lower=1))
    x = np.column_stack([logit, size, rows["rating"].fillna(0)])
    people = codes(rows["subject"])
    folds = np.random.default_rng(seed).permutation(people.max() + 1)[people] % _FOLDS
    expected = score.to_numpy(float, copy=True)
    for fold in np.unique(folds):
        known = code.notna().to_numpy() & (folds != fold)
        if code[known].nunique() > 1:
            # Each comment enters as a yes and as a no, so that a split vote can count half for each.
            labels, weights = np.repeat([1, 0], known.sum()), np.r_[code[known], 1 - code[known]]
            model = LogisticRegression(solver="newton-cholesky").fit(
                np.tile(x[known], (2, 1)), labels, weights
            )
            expected[folds == fold] = model.predict_proba(x[folds == fold])[:, 1]
    return pd.Series(expected, score.index)


def _no_surer_than_the_sample(entry: Results, coded: list[int], chance: float) -> Results:
    """The wider of a gap's interval and that which four errors among each side's `coded` comments would give.

    A good score's rare errors can all escape the sample. The jackknife then sees none, and is sure.
    """
    error = np.sqrt(_LEAST_ERRORS * (1 - chance) * sum(size**-2 for size in coded))
    return max(entry, numbers(entry["gap"], error, min(coded) - 1), key=lambda gap: gap["high"])
