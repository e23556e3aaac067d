"""Is it a few writers, or all of them? The report gets the answer, and only the owner gets each writer's gap."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from faintpraise.dataset import Dataset
from faintpraise.display.charts import Chart, Dot, Panel, dot_plot
from faintpraise.display.phrases import capital
from faintpraise.gaps import plots, tables, wording
from faintpraise.gaps.estimate import correct
from faintpraise.gaps.finding import Analysis, Finding
from faintpraise.gaps.gap import FOUND, UNDETERMINED, Gap
from faintpraise.gaps.outcome import RATING_POINTS, SCORE, WORDS, Outcome, Results
from faintpraise.privacy import is_known
from faintpraise.stats.answer import bracket
from faintpraise.stats.audit import audit
from faintpraise.stats.contrasts import Contrast
from faintpraise.stats.writers import spread

COLUMNS = ["assessor", "column", "group", "outcome", "comments", "gap", "low", "high", "stands_out"]
_MARKING_LEVELS = (0.035, 0.005, 0.005)  # The chance of marking an innocent writer, shared out among the outcomes.
_A_FEW = 1.5  # If under a third of the writers made a whole gap, theirs would spread by this many times its size.


def test(data: Dataset) -> Finding:
    entries = [entry for entry, _ in _each(data)]
    correct(entries)
    return ANALYSIS.found(data, {"audit": {"writer_spread": entries}})


def each_writer(data: Dataset) -> pd.DataFrame:
    """private/writers.csv, which holds ids. A writer with too few comments has no gap."""
    parts = [writers for _, writers in _each(data)]
    return pd.concat(parts, ignore_index=True)[COLUMNS] if parts else pd.DataFrame(columns=COLUMNS)


def _each(data: Dataset) -> Iterator[tuple[Results, pd.DataFrame]]:
    for pair in data.pairs if data.columns.assessor else ():
        rows = data.table[pair.select(data.table)]
        for level, (outcome, values, overall) in zip(_MARKING_LEVELS, _outcomes(data, rows, pair), strict=False):
            known = rows.loc[values.index][lambda some: is_known(some["assessor"])]
            writers = known.groupby("assessor").size().to_frame("comments").assign(**pair.labels(), outcome=outcome)
            writers = writers.assign(gap=np.nan, low=np.nan, high=np.nan, stands_out=0)
            entry = pair.labels() | {"outcome": outcome, "where": "between writers", "writers": None}
            entry |= dict.fromkeys(["gap", "low", "high", "p", "some_stand_out", "most_show_it"])
            # Someone who writes twice as much has twice the gap in words for the same habit, and likewise in advice.
            habit = values.groupby(known["assessor"]).mean().clip(lower=1e-9) / max(values.mean(), 1e-9)
            habit = habit if overall is None else habit * 0 + 1
            relative = values / rows["assessor"].map(habit).fillna(1)[values.index]
            if found := _spread(data, rows.loc[values.index], pair, relative, overall):
                (own, numbers), judged = found, found[0].index
                apart = (own["gap"] * (own["gap"] - own["gap"].median()) > 0) & (own["gap"].abs() > own["margin"])
                writers.loc[judged, "stands_out"] = (apart & (own["p"] <= level / len(data.pairs))).astype(int)
                for name, side in {"gap": 0, "low": -1, "high": 1}.items():
                    writers[name] = (own["gap"] + side * own["margin"]) * habit
                entry |= numbers | {"writers": len(own), "some_stand_out": bool(writers["stands_out"].any())}
            yield entry, writers.reset_index()


def _outcomes(data: Dataset, rows: pd.DataFrame, pair: Contrast) -> Iterator[tuple[str, pd.Series, float | None]]:
    """The mismatch comes on the answer's own scale, and with the answer's gap."""
    if "prediction" in rows and (data.english or data.settings.predictions):
        scored = rows.dropna(subset="prediction")
        answer = audit(scored, [pair], data.columns, "prediction", [None])[0].answer
        if answer.gap is not None:
            y, h = scored[["rating", "prediction"]].to_numpy(float).T
            both = bracket(pair.design(scored, data.columns), y, h, answer.basis)
            yield "mismatch", -np.mean([one.beta for one in both.estimates]) * scored["prediction"], answer.gap
    yield "length", rows["length"].astype(float), None
    if "measure:suggestion" in rows:
        yield "suggestion", rows["measure:suggestion"].dropna(), None


def _spread(
    data: Dataset, rows: pd.DataFrame, pair: Contrast, values: pd.Series, overall: float | None
) -> tuple[pd.DataFrame, Results] | None:
    """The gap that all share is taken out first, with the covariates and each writer's own slope on the rating."""
    design, writer = pair.design(rows, data.columns), rows["assessor"]
    terms = design.centre(np.column_stack([design.g, design.covariates, *data.columns.rating_terms(rows)]))
    coefficients = np.linalg.lstsq(terms, design.centre(values.to_numpy()))[0]
    left = pd.Series(design.centre(values.to_numpy()) - terms @ coefficients, rows.index)
    if data.has_rating:
        rating = rows["rating"] - rows["rating"].groupby(writer).transform("mean")
        products, squares = ((rating * other).groupby(writer).transform("sum") for other in (left, rating))
        left -= rating * products / (squares + 1e-9)
    known = rows[["assessor", "subject"]].assign(group=design.g, value=left)[is_known(writer)]
    if not (found := spread(known, data.settings.seed)):
        return None
    shared = coefficients[0] if overall is None else overall
    writers = found.writers.assign(gap=found.writers["gap"] + shared)
    return writers, found.numbers | {"most_show_it": bool(writers["gap"].median() * shared > shared**2 / 2)}


def statement(gap: Gap, size: str) -> str:
    who = "A few writers stand out." if gap.entry["some_stand_out"] else "No one writer stands out."
    return f"Writers differ: their own gaps between {gap.pair.group} and {gap.pair.reference} vary by {size}. {who}"


def few_or_all(gaps: Sequence[Gap], results: Results) -> list[str]:
    """For the first finding in which writers could be compared."""
    found = {(gap.pair, gap.outcome): gap for gap in gaps if gap.state == FOUND and gap.is_main}
    for gap in (gap for gap in gaps if gap.kind == "writer_spread" and gap.state != UNDETERMINED):
        if whole := found.get((gap.pair, gap.outcome)):
            if gap.state == FOUND and gap.entry["most_show_it"]:
                said = "Writers differ, but most show it, so guide them all."
            elif gap.state == FOUND:
                said = "Some only: the typical writer shows under half of it."
            elif gap.entry["most_show_it"] and (gap.high or 0) < _A_FEW * abs(whole.gap or 0):
                said = "It is widespread, so guide them all."
            else:
                said = "Their comments are too few to tell."
            return [f"Is the {whole.name if whole.is_answer else f'gap in {whole.name}'} a few writers' or all? {said}"]
    return []


def chart(gaps: Sequence[Gap], results: Results, name: str, title: str) -> list[Chart]:
    if not (tested := [gap for gap in gaps if gap.state != UNDETERMINED]):
        return []
    panels: dict[str, list[Dot]] = {}
    for gap, label in zip(tested, wording.labels(tested), strict=True):
        ends = gap.gap, gap.low, gap.high
        dot = Dot(capital(label), *ends, gap.unit.estimate(*ends), plots.look(gap), gap.unit.scale)
        panels.setdefault(f"Standard deviation of the writers' own gaps ({gap.unit.name})", []).append(dot)
    drawn = [Panel(dots, axis) for axis, dots in panels.items()]
    figure = dot_plot(name, f"{title}: {plots.comparisons(tested)}", drawn, tables.as_shown(tested), results["synthetic"])
    guide = "At zero, every writer has the same gap. Only those with five people in each group are counted."
    return [figure.captioned(title, guide, "Dot plot of how far the writers' own gaps spread.")]


def skipped(results: Results) -> str | None:
    entries = results["audit"]["writer_spread"]
    return "each wrote too few comments" if entries and not any(entry["writers"] for entry in entries) else None


MISMATCH = Outcome(
    "mismatch",
    lambda data: pd.DataFrame(),  # It has an estimator of its own, and no comment has a value of it.
    RATING_POINTS,
    label="spread of the mismatch",
    claim="vary in how they read",
    ways=("apart", "apart"),
    advice="Have the study's owner read those writers' comments, and then have a private word.",
    main=False,
    over="each writer",
    question="writer spread",
    says=statement,
)
ANALYSIS = Analysis(
    name="writer_spread",
    order=57,
    title="Differences between single writers",
    key="audit.writer_spread",
    outcomes=[
        MISMATCH,
        replace(MISMATCH, name="length", unit=WORDS, label="spread of the gap in length", claim="vary in length"),
        replace(MISMATCH, name="suggestion", unit=SCORE, label="spread of the gap in advice", claim="vary in advice"),
    ],
    draw_gaps=chart,
    skipped=skipped,
    first_page=few_or_all,
    methods=[
        "Each writer with five subjects in each group got their own gap, which was set against the median writer's. "
        "Whether writers differed was tested by permuting the groups among the subjects 1,000 times."
    ],
)
