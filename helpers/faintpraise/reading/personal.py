"""What must stay out of the report: columns that hold people or free text, and labels and headings that hold a name.

A column is judged by its values alone. Its heading neither excuses nor condemns it.
"""

import re
from collections.abc import Collection, Iterable, Mapping
from itertools import groupby
from statistics import fmean, median

import pandas as pd

from faintpraise.errors import InputError, command_line, rows_named
from faintpraise.masking import groups, lexicon
from faintpraise.masking.vocabulary import Kind, kind
from faintpraise.reading import limits, naming
from faintpraise.reading.values import NUMBER, header_key, refuse
from faintpraise.settings import Settings
from faintpraise.small_cells import MIN_PEOPLE
from faintpraise.text.wordlists import sections

WITHHELD = "withheld column"
_MOST_LETTERS, _MOST_WORDS, _MOST_JUDGED = 100, 8, 200
_ID = re.compile(
    r"(?!.*(?<!\d)(?:19|20)\d\d(?!\d))[^\W\d]{0,12}[-_ ]?\d{3,}\w*"
)  # Such as A0012, but no year.
_TITLE = re.compile(
    r"(?<![^\W_])(dr|prof|professor|mr|mrs|ms|mx|miss)[._ ]+([^\W\d_]+)", re.IGNORECASE
)
_ADDRESS = re.compile(r"\w@\w+\.\w")
_LISTS = sections("masking/words.txt")
_LABEL_WORDS = groups.LABEL_WORDS | set(_LISTS["labels"])
_WITH_INITIAL = re.compile(r"[A-Z]\.? [A-Z][a-z]{3,}|[A-Z][a-z]{3,}, [A-Z]\.?")


def people_of(rows: pd.DataFrame, settings: Settings) -> pd.DataFrame:
    """The columns that say who each row is about and by. Stored rows have no `names`."""
    return rows.filter(
        ["subject", "assessor", "names"] if settings.assessor else ["subject", "names"]
    )


def held_in(cells: pd.Series, people: pd.DataFrame, *, are_places: bool = False) -> str:
    """What makes a column personal: "names", "ids" or "free text", or else nothing. `people` has its rows' ids.

    This is the lenient rule, for whether a column may be held equal. Its labels are published only by a stricter one.
    """
    values = [value for value in cells.dropna().unique() if value]
    numeric = all(map(NUMBER.fullmatch, values))
    if numeric and not (values and all(map(str.isdecimal, values))):
        return ""
    if median(value.count(" ") for value in values) >= _MOST_WORDS:
        return "free text"
    if not are_places and fmean(map(_is_like_a_name, values[:_MOST_JUDGED])) > 0.5:
        return "names"
    if (
        not numeric
        and len(values) > 10
        and fmean(bool(_ID.fullmatch(value)) for value in values) > 0.8
    ):
        return "ids"
    if len(values) <= 4:
        return ""
    known = cells[cells.isin(values)]
    ids = people.loc[known.index]
    one_persons = ids.where(ids != "").groupby(known).transform("nunique") == 1
    return "ids" if one_persons.mean().max() > 0.9 else ""


def are_places(column: str, settings: Settings) -> bool:
    """Whether the user has said that a column's labels and heading name places or things."""
    return header_key(column.removesuffix(":year")) in map(header_key, settings.places)


def are_categories(levels: pd.Series, most: int) -> bool:
    """Whether a column is plainly not one of people or comments. It may still need --places."""
    labels, rows = levels.dropna().unique(), pd.DataFrame({"row": levels.index}, levels.index)
    return (
        len(labels) <= most
        and not held_in(levels, rows)
        and not any(is_private(label, ()) for label in labels)
    )


def require_labels(
    levels: pd.Series,
    flag: str,
    column: str,
    rows: pd.DataFrame,
    settings: Settings,
    private: Collection[str] = (),
) -> None:
    """Stop unless the levels that `flag` compares can be published. `private` holds the comments, names and ids."""
    labels = levels.dropna().unique()
    what, most = (
        f"The {flag} column '{column}'",
        limits.MAX_BY_LEVELS if flag == "--by" else limits.MAX_LEVELS,
    )
    people = people_of(rows, settings)
    if (
        held := "ids, numbers or free text"
        if len(labels) > most
        else _surely_held_in(levels, people)
    ):
        raise InputError(
            f"{what} has {len(labels):,} levels and looks like {held}, which would appear in the report. Choose a "
            f"column of at most {most} categories that people share."
        )
    misplaced = levels.isin([label for label in labels if _is_a_comment_or_id(label, private)])
    refuse(misplaced, f"{what} holds a comment, name or id", "Check whether cells have shifted.")
    if are_places(column, settings):
        return
    sizes = people["subject"].groupby(levels).nunique()
    pooled = (
        sizes.index[sizes < MIN_PEOPLE] if flag == "--by" else ()
    )  # The report never names these.
    if doubtful := _like_names(labels, pooled):
        raise InputError(
            f"{what} looks like names, in {rows_named(levels.index[levels.isin(doubtful)])}, and its labels would "
            "appear in the report. If they are people, choose another column, or give them other labels with "
            f"--recode. If they are places or things, add: {_vouching(column)}"
        )


def may_be_listed(
    labels: Iterable[str], column: str, cells: pd.Series, rows: pd.DataFrame, settings: Settings
) -> bool:
    """Whether the report may show these labels of a column that it can do without, as Table 1 and --where can."""
    labels = list(labels)
    if _surely_held_in(cells, people_of(rows, settings)) or any(
        _is_a_comment_or_id(label, ()) for label in labels
    ):
        return False
    if are_places(column, settings):
        return True
    return not (_like_names(labels) or _are_mostly_names(cells.dropna().unique()))


def _surely_held_in(cells: pd.Series, people: pd.DataFrame) -> str:
    """What --places cannot excuse: free text, ids, and the names of the study's own people."""
    if held := held_in(cells, people, are_places=True):
        return held
    pairs = (
        people.loc[cells.index].assign(label=cells).dropna(subset="label").head(_MOST_JUDGED * 10)
    )
    are_own = [_is_own_name(label, " ".join(map(str, names))) for *names, label in pairs.to_numpy()]
    return "names" if are_own and fmean(are_own) > 0.5 else ""


def _is_own_name(label: str, names: str) -> bool:
    """Whether a label is made of the name of someone in its row, as "Okonjo" and "aokonjo" are of "Ada Okonjo"."""
    parts = [word for word in _words(names) if len(word) > 3 and not _is_ordinary(word)]
    return any(part in word for word in _words(label) for part in parts)


def _like_names(labels: Collection[str], pooled: Collection[str] = ()) -> list[str]:
    """The labels that may be names: each by itself, or all of them together, as Young, Cook and Hill are."""
    if _are_mostly_names(labels):
        return list(labels)
    with_a_name = [
        label for label in labels if label not in pooled and naming.names_in(without_places(label))
    ]
    return [label for label in labels if label in with_a_name or is_private(label, ())]


def _are_mostly_names(labels: Collection[str]) -> bool:
    def could_be_one(label: str) -> bool:
        words = re.findall(r"[^\W\d_]{2,}", without_places(label))
        is_numbered = re.search(r" \d", label)  # As "Field 12" is.
        is_bare = len(words) == 1 and not is_numbered and naming.could_be_a_name(words[0])
        return is_bare or bool(naming.names_in(without_places(label))) or _is_like_a_name(label)

    judged = [label for label in labels if label][:_MOST_JUDGED]
    return bool(judged) and fmean(map(could_be_one, judged)) > 0.5


def _vouching(column: str) -> str:
    return command_line(["--places", column])


def _is_a_comment_or_id(label: str, private: Collection[str]) -> bool:
    """A year can equal someone's id by chance."""
    is_id = len(label) > 3 and label in private and not NUMBER.fullmatch(label)
    return is_id or len(label) > _MOST_LETTERS or bool(_ADDRESS.search(label))


def is_private(label: str, private: Collection[str]) -> bool:
    """Whether one label is a comment, a full name or an id."""
    return (
        _is_a_comment_or_id(label, private)
        or _has_title(label)
        or holds_a_full_name(without_places(label))
    )


def holds_a_full_name(text: str) -> bool:
    """Two words in a row that are not ordinary ones: a common name among them, or else two that no list holds."""
    for run in _runs(text):
        is_common = any(_is_listed(word) and kind(word) is Kind.NAME for word in run)
        unlisted = [word for word in run if len(word) > 3 and _is_unlisted(word)]
        is_rare = (
            len(unlisted) > 1 and max(map(len, unlisted)) > 5
        )  # Shorter ones are more often abbreviations.
        if len(run) > 1 and (is_common or is_rare):
            return True
    return _has_title(text)


def may_hold_a_name(text: str) -> bool:
    """The strict rule, for what costs little to withhold. A long word that no list holds is enough."""
    words = [word for run in _runs(text) for word in run]
    return _is_like_a_name(text) or any(
        _is_listed(word) or (len(word) > 4 and _is_unlisted(word)) for word in words
    )


def without_places(label: str) -> str:
    """Places are named after people. "Jo Ames Hospital" is one, and "Jo Ames, hospital" is not."""

    def unless_a_place(part: re.Match[str]) -> str:
        words = _words(part[0]) or [""]
        is_marked = words[0] in _LISTS["before a place"] or any(
            word in _LISTS["places"] for word in words
        )
        return "" if is_marked or " ".join(words) in lexicon.places() else part[0]

    return re.sub(r"[^()/;:,]+", unless_a_place, re.sub(r"\s[-–—]\s", ";", label))


def unless_a_name(label: str) -> str:
    return naming.STAND_IN if naming.names_in(without_places(label)) else label


def published(headings: Collection[str]) -> dict[str, str]:
    """What the report calls each unused column."""
    # Stored options may hold these numbers, so the headings that the first rule withholds keep theirs.
    withheld = list(filter(may_hold_a_name, headings))
    withheld += [name for name in headings if name not in withheld and naming.names_in(name)]
    return {name: name for name in headings} | {
        name: f"{WITHHELD} {n}" for n, name in enumerate(withheld, 1)
    }


def heading_behind(shown: str, headings: Collection[str]) -> str | None:
    """The unused column that the report gives this name."""
    return next((heading for heading, name in published(headings).items() if name == shown), None)


def in_initials(heading: str) -> str:
    """Enough of a heading for its owner to find it."""
    return re.sub(r"(?<=[^\W\d_])[^\W\d_]+", ".", heading)


def require_headings(headings: Iterable[str], settings: Settings) -> None:
    """Stop at a name in the heading of a column that has a role, since the report must call it something."""
    for heading in headings:
        if (
            not are_places(heading, settings)
            and (shown := naming.without_names(heading)) != heading
        ):
            raise InputError(
                f"The heading '{shown}' seems to hold a name, and would appear in the report. If it is a person's, "
                f"call the column '{shown}' in its option, brackets included, or rename it in the file. If it is a "
                "place or a thing, give the heading to --places."
            )


def require_term(term: str, what: str, column: str, settings: Settings) -> None:
    """Stop at a name in something that the user typed for the report to show. `column` is what --places would name."""
    if not are_places(column, settings) and naming.names_in(without_places(term)):
        raise InputError(
            f"{what} '{naming.without_names(term)}' seems to hold a name, and would appear in the report. Rename it "
            f"or, if it is a place or a thing, give '{naming.without_names(column)}' in full to --places."
        )


def shown_labels(labels: Mapping[float, str], settings: Settings) -> dict[float, str]:
    """A rating scale's labels, without any name: "As good as [name] (4)"."""
    shown = dict(labels)
    if not any(are_places(column, settings) for column in settings.rating):
        for point, label in labels.items():
            if (without := naming.without_names(label)) != label:
                shown[point] = f"{without} ({point:g})"
    return shown


def _is_like_a_name(value: str) -> bool:
    """Too little to judge one label by, but enough where most of a column's values are so."""
    runs = _runs(without_places(value))
    is_pair = any(
        sum(len(word) > 3 or kind(word) is Kind.SHARED for word in run) > 1 for run in runs
    )
    has_initial = _WITH_INITIAL.fullmatch(value) and any(len(run) > 1 for run in runs)
    return bool(
        is_pair
        or has_initial
        or _has_title(value)
        or any(_is_listed(word) for run in runs for word in run)
    )


def _has_title(text: str) -> bool:
    """As in "Dr. Okonjo", but not "Prof rating" or "Professor II". An e-mail address counts too."""
    for title, word in _TITLE.findall(text):
        is_other = (
            title in ("MR", "MS", "mr", "ms") or len(word) < 4 or _is_ordinary(lexicon.fold(word))
        )
        if not is_other or (title in ("Dr", "Mr", "Mrs", "Ms") and word.istitle()):
            return True
    return bool(_ADDRESS.search(text))


def _runs(text: str) -> list[list[str]]:
    """Each run of words that are not ordinary ones. A comma does not end one, as in "Ames, Jo"."""
    parts = [groupby(_words(part), _is_ordinary) for part in re.split(r"[()/;:]", text)]
    return [list(run) for part in parts for ordinary, run in part if not ordinary]


def _words(text: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])|['’]s\b", " ", text)
    return re.findall(r"[^\W\d_]+", lexicon.fold(spaced))


def _is_ordinary(word: str) -> bool:
    """A single letter may be an initial."""
    return len(word) > 1 and (word in _LABEL_WORDS or kind(word) is Kind.WORD)


def _is_listed(word: str) -> bool:
    """A name that is no everyday word too."""
    is_rare = len(word) > 3 and kind(word) is not Kind.SHARED and word in lexicon.world_names()
    return (is_rare or kind(word) is Kind.NAME) and not (
        _is_ordinary(word) or word in _LISTS["particles"]
    )


def _is_unlisted(word: str) -> bool:
    """No word or place that any list holds."""
    return kind(word) is Kind.UNKNOWN and (
        word in lexicon.world_names() or not lexicon.is_proper(word)
    )
