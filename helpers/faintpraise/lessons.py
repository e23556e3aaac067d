"""What the notebooks need to work in the open on any study, without showing a small cell."""

import pandas as pd

from faintpraise import simulate
from faintpraise.dataset import Dataset
from faintpraise.privacy.open_ratings import open_levels
from faintpraise.small_cells import shown


def showable(data: Dataset, *, rated: bool = True) -> Dataset:
    """The dataset or, where a side of its first comparison has fewer than five people, a simulated one.

    A lesson that needs no rating says so with `rated=False`.
    """
    if rated and not data.has_rating:
        print("This study has no rating, so the worked steps use simulated rows.")
    elif rated and not open_levels(data).compares(data.pairs[0]):
        print(
            "This study's ratings would give a small count away, so the worked steps use simulated rows."
        )
    elif data.english and shown(two_groups(data), ["group"])["group"].nunique() == 2:
        return data
    else:
        print(
            "This study is too small to show, or not in English, so the worked steps use simulated rows."
        )
    frame = simulate.scores(rows=400, subjects=100).assign(
        text=simulate.study(rows=400, subjects=100)["comment"]
    )
    return Dataset.from_frame(frame, group="group", subject="subject", text="text", synthetic=True)


def two_groups(data: Dataset) -> pd.DataFrame:
    """The held-out rows of the first comparison, with its levels as `group` and a 0/1 column `in_group`."""
    pair = data.pairs[0]
    rows = data.table[pair.select(data.table)].dropna(
        subset=data.table.columns.intersection(["prediction"])
    )
    return rows.assign(
        group=rows[pair.column], in_group=(rows[pair.column] == pair.group).astype(int)
    )


def in_cells(data: Dataset) -> pd.DataFrame:
    """The same, with a `cell` of assessor group by subject group. Failing two that can be shown, it is the group."""
    rows = two_groups(data)
    if data.settings.assessor_group:
        main = rows[rows["assessor_group"].isin(rows["assessor_group"].value_counts().index[:2])]
        cells = shown(
            main.assign(cell=main["assessor_group"] + " on " + main["group"]),
            ["cell"],
            data.columns.people,
        )
        if cells["cell"].nunique() > 1:
            return cells
    return rows.assign(cell=rows["group"])


def two_by_two(rows: pd.DataFrame, present: pd.Series) -> pd.DataFrame:
    """Comments with and without a theme, by group. Invented counts stand in where a cell would be too small."""
    cells = shown(rows.assign(theme=present.map({1: "with", 0: "without"})), ["group", "theme"])
    if len(cells) == len(rows) and cells.groupby(["group", "theme"]).ngroups == 4:
        return pd.crosstab(cells["group"], cells["theme"])
    print(
        "A cell of this theme's table rests on fewer than five people, so these counts are invented."
    )
    return pd.DataFrame({"with": [30, 15], "without": [70, 85]}, ["A", "B"])
