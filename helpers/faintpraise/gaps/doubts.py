"""What we cannot know does not become a finding.

A gap that would be found is `unconfirmed` while it rests on an assumption that nothing has checked.
Each doubt names the one step that would settle it. An outcome can declare one of its own, as the
measures do. Those here come from the study's design.
"""

import math

from scipy import special

from faintpraise.gaps.gap import Gap
from faintpraise.gaps.outcome import Doubt, Results
from faintpraise.stats.answer import ALPHA

# Without ids, a gap must hold with every variance this many times as large. That is what seven or
# so comments about each person do to the variance of a gap in ratings.
ALLOWANCE = 3

PEOPLE_MAY_RECUR = Doubt(
    cause="no ids for people",
    reason="a few people with many comments each could cause that",
    step="Export an id for each person evaluated. If each has one row, run again with --one-per-person.",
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
    """The first thing that keeps a gap from being a finding, if anything does."""
    sample = results.get("sample", {})
    if gap.is_crude:
        return NOT_ADJUSTED
    own = gap.declared.doubt(results, gap.outcome)
    if own:
        return own
    if gap.by_scores and _skipped_unevenly(gap, results):
        return UNEVEN_SKIPS
    compares_writers = gap.of_writers or gap.entry.get("assessor_group")
    if compares_writers and not sample.get("assessors"):
        return WRITERS_MAY_RECUR
    if people_may_recur(results) and not survives_allowance:
        return PEOPLE_MAY_RECUR
    if gap.is_answer and _failed_its_placebo(gap, results):
        return PLACEBO_FAILED
    return None


def people_may_recur(results: Results) -> bool:
    """Whether the study has no ids for those evaluated, and nobody has said that each has one row."""
    sample = results.get("sample", {})
    return not (sample.get("subjects") or sample.get("one_per_person"))


def with_allowance(gap: Gap) -> float:
    """The p that a gap would have if its variance were `ALLOWANCE` times as large.

    A test of levels has been multiplied by its number of comparisons, so that is undone first.
    """
    assert gap.p is not None
    levels = len(gap.entry.get("levels", ()))
    comparisons = levels if levels > 2 else 1
    errors_from_zero = -special.ndtri(gap.p / comparisons / 2)
    return min(1.0, comparisons * 2 * special.ndtr(-errors_from_zero / math.sqrt(ALLOWANCE)))


def failed_placebos(results: Results) -> list[Results]:
    """The comparisons in which random groups gave a mismatch more often than chance would."""
    checks = results.get("audit", {}).get("checks", ())
    tried = [check for check in checks if check["placebo_rate"] is not None]
    failed = []
    for check in tried:
        false_alarms = round(check["placebo_rate"] * check["trials"])
        if false_alarms and special.bdtrc(false_alarms - 1, check["trials"], ALPHA) < 0.01 / len(
            tried
        ):
            failed.append(check)
    return failed


def _skipped_unevenly(gap: Gap, results: Results) -> bool:
    checks = results["audit"].get("code_agreement", ())
    return any(check["measure"] == gap.outcome and check.get("uneven_skips") for check in checks)


def _failed_its_placebo(gap: Gap, results: Results) -> bool:
    failed = [(check["column"], check["group"]) for check in failed_placebos(results)]
    return (gap.pair.column, gap.pair.group) in failed
