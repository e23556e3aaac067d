"""Did it cost anyone? Who got honours, a promotion or an interview: crude, and at the same ratings and performance."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from faintpraise.dataset import Dataset
from faintpraise.display.phrases import percent
from faintpraise.gaps.estimate import correct
from faintpraise.gaps.finding import Analysis, Finding
from faintpraise.gaps.gap import FOLLOWS, LEAD, NONE_SHOWN, UNDETERMINED, Gap
from faintpraise.gaps.outcome import OFTEN, SHARE, Outcome, Results
from faintpraise.gaps.scopes import Scope, scopes
from faintpraise.stats.clustered import NUMBERS, Design, numbers
from faintpraise.stats.decisions import curve, error_of_shrinking
from faintpraise.stats.outcomes import linear_gaps
from faintpraise.stats.presence import standing

_TOO_FEW = "a count of fewer than five people would follow"
_COUNTS = ["share_group", "share_reference", "people_group", "people_reference"]


def test(data: Dataset) -> Finding:
    entries = [_entry(scope) for scope in scopes(data, "decision")]
    correct(entries)
    correct(entry["at_performance"] for entry in entries)
    return ANALYSIS.found(
        data, {"audit": {"decisions": [entry | {"standing": standing(entry)} for entry in entries]}}
    )


def _entry(scope: Scope) -> Results:
    people, adjusted = scope.data.rows, scope.data.has_rating
    entry = scope.pair.labels() | {
        "decision": scope.part,
        "adjusted": adjusted,
        "at_performance": None,
    }
    entry["cut_off"] = people["cut_off"].any()
    untested = entry | dict.fromkeys([*_COUNTS, *NUMBERS], np.nan) | {"reason": _TOO_FEW}
    if people["decided"].nunique() < 2:
        return untested
    design, decided = scope.pair.design(people, scope.data.columns), people[["decided"]].to_numpy()
    at_rating = linear_gaps(design, decided, [curve(people["mean_rating"].to_numpy())]).iloc[0]
    if at_rating.isna().any():
        return untested | {"reason": "the groups are too small, or their ratings too far apart"}
    if adjusted:
        entry["at_performance"] = _at_performance(people, design)
    shares = [decided[design.g == side].mean() for side in (1, 0)]
    return (
        entry | dict(zip(_COUNTS, [*shares, *design.subjects], strict=True)) | at_rating.to_dict()
    )


def _at_performance(people: pd.DataFrame, design: Design) -> Results | None:
    decided, means, expected = (
        people[["decided", "mean_rating", "expected_performance"]].to_numpy(float).T
    )
    knots = (
        len(np.unique(means)) - 1
    ) // 2  # With a bend for each of a few means, a curve would follow the group.
    gap, error = linear_gaps(design, decided[:, None], [curve(expected, knots)]).iloc[0][
        ["gap", "se"]
    ]
    if np.isnan(error):
        return None
    return numbers(
        gap, np.hypot(error, error_of_shrinking(decided, means, expected, design.g)), design.df
    )


def _got_it(people: Dataset) -> pd.DataFrame:
    return people.rows["decided"].to_frame(people.settings.decision[0])


def shares(gap: Gap) -> str:
    """'“honours” went to 20% of F (54 of 270) and 30% of M (99 of 330).'"""
    sides = []
    for side in ("group", "reference"):
        share, people = gap.entry[f"share_{side}"], gap.entry[f"people_{side}"]
        sides.append(
            f"{percent(share)} of {gap.entry[side]} ({round(share * people):,} of {people:,})"
        )
    opening = (
        f"The cut-off “{gap.outcome}” was reached by"
        if gap.entry["cut_off"]
        else f"“{gap.outcome}” went to"
    )
    return f"{opening} {sides[0]} and {sides[1]}."


def statement(gap: Gap, size: str) -> str:
    people = round(abs(gap.gap or 0) * gap.entry["people_group"])
    cost = f"about {people:,} {'more' if (gap.gap or 0) > 0 else 'fewer'} {'person' if people == 1 else 'people'}"
    crude = "The" if gap.entry["cut_off"] else "With no rating held equal, the"
    held = "At the same ratings, the" if gap.entry["adjusted"] else crude
    holds = " It holds at the same performance." if gap.entry["standing"] == "finding" else ""
    return f"{shares(gap)} {held} gap is {size}, or {cost} among {gap.pair.group}.{holds}"


def without_a_finding(gaps: Sequence[Gap], results: Results) -> list[str]:
    """The user asked about these, so the first comparison is told whatever its test says."""
    own, said = [gap for gap in gaps if gap.kind == "decisions"], []
    for gap in (gap for gap in own if gap.pair == own[0].pair):
        if gap.state == UNDETERMINED:
            said.append(
                f"“{gap.outcome}” is not compared for {gap.pair.group}, since {gap.entry['reason']}."
            )
        elif gap.state == FOLLOWS:
            said.append(f"{shares(gap)} The gap may follow performance.")
        elif gap.state == LEAD:
            said.append(shares(gap))
        elif gap.state == NONE_SHOWN:
            said.append(
                f"{shares(gap)} No gap is shown{' at the same ratings' if gap.entry['adjusted'] else ''}."
            )
    return said


def remarks(results: Results) -> list[str]:
    said = []
    for entry in results["audit"]["decisions"]:
        about = f"“{entry['decision']}”, {entry['group']} vs {entry['reference']}"
        if entry["p"] is None:
            said.append(f"{about}: not tested, since {entry['reason']}.")
        elif (second := entry["at_performance"]) and entry["standing"] != NONE_SHOWN:
            size = SHARE.estimate(second["gap"], second["low"], second["high"])
            said.append(f"{about}: at the same performance, the gap is {size} {SHARE.name}.")
    return said


DECISION = Outcome(
    "decision",
    _got_it,
    SHARE,
    label="decision “{name}”",
    claim="gets “{name}” {way}",
    ways=OFTEN,
    advice="Review how it is decided, beginning with the cases near the line.",
    held=("mean_rating",),
    over="decision",
    question="decisions",
    key="decision",
    every_row=True,
    of_comments=False,
    says=statement,
)
ANALYSIS = Analysis(
    name="decisions",
    order=34,
    title="Decisions",
    key="audit.decisions",
    outcomes=[DECISION],
    sentences=[remarks],
    first_page=without_a_finding,
    methods=[
        "Decisions were compared with one row a person, by linear probability models. Where there were ratings, these "
        "held equal a spline of the mean rating, and then of that mean shrunk towards the group's by its reliability "
        "(a third, without repeated ratings); a finding had to hold in both. A cut-off's share was not adjusted."
    ],
)
