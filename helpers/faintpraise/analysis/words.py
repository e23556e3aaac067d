"""Which words and two-word phrases differ between groups, at the same rating and length?"""

import pandas as pd
from matplotlib.lines import Line2D

from faintpraise.analysis.finding import Analysis, Finding, Results
from faintpraise.dataset import Dataset
from faintpraise.display.charts import Chart, colours, dots, label_rows, styled
from faintpraise.display.phrases import listing, versus
from faintpraise.stats.presence import word_gaps

_MAX_WORDS = 24
_KEY = 'Here "x" is a name or a word such as "guy", "mx" is a title, and "they" is any pronoun.'


def test(data: Dataset) -> Finding:
    """Only words that differ are listed, so the results are no index of the comments."""
    gaps = word_gaps(data.table, "masked", data.pairs, data.columns)
    found = {"words": gaps[gaps["q"] < 0.05].to_dict("records"), "words_tested": gaps["word"].nunique()}
    return ANALYSIS.found(data, {"audit": found})


def summary(results: Results) -> str:
    found, parts = results["audit"]["words"], []
    if not results["audit"]["words_tested"]:
        return "Too few people share any word for words to be tested."
    for group, more in dict.fromkeys((one["group"], one["gap"] > 0) for one in found):
        own = [f'"{one["word"]}"' for one in found if (one["group"], one["gap"] > 0) == (group, more)]
        parts.append(f"Used {'more' if more else 'less'} about {group}: {listing(own, 5)}.")
    if any({"x", "mx", "they"} & set(one["word"].replace("'", " ").split()) for one in found):
        return " ".join([*parts[:4], _KEY])
    return " ".join(parts[:4]) or f"No difference is shown in {results['audit']['words_tested']:,} words and phrases."


@styled()
def chart(results: Results) -> list[Chart]:
    numbers = pd.DataFrame(results["audit"]["words"])
    if numbers.empty:
        return []
    rows = numbers.head(_MAX_WORDS).sort_values("gap", ascending=False)
    figure = Chart("word_gaps", 1.3 + 0.18 * len(rows), numbers, results["synthetic"])
    axes, pairs = figure.subplots(), rows.drop_duplicates(["column", "group"]).to_dict("records")
    dots(axes, rows, results, rows["q"] < 0.05, 100)
    label_rows(axes, list(rows["word"]))
    axes.set_xlabel("Group minus reference, in comments with the word (percentage points)")
    handles = [Line2D([], [], marker="o", color=colours(results, one["column"])[one["group"]]) for one in pairs]
    figure.key(handles, [versus(one, results) for one in pairs])
    guide = f"The {len(rows)} clearest of {len(numbers)} that pass false-discovery control at 5%, with 95% intervals."
    alt = f"Dot plot of {len(rows)} words, from '{rows['word'].iloc[0]}' to '{rows['word'].iloc[-1]}'."
    return [figure.captioned("Words and phrases that differ at the same rating and length", f"{guide} {_KEY}", alt)]


ANALYSIS = Analysis(
    name="words",
    order=50,
    title="Words",
    key="audit.words",
    question="Which words differ?",
    sentences=[summary],
    charts=[chart],
    figures=("word_gaps",),
    methods=[lambda _: "Common words were tested alike, with Benjamini and Hochberg's (1995) correction."],
)
