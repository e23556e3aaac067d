"""Does a theme or word appear more often for one group?"""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from faintpraise.stats.answer import from_others
from faintpraise.stats.clustered import MIN_PEOPLE, Design, codes, numbers
from faintpraise.stats.contrasts import Columns, Contrast, adjust, rounded_p
from faintpraise.stats.outcomes import first_terms, held_terms, performance_gaps
from faintpraise.text.strings import words

MAX_WORDS = 3000
_NUMBERS = [
    "share_group",
    "share_reference",
    "gap",
    "se",
    "low",
    "high",
    "odds_ratio",
    "odds_low",
    "odds_high",
    "p",
]
_CLAUSE_ENDS = str.maketrans(",;:!?()", ".......")


def term_gaps(
    table: pd.DataFrame,
    present: Any,
    terms: list[str],
    pairs: list[Contrast],
    columns: Columns,
    held: Sequence[str],
) -> pd.DataFrame:
    """A row per contrast and term of `common_terms`, the clearest first, with Benjamini-Hochberg q-values."""
    firsts, seconds = [], []
    for pair in pairs:
        chosen = pair.select(table)
        rows, own = table[chosen], present[chosen]
        design, controls = pair.design(rows, columns), held_terms(rows, held)
        firsts.append(
            pd.DataFrame(pair.labels() | {"word": terms}).join(presence_gaps(design, own, controls))
        )
        if "rating" in held:
            rating, rest = (
                rows["rating"].to_numpy(float),
                held_terms(rows, [name for name in held if name != "rating"]),
            )
            seconds.append(performance_gaps(design, own, rating, from_others(design, rating), rest))
    gaps = pd.concat(firsts, ignore_index=True).dropna(subset="p")
    gaps["p"] = gaps["p"].map(rounded_p)
    gaps = gaps.assign(q=adjust(gaps["p"], "bh"), at_performance=None)
    if seconds:
        second = pd.concat(seconds, ignore_index=True).loc[gaps.index].dropna(subset="p")
        second = second.assign(
            p_holm=adjust(second["p"], "holm"), q=adjust(second["p"], "bh")
        ).to_dict("index")
        gaps["at_performance"] = [second.get(row) for row in gaps.index]
    gaps["standing"] = [
        standing(entry) for entry in gaps[["gap", "q", "at_performance"]].to_dict("records")
    ]
    return gaps.sort_values(["q", "p", "word"], ignore_index=True)


def standing(entry: Mapping[str, Any]) -> str:
    """What an entry with an `at_performance` amounts to.

    "finding": it differs at the same rating and at the same performance. "follows_performance": only at the same
    rating. "at_rating": at the same rating, if there is one, and performance could not be held equal. Otherwise
    "none_shown".
    """
    test, second = "q" if "q" in entry else "p_holm", entry.get("at_performance")
    if entry[test] is None or not entry[test] < 0.05:
        return "none_shown"
    if second is None:
        return "at_rating"
    return (
        "finding"
        if second[test] < 0.05 and second["gap"] * entry["gap"] > 0
        else "follows_performance"
    )


def terms_of(comment: str, phrases: bool = True) -> list[str]:
    """A comment's words and, within each clause, its two-word phrases."""
    clauses = [words(clause) for clause in comment.translate(_CLAUSE_ENDS).split(".")]
    pairs = [f"{a} {b}" for clause in clauses for a, b in pairwise(clause)] if phrases else []
    return [word for clause in clauses for word in clause] + pairs


def common_terms(
    table: pd.DataFrame,
    text: str,
    columns: Columns,
    *,
    phrases: bool,
    wanted: Callable[[str], bool] = bool,
) -> tuple[Any, list[str]]:
    """Which comments hold each term. A term needs ten comments, five subjects and five assessors."""
    from sklearn.feature_extraction.text import CountVectorizer

    counter = CountVectorizer(
        analyzer=lambda comment: terms_of(comment, phrases), binary=True, min_df=10
    )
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
    people = [np.arange(len(table)), *(codes(table[name]) for name in columns.people)]
    return np.all([_people_with(present, ids) >= MIN_PEOPLE for ids in people], axis=0)


def presence_gaps(design: Design, present: Any, controls: Sequence[np.ndarray]) -> pd.DataFrame:
    """A linear probability model for each column of `present`. Gaps are shares: 0.05 is five percentage points.

    The odds ratio compares the two adjusted shares, and its interval follows from the gap's. Where fewer than five
    subjects on either side have the term, the model's p is too rough to stand alone. It is then the larger of that
    and Fisher's on subjects.
    """
    gap, error, p = (
        first_terms(design.holding(*controls), present, [design.g])[["gap", "se", "p"]]
        .to_numpy(copy=True)
        .T
    )
    if np.isnan(p).all():
        return pd.DataFrame(np.nan, range(len(p)), _NUMBERS).assign(adjusted=False)
    present = sparse.csr_matrix(present)
    shares = [np.asarray(present[side].mean(0)).ravel() for side in design.sides]
    having = np.array([_people_with(present[side], design.subject[side]) for side in design.sides])
    few = having.min(0) < MIN_PEOPLE
    gaps = numbers(gap, error, design.df)
    exact = [_fisher(*counts, design.subjects) for counts in having[:, few].T.tolist()]
    p[few] = np.maximum(p[few], exact)

    weight = design.g.mean()
    overall = weight * shares[0] + (1 - weight) * shares[1]
    for name, end in {"odds_ratio": "gap", "odds_low": "low", "odds_high": "high"}.items():
        group, reference = (
            np.clip(overall + part * gaps[end], 0, 1) for part in (1 - weight, -weight)
        )
        with np.errstate(divide="ignore", invalid="ignore"):
            gaps[name] = group * (1 - reference) / ((1 - group) * reference)
    gaps |= {"share_group": shares[0], "share_reference": shares[1], "p": p}
    return pd.DataFrame({name: gaps[name] for name in _NUMBERS} | {"adjusted": True})


def _people_with(present: Any, ids: np.ndarray) -> np.ndarray:
    members = sparse.csr_matrix((np.ones(len(ids)), (ids, np.arange(len(ids)))))
    return np.asarray(((members @ present) > 0).sum(0)).ravel()


@lru_cache(maxsize=10_000)
def _fisher(in_group: int, in_reference: int, subjects: tuple[int, ...]) -> float:
    """The p for this many subjects with a term on each side. Thousands of words share a few such tables."""
    from scipy.stats import fisher_exact

    return fisher_exact(
        [[in_group, subjects[0] - in_group], [in_reference, subjects[1] - in_reference]]
    ).pvalue
