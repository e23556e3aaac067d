"""The words that lean most to each side of a comparison. Some always do, so this is exploration and no test."""

import pandas as pd

from faintpraise.analysis.finding import Results
from faintpraise.display.charts import Chart, dots, label_rows, styled
from faintpraise.display.phrases import rating_and, versus

FIELDS = ["column", "group", "reference", "word", "gap", "low", "high", "p", "q", "standing"]
UNADJUSTED = "A point with no line is a plain difference in shares, for a word that one side hardly has."
_MOST_FIGURES = 3


def tidy(results: Results) -> pd.DataFrame:
    return pd.DataFrame(results["audit"].get("leaning_words", ()), columns=FIELDS)


@styled()
def charts(results: Results) -> list[Chart]:
    """One for each of the first comparisons."""
    numbers = tidy(results)
    sides = [rows for _, rows in numbers.groupby(["column", "group"], sort=False)]
    found = []
    for place, rows in enumerate(sides[:_MOST_FIGURES], 1):
        rows, first = rows.sort_values("gap", ascending=False), rows.iloc[0]
        name, behind = ("leaning_words", numbers) if place == 1 else (f"leaning_words_{place}", rows)
        figure = Chart(name, 1.0 + 0.18 * len(rows), behind, results["synthetic"])
        axes = figure.subplots()
        passed = rows["standing"].isin(["finding", "at_rating"])
        dots(axes, rows, results, passed, 100)
        label_rows(axes, list(rows["word"]))
        axes.set_title(f"Exploratory: {versus(first, results)}", loc="left")
        axes.set_xlabel(
            f"Gap in comments with the word (percentage points)\nRight of the line: more about {first['group']}"
        )
        outcome = "Only the filled points passed" if passed.any() else "None of these passed"
        guide = (
            f"The words that lean most each way at the same {rating_and(results, 'length')}, with 95% intervals. They "
            f"were picked from {results['audit']['words_tested']:,}, so some would lean this far by chance, and the "
            f"intervals do not allow for that. {outcome} the tests for a finding."
        )
        if rows["low"].isna().any():
            guide += f" {UNADJUSTED}"
        if place == 1 and len(sides) > _MOST_FIGURES:
            guide += f" The first {_MOST_FIGURES} comparisons are drawn; the CSV has all."
        alt = f"Dot plot of {len(rows)} words, from '{rows['word'].iloc[0]}' to '{rows['word'].iloc[-1]}'."
        found.append(figure.captioned(f"Exploratory: the words that lean most, {versus(first, results)}", guide, alt))
    return found
