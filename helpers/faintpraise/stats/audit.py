"""The audit: do the comments of a group sound more positive or more negative than its ratings?

A noisy prediction shrinks to the mean, so asking "same words, same rating?" (forward) and "same
rating, same words?" (reverse) err in opposite directions when one group really performs better.
Their envelope is the cautious bound, and `answer` narrows it with each person's other evaluations.
These are steps 6 and 7 of "The procedure" in docs/method.md.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from faintpraise.errors import InputError, did_you_mean
from faintpraise.plumbing.atomic import plain
from faintpraise.small_cells import MIN_PEOPLE
from faintpraise.stats.answer import (
    ALPHA,
    MIN_FIRST_STAGE_F,
    Bracket,
    Scored,
    first_stage,
    from_others,
)
from faintpraise.stats.clustered import Singular
from faintpraise.stats.contrasts import CROSS, Columns, Contrast, by_size, contrasts, holm

_SINGULAR = "singular fit: the group cannot be told apart from the assessors or covariates"


@dataclass(frozen=True)
class Estimate:
    """The mismatch, estimated in one way.

    Attributes:
        gap: In rating points: positive where the group's comments sound more negative than its
            ratings.
        se: The gap's standard error.
        beta: The slope of the rating on the prediction.
    """

    gap: float
    se: float
    beta: float


@dataclass(frozen=True)
class Answer:
    """The verdict to act on. What is undefined is None.

    Attributes:
        verdict: "mismatch", "none_shown" or "undetermined".
        gap: The mismatch, as in an `Estimate`.
        low: The low end of its 95% interval.
        high: The high end.
        p: The smallest level at which the interval excludes zero.
        p_holm: That, after Holm's correction over all the comparisons.
        basis: "people", or "rows" where this is only the envelope.
    """

    verdict: str = "undetermined"
    gap: float | None = None
    low: float | None = None
    high: float | None = None
    p: float | None = None
    p_holm: float | None = None
    basis: str = "rows"


@dataclass(frozen=True)
class Comparison:
    """One group against its reference. Act on `answer`. What is undefined is None.

    Attributes:
        column: The attribute that is compared.
        group: The level that is compared.
        reference: The level that it is compared with.
        df: The degrees of freedom.
        probe_auc: How well the text still reveals the group.
        first_stage_f: The strength of the instrument behind `corrected`.
        forward: Among comments that sound alike, is the group rated higher?
        reverse: Among equal ratings, do its comments sound more negative?
        corrected: With the subject's mean rating from other assessors as the instrument.
        envelope: The smallest interval that holds the forward and reverse 95% intervals.
        ruled_out: The furthest end of the 90% envelope.
        p: The smallest level at which the envelope excludes zero.
        p_holm: That, after Holm's correction over all the comparisons.
        verdict: The envelope's: "mismatch", "none_shown", "undetermined", or "suggestive" where
            only the corrected estimate differs from zero.
        reason: Why the verdict is undetermined, or is not what the envelope suggests.
        assessor_effects: Whether rows were compared within each assessor.
        answer: The verdict, estimate and interval to report.
    """

    column: str
    group: Any
    reference: Any
    df: int | None = None
    probe_auc: float | None = None
    first_stage_f: float | None = None
    forward: Estimate | None = None
    reverse: Estimate | None = None
    corrected: Estimate | None = None
    envelope: tuple[float, float] | None = None
    ruled_out: float | None = None
    p: float | None = None
    p_holm: float | None = None
    verdict: str = "undetermined"
    reason: str | None = None
    assessor_effects: bool = False
    answer: Answer = Answer()

    def to_dict(self) -> dict[str, Any]:
        """One entry of `audit.comparisons` in results.json."""
        return plain(asdict(self))


def compare(
    table: pd.DataFrame,
    *,
    rating: str,
    prediction: str,
    group: str | Sequence[str],
    reference: Any = None,
    subject: str | None = None,
    assessor: str | None = None,
    adjust: str | Sequence[str] = (),
    intersections: bool = True,
    probe_auc: float | None = None,
) -> list[Comparison]:
    """Compare each level of a group column with the reference level.

    Args:
        table: A row for each evaluation. One without a rating, a prediction or a group is left out.
        rating: The column of ratings, as numbers.
        prediction: The column of ratings predicted from the comments. They must be held out: made
            by a model that never saw that row's subject.
        group: The column to compare, or a list of several.
        reference: The level to compare with, or a {column: level} mapping. By default it is the
            level with most rows.
        subject: The column that says whom a row is about.
        assessor: The column that says who wrote it. Rows whose assessor is blank or "Anonymous"
            keep their weight.
        adjust: The columns to hold equal.
        intersections: Whether each pair of group columns is crossed too.
        probe_auc: How well the text still reveals the group. The errors are widened for it.

    Returns:
        A comparison for each level but the reference. Holm's correction covers them all.

    Raises:
        InputError: A column is missing or holds the wrong things, a group column has only one
            level, or the reference is not one of its levels.
    """
    groups = _as_list(group)
    covariates = _as_list(adjust)
    if not isinstance(table, pd.DataFrame) or not groups:
        raise InputError("compare() needs a pandas DataFrame and at least one group column.")
    table = _usable_rows(table, [rating, prediction], [*groups, subject, assessor, *covariates])
    if subject and table[subject].isna().any():
        raise InputError(
            f"The column '{subject}' has rows without a subject. Fill them in or remove them."
        )

    if not isinstance(reference, Mapping):
        reference = {groups[0]: reference}
    pairs = contrasts(table, {column: reference.get(column) for column in groups})
    if intersections:
        pairs += _add_intersections(table, {pair.column: pair.reference for pair in pairs})
    columns = Columns(rating, subject, assessor, covariates, prediction)
    return list(audit(table, columns, dict.fromkeys(pairs, probe_auc)).values())


def _as_list(names: str | Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _usable_rows(table: pd.DataFrame, numeric: list[str], others: list[Any]) -> pd.DataFrame:
    """A copy of the named columns, in those rows that have a number in each `numeric` one."""
    names = [name for name in dict.fromkeys(numeric + others) if name is not None]
    for name in names:
        if list(table).count(name) != 1:
            hint = did_you_mean(str(name), map(str, table))
            raise InputError(f"The table needs exactly one column named '{name}'.{hint}")

    table = table[names].reset_index(drop=True)
    for name in numeric:
        numbers = pd.to_numeric(table[name], errors="coerce").astype(float)
        if (table[name].notna() & ~np.isfinite(numbers)).any():
            raise InputError(
                f"The column '{name}' must hold finite numbers. Convert labels to numbers first."
            )
        table[name] = numbers
    return table.dropna(subset=numeric).copy()


def _add_intersections(table: pd.DataFrame, references: dict[str, Any]) -> list[Contrast]:
    """Give the table a column for each pair of group columns, and return their contrasts.

    The reference of each joins the two references, or else is its largest level.
    """
    pairs = []
    for first, second in combinations(references, 2):
        name = first + CROSS + second
        known = table[[first, second]].dropna().astype(str)
        table[name] = known[first] + CROSS + known[second]
        levels = by_size(table[name])
        both = f"{references[first]}{CROSS}{references[second]}"
        if len(levels) > 1:
            pairs += contrasts(table, {name: both if both in levels else None})
    return pairs


def audit(
    table: pd.DataFrame, columns: Columns, aucs: Mapping[Contrast, float | None]
) -> dict[Contrast, Comparison]:
    """Estimate and judge the mismatch in a table that is already checked.

    Args:
        table: Rows with ratings. Those without a prediction are left out.
        columns: The names of the table's columns.
        aucs: The pairs of groups to compare, and how well the text still reveals each one's group.

    Returns:
        Each pair's comparison. Holm's correction covers them all.
    """
    entries = {}
    for pair, auc in aucs.items():
        scored = Scored.of(table, pair, columns, auc)
        entries[pair] = entry = pair.labels() | {"probe_auc": auc}
        if min(scored.design.subjects) < MIN_PEOPLE:
            entry["reason"] = f"too small to test: fewer than {MIN_PEOPLE} subjects on one side"
            continue
        entry["assessor_effects"] = scored.design.assessor_effects
        try:
            entry |= _estimate(scored)
        except Singular as problem:
            entry["reason"] = str(problem) or _SINGULAR

    # The envelopes, the corrected estimates and the answers are each a family of tests.
    tested = [entry for entry in entries.values() if "p" in entry]
    families = zip(*(entry.pop("p_values") for entry in tested), strict=True)
    corrected = [holm(family).tolist() for family in families]
    for entry, *p_values in zip(tested, *corrected, strict=True):
        _judge(entry, *p_values)
    return {pair: Comparison(**entry) for pair, entry in entries.items()}


def _estimate(scored: Scored) -> dict[str, Any]:
    """The fields of a `Comparison` that need no other comparison, and the `p_values` to correct."""
    design = scored.design
    if np.ptp(scored.h) <= 1e-9 * max(1, abs(scored.h).max()):
        raise Singular("the model learned nothing: every prediction is the same")
    if design.df < 1:
        raise Singular(
            "one assessor wrote all of one side's comments, so style and group are confounded"
        )
    scored.check_predictions()

    best = envelope = scored.bracket("rows")
    other_ratings = from_others(design, scored.y, shrink=False)
    strength = first_stage(design, scored.h, other_ratings)
    corrected = None
    with suppress(Singular):
        if strength and strength >= MIN_FIRST_STAGE_F:
            corrected = scored.two_stage(other_ratings)
        if scored.basis() == "people":
            best = scored.bracket("people")

    basis = "rows" if best is envelope else "people"
    return {
        "df": design.df,
        "first_stage_f": strength,
        "forward": _way(envelope, 0),
        "reverse": _way(envelope, 1),
        "corrected": corrected and _way(corrected, 0),
        "envelope": envelope.interval(),
        "ruled_out": max(map(abs, envelope.interval(0.90))),
        "p": envelope.p,
        "answer": Answer("", best.gap, *best.interval(), best.p, basis=basis),
        "p_values": (envelope.p, corrected and corrected.p, best.p),
    }


def _way(ways: Bracket, way: int) -> Estimate:
    return Estimate(ways.gaps.item(way), ways.errors.item(way), ways.slopes.item(way))


def _judge(entry: dict[str, Any], p_holm: float, corrected_holm: float, answer_holm: float) -> None:
    """Give an estimated entry its verdicts."""
    entry.update(p_holm=p_holm, verdict="none_shown")
    if p_holm < ALPHA:
        entry["verdict"] = "mismatch"
    elif corrected_holm < ALPHA:
        entry["verdict"] = "suggestive"
    if entry["p"] < ALPHA <= p_holm:
        entry["reason"] = "the envelope excludes zero, but not after Holm's correction"

    verdict = "mismatch" if answer_holm < ALPHA else "none_shown"
    entry["answer"] = replace(entry["answer"], p_holm=answer_holm, verdict=verdict)
