"""The researcher's main table and Results paragraph."""

import pandas as pd

from faintpraise.analysis import by_shown, checks, robustness, survival
from faintpraise.analysis.finding import Results
from faintpraise.display.blocks import Table, Text
from faintpraise.display.phrases import (
    DASH,
    column_name,
    count,
    estimate,
    has_rating,
    interval,
    listing,
    number,
    p_is,
    p_value,
    signed,
    versus,
)
from faintpraise.report.first_page import rows
from faintpraise.report.gaps import EXPLAINED, FOLLOWS, FOUND, NONE_SHOWN, UNTESTED, Gap, gaps
from faintpraise.report.plain import cause

_RESULTS = {FOUND: "Found", FOLLOWS: "Follows performance", NONE_SHOWN: "None shown", UNTESTED: "Not tested"}
_NULLS_SPELT_OUT = 2  # Comparisons.


def _compares_subjects(gap: Gap) -> bool:
    return gap.kind not in ("writers", "words") and gap.sort != "assessor_interaction"


def _is_main(gap: Gap) -> bool:
    """The outcomes that are reported whatever their result."""
    return _compares_subjects(gap) and not gap.box and gap.kind not in ("themes", "copies")


def tidy(results: Results) -> pd.DataFrame:
    """The main table's numbers, unrounded and unscaled, with every theme and box."""
    found = []
    for gap in filter(_compares_subjects, gaps(results)):
        entry, crude = gap.entry, gap.size.get("crude") or {}
        row = survival.identity(gap.kind, entry) | {"reference": entry["reference"]}
        row |= {f"crude_{key}": crude.get(key) for key in ("gap", "low", "high")}
        row |= {
            key: gap.size.get(key) for key in ("mean_group", "mean_reference", "adjusted_group", "adjusted_reference")
        }
        row |= {key: entry[key] for key in ("gap", "low", "high", "p", "p_holm")} | {"sd": gap.size.get("sd")}
        row |= {f"standardised_{key}": value for key, value in gap.standardised.items()}
        found.append(row | {"result": gap.state, "explained_by": entry.get("explained_by")})
    return pd.DataFrame(found)


def main_tables(results: Results) -> list[Table | Text]:
    """One part for each comparison that could be tested, and a note on them all."""
    by_pair: dict[tuple[str, str], list[Gap]] = {}
    for gap in gaps(results):
        if gap.state != UNTESTED and (_is_main(gap) or (_compares_subjects(gap) and gap.state != NONE_SHOWN)):
            by_pair.setdefault(gap.pair, []).append(gap)
    found: list[Table | Text] = []
    for some in by_pair.values():
        entry = some[0].entry
        caption = f"Table 2{' (continued)' if found else ''}. Crude and adjusted gaps, {versus(entry, results)}."
        means = [f"{entry[side]}, adjusted" for side in ("group", "reference")]
        header = ["Outcome", "Crude gap", *means, "Adjusted gap", "Standardised", "p (Holm)", "Result"]
        found.append(Table(caption, header, [_cells(gap) for gap in some]))
    return [*found, Text(_note(results))] if found else []


def _cells(gap: Gap) -> list[str]:
    unit, crude = gap.unit, gap.size.get("crude")
    digits = unit.digits
    means = [gap.size.get(f"adjusted_{side}") for side in ("group", "reference")]
    name = "mismatch" if gap.sort == "mismatch" else gap.label
    measured_in = {"percentage points": "%", "": "own scale"}.get(unit.name, unit.name)
    if gap.sort == "measure":
        measured_in = "0–100"
    return [
        f"{name[0].upper()}{name[1:]} ({measured_in})",
        estimate(crude, digits, unit.scale) if crude else DASH,
        *(DASH if mean is None else number(mean * unit.scale, digits) for mean in means),
        estimate(gap.entry, digits, unit.scale),
        estimate(gap.standardised),
        p_value(gap.entry["p_holm"]),
        f"Explained by {cause(gap)}" if gap.state == EXPLAINED else _RESULTS[gap.state],
    ]


def _note(results: Results) -> str:
    text = (
        "Gaps are the group minus the reference, with 95% intervals. Crude gaps hold nothing equal; the Methods give "
        "the adjustments. Standardised gaps are in standard deviations. Themes, boxes and pasted comments are listed "
        "only where they differ. main_table.csv has all, with shares and scores from 0 to 1."
    )
    if has_rating(results):
        text += " A positive mismatch means that the group's comments read worse. Its crude gap is in mean residuals."
    return text


def results_paragraph(results: Results) -> str:
    every, model = gaps(results), results.get("model")
    parts = [f"The sample (Table 1) held {rows(results)}"]
    if model and model["r"] is not None:
        parts.append(f"Held-out predictions correlated with the ratings at r = {number(model['r'])}.")
    if any(gap.sort == "measure" for gap in every):
        parts.append("Measures are given in points out of 100, and p-values are corrected for multiple testing.")
    else:
        parts.append("All p-values are corrected for multiple testing.")
    pairs = list(dict.fromkeys(gap.pair for gap in every if _compares_subjects(gap)))
    for pair in pairs:
        own = [gap for gap in every if gap.pair == pair and _compares_subjects(gap)]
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
        left = signed(gap.challenges[0]["gap"], gap.unit.digits, gap.unit.scale)
        what = "That mismatch" if gap.sort == "mismatch" else f"A gap in {_named([gap])}"
        said.append(f"{what} fell to {left} {survival.when(gap.challenges[0])}.")
    if follows := [gap.name for gap in others if gap.state == FOLLOWS]:
        said.append(f"A gap in {listing(follows, 20)} was not shown once performance was held equal.")
    if not brief and (quiet := [gap for gap in others if gap.state == NONE_SHOWN and _is_main(gap)]):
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
    if writers := [gap for gap in tested if gap.kind == "writers" or gap.sort == "assessor_interaction"]:
        differing_in = listing(list(dict.fromkeys(gap.name for gap in writers if gap.state == FOUND)), 20)
        said.append(
            f"Writers' groups differed in {differing_in}."
            if differing_in
            else "No finding concerned the writer's group."
        )
    by = [one for one in audit.get("by", ()) if one["p"] is not None]
    for option in dict.fromkeys(one["by"] for one in by):
        names = listing(
            list(dict.fromkeys(one["outcome"] for one in by if one["by"] == option and by_shown.differs(one))), 20
        )
        name = column_name(option)
        said.append(f"The gap in {names} differed by {name}." if names else f"No gap was shown to differ by {name}.")
    if survivors := sum(gap.state == FOUND and bool(gap.challenges) for gap in every):
        which = "The remaining finding" if survivors == 1 else "Each remaining finding"
        if not any(gap.state == EXPLAINED for gap in every):
            which = which.replace(" remaining", "")
        said.append(f"{which} kept more than half of its size {robustness.ways(results)}.")
    if any(one["detectable"] for one in audit.get("checks", ())):
        said.append(f"The mismatch detectable with 80% power was {checks.sizes(results)} rating points.")
    return said
