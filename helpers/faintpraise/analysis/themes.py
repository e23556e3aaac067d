"""Which themes differ between groups, at the same rating and length?"""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy import sparse

from faintpraise import themes
from faintpraise.analysis.finding import Analysis, Finding, Results
from faintpraise.dataset import Dataset, NotStored
from faintpraise.display.blocks import Block, Table, Text
from faintpraise.display.charts import Chart, dots, label_rows, styled, wrap
from faintpraise.display.phrases import (
    DASH,
    adjusted_shares,
    below,
    count,
    estimate,
    has_rating,
    listing,
    number,
    p_value,
    rating_and,
    signed,
    versus,
)
from faintpraise.masking.vocabulary import may_be_shown
from faintpraise.stats.presence import shareable, standing, theme_gaps

FALLBACK = "that fewer than five subjects on one side had was tested unadjusted, by Fisher's test on subjects."
_WORDS_PER_THEME, _MAX_THEMES, _MAX_PANELS = 12, 24, 6


def test(data: Dataset) -> Finding:
    dictionary = dictionary_of(data)
    hits = themes.hits(data.table["masked"], dictionary)
    present = presence(data, hits)
    origins = [dictionary.origin, "columns of the user's table" if data.settings.theme_columns else ""]
    about: Results = {"origin": " and ".join(filter(None, origins)), "themes": list(present)}
    about |= {
        "note": themes.skipped_note(dictionary, keep=data.settings.keep, every_entity=data.settings.entities == "all"),
        "words": _behind(data, hits),
    }
    gaps = theme_gaps(data.table, present, data.pairs, data.columns).to_dict("records")
    return ANALYSIS.found(data, {"dictionary": about, "audit": {"themes": gaps}})


def presence(data: Dataset, hits: pd.DataFrame | None = None) -> pd.DataFrame:
    """A 0/1 column per theme for `data.table`. A LIWC output column counts as present where it is above zero."""
    dictionary, table = dictionary_of(data), data.table
    hits = themes.hits(table["masked"], dictionary) if hits is None else hits
    present = themes.presence(hits, len(table), dictionary.themes).set_axis(table.index)
    for name in data.settings.theme_columns:
        present[name] = (table[f"theme:{name}"] > 0).astype(int)
    return present


def dictionary_of(data: Dataset) -> themes.Dictionary:
    if data.settings.dictionary and data.dictionary is None:
        raise NotStored("This run's dictionary has been moved or edited. Give one as the `dictionary` option.")
    if data.dictionary is None and data.english and not data.settings.theme_columns:
        return themes.builtin()
    return data.dictionary or themes.Dictionary([], "")


def _behind(data: Dataset, hits: pd.DataFrame) -> list[Results]:
    """Each theme's commonest matching words, among those that enough people stand behind."""
    if hits.empty:
        return []
    kinds = hits.groupby(["theme", "word"])
    present = sparse.csr_matrix((np.ones(len(hits)), (hits["position"], kinds.ngroup())), (len(data.table), len(kinds)))
    counts = kinds.size().reset_index(name="comments")[shareable(present, data.table, data.columns)]
    counts = counts.loc[list(map(may_be_shown, counts["word"]))].sort_values("comments", ascending=False, kind="stable")
    return counts.groupby("theme").head(_WORDS_PER_THEME).to_dict("records")


def summary(results: Results) -> list[str]:
    tested = sorted((one for one in results["audit"]["themes"] if one["p"] is not None), key=lambda one: one["p"])
    if not tested:
        why = "too few people are on one side" if results["dictionary"]["themes"] else "the built-in ones are English"
        return [f"Themes were not tested: {why}."]

    def named(one: Results) -> str:
        gap = f"{signed(one['gap'], 1, 100)} for {one['group']}"
        return f"{one['theme']} ({gap})" if one["adjusted"] else f"{one['theme']} ({gap}, unadjusted)"

    unit = ", in percentage points of comments"
    found = by_standing(
        tested, lambda some: listing([named(one) for one in some], 5), "themes", unit, rated=has_rating(results)
    )
    if found or any("explained_by" in one for one in tested):
        return found
    return [f"No difference is shown in any of {count(len({one['theme'] for one in tested}), 'theme')}."]


def by_standing(
    entries: list[Results], name: Callable[[list[Results]], str], noun: str, unit: str = "", *, rated: bool = True
) -> list[str]:
    """A sentence for each kind of difference that there is. `name` lists some of the entries."""
    wording = {
        "finding": f"These {noun} differ at the same length, rating and performance{unit}: {{}}.",
        "at_rating": f"These {noun} differ at the same length and rating{unit}: {{}}. That may follow performance, "
        "which can be held equal only with repeated evaluations of each person.",
        "follows_performance": f"These {noun} differ at the same rating, but not clearly at the same performance, so "
        "they are no finding: {}.",
    }
    if not rated:
        wording["at_rating"] = f"These {noun} differ at the same length{unit}: {{}}. That may follow performance."
    kinds = {kind: [one for one in entries if standing(one) == kind] for kind in wording}
    return [wording[kind].format(name(some)) for kind, some in kinds.items() if some]


def stands(entries: list[Results]) -> list[bool]:
    """Which are differences that performance has not explained."""
    return [standing(one) in ("finding", "at_rating") for one in entries]


def flat(entries: list[Results]) -> pd.DataFrame:
    """A table of numbers, with the second estimate in columns such as `at_performance.gap`."""
    if not entries:
        return pd.DataFrame(columns=["gap", "low", "high", "p", "p_holm"])
    return pd.json_normalize(entries).drop(columns=["at_performance", "at_length"], errors="ignore")


def by_theme(results: Results) -> list[Block]:
    tested = [one for one in results["audit"]["themes"] if one["p"] is not None]
    caption = f"Themes at the same {rating_and(results, 'length')}, with 95% intervals. The shares are adjusted too."
    if not all(one["adjusted"] for one in tested):
        caption += " † Too rare to adjust: plain shares, and Fisher's test on people."
    if len(tested) > _MAX_THEMES:
        strongest = sorted(tested, key=lambda one: one["p"])
        tested = strongest[: max(12, sum(below(one["p_holm"]) for one in tested))]
        caption += " The strongest results are listed; tables/theme_gaps.csv has all."

    def odds(one: Results) -> str:
        ends = f" ({number(one['odds_low'])} to {number(one['odds_high'])})" if one["adjusted"] else ""
        return number(one["odds_ratio"]) + ends

    def name(one: Results) -> str:
        theme = one["theme"] if one["adjusted"] else f"{one['theme']} †"
        return f"{theme}: {versus(one, results)}" if several else theme

    several = len({versus(one, results) for one in results["audit"]["themes"]}) > 1
    rows = [
        [
            name(one),
            *adjusted_shares(one, results),
            estimate(one, 1, 100),
            odds(one),
            p_value(one["p_holm"]),
            estimate(one["at_performance"], 1, 100) if one.get("at_performance") else DASH,
        ]
        for one in tested
    ]
    sides = ["Group", "Reference"] if several or not tested else [tested[0]["group"], tested[0]["reference"]]
    header = ["Theme", *sides, "Gap (percentage points)", "Odds ratio", "p (Holm)", "Gap at the same performance"]
    if not has_rating(results):
        header, rows = header[:-1], [row[:-1] for row in rows]
    return [Table(caption, header, rows)] if rows else []


def theme_words(results: Results) -> list[Block]:
    about = results["dictionary"]
    found = {name: [one for one in about["words"] if one["theme"] == name] for name in about["themes"]}
    rows = [
        [name, ", ".join(f"{one['word']} ({one['comments']:,})" for one in own[:8])]
        for name, own in found.items()
        if own
    ]
    table = Table("The commonest words behind each theme, with the comments that hold them", ["Theme", "Words"], rows)
    if not about["themes"]:
        return []
    origin = Text(f"Themes come from {about['origin']}. {about['note'] or ''}")
    return [origin, table] if rows else [origin]


@styled()
def chart(results: Results) -> list[Chart]:
    if not (tested := [one for one in results["audit"]["themes"] if one["p"] is not None]):
        return []
    numbers = flat(tested)
    strongest = numbers.assign(stands=stands(tested)).sort_values("p", kind="stable")
    differing = strongest[strongest["p_holm"] < 0.05]  # The text may name any of these, so all are drawn.
    wanted = {*strongest["theme"].unique()[:_MAX_THEMES], *differing["theme"]}
    names = [name for name in numbers["theme"].unique() if name in wanted]
    every_panel = [rows for _, rows in strongest.groupby(["column", "group"], sort=False)]
    panels = every_panel[: max(_MAX_PANELS, differing.groupby(["column", "group"]).ngroups)]
    across, down = min(len(panels), 3), -(-len(panels) // 3)
    figure = Chart("theme_gaps", 0.6 + down * (0.85 + 0.165 * len(names)), numbers, results["synthetic"])
    grid = figure.subplots(down, across, sharex=True, sharey=True, squeeze=False).ravel()
    for axes, rows in zip(grid, panels, strict=False):
        axes.set_title(wrap(versus(rows.iloc[0], results), 80 // across - 2, 4), fontsize=8.5)
        rows = rows.set_index("theme").reindex(names)
        dots(axes, rows, results, rows["stands"].eq(True), 100)
        label_rows(axes, names)
        axes.tick_params(labelbottom=True)
    for axes in grid[len(panels) :]:
        axes.remove()
    figure.supxlabel("Group minus reference, in comments with the theme (percentage points)", fontsize=8.5)
    also = " and, where that can be tested, at the same performance" if has_rating(results) else ""
    guide = f"Lines are 95% intervals. A filled point still differs after Holm's correction{also}."
    if not numbers["adjusted"].all():
        guide += " A point with no line is a theme too rare to adjust."
    if len(names) < numbers["theme"].nunique() or len(panels) < len(every_panel):
        guide += " Every difference is drawn, with the next strongest results; the CSV has all."
    alt = f"Dot plot of gaps in {len(names)} themes, of which {sum(stands(tested))} differ."
    return [figure.captioned(f"Themes, at the same {rating_and(results, 'length')}", guide, alt)]


def methods(results: Results) -> str:
    if not any(one["p"] is not None for one in results["audit"]["themes"]):
        return ""
    text = (
        f"The {count(len(results['dictionary']['themes']), 'theme')} came from {results['dictionary']['origin']}. They "
        f"were tested in linear probability models adjusted likewise and for {rating_and(results, 'length')}, with "
        "Holm's correction."
    )
    if any(one.get("at_performance") for one in results["audit"]["themes"]):
        text += " A finding also had to hold with the subject's other ratings as the instrument for the rating."
    if not all(one["adjusted"] for one in results["audit"]["themes"] if one["p"] is not None):
        text += f" A theme {FALLBACK}"
    return text


ANALYSIS = Analysis(
    name="themes",
    order=40,
    title="Themes",
    key="audit.themes",
    question="Which themes differ?",
    sentences=[summary],
    tables=[by_theme, theme_words],
    charts=[chart],
    figures=("theme_gaps",),
    methods=[methods],
    tidy=lambda results: flat(results["audit"]["themes"]),
)
