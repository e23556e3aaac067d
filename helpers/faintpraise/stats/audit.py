"""The audit: do the comments of a group read better or worse than its ratings?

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
from faintpraise.stats.answer import (
    Estimate,
    basis_of,
    bracket,
    first_stage,
    from_others,
    leak_widened,
    strong,
    two_stage,
)
from faintpraise.stats.clustered import MIN_PEOPLE, Design, Singular, margin, p_value
from faintpraise.stats.contrasts import Columns, Contrast, adjust, contrasts, with_intersections

ALPHA = 0.05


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
    columns = Columns(rating, subject, assessor, [adjust] if isinstance(adjust, str) else list(adjust))
    table = _checked(table, columns, prediction, groups)
    given = reference if isinstance(reference, Mapping) else {groups[0]: reference}
    references = {column: given.get(column) for column in groups}
    pairs = contrasts(table, references)
    if intersections and len(groups) > 1:
        table, references = with_intersections(table, references)
        pairs = contrasts(table, references)
    return audit(table, pairs, columns, prediction, [probe_auc] * len(pairs))


def audit(
    table: pd.DataFrame, pairs: list[Contrast], columns: Columns, prediction: str, aucs: Sequence[float | None]
) -> list[Comparison]:
    """The verdict for each contrast, given its probe's AUC."""
    found = []
    for pair, auc in zip(pairs, aucs, strict=True):
        rows = table[pair.select(table) & table[prediction].notna().to_numpy()]
        blank = Comparison(**pair.labels(), probe_auc=auc)
        design = pair.design(rows, columns) if len(rows) else None
        if design is None or min(design.subjects) < MIN_PEOPLE:
            found.append(replace(blank, reason=f"too small to test: fewer than {MIN_PEOPLE} subjects on one side"))
        else:
            y, h = rows[columns.rating].to_numpy(float), rows[prediction].to_numpy(float)
            found.append(_estimate(replace(blank, assessor_effects=design.assessor_effects), design, y, h))
    families = zip(*((one.p, _corrected_p(one), one.answer.p) for one in found), strict=True)
    corrected = [adjust(family, "holm").tolist() for family in families]
    return [_judge(*entry) for entry in zip(found, *corrected, strict=True)]


def _estimate(blank: Comparison, design: Design, y: np.ndarray, h: np.ndarray) -> Comparison:
    df = design.df
    if np.ptp(h) <= 1e-9 * max(1, np.abs(h).max()):
        return replace(blank, reason="the model learned nothing: every prediction is the same")
    if df < 1:
        return replace(blank, reason="one assessor wrote all of one side's comments, so style and group are confounded")
    try:
        forward, beta_error = two_stage(design, y, h, h)
        if not forward.beta - margin(beta_error, df) > 0:
            return replace(blank, reason="the predictions do not track the ratings, so the model learned too little")
        envelope = bracket(design, y, h, "rows", blank.probe_auc)
    except Singular:
        return replace(blank, reason="singular fit: the group cannot be told apart from the assessors or covariates")
    if forward.se <= 1e-9 * np.ptp(y):
        return replace(blank, reason="singular fit: the predictions reproduce the ratings, so they are not held out")
    z = from_others(design, y, shrink=False)
    strength, corrected, basis, best = first_stage(design, h, z), None, "rows", envelope
    with suppress(Singular):
        if strong(strength):
            (corrected,) = leak_widened(design, y, h, blank.probe_auc, [two_stage(design, y, h, z)[0]])
        if basis_of(design, y, h) == "people":
            best, basis = bracket(design, y, h, "people", blank.probe_auc), "people"
    return replace(
        blank,
        df=df,
        first_stage_f=strength,
        forward=envelope.estimates[0],
        reverse=envelope.estimates[1],
        corrected=corrected,
        envelope=envelope.interval(),
        ruled_out=max(map(abs, envelope.interval(0.90))),
        p=envelope.p,
        answer=Answer("", best.gap, *best.interval(), best.p, basis=basis),
    )


def _corrected_p(one: Comparison) -> float:
    return float(p_value(one.corrected.gap, one.corrected.se, one.df)) if one.corrected and one.df else np.nan


def _judge(one: Comparison, p_holm: float, corrected_holm: float, answer_holm: float) -> Comparison:
    if one.p is None:
        return one
    verdict = "mismatch" if p_holm < ALPHA else "suggestive" if corrected_holm < ALPHA else "none_shown"
    reason = "the envelope excludes zero, but not after Holm's correction" if one.p < ALPHA <= p_holm else None
    answer = replace(one.answer, p_holm=answer_holm, verdict="mismatch" if answer_holm < ALPHA else "none_shown")
    return replace(one, p_holm=p_holm, verdict=verdict, reason=reason, answer=answer)


def _checked(table: pd.DataFrame, columns: Columns, prediction: str, groups: list[str]) -> pd.DataFrame:
    if not isinstance(table, pd.DataFrame) or not groups:
        raise InputError("compare() needs a pandas DataFrame and at least one group column.")
    for name in [columns.rating, prediction, *groups, columns.subject, columns.assessor, *columns.adjust]:
        if name is not None and list(table.columns).count(name) != 1:
            hint = did_you_mean(str(name), map(str, table.columns))
            raise InputError(f"The table needs exactly one column named '{name}'.{hint}")
    numbers: dict[str, pd.Series] = {}
    for name in filter(None, [columns.rating, prediction]):
        numbers[name] = pd.to_numeric(table[name], errors="coerce").astype(float)
        if (table[name].notna() & ~np.isfinite(numbers[name])).any():
            raise InputError(f"The column '{name}' must hold finite numbers. Convert labels to numbers first.")
    table = table.assign(**numbers).dropna(subset=list(numbers))
    if columns.subject and table[columns.subject].isna().any():
        raise InputError(f"The column '{columns.subject}' has rows without a subject. Fill them in or remove them.")
    return table
