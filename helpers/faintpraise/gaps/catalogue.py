"""Find the analyses, so that a new one needs no entry anywhere, and run or read them together."""

import pkgutil
from collections.abc import Collection
from contextlib import suppress
from importlib import import_module
from types import ModuleType

import pandas as pd

from faintpraise.dataset import Dataset
from faintpraise.gaps import page, stored, tables
from faintpraise.gaps.finding import Finding, merged
from faintpraise.gaps.gap import Gap
from faintpraise.gaps.outcome import Results

_HOME = "faintpraise.analysis"


def every_gap(data: Dataset) -> pd.DataFrame:
    """A row per gap: every analysis that applies, challenged and corrected as the report's first page is."""
    return gap_table(every_result(data))


def gap_table(results: Results) -> pd.DataFrame:
    """The same for results that exist already."""
    return tables.tidy(gaps_in(results), tables.LONG)


def every_result(data: Dataset) -> Results:
    results = merged(*(finding.results for finding in test_all(data)))
    return merged(results, import_module(f"{_HOME}.robustness").test(data, results).to_dict())


def test_all(data: Dataset, but: Collection[str] = ()) -> list[Finding]:
    """Every analysis of gaps, except those named. The mismatch is left out of a dataset that no model has scored."""
    but = [*but, "mismatch"] if data.has_rating and "prediction" not in data.rows else but
    wanted = [
        module
        for module in _modules()
        if module.ANALYSIS.has_gaps and module.ANALYSIS.name not in but
    ]
    return [getattr(module, "test", module.ANALYSIS.test)(data) for module in wanted]


def declared() -> stored.Declared:
    return {
        module.ANALYSIS.kind: module.ANALYSIS.outcomes
        for module in _modules()
        if module.ANALYSIS.outcomes
    }


def gaps_in(results: Results) -> list[Gap]:
    """Every gap, judged as the first page judges it."""
    return page.judged(stored.varying(results, declared()), results)


def findings(results: Results, basis: str = "") -> dict[str, Finding]:
    """By name, in the report's order: one for each analysis whose numbers are in the results."""
    gaps, by_name = gaps_in(results), {}
    for analysis in (module.ANALYSIS.given(results) for module in _modules()):
        with suppress(KeyError):
            own = analysis.numbers(results)
            for key in reversed(analysis.key.split(".")):
                own = {key: own}
            its_gaps = [gap for gap in gaps if analysis.has_gaps and gap.kind == analysis.kind]
            by_name[analysis.name] = Finding(analysis, results, basis, own, gaps=its_gaps)
    return by_name


def _modules() -> list[ModuleType]:
    names = [module.name for module in pkgutil.iter_modules(import_module(_HOME).__path__)]
    modules = [import_module(f"{_HOME}.{name}") for name in names]
    analyses = [module for module in modules if hasattr(module, "ANALYSIS")]
    return sorted(analyses, key=lambda module: module.ANALYSIS.order)
