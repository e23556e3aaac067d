"""From results.json, as any release wrote it, to a record for each gap."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from faintpraise.display.phrases import below, column_name, during
from faintpraise.gaps import units
from faintpraise.gaps.gap import IDENTITY, Challenge, Gap
from faintpraise.gaps.outcome import SHARE, Outcome, Results
from faintpraise.stats.contrasts import Contrast

Declared = Mapping[
    str, Sequence[Outcome]
]  # For each list under `audit`, the outcomes that it holds.
_NUMBERS = ("gap", "low", "high")


def read(results: Results, declared: Declared) -> list[Gap]:
    """Every entry, with its size and challenges. A part of a phrase is no gap of its own."""
    audit = results.get("audit", {})
    sizes = {_identity(size): size for size in audit.get("sizes", ())}
    challenges = defaultdict(list)
    for entry in audit.get("robustness", ()):
        challenges[_identity(entry)].append(_challenge(entry))
    gaps = []
    for kind, outcomes in declared.items():
        for entry in audit.get(kind, ()):
            if not entry.get("part_of"):
                gap = _as_coded(_gap(kind, _outcome_of(entry, outcomes), entry, results), results)
                key = _identity(gap.identity)
                gaps.append(
                    replace(
                        gap,
                        size=sizes.get(key, {}),
                        challenges=[*challenges[key], *_at_length(gap)],
                    )
                )
    return [*_without_doubted_boxes(gaps), *_differences_by_level(results, declared, sizes)]


def varying(results: Results, declared: Declared) -> list[Gap]:
    """The gaps, each judged by its own question. An outcome that never varies is no gap."""
    return [
        gap
        for gap in read(results, declared)
        if not (gap.gap == 0 and gap.p == 1 and not gap.entry.get("se"))
    ]


def answer(comparison: Results) -> Results:
    """A comparison's answer. A run that was stored without one has its envelope."""
    if "answer" in comparison:
        return comparison["answer"]
    low, high = comparison["envelope"] or (None, None)
    gap = None if low is None else (comparison["forward"]["gap"] + comparison["reverse"]["gap"]) / 2
    verdict = "none_shown" if comparison["verdict"] == "suggestive" else comparison["verdict"]
    tests = {key: comparison[key] for key in ("p", "p_holm")}
    return {"verdict": verdict, "gap": gap, "low": low, "high": high, **tests, "basis": None}


def _identity(entry: Results) -> tuple[object, ...]:
    return tuple(entry[key] for key in IDENTITY)


def _outcome_of(entry: Results, outcomes: Sequence[Outcome]) -> Outcome:
    possible = [
        outcome for outcome in outcomes if (outcome.over == "box") == bool(entry.get("text"))
    ]
    name = entry.get("kind") or entry.get("outcome")
    return next((outcome for outcome in possible if outcome.name == name), possible[0])


def _gap(kind: str, outcome: Outcome, entry: Results, results: Results) -> Gap:
    entry = entry | answer(entry) if kind == "comparisons" else entry
    name, where = entry.get(outcome.key, outcome.name), entry.get("where", "")
    if writers := entry.get("assessor_group"):
        where = f"from {writers.replace(' minus ', ' writers than from ', 1)} writers"
    return Gap(
        kind,
        outcome.called(name),
        name,
        Contrast(entry["column"], entry["group"], entry["reference"]),
        entry,
        units.in_this_study(outcome.unit, entry, results),
        **{key: entry[key] for key in (*_NUMBERS, "p")},
        p_question=entry["q" if "q" in entry else "p_holm"],
        question=outcome.question or f"{kind} {outcome.over} {outcome.name}",
        where=where,
    )


def _as_coded(gap: Gap, results: Results) -> Gap:
    """A corrected gap takes the place of the scores'. It is in shares of comments, and length cannot explain it."""
    if not (gap.entry.get("corrected") and gap.declared.corrected):
        return gap
    outcome = replace(gap.declared, values=gap.declared.corrected, unit=SHARE, at_length=False)
    outcome = replace(
        outcome, gloss=lambda results, name: ", judging by a sample that people coded"
    )
    outcome = replace(outcome, doubt=lambda results, name: None)  # The codes are the check.
    return replace(
        _gap(gap.kind, outcome, gap.entry | gap.entry["corrected"], results), by_scores=gap
    )


def _without_doubted_boxes(gaps: list[Gap]) -> Iterator[Gap]:
    """Where coding did not confirm the scores' gap, their gap in one box must not stand in for it on the first page."""
    doubted = {gap.by_scores.gist for gap in gaps if gap.by_scores and gap.not_borne_out}
    for gap in gaps:
        stands_in = gap.box and gap.gist in doubted
        yield (
            replace(gap, declared=replace(gap.declared, on_first_page=False)) if stands_in else gap
        )


def _challenge(entry: Results) -> Challenge:
    numbers = {key: entry[key] for key in ("before", *_NUMBERS)}
    if entry["by"] is None:
        return Challenge("the busiest writer", **numbers, held_equal=False)
    return Challenge(
        column_name(entry["by"]),
        **numbers,
        column=entry["by"],
        absorbed=entry.get("absorbed", False),
    )


def _at_length(gap: Gap) -> list[Challenge]:
    if not (gap.declared.at_length and gap.gap and below(gap.p_own) and gap.entry.get("at_length")):
        return []
    return [Challenge("length", gap.gap, *(gap.entry["at_length"][key] for key in _NUMBERS))]


def _differences_by_level(
    results: Results, declared: Declared, sizes: dict[tuple, Results]
) -> Iterator[Gap]:
    """Each test of levels, as the difference where it is clearest. Where none shows, as the last change, or none."""
    homes = {
        outcome.name: (kind, outcome)
        for kind, some in declared.items()
        for outcome in some
        if not outcome.over
    }
    for entry in results.get("audit", {}).get("by", ()):
        if entry["kind"] in homes:
            kind, outcome = homes[entry["kind"]]
            numbers, where = _clearest_difference(entry)
            gap = _gap("by", replace(outcome, key="outcome"), entry | numbers, results)
            whole = sizes.get(_identity(gap.identity | {"kind": kind}), {})
            question = "by mismatch" if kind == "comparisons" else "by"
            yield replace(
                gap,
                where=where,
                question=question,
                size={"sd": whole.get("sd"), "rows": entry.get("rows")},
            )


def _clearest_difference(entry: Results) -> tuple[Results, str]:
    change = entry.get("change")
    clear = entry["stands_out"] or (entry["trend"] and below(entry["trend"]["p_holm"]))
    if change and (len(entry["levels"]) == 2 or not clear):
        when = f"{during(change['to'])} than {during(change['from'])}"
        return change | {"level": change["to"], "onwards": False}, when
    if entry["stands_out"]:
        place = entry["stands_out"][0]
        others = [level["level"] for level in entry["levels"] if level["level"] != place["level"]]
        if place["onwards"]:
            return place, f"from {place['level']} on than before"
        return (
            place,
            f"for {place['level']} than for {others[0] if len(others) == 1 else 'the rest'}",
        )
    if entry["trend"] and below(entry["trend"]["p_holm"]):
        return entry["trend"], "each year than the last"
    return dict.fromkeys(_NUMBERS), ""
