"""The comments: their boxes joined, and their language, since masking, the themes and the models assume English."""

import re

import numpy as np
import pandas as pd

from faintpraise.errors import InputError, rows_named
from faintpraise.reading.limits import MAX_COMMENT
from faintpraise.reading.source import Source
from faintpraise.reading.values import by_value, is_bare_number, is_placeholder, refuse, such_that
from faintpraise.small_cells import MIN_PEOPLE
from faintpraise.text.lines import one_line

LESS_MASKED = (
    "In text that is not English, only listed names and contact details are masked. Other names, places and gendered "
    "words stay: give every name that you know with --names or --mask."
)
_NOT_TEXT = {
    "names of files or links": r"(?i)https?://\S+|.*\w\.(?:pdf|docx?|odt|rtf|txt)",
    "records such as {'value': ...}": r"""(?s)\[?\{\s*["'].*\}\]?""",
}
_NO_ANSWER_CODE = re.compile(r"'?(?:[-−]\d+|9{2,}|9+8)(?:\.0+)?")
_NUMBERED_WRITER = re.compile(
    r"(?:reviewer|rater|assessor|evaluator|referee|reader|interviewer)[\W_]*(\d+)", re.I
)
# A comment with one of these is English. They spare most files the identifier, which takes a second to load.
_ENGLISH = re.compile(
    r"\b(?:the|and|with|this|that|very|she|his|they|their|you|should|needs|good)\b"
)
_CLEAR = 15  # In log likelihood. Jargon and lists of adjectives look a little like Latin.


def read_boxes(source: Source) -> pd.Series:
    """Adds `comment`, and returns the rows in which any box is damaged."""
    names, rows = source.settings.text, source.rows
    if len(set(_NUMBERED_WRITER.findall(" ".join(names)))) > 1:
        raise InputError(
            "It has columns for each rater. Stack them, so that each row has one rater's evaluation."
        )
    boxes, damaged = [], pd.Series(False, rows.index)
    for name in names:
        column = source.answers(name)
        long = such_that(column.text, lambda cell: len(cell) > MAX_COMMENT)
        if (long & source.open).any():
            raise InputError(
                f"The comment in {rows_named(long.index[long & source.open])} is longer than the limit of "
                f"{MAX_COMMENT:,} characters. Look for an unclosed quotation mark, or shorten it."
            )
        cells = column.text.mask(long, "")
        written = cells[source.open & (cells != "")]
        for what, pattern in _NOT_TEXT.items():
            if (odd := such_that(written, re.compile(pattern).fullmatch)).mean() > 0.2:
                refuse(
                    odd, f"The column '{name}' holds {what}", "Put the text itself in each cell."
                )
        _account_for_numbers(written, name, source.notes)
        boxes.append(by_value(cells, lambda cell: "" if is_placeholder(cell) else one_line(cell)))
        damaged |= column.damaged
    rows["comment"] = [
        " ".join(dict.fromkeys(filter(None, parts))) for parts in zip(*boxes, strict=True)
    ]
    if len(boxes) > 1:
        rows[[f"box:{name}" for name in names]] = np.column_stack(boxes)
    return damaged


def _account_for_numbers(written: pd.Series, name: str, notes: list[str]) -> None:
    """A number is no comment. One that recurs is a code for no answer, but a column of several is a rating."""
    numbers = written[such_that(written, is_bare_number)]
    scores = numbers[~such_that(numbers, _NO_ANSWER_CODE.fullmatch)]
    if scores.nunique() > 1 and len(scores) > len(written) / 2:
        raise InputError(
            f"The column '{name}' holds numbers, not comments, in {len(scores):,} of its {len(written):,} filled "
            "cells. Give --text the column of comments. If ratings and comments share this one, put each in its own."
        )
    if len(numbers):
        notes.append(
            f"In '{name}', a cell that is only a number counts as an empty comment ({len(numbers):,} in all)."
        )


def keep_english(source: Source) -> bool:
    """Returns whether the study is in English. If it is, comments in other languages are left out."""
    languages = by_value(source.rows["comment"][source.open], _language)
    # Misread comments scatter over many languages, and so few can make no finding.
    foreign = ~languages.isin(["en", ""]) & (languages.map(languages.value_counts()) >= MIN_PEOPLE)
    reason = "Masking, the built-in themes and the default models are made for English"
    if foreign.sum() > (languages == "en").sum():
        source.notes.append(
            f"The comments are not in English. {reason}, so translate them first. {LESS_MASKED}"
        )
        return False
    if foreign.any():
        source.exclude(foreign, "not_english")
        left_out = f"{foreign.sum():,} comments ({foreign.mean():.0%}) are not in English, and their rows were left out"
        source.notes.append(f"{left_out}. {reason}: translate them to use them.")
    return True


def _language(comment: str) -> str:
    """A language's code, or "" where too little tells."""
    text = comment[:1000].lower()
    if _ENGLISH.search(text):
        return "en"
    import py3langid

    from faintpraise.masking.lexicon import tag

    words = re.findall(r"[^\W\d_]{2,}", text)
    if sum(bool(tag(word)) for word in words) >= 0.75 * len(words):
        return "en" if len(words) > 2 else ""
    ranks = py3langid.rank(text)
    best, score = ranks[0]
    return best if best == "en" or score - dict(ranks)["en"] > _CLEAR else ""
