"""From a file to a study's rows. Every row is used, or counted under one reason.

`load_sample` opens the file, and `_read_rows` lists the steps.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

import pandas as pd

from faintpraise.errors import InputError, flag
from faintpraise.languages import ENGLISH
from faintpraise.reading import (
    comments,
    exports,
    extras,
    ids,
    main_language,
    main_rating,
    order,
    people,
    personal,
    repeats,
    selection,
)
from faintpraise.reading.answers import Unsettled
from faintpraise.reading.letters import folder
from faintpraise.reading.letters.step import add_people, offer_candidates, read_letters
from faintpraise.reading.levels import read_references
from faintpraise.reading.roles import named, with_roles
from faintpraise.reading.roster import no_roster, open_roster, roster_beside
from faintpraise.reading.source import Source
from faintpraise.reading.table import Table
from faintpraise.reading.where import conditions
from faintpraise.settings import Settings

REASONS = selection.WORDING["reasons"]  # Why a row can be left out.


@dataclass
class Sample:
    """Everything that was read of a file. Its comments are not masked yet.

    Attributes:
        rows: Every row, indexed by its number in the file. The columns are `comment`, `rating`,
            `subject`, `assessor`, `names` and `reason`, which is a key of `REASONS` or empty.
            Where they are given, there are also `assessor_group`, `prediction`, `group:NAME`,
            `adjust:NAME`, `code:NAME`, `theme:NAME` and `by:OPTION`, and where there are several,
            `box:NAME` and `rating:NAME`. Without a rating, `rating` is all NaN. Without subject
            ids, each row is its own subject.
        kind: The file's format, in words.
        labels: The names of the rating scale's points, lowest first. Some may have none.
        references: For each group column, the level that --reference names, or None.
        roster_names: Every name on the roster.
        notes: What the user should know about how the file was read.
        ids: The subjects whom the user should look at, by reason.
        unsettled: Those who are not surely on the roster, with their candidates.
        letters: What was cut from each letter, and its file's name. Most studies have none.
        others: The categories, numbers and dates that have no role.
        language: That of the study, one of `languages.CHOICES`.
        selection: The --where conditions, in words.
        unused: Every column with no role, whether or not it is in `others`.
        of_the_roster: Those of them that only the roster has.
        settings: Those given, and any columns of ids that they left out.
        ids_taken: Those columns of ids, by the option that would have named each.
        other_way_round: What to give if the rating's best end is the wrong one.
    """

    rows: pd.DataFrame
    kind: str
    labels: dict[float, str] = field(default_factory=dict)
    references: dict[str, str | None] = field(default_factory=dict)
    roster_names: Sequence[str] = ()
    notes: list[str] = field(default_factory=list)
    ids: dict[str, list[str]] = field(default_factory=dict)
    others: pd.DataFrame = field(default_factory=pd.DataFrame)
    language: str = ENGLISH
    selection: Sequence[str] = ()
    unused: Sequence[str] = ()
    settings: Settings = field(default_factory=Settings)
    ids_taken: dict[str, str | list[str]] = field(default_factory=dict)
    other_way_round: str = ""
    unsettled: Unsettled = field(default_factory=Unsettled)
    letters: pd.DataFrame = field(default_factory=pd.DataFrame)
    of_the_roster: Sequence[str] = ()

    @property
    def english(self) -> bool:
        """Whether the study is in English, which the measures need."""
        return self.language == ENGLISH

    @property
    def used(self) -> pd.DataFrame:
        """The rows that are not excluded."""
        return self.rows[self.rows["reason"] == ""]

    @property
    def rated(self) -> pd.DataFrame:
        """Those rows, and the ones that lack only a comment."""
        return self.rows[self.rows["reason"].isin(["", "empty_comment"])]


def load_sample(settings: Settings) -> Sample:
    """Read and check a study's file.

    Args:
        settings: They name the file, or several, and the columns to use.

    Returns:
        Every row, used or not, and what was learnt of them.

    Raises:
        InputError: The file cannot be read, does not fit the options, or has no usable row.
    """
    with _opened(settings) as source:
        return _read_rows(source)


def load_unsettled(settings: Settings) -> Unsettled:
    """List the subjects who are not surely on the roster, even if that leaves no row to use.

    Args:
        settings: As for `load_sample`.

    Returns:
        Those among the rows that --where chooses, with their candidates.
    """
    with _opened(settings) as source:
        selection.choose_rows(source)
        return source.enrolment.unsettled(source.subjects[source.open])


@contextmanager
def _opened(settings: Settings) -> Iterator[Source]:
    """The table with its roster, for a block whose errors should name the files."""
    settings = folder.with_defaults(settings)
    folder.require_roster(settings)
    _check_options(settings)
    roster = _given_roster(settings)
    with exports.opened(settings, with_roles(settings) + named(settings, "by")) as table:
        order.require_oldest_first(table, settings)
        settings = ids.with_ids(table, settings)
        source = Source(table, roster or roster_beside(table, settings), settings)
        offer_candidates(source)
        yield source


def _given_roster(settings: Settings) -> Table | None:
    if not (settings.roster or settings.roster_sheet):
        return None
    if not settings.subject:
        raise InputError("--roster needs --subject, the column that says who was evaluated.")
    return open_roster(settings)


def _read_rows(source: Source) -> Sample:
    """The steps. Each adds columns to `source.rows`, or excludes some rows, or both."""
    selection.choose_rows(source)
    letters = read_letters(source)
    damaged = comments.read_boxes(source)
    repeats.drop_copies(source, damaged)
    people.read_people(source)
    add_people(source, letters)
    people.read_groups(source)
    labels, why_unrated, other_way_round = main_rating.read(source)

    source.exclude(source.rows["rating"].isna(), why_unrated)
    source.exclude(damaged, "damaged_comment")
    source.exclude(source.rows["comment"] == "", "empty_comment")
    language = main_language.keep(source)
    _require_a_row(source)

    extras.read(source)
    people.note_spellings(source)

    settings = source.settings
    groups = {name: f"group:{name}" for name in settings.group}
    return Sample(
        source.rows,
        source.table.kind,
        labels=personal.shown_labels(labels, settings),
        references=read_references(
            settings.reference, source.rows[source.open], groups, source.notes
        ),
        roster_names=source.roster_names,
        notes=source.notes,
        ids=source.to_check,
        unsettled=source.unsettled,
        letters=letters,
        of_the_roster=[name for name in source.unused if not source.table.has(name)],
        selection=selection.in_words(source),
        others=source.others,
        unused=source.unused,
        language=language,
        settings=settings,
        other_way_round=other_way_round,
    )


def sample_from_frame(frame: pd.DataFrame, settings: Settings) -> Sample:
    """Read a table that is in memory, such as the demo's, by the same steps as a file.

    Args:
        frame: Cells of text.
        settings: They name the columns to use.

    Returns:
        The sample, numbered as if it came from a file with one header row.
    """
    cells = pd.DataFrame(frame.to_numpy(object), range(2, len(frame) + 2), dtype=object)
    table = Table(cells, list(frame), "synthetic table")
    return _read_rows(Source(table, _given_roster(settings) or no_roster(), settings))


def require_rating(settings: Settings, what: str) -> None:
    """Stop if the study has no rating.

    Args:
        settings: The study's options.
        what: The option or command that needs one, for the message.

    Raises:
        InputError: There is no --rating.
    """
    if not settings.rating:
        raise InputError(
            f"{what} works only with a rating, and this study has none. Give its column with "
            "--rating."
        )


def _check_options(settings: Settings) -> None:
    """What can be refused before the file is opened."""
    absent = ", ".join(flag(name) for name in ("text", "group") if not getattr(settings, name))
    if absent:
        elsewhere = (
            "" if settings.group else " If the groups are in a list of people, give --roster."
        )
        raise InputError(
            f"Say which columns to use with {absent}.{elsewhere} `faintpraise check FILE` "
            "suggests them."
        )
    for name in ("predictions", "levels", "main_rating"):
        if getattr(settings, name):
            require_rating(settings, flag(name))
    shown = [*with_roles(settings, "ignore"), *named(settings, "by"), *conditions(settings.where)]
    personal.require_headings(shown, settings)
    ids.require_groups_of_people(settings)


def _require_a_row(source: Source) -> None:
    if not source.open.any():
        counts = source.rows["reason"].value_counts()
        reasons = ", ".join(f"{count:,}: {REASONS[why]}" for why, count in counts.items())
        advice = " ".join([*source.notes, "Check the options."])
        raise InputError(f"No row can be used ({reasons}). {advice}")
