"""The record of one outcome in one comparison. Every sentence, table and plot is made from these."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd

from faintpraise.dataset import Dataset, NotStored
from faintpraise.display.phrases import below, column_name, quoted
from faintpraise.gaps.outcome import Doubt, Outcome, Results, Unit
from faintpraise.gaps.scopes import Scope, scopes
from faintpraise.stats.challenges import explains
from faintpraise.stats.contrasts import Contrast, rounded_p
from faintpraise.stats.presence import standing

FOUND, LEAD, EXPLAINED, ENTANGLED = "found", "lead", "explained", "entangled"
FOLLOWS, NONE_SHOWN, UNDETERMINED = "follows_performance", "none_shown", "undetermined"
UNCONFIRMED = "unconfirmed"
DIFFERING = (
    FOUND,
    UNCONFIRMED,
    ENTANGLED,
    EXPLAINED,
    LEAD,
)  # These pass their own question's correction.
IDENTITY = (
    "kind",
    "column",
    "group",
    "outcome",
    "text",
)  # What tells gaps apart in `audit.robustness` and `sizes`.
PAGE_LEVEL = 0.03  # What is left of 5% by the mismatch, which keeps its own test and errs in about 2% of studies.
Ends = tuple[float | None, float | None, float | None]  # An estimate, and its interval.


@dataclass(frozen=True)
class Challenge:
    """The gap, estimated again with one thing changed. `gap` is None where that could not be done."""

    cause: str  # Such as “site”, or length.
    before: float
    gap: float | None
    low: float | None
    high: float | None
    column: str | None = None  # As --adjust takes it.
    held_equal: bool = True  # Otherwise it was left out.
    absorbed: bool = False  # The model held it equal already, so nothing new was tested.

    @property
    def how(self) -> str:
        return f"with {self.cause} held equal" if self.held_equal else f"without {self.cause}"

    @property
    def explains(self) -> bool:
        return self.gap is not None and explains(self.before, self.gap)


@dataclass(frozen=True, eq=False)
class Gap:
    """`entry` is what results.json holds of it, in the list `kind` under `audit`. Numbers are not yet scaled."""

    kind: str
    declared: Outcome
    outcome: str
    pair: Contrast
    entry: Results
    unit: Unit
    gap: float | None
    low: float | None
    high: float | None
    p: float | None
    p_question: float | None  # Corrected for its own question's tests.
    question: str
    where: str = ""  # For a difference between two gaps, such as "at B than elsewhere".
    size: Results = field(default_factory=dict)  # Its entry in `audit.sizes`.
    challenges: Sequence[Challenge] = ()
    p_page: float | None = (
        None  # Corrected for the page's other questions too, where those are known.
    )
    by_scores: "Gap | None" = (
        None  # Where people's codes corrected it: the gap that the scores alone gave.
    )
    doubt: Doubt | None = None  # What it rests on that nothing has checked.

    @cached_property
    def state(self) -> str:
        if self.p is None:
            return UNDETERMINED
        if not below(self.p_own):
            return NONE_SHOWN
        if self.entry.get("at_performance") and standing(self.entry) == FOLLOWS:
            return FOLLOWS
        if any(challenge.explains for challenge in self.tried):
            return EXPLAINED
        if self.entangled_with:
            return ENTANGLED
        if not self.passes:
            return LEAD
        return UNCONFIRMED if self.doubt else FOUND

    @property
    def passes(self) -> bool:
        """Whether it passes the page's correction, or its own question's where the others are not known."""
        if self.p_page is None or self.is_answer:
            return below(self.p_own) and self.declared.on_first_page
        return self.p_page < PAGE_LEVEL

    @property
    def box(self) -> str | None:
        return self.entry.get("text")

    @property
    def identity(self) -> Results:
        return dict(
            zip(
                IDENTITY,
                (self.kind, self.pair.column, self.pair.group, self.outcome, self.box),
                strict=True,
            )
        )

    @property
    def gist(self) -> tuple[object, ...]:
        """What it shares with the same gap in one box, or in the whole comment."""
        return self.pair, self.outcome, (self.gap or 0) > 0, self.where

    @property
    def name(self) -> str:
        """Its one name, wherever it appears."""
        name = self.declared.label.format(name=self.outcome)
        if self.box:
            name += f" in {quoted(self.box)}"
        if "by" in self.entry:
            return f"{name}, by {column_name(self.entry['by'])}"
        return f"{name}, by the writer's group" if self.entry.get("assessor_group") else name

    @property
    def of_writers(self) -> bool:
        return self.declared.over == "writers"

    @property
    def comparison(self) -> str:
        return f"{self.pair.group} vs {self.pair.reference}{' writers' if self.of_writers else ''}"

    @property
    def is_answer(self) -> bool:
        """Whether it is the mismatch, which answers the report's title."""
        return self.kind == "comparisons"

    @property
    def is_main(self) -> bool:
        return self.declared.main and not (self.box or self.of_writers or "by" in self.entry)

    @property
    def ends(self) -> Ends:
        """The estimate and its range as they are shown: cut off where the scale ends."""
        on_scale = self.unit.on_scale
        return on_scale(self.gap), on_scale(self.low), on_scale(self.high)

    @property
    def p_for_order(self) -> float:
        return rounded_p(self.p or 0)

    @property
    def p_own(self) -> float | None:
        """What it is judged by: its question's p, unless it is too small for its unit to mean anything."""
        return 1.0 if self.gap is not None and abs(self.gap) < self.unit.least else self.p_question

    @property
    def too_small(self) -> bool:
        """Whether nothing but its size keeps it from differing."""
        return below(self.p_question) and not below(self.p_own)

    @property
    def too_faint(self) -> bool:
        """Whether its range misses zero, but so many were tested that some would."""
        return below(self.p) and not below(self.p_question)

    @property
    def differs(self) -> bool:
        return self.state in DIFFERING

    @property
    def reportable(self) -> bool:
        """Whether it was tested, and is of an outcome that the first page and the manuscript may speak of."""
        return self.p is not None and self.declared.on_first_page

    @property
    def not_borne_out(self) -> bool:
        """Whether the scores show a gap, and people's codes do not."""
        return bool(self.by_scores and below(self.by_scores.p_own) and not below(self.p_own))

    @property
    def is_crude(self) -> bool:
        """Whether it is a rare word's or theme's, in a stored run that held nothing equal for those."""
        return self.kind in ("themes", "words") and not self.entry.get("adjusted", True)

    @property
    def only_for_length(self) -> bool:
        """Whether length is held equal, and the plain gap is under half of this one, or lies the other way."""
        crude = self.size.get("crude")
        held = "length" in self.declared.held and not self.is_crude
        return bool(held and self.gap and crude and explains(self.gap, crude["gap"]))

    @property
    def means(self) -> tuple[float, float] | None:
        """The group's and the reference's adjusted values. An adjusted share can leave its scale, and is then unfit."""
        group, reference = self.size.get("adjusted_group"), self.size.get("adjusted_reference")
        if group is None or reference is None or self.where or self.is_crude:
            return None
        if self.unit.scale == 100 and not (
            min(group, reference) > -1e-9 and max(group, reference) < 1 + 1e-9
        ):
            return None
        return group, reference

    @property
    def standardised(self) -> Ends:
        """The gap and its interval's ends, in standard deviations."""
        sd = self.size.get("sd")
        gap, low, high = (value / sd if sd and value is not None else None for value in self.ends)
        return gap, low, high

    @property
    def tried(self) -> list[Challenge]:
        """The challenges that tested something, beginning with the one that takes most away."""
        tried = [
            challenge
            for challenge in self.challenges
            if challenge.gap is not None and not challenge.absorbed
        ]
        return sorted(tried, key=lambda challenge: (challenge.gap or 0) / challenge.before)

    @property
    def entangled_with(self) -> list[Challenge]:
        return [
            challenge
            for challenge in self.challenges
            if challenge.gap is None and challenge.held_equal
        ]

    @property
    def cause(self) -> Challenge | None:
        """What explains it, or cannot be told from the group."""
        if self.state == EXPLAINED:
            return self.tried[0]
        return self.entangled_with[0] if self.state == ENTANGLED else None

    def behind(self, data: Dataset) -> tuple[Scope, pd.Series] | None:
        """Its rows' values, or None where an edited notebook made the entry from columns that the dataset lacks."""
        part = self.outcome if self.declared.over in ("rating", "decision") else self.box
        try:
            for scope in scopes(data, self.declared.over):
                if (scope.pair, scope.part) == (self.pair, part):
                    return scope, scope.values(self.declared)[self.outcome].astype(float).dropna()
        except (KeyError, NotStored):
            pass
        return None
