"""What a manuscript's Table 1 needs besides the groups' sizes and means: spreads, totals, and who is where."""

import numpy as np
import pandas as pd

from faintpraise.dataset import Dataset
from faintpraise.gaps.finding import people
from faintpraise.gaps.outcome import Results
from faintpraise.privacy.open_ratings import Level, open_levels
from faintpraise.reading.personal import may_be_listed
from faintpraise.reading.values import as_text
from faintpraise.small_cells import enough, none_small
from faintpraise.stats.contrasts import by_size

_MOST_LEVELS = 12
_UNKNOWN, _OTHER = "unknown", "other"


def describe(data: Dataset) -> Results:
    """`spread` has each level that may be shown, `total` everyone, and `splits` the groups by each other column."""
    about, table, spread = people(data), data.table, []
    for level in about["levels"]:
        rows = table[table[level["column"]] == level["level"]]
        if enough(rows):
            unknown = {name: rows[f"adjust:{name}"].isna().sum() for name in data.settings.adjust}
            figures = _spread(data, rows, (level["column"], level["level"]))
            spread.append(
                {key: level[key] for key in ("column", "level")} | figures | {"unknown": unknown}
            )
    if not enough(table):
        return {"spread": spread, "total": None, "splits": []}
    total = {key: about[key] for key in ("subjects", "assessors")} | _spread(data, table, None)
    mean_rating = table["rating"].mean() if None in open_levels(data).means else None
    total |= {
        "comments": len(table),
        "mean_rating": mean_rating,
        "mean_words": table["length"].mean(),
    }
    columns = {
        name: table[f"adjust:{name}"]
        for name in data.settings.adjust
        if _holds_no_people(data, name)
    }
    if data.settings.assessor_group:
        columns = {"Writer's group": table["assessor_group"]} | columns
    splits = [
        entry
        for group in data.groups
        for name in columns
        for entry in _split(table, group, name, columns[name])
    ]
    return {"spread": spread, "total": total, "splits": splits}


def _spread(data: Dataset, rows: pd.DataFrame, level: Level) -> Results:
    q1, median, q3 = rows["length"].quantile([0.25, 0.5, 0.75])
    figures = {
        "q1_words": q1,
        "median_words": median,
        "q3_words": q3,
        "sd_words": rows["length"].std(),
    }
    if level not in open_levels(data).spreads:
        return figures | {"sd_rating": None}
    tenth_of_a_grade = 1 - int(np.floor(np.log10(people(data)["rating_scale"]["step"])))
    return figures | {"sd_rating": round(rows["rating"].std(), tenth_of_a_grade)}


def _holds_no_people(data: Dataset, name: str) -> bool:
    values = data.table[f"adjust:{name}"]
    if pd.api.types.is_numeric_dtype(values) and values.nunique() > 2:
        return True
    cells = as_text(values)
    large = [
        label for label, rows in data.table.groupby(cells) if enough(rows)
    ]  # The others are pooled.
    return may_be_listed(large, name, cells, data.table, data.settings)


def _split(table: pd.DataFrame, group: str, name: str, values: pd.Series) -> list[Results]:
    """For each level of `group` and for everyone (None): a number's mean and SD, or the comments in each category."""
    sides = {level: rows.index for level, rows in table.groupby(group) if enough(rows)} | {
        None: table.index
    }
    about = {"column": group, "by": name}
    if pd.api.types.is_numeric_dtype(values) and values.nunique() > 2:
        if not none_small(table[values.notna()], [group]):
            return []
        return [
            about | {"level": level, "mean": values[rows].mean(), "sd": values[rows].std()}
            for level, rows in sides.items()
        ]
    if (categories := _showable(table, group, values)) is None:
        return []
    order = sorted(by_size(categories), key=lambda category: category in (_OTHER, _UNKNOWN))
    return [
        about
        | {"level": level, "category": category, "comments": (categories[rows] == category).sum()}
        for category in order
        for level, rows in sides.items()
    ]


def _showable(table: pd.DataFrame, group: str, values: pd.Series) -> pd.Series | None:
    """The categories, with the smallest pooled until no cell has fewer than five people."""
    categories = values.map(
        lambda value: f"{value:g}" if isinstance(value, float) else str(value), na_action="ignore"
    )
    categories = categories.astype(object).fillna(_UNKNOWN)
    named = [
        name for name in by_size(categories) if none_small(table[categories == name], [group])
    ][:_MOST_LEVELS]
    while named and not none_small(table[~categories.isin(named)], [group]):
        named.pop()
    return categories.where(categories.isin(named), _OTHER) if named else None
