"""Guess which column plays which part, for `faintpraise check FILE`. The guesses are shown, never used silently."""

import re
from collections.abc import Iterable
from functools import cached_property

import pandas as pd

from faintpraise.errors import InputError, command_line
from faintpraise.reading import exports, personal
from faintpraise.reading.cells import read_column
from faintpraise.reading.dates import looks_like_dates
from faintpraise.reading.limits import MAX_BY_LEVELS, MAX_LEVELS
from faintpraise.reading.main_rating import share_a_scale
from faintpraise.reading.ratings import Ratings, read_ratings
from faintpraise.reading.source import roles
from faintpraise.reading.table import Table
from faintpraise.reading.values import DATE, NOT_RATED, NUMBER, canonical
from faintpraise.settings import Settings

_WRITER = r"assessor|evaluator|(?<![a-z])rater|reviewer|supervisor|attending|preceptor|manager|author|writer|referee"
_GROUP = r"gender|sex|race|ethnic|minorit|urim|disab|group"
_PERSON = (
    r"subject|student|resident|trainee|learner|employee|person|evaluatee|candidate|applicant|teacher|professor|record"
)
_RATING = r"rating|overall|global|score|grade|stars"
_SETTING = (
    r"(?<![a-z])(?:site|hospital|campus|location|speciali?ty|department|program|programme|rotation|clerkship|rank|year"
    r"|pgy|cohort)(?![a-z])"
)
_NO_RATING = rf"{_SETTING}|(?<![a-z])(?:id|age|date|month|week|term|semester|block|count|number|words|pages)(?![a-z])"
_BOX = r"comment|feedback|narrative|strength|weakness|improve"
_USUAL_NAME = rf"(?:\w+ ){{0,2}}(?:{_GROUP}|{_RATING}|comment|feedback|letter|text|id|q\d+)\w*"


class _Columns:
    """The known cells at the top of each of a table's columns, and what their titles and values suggest."""

    def __init__(self, table: Table) -> None:
        self.table, self.about = table, dict(zip(table.names, table.questions, strict=False))
        self.names = [name for name in table.names if name and table.names.count(name) == 1]
        cells = {name: table.column(name).head(5000) for name in self.names}
        self.cells = {name: column[column != ""] for name, column in cells.items() if (column != "").any()}
        self.dates = [name for name, one in self.cells.items() if looks_like_dates(one)]
        self.text = [
            name
            for name, one in self.cells.items()
            if one.str.count(" ").mean() >= 4 and one.nunique() > min(12, len(one) / 2) and name not in self.dates
        ]

    def called(self, pattern: str, unless: str = "$^") -> list[str]:
        titles = {name: f"{name} {self.about.get(name, '')}".lower() for name in self.cells if name not in self.text}
        return [name for name, title in titles.items() if re.search(pattern, title) and not re.search(unless, title)]

    def are_labels(self, name: str, most: int) -> bool:
        """Whether a column's levels could be published."""
        cells = self.cells[name]
        try:
            personal.require_labels(cells, name, pd.DataFrame({"row": cells.index}, cells.index), (), most)
        except InputError:
            return False
        return True

    def read(self, name: str) -> Ratings | None:
        cells = self.cells[name]
        try:
            return read_ratings(read_column(name, cells, self.table.codes(name)[cells.index]))
        except InputError:
            return None

    @cached_property
    def scales(self) -> dict[str, Ratings]:
        """The columns that read as a scale of a few points, and whose own names do not say that they are not one."""
        names = dict.fromkeys([*self.called(_RATING), *self.called("", f"{_GROUP}|{_PERSON}|{_WRITER}")])
        plain = [name for name in names if re.search(_RATING, name.lower()) or not re.search(_NO_RATING, name.lower())]
        found = {name: self.read(name) for name in plain if self.cells[name].nunique() <= 100}
        return {name: one for name, one in found.items() if one and 2 <= one.values.nunique() <= 12}

    def ratings(self) -> list[str]:
        """The overall rating or, where the form has only a row of like ones, all of those."""
        named = self.called(_RATING)
        # A bare 0 and 1 under any other name is more often a tick box.
        unnamed = [name for name, one in self.scales.items() if one.values.nunique() > 2 or not one.numbered]
        found = sorted(named or unnamed, key=lambda name: not re.search("overall|global", name.lower()))
        if not found or re.search("overall|global|^rating$", found[0].lower()) or found[0] not in self.scales:
            return found[:1]
        alike = [
            one for one in found if one in self.scales and share_a_scale([self.scales[found[0]], self.scales[one]])
        ]
        return alike if len(alike) > 2 and share_a_scale([self.scales[name] for name in alike]) else found[:1]

    def without_role(self, names: Iterable[str], settings: Settings) -> list[str]:
        taken = {self.table.find(name) for own in roles(settings).values() for name in own}
        return [name for name in dict.fromkeys(names) if self.table.find(name) not in taken]


def suggest(settings: Settings) -> tuple[Settings, list[str], list[str]]:
    """The settings with their gaps filled where a column fits, the file's column names, and further options to try."""
    with exports.opened(settings) as table:
        _require_header(table)
        columns = _Columns(table)
    called = columns.called
    few = [name for name in called(_GROUP) if columns.are_labels(name, MAX_LEVELS)]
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
    settings = settings.changed({key: value for key, value in guesses.items() if not getattr(settings, key)})
    return settings, columns.names, _further(columns, settings)


def unused_ratings(table: Table, settings: Settings) -> list[str]:
    """The columns that seem to be a rating which the settings forgot."""
    columns = _Columns(table)
    return columns.without_role(columns.ratings(), settings)


def _further(columns: _Columns, settings: Settings) -> list[str]:
    """Options that ask another question, and so are never assumed."""

    def flags(flag: str, values: Iterable[str]) -> str:
        return command_line(word for value in values for word in (flag, value))

    found, called = [], columns.called
    if not settings.ratings:
        found.append("No column looks like a rating. Without one, the study runs but cannot hold performance equal.")
    more = [name for name in columns.without_role(columns.scales, settings) if columns.cells[name].nunique() > 2]
    if more and settings.ratings:
        main = f" {flags('--main-rating', settings.ratings)}" if len(settings.ratings) == 1 else ""
        found.append(f"If these are ratings too, for a gap in each: {flags('--rating', more)}{main}")
    boxes = [name for name in called(_BOX) if columns.cells[name].str.contains(r"[^\W\d]+ [^\W\d]").any()]
    if boxes := [name for name in columns.without_role(boxes, settings) if name not in columns.scales]:
        found.append(f"If these are comment boxes too: {flags('--text', boxes)}")
    places = [name for name in called(_SETTING, "birth|dob") if columns.cells[name].nunique() > 1]
    dates = [name for name in columns.dates if name not in called("birth|dob")]
    levels = [name for name in places if name not in columns.dates and columns.are_labels(name, MAX_BY_LEVELS)]
    if options := [*columns.without_role(levels, settings), *(f"{name}:year" for name in dates[:1])]:
        found.append(f"To ask where or when the gap differs: {flags('--by', options)}")
    if len(settings.files) > 1 and not settings.by:
        found.append("To ask whether the gap changed from one export to the next: --by file")
    if dates:
        found.append(f"To compare before and from a day: {flags('--by', [f'{dates[0]}:YYYY-MM-DD'])}")
    return found


def _require_header(table: Table) -> None:
    """A first row that is data must not be printed as if it were column names."""
    names = {place: name for place, name in enumerate(table.names) if name}
    like_data = any(
        NUMBER.fullmatch(name) or (DATE.fullmatch(name) and not name.isalpha()) or (table.cells[place] == name).any()
        for place, name in names.items()
    )
    usual_name = any(
        re.fullmatch(_USUAL_NAME, " ".join(re.findall(r"[^\W_]+", name.lower()))) for name in names.values()
    )
    over_numbers = any(
        canonical(name) not in NOT_RATED and table.cells[place].head(100).str.match(r"\d").mean() > 0.5
        for place, name in names.items()
    )
    if like_data or len(names) < 2 or not (usual_name or over_numbers or table.questions):
        raise InputError(
            "No row of column names was found. Add one, or give the columns with --text, --rating, --group."
        )
