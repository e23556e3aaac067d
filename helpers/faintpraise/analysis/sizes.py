"""How large is each gap? Its crude value, the groups' means, and the spread that it is measured against."""

from dataclasses import replace

import numpy as np
import pandas as pd

from faintpraise.dataset import Dataset, once
from faintpraise.gaps import catalogue, stored
from faintpraise.gaps.finding import Analysis, Finding
from faintpraise.gaps.gap import Gap
from faintpraise.gaps.outcome import Results
from faintpraise.privacy.open_ratings import open_levels
from faintpraise.stats.clustered import Design
from faintpraise.stats.contrasts import Contrast
from faintpraise.stats.outcomes import linear_gaps

_FIGURES = ["crude", "mean_group", "mean_reference", "adjusted_group", "adjusted_reference", "rows"]


def test(data: Dataset, results: Results) -> Finding:
    """For every tested gap in `results`. `sd` is the outcome's over all groups, and the rating's for a mismatch."""
    sizes = []
    for gap in stored.read(results, catalogue.declared()):
        if gap.p is not None and gap.kind != "by" and (behind := gap.behind(data)):
            scope, values = behind
            sd = data.table["rating"].std() if gap.is_answer or gap.where else values.std()
            of_everyones_ratings = (
                gap.is_answer or gap.where or (gap.kind, gap.outcome) == ("outcomes", "rating")
            )
            if of_everyones_ratings and None not in open_levels(data).spreads:
                sd = None
            if (
                gap.by_scores
            ):  # Corrected values spread far more than the codes that they stand for.
                sd = max(values.mean() * (1 - values.mean()), 0) ** 0.5
            # Rows that a code or the model skips are in no ledger, so crossed groups' means could be subtracted.
            unguarded = (
                not scope.subset
                and len(values) < len(scope.data.table)
                and len(data.references) > 1
            )
            figures = {} if unguarded or gap.where else _figures(scope.data, gap, values)
            sizes.append(gap.identity | {"sd": sd} | dict.fromkeys(_FIGURES) | figures)
    return ANALYSIS.found(data, {"audit": {"sizes": sizes}})


def _figures(data: Dataset, gap: Gap, values: pd.Series) -> Results:
    """The crude gap holds nothing equal. The adjusted means lie the gap apart, and have the same overall mean."""
    compared, design = _crude_design(data, gap.pair, tuple(values.index.tolist()))
    y = values.to_numpy()[compared]
    crude = linear_gaps(design, y[:, None], []).iloc[0]
    if crude.hasnans:
        return {}
    figures = {"crude": {key: crude[key] for key in ("gap", "low", "high")}, "rows": len(y)}
    if gap.is_answer:
        return figures
    share, size = design.g.mean(), gap.gap or 0
    figures |= {"mean_group": y[design.g == 1].mean(), "mean_reference": y[design.g == 0].mean()}
    return figures | {
        "adjusted_group": y.mean() + (1 - share) * size,
        "adjusted_reference": y.mean() - share * size,
    }


@once
def _crude_design(
    data: Dataset, pair: Contrast, index: tuple[int, ...]
) -> tuple[np.ndarray, Design]:
    """Which of these rows the comparison has, and their design. Most gaps share one."""
    rows = data.publishable.loc[list(index)]
    compared = pair.select(rows)
    return compared, pair.design(
        rows[compared], replace(data.columns, adjust=()), within_assessors=False
    )


def tidy(results: Results) -> pd.DataFrame:
    return pd.json_normalize(results["audit"]["sizes"]).drop(columns="crude", errors="ignore")


ANALYSIS = Analysis(
    name="sizes",
    order=59,
    title="Crude and standardised sizes",
    key="audit.sizes",
    appendix=True,
    sentences=[
        lambda results: (
            "Each gap was also taken with nothing held equal, and set against its spread."
        )
    ],
    tidy=tidy,
)
