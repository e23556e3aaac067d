"""A yes-or-no result for each person: a column of them, one value of a column, or a cut-off."""

import re
from dataclasses import dataclass

import pandas as pd

from faintpraise.errors import InputError
from faintpraise.reading.levels import YES_OR_NO, called, level_key, option_key
from faintpraise.reading.values import by_value, refuse
from faintpraise.settings import Settings

_USUAL_NAME = (
    "honou?r|promot|interview|shortlist|hired|offer|award|admit|accepted|selected|decision|bonus"
    "|distinction"
)
_USUAL_VALUE = "honou?rs|distinction|promoted|hired|shortlisted|accepted"
_MOST_VALUES = 5


@dataclass(frozen=True)
class Decision:
    """One --decision option: "promoted", "grade=Honours" or "rating>=4.5".

    Attributes:
        column: The column of decisions, or the rating that is cut.
        sign: For a cut-off on a person's mean rating, one of <, <=, > and >=.
        value: The cut-off. Without a sign, the value that counts as yes, if one was given.
    """

    column: str
    sign: str = ""
    value: str = ""

    @classmethod
    def parse(cls, option: str, settings: Settings) -> "Decision":
        """Split a --decision option.

        Args:
            option: The option as it was typed.
            settings: A column's own name may hold a sign, so only the name of one of their
                ratings begins a cut-off.

        Returns:
            Its parts. A cut-off has a decimal point, even if it was typed with a comma.

        Raises:
            InputError: A cut-off is no number, or the study has no rating.
        """
        cut_off = re.fullmatch(r"(.+?)([<>]=?)(.*)", option)
        if not cut_off:
            column, _, value = map(str.strip, option.partition("="))
            return cls(column, "", value)

        column, sign, value = map(str.strip, cut_off.groups())
        ratings = called(column, ["rating", *settings.rating])
        if not ratings:
            return cls(option)
        if not (settings.rating and re.fullmatch(r"-?\d+([.,]\d+)?", value)):
            raise InputError(
                'A cut-off needs a --rating and a number, as in --decision "rating>=4.5".'
            )
        return cls(ratings[-1], sign, value.replace(",", "."))

    def of_people(self, cells: pd.Series, subjects: pd.Series) -> tuple[pd.Series, list[str]]:
        """Read each person's decision, which any of their rows may give.

        Args:
            cells: The column of decisions, as text.
            subjects: Who each of those rows is about.

        Returns:
            Each person's 1, 0 or NaN, and the people who have NaN because their rows differ.

        Raises:
            InputError: A cell is neither yes nor no, and no value was named.
        """
        keys = by_value(cells, level_key)
        known = keys != ""
        answers = keys == option_key(self.value) if self.value else keys.map(YES_OR_NO)
        refuse(
            known & answers.isna(),
            f"The decision '{self.column}' is not yes or no",
            f'Mend it, or say which value counts as yes: --decision "{self.column}=VALUE".',
        )
        by_subject = answers.astype(float).where(known).groupby(subjects)
        differ = by_subject.nunique() > 1
        return by_subject.first().mask(differ), list(differ.index[differ])


def columns(settings: Settings) -> list[str]:
    """The columns that hold a decision.

    Args:
        settings: The options.

    Returns:
        Each such column once. A cut-off has none.
    """
    decisions = [Decision.parse(option, settings) for option in settings.decision]
    return list(dict.fromkeys(decision.column for decision in decisions if not decision.sign))


def suggested(name: str, cells: pd.Series) -> str | None:
    """Recognise a column of decisions. Holding one equal would hide the very gap that led to it.

    Args:
        name: The column's heading.
        cells: The column, as text.

    Returns:
        What to give to --decision, or None if it does not look like one.
    """
    levels = {level_key(cell): cell.strip() for cell in sorted(cells.dropna().unique())}
    levels.pop("", None)
    if re.search(_USUAL_NAME, name.lower()) and set(map(YES_OR_NO.get, levels)) == {0, 1}:
        return name
    for key, level in levels.items():
        if re.fullmatch(_USUAL_VALUE, key) and 1 < len(levels) <= _MOST_VALUES:
            return f"{name}={level}"
    return None
