"""What Qualtrics, SurveyMonkey and REDCap add to an export."""

import re
from dataclasses import replace

import pandas as pd

from faintpraise.reading.table import QUALTRICS, Table
from faintpraise.reading.values import (
    NUMBER,
    REDCAP_CODES,
    UNKNOWN,
    canonical,
    header_key,
    such_that,
)

_NOT_A_RESPONSE = 1 | 2 | 8  # The bits of Qualtrics' status for a preview, a test and spam.
# REDCap's missing codes that can be real labels: MSK is a rotation too, and NP a nurse practitioner.
_USUAL_CODES = {"MSK", "NAV", "INV", "NP"}
_UNMISTAKABLE_CODES = {"NASK", "ASKU", "NAVU"}
_PROFESSIONS = {"md", "do", "pa", "rn", "physician", "nurse", "attending", "resident"}
_CLOSED_ANSWERS = re.compile(
    r"[fmwxyn]|(?:fe)?male|(?:wo)?m[ae]n|non ?binary|nb|other|yes|no|true|false"
)
_REDCAP_HEADING = re.compile(
    r"redcap_\w+|\w+_complete|Complete\?|Repeat Instrument|record_id|Record ID"
)


def previews(table: Table) -> pd.Series:
    """The rows that Qualtrics marks as a preview, a test or spam. Another table's Status column means nothing."""
    qualtrics = _is_qualtrics(table)

    def is_preview(status: str) -> bool:
        if qualtrics and re.fullmatch(r"\d{1,3}(?:\.0+)?", status):
            return bool(int(float(status)) & _NOT_A_RESPONSE)
        return bool(
            re.search(
                "preview|test|spam" if qualtrics else "survey (?:preview|test)",
                status,
                re.IGNORECASE,
            )
        )

    statuses = [
        at
        for at, pair in enumerate(table.titles())
        if {"status", "responsetype"} & set(map(header_key, pair))
    ]
    marked = (
        such_that(table.cells[statuses[0]], is_preview)
        if statuses
        else pd.Series(False, table.cells.index)
    )
    if qualtrics and table.has("DistributionChannel"):
        marked |= table.codes("DistributionChannel").str.casefold().isin(["preview", "test"])
    return marked


def _is_qualtrics(table: Table) -> bool:
    """Other tables have a status, a start date or a response id too, so it takes two of Qualtrics' own titles."""
    keys = set(map(header_key, [*table.names, *table.questions]))
    as_spelt = {"ResponseId", "ResponseID"} & {*table.names, *table.questions}
    own = keys & {"responsetype", "distributionchannel", "recordeddate"}
    return bool(own or as_spelt) and len(own | keys & QUALTRICS) > 1


def redcap_forms(table: Table) -> list[pd.Series]:
    """The columns that say which event and repeated form a REDCap row is. Other tables have none."""
    keys = [header_key(name).removeprefix("redcap") for name in table.names]
    return [
        table.cells[keys.index(key)] for key in ("eventname", "repeatinstrument") if key in keys
    ]


def redcap_codes(table: Table, name: str, *, of_ids: bool = False) -> list[str]:
    """The cells of a column that are REDCap's bare codes for missing, though they could be labels or initials.

    They are so among numbers, sexes, or yes and no, where no label would stand. Among other labels, it takes a
    REDCap export or a second code.
    """
    values = set(table.column(name).unique())
    known = {value for value in values if canonical(value) not in UNKNOWN}
    codes = known & REDCAP_CODES.keys()
    if not codes:
        return []
    others = set(map(canonical, known - codes))
    if of_ids:
        return sorted(codes) if all(re.search(r"\d", value) for value in others) else []
    if others and all(
        NUMBER.fullmatch(value) or _CLOSED_ANSWERS.fullmatch(value) for value in others
    ):
        return sorted(codes)
    usual = codes & _USUAL_CODES
    if others & _PROFESSIONS:
        usual.discard("NP")
    is_redcap = any(map(_REDCAP_HEADING.fullmatch, table.names))
    return sorted(usual) if is_redcap or len(usual) > 1 or values & _UNMISTAKABLE_CODES else []


def spread(table: Table, name: str, subject: str | None) -> Table:
    """REDCap stores a field on the row of its own form alone. In this table, the record's other forms have it too.

    A blank on the field's own form is an unanswered question, and stays blank.
    """
    cells, forms = table.codes(name), redcap_forms(table)
    if not forms:
        return table
    # REDCap's first column is the record's id, whatever its name, and is never blank.
    id_columns = [
        table.codes(heading) for heading in ("record_id", subject) if heading and table.has(heading)
    ]
    record = next(
        (ids for ids in id_columns if (ids != "").all()),
        table.codes(next(filter(None, table.names))),
    )
    given, form = cells.where(cells != ""), cells.groupby(forms).ngroup()
    elsewhere = ~form.isin(form[given.notna()])
    for scope in ([record, forms[0]], [record]):
        only_value = (
            given.groupby(scope)
            .transform("first")
            .where(given.groupby(scope).transform("nunique") == 1)
        )
        cells = cells.mask(elsewhere & (cells == "") & only_value.notna(), only_value)
    return replace(table, cells=cells.to_frame())
