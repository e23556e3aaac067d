"""Does a theme or word appear more often for one group? This is step 9 in docs/method.md.

`present` is always a matrix of ones and zeros, usually sparse, with a row for each comment and a
column for each term.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from faintpraise.small_cells import MIN_PEOPLE, codes
from faintpraise.stats import Ids, Mask, Matrix, Vector
from faintpraise.stats.answer import ALPHA, from_others
from faintpraise.stats.contrasts import Columns, Contrast, adjust, rounded_p
from faintpraise.stats.design import Design, membership
from faintpraise.stats.outcomes import group_gaps, held_terms, performance_gaps
from faintpraise.text.strings import words

_MOST_TERMS = 3000
_SHARES = ["share_group", "share_reference"]
# Each odds ratio, and the gap that it follows from.
_ODDS = {"odds_ratio": "gap", "odds_low": "low", "odds_high": "high"}
_COLUMNS = [*_SHARES, "gap", "se", "low", "high", *_ODDS, "p"]


def common_terms(
    table: pd.DataFrame,
    text: str,
    columns: Columns,
    *,
    phrases: bool,
    wanted: Callable[[str], bool] = bool,
) -> tuple[Any, list[str]]:
    """Find the 3,000 commonest terms. Each needs ten comments, five subjects and five assessors.

    Args:
        table: A row for each comment.
        text: The column of comments.
        columns: The names of the table's people.
        phrases: Whether two-word phrases are terms, as well as words.
        wanted: Says whether a term may be used.

    Returns:
        `present`, and the terms of its columns, the commonest first.
    """
    from sklearn.feature_extraction.text import CountVectorizer

    counter = CountVectorizer(analyzer=partial(_terms, phrases=phrases), binary=True, min_df=10)
    try:
        present = counter.fit_transform(table[text])
    except ValueError:
        # No term is common enough.
        return sparse.csr_matrix((len(table), 0)), []
    terms = counter.get_feature_names_out()
    allowed = np.flatnonzero(shareable(present, table, columns) & list(map(wanted, terms)))
    comments = np.ravel(present.sum(0))[allowed]
    chosen = allowed[np.argsort(-comments, kind="stable")[:_MOST_TERMS]]
    return present[:, chosen], terms[chosen].tolist()


def _terms(comment: str, phrases: bool) -> list[str]:
    """A comment's words and, within each clause, its two-word phrases."""
    terms = []
    for clause in map(words, re.split(r"[.,;:!?()]", comment)):
        terms += clause
        if phrases:
            terms += map(" ".join, pairwise(clause))
    return terms


def shareable(present: Any, table: pd.DataFrame, columns: Columns) -> Mask:
    """Apply the small-cell rule to terms.

    Args:
        present: Which comments hold each term.
        table: The same comments' rows.
        columns: The names of the table's people.

    Returns:
        For each term, whether it rests on five comments, five subjects and five assessors.
    """
    people = [np.arange(len(table)), *(codes(table[name]) for name in columns.people)]
    return np.all([_people_with(present, ids) >= MIN_PEOPLE for ids in people], axis=0)


def _people_with(present: Any, ids: Ids) -> Vector:
    """For each term, the number of people who have it in any of their comments."""
    return (membership(ids) @ present > 0).sum(0)


def term_gaps(
    table: pd.DataFrame,
    present: Any,
    terms: list[str],
    pairs: list[Contrast],
    columns: Columns,
    held: Sequence[str],
) -> pd.DataFrame:
    """Test every term in every comparison, with one correction over them all.

    Args:
        table: A row for each comment.
        present: Which comments hold each term.
        terms: The terms, as `common_terms` gives them.
        pairs: Which groups to compare.
        columns: The names of the table's people and covariates.
        held: The columns to hold equal. With "rating", performance is held equal in a second test.

    Returns:
        A row for each comparison and `word` that could be tested, the clearest first. It has the
        columns of `presence_gaps`, Benjamini and Hochberg's `q`, `at_performance` and `standing`.
    """
    at_rating = []
    at_performance = []
    for pair in pairs:
        chosen = pair.select(table)
        rows = table[chosen]
        design = pair.design(rows, columns)
        gaps = presence_gaps(design, present[chosen], held_terms(rows, held))
        at_rating.append(pd.DataFrame(pair.labels() | {"word": terms}).join(gaps))
        if "rating" in held:
            rating = rows["rating"].to_numpy(float)
            others = from_others(design, rating)
            controls = held_terms(rows, [name for name in held if name != "rating"])
            at_performance.append(
                performance_gaps(design, present[chosen], rating, others, controls)
            )

    gaps = pd.concat(at_rating, ignore_index=True).dropna(subset="p")
    gaps["p"] = gaps["p"].map(rounded_p)
    gaps = gaps.assign(q=adjust(gaps["p"], "bh"), at_performance=None)
    if at_performance:
        second = pd.concat(at_performance, ignore_index=True).loc[gaps.index].dropna(subset="p")
        second = second.assign(p_holm=adjust(second["p"], "holm"), q=adjust(second["p"], "bh"))
        gaps["at_performance"] = list(map(second.to_dict("index").get, gaps.index))
    gaps["standing"] = list(map(standing, gaps[["gap", "q", "at_performance"]].to_dict("records")))
    return gaps.sort_values(["q", "p", "word"], ignore_index=True)


def standing(entry: Mapping[str, Any]) -> str:
    """Say what a gap's two tests amount to.

    Args:
        entry: A `gap` with its `q` or else its `p_holm`, and perhaps the same in `at_performance`.

    Returns:
        "finding" if it differs at the same rating and at the same performance.
        "follows_performance" if only at the same rating.
        "at_rating" if at the same rating, where there is one, and performance could not be held
        equal. Otherwise "none_shown".
    """
    test = "q" if "q" in entry else "p_holm"
    second = entry.get("at_performance")
    if entry[test] is None or not entry[test] < ALPHA:
        return "none_shown"
    if second is None:
        return "at_rating"
    if second[test] < ALPHA and second["gap"] * entry["gap"] > 0:
        return "finding"
    return "follows_performance"


def presence_gaps(design: Design, present: Any, controls: Sequence[Matrix]) -> pd.DataFrame:
    """Fit a linear probability model to each term.

    Args:
        design: The rows of one comparison.
        present: Which of them hold each term.
        controls: What to hold equal, besides the design's covariates.

    Returns:
        A row for each term, with each side's crude share, the gap's `NUMBERS`, and the odds ratio
        with its interval. Gaps are shares: 0.05 is five percentage points. If the model cannot be
        fitted, all are NaN and `adjusted` is False.
    """
    gaps = group_gaps(design.holding(*controls), present)
    if gaps["p"].isna().all():
        return pd.DataFrame(np.nan, gaps.index, _COLUMNS).assign(adjusted=False)
    present = sparse.csr_array(present)
    gaps[_SHARES] = np.transpose([present[side].mean(0) for side in design.sides])

    # Where fewer than five subjects on a side have the term, the model's p is too rough to stand
    # alone. It is then the larger of that and Fisher's on subjects.
    having = np.array([_people_with(present[side], design.subject[side]) for side in design.sides])
    few = having.min(0) < MIN_PEOPLE
    exact = [_fisher(*counts, *design.subjects) for counts in having.T[few].tolist()]
    gaps.loc[few, "p"] = np.maximum(gaps["p"][few], exact)

    # The odds ratio compares two adjusted shares: they differ by the gap, and average to the
    # overall share.
    weight = design.g.mean()
    overall = present.mean(0)
    for name, gap in _ODDS.items():
        group = (overall + (1 - weight) * gaps[gap]).clip(0, 1)
        reference = (overall - weight * gaps[gap]).clip(0, 1)
        gaps[name] = group * (1 - reference) / ((1 - group) * reference)
    return gaps[_COLUMNS].assign(adjusted=True)


@lru_cache(maxsize=10_000)
def _fisher(in_group: int, in_reference: int, group: int, reference: int) -> float:
    """The p for so many subjects with a term, out of so many. Thousands of words share a few."""
    from scipy.stats import fisher_exact

    return fisher_exact([[in_group, group - in_group], [in_reference, reference - in_reference]])[1]
