"""An outcome: a number for each comment, what is held equal when groups are compared on it, and how it is worded."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from faintpraise.dataset import Dataset
from faintpraise.display.phrases import DASH, number
from faintpraise.stats.outcomes import linear_gaps

Results = dict[str, Any]  # All or part of results.json.


@dataclass(frozen=True)
class Unit:
    """A gap is written as `scale` times its number. Without `digits`, it gets as many as its outcome's spread needs."""

    name: str
    digits: int | None = None
    scale: float = 1
    suffix: str = ""  # After a group's own value.
    least: float = 0  # A smaller gap means nothing, however sure it is. `gaps.units` fills it in.
    most: float = math.inf  # No gap can be larger, so a range is shown only this far.

    def on_scale(self, value: float | None) -> float | None:
        """On a scale of 1 to 4, a range that ends at 8.98 is shown as ending at 3."""
        if value is None:
            return None
        return math.copysign(min(abs(value), self.most), value)

    def amount(self, value: float) -> str:
        """Without its sign. What would round to nothing gets another decimal place."""
        size, digits = min(abs(value), self.most) * self.scale, self.digits or 0
        return number(size, digits + 1 if size and not round(size, digits) else digits)

    def signed(self, value: float | None) -> str:
        if value is None:
            return DASH
        return ("−" if value < 0 else "+") + self.amount(value)

    def value(self, mean: float | None) -> str:
        return DASH if mean is None else number(mean * self.scale, self.digits or 0) + self.suffix

    def estimate(self, gap: float | None, low: float | None, high: float | None) -> str:
        """'+0.12 (+0.03 to +0.21)'."""
        if low is None:
            return self.signed(gap)
        ends = f"{self.signed(low)}\N{NO-BREAK SPACE}to\N{NO-BREAK SPACE}{self.signed(high)}"
        return ends if gap is None else f"{self.signed(gap)} ({ends})"


RATING_POINTS = Unit("rating points")
POINTS = Unit("points")
WORDS = Unit("words", 1)
SHARE = Unit("percentage points", 1, 100, "%")
SCORE = Unit("points out of 100", 1, 100)
OFTEN = ("more often", "less often")


@dataclass(frozen=True)
class Doubt:
    """An assumption that a gap rests on, and that nothing has checked."""

    cause: str  # A few words, for the table of gaps.
    reason: str  # A clause that can follow "but".
    step: str  # The one thing to do that would settle it.


@dataclass(frozen=True, eq=False)
class Outcome:
    """`values` gives a number for each row, or a column of them for each of several names. NaN leaves a row out.

    In `label` and `claim`, {name} stands for that column's name. `claim` goes on from "Comments about F", and its
    {way} is the first of `ways` for a positive gap. `marks` takes the dataset, the name and some comments, and gives
    the words to highlight in each.
    """

    name: str
    values: Callable[[Dataset], pd.Series | pd.DataFrame]
    unit: Unit
    label: str = "{name}"
    claim: str = "have {way} {name}"
    ways: tuple[str, str] = ("more", "fewer")
    advice: str = "Read the examples, and decide whether the difference matters."
    meaning: str = ""  # A definition, for those who read the examples.
    marks: Callable[[Dataset, str, pd.Series], Iterable[Iterable[str]]] | None = None
    held: tuple[str, ...] = (
        "rating",
    )  # Columns held equal, besides the assessor and the covariates.
    at_performance: bool = False  # Whether a finding must hold at the same performance too.
    by_level: bool = True  # Whether --by splits it.
    main: bool = True  # Whether it is reported when no gap is shown.

    # Few outcomes need any of these.
    named: Mapping[str, Mapping[str, Any]] = field(
        default_factory=dict
    )  # Fields that differ for some of its names.
    over: str = ""  # "box", "rating", "writers", "decision": estimate it in each of those, not each comparison.
    question: str = (
        ""  # Outcomes that share one are corrected together. By default each has its own.
    )
    key: str = "outcome"  # Under which its entries in results.json give their name.
    every_row: bool = False  # Whether rows without a comment count too.
    of_comments: bool = True  # Otherwise `claim` goes on from the group's own name.
    at_length: bool = False  # Whether a gap that goes at equal length is explained by length.
    corrected: Callable[[Dataset], pd.DataFrame] | None = (
        None  # The values behind an entry's `corrected` numbers.
    )
    on_first_page: bool = True
    gloss: Callable[[Results, str], str] = lambda results, name: (
        ""
    )  # Follows the claim, where a name says too little.
    doubt: Callable[[Results, str], Doubt | None] = lambda results, name: (
        None
    )  # Why its values may mislead.
    says: Callable[[Any, str], str] | None = (
        None  # Its own statement, from a gap and its size in words.
    )
    fit: Callable[..., pd.DataFrame] = linear_gaps

    def called(self, name: str) -> "Outcome":
        return replace(self, **self.named[name]) if name in self.named else self
