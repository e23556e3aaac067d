"""Which gaps the first page has room for, and which of them share a statement."""

from collections.abc import Sequence

from faintpraise.analysis import by
from faintpraise.gaps.gap import FOUND, LEAD, UNCONFIRMED, UNDETERMINED, Gap

_MOST_STATEMENTS, _MOST_LEADS = 5, 2


def statements(gaps: Sequence[Gap]) -> list[list[Gap]]:
    """The gaps that pass the page's correction. Those with one comparison, state and next step are told together.

    Each list begins with the gap whose numbers are given.
    """
    passing = sorted((gap for gap in gaps if gap.passes and gap.differs), key=_urgency)
    together: dict[object, list[Gap]] = {}
    for gap in _news(passing):
        together.setdefault((gap.pair, gap.state, _next_step(gap)), []).append(gap)
    return list(together.values())


def _next_step(gap: Gap) -> object:
    if gap.state == UNCONFIRMED:
        return gap.doubt
    if gap.cause:
        return gap.cause.cause
    return gap.declared.advice, gap.entry.get("by")


def told(gaps: Sequence[Gap]) -> list[list[Gap]]:
    """The picture of the periods takes the room of one."""
    return statements(gaps)[: _MOST_STATEMENTS - len(by.followed(gaps))]


def leads(gaps: Sequence[Gap]) -> list[Gap]:
    """The clearest, but no single word: among thousands, those mean least. The tables have the others."""
    standing = [
        gap
        for gap in gaps
        if gap.state in (FOUND, UNCONFIRMED, LEAD) and gap.declared.on_first_page
    ]
    differing = sorted(standing, key=_urgency)
    return [gap for gap in _news(differing) if gap.state == LEAD and gap.kind != "words"][
        :_MOST_LEADS
    ]


def pictured(gaps: Sequence[Gap]) -> list[Gap]:
    """The gap of each statement, and then each other main outcome: of several comparisons, its clearest."""
    first = [some[0] for some in told(gaps)]
    spoken_of = [gap for some in statements(gaps) for gap in some]
    rest = [
        gap for gap in gaps if gap.is_main and gap.state != UNDETERMINED and gap not in spoken_of
    ]
    names = dict.fromkeys(gap.name for gap in rest)
    return [
        *first,
        *(min((gap for gap in rest if gap.name == name), key=_urgency) for name in names),
    ]


def _urgency(gap: Gap) -> tuple[object, ...]:
    """The mismatch, then findings, and gaps between those evaluated before any between writers, places or boxes."""
    later = (
        (gap.outcome != "mismatch", False) if gap.entry.get("change") else (True, True)
    )  # Changes over time lead.
    aside = gap.of_writers, bool(gap.where), not gap.is_main
    return not gap.is_answer, gap.state != FOUND, later, aside, gap.p_for_order


def _news(gaps: list[Gap]) -> list[Gap]:
    """One box's share of a gap in the whole comment is no news."""
    wholes = {gap.gist: gap.state for gap in gaps if not gap.box}
    return [gap for gap in gaps if not gap.box or wholes.get(gap.gist) not in (FOUND, gap.state)]
