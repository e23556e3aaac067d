"""Can the group still be read from the text? This is the probe of step 5 in docs/method.md."""

import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from faintpraise.stats.contrasts import Columns, Contrast
from faintpraise.stats.splits import deal


def probe(
    table: pd.DataFrame, text: str, pairs: list[Contrast], columns: Columns, seed: int
) -> list[float | None]:
    """Predict the group from the words with a logistic model, in five folds by subject.

    Args:
        table: A row for each comment.
        text: The column of comments.
        pairs: Which groups to tell apart.
        columns: The name of the table's subjects.
        seed: For the folds.

    Returns:
        The held-out AUC for each pair: 0.5 is chance, and 1 is certainty. It is None where a side
        has too few people, or no word is in two comments.
    """
    counter = TfidfVectorizer(min_df=2, sublinear_tf=True, token_pattern=r"\w+")
    try:
        words = counter.fit_transform(table[text])
    except ValueError:
        return [None] * len(pairs)
    model = LogisticRegression(
        class_weight="balanced", solver="liblinear", tol=1e-6, random_state=0
    )

    def auc(pair: Contrast) -> float | None:
        design = pair.design(table, Columns(subject=columns.subject))
        if not design.testable:
            return None
        folds = PredefinedSplit(deal(design.subject, design.g, [0.2] * 5, seed))
        scores = cross_val_predict(
            model, words[pair.select(table)], design.g, cv=folds, method="decision_function"
        )
        return float(roc_auc_score(design.g, scores))

    return list(map(auc, pairs))
