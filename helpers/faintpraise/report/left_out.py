"""Whenever an estimate rests on fewer comments than its groups have, say how many it lacks, and why."""

from collections.abc import Sequence

from faintpraise.display.blocks import Text
from faintpraise.display.phrases import column_name, count, quoted
from faintpraise.gaps.gap import Gap
from faintpraise.gaps.outcome import Results

_THINNED = "Those numbers include a few people's rows, left out so that nobody's figures follow by subtraction."


def sentences(gaps: Sequence[Gap], results: Results) -> list[Text]:
    said = []
    for gap in gaps:
        if (missing := lacking(gap, results)) > 0:
            said.append(f"{gap.comparison} leaves out {count(missing, 'comment')} {_why(gap)}.")
    if said and any(gap.entry.get("thinned") for gap in gaps):
        said.append(_THINNED)
    return [Text(" ".join(dict.fromkeys(said)))] if said else []


def lacking(gap: Gap, results: Results) -> int:
    """Writers are compared on everyone's comments. A run that was stored without these counts lacks none."""
    sample = results["sample"]
    if not (gap.size.get("rows") and sample.get("total")) or gap.declared.every_row:
        return 0
    sides = [(gap.pair.column, level) for level in (gap.pair.group, gap.pair.reference)]
    own = sum(level["comments"] or 0 for level in sample["levels"] if (level["column"], level["level"]) in sides)
    return (sample["total"]["comments"] if gap.of_writers else own) - gap.size["rows"]


def _why(gap: Gap) -> str:
    if gap.kind == "by":
        return f"whose {column_name(gap.entry['by'])} is unknown, or too rare to compare"
    if gap.of_writers:
        return "whose writer's group is unknown, or neither of those"
    if gap.box:
        return f"in which {quoted(gap.box)} is empty"
    return "that the model did not score" if gap.is_answer else f"that have no {gap.name}"
