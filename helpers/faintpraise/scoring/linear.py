"""Ridge regression on a comment's words or its embedding, with the groups as unpenalised additive terms."""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, lsqr
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer

from faintpraise.scoring.task import Fitted, Fold, Task


def ridge(
    features: Any, ratings: np.ndarray, terms: np.ndarray, penalty: float
) -> tuple[np.ndarray, float]:
    """Weights and intercept of ratings ~ features + terms. Only the features' weights are penalised."""
    free = np.column_stack([np.ones(len(ratings)), terms])
    inverse = np.linalg.pinv(free)

    def rest(values: np.ndarray) -> np.ndarray:
        return values - free @ (inverse @ values)

    operator = LinearOperator(
        features.shape,
        matvec=lambda weights: rest(features @ weights.astype(features.dtype)),
        rmatvec=lambda values: features.T @ rest(values).astype(features.dtype),
        dtype=float,
    )
    weights = lsqr(operator, rest(ratings), damp=penalty**0.5, atol=1e-7, btol=1e-7, iter_lim=500)[
        0
    ]
    return weights, float((inverse @ (ratings - features @ weights.astype(features.dtype)))[0])


def count_ngrams(texts: list[str]) -> Any:
    """Counts of words and word pairs, with one empty column so that the matrix always exists."""
    empty = sparse.csr_matrix((len(texts), 1))
    try:
        counts = CountVectorizer(
            ngram_range=(1, 2), token_pattern=r"\w+|!", min_df=2
        ).fit_transform(texts)
    except ValueError:
        return empty
    return sparse.hstack([counts, empty], format="csr")


class NgramScorer:
    """TF-IDF of words and word pairs. The vocabulary and its weights come from the training rows."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.counts = count_ngrams(task.texts)

    def __call__(self, fold: Fold) -> Fitted:
        rows = fold.seen
        used = np.asarray((self.counts[rows] > 0).sum(0)).ravel() >= 2
        used[-1] = True
        counts = self.counts[:, used]
        features = TfidfTransformer(sublinear_tf=True).fit(counts[rows]).transform(counts)
        weights, intercept = ridge(
            features[rows], self.task.ratings[rows], self.task.terms[rows], penalty=1.0
        )
        return Fitted((features[fold.test] @ weights + intercept).tolist())
