"""How well do the held-out predictions match the ratings?"""

import numpy as np
import pandas as pd

from faintpraise.dataset import Dataset
from faintpraise.findings.model import ModelFinding
from faintpraise.gaps.finding import Analysis, Finding
from faintpraise.privacy.open_ratings import open_details, open_levels
from faintpraise.results import Results
from faintpraise.results.study import Agreement, Model
from faintpraise.scoring import Scores
from faintpraise.stats.scores import concordance, correlation


def assess(data: Dataset, scores: Scores, annotations: pd.DataFrame | None = None) -> Finding:
    """Set a model's predictions against the ratings.

    Args:
        data: The rows that it scored.
        scores: Its held-out predictions.
        annotations: People's ratings of some comments, to give the model's accuracy on the same.

    Returns:
        Its correlation, error and accuracy, which is the share of predictions that lie nearest to
        the right point of the scale.
    """
    if not data.has_rating:
        return ANALYSIS.found(data, Results(model=None))
    scored = pd.Series(scores.predictions, data.commented.index).dropna()
    predictions = scored[scored.index.isin(data.table.index)]
    ratings = data.table["rating"][predictions.index]
    points = np.unique(data.table["rating"])
    nearest = points[np.searchsorted((points[1:] + points[:-1]) / 2, predictions)]
    right = nearest == ratings

    model = Model(
        name=scores.name,
        rows_scored=len(scored),
        r=correlation(ratings, predictions),
        rmse=np.sqrt(np.mean((ratings - predictions) ** 2)),
        accuracy=right.mean(),
        majority_accuracy=ratings.value_counts(normalize=True).max(),
        concordance=concordance(ratings, predictions),
        baseline_rmse=ratings.std(ddof=0),
        truncated=scores.truncated,
        encoder=scores.encoder,
        revision=scores.revision,
        folds=scores.folds,
        curves=scores.curves,
    )
    _withhold(model, data, names_one_rating=len(set(nearest)) == 1)

    own = Results(model=model)
    if annotations is not None and not annotations.empty:
        annotated = right[right.index.isin(annotations.index)]
        own.agreement = Agreement(model_accuracy=annotated.mean(), model_rows=len(annotated))
    return ANALYSIS.found(data, own)


def _withhold(model: Model, data: Dataset, *, names_one_rating: bool) -> None:
    """Blank the figures that would tell the ratings' spread, or a count, where that is unsafe.

    A model that has learned little errs by about the spread. One that names the same rating for
    everyone is right as often as that rating was given.
    """
    details = open_details(data)
    if None not in open_levels(data).spreads:
        model.rmse = model.baseline_rmse = model.accuracy = None
        model.curves = []
    if not details.commonest:
        model.majority_accuracy = None
        if names_one_rating:
            model.accuracy = None
    if model.concordance and details.reader.has_small_counts() and not details.reader.long_scale:
        # The exact fraction's denominator is the number of such pairs, which the counts decide.
        model.concordance = round(model.concordance, 2)


ANALYSIS = Analysis(
    "model", order=70, title="The model", key="model", finding=ModelFinding, appendix=True
)
