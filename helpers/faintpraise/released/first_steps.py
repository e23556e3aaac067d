"""What the first release's notebooks compute and draw. They pass the study where today's pass a dataset."""

from collections.abc import Callable
from functools import partial
from typing import Any

from faintpraise import simulate
from faintpraise.analysis import mismatch, residuals, themes, words
from faintpraise.analysis.leakage import test as _leakage
from faintpraise.analysis.model import learning_curves
from faintpraise.analysis.outcomes import test as _outcomes
from faintpraise.analysis.sample import describe
from faintpraise.analysis.theme_shares import chart as theme_shares
from faintpraise.analysis.theme_shares import test as _theme_shares
from faintpraise.dataset import Dataset
from faintpraise.display.charts import Chart
from faintpraise.gaps.catalogue import findings
from faintpraise.gaps.finding import Finding


def _numbers(analyse: Callable[[Dataset], Finding], study: Any) -> dict:
    return analyse(study.edited).to_dict()


def _charts(analyse: Callable[[Dataset], Finding], study: Any) -> list[Chart]:
    return analyse(study.edited).charts()


def _gap_charts(name: str, results: dict) -> list[Chart]:
    return findings(results)[name].gap_charts()


sample = partial(_numbers, describe)
leakage = partial(_numbers, _leakage)
verdicts = partial(_numbers, mismatch.test)
outcomes = partial(_numbers, _outcomes)
paper_tests = partial(_numbers, residuals.test)
rating_shares = partial(_charts, describe)
residual_densities = partial(_charts, residuals.test)
forest = partial(_gap_charts, "mismatch")
theme_gaps = partial(_gap_charts, "themes")
word_gaps = partial(_gap_charts, "words")


def fair_and_biased(seed: int = 0) -> Chart:
    table = simulate.scores(seed, rows=20_000, subjects=10_000, assessors=2000, writing_penalty=0.5)
    table["simulated group"] = table["group"].map({0: "Fair writing", 1: "Comments sound more negative"})
    chart = residuals.test(Dataset.from_frame(table, group="simulated group", subject="subject", synthetic=True)).plot()
    chart.name, chart.title = "simulated_cases", "What a mismatch looks like (simulated)"
    return chart


class Content:
    def __init__(self, study: Any) -> None:
        self.study, self.edited = study, study.edited
        self.table, self.present = self.edited.table, themes.presence(self.edited)

    def source(self) -> dict:
        return {"dictionary": themes.test(self.edited).to_dict()["dictionary"]}

    def adjusted(self) -> dict:
        return {"audit": themes.test(self.edited).to_dict()["audit"]}

    def words(self) -> dict:
        return words.test(self.edited).to_dict()

    def paper_table(self) -> dict:
        return _theme_shares(self.edited).to_dict()
