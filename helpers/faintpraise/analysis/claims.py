"""For each finding on the first page, the numbers and the model behind it, so that it can be estimated again."""

from collections.abc import Iterator
from functools import cached_property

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
from faintpraise.analysis.subsets import Subset, subsets
from faintpraise.dataset import Dataset
from faintpraise.measures.boxes import column
from faintpraise.stats.challenges import Question
from faintpraise.stats.contrasts import Contrast
from faintpraise.stats.presence import terms_of


def first_page(data: Dataset) -> Results:
    modules = [outcomes, ratings, boxes, copies, measures, codes, themes, words, writers]
    if "prediction" in data.rows and data.has_rating:
        modules.append(mismatch)
    return merged(*(module.test(data).to_dict() for module in modules))


def questions(data: Dataset, results: Results) -> Iterator[tuple[Question, pd.DataFrame, list[Results]]]:
    """The answer and the findings, gathered by the model that they share: it, its table, and what each one is."""
    gathered: dict[tuple[object, ...], list[tuple[pd.Series, Results]]] = {}
    source = _Source(data)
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


class _Source:
    """Finds each outcome's value in each row, among the rows that its analysis used. Nothing is found unless needed."""

    def __init__(self, data: Dataset) -> None:
        self.data = data
        self._subsets: dict[str, list[Subset]] = {}

    def behind(self, kind: str, entry: Results) -> tuple[pd.Series, tuple[str, ...]]:
        """The values, and what was held equal besides assessors and covariates."""
        data, outcome, box = self.data, survival.identity(kind, entry)["outcome"], entry.get("text")
        if kind == "outcomes":
            rows = data.rated if outcome == "empty_comment" else data.table
            return rows[outcome], () if outcome == "rating" else ("rating",)
        if kind == "ratings":
            return self._rows("rating", outcome, entry)[f"rating:{outcome}"], ()
        if kind == "boxes" and outcome == "empty_comment":
            return data.rated[f"box:{box}"] == "", ("rating",)
        if box:
            name = f"words:{box}" if kind == "boxes" else column(box, outcome)
            return self._rows("box", box, entry)[name].dropna(), ("rating",)
        if kind in ("measures", "codes"):
            return getattr(data, kind)[outcome].dropna(), ("rating",)
        if kind == "copies":
            return self._copies[outcome], ()
        if kind == "writers":
            rows = self._rows("writers", "assessor_group", entry)
            if entry["kind"] == "length":
                return rows["length"], (*data.groups, "rating")
            scores = self._themes if entry["kind"] == "theme" else data.measures
            return scores.loc[rows.index, outcome], (*data.groups, "rating", "length")
        values = self._themes[outcome] if kind == "themes" else self._terms.map(lambda terms: outcome in terms)
        # A theme or word too rare to adjust was reported without these.
        return values, ("rating", "length") if entry["adjusted"] else ()

    def _rows(self, kind: str, name: str, entry: Results) -> pd.DataFrame:
        if kind not in self._subsets:
            self._subsets[kind] = subsets(self.data, kind)
        pair = Contrast(entry["column"], entry["group"], entry["reference"])
        (own,) = (one for one in self._subsets[kind] if one.name == name and one.pair in (None, pair))
        return self.data.table.loc[own.levels.index]

    @cached_property
    def _themes(self) -> pd.DataFrame:
        return themes.presence(self.data)

    @cached_property
    def _copies(self) -> pd.DataFrame:
        return copies.presence(self.data)

    @cached_property
    def _terms(self) -> pd.Series:
        return self.data.table["masked"].map(lambda text: set(terms_of(text)))
