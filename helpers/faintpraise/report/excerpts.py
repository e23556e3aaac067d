"""Choose the masked comments that show a gap, and mark what counted in each. All of this is confidential."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from faintpraise import themes
from faintpraise.analysis import copies
from faintpraise.analysis.themes import dictionary_of
from faintpraise.analysis.values import Values
from faintpraise.analysis.words import STAND_INS
from faintpraise.dataset import Dataset
from faintpraise.display.phrases import number
from faintpraise.errors import InputError, RunError
from faintpraise.measures.sentences import plain
from faintpraise.plumbing.texts import words
from faintpraise.report.gaps import Gap
from faintpraise.stats.overlap import meaning

Sentences = Callable[[str, pd.Index], pd.DataFrame]  # A measure and some rows, to each `row`, `sentence` and `score`.
_TYPICAL, _EXTREME, _WORDS_MARKED = 3, 2, 3
_PRESENT = ("theme", "word", "copy")


@dataclass(frozen=True)
class Excerpt:
    """`pieces` alternate between plain and marked text."""

    kind: str
    row: int
    about: str
    pieces: list[str]


class Excerpts:
    """Both groups' comments are chosen by the same rule, so the two columns can be compared."""

    def __init__(self, data: Dataset, sentences: Sentences) -> None:
        self.data, self.sentences, self.values = data, sentences, Values(data)

    def of(self, gap: Gap) -> dict[str, list[Excerpt]]:
        """For the group and the reference. It is empty where the dataset lacks what the gap was made from."""
        if (values := self.values.find(gap.kind, gap.entry)) is None:
            return {}
        rows = self.data.table.assign(value=values).dropna(subset="value")
        rows = rows.assign(text=rows[f"box:{gap.box}" if gap.box else "masked"]).query("text != ''")
        if "level" in gap.entry:  # The gap stands out at one place, or from one year on.
            levels = rows[f"by:{gap.entry['by']}"].dropna()
            chosen = levels >= gap.entry["level"] if gap.entry["onwards"] else levels == gap.entry["level"]
            rows = rows.loc[levels.index[chosen]]
        if gap.box and gap.sort == "measure":  # A box's own score carries a correction that means nothing in one row.
            rows = rows.assign(value=self.data.measures[gap.outcome])
        rows = rows.sample(frac=1, random_state=self.data.settings.seed)  # Ties are broken at random.
        sides = {
            level: rows[rows[gap.entry["column"]] == level] for level in (gap.entry["group"], gap.entry["reference"])
        }
        chosen = {level: self._choose(gap, own, _commonest_rating(rows)) for level, own in sides.items()}
        marks = self._marks(gap, pd.concat(chosen.values()))
        return {
            level: [
                Excerpt(one["chosen as"], row, self._about(gap, one), _split(one["text"], marks.get(row, ())))
                for row, one in own.iterrows()
            ]
            for level, own in chosen.items()
        }

    def _choose(self, gap: Gap, rows: pd.DataFrame, rating: float | None) -> pd.DataFrame:
        if gap.sort in _PRESENT:
            having = rows[rows["value"] > 0]
            hits = pd.Series([len(self._matches(gap, text)) for text in having["text"]], having.index, float)
            kinds = {
                "Typical": having.head(_TYPICAL),
                "Densest": having.loc[(hits / having["length"]).nlargest(_TYPICAL + _EXTREME).index],
            }
        elif gap.sort == "empty_comment":
            kinds = {"Typical, when filled in": rows.head(_TYPICAL)}
        else:
            alike = rows[rows["rating"] == rating]
            usual = alike if gap.sort != "rating" and len(alike) >= 2 * _TYPICAL else rows
            in_order = usual["value"].sort_values(kind="stable").index
            quartiles = in_order[[len(usual) * part // 4 for part in (1, 2, 3)]] if len(usual) else in_order
            ends = {
                "mismatch": ("Reads worst for its rating", "Reads best for its rating"),
                "length": ("Longest", "Shortest"),
            }
            high, low = ends.get("mismatch" if gap.sort == "assessor_interaction" else gap.sort, ("Highest", "Lowest"))
            kinds = {
                "Typical": usual.loc[quartiles],
                high: rows.nlargest(_EXTREME, "value"),
                low: rows.nsmallest(_EXTREME, "value"),
            }
        found = pd.concat([some.assign(**{"chosen as": kind}) for kind, some in kinds.items()])
        found = found[~found.index.duplicated()]
        return found.head(_TYPICAL + _EXTREME) if gap.sort in _PRESENT else found

    def _about(self, gap: Gap, row: pd.Series) -> str:
        said = (
            [f"rated {self.data.labels.get(row['rating'], format(row['rating'], '.3g'))}"]
            if self.data.has_rating
            else []
        )
        if gap.sort in ("mismatch", "assessor_interaction"):
            said = [f"rated {row['rating']:.3g}, reads like {number(row['prediction'], 1)}"]
        elif gap.sort == "length":
            said.append(f"{row['value']:,.0f} words")
        elif gap.sort == "measure":
            said.append(f"scores {100 * row['value']:.0f} out of 100")
        elif gap.sort == "code" or gap.kind == "ratings":
            said.append(f"{gap.outcome} {number(row['value'])}")
        if gap.sort == "assessor_interaction":
            said.append(f"writer {row['assessor_group']}")
        return ", ".join(said)

    def _marks(self, gap: Gap, rows: pd.DataFrame) -> dict[int, Iterable[str]]:
        if gap.sort == "measure":
            return self._highest_sentences(gap, rows)
        if gap.sort in ("mismatch", "assessor_interaction"):
            return {row: self._pulling(text, value) for row, text, value in rows[["text", "value"]].itertuples()}
        return {row: self._matches(gap, text) for row, text in rows["text"].items()}

    def _matches(self, gap: Gap, text: str) -> list[str]:
        if gap.sort == "theme":
            return [found for theme, found in self._dictionary.matches(text) if theme == gap.outcome]
        if gap.sort == "copy":
            return [piece for piece in copies.pieces(text) if piece in self._copied]
        return [gap.outcome] if gap.sort == "word" else []

    def _highest_sentences(self, gap: Gap, rows: pd.DataFrame) -> dict[int, Iterable[str]]:
        """The sentence that most shows the measure or, for agency, that lies furthest from the middle."""
        try:
            found = self.sentences(gap.outcome, rows.index)
        except (InputError, RunError):  # The encoder is not on this machine. The comments are shown unmarked.
            return {}
        own = [
            sentence in plain(rows["text"][row]) for row, sentence in zip(found["row"], found["sentence"], strict=True)
        ]
        found = found.loc[own] if gap.box else found
        strength = (found["score"] - 0.5).abs() if gap.outcome == "agency" else found["score"][found["score"] >= 0.3]
        best = found.loc[strength.groupby(found["row"]).idxmax()]
        return {row: [sentence] for row, sentence in zip(best["row"], best["sentence"], strict=True)}

    def _pulling(self, text: str, residual: float) -> list[str]:
        """The words that most pull the prediction away from the rating."""
        pulls = self._weights.reindex(list(dict.fromkeys(words(text)))).dropna() * -np.sign(residual)
        return list(pulls[pulls > 0.4 * self._weights.std()].nlargest(_WORDS_MARKED).index)

    @cached_property
    def _weights(self) -> pd.Series:
        """The model has no weight for a word, so a ridge regression imitates its predictions with some."""
        from sklearn.feature_extraction.text import TfidfVectorizer
        from sklearn.linear_model import Ridge

        rows, counter = self.data.table.dropna(subset="prediction"), TfidfVectorizer(analyzer=words, binary=True)
        fit = Ridge().fit(counter.fit_transform(rows["masked"]), rows["prediction"])
        weights = pd.Series(fit.coef_ * counter.idf_, counter.get_feature_names_out())
        return weights[[bool(meaning(word)) and word not in STAND_INS for word in weights.index]]

    @cached_property
    def _dictionary(self) -> themes.Dictionary:
        return dictionary_of(self.data)

    @cached_property
    def _copied(self) -> set[str]:
        uses = self.data.table["masked"].map(copies.pieces).explode().value_counts()
        return set(uses.index[uses > 1])


def _commonest_rating(rows: pd.DataFrame) -> float | None:
    return rows["rating"].mode().iloc[0] if rows["rating"].count() else None


def _split(text: str, marks: Iterable[str]) -> list[str]:
    """Marks are matched word by word, whatever punctuation lies between."""
    patterns = [
        r"[\W_]+".join(map(re.escape, found)) for mark in sorted(marks, key=len, reverse=True) if (found := words(mark))
    ]
    return re.split(rf"(?<![^\W_])({'|'.join(patterns)})(?![^\W_])", text, flags=re.IGNORECASE) if patterns else [text]
