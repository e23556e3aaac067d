"""Does a theme or word appear more often for one group, at the same rating and length?

One noisy rating holds only part of performance equal, and praise follows performance. So each gap is estimated again
with the person's other ratings as the instrument for this one: `at_performance`.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from faintpraise.plumbing.texts import words
from faintpraise.stats.answer import first_stage, from_others, strong
from faintpraise.stats.clustered import MIN_PEOPLE, Design, Model, Singular, codes, margin
from faintpraise.stats.contrasts import Columns, Contrast, adjust, testable
from faintpraise.stats.outcomes import NUMBERS, first_terms, held_terms

MAX_WORDS = 3000
_NUMBERS = ["share_group", "share_reference", "gap", "se", "low", "high", "odds_ratio", "odds_low", "odds_high", "p"]


def term_gaps(
    table: pd.DataFrame, present: Any, terms: list[str], pairs: list[Contrast], columns: Columns, *, same_rating: bool
) -> pd.DataFrame:
    """A row per contrast and term of `common_terms`, the clearest first, with Benjamini-Hochberg q-values.

    Without `same_rating`, neither rating nor length is held equal: that finds the words which reveal the group.
    """
    parts, seconds = [], []
    for pair in pairs:
        chosen = pair.select(table)
        rows = table[chosen]
        design, size = pair.design(rows, columns), held_terms(rows, ["length"])
        rating = [rows[columns.rating].to_numpy(float)] if columns.rating else []
        about = pd.DataFrame(pair.labels() | {"word": terms})
        parts.append(about.join(presence_gaps(design, present[chosen], [*rating, *size] if same_rating else [])))
        if rating and same_rating:
            seconds.append(performance_gaps(design, present[chosen], rating[0], from_others(design, rating[0]), size))
    gaps = pd.concat(parts, ignore_index=True).dropna(subset="p")
    gaps = gaps.assign(q=adjust(gaps["p"], "bh"), at_performance=None)
    if seconds:
        second = pd.concat(seconds, ignore_index=True).loc[gaps.index].dropna(subset="p")
        second = second.assign(p_holm=adjust(second["p"], "holm"), q=adjust(second["p"], "bh")).to_dict("index")
        gaps["at_performance"] = [second.get(row) for row in gaps.index]
    gaps["standing"] = [standing(entry) for entry in gaps.to_dict("records")]
    return gaps.sort_values(["q", "p", "word"], ignore_index=True)


def standing(one: Mapping[str, Any]) -> str:
    """What an entry with an `at_performance` amounts to.

    "finding": it differs at the same rating and at the same performance. "follows_performance": only at the same
    rating. "at_rating": at the same rating, if there is one, and performance could not be held equal. Otherwise
    "none_shown".
    """
    test, second = "q" if "q" in one else "p_holm", one.get("at_performance")
    if one[test] is None or not one[test] < 0.05:
        return "none_shown"
    if second is None:
        return "at_rating"
    return "finding" if second[test] < 0.05 and second["gap"] * one["gap"] > 0 else "follows_performance"


def terms_of(comment: str, phrases: bool = True) -> list[str]:
    """A comment's words and, within each clause, its two-word phrases."""
    clauses = [words(clause) for clause in comment.translate(str.maketrans(",;:!?()", ".......")).split(".")]
    pairs = [f"{a} {b}" for clause in clauses for a, b in pairwise(clause)] if phrases else []
    return [word for clause in clauses for word in clause] + pairs


def common_terms(
    table: pd.DataFrame, text: str, columns: Columns, *, phrases: bool, wanted: Callable[[str], bool] = bool
) -> tuple[Any, list[str]]:
    """Which comments hold each term. A term needs ten comments, five subjects and five assessors."""
    from sklearn.feature_extraction.text import CountVectorizer

    counter = CountVectorizer(analyzer=lambda comment: terms_of(comment, phrases), binary=True, min_df=10)
    try:
        present = counter.fit_transform(table[text])
    except ValueError:
        return sparse.csr_matrix((len(table), 0)), []
    terms = counter.get_feature_names_out()
    allowed = shareable(present, table, columns) & np.array(list(map(wanted, terms)), bool)
    counts = np.asarray(present.sum(0)).ravel() * allowed
    chosen = np.argsort(-counts, kind="stable")[: min(MAX_WORDS, int(allowed.sum()))]
    return present[:, chosen], terms[chosen].tolist()


def shareable(present: Any, table: pd.DataFrame, columns: Columns) -> np.ndarray:
    """For each column of `present`, whether it rests on enough subjects and assessors to be shown."""
    enough = _people_with(present, np.arange(len(table))) >= MIN_PEOPLE
    for name in columns.people:
        enough &= _people_with(present, codes(table[name])) >= MIN_PEOPLE
    return enough


def presence_gaps(design: Design, present: Any, controls: Sequence[np.ndarray]) -> pd.DataFrame:
    """A linear probability model for each column of `present`. Gaps are shares: 0.05 is five percentage points.

    The odds ratio compares the two adjusted shares, and its interval follows from the gap's. Where fewer than five
    subjects on either side have the term, the test is Fisher's on subjects, and `adjusted` is False.
    """
    found = pd.DataFrame(np.nan, index=range(present.shape[1]), columns=_NUMBERS).assign(adjusted=False)
    if not testable(design) or found.empty:
        return found
    try:
        model = design.model([design.g], None, *controls)
    except Singular:
        return found
    present = sparse.csr_matrix(present)
    gap, error, p = _fitted(model, present)[["gap", "se", "p"]].to_numpy(copy=True).T

    sides = [design.g == 1, design.g == 0]
    shares = [np.asarray(present[side].mean(0)).ravel() for side in sides]
    having = np.array([_people_with(present[side], design.subject[side]) for side in sides])
    sparse_term = having.min(0) < MIN_PEOPLE
    gap, error = np.where(sparse_term, shares[0] - shares[1], gap), np.where(sparse_term, np.nan, error)
    p[sparse_term] = [_fisher(*counts, design.subjects) for counts in having[:, sparse_term].T.tolist()]

    weight, half = design.g.mean(), margin(error, design.df)
    overall = weight * shares[0] + (1 - weight) * shares[1]

    def odds(difference: np.ndarray) -> np.ndarray:
        group, reference = (np.clip(overall + part * difference, 0, 1) for part in (1 - weight, -weight))
        with np.errstate(divide="ignore", invalid="ignore"):
            return group * (1 - reference) / ((1 - group) * reference)

    found[_NUMBERS] = np.column_stack(
        [*shares, gap, error, gap - half, gap + half, odds(gap), odds(gap - half), odds(gap + half), p]
    )
    return found.assign(adjusted=~sparse_term)


def performance_gaps(
    design: Design, present: Any, rating: np.ndarray, others: np.ndarray, controls: Sequence[np.ndarray]
) -> pd.DataFrame:
    """The same gaps at the same performance. They are NaN where the `others` ratings say too little about this one."""
    found = pd.DataFrame(np.nan, index=range(present.shape[1]), columns=NUMBERS)
    if testable(design) and len(found) and strong(first_stage(design, rating, others, *controls)):
        with suppress(Singular):
            found = _fitted(design.model([design.g, rating], [design.g, others], *controls), present)
    return found


def _fitted(model: Model, present: Any) -> pd.DataFrame:
    """The first coefficient for each column of `present`. Thousands of columns are fitted a part at a time."""
    by_column, step = sparse.csc_matrix(present), max(1, 2_000_000 // model.design.n)
    fits = [model.fit(by_column[:, i : i + step].toarray()) for i in range(0, present.shape[1], step)]
    return pd.concat([first_terms(fit, model.design.df) for fit in fits], ignore_index=True)


def _people_with(present: Any, ids: np.ndarray) -> np.ndarray:
    members = sparse.csr_matrix((np.ones(len(ids)), (ids, np.arange(len(ids)))))
    return np.asarray(((members @ present) > 0).sum(0)).ravel()


@lru_cache(maxsize=10_000)
def _fisher(in_group: int, in_reference: int, subjects: tuple[int, int]) -> float:
    """The p for this many subjects with a term on each side. Thousands of words share a few such tables."""
    from scipy.stats import fisher_exact

    return fisher_exact([[in_group, subjects[0] - in_group], [in_reference, subjects[1] - in_reference]]).pvalue
