"""For each finding on the first page, the numbers and the model behind it, so that it can be estimated again."""

from collections.abc import Iterator

import pandas as pd

from faintpraise.analysis import (
    boxes,
    codes,
    copies,
    measures,
    mismatch,
    outcomes,
    ratings,
    survival,
    themes,
    words,
    writers,
)
from faintpraise.analysis.finding import Results, merged
from faintpraise.analysis.values import Values
from faintpraise.dataset import Dataset
from faintpraise.stats.challenges import Question
from faintpraise.stats.contrasts import Contrast


def first_page(data: Dataset) -> Results:
    modules = [outcomes, ratings, boxes, copies, measures, codes, themes, words, writers]
    if "prediction" in data.rows and data.has_rating:
        modules.append(mismatch)
    return merged(*(module.test(data).to_dict() for module in modules))


def questions(data: Dataset, results: Results) -> Iterator[tuple[Question, pd.DataFrame, list[Results]]]:
    """The answer and the findings, gathered by the model that they share: it, its table, and what each one is."""
    gathered: dict[tuple[object, ...], list[tuple[pd.Series, Results]]] = {}
    source = Values(data)
    for kind, entry in survival.entries(results):
        about = survival.identity(kind, entry) | {"finding": survival.is_finding(kind, entry)}
        about["unit"] = survival.unit(kind, entry)
        pair = Contrast(entry["column"], entry["group"], entry["reference"])
        if kind == "comparisons" and (answer := entry.get("answer", {})).get("gap"):
            predictions = data.predicted[["prediction"]].dropna()
            question = Question(pair, predictions, basis=answer["basis"], auc=entry["probe_auc"])
            yield question, data.table, [about | {"before": answer["gap"]}]
        elif about["finding"] and about["outcome"] != "assessor_interaction":
            values, held = source.behind(kind, entry)
            held = tuple(name for name in held if name != "rating" or data.has_rating)
            model = (pair, held, values.index.to_numpy().tobytes())
            gathered.setdefault(model, []).append((values, about | {"before": entry["gap"]}))
    for (pair, held, _), some in gathered.items():  # type: ignore[assignment]
        values = pd.concat([values for values, _ in some], axis=1)
        yield Question(pair, values, held), data.rated, [about for _, about in some]
