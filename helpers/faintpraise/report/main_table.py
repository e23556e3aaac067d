"""A manuscript's Table 2, of the gaps, and Table 3, of what the challenges made of them."""

from collections.abc import Iterator

import pandas as pd

from faintpraise.display.blocks import Block, Table, Text
from faintpraise.display.phrases import DASH, capital, grouped, number, p_value
from faintpraise.findings import by
from faintpraise.findings.judged import Judged
from faintpraise.gaps import plots, wording
from faintpraise.gaps.gap import NONE_SHOWN, Gap
from faintpraise.gaps.tables import ENDS, gap_table, verdict

_MOST_CHALLENGES = 60
_SIZES = ["mean_group", "mean_reference", "adjusted_group", "adjusted_reference", "sd"]


def reported(judged: Judged) -> list[Gap]:
    """Choose the gaps of Table 2.

    Args:
        judged: The study.

    Returns:
        The main outcomes whatever their result, and every other gap that differs. Of words, only
        those that pass the page's correction.
    """
    gaps = [gap for gap in judged.gaps if gap.reportable]
    followed = by.followed(gaps)
    gaps = [gap for gap in gaps if gap.kind != "words" or (gap.passes and gap.differs)]
    return [gap for gap in gaps if gap.is_main or gap.state != NONE_SHOWN or gap in followed]


def tidy(judged: Judged) -> pd.DataFrame:
    """Table 2's numbers, unrounded and unscaled, with every theme and box.

    Args:
        judged: The study.

    Returns:
        The table of gaps, with each one's crude gap, its means and its standardised gap.
    """
    gaps = [
        gap
        for gap in judged.gaps
        if gap.differs or not (gap.of_writers or gap.by or gap.where or gap.kind == "words")
    ]
    crude = [gap.size.crude.ends if gap.size.crude else [None] * 3 for gap in gaps]
    parts = [
        gap_table(gaps),
        pd.DataFrame(crude, columns=ENDS).add_prefix("crude_"),
        pd.DataFrame([dict(gap.size) for gap in gaps], columns=_SIZES),
        pd.DataFrame([gap.standardised for gap in gaps], columns=ENDS).add_prefix("standardised_"),
    ]
    return pd.concat(parts, axis=1)


def tables(judged: Judged) -> list[Block]:
    """Lay out Table 2.

    Args:
        judged: The study.

    Returns:
        A part for each comparison that could be tested, and a note on them all.
    """
    parts: list[Block] = []
    for pair, gaps in grouped(reported(judged), "pair").items():
        continued = " (continued)" if parts else ""
        sides = [str(pair.group), str(pair.reference)]
        table = Table(
            f"Table 2{continued}. Gaps, {plots.comparisons(gaps)}.",
            ["Outcome", "n", *sides, "Crude gap", "Adjusted gap (95% CI)", "In SD", "p", "Result"],
            list(map(_row, gaps)),
        )
        parts.append(table)
    return [*parts, Text(_note(judged))] if parts else []


def _row(gap: Gap) -> list[str]:
    unit = gap.unit
    where = f", {gap.where}" if gap.where else ""
    return [
        f"{capital(gap.name)}{where} ({unit.name})",
        number(gap.size.rows, 0),
        *map(unit.value, gap.means or (None, None)),
        unit.signed(gap.crude_gap),
        unit.estimate(*gap.ends),
        number(gap.standardised[0], sign="+"),
        p_value(gap.p_question),
        verdict(gap),
    ]


def _note(judged: Judged) -> str:
    said = (
        "n is the comments compared, or the people for a decision. The groups' values are "
        "adjusted, and gaps are the first group minus the second. In SD is the adjusted gap in "
        "standard deviations of the outcome. p is corrected within its family of tests; a gap that "
        "fails the correction across families could be chance. Topics, themes, words, boxes, "
        "pasted comments, writers and places are listed only where they differ. Topics, themes, "
        "words and writers' measures are at equal length."
    )
    if any(gap.by_scores for gap in judged.gaps):
        said += (
            " A measure in percentage points is a share of comments, corrected by the coded sample."
        )
    if judged.results.sample.has_rating:
        said += (
            " A positive mismatch means that comments sound more negative than their ratings. Its "
            "SD is the ratings'."
        )
    return said


def sensitivity(judged: Judged) -> Table:
    """Lay out Table 3.

    Args:
        judged: The study.

    Returns:
        The strongest challenges of the mismatch and of each finding, as many as there is room for.
    """
    challenged = [gap for gap in reported(judged) if gap.tried or gap.entangled_with]
    gaps = [gap for gap in challenged if gap.is_answer or gap.passes]
    most = max(2, _MOST_CHALLENGES // max(len(gaps), 1))
    rows = []
    for gap, label in wording.labels(gaps).items():
        as_reported = [f"{capital(label)} ({gap.unit.name})", gap.unit.estimate(*gap.ends)]
        for cells in _challenges(gap, most):
            rows.append(as_reported + cells)
            as_reported = ["", ""]

    caption = (
        "Table 3. Sensitivity of the mismatch and of each finding, with one change at a time and "
        "95% intervals."
    )
    if any(len(gap.tried) > most for gap in gaps):
        caption += (
            " Only the strongest challenges are listed: robustness.csv has every column that was "
            "tried."
        )
    header = ["Outcome", "Adjusted gap", "Estimated again", "Gap then", "Result"]
    return Table(caption, header, rows)


def _challenges(gap: Gap, most: int) -> Iterator[list[str]]:
    for challenge in gap.entangled_with:
        yield [capital(challenge.how), DASH, "Entangled with the group"]
    for challenge in gap.tried[:most]:
        if not gap.differs:
            result = "No gap was shown"
        elif challenge.takes_most:
            result = "Explains it"
        else:
            result = "Over half is left"
        yield [capital(challenge.how), gap.unit.estimate(*challenge.ends), result]
    if gap.at_performance:
        after = gap.unit.estimate(*gap.at_performance.ends)
        yield ["At the same performance", after, "Holds" if gap.differs else "Not clear"]
