"""What Qualtrics, SurveyMonkey and REDCap add to an export."""

import re

import pandas as pd

from faintpraise.reading.table import QUALTRICS, Table
from faintpraise.reading.values import by_value, header_key

_NOT_A_RESPONSE = 1 | 2 | 8  # The bits of Qualtrics' status for a preview, a test and spam.


def previews(table: Table) -> pd.Series:
    """The rows that Qualtrics marks as a preview, a test or spam. Another table's Status column means nothing."""
    titles = [set(map(header_key, pair)) for pair in table.titles()]
    qualtrics = _is_qualtrics(table)

    def is_preview(status: str) -> bool:
        if qualtrics and re.fullmatch(r"\d{1,3}(?:\.0+)?", status):
            return bool(int(float(status)) & _NOT_A_RESPONSE)
        return bool(re.search("preview|test|spam" if qualtrics else "survey (?:preview|test)", status, re.IGNORECASE))

    found = pd.Series(False, table.cells.index)
    for place, keys in enumerate(titles):
        if keys & {"status", "responsetype"}:
            found |= by_value(table.cells[place], is_preview)
            break
    if qualtrics and (channel := table.find("DistributionChannel")) is not None:
        found |= table.cells[channel].str.casefold().isin(["preview", "test"])
    return found


def _is_qualtrics(table: Table) -> bool:
    """Other tables have a status, a start date or a response id too, so it takes two of Qualtrics' own titles."""
    keys = set(map(header_key, [*table.names, *table.questions]))
    as_spelt = {"ResponseId", "ResponseID"} & {*table.names, *table.questions}
    own = keys & {"responsetype", "distributionchannel", "recordeddate"}
    return bool(own or as_spelt) and len(own | keys & QUALTRICS) > 1


def _redcap_forms(table: Table) -> list[pd.Series]:
    """The columns that say which event and repeated form a REDCap row is. Other tables have none."""
    keys = [header_key(name).removeprefix("redcap") for name in table.names]
    return [table.cells[keys.index(key)] for key in ("eventname", "repeatinstrument") if key in keys]


class Records:
    """The rows of a REDCap export by form, by record and event, and by record."""

    def __init__(self, table: Table, subject: str | None) -> None:
        record, forms = _record_ids(table, subject), _redcap_forms(table)
        self.form, *self.scopes = (record.groupby(keys).ngroup() for keys in (forms, [record, forms[0]], [record]))

    def spread(self, cells: pd.Series) -> pd.Series:
        """REDCap stores a field on the row of its own form alone. Give it to the record's other forms too.

        A blank on the field's own form is an unanswered question, and stays blank.
        """
        given = cells[cells != ""]
        on_another_form = ~self.form.isin(self.form[given.index])
        for scope in self.scopes:
            if on_another_form.any():
                values = pd.DataFrame({"scope": scope[given.index], "value": given}).drop_duplicates()
                only_value = scope.map(values.drop_duplicates("scope", keep=False).set_index("scope")["value"])
                cells = cells.mask(on_another_form & only_value.notna(), only_value)
                on_another_form &= only_value.isna()
        return cells


def redcap_records(table: Table, subject: str | None) -> Records | None:
    return Records(table, subject) if _redcap_forms(table) else None


def _record_ids(table: Table, subject: str | None) -> pd.Series:
    """REDCap's first column is the record's id, whatever its name, and is never blank."""
    first = next(name for name in table.names if name)
    for name in ("record_id", subject):
        if name and table.find(name) is not None and (table.codes(name) != "").all():
            return table.codes(name)
    return table.codes(first)
