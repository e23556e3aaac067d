"""The two sentences that answer the report's title: what was found, could have been missed, or was not tested."""

from collections.abc import Sequence

from faintpraise.analysis import by
from faintpraise.display.phrases import capital, has_rating, listing
from faintpraise.gaps import wording
from faintpraise.gaps.gap import ENTANGLED, FOUND, NONE_SHOWN, UNDETERMINED, Gap
from faintpraise.gaps.outcome import Results
from faintpraise.report import selection

_MOST_NAMED = 3
_NO_PROOF = "That is no proof of fairness"


def answer(gaps: Sequence[Gap], results: Results) -> str:
    mismatches = [gap for gap in gaps if gap.is_answer]
    told = [gap for some in selection.statements(gaps) for gap in some]
    told = [gap for gap in told if gap.declared.of_comments and not (gap.of_writers or gap.where)]  # As the title asks.
    found = [gap for gap in told if gap.state == FOUND]
    if why := _why_untested(gaps, mismatches, results):
        rest = _found(found, results) if found else "no gap in the comments is shown"
        anything = any(gap.state != UNDETERMINED for gap in gaps)
        return f"This could not be tested, since {why}." + (f" In what could be compared, {rest}." if anything else "")
    said = _found(found, results) + by.since(found[0], gaps) if found else ""
    if found and not has_rating(results):
        return f"Yes: {said}. But with no rating to hold performance equal, that may be deserved."
    if found and found[0].is_answer:
        doubt = "Chance is an unlikely cause, but these data cannot say whether the words or the ratings are at fault."
        return f"Yes: {said}. {doubt}"
    if found:
        return f"In part: {said}. {_overall([gap for gap in mismatches if gap.pair == found[0].pair])}"
    if entangled := [gap for gap in told if gap.state == ENTANGLED]:
        column = entangled[0].entangled_with[0].cause
        return f"These data cannot tell. {capital(_found(entangled, results))}, but {column} could be the cause."
    tested = [gap for gap in gaps if gap.state != UNDETERMINED and not gap.of_writers]
    pairs = list(dict.fromkeys(gap.pair for gap in tested))
    who = f"{pairs[0].group} and {pairs[0].reference}" if len(pairs) == 1 else "the groups"
    opening = f"No difference is shown in how {who} are written about"
    if told and (first := told[0].cause):
        alike = [gap for gap in told if gap.cause and gap.cause.cause == first.cause]
        opening = f"Not clearly: {_found(alike, results)}, but {first.cause} can explain most of that"
    elif any(gap.state == FOUND and gap.where and gap.declared.of_comments for gap in gaps):
        opening += " overall, though the gap is not the same everywhere"
    return f"{opening}. {_missed(mismatches, results)}"


def _why_untested(gaps: Sequence[Gap], mismatches: list[Gap], results: Results) -> str:
    if any(gap.state != UNDETERMINED for gap in mismatches):
        return ""
    if not results["sample"].get("english", True):
        return "the text is not English"
    if mismatches:
        return wording.why_untested(mismatches[0]).replace(":", ", and")
    if not gaps:
        return "no analysis has been run"
    return "" if any(gap.state != UNDETERMINED for gap in gaps) else "a group has too few people"


def _found(gaps: list[Gap], results: Results) -> str:
    """'at the same rating, comments about F are shorter and give less advice than those about M'."""
    first = gaps[0]
    own = [gap for gap in gaps if gap.pair == first.pair]
    at_rating = [gap for gap in own if wording.at_the_same_rating(gap, results)]
    named = (at_rating or own)[:_MOST_NAMED]
    predicates = listing([wording.predicate(gap) for gap in named])
    said = f"{wording.subject(first)} {predicates} than those about {first.pair.reference}"
    said = f"at the same rating, {said}" if at_rating else said
    if others := list(dict.fromkeys(str(gap.pair.group) for gap in gaps if gap.pair != first.pair)):
        said += f"; those about {listing(others, _MOST_NAMED)} differ too"
    return said


def _overall(mismatches: list[Gap]) -> str:
    for gap in mismatches:
        if gap.cause:
            return f"They also {wording.predicate(gap)} overall, but {gap.cause.cause} could be the cause."
    return "Overall they are not shown to sound more negative or positive, though a small gap could have been missed."


def _missed(mismatches: list[Gap], results: Results) -> str:
    """The mismatches that still fit the data, in the comparison that is least sure."""
    if not has_rating(results):
        return f"{_NO_PROOF}: there is no rating to hold performance equal, and small gaps can be missed."
    ranges = [(gap.low, gap.high, gap) for gap in mismatches if gap.state == NONE_SHOWN and gap.low and gap.high]
    if not ranges:
        return f"{_NO_PROOF}, since small gaps can be missed."
    low, high, gap = max(ranges, key=lambda ends: ends[1] - ends[0])
    ends = [high, low] if low < 0 < high else [max(low, high, key=abs)]
    sizes = [f"up to {gap.unit.amount(end)} rating points {wording.way(gap, end)}" for end in ends]
    return f"{_NO_PROOF}: {wording.subject(gap)} could still sound {', or '.join(sizes)}."
