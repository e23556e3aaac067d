"""Find the analyses in this folder, so that a new outcome needs no entry anywhere."""

import pkgutil
from collections.abc import Collection
from importlib import import_module
from types import ModuleType

from faintpraise import analysis as package
from faintpraise.dataset import Dataset
from faintpraise.gaps.collect import Declared
from faintpraise.gaps.finding import Finding

# These work on every declared outcome, so they import this module, and it must not import them.
_LATER = {"declared", "by", "robustness", "sizes", "catalogue"}


def modules() -> list[ModuleType]:
    """Each module of this folder that has an `ANALYSIS` of its own rows, in the report's order."""
    names = [module.name for module in pkgutil.iter_modules(package.__path__)]
    imported = [import_module(f"{__package__}.{name}") for name in names if name not in _LATER]
    analyses = [module for module in imported if hasattr(module, "ANALYSIS")]
    return sorted(analyses, key=lambda module: module.ANALYSIS.order)


def outcomes() -> Declared:
    """For each list of the audit, the outcomes that it holds."""
    analyses = [module.ANALYSIS for module in modules()]
    return {analysis.kind: analysis.outcomes for analysis in analyses if analysis.outcomes}


def test_each(data: Dataset, but: Collection[str] = ()) -> list[Finding]:
    """Compare the groups on every declared outcome.

    Args:
        data: The rows. If no model has scored them, the mismatch is left out.
        but: The names of analyses to leave out.

    Returns:
        A finding for each of the others.
    """
    if data.has_rating and "prediction" not in data.rows:
        but = [*but, "mismatch"]
    findings = []
    for module in modules():
        analysis = module.ANALYSIS
        if analysis.outcomes and analysis.name not in but:
            test = getattr(module, "test", analysis.test)
            findings.append(test(data))
    return findings
