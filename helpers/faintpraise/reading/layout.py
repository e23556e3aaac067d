"""Tell the header and the footers from the rows of data.

    Evaluations, 2024                  a title
    id      Q1       Q2                the header
    Who?    Gender   Overall rating    a further row of the header
    S01     F        4
    Total            4                 a footer

The rows here are never blank, and their cells have no spaces around them.
"""

import re
from itertools import chain, pairwise, zip_longest
from statistics import median_high

from faintpraise.reading.grids import Known, Row
from faintpraise.reading.headers import KINDS_OF_ANSWER
from faintpraise.reading.limits import HEADER_WITHIN
from faintpraise.reading.values import NOT_RATED, NUMBER, SPELLINGS, canonical, header_key

# The keys of the columns that Qualtrics adds to every export.
QUALTRICS = {"responseid", "startdate", "enddate", "recordeddate"}
# Nothing, "-", "[text]" or "(1-5)".
_UNIT = re.compile(r"-?|[(\[][^\d]{1,20}[)\]]|[(\[]\d+ ?(?:-|–|to) ?\d+[)\]]")
_REMARK = r"(?i)```|exported|generated|printed|downloaded|page \d|source:|confidential"


def header_row(rows: list[Row], known: Known) -> int:
    """Find the row with most of the wanted names, or else the first that is as wide as the table.

    Args:
        rows: The table's rows.
        known: Counts the wanted names in a row.

    Returns:
        The header's position among the rows.
    """
    candidates = rows[:HEADER_WITHIN]
    # Above a wide matrix, most of SurveyMonkey's first row is blank.
    for at, pair in enumerate(pairwise(candidates)):
        if _is_surveymonkey(*pair):
            return at

    sample = rows[: 2 * HEADER_WITHIN]
    usual = median_high(map(_filled, sample))
    usual_end = median_high(map(_end, sample))

    def is_wide(row: Row) -> bool:
        """A header may leave a few names blank. A title is shorter, and stops at the left."""
        filled = _filled(row)
        if filled >= usual:
            return True
        reaches_the_end = _end(row) >= usual_end or filled == usual - 1 > 2
        return filled > usual / 2 and reaches_the_end and not any(map(NUMBER.fullmatch, row))

    header = max(candidates, key=lambda row: (known(row), is_wide(row)))
    at = rows.index(header)
    # Columns that were asked for by their questions find the second row of a survey's header.
    if at and _filled(rows[at - 1]) > max(2, _filled(header) / 2) and _survey_rows(sample[at:]):
        return at - 1
    return at


def further_headers(header: Row, rows: list[Row]) -> int:
    """Count the rows under a header that belong to it.

    Args:
        header: The first row of the header.
        rows: Some hundreds of the rows under it.

    Returns:
        How many are a survey tool's, a row of units, or the lower half of merged names.
    """
    of_a_survey = _survey_rows(rows)
    if of_a_survey or len(rows) < 2:
        return of_a_survey

    first, *others = rows
    repeated_names = sum(name == cell != "" for name, cell in zip_longest(header, first))
    if _is_surveymonkey(header, first) or all(map(_UNIT.fullmatch, first)) or repeated_names > 1:
        return 1

    # Under names such as Q1, a row of questions has no number, and nothing that another row has.
    if len(rows) <= 5 or not any(re.fullmatch(r"(?:Q|QID|V)\d+\w*", name) for name in header):
        return 0
    answers = NOT_RATED.union(map(canonical, chain(*others)))
    has_answer = any(canonical(cell) in answers or NUMBER.fullmatch(cell) for cell in first if cell)
    return 0 if has_answer else 1


def is_footer(row: Row, header: Row, ragged: bool) -> bool:
    """Tell a row of totals, or a remark such as "Exported on Monday", from an evaluation.

    Args:
        row: The table's last row.
        header: Its header.
        ragged: Whether it is delimited text. There, a lone cell after separators is a comment.

    Returns:
        Whether the row is no data.
    """
    first, *others = filter(None, row)
    if canonical(first) in SPELLINGS["totals"]:
        return _filled(row) < _filled(header) and all(map(NUMBER.fullmatch, others))
    if others or len(header) <= 2 or (ragged and not row[0]):
        return False
    return bool(re.match(_REMARK, first))


def _filled(row: Row) -> int:
    return len(row) - row.count("")


def _end(row: Row) -> int:
    return max(place for place, cell in enumerate(row) if cell)


def _is_surveymonkey(upper: Row, lower: Row) -> bool:
    """Whether two rows are its header. A form of matrices alone shows it only by the tool's ids."""
    beneath = dict(zip_longest(map(header_key, upper), lower, fillvalue=""))
    if beneath.get("respondentid") == beneath.get("collectorid") == "":
        return True
    return "Open-Ended Response" in set(lower) - set(upper) and _filled(upper) > 1


def _survey_rows(rows: list[Row]) -> int:
    """How many of the first rows are a survey tool's: questions, import ids or kinds of answer."""
    for count, row in enumerate(rows[:2], 1):
        if any(re.match(r"""\{\s*["']ImportId""", cell) for cell in row):
            return count
    if not rows:
        return 0

    first, *others = rows
    qualtrics = QUALTRICS & set(map(header_key, first))
    surveymonkey = KINDS_OF_ANSWER & set(first).difference(*others)
    return 1 if qualtrics or surveymonkey else 0
