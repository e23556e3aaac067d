"""Progress bars with the time left, as plain text: the same in a terminal, under papermill and in JupyterLab."""

import os
import sys
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm


def progress(items: Iterable[Any] | None, label: str, total: int | None = None) -> Any:
    """A tqdm bar that appears only when the work takes more than a moment."""
    return tqdm(
        items,
        desc=label,
        total=total,
        file=sys.stderr,
        delay=1,
        mininterval=1,
        smoothing=0.05,
        ncols=88,
        bar_format="{desc}: {percentage:3.0f}%|{bar}| {elapsed} gone, {remaining} left",
        disable=bool(os.environ.get("FAINTPRAISE_QUIET")),
    )
