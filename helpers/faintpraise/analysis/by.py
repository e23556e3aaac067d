"""Does a gap differ by site, specialty or year? Where, and is it changing?"""

import pandas as pd

from faintpraise.analysis import by_shown, mismatch
from faintpraise.analysis.finding import Analysis, Finding, Results
from faintpraise.analysis.subsets import Subset, subsets, with_empty_comments
from faintpraise.dataset import Dataset
from faintpraise.display.phrases import below
from faintpraise.stats.audit import Comparison
from faintpraise.stats.contrasts import Contrast, adjust
from faintpraise.stats.levels import Levels


def test(data: Dataset) -> Finding:
    """For each comparison, --by option and outcome: the gap at each level, and one test of whether they differ."""
    chosen, found = subsets(data, "by"), []
    scored = chosen and data.has_rating and "prediction" in data.rows
    answers = dict(zip(data.pairs, mismatch.comparisons_of(data), strict=True)) if scored else {}
    for one, with_empty in zip(chosen, with_empty_comments(data, chosen) if chosen else [], strict=True):
        assert one.pair
        about = one.pair.labels() | {"by": one.name}
        outcomes = _outcomes(data, one, with_empty, answers.get(one.pair))
        found += [about | gaps | {"thinned": one.thinned} for gaps in outcomes]
    _correct(found)
    return ANALYSIS.found(data, {"audit": {"by": found}})


def _outcomes(data: Dataset, subset: Subset, with_empty: pd.Series, answer: Comparison | None) -> list[Results]:
    assert subset.pair
    rows, levels = _split(data, data.table, subset.pair, subset.levels)
    rating = rows["rating"].to_numpy(float) if data.has_rating else None
    found = []
    if answer and answer.answer.gap is not None:
        held_out, apart = _split(data, data.table.dropna(subset="prediction"), subset.pair, subset.levels)
        y, h = held_out[["rating", "prediction"]].to_numpy(float).T
        found.append({"outcome": "mismatch", "kind": "mismatch"} | apart.mismatch(y, h, answer.probe_auc))
    if rating is not None:
        found.append({"outcome": "rating", "kind": "rating"} | levels.gaps(rating[:, None])[0])
    scores = data.measures.loc[rows.index]
    length, *measures = levels.gaps(pd.concat([rows["length"], scores], axis=1).to_numpy(float), rating)
    found.append({"outcome": "length", "kind": "length"} | length)

    everyone, levels = _split(data, data.rated, subset.pair, with_empty)
    rating = everyone["rating"].to_numpy(float) if data.has_rating else None
    (empty,) = levels.gaps(everyone[["empty_comment"]].to_numpy(float), rating)
    found.append({"outcome": "empty_comment", "kind": "empty_comment"} | empty)
    return found + [{"outcome": name, "kind": "measure"} | one for name, one in zip(scores, measures, strict=True)]


def _split(data: Dataset, table: pd.DataFrame, pair: Contrast, labels: pd.Series) -> tuple[pd.DataFrame, Levels]:
    rows = table[pair.select(table)]
    return rows, Levels(pair.design(rows, data.columns), labels.reindex(rows.index))


def _correct(entries: list[Results]) -> None:
    """Holm's correction, over the mismatches and over everything else. Tests of levels and trends share a family."""
    for is_mismatch in (True, False):
        own = [one for one in entries if (one["kind"] == "mismatch") == is_mismatch]
        family = [*own, *(one["trend"] for one in own if one["trend"])]
        for one, corrected in zip(family, adjust([one["p"] for one in family], "holm"), strict=True):
            one["p_holm"] = corrected
    for one in entries:
        if not below(one["p_holm"]):
            one["stands_out"] = []


def methods(results: Results) -> str:
    tested = [one for one in results["audit"]["by"] if one["p"] is not None]
    if not tested:
        return ""
    trend = ", and for years by a linear trend" if any(one["trend"] for one in tested) else ""
    return (
        f"Gaps were estimated again within each level of {by_shown.options(tested)}, with no model retrained. Whether "
        f"they differed was tested by Bonferroni-corrected contrasts of each level with the rest{trend}, with Holm's "
        "correction over the tests."
    )


ANALYSIS = Analysis(
    name="by",
    order=56,
    title="Where and when",
    key="audit.by",
    question="Do the gaps differ from place to place, or over time?",
    sentences=[by_shown.summary],
    tables=[by_shown.tests, by_shown.by_level],
    charts=[by_shown.charts],
    figures=("by_",),
    methods=[methods],
    tidy=by_shown.tidy,
)
