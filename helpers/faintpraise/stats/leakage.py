"""Can the group still be read from the text? A word-level probe, cross-fitted by subject."""

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from faintpraise.stats.contrasts import Columns, Contrast
from faintpraise.stats.splits import deal


def probe(
    table: pd.DataFrame, text: str, pairs: list[Contrast], columns: Columns, seed: int
) -> list[float | None]:
    """For each contrast, the held-out AUC of a logistic model of the group: 0.5 is chance, 1 is certainty."""
    try:
        features = TfidfVectorizer(min_df=2, sublinear_tf=True, token_pattern=r"\w+").fit_transform(
            table[text]
        )
    except ValueError:
        return [None] * len(pairs)
    aucs: list[float | None] = []
    for pair in pairs:
        chosen = pair.select(table)
        design, x = pair.design(table[chosen], Columns(subject=columns.subject)), features[chosen]
        if not design.testable:
            aucs.append(None)
            continue
        part, scores = deal(design.subject, design.g, [0.2] * 5, seed), np.zeros(design.n)
        for held in (part == number for number in np.unique(part)):
            model = LogisticRegression(
                class_weight="balanced", solver="liblinear", tol=1e-6, random_state=0
            )
            scores[held] = model.fit(x[~held], design.g[~held]).decision_function(x[held])
        aucs.append(float(roc_auc_score(design.g, scores)))
    return aucs
