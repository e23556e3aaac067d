"""For each finding on the first page, the numbers and the model behind it, so that it can be estimated again."""

from collections.abc import Iterator

import pandas as pd

from faintpraise.analysis import codes, copies, measures, mismatch, outcomes, survival, themes, words
from faintpraise.analysis.finding import Results, merged
from faintpraise.dataset import Dataset
from faintpraise.stats.challenges import Question
from faintpraise.stats.contrasts import Contrast
from faintpraise.stats.presence import terms_of


def first_page(data: Dataset) -> Results:
    modules = [outcomes, copies, measures, codes, themes, words]
    if "prediction" in data.rows and data.has_rating:
        modules.append(mismatch)
    return merged(*(module.test(data).to_dict() for module in modules))


def questions(data: Dataset, results: Results) -> Iterator[tuple[Question, pd.DataFrame, list[Results]]]:
    """The answer and the findings, gathered by the model that they share: it, its table, and what each one is."""
    gathered: dict[tuple[object, ...], list[tuple[pd.Series, Results]]] = {}
    source = _Source(data)
    for kind, entry in survival.entries(results):
        about = survival.identity(kind, entry) | {"finding": survival.is_finding(kind, entry)}
        pair = Contrast(entry["column"], entry["group"], entry["reference"])
        if kind == "comparisons" and (answer := entry.get("answer", {})).get("gap"):
            predictions = data.predicted[["prediction"]].dropna()
            question = Question(pair, predictions, basis=answer["basis"], auc=entry["probe_auc"])
            yield question, data.table, [about | {"before": answer["gap"]}]
        elif about["finding"] and about["outcome"] != "assessor_interaction":
            values, held = source.behind(kind, about["outcome"], entry)
            held = tuple(name for name in held if name != "rating" or data.has_rating)
            held = tuple(name for name in held if name != "rating" or data.has_rating)
            model = (pair, held, values.index.to_numpy().tobytes())
            gathered.setdefault(model, []).append((values, about | {"before": entry["gap"]}))
    for (pair, held, _), some in gathered.items():  # type: ignore[assignment]
        values = pd.concat([values for values, _ in some], axis=1)
        yield Question(pair, values, held), data.rated, [about for _, about in some]


class _Source:
    """Finds each outcome's value in each row. Themes, words and copies are found once, and only if needed."""

    def __init__(self, data: Dataset) -> None:
        self.data = data
        self._found: dict[str, pd.DataFrame | pd.Series] = {}

    def behind(self, kind: str, outcome: str, entry: Results) -> tuple[pd.Series, tuple[str, ...]]:
        """The values, and what was held equal besides assessors and covariates."""
        data = self.data
        if kind == "outcomes":
            rows = data.rated if outcome == "empty_comment" else data.table
            return rows[outcome], () if outcome == "rating" else ("rating",)
        if kind in ("measures", "codes"):
            return getattr(data, kind)[outcome].dropna(), ("rating",)
        if kind not in self._found:
            finders = {
                "themes": themes.presence,
                "copies": copies.presence,
                "words": lambda data: data.table["masked"].map(lambda text: set(terms_of(text))),
            }
            self._found[kind] = finders[kind](data)
        found = self._found[kind]
        values = found.map(lambda terms: outcome in terms) if kind == "words" else found[outcome]
        # A theme or word too rare to adjust was reported as a plain difference.
        plain = kind == "copies" or not entry["adjusted"]
        return values, () if plain else ("rating", "length")
