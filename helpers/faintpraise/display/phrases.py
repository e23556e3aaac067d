"""Numbers and names as they are written in sentences and tables. What is undefined or suppressed is a dash."""

from collections.abc import Mapping, Sequence
from typing import Any

DASH = "–"


def number(value: float | None, digits: int = 2, sign: str = "") -> str:
    if value is None or value != value:
        return DASH
    return f"{value:{sign}z,.{digits}f}".replace("-", "−")


def signed(value: float | None, digits: int = 2, scale: float = 1) -> str:
    return number(None if value is None else value * scale, digits, "+")


def percent(share: float | None, digits: int = 0) -> str:
    return DASH if share is None else f"{100 * share:.{digits}f}%"


def p_value(p: float | None) -> str:
    return DASH if p is None else "<0.001" if p < 0.001 else f"{p:.3f}"


def p_is(p: float | None) -> str:
    return "p < 0.001" if p is not None and p < 0.001 else f"p = {p_value(p)}"


def interval(low: float | None, high: float | None, digits: int = 2, scale: float = 1) -> str:
    return DASH if low is None else f"{signed(low, digits, scale)} to {signed(high, digits, scale)}"


def estimate(one: Mapping[str, Any], digits: int = 2, scale: float = 1) -> str:
    """'+0.12 (+0.03 to +0.21)'."""
    ends = interval(one["low"], one["high"], digits, scale).replace(" ", "\N{NO-BREAK SPACE}")
    gap = signed(one["gap"], digits, scale)
    return gap if one["low"] is None else f"{gap} ({ends})"


def versus(one: Mapping[str, Any], results: Mapping[str, Any]) -> str:
    """'F vs M (gender)'. The column is left out where there is only one, and its labels are long enough to explain."""
    pair = f"{one['group']} vs {one['reference']}"
    return pair if len(results["sample"]["references"]) == 1 and len(pair) > 13 else f"{pair} ({one['column']})"


def has_rating(results: Mapping[str, Any]) -> bool:
    """Runs that were stored before a rating became optional all have one."""
    return results["sample"].get("has_rating", True)


def rating_and(results: Mapping[str, Any], other: str) -> str:
    """What was held equal: 'rating and length', or 'length' in a study without a rating."""
    return f"rating and {other}" if has_rating(results) else other


def listing(items: Sequence[str], most: int = 6) -> str:
    """'a', 'a and b', or 'a, b, c and 4 more'."""
    shown = [*items[:most], f"{len(items) - most} more"] if len(items) > most else list(items)
    if any(", " in item for item in shown):
        return "; ".join(shown)
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def count(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}{'' if amount == 1 else 's'}"


def below(p: float | None) -> bool:
    return p is not None and p < 0.05


def design(results: Mapping[str, Any], within_assessors: bool) -> tuple[str, str]:
    """For a Methods paragraph: what the gaps were adjusted for, and how their errors treated the rows."""
    sample = results["sample"]
    held = ["assessor effects", *sample["covariates"]] if within_assessors else sample["covariates"]
    clusters = listing([key[:-1] for key in ("subjects", "assessors") if sample[key]])
    adjusting = f", adjusting for {listing(held, 20)}" if held else ""
    return adjusting, f"were clustered by {clusters}" if clusters else "treated rows as independent"
