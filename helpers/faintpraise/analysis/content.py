"""Which themes and words differ between groups."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy import sparse

from faintpraise import themes
from faintpraise.analysis import records
from faintpraise.stats import paper
from faintpraise.stats.contrasts import Contrast, contrasts
from faintpraise.stats.presence import shareable, theme_gaps, word_gaps

if TYPE_CHECKING:
    from faintpraise.study import Study

_WORDS_PER_THEME = 12


class Content:
    """A study's comments, tagged with its dictionary or with its own theme columns."""

    def __init__(self, study: "Study") -> None:
        self.study, self.table = study, study.table
        from_columns = study.settings.theme_columns and not study.settings.dictionary
        self.dictionary = themes.Dictionary([], "") if from_columns else themes.load(study.settings.dictionary)
        self.hits = themes.hits(self.table["masked"], self.dictionary)

    @cached_property
    def present(self) -> pd.DataFrame:
        """A 0/1 column per theme. A LIWC output column counts as present where it is above zero."""
        tagged = themes.presence(self.hits, len(self.table), self.dictionary.themes).set_axis(self.table.index)
        for name in self.study.settings.theme_columns:
            tagged[name] = (self.table[f"theme:{name}"] > 0).astype(int)
        return tagged

    def source(self) -> dict[str, Any]:
        origins = [self.dictionary.origin, "columns of the user's table" * bool(self.study.settings.theme_columns)]
        origin, note = " and ".join(filter(None, origins)), themes.skipped_note(self.dictionary)
        return {"dictionary": {"origin": origin, "themes": list(self.present), "note": note, "words": self._behind()}}

    def adjusted(self) -> dict[str, Any]:
        found = theme_gaps(self.table, self.present, self.study.pairs, self.study.columns)
        return {"audit": {"themes": records(found)}}

    def words(self) -> dict[str, Any]:
        """Only words that differ are listed, so the results are no index of the comments."""
        found = word_gaps(self.table, "masked", self.study.pairs, self.study.columns)
        return {"audit": {"words": records(found[found["q"] < 0.05]), "words_tested": found["word"].nunique()}}

    def paper_table(self) -> dict[str, Any]:
        pair = self.study.pairs[0]
        found = pair.labels() | {"themes": records(paper.theme_tests(self.table, self.present, pair, ["subject"]))}
        found |= {"assessor_themes": None, "assessor_groups": None}
        if self.study.settings.assessor_group and self.table["assessor_group"].nunique() > 1:
            writers = contrasts(self.table, {"assessor_group": None})[0]
            if {writers.group, writers.reference} == {pair.group, pair.reference}:
                writers = Contrast("assessor_group", pair.group, pair.reference)
            people = ["subject", *filter(None, [self.study.columns.assessor])]
            found["assessor_themes"] = records(paper.theme_tests(self.table, self.present, writers, people))
            found["assessor_groups"] = {"group": writers.group, "reference": writers.reference}
        return {"paper": found}

    def _behind(self) -> list[dict[str, Any]]:
        """Each theme's commonest matching words, among those that enough people stand behind."""
        hits = self.hits
        if hits.empty:
            return []
        kinds = hits.groupby(["theme", "word"])
        present = sparse.csr_matrix(
            (np.ones(len(hits)), (hits["position"], kinds.ngroup())), shape=(len(self.table), kinds.ngroups)
        )
        counts = kinds.size().reset_index(name="comments")[shareable(present, self.table, self.study.columns)]
        counts = counts[~counts["word"].str.contains(r"\d")].sort_values("comments", ascending=False, kind="stable")
        return records(counts.groupby("theme").head(_WORDS_PER_THEME))
