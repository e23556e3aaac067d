"""One gap in a committee's words: no jargon, one estimate, one range, and a size that can be felt."""

from faintpraise.analysis import survival
from faintpraise.analysis.finding import Results
from faintpraise.display.phrases import below, column_name, number, of_the_scale
from faintpraise.report.gaps import Gap, Unit

_CLAIMS = {  # What a positive gap says of the comments, and then a negative one.
    "length": ("are longer", "are shorter"),
    "empty_comment": ("are left empty more often", "are left empty less often"),
    "copy": ("are pasted in more often", "are pasted in less often"),
    "theme": ("touch {name} more often", "touch {name} less often"),
    "word": ("say {name} more often", "say {name} less often"),
    "code": ("score higher on {name}", "score lower on {name}"),
    "measure": ("score higher on {outcome}", "score lower on {outcome}"),
}
_MEASURES = {
    "suggestion": ("hold {about}more advice", "hold {about}less advice"),
    "criticism": ("hold {about}more criticism", "hold {about}less criticism"),
    "personality": ("say {about}more about personality", "say {about}less about personality"),
    "agency": ("describe more initiative", "describe less initiative"),
}
_JARGON = {  # In the reasons for which a comparison has no answer.
    "singular fit: ": "",
    "subjects": "people",
    "covariates": "what was held equal",
    "style and group are confounded": "their style cannot be told from the group",
    "so they are not held out": "so the model must have seen them",
    "this was not tested, since ": "",
}


def found(gap: Gap, results: Results) -> str:
    """A gap that is more than chance."""
    entry, unit = gap.entry, gap.unit
    if gap.sort == "mismatch":
        return (
            f"Comments about {entry['group']} read {sized(entry['gap'], unit)} than those about {entry['reference']} "
            f"{likely(entry, unit)}{felt(entry['gap'], results)}."
        )
    if gap.sort == "assessor_interaction":
        writers = entry["assessor_group"].replace(" minus ", " writers than from ", 1)
        return (
            f"Set against those about {entry['reference']}, comments about {entry['group']} read "
            f"{sized(entry['gap'], unit)} from {writers} writers {likely(entry, unit)}."
        )
    reference = f"{entry['reference']} writers" if gap.kind == "writers" else entry["reference"]
    size = f"{unit.amount(entry['gap'])} {unit.name}".strip()
    if means := _means(gap):
        return f"{_claim(gap)}: {means} for {reference}, a gap of {size} {likely(entry, unit)}."
    return f"{_claim(gap)} than for {reference}, by {size} {likely(entry, unit)}."


def explained(gap: Gap, results: Results) -> str:
    """A gap that a challenge took most of."""
    entry, unit, challenge = gap.entry, gap.unit, gap.challenges[0]
    what = "How comments read" if gap.sort == "mismatch" else gap.name[0].upper() + gap.name[1:]
    who = f"{entry['group']} writers" if gap.kind == "writers" else entry["group"]
    return (
        f"{what} for {who}: {sized(entry['gap'], unit)} {likely(entry, unit)}. Most of this gap goes "
        f"{survival.when(challenge)}, leaving {sized(challenge['gap'], unit)}, so it is no finding about the group."
    )


def not_shown(gap: Gap, opening: str = "") -> str:
    """A gap that chance could explain. `opening` leads up to the estimate."""
    entry, unit = gap.entry, gap.unit
    if gap.sort == "mismatch":
        opening = f"Comments about {entry['group']} read"
    opening = opening or f"For {entry['group']} the estimate is"
    if entry["low"] is None:
        return f"{opening} {sized(entry['gap'], unit)}, from too few people to give a range."
    if below(entry["p"]):
        return f"{opening} {sized(entry['gap'], unit)} {likely(entry, unit)}, which among so many tests can be chance."
    return f"{opening} {sized(entry['gap'], unit)}, but anything {between(entry, unit)} fits the data."


def untested(gap: Gap) -> str:
    reason = gap.entry.get("reason") or "too few people are on one side"
    for term, plainly in _JARGON.items():
        reason = reason.replace(term, plainly)
    return f"{reason[0].upper()}{reason[1:]}."


def survived(gap: Gap) -> str:
    said = "It survived every challenge." if gap.challenges else "It was not challenged."
    if gap.entry.get("standing") == "at_rating":
        return f"{said[:-1]}, {'but' if gap.challenges else 'and'} may follow performance."
    return said


def cause(gap: Gap) -> str:
    by = gap.challenges[0]["by"]
    return column_name(by) if by else "one assessor"


def sized(value: float, unit: Unit) -> str:
    """'1.5 words shorter'."""
    return " ".join(filter(None, [unit.amount(value), unit.name, unit.way(value)]))


def between(numbers: Results, unit: Unit) -> str:
    """'from 1.5 shorter to 2.0 longer': each end says which way it lies."""
    return "from " + " to ".join(f"{unit.amount(numbers[end])} {unit.way(numbers[end])}" for end in ("low", "high"))


def likely(numbers: Results, unit: Unit) -> str:
    if numbers["low"] is None:
        return "(too rare for a range)"
    if numbers["low"] * numbers["high"] <= 0:
        return f"(likely {between(numbers, unit)})"
    near, far = sorted([numbers["low"], numbers["high"]], key=abs)
    return f"(likely {unit.amount(near)} to {unit.amount(far)})"


def felt(size: float, results: Results) -> str:
    """A mismatch as the share of comments that would have to read a whole grade off."""
    if not (scale := results["sample"].get("rating_scale")):
        return ""
    grade = "a whole point" if scale["step"] == 1 else f"{scale['step']:g} points"
    share, way = abs(size) / scale["step"], "worse" if size > 0 else "better"
    if share > 0.9:
        return of_the_scale(size, results).replace(" (", ", or ").removesuffix(")")
    some = f"{round(10 * share)} in 10" if share > 0.55 else f"1 in {round(1 / share)}"
    return f", as if {some} read {grade} {way}"


def _claim(gap: Gap) -> str:
    entry = gap.entry
    if gap.sort == "rating":
        on = f" on {gap.outcome}" if gap.kind == "ratings" else ""
        return f"{entry['group']} is rated {gap.unit.way(entry['gap'])}{on}"
    wordings = _MEASURES.get(gap.outcome, _CLAIMS["measure"]) if gap.sort == "measure" else _CLAIMS[gap.sort]
    claim = wordings[entry["gap"] < 0].format(name=gap.name, outcome=gap.outcome, about=_relative(gap))
    whose = f"by {entry['group']} writers" if gap.kind == "writers" else f"about {entry['group']}"
    return f'In the box "{gap.box}", comments {whose} {claim}' if gap.box else f"Comments {whose} {claim}"


def _relative(gap: Gap) -> str:
    """'about 20% ', where the reference's score is far enough from nothing for that to mean something."""
    base = gap.size.get("adjusted_reference") or 0
    if base < 0.1 or not (share := 5 * round(20 * abs(gap.entry["gap"]) / base)):
        return ""
    return f"about {share}% "


def _means(gap: Gap) -> str:
    """'0.42 against 0.52'. The first is the second plus the gap as it is printed, so the three always add up."""
    unit, reference = gap.unit, gap.size.get("adjusted_reference")
    if reference is None:
        return ""
    theirs = round(unit.scale * reference, unit.digits)
    ours = theirs + round(unit.scale * gap.entry["gap"], unit.digits)
    is_share, is_score = unit.scale == 100, gap.sort == "measure"
    if (is_share or is_score) and not (min(ours, theirs) >= 0 and max(ours, theirs) <= unit.scale):
        return ""
    first, second = (number(one, unit.digits) + ("%" if is_share else "") for one in (ours, theirs))
    return f"{first} out of 1 against {second}" if is_score else f"{first} against {second}"
