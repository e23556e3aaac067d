"""The common words and phrases of a study, and their gaps. Thousands are tested at once.

`present` is always a sparse matrix of ones and zeros, with a row for each comment of `data.table`
and a column for each term.
"""

import re
from collections.abc import Collection
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.stats import false_discovery_control

from faintpraise import languages
from faintpraise.dataset import Dataset
from faintpraise.masking import by_language
from faintpraise.masking.vocabulary import may_be_shown
from faintpraise.small_cells import MIN_PEOPLE, codes
from faintpraise.stats import Mask
from faintpraise.stats.contrasts import Contrast, holm, rounded_p
from faintpraise.stats.outcomes import holding_equal, performance_gaps
from faintpraise.stats.presence import people_with, presence_gaps, standing
from faintpraise.text.strings import words

_MOST_TERMS = 3000


def common_terms(
    data: Dataset, *, phrases: bool, without: Collection[str] = ()
) -> tuple[Any, list[str]]:
    """Find the 3,000 commonest terms that are `shareable`, and are in ten comments.

    Args:
        data: The rows.
        phrases: Whether two-word phrases are terms, as well as words.
        without: Words that no term may hold.

    Returns:
        `present`, and the terms of its columns, the commonest first.
    """
    from sklearn.feature_extraction.text import CountVectorizer

    counter = CountVectorizer(analyzer=partial(_terms, phrases=phrases), binary=True, min_df=10)
    try:
        present = counter.fit_transform(data.table["masked"])
    except ValueError:
        # No term is common enough.
        return sparse.csr_matrix((len(data.table), 0)), []
    terms = counter.get_feature_names_out()
    wanted = [set(term.replace("'", " ").split()).isdisjoint(without) for term in terms]
    allowed = np.flatnonzero(shareable(data, present, terms) & wanted)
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


def shareable(data: Dataset, present: Any, terms: Collection[str]) -> Mask:
    """Find the terms that may be published. Only words of a public list can be told from names.

    Args:
        data: The rows.
        present: Which comments hold each term.
        terms: The terms of its columns.

    Returns:
        For each term, whether its words are ordinary, and rests on five comments, five subjects
        and five assessors.
    """
    table = data.table
    people = [np.arange(len(table)), *(codes(table[name]) for name in data.columns.people)]
    fewest = np.min([people_with(present, ids) for ids in people], axis=0)
    return (fewest >= MIN_PEOPLE) & [is_ordinary(term, data.language) for term in terms]


def is_ordinary(term: str, language: str) -> bool:
    """Whether a term is known to hold no name.

    Args:
        term: A word or a phrase of a masked comment.
        language: That of the comments.

    Returns:
        False for every term of a language that has no rules.
    """
    if language in languages.WITH_A_FILE:
        return by_language.may_be_shown(term, languages.load(language))
    return language == languages.ENGLISH and may_be_shown(term)


def term_gaps(
    data: Dataset, present: Any, terms: Collection[str], held: Collection[str] = ()
) -> pd.DataFrame:
    """Test every term in every comparison, with one correction over them all.

    Args:
        data: The rows.
        present: Which comments hold each term.
        terms: The terms, as `common_terms` gives them.
        held: The columns to hold equal. With "rating", performance is held equal in a second test.

    Returns:
        A row for each comparison and term that could be tested, the clearest first. It has the
        term as its `outcome`, the columns of `presence_gaps`, Benjamini and Hochberg's `q`,
        `at_performance` and `standing`.
    """
    at_rating = []
    at_performance = []
    for pair in data.pairs:
        design = pair.design(data.table, data.columns)
        compared = present[pair.select(data.table)]
        gaps = presence_gaps(holding_equal(design, held), compared)
        at_rating.append(pd.DataFrame(pair.labels() | {"outcome": terms}).join(gaps))
        at_performance.append(performance_gaps(design, compared, held, design))

    gaps = pd.concat(at_rating, ignore_index=True).dropna(subset="p")
    gaps["p"] = gaps["p"].map(rounded_p)
    gaps["q"] = false_discovery_control(gaps["p"])
    second = pd.concat(at_performance, ignore_index=True).loc[gaps.index].dropna(subset="p")
    second = second.assign(p_holm=holm(second["p"]), q=false_discovery_control(second["p"]))
    gaps["at_performance"] = list(map(second.to_dict("index").get, gaps.index))
    gaps["standing"] = list(map(standing, gaps[["gap", "q", "at_performance"]].to_dict("records")))
    return gaps.sort_values(["q", "p", "outcome"], ignore_index=True)


def of_pair(gaps: pd.DataFrame, pair: Contrast) -> pd.DataFrame:
    """Pick out one comparison.

    Args:
        gaps: What `term_gaps` gives.
        pair: The comparison.

    Returns:
        Its rows, in the same order.
    """
    return gaps[(gaps["column"] == pair.column) & (gaps["group"] == pair.group)]
