"""The comments: tidied, joined from their boxes, and checked for their language."""

import re
from collections.abc import Iterable

import pandas as pd

from faintpraise.errors import InputError, rows_named
from faintpraise.masking.repairs import mended
from faintpraise.reading.limits import MAX_COMMENT
from faintpraise.reading.source import Source
from faintpraise.reading.values import by_value, is_bare_number, is_placeholder, refuse, such_that
from faintpraise.small_cells import MIN_PEOPLE
from faintpraise.text.lines import one_line

LESS_MASKED = (
    "In text that is not English, only listed names and contact details are masked. Other names, "
    "places and gendered words stay: give every name that you know with --names or --mask."
)
_NOT_TEXT = {
    "names of files or links": r"(?i)https?://\S+|.*\w\.(?:pdf|docx?|odt|rtf|txt)",
    "records such as {'value': ...}": r"""(?s)\[?\{\s*["'].*\}\]?""",
}
_NO_ANSWER_CODE = r"'?(?:[-−]\d+|9{2,}|9+8)(?:\.0+)?"
_NUMBERED_WRITER = (
    r"(?i)(?:reviewer|rater|assessor|evaluator|referee|reader|interviewer)[\W_]*(\d+)"
)
# A comment with one of these words is English. They spare most files the identifier, which takes
# a second to load.
_ENGLISH = r"\b(?:the|and|with|this|that|very|she|his|they|their|you|should|needs|good)\b"
# How far another language must lead, in log likelihood. Jargon and lists of adjectives look a
# little like Latin.
_CLEAR_LEAD = 15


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


def keep_english(source: Source) -> bool:
    """In an English study, leave out the comments that are in other languages.

    Args:
        source: The study so far.

    Returns:
        Whether the study is in English, as masking, the themes and the models assume.
    """
    languages = by_value(source.rows["comment"][source.open], _language)
    # Misread comments scatter over many languages, and so few can make no finding.
    is_common = languages.map(languages.value_counts()) >= MIN_PEOPLE
    foreign = is_common & ~languages.isin(["en", ""])

    reason = "Masking, the built-in themes and the default models are made for English"
    if foreign.sum() > (languages == "en").sum():
        source.note(
            f"The comments are not in English. {reason}, so translate them first. {LESS_MASKED}"
        )
        return False
    if foreign.any():
        source.exclude(foreign, "not_english")
        source.note(
            f"{foreign.sum():,} comments ({foreign.mean():.0%}) are not in English, and their "
            f"rows were left out. {reason}: translate them to use them."
        )
    return True


def _language(comment: str) -> str:
    """A language's code, or "" where too little tells."""
    text = comment[:1000].lower()
    if re.search(_ENGLISH, text):
        return "en"

    import py3langid

    from faintpraise.masking.lexicon import tag

    words = re.findall(r"[^\W\d_]{2,}", text)
    english_words = list(filter(tag, words))
    if len(english_words) >= 0.75 * len(words):
        return "en" if len(words) > 2 else ""

    ranks = py3langid.rank(text)
    best, score = ranks[0]
    return best if best == "en" or score - dict(ranks)["en"] > _CLEAR_LEAD else ""
