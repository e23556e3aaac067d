"""Inside a batch kernel: keep private text out of the saved notebooks, and one notebook out of the next."""

import traceback
import warnings
from pathlib import Path
from types import TracebackType
from typing import Any

from faintpraise.errors import InputError, RunError


def interactive() -> bool:
    """False under papermill and nbconvert, whose kernels cannot ask for input. True in JupyterLab and in scripts."""
    shell = _shell()
    return shell is None or bool(shell.kernel.get_parent().get("content", {}).get("allow_stdin"))


def safe_message(error: BaseException) -> str:
    """Our own messages are safe. A library's can quote a cell, so only its kind and place are given."""
    if isinstance(error, InputError | RunError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    frames = traceback.extract_tb(error.__traceback__)
    ours = [frame for frame in frames if "faintpraise" in Path(frame.filename).parts[-3:]] or frames
    place = f" at {Path(ours[-1].filename).name} line {ours[-1].lineno}" if ours else ""
    return f"{type(error).__name__}{place}. Its text is withheld, since it could quote a comment"


def withhold_messages() -> None:
    """In a batch kernel, strip errors and warnings of their text. JupyterLab shows them whole."""
    if interactive():
        return

    def handler(
        shell: Any, kind: type, error: BaseException, trace: TracebackType, tb_offset: Any = None
    ) -> None:
        message = safe_message(error)
        frames = [
            f"{Path(at.filename).name} line {at.lineno}, in {at.name}"
            for at in traceback.extract_tb(trace)
        ]
        shell._showtraceback(kind, message, [*frames, f"{kind.__name__}: {message}"])

    _shell().set_custom_exc((Exception,), handler)
    warnings.formatwarning = lambda message, category, filename, lineno, line=None: (
        f"{category.__name__} at {Path(filename).name} line {lineno}\n"
    )


def _shell() -> Any:
    from IPython import get_ipython

    shell = get_ipython()
    return shell if hasattr(shell, "kernel") else None
