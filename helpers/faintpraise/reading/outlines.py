"""A report that writes a name once, above blank cells, means it for those rows too.

    Worker         Gender   Reviewer        Comment
    Alma Arkwell   F        Thea Zellweg    ...
                            Nell Birchall   ...         also about Alma Arkwell
    Anton Brand    M        Thea Zellweg    ...

A name that is merely missing must not become the one above it. So the blanks must show the pattern
of such a report: they stand in the first columns, under most names, and each name occurs once or
begins the form's questions afresh.
"""

from dataclasses import replace

import pandas as pd

from faintpraise.reading.id_columns import WRITERS
from faintpraise.reading.profiles import Profile, profiles
from faintpraise.reading.surveys import redcap_forms
from faintpraise.reading.table import Table
from faintpraise.settings import Settings

_FEWEST_NAMES = 3
_NEARLY_ALL = 0.95


def filled_down(table: Table, settings: Settings) -> Table:
    """Give each row the names that were written once above it.

    Args:
        table: One sheet of an export.
        settings: The options, which may say which column holds the people.

    Returns:
        The table with those cells filled in, and a note. Most tables come back as they are.
    """
    if redcap_forms(table):  # Its blanks have rules of their own.
        return table
    columns = profiles(table)
    subjects = [columns[table.codes(name).name] for name in settings.subject if table.has(name)]
    cells = table.cells
    filled: list[int] = []

    for place, column in columns.items():
        if column.is_prose:
            break
        if place not in filled and _heads_blocks(column, subjects, bool(filled), columns):
            # The cells beside the name are taken from its own row, where they may be blank too.
            blocks = (column.cells != "").cumsum()
            beside = _blank_with(place, columns)
            cells = cells.copy()
            cells[beside] = cells[beside].groupby(blocks).transform("first")
            filled += beside

    if not filled:
        return table
    names = "', '".join(table.names[place] for place in sorted(set(filled)))
    note = f"In '{names}', a value that stands once above blank cells was applied to them too."
    return replace(table, cells=cells, notes=[*table.notes, note])


def _heads_blocks(
    column: Profile, subjects: list[Profile], is_nested: bool, columns: dict[int, Profile]
) -> bool:
    """Whether each of a column's values stands for the blank rows below it."""
    starts = column.cells != ""
    if starts.all() or not starts.iloc[0] or starts.sum() < _FEWEST_NAMES:
        return False
    blocks = starts.cumsum()
    if (blocks.value_counts() > 1).mean() < 0.5:
        return False

    # An answer that only a form's first question has is no heading, and an id is no answer.
    is_called_so = column.says("person", "name", "id", "always_writer")
    is_of_people = column in subjects or is_called_so or column.is_names
    if not is_of_people and not (is_nested and column.is_dates):
        return False
    if any(_begins_afresh(other, starts, blocks) for other in columns.values()):
        return True

    if column.distinct < _NEARLY_ALL * starts.sum() or column.says(*WRITERS):
        return False

    def changes(other: Profile) -> bool:
        return (other.filled.groupby(blocks).nunique() > 1).any()

    # A subject or a group that changes under one name shows that the blank rows are other people's.
    groups = [other for other in columns.values() if other.says("group")]
    are_mixed = bool(groups) and all(map(changes, groups))
    return not are_mixed and not any(map(changes, subjects))


def _begins_afresh(questions: Profile, starts: pd.Series, blocks: pd.Series) -> bool:
    """Whether a column's few values come round in each block, as a form's questions do."""
    if len(questions.filled) < len(starts) or not 2 <= questions.distinct <= starts.sum() * 10:
        return False
    if pd.concat([blocks, questions.cells], axis="columns").duplicated().mean() > 0.01:
        return False
    # Chance does not give most blocks the same first value, and keep it out of their other rows.
    first = questions.cells[starts].mode()[0]
    is_first = questions.cells == first
    return is_first[starts].mean() > 0.5 and starts[is_first].mean() >= _NEARLY_ALL


def _blank_with(place: int, columns: dict[int, Profile]) -> list[int]:
    """The column, its neighbours that are blank wherever it is, and any such column of groups."""
    below = columns[place].cells == ""

    def is_blank_too(other: int) -> bool:
        column = columns.get(other)
        return column is not None and all(column.cells[below] == "") and not column.is_prose

    run = [place]
    for step in (-1, 1):
        other = place + step
        while is_blank_too(other):
            run.append(other)
            other += step
    groups = [other for other in columns if columns[other].says("group") and is_blank_too(other)]
    return sorted({*run, *groups})
