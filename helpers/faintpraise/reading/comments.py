"""The comments: tidied, and joined from their boxes."""

import re
from collections.abc import Iterable

import pandas as pd

from faintpraise.errors import InputError, rows_named
from faintpraise.masking.repairs import mended
from faintpraise.reading.limits import MAX_COMMENT
from faintpraise.reading.source import Source
from faintpraise.reading.values import by_value, is_bare_number, is_placeholder, refuse, such_that
from faintpraise.text.lines import one_line

_NOT_TEXT = {
    "names of files or links": r"(?i)https?://\S+|.*\w\.(?:pdf|docx?|odt|rtf|txt)",
    "records such as {'value': ...}": r"""(?s)\[?\{\s*["'].*\}\]?""",
}
_NO_ANSWER_CODE = r"'?(?:[-−]\d+|9{2,}|9+8)(?:\.0+)?"
_NUMBERED_WRITER = (
    r"(?i)(?:reviewer|rater|assessor|evaluator|referee|reader|interviewer)[\W_]*(\d+)"
)


def tidied(cells: pd.Series) -> pd.Series:
    """Tidy what was typed into one box of a form.

    Args:
        cells: The box's column, as text.

    Returns:
        Each text mended and on one line, or "" for a placeholder such as "N/A".
    """
    return by_value(cells, lambda cell: "" if is_placeholder(cell) else mended(one_line(cell)))


def join_boxes(boxes: Iterable[str]) -> str:
    """Make one comment from several boxes.

    Args:
        boxes: One row's texts, tidied.

    Returns:
        The texts in order. One that was pasted into two boxes counts once.
    """
    filled = filter(None, boxes)
    return " ".join(dict.fromkeys(filled))


def read_boxes(source: Source) -> pd.Series:
    """Add `comment` and, if it comes from several boxes, `box:NAME` for each.

    Args:
        source: The study so far.

    Returns:
        True for the rows in which a spreadsheet has damaged any box.

    Raises:
        InputError: A box holds something other than comments, or each writer has a box.
    """
    names = source.settings.text
    if len(set(re.findall(_NUMBERED_WRITER, " ".join(names)))) > 1:
        raise InputError(
            "It has columns for each rater. Stack them, so that each row has one rater's "
            "evaluation."
        )

    boxes = pd.DataFrame()
    damaged = False
    for name in names:
        column = source.comments(name)
        _require_comments(source, column.text[source.open & (column.text != "")], name)
        # Only an excluded row can still be too long.
        cells = column.text.mask(column.text.str.len() > MAX_COMMENT, "")
        boxes[f"box:{name}"] = tidied(cells)
        damaged |= column.damaged

    source.rows["comment"] = list(map(join_boxes, boxes.to_numpy()))
    if len(names) > 1:
        source.rows[boxes.columns] = boxes
    return damaged


def _require_comments(source: Source, written: pd.Series, name: str) -> None:
    too_long = written.index[written.str.len() > MAX_COMMENT]
    if len(too_long):
        raise InputError(
            f"The comment in {rows_named(too_long)} is longer than the limit of {MAX_COMMENT:,} "
            "characters. Look for an unclosed quotation mark, or shorten it."
        )

    for what, pattern in _NOT_TEXT.items():
        odd = written.str.fullmatch(pattern)
        if odd.mean() > 0.2:
            refuse(odd, f"The column '{name}' holds {what}", "Put the text itself in each cell.")

    # A number is no comment. One that recurs is a code for no answer, but several are a rating.
    numbers = written[such_that(written, is_bare_number)]
    scores = numbers[~numbers.str.fullmatch(_NO_ANSWER_CODE)]
    if scores.nunique() > 1 and len(scores) > len(written) / 2:
        raise InputError(
            f"The column '{name}' holds numbers, not comments, in {len(scores):,} of its "
            f"{len(written):,} filled cells. Give --text the column of comments. If there is a "
            "row for each question, say which column names them, with --question."
        )
    if len(numbers):
        source.note(
            f"In '{name}', a cell that is only a number counts as an empty comment "
            f"({len(numbers):,} in all)."
        )
