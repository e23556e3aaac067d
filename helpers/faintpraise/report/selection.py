"""Which gaps the first page has room for, and which of them share a statement."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from faintpraise.display.phrases import grouped
from faintpraise.findings import by
from faintpraise.gaps.gap import FOUND, LEAD, UNCONFIRMED, Gap

_MOST_STATEMENTS = 5
_MOST_LEADS = 2


def statements(gaps: Sequence[Gap]) -> list[list[Gap]]:
    """Gather the gaps that pass the page's correction into statements.

    Args:
        gaps: All of a study's.

    Returns:
        Those that share a comparison, a state and a next step, with the most urgent first. Each
        list begins with the gap whose numbers are given. No gap's `echoes` are among them.
    """
    together = defaultdict(list)
    for gap in _news(gap for gap in gaps if gap.passes and gap.differs):
        together[gap.pair, gap.state, _next_step(gap)].append(gap)
    return list(together.values())


def echoes(gap: Gap, gaps: Sequence[Gap]) -> list[Gap]:
    """Find the other outcomes that show the same difference as a statement's gap.

    Args:
        gap: One of a statement.
        gaps: All of a study's.

    Returns:
        Those that pass the page's correction, the most telling first.
    """
    passing = [other for other in gaps if other.passes and other.differs]
    return [other for other, first in _echoes(passing).items() if first is gap]


def told(gaps: Sequence[Gap]) -> list[list[Gap]]:
    """The statements that there is room for. The picture of the periods takes the room of one.

    Args:
        gaps: All of a study's.

    Returns:
        The first few of `statements`.
    """
    return statements(gaps)[: _MOST_STATEMENTS - len(by.followed(gaps))]


def leads(gaps: Sequence[Gap]) -> list[Gap]:
    """Choose the gaps to mention that could be chance. The tables have the others.

    Args:
        gaps: All of a study's.

    Returns:
        The clearest, but no single word: among thousands, those mean least.
    """
    news = _news(gap for gap in gaps if gap.state in (FOUND, UNCONFIRMED, LEAD) and gap.reportable)
    return [gap for gap in news if gap.state == LEAD and gap.kind != "words"][:_MOST_LEADS]


def pictured(gaps: Sequence[Gap]) -> list[Gap]:
    """Choose the gaps for the first page's picture.

    Args:
        gaps: All of a study's.

    Returns:
        The gap of each statement, then each other main outcome, in its clearest comparison.
    """
    chosen = [first for first, *_ in told(gaps)]
    spoken_of = [gap for statement in statements(gaps) for gap in statement]
    rest = [gap for gap in gaps if gap.is_main and gap.p is not None and gap not in spoken_of]
    return chosen + [min(alike, key=_urgency) for alike in grouped(rest, "name").values()]


def _next_step(gap: Gap) -> object:
    if gap.state == UNCONFIRMED:
        return gap.doubt
    if gap.cause:
        return gap.cause.cause
    return gap.declared.advice, gap.by


def _urgency(gap: Gap) -> tuple[object, ...]:
    """A key for sorting, in which False comes before True."""
    return (
        not gap.is_answer,
        # A study of letters asks about doubts first, and those wait for coders to be found.
        not (gap.declared.name == "doubt_share" and gap.is_main and gap.passes),
        gap.state != FOUND,
        not (gap.change and gap.outcome == "mismatch"),
        not gap.change,
        gap.of_writers,
        bool(gap.where),
        not gap.is_main,
        gap.p_for_order,
    )


def _news(gaps: Iterable[Gap]) -> list[Gap]:
    """The most urgent first. An echo is no news, nor is one box's share of a whole's gap."""
    ranked = sorted(gaps, key=_urgency)
    wholes = {gap.gist: gap.state for gap in ranked if not gap.box}
    echoed = _echoes(ranked)
    ranked = [gap for gap in ranked if gap not in echoed]
    return [gap for gap in ranked if not gap.box or wholes.get(gap.gist) not in (FOUND, gap.state)]


def _echoes(gaps: Iterable[Gap]) -> dict[Gap, Gap]:
    """Each gap that only repeats a surer or more telling one, with that one."""
    firsts: dict[object, Gap] = {}
    echoed = {}
    numbered = [gap for gap in gaps if gap.size.difference]
    numbered.sort(key=lambda gap: (gap.state != FOUND, gap.state == LEAD, gap.telling_order))
    for gap in numbered:
        # What a challenge explains is never told as a part of what it leaves standing.
        first = firsts.setdefault((gap.size.difference, gap.cause and gap.cause.cause), gap)
        if first is not gap and gap.declared.name != "doubt_share":
            echoed[gap] = first
    return echoed
