"""One gap in a committee's words: no jargon, one estimate, one range, and a size that can be felt."""

from faintpraise.analysis import survival
from faintpraise.analysis.finding import Results
from faintpraise.display.phrases import below, column_name, number, percent
from faintpraise.report.gaps import Gap, Unit

_CLAIMS = {  # What a positive gap says of the comments, and then a negative one.
    "length": ("are longer", "are shorter"),
    "empty_comment": ("are left empty more often", "are left empty less often"),
    "copy": ("are pasted in more often", "are pasted in less often"),
    "theme": ("touch {name} more often", "touch {name} less often"),
    "word": ("say {name} more often", "say {name} less often"),
    "code": ("score higher on {name}", "score lower on {name}"),
    "measure": ("score higher on {name}", "score lower on {name}"),
}
_MEASURES = {
    "suggestion": ("hold {about}more advice", "hold {about}less advice"),
    "criticism": ("hold {about}more criticism", "hold {about}less criticism"),
    "personality": ("say {about}more about personality", "say {about}less about personality"),
    "agency": ("show more agency", "show less agency"),
}
_ESTIMATES = {
    "mismatch": "read {size}",
    "length": "are {size}",
    "empty_comment": "are left empty {size}",
    "copy": "are pasted in {size}",
    "theme": "touch {name} {size}",
    "word": "say {name} {size}",
    "code": "score {size} on {name}",
    "measure": "score {size} out of 100 for {name}",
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
        size = ", ".join(filter(None, [likely(entry, unit), felt(entry["gap"], results)]))
        return f"{estimated(gap)} than those about {entry['reference']} {size}."
    if gap.sort == "assessor_interaction":
        return f"{estimated(gap)} {likely(entry, unit)}."
    reference = f"{entry['reference']} writers" if gap.kind == "writers" else entry["reference"]
    size = f"{unit.amount(entry['gap'])} {unit.name}".strip()
    if means := _means(gap):
        return f"{claim(gap, _examples(gap, results))}: {means} for {reference}, a gap of {size} {likely(entry, unit)}."
    return f"{claim(gap)} than for {reference}, by {size} {likely(entry, unit)}."


def explained(gap: Gap, results: Results) -> str:
    """A gap that a challenge took most of."""
    challenge = gap.challenges[0]
    return (
        f"{estimated(gap)} {likely(gap.entry, gap.unit)}. Most of this gap goes {survival.when(challenge)}, leaving "
        f"{sized(challenge['gap'], gap.unit)}, so it is no finding about the group."
    )


def not_shown(gap: Gap) -> str:
    """A gap that chance could explain."""
    entry, unit = gap.entry, gap.unit
    if entry["low"] is None:
        return f"{estimated(gap)}, from too few people to give a range."
    if below(entry["p"]):
        return f"{estimated(gap)} {likely(entry, unit)}, which among so many tests can be chance."
    return f"{estimated(gap)}, but anything {between(entry, unit)} fits the data."


def estimated(gap: Gap) -> str:
    """Such as "Comments about F are 1.5 words shorter"."""
    entry, size = gap.entry, sized(gap.entry["gap"], gap.unit)
    if gap.sort == "rating":
        return f"{entry['group']} is rated {size}{_on(gap)}"
    if gap.sort == "assessor_interaction":
        writers = entry["assessor_group"].replace(" minus ", " writers than from ", 1)
        opening = f"Set against those about {entry['reference']}, comments about {entry['group']}"
        return f"{opening} read {size} from {writers} writers"
    return f"{_comments(gap)} {_ESTIMATES[gap.sort].format(size=size, name=gap.bare_name)}"


def untested(gap: Gap) -> str:
    reason = gap.entry.get("reason") or "too few people are on one side"
    for term, plainly in _JARGON.items():
        reason = reason.replace(term, plainly)
    return f"{reason[0].upper()}{reason[1:]}."


def survived(found: list[Gap]) -> str:
    """What became of the findings of one statement."""
    if not (tried := [gap for gap in found if gap.challenges]):
        return "Other explanations were not tried."
    said = f"{'It' if len(found) == 1 else 'All' if tried == found else 'Those challenged'} survived every challenge"
    if weak := next(filter(_weakened, tried), None):
        said += f", though {'it' if len(found) == 1 else weak.name} is unclear {survival.when(weak.challenges[0])}"
    if any(gap.entry.get("standing") == "at_rating" for gap in found):
        said += ", but may follow performance"
    return f"{said}."


def _weakened(gap: Gap) -> bool:
    """Whether the strongest challenge took a quarter of the gap, and left a range that holds zero."""
    left = gap.challenges[0]
    return left["gap"] / left["before"] <= 0.75 and left["low"] * left["high"] <= 0


def cause(gap: Gap) -> str:
    by = gap.challenges[0]["by"]
    return column_name(by) if by else "one assessor"


def continuing(sentence: str, gap: Gap) -> str:
    """After a colon. A sentence about a rating begins with the group's own name."""
    return sentence if gap.sort == "rating" else sentence[0].lower() + sentence[1:]


def sized(value: float, unit: Unit) -> str:
    """'1.5 words shorter'."""
    return " ".join(filter(None, [unit.amount(value), unit.name, unit.way(value)]))


def between(numbers: Results, unit: Unit) -> str:
    """'from 1.5 shorter to 2.0 longer': each end says which way it lies."""
    return "from " + " to ".join(f"{unit.amount(numbers[end])} {unit.way(numbers[end])}" for end in ("low", "high"))


def likely(numbers: Results, unit: Unit) -> str:
    if numbers["low"] is None:
        return "(unadjusted and with no range, since one side hardly has it)"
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
        return f"{percent(abs(size) / (scale['high'] - scale['low']))} of the whole scale"
    some = f"{round(10 * share)} in 10" if share > 0.55 else f"1 in {round(1 / share)}"
    return f"as if {some} read {grade} {way}"


def claim(gap: Gap, examples: str = "") -> str:
    """Which way a gap lies, such as "Comments about F are shorter"."""
    if gap.sort == "rating":
        return f"{gap.entry['group']} is rated {gap.unit.way(gap.entry['gap'])}{_on(gap)}"
    if gap.sort == "assessor_interaction":
        return f"How comments about {gap.entry['group']} read depends on the writer's group"
    wordings = _MEASURES.get(gap.outcome, _CLAIMS["measure"]) if gap.sort == "measure" else _CLAIMS[gap.sort]
    return (
        f"{_comments(gap)} {wordings[gap.entry['gap'] < 0].format(name=gap.bare_name + examples, about=_relative(gap))}"
    )


def _comments(gap: Gap) -> str:
    whose = f"by {gap.entry['group']} writers" if gap.kind == "writers" else f"about {gap.entry['group']}"
    return f'In the box "{gap.box}", comments {whose}' if gap.box else f"Comments {whose}"


def _on(gap: Gap) -> str:
    return f" on {gap.outcome}" if gap.kind == "ratings" else ""


def _relative(gap: Gap) -> str:
    """'about 20% ', where the reference's score is far enough from nothing for that to mean something."""
    base = gap.size.get("adjusted_reference") or 0
    if base < 0.1 or not (share := 5 * round(20 * abs(gap.entry["gap"]) / base)):
        return ""
    return f"about {share}% "


def _means(gap: Gap) -> str:
    """The groups' adjusted values, such as '42.0% against 52.0%'."""
    unit, means = gap.unit, [gap.size.get(f"adjusted_{side}") for side in ("group", "reference")]
    if not all(one is not None and (unit.scale == 1 or 0 <= one <= 1 or abs(one) < 1e-9) for one in means):
        return ""
    first, second = (number(unit.scale * (one or 0), unit.digits) for one in means)
    if gap.sort == "measure":
        return f"they score {first} out of 100 against {second}"
    return f"{first}% against {second}%" if unit.scale == 100 else f"{first} against {second}"


def _examples(gap: Gap, results: Results) -> str:
    """' ("kind", "helpful")': a theme's name alone says little."""
    listed = results.get("dictionary", {}).get("words", ()) if gap.sort == "theme" else ()
    words = [f'"{one["word"]}"' for one in listed if one["theme"] == gap.outcome][:2]
    return f" ({', '.join(words)})" if words else ""
