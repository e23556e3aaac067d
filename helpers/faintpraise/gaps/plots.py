"""Gaps as a figure that can stand alone: it names its groups, and writes its numbers beside their points."""

from collections.abc import Sequence

from faintpraise.display.charts import GAP, GREY, PALETTE, Chart, Dot, Look, Panel, dot_plot
from faintpraise.display.phrases import capital, listing
from faintpraise.gaps import tables, wording
from faintpraise.gaps.gap import (
    ENTANGLED,
    EXPLAINED,
    FOLLOWS,
    FOUND,
    LEAD,
    NONE_SHOWN,
    UNCONFIRMED,
    UNDETERMINED,
    Ends,
    Gap,
)
from faintpraise.gaps.outcome import Results

_MOST_DRAWN, _LONGEST_NAME = 24, 15
_LOOKS = {
    FOUND: (PALETTE[1], "o", True),
    UNCONFIRMED: (PALETTE[1], ">", False),
    ENTANGLED: (PALETTE[6], "D", False),
    EXPLAINED: (PALETTE[0], "s", False),
    NONE_SHOWN: (GREY, "o", False),
    FOLLOWS: (PALETTE[4], "P", False),
    LEAD: (PALETTE[4], "^", False),
    UNDETERMINED: (GREY, "o", False),
}


def look(gap: Gap) -> Look:
    if gap.too_faint or gap.too_small:
        return Look(wording.result(gap), GREY, "X" if gap.too_faint else "v", False)
    if (
        gap.state == LEAD and gap.p_page is None
    ):  # It differs, and is not judged with the first page.
        return Look(wording.result(gap), PALETTE[4], "o", True)
    return Look(wording.result(gap), *_LOOKS[gap.state])


def dot(gap: Gap, label: str, ends: Ends, look: Look) -> Dot:
    """A row for any estimate in this gap's unit."""
    point, low, high = map(gap.unit.on_scale, ends)
    return Dot(label, point, low, high, gap.unit.estimate(*ends), look, gap.unit.scale)


def comparisons(gaps: Sequence[Gap]) -> str:
    """'F vs M (gender)'."""
    named = (
        gap.comparison if gap.of_writers else f"{gap.comparison} ({gap.pair.column})"
        for gap in gaps
    )
    return listing(list(dict.fromkeys(named)), 3)


def directions(gaps: Sequence[Gap], more: str = "more", less: str = "less") -> str:
    """'← less for F   more for F →'."""
    groups = {
        f"{gap.pair.group} writers" if gap.of_writers else str(gap.pair.group) for gap in gaps
    }
    who = (
        groups.pop()
        if len(groups) == 1 and len(min(groups)) <= _LONGEST_NAME
        else "the first group"
    )
    return f"← {less} for {who}{GAP}{more} for {who} →"


def axis(gaps: Sequence[Gap]) -> str:
    """The unit, and what each direction means."""
    ways = {gap.declared.ways for gap in gaps}
    return f"Gap ({gaps[0].unit.name})\n{directions(gaps, *ways.pop()) if len(ways) == 1 else directions(gaps)}"


def forest(gaps: Sequence[Gap], results: Results, name: str, title: str) -> list[Chart]:
    """A panel for each unit. Of many gaps, those that differ are drawn first, and then the clearest others."""
    tested = [gap for gap in gaps if gap.state != UNDETERMINED]
    if not tested:
        return []
    ranked = sorted(tested, key=lambda gap: (not gap.passes, gap.p_for_order))
    kept = ranked[: min(max(_MOST_DRAWN, sum(gap.passes for gap in tested)), 3 * _MOST_DRAWN)]
    drawn = [gap for gap in tested if gap in kept]
    labels, panels = dict(zip(drawn, wording.labels(drawn), strict=True)), []
    for unit in dict.fromkeys(gap.unit.name for gap in drawn):
        some = [gap for gap in drawn if gap.unit.name == unit]
        panels.append(Panel([dot for gap in some for dot in _dots(gap, labels[gap])], axis(some)))
    chart = dot_plot(
        name,
        f"{title}: {comparisons(drawn)}",
        panels,
        tables.as_shown(tested),
        results["synthetic"],
    )
    guide = "Lines are 95% intervals."
    if any(gap.means for gap in drawn):
        guide += " Both groups' adjusted values stand before each gap."
    if len(drawn) < len(tested):
        guide += f" The {len(drawn)} clearest of {len(tested)} are drawn, and the CSV has all."
    differing = listing([labels[gap] for gap in drawn if gap.differs]) or "none"
    return [
        chart.captioned(
            title, guide, f"Dot plot of {len(drawn)} gaps. Those that differ: {differing}."
        )
    ]


def _dots(gap: Gap, label: str) -> list[Dot]:
    """Under an explained gap comes what is left of it."""
    label = f"{gap.declared.label}, {gap.where}" if gap.where else label
    own = dot(gap, capital(label), gap.ends, look(gap))
    if gap.means:
        own = own._replace(note=f"{' vs '.join(map(gap.unit.value, gap.means))}: {own.note}")
    if (cause := gap.cause) and cause.gap is not None:
        return [own, dot(gap, f"… {cause.how}", (cause.gap, cause.low, cause.high), look(gap))]
    return [own]
