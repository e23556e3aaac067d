"""What the first release's notebooks draw."""

from typing import Any

from faintpraise import simulate
from faintpraise.analysis import residuals, sample
from faintpraise.analysis.model import learning_curves
from faintpraise.analysis.theme_shares import chart as theme_shares
from faintpraise.dataset import Dataset
from faintpraise.display.charts import Chart
from faintpraise.gaps.catalogue import findings


def forest(results: dict) -> list[Chart]:
    return findings(results)["mismatch"].gap_charts()


def theme_gaps(results: dict) -> list[Chart]:
    return findings(results)["themes"].gap_charts()


def word_gaps(results: dict) -> list[Chart]:
    return findings(results)["words"].gap_charts()


def rating_shares(study: Any) -> list[Chart]:
    return sample.describe(study.edited).charts()


def residual_densities(study: Any) -> list[Chart]:
    return residuals.test(study.edited).charts()


def fair_and_biased(seed: int = 0) -> Chart:
    table = simulate.scores(seed, rows=20_000, subjects=10_000, assessors=2000, writing_penalty=0.5)
    table["simulated group"] = table["group"].map({0: "Fair writing", 1: "Comments read half a point worse"})
    chart = residuals.test(Dataset.from_frame(table, group="simulated group", subject="subject", synthetic=True)).plot()
    chart.name, chart.title = "simulated_cases", "What a mismatch looks like (simulated)"
    return chart
