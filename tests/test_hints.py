"""Whatever the manual or a notebook invites the reader to run does run."""

import ast
import json
import re
import shutil
from importlib import import_module

import nbformat
import pytest

from conftest import ROOT, snapshot
from faintpraise.runs.steps import NOTEBOOKS, STEPS
from faintpraise.study import Study

PYTHON = re.compile(r"(?s)```python\n(.*?)```")
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]


def sources(number, kind):
    cells = nbformat.read(NOTEBOOKS[number].notebook, 4).cells
    return "\n".join(cell.source for cell in cells if cell.cell_type == kind)


def prose(number):
    """A notebook's Markdown, and the comments in its code."""
    comments = re.findall("(?m)(?:^| )# (.*)", sources(number, "code"))
    return "\n".join([sources(number, "markdown"), *comments])


CHANGES = [
    (number, json.loads(hint))
    for number in STEPS
    for hint in re.findall(r'\{".*?\}', prose(number))
]
# Hints in words: each notebook's, with the edit that follows it. test_measure_gaps.py follows those
# of notebook 5b, which teach a measure.
IN_WORDS = {
    3: [("try 1e-4 too", "learning_rate = 5e-6", "learning_rate = 1e-4")],
    4: [
        ("`subjects=3162`", "writing_penalty=0.15)", "writing_penalty=0.3, subjects=3162)"),
        ('`outcomes.gap(data, "length")`', "study.save()", 'outcomes.gap(data, "length")'),
        ("Set `count`", "count=0", "count=3"),
    ],
    5: [
        ("Put any name here", "present.var().idxmax()", '"Standout"'),
        ('a `word` such as "thorou*"', 'word=""', 'word="thorou*"'),
    ],
    "5c": [("Try another year or size", '"year"] >= 2023', '"year"] >= 2022')],
    "5e": [
        ("Try sentences of your own", '"the handover was late"', '"was never unkind"'),
        ("Try another `count` or `seed`", "count=16, seed=0", "count=4, seed=1"),
        ("Set `quote`", "quote = 3 if study.data.settings.demo else 0", "quote = 2"),
        ("Then set `keep`", "keep = False", "keep = True"),
    ],
}


@pytest.fixture
def home(stored_run, monkeypatch):
    """A working folder with the runs and files that the examples name."""
    home = stored_run.parent
    for name in ("evaluations", "demo"):
        shutil.copytree(stored_run, home / "runs" / name)
    shutil.copytree(ROOT / "docs/examples", home / "docs/examples")
    shutil.copy(ROOT / "docs/examples/doubt_raisers.csv", home / "my_examples.csv")
    (home / "my_topics.csv").write_text("topic,phrase\nnotes,the notes were clear\n")
    (home / "my.dic").write_text("%\n1\tCalm\n%\ncalm\t1\n")
    monkeypatch.chdir(home)
    return home


@pytest.mark.slow
@pytest.mark.usefixtures("bare")
@pytest.mark.parametrize(
    "page", [page for page in PAGES if PYTHON.search(page.read_text("utf-8"))], ids=lambda p: p.name
)
def test_a_pages_examples_run_in_order(page, home):
    variables = {}
    for example in PYTHON.findall(page.read_text("utf-8")):
        exec(example, variables)
    if "changes" in variables:
        study = Study("runs/evaluations/private/study.toml", step=5, changes=variables["changes"])
        assert len(study.data.table)


@pytest.mark.parametrize(("number", "changes"), CHANGES, ids=str)
def test_a_notebook_runs_with_each_change_that_it_suggests(number, changes, home, kernel):
    before = snapshot(home / "run")
    edits = {"changes = {}": f"changes = {changes!r}"}
    assert "Nothing was saved" in kernel.notebook(number, "run/private/study.toml", edits)
    assert snapshot(home / "run") == before


def test_every_notebook_with_changes_suggests_some():
    with_changes = {number for number in STEPS if "changes = {}" in sources(number, "code")}
    assert {number for number, _ in CHANGES} == with_changes


@pytest.mark.parametrize(
    "number", [number for number in STEPS if number in IN_WORDS or PYTHON.search(prose(number))]
)
def test_a_notebooks_other_hints_and_examples_run(number, home, kernel):
    edits = {}
    for hint, old, new in IN_WORDS.get(number, []):
        assert hint in prose(number)
        edits[old] = new
    if number == 3:
        edits["most_epochs = 3"] = "most_epochs = 1"
    examples = "\n".join(PYTHON.findall(prose(number)))
    kernel.notebook(number, "run/private/study.toml", edits, then=examples, lessons=True)


def used_names(code):
    """The full name of everything of ours that this code imports, or takes from a module."""
    tree, modules = ast.parse(code), {}
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            assert not any(alias.name.startswith("faintpraise") for alias in node.names)
        if isinstance(node, ast.ImportFrom) and node.module.startswith("faintpraise"):
            for alias in node.names:
                name = f"{node.module}.{alias.name}"
                if is_module(name):
                    modules[alias.asname or alias.name] = name
                else:
                    yield name
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", None) in modules:
            yield f"{modules[node.value.id]}.{node.attr}"


def is_module(name):
    try:
        return bool(import_module(name))
    except ModuleNotFoundError:
        return False


def documented_names():
    """Those in the reference's tables whose first column is a module."""
    reference = (ROOT / "docs/reference.md").read_text("utf-8")
    for module, rest in re.findall(r"(?m)^\| `(faintpraise[\w.]*)` \|(.*)", reference):
        for name in re.findall(r"`([\w.]+)", rest):
            yield f"{module}.{name}"


@pytest.mark.parametrize("number", NOTEBOOKS)
def test_a_notebook_uses_only_names_that_the_reference_documents(number):
    used = set(used_names(sources(number, "code")))
    assert used
    assert not used - set(documented_names())
