"""Are some groups written about differently for the same performance?

Names are imported on first use, so that the command starts without the statistics stack.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from faintpraise.errors import InputError

if TYPE_CHECKING:
    from faintpraise.masking import mask
    from faintpraise.measures import measure
    from faintpraise.stats.agreement import alpha
    from faintpraise.stats.audit import Comparison, compare
    from faintpraise.themes import tag

__version__ = "0.1.0"
__all__ = ["Comparison", "InputError", "alpha", "compare", "mask", "measure", "tag"]

_HOMES = {
    "mask": "masking",
    "measure": "measures",
    "tag": "themes",
    "alpha": "stats.agreement",
    "compare": "stats.audit",
    "Comparison": "stats.audit",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'faintpraise' has no attribute {name!r}")
    return getattr(import_module(f"faintpraise.{_HOMES[name]}"), name)
