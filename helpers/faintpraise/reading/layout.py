"""Tell the header and the footers from the rows of data.

    Evaluations, 2024                  a title
    id      Q1       Q2                the header
    Who?    Gender   Overall rating    a further row of the header
    S01     F        4
    Total            4                 a footer

The rows here are never blank, and their cells have no spaces around them.
"""

import re
from bisect import bisect_left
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
# "Total evaluations: 480", or "480 records".
_COUNT = r"(?i)(?:total|count|number)\b[^.]{0,30}\d|\d[\d,]* (?:rows|records|results|evaluations)"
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

    # Where several rows have one wanted name each, those are questions, with a row for each.
    are_questions = len({tuple(row) for row in candidates if known(row) == 1}) > 2

    def rank(row: Row) -> tuple[int, bool]:
        names = known(row)
        return 0 if names == 1 and are_questions else names, is_wide(row)

    header = max(candidates, key=rank)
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
    # "Total", or "Total: 480 evaluations".
    if canonical(re.sub(r"[:=]?\s*\d[\d,.]*(?: \w+)?$", "", first)) in SPELLINGS["totals"] or (
        not others and re.fullmatch(_COUNT, first)
    ):
        return _filled(row) < _filled(header) and all(map(NUMBER.fullmatch, others))
    if others or len(header) <= 2 or (ragged and not row[0]):
        return False
    return bool(re.match(_REMARK, first))


def second_table(rows: dict[int, Row], top: int) -> int | None:
    """Look for another table under the first, as when each question has a table of its own.

    A report that repeats its title and header on every page is still one table.

    Args:
        rows: The rows that are not blank, by their numbers.
        top: The header's number.

    Returns:
        The number of the second table's first row, if there is one.
    """
    header = list(filter(None, rows[top]))
    titles = {_without_numbers(rows[number]) for number in rows if number < top}
    after_a_blank = [number for above, number in pairwise(rows) if above + 1 < number > top]
    numbers = list(rows)
    if len(after_a_blank) > len(rows) / 5:  # Some programs leave a blank line after every row.
        return None

    for start in after_a_blank:
        at = bisect_left(numbers, start)
        block = [rows[number] for number in numbers[at : at + 4]]
        first, *below = [list(filter(None, row)) for row in block]
        is_other_header = first != header and 2 * len(set(first) & set(header)) > len(first) > 2
        is_wider = len(below) == 3 and all(len(row) > len(rows[top]) + 1 for row in below)
        is_new_title = titles and _without_numbers(block[0]) not in titles and len(first) <= 2
        has_own_title = is_new_title and below[:1] == [header] and not re.match(_REMARK, first[0])
        if is_other_header or is_wider or has_own_title:
            return start
    return None


def _without_numbers(row: Row) -> str:
    return re.sub(r"\d", "", "".join(row))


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
