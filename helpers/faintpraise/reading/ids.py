"""Columns of ids that no option names.

Ten comments about one student are not ten students. If the table says who is who, leaving out
--subject or --assessor must not make a study surer than it is. So such a column is used where its
heading and its values agree, and stops the run where they leave a doubt.
"""

import re
from dataclasses import replace

import pandas as pd

from faintpraise.errors import Advice, InputError
from faintpraise.reading import personal
from faintpraise.reading.cells import id_key, ids_in, ids_of, read_column
from faintpraise.reading.dates import looks_like_dates
from faintpraise.reading.full_names import holds_a_full_name
from faintpraise.reading.levels import level_key
from faintpraise.reading.roles import named, with_roles
from faintpraise.reading.table import Table
from faintpraise.reading.values import by_value
from faintpraise.settings import Settings

# Patterns for headings, as `_in_words` gives them.
_ALWAYS_WRITERS = "assessor|evaluator|rater|reviewer|writer|referee|examiner|observer"
_ID = "(?:(?:full |last )?name|id|identifier|no|number|code|e ?mail|login|username|initials)"
_OF_A_WRITER = (
    f"(?:{_ALWAYS_WRITERS}|supervisor|attending|preceptor|manager|author|mentor"
    f"|(?:written|completed|signed) by)(?: ?{_ID})?"
)
_OF_A_PERSON = (
    "(?:subject|student|resident|trainee|learner|fellow|employee|person|evaluatee|reviewee"
    f"|candidate|applicant|teacher|instructor|professor|lecturer|participant)(?: ?{_ID})?"
    "|(?:full )?name|record id"
)
_BARE_ID = r"\w{0,3} ?id"  # Such as "ID" or "sid". It takes the values to say whose.

_MEANINGS = {"subject": "who was evaluated", "assessor": "who wrote the comment"}
_FEWEST_IDS = 5  # Fewer values are kinds of people, such as "Faculty" and "Nurse".
_CLEARLY_IDS = 10
# Rows without a person's id are left out, so more than this share needs the user's say.
_MOST_BLANK = 0.2
_NEARLY_ALL = 0.95
# Ids that would have two groups, if the groups were dealt out among the rows.
_LEAST_CHANCE_OF_MIXING = 10


class _Recurring:
    """An unused column in which values recur, as ids do.

    Attributes:
        name: Its heading.
        ids: Its cells, without the blank ones.
        many: Whether they are single people. Under "Evaluator", six values may be roles; under
            "Evaluator ID", not.
        keeps_the_group: Whether no value has rows in two groups, or hardly any.
        beyond_chance: Whether there are rows enough for that to mean something.
    """

    def __init__(self, name: str, ids: pd.Series, groups: pd.Series) -> None:
        self.name = name
        self.ids = ids
        self.many = ids.nunique() >= _CLEARLY_IDS or _says(name, f".*{_ID}")

        # How many ids have rows in two groups, and how many would by chance.
        groups = groups[groups.index.isin(ids.index)]
        by_id = groups.groupby(ids)
        rows = by_id.size()
        all_alike = sum((share**rows).sum() for share in groups.value_counts(normalize=True))
        by_chance = len(rows) - all_alike
        mixed = (by_id.nunique() > 1).sum()
        self.keeps_the_group = mixed <= (1 - _NEARLY_ALL) * max(by_chance, 20)
        self.beyond_chance = by_chance >= _LEAST_CHANCE_OF_MIXING


def with_ids(table: Table, settings: Settings) -> Settings:
    """Find the columns of ids that the settings leave out, and note each among the table's notes.

    Args:
        table: The study's table.
        settings: The options as they were given.

    Returns:
        The settings, with `subject` and `assessor` filled in where the table leaves no doubt.

    Raises:
        InputError: A column may hold ids, and only the user can say whose.
    """
    if settings.subject and settings.assessor:
        return settings
    columns = _recurring_columns(table, settings)

    if not settings.subject:
        settings = replace(settings, subject=_one(_subject(columns, table, settings)))
    if not settings.assessor:
        columns = [column for column in columns if column.name not in settings.subject]
        settings = replace(settings, assessor=_one(_assessor(columns, table, settings)))
    return settings


def require_groups_of_people(settings: Settings) -> None:
    """Stop at a --group such as "assessor_gender".

    The report would say "comments about F" of comments by F.

    Args:
        settings: The options.

    Raises:
        InputError: A group column describes the writers.
    """

    def writers_in(heading: str) -> set[str]:
        return set(re.findall(rf"\b(?:{_ALWAYS_WRITERS})", _in_words(heading)))

    evaluated = writers_in(" ".join(settings.subject))  # Reviewers can be reviewed too.
    for name in settings.group:
        if name == settings.assessor_group or writers_in(name) - evaluated:
            raise InputError(
                f"'{name}' describes the writers, and --group must describe the people who were "
                "evaluated. To compare writers, give: ",
                {"assessor_group": [name]},
            )


def _one(name: str | None) -> tuple[str, ...]:
    return (name,) if name else ()


def _subject(columns: list[_Recurring], table: Table, settings: Settings) -> str | None:
    fitting = [column for column in columns if column.keeps_the_group]
    telling = [column for column in fitting if column.beyond_chance]

    person = _best(fitting, _OF_A_PERSON) or _best(telling, _BARE_ID)
    if person:
        blank = 1 - len(person.ids) / len(table.cells)
        if not person.many or blank > _MOST_BLANK or settings.one_per_person:
            raise _in_doubt(person.name, "subject")
        return _taken(person.name, "who was evaluated", table)

    if not telling:
        return None
    name = telling[0].name
    if _says(name, _OF_A_WRITER):
        raise _in_doubt(name, "subject", "assessor")
    raise _in_doubt(name, "subject")


def _assessor(columns: list[_Recurring], table: Table, settings: Settings) -> str | None:
    writer = _best(columns, _OF_A_WRITER)
    if writer:
        if not writer.many:
            raise _in_doubt(writer.name, "assessor")
        return _taken(writer.name, "who wrote each comment", table)

    # Students write about teachers, and teachers about students, so a person's heading can be a
    # writer's too. It is not if each subject has one value of it, as they have one name.
    for column in columns:
        if column.many and _says(column.name, _OF_A_PERSON):
            if not settings.subject:
                raise _in_doubt(column.name, "subject", "assessor")
            values = column.ids.groupby(ids_of(table, settings.subject)).nunique()
            if values.empty or (values <= 1).mean() < _NEARLY_ALL:
                raise _in_doubt(column.name, "assessor")
    return None


def _best(columns: list[_Recurring], heading: str) -> _Recurring | None:
    """Of the columns with such a heading, ids come before names, which two people can share."""
    return max(
        (column for column in columns if _says(column.name, heading)),
        key=lambda column: ("name" not in column.name.lower(), column.ids.nunique()),
        default=None,
    )


def _taken(name: str, meaning: str, table: Table) -> str:
    note = f"'{name}' is taken to say {meaning}, since its ids recur. If it does not, give: "
    table.notes.append(Advice(note, {"ignore": [name]}))
    return name


def _in_doubt(name: str, *roles: str) -> InputError:
    if holds_a_full_name(name):
        name = personal.in_initials(name)
    remedies = [
        Advice(f"If it says {_MEANINGS[role]}, give ", {role: [name]}, ". ") for role in roles
    ]
    return InputError(
        f"The column '{name}' looks like ids of people who have several rows each. Left unused, "
        "it would make chance look like a finding. ",
        *remedies,
        "If not, give ",
        {"ignore": [name]},
        ".",
    )


def _recurring_columns(table: Table, settings: Settings) -> list[_Recurring]:
    # A column of names to mask has a role, but can be the only ids that there are.
    taken = with_roles(settings, "names") + named(settings, "by", "places")
    groups = _first_groups(table, settings)
    columns = []
    for name in table.besides(taken):
        if not settings.subject or _says(name, f"{_OF_A_PERSON}|{_OF_A_WRITER}"):
            ids = _ids(table, name, settings)
            if _could_be_ids(ids):
                columns.append(_Recurring(name, ids, groups))
    return columns


def _ids(table: Table, name: str, settings: Settings) -> pd.Series:
    """The keys of a column's cells, without the blank ones."""
    keys = by_value(ids_in(read_column(table, name, settings.missing, is_label=True)), id_key)
    return keys[keys != ""]


def _could_be_ids(ids: pd.Series) -> bool:
    """Short values, of which a tenth or more are repeats. Dates and measurements are no ids."""
    distinct = ids.drop_duplicates()
    if not _FEWEST_IDS <= len(distinct) <= 0.9 * len(ids):
        return False
    is_prose = distinct.str.count(" ").mean() > 3
    is_measured = distinct.str.fullmatch(r"-?\d*[.,]\d*[1-9]\d*").any()
    return not (is_prose or is_measured or looks_like_dates(distinct))


def _first_groups(table: Table, settings: Settings) -> pd.Series:
    """The known levels of the table's first group column. Groups from a roster give none."""
    for name in filter(table.has, settings.group):
        levels = by_value(table.column(name), level_key)
        return levels[levels != ""]
    return pd.Series(dtype=object)


def _says(heading: str, pattern: str) -> bool:
    return bool(re.fullmatch(pattern, _in_words(heading)))


def _in_words(heading: str) -> str:
    """'StudentID' and 'student_id' are both 'student id'."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading)
    return " ".join(re.findall(r"[^\W_]+", spaced.lower()))
