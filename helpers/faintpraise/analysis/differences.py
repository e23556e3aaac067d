"""Which gaps in topics, tones, measures, themes and words are one and the same difference?"""

from collections.abc import Sequence

import pandas as pd

from faintpraise.dataset import Dataset
from faintpraise.display.phrases import grouped
from faintpraise.gaps.gap import Gap
from faintpraise.gaps.scopes import behind
from faintpraise.stats.outcomes import holding_equal
from faintpraise.stats.same_difference import gather
from faintpraise.topics.names import topic_and_tone


def numbered(data: Dataset, gaps: Sequence[Gap]) -> dict[Gap, int]:
    """Number the differences in what is said of each group.

    Args:
        data: The rows that the gaps came from.
        gaps: All of a study's.

    Returns:
        For each such gap that differs, a number that it shares with those that show the same.
    """
    differing = [gap for gap in gaps if gap.is_of_content and gap.differs and gap.reportable]
    # The scores stand in for a corrected gap below, which they cannot do unless they show it.
    differing = [gap for gap in differing if (gap.by_scores or gap).differs]
    differing.sort(key=lambda gap: (gap.kind == "words", gap.p_for_order))
    held = ["rating", "length"] if data.has_rating else ["length"]

    numbers = {}
    for pair, compared in grouped(differing, "pair").items():
        values = {}
        for gap in compared:
            # Corrected values say nothing of a single comment.
            found = behind(gap.by_scores or gap, data)
            if found and len(found[1]) == len(data.table):
                values[gap] = found[1]
        if not values:
            continue

        design = holding_equal(pair.design(data.table, data.columns), held)
        outcomes = pd.DataFrame(dict(enumerate(values.values())), design.rows.index, dtype=float)
        firsts = gather(design, outcomes.to_numpy(), list(map(_subject, values)))
        known = list(values)
        for gap, first in zip(known, firsts, strict=True):
            numbers[gap] = differing.index(known[first]) + 1
    return numbers


def _subject(gap: Gap) -> object:
    """A topic and its tones are about one thing."""
    return topic_and_tone(gap.outcome)[0] if gap.kind == "topics" else gap
