"""Whether gaps differ."""

from collections.abc import Iterable

from faintpraise.gaps.gap import Gap


def judged_alone(gaps: Iterable[Gap]) -> list[Gap]:
    return [gap for gap in gaps if not (gap.gap == 0 and gap.p == 1 and not gap.entry.get("se"))]


def differs(gap: Gap) -> bool:
    return gap.differs
