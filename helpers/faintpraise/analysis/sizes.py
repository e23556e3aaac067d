"""How large is each gap? Its crude value, the groups' means, and the spread that it is measured against."""

from contextlib import suppress

import numpy as np
import pandas as pd

from faintpraise.analysis import mismatch, survival
from faintpraise.analysis.finding import Analysis, Finding, Results
from faintpraise.analysis.values import Values
from faintpraise.dataset import Dataset
from faintpraise.display.phrases import adjusted_means
from faintpraise.stats.clustered import Design, Singular, margin
from faintpraise.stats.contrasts import Contrast, testable

_SIDES = ("group", "reference")
_FIGURES = ["crude", *(f"{kind}_{side}" for kind in ("mean", "adjusted") for side in _SIDES)]


def test(data: Dataset, results: Results) -> Finding:
    """For every tested gap in `results`. `sd` is the outcome's over all groups, and the rating's for a mismatch."""
    source, found = Values(data), []
    gathered: dict[tuple[Contrast, bytes], list[tuple[pd.Series, Results, Results]]] = {}
    for kind, entry in survival.entries(results):
        entry = entry | mismatch.answer(entry) if kind == "comparisons" else entry
        if entry["p"] is None or entry.get("part_of") or (values := source.find(kind, entry)) is None:
            continue
        about = survival.identity(kind, entry)
        in_points = about["outcome"] in ("mismatch", "assessor_interaction") and kind in ("comparisons", "outcomes")
        size = about | {"sd": (data.table["rating"] if in_points else values).std()} | dict.fromkeys(_FIGURES)
        found.append(size)
        # Rows that a code or the model skips are in no ledger, so crossed groups' means could be subtracted.
        unguarded = kind in ("codes", "comparisons") and len(values) < len(data.table) and len(data.references) > 1
        if not (unguarded or (in_points and kind == "outcomes")):
            pair = Contrast(entry["column"], entry["group"], entry["reference"])
            gathered.setdefault((pair, values.index.to_numpy().tobytes()), []).append((values, entry, size))
    for (pair, _), some in gathered.items():
        values = pd.concat([values for values, _, _ in some], axis=1)
        for figures, (_, entry, size) in zip(_plain(data, pair, values), some, strict=False):
            size["crude"] = figures["crude"]
            if size["kind"] != "comparisons":
                adjusted = adjusted_means(entry, figures["means"], figures["share"])
                size |= zip(_FIGURES[1:], [*figures["means"], *adjusted], strict=True)
    return ANALYSIS.found(data, {"audit": {"sizes": found}})


def _plain(data: Dataset, pair: Contrast, values: pd.DataFrame) -> list[Results]:
    """Each column's two means, and their difference with nothing held equal. Errors are clustered as elsewhere."""
    rows = data.rated.loc[values.index]
    chosen = pair.select(rows)
    rows, y = rows[chosen], values.to_numpy()[chosen]
    in_group = (rows[pair.column] == pair.group).to_numpy()
    assessors = rows["assessor"].to_numpy() if data.columns.assessor else None
    design = Design(in_group, rows["subject"].to_numpy(), assessors, within_assessors=False)
    with suppress(Singular):
        if testable(design):
            fit = design.model([design.g]).fit(y)
            means = np.column_stack([y[in_group].mean(0), y[~in_group].mean(0)]).tolist()
            gaps = zip(fit.coefficients[0], margin(fit.errors[0], design.df), means, strict=True)
            return [
                {"crude": {"gap": gap, "low": gap - half, "high": gap + half}, "means": both, "share": in_group.mean()}
                for gap, half, both in gaps
            ]
    return []


def tidy(results: Results) -> pd.DataFrame:
    return pd.json_normalize(results["audit"]["sizes"]).drop(columns="crude", errors="ignore")


def methods(results: Results) -> str:
    if not results["audit"]["sizes"]:
        return ""
    text = (
        "Crude gaps are differences in means, with errors treated likewise. Standardised gaps are adjusted gaps over "
        "the outcome's standard deviation"
    )
    has_mismatch = any(one["kind"] == "comparisons" for one in results["audit"]["sizes"])
    return f"{text}, and for the mismatch over that of the ratings." if has_mismatch else f"{text}."


def summary(results: Results) -> str:
    return "Every gap was also taken with nothing held equal, and set against the spread of its outcome."


ANALYSIS = Analysis(
    name="sizes",
    order=59,
    title="Crude and standardised sizes",
    key="audit.sizes",
    question="How large are the gaps?",
    sentences=[summary],
    methods=[methods],
    tidy=tidy,
)
