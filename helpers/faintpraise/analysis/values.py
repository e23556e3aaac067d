"""The number in each row that lies behind an entry of results.json."""

from functools import cached_property

import pandas as pd

from faintpraise.analysis import copies, survival, themes
from faintpraise.analysis.finding import Results
from faintpraise.analysis.subsets import Subset, subsets
from faintpraise.dataset import Dataset, NotStored
from faintpraise.measures.boxes import column
from faintpraise.stats.contrasts import Contrast
from faintpraise.stats.presence import terms_of


class Values:
    """Finds each outcome's value in each row, among the rows that its analysis used. Nothing is found unless needed."""

    def __init__(self, data: Dataset) -> None:
        self.data = data
        self._subsets: dict[str, list[Subset]] = {}

    def behind(self, kind: str, entry: Results) -> tuple[pd.Series, tuple[str, ...]]:
        """The values, and what was held equal besides assessors and covariates."""
        data, outcome, box = self.data, survival.identity(kind, entry)["outcome"], entry.get("text")
        if kind == "comparisons" or outcome == "assessor_interaction":
            return data.predicted["residual"].dropna(), ()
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

    def find(self, kind: str, entry: Results) -> pd.Series | None:
        """The values alone, or None where an edited notebook made the entry from columns that the dataset lacks."""
        try:
            return self.behind(kind, entry)[0].astype(float) if entry["column"] in self.data.rows else None
        except (KeyError, NotStored):
            return None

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
