"""Who each row is about and by, and their groups. One person must have one id, and one id one person."""

import re
from functools import reduce
from operator import or_

import pandas as pd

from faintpraise.errors import InputError, rows_named
from faintpraise.reading.cells import id_key, ids_in
from faintpraise.reading.levels import level_key, option_key, or_none, read_levels
from faintpraise.reading.personal import require_labels
from faintpraise.reading.source import Source
from faintpraise.reading.surveys import redcap_forms
from faintpraise.reading.values import UNKNOWN, by_value, canonical

_SCIENTIFIC = re.compile(r"(\d(?:[.,]\d+)?)[eE]\+(\d\d)")
_EXCEL_DIGITS = 15


def read_people(source: Source) -> None:
    """Adds `subject`, `assessor` and the `names` to mask."""
    settings, rows = source.settings, source.rows
    rows["subject"] = source.subjects
    rows["assessor"] = ids_in(source.field(settings.assessor)) if settings.assessor else ""
    for role, name in (("subject", settings.subject), ("assessor", settings.assessor)):
        if name:
            source.use(name)
            _refuse_rounded(rows[role][source.open], name)
            rows.loc[source.open, role] = _in_one_spelling(
                rows[role][source.open], name, source.notes
            )
    source.exclude(rows["subject"] == "", "missing_subject")
    if settings.assessor:
        _note_writers(rows["assessor"][source.open], source.notes)
    names = [_names(source, name) for name in settings.names]
    rows["names"] = [" ".join(parts) for parts in zip(*names, strict=True)] if names else ""
    if settings.roster:
        _check_roster(source)


def _refuse_rounded(ids: pd.Series, name: str) -> None:
    """A spreadsheet shows a long number as 2.02410E+11, and keeps no more than 15 of its digits."""
    scientific = filter(None, map(_SCIENTIFIC.fullmatch, ids.unique()))
    rounded = [number[0] for number in scientific if len(number[1]) - 1 <= int(number[2])]
    long = [cell for cell in ids.unique() if len(cell) > _EXCEL_DIGITS and cell.isdecimal()]
    if len(long) > 3 and not any(cell[_EXCEL_DIGITS:].strip("0") for cell in long):
        rounded += long
    if rounded:
        raise InputError(
            f"A spreadsheet has rounded the ids in '{name}' in {rows_named(ids.index[ids.isin(rounded)])}, so "
            "different people share one. Export again without opening the file, or with that column stored as text."
        )


def _in_one_spelling(ids: pd.Series, name: str, notes: list[str]) -> pd.Series:
    """Each id in the first of its spellings, with notes on those that were merged or are in doubt."""
    merged = ids.groupby(by_value(ids, id_key)).transform("first")
    if count := merged[merged != ids].nunique():
        notes.append(
            f"In '{name}', {count:,} ids are spelt in several letter cases or spacings, and were merged."
        )
    distinct = set(merged) - {""}
    if count := len(distinct) - len(set(map(_loosely, distinct))):
        notes.append(
            f"In '{name}', {count:,} ids differ from another only in zeros or letter case, and count as different "
            "people. If they are not, make them agree."
        )
    if doubtful := [cell for cell in distinct if len(cell) < 5 and canonical(cell) in UNKNOWN]:
        notes.append(
            f"In '{name}', the id in {rows_named(ids.index[merged.isin(doubtful)])} could mean 'unknown', and counts "
            "as a person. If it is not one, give it with --missing."
        )
    return merged


def _loosely(typed: str) -> str:
    """An id without what a spreadsheet may add or take away. 007 and 7 can still be two people."""
    return typed.casefold().lstrip("'0").removesuffix(".0")


def _note_writers(ids: pd.Series, notes: list[str]) -> None:
    if unknown := (ids == "").sum():
        notes.append(
            f"The writer is unknown in {unknown:,} rows. They are used, and each counts as another writer's."
        )
    rows = ids[ids != ""].value_counts()
    if len(rows) > 2 and rows.max() > max(len(ids) / 4, 5 * rows.median()):
        notes.append(
            f"One assessor id has {rows.max():,} rows. If it stands for many writers, give it to --missing."
        )


def _names(source: Source, name: str) -> pd.Series:
    """A subject whom the roster lists under two names has both."""
    listed = source.listed(name)
    if source.table.has(name) or listed.empty:
        return source.cells(name)
    every = listed[listed != ""].groupby(level=0).agg(lambda names: " ".join(names.unique()))
    return source.subject_keys.map(every).astype(object).fillna("")


def _check_roster(source: Source) -> None:
    enrolled = set(source.roster.cells.index) - {""}
    absent = source.open & ~source.subject_keys.isin(enrolled)
    if subjects := sorted(set(source.rows["subject"][absent])):
        source.to_check["not_on_roster"] = subjects
        note = f"{len(subjects):,} subjects are not on the roster."
        if near := pd.Series(map(_loosely, subjects)).isin(map(_loosely, enrolled)).sum():
            note += f" {near} of them differ from a roster id only in letter case or zeros: make the files agree."
        source.notes.append(note)
    if not any(map(source.table.has, source.settings.group)):
        source.exclude(absent, "not_on_roster")


def read_groups(source: Source) -> None:
    """Adds `group:NAME`. A subject with two levels of one column is unknown in it, and still serves the others."""
    rows, groups = source.rows, {name: _group(source, name) for name in source.settings.group}
    conflicted = reduce(or_, (twice for _, twice in groups.values()))
    known = reduce(or_, (levels.notna() & ~twice for levels, twice in groups.values()))
    for name, (levels, twice) in groups.items():
        require_labels(levels[source.open], "group", name, rows, source.settings, source.private)
        rows[f"group:{name}"] = levels.mask(twice & known, None)
    if conflicted.any():
        source.to_check["conflicting_group"] = sorted(set(rows["subject"][conflicted]))
    source.exclude(conflicted & ~known, "conflicting_group")
    source.exclude(~known, "missing_group")


def _group(source: Source, name: str) -> tuple[pd.Series, pd.Series]:
    """Each row's level, and whether its subject is given two.

    Only the open rows and the roster have a say. The others get a level too, so that exclusions are counted by group.
    """
    cells, listed, recode = source.use(name), source.listed(name), source.recodes[name]
    subjects, judged = source.subject_keys, source.subject_keys[source.open]
    claims = pd.concat([cells[source.open].set_axis(judged), listed[listed.index.isin(judged)]])
    claims = read_levels(claims, recode).dropna()
    spellings = {level_key(level): level for level in claims.unique()}
    own = read_levels(cells, recode).fillna("")
    levels = by_value(own, lambda level: spellings.get(level_key(level), level or None))
    if len(listed) or redcap_forms(source.table):
        levels = levels.where(levels.notna(), subjects.map(claims.groupby(level=0).first()))
    conflicted = source.open & (subjects.map(claims.groupby(level=0).nunique()) > 1)
    if count := subjects[conflicted].nunique():
        said = f"{count:,} subjects are listed in more than one group of '{name}'"
        if count >= 10 and count > judged[judged.duplicated()].nunique() / 2:
            raise InputError(
                f"{said}. --group must describe the person in --subject: check both, and give what changes between "
                "evaluations to --adjust or --where."
            )
        source.notes.append(f"{said}, and were left out of its comparisons.")
    return or_none(levels), conflicted


def note_spellings(source: Source) -> None:
    """The other spellings of each level that is used."""
    settings = source.settings
    columns = {name: f"group:{name}" for name in settings.group}
    if settings.assessor_group:
        columns[settings.assessor_group] = "assessor_group"
    for name, column in columns.items():
        typed = {" ".join(cell.split()) for cell in source.cells(name)[source.open].unique()}
        typed = {cell for cell in typed if option_key(cell) not in source.recodes[name]}
        for level in filter(pd.notna, source.rows[column][source.open].unique()):
            if others := [
                f"'{cell}'"
                for cell in sorted(typed - {level})
                if level_key(cell) == level_key(level)
            ]:
                source.notes.append(f"In '{name}', {', '.join(others)} merged into '{level}'.")
