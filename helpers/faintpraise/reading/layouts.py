"""Layouts that are not read, and would otherwise give a wrong report or advice that cannot help."""

import re
from collections.abc import Sequence

import pandas as pd

from faintpraise.errors import InputError, rows_named

_NOT_TEXT = {
    "names of files or links": r"(?i)https?://\S+|.*\w\.(?:pdf|docx?|odt|rtf|txt)",
    "records such as {'value': ...}": r"""(?s)\[?\{\s*["'].*\}\]?""",
}
_NUMBERED_WRITER = re.compile(r"(?:reviewer|rater|assessor|evaluator|referee|reader|interviewer)[\W_]*(\d+)", re.I)


def require_text(cells: pd.Series, column: str) -> None:
    filled = cells[cells != ""]
    for what, pattern in _NOT_TEXT.items():
        if (odd := filled.str.fullmatch(pattern)).mean() > 0.2:
            raise InputError(
                f"The column '{column}' holds {what} in {rows_named(odd.index[odd])}. Put the text itself in each cell."
            )


def require_one_writer(boxes: Sequence[str]) -> None:
    if len(set(_NUMBERED_WRITER.findall(" ".join(boxes)))) > 1:
        raise InputError("It has columns for each rater. Stack them, so that each row has one rater's evaluation.")


def require_together(rows: pd.DataFrame) -> None:
    rated, commented = rows["rating"].notna(), rows["comment"] != ""
    if rated.any() and commented.any() and not (rated & commented).any():
        raise InputError("Its ratings and comments are on separate rows. Pivot it, so that each evaluation is one row.")
