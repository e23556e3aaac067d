"""Groups, covariates and codes: one name for each level, however it was spelt."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import pandas as pd

from faintpraise import languages
from faintpraise.errors import InputError
from faintpraise.reading.dates import looks_like_dates
from faintpraise.reading.scales import LISTS
from faintpraise.reading.values import UNKNOWN, by_value, canonical, header_key, numbers, refuse
from faintpraise.text.wordlists import sections

Recode = Mapping[str, str]  # From the key of a level to its new name.

_SPELLINGS: list[Mapping[str, Iterable[str]]] = [
    sections("reading/levels.txt"),
    *(language.levels for language in languages.every()),
]
_SAME = {spelling: key for table in _SPELLINGS for key in table for spelling in table[key]}
YES_OR_NO = {"yes": 1.0, "true": 1.0, "1": 1.0, "no": 0.0, "false": 0.0, "0": 0.0}
_MAX_LABEL = 100
_MAX_CATEGORIES = 100
_FEW_NUMBERS = 20


def level_key(cell: str) -> str:
    """What all spellings of a level share: "F" and "Women" both give "female".

    Args:
        cell: A level as it was typed.

    Returns:
        The key, which is empty where the level is unknown.
    """
    key = canonical(cell)
    if key in UNKNOWN:
        return ""
    sign = cell.lstrip()[:1]
    if sign in ("<", ">"):
        return sign + key
    return _SAME.get(key, re.sub(r"(?<=\d)\.0+$", "", key))


def option_key(cell: str) -> str:
    """What an option's value is matched by.

    Args:
        cell: A level as it was typed, in the table or in the option.

    Returns:
        The level's key. Each way of writing "unknown" has one of its own, since NA can also be
        Native American.
    """
    return level_key(cell) or canonical(cell)


def matches(cells: pd.Series, key: str) -> pd.Series:
    """Find the cells that an option's value stands for.

    Args:
        cells: A column, as text.
        key: The value's `option_key`. The empty key stands for every unknown cell.

    Returns:
        True for each cell that matches.
    """
    return by_value(cells, option_key if key else level_key) == key


def called(name: str, columns: Iterable[str]) -> list[str]:
    """Find the columns that a name stands for: "student id" stands for "Student_ID".

    Args:
        name: A column's name, as it was typed in an option.
        columns: The names to choose from.

    Returns:
        Those that differ from it only in case, spacing and separators.
    """
    return [column for column in columns if header_key(column) == header_key(name)]


def read_levels(cells: pd.Series, recode: Recode) -> pd.Series:
    """Merge the spellings of each level.

    Args:
        cells: A column, as text.
        recode: What --recode renames in it.

    Returns:
        Each cell's level, named by its commonest spelling, or None where it is unknown.
    """

    def recoded(cell: str) -> str:
        as_typed = " ".join(cell.split())
        return recode.get(option_key(cell), recode.get(level_key(cell), as_typed))

    cells = by_value(cells, recoded)
    names: dict[str, str | None] = {"": None}
    # Of equally common spellings, the first in the alphabet is taken.
    for spelling, _ in Counter(sorted(cells)).most_common():
        names.setdefault(level_key(spelling), spelling)
    return by_value(cells, lambda cell: names[level_key(cell)])


def or_none(levels: pd.Series) -> pd.Series:
    """Mark unknown levels as `read_levels` does.

    Args:
        levels: Levels among which pandas may have put NaN or NA.

    Returns:
        The same, with None for those.
    """
    return levels.astype(object).where(levels.notna(), None)


def read_covariate(cells: pd.Series, column: str, recode: Recode, decimal: str | None) -> pd.Series:
    """Read a column that is to be held equal.

    Args:
        cells: The column, as text.
        column: Its name, for messages.
        recode: What --recode renames in it.
        decimal: The decimal mark, if it was given.

    Returns:
        Floats if it has many distinct numbers. Otherwise levels, so that site 3 is not three
        times site 1.

    Raises:
        InputError: It is empty, has too many categories, or has words among its numbers.
    """
    levels = read_levels(cells, recode)
    if levels.isna().all():
        raise InputError(
            f"The covariate '{column}' is unknown in every usable row, so it would adjust for "
            "nothing. Fill it in, or leave it out of --adjust."
        )

    values = numbers(levels.fillna(""), column, decimal)
    distinct = levels.nunique()
    if distinct > _FEW_NUMBERS and values.count() > 0.8 * levels.count():
        refuse(
            levels.notna() & values.isna(),
            f"The covariate '{column}' holds numbers, but not",
            "Mend or empty those cells.",
        )
        return values
    if distinct > _MAX_CATEGORIES:
        raise InputError(
            f"The covariate '{column}' has {distinct:,} categories; the limit is "
            f"{_MAX_CATEGORIES}. Use a coarser column, such as the year instead of the date."
        )
    return levels


def read_code(cells: pd.Series, column: str, decimal: str | None) -> pd.Series:
    """Read the user's own code or score, on its own scale.

    Args:
        cells: The column, as text.
        column: Its name, for messages.
        decimal: The decimal mark, if it was given.

    Returns:
        Floats. Yes and no are 1 and 0, and what is unknown was not coded, and is NaN.

    Raises:
        InputError: It holds other words, never varies, or has a stray value such as 99.
    """
    keys = by_value(cells, level_key)
    values = numbers(cells, column, decimal).fillna(keys.map(YES_OR_NO))
    refuse(
        values.isna() & (keys != ""),
        f"The code '{column}' is not a number, yes or no",
        "Mend it, or leave it blank where a comment was not coded.",
    )
    if values.nunique() < 2:
        raise InputError(
            f"The code '{column}' never varies. Give 0 where it is absent: a blank means not coded."
        )

    sizes = values.abs()
    may_mean_missing = sizes.isin(LISTS["not_coded"])
    refuse(
        may_mean_missing & (sizes > 5 * sizes[~may_mean_missing].max()),
        f"The code '{column}' lies far outside its other values",
        "If that means not coded, give it with --missing.",
    )
    return values


def is_data(cells: pd.Series) -> bool:
    """Whether a column holds categories, numbers or dates.

    Args:
        cells: The column, as text.

    Returns:
        False for free text and names, which must not be stored.
    """
    values = cells.drop_duplicates()
    are_few = len(values) <= min(_MAX_CATEGORIES, len(cells) / 2)
    if are_few and values.str.len().max() <= _MAX_LABEL:
        return True
    has_words = values.str.contains(r"[^\W\d_]{4}").any()
    return not has_words or looks_like_dates(values)


def read_references(
    options: Sequence[str],
    rows: pd.DataFrame,
    columns: Mapping[str, str],
    notes: list[str] | None = None,
) -> dict[str, str | None]:
    """Find the levels that --reference names.

    Args:
        options: Each is LEVEL, for every group column that has it, or COL=LEVEL.
        rows: The rows whose levels can be chosen.
        columns: For each group column's name in the options, its name in `rows`.
        notes: If it is given, it gains a note wherever one option overrules another.

    Returns:
        For each name in the options, its reference level, or None if none was named.

    Raises:
        InputError: No group column has such a level.
    """
    levels = [(name, level) for name in columns for level in rows[columns[name]].dropna().unique()]
    references = dict.fromkeys(columns)
    for option in options:
        column, _, wanted = option.partition("=")
        names = called(column, columns)
        if not (names and wanted):
            names = list(columns)
            wanted = option

        fitting = {
            name: level
            for name, level in levels
            if name in names and level_key(level) == level_key(wanted)
        }
        if not fitting:
            known = ", ".join(sorted(level for _, level in levels))
            raise InputError(
                f"--reference '{option}' is not a level of a group column. The levels are: {known}."
            )
        for name in fitting:
            if notes is not None and references[name] not in (None, fitting[name]):
                notes.append(f"--reference gives two levels of '{name}'. The last one counts.")
        references |= fitting
    return references
