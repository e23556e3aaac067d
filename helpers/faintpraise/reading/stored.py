"""A dataset's rows, read as its table was: by the names that the options give their columns.

The file is not needed.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from faintpraise.errors import InputError, NotStored, did_you_mean
from faintpraise.reading import by, dates, limits, personal, roles, where
from faintpraise.reading.levels import Recode, called, read_levels
from faintpraise.reading.values import NUMBER, as_text
from faintpraise.settings import Settings

# A column of the user's with such a name is stored as "(column) NAME", or as "NAME (group)".
OWN_COLUMNS = {
    "rating",
    "subject",
    "assessor",
    "assessor_group",
    "prediction",
    "residual",
    "comment",
    "masked",
    "as_written",
    "letter_file",
    "length",
    "empty_comment",
    "names",
    "reason",
    "exposed",
}
_KINDS = ("rating", "box", "words", "by", "adjust", "theme", "code", "measure", "topic")
_OWN_PREFIXES = tuple(f"{kind}:" for kind in (*_KINDS, "topic_rate"))
_RENAMED = rf"(?:rating:|code:|theme:|\(column\) )(.*)|({'|'.join(OWN_COLUMNS)}) \(group\)"


@dataclass(frozen=True, eq=False, repr=False)
class StoredRows:
    """The part of a `Dataset` that finds its columns by the user's names for them.

    Attributes:
        rows: A row per evaluation. `Dataset` lists the columns.
        references: Each group column's reference level, and then each intersection's.
        settings: The options that the rows were read with.
        labels: The names of the rating scale's points.
    """

    rows: pd.DataFrame
    references: dict[str, Any]
    settings: Settings
    labels: dict[float, str] = field(default_factory=dict)

    @property
    def groups(self) -> list[str]:
        """The group columns, without their intersections."""
        return list(self.references)[: len(self.settings.group)]

    def cells(self, name: str) -> pd.Series:
        """Give a column as the user's table had it.

        Args:
            name: What an option calls it. It may also be "COL:year", or the report's name for a
                withheld heading.

        Returns:
            Its cells as text. A rating of labels gives its labels.

        Raises:
            NotStored: The rows have no such column.
        """
        if name.endswith(":year") and name not in self.rows:
            dated = self.cells(name.removesuffix(":year"))
            return dates.years(dated, name, self.settings.date_order)

        values = self.rows[self._column(name)]
        if values.name == "rating" and self._rating_has_labels:
            values = values.map(self.labels)
        return as_text(values)

    @property
    def _rating_has_labels(self) -> bool:
        return self.rows["rating"].isin(self.labels).all()

    @property
    def _names(self) -> dict[str, str]:
        """From the user's name for each column that came from their table, to the dataset's."""
        names = {name: column for column, name in given_names(self.settings).items()}
        if len(self.settings.rating) == 1:
            names[self.settings.rating[0]] = "rating"
        for column in map(str, self.rows):
            renamed = re.fullmatch(_RENAMED, column)
            if renamed:
                names[renamed[1] or renamed[2]] = column
            elif not _is_own(column):
                names[column] = column
        return names

    @property
    def _unused(self) -> dict[str, str]:
        """The same, for the columns that have no role."""
        return {
            column.removeprefix("(column) "): column
            for column in self.rows
            if not _is_own(column) and column not in self.references
        }

    def _column(self, name: str) -> str:
        """The dataset's name for the column that an option calls `name`."""
        names = self._names
        derived = [column for column in map(str, self.rows) if column.startswith(_OWN_PREFIXES)]
        for match in called(name, [*names, *derived]):
            return names.get(match, match)

        heading = personal.heading_behind(name, self._unused)
        if heading:
            return names[heading]
        hint = did_you_mean(name, names) or f" They have: {', '.join(names)}."
        raise NotStored(f"The stored rows have no column '{name}'.{hint}")

    def _read_again(self, wanted: Settings, new_recodes: Sequence[str]) -> pd.DataFrame:
        """The rows with the roles that other settings give them, and no intersections."""
        stored = self.settings
        renamed = roles.recodes(replace(wanted, recode=tuple(new_recodes), assessor_group=None))

        # A column is kept if it is still wanted, and none of its levels is renamed.
        outdated = list(self.references)[len(stored.group) :]
        for role in ("adjust", "code", "by"):
            for option in getattr(stored, role):
                name = by.parse(option)[0] if role == "by" else option
                if option not in getattr(wanted, role) or renamed.get(name):
                    outdated.append(f"{role}:{option}")
        rows = self.rows.drop(columns=outdated)

        # Groups are stored with their recodes made. Other columns are stored as they were typed.
        recoded = roles.named(stored, "group", "assessor_group")
        to_make = [old for old in wanted.recode if not called(old.partition(":")[0], recoded)]
        wanted = replace(wanted, recode=(*to_make, *new_recodes))

        ids = set(personal.people_of(rows, wanted).to_numpy().flat)
        rows = rows.assign(**roles.give_roles(rows, self.cells, wanted, ids))
        for name in wanted.group:
            column = self._column(name)
            if column not in self.groups or renamed[name]:
                rows[column] = self._as_groups(name, roles.recodes(wanted)[name], wanted)
        return rows

    def _as_groups(self, name: str, recode: Recode, wanted: Settings) -> pd.Series:
        """A column as groups. Someone who is listed in two of them is in neither."""
        levels = read_levels(self.cells(name), recode)
        personal.require_labels(levels, "group", name, self.rows, wanted)
        conflicted = levels.groupby(self.rows["subject"]).transform("nunique") > 1
        if conflicted.mean() > 0.5:
            raise InputError(
                f"'{name}' changes between one person's rows, so it is no group. Give it to "
                "`adjust`."
            )
        return levels.mask(conflicted, None)

    def _meeting(self, query: str) -> pd.DataFrame:
        """The rows that meet a pandas query.

        The dataset's own names come first, so that `rating` is always the one that is held equal.
        """
        names = self._names
        aliases = {name: self.rows[names[name]] for name in names if name not in self.rows}
        try:
            rows = self.rows.assign(**aliases).query(query)
        except (NameError, SyntaxError, TypeError, KeyError, ValueError):
            raise InputError(
                "The filter cannot be applied. Put text in quotes, and a column with spaces in "
                f"`backticks`. The columns are: {', '.join([*names, 'length'])}."
            ) from None
        if rows.empty:
            asked = [name for name in names if re.search(rf"\b{re.escape(name)}\b", query)]
            raise InputError(f"No row is left.{self._levels_in_words(asked)}")
        return rows[self.rows.columns]

    def _by_label(self, options: Sequence[str]) -> Sequence[str]:
        """--where options in which "rating>=2" has become "rating=Good" and "rating=Excellent".

        A run selects a rating of labels by label, and a command must be able to repeat the choice.
        """
        settings = self.settings
        if not (self._rating_has_labels and len(settings.rating) == 1):
            return options

        by_number, by_label, others = [], [], []
        for option in options:
            column, _, value = where.parse(option)
            if not called(column, settings.rating):
                others.append(option)
            elif NUMBER.fullmatch(value):
                by_number.append(option)
            else:
                by_label.append(option)
        if not by_number:
            return options

        kept = where.selected(by_number, lambda _: as_text(self.rows["rating"]), settings)
        kept &= where.selected(by_label, self.cells, settings)
        (name,) = settings.rating
        labels = sorted(set(self.cells(name)[kept])) or [""]
        return others + [f"{name}={label}" for label in labels]

    def _levels_in_words(self, names: Iterable[str]) -> str:
        """A sentence for each of these columns that has a few levels, unless they are people."""
        said = ""
        for name in names:
            cells = self.cells(name)
            levels = sorted(set(cells) - {""})
            are_few = len(levels) <= limits.MAX_LEVELS
            if are_few and personal.may_be_listed(levels, name, cells, self.rows, self.settings):
                said += f" '{name}' holds: {', '.join(levels)}."
        return said


def given_names(settings: Settings) -> dict[str, str]:
    """The columns that a dataset stores under names of its own.

    Args:
        settings: The options.

    Returns:
        From the dataset's name to the user's, for those that were given.
    """
    names = {
        "subject": " + ".join(settings.subject),
        "assessor": " + ".join(settings.assessor),
        "assessor_group": settings.assessor_group,
        "prediction": settings.predictions,
    }
    return {column: name for column, name in names.items() if name}


def with_others(rows: pd.DataFrame, others: pd.DataFrame) -> pd.DataFrame:
    """Add the table's columns that have no role.

    Args:
        rows: A dataset's rows.
        others: Those columns, as text.

    Returns:
        The rows with each column: as numbers where that loses nothing, under its own name if free.
    """
    for name, cells in others.items():
        values = pd.to_numeric(cells, errors="coerce")
        if list(as_text(values)) != list(cells):
            values = cells.where(cells != "", None)
        column = f"(column) {name}" if _is_own(name) else name
        rows = rows.assign(**{column: values})
    return rows


def _is_own(column: str) -> bool:
    return column in OWN_COLUMNS or column.startswith(_OWN_PREFIXES)
