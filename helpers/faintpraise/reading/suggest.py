"""Guess which column plays which part, for `faintpraise check FILE`.

The guesses are shown, never used silently. They come from the columns' titles and from the cells
at the top of the table.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from faintpraise.errors import Advice, InputError, as_flags
from faintpraise.reading import exports
from faintpraise.reading.cells import read_column
from faintpraise.reading.dates import DATE, looks_like_dates
from faintpraise.reading.headers import JOINT
from faintpraise.reading.limits import MAX_BY_LEVELS, MAX_LEVELS
from faintpraise.reading.personal import are_categories
from faintpraise.reading.ratings import Rating, share_a_scale
from faintpraise.reading.roles import with_roles
from faintpraise.reading.table import Table
from faintpraise.reading.values import NOT_RATED, NUMBER, canonical
from faintpraise.settings import Settings

# Words of a title, in lower case.
_WRITER = (
    r"assessor|evaluator|(?<![a-z])rater|reviewer|supervisor|attending|preceptor|manager|author"
    r"|writer|referee"
)
_GROUP = r"gender|sex|race|ethnic|minorit|urim|disab|group"
_PERSON = (
    r"subject|student|resident|trainee|learner|employee|person|evaluatee|candidate|applicant"
    r"|teacher|professor|record"
)
_RATING = r"rating|overall|global|score|grade|stars"
_SETTING = (
    r"(?<![a-z])(?:site|hospital|campus|location|speciali?ty|department|program|programme|rotation"
    r"|clerkship|rank|year|pgy|cohort)(?![a-z])"
)
_NO_RATING = (
    rf"{_SETTING}|(?<![a-z])(?:id|age|date|month|week|term|semester|block|count|number|instance"
    r"|words|pages)(?![a-z])"
)
_BOX = r"comment|feedback|narrative|strength|weakness|improve"
_USUAL_NAME = rf"(?:\w+ ){{0,2}}(?:{_GROUP}|{_RATING}|comment|feedback|letter|text|id|q\d+)\w*"


def suggest(settings: Settings) -> tuple[Settings, list[str], list[str]]:
    """Fill the gaps in the settings, wherever a column fits.

    Args:
        settings: The file, and any options that the user has given. Those are kept.

    Returns:
        The settings with the guesses, the file's column names, and sentences on further options
        to try.

    Raises:
        InputError: If the file cannot be read, or its first row may be data.
    """
    with exports.opened(settings) as table:
        _require_header(table)
        columns = _Columns(table)
    called = columns.called

    groups = list(filter(columns.could_be_a_group, called(_GROUP)))
    writers_groups = [name for name in groups if name in called(_WRITER)]
    subjects = called(_PERSON, unless=f"{_GROUP}|{_WRITER}|{_RATING}|date") or called(r"^id\b")
    guesses = {
        "text": columns.prose or called("comment|feedback|narrative|text|review"),
        "rating": columns.ratings(),
        "group": [name for name in groups if name not in writers_groups],
        "subject": _id_before_name(subjects),
        "assessor": _id_before_name(called(_WRITER, unless=f"{_GROUP}|{_RATING}|rank|role")),
        "assessor_group": next(iter(writers_groups), None),
        "names": [name for name in called("name") if not columns.is_categorical(name)],
    }

    wanted = {option: guess for option, guess in guesses.items() if not getattr(settings, option)}
    settings = settings.changed(wanted)
    return settings, table.besides([]), list(_further(columns, settings))


def forgotten_rating(table: Table, settings: Settings) -> list[str]:
    """Look for a rating in a study that was given none.

    Args:
        table: The study's table.
        settings: Its options. A column that has another role is no rating.

    Returns:
        A note that names the columns, or no note.
    """
    free = table.besides(with_roles(settings))
    names = ", ".join(repr(name) for name in _Columns(table).ratings() if name in free)
    note = (
        f"No --rating was given, but the table seems to have one: {names}. With it, performance is "
        "held equal and a mismatch is tested."
    )
    return [note] if names else []


class _Columns:
    """What the titles and the first cells of a table's columns suggest.

    Attributes:
        cells: The cells that are filled in, of each column that has any.
        dates: The columns of dates.
        prose: The columns of comments.
        titles: The name and question, in lower case, of each column that is not prose.
        scales: The columns that read as a scale of a few points, and whose own names do not say
            that they are not one. Those that are called a rating come first.
    """

    def __init__(self, table: Table) -> None:
        self.table = replace(table, cells=table.cells.head(5000))
        self.questions = dict(table.titles())
        self.cells = {}
        self.dates = []
        self.prose = []
        self.titles = {}
        for name in table.besides([]):
            cells = self.table.column(name)
            cells = cells[cells != ""]
            if cells.empty:
                continue
            self.cells[name] = cells
            if looks_like_dates(cells):
                self.dates.append(name)
            elif cells.str.count(" ").mean() >= 4 and cells.nunique() > min(12, len(cells) / 2):
                self.prose.append(name)
                continue
            self.titles[name] = f"{name} {self.questions[name]}".lower()

        self.scales: dict[str, Rating] = {}
        about_the_work = [
            name
            for name in self.called("", unless=_GROUP)
            if not re.search(f"{_PERSON}|{_WRITER}", self.own_part(name))
        ]
        for name in dict.fromkeys(self.called(_RATING) + about_the_work):
            with suppress(InputError):
                self._try_as_a_scale(name)

    def _try_as_a_scale(self, name: str) -> None:
        may_be_one = re.search(_RATING, name.lower()) or not re.search(_NO_RATING, name.lower())
        if may_be_one and self.cells[name].nunique() <= 100:
            scale = Rating(read_column(self.table, name), {})
            if 2 <= scale.values.nunique() <= 12:
                self.scales[name] = scale

    def called(self, pattern: str, unless: str = "$^") -> list[str]:
        """The columns whose title has one pattern and not the other."""
        return [
            name
            for name, title in self.titles.items()
            if re.search(pattern, title) and not re.search(unless, title)
        ]

    def own_part(self, name: str) -> str:
        """A title without its matrix's question: "punctuality" of "Overall - Punctuality"."""
        every_title = {*self.questions, *self.questions.values()}
        for title in (name, self.questions[name]):
            question, _, part = title.rpartition(JOINT)
            if question and sum(other.startswith(question + JOINT) for other in every_title) > 1:
                return part.lower()
        return self.titles[name]

    def could_be_a_group(self, name: str) -> bool:
        """Not one tick box of a list, or the "Other (please specify)" that follows a question."""
        is_tick_box = JOINT in name and set(self.cells[name]) == {self.questions[name]}
        is_whole_answer = not is_tick_box and "please specify" not in self.own_part(name)
        return is_whole_answer and are_categories(self.cells[name], MAX_LEVELS)

    def is_categorical(self, name: str) -> bool:
        """Whether it holds labels that people share, such as sites."""
        return are_categories(self.cells[name], MAX_BY_LEVELS)

    def ratings(self) -> list[str]:
        """The overall rating or, where the form has only a row of like ones, all of those."""
        scales = self.scales
        # A bare 0 and 1 that is not called a rating is more often a tick box.
        names = self.called(_RATING) or [
            name
            for name, scale in scales.items()
            if scale.values.nunique() > 2 or not scale.numbered
        ]
        overall = [name for name in names if re.search("overall|global", self.own_part(name))]
        if overall:
            return [next(filter(scales.get, overall), overall[0])]

        if names and names[0] in scales and names[0].lower() != "rating":
            first, *others = filter(None, map(scales.get, names))
            alike = [first] + [other for other in others if share_a_scale([first, other])]
            if len(alike) > 2 and share_a_scale(alike):
                return [scale.name for scale in alike]
        return names[:1]


def _id_before_name(columns: list[str]) -> str | None:
    """The first column, but one of ids sooner than one of names."""
    return min(columns, key=lambda column: "name" in column.lower(), default=None)


def _further(columns: _Columns, settings: Settings) -> Iterator[str]:
    """Options that ask another question, and so are never assumed."""
    cells = columns.cells
    free = columns.table.besides(with_roles(settings))
    spare = {name for name in cells if name in free and cells[name].nunique() > 1}

    more = [name for name in columns.scales if name in spare and cells[name].nunique() > 2]
    if not settings.rating:
        yield (
            "No column looks like a rating. Without one, the study runs but cannot hold "
            "performance equal."
        )
    elif more:
        remedy = {"rating": more}
        if len(settings.rating) == 1:
            remedy["main_rating"] = list(settings.rating)
        yield Advice("If these are ratings too, for a gap in each: ", remedy)

    boxes = [
        name
        for name in columns.called(_BOX)
        if name in spare
        and name not in columns.scales
        and cells[name].str.contains(r"[^\W\d]+ [^\W\d]").any()  # Two words.
    ]
    if boxes:
        yield Advice("If these are comment boxes too: ", {"text": boxes})

    dates = [name for name in columns.called("", unless="birth|dob") if name in columns.dates]
    splits = [
        name
        for name in columns.called(_SETTING, unless="birth|dob")
        if name in spare and name not in dates and columns.is_categorical(name)
    ]
    if dates:
        splits.append(f"{dates[0]}:year")
    if splits:
        yield Advice("To ask where or when the gap differs: ", {"by": splits})
    if len(settings.data) > 1 and not settings.by:
        yield Advice(
            "To ask whether the gap changed from one export to the next: ", {"by": ["file"]}
        )
    if dates:
        # This is no remedy, since the day is still to be typed.
        yield "To compare before and from a day: " + as_flags({"by": [f"{dates[0]}:YYYY-MM-DD"]})


def _require_header(table: Table) -> None:
    """A first row that is data must not be printed as if it were column names."""
    names = {place: name for place, name in enumerate(table.names) if name}
    like_data = len(names) < 2
    like_names = bool(table.questions)
    for place, name in names.items():
        cells = table.cells[place]
        is_date = DATE.fullmatch(name) and not name.isalpha()
        if NUMBER.fullmatch(name) or is_date or (cells == name).any():
            like_data = True

        words = " ".join(re.findall(r"[^\W_]+", name.lower()))
        over_numbers = cells.head(100).str.match(r"\d").mean() > 0.5
        if re.fullmatch(_USUAL_NAME, words) or (over_numbers and canonical(name) not in NOT_RATED):
            like_names = True

    if like_data or not like_names:
        raise InputError(
            "No row of column names was found. Add one, or give the columns with --text, --rating, "
            "--group."
        )
