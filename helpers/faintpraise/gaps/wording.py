"""A gap in plain words: no jargon, one estimate, one range, and a size that can be felt."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from faintpraise.display.phrases import below, capital, count, during, grouped, listing, percent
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
from faintpraise.results.record import Number
from faintpraise.results.study import Scale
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
MOST_PERIODS = 4
_MOST_SPELT_OUT = 6
# In the reasons for which a comparison has no answer.
_JARGON = {
    "singular fit: ": "",
    "too small to test: fewer than 5 subjects on one side": "a group has fewer than five people",
    "covariates": "what was held equal",
    "style and group are confounded": "their style cannot be told from the group",
    "so they are not held out": "so the model must have seen them",
    "this was not tested, since ": "",
}


def result(gap: Gap) -> str:
    """Name a gap's state, for a table or a key.

    Args:
        gap: A judged gap.

    Returns:
        Such as "Found". Without the page's correction, nothing is called found or chance.
    """
    if gap.too_faint:
        return "Too faint to trust"
    if gap.too_small:
        return "Too small to matter"
    if gap.state in (FOUND, LEAD) and gap.p_page is None:
        return "Differs"
    return RESULTS[gap.state]


def subject(gap: Gap) -> str:
    """Say what a claim is about.

    Args:
        gap: Any gap.

    Returns:
        Such as "comments about F".
    """
    if not gap.declared.of_comments:
        return gap.group
    texts = "letters" if gap.sample.genre == "letters" else "comments"
    if gap.of_writers:
        return f"{texts} whose writers are {gap.group}"
    return f"{texts} about {gap.group}"


def way(gap: Gap, value: Number) -> str:
    """Say which way a number lies.

    Args:
        gap: The gap whose outcome has the words.
        value: Its estimate, or an end of its range.

    Returns:
        Such as "longer" or "shorter".
    """
    more, less = gap.declared.ways
    return more if (value or 0) > 0 else less


def predicate(gap: Gap) -> str:
    """Say what is claimed.

    Args:
        gap: One that was tested.

    Returns:
        Such as "give less advice".
    """
    said = gap.declared.claim.format(name=gap.outcome, way=way(gap, gap.gap))
    if gap.box:
        said += f" in “{gap.box}”"
    if gap.only_for_length:
        said += " for their length"
    return said


def claim(gap: Gap, opening: bool = True) -> str:
    """Say which way a gap lies.

    Args:
        gap: One that was tested.
        opening: Whether the words begin a sentence. A group's own name never gets a capital.

    Returns:
        Such as "Comments about F give less advice", without a full stop.
    """
    said = f"{subject(gap)} {predicate(gap)}"
    if gap.where and opening:
        return f"Set against {gap.reference}, {said} {gap.where}"
    if gap.where:
        return f"{said} {gap.where} (set against {gap.reference})"
    return capital(said) if opening and gap.declared.of_comments else said


def sized(gap: Gap) -> str:
    """Give a gap's size so that each number says which way it lies.

    Args:
        gap: One that was tested.

    Returns:
        Such as "1.5 words shorter (4.0 shorter to 1.0 longer)".
    """
    size = f"{_amount(gap)} {way(gap, gap.gap)}"
    if gap.low is None:
        return size
    if gap.excludes_zero:
        return f"{size} ({_near_to_far(gap)})"
    ends = []
    for end in (gap.low, gap.high):
        briefly = way(gap, end).removesuffix(" often").removeprefix("more ")
        ends.append(f"{gap.unit.amount(end)} {briefly}")
    return f"{size} ({' to '.join(ends)})"


def statement(gap: Gap) -> str:
    """State a gap that differs.

    Args:
        gap: A judged gap.

    Returns:
        Its direction, both groups' values, its size, and what a challenge or a doubt made of it.
    """
    said = _what_differs(gap)
    cause = gap.cause
    if gap.state == ENTANGLED:
        columns = listing([challenge.cause for challenge in gap.entangled_with], 3)
        return (
            f"{said} But the groups can hardly be told apart from {columns}, so either could be "
            "the cause."
        )
    if cause:
        left = f"{gap.unit.amount(cause.gap)} {gap.unit.name}"
        turned = ", the other way" if cause.share_left < 0 else ""
        return f"{said} But {cause.how}, it falls to {left}{turned}."
    if gap.state == UNCONFIRMED and gap.doubt:
        return f"{said} But {gap.doubt.reason}."
    return said


def _what_differs(gap: Gap) -> str:
    size = f"{_amount(gap)} ({_likely(gap)})"
    reference = f"{gap.reference} writers" if gap.of_writers else gap.reference
    if gap.declared.says:
        return gap.declared.says(gap, size)
    if gap.change and gap.is_the_change:
        when = during(gap.change.to)
        return f"For {gap.group}, the {gap_in(gap)} changed {when} by {size}. It {over_time(gap)}"
    if gap.change:
        return f"{claim(gap)}, by {size}. The gap {over_time(gap)}"
    if gap.means:
        ours, theirs = map(gap.unit.value, gap.means)
        return f"{claim(gap)}{gap.gloss}: {ours} against {theirs} for {reference}, a gap of {size}."
    if gap.is_answer:
        scale = gap.sample.rating_scale
        as_felt = f", {_felt(gap.gap or 0, scale)}" if scale else ""
        return (
            f"At the same rating, {subject(gap)} {predicate(gap)} than those about {reference}, "
            f"by {size}{as_felt}."
        )
    if gap.where:
        return f"{claim(gap)}, by {size}."
    return f"{claim(gap)} than for {reference}, by {size}."


def gap_in(gap: Gap) -> str:
    """Name a gap after "the".

    Args:
        gap: Any gap.

    Returns:
        "mismatch", or such as "gap in length".
    """
    return "mismatch" if gap.outcome == "mismatch" else f"gap in {gap.label}"


def over_time(gap: Gap) -> str:
    """Follow a gap through the periods.

    Args:
        gap: A test of periods.

    Returns:
        Words that go on from "The gap": its size in each, and the last change unless that is a
        finding, which has a statement of its own.
    """
    values = {at.level: at.gap for at in gap.levels if at.gap is not None}
    each = []
    last_way = ""
    for period in periods(values)[-MOST_PERIODS:]:
        size = gap.unit.amount(values[period])
        if not last_way:
            size += f" {gap.unit.name}"
        its_way = way(gap, values[period])
        if its_way != last_way:
            size = f"{its_way} by {size}"
        each.append(f"{size} {during(period)}")
        last_way = its_way

    said = f"was {listing(each)}."
    if not gap.change or (gap.passes and gap.is_the_change):
        return said
    change = f"{gap.unit.estimate(*gap.change.ends)} {gap.unit.name}"
    if gap.passes and gap.change.excludes_zero:
        return f"{said} The last change is {change}."
    return f"{said} The last change is unclear: {change}."


def not_borne_out(gap: Gap) -> str:
    """Tell of a gap in the scores that people's codes do not show.

    Args:
        gap: The corrected gap.

    Returns:
        What the scores say, and whether the corrected range holds that gap or falls short of it.
    """
    scored = gap.by_scores
    assert scored and scored.gap and gap.low is not None and gap.high is not None
    ruled_out = gap.high < scored.gap if scored.gap > 0 else gap.low > scored.gap
    if ruled_out:
        verdict = "does not bear that out"
    elif below(gap.p):
        verdict = "points the same way, but among so many tests that can be chance"
    else:
        verdict = "is too wide to confirm that"
    return (
        f"By the scores, {subject(gap)} {predicate(scored)}. The gap corrected by coders "
        f"{verdict}: {sized(gap)}."
    )


def why_untested(gap: Gap) -> str:
    """Say why a gap has no numbers.

    Args:
        gap: One that was not tested.

    Returns:
        A clause without jargon.
    """
    reason = gap.reason or "too few people"
    for term, plainly in _JARGON.items():
        reason = reason.replace(term, plainly)
    return reason


def reservation(gap: Gap) -> str:
    """Warn where a gap in the comments holds less equal than a reader would take for granted.

    Args:
        gap: One that differs.

    Returns:
        A sentence, or nothing.
    """
    if not (gap.sample.has_rating and gap.declared.of_comments):
        return ""
    if not gap.at_the_same_rating:
        return "The rating is not held equal here."
    return "It may follow performance." if gap.standing == "at_rating" else ""


def labels(gaps: Sequence[Gap]) -> dict[Gap, str]:
    """Name gaps that stand together.

    Args:
        gaps: Those of one table, figure or paragraph.

    Returns:
        Each one's name, with its comparison where there are several. Where two columns have the
        same levels, such as Yes and No, the column is named too.
    """
    pairs = len({gap.pair for gap in gaps})
    if pairs < 2:
        return {gap: gap.name for gap in gaps}
    if len({gap.comparison for gap in gaps}) < pairs:
        return {gap: f"{gap.name}: {gap.comparison} ({gap.column})" for gap in gaps}
    return {gap: f"{gap.name}: {gap.comparison}" for gap in gaps}


def sentences(gaps: Sequence[Gap]) -> Iterator[str]:
    """Say what one analysis shows, for a notebook.

    Args:
        gaps: All of its gaps.

    Yields:
        Paragraphs on those that differ, then on those that do not, then on those not tested.
    """
    names = labels(gaps)
    differing = sorted((gap for gap in gaps if gap.differs), key=lambda gap: gap.p_for_order)
    for gap in differing[:_MOST_SPELT_OUT]:
        yield f"{statement(gap)} {reservation(gap)}".strip()
    if len(differing) > _MOST_SPELT_OUT:
        yield f"The table has {count(len(differing) - _MOST_SPELT_OUT, 'more difference')}."

    by_state = grouped(gaps, "state")
    following = listing([names[gap] for gap in by_state[FOLLOWS]])
    if following:
        yield f"A gap in {following} is not clear at the same performance, so it is no finding."
    yield from (not_borne_out(gap) for gap in gaps if gap.not_borne_out)

    quiet = [gap for gap in by_state[NONE_SHOWN] if not gap.not_borne_out]
    if len(quiet) <= 2 and all(gap.gap is not None for gap in quiet):
        yield from (_not_shown(gap, names[gap]) for gap in quiet)
    else:
        yield f"No gap is shown in {listing([names[gap] for gap in quiet])}."

    untested = defaultdict(list)
    for gap in by_state[UNDETERMINED]:
        untested[why_untested(gap)].append(names[gap])
    for reason, which in untested.items():
        yield f"Not tested: {listing(which)} ({reason})."


def _not_shown(gap: Gap, label: str) -> str:
    size = f"{sized(gap)} {gap.where}".strip()
    said = f"No gap is shown in {label}. For {gap.group}, the estimate is {size}."
    if gap.too_faint:
        return f"{said} Among so many tests, that can be chance."
    if gap.too_small:
        return f"{said} That is too small to matter."
    return said


def _felt(size: float, scale: Scale) -> str:
    """A mismatch as the share of comments that would have to read a whole grade off."""
    share = abs(size) / scale.step
    if share > 0.9:
        return f"{percent(abs(size) / scale.span)} of the whole scale"
    some = f"{round(10 * share)} in 10" if share > 0.55 else f"1 in {round(1 / share)}"
    grade = "a whole point" if scale.step == 1 else f"{scale.step:g} points"
    direction = "lower" if size > 0 else "higher"
    return f"as if {some} comments were written for a rating {grade} {direction}"


def _amount(gap: Gap) -> str:
    return f"{gap.unit.amount(gap.gap)} {gap.unit.name}"


def _likely(gap: Gap) -> str:
    if gap.low is None:
        return "with no range, since one side hardly has it"
    if gap.excludes_zero:
        return f"likely {_near_to_far(gap)}"
    return f"likely {gap.unit.signed(gap.low)} to {gap.unit.signed(gap.high)}"


def _near_to_far(gap: Gap) -> str:
    near, far = sorted([gap.low or 0, gap.high or 0], key=abs)
    return f"{gap.unit.amount(near)} to {gap.unit.amount(far)}"
