"""What the notebooks need to work in the open on any study, without showing a small cell."""

import pandas as pd

from faintpraise import simulate
from faintpraise.dataset import Dataset
from faintpraise.display.blocks import show
from faintpraise.gaps.finding import Finding
from faintpraise.privacy.open_ratings import open_levels
from faintpraise.small_cells import shown


def showable(data: Dataset, *, rated: bool = True) -> Dataset:
    """Choose the rows for a worked step, and say so if they are not the study's own.

    Args:
        data: The study's dataset.
        rated: Whether the step needs a rating.

    Returns:
        The dataset or, where it cannot be used or would show fewer than five people, a simulation.
    """
    if rated and not data.has_rating:
        why = "This study has no rating"
    elif rated and not open_levels(data).compares(data.pairs[0]):
        why = "This study's ratings would give a small count away"
    elif data.english and shown(two_groups(data), ["group"])["group"].nunique() == 2:
        return data
    else:
        why = "This study is too small to show, or not in English"
    print(f"{why}, so the worked steps use simulated rows.")

    frame = simulate.scores(rows=400, subjects=100)
    frame["text"] = simulate.study(rows=400, subjects=100)["comment"]
    return Dataset.from_frame(frame, group="group", subject="subject", text="text", synthetic=True)


def two_groups(data: Dataset) -> pd.DataFrame:
    """Take the rows of the first comparison. Once a model has scored them, the held-out ones.

    Args:
        data: What `showable` gave.

    Returns:
        The rows, with their level as `group`, and `in_group`, which is 0 for the reference.
    """
    pair = data.pairs[0]
    rows = data.table[pair.select(data.table)]
    if "prediction" in rows:
        rows = rows.dropna(subset="prediction")
    levels = rows[pair.column]
    return rows.assign(group=levels, in_group=(levels == pair.group).astype(int))


def in_cells(data: Dataset) -> pd.DataFrame:
    """Split the rows of the first comparison by the writer's group too.

    Args:
        data: What `showable` gave.

    Returns:
        The rows, with a `cell` such as "F on M". Failing two that can be shown, it is the group.
    """
    rows = two_groups(data)
    if data.settings.assessor_group:
        writers = rows["assessor_group"]
        main = rows[writers.isin(writers.value_counts().index[:2])]
        main = main.assign(cell=main["assessor_group"] + " on " + main["group"])
        cells = shown(main, ["cell"], data.columns.people)
        if cells["cell"].nunique() > 1:
            return cells
    return rows.assign(cell=rows["group"])


def two_by_two(rows: pd.DataFrame, present: pd.Series) -> pd.DataFrame:
    """Count the comments with and without a theme, by group.

    Args:
        rows: What `two_groups` gave.
        present: 1 for each row that has the theme, and 0 for the others.

    Returns:
        The four counts, or invented ones where a cell would be too small.
    """
    cells = shown(rows.assign(theme=present.map({1: "with", 0: "without"})), ["group", "theme"])
    if len(cells) == len(rows) and cells.groupby(["group", "theme"]).ngroups == 4:
        return pd.crosstab(cells["group"], cells["theme"])
    print(
        "A cell of this theme's table rests on fewer than five people, so these counts are "
        "invented."
    )
    return pd.DataFrame({"with": [30, 15], "without": [70, 85]}, ["A", "B"])


def show_tables(finding: Finding) -> None:
    """Display the tables that the report has for a finding.

    Args:
        finding: What an analysis returned.
    """
    show(finding.tables())
