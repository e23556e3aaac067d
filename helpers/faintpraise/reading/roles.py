"""The part that the options give each column.

`give_roles` is where options meet rows, whether those come from a file, a stored run or a
DataFrame.
"""

from collections.abc import Callable, Collection
from itertools import product

import pandas as pd

from faintpraise.errors import InputError, flag
from faintpraise.reading import by, decisions, personal
from faintpraise.reading.levels import called, option_key, read_code, read_covariate
from faintpraise.reading.table import Table
from faintpraise.reading.values import header_key
from faintpraise.settings import Settings, as_texts

# Each of these options needs columns of its own. --by and --where may share theirs.
_ROLES = (
    "text",
    "rating",
    "group",
    "subject",
    "assessor",
    "assessor_group",
    "names",
    "adjust",
    "predictions",
    "theme_columns",
    "code",
    "decision",
    "ignore",
)


def give_roles(
    rows: pd.DataFrame,
    cells_of: Callable[[str], pd.Series],
    settings: Settings,
    private: Collection[str] = (),
) -> dict[str, pd.Series]:
    """Read the covariates, codes and --by levels that some rows do not have yet.

    Args:
        rows: The usable rows, with their ids and `empty_comment`.
        cells_of: Gives the column that an option names, as text.
        settings: The options.
        private: Comments, names and ids. No level that is published may equal one.

    Returns:
        The new columns, named `adjust:NAME`, `code:NAME` and `by:OPTION`. Only rows with a
        comment have a code.

    Raises:
        InputError: A column cannot play its part.
    """
    recode = recodes(settings)
    commented = rows.index[rows["empty_comment"] == 0]
    columns = {}

    for name in settings.adjust:
        if f"adjust:{name}" not in rows:
            cells = cells_of(name)[rows.index]
            columns[f"adjust:{name}"] = read_covariate(cells, name, recode[name], settings.decimal)

    for name in settings.code:
        if f"code:{name}" not in rows:
            columns[f"code:{name}"] = read_code(cells_of(name)[commented], name, settings.decimal)

    for option in settings.by:
        if f"by:{option}" not in rows:
            name, cut = by.parse(option)
            levels = by.read_by(
                option, cells_of(name), rows.index, recode[name], settings.date_order
            )
            # A column's own levels reach the report, so they must be categories.
            if not cut:
                personal.require_labels(levels, "--by", name, rows, settings, private)
            columns[f"by:{option}"] = levels
    return columns


def named(settings: Settings, *roles: str) -> list[str]:
    """The columns that some options name, as in `named(settings, "group", "by")`.

    Args:
        settings: The options.
        *roles: The names of those that are wanted.

    Returns:
        The columns as the user spelt them, without a --by's cut or a --decision's value.

    Raises:
        InputError: --by names a column that holds comments, ratings or people.
    """
    names = []
    for role in roles:
        if role == "by":
            names += _by_columns(settings)
        elif role == "decision":
            names += decisions.columns(settings)
        else:
            names += filter(None, as_texts(getattr(settings, role)))
    return names


def with_roles(settings: Settings, *but: str) -> list[str]:
    """The columns that have a role of their own. One that only --by or --where names has none.

    Args:
        settings: The options.
        *but: The roles to leave out.

    Returns:
        The columns as the user spelt them, those of --ignore included.
    """
    return named(settings, *(role for role in _ROLES if role not in but))


def recodable(settings: Settings) -> list[str]:
    """The columns whose levels --recode can rename.

    Args:
        settings: The options.

    Returns:
        The groups, the covariates, the writer's group and the columns of --by.
    """
    return named(settings, "group", "adjust", "assessor_group", "by")


def recodes(settings: Settings, notes: list[str] | None = None) -> dict[str, dict[str, str]]:
    """Parse each --recode COL:OLD=NEW.

    Args:
        settings: The options.
        notes: If it is given, it gains a note wherever one option overrules another.

    Returns:
        For every column that can be recoded, its new names by the keys of the old ones.

    Raises:
        InputError: An option has another form, or names another column.
    """
    renames: dict[str, dict[str, str]] = {column: {} for column in recodable(settings)}
    for option in settings.recode:
        name, _, change = option.partition(":")
        old, equals, new = change.rpartition("=")
        columns = called(name, renames)
        if not (columns and equals):
            raise InputError(
                "--recode must look like COL:OLD=NEW, where COL is a group, covariate or --by "
                "column."
            )
        for column in columns:
            if (
                notes is not None
                and renames[column].get(option_key(old), new.strip()) != new.strip()
            ):
                notes.append(f"--recode gives a level of '{name}' two names. The last one counts.")
            renames[column][option_key(old)] = new.strip()
    return renames


def require_own_columns(table: Table, settings: Settings) -> None:
    """Stop if a column has two roles.

    Ids may be names to mask too, one column may hold the answers to both kinds of question, and any
    column may be ignored.

    Args:
        table: The study's table, in which two spellings may find one column.
        settings: The options.

    Raises:
        InputError: A column is given twice.
    """
    seen: dict[int | str, str] = {}
    for role in _ROLES:
        for name in named(settings, role):
            column = table.find(name)
            key = header_key(name) if column is None else column
            earlier = seen.get(key)
            ids_are_names = role == "names" and earlier in ("subject", "assessor")
            is_both = role == "rating" and earlier == "text" and table.made_of(name)
            if earlier and role != "ignore" and not (ids_are_names or is_both):
                raise InputError(
                    f"The column '{name}' is given twice, for {flag(earlier)} and {flag(role)}. "
                    "Each needs its own column."
                )
            seen[key] = role


def _by_columns(settings: Settings) -> list[str]:
    names = [by.parse(option)[0] for option in settings.by]
    roles = ["text", "rating", "names", "subject", "assessor"]
    if len(settings.group) == 1:
        roles.append("group")
    for name, role in product(names, roles):
        if called(name, named(settings, role)):
            raise InputError(
                f"The column '{name}' is given for both --{role} and --by. Each needs its own "
                "column."
            )
    return names
