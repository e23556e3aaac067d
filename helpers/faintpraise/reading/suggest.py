"""Guess which column plays which part, for `faintpraise check FILE`. The guesses are shown, never used silently."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

import pandas as pd

from faintpraise.errors import InputError, command_line
from faintpraise.reading import exports, headers, personal
from faintpraise.reading.cells import read_column
from faintpraise.reading.dates import DATE, looks_like_dates
from faintpraise.reading.limits import MAX_BY_LEVELS, MAX_LEVELS
from faintpraise.reading.ratings import Rating, share_a_scale
from faintpraise.reading.source import with_roles
from faintpraise.reading.table import Table
from faintpraise.reading.values import NOT_RATED, NUMBER, canonical
from faintpraise.settings import Settings

_WRITER = r"assessor|evaluator|(?<![a-z])rater|reviewer|supervisor|attending|preceptor|manager|author|writer|referee"
_GROUP = r"gender|sex|race|ethnic|minorit|urim|disab|group"
_PERSON = r"subject|student|resident|trainee|learner|employee|person|evaluatee|candidate|applicant|teacher|professor|record"
_RATING = r"rating|overall|global|score|grade|stars"
_SETTING = (
    r"(?<![a-z])(?:site|hospital|campus|location|speciali?ty|department|program|programme|rotation|clerkship|rank|year"
    r"|pgy|cohort)(?![a-z])"
)
_NO_RATING = rf"{_SETTING}|(?<![a-z])(?:id|age|date|month|week|term|semester|block|count|number|instance|words|pages)(?![a-z])"
_BOX = r"comment|feedback|narrative|strength|weakness|improve"
_USUAL_NAME = rf"(?:\w+ ){{0,2}}(?:{_GROUP}|{_RATING}|comment|feedback|letter|text|id|q\d+)\w*"


class _Columns:
    """The known cells at the top of each of a table's columns, and what their titles and values suggest."""

    def __init__(self, table: Table) -> None:
        self.table, self.about = replace(table, cells=table.cells.head(5000)), dict(table.titles())
        columns = {name: self.table.column(name) for name in table.besides([])}
        self.cells = {
            name: cells[cells != ""] for name, cells in columns.items() if (cells != "").any()
        }
        self.dates = [name for name, cells in self.cells.items() if looks_like_dates(cells)]
        self.text = [
            name
            for name, cells in self.cells.items()
            if _is_prose(cells) and name not in self.dates
        ]

    def called(self, pattern: str, unless: str = "$^") -> list[str]:
        titles = {
            name: f"{name} {self.about[name]}".lower()
            for name in self.cells
            if name not in self.text
        }
        return [
            name
            for name, title in titles.items()
            if re.search(pattern, title) and not re.search(unless, title)
        ]

    def own_part(self, name: str) -> str:
        """A column's title without the question of its matrix: "punctuality" of "Overall rating - Punctuality"."""
        for title in (name, self.about[name]):
            question, _, part = title.rpartition(headers.JOINT)
            start = question + headers.JOINT
            if (
                question
                and sum(other.startswith(start) for other in {*self.about, *self.about.values()})
                > 1
            ):
                return part.lower()
        return f"{name} {self.about[name]}".lower().strip()

    def is_whole_answer(self, name: str) -> bool:
        """Not one tick box of a list, or the "Other (please specify)" that follows a question."""
        is_tick_box = headers.JOINT in name and set(self.cells[name]) == {self.about[name]}
        return not is_tick_box and "please specify" not in self.own_part(name)

    def are_labels(self, name: str, most: int) -> bool:
        return personal.are_categories(self.cells[name], most)

    @cached_property
    def scales(self) -> dict[str, Rating]:
        """The columns that read as a scale of a few points, and whose own names do not say that they are not one."""
        scales = {}
        of_people = f"{_GROUP}|{_PERSON}|{_WRITER}"
        others = [
            name
            for name in self.called("", _GROUP)
            if not re.search(of_people, self.own_part(name))
        ]
        for name in dict.fromkeys([*self.called(_RATING), *others]):
            may_be_one = re.search(_RATING, name.lower()) or not re.search(_NO_RATING, name.lower())
            if may_be_one and self.cells[name].nunique() <= 100:
                with suppress(InputError):
                    scales[name] = Rating(read_column(self.table, name), {})
        return {name: scale for name, scale in scales.items() if 2 <= scale.values.nunique() <= 12}

    def ratings(self) -> list[str]:
        """The overall rating or, where the form has only a row of like ones, all of those."""
        # A bare 0 and 1 under any other name is more often a tick box.
        unnamed = [
            name
            for name, scale in self.scales.items()
            if scale.values.nunique() > 2 or not scale.numbered
        ]
        names = self.called(_RATING) or unnamed
        if overall := [name for name in names if re.search("overall|global", self.own_part(name))]:
            return sorted(overall, key=lambda name: name not in self.scales)[:1]
        if not names or names[0].lower() == "rating" or names[0] not in self.scales:
            return names[:1]
        first = self.scales[names[0]]
        alike = [
            name
            for name in names
            if name in self.scales and share_a_scale([first, self.scales[name]])
        ]
        return (
            alike
            if len(alike) > 2 and share_a_scale([self.scales[name] for name in alike])
            else names[:1]
        )


def _is_prose(cells: pd.Series) -> bool:
    return cells.str.count(" ").mean() >= 4 and cells.nunique() > min(12, len(cells) / 2)


def suggest(settings: Settings) -> tuple[Settings, list[str], list[str]]:
    """The settings with their gaps filled where a column fits, the file's column names, and further options to try."""
    with exports.opened(settings) as table:
        _require_header(table)
        columns = _Columns(table)
    called = columns.called
    few = [
        name
        for name in called(_GROUP)
        if columns.is_whole_answer(name) and columns.are_labels(name, MAX_LEVELS)
    ]
    subjects = called(_PERSON, f"{_GROUP}|{_WRITER}|{_RATING}|date") or called(r"^id\b")
    assessors = called(_WRITER, f"{_GROUP}|{_RATING}|rank|role")
    guesses = {
        "text": columns.text or called("comment|feedback|narrative|text|review"),
        "rating": columns.ratings(),
        "group": [name for name in called(_GROUP, _WRITER) if name in few],
        "subject": min(subjects, key=lambda name: "name" in name.lower(), default=None),
        "assessor": min(assessors, key=lambda name: "name" in name.lower(), default=None),
        "assessor_group": next((name for name in few if name in called(_WRITER)), None),
        "names": [name for name in called("name") if not columns.are_labels(name, MAX_BY_LEVELS)],
    }
    settings = settings.changed(
        {key: value for key, value in guesses.items() if not getattr(settings, key)}
    )
    return settings, table.besides([]), _further(columns, settings)


def forgotten_rating(table: Table, settings: Settings) -> list[str]:
    """A note for a study without a rating, if its table seems to have one."""
    free = table.besides(with_roles(settings))
    names = ", ".join(repr(name) for name in _Columns(table).ratings() if name in free)
    note = f"No --rating was given, but the table seems to have one: {names}."
    return [f"{note} With it, performance is held equal and a mismatch is tested."] if names else []


def _further(columns: _Columns, settings: Settings) -> list[str]:
    """Options that ask another question, and so are never assumed."""
    ideas, called, cells = [], columns.called, columns.cells
    free = columns.table.besides(with_roles(settings))
    varied = [name for name in cells if name in free and cells[name].nunique() > 1]
    if not settings.rating:
        ideas.append(
            "No column looks like a rating. Without one, the study runs but cannot hold performance equal."
        )
    elif more := [name for name in columns.scales if name in varied and cells[name].nunique() > 2]:
        main = f" {repeated('--main-rating', settings.rating)}" if len(settings.rating) == 1 else ""
        ideas.append(
            f"If these are ratings too, for a gap in each: {repeated('--rating', more)}{main}"
        )
    worded = [name for name in called(_BOX) if cells[name].str.contains(r"[^\W\d]+ [^\W\d]").any()]
    if boxes := [name for name in worded if name in varied and name not in columns.scales]:
        ideas.append(f"If these are comment boxes too: {repeated('--text', boxes)}")
    places = [
        name
        for name in called(_SETTING, "birth|dob")
        if name in varied and name not in columns.dates
    ]
    places = [name for name in places if columns.are_labels(name, MAX_BY_LEVELS)]
    dates = [name for name in columns.dates if name not in called("birth|dob")]
    if options := [*places, *(f"{name}:year" for name in dates[:1])]:
        ideas.append(f"To ask where or when the gap differs: {repeated('--by', options)}")
    if len(settings.data) > 1 and not settings.by:
        ideas.append("To ask whether the gap changed from one export to the next: --by file")
    if dates:
        ideas.append(
            f"To compare before and from a day: {repeated('--by', [f'{dates[0]}:YYYY-MM-DD'])}"
        )
    return ideas


def repeated(flag: str, values: Iterable[str]) -> str:
    return command_line(word for value in values for word in (flag, value))


def _require_header(table: Table) -> None:
    """A first row that is data must not be printed as if it were column names."""
    names = {place: name for place, name in enumerate(table.names) if name}
    like_data, like_names = len(names) < 2, bool(table.questions)
    for place, name in names.items():
        cells, words = table.cells[place], " ".join(re.findall(r"[^\W_]+", name.lower()))
        is_value = NUMBER.fullmatch(name) or (DATE.fullmatch(name) and not name.isalpha())
        over_numbers = (
            canonical(name) not in NOT_RATED and cells.head(100).str.match(r"\d").mean() > 0.5
        )
        like_data |= bool(is_value or (cells == name).any())
        like_names |= bool(over_numbers or re.fullmatch(_USUAL_NAME, words))
    if like_data or not like_names:
        raise InputError(
            "No row of column names was found. Add one, or give the columns with --text, --rating, --group."
        )
