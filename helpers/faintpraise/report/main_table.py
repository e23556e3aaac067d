"""A manuscript's main table: each gap crude, adjusted and standardised."""

import pandas as pd

from faintpraise.analysis import survival
from faintpraise.analysis.finding import Results
from faintpraise.display.blocks import Table, Text
from faintpraise.display.phrases import (
    DASH,
    estimate,
    has_rating,
    number,
    p_value,
    signed,
    versus,
)
from faintpraise.report import plain
from faintpraise.report.gaps import EXPLAINED, FOLLOWS, FOUND, NONE_SHOWN, UNTESTED, Gap, gaps

_RESULTS = {FOUND: "Found", FOLLOWS: "Unclear at equal performance", NONE_SHOWN: "None shown", UNTESTED: "Not tested"}


def compares_subjects(gap: Gap) -> bool:
    return gap.kind not in ("writers", "words") and gap.sort != "assessor_interaction"


def is_main(gap: Gap) -> bool:
    """The outcomes that are reported whatever their result."""
    return compares_subjects(gap) and not gap.box and gap.kind not in ("themes", "copies")


def tidy(results: Results) -> pd.DataFrame:
    """The main table's numbers, unrounded and unscaled, with every theme and box."""
    found = []
    for gap in filter(compares_subjects, gaps(results)):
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


def tables(results: Results) -> list[Table | Text]:
    """One part for each comparison that could be tested, and a note on them all."""
    by_pair: dict[tuple[str, str], list[Gap]] = {}
    for gap in gaps(results):
        if gap.state != UNTESTED and (is_main(gap) or (compares_subjects(gap) and gap.state != NONE_SHOWN)):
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
    measured_in = {"percentage points": "%", "": "own scale"}.get(unit.name, unit.name.removeprefix("rating "))
    if gap.sort == "measure":
        measured_in = "0–100"
    return [
        f"{name[0].upper()}{name[1:]} ({measured_in})",
        estimate(crude, digits, unit.scale) if crude else DASH,
        *(DASH if mean is None else number(mean * unit.scale, digits) for mean in means),
        estimate(gap.entry, digits, unit.scale),
        estimate(gap.standardised),
        p_value(gap.entry["p_holm"]),
        f"Explained by {plain.cause(gap)}: {left_of(gap)} is left" if gap.state == EXPLAINED else _RESULTS[gap.state],
    ]


def left_of(gap: Gap) -> str:
    return signed(gap.challenges[0]["gap"], gap.unit.digits, gap.unit.scale)


def _note(results: Results) -> str:
    text = (
        "Gaps are the group minus the reference, with 95% intervals. Crude gaps hold nothing equal; the Methods give "
        "the adjustments. Standardised gaps are in standard deviations. Themes, boxes and pasted comments are listed "
        "only where they differ. main_table.csv has all, with shares and scores from 0 to 1."
    )
    if has_rating(results):
        text += " A positive mismatch means that the group's comments read worse. Its crude gap is in mean residuals."
    return text
