"""Find the analyses, so that a new one needs no entry anywhere, and run or read them together."""

import pkgutil
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from types import ModuleType

import pandas as pd

from faintpraise.dataset import Dataset
from faintpraise.gaps import stored, tables
from faintpraise.gaps.finding import Finding, merged
from faintpraise.gaps.gap import Gap
from faintpraise.gaps.outcome import Results
from faintpraise.stats.contrasts import adjust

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
    wanted = [module for module in _modules() if module.ANALYSIS.has_gaps and module.ANALYSIS.name not in but]
    return [getattr(module, "test", module.ANALYSIS.test)(data) for module in wanted]


def declared() -> stored.Declared:
    return {module.ANALYSIS.kind: module.ANALYSIS.outcomes for module in _modules() if module.ANALYSIS.outcomes}


def gaps_in(results: Results) -> list[Gap]:
    """Every gap, with Holm's correction across the questions. Each stands or falls by its smallest corrected p."""
    gaps = stored.varying(results, declared())
    on_page = [gap for gap in gaps if gap.reportable and not gap.is_answer]
    smallest = {"words": 1.0} if results.get("audit", {}).get("words_tested") else {}  # Few of them are stored.
    for gap in on_page:
        smallest[gap.question] = min(gap.p_own or 0, smallest.get(gap.question, 1.0))
    ranked = sorted(smallest, key=smallest.__getitem__)
    corrected = adjust([smallest[question] for question in ranked], "holm")
    p_page = {gap: gap.p_question for gap in gaps if gap.is_answer}
    for gap in on_page:
        place = ranked.index(gap.question)
        p_page[gap] = min(1.0, max(corrected[place], (len(ranked) - place) * (gap.p_own or 0)))
    return [replace(gap, p_page=p_page.get(gap)) for gap in gaps]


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
