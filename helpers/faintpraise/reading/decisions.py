"""A yes-or-no result for each person: a column of them, one value of a column, or a cut-off on their mean rating."""

import re
from dataclasses import dataclass

import pandas as pd

from faintpraise.errors import InputError, rows_named
from faintpraise.reading.levels import level_key, option_key
from faintpraise.reading.values import by_value, header_key
from faintpraise.settings import Settings

_ANSWERS = {"yes": 1.0, "true": 1.0, "1": 1.0, "no": 0.0, "false": 0.0, "0": 0.0}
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
        if found := re.fullmatch(r"(.+?)([<>]=?)(.*)", option):
            ratings = {header_key(name): name for name in ("rating", *settings.ratings)}
            if not (name := ratings.get(header_key(found[1]))):
                return cls(option)
            if not (settings.ratings and re.fullmatch(r"-?\d+([.,]\d+)?", found[3].strip())):
                raise InputError('A cut-off needs a --rating and a number, as in --decision "rating>=4.5".')
            return cls(name, found[2], found[3].strip().replace(",", "."))
        column, _, value = option.partition("=")
        return cls(column.strip(), "", value.strip())

    def require_within(self, ratings: pd.Series) -> None:
        if not (low := ratings.min()) <= float(self.value) <= (high := ratings.max()):
            raise InputError(f"The cut-off {self.value} lies outside the ratings, which run from {low:g} to {high:g}.")

    def of_rows(self, cells: pd.Series) -> pd.Series:
        """1, 0, or NaN where a row does not say."""
        keys = by_value(cells, level_key)
        known = keys[keys != ""]
        answers = (known == option_key(self.value)).astype(float) if self.value else known.map(_ANSWERS).astype(float)
        if answers.isna().any():
            raise InputError(
                f"The decision '{self.column}' is not yes or no in {rows_named(known.index[answers.isna()])}. Mend it, "
                f'or say which value counts as yes: --decision "{self.column}=VALUE".'
            )
        return answers.reindex(cells.index)

    def of_people(self, cells: pd.Series, subjects: pd.Series) -> tuple[pd.Series, list[str]]:
        """Each person's answer, which any of their rows may give, and those who have none since their rows differ."""
        answers = self.of_rows(cells).groupby(subjects)
        agreed = answers.nunique() < 2
        return answers.first().where(agreed), agreed.index[~agreed].tolist()


def columns(settings: Settings) -> list[str]:
    """Those that hold a decision. A cut-off has none."""
    decisions = [Decision.parse(option, settings) for option in settings.decision]
    return list(dict.fromkeys(decision.column for decision in decisions if not decision.sign))


def suggested(name: str, cells: pd.Series) -> str | None:
    """The option for a column that looks like a decision. Holding it equal would hide the very gap that led to it."""
    values = {level_key(cell): cell.strip() for cell in sorted(cells.dropna().unique()) if level_key(cell)}
    if re.search(_USUAL_NAME, name.lower()) and set(map(_ANSWERS.get, values)) == {0, 1}:
        return name
    awards = [cell for key, cell in values.items() if re.fullmatch(_USUAL_VALUE, key)]
    return f"{name}={awards[0]}" if awards and 1 < len(values) <= _MOST_VALUES else None
