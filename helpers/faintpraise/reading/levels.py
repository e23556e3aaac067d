"""Groups and covariates: one name for each level, however it was spelt."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

import pandas as pd

from faintpraise.errors import InputError, rows_named
from faintpraise.reading import limits, personal
from faintpraise.reading.dates import looks_like_dates
from faintpraise.reading.values import UNKNOWN, by_value, canonical, header_key, numbers

_SAME = {
    spelling: spellings[0]
    for spellings in (
        ("female", "f", "woman", "women", "females"),
        ("male", "m", "man", "men", "males"),
        ("non binary", "nonbinary", "nb"),
        ("yes", "y"),
        ("no", "n"),
    )
    for spelling in spellings
}
_MISSING_CODES = (8, 9, 77, 88, 98, 99, 777, 888, 998, 999, 9999)
_TICKS = {"yes": 1, "true": 1, "no": 0, "false": 0}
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
    found: dict[str, dict[str, str]] = {column: {} for column in columns}
    for option in options:
        named, _, change = option.partition(":")
        old, equals, new = change.rpartition("=")
        spellings = [column for column in columns if header_key(column) == header_key(named)]
        if not (spellings and equals):
            raise InputError("--recode must look like COL:OLD=NEW, where COL is a group, covariate or --by column.")
        for column in spellings:
            found[column][option_key(old)] = new.strip()
    return found


def read_levels(cells: pd.Series, recode: Mapping[str, str]) -> tuple[pd.Series, dict[str, list[str]]]:
    """Each cell's level, named by its commonest spelling (None if unknown), and the spellings that were merged."""

    def recoded(cell: str) -> str:
        return recode.get(option_key(cell), recode.get(level_key(cell), " ".join(cell.split())))

    cells = by_value(cells, recoded)
    counts, spellings = cells.value_counts(), defaultdict(list)
    for cell in sorted(counts.index, key=lambda cell: (-counts[cell], cell)):
        spellings[level_key(cell)].append(cell)
    spellings.pop("", None)
    names = {cell: group[0] for group in spellings.values() for cell in group}
    levels = cells.map(names).astype(object)
    return levels.where(levels.notna(), None), {group[0]: group[1:] for group in spellings.values() if group[1:]}


def unknown_note(cells: pd.Series, column: str, recode: Mapping[str, str]) -> list[str]:
    """NA can be a real level, so say which initials count as unknown."""
    initials = [cell for cell in cells.unique() if len(cell) <= 3 and cell.isalpha() and not level_key(cell)]
    if unknown := ", ".join(
        f"'{cell}'" for cell in sorted(initials) if recode.keys().isdisjoint({option_key(cell), ""})
    ):
        return [f"In '{column}', {unknown} counts as unknown. To make it a level, use --recode."]
    return []


def check_levels(levels: pd.Series, column: str, people: pd.DataFrame, private: set[str]) -> None:
    """Levels are printed and reported, so refuse a column that holds comments, names or ids."""
    personal.require_labels(levels, f"The group column '{column}'", people, private, limits.MAX_LEVELS)


def read_covariate(cells: pd.Series, column: str, recode: Mapping[str, str], decimal: str | None) -> pd.Series:
    """Numbers if it has many distinct ones. Otherwise categories, so that site 3 is not three times site 1."""
    levels = read_levels(cells, recode)[0]
    if len(levels) and levels.isna().all():
        raise InputError(
            f"The covariate '{column}' is unknown in every usable row, so it would adjust for nothing. "
            "Fill it in, or leave it out of --adjust."
        )
    values = numbers(levels.fillna(""), column, decimal)
    if levels.nunique() > _FEW_NUMBERS and values.count() > 0.8 * levels.count():
        if (odd := levels.notna() & values.isna()).any():
            raise InputError(
                f"The covariate '{column}' holds numbers, but not in {rows_named(levels.index[odd])}. "
                "Mend or empty those cells."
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
    values = numbers(cells, column, decimal).fillna(keys.map(_TICKS).astype(float))
    if (odd := values.isna() & (keys != "")).any():
        raise InputError(
            f"The code '{column}' is not a number, yes or no in {rows_named(cells.index[odd])}. Mend it, or leave it "
            "blank where a comment was not coded."
        )
    if values.nunique() < 2:
        raise InputError(f"The code '{column}' never varies. Give 0 where it is absent: a blank means not coded.")
    others = values[~values.abs().isin(_MISSING_CODES)].abs()
    if (stray := values.abs().isin(_MISSING_CODES) & (values.abs() > 5 * others.max())).any():
        raise InputError(
            f"The code '{column}' lies far outside its other values in {rows_named(cells.index[stray])}. If that means "
            "not coded, give it with --missing."
        )
    return values


def is_data(cells: pd.Series) -> bool:
    """Whether a column holds categories, numbers or dates, and so no free text or names."""
    values = pd.Series(cells.unique())
    categories = len(values) <= min(_MAX_CATEGORIES, len(cells) / 2) and values.str.len().max() <= _MAX_LABEL
    return bool(categories or not values.str.contains(r"[^\W\d_]{4}").any() or looks_like_dates(values))


def read_references(options: Sequence[str], levels: Mapping[str, list[str]]) -> dict[str, str | None]:
    """Each group column's level that --reference names, or None."""
    found: dict[str, str | None] = dict.fromkeys(levels)
    for option in options:
        named, _, wanted = option.partition("=")
        columns = [column for column in levels if header_key(column) == header_key(named) and wanted]
        key = level_key(wanted if columns else option)
        fitting = {one: level for one in columns or levels for level in levels[one] if level_key(level) == key}
        if not fitting:
            known = ", ".join(sorted(level for own in levels.values() for level in own))
            raise InputError(f"--reference '{option}' is not a level of a group column. The levels are: {known}.")
        found |= fitting
    return found
