"""Which themes differ between groups, at the same rating and length?"""

import numpy as np
import pandas as pd
from scipy import sparse

from faintpraise import themes
from faintpraise.dataset import Dataset, NotStored, once
from faintpraise.display.blocks import Block, Table, Text
from faintpraise.display.phrases import count, listing, quoted, rating_and
from faintpraise.gaps.estimate import estimate
from faintpraise.gaps.finding import Analysis, Finding
from faintpraise.gaps.outcome import OFTEN, SHARE, Outcome, Results
from faintpraise.masking.vocabulary import may_be_shown
from faintpraise.stats.presence import presence_gaps, shareable

_WORDS_PER_THEME = 12


def test(data: Dataset) -> Finding:
    dictionary = dictionary_of(data)
    origins = [
        dictionary.origin,
        "columns of the user's table" if data.settings.theme_columns else "",
    ]
    about = {
        "origin": " and ".join(filter(None, origins)),
        "themes": list(dict.fromkeys([*dictionary.themes, *data.settings.theme_columns])),
        "note": themes.skipped_note(dictionary, data.settings, english=data.english),
        "words": _behind(data, _hits(data)),
    }
    return ANALYSIS.found(data, {"dictionary": about, "audit": {"themes": estimate(data, [THEME])}})


@once
def presence(data: Dataset) -> pd.DataFrame:
    """A 0/1 column per theme for `data.table`. A LIWC output column counts as present where it is above zero."""
    dictionary, table = dictionary_of(data), data.table
    present = themes.presence(_hits(data), len(table), dictionary.themes).set_axis(table.index)
    for name in data.settings.theme_columns:
        present[name] = (table[f"theme:{name}"] > 0).astype(int)
    return present


@once
def _hits(data: Dataset) -> pd.DataFrame:
    return themes.hits(data.table["masked"], dictionary_of(data))


def dictionary_of(data: Dataset) -> themes.Dictionary:
    if data.settings.dictionary and data.dictionary is None:
        raise NotStored(
            "This run's dictionary has been moved or edited. Give one as the `dictionary` option."
        )
    if data.dictionary is None and data.english and not data.settings.theme_columns:
        return themes.builtin()
    return data.dictionary or themes.Dictionary([], "")


def _behind(data: Dataset, hits: pd.DataFrame) -> list[Results]:
    """Each theme's commonest matching words, among those that enough people stand behind.

    Only English words can be told from names, so another language has none.
    """
    if hits.empty or not data.english:
        return []
    kinds = hits.groupby(["theme", "word"])
    present = sparse.csr_matrix(
        (np.ones(len(hits)), (hits["position"], kinds.ngroup())), (len(data.table), len(kinds))
    )
    counts = kinds.size().reset_index(name="comments")[shareable(present, data.table, data.columns)]
    counts = counts.loc[list(map(may_be_shown, counts["word"]))].sort_values(
        "comments", ascending=False, kind="stable"
    )
    return counts.groupby("theme").head(_WORDS_PER_THEME).to_dict("records")


def _matching_words(data: Dataset, name: str, comments: pd.Series) -> list[list[str]]:
    hits = _hits(data).query("theme == @name")
    by_row = hits["word"].groupby(data.table.index[hits["position"]]).agg(list).to_dict()
    return [by_row.get(row, []) for row in comments.index]


def _such_as(results: Results, name: str) -> str:
    words = [quoted(hit["word"]) for hit in results["dictionary"]["words"] if hit["theme"] == name][
        :2
    ]
    return f", such as {listing(words)}" if words else ""


def skipped(results: Results) -> str | None:
    return None if results["dictionary"]["themes"] else "the text is not English"


def theme_words(results: Results) -> list[Block]:
    about, rows = results["dictionary"], []
    for theme in about["themes"]:
        if words := [
            f"{word['word']} ({word['comments']:,})"
            for word in about["words"]
            if word["theme"] == theme
        ]:
            rows.append([theme, ", ".join(words[:4])])
    origin = (
        [Text(f"Themes come from {about['origin']}. {about['note'] or ''}")]
        if about["themes"]
        else []
    )
    table = Table(
        "The commonest words behind each theme, with the comments that hold them",
        ["Theme", "Words"],
        rows,
    )
    return [*origin, table] if rows else [*origin]


def methods(results: Results) -> str:
    if not (tested := [entry for entry in results["audit"]["themes"] if entry["p"] is not None]):
        return ""
    text = (
        f"The {count(len(results['dictionary']['themes']), 'theme')} came from {results['dictionary']['origin']}. They "
        f"were tested in linear probability models adjusted likewise and for {rating_and(results, 'length')}."
    )
    if any(entry.get("at_performance") for entry in tested):
        text += (
            " A gap in a theme, word, measure or code also had to hold at the same performance, with the subject's "
            "other ratings as the instrument for the rating."
        )
    return f"{text} Where under five subjects on one side had a theme or word, it also had to pass Fisher's test."


THEME = Outcome(
    "theme",
    presence,
    SHARE,
    label="theme “{name}”",
    claim="use “{name}” words {way}",
    ways=OFTEN,
    meaning="A comment has the theme if it holds any of its words.",
    marks=_matching_words,
    gloss=_such_as,
    held=("rating", "length"),
    at_performance=True,
    by_level=False,
    main=False,
    key="theme",
    fit=presence_gaps,
)
ANALYSIS = Analysis(
    name="themes",
    order=40,
    title="Themes",
    key="audit.themes",
    outcomes=[THEME],
    skipped=skipped,
    tables=[theme_words],
    figures=("theme_gaps",),
    methods=[methods],
)
