"""A manuscript's Results paragraph."""

from collections.abc import Iterator

from faintpraise.display.phrases import grouped, number, p_is, paragraph, with_and
from faintpraise.findings import by
from faintpraise.findings.checks import ChecksFinding
from faintpraise.findings.codes import CodesFinding
from faintpraise.findings.judged import Judged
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
from faintpraise.report import scope, sections, selection

# Of one comparison, list and state. Table 2 has the rest.
_MOST_OF_A_KIND = 8
_OPENINGS = {
    FOUND: "Gaps were found in",
    UNCONFIRMED: "Gaps that rest on an unchecked assumption were seen in",
    ENTANGLED: "Gaps that could not be separated from another column were seen in",
    EXPLAINED: "Gaps that a challenge explained were seen in",
    LEAD: "Gaps that did not pass the correction across families were seen in",
    FOLLOWS: "Gaps that were not clear at the same performance were seen in",
    NONE_SHOWN: "No gap was shown in",
}


def results_paragraph(judged: Judged) -> str:
    """Write the Results.

    Args:
        judged: The study.

    Returns:
        One paragraph, with every gap that the first page speaks of.
    """
    return paragraph(_sentences(judged))


def _sentences(judged: Judged) -> Iterator[str]:
    gaps = judged.gaps
    model = judged.results.model
    yield f"The sample (Table 1) held {scope.rows(judged.results)}"
    if model and model.r is not None:
        yield f"Held-out predictions correlated with the ratings at r = {number(model.r)}."
    yield "The p-values are corrected for multiple tests, and the intervals are not."

    on_page_one = [*selection.pictured(gaps), *selection.leads(gaps), *by.followed(gaps)]
    quoted = [
        gap for gap in gaps if gap.is_answer or gap in on_page_one or (gap.passes and gap.differs)
    ]
    for compared in grouped(quoted, "pair").values():
        yield from _comparison(compared)
    yield from sections.nothing_shown(list(sections.quiet(judged)), "was")

    codes = judged.findings.get("codes")
    if isinstance(codes, CodesFinding):
        yield from codes.coded()
    yield from (wording.not_borne_out(gap) for gap in gaps if gap.not_borne_out)

    challenged = [bool(gap.tried) for gap in gaps if gap.state == FOUND]
    if any(challenged):
        which = "" if all(challenged) else " that could be challenged"
        yield f"Each finding{which} kept more than half of its size under the changes in Table 3."
    checks = judged.findings.get("checks")
    if isinstance(checks, ChecksFinding):
        yield from checks.power()


def _comparison(gaps: list[Gap]) -> Iterator[str]:
    first = gaps[0]
    by_state = grouped(gaps, "state")
    if by_state[UNDETERMINED] == gaps:
        yield f"{first.comparison} could not be tested."
        return
    who = " writers" if first.of_writers else ""
    yield f"The following are adjusted gaps, {first.group} minus {first.reference}{who} (Table 2)."
    for state, opening in _OPENINGS.items():
        if by_state[state]:
            yield f"{opening} {_named(by_state[state])}."
    if any(gap.is_answer for gap in by_state[UNDETERMINED]):
        yield "The mismatch could not be tested."


def _named(gaps: list[Gap]) -> str:
    """The clearest of each list are named, in their own order."""
    by_kind = grouped(sorted(gaps, key=lambda gap: gap.p_for_order), "kind")
    kept = [gap for alike in by_kind.values() for gap in alike[:_MOST_OF_A_KIND]]
    parts = [f"{gap.name} ({_numbers(gap)})" for gap in gaps if gap in kept]
    if len(kept) < len(gaps):
        parts.append(f"{len(gaps) - len(kept)} more")
    return with_and(parts)


def _numbers(gap: Gap) -> str:
    signed = gap.unit.signed
    size = f"{signed(gap.gap)} {gap.unit.name} {gap.where}".strip()
    interval = (
        "unadjusted" if gap.low is None else f"95% CI {signed(gap.low)} to {signed(gap.high)}"
    )
    said = f"{size}, {interval}, {p_is(gap.p_question)}"
    if gap.is_answer and gap.passes:
        said += f"; {wording.subject(gap)} {wording.predicate(gap)}"
    elif gap.is_answer:
        said += "; above zero is more negative"
    if gap.only_for_length:
        said += f"; at equal length, and {signed(gap.crude_gap)} with nothing held equal"
    if gap.cause and gap.state == ENTANGLED:
        said += f"; entangled with {gap.cause.cause}"
    elif gap.cause:
        said += f"; {signed(gap.cause.gap)} {gap.cause.how}"
    if gap.state == UNCONFIRMED and gap.doubt:
        said += f"; {gap.doubt.cause}"
    return said
