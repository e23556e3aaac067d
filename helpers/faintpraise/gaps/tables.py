"""Gaps as tables: the long one for programs, the same in the report's units, and one to read."""

from collections.abc import Sequence

import pandas as pd

from faintpraise.display.blocks import Table
from faintpraise.display.phrases import DASH, capital, number, p_value, signed
from faintpraise.gaps import wording
from faintpraise.gaps.gap import ENTANGLED, Gap
from faintpraise.gaps.outcome import Results

_NUMBERS = ["gap", "low", "high", "p", "p_question", "p_page"]
_COLUMNS = ["kind", "outcome", "column", "group", "reference", "text", "gap", "low", "high", "p", "state"]
_COLUMNS += ["name", "by", "where", "p_question", "p_page", "cause", "unit", "scale"]


def long(gaps: Sequence[Gap]) -> pd.DataFrame:
    """A row per gap, with the numbers of results.json. Times `scale`, they are in `unit`, as the report has them."""
    rows = [
        gap.identity
        | {key: getattr(gap, key) for key in (*_NUMBERS, "state", "name")}
        | {"reference": gap.pair.reference, "by": gap.entry.get("by"), "where": gap.where or None}
        | {"cause": _cause(gap), "unit": gap.unit.name, "scale": gap.unit.scale}
        for gap in gaps
    ]
    return pd.DataFrame(rows, columns=_COLUMNS).astype(dict.fromkeys(_NUMBERS, float))


def as_shown(gaps: Sequence[Gap]) -> pd.DataFrame:
    """The numbers that a figure's reader saves: in the figure's own names and units."""
    rows = []
    for gap in gaps:
        ours, theirs = gap.means or (None, None)
        numbers = {"group_value": ours, "reference_value": theirs, "gap": gap.gap, "low": gap.low, "high": gap.high}
        numbers["gap_after_challenge"] = gap.cause.gap if gap.cause else None
        row: Results = {"name": gap.name, "comparison": f"{gap.comparison} {gap.where}".strip(), "unit": gap.unit.name}
        row |= {key: None if value is None else value * gap.unit.scale for key, value in numbers.items()}
        rows.append(row | {"result": verdict(gap)})
    return pd.DataFrame(rows)


def table(gaps: Sequence[Gap], caption: str) -> Table:
    """The columns of both groups' values take their names, where all the gaps compare the same two."""
    sides = ["Group", "Reference"]
    if len({gap.comparison for gap in gaps}) == 1:
        sides = [str(gaps[0].pair.group), str(gaps[0].pair.reference)]
    rows = []
    for gap, label in zip(gaps, wording.labels(gaps), strict=True):
        unit, crude = gap.unit, gap.size.get("crude")
        rows.append(
            [
                f"{capital(label)}{f', {gap.where}' if gap.where else ''} ({unit.name})",
                number(gap.size.get("rows"), 0),
                *map(unit.value, gap.means or (None, None)),
                unit.signed(crude["gap"]) if crude else DASH,
                unit.estimate(gap.gap, gap.low, gap.high),
                signed(gap.standardised[0]),
                p_value(gap.p_question),
                verdict(gap),
            ]
        )
    return Table(caption, ["Outcome", "n", *sides, "Crude gap", "Adjusted gap (95% CI)", "In SD", "p", "Result"], rows)


def verdict(gap: Gap) -> str:
    if not gap.cause:
        return wording.result(gap)
    return f"{wording.result(gap)} {'with' if gap.state == ENTANGLED else 'by'} {gap.cause.cause}"


def _cause(gap: Gap) -> str | None:
    return (gap.cause.column or gap.cause.cause) if gap.cause else None
