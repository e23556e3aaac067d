"""A dataset's rows, read as its table was: by the names that options give their columns. The file is not needed."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from faintpraise.errors import InputError, NotStored, did_you_mean
from faintpraise.reading import by, dates, limits, personal
from faintpraise.reading.levels import read_code, read_covariate, read_levels, recodes
from faintpraise.reading.personal import people_of
from faintpraise.reading.source import recodable
from faintpraise.reading.values import NUMBER, as_text, header_key
from faintpraise.reading.where import Condition, selected
from faintpraise.settings import Settings

OWN_COLUMNS = {
    "rating",
    "subject",
    "assessor",
    "assessor_group",
    "prediction",
    "residual",
    "comment",
    "masked",
}
OWN_COLUMNS |= {"length", "empty_comment", "names", "reason", "exposed"}
OWN_PREFIXES = ("rating:", "box:", "words:", "by:", "adjust:", "theme:", "code:", "measure:")


@dataclass(frozen=True, eq=False)
class StoredRows:
    """`compared` names the group columns, and then their intersections."""

    rows: pd.DataFrame
    settings: Settings
    labels: Mapping[float, str]
    compared: list[str]

    def column(self, name: str) -> str:
        """The column that an option calls `name`."""
        named = self._names()
        derived = {column: column for column in self.rows if str(column).startswith(OWN_PREFIXES)}
        for given, column in [*named.items(), *derived.items()]:
            if header_key(given) == header_key(name):
                return column
        if heading := personal.heading_behind(name, self.others(self.rows).columns):
            return named[heading]
        hint = did_you_mean(name, named) or f" They have: {', '.join(named)}."
        raise NotStored(f"The stored rows have no column '{name}'.{hint}")

    def cells(self, name: str) -> pd.Series:
        """That column as text."""
        if name.endswith(":year") and name not in self.rows:
            return dates.years(
                self.cells(name.removesuffix(":year")), name, self.settings.date_order
            )
        values = self.rows[self.column(name)]
        return as_text(
            values.map(self.labels) if values.name == "rating" and self._labelled else values
        )

    def others(self, rows: pd.DataFrame) -> pd.DataFrame:
        """These rows' columns that have no role, as text."""
        cells = {}
        for column, values in rows.items():
            if column not in {*OWN_COLUMNS, *self.compared} and not column.startswith(OWN_PREFIXES):
                cells[column.removeprefix("(column) ")] = as_text(values)
        return pd.DataFrame(cells, rows.index, dtype=object)

    def read_again(self, wanted: Settings, new_recodes: Sequence[str]) -> pd.DataFrame:
        """The rows with the covariates, codes, levels and groups of other settings, and no intersections."""
        stored, groups = self.settings, self.compared[: len(self.settings.group)]
        renames = recodes(new_recodes, [*wanted.group, *wanted.adjust, *by.columns(wanted)])
        unwanted = [f"code:{name}" for name in stored.code if name not in wanted.code]
        unwanted += [f"by:{option}" for option in stored.by if option not in wanted.by]
        unwanted += [f"adjust:{name}" for name in stored.adjust if name not in wanted.adjust]
        rows = self.rows.drop(columns=[*self.compared[len(groups) :], *unwanted])
        for name in wanted.adjust:
            if name not in stored.adjust or renames[name]:
                rows[f"adjust:{name}"] = read_covariate(
                    self.cells(name), name, renames[name], wanted.decimal
                )
        for name in wanted.code:
            if name not in stored.code:
                rows[f"code:{name}"] = read_code(self.cells(name), name, wanted.decimal)
        for option in wanted.by:
            name = by.By.parse(option).column
            if option not in stored.by or renames[name]:
                recode, ids = (
                    recodes(wanted.recode, recodable(wanted))[name],
                    people_of(rows, wanted).to_numpy(),
                )
                rows[f"by:{option}"] = by.read_by(
                    option, wanted, self.cells(name), recode, rows, set(ids.ravel())
                )
        for name in wanted.group:
            if self.column(name) not in groups or renames[name]:
                rows[self.column(name)] = self._groups(name, renames[name], wanted)
        return rows

    def meeting(self, query: str) -> pd.DataFrame:
        """The dataset's own names come first, so that `rating` is always the one that is held equal."""
        names = self._names()
        aliases = {own: self.rows[column] for own, column in names.items() if own not in self.rows}
        try:
            rows = self.rows.assign(**aliases).query(query).drop(columns=list(aliases))
        except (NameError, SyntaxError, TypeError, KeyError, ValueError):
            raise InputError(
                "The filter cannot be applied. Put text in quotes, and a column with spaces in `backticks`. The "
                f"columns are: {', '.join([*names, 'length'])}."
            ) from None
        if rows.empty:
            named = [name for name in names if re.search(rf"\b{re.escape(name)}\b", query)]
            raise InputError(f"No row is left.{self.values_of(named)}")
        return rows

    def by_label(self, where: Sequence[str]) -> list[str]:
        """A run selects a rating of labels by label. So "rating>=2" becomes those, which a command can repeat."""
        if not (self._labelled and len(self.settings.rating) == 1):
            return list(where)
        (name,) = self.settings.rating
        on_rating = [
            option
            for option in where
            if header_key(Condition.parse(option).column) == header_key(name)
        ]
        numeric = [
            option
            for option in on_rating
            if NUMBER.fullmatch(Condition.parse(option).value.strip())
        ]
        if not numeric:
            return list(where)
        kept = selected(numeric, lambda _: as_text(self.rows["rating"]), self.settings)
        if worded := [option for option in on_rating if option not in numeric]:
            kept &= selected(worded, self.cells, self.settings)
        labels = sorted(set(self.cells(name)[kept])) or [""]
        return [
            *(option for option in where if option not in on_rating),
            *(f"{name}={label}" for label in labels),
        ]

    def values_of(self, names: Iterable[str]) -> str:
        """A sentence for each of these columns that has a few levels, unless they are people."""
        said = ""
        for name in names:
            cells = self.cells(name)
            levels = sorted(set(cells) - {""})
            if len(levels) <= limits.MAX_LEVELS and personal.may_be_listed(
                levels, name, cells, self.rows, self.settings
            ):
                said += f" '{name}' holds: {', '.join(levels)}."
        return said

    @property
    def _labelled(self) -> bool:
        return bool(self.rows["rating"].isin(self.labels).all())

    def _names(self) -> dict[str, str]:
        """The user's name for each column that came from their table, and the dataset's."""
        named = {given: role for role, given in given_roles(self.settings).items()}
        if len(self.settings.rating) == 1:
            named[self.settings.rating[0]] = "rating"
        for column in map(str, self.rows.columns):
            if own := re.fullmatch(
                r"(?:rating:|code:|theme:|\(column\) )(.*)|(.*) \(group\)", column
            ):
                named[own[1] or own[2]] = column
            elif column not in OWN_COLUMNS and not column.startswith(OWN_PREFIXES):
                named[column] = column
        return named

    def _groups(self, name: str, renames: Mapping[str, str], wanted: Settings) -> pd.Series:
        """A column as groups. Someone who is listed in two of them is in neither."""
        levels, subjects = read_levels(self.cells(name), renames), self.rows["subject"]
        personal.require_labels(levels, "group", name, self.rows, wanted)
        conflicted = levels.groupby(subjects).transform("nunique") > 1
        if conflicted.mean() > 0.5:
            raise InputError(
                f"'{name}' changes between one person's rows, so it is no group. Give it to `adjust`."
            )
        return levels.where(~conflicted, None)


def given_roles(settings: Settings) -> dict[str, str]:
    """The user's name for each of the dataset's own columns that they gave."""
    names = {role: getattr(settings, role) for role in ("subject", "assessor", "assessor_group")}
    return {
        role: name for role, name in (names | {"prediction": settings.predictions}).items() if name
    }
