"""Rows that are not separate evaluations: copies, and the rows for each question of one form."""

import re
from contextlib import suppress
from itertools import combinations

import pandas as pd

from faintpraise.errors import Advice, InputError
from faintpraise.reading import dates
from faintpraise.reading.exports import part_of
from faintpraise.reading.source import Source, with_roles
from faintpraise.reading.values import NUMBER, by_value

_DROP = {"duplicates": ["drop"]}
SPACES_IN_A_LONG_COMMENT = 7  # Two people can be given the same short one.
_QUESTION = (
    r"question|competenc|criteri|dimension|domain|milestone|variable|attribute|aspect"
    r"|\b(?:items?|skills?|measure|metric|epa|category|field|prompt|q|qid)\b"
)
_OCCASION = (
    r"rotation|semester|quarter|clerkship|placement|encounter|instance|occasion|timestamp"
    r"|\b(?:date|time|day|week|month|year|term|block|period|cycle|round|wave|shift|session|visit"
    r"|event|course)s?\b"
)


def drop_copies(source: Source, damaged: pd.Series) -> None:
    """Exclude the rows that equal an earlier one, in the same export or another.

    Without ids, two people can both be given "Good job" and a 3. Then only long comments are taken
    for copies, and only where copies are rare enough to be accidents.

    Args:
        source: The rows so far, with their comments. It gains exclusions and notes.
        damaged: The rows whose comment a spreadsheet replaced, which may have differed before.

    Raises:
        InputError: One export is a corrected copy of another.
    """
    settings = source.settings
    comments = source.rows["comment"]
    long = comments.str.count(" ") >= SPACES_IN_A_LONG_COMMENT
    may_drop = settings.duplicates != "keep"
    certain = bool(settings.subject) or settings.duplicates == "drop"
    if may_drop and part_of(comments).nunique() > 1:
        _drop_overlap(source, long, certain)

    equal = source.table.cells[source.open & ~damaged].duplicated()
    are_accidents = equal.mean() < 0.1
    copies = equal & may_drop & (certain | (long[equal.index] & are_accidents))
    source.exclude(copies, "duplicate")

    kept = sum(equal & ~copies & (comments[equal.index] != ""))
    other = why = ""
    if copies.any():
        other = "other "
        why = " The comment is short enough to be given twice, unlike a copy's."
    if kept:
        note = (
            f"{kept:,} {other}{'row equals' if kept == 1 else 'rows equal'} an earlier one, and "
            f"counted as a separate evaluation.{why} "
        )
        source.notes.append(Advice(note, _DROP, " drops such rows."))


def _drop_overlap(source: Source, long: pd.Series, certain: bool) -> None:
    """Exclude the rows that an earlier export has too, in every column that all of them fill."""
    comments = source.rows["comment"][source.open]
    long = long[source.open]
    files = _in_order(part_of(comments))
    shared = [comments]
    for place, cells in source.table.cells[source.open].items():
        all_fill_it = (cells != "").groupby(files).any().all()
        is_added = source.table.names[place] in ("file", "sheet")
        if all_fill_it and not is_added:
            shared.append(_plainly(source.table.labelled(cells), source.settings.date_order))
    alike = files.groupby(shared)

    if source.settings.duplicates == "auto":
        unmatched = files[alike.transform("nunique") == 1]
        _refuse_corrected_copy(comments[long], files, set(unmatched))

    none_recurs_in_a_file = all(alike.size() == alike.nunique())
    overlap = (files > alike.transform("min")) & (long | certain | none_recurs_in_a_file)
    if overlap.any():
        source.exclude(overlap, "duplicate")
        source.notes.append(
            f"The exports overlap in {overlap.sum():,} rows. Each counts once, in the earliest."
        )


def _in_order(parts: pd.Series) -> pd.Series:
    """A number for each export or worksheet, which rises in the order in which they were given."""
    return pd.Series(parts.factorize()[0], parts.index)


def _refuse_corrected_copy(
    long: pd.Series, files: pd.Series, with_rows_of_their_own: set[int]
) -> None:
    """Stop at an export and its corrected copy, where a corrected row would count in both versions.

    Nearly all their long comments are the same. An export that only adds rows to an earlier one
    leaves that one no row of its own, and is let through.
    """
    for (first, these), (_, those) in combinations(long.groupby(files), 2):
        are_telling = these.nunique() >= max(10, 0.9 * len(these))
        if are_telling and these.isin(those).mean() >= 0.9 and first in with_rows_of_their_own:
            earlier, later = (part_of(rows).iloc[0] for rows in (these, those))
            raise InputError(
                f"{later} seems to be a corrected copy of {earlier}, so a row that was "
                "corrected would count twice. Give one of them or, to keep both and drop only the "
                "rows that are equal, ",
                _DROP,
                ".",
            )


def _plainly(cells: pd.Series, date_order: str | None) -> pd.Series:
    """Without what differs between formats: 4.0 is 4, and 1/2/24 a day."""
    with suppress(InputError):
        if dates.looks_like_dates(cells):
            return dates.read_dates(cells, "", date_order).astype(str).fillna("")

    def plain(cell: str) -> str:
        if NUMBER.fullmatch(cell):
            return re.sub(r"(\.\d*?)0+$", r"\1", cell.replace(",", ".")).removesuffix(".")
        return " ".join(cell.casefold().split())

    return by_value(cells, plain)


def join_questions(source: Source, damaged: pd.Series) -> None:
    """Where the file has a row per question, make each evaluation one row, with its mean rating.

    Args:
        source: The rows so far, with their people and ratings. It gains exclusions and a note.
        damaged: The rows whose comment a spreadsheet replaced.

    Raises:
        InputError: Comments repeat, and nothing says whether for questions or for occasions.
    """
    settings = source.settings
    rows = source.rows

    # What the rows of one evaluation have in common.
    identity = rows.filter(regex="^(comment$|assessor$|group:)").assign(damaged=damaged)
    if settings.subject:
        identity["subject"] = rows["subject"]
    identity = identity[source.open]

    most_repeat = len(identity) >= 4 and identity.duplicated(keep=False).mean() >= 0.6
    # With no comment at all, no row can be used, and that is the cause to name.
    if settings.duplicates == "keep" or not most_repeat or not any(identity["comment"]):
        return
    found = _evaluations(source, identity)
    if not found:
        return

    evaluations, question = found
    for name in rows.filter(regex="^rating(:|$)"):
        rows[name] = rows[name].groupby(evaluations).transform("mean")
    source.exclude(evaluations.duplicated(), "repeated_evaluation")

    note = (
        f"The file has one row per '{question}', with the comment repeated. Each evaluation counts "
        "once"
    )
    if settings.rating:
        note += (
            ", with the mean of its ratings. To use one question's rating, give "
            f'--where "{question}=VALUE"'
        )
    source.notes.append(f"{note}.")


def _evaluations(source: Source, identity: pd.DataFrame) -> tuple[pd.Series, str] | None:
    """A number for each row's evaluation, and the name of the column of questions, if there is one.

    That column has a few values, and never repeats one within a set of rows that share their people
    and comment. The same comment given every month looks just the same, so the column must say
    which it is.
    """
    table = source.table
    cells = table.cells[source.open]
    taken = set(map(table.find, with_roles(source.settings)))
    places: dict[str, list] = {"question": [], "occasion": [], "unclear": []}
    for place, titles in enumerate(table.titles()):
        kind = _kind(" ".join(titles), cells[place])
        if kind == "occasion" or place not in taken:
            places[kind].append(place)

    # A time stamp can differ between the rows of one evaluation, so occasions split the sets only
    # at the second try.
    for shared in (identity, identity.join(cells[places["occasion"]])):
        sets = shared.groupby(list(shared), dropna=False, sort=False).ngroup()
        question = _telling_apart(cells[places["question"]], sets)
        if question is None and _telling_apart(cells[places["occasion"]], sets) is None:
            question = _telling_apart(cells[places["unclear"]], sets)
        if question is None:
            continue

        name = table.names[question]
        if question in places["unclear"] and source.settings.duplicates != "drop":
            raise InputError(
                f"Most comments are repeated for each value of '{name}'. If those rows are "
                "separate evaluations, give ",
                {"duplicates": ["keep"]},
                ". If they are the questions of one evaluation, give ",
                _DROP,
                f' to use the mean of its ratings, or --where "{name}=VALUE" to use one.',
            )
        # Where a set has a question twice, the second begins another evaluation.
        turn = sets.groupby([sets, cells[question]]).cumcount()
        return sets.groupby([sets, turn]).ngroup(), name
    return None


def _telling_apart(columns: pd.DataFrame, sets: pd.Series) -> int | None:
    """The first column with a few values, most of which stand once each in most sets of rows."""
    for place, cells in columns.items():
        values = cells.nunique()
        if 2 <= values <= min(100, len(sets) / 2):
            by_set = cells.groupby(sets)
            asked = by_set.transform("nunique")
            # More than half of two or more values is at least two.
            if ((asked > values / 2) & (asked == by_set.transform("size"))).mean() > 0.6:
                return place
    return None


def _kind(title: str, cells: pd.Series) -> str:
    """What a column holds, by its title or its values: "question", "occasion" or "unclear"."""
    words = " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", title)).lower()
    values = list(filter(None, cells.unique()[:100]))
    if values and all(map(dates.DATE.fullmatch, values)):
        return "occasion"
    if re.search(_QUESTION, words):
        return "question"
    if re.search(_OCCASION, words):
        return "occasion"
    if any(re.search(r"(?i)\?$|^overall\b|^q\d+$", value) for value in values):
        return "question"
    return "unclear"
