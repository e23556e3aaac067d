"""The two sentences that answer the report's title: what was found, could have been missed, or was not tested."""

from collections.abc import Sequence

from faintpraise.analysis import by
from faintpraise.display.phrases import capital, has_rating, listing
from faintpraise.gaps import wording
from faintpraise.gaps.gap import ENTANGLED, FOUND, NONE_SHOWN, UNCONFIRMED, UNDETERMINED, Gap
from faintpraise.gaps.outcome import Results
from faintpraise.report import selection

_MOST_NAMED = 3
_NO_PROOF = "That is no proof of fairness"
_OF_MANY = {"themes": "themes", "words": "words", "codes": "your codes"}  # Lists too long to name.


def answer(gaps: Sequence[Gap], results: Results) -> str:
    """It names only gaps that the statements under it name too, and in their order."""
    told = _told_of_comments(gaps)
    mismatches = [gap for gap in gaps if gap.is_answer]
    why_untested = _why_untested(gaps, mismatches, results)
    if why_untested:
        opening = f"This could not be tested, since {why_untested}."
        return f"{opening} {_in_the_rest(gaps, told, results)}".strip()

    found = [gap for gap in told if gap.state == FOUND]
    if found:
        return _yes(found, gaps, results)
    unconfirmed = [gap for gap in told if gap.state == UNCONFIRMED]
    if unconfirmed:
        return f"These data cannot tell yet. {capital(_doubted(unconfirmed, results))}."
    entangled = [gap for gap in told if gap.state == ENTANGLED]
    if entangled:
        column = entangled[0].entangled_with[0].cause
        return f"These data cannot tell. {capital(_found(entangled, results))}, but {column} could be the cause."
    return f"{_nothing_found(gaps, told, results)}. {_missed(mismatches, results)}"


def _told_of_comments(gaps: Sequence[Gap]) -> list[Gap]:
    """The gaps that answer the title. A statement names its first gap, and its others unless they are words."""
    told = []
    for first, *others in selection.statements(gaps):
        told += [first, *(gap for gap in others if gap.kind != "words")]
    return [gap for gap in told if _answers_the_title(gap)]


def _answers_the_title(gap: Gap) -> bool:
    return gap.declared.of_comments and not gap.of_writers and not gap.where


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


def _in_the_rest(gaps: Sequence[Gap], told: list[Gap], results: Results) -> str:
    """Where the mismatch could not be tested: what else was compared in the comments, and what it showed."""
    found = [gap for gap in told if gap.state == FOUND]
    if found:
        return f"In what could be compared, {_found(found, results)}."
    unconfirmed = [gap for gap in told if gap.state == UNCONFIRMED]
    if unconfirmed:
        return f"In what could be compared, {_doubted(unconfirmed, results)}."

    tested = [
        gap for gap in gaps if gap.reportable and _answers_the_title(gap) and gap.kind != "by"
    ]
    names = [
        _OF_MANY.get(gap.kind) or gap.declared.label.format(name=gap.outcome) for gap in tested
    ]
    if results.get("audit", {}).get("words_tested"):
        names.append("words")
    if not names:
        return ""
    return f"The comments were compared only in {listing(list(dict.fromkeys(names)))}, with no finding."


def _yes(found: list[Gap], gaps: Sequence[Gap], results: Results) -> str:
    first = found[0]
    said = _found(found, results) + by.since(first, gaps)
    if not has_rating(results):
        return f"Yes: {said}. But with no rating to hold performance equal, that may be deserved."
    if first.is_answer:
        doubt = "Chance is an unlikely cause, but these data cannot say whether the words or the ratings are at fault."
        return f"Yes: {said}. {doubt}"
    mismatch = next((gap for gap in gaps if gap.is_answer and gap.pair == first.pair), None)
    return f"In part: {said}. {_overall(mismatch)}"


def _nothing_found(gaps: Sequence[Gap], told: list[Gap], results: Results) -> str:
    explanation = told[0].cause if told else None
    if explanation:
        alike = [gap for gap in told if gap.cause and gap.cause.cause == explanation.cause]
        return f"Not clearly: {_found(alike, results)}, but {explanation.cause} can explain most of that"

    tested = [gap for gap in gaps if gap.state != UNDETERMINED and not gap.of_writers]
    pairs = list(dict.fromkeys(gap.pair for gap in tested))
    who = f"{pairs[0].group} and {pairs[0].reference}" if len(pairs) == 1 else "the groups"
    said = f"No difference is shown in how {who} are written about"
    if any(gap.state == FOUND and gap.where and gap.declared.of_comments for gap in gaps):
        said += " overall, though the gap is not the same everywhere"
    return said


def _found(gaps: list[Gap], results: Results, verb: str = "") -> str:
    """'at the same rating, comments about F are shorter and give less advice than those about M'.

    With the `verb` "seem to": 'comments about F seem to be shorter'.
    """
    first = gaps[0]
    at_rating = wording.at_the_same_rating(first, results)
    named = [gap for gap in gaps if gap.pair == first.pair]
    if at_rating:
        named = [gap for gap in named if wording.at_the_same_rating(gap, results)]

    predicates = [wording.predicate(gap) for gap in named[:_MOST_NAMED]]
    if verb:
        predicates = [_infinitive(predicate) for predicate in predicates]
        predicates[0] = f"{verb} {predicates[0]}"
    said = f"{wording.subject(first)} {listing(predicates)} than those about {first.pair.reference}"
    if at_rating:
        said = f"at the same rating, {said}"

    others = list(dict.fromkeys(str(gap.pair.group) for gap in gaps if gap.pair != first.pair))
    if others:
        differ = f"{verb} differ".strip()
        said += f"; those about {listing(others, _MOST_NAMED)} {differ} too"
    return said


def _infinitive(predicate: str) -> str:
    if predicate.startswith("are "):
        return predicate.replace("are", "be", 1)
    return predicate


def _doubted(unconfirmed: list[Gap], results: Results) -> str:
    """The gaps that share the first one's doubt, and that doubt."""
    doubt = unconfirmed[0].doubt
    assert doubt
    alike = [gap for gap in unconfirmed if gap.doubt == doubt]
    return f"{_found(alike, results, 'seem to')}, but {doubt.reason}"


def _overall(mismatch: Gap | None) -> str:
    """What became of the mismatch, in a comparison where something else was found."""
    if mismatch is None or mismatch.state == UNDETERMINED:
        return "Whether they sound more negative or positive overall could not be tested."
    if mismatch.cause:
        return f"They also {wording.predicate(mismatch)} overall, but {mismatch.cause.cause} could be the cause."
    if mismatch.state == UNCONFIRMED:
        return f"They also seem to {wording.predicate(mismatch)} overall, but that is unconfirmed."
    unshown = "Overall they are not shown to sound more negative or positive"
    return f"{unshown}, but could sound {_still_possible(mismatch)}."


def _missed(mismatches: list[Gap], results: Results) -> str:
    """The mismatches that still fit the data, in the comparison that is least sure."""
    if not has_rating(results):
        return f"{_NO_PROOF}: there is no rating to hold performance equal, and gaps can be missed."
    unshown = [gap for gap in mismatches if gap.state == NONE_SHOWN]
    if not unshown:
        return f"{_NO_PROOF}, since gaps can be missed."
    widest = max(unshown, key=lambda gap: (gap.high or 0) - (gap.low or 0))
    return f"{_NO_PROOF}: {wording.subject(widest)} could still sound {_still_possible(widest)}."


def _still_possible(mismatch: Gap) -> str:
    """'up to 0.12 rating points more negative, or up to 1.03 rating points more positive'."""
    low, high = mismatch.low or 0, mismatch.high or 0
    ends = [high, low] if low < 0 < high else [max(low, high, key=abs)]
    sizes = []
    for end in ends:
        size = f"up to {mismatch.unit.amount(end)} rating points"
        if abs(end) >= mismatch.unit.most:
            size = "any amount"
        sizes.append(f"{size} {wording.way(mismatch, end)}")
    return ", or ".join(sizes)
