"""What each gap amounts to, once the page's other questions and the challenges are allowed for."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from faintpraise.display.phrases import below
from faintpraise.gaps.gap import ENTANGLED, EXPLAINED, FOLLOWS, FOUND, LEAD, NONE_SHOWN, UNDETERMINED, Gap
from faintpraise.stats.contrasts import adjust
from faintpraise.stats.presence import standing

PAGE_LEVEL = 0.03  # What is left of 5% by the mismatch, which keeps its own test and errs in about 2% of studies.


def judged_alone(gaps: Iterable[Gap]) -> list[Gap]:
    """By each one's own question, where the others are not known. An outcome that never varies is no gap."""
    return [_with_state(replace(gap, passes=below(gap.p_own))) for gap in gaps if _varies(gap)]


def judged_as_a_page(gaps: Iterable[Gap], unlisted: Iterable[str] = ()) -> list[Gap]:
    """Holm's correction across the questions, each of which stands or falls by its smallest corrected p.

    `unlisted` names questions that were tested, but store only the gaps that differ.
    """
    gaps = list(filter(_varies, gaps))
    smallest = dict.fromkeys(unlisted, 1.0)
    for gap in filter(_shares_the_page, gaps):
        smallest[gap.question] = min(gap.p_own or 0, smallest.get(gap.question, 1.0))
    ranked = sorted(smallest, key=smallest.__getitem__)
    corrected = dict(zip(ranked, adjust([smallest[question] for question in ranked], "holm"), strict=True))
    return [_with_state(_on_the_page(gap, ranked, corrected)) for gap in gaps]


def differs(gap: Gap) -> bool:
    """Whether it passes its own question's correction, also at the same performance where that can be tested."""
    return below(gap.p_own) and not _follows_performance(gap)


def _on_the_page(gap: Gap, ranked: Sequence[str], corrected: dict[str, float]) -> Gap:
    if gap.is_answer:
        return replace(gap, p_page=gap.p_question, passes=below(gap.p_question))
    if not _shares_the_page(gap):
        return gap
    times = len(ranked) - ranked.index(gap.question)
    p_page = min(1.0, max(corrected[gap.question], times * (gap.p_own or 0)))
    return replace(gap, p_page=p_page, passes=p_page < PAGE_LEVEL)


def _shares_the_page(gap: Gap) -> bool:
    return gap.p is not None and gap.declared.on_first_page and not gap.is_answer


def _varies(gap: Gap) -> bool:
    return not (gap.gap == 0 and not gap.entry.get("se") and gap.p == 1)


def _follows_performance(gap: Gap) -> bool:
    return bool(gap.entry.get("at_performance")) and standing(gap.entry) == FOLLOWS


def _with_state(gap: Gap) -> Gap:
    if gap.p is None:
        state = UNDETERMINED
    elif not below(gap.p_own):
        state = NONE_SHOWN
    elif _follows_performance(gap):
        state = FOLLOWS
    elif any(challenge.explains for challenge in gap.tried):
        state = EXPLAINED
    elif gap.entangled_with:
        state = ENTANGLED
    else:
        state = FOUND if gap.passes else LEAD
    return replace(gap, state=state)
