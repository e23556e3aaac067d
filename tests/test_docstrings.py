"""Every public function describes its parameters, its result and the errors that it raises."""

import ast
import re
from pathlib import Path

import pytest

import faintpraise

PACKAGE = Path(faintpraise.__file__).parent
MODULES = sorted(path.relative_to(PACKAGE).as_posix() for path in PACKAGE.rglob("*.py"))


def public_definitions(node):
    for child in node.body:
        if not isinstance(child, ast.FunctionDef | ast.ClassDef) or child.name.startswith("_"):
            continue
        yield child
        if isinstance(child, ast.ClassDef):
            yield from public_definitions(child)


def parameters(function):
    names = [node.arg for node in ast.walk(function.args) if isinstance(node, ast.arg)]
    return [name for name in names if name not in ("self", "cls") and not name.startswith("_")]


def raised(function):
    for node in ast.walk(function):
        if isinstance(node, ast.Raise) and isinstance(node.exc, ast.Call):
            name = ast.unparse(node.exc.func).rpartition(".")[2]
            if name[0].isupper():
                yield name


def undescribed(definition):
    """What the docstring of a function or class leaves out."""
    text = ast.get_docstring(definition)
    if not text:
        return ["a docstring"]
    if isinstance(definition, ast.ClassDef):
        return []
    if any("property" in ast.unparse(one) for one in definition.decorator_list):
        return []

    entries = {*parameters(definition), *raised(definition)}
    missing = [name for name in sorted(entries) if not re.search(rf"^ +\**{name}:", text, re.M)]
    gives_nothing = ast.unparse(definition.returns) in ("None", "NoReturn")
    # "The number of rows." is all there is to say of a function that takes nothing.
    if parameters(definition) and not gives_nothing and not re.search("Returns:|Yields:", text):
        missing.append("its result")
    return missing


@pytest.mark.parametrize("module", MODULES)
def test_public_functions_are_described(module):
    tree = ast.parse((PACKAGE / module).read_text("utf-8"))
    faults = [
        f"{module}:{definition.lineno} {definition.name} lacks {', '.join(missing)}"
        for definition in public_definitions(tree)
        if (missing := undescribed(definition))
    ]
    assert not faults, "\n".join(faults)


def test_a_thin_docstring_is_noticed():
    source = 'def half(number) -> int:\n    "Half."\n    raise ValueError("odd")'
    assert undescribed(ast.parse(source).body[0]) == ["ValueError", "number", "its result"]
