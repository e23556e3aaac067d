"""The --where conditions in words, for the report. A value is named only where it cannot be a person or a comment."""

from collections.abc import Collection

from faintpraise.reading import personal
from faintpraise.reading.dates import is_date, looks_like_dates
from faintpraise.reading.source import Source
from faintpraise.reading.values import NUMBER, header_key
from faintpraise.reading.where import Condition, conditions

_SIGNS = {"!=": "is not {}", ">=": "is at least {}", ">": "is above {}", "<": "is below {}", "<=": "is at most {}"}
_OF_DATES = {"!=": "is not {}", ">=": "is {} or later", ">": "is after {}", "<": "is before {}", "<=": "is up to {}"}


def in_words(source: Source, private: Collection[str]) -> list[str]:
    """A clause for each column, such as "site is A or B". `private` holds the study's comments, names and ids."""
    clauses = []
    for column, own in conditions(source.settings.where).items():
        cells = source.field(column).text
        own = [one for one in own if one.sign != "=" or one.met(cells, source.settings).any()]
        if own and _may_be_named(column, own, source, private):
            clauses.append(f"{column} {_tests(own, looks_like_dates(cells))}")
        else:
            clauses.append(withheld(column))
    return clauses


def withheld(column: str) -> str:
    return f"{column} has chosen values (not shown here)"


def _tests(own: list[Condition], dated: bool) -> str:
    alternatives = [one.value.strip() or "blank" for one in own if one.sign == "="]
    signs = _OF_DATES if dated else _SIGNS
    tests = [signs[one.sign].format(one.value.strip() or "blank") for one in own if one.sign != "="]
    if alternatives:
        tests.insert(0, f"is {' or '.join(alternatives)}")
    return " and ".join(tests)


def _may_be_named(column: str, own: list[Condition], source: Source, private: Collection[str]) -> bool:
    settings, cells = source.settings, source.field(column).text
    confidential = filter(None, [*settings.text, *settings.names, settings.subject, settings.assessor])
    if header_key(column) in map(header_key, confidential):
        return False
    if looks_like_dates(cells):
        return True
    words = [value for one in own if not (NUMBER.fullmatch(value := one.value.strip()) or is_date(value))]
    if any(
        personal.is_private(word, private) or personal.may_hold_a_name(personal.without_places(word)) for word in words
    ):
        return False
    return not personal.held_in(cells, source.subjects.to_frame())
