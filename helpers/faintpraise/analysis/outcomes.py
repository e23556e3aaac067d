"""Are groups rated differently, or given shorter comments, or none?"""

import pandas as pd

from faintpraise.analysis.finding import Analysis, Finding, Results
from faintpraise.dataset import Dataset
from faintpraise.display.blocks import Table
from faintpraise.display.charts import Chart, dots, label_rows, styled
from faintpraise.display.phrases import (
    below,
    count,
    estimate,
    has_rating,
    interval,
    listing,
    number,
    p_value,
    signed,
    versus,
)
from faintpraise.stats.outcomes import assessor_interactions, outcome_gap, outcome_table

_SPELT_OUT = 3
_KINDS = {  # Each outcome's label, decimal places and scale.
    "rating": ("Rating (points)", 2, 1),
    "length": ("Length at the same rating (words)", 1, 1),
    "empty_comment": ("Empty comments (percentage points)", 1, 100),
    "assessor_interaction": ("Forward gap by assessor group (points)", 2, 1),
}


def test(data: Dataset) -> Finding:
    """Gaps in the rating, in length and empty comments at the same rating, and by the assessor's group."""
    entries = []
    for pair in data.pairs:
        if data.has_rating:
            entries.append(outcome_gap(data.table, pair, data.columns, "rating", same_rating=False))
        entries.append(outcome_gap(data.table, pair, data.columns, "length", same_rating=True))
        entries.append(outcome_gap(data.rated, pair, data.columns, "empty_comment", same_rating=True))
        if data.settings.assessor_group and "prediction" in data.rows:
            entries += assessor_interactions(data.table, pair, data.columns, "prediction", "assessor_group")
    return ANALYSIS.found(data, {"audit": {"outcomes": outcome_table(entries).to_dict("records")}})


def gap(data: Dataset, values: "str | pd.Series", *, same_rating: bool = True) -> pd.DataFrame:
    """The gap in any numbers, with the audit's adjustments and errors. Give a column of `data.rows`, or a Series."""
    rows = data.rated.assign(value=data.rated[values] if isinstance(values, str) else values).dropna(subset="value")
    gaps = [outcome_gap(rows, pair, data.columns, "value", same_rating=same_rating) for pair in data.pairs]
    return outcome_table(gaps).drop(columns=["outcome", "assessor_group"])


def tested(results: Results, name: str) -> list[Results]:
    return [one for one in results["audit"].get("outcomes", ()) if one["outcome"] == name and one["p"] is not None]


def rating_gaps(results: Results) -> str:
    if not has_rating(results):
        return ""
    gaps = tested(results, "rating")
    if not gaps:
        return "The gap in ratings could not be tested."
    gaps = [one for one in gaps if "explained_by" not in one]
    opening = "After adjustment, " if results["sample"]["assessors"] or results["sample"]["covariates"] else ""
    parts = [
        f"{opening}{one['group']} is rated {number(abs(one['gap']))} points "
        f"{'higher' if one['gap'] > 0 else 'lower'} than {one['reference']} (95% interval "
        f"{interval(one['low'], one['high'])}), "
        f"{'a clear difference' if below(one['p_holm']) else 'which chance could explain'}."
        for one in gaps
        if below(one["p_holm"]) or len(gaps) == 1
    ]
    if rest := len(gaps) - len(parts):
        parts.append(f"No difference in ratings is shown in {count(rest, 'comparison')} of {len(gaps)}.")
    return _briefly(parts)


def other_gaps(results: Results) -> str:
    held = ", at the same rating" if has_rating(results) else ""
    wording = {
        "length": lambda one: (
            f"Comments about {one['group']} are {number(abs(one['gap']), 1)} words "
            f"{'longer' if one['gap'] > 0 else 'shorter'} than about {one['reference']}{held}."
        ),
        "empty_comment": lambda one: (
            f"The comment is left empty {number(100 * abs(one['gap']), 1)} percentage points "
            f"{'more' if one['gap'] > 0 else 'less'} often for {one['group']} than for {one['reference']}."
        ),
        "assessor_interaction": lambda one: (
            f"The gap for {one['group']} depends on the assessor's group "
            f"({one['assessor_group']}: {signed(one['gap'])} rating points)."
        ),
    }
    found = [(say, one) for name, say in wording.items() for one in tested(results, name)]
    return _briefly([say(one) for say, one in found if below(one["p_holm"]) and "explained_by" not in one])


def no_gaps(results: Results) -> str:
    """Without a rating these are the first results, so their absence is spelt out too."""
    if not tested(results, "length"):
        return "The gap in length could not be tested."
    names = {"length": "length", "empty_comment": "how often the comment is left empty"}
    found = {text: _varying(results, name) for name, text in names.items()}
    quiet = [text for text, gaps in found.items() if gaps and not any(below(one["p_holm"]) for one in gaps)]
    text = f"No difference is shown in {' or '.join(quiet)}." if quiet else ""
    if "length" in quiet and len(found["length"]) == 1:
        one = found["length"][0]
        text += f" The 95% interval for {one['group']} against {one['reference']} is"
        text += f" {interval(one['low'], one['high'], 1)} words."
    return text


def _kinds(results: Results) -> dict[str, tuple[str, int, int]]:
    return _KINDS if has_rating(results) else _KINDS | {"length": ("Length (words)", 1, 1)}


def _briefly(parts: list[str]) -> str:
    if len(parts) > _SPELT_OUT:
        parts = [*parts[:_SPELT_OUT], "More are in the table of other gaps."]
    return " ".join(parts)


def _varying(results: Results, name: str) -> list[Results]:
    return [one for one in tested(results, name) if one["gap"] or one["se"]]


def _label(one: Results, results: Results) -> str:
    return f"{versus(one, results)}, writers {one['assessor_group']}" if one["assessor_group"] else versus(one, results)


def by_outcome(results: Results) -> Table:
    rows = [
        [_label(one, results), label, estimate(one, digits, scale), p_value(one["p_holm"])]
        for name, (label, digits, scale) in _kinds(results).items()
        for one in _varying(results, name)
    ]
    caption = "Other gaps, group minus reference. Untested or constant outcomes are left out."
    return Table(caption, ["Comparison", "Outcome", "Gap (95% interval)", "p (Holm)"], rows)


@styled()
def chart(results: Results) -> list[Chart]:
    panels = {name: entries for name in _KINDS if (entries := _varying(results, name))}
    if not panels:
        return []
    numbers = pd.DataFrame([one for entries in panels.values() for one in entries])
    figure = Chart("outcomes", 0.2 + 0.6 * len(panels) + 0.3 * len(numbers), numbers, results["synthetic"])
    for axes, name in zip(figure.subplots(len(panels), squeeze=False)[:, 0], panels, strict=True):
        rows, (label, _, scale) = numbers[numbers["outcome"] == name], _kinds(results)[name]
        dots(axes, rows, results, rows["p_holm"] < 0.05, scale)
        label_rows(axes, [_label(one, results) for one in panels[name]], 2)
        axes.set_xlabel(label)
    guide = "Group minus reference, with 95% intervals. A filled point still differs after Holm's correction."
    return [figure.captioned(ANALYSIS.given(results).title, guide, f"Dot plot of {len(numbers)} gaps.")]


def cautions(results: Results) -> str:
    if not any(below(one["p_holm"]) for one in tested(results, "rating")):
        return ""
    return "The groups' ratings differ, which widens the range for how comments read."


def methods(results: Results) -> str:
    names = {"rating": "the rating", "length": "length in words", "empty_comment": "whether the comment was empty"}
    if not (compared := [text for name, text in names.items() if _varying(results, name)]):
        return ""
    if not has_rating(results):
        return f"In this way we compared {listing(compared)}."
    text = (
        f"We compared {listing(compared)} by linear regression with the same adjustments and errors, holding the "
        "rating equal where it was not the outcome."
    )
    if tested(results, "assessor_interaction"):
        text += " An interaction term tested whether the forward gap depended on the assessor's group."
    return text


ANALYSIS = Analysis(
    name="outcomes",
    order=30,
    title="Ratings, length and empty comments",
    key="audit.outcomes",
    question="Are groups rated differently, or given less feedback?",
    sentences=[rating_gaps, other_gaps],
    tables=[by_outcome],
    charts=[chart],
    cautions=[cautions],
    methods=[methods],
    unrated={
        "title": "Length and empty comments",
        "question": "Are some groups given less feedback?",
        "sentences": [no_gaps, other_gaps],
    },
)
