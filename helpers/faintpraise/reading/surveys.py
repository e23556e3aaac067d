"""What Qualtrics and REDCap add to an export."""

import re
from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from faintpraise.reading.layout import QUALTRICS
from faintpraise.reading.table import Table
from faintpraise.reading.values import (
    NUMBER,
    REDCAP_CODES,
    SPELLINGS,
    UNKNOWN,
    canonical,
    header_key,
    such_that,
)

# The bits of Qualtrics' status for a preview, a test and spam.
_NOT_A_RESPONSE = 1 | 2 | 8
# REDCap's missing codes that can be real labels: MSK is a rotation too, and NP a profession.
_USUAL_CODES = {"MSK", "NAV", "INV", "NP"}
_UNMISTAKABLE_CODES = {"NASK", "ASKU", "NAVU"}
_CLOSED_ANSWER = re.compile(
    rf"{NUMBER.pattern}|[fmwxyn]|(?:fe)?male|(?:wo)?m[ae]n|non ?binary|nb|other|yes|no|true|false"
)
_REDCAP_HEADING = re.compile(
    r"redcap_\w+|\w+_complete|Complete\?|Repeat Instrument|record_id|Record ID"
)


def previews(table: Table) -> pd.Series:
    """Find the rows that Qualtrics marks as a preview, a test or spam.

    Args:
        table: Any table. In another program's, a Status of "Test" or 1 means nothing.

    Returns:
        True for each such row.
    """
    qualtrics = _is_qualtrics(table)
    is_preview = _is_preview if qualtrics else re.compile("(?i)survey (preview|test)").search

    marked = pd.Series(False, table.cells.index)
    for place, titles in enumerate(table.titles()):
        if {"status", "responsetype"} & set(map(header_key, titles)):
            marked = such_that(table.cells[place], is_preview)
            break
    if qualtrics and table.has("DistributionChannel"):
        marked |= table.codes("DistributionChannel").str.fullmatch("(?i)preview|test")
    return marked


def _is_preview(status: str) -> object:
    """Qualtrics exports a status as a number or in words."""
    if re.fullmatch(r"\d{1,3}(?:\.0+)?", status):
        return int(float(status)) & _NOT_A_RESPONSE
    return re.search("(?i)preview|test|spam", status)


def _is_qualtrics(table: Table) -> bool:
    """Other tables have a start date or a response id too, so it takes two of Qualtrics' titles."""
    titles = {*table.names, *table.questions}
    keys = set(map(header_key, titles))
    own = keys & {"responsetype", "distributionchannel", "recordeddate"}
    as_spelt = titles & {"ResponseId", "ResponseID"}
    return bool(own or as_spelt) and len(own | keys & QUALTRICS) > 1


def redcap_forms(table: Table) -> list[pd.Series]:
    """Find the columns that say which event and which repeated form a REDCap row is.

    Args:
        table: Any table.

    Returns:
        Those of the two that it has.
    """
    keys = [header_key(name).removeprefix("redcap") for name in table.names]
    return [
        table.cells[keys.index(key)] for key in ("eventname", "repeatinstrument") if key in keys
    ]


def redcap_codes(table: Table, name: str, *, of_ids: bool = False) -> list[str]:
    """Find REDCap's bare codes for missing, such as MSK, which could also be labels or initials.

    They are codes among numbers, sexes, or yes and no, where no label would stand. Among other
    labels, it takes a REDCap export or a second code.

    Args:
        table: Any table.
        name: The column.
        of_ids: It holds ids or names. Then they are codes only if every id has a digit.

    Returns:
        The column's values that mean missing.
    """
    values = set(table.column(name))
    known = {value for value in values if canonical(value) not in UNKNOWN}
    codes = known.intersection(REDCAP_CODES)
    others = set(map(canonical, known - codes))
    if of_ids:
        return sorted(codes) if all(re.search(r"\d", value) for value in others) else []
    if others and all(map(_CLOSED_ANSWER.fullmatch, others)):
        return sorted(codes)

    usual = codes & _USUAL_CODES
    if others.intersection(SPELLINGS["professions"]):
        usual.discard("NP")
    is_redcap = any(map(_REDCAP_HEADING.fullmatch, table.names))
    return sorted(usual) if is_redcap or len(usual) > 1 or values & _UNMISTAKABLE_CODES else []


def spread(table: Table, name: str, subject: Sequence[str]) -> Table:
    """Copy a REDCap field, which is stored on its own form's row, to the record's other forms.

    A blank on the field's own form is an unanswered question, and stays blank.

    Args:
        table: Any table.
        name: The field's column.
        subject: The columns of people's ids, if there are any.

    Returns:
        A table with that one column filled in. Any other program's table comes back as it is.

    Raises:
        InputError: There is no such column.
    """
    cells = table.codes(name)
    forms = redcap_forms(table)
    if not forms:
        return table

    record = _record_ids(table, subject)
    given = cells.where(cells != "")
    on_other_forms = given.groupby(forms).transform("count") == 0
    # The same event's value comes first, and then the whole record's. It must be the only one.
    for scope in ([record, forms[0]], record):
        values = given.groupby(scope)
        is_filled = on_other_forms & (cells == "") & (values.transform("nunique") == 1)
        cells = cells.mask(is_filled, values.transform("first"))
    return replace(table, cells=cells.to_frame())


def _record_ids(table: Table, subject: Sequence[str]) -> pd.Series:
    """A record's id is never blank. REDCap puts it in the first column, whatever its name."""
    for name in ("record_id", *subject[:1]):
        if table.has(name) and all(table.codes(name)):
            return table.codes(name)
    return table.codes(next(filter(None, table.names)))
