"""Which words and two-word phrases differ between groups, at the same rating and length?"""

from matplotlib.lines import Line2D

from faintpraise.analysis.finding import Analysis, Finding, Results
from faintpraise.analysis.themes import by_standing, flat, stands
from faintpraise.dataset import Dataset
from faintpraise.display.charts import Chart, colours, dots, label_rows, styled
from faintpraise.display.phrases import has_rating, listing, rating_and, versus
from faintpraise.masking.vocabulary import may_be_shown
from faintpraise.stats.presence import word_gaps

_MAX_WORDS = 24
_KEY = 'Here "x" is a name or a word such as "guy", "mx" is a title, and "they" is any pronoun.'


def test(data: Dataset) -> Finding:
    """Only words that differ are listed, so the results are no index of the comments."""
    gaps = word_gaps(
        data.table, "masked", data.pairs, data.columns, allowed=lambda term: data.english and may_be_shown(term)
    )
    found = {"words": gaps[gaps["q"] < 0.05].to_dict("records"), "words_tested": gaps["word"].nunique()}
    return ANALYSIS.found(data, {"audit": found})


def summary(results: Results) -> list[str]:
    found, tested = results["audit"]["words"], results["audit"]["words_tested"]
    if not results["sample"].get("english", True):
        return ["Words were not tested: only those that are known to be ordinary English are ever shown."]
    if not tested:
        return ["Too few people share any word for words to be tested."]
    if not found:
        return [f"No difference is shown in any of {tested:,} words and phrases."]
    said = by_standing(found, _by_direction, "words", rated=has_rating(results))
    if said and any({"x", "mx", "they"} & set(one["word"].replace("'", " ").split()) for one in found):
        said[-1] += f" {_KEY}"
    return said


def _by_direction(entries: list[Results]) -> str:
    words: dict[str, list[str]] = {}
    for one in entries:
        words.setdefault(f"{'more' if one['gap'] > 0 else 'less'} about {one['group']}", []).append(f'"{one["word"]}"')
    return "; ".join([f"used {how}, {listing(some, 5)}" for how, some in words.items()][:4])


@styled()
def chart(results: Results) -> list[Chart]:
    numbers = flat(results["audit"]["words"])
    if numbers.empty:
        return []
    rows = numbers.assign(stands=stands(results["audit"]["words"])).head(_MAX_WORDS).sort_values("gap", ascending=False)
    figure = Chart("word_gaps", 1.3 + 0.18 * len(rows), numbers, results["synthetic"])
    axes, pairs = figure.subplots(), rows.drop_duplicates(["column", "group"]).to_dict("records")
    dots(axes, rows, results, rows["stands"], 100)
    label_rows(axes, list(rows["word"]))
    axes.set_xlabel("Group minus reference, in comments with the word (percentage points)")
    handles = [Line2D([], [], marker="o", color=colours(results, one["column"])[one["group"]]) for one in pairs]
    figure.key(handles, [versus(one, results) for one in pairs])
    guide = f"The {len(rows)} clearest of {len(numbers)} that pass false-discovery control at 5%, with 95% intervals."
    if has_rating(results):
        guide += " An open point does not differ at the same performance."
    title = f"Words and phrases that differ at the same {rating_and(results, 'length')}"
    alt = f"Dot plot of {len(rows)} words, from '{rows['word'].iloc[0]}' to '{rows['word'].iloc[-1]}'."
    return [figure.captioned(title, f"{guide} {_KEY}", alt)]


def methods(results: Results) -> str:
    tested = results["audit"]["words_tested"]
    return "Common words were tested alike, with Benjamini and Hochberg's (1995) correction." if tested else ""


ANALYSIS = Analysis(
    name="words",
    order=50,
    title="Words",
    key="audit.words",
    question="Which words differ?",
    sentences=[summary],
    charts=[chart],
    figures=("word_gaps",),
    methods=[methods],
    tidy=lambda results: flat(results["audit"]["words"]),
)
