"""A manuscript's Results paragraph."""

from faintpraise.analysis import checks, robustness, survival
from faintpraise.analysis.finding import Results
from faintpraise.display.phrases import (
    column_name,
    count,
    interval,
    listing,
    number,
    p_is,
    signed,
    versus,
)
from faintpraise.report import plain
from faintpraise.report.first_page import rows
from faintpraise.report.gaps import EXPLAINED, FOLLOWS, FOUND, NONE_SHOWN, UNTESTED, Gap, gaps
from faintpraise.report.main_table import compares_subjects, is_main, left_of
from faintpraise.report.questions import questions

_NULLS_SPELT_OUT = 2  # Comparisons.


def results_paragraph(results: Results) -> str:
    every, model = gaps(results), results.get("model")
    parts = [f"The sample (Table 1) held {rows(results)}"]
    if model and model["r"] is not None:
        parts.append(f"Held-out predictions correlated with the ratings at r = {number(model['r'])}.")
    if any(gap.sort == "measure" for gap in every):
        parts.append("Measures are given in points out of 100, and p-values are corrected for multiple testing.")
    else:
        parts.append("All p-values are corrected for multiple testing.")
    pairs = list(dict.fromkeys(gap.pair for gap in every if compares_subjects(gap)))
    for pair in pairs:
        own = [gap for gap in every if gap.pair == pair and compares_subjects(gap)]
        parts += _comparison(own, results, brief=len(pairs) > _NULLS_SPELT_OUT)
    return " ".join([*parts, *_further(every, results)])


def _quoted(gap: Gap) -> str:
    entry, unit = gap.entry, gap.unit
    digits = unit.digits
    size = f"{signed(entry['gap'], digits, unit.scale)} {unit.name}".strip()
    ends = (
        "unadjusted" if entry["low"] is None else f"95% CI {interval(entry['low'], entry['high'], digits, unit.scale)}"
    )
    return f"{size}, {ends}, {p_is(entry['p_holm'])}"


def _named(some: list[Gap]) -> str:
    parts = [f"{gap.name} ({_quoted(gap)})" for gap in some]
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))


def _comparison(own: list[Gap], results: Results, *, brief: bool) -> list[str]:
    name, entry = versus(own[0].entry, results), own[0].entry
    if all(gap.state == UNTESTED for gap in own):
        return [f"{name} could not be tested."]
    said, others = [], [gap for gap in own if gap.sort != "mismatch"]
    for gap in (gap for gap in own if gap.sort == "mismatch"):
        if gap.state == UNTESTED:
            said.append(f"For {name}, the mismatch could not be tested.")
        elif gap.state == NONE_SHOWN:
            said.append(f"For {name}, no mismatch was shown ({_quoted(gap)}; positive is worse for {entry['group']}).")
        else:
            said.append(
                f"At the same rating, comments about {entry['group']} read {gap.unit.way(gap.entry['gap'])} than "
                f"those about {entry['reference']} (mismatch {_quoted(gap)})."
            )
    minus = f"{entry['group']} minus {entry['reference']}"
    wholes = {gap.outcome for gap in others if gap.state == FOUND and not gap.box}
    if found := [gap for gap in others if gap.state == FOUND and not (gap.box and gap.outcome in wholes)]:
        said.append(f"Adjusted gaps ({minus}; Table 2) were found in {_named(found)}.")
    for gap in (gap for gap in own if gap.state == EXPLAINED):
        ends = interval(gap.challenges[0]["low"], gap.challenges[0]["high"], gap.unit.digits, gap.unit.scale)
        left = f"{left_of(gap)} (95% CI {ends})"
        what = "That mismatch" if gap.sort == "mismatch" else f"A gap in {_named([gap])}"
        said.append(f"{what} fell to {left} {survival.when(gap.challenges[0], 'was')}.")
    if follows := [gap.name for gap in others if gap.state == FOLLOWS]:
        said.append(f"A gap in {listing(follows, 20)} was not shown once performance was held equal.")
    if not brief and (quiet := [gap for gap in others if gap.state == NONE_SHOWN and is_main(gap)]):
        said.append(f"No difference ({minus}) was shown in {_named(quiet)}.")
    return said


def _further(every: list[Gap], results: Results) -> list[str]:
    """The families of many tests as counts, and then the checks."""
    audit, said = results.get("audit", {}), []
    tested = [gap for gap in every if gap.state != UNTESTED]
    families = {
        "themes": len({gap.outcome for gap in tested if gap.kind == "themes"}),
        "words": audit.get("words_tested"),
    }
    for kind, amount in families.items():
        if amount:
            differing = len({gap.outcome for gap in tested if gap.kind == kind and gap.state == FOUND})
            what = count(amount, "theme") if kind == "themes" else f"{amount:,} words and phrases"
            once = " (each phrase counted once)" if differing and kind == "words" else ""
            said.append(f"Of {what}, {differing or 'none'} differed{once}.")
    said += _writers([gap for gap in tested if not compares_subjects(gap) and gap.kind != "words"])
    if any(gap.state == FOUND and gap.challenges for gap in every):
        which = "Every other finding" if any(gap.state == EXPLAINED for gap in every) else "Each finding"
        if not all(gap.challenges for gap in every if gap.state == FOUND):
            which += " that was challenged"
        said.append(f"{which} kept more than half of its size {robustness.ways(results)}.")
    said += _places(results)
    if any(one["detectable"] for one in audit.get("checks", ())):
        said.append(f"The mismatch detectable with 80% power, in rating points, was {checks.sizes(results)}.")
        said += filter(None, [checks.unsized(results)])
    return said


def _writers(tested: list[Gap]) -> list[str]:
    said, own = [], [gap for gap in tested if gap.kind == "writers"]
    for group, reference in dict.fromkeys((gap.entry["group"], gap.entry["reference"]) for gap in own):
        found = [gap for gap in own if gap.entry["group"] == group and gap.state == FOUND]
        sides = f"{group} writers and {reference} writers"
        said.append(
            f"{sides} differed ({group} minus {reference}) in {_named(found)}."
            if found
            else f"No finding set {sides} apart."
        )
    if interactions := [gap for gap in tested if gap.kind != "writers"]:
        clear = [
            f"for {gap.entry['group']} (writers {gap.entry['assessor_group']}: {_quoted(gap)})"
            for gap in interactions
            if gap.state == FOUND
        ]
        if clear:
            said.append(f"The forward gap depended on the writer's group {listing(clear, 20)}.")
        else:
            said.append("The forward gap was not shown to depend on the writer's group.")
    return said


def _places(results: Results) -> list[str]:
    """Each difference by place or time, with its estimate."""
    tested = [one for one in results.get("audit", {}).get("by", ()) if one["p"] is not None]
    leads = [
        one.lead for question in questions(results) for one in question.statements if one.section == "by" and one.lead
    ]
    said = []
    for option in dict.fromkeys(one["by"] for one in tested):
        if not (own := [gap for gap in leads if gap.entry["by"] == option]):
            said.append(f"No gap was shown to differ by {column_name(option)}.")
            continue
        said.append(f"Relative to the reference, gaps differed by {column_name(option)}; this was not challenged.")
        for gap in own:
            ends = plain.likely(gap.entry, gap.unit).replace("likely", "95% CI")
            said.append(f"{plain.estimated(gap)} {gap.entry['where']} {ends}.")
    return said
