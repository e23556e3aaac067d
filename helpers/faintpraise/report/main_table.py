"""A manuscript's Table 2, of the gaps, and Table 3, of what the challenges made of them."""

import pandas as pd

from faintpraise.analysis import by
from faintpraise.display.blocks import Table, Text
from faintpraise.display.phrases import DASH, capital, has_rating
from faintpraise.gaps import catalogue, plots, wording
from faintpraise.gaps import tables as gap_tables
from faintpraise.gaps.gap import NONE_SHOWN, Gap
from faintpraise.gaps.outcome import Results
from faintpraise.report import selection

_MOST_ROWS = 60


def reported(results: Results) -> list[Gap]:
    """The main outcomes whatever their result, and every other gap that differs. Of words, only those of page one."""
    gaps = [gap for gap in catalogue.gaps_in(results) if gap.reportable]
    named = [*selection.leads(gaps), *by.followed(gaps)]
    gaps = [gap for gap in gaps if gap.kind != "words" or (gap.passes and gap.differs)]
    return [gap for gap in gaps if gap.is_main or gap.state != NONE_SHOWN or gap in named]


def tidy(results: Results) -> pd.DataFrame:
    """Table 2's numbers, unrounded and unscaled, with every theme and box."""
    gaps = catalogue.gaps_in(results)
    kept = [
        gap
        for gap in gaps
        if gap.differs or not (gap.of_writers or gap.kind in ("words", "by") or gap.where)
    ]
    return gap_tables.tidy(kept, gap_tables.MAIN)


def tables(results: Results) -> list[Table | Text]:
    """One part for each comparison that could be tested, and a note on them all."""
    by_pair: dict[object, list[Gap]] = {}
    for gap in reported(results):
        by_pair.setdefault(gap.pair, []).append(gap)
    parts: list[Table | Text] = []
    for some in by_pair.values():
        caption = f"Table 2{' (continued)' if parts else ''}. Gaps, {plots.comparisons(some)}."
        parts.append(gap_tables.table(some, caption))
    return [*parts, Text(_note(results))] if parts else []


def _note(results: Results) -> str:
    said = [
        "n is the comments compared, or the people for a decision. "
        "The groups' values are adjusted, and gaps are the first group minus the second. "
        "In SD is the adjusted gap in standard deviations of the outcome. p is corrected within its family of tests; "
        "a gap that fails the correction across families could be chance. Themes, words, boxes, pasted comments, "
        "writers and places are listed only where they differ. Themes, words and writers' measures are at equal length."
    ]
    if any(entry.get("corrected") for entry in results["audit"].get("measures", ())):
        said.append(
            "A measure in percentage points is a share of comments, corrected by the coded sample."
        )
    if has_rating(results):
        said.append(
            "A positive mismatch means that comments sound more negative than their ratings."
        )
        said.append("Its SD is the ratings'.")
    return " ".join(said)


def sensitivity(results: Results) -> Table:
    """Each gap's strongest challenges, as many as there is room for."""
    gaps = [
        gap
        for gap in reported(results)
        if (gap.tried or gap.entangled_with) and (gap.is_answer or gap.passes)
    ]
    most, rows = max(2, _MOST_ROWS // max(len(gaps), 1)), []
    for gap, label in zip(gaps, wording.labels(gaps), strict=True):
        first = [f"{capital(label)} ({gap.unit.name})", gap.unit.estimate(*gap.ends)]
        for place, cells in enumerate(_challenges(gap, most)):
            rows.append([*(["", ""] if place else first), *cells])
    caption = "Table 3. Sensitivity of the mismatch and of each finding, with one change at a time and 95% intervals."
    if any(len(gap.tried) > most for gap in gaps):
        caption += " Only the strongest challenges are listed: robustness.csv has every column that was tried."
    return Table(
        caption, ["Outcome", "Adjusted gap", "Estimated again", "Gap then", "Result"], rows
    )


def _challenges(gap: Gap, most: int) -> list[list[str]]:
    rows = [
        [capital(challenge.how), DASH, "Entangled with the group"]
        for challenge in gap.entangled_with
    ]
    for challenge in gap.tried[:most]:
        result = "Explains it" if challenge.explains else "Over half is left"
        after = gap.unit.estimate(challenge.gap, challenge.low, challenge.high)
        rows.append([capital(challenge.how), after, result if gap.differs else "No gap was shown"])
    if second := gap.entry.get("at_performance"):
        after = gap.unit.estimate(second["gap"], second["low"], second["high"])
        rows.append(["At the same performance", after, "Holds" if gap.differs else "Not clear"])
    return rows
