"""Build the study's sample from a table and its settings. Every row is used, or counted under one reason."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from faintpraise.errors import InputError, rows_named
from faintpraise.plumbing.lines import one_line
from faintpraise.reading import (
    by,
    decisions,
    exports,
    ids,
    layouts,
    limits,
    main_rating,
    personal,
    repeats,
    selection,
    surveys,
)
from faintpraise.reading.cells import Column
from faintpraise.reading.groups import read_group
from faintpraise.reading.language import read_language
from faintpraise.reading.levels import (
    check_levels,
    read_code,
    read_covariate,
    read_levels,
    read_references,
    unknown_note,
)
from faintpraise.reading.roster import Roster, read_roster
from faintpraise.reading.source import Source, roles
from faintpraise.reading.suggest import unused_ratings
from faintpraise.reading.table import Table
from faintpraise.reading.values import UNKNOWN, by_value, canonical, is_placeholder, numbers
from faintpraise.reading.where import conditions, selected
from faintpraise.settings import Settings

REASONS = {
    "not_selected": "left out by --where",
    "survey_preview": "a survey preview, test or spam",
    "duplicate": "a copy of an earlier row",
    "missing_subject": "no subject id",
    "not_on_roster": "subject not on the roster",
    "conflicting_group": "subject listed in two groups",
    "missing_group": "group unknown",
    "repeated_evaluation": "another question of the same evaluation",
    "missing_rating": "rating blank",
    "missing_code": "rating given as a code for missing",
    "not_rated": "rating such as 'N/A' or 'Not observed'",
    "damaged_rating": "rating replaced by a spreadsheet's error",
    "damaged_comment": "comment replaced by a spreadsheet's error",
    "empty_comment": "comment empty or a placeholder",
    "not_english": "comment not in English",
}


@dataclass
class Sample:
    """Every row read, indexed by its row number in the file, with the reason where it is excluded.

    The columns are `comment`, `rating`, `subject`, `assessor`, `names`, `reason` and, where given, `assessor_group`,
    `prediction`, `box:NAME` and `rating:NAME` (where there are several), `group:NAME`, `adjust:NAME`, `code:NAME`,
    `theme:NAME` and `by:OPTION`. Without a rating, `rating` is all NaN.
    Without subject ids, each row is its own subject. `others` holds the categories, numbers and dates with no role.
    `labels` names the points of the rating scale, lowest first, and may name only some.
    """

    rows: pd.DataFrame
    kind: str
    labels: dict[float, str] = field(default_factory=dict)
    references: dict[str, str | None] = field(default_factory=dict)
    roster_names: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    ids: dict[str, list[str]] = field(default_factory=dict)
    others: pd.DataFrame = field(default_factory=pd.DataFrame)
    english: bool = True
    selection: list[str] = field(default_factory=list)  # The --where conditions, in words.
    unused: list[str] = field(default_factory=list)  # Every column with no role, whether or not it is in `others`.

    @property
    def used(self) -> pd.DataFrame:
        return self.rows[self.rows["reason"] == ""]


def load_sample(settings: Settings) -> Sample:
    """Read and validate the file that the settings name."""
    absent = [f"--{name}" for name in ("text", "group") if not getattr(settings, name)]
    if absent:
        raise InputError(f"Say which columns to use with {', '.join(absent)}. `faintpraise check FILE` suggests them.")
    for name in ("predictions", "levels", "main_rating"):
        if getattr(settings, name):
            require_rating(settings, f"--{name.replace('_', '-')}")
    wanted = [name for names in [*roles(settings).values(), by.columns(settings)] for name in names]
    personal.require_headings(name for name in [*wanted, *conditions(settings.where)] if name not in settings.ignore)
    roster = read_roster(settings)
    with exports.opened(settings, wanted) as table:
        return _Builder(Source(table, roster, settings)).build()


def require_rating(settings: Settings, what: str) -> None:
    if not settings.ratings:
        raise InputError(f"{what} works only with a rating, and this study has none. Give its column with --rating.")


def sample_from_frame(frame: pd.DataFrame, settings: Settings) -> Sample:
    """The sample in a frame of text cells, numbered as if it were a file with one header row."""
    cells = pd.DataFrame(frame.to_numpy(object), index=range(2, len(frame) + 2))
    return _Builder(Source(Table(cells, list(frame), "synthetic table"), read_roster(settings), settings)).build()


class _Builder:
    """Each step excludes some rows, and judges only those that earlier steps left open."""

    def __init__(self, source: Source) -> None:
        self.source, self.table, self.settings = source, source.table, source.settings
        self.rows = pd.DataFrame({"reason": ""}, index=self.table.cells.index, dtype=object)
        self.notes = list(self.table.notes)
        if source.roster:
            self.notes += [f"In the roster: {note}" for note in source.roster.table.notes]
        self.sample = Sample(self.rows, self.table.kind, notes=self.notes)
        self.merges: dict[str, dict[str, list[str]]] = {}

    def build(self) -> Sample:
        self._selection()
        damaged = self._comments()
        self._duplicates(damaged)
        self._people()
        self._groups()
        self._ratings(damaged)
        self._exclude(damaged, "damaged_comment")
        self._exclude(self.rows["comment"] == "", "empty_comment")
        self.sample.english, foreign, notes = read_language(self.rows["comment"][self.open])
        self._exclude(foreign, "not_english")
        self.notes += notes
        self._extras()
        self._by()
        self._decisions()
        if self.settings.where:
            self.sample.selection = selection.in_words(self.source, self._private())
        self.sample.others, self.sample.unused = self.source.others(), list(self.source.unused)
        self._finish()
        return self.sample

    @property
    def open(self) -> pd.Series:
        return self.rows["reason"] == ""

    def _exclude(self, rows: pd.Series, reason: str) -> None:
        self.rows.loc[self.open & rows.reindex(self.rows.index, fill_value=False), "reason"] = reason

    def _noted(self, column: Column) -> Column:
        """Pass on what is odd about a column's open rows."""
        self.notes += column.at(self.open).notes()
        if column.name in self.source.recodes:
            self.notes += unknown_note(column.text[self.open], column.name, self.source.recodes[column.name])
        return column

    def _selection(self) -> None:
        settings = self.settings
        needed = max(self.table.find(name) or 0 for name in [*(settings.ratings or settings.text), *settings.group])
        if short := [row for row, width in self.table.short_rows.items() if width <= needed or width == 1]:
            raise InputError(
                f"There are too few cells in {rows_named(short)}. The file is cut short, or a comment with a line "
                "break lacks quotation marks: mend it, or export as xlsx."
            )
        if settings.where:
            self._exclude(
                ~selected(settings.where, lambda name: self.source.field(name).text, settings), "not_selected"
            )
        self._exclude(surveys.previews(self.table), "survey_preview")
        self.notes += self.source.unmatched_options()

    def _comments(self) -> pd.Series:
        """Returns the rows in which any box is damaged."""
        layouts.require_one_writer(self.settings.text)
        boxes, damaged = [], pd.Series(False, self.rows.index)
        for name in self.settings.text:
            column = self._noted(self.source.answers(name))
            long = column.text.str.len() > limits.MAX_COMMENT
            if (long & self.open).any():
                raise InputError(
                    f"The comment in {rows_named(long.index[long & self.open])} is longer than the limit of "
                    f"{limits.MAX_COMMENT:,} characters. Look for an unclosed quotation mark, or shorten it."
                )
            cells = column.text.mask(long, "")
            layouts.require_text(cells[self.open], name)
            boxes.append(by_value(cells, lambda cell: "" if is_placeholder(cell) else one_line(cell)))
            damaged = damaged | column.damaged
        self.rows["comment"] = [" ".join(dict.fromkeys(filter(None, parts))) for parts in zip(*boxes, strict=True)]
        if len(boxes) > 1:
            self.rows[[f"box:{name}" for name in self.settings.text]] = np.column_stack(boxes)
        return damaged

    def _duplicates(self, damaged: pd.Series) -> None:
        self._exclude(
            overlap := exports.overlap(self.table, self.rows["comment"][self.open], self.settings), "duplicate"
        )
        if overlap.any():
            self.notes.append(f"The exports overlap in {overlap.sum():,} rows. Each counts once, in the earliest.")
        judged = self.open & ~damaged
        comments, equal = self.rows["comment"][judged], self.table.cells[judged].duplicated()
        copies = repeats.duplicates(equal, comments, self.settings.subject is not None, self.settings.duplicates)
        self._exclude(copies, "duplicate")
        if kept := int((equal & ~copies & (comments != "")).sum()):
            other = "other " if copies.any() else ""
            rows = f"1 {other}row equals" if kept == 1 else f"{kept:,} {other}rows equal"
            why = " The comment is short enough to be given twice, unlike a copy's." if copies.any() else ""
            self.notes.append(
                f"{rows} an earlier one, and counted as a separate evaluation.{why} --duplicates drop drops such rows."
            )

    def _people(self) -> None:
        settings, source, rows = self.settings, self.source, self.rows
        rows["subject"], rows["assessor"] = source.subjects, ""
        if settings.assessor:
            rows["assessor"] = ids.read_ids(source.field(settings.assessor))
        for role, name in (("subject", settings.subject), ("assessor", settings.assessor)):
            if name:
                self._noted(source.field(name))
                ids.refuse_rounded(rows[role][self.open], name)
                rows.loc[self.open, role], notes = ids.one_spelling(rows[role][self.open], name)
                self.notes += notes
        self._exclude(rows["subject"] == "", "missing_subject")
        if settings.assessor:
            self.notes += ids.writer_notes(rows["assessor"][self.open])
        names = [source.names(column) for column in settings.names]
        rows["names"] = [" ".join(parts) for parts in zip(*names, strict=True)] if names else ""
        if source.roster:
            self._roster(source.roster)

    def _roster(self, roster: Roster) -> None:
        listed = [roster.table.column(name) for name in self.settings.names if roster.has(name)]
        self.sample.roster_names = sorted({name for values in listed for name in values})
        absent = self.open & ~self.source.subject_keys.isin(roster.keys)
        if found := sorted(set(self.rows["subject"][absent])):
            self.sample.ids["not_on_roster"] = found
            note = f"{len(found):,} subjects are not on the roster."
            if near := int(ids.loosely(pd.Series(found)).isin(ids.loosely(roster.keys)).sum()):
                note += f" {near} of them differ from a roster id only in letter case or zeros: make the files agree."
            self.notes.append(note)
        if all(self.table.find(name) is None for name in self.settings.group):
            self._exclude(absent, "not_on_roster")

    def _groups(self) -> None:
        """A subject with two levels of one column is unknown in it, and still serves the others."""
        groups = {name: read_group(self.source, name, self.open) for name in self.settings.group}
        known = pd.DataFrame({name: one.levels.notna() & ~one.conflicted for name, one in groups.items()}).any(axis=1)
        conflicted = pd.DataFrame({name: one.conflicted for name, one in groups.items()}).any(axis=1)
        for name, group in groups.items():
            self._noted(self.source.field(name))
            self._check_levels(group.levels, name)
            self.rows[f"group:{name}"] = group.levels.where(~(group.conflicted & known), None)
            self.merges[name] = group.merges
            if count := self.rows["subject"][group.conflicted].nunique():
                self.notes.append(
                    f"{count:,} subjects are listed in more than one group of '{name}', and were left out of its "
                    "comparisons."
                )
        if conflicted.any():
            self.sample.ids["conflicting_group"] = sorted(set(self.rows["subject"][conflicted]))
        self._exclude(conflicted & ~known, "conflicting_group")
        self._exclude(~known, "missing_group")

    def _private(self) -> set[str]:
        columns = ["comment", "names", "assessor", *(["subject"] if self.settings.subject else [])]
        return set().union(*(self.rows[one] for one in columns), self.sample.roster_names)

    def _check_levels(self, levels: pd.Series, name: str) -> None:
        check_levels(levels[self.open], name, self.rows[["subject", "assessor"]], self._private())

    def _ratings(self, damaged: pd.Series) -> None:
        names = self.settings.ratings
        if not names:
            self.rows["rating"] = np.nan
            self._forms(damaged)
            if unused := unused_ratings(self.table, self.settings):
                self.notes.append(
                    f"No --rating was given, but the table seems to have one: {', '.join(map(repr, unused))}. "
                    "With it, performance is held equal and a mismatch is tested."
                )
            return
        columns = [self._noted(self.source.answers(name)) for name in names]
        titles = [" ".join(self.table.titles()[self.table.find(name) or 0]) for name in names]
        each, main = main_rating.read_each(columns, self.open, titles, self.settings)
        self.rows["rating"], self.sample.labels = main.values, main.labels
        for name in names if len(names) > 1 else ():
            self.rows[f"rating:{name}"] = each[name].values
        for name in names if not self.settings.levels else ():
            exports.require_one_scale(each[name].values, name)
        self.notes += main.notes
        layouts.require_together(self.rows[self.open])
        self._forms(damaged)
        for reason in set(main.reasons) - {""}:
            self._exclude((main.reasons == reason) & self.rows["rating"].isna(), reason)

    def _forms(self, damaged: pd.Series) -> None:
        """Where the file has a row per question, make each evaluation one row."""
        settings = self.settings
        who = ["comment", "assessor", *self.rows.filter(regex="^group:"), *(["subject"] if settings.subject else [])]
        used = {self.table.find(column) for names in roles(settings).values() for column in names}
        identity = self.rows.loc[self.open, who].assign(damaged=damaged)
        if found := repeats.forms(self.table, identity, used, settings.duplicates):
            form, question = found
            for name in self.rows.filter(regex="^rating(:|$)"):
                self.rows[name] = self.rows.loc[form.index, name].groupby(form).transform("mean")
            self._exclude(form.duplicated(), "repeated_evaluation")
            note = f"The file has one row per '{question}', with the comment repeated. Each evaluation counts once"
            if settings.ratings:
                note += (
                    f', with the mean of its ratings. To use one question\'s rating, give --where "{question}=VALUE"'
                )
            self.notes.append(f"{note}.")

    def _extras(self) -> None:
        settings, source, rated = self.settings, self.source, self.rows["reason"].isin(["", "empty_comment"])
        for name in settings.adjust:
            cells = self._noted(source.field(name)).text[rated]
            self.rows[f"adjust:{name}"] = read_covariate(cells, name, source.recodes[name], settings.decimal)
        if name := settings.assessor_group or "":
            column = self._noted(source.field(name))
            self.rows["assessor_group"], self.merges[name] = read_levels(column.text[rated], source.recodes[name])
            self._check_levels(self.rows["assessor_group"], name)
        for name in settings.theme_columns:
            # A theme's 0 is a count, whatever a rating's 0 means.
            column = source.field(name)
            cells = column.text.mask(column.codes.str.fullmatch(r"0(?:[.,]0*)?"), "0")
            self.rows[f"theme:{name}"] = self._numbers(cells, name, may_be_unknown=False)
        for name in settings.code:
            cells = self._noted(source.field(name)).text[self.open]
            self.rows[f"code:{name}"] = read_code(cells, name, settings.decimal)
        if name := settings.predictions or "":
            self.rows["prediction"] = self._numbers(self._noted(source.field(name)).text, name, may_be_unknown=True)

    def _by(self) -> None:
        settings, source, rated = self.settings, self.source, self.rows["reason"].isin(["", "empty_comment"])
        people = self.rows.loc[rated, ["subject", "assessor"] if settings.assessor else ["subject"]]
        for name in by.columns(settings):
            if name not in settings.adjust:
                self._noted(source.field(name))
        for option in settings.by:
            name = by.By.parse(option).column
            cells, recode = source.field(name).text, source.recodes[name]
            levels = by.read_by(option, settings, cells, recode, people, self._private())
            self.rows[f"by:{option}"] = levels.reindex(self.rows.index).astype(object).replace({np.nan: None})
            if levels.nunique() == 1:
                self.notes.append(f"--by {option} has only one level among the usable rows, so it compares nothing.")

    def _decisions(self) -> None:
        """They are stored with the unused columns, and only checked here."""
        rated = self.rows[self.rows["reason"].isin(["", "empty_comment"])]
        for option in self.settings.decision if len(rated) else ():
            decision = decisions.Decision.parse(option, self.settings)
            if decision.sign:
                decision.require_within(rated.get(f"rating:{decision.column}", rated["rating"]))
                continue
            cells = self._noted(self.source.field(decision.column)).text[rated.index]
            answers, conflicted = decision.of_people(cells, rated["subject"])
            if conflicted:
                self.sample.ids[f"conflicting_decision:{decision.column}"] = conflicted
                who = "1 subject has" if len(conflicted) == 1 else f"{len(conflicted):,} subjects have"
                self.notes.append(f"{who} two different decisions in '{decision.column}', which counts as unknown.")
            if answers.nunique() < 2:
                raise InputError(
                    f"The decision '{decision.column}' is the same for all who have one. A blank means unknown: "
                    "write 'no' for those who did not get it, and check any value after '='."
                )

    def _numbers(self, cells: pd.Series, name: str, *, may_be_unknown: bool) -> pd.Series:
        values = numbers(cells[self.open], name, self.settings.decimal)
        odd = values.isna()
        if may_be_unknown and values.notna().any():
            odd &= ~by_value(cells[self.open], canonical).isin(UNKNOWN)
        if odd.any():
            raise InputError(f"The column '{name}' must hold numbers, and does not in {rows_named(odd.index[odd])}.")
        return values

    def _finish(self) -> None:
        used = self.sample.used
        if used.empty:
            counts = ", ".join(
                f"{count:,}: {REASONS[why]}" for why, count in self.rows["reason"].value_counts().items()
            )
            raise InputError(f"No row can be used ({counts}). {' '.join([*self.notes, 'Check the options.'])}")
        for column, merges in self.merges.items():
            present = set(used.get(f"group:{column}", used.get("assessor_group")))
            for level, others in merges.items():
                if level in present:
                    spellings = ", ".join(f"'{other}'" for other in others)
                    self.notes.append(f"In '{column}', {spellings} merged into '{level}'.")
        levels = {column: list(used[f"group:{column}"].dropna().unique()) for column in self.settings.group}
        self.sample.references = read_references(self.settings.reference, levels)
