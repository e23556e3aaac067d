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
    """An end that would round to nothing gets another decimal place, since its sign matters."""
    if low is None or high is None:
        return DASH
    return " to ".join(signed(end, digits + bool(end and not round(end * scale, digits)), scale) for end in (low, high))


def estimate(one: Mapping[str, Any], digits: int = 2, scale: float = 1) -> str:
    """'+0.12 (+0.03 to +0.21)'."""
    ends = interval(one["low"], one["high"], digits, scale).replace(" ", "\N{NO-BREAK SPACE}")
    gap = signed(one["gap"], digits, scale)
    return gap if one["low"] is None else f"{gap} ({ends})"


def versus(one: Mapping[str, Any], results: Mapping[str, Any]) -> str:
    """'F vs M (gender)'. The column is left out where there is only one, and its labels are long enough to explain."""
    pair = f"{one['group']} vs {one['reference']}"
    return pair if len(results["sample"]["references"]) == 1 and len(pair) > 13 else f"{pair} ({one['column']})"


def column_name(option: str) -> str:
    """What --adjust or --by was given, in words."""
    column, _, how = option.rpartition(":")
    if column and how.lower() == "year":
        return f"year of {column}"
    return f"{column} (before and from {how})" if column and how[:4].isdecimal() else option


def has_rating(results: Mapping[str, Any]) -> bool:
    """Runs that were stored before a rating became optional all have one."""
    return results["sample"].get("has_rating", True)


def rating_digits(results: Mapping[str, Any]) -> int:
    """Decimal places for a gap in ratings: two where a grade is about one point, and one on a scale to 100."""
    step = (results["sample"].get("rating_scale") or {}).get("step", 1)
    return 1 if step >= 10 else 3 if step < 0.5 else 2


def of_the_scale(size: float, results: Mapping[str, Any]) -> str:
    """' (5% of the scale)', or nothing for a run that was stored without its scale."""
    scale = results["sample"].get("rating_scale")
    if not scale or scale["high"] == scale["low"]:
        return ""
    share = abs(size) / (scale["high"] - scale["low"])
    return f" ({percent(share, 1 if share < 0.03 else 0)} of the scale)"


def adjusted_means(one: Mapping[str, Any], means: Sequence[float], group_share: float) -> tuple[float, float]:
    """The group's and the reference's mean as the model sees them: the gap apart, and with the same overall mean."""
    overall = group_share * means[0] + (1 - group_share) * means[1]
    return overall + (1 - group_share) * one["gap"], overall - group_share * one["gap"]


def adjusted_shares(one: Mapping[str, Any], results: Mapping[str, Any]) -> list[str]:
    """The same for a theme, a word or a copy, as percentages."""
    sizes = {(level["column"], level["level"]): level["comments"] for level in results["sample"]["levels"]}
    group, reference = (sizes[one["column"], one[side]] for side in ("group", "reference"))
    shares = adjusted_means(one, [one["share_group"], one["share_reference"]], group / (group + reference))
    return [percent(min(max(share, 0), 1), 1) for share in shares]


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


def overlooked(results: Mapping[str, Any]) -> list[str]:
    """What the audit allows for in this study, and the paper's tests do not."""
    sample = results["sample"]
    repeated = sample["subjects"] and sample["subjects"] < results.get("data", {}).get("rows_used", float("inf"))
    known = {"repeated people": repeated, "the assessors": sample["assessors"], "the covariates": sample["covariates"]}
    return [name for name, present in known.items() if present]


def design(results: Mapping[str, Any], within_assessors: bool) -> tuple[str, str]:
    """For a Methods paragraph: what the gaps were adjusted for, and how their errors treated the rows."""
    sample = results["sample"]
    held = ["assessor effects", *sample["covariates"]] if within_assessors else sample["covariates"]
    clusters = listing([key[:-1] for key in ("subjects", "assessors") if sample[key]])
    adjusting = f", adjusting for {listing(held, 20)}" if held else ""
    return adjusting, f"were clustered by {clusters}" if clusters else "treated rows as independent"
