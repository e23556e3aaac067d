"""A manuscript's Results paragraph."""

from faintpraise.analysis import by, checks, codes
from faintpraise.display.phrases import number, p_is
from faintpraise.gaps import wording
from faintpraise.gaps.gap import (
    ENTANGLED,
    EXPLAINED,
    FOLLOWS,
    FOUND,
    LEAD,
    NONE_SHOWN,
    UNCONFIRMED,
    UNDETERMINED,
    Gap,
)
from faintpraise.gaps.outcome import Results
from faintpraise.report import selection
from faintpraise.report.first_page import rows
from faintpraise.report.sections import Sections, nothing_shown

_MOST_OF_A_KIND = 8  # Of one comparison, list and state. Table 2 has the rest.
_OPENINGS = {
    FOUND: "Gaps were found in",
    UNCONFIRMED: "Gaps that rest on an unchecked assumption were seen in",
    ENTANGLED: "Gaps that could not be separated from another column were seen in",
    EXPLAINED: "Gaps that a challenge explained were seen in",
    LEAD: "Gaps that did not pass the correction across families were seen in",
    FOLLOWS: "Gaps that were not clear at the same performance were seen in",
    NONE_SHOWN: "No gap was shown in",
}


def results_paragraph(results: Results) -> str:
    sections, model, audit = Sections(results), results.get("model"), results.get("audit", {})
    gaps = sections.gaps
    said = [f"The sample (Table 1) held {rows(results)}"]
    if model and model["r"] is not None:
        said.append(
            f"Held-out predictions correlated with the ratings at r = {number(model['r'])}."
        )
    on_page_one = [*selection.pictured(gaps), *selection.leads(gaps), *by.followed(gaps)]
    quoted = [
        gap
        for gap in gaps
        if gap.is_answer or gap in on_page_one or (gap.passes and gap.state != FOLLOWS)
    ]
    said.append("The p-values are corrected for multiple tests, and the intervals are not.")
    for pair in dict.fromkeys(gap.pair for gap in quoted):
        said += _comparison([gap for gap in quoted if gap.pair == pair])
    said.append(nothing_shown(sections.quiet(), "was"))
    said += [
        *codes.coded(results),
        *(wording.not_borne_out(gap) for gap in gaps if gap.not_borne_out),
    ]
    found = [gap for gap in gaps if gap.state == FOUND]
    if challenged := [gap for gap in found if gap.tried]:
        which = "Each finding" if challenged == found else "Each finding that could be challenged"
        said.append(f"{which} kept more than half of its size under the changes in Table 3.")
    if any(check["detectable"] for check in audit.get("checks", ())):
        said.append(
            f"The mismatch detectable with 80% power was {checks.sizes(results)} rating points."
        )
        said.append(checks.unsized(results))
    return " ".join(filter(None, said))


def _comparison(gaps: list[Gap]) -> list[str]:
    first, said = gaps[0], []
    for state, opening in _OPENINGS.items():
        if alike := [gap for gap in gaps if gap.state == state]:
            said.append(f"{opening} {_named(alike)}.")
    if not said:
        return [f"{first.comparison} could not be tested."]
    if any(gap.is_answer and gap.state == UNDETERMINED for gap in gaps):
        said.append("The mismatch could not be tested.")
    who = " writers" if first.of_writers else ""
    return [
        f"The following are adjusted gaps, {first.pair.group} minus {first.pair.reference}{who} (Table 2).",
        *said,
    ]


def _named(gaps: list[Gap]) -> str:
    clearest = sorted(gaps, key=lambda gap: gap.p_for_order)
    kept = {
        gap.kind: [other for other in clearest if other.kind == gap.kind][:_MOST_OF_A_KIND]
        for gap in gaps
    }
    parts = [f"{gap.name} ({_numbers(gap)})" for gap in gaps if gap in kept[gap.kind]]
    if len(parts) < len(gaps):
        parts.append(f"{len(gaps) - len(parts)} more")
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))


def _numbers(gap: Gap) -> str:
    unit = gap.unit
    parts = [f"{unit.signed(gap.gap)} {unit.name} {gap.where}".strip()]
    parts.append(
        "unadjusted"
        if gap.low is None
        else f"95% CI {unit.signed(gap.low)} to {unit.signed(gap.high)}"
    )
    text = ", ".join([*parts, p_is(gap.p_question)])
    if gap.is_answer:
        text += (
            f"; {wording.subject(gap)} {wording.predicate(gap)}"
            if gap.passes
            else "; above zero is more negative"
        )
    if gap.only_for_length:
        text += f"; at equal length, and {unit.signed(gap.size['crude']['gap'])} with nothing held equal"
    if cause := gap.cause:
        text += (
            f"; entangled with {cause.cause}"
            if cause.gap is None
            else f"; {unit.signed(cause.gap)} {cause.how}"
        )
    if gap.state == UNCONFIRMED and gap.doubt:
        text += f"; {gap.doubt.cause}"
    return text
