"""Which words and two-word phrases differ between groups, at the same rating and length?"""

from collections.abc import Callable

import pandas as pd
from matplotlib.lines import Line2D
from scipy import sparse

from faintpraise.analysis import leaning
from faintpraise.analysis.finding import Analysis, Finding, Results
from faintpraise.analysis.themes import FALLBACK, by_standing, flat, stands
from faintpraise.dataset import Dataset
from faintpraise.display.charts import Chart, colours, dots, label_rows, styled
from faintpraise.display.phrases import has_rating, listing, rating_and, versus
from faintpraise.masking.vocabulary import may_be_shown
from faintpraise.stats.contrasts import Contrast
from faintpraise.stats.overlap import meaning, phrases
from faintpraise.stats.presence import common_terms, standing, term_gaps

_MAX_WORDS, _NAMED, _LEANING = 24, 5, 8
STAND_INS = {"x", "mx", "they", "themself"}  # What masking writes for a name, a title and a pronoun.


def test(data: Dataset) -> Finding:
    """Only words that differ, and a few that lean most, are listed, so the results are no index of the comments.

    A word that differs as a part of another has that one as its `part_of`, and is no finding by itself.
    """
    present, terms = common_terms(data.table, "masked", data.columns, phrases=True, wanted=_testable(data))
    gaps = term_gaps(data.table, present, terms, data.pairs, data.columns, same_rating=True).assign(part_of=None)
    by_term, leaning_most = sparse.csc_matrix(present, dtype=bool), []
    places = {term: place for place, term in enumerate(terms)}

    def gathered(pair: Contrast, some: pd.DataFrame) -> list[list[str]]:
        chosen = pair.select(data.table)
        holds = {term: by_term[:, places[term]].toarray().ravel()[chosen] for term in some["word"]}
        return phrases(list(holds), holds, (data.table[pair.column] == pair.group).to_numpy()[chosen])

    for pair in data.pairs:
        own = gaps[(gaps["column"] == pair.column) & (gaps["group"] == pair.group)]
        for side in (own[own["gap"] > 0], own[own["gap"] < 0]):
            # A term that follows performance must not stand for one that does not.
            differing = side[side["q"] < 0.05]
            follows = differing["standing"] == "follows_performance"
            for some in (differing[~follows], differing[follows]):
                heads = {term: first for first, *rest in gathered(pair, some) for term in rest}
                gaps.loc[some.index, "part_of"] = pd.Series(
                    [heads.get(one) for one in some["word"]], some.index, object
                )
            worded = side.loc[[bool(meaning(term)) for term in side["word"]]]
            clearest = (
                worded[worded["adjusted"] | (worded["q"] < 0.05)].sort_values("p", kind="stable").head(8 * _LEANING)
            )
            first = [some[0] for some in gathered(pair, clearest)[:_LEANING]]
            leaning_most += clearest[clearest["word"].isin(first)][leaning.FIELDS].to_dict("records")
    found = {"words": gaps[gaps["q"] < 0.05].to_dict("records"), "words_tested": gaps["word"].nunique()}
    return ANALYSIS.found(data, {"audit": found | {"leaning_words": leaning_most}})


def _testable(data: Dataset) -> Callable[[str], bool]:
    """Ordinary English words that the assessors wrote themselves."""
    return lambda term: data.english and may_be_shown(term) and STAND_INS.isdisjoint(term.replace("'", " ").split())


def distinct(results: Results) -> list[Results]:
    """The words that differ, with each phrase once."""
    return [one for one in results["audit"]["words"] if not one.get("part_of")]


def summary(results: Results) -> list[str]:
    found, tested = distinct(results), results["audit"]["words_tested"]
    if not results["sample"].get("english", True):
        return ["Words were not tested: only those that are known to be ordinary English are ever shown."]
    if not tested:
        return ["Words were not tested: too few people share any."]
    if not found:
        return [f"No difference is shown in any of {tested:,} words and phrases."]
    said = by_standing(found, _by_direction, "words", rated=has_rating(results))
    if parts := len(results["audit"]["words"]) - len(found):
        said.append(f"Words that differ mainly because they come with one of those ({parts} more) are in the CSV.")
    return said


def _directions(entries: list[Results]) -> dict[str, list[Results]]:
    found: dict[str, list[Results]] = {}
    for one in entries:
        found.setdefault(f"{'more' if one['gap'] > 0 else 'less'} about {one['group']}", []).append(one)
    return found


def _quoted(one: Results) -> str:
    return f'"{one["word"]}"' if one["adjusted"] else f'"{one["word"]}" (unadjusted)'


def _by_direction(entries: list[Results]) -> str:
    quoted = {how: [_quoted(one) for one in some] for how, some in _directions(entries).items()}
    return "; ".join(f"used {how}, {listing(some, _NAMED)}" for how, some in quoted.items())


def _drawn(results: Results) -> list[Results]:
    """The clearest, and every one that a sentence can name."""
    found = distinct(results)
    kinds = [[one for one in found if standing(one) == kind] for kind in {standing(one) for one in found}]
    named = [one for entries in kinds for some in _directions(entries).values() for one in some[:_NAMED]]
    return [one for place, one in enumerate(found) if place < _MAX_WORDS or one in named]


@styled()
def chart(results: Results) -> list[Chart]:
    numbers = flat(results["audit"]["words"])
    if numbers.empty:
        return []
    drawn = _drawn(results)
    rows = flat(drawn).assign(stands=stands(drawn)).sort_values("gap", ascending=False)
    figure = Chart("word_gaps", 1.3 + 0.18 * len(rows), numbers, results["synthetic"])
    axes, pairs = figure.subplots(), rows.drop_duplicates(["column", "group"]).to_dict("records")
    dots(axes, rows, results, rows["stands"], 100)
    label_rows(axes, list(rows["word"]))
    axes.set_xlabel("Group minus reference, in comments with the word (percentage points)")
    handles = [Line2D([], [], marker="o", color=colours(results, one["column"])[one["group"]]) for one in pairs]
    figure.key(handles, [versus(one, results) for one in pairs])
    which = "Those" if len(rows) == len(distinct(results)) else f"The {len(rows)} clearest"
    guide = f"{which} that pass false-discovery control at 5%, with 95% intervals and each phrase once."
    if not rows["stands"].all():
        guide += " An open point is no finding: it is not clear at the same performance, or another column explains it."
    if not rows["adjusted"].all():
        guide += f" {leaning.UNADJUSTED}"
    title = f"Words and phrases that differ at the same {rating_and(results, 'length')}"
    alt = f"Dot plot of {len(rows)} words, from '{rows['word'].iloc[0]}' to '{rows['word'].iloc[-1]}'."
    return [figure.captioned(title, guide, alt)]


def methods(results: Results) -> str:
    tested = results["audit"]["words_tested"]
    text = (
        f"We tested {tested:,} common words and two-word phrases in linear probability models adjusted likewise and "
        f"for {rating_and(results, 'length')}, with Benjamini and Hochberg's (1995) correction."
    )
    if not all(one["adjusted"] for one in results["audit"]["words"]):
        text += f" A word {FALLBACK}"
    return text if tested else ""


ANALYSIS = Analysis(
    name="words",
    order=50,
    title="Words",
    key="audit.words",
    question="Which words differ?",
    sentences=[summary],
    charts=[chart, leaning.charts],
    figures=("word_gaps",),
    methods=[methods],
    tidy=lambda results: flat(results["audit"]["words"]),
)
