"""Is it a few writers, or all of them? The report gets the answer, and only the owner gets each writer's gap."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from faintpraise.analysis import measure_checks
from faintpraise.analysis.mismatch import comparisons_of
from faintpraise.dataset import Dataset
from faintpraise.display.phrases import capital, p_is
from faintpraise.gaps import wording
from faintpraise.gaps.estimate import correct, too_rare
from faintpraise.gaps.finding import Analysis, Finding
from faintpraise.gaps.gap import FOUND, UNDETERMINED, Gap
from faintpraise.gaps.outcome import RATING_POINTS, SCORE, WORDS, Outcome, Results
from faintpraise.gaps.scopes import Scope
from faintpraise.small_cells import MIN_PEOPLE, is_known
from faintpraise.stats.answer import bracket
from faintpraise.stats.contrasts import Contrast, covariate_matrix
from faintpraise.stats.writers import spread, unshared

_HABITS = {"length": "mean_words", "measure:suggestion": "mean_advice"}
_COLUMNS = [
    "assessor",
    "column",
    "group",
    "outcome",
    "comments",
    "gap",
    "low",
    "high",
    "stands_out",
    *_HABITS.values(),
]
_NUMBERS = ["writers", "gap", "low", "high", "p", "some_stand_out", "typical_share"]
_MARKING_LEVELS = (
    0.035,
    0.005,
    0.005,
)  # The chance of marking an innocent writer, shared out among the outcomes.
_A_FEW = 1.5  # If under a third of the writers made a whole gap, theirs would spread by this many times its size.


def test(data: Dataset) -> Finding:
    return ANALYSIS.found(data, {"audit": {"writer_spread": both(data)[0]}})


def both(data: Dataset) -> tuple[list[Results], pd.DataFrame]:
    """The entries of results.json, and private/writers.csv, in which a writer with too few comments has no gap."""
    entries, lists = [], []
    for pair in data.pairs if data.columns.assessor else ():
        rows = data.table[pair.select(data.table)]
        habits = (
            rows.reindex(columns=list(_HABITS))
            .rename(columns=_HABITS)
            .groupby(rows["assessor"])
            .mean()
        )
        for level, (outcome, values, answer) in zip(
            _MARKING_LEVELS, _outcomes(data, rows, pair), strict=False
        ):
            about = pair.labels() | {"outcome": outcome}
            writers, numbers = _compared(
                data, rows.loc[values.index], pair, values, answer, level / len(data.pairs)
            )
            named = {"name": f"spread of {outcome}", "where": "between writers"}
            entries.append(about | named | dict.fromkeys(_NUMBERS) | numbers)
            lists.append(writers.join(habits).assign(**about).reset_index())
    correct(entries)
    return entries, pd.concat(lists or [pd.DataFrame()], ignore_index=True).reindex(
        columns=_COLUMNS
    )


def _outcomes(
    data: Dataset, rows: pd.DataFrame, pair: Contrast
) -> Iterator[tuple[str, pd.Series, float | None]]:
    """The mismatch comes on the answer's own scale, and with the answer's gap."""
    if "prediction" in rows:
        scored = rows.dropna(subset="prediction")
        answer = comparisons_of(data)[data.pairs.index(pair)].answer
        if answer.gap is not None:
            y, h = scored[["rating", "prediction"]].to_numpy(float).T
            slopes = bracket(pair.design(scored, data.columns), y, h, answer.basis, None).slopes
            yield "mismatch", -slopes.mean() * scored["prediction"], answer.gap
    yield "length", rows["length"].astype(float), None
    if "measure:suggestion" in rows:
        yield "suggestion", rows["measure:suggestion"].dropna(), None


def _compared(
    data: Dataset,
    rows: pd.DataFrame,
    pair: Contrast,
    values: pd.Series,
    answer: float | None,
    level: float,
) -> tuple[pd.DataFrame, Results]:
    writer = rows["assessor"].where(is_known(rows["assessor"]))
    writers = values.groupby(writer).size().to_frame("comments").assign(stands_out=0)
    design = pair.design(rows, data.columns)
    if (
        len(writers) < MIN_PEOPLE
        or not design.testable
        or too_rare(Scope(data, pair), values.to_frame()).any()
    ):
        return writers, {}
    rating, levels = rows["rating"].fillna(0), covariate_matrix(rows.filter(regex="^by:"))
    shared, left = unshared(design, values, writer, rating, levels)
    if not (tested := spread(left.join(rows["subject"]), data.settings.seed)):
        return writers, {}
    own, numbers = tested
    if (
        answer is None
    ):  # One who writes twice as much may have twice the gap, so they must differ in proportion too.
        relative = (values / values.groupby(writer).transform("mean")).fillna(1)
        left = unshared(design, relative, writer, rating, levels)[1]
        own_too, numbers_too = spread(left.join(rows["subject"]), data.settings.seed) or tested
        own["p"], numbers["p"] = (
            np.fmax(own["p"], own_too["p"].reindex(own.index)),
            max(numbers["p"], numbers_too["p"]),
        )
    whole = shared.mean() if answer is None else answer
    gaps = own["gap"] + whole + (shared - shared.mean()).groupby(writer).mean()[own.index]
    # One whose gap lies between the typical writer's and none is the fairer for it, and is never marked.
    marked = (
        (own["p"] <= level) & (gaps * (gaps - gaps.median()) > 0) & (gaps.abs() > own["margin"])
    )
    writers.loc[own.index, "stands_out"] = marked.astype(int)
    ends = pd.DataFrame({"gap": gaps, "low": gaps - own["margin"], "high": gaps + own["margin"]})
    share = (
        round(gaps.median() / whole, 1) if whole else 0
    )  # Rounded, since the median is one writer's own gap.
    told = {"writers": len(own), "some_stand_out": marked.any(), "typical_share": share}
    return writers.join(ends), numbers | told


def statement(gap: Gap, size: str) -> str:
    apart = f"{gap.unit.amount(gap.gap or 0)} {gap.unit.name}"
    who = "A few stand out." if gap.entry["some_stand_out"] else "No one stands out."
    return f"Writers differ in their gap for {gap.pair.group}, typically by {apart} from the average. {who}"


def few_or_all(gaps: Sequence[Gap], results: Results) -> list[str]:
    """For the first finding in which writers could be compared."""
    findings = {(gap.pair, gap.outcome): gap for gap in gaps if gap.state == FOUND and gap.is_main}
    for gap in (gap for gap in gaps if gap.kind == "writer_spread" and gap.state != UNDETERMINED):
        if whole := findings.get((gap.pair, gap.entry["outcome"])):
            return [f"Is the {wording.gap_in(whole)} due to a few writers? {_whose(whole, gap)}"]
    return []


def _whose(whole: Gap, between: Gap) -> str:
    """Most writers show a gap if the typical one shows half of it, and more than its margin of error."""
    size, share = abs(whole.gap or 0), between.entry["typical_share"]
    most = share >= 0.5 and share * size > size - min(abs(whole.low or 0), abs(whole.high or 0))
    if between.state != FOUND:
        alike = (between.high or 0) < _A_FEW * size
        return (
            "No: it is widespread, so guide them all."
            if most and alike
            else "These data cannot tell."
        )
    if most:
        return "Not only: most show it, so guide them all."
    return (
        "Largely: the typical writer shows under half of it."
        if share < 0.5
        else "In part at least."
    )


def remarks(results: Results) -> list[str]:
    return [
        f"{capital(entry['outcome'])}, {entry['group']} vs {entry['reference']}: the true gaps of {entry['writers']} "
        f"writers have a standard deviation of {entry['gap']:.2g} ({entry['low']:.2g} to {entry['high']:.2g}; "
        f"{p_is(entry['p_holm'])})."
        for entry in results["audit"]["writer_spread"]
        if entry["writers"]
    ]


def skipped(results: Results) -> str | None:
    entries = results["audit"]["writer_spread"]
    return (
        "each wrote too few comments"
        if entries and not any(entry["writers"] for entry in entries)
        else None
    )


MISMATCH = Outcome(
    "mismatch",
    lambda data: (
        pd.DataFrame()
    ),  # It has an estimator of its own, and no comment has a value of it.
    RATING_POINTS,
    label="mismatch, by writer",
    claim="vary in how they read",
    ways=("apart", "apart"),
    advice="Have the study's owner read the private list of writers, and their comments, before any private word.",
    main=False,
    over="each writer",
    question="writer spread",
    key="name",
    says=statement,
)
ANALYSIS = Analysis(
    name="writer_spread",
    order=57,
    title="Differences between single writers",
    key="audit.writer_spread",
    outcomes=[
        MISMATCH,
        replace(
            MISMATCH, name="length", unit=WORDS, label="length, by writer", claim="vary in length"
        ),
        replace(
            MISMATCH,
            name="suggestion",
            unit=SCORE,
            label="advice, by writer",
            claim="vary in advice",
            doubt=lambda results, name: measure_checks.doubt(results, "suggestion"),
        ),
    ],
    sentences=[remarks],
    draw_gaps=lambda *_: [],
    skipped=skipped,
    first_page=few_or_all,
    methods=[
        "Each writer with five subjects in each group got their own gap, which was set against the median writer's. "
        "Whether writers differed was tested by permuting the groups among the subjects 1,000 times."
    ],
)
