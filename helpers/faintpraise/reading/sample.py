"""Build the study's sample from a table and its settings."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from faintpraise.errors import InputError, rows_named
from faintpraise.reading import limits, repeats
from faintpraise.reading.levels import (
    check_levels,
    is_data,
    read_covariate,
    read_levels,
    read_references,
    recodes,
    selected,
)
from faintpraise.reading.ratings import read_ratings
from faintpraise.reading.roster import read_roster, unmatched
from faintpraise.reading.table import Table, header_key, naming, read_table
from faintpraise.reading.values import UNKNOWN, by_value, canonical, is_placeholder, numbers
from faintpraise.settings import Settings

REASONS = {
    "not_selected": "left out by --where",
    "survey_preview": "a survey preview",
    "duplicate": "a copy of an earlier row",
    "missing_subject": "no subject id",
    "not_on_roster": "subject not on the roster",
    "conflicting_group": "subject listed in two groups",
    "missing_group": "group unknown",
    "repeated_evaluation": "another question of the same evaluation",
    "missing_rating": "rating blank",
    "missing_code": "rating given as a --missing code",
    "not_rated": "rating such as 'N/A' or 'Not observed'",
    "empty_comment": "comment empty or a placeholder",
}


@dataclass
class Sample:
    """Every row read, indexed by its row number in the file, with the reason where it is excluded.

    The columns are `comment`, `rating`, `subject`, `assessor`, `names`, `reason` and, where given, `assessor_group`,
    `prediction`, `box:NAME` (where there are several), `group:NAME`, `adjust:NAME` and `theme:NAME`. Without subject
    ids, each row is its own subject. `others` holds the categories, numbers and dates that have no role.
    """

    rows: pd.DataFrame
    kind: str
    labels: dict[float, str] = field(default_factory=dict)
    references: dict[str, str | None] = field(default_factory=dict)
    roster_names: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    ids: dict[str, list[str]] = field(default_factory=dict)
    others: pd.DataFrame = field(default_factory=pd.DataFrame)

    @property
    def used(self) -> pd.DataFrame:
        return self.rows[self.rows["reason"] == ""]


def load_sample(settings: Settings) -> Sample:
    """Read and validate the file that the settings name."""
    absent = [f"--{name}" for name in ("text", "rating", "group") if not getattr(settings, name)]
    if absent:
        raise InputError(f"Say which columns to use with {', '.join(absent)}. `faintpraise check FILE` suggests them.")
    assert settings.data
    wanted = [name for names in _roles(settings).values() for name in names]
    builder = _Builder(settings)
    with naming(settings.data):
        return builder.build(read_table(Path(settings.data), wanted, sheet=settings.sheet, encoding=settings.encoding))


def sample_from_frame(frame: pd.DataFrame, settings: Settings) -> Sample:
    """The sample in a frame of text cells, numbered as if it were a file with one header row."""
    cells = pd.DataFrame(frame.to_numpy(object), index=range(2, len(frame) + 2))
    return _Builder(settings).build(Table(cells, list(frame), "synthetic table"))


def _roles(settings: Settings) -> dict[str, list[str]]:
    options = ("text", "rating", "group", "subject", "assessor", "assessor_group", "names", "adjust", "predictions")
    values: dict[str, Any] = {name: getattr(settings, name) for name in (*options, "theme_columns")}
    return {name: [value] if isinstance(value, str) else list(value or ()) for name, value in values.items()}


class _Builder:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        seen: dict[str, str] = {}
        for role, names in _roles(settings).items():
            for name in names:
                other = seen.get(header_key(name))
                if other and not (role == "names" and other in ("subject", "assessor")):
                    flags = f"--{other} and --{role}".replace("_", "-")
                    raise InputError(f"The column '{name}' is given twice, for {flags}. Each needs its own column.")
                seen[header_key(name)] = role
        self.roster = read_roster(settings)
        self.recodes = recodes(
            settings.recode, [*settings.group, *settings.adjust, *_roles(settings)["assessor_group"]]
        )
        self.merges: dict[str, dict[str, list[str]]] = {}

    def build(self, table: Table) -> Sample:
        self.table, self.rows = table, pd.DataFrame({"reason": ""}, index=table.cells.index, dtype=object)
        self.sample = Sample(self.rows, table.kind, notes=table.notes)
        self._comments()
        self._selection()
        self._people()
        self._groups()
        self._ratings()
        self._exclude(self.rows["comment"] == "", "empty_comment")
        self._extras()
        self._others()
        self._validate()
        return self.sample

    @property
    def open(self) -> pd.Series:
        return self.rows["reason"] == ""

    def _exclude(self, rows: pd.Series, reason: str) -> None:
        self.rows.loc[self.open & rows.reindex(self.rows.index, fill_value=False), "reason"] = reason

    def _comments(self) -> None:
        boxes = []
        for name in self.settings.text:
            cells = self.table.codes(name)
            if (long := cells.str.len() > limits.MAX_COMMENT).any():
                raise InputError(
                    f"The comment in {rows_named(cells.index[long])} is longer than the limit of "
                    f"{limits.MAX_COMMENT:,} characters. Look for an unclosed quotation mark, or shorten it."
                )
            boxes.append(by_value(cells, lambda cell: "" if is_placeholder(cell) else " ".join(cell.split())))
        self.rows["comment"] = [" ".join(dict.fromkeys(filter(None, parts))) for parts in zip(*boxes, strict=True)]
        if len(boxes) > 1:
            self.rows[[f"box:{name}" for name in self.settings.text]] = np.column_stack(boxes)
        needed = max(self.table.find(name) or 0 for name in [self.settings.rating or "", *self.settings.group])
        if short := [row for row, width in self.table.short_rows.items() if width <= needed or width == 1]:
            raise InputError(
                f"There are too few cells in {rows_named(short)}. The file is cut short, or a comment with a line "
                "break lacks quotation marks: mend it, or export as xlsx."
            )

    def _selection(self) -> None:
        if self.settings.where:
            self._exclude(~selected(self.settings.where, self._lookup), "not_selected")
        if self.table.questions and "Status" in self.table.names:
            self._exclude(self.table.codes("Status") == "Survey Preview", "survey_preview")
        has_subjects = self.settings.subject is not None
        copies = repeats.duplicates(self.table.cells, self.rows["comment"], has_subjects, self.settings.duplicates)
        self._exclude(copies, "duplicate")
        if kept := int((self.table.cells.duplicated() & self.open & (self.rows["comment"] != "")).sum()):
            self.sample.notes.append(
                f"{kept:,} rows equal an earlier one, and were kept. --duplicates drop drops them."
            )

    def _lookup(self, column: str) -> pd.Series:
        """A column of the table or, failing that, of the roster."""
        if self.roster and self.table.find(column) is None and self.roster.has(column):
            values = self.roster.values(column)
            values = values[values != ""]
            subjects = self.table.codes(self.settings.subject or "")
            return subjects.map(values[~values.index.duplicated()]).fillna("").astype(object)
        return self.table.column(column)

    def _people(self) -> None:
        settings, rows = self.settings, self.rows
        rows["subject"] = self.table.codes(settings.subject) if settings.subject else rows.index.astype(str)
        rows["assessor"] = self.table.codes(settings.assessor) if settings.assessor else ""
        self._exclude(rows["subject"] == "", "missing_subject")
        if settings.assessor and (unnamed := int(((rows["assessor"] == "") & self.open).sum())):
            self.sample.notes.append(f"{unnamed:,} rows have no assessor id, and count as one unknown assessor.")
        names = [self._lookup(column) for column in settings.names]
        rows["names"] = [" ".join(parts) for parts in zip(*names, strict=True)] if names else ""
        if self.roster:
            listed = [self.roster.values(column) for column in settings.names if self.roster.has(column)]
            self.sample.roster_names = sorted({name for values in listed for name in values})
            absent, hint = unmatched(self.roster, rows["subject"])
            if self._list_ids("not_on_roster", absent):
                count = len(self.sample.ids["not_on_roster"])
                self.sample.notes.append(f"{count:,} subjects are not on the roster.{hint}")
            if all(self.table.find(column) is None for column in settings.group):
                self._exclude(absent, "not_on_roster")

    def _list_ids(self, reason: str, rows: pd.Series) -> bool:
        if found := sorted(set(self.rows["subject"][rows & self.open])):
            self.sample.ids[reason] = found
        return bool(found)

    def _groups(self) -> None:
        subjects, conflicted = self.rows["subject"], pd.Series(False, self.rows.index)
        # REDCap puts demographics on one row of a record, and its repeated forms on others.
        redcap = any(
            header_key(name).removeprefix("redcap") in ("repeatinstrument", "eventname") for name in self.table.names
        )
        for column in self.settings.group:
            listed = self.roster.values(column) if self.roster and self.roster.has(column) else None
            claims = pd.concat([self._lookup(column).set_axis(subjects), *([] if listed is None else [listed])])
            claims, self.merges[column] = read_levels(claims, self.recodes[column])
            levels = claims.iloc[: len(subjects)].set_axis(self.rows.index)
            if listed is not None or redcap:
                levels = levels.where(levels.notna(), subjects.map(claims.dropna().groupby(level=0).first()))
            self.rows[f"group:{column}"] = levels
            self._check_levels(f"group:{column}", column)
            conflicted |= subjects.map(claims.groupby(level=0).nunique() > 1).astype(bool)
        if self._list_ids("conflicting_group", conflicted):
            count = len(self.sample.ids["conflicting_group"])
            if count >= 10 and count > subjects[subjects.duplicated()].nunique() / 2:
                raise InputError(
                    f"{count:,} subjects are listed in more than one group. --group must describe the person in "
                    "--subject: check both, and give what changes between evaluations to --adjust."
                )
            self.sample.notes.append(f"{count:,} subjects are listed in more than one group, and were left out.")
        self._exclude(conflicted, "conflicting_group")
        self._exclude(self.rows.filter(regex="^group:").isna().all(axis=1), "missing_group")

    def _check_levels(self, column: str, name: str) -> None:
        ids = ["comment", "names", "assessor", *(["subject"] if self.settings.subject else [])]
        private = set().union(*(self.rows[one] for one in ids), self.sample.roster_names)
        check_levels(self.rows[column][self.open], name, self.rows["subject"], private)

    def _ratings(self) -> None:
        settings, name = self.settings, self.settings.rating or ""
        cells, codes = self.table.column(name)[self.open], self.table.codes(name)[self.open]
        ratings = read_ratings(cells, name, settings.levels, settings.missing, settings.decimal, codes)
        self.rows["rating"], self.sample.labels = ratings.values, ratings.labels
        who = ["comment", "assessor", *self.rows.filter(regex="^group:"), *(["subject"] if settings.subject else [])]
        used = {self.table.find(column) for names in _roles(settings).values() for column in names}
        found = repeats.forms(self.table, self.rows.loc[self.open, who], {place for place in used if place is not None})
        if found and settings.duplicates != "keep":
            form, question = found
            self.rows["rating"] = ratings.values.groupby(form).transform("mean")
            self._exclude(form.duplicated(), "repeated_evaluation")
            self.sample.notes.append(
                f"The file has one row per '{question}', with the comment repeated. Each evaluation counts once, with "
                f'the mean of its ratings. To use one question\'s rating, give --where "{question}=VALUE".'
            )
        for reason in ("missing_rating", "missing_code", "not_rated"):
            self._exclude((ratings.reasons == reason) & self.rows["rating"].isna(), reason)

    def _extras(self) -> None:
        settings, rated = self.settings, self.rows["reason"].isin(["", "empty_comment"])
        for name in settings.adjust:
            cells = self._lookup(name)[rated]
            self.rows[f"adjust:{name}"] = read_covariate(cells, name, self.recodes[name], settings.decimal)
        if name := settings.assessor_group or "":
            self.rows["assessor_group"], self.merges[name] = read_levels(self.table.column(name), self.recodes[name])
            self._check_levels("assessor_group", name)
        numeric = {f"theme:{name}": name for name in settings.theme_columns}
        for column, name in (numeric | ({"prediction": settings.predictions} if settings.predictions else {})).items():
            cells = self.table.codes(name)[self.open]
            values = numbers(cells, name, settings.decimal)
            may_be_blank = by_value(cells, canonical).isin(UNKNOWN) & (column == "prediction") & values.notna().any()
            if (odd := values.isna() & ~may_be_blank).any():
                raise InputError(
                    f"The column '{name}' must hold numbers, and does not in {rows_named(cells.index[odd])}."
                )
            self.rows[column] = values

    def _others(self) -> None:
        """Keep what could later be a group, a covariate or a filter. Free text and names are not stored."""
        roles = [name for role, names in _roles(self.settings).items() for name in names if role != "adjust"]
        found = {}
        for table in filter(None, [self.roster and self.roster.table, self.table]):
            used = {table.find(name) for name in roles}
            for place, name in enumerate(table.names):
                if name and place not in used and table.names.count(name) == 1:
                    found[name] = self._lookup(name)
        self.sample.others = pd.DataFrame({name: cells for name, cells in found.items() if is_data(cells)})

    def _validate(self) -> None:
        used = self.sample.used
        if used.empty:
            counts = ", ".join(
                f"{count:,}: {REASONS[why]}" for why, count in self.rows["reason"].value_counts().items()
            )
            raise InputError(f"No row can be used ({counts}). {' '.join([*self.sample.notes, 'Check the options.'])}")
        for column, merges in self.merges.items():
            present = set(used.get(f"group:{column}", used.get("assessor_group")))
            for level, others in merges.items():
                if level in present:
                    spellings = ", ".join(f"'{other}'" for other in others)
                    self.sample.notes.append(f"In '{column}', {spellings} merged into '{level}'.")
        levels = {column: list(used[f"group:{column}"].dropna().unique()) for column in self.settings.group}
        self.sample.references = read_references(self.settings.reference, levels)
