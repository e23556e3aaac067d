"""How well do the held-out predictions match the ratings?"""

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator

from faintpraise.dataset import Dataset
from faintpraise.display.charts import GREY, INK, Chart, styled
from faintpraise.display.phrases import count, number, percent
from faintpraise.gaps.finding import Analysis, Finding, Grave, Results
from faintpraise.privacy.open_ratings import open_details, open_levels
from faintpraise.scoring import Scores

WEAK_R = 0.3


def assess(data: Dataset, scores: Scores, annotations: pd.DataFrame | None = None) -> Finding:
    """Accuracy is the share of predictions that are nearest to the right point of the scale."""
    if not data.has_rating:
        return ANALYSIS.found(data, {"model": None})
    ratings, scored = (
        data.table["rating"],
        pd.Series(scores.predictions, data.commented.index).dropna(),
    )
    predictions = scored[scored.index.isin(ratings.index)]
    y, points = ratings[predictions.index], np.unique(ratings)
    nearest = points[np.searchsorted((points[1:] + points[:-1]) / 2, predictions)]
    right = nearest == y
    model = {
        "name": scores.name,
        "rows_scored": len(scored),
        "r": y.corr(predictions) if min(np.ptp(y), np.ptp(predictions)) > 1e-9 else None,
        "rmse": np.sqrt(np.mean((y - predictions) ** 2)),
        "accuracy": right.mean(),
        "majority_accuracy": y.value_counts(normalize=True).max(),
        "concordance": concordance(y, predictions),
        "baseline_rmse": y.std(ddof=0),
        **{
            name: getattr(scores, name)
            for name in ("truncated", "encoder", "revision", "folds", "curves")
        },
    }
    model |= _withheld(data, names_one_rating=len(set(nearest)) == 1)
    reader = open_details(data).reader
    if model["concordance"] and reader.has_small_counts() and not reader.long_scale:
        # The exact fraction's denominator is the number of such pairs, which the counts decide.
        model["concordance"] = round(model["concordance"], 2)
    if annotations is None or annotations.empty:
        return ANALYSIS.found(data, {"model": model})
    annotated = right[right.index.isin(annotations.index)]
    agreement = {"model_accuracy": annotated.mean(), "model_rows": len(annotated)}
    return ANALYSIS.found(data, {"model": model, "agreement": agreement})


def _withheld(data: Dataset, *, names_one_rating: bool) -> Results:
    """Blanks for the figures that would tell the ratings' spread, or a count, where that is unsafe.

    A model that has learned little errs by about the spread. One that names the same rating for
    everyone is right as often as that rating was given.
    """
    blanks: Results = {}
    if None not in open_levels(data).spreads:
        blanks |= {"rmse": None, "baseline_rmse": None, "accuracy": None, "curves": []}
    if not open_details(data).commonest:
        blanks["majority_accuracy"] = None
        if names_one_rating:
            blanks["accuracy"] = None
    return blanks


def concordance(ratings: pd.Series, predictions: pd.Series) -> float | None:
    """Among pairs of comments with different ratings, the share that the predictions put in order. Ties count half."""
    from scipy.stats import kendalltau

    def untied(values: pd.Series) -> float:
        return (len(values) ** 2 - values.value_counts().pow(2).sum()) / 2

    if not untied(ratings):
        return None
    if not untied(predictions):
        return 0.5
    somers_d = kendalltau(ratings, predictions).statistic * np.sqrt(
        untied(predictions) / untied(ratings)
    )
    return (1 + somers_d) / 2


def summary(results: Results) -> str:
    model, agreement = results["model"], results.get("agreement") or {}
    if model is None:
        return "No model was fitted, since there is no rating to predict."
    text = f"On {model['rows_scored']:,} held-out comments, predictions correlate with ratings at "
    text += f"r = {number(model['r'])}."
    if model["rmse"] is not None:
        text += (
            f" Their typical error (RMSE) is {number(model['rmse'])} rating points, against "
            f"{number(model['baseline_rmse'])} for always guessing the mean."
        )
    if model.get("concordance") is not None:
        text += (
            f" Of two comments with different ratings, the model picks the higher {percent(model['concordance'])} of "
            "the time, where chance gives 50%."
        )
    if (results["sample"].get("rating_scale") or {}).get("ceiling"):
        text += " Many ratings are at the ceiling of the scale, where no model can tell good from outstanding."
    if "human_accuracy" in agreement:
        text += (
            f" On the annotated sample, annotators were right {percent(agreement['human_accuracy'])} of the time and "
            f"the model {percent(agreement.get('model_accuracy'))}."
        )
    cut = count(model["truncated"], "comment") if model["truncated"] else "No comment"
    return f"{text} {cut} had to be truncated." if model["encoder"] else text


@styled()
def learning_curves(model: Results | None, synthetic: bool) -> list[Chart]:
    if not (model and model["curves"]):
        return []
    curves = pd.DataFrame(model["curves"])
    chart, kept = Chart("learning_curves", 2.7, curves, synthetic), curves[curves["kept"]]
    axes, by_epoch = chart.subplots(), curves.pivot(index="epoch", columns="fold")
    lines = axes.plot(by_epoch["train"], ".:", color=GREY)[:1]
    lines += axes.plot(by_epoch["validation"], ".-", color=INK, linewidth=1)[:1]
    lines += axes.plot(
        kept["epoch"], kept["validation"], "o", color=INK, markerfacecolor="none", markersize=8
    )
    lines.append(axes.axhline(model["baseline_rmse"] ** 2, color=GREY, linestyle="--", linewidth=1))
    axes.set(xlabel="Epoch", ylabel="Mean squared error\n(rating points squared)", ylim=(0, None))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    chart.key(lines, ["Training rows", "Unseen rows", "Epoch kept", "Guessing the mean"])
    guide = (
        "One pair of lines per fold. A model has learned something when its error on unseen rows is below the dashed "
        "line, and is memorising when that error rises while the training error falls."
    )
    alt = f"Line chart of the error by epoch. On unseen rows it ends at {kept['validation'].mean():.2f}."
    return [chart.captioned("Learning curves", guide, alt)]


def cautions(results: Results) -> list[str]:
    model, used = results["model"], results["data"]["rows_used"]
    said: list[str] = []
    if model["r"] is None:
        said.append(Grave("The model learned nothing: its predictions do not vary."))
    elif model["r"] < WEAK_R:
        said.append(Grave("The model predicts ratings poorly, so it could miss a large mismatch."))
    if (scored := model["rows_scored"]) < used:
        said.append(
            f"Only {scored:,} of {used:,} comments were scored by the model, and enter the first answer."
        )
    if model["name"] == "predictions":
        said.append(
            Grave(
                "The predictions were made elsewhere. The answer holds only if no model saw whom it predicts."
            )
        )
    if model["truncated"] > 0.05 * used:
        said.append(
            f"{percent(model['truncated'] / used)} of comments were too long for the model, and were cut."
        )
    return said


def methods(results: Results) -> str:
    model = results["model"]
    if model["name"] == "predictions":
        return "Predictions of the ratings were supplied with the data."
    kinds = {
        "ngram": "ridge regression on TF-IDF weights of words and word pairs",
        "fast": f"the BERT-family encoder {model['encoder']} (Devlin et al. 2019) with its top block fine-tuned, "
        "blended with ridge regression on words and word pairs",
    }
    kind = kinds.get(
        model["name"],
        f"{model['encoder']} (Devlin et al. 2019), fine-tuned whole with early stopping",
    )
    split = f"in {model['folds']} folds" if model["folds"] > 1 else "in a 70/15/15 split"
    if results["sample"]["subjects"]:
        split += " by subject"
    text = f"Ratings were predicted from the masked comments by {kind}, {split}."
    if model["name"] != "paper":
        text += " The group entered training as an additive term, and was left out of predictions."
    return text


ANALYSIS = Analysis(
    name="model",
    order=70,
    title="The model",
    key="model",
    appendix=True,
    sentences=[summary],
    charts=[lambda results: learning_curves(results["model"], results["synthetic"])],
    figures=("learning_curves",),
    cautions=[cautions],
    methods=[methods],
    tidy=lambda results: pd.DataFrame([results["model"]]).drop(columns="curves"),
    unrated={"cautions": (), "methods": (), "tidy": lambda results: pd.DataFrame()},
)
