"""Numbers and names as they are written in sentences and tables. What is undefined or suppressed is a dash."""

from collections.abc import Mapping, Sequence
from typing import Any

DASH = "–"


def number(value: float | None, digits: int = 2, sign: str = "") -> str:
    if value is None or value != value:
        return DASH
    return f"{value:{sign}z,.{digits}f}".replace("-", "−")


def signed(value: float | None, digits: int = 2) -> str:
    return number(value, digits, "+")


def percent(share: float | None, digits: int = 0) -> str:
    return DASH if share is None else f"{100 * share:.{digits}f}%"


def p_value(p: float | None) -> str:
    return DASH if p is None else "<0.001" if p < 0.001 else f"{p:.3f}"


def p_is(p: float | None) -> str:
    return "p < 0.001" if p is not None and p < 0.001 else f"p = {p_value(p)}"


def versus(entry: Mapping[str, Any], results: Mapping[str, Any]) -> str:
    """'F vs M (gender)'. The column is left out where there is only one, and its labels are long enough to explain."""
    pair = f"{entry['group']} vs {entry['reference']}"
    return (
        pair
        if len(results["sample"]["references"]) == 1 and len(pair) > 13
        else f"{pair} ({entry['column']})"
    )


def quoted(name: str) -> str:
    """A user's own name for something, set off from the sentence around it."""
    return f"“{name}”"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def uncapital(text: str) -> str:
    return text[:1].lower() + text[1:]


def column_name(option: str) -> str:
    """What --adjust or --by was given, in words."""
    column, _, how = option.rpartition(":")
    if column and how.lower() == "year":
        return f"year ({quoted(column)})"
    return (
        f"{quoted(column)} (before and from {how})"
        if column and how[:4].isdecimal()
        else quoted(option)
    )


def during(period: str) -> str:
    """'in 2024', or 'before 2017-07-01'."""
    return period.lower() if period.startswith(("Before ", "From ")) else f"in {period}"


def has_rating(results: Mapping[str, Any]) -> bool:
    """Runs that were stored before a rating became optional all have one."""
    return results["sample"].get("has_rating", True)


def rating_digits(results: Mapping[str, Any]) -> int:
    """Decimal places for a gap in ratings: two where a grade is about one point, and one on a scale to 100."""
    step = (results.get("sample", {}).get("rating_scale") or {}).get("step", 1)
    return 1 if step >= 10 else 3 if step < 0.5 else 2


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
