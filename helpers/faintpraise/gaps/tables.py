"""Gaps as tables: those for programs, the same in the report's units, and one to read."""

from collections.abc import Sequence

import pandas as pd

from faintpraise.display.blocks import Table
from faintpraise.display.phrases import DASH, capital, number, p_value, signed
from faintpraise.gaps import wording
from faintpraise.gaps.gap import ENTANGLED, EXPLAINED, IDENTITY, UNCONFIRMED, Gap
from faintpraise.gaps.outcome import Results

_ENDS = ["gap", "low", "high"]
_NUMBERS = [*_ENDS, "p", "p_question", "p_page"]
_MEANS = ["mean_group", "mean_reference", "adjusted_group", "adjusted_reference"]
_CRUDE, _IN_SD = ([f"{kind}_{key}" for key in _ENDS] for kind in ("crude", "standardised"))
_WHO = ["column", "group", "reference"]
# The columns of each CSV file. Their numbers are those of results.json: times `scale`, they are in `unit`.
LONG = [
    "kind",
    "outcome",
    *_WHO,
    "text",
    *_ENDS,
    "p",
    "state",
    "name",
    "by",
    "where",
    "p_question",
    "p_page",
]
LONG += ["cause", "unit", "scale"]
MAIN = [*IDENTITY, "reference", *_CRUDE, *_MEANS, *_ENDS, "p", "p_holm", "sd", *_IN_SD]
MAIN += ["result", "explained_by", "name"]
OVERVIEW = ["label", "result", *_WHO, *_ENDS, *_IN_SD]


def tidy(gaps: Sequence[Gap], columns: list[str]) -> pd.DataFrame:
    """A row per gap."""
    rows = []
    for gap in gaps:
        cause = _cause(gap)
        crude = gap.size.get("crude") or {}
        row = (
            gap.identity
            | gap.pair.labels()
            | {key: getattr(gap, key) for key in (*_NUMBERS, "state", "name")}
        )
        row |= {key: gap.entry.get(key) for key in ("by", "p_holm")}
        row |= {key: gap.size.get(key) for key in (*_MEANS, "sd")}
        row |= zip([*_CRUDE, *_IN_SD], [*map(crude.get, _ENDS), *gap.standardised], strict=True)
        row |= {
            "result": gap.state,
            "cause": cause,
            "explained_by": cause if gap.state == EXPLAINED else None,
        }
        rows.append(
            row | {"where": gap.where or None, "unit": gap.unit.name, "scale": gap.unit.scale}
        )
    return pd.DataFrame(rows, columns=columns).astype(
        {key: float for key in _NUMBERS if key in columns}
    )


def _cause(gap: Gap) -> str | None:
    """What explains it, is entangled with it, or leaves it unconfirmed."""
    if gap.state == UNCONFIRMED and gap.doubt:
        return gap.doubt.cause
    if gap.cause:
        return gap.cause.column or gap.cause.cause
    return None


def as_shown(gaps: Sequence[Gap]) -> pd.DataFrame:
    """The numbers that a figure's reader saves: in the figure's own names and units."""
    rows = []
    for gap in gaps:
        ours, theirs = gap.means or (None, None)
        numbers = {
            "group_value": ours,
            "reference_value": theirs,
            **dict(zip(_ENDS, gap.ends, strict=True)),
        }
        numbers["gap_after_challenge"] = gap.cause.gap if gap.cause else None
        row: Results = {
            "name": gap.name,
            "comparison": f"{gap.comparison} {gap.where}".strip(),
            "unit": gap.unit.name,
        }
        row |= {
            key: None if value is None else value * gap.unit.scale for key, value in numbers.items()
        }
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
                unit.estimate(*gap.ends),
                signed(gap.standardised[0]),
                p_value(gap.p_question),
                verdict(gap),
            ]
        )
    return Table(
        caption,
        ["Outcome", "n", *sides, "Crude gap", "Adjusted gap (95% CI)", "In SD", "p", "Result"],
        rows,
    )


def verdict(gap: Gap) -> str:
    if gap.state == UNCONFIRMED:
        return f"{wording.result(gap)}: {_cause(gap)}"
    if not gap.cause:
        return wording.result(gap)
    return f"{wording.result(gap)} {'with' if gap.state == ENTANGLED else 'by'} {gap.cause.cause}"
