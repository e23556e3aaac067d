"""Make the table with a row for each evaluation, once it is known which rows belong together."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from faintpraise.errors import InputError
from faintpraise.reading import limits
from faintpraise.reading.by_question import sequence
from faintpraise.reading.by_question.evaluations import Evaluations
from faintpraise.reading.headers import JOINT
from faintpraise.reading.profiles import Profile, count
from faintpraise.reading.table import Answers, Table
from faintpraise.reading.values import header_key, numbers

_NEARLY_ALL = 0.9


def widened(found: Evaluations) -> Table:
    """Give each question a column.

    A column with one value for each evaluation stays as it is, be that value repeated in every
    row or given only once.

    Args:
        found: Each row's evaluation and question.

    Returns:
        The new table, with a note on what was done.

    Raises:
        InputError: It would be too large, or --where leaves nothing of it.
    """
    rows = found.rows
    long = rows.table
    others = [place for place in rows.columns if place not in found.about_questions]
    answers = [place for place in others if _holds_answers(place, found)]

    applied = rows.filters_on(found.about_questions + answers)
    kept = rows.meeting(applied) & ~found.copies
    if not kept.any():
        raise InputError("No row meets the conditions of --where. Check them.")
    cells = long.cells[kept]
    evaluation = cells.index.to_series().groupby(found.numbers[kept]).transform("first")
    question = found.labels[kept].astype(pd.CategoricalDtype(_in_order(found))).rename(found.name)
    index = pd.Index(evaluation.unique())
    limits.check_size(len(index), len(index) * len(answers) * question.nunique(), spare=0)

    wide = replace(long, names=[], questions=[], labels={}, short_rows={})
    columns: list[pd.Series] = []

    def add(name: str, title: str, values: pd.Series, place: int) -> None:
        wide.names.append(name)
        wide.questions.append(title)
        columns.append(values.reindex(index, fill_value=""))
        if long.names[place] in long.labels:
            wide.labels[name] = long.labels[long.names[place]]

    for place in others:
        if place not in answers:
            filled = cells[place][cells[place] != ""]
            name, title = long.titles()[place]
            under = question[filled.index].unique()
            if len(under) == 1 and not title:  # The column can be named by its one question.
                title = under[0]
            add(name, title, filled.groupby(evaluation).first(), place)

    became: dict[int, list[str]] = {place: [] for place in answers}
    for label, own in cells[answers].groupby(question, observed=True):
        for place, name, values in _named(label, own, long):
            add(name, "", values.groupby(evaluation[values.index]).first(), place)
            became[place].append(name)

    wide.cells = pd.concat(columns, axis="columns", ignore_index=True).astype(object)
    titles = [long.titles()[place] for place in answers]
    as_they_stood = Table(
        cells[answers].set_axis(range(len(answers)), axis="columns"),
        [name for name, _ in titles],
        long.kind,
        [title for _, title in titles],
        long.labels,
    )
    wide.answers = Answers(as_they_stood, evaluation, question, list(became.values()), applied)
    note = (
        f"The file has a row for each '{found.name}'. Its {len(cells):,} rows were read as "
        f"{len(index):,} evaluations of {question.nunique():,} questions, and each goes by the "
        "number of its first row."
    )
    wide.notes = [*long.notes, note, *found.notes]
    return wide


def _holds_answers(place: int, found: Evaluations) -> bool:
    """Whether a column's values differ within evaluations, and are more than stamps or slips."""
    column = found.rows.columns[place]
    filled = (column.cells != "").to_numpy()
    if place in found.rows.people or not filled.any():
        return False
    evaluations = count(found.numbers[filled])
    values = count(found.numbers[filled], column.codes[filled])
    if values == evaluations:
        return False

    is_named = place in found.rows.texts | found.rows.ratings
    if is_named or column.has_prose:
        return True
    if column.is_dates or _is_each_rows_id(column):
        return False
    is_scale = column.is_graded or column.says("answer", "rating", "comment")
    return is_scale or evaluations < _NEARLY_ALL * values


def _is_each_rows_id(column: Profile) -> bool:
    has_decimals_or_words = column.sample.str.contains(r"\d[.,]\d| ").any()
    return column.distinct == len(column.cells) and not has_decimals_or_words


def _in_order(found: Evaluations) -> list[str]:
    """The questions as the rows have them or, if those are mixed, by number or by the alphabet."""
    labels = found.labels.groupby(found.asked).first()
    order = sequence.form_order(found.numbers, found.asked)
    if order is not None:
        return list(labels[order])

    labels = labels.sort_values()
    for place in found.about_questions:
        column = found.rows.columns[place]
        if column.is_graded:
            positions = numbers(column.cells, column.name, ".").groupby(found.asked).min()
            return list(labels.iloc[np.argsort(positions[labels.index].to_numpy(), kind="stable")])
    return list(labels)


def _named(label: str, own: pd.DataFrame, long: Table) -> Iterator[tuple[int, str, pd.Series]]:
    """One question's columns: each one's place in the long table, its name and its filled cells.

    The rating, or the only answer, is called as the question is. Any other is "Teamwork - Comment".
    """
    answers = {place: Profile(long.names[place], own[place]) for place in own}
    answers = {place: one for place, one in answers.items() if one.distinct}
    if not answers:
        return

    def rank(place: int) -> tuple[bool, ...]:
        one = answers[place]
        is_called_so = one.is_graded and one.says("answer", "rating")
        is_number = one.is_graded and one.sample.str.match(r"-?\d").mean() > 0.5
        return not one.says("counted"), is_called_so, is_number, not one.has_prose

    # Of two ratings, such as the employee's and the manager's, neither stands for the question.
    best = max(map(rank, answers))
    main = [place for place in answers if rank(place) == best]
    is_taken = header_key(label) in map(header_key, long.names)
    for place, one in answers.items():
        name = label if main == [place] and not is_taken else f"{label}{JOINT}{one.name}"
        yield place, name, one.filled
