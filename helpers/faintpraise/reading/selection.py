"""The first step: choose rows by --where, and note each option that may not do what was meant."""

import re

import pandas as pd

from faintpraise.reading import by, personal, surveys
from faintpraise.reading.cells import matching_codes
from faintpraise.reading.dates import YEAR, is_date, looks_like_dates
from faintpraise.reading.levels import matches
from faintpraise.reading.source import Source, with_roles
from faintpraise.reading.values import NUMBER, header_key
from faintpraise.reading.where import Condition, conditions, selected

_SIGNS = {
    "!=": "is not {}",
    ">=": "is at least {}",
    ">": "is above {}",
    "<": "is below {}",
    "<=": "is at most {}",
}
_OF_DATES = {
    "!=": "is not {}",
    ">=": "is {} or later",
    ">": "is after {}",
    "<": "is before {}",
    "<=": "is up to {}",
}


def choose_rows(source: Source) -> None:
    settings = source.settings
    if settings.where:
        source.exclude(~selected(settings.where, source.cells, settings), "not_selected")
    source.exclude(surveys.previews(source.table), "survey_preview")
    for name, tests in conditions(settings.where).items():
        _note_conditions(source, name, tests)
    for name, recode in source.recodes.items():
        for old in recode:
            if not matches(pd.concat([source.cells(name), source.listed(name)]), old).any():
                source.notes.append(f"--recode matches nothing for '{old}' in '{name}'.")
    named = [*with_roles(settings), *by.columns(settings)]
    typed = [
        (table, name)
        for table in (source.roster, source.table)
        for name in filter(table.has, named)
    ]
    for code in settings.missing:
        if not any(
            matching_codes(pd.concat([table.codes(name), table.column(name)]), [code])
            for table, name in typed
        ):
            source.notes.append(f"--missing matches nothing for '{code}'.")


def _note_conditions(source: Source, name: str, tests: list[Condition]) -> None:
    met = {test: test.met(source.cells(name), source.settings) for test in tests}
    having_the_value = [met[test] for test in tests if test.sign == "="]
    having_the_value += [~met[test] for test in tests if test.sign == "!=" and test.value]
    if count := sum(not rows.any() for rows in having_the_value):
        source.notes.append(
            f"--where matches nothing for {count} of the values given for '{name}'."
        )
    if any(
        met[test].all()
        for test in tests
        if test.sign != "=" and re.fullmatch(YEAR, test.value.strip())
    ):
        source.notes.append(
            f"Every '{name}' passes --where. If it holds dates as numbers, give a day: 2022-01-01."
        )
    if unknown := max(rows.isna().sum() for rows in met.values()):
        source.notes.append(f"--where left out {unknown:,} rows in which '{name}' is unknown.")


def in_words(source: Source) -> list[str]:
    """A clause for each column, such as "site is A or B", for the report."""
    clauses = []
    for name, tests in conditions(source.settings.where).items():
        cells = source.cells(name)
        tests = [
            test for test in tests if test.sign != "=" or test.met(cells, source.settings).any()
        ]
        signs = _OF_DATES if looks_like_dates(cells) else _SIGNS
        parts = [
            signs[test.sign].format(test.value.strip() or "blank")
            for test in tests
            if test.sign != "="
        ]
        if alternatives := [test.value.strip() or "blank" for test in tests if test.sign == "="]:
            parts.insert(0, f"is {' or '.join(alternatives)}")
        may_be_named = tests and _may_be_named(source, name, [test.value.strip() for test in tests])
        clauses.append(f"{name} {' and '.join(parts)}" if may_be_named else withheld(name))
    return clauses


def withheld(column: str) -> str:
    return f"{column} has chosen values (not shown here)"


def _may_be_named(source: Source, name: str, values: list[str]) -> bool:
    """Only values that cannot be a person or a comment may."""
    settings, cells = source.settings, source.cells(name)
    confidential = filter(
        None, [*settings.text, *settings.names, settings.subject, settings.assessor]
    )
    if header_key(name) in map(header_key, confidential):
        return False
    if looks_like_dates(cells):
        return True
    words = [value for value in values if not (NUMBER.fullmatch(value) or is_date(value))]
    if not source.private.isdisjoint(word for word in words if len(word) > 3):
        return False
    may_be_names = any(personal.may_hold_a_name(personal.without_places(word)) for word in words)
    if may_be_names and not personal.are_places(name, settings):
        return False
    return personal.may_be_listed(words, name, cells, source.rows, settings)
