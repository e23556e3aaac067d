"""Groups and covariates: one name for each level, however it was spelt."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

import pandas as pd

from faintpraise.errors import InputError
from faintpraise.reading.dates import looks_like_dates
from faintpraise.reading.values import UNKNOWN, by_value, canonical, header_key, numbers, refuse

_SAME = {"f": "female", "woman": "female", "women": "female", "females": "female"}
_SAME |= {"m": "male", "man": "male", "men": "male", "males": "male"}
_SAME |= {"nonbinary": "non binary", "nb": "non binary", "y": "yes", "n": "no"}
_MISSING_CODES = (8, 9, 77, 88, 98, 99, 777, 888, 998, 999, 9999)
YES_OR_NO = {"yes": 1.0, "true": 1.0, "1": 1.0, "no": 0.0, "false": 0.0, "0": 0.0}
_MAX_LABEL, _MAX_CATEGORIES, _FEW_NUMBERS = 100, 100, 20


def level_key(cell: str) -> str:
    """What all spellings of a level share. It is empty where the level is unknown."""
    key = canonical(cell)
    if key in UNKNOWN:
        return ""
    if cell.lstrip().startswith(("<", ">")):
        return cell.strip()[0] + key
    return _SAME.get(key, re.sub(r"(?<=\d)\.0+$", "", key))


def option_key(cell: str) -> str:
    """What an option matches. It can name one way of writing "unknown", since NA can also be Native American."""
    return level_key(cell) or canonical(cell)


def matches(cells: pd.Series, key: str) -> pd.Series:
    """The cells that have an option's key. The empty key stands for every unknown cell."""
    return by_value(cells, option_key if key else level_key) == key


def recodes(options: Sequence[str], columns: Sequence[str]) -> dict[str, dict[str, str]]:
    """Parse --recode COL:OLD=NEW into {column: {key of old: new}}."""
    changes: dict[str, dict[str, str]] = {column: {} for column in columns}
    for option in options:
        named, _, change = option.partition(":")
        old, equals, new = change.rpartition("=")
        spellings = [column for column in columns if header_key(column) == header_key(named)]
        if not (spellings and equals):
            raise InputError(
                "--recode must look like COL:OLD=NEW, where COL is a group, covariate or --by column."
            )
        for column in spellings:
            changes[column][option_key(old)] = new.strip()
    return changes


def read_levels(cells: pd.Series, recode: Mapping[str, str]) -> pd.Series:
    """Each cell's level, named by its commonest spelling, or None where it is unknown."""

    def recoded(cell: str) -> str:
        return recode.get(option_key(cell), recode.get(level_key(cell), " ".join(cell.split())))

    cells = by_value(cells, recoded)
    counts, names = Counter(cells.tolist()), {"": ""}
    for spelling in sorted(counts, key=lambda cell: (-counts[cell], cell)):
        names.setdefault(level_key(spelling), spelling)
    return by_value(cells, lambda cell: names[level_key(cell)] or None)


def or_none(levels: pd.Series) -> pd.Series:
    return levels.astype(object).where(levels.notna(), None)


def read_covariate(
    cells: pd.Series, column: str, recode: Mapping[str, str], decimal: str | None
) -> pd.Series:
    """Numbers if it has many distinct ones. Otherwise categories, so that site 3 is not three times site 1."""
    levels = read_levels(cells, recode)
    if len(levels) and levels.isna().all():
        raise InputError(
            f"The covariate '{column}' is unknown in every usable row, so it would adjust for nothing. "
            "Fill it in, or leave it out of --adjust."
        )
    values = numbers(levels.fillna(""), column, decimal)
    if levels.nunique() > _FEW_NUMBERS and values.count() > 0.8 * levels.count():
        odd = levels.notna() & values.isna()
        refuse(
            odd, f"The covariate '{column}' holds numbers, but not", "Mend or empty those cells."
        )
        return values
    if levels.nunique() > _MAX_CATEGORIES:
        raise InputError(
            f"The covariate '{column}' has {levels.nunique():,} categories; the limit is {_MAX_CATEGORIES}. "
            "Use a coarser column, such as the year instead of the date."
        )
    return levels


def read_code(cells: pd.Series, column: str, decimal: str | None) -> pd.Series:
    """The user's own code or score, on its own scale. Yes and no are 1 and 0, and what is unknown was not coded."""
    keys = by_value(cells, level_key)
    values = numbers(cells, column, decimal).fillna(keys.map(YES_OR_NO).astype(float))
    remedy = "Mend it, or leave it blank where a comment was not coded."
    refuse(values.isna() & (keys != ""), f"The code '{column}' is not a number, yes or no", remedy)
    if values.nunique() < 2:
        raise InputError(
            f"The code '{column}' never varies. Give 0 where it is absent: a blank means not coded."
        )
    like_a_code = values.abs().isin(_MISSING_CODES)
    stray = like_a_code & (values.abs() > 5 * values[~like_a_code].abs().max())
    remedy = "If that means not coded, give it with --missing."
    refuse(stray, f"The code '{column}' lies far outside its other values", remedy)
    return values


def is_data(cells: pd.Series) -> bool:
    """Whether a column holds categories, numbers or dates, and so no free text or names."""
    values = pd.Series(cells.unique())
    categories = (
        len(values) <= min(_MAX_CATEGORIES, len(cells) / 2) and values.str.len().max() <= _MAX_LABEL
    )
    return bool(
        categories or not values.str.contains(r"[^\W\d_]{4}").any() or looks_like_dates(values)
    )


def read_references(
    options: Sequence[str], levels: Mapping[str, list[str]]
) -> dict[str, str | None]:
    """Each group column's level that --reference names, or None."""
    references: dict[str, str | None] = dict.fromkeys(levels)
    for option in options:
        named, _, wanted = option.partition("=")
        columns = [
            column for column in levels if header_key(column) == header_key(named) and wanted
        ]
        key = level_key(wanted if columns else option)
        fitting = {
            name: level
            for name in columns or levels
            for level in levels[name]
            if level_key(level) == key
        }
        if not fitting:
            known = ", ".join(sorted(level for own in levels.values() for level in own))
            raise InputError(
                f"--reference '{option}' is not a level of a group column. The levels are: {known}."
            )
        references |= fitting
    return references
