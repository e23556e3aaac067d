"""Which words and two-word phrases differ between groups, at the same rating and length?"""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from faintpraise.dataset import Dataset, once
from faintpraise.display.charts import Chart, Dot, Panel, dot_plot
from faintpraise.display.phrases import rating_and, versus
from faintpraise.gaps.finding import Analysis, Finding
from faintpraise.gaps.outcome import OFTEN, SHARE, Outcome, Results
from faintpraise.gaps.scopes import Scope
from faintpraise.masking.vocabulary import may_be_shown
from faintpraise.stats.contrasts import Contrast
from faintpraise.stats.overlap import meaning, phrases
from faintpraise.stats.presence import common_terms, term_gaps

STAND_INS = {
    "x",
    "mx",
    "they",
    "themself",
}  # What masking writes for a name, a title and a pronoun.
_LEANING, _MOST_FIGURES = 8, 3
_LEANING_FIELDS = [
    "column",
    "group",
    "reference",
    "word",
    "gap",
    "low",
    "high",
    "p",
    "q",
    "standing",
]


class _Words(Outcome):
    def called(self, name: str) -> Outcome:
        """A word's values are made when they are asked for. A table of them all would fill the memory.

        Words that say nothing by themselves, such as "is" or "in the", are never a finding.
        """
        return replace(
            self,
            values=lambda data: pd.DataFrame({name: _holding(data, name)}, data.table.index),
            on_first_page=bool(meaning(name)),
        )


def test(data: Dataset) -> Finding:
    """Only words that differ, and a few that lean most, are listed, so the results are no index of the comments.

    A word that differs as a part of another has that one as its `part_of`, and is no finding by itself.
    """
    (present, terms), held = _common_terms(data), Scope(data, data.pairs[0]).held(WORD)
    gaps, leaning_most = (
        term_gaps(data.table, present, list(terms), data.pairs, data.columns, held),
        [],
    )
    gaps["part_of"] = None
    for pair in data.pairs:
        own = gaps[(gaps["column"] == pair.column) & (gaps["group"] == pair.group)]
        for side in (own[own["gap"] > 0], own[own["gap"] < 0]):
            # A term that follows performance must not stand for one that does not.
            differing = side[side["q"] < 0.05]
            for _, alike in differing.groupby(differing["standing"] == "follows_performance")[
                "word"
            ]:
                heads = {
                    term: first for first, *rest in _gathered(data, pair, alike) for term in rest
                }
                gaps.loc[alike.index, "part_of"] = pd.Series(
                    list(map(heads.get, alike)), alike.index, object
                )
            worded = side.loc[[bool(meaning(term)) for term in side["word"]]]
            clearest = worded.sort_values("p", kind="stable").head(8 * _LEANING)
            first = [phrase[0] for phrase in _gathered(data, pair, clearest["word"])[:_LEANING]]
            leaning_most += clearest[clearest["word"].isin(first)][_LEANING_FIELDS].to_dict(
                "records"
            )
    audit = {
        "words": gaps[gaps["q"] < 0.05].to_dict("records"),
        "words_tested": gaps["word"].nunique(),
    }
    return ANALYSIS.found(data, {"audit": audit | {"leaning_words": leaning_most}})


def _gathered(data: Dataset, pair: Contrast, terms: pd.Series) -> list[list[str]]:
    chosen = pair.select(data.table)
    holds = {term: _holding(data, term)[chosen] for term in terms}
    return phrases(list(holds), holds, (data.table[pair.column] == pair.group).to_numpy()[chosen])


@once
def _common_terms(data: Dataset) -> tuple[sparse.csc_matrix, dict[str, int]]:
    """Which comments hold each term, and each term's column."""

    def testable(term: str) -> bool:
        """Ordinary English words that the assessors wrote themselves."""
        return (
            data.english
            and may_be_shown(term)
            and STAND_INS.isdisjoint(term.replace("'", " ").split())
        )

    present, terms = common_terms(data.table, "masked", data.columns, phrases=True, wanted=testable)
    return present.tocsc(), {term: place for place, term in enumerate(terms)}


def _holding(data: Dataset, term: str) -> np.ndarray:
    present, terms = _common_terms(data)
    return present[:, terms[term]].toarray().ravel() > 0


def summary(results: Results) -> str:
    if not (tested := results["audit"]["words_tested"]):
        return ""
    if not results["audit"]["words"]:
        return f"No gap is shown in any of {tested:,} common words and phrases."
    return f"{tested:,} common words and phrases were tested. Those that come together count once."


def skipped(results: Results) -> str | None:
    if not results["sample"].get("english", True):
        return "the text is not English"
    return None if results["audit"]["words_tested"] else "too few people share any"


def leaning(results: Results) -> list[Chart]:
    """The words that lean most to each side of the first comparisons. Some always do, so this is no test."""
    numbers = pd.DataFrame(results["audit"].get("leaning_words", ()), columns=_LEANING_FIELDS)
    sides = [rows for _, rows in numbers.groupby(["column", "group"], sort=False)]
    charts = []
    for place, rows in enumerate(sides[:_MOST_FIGURES], 1):
        words, first = rows.sort_values("gap", ascending=False), rows.iloc[0]
        dots = [
            Dot(word.word, word.gap, word.low, word.high, scale=100) for word in words.itertuples()
        ]
        axis = f"Gap in comments with the word (percentage points)\nRight of the line: more about {first['group']}"
        name, behind = (
            ("leaning_words", numbers) if place == 1 else (f"leaning_words_{place}", words)
        )
        title = f"Exploratory: the words that lean most, {versus(first, results)}"
        guide = (
            f"At the same {rating_and(results, 'length')}, with 95% intervals. They were picked from "
            f"{results['audit']['words_tested']:,}, so some would lean this far by chance."
        )
        chart = dot_plot(name, title, [Panel(dots, axis)], behind, results["synthetic"])
        charts.append(
            chart.captioned(
                title, guide, f"Dot plot, from '{dots[0].label}' to '{dots[-1].label}'."
            )
        )
    return charts


def methods(results: Results) -> str:
    tested = results["audit"]["words_tested"]
    text = f"We tested {tested:,} words and two-word phrases alike, with Benjamini and Hochberg's (1995) correction."
    return text if tested else ""


WORD = _Words(  # Thousands are tested at once, by an estimator of their own.
    "word",
    lambda data: pd.DataFrame(),
    SHARE,
    label="wording “{name}”",
    claim="say “{name}” {way}",
    ways=OFTEN,
    marks=lambda data, name, comments: [[name]] * len(comments),
    held=("rating", "length"),
    by_level=False,
    main=False,
    key="word",
    question="words",
)
ANALYSIS = Analysis(
    name="words",
    order=50,
    title="Words",
    key="audit.words",
    outcomes=[WORD],
    skipped=skipped,
    sentences=[summary],
    charts=[leaning],
    figures=("word_gaps", "leaning_words"),
    methods=[methods],
)
