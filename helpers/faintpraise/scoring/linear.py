"""The `ngram` model: ridge regression on a comment's words, with the groups as free terms."""

from contextlib import suppress
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, lsqr
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer

from faintpraise.scoring.task import Fitted, Fold, Task


class NgramScorer:
    """TF-IDF of words and word pairs. The vocabulary and weights come from the training rows."""

    def __init__(self, task: Task) -> None:
        self.task = task
        # The last column is empty, so that there is a matrix even if no word occurs twice.
        self.counts = sparse.csr_matrix((len(task.texts), 1))
        counter = CountVectorizer(ngram_range=(1, 2), token_pattern=r"\w+|!", min_df=2)
        with suppress(ValueError):
            self.counts = sparse.hstack([counter.fit_transform(task.texts), self.counts], "csr")

    def __call__(self, fold: Fold) -> Fitted:
        rows = fold.seen
        used = self.counts[rows].getnnz(axis=0) >= 2
        used[-1] = True
        counts = self.counts[:, used]
        features = TfidfTransformer(sublinear_tf=True).fit(counts[rows]).transform(counts)

        weights, intercept = ridge(features[rows], self.task.ratings[rows], self.task.terms[rows])
        return Fitted((features[fold.test] @ weights + intercept).tolist())


def ridge(features: Any, ratings: np.ndarray, terms: np.ndarray) -> tuple[np.ndarray, float]:
    """Fit ratings ~ features + terms, with a penalty of 1 on the features' squared weights alone.

    Args:
        features: A matrix, which may be sparse, with a line for each rating.
        ratings: What to predict.
        terms: Columns that are fitted freely, as the intercept is.

    Returns:
        The features' weights, and the intercept.
    """
    free = np.column_stack([np.ones(len(ratings)), terms])
    inverse = np.linalg.pinv(free)

    def unexplained(values: np.ndarray) -> np.ndarray:
        return values - free @ (inverse @ values)

    # This stands for the features less what the free columns explain, which would not be sparse.
    operator = LinearOperator(
        features.shape,
        matvec=lambda weights: unexplained(features @ weights),
        rmatvec=lambda values: features.T @ unexplained(values),
    )
    weights, *_ = lsqr(operator, unexplained(ratings), damp=1, atol=1e-7, btol=1e-7, iter_lim=500)
    intercept, *_ = inverse @ (ratings - features @ weights)
    return weights, intercept
