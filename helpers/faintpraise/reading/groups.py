"""Each row's level of a group column, from what the selected rows and the roster say of its subject."""

from dataclasses import dataclass

import pandas as pd

from faintpraise.errors import InputError
from faintpraise.reading.levels import level_key, read_levels
from faintpraise.reading.source import Source
from faintpraise.reading.surveys import redcap_forms
from faintpraise.reading.values import by_value


@dataclass(frozen=True)
class Group:
    """`conflicted` marks the rows of subjects who are given two levels. `merges` holds each level's other spellings."""

    levels: pd.Series
    conflicted: pd.Series
    merges: dict[str, list[str]]


def read_group(source: Source, name: str, judged: pd.Series) -> Group:
    """Only the `judged` rows have a say. The others get a level too, so that exclusions can be counted by group."""
    cells, subjects, recode = source.field(name).text, source.subject_keys, source.recodes[name]
    listed = source.listed(name)
    claims = pd.concat([cells[judged].set_axis(subjects[judged]), listed[listed.index.isin(subjects[judged])]])
    claims, merges = read_levels(claims, recode)
    spelling = {level_key(level): level for level in claims.dropna().unique()}
    levels = by_value(read_levels(cells, recode)[0].dropna(), lambda level: spelling.get(level_key(level), level))
    levels = levels.reindex(cells.index).astype(object)
    by_subject = claims.dropna().groupby(level=0)
    if len(listed) or redcap_forms(source.table):
        levels = levels.where(levels.notna(), subjects.map(by_subject.first()))
    conflicted = judged & (subjects.map(by_subject.nunique()) > 1)

    count, repeated = subjects[conflicted].nunique(), subjects[judged][subjects[judged].duplicated()].nunique()
    if count >= 10 and count > repeated / 2:
        raise InputError(
            f"{count:,} subjects are listed in more than one group of '{name}'. --group must describe the person in "
            "--subject: check both, and give what changes between evaluations to --adjust or --where."
        )
    return Group(levels.where(levels.notna(), None), conflicted, merges)
