"""Rows that are not separate evaluations: copies, within an export or across several, and one row per question."""

import re
from contextlib import suppress
from itertools import combinations

import pandas as pd

from faintpraise.errors import InputError
from faintpraise.reading import dates
from faintpraise.reading.exports import file_of
from faintpraise.reading.source import Source, with_roles
from faintpraise.reading.values import NUMBER, by_value

SPACES_IN_A_LONG_COMMENT = 7  # Two people can be given the same short one.
_FEWEST_COMPARED, _NEARLY_ALL = 10, 0.9
_QUESTION = re.compile(
    r"question|competenc|criteri|dimension|domain|milestone|variable|attribute|aspect"
    r"|\b(?:items?|skills?|measure|metric|epa|category|field|prompt|q|qid)\b"
)
_OCCASION = re.compile(
    r"rotation|semester|quarter|clerkship|placement|encounter|instance|occasion|timestamp"
    r"|\b(?:date|time|day|week|month|year|term|block|period|cycle|round|wave|shift|session|visit|event|course)s?\b"
)


def drop_copies(source: Source, damaged: pd.Series) -> None:
    """Without ids, two people can both be given "Good job" and a 3. Then only long comments are taken for copies."""
    settings, comments = source.settings, source.rows["comment"]
    certain = bool(settings.subject) or settings.duplicates == "drop"
    long = comments.str.count(" ") >= SPACES_IN_A_LONG_COMMENT
    if len(settings.data) > 1 and settings.duplicates != "keep":
        _drop_overlap(source, long | certain)
    equal = source.table.cells[source.open & ~damaged].duplicated()
    are_accidents = equal.mean() < 0.1
    equal = equal.reindex(comments.index, fill_value=False)
    copies = equal & (settings.duplicates != "keep") & (certain | (long & are_accidents))
    source.exclude(copies, "duplicate")
    if kept := (equal & ~copies & (comments != "")).sum():
        other = "other " if copies.any() else ""
        rows = f"1 {other}row equals" if kept == 1 else f"{kept:,} {other}rows equal"
        why = (
            " The comment is short enough to be given twice, unlike a copy's."
            if copies.any()
            else ""
        )
        source.notes.append(
            f"{rows} an earlier one, and counted as a separate evaluation.{why} --duplicates drop drops such rows."
        )


def _drop_overlap(source: Source, certain: pd.Series) -> None:
    """The rows that an earlier export has too, in every column that all of them fill."""
    comments = source.rows["comment"][source.open]
    files = file_of(comments)
    shared = [
        _plainly(source.table.labelled(cells), source.settings.date_order)
        for _, cells in source.table.cells[source.open].items()
        if (cells != "").groupby(files).any().all() and not cells.str.fullmatch(r"File \d+").all()
    ]
    alike = files.groupby([comments, *shared])
    none_recurs_in_a_file = alike.size().eq(alike.nunique()).all()
    overlap = (files > alike.transform("min")) & (certain[source.open] | none_recurs_in_a_file)
    if source.settings.duplicates == "auto":
        _refuse_corrected_copy(comments, left_over=alike.transform("nunique") == 1)
    if overlap.any():
        source.exclude(overlap, "duplicate")
        source.notes.append(
            f"The exports overlap in {overlap.sum():,} rows. Each counts once, in the earliest."
        )


def _refuse_corrected_copy(comments: pd.Series, left_over: pd.Series) -> None:
    """Stop at an export and its corrected copy, since each corrected row would count in both its versions.

    `left_over` marks the rows that equal none in another export. An export that only adds rows to an
    earlier one leaves none over in that one, and is let through.
    """
    long = comments[comments.str.count(" ") >= SPACES_IN_A_LONG_COMMENT]
    for (first, these), (second, those) in combinations(long.groupby(file_of(long)), 2):
        are_telling = these.nunique() >= max(_FEWEST_COMPARED, _NEARLY_ALL * len(these))
        if (
            are_telling
            and these.isin(those).mean() >= _NEARLY_ALL
            and left_over[file_of(comments) == first].any()
        ):
            raise InputError(
                f"File {second} seems to be a corrected copy of File {first}, so a row that was corrected would count "
                "twice. Give one of them or, to keep both and drop only the rows that are equal, --duplicates drop."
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
    """Where the file has a row per question, make each evaluation one row, with the mean of its ratings."""
    settings, rows = source.settings, source.rows
    who = [
        "comment",
        "assessor",
        *rows.filter(regex="^group:"),
        *(["subject"] if settings.subject else []),
    ]
    identity = rows.assign(damaged=damaged).loc[source.open, [*who, "damaged"]]
    if (
        settings.duplicates == "keep"
        or len(identity) < 4
        or identity.duplicated(keep=False).mean() < 0.6
    ):
        return
    if (identity["comment"] == "").all():  # No row can be used, and that is the cause to name.
        return
    if not (found := _evaluations(source, identity)):
        return
    evaluations, question = found
    for name in rows.filter(regex="^rating(:|$)"):
        rows[name] = rows[name][source.open].groupby(evaluations).transform("mean")
    source.exclude(evaluations.duplicated(), "repeated_evaluation")
    note = f"The file has one row per '{question}', with the comment repeated. Each evaluation counts once"
    if settings.rating:
        note += f', with the mean of its ratings. To use one question\'s rating, give --where "{question}=VALUE"'
    source.notes.append(f"{note}.")


def _evaluations(source: Source, identity: pd.DataFrame) -> tuple[pd.Series, str] | None:
    """A number for each row's evaluation, and the name of the column of questions, if there is one.

    That column has a few values, and never repeats one within a set of rows that share their people and comment. The
    same comment given every month looks just the same, so the column must say which it is.
    """
    table, cells = source.table, source.table.cells[source.open]
    kinds = {
        place: _kind(" ".join(title), cells[place]) for place, title in enumerate(table.titles())
    }
    occasions = [place for place, kind in kinds.items() if kind == "occasion"]
    taken = {*map(table.find, with_roles(source.settings)), *occasions}
    candidates = sorted(
        (place for place in kinds if place not in taken),
        key=lambda place: kinds[place] != "question",
    )
    # A time stamp can differ between the rows of one evaluation, so occasions only split sets that need it.
    for shared in (identity, identity.join(cells[occasions])):
        sets = shared.groupby(list(shared), dropna=False, sort=False).ngroup()
        place = next((place for place in candidates if _tells_apart(cells[place], sets)), None)
        if place is None:
            continue
        name, in_doubt = table.names[place], kinds[place] != "question"
        if in_doubt and any(_tells_apart(cells[occasion], sets) for occasion in occasions):
            continue
        if in_doubt and source.settings.duplicates != "drop":
            raise InputError(
                f"Most comments are repeated for each value of '{name}'. If those rows are separate evaluations, give "
                "--duplicates keep. If they are the questions of one evaluation, give --duplicates drop to use the "
                f'mean of its ratings, or --where "{name}=VALUE" to use one.'
            )
        return sets.groupby([sets, sets.groupby([sets, cells[place]]).cumcount()]).ngroup(), name
    return None


def _tells_apart(cells: pd.Series, sets: pd.Series) -> bool:
    """Whether most sets of rows hold most of a column's few values, each once."""
    if not 2 <= cells.nunique() <= min(100, len(sets) / 2):
        return False
    sizes, asked = sets.groupby(sets).transform("size"), cells.groupby(sets).transform("nunique")
    return bool(((asked > 1) & (2 * asked > cells.nunique()) & (asked == sizes)).mean() > 0.6)


def _kind(title: str, cells: pd.Series) -> str:
    """What a column holds, by its title or its values: "question", "occasion", or "" where neither says."""
    words = " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", title)).lower()
    values = [value for value in cells.unique()[:100] if value]
    if values and all(map(dates.DATE.fullmatch, values)):
        return "occasion"
    if _QUESTION.search(words):
        return "question"
    if _OCCASION.search(words):
        return "occasion"
    asks = any(re.search(r"\?$|^overall\b|^q\d+$", value, re.IGNORECASE) for value in values)
    return "question" if asks else ""
