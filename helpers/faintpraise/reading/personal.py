"""What must stay out of the report: columns of people or free text, and labels that hold a name.

A column is judged by its values alone. Its heading neither excuses nor condemns it, and is judged
apart. Whether some words are a name is decided in `naming.py` and `full_names.py`.

With --places, the user vouches that a column's labels and heading name places or things. That
never excuses free text, ids, or the names of the study's own people.
"""

import re
from collections.abc import Collection, Iterable
from statistics import fmean, median

import pandas as pd

from faintpraise.errors import InputError, rows_named
from faintpraise.reading.full_names import (
    ADDRESS,
    has_title,
    holds_a_full_name,
    is_like_a_name,
    is_own_name,
    may_hold_a_name,
    without_places,
)
from faintpraise.reading.limits import MAX_BY_LEVELS, MAX_LEVELS
from faintpraise.reading.naming import STAND_IN, could_be_a_name, names_in, without_names
from faintpraise.reading.scales import Labels
from faintpraise.reading.values import NUMBER, header_key, refuse
from faintpraise.settings import Settings
from faintpraise.small_cells import MIN_PEOPLE

WITHHELD = "withheld column"
_MOST_LETTERS = 100  # In a label.
_MOST_WORDS = 8  # In a column's usual label.
_MOST_JUDGED = 200  # Of a column's different labels.
# Such as A0012, but no year.
_ID = r"(?!.*(?<!\d)(?:19|20)\d\d(?!\d))[^\W\d]{0,12}[-_ ]?\d{3,}\w*"


# Columns


def people_of(rows: pd.DataFrame, settings: Settings) -> pd.DataFrame:
    """Pick the columns that say who each row is about and by.

    Args:
        rows: A study's rows. Stored ones have no `names`.
        settings: The study's options.

    Returns:
        `subject`, and `assessor` and `names` where the study has them.
    """
    assessor = ["assessor"] if settings.assessor else []
    return rows.filter(["subject", *assessor, "names"])


def held_in(cells: pd.Series, people: pd.DataFrame, *, are_places: bool = False) -> str:
    """Say what makes a column personal.

    This is the lenient rule, for whether a column may be held equal. Its labels are published only
    by a stricter one.

    Args:
        cells: The column, as text.
        people: The ids of its rows, as `people_of` gives them.
        are_places: Whether to believe that labels which look like names are not.

    Returns:
        "names", "ids" or "free text", or "" if it is not personal.
    """
    known = cells[cells != ""].dropna()
    values = known.unique()
    numeric = all(map(NUMBER.fullmatch, values))
    if numeric and not "".join(values).isdecimal():  # Empty, or measurements.
        return ""
    if median(value.count(" ") for value in values) >= _MOST_WORDS:
        return "free text"
    if not are_places and fmean(map(is_like_a_name, values[:_MOST_JUDGED])) > 0.5:
        return "names"

    like_ids = [value for value in values if re.fullmatch(_ID, value)]
    if not numeric and len(values) > 10 and len(like_ids) / len(values) > 0.8:
        return "ids"

    # Whatever they look like, labels are ids if nearly each belongs to one person.
    ids = people.loc[known.index]
    is_one_persons = ids.where(ids != "").groupby(known).transform("nunique") == 1
    return "ids" if len(values) > 4 and is_one_persons.mean().max() > 0.9 else ""


def are_places(column: str, settings: Settings) -> bool:
    """Ask whether the user has vouched for a column.

    Args:
        column: Its heading, as an option gives it.
        settings: The study's options.

    Returns:
        Whether --places names it.
    """
    return header_key(column.removesuffix(":year")) in map(header_key, settings.places)


def are_categories(levels: pd.Series, most: int) -> bool:
    """Judge a column before it is known who the rows are about.

    Args:
        levels: The column, as text.
        most: How many different labels it may have.

    Returns:
        Whether it is plainly not one of people or comments. It may still need --places.
    """
    labels = levels.dropna().unique()
    return not (
        len(labels) > most
        or held_in(levels, levels.index.to_frame())
        or any(map(is_private, labels))
    )


def require_labels(
    levels: pd.Series,
    flag: str,
    column: str,
    rows: pd.DataFrame,
    settings: Settings,
    private: Collection[str] = (),
) -> None:
    """Stop unless the levels that are to be compared can be published.

    Args:
        levels: Each row's label, or NaN.
        flag: "--by", or else what to call the column's role.
        column: Its heading.
        rows: The study's rows, with their ids.
        settings: The study's options.
        private: The study's comments, names and ids, which no label may equal.

    Raises:
        InputError: If they are too many, or seem to be people, ids or comments. The message quotes
            none of them.
    """
    labels = levels.dropna().unique()
    what = f"The {flag} column '{column}'"
    most = MAX_BY_LEVELS if flag == "--by" else MAX_LEVELS

    held = "ids, numbers or free text"
    if len(labels) <= most:
        held = _surely_held_in(levels, people_of(rows, settings))
    if held:
        raise InputError(
            f"{what} has {len(labels):,} levels and looks like {held}, which would appear in the "
            f"report. Choose a column of at most {most} categories that people share."
        )

    misplaced = levels.isin([label for label in labels if _is_a_comment_or_id(label, private)])
    refuse(misplaced, f"{what} holds a comment, name or id", "Check whether cells have shifted.")
    if are_places(column, settings):
        return

    # The report never names a level of --by that has only a few people.
    sizes = rows["subject"].groupby(levels).nunique()
    unnamed = sizes.index[sizes < MIN_PEOPLE] if flag == "--by" else ()
    doubtful = levels.isin(_like_names(labels, unnamed))
    if doubtful.any():
        raise InputError(
            f"{what} looks like names, in {rows_named(levels.index[doubtful])}, and its labels "
            "would appear in the report. If they are people, choose another column, or give them "
            "other labels with --recode. If they are places or things, add: ",
            {"places": [column]},
        )


def may_be_listed(
    labels: Iterable[str], column: str, cells: pd.Series, rows: pd.DataFrame, settings: Settings
) -> bool:
    """Judge labels that the report can do without, as those of Table 1 and of --where.

    Args:
        labels: The ones that would be shown.
        column: Their column's heading.
        cells: That whole column, as text.
        rows: The study's rows, with their ids.
        settings: The study's options.

    Returns:
        Whether the report may show them.
    """
    labels = list(labels)
    if _surely_held_in(cells, people_of(rows, settings)) or any(map(_is_a_comment_or_id, labels)):
        return False
    if are_places(column, settings):
        return True
    return not (_like_names(labels) or _are_mostly_names(cells.dropna().unique()))


def _surely_held_in(cells: pd.Series, people: pd.DataFrame) -> str:
    """What --places cannot excuse: free text, ids, and the names of the study's own people."""
    held = held_in(cells, people, are_places=True)
    if held:
        return held

    labels = cells.dropna().head(10 * _MOST_JUDGED)
    own_names = sum(map(is_own_name, labels, people.loc[labels.index].to_numpy()))
    return "names" if own_names > len(labels) / 2 else ""


# Labels


def is_private(label: str) -> bool:
    """Judge one label by itself.

    Args:
        label: One value of a column.

    Returns:
        Whether it reads as a comment, an e-mail address or a full name.
    """
    return (
        len(label) > _MOST_LETTERS or has_title(label) or holds_a_full_name(without_places(label))
    )


def unless_a_name(label: str) -> str:
    """Make a level safe to print.

    Args:
        label: One value of a column.

    Returns:
        The label, or "[name]" in place of all of it if any of its words may be a name.
    """
    return STAND_IN if _has_a_name(label) else label


def require_term(term: str, what: str, column: str, settings: Settings) -> None:
    """Stop at a name in something that the user typed for the report to show.

    Args:
        term: What they typed.
        what: How the message begins, such as "The decision".
        column: What --places would have to name to excuse it.
        settings: The study's options.

    Raises:
        InputError: If it seems to hold a name. The message leaves the name out.
    """
    if not are_places(column, settings) and _has_a_name(term):
        raise InputError(
            f"{what} '{without_names(term)}' seems to hold a name, and would appear in the report. "
            f"Rename it or, if it is a place or a thing, give '{without_names(column)}' in full to "
            "--places."
        )


def shown_labels(labels: Labels, settings: Settings) -> Labels:
    """Make a rating scale's labels safe to publish.

    Args:
        labels: The label of each point.
        settings: The study's options.

    Returns:
        The same without any name. The point then tells labels apart: "As good as [name] (4)".
    """
    is_vouched_for = any(are_places(column, settings) for column in settings.rating)
    shown = dict(labels)
    for point, label in labels.items():
        if not is_vouched_for and without_names(label) != label:
            shown[point] = f"{without_names(label)} ({point:g})"
    return shown


def _has_a_name(label: str) -> bool:
    return bool(names_in(without_places(label)))


def _is_a_comment_or_id(label: str, private: Collection[str] = ()) -> bool:
    # A year can equal someone's id by chance.
    is_id = len(label) > 3 and label in private and not NUMBER.fullmatch(label)
    return is_id or len(label) > _MOST_LETTERS or bool(re.search(ADDRESS, label))


def _like_names(labels: Collection[str], unnamed: Collection[str] = ()) -> list[str]:
    """The labels that may be names: each by itself, or all together, as Young, Cook and Hill are.

    For a label that the report leaves `unnamed`, one doubtful word is not enough.
    """
    if _are_mostly_names(labels):
        return list(labels)
    return [
        label
        for label in labels
        if is_private(label) or (label not in unnamed and _has_a_name(label))
    ]


def _are_mostly_names(labels: Collection[str]) -> bool:
    judged = list(filter(None, labels))[:_MOST_JUDGED]
    return sum(map(_could_be_a_person, judged)) > len(judged) / 2


def _could_be_a_person(label: str) -> bool:
    words = re.findall(r"[^\W\d_]{2,}", without_places(label))
    is_numbered = re.search(r" \d", label)  # As "Field 12" is.
    is_bare_name = len(words) == 1 and not is_numbered and could_be_a_name(words[0])
    return is_bare_name or _has_a_name(label) or is_like_a_name(label)


# Headings


def withheld_headings(headings: Collection[str]) -> dict[str, str]:
    """Decide what the report calls the unused columns whose headings may hold a name.

    Args:
        headings: Those of all the unused columns, in order.

    Returns:
        For each such heading, one like "withheld column 2".
    """
    # Stored options may hold these numbers, so the headings that the first rule withholds keep
    # theirs.
    doubtful = dict.fromkeys([*filter(may_hold_a_name, headings), *filter(names_in, headings)])
    return {heading: f"{WITHHELD} {number}" for number, heading in enumerate(doubtful, 1)}


def heading_behind(shown: str, headings: Collection[str]) -> str | None:
    """Find a withheld column by what the report calls it.

    Args:
        shown: Such as "withheld column 2".
        headings: Those of all the unused columns, in order.

    Returns:
        Its heading in the file, or None if the report calls no column so.
    """
    behind = {name: heading for heading, name in withheld_headings(headings).items()}
    return behind.get(shown)


def in_initials(heading: str) -> str:
    """Shorten a heading to what its owner needs to find it.

    Args:
        heading: Such as "Seen by Okonjo".

    Returns:
        The first letter of each word: "S. b. O.".
    """
    return re.sub(r"(?<=[^\W\d_])[^\W\d_]+", ".", heading)


def require_headings(headings: Iterable[str], settings: Settings) -> None:
    """Stop at a name in the heading of a column with a role, which the report must call something.

    Args:
        headings: The columns, as the options give them.
        settings: The study's options.

    Raises:
        InputError: If one seems to hold a name. The message leaves the name out.
    """
    for heading in headings:
        shown = without_names(heading)
        if shown != heading and not are_places(heading, settings):
            raise InputError(
                f"The heading '{shown}' seems to hold a name, and would appear in the report. If "
                f"it is a person's, call the column '{shown}' in its option, brackets included, or "
                "rename it in the file. If it is a place or a thing, give the heading to --places."
            )
