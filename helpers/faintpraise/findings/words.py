"""How many words were tested, and those that lean most to either side."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from faintpraise.display.charts import Chart
from faintpraise.display.dots import Dot, Panel, dot_plot
from faintpraise.display.phrases import grouped
from faintpraise.findings.outcomes import LANGUAGE_LACKING
from faintpraise.gaps.finding import Finding, Prose
from faintpraise.languages import OTHER

_MOST_FIGURES = 3


class WordsFinding(Finding):
    """The test of every common word and phrase."""

    chart_name = "word_gaps"

    def skipped(self) -> str:
        """Only words of a public list can be told from names."""
        if self.sample.language == OTHER:
            return LANGUAGE_LACKING
        return "" if self.audit.words_tested else "too few people share any"

    def remarks(self) -> Prose:
        """Only the words that differ are gaps, so this counts the rest."""
        tested = f"{self.audit.words_tested:,} common words and phrases"
        if self.audit.words:
            yield f"{tested} were tested. Those that come together count once."
        elif self.audit.words_tested:
            yield f"No gap is shown in any of {tested}."
        if self.audit.words_tested and not self.sample.english:
            yield "Each word is shown in the one form that stands for both genders."

    def own_charts(self) -> Iterator[Chart]:
        """The words that lean most in the first comparisons. Some always do, so it is no test."""
        leaning = grouped(self.audit.leaning_words, "pair").values()
        held = "rating and length" if self.sample.has_rating else "length"
        guide = (
            f"At the same {held}, with 95% intervals. They were picked from "
            f"{self.audit.words_tested:,}, so some would lean this far by chance."
        )
        for place, words in enumerate(list(leaning)[:_MOST_FIGURES], 1):
            words.sort(key=lambda word: word.gap or 0, reverse=True)
            dots = [Dot(word.outcome, 100 * np.array(word.ends, float)) for word in words]
            axis = (
                "Gap in comments with the word (percentage points)\n"
                f"Right of the line: more about {words[0].group}"
            )
            name = "leaning_words" if place == 1 else f"leaning_words_{place}"
            title = f"Exploratory: the words that lean most, {self.versus(words[0])}"
            numbers = pd.DataFrame(word.row() for word in words).rename(columns={"outcome": "word"})
            chart = dot_plot(name, title, [Panel(dots, axis)], numbers, self.results.synthetic)
            alt = f"Dot plot, from '{words[0].outcome}' to '{words[-1].outcome}'."
            yield chart.captioned(title, guide, alt)

    def methods(self) -> Prose:
        """How many were tested, and how that was corrected for."""
        if self.audit.words_tested:
            yield (
                f"We tested {self.audit.words_tested:,} words and two-word phrases alike, with "
                "Benjamini and Hochberg's (1995) correction."
            )
