"""A yes-or-no result for each person: a column of them, one value of a column, or a cut-off on their mean rating."""

import re
from dataclasses import dataclass

import pandas as pd

from faintpraise.errors import InputError
from faintpraise.reading.levels import YES_OR_NO, level_key, option_key
from faintpraise.reading.values import by_value, header_key, refuse
from faintpraise.settings import Settings

_USUAL_NAME = r"honou?r|promot|interview|shortlist|hired|offer|award|admit|accepted|selected|decision|bonus|distinction"
_USUAL_VALUE, _MOST_VALUES = r"honou?rs|distinction|promoted|hired|shortlisted|accepted", 5


@dataclass(frozen=True)
class Decision:
    """One --decision option. With a `sign` it is a cut-off at `value`. Otherwise any `value` is what counts as yes."""

    column: str
    sign: str = ""
    value: str = ""

    @classmethod
    def parse(cls, option: str, settings: Settings) -> "Decision":
        """A column's own name may hold a sign, so only a rating's name begins a cut-off."""
        if cut_off := re.fullmatch(r"(.+?)([<>]=?)(.*)", option):
            ratings = {header_key(name): name for name in ("rating", *settings.rating)}
            if not (name := ratings.get(header_key(cut_off[1]))):
                return cls(option)
            if not (settings.rating and re.fullmatch(r"-?\d+([.,]\d+)?", cut_off[3].strip())):
                raise InputError(
                    'A cut-off needs a --rating and a number, as in --decision "rating>=4.5".'
                )
            return cls(name, cut_off[2], cut_off[3].strip().replace(",", "."))
        column, _, value = option.partition("=")
        return cls(column.strip(), "", value.strip())

    def of_people(self, cells: pd.Series, subjects: pd.Series) -> tuple[pd.Series, list[str]]:
        """Each person's 1 or 0, which any of their rows may give, and those who have none since their rows differ."""
        keys = by_value(cells, level_key)
        known = keys[keys != ""]
        answers = (known == option_key(self.value) if self.value else known.map(YES_OR_NO)).astype(
            float
        )
        remedy = f'Mend it, or say which value counts as yes: --decision "{self.column}=VALUE".'
        refuse(answers.isna(), f"The decision '{self.column}' is not yes or no", remedy)
        by_subject = answers.reindex(cells.index).groupby(subjects)
        agreed = by_subject.nunique() < 2
        return by_subject.first().where(agreed), agreed.index[~agreed].tolist()


def columns(settings: Settings) -> list[str]:
    """Those that hold a decision. A cut-off has none."""
    decisions = [Decision.parse(option, settings) for option in settings.decision]
    return list(dict.fromkeys(decision.column for decision in decisions if not decision.sign))


def suggested(name: str, cells: pd.Series) -> str | None:
    """The option for a column that looks like a decision. Holding it equal would hide the very gap that led to it."""
    values = {
        level_key(cell): cell.strip() for cell in sorted(cells.dropna().unique()) if level_key(cell)
    }
    if re.search(_USUAL_NAME, name.lower()) and set(map(YES_OR_NO.get, values)) == {0, 1}:
        return name
    awards = [cell for key, cell in values.items() if re.fullmatch(_USUAL_VALUE, key)]
    return f"{name}={awards[0]}" if awards and 1 < len(values) <= _MOST_VALUES else None
