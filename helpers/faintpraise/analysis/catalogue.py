"""Find the analyses, so that a new one needs no entry anywhere."""

import pkgutil
from contextlib import suppress
from dataclasses import replace
from functools import partial
from importlib import import_module

from faintpraise import analysis
from faintpraise.analysis import survival
from faintpraise.analysis.finding import Finding, Results


def findings(results: Results, basis: str = "") -> dict[str, Finding]:
    """By name, in the report's order: one for each module here whose numbers are in the results."""
    modules = [import_module(f"{__package__}.{one.name}") for one in pkgutil.iter_modules(analysis.__path__)]
    results, challenges = survival.marked(results), survival.by_finding(results).values()
    known, found = [module.ANALYSIS.given(results) for module in modules if hasattr(module, "ANALYSIS")], {}
    for one in sorted(known, key=lambda one: one.order):
        with suppress(KeyError):
            own = one.numbers(results)
            for key in reversed(one.key.split(".")):
                own = {key: own}
            kind = "" if one.appendix else one.key.removeprefix("audit.")
            survived = partial(survival.sentences, kind=kind, challenges=challenges)
            found[one.name] = Finding(replace(one, sentences=[*one.sentences, survived]), results, basis, own)
    return found
