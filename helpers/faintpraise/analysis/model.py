"""How well the held-out predictions match the ratings."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

if TYPE_CHECKING:
    from faintpraise.scoring import Scores
    from faintpraise.study import Study


def quality(study: "Study", scores: "Scores") -> dict[str, Any]:
    """Accuracy is the share of predictions that are nearest to the right point of the scale."""
    ratings = study.table["rating"]
    predictions = pd.Series(scores.predictions, ratings.index).dropna()
    y, points = ratings[predictions.index], np.unique(ratings)
    right = points[np.searchsorted((points[1:] + points[:-1]) / 2, predictions)] == y
    found: dict[str, Any] = {
        "model": {
            "name": scores.name,
            "rows_scored": len(y),
            "r": y.corr(predictions) if min(np.ptp(y), np.ptp(predictions)) > 1e-9 else None,
            "rmse": np.sqrt(np.mean((y - predictions) ** 2)),
            "accuracy": right.mean(),
            "majority_accuracy": y.value_counts(normalize=True).max(),
            "baseline_rmse": y.std(ddof=0),
            **{name: getattr(scores, name) for name in ("truncated", "encoder", "revision", "folds", "curves")},
        }
    }
    if not study.annotations.empty:
        annotated = right[right.index.isin(study.annotations.index)]
        found["agreement"] = {"model_accuracy": annotated.mean(), "model_rows": len(annotated)}
    return found
