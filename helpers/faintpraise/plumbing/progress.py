"""Progress bars as plain text: the same in a terminal, under papermill and in JupyterLab."""

import os
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm


def progress(items: Iterable[Any] | None, label: str, total: int | None = None) -> Any:
    """Show the time left, once the work has taken more than a moment.

    Args:
        items: What to loop over, or None for a bar that is moved with `update`.
        label: What is being done.
        total: The number of steps, where `items` has no length.

    Returns:
        A tqdm bar on standard error. FAINTPRAISE_QUIET hides it.
    """
    return tqdm(
        items,
        label,
        total,
        delay=1,
        mininterval=1,
        smoothing=0.05,
        ncols=88,
        bar_format="{desc}: {percentage:3.0f}%|{bar}| {elapsed} gone, {remaining} left",
        disable=bool(os.getenv("FAINTPRAISE_QUIET")),
    )
