"""The audit: do the comments of a group sound more positive or more negative than its ratings?

A noisy prediction shrinks to the mean, so asking "same words, same rating?" (forward) and "same rating, same
words?" (reverse) err in opposite directions when one group really performs better. Their envelope is the cautious
bound, and `answer` narrows it with each person's other evaluations. docs/method.md gives the procedure.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from faintpraise.errors import InputError, did_you_mean
from faintpraise.plumbing.atomic import plain
from faintpraise.stats import answer
from faintpraise.stats.answer import ALPHA, Estimate
from faintpraise.stats.clustered import MIN_PEOPLE, Design, Singular, p_value
from faintpraise.stats.contrasts import Columns, Contrast, adjust, contrasts, with_intersections


@dataclass(frozen=True)
class Answer:
    """One verdict, estimate and 95% interval. `basis` is "people", or "rows" where this is only the envelope."""

    verdict: str = "undetermined"
    gap: float | None = None
    low: float | None = None
    high: float | None = None
    p: float | None = None
    p_holm: float | None = None
    basis: str = "rows"


@dataclass(frozen=True)
class Comparison:
    """One group against its reference. Act on `answer`: `verdict` is the envelope's. What is undefined is None."""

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
    """Compare each level of `group` with the reference level, by default the one with most rows.

    `prediction` must be held out: made by a model that never saw that row's subject. Rows without a rating, a
    prediction or a group are left out. Rows whose assessor is blank or "Anonymous" keep their weight.

    `group` may list several columns; `reference` is then a {column: level} mapping, and pairs of columns are crossed
    unless `intersections` is False. `adjust` names covariates. `probe_auc` widens the errors for what the text still
    reveals of the group. Holm's correction covers all the comparisons returned.
    """
    groups = [group] if isinstance(group, str) else list(group)
    columns = Columns(
        rating, subject, assessor, [adjust] if isinstance(adjust, str) else list(adjust)
    )
    table = _checked(table, columns, prediction, groups)
    given = reference if isinstance(reference, Mapping) else {groups[0]: reference}
    references = {column: given.get(column) for column in groups}
    pairs = contrasts(table, references)
    if intersections and len(groups) > 1:
        table, references = with_intersections(table, references)
        pairs = contrasts(table, references)
    return audit(table, pairs, columns, prediction, [probe_auc] * len(pairs))


def audit(
    table: pd.DataFrame,
    pairs: list[Contrast],
    columns: Columns,
    prediction: str,
    aucs: Sequence[float | None],
) -> list[Comparison]:
    """The verdict for each contrast, given its probe's AUC."""
    estimated = []
    for pair, auc in zip(pairs, aucs, strict=True):
        rows = table[pair.select(table) & table[prediction].notna().to_numpy()]
        y, h = rows[columns.rating].to_numpy(float), rows[prediction].to_numpy(float)
        estimated.append(
            _estimate(Comparison(**pair.labels(), probe_auc=auc), pair.design(rows, columns), y, h)
        )
    if not estimated:
        return []
    families = zip(
        *((each.p, _corrected_p(each), each.answer.p) for each in estimated), strict=True
    )
    return list(map(_judged, estimated, *(adjust(family, "holm").tolist() for family in families)))


def _estimate(blank: Comparison, design: Design, y: np.ndarray, h: np.ndarray) -> Comparison:
    if min(design.subjects) < MIN_PEOPLE:
        return replace(
            blank, reason=f"too small to test: fewer than {MIN_PEOPLE} subjects on one side"
        )
    blank, auc = replace(blank, assessor_effects=design.assessor_effects), blank.probe_auc
    if np.ptp(h) <= 1e-9 * max(1, np.abs(h).max()):
        return replace(blank, reason="the model learned nothing: every prediction is the same")
    if design.df < 1:
        return replace(
            blank,
            reason="one assessor wrote all of one side's comments, so style and group are confounded",
        )
    try:
        if reason := answer.why_unusable(design, y, h):
            return replace(blank, reason=reason)
        envelope = answer.bracket(design, y, h, "rows", auc)
    except Singular:
        return replace(
            blank,
            reason="singular fit: the group cannot be told apart from the assessors or covariates",
        )
    z = answer.from_others(design, y, shrink=False)
    strength, corrected, basis, best = answer.first_stage(design, h, z), None, "rows", envelope
    with suppress(Singular):
        if (strength or 0) >= answer.MIN_FIRST_STAGE_F:
            (corrected,) = answer.two_stage(design, y, h, [z], auc).estimates
        if answer.basis_of(design, y, h) == "people":
            best, basis = answer.bracket(design, y, h, "people", auc), "people"
    return replace(
        blank,
        df=design.df,
        first_stage_f=strength,
        forward=envelope.estimates[0],
        reverse=envelope.estimates[1],
        corrected=corrected,
        envelope=envelope.interval(),
        ruled_out=max(map(abs, envelope.interval(0.90))),
        p=envelope.p,
        answer=Answer("", best.gap, *best.interval(), best.p, basis=basis),
    )


def _corrected_p(comparison: Comparison) -> float:
    corrected, df = comparison.corrected, comparison.df
    return float(p_value(corrected.gap, corrected.se, df)) if corrected and df else np.nan


def _judged(
    comparison: Comparison, p_holm: float, corrected_holm: float, answer_holm: float
) -> Comparison:
    if comparison.p is None:
        return comparison
    verdict = (
        "mismatch" if p_holm < ALPHA else "suggestive" if corrected_holm < ALPHA else "none_shown"
    )
    reason = (
        "the envelope excludes zero, but not after Holm's correction"
        if comparison.p < ALPHA <= p_holm
        else None
    )
    best = replace(
        comparison.answer,
        p_holm=answer_holm,
        verdict="mismatch" if answer_holm < ALPHA else "none_shown",
    )
    return replace(comparison, p_holm=p_holm, verdict=verdict, reason=reason, answer=best)


def _checked(
    table: pd.DataFrame, columns: Columns, prediction: str, groups: list[str]
) -> pd.DataFrame:
    if not isinstance(table, pd.DataFrame) or not groups:
        raise InputError("compare() needs a pandas DataFrame and at least one group column.")
    given = [
        columns.rating,
        prediction,
        *groups,
        columns.subject,
        columns.assessor,
        *columns.adjust,
    ]
    for name in (names := [name for name in dict.fromkeys(given) if name is not None]):
        if list(table.columns).count(name) != 1:
            hint = did_you_mean(str(name), map(str, table.columns))
            raise InputError(f"The table needs exactly one column named '{name}'.{hint}")
    numbers: dict[str, pd.Series] = {}
    for name in filter(None, [columns.rating, prediction]):
        numbers[name] = pd.to_numeric(table[name], errors="coerce").astype(float)
        if (table[name].notna() & ~np.isfinite(numbers[name])).any():
            raise InputError(
                f"The column '{name}' must hold finite numbers. Convert labels to numbers first."
            )
    table = table[names].assign(**numbers).dropna(subset=list(numbers))
    if columns.subject and table[columns.subject].isna().any():
        raise InputError(
            f"The column '{columns.subject}' has rows without a subject. Fill them in or remove them."
        )
    return table
