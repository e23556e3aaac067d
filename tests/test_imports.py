"""Imports run one way, counting those inside functions and those that are made by name."""

import ast
from graphlib import CycleError, TopologicalSorter
from importlib.util import resolve_name

import pytest

import faintpraise
from faintpraise.analysis import declared
from faintpraise.plumbing.hashing import PACKAGE


def name_of(path):
    parts = path.relative_to(PACKAGE.parent).with_suffix("").parts
    return ".".join(parts).removesuffix(".__init__")


MODULES = {name_of(path): path for path in PACKAGE.rglob("*.py")}


def written_imports(source, package):
    """The package's modules that some code imports in a statement, wherever that stands."""
    found = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            found.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            parent = resolve_name("." * node.level + (node.module or ""), package)
            names = [f"{parent}.{alias.name}" for alias in node.names]
            found.update(name if name in MODULES else parent for name in names)
    return found & set(MODULES)


@pytest.fixture
def imports(monkeypatch):
    """What each module imports. Those that import by name are run, and watched."""
    graph = {}
    for module, path in MODULES.items():
        package = module if path.name == "__init__.py" else module.rpartition(".")[0]
        graph[module] = written_imports(path.read_text("utf-8"), package)

    def watch(module):
        original = module.import_module

        def watched(name):
            graph[module.__name__].add(name)
            return original(name)

        monkeypatch.setattr(module, "import_module", watched)

    watch(faintpraise)
    watch(declared)
    for name in faintpraise.__all__:
        getattr(faintpraise, name)
    declared.modules()
    return graph


def in_order(graph, unit):
    joined = {}
    for module, others in graph.items():
        joined.setdefault(unit(module), set()).update(set(map(unit, others)) - {unit(module)})
    return list(TopologicalSorter(joined).static_order())


def folder_of(module):
    return ".".join(module.split(".")[:2])


@pytest.mark.parametrize("unit", [str, folder_of], ids=["modules", "folders"])
def test_there_is_no_cycle(imports, unit):
    order = in_order(imports, unit)
    assert order.index("faintpraise.dataset") < order.index("faintpraise.study")


def test_a_cycle_through_an_import_by_name_would_show(imports):
    imports["faintpraise.analysis.themes"].add("faintpraise.analysis.declared")
    with pytest.raises(CycleError):
        in_order(imports, str)


def test_no_other_module_imports_by_name():
    loaders = {"import_module", "__import__", "exec", "eval", "run_module"}
    calling = set()
    for module, path in MODULES.items():
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            # A torch model's `eval()` and Faker's locales load nothing of ours.
            if not isinstance(node, ast.Call) or not node.args or "faker." in ast.unparse(node):
                continue
            if ast.unparse(node.func).split(".")[-1] in loaders:
                calling.add(module)
    assert calling == {"faintpraise", "faintpraise.analysis.declared"}


def test_every_form_of_statement_is_seen():
    source = """
import faintpraise.errors
from . import gap
def later():
    from ..stats.audit import compare
"""
    seen = written_imports(source, "faintpraise.gaps")
    assert seen == {"faintpraise.errors", "faintpraise.gaps.gap", "faintpraise.stats.audit"}
