"""Are groups rated differently, or given shorter comments, or none?"""

from dataclasses import replace

import pandas as pd

from faintpraise.analysis.mismatch import MISMATCH
from faintpraise.dataset import Dataset
from faintpraise.display.phrases import below, has_rating, listing
from faintpraise.errors import InputError
from faintpraise.gaps.estimate import correct, estimate
from faintpraise.gaps.finding import Analysis, Finding, Minor
from faintpraise.gaps.outcome import OFTEN, POINTS, RATING_POINTS, SHARE, WORDS, Outcome, Results
from faintpraise.gaps.stored import answer
from faintpraise.stats.clustered import NUMBERS
from faintpraise.stats.outcomes import assessor_interactions

GUIDE_WRITERS = "Agree common guidance with all writers."
RATING = Outcome(
    "rating",
    lambda data: data.table[["rating"] if data.has_rating else []],
    RATING_POINTS,
    claim="is rated {way}",
    ways=("higher", "lower"),
    advice="Compare with exams or another outside measure, since comments cannot say whether it is deserved.",
    held=(),
    of_comments=False,
)
LENGTH = Outcome(
    "length",
    lambda data: data.table["length"],
    WORDS,
    claim="are {way}",
    ways=("longer", "shorter"),
    advice="Ask writers for as much detail about everyone.",
)
EMPTY = Outcome(
    "empty_comment",
    lambda data: data.publishable["empty_comment"],
    SHARE,
    label="empty comments",
    claim="are left empty {way}",
    ways=OFTEN,
    advice="Consider requiring a comment.",
    meaning="An empty comment has nothing to show, so these are some that were filled in.",
    every_row=True,
)
BY_WRITER = replace(
    MISMATCH, name="assessor_interaction", advice=GUIDE_WRITERS, meaning="", marks=None, main=False
)


def test(data: Dataset) -> Finding:
    """Gaps in the rating, in length and empty comments at the same rating, and by the assessor's group."""
    gaps = [entry | {"assessor_group": None} for entry in estimate(data, [RATING, LENGTH, EMPTY])]
    interactions = []
    for pair in data.pairs if data.settings.assessor_group and "prediction" in data.rows else ():
        interactions += assessor_interactions(
            data.table, pair, data.columns, "prediction", "assessor_group"
        )
    correct(interactions)
    order = [(pair.column, pair.group) for pair in data.pairs]
    entries = sorted(
        [*gaps, *interactions], key=lambda entry: order.index((entry["column"], entry["group"]))
    )
    return ANALYSIS.found(data, {"audit": {"outcomes": entries}})


def gap(data: Dataset, values: "str | pd.Series", *, same_rating: bool = True) -> pd.DataFrame:
    """The gap in any numbers, with the audit's adjustments and errors. Give a column of `data.rows`, or a Series."""
    column = _numbers_in(data, values) if isinstance(values, str) else values
    outcome = Outcome(
        "value", lambda _: column, POINTS, held=("rating",) if same_rating else (), every_row=True
    )
    return pd.DataFrame(estimate(data, [outcome]))[
        ["column", "group", "reference", *NUMBERS, "p_holm"]
    ]


def _numbers_in(data: Dataset, name: str) -> pd.Series:
    """One of the dataset's own columns, or one of the table's under the name that an option would give it."""
    column = (
        data.publishable[name] if name in data.publishable else data.cells(name).replace("", None)
    )
    numbers = pd.to_numeric(column, errors="coerce")
    if numbers.count() < column.count():
        raise InputError(
            f"'{name}' does not hold numbers, so it has no gap. Give a Series of 0 and 1 for one value."
        )
    return numbers


def tested(results: Results, name: str) -> list[Results]:
    return [
        entry
        for entry in results["audit"].get("outcomes", ())
        if entry["outcome"] == name and entry["se"]
    ]


def cautions(results: Results) -> list[str]:
    unshown = any(
        best["verdict"] != "mismatch"
        for best in map(answer, results["audit"].get("comparisons", ()))
    )
    if unshown and any(below(entry["p_holm"]) for entry in tested(results, "rating")):
        return [Minor("The groups' ratings lie apart, which makes a mismatch harder to see.")]
    return []


def methods(results: Results) -> str:
    names = {
        "rating": "the rating",
        "length": "length in words",
        "empty_comment": "whether the comment was empty",
    }
    if not (compared := [text for name, text in names.items() if tested(results, name)]):
        return ""
    if not has_rating(results):
        return f"In this way we compared {listing(compared)}."
    text = (
        f"We compared {listing(compared)} by linear regression with the same adjustments and errors, holding the "
        "rating equal where it was not the outcome."
    )
    if tested(results, "assessor_interaction"):
        text += (
            " An interaction term tested whether the forward gap depended on the assessor's group."
        )
    return text


ANALYSIS = Analysis(
    name="outcomes",
    order=30,
    title="Ratings, length and empty comments",
    key="audit.outcomes",
    outcomes=[RATING, LENGTH, EMPTY, BY_WRITER],
    cautions=[cautions],
    methods=[methods],
    unrated={"title": "Length and empty comments"},
)
