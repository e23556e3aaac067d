"""Keep private text out of the notebooks that a batch run saves, and out of error messages."""

import traceback
import warnings
from pathlib import Path
from types import TracebackType
from typing import Any

from faintpraise.errors import InputError, RunError


def interactive() -> bool:
    """True in JupyterLab and scripts. False under papermill and nbconvert, which take no input."""
    from IPython import get_ipython

    kernel = getattr(get_ipython(), "kernel", None)
    return kernel is None or bool(kernel.get_parent().get("content", {}).get("allow_stdin"))


def safe_message(error: BaseException) -> str:
    """Word an error without quoting the data.

    Args:
        error: Any error. Our own messages are safe, but a library's can quote a cell.

    Returns:
        Our message or the system's, and otherwise only the error's kind and place.
    """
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
    from IPython import get_ipython

    if not interactive():
        get_ipython().set_custom_exc((Exception,), _show_error)
        warnings.formatwarning = lambda message, category, filename, lineno, line=None: (
            f"{category.__name__} at {Path(filename).name} line {lineno}\n"
        )


def _show_error(
    shell: Any, kind: type, error: BaseException, trace: TracebackType, **_: Any
) -> None:
    message = safe_message(error)
    frames = [
        f"{Path(frame.filename).name} line {frame.lineno}, in {frame.name}"
        for frame in traceback.extract_tb(trace)
    ]
    shell._showtraceback(kind, message, [*frames, f"{kind.__name__}: {message}"])
