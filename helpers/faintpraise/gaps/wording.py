"""A gap in plain words: no jargon, one estimate, one range, and a size that can be felt."""

from collections.abc import Sequence

from faintpraise.display.blocks import Text
from faintpraise.display.phrases import below, capital, count, during, has_rating, listing, percent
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
from faintpraise.stats.levels import periods

RESULTS = {
    FOUND: "Found",
    UNCONFIRMED: "Unconfirmed",
    ENTANGLED: "Entangled",
    EXPLAINED: "Explained",
    LEAD: "Could be chance",
    FOLLOWS: "May follow performance",
    NONE_SHOWN: "No gap shown",
    UNDETERMINED: "Not tested",
}
_SPELT_OUT, MOST_PERIODS = 6, 4
_JARGON = {  # In the reasons for which a comparison has no answer.
    "singular fit: ": "",
    "too small to test: fewer than 5 subjects on one side": "a group has fewer than five people",
    "covariates": "what was held equal",
    "style and group are confounded": "their style cannot be told from the group",
    "so they are not held out": "so the model must have seen them",
    "this was not tested, since ": "",
}


def result(gap: Gap) -> str:
    """Its state, for a table or a key. Without the page's correction, nothing is called found or chance."""
    if gap.too_faint:
        return "Too faint to trust"
    if gap.too_small:
        return "Too small to matter"
    return "Differs" if gap.state in (FOUND, LEAD) and gap.p_page is None else RESULTS[gap.state]


def subject(gap: Gap) -> str:
    if not gap.declared.of_comments:
        return str(gap.pair.group)
    return (
        f"comments whose writers are {gap.pair.group}"
        if gap.of_writers
        else f"comments about {gap.pair.group}"
    )


def way(gap: Gap, value: float | None) -> str:
    return gap.declared.ways[0 if (value or 0) > 0 else 1]


def predicate(gap: Gap) -> str:
    """Such as "give less advice"."""
    said = gap.declared.claim.format(name=gap.outcome, way=way(gap, gap.gap))
    said += f" in “{gap.box}”" if gap.box else ""
    return f"{said} for their length" if gap.only_for_length else said


def claim(gap: Gap, opening: bool = True) -> str:
    """Which way it lies, without a full stop. A group's own name is never given a capital."""
    said = f"{subject(gap)} {predicate(gap)}"
    if gap.where:
        against = f"set against {gap.pair.reference}"
        said = f"{against}, {said} {gap.where}" if opening else f"{said} {gap.where} ({against})"
    return capital(said) if opening and (gap.declared.of_comments or gap.where) else said


def sized(gap: Gap) -> str:
    """'1.5 words shorter (from 4.0 shorter to 1.0 longer)': each number says which way it lies."""
    unit = gap.unit
    size = f"{unit.amount(gap.gap or 0)} {unit.name} {way(gap, gap.gap)}"
    if gap.low is None or gap.high is None:
        return size
    if gap.low * gap.high > 0:
        return f"{size} ({_between(gap.low, gap.high, gap)})"
    briefly = {
        end: way(gap, end).removesuffix(" often").removeprefix("more ")
        for end in (gap.low, gap.high)
    }
    return f"{size} ({unit.amount(gap.low)} {briefly[gap.low]} to {unit.amount(gap.high)} {briefly[gap.high]})"


def statement(gap: Gap, results: Results) -> str:
    """A gap that differs: its direction, both groups' values, its size, and what a challenge made of it."""
    unit, reference = (
        gap.unit,
        f"{gap.pair.reference} writers" if gap.of_writers else gap.pair.reference,
    )
    size = f"{unit.amount(gap.gap or 0)} {unit.name} ({_likely(gap)})"
    if gap.declared.says:
        text = gap.declared.says(gap, size)
    elif is_the_change(gap):
        when = during(gap.entry["change"]["to"])
        text = (
            f"For {gap.pair.group}, the {gap_in(gap)} changed {when} by {size}. It {over_time(gap)}"
        )
    elif gap.entry.get("change"):
        text = f"{claim(gap)}, by {size}. The gap {over_time(gap)}"
    elif gap.means:
        ours, theirs = map(unit.value, gap.means)
        text = claim(gap) + gap.declared.gloss(results, gap.outcome)
        text += f": {ours} against {theirs} for {reference}, a gap of {size}."
    elif gap.is_answer:
        text = f"At the same rating, {subject(gap)} {predicate(gap)} than those about {reference}, by {size}"
        text += (
            f", {felt(gap.gap or 0, results)}." if results["sample"].get("rating_scale") else "."
        )
    else:
        text = f"{claim(gap)}{'' if gap.where else f' than for {reference}'}, by {size}."
    if (cause := gap.cause) and cause.gap is not None:
        turned = ", the other way" if cause.gap * cause.before < 0 else ""
        return f"{text} But {cause.how}, it falls to {unit.amount(cause.gap)} {unit.name}{turned}."
    if gap.state == ENTANGLED:
        columns = listing([challenge.cause for challenge in gap.entangled_with], 3)
        return f"{text} But the groups can hardly be told apart from {columns}, so either could be the cause."
    if gap.state == UNCONFIRMED and gap.doubt:
        return f"{text} But {gap.doubt.reason}."
    return text


def gap_in(gap: Gap) -> str:
    return (
        "mismatch"
        if gap.outcome == "mismatch"
        else f"gap in {gap.declared.label.format(name=gap.outcome)}"
    )


def is_the_change(gap: Gap) -> bool:
    """Whether a difference between periods is that of the last from the one before it."""
    return bool(gap.entry.get("change")) and gap.gap == gap.entry["change"]["gap"]


def over_time(gap: Gap) -> str:
    """Each period's gap, and the last change unless that is a finding, which has a statement of its own."""
    values = {
        level["level"]: level["gap"] for level in gap.entry["levels"] if level["gap"] is not None
    }
    each: list[str] = []
    last_way = ""
    for name in periods(values)[-MOST_PERIODS:]:
        its_way = way(gap, values[name])
        size = gap.unit.amount(values[name]) + ("" if each else f" {gap.unit.name}")
        each.append(
            f"{size} {during(name)}"
            if its_way == last_way
            else f"{its_way} by {size} {during(name)}"
        )
        last_way = its_way
    said = f"was {listing(each)}."
    if gap.passes and is_the_change(gap):
        return said
    change, low, high = (gap.entry["change"][key] for key in ("gap", "low", "high"))
    clear = gap.passes and (low or 0) * (high or 0) > 0
    size = f"{gap.unit.estimate(change, low, high)} {gap.unit.name}"
    return (
        f"{said} The last change is {size}."
        if clear
        else f"{said} The last change is unclear: {size}."
    )


def not_borne_out(gap: Gap) -> str:
    """Of a gap in the scores that people's codes do not show. Its range may hold that gap, or fall short of it."""
    assert gap.by_scores and gap.by_scores.gap and gap.low is not None and gap.high is not None
    ruled_out = (
        gap.high < gap.by_scores.gap if gap.by_scores.gap > 0 else gap.low > gap.by_scores.gap
    )
    verdict = "does not bear that out" if ruled_out else "is too wide to confirm that"
    if below(gap.p) and not ruled_out:  # Its own range leaves out zero.
        verdict = "points the same way, but among so many tests that can be chance"
    scored = f"By the scores, {subject(gap)} {predicate(gap.by_scores)}"
    return f"{scored}. The gap corrected by coders {verdict}: {sized(gap)}."


def why_untested(gap: Gap) -> str:
    reason = gap.entry.get("reason") or "too few people"
    for term, plainly in _JARGON.items():
        reason = reason.replace(term, plainly)
    return reason


def felt(size: float, results: Results) -> str:
    """A mismatch as the share of comments that would have to read a whole grade off."""
    scale = results["sample"]["rating_scale"]
    grade = "a whole point" if scale["step"] == 1 else f"{scale['step']:g} points"
    share = abs(size) / scale["step"]
    if share > 0.9:
        return f"{percent(abs(size) / (scale['high'] - scale['low']))} of the whole scale"
    some = f"{round(10 * share)} in 10" if share > 0.55 else f"1 in {round(1 / share)}"
    return f"as if {some} comments were written for a rating {grade} {'lower' if size > 0 else 'higher'}"


def labels(gaps: Sequence[Gap]) -> list[str]:
    """Their names, each with its comparison where there are several."""
    several = len({gap.comparison for gap in gaps}) > 1
    return [f"{gap.name}: {gap.comparison}" if several else gap.name for gap in gaps]


def sentences(gaps: Sequence[Gap], results: Results) -> list[Text]:
    """What one analysis shows, for a notebook."""
    differing = sorted((gap for gap in gaps if gap.differs), key=lambda gap: gap.p_for_order)
    said = [
        Text(f"{statement(gap, results)} {reservation(gap, results)}".strip())
        for gap in differing[:_SPELT_OUT]
    ]
    if len(differing) > _SPELT_OUT:
        said.append(Text(f"The table has {count(len(differing) - _SPELT_OUT, 'more difference')}."))
    named = list(zip(gaps, labels(gaps), strict=True))
    if following := [label for gap, label in named if gap.state == FOLLOWS]:
        said.append(
            Text(
                f"A gap in {listing(following)} is not clear at the same performance, so it is no finding."
            )
        )
    said += [Text(not_borne_out(gap)) for gap in gaps if gap.not_borne_out]
    quiet = [
        (gap, label) for gap, label in named if gap.state == NONE_SHOWN and not gap.not_borne_out
    ]
    if len(quiet) <= 2 and all(gap.gap is not None for gap, _ in quiet):
        said += [Text(_not_shown(gap, label)) for gap, label in quiet]
    else:
        said.append(Text(f"No gap is shown in {listing([label for _, label in quiet])}."))
    for reason in dict.fromkeys(why_untested(gap) for gap in gaps if gap.state == UNDETERMINED):
        untested = [
            label
            for gap, label in named
            if gap.state == UNDETERMINED and why_untested(gap) == reason
        ]
        said.append(Text(f"Not tested: {listing(untested)} ({reason})."))
    return said


def at_the_same_rating(gap: Gap, results: Results) -> bool:
    return has_rating(results) and "rating" in gap.declared.held and gap.entry.get("adjusted", True)


def reservation(gap: Gap, results: Results) -> str:
    """Where a gap in the comments holds less equal than a reader would take for granted."""
    if not (has_rating(results) and gap.declared.of_comments):
        return ""
    if not at_the_same_rating(gap, results):
        return "The rating is not held equal here."
    return "It may follow performance." if gap.entry.get("standing") == "at_rating" else ""


def _not_shown(gap: Gap, label: str) -> str:
    size = f"{sized(gap)} {gap.where}".strip()
    said = f"No gap is shown in {label}. For {gap.pair.group}, the estimate is {size}."
    if gap.too_faint:
        return f"{said} Among so many tests, that can be chance."
    return f"{said} That is too small to matter." if gap.too_small else said


def _likely(gap: Gap) -> str:
    if gap.low is None or gap.high is None:
        return "with no range, since one side hardly has it"
    if gap.low * gap.high <= 0:
        return f"likely {gap.unit.signed(gap.low)} to {gap.unit.signed(gap.high)}"
    return f"likely {_between(gap.low, gap.high, gap)}"


def _between(low: float, high: float, gap: Gap) -> str:
    near, far = sorted([low, high], key=abs)
    return f"{gap.unit.amount(near)} to {gap.unit.amount(far)}"
