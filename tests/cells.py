"""Choose the cells of a notebook that a test needs. The `marked` run and nbval execute them all."""

import ast
import re


def on_the_study(cells):
    """Without the lessons before the study is opened, which are the same in every run."""
    opened = next(place for place, cell in enumerate(cells) if "Study(" in cell)
    return _with_what_they_use(cells, range(opened, len(cells)))


def that_save(cells):
    """Only those that put something in the run."""
    saving = re.compile(r"study\.(add|record|keep|save|publish)\(")
    return _with_what_they_use(
        cells, [place for place, cell in enumerate(cells) if saving.search(cell)]
    )


def _with_what_they_use(cells, wanted):
    kept, needed = [], set()
    for place in reversed(range(len(cells))):
        tree = ast.parse(cells[place])
        if place in wanted or needed & _written(tree):
            kept.insert(0, cells[place])
            for statement in reversed(tree.body):
                if isinstance(statement, ast.Assign):
                    needed -= _names(statement, ast.Store)
                needed |= _names(statement, ast.Load)
    return kept


def _names(tree, use):
    return {
        node.id
        for node in ast.walk(tree)
        if isinstance(node, ast.Name) and isinstance(node.ctx, use)
    }


def _written(tree):
    """The names that a cell assigns, imports or defines, or whose items it sets."""
    names = _names(tree, ast.Store)
    for node in ast.walk(tree):
        if isinstance(node, ast.alias | ast.FunctionDef | ast.ClassDef):
            names.add(getattr(node, "asname", None) or node.name)
        elif isinstance(node, ast.Subscript | ast.Attribute) and isinstance(node.ctx, ast.Store):
            names |= _names(node.value, ast.Load)
    return names
