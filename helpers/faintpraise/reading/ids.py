"""Columns of ids that no option names.

Ten comments about one student are not ten students. If the table says who is who, leaving out
--subject or --assessor must not make a study surer than it is. So such a column is used where its
heading and its values agree, and stops the run where they leave a doubt.
"""

import re
from dataclasses import dataclass, replace

import pandas as pd

from faintpraise.errors import InputError, command_line
from faintpraise.reading import by, personal
from faintpraise.reading.cells import id_key, ids_in, read_column
from faintpraise.reading.dates import looks_like_dates
from faintpraise.reading.levels import level_key
from faintpraise.reading.source import with_roles
from faintpraise.reading.table import Table
from faintpraise.reading.values import by_value
from faintpraise.settings import Settings

_ALWAYS_WRITERS = "assessor|evaluator|rater|reviewer|writer|referee|examiner|observer"
_WRITERS = f"{_ALWAYS_WRITERS}|supervisor|attending|preceptor|manager|author|mentor|(?:written|completed|signed) by"
_PEOPLE = (
    "subject|student|resident|trainee|learner|fellow|employee|person|evaluatee|reviewee|candidate|applicant"
    "|teacher|instructor|professor|lecturer|participant"
)
_ID = r"(?:(?:full |last )?name|id|identifier|no|number|code|e ?mail|login|username|initials)"
_OF_A_PERSON = re.compile(rf"(?:{_PEOPLE})(?: ?{_ID})?|(?:full )?name|record id")
_BARE_ID = re.compile(r"\w{0,3} ?id")  # Such as "ID" or "sid". It takes the values to say whose.
_OF_A_WRITER = re.compile(rf"(?:{_WRITERS})(?: ?{_ID})?")

_FEWEST_IDS = 5  # Fewer values are kinds of people, such as "Faculty" and "Nurse".
_CLEARLY_IDS = 10
_MOST_BLANK = (
    0.2  # Rows without a person's id are left out, so more than this needs the user's say.
)
_NEARLY_ALL = 0.95
_LEAST_CHANCE_OF_MIXING = (
    10  # Ids that would have two groups, if groups were dealt out among the rows.
)


@dataclass(frozen=True)
class _Recurring:
    """An unused column in which values recur, as ids do."""

    name: str
    ids: pd.Series  # Without the blank cells.
    blank: float  # Their share.
    says_person: bool  # By its heading.
    says_writer: bool
    keeps_the_group: bool  # No value has rows in two groups, or hardly any.
    beyond_chance: bool  # And there are rows enough for that to mean something.

    @property
    def many(self) -> bool:
        """Whether they are single people. Under "Evaluator", six values may be roles; under "Evaluator ID", not."""
        return self.ids.nunique() >= _CLEARLY_IDS or bool(
            re.search(rf"{_ID}$", _in_words(self.name))
        )

    def follows(self, subjects: pd.Series) -> bool:
        """Whether each person has one value of it, as they have one name."""
        values = self.ids.groupby(subjects[subjects != ""]).nunique()
        return bool((values <= 1).mean() >= _NEARLY_ALL)


def with_ids(table: Table, settings: Settings) -> tuple[Settings, list[str]]:
    """The settings with `subject` and `assessor` filled in where the table leaves no doubt, and a note on each.

    Raises InputError where a column may hold ids, and only the user can say whose.
    """
    if settings.subject and settings.assessor:
        return settings, []
    columns, notes = _recurring_columns(table, settings), []
    if not settings.subject:
        person = _person(columns, settings)
        if person:
            settings = replace(settings, subject=person.name)
            notes.append(_note(person, "who was evaluated"))
    if not settings.assessor:
        writer = _writer(
            [column for column in columns if column.name != settings.subject], table, settings
        )
        if writer:
            settings = replace(settings, assessor=writer.name)
            notes.append(_note(writer, "who wrote each comment"))
    return settings, notes


def require_groups_of_people(settings: Settings) -> None:
    """Stop at a --group such as "assessor_gender". The report would say "comments about F" of comments by F."""
    writers = re.compile(rf"\b(?:{_ALWAYS_WRITERS})")
    evaluated = set(
        writers.findall(_in_words(settings.subject or ""))
    )  # Reviewers can be reviewed too.
    for name in settings.group:
        if name == settings.assessor_group or set(writers.findall(_in_words(name))) - evaluated:
            raise InputError(
                f"'{name}' describes the writers, and --group must describe the people who were evaluated. "
                f"To compare writers, give: {command_line(['--assessor-group', name])}"
            )


def _person(columns: list[_Recurring], settings: Settings) -> _Recurring | None:
    fitting = [column for column in columns if column.keeps_the_group]
    named = [column for column in fitting if column.says_person]
    if not named:
        named = [
            column
            for column in fitting
            if column.beyond_chance and _BARE_ID.fullmatch(_in_words(column.name))
        ]
    if named:
        person = max(named, key=_rank)
        if person.many and person.blank <= _MOST_BLANK and not settings.one_per_person:
            return person
        raise _in_doubt(person, "--subject")

    for column in fitting:
        if column.beyond_chance:
            roles = ["--subject", "--assessor"] if column.says_writer else ["--subject"]
            raise _in_doubt(column, *roles)
    return None


def _writer(columns: list[_Recurring], table: Table, settings: Settings) -> _Recurring | None:
    named = [column for column in columns if column.says_writer]
    if named:
        writer = max(named, key=_rank)
        if writer.many:
            return writer
        raise _in_doubt(writer, "--assessor")

    # Students write about teachers, and teachers about students, so such a heading can be a writer's too.
    others = [column for column in columns if column.says_person and column.many]
    for column in others:
        if not settings.subject:
            raise _in_doubt(column, "--subject", "--assessor")
        if not column.follows(_ids(table, settings.subject, settings)):
            raise _in_doubt(column, "--assessor")
    return None


def _rank(column: _Recurring) -> tuple[bool, int]:
    """An id comes before a name, since two people can share a name."""
    return "name" not in column.name.lower(), column.ids.nunique()


def _note(column: _Recurring, role: str) -> str:
    ignore = command_line(["--ignore", column.name])
    return f"'{column.name}' is taken to say {role}, since its ids recur. If it does not, give: {ignore}"


def _in_doubt(column: _Recurring, *flags: str) -> InputError:
    meanings = {"--subject": "who was evaluated", "--assessor": "who wrote the comment"}
    name = column.name
    if personal.holds_a_full_name(name):
        name = personal.in_initials(name)
    remedies = [
        f"If it says {meanings[flag]}, give {command_line([flag, name])}." for flag in flags
    ]
    return InputError(
        f"The column '{name}' looks like ids of people who have several rows each. Left unused, it would make "
        f"chance look like a finding. {' '.join(remedies)} If not, give {command_line(['--ignore', name])}."
    )


def _recurring_columns(table: Table, settings: Settings) -> list[_Recurring]:
    """A column of names to mask has a role, but can be the only ids that there are."""
    taken = [*with_roles(settings, "names"), *by.columns(settings), *settings.places]
    groups = _groups(table, settings)
    columns = []
    for name in table.besides(taken):
        heading = _in_words(name)
        says_person, says_writer = (
            bool(_OF_A_PERSON.fullmatch(heading)),
            bool(_OF_A_WRITER.fullmatch(heading)),
        )
        if settings.subject and not (says_person or says_writer):
            continue
        cells = _ids(table, name, settings)
        ids = cells[cells != ""]
        if not _could_be_ids(ids):
            continue
        mixed, by_chance = _mixing(ids, groups)
        column = _Recurring(
            name=name,
            ids=ids,
            blank=1 - len(ids) / len(cells),
            says_person=says_person,
            says_writer=says_writer,
            keeps_the_group=mixed <= (1 - _NEARLY_ALL) * max(by_chance, 20),
            beyond_chance=by_chance >= _LEAST_CHANCE_OF_MIXING,
        )
        columns.append(column)
    return columns


def _ids(table: Table, name: str, settings: Settings) -> pd.Series:
    return by_value(ids_in(read_column(table, name, settings.missing, is_label=True)), id_key)


def _could_be_ids(ids: pd.Series) -> bool:
    """Short values, of which a tenth or more are repeats. Dates and measurements are no ids."""
    distinct = ids.drop_duplicates()
    if not _FEWEST_IDS <= len(distinct) <= 0.9 * len(ids):
        return False
    is_prose = distinct.str.count(" ").mean() > 3
    is_measured = distinct.str.fullmatch(r"-?\d*[.,]\d*[1-9]\d*").any()
    return not (is_prose or is_measured or looks_like_dates(distinct))


def _groups(table: Table, settings: Settings) -> pd.Series:
    """Each row's level in the first group column, where it is known. Groups from a roster give none."""
    for name in filter(table.has, settings.group):
        levels = by_value(table.column(name), level_key)
        return levels[levels != ""]
    return pd.Series(dtype=object)


def _mixing(ids: pd.Series, groups: pd.Series) -> tuple[int, float]:
    """How many ids have rows in two groups, and how many would if the groups had nothing to do with them."""
    known = groups[groups.index.isin(ids.index)]
    if known.empty:
        return 0, 0.0
    by_id = known.groupby(ids[known.index])
    rows = by_id.size()
    all_alike = sum(share**rows for share in known.value_counts(normalize=True))
    return int((by_id.nunique() > 1).sum()), float((1 - all_alike).sum())


def _in_words(heading: str) -> str:
    """'StudentID' and 'student_id' are both 'student id'."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading)
    return " ".join(re.findall(r"[^\W_]+", spaced.lower()))
