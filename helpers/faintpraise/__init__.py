"""Are some groups written about differently for the same performance?

Names are imported on first use, so that the command starts without the statistics stack.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from faintpraise.errors import InputError
from faintpraise.version import __version__

if TYPE_CHECKING:
    from faintpraise.analysis.catalogue import every_gap as every_gap
    from faintpraise.dataset import Dataset as Dataset
    from faintpraise.masking import mask as mask
    from faintpraise.measures import measure as measure
    from faintpraise.runs.stored import open_run as open_run
    from faintpraise.stats.agreement import alpha as alpha
    from faintpraise.stats.audit import Comparison as Comparison
    from faintpraise.stats.audit import compare as compare
    from faintpraise.themes import tag as tag
    from faintpraise.topics.texts import topic_scores as topic_scores

_HOMES = {
    "Dataset": "dataset",
    "every_gap": "analysis.catalogue",
    "mask": "masking",
    "open_run": "runs.stored",
    "measure": "measures",
    "tag": "themes",
    "topic_scores": "topics.texts",
    "alpha": "stats.agreement",
    "compare": "stats.audit",
    "Comparison": "stats.audit",
}
__all__ = ["InputError", "__version__", *_HOMES]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'faintpraise' has no attribute {name!r}")
    return getattr(import_module(f"faintpraise.{_HOMES[name]}"), name)
