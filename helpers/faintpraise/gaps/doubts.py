"""What we cannot know does not become a finding.

A gap that would be found is `unconfirmed` while it rests on an assumption that nothing has checked.
Each doubt names the one step that would settle it. An outcome can declare one of its own, as the
measures do. Those here come from the study's design.
"""

import math

from scipy import special

from faintpraise.gaps.gap import Gap
from faintpraise.gaps.outcome import Doubt
from faintpraise.results import Results
from faintpraise.results.estimates import Check
from faintpraise.stats.answer import ALPHA

# Without ids, a gap must hold with every variance this many times as large. That is what seven or
# so comments about each person do to the variance of a gap in ratings.
ALLOWANCE = 3

PEOPLE_MAY_RECUR = Doubt(
    cause="no ids for people",
    reason="a few people with many comments each could cause that",
    step="Export an id for each person evaluated. If each has one row, run again with "
    "--one-per-person.",
)
WRITERS_MAY_RECUR = Doubt(
    cause="no ids for writers",
    reason="the style of a few busy writers could cause that",
    step="Export an id for each writer, and run again.",
)
NOT_ADJUSTED = Doubt(
    cause="not adjusted",
    reason="nothing was held equal in that comparison",
    step="Run the study again.",
)
UNEVEN_SKIPS = Doubt(
    cause="uneven coding",
    reason="the coders skipped one group's comments more often",
    step="Have the skipped comments coded.",
)
PLACEBO_FAILED = Doubt(
    cause="random groups differ too",
    reason="groups drawn at random show a mismatch too often in these data",
    step="Look for people or writers who hold many of the rows, and run again without them.",
)


def doubt_of(gap: Gap, results: Results, *, survives_allowance: bool) -> Doubt | None:
    """What keeps a gap from being a finding.

    Args:
        gap: The gap, whatever its p.
        results: Those that hold it.
        survives_allowance: Whether it would still pass with the `ALLOWANCE` for unknown people.

    Returns:
        The first doubt that applies, or None.
    """
    if gap.is_crude:
        return NOT_ADJUSTED
    own = gap.declared.doubt(results, gap.outcome) if gap.declared.doubt else None
    if own:
        return own
    skipped = [check.measure for check in results.audit.code_agreement if check.uneven_skips]
    if gap.by_scores and gap.outcome in skipped:
        return UNEVEN_SKIPS
    if (gap.of_writers or gap.assessor_group) and not results.sample.assessors:
        return WRITERS_MAY_RECUR
    if results.sample.people_may_recur and not survives_allowance:
        return PEOPLE_MAY_RECUR
    if gap.is_answer and any(check.pair == gap.pair for check in failed_placebos(results)):
        return PLACEBO_FAILED
    return None


def with_allowance(gap: Gap) -> float:
    """Allow for people who recur unseen.

    Args:
        gap: One that was tested.

    Returns:
        The p that it would have if its variance were `ALLOWANCE` times as large.
    """
    assert gap.p is not None
    # A test of levels has been multiplied by its number of comparisons, so that is undone first.
    comparisons = len(gap.levels) if len(gap.levels) > 2 else 1
    errors_from_zero = -special.ndtri(gap.p / comparisons / 2)
    return min(1.0, comparisons * 2 * special.ndtr(-errors_from_zero / math.sqrt(ALLOWANCE)))


def failed_placebos(results: Results) -> list[Check]:
    """Find where the test of the mismatch is unsound on this study's own rows.

    Args:
        results: With or without `audit.checks`.

    Returns:
        The checks in which random groups gave a mismatch more often than chance would.
    """
    tried = [check for check in results.audit.checks if check.placebo_rate is not None]
    failed = []
    for check in tried:
        false_alarms = round((check.placebo_rate or 0) * check.trials)
        chance_of_so_many = special.bdtrc(false_alarms - 1, check.trials, ALPHA)
        if chance_of_so_many < 0.01 / len(tried):
            failed.append(check)
    return failed
