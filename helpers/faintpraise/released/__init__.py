"""The paths and names of earlier releases, which users' notebooks and scripts still import. Nothing new goes here."""

import sys
from importlib import import_module
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from types import ModuleType

_PLUMBING = ("atomic", "decoding", "hashing", "hub", "kernel", "progress", "texts", "wordlists")
MOVED = {  # An old module, and the one that now holds its names.
    **{name: f"plumbing.{name}" for name in _PLUMBING},
    **{name: f"runs.{name}" for name in ("folder", "lab", "prepare", "runner", "steps")},
    "ledger": "privacy.ledger",
    **{f"analysis.{name}": f"gaps.{name}" for name in ("catalogue", "finding", "subsets")},
    **{f"analysis.{name}": "released.first_steps" for name in ("content", "describe", "gaps")},
    "analysis.table_one": "report.table_one",
    "figures": "released",
    "figures.gaps": "released.first_steps",
    "figures.ratings": "released.first_steps",
    "report.blocks": "display.blocks",
    "report.cautions": "report.document",
    "report.phrases": "display.phrases",
    "report.sentences": "released.first_sentences",
    "report.tables": "released.first_tables",
}


class OldPaths(Loader):
    """Python asks this for a module that it cannot find, and is handed the new one."""

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        package, _dot, path = name.partition(".")
        if package == "faintpraise" and path in MOVED:
            return ModuleSpec(name, self, loader_state=f"faintpraise.{MOVED[path]}")
        return None

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__
        sys.modules[module.__name__] = import_module(module.__spec__.loader_state)
