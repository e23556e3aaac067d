"""Who each row is about and by, and their groups. A person has one id, and an id one person."""

import re

import pandas as pd

from faintpraise.errors import InputError, rows_named
from faintpraise.reading.cells import id_key, joined_ids
from faintpraise.reading.levels import level_key, option_key, or_none, read_levels
from faintpraise.reading.matching import loosely
from faintpraise.reading.personal import require_labels
from faintpraise.reading.roles import named
from faintpraise.reading.source import Source
from faintpraise.reading.surveys import redcap_forms
from faintpraise.reading.values import by_value

_SCIENTIFIC = re.compile(r"(\d(?:[.,]\d+)?)[eE]\+(\d\d)")
_EXCEL_DIGITS = 15


def read_people(source: Source) -> None:
    """Add `subject`, `assessor` and the `names` to mask, and exclude rows about nobody known.

    Args:
        source: The study so far.

    Raises:
        InputError: A spreadsheet has rounded the ids.
    """
    settings = source.settings
    rows = source.rows

    rows["subject"] = source.subjects
    rows["assessor"] = ""
    if settings.assessor:
        rows["assessor"] = joined_ids([source.field(name) for name in settings.assessor])
    for role in ("subject", "assessor"):
        columns = named(settings, role)
        for name in columns:
            _refuse_rounded(source.use(name)[source.open], name)
        if columns:
            ids = rows[role][source.open]
            keys = source.subject_keys[source.open] if role == "subject" else by_value(ids, id_key)
            name = "' and '".join(columns)
            rows.loc[source.open, role] = _in_one_spelling(source, ids, keys, name)
    source.exclude(rows["subject"] == "", "missing_subject")
    if settings.assessor:
        _note_writers(source)

    names = [_names(source, name) for name in settings.names]
    if source.enrolment.names:
        names.append(_matched_names(source))
    # One text for each row, which is empty in a study without names.
    rows["names"] = list(map(" ".join, zip(*names, strict=True))) or ""
    if source.enrolment.key:
        _check_roster(source)
    if source.enrolment.names:
        _note_contested(source)


def _refuse_rounded(ids: pd.Series, name: str) -> None:
    """A spreadsheet shows a long number as 2.02410E+11, and keeps no more than 15 of its digits."""
    scientific = filter(None, map(_SCIENTIFIC.fullmatch, ids.unique()))
    rounded = [number[0] for number in scientific if len(number[1]) - 1 <= int(number[2])]

    long = [cell for cell in ids.unique() if len(cell) > _EXCEL_DIGITS and cell.isdecimal()]
    if len(long) > 3 and not any(cell[_EXCEL_DIGITS:].strip("0") for cell in long):
        rounded += long

    if rounded:
        where = rows_named(ids.index[ids.isin(rounded)])
        raise InputError(
            f"A spreadsheet has rounded the ids in '{name}' in {where}, so different people share "
            "one. Export again without opening the file, or with that column stored as text."
        )


def _in_one_spelling(source: Source, ids: pd.Series, keys: pd.Series, name: str) -> pd.Series:
    """Each id in the first of its spellings, with notes on those merged or in doubt."""
    merged = ids.groupby(keys).transform("first")
    renamed = merged[by_value(merged, id_key) != by_value(ids, id_key)].nunique()
    if renamed:
        source.note(
            f"In '{name}', {renamed:,} people are written in several ways, which the roster shows "
            "to be one person each, and were merged."
        )
    respelt = merged[merged != ids].nunique() - renamed
    if respelt:
        source.note(
            f"In '{name}', {respelt:,} ids are spelt in several letter cases or spacings, and "
            "were merged."
        )

    distinct = set(merged) - {""}
    alike = len(distinct) - len(set(map(loosely, distinct)))
    if alike:
        source.note(
            f"In '{name}', {alike:,} ids differ from another only in zeros or letter case, and "
            "count as different people. If they are not, make them agree."
        )

    doubtful = [cell for cell in distinct if len(cell) < 5 and not level_key(cell)]
    if doubtful:
        where = rows_named(ids.index[merged.isin(doubtful)])
        source.note(
            f"In '{name}', the id in {where} could mean 'unknown', and counts as a person. If it "
            "is not one, give it with --missing."
        )
    return merged


def _note_writers(source: Source) -> None:
    ids = source.rows["assessor"][source.open]
    counts = ids.value_counts()
    if "" in counts:
        unknown = counts.pop("")
        source.note(
            f"The writer is unknown in {unknown:,} rows. They are used, and each counts as "
            "another writer's."
        )
    if len(counts) > 2 and counts.max() > max(len(ids) / 4, 5 * counts.median()):
        source.note(
            f"One assessor id has {counts.max():,} rows. If it stands for many writers, give it "
            "to --missing."
        )


def _names(source: Source, column: str) -> pd.Series:
    """Each row's names in one column. A subject whom the roster lists under two has both."""
    listed = source.listed(column)
    if source.table.has(column) or listed.empty:
        return source.cells(column)
    names = listed[listed != ""].groupby(level=0).unique().map(" ".join)
    return source.subject_keys.map(names).astype(object).fillna("")


def _matched_names(source: Source) -> pd.Series:
    """The names that a roster is matched by, as the export and the roster each spell them."""
    listed = source.subject_keys.map(source.enrolment.names).astype(object).fillna("")
    return (source.subjects + " " + listed).str.strip()


def _check_roster(source: Source) -> None:
    matches = source.enrolment.matches
    absent = source.open & ~source.subjects.isin(matches.sure.keys())
    source.unsettled = source.enrolment.unsettled(source.subjects[absent])
    subjects = sorted(set(source.rows["subject"][absent]))
    if subjects:
        source.to_check["not_on_roster"] = subjects
        who = "1 subject is" if len(subjects) == 1 else f"{len(subjects):,} subjects are"
        source.note(f"{who} not on the roster.{_near_misses(source)}")
    if not any(map(source.table.has, source.settings.group)):
        source.exclude(absent, "not_on_roster")


def _note_contested(source: Source) -> None:
    enrolment = source.enrolment
    answered = set(map(id_key, enrolment.answered))
    contested = [name for name in enrolment.matches.contested() if id_key(name) not in answered]
    subjects = sorted(set(source.rows["subject"][source.open & source.subjects.isin(contested)]))
    if subjects:
        source.to_check["like_another_on_roster"] = subjects
        source.note(
            f"{len(subjects):,} subjects are on the roster letter for letter, and so is somebody "
            "else with nearly the same name. A run lists them in private/subjects_to_check.csv: "
            "correct any with --matches."
        )


def _near_misses(source: Source) -> str:
    nearest = source.unsettled.nearest
    near = [subject for subject in nearest if nearest[subject]]
    if not near:
        return ""
    if all(loosely(subject) == loosely(nearest[subject][0]) for subject in near):
        return (
            f" {len(near)} of them differ from a roster id only in letter case or zeros: make the "
            "files agree."
        )
    return (
        f" {len(near):,} may be on it under another spelling, or share a name. To settle "
        "who is who, fill in the table that `faintpraise check --write-matches` writes."
    )


def read_groups(source: Source) -> None:
    """Add `group:NAME`, and exclude the rows that have no group.

    A subject with two levels of one column is unknown in it, and still serves the others.

    Args:
        source: The study so far.

    Raises:
        InputError: A column does not describe the subjects, or its labels cannot be published.
    """
    rows = source.rows
    levels = pd.DataFrame()
    twice = pd.DataFrame()
    for name in source.settings.group:
        levels[name], twice[name] = _group(source, name)
    conflicted = twice.any(axis=1)
    known = (levels.notna() & ~twice).any(axis=1)

    for name, own in levels.items():
        require_labels(own[source.open], "group", name, rows, source.settings, source.private)
        rows[f"group:{name}"] = own.mask(twice[name] & known, None)

    if conflicted.any():
        source.to_check["conflicting_group"] = sorted(set(rows["subject"][conflicted]))
    source.exclude(conflicted & ~known, "conflicting_group")
    source.exclude(~known, "missing_group")


def _group(source: Source, name: str) -> tuple[pd.Series, pd.Series]:
    """Each row's level, and whether its subject is given two.

    Only the open rows and the roster have a say. The others get a level too, so that exclusions
    are counted by group.
    """
    cells = source.use(name)
    listed = source.listed(name)
    recode = source.recodes[name]
    subjects = source.subject_keys
    judged = subjects[source.open]

    # What the table and the roster say of each subject.
    claims = pd.concat([cells[source.open].set_axis(judged), listed[listed.index.isin(judged)]])
    claims = read_levels(claims, recode).dropna()
    by_subject = claims.groupby(level=0)

    spellings = {level_key(level): level for level in claims.unique()}
    own = read_levels(cells, recode).fillna("")
    levels = by_value(own, lambda level: spellings.get(level_key(level), level or None))
    if len(listed) or redcap_forms(source.table):
        levels = levels.where(levels.notna(), subjects.map(by_subject.first()))

    conflicted = source.open & (subjects.map(by_subject.nunique()) > 1)
    count = subjects[conflicted].nunique()
    said = f"{count:,} subjects are listed in more than one group of '{name}'"
    if count >= 10 and count > judged[judged.duplicated()].nunique() / 2:
        raise InputError(
            f"{said}. --group must describe the person in --subject: check both, and give what "
            "changes between evaluations to --adjust or --where."
        )
    if count:
        source.note(f"{said}, and were left out of its comparisons.")
    return or_none(levels), conflicted


def note_spellings(source: Source) -> None:
    """Note the spellings that were merged into each group's name.

    Args:
        source: The study so far, with its subjects' and writers' groups.
    """
    used = source.rows[source.open]
    for name in named(source.settings, "group", "assessor_group"):
        typed = {" ".join(cell.split()) for cell in source.cells(name)[source.open].unique()}
        typed = {cell for cell in typed if option_key(cell) not in source.recodes[name]}
        column = f"group:{name}" if name in source.settings.group else "assessor_group"
        for level in used[column].dropna().unique():
            others = [cell for cell in typed - {level} if level_key(cell) == level_key(level)]
            if others:
                spellings = "', '".join(sorted(others))
                source.note(f"In '{name}', '{spellings}' merged into '{level}'.")
