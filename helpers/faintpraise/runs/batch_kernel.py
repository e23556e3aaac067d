"""The kernel in which papermill executes a run's notebooks, which is private to this user.

The notebooks share it, since starting a kernel and importing the libraries takes longer than most
steps' work. Steps pass nothing through it.
"""

import gc
import logging
import os
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from jupyter_core.utils import run_sync

from faintpraise.errors import InputError, RunError
from faintpraise.masking import finders
from faintpraise.plumbing import hashing
from faintpraise.plumbing.atomic import move
from faintpraise.runs.steps import Step

FORGET = "from faintpraise.runs.batch_kernel import forget_notebook; forget_notebook()"
# Searching for garbage is a fifth of the imports' time.
COLLECT_SELDOM = "__import__('gc').set_threshold(20_000)"
_PRELOAD = "__import__('faintpraise.study'); __import__('sklearn'); __import__('gc').freeze()"
_SECONDS_TO_START = 600
_SECONDS_TO_FORGET = 15
_HAS_SOCKET_FILES = os.name == "posix"
# For glibc alone. It would keep a heap for each thread, and hand every batch's memory back only to
# fault it in again.
_ALLOCATOR = {
    "MALLOC_ARENA_MAX": "1",
    "MALLOC_MMAP_THRESHOLD_": "33554432",  # 32 MB
    "MALLOC_TRIM_THRESHOLD_": "134217728",  # 128 MB
}
_ARGUMENTS = ["--HistoryManager.hist_file=:memory:", "--log-level=CRITICAL"]


class BatchKernel(AsyncKernelManager):
    """This interpreter's own kernel. It lives from the first notebook on.

    Plain TCP would show the outputs to the machine's other users, and a user's own kernel spec
    could win.

    Attributes:
        environment: Further environment variables for it.
    """

    def __init__(self, environment: dict[str, str]) -> None:
        super().__init__(
            kernel_name="python3", kernel_spec_manager=KernelSpecManager(kernel_dirs=[])
        )
        self.environment = environment
        self._client: Any = None
        # A socket's path must be short.
        self._sockets = tempfile.TemporaryDirectory(dir="/tmp" if _HAS_SOCKET_FILES else None)
        if _HAS_SOCKET_FILES:
            self.transport = "ipc"
            self.ip = os.path.join(self._sockets.name, "kernel")
        else:
            self.transport_encryption = "required"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._sockets:
            if self._client:
                self._client.stop_channels()
            if self.has_kernel:
                run_sync(self.shutdown_kernel)(now=True)

    def warm_up(self) -> None:
        """Start now, and import the package while the caller does other work."""
        run_sync(self._start)(f"{COLLECT_SELDOM}; {_PRELOAD}")

    def execute(self, step: Step, output: Path, settings_file: str | None = None) -> None:
        """Execute a step's notebook.

        Args:
            step: Whose notebook.
            output: Where to save it, as far as it got.
            settings_file: The study's. Without one it is the demo, and the lessons are run too.

        Raises:
            InputError: The notebook raised one.
            RunError: It failed in any other way, or the kernel died.
        """
        run_sync(self._clear)()
        import papermill  # While the kernel starts.
        from nbclient.exceptions import DeadKernelError

        output.parent.mkdir(exist_ok=True, mode=0o700)
        draft = output.with_name(f".partial-{output.name}")
        for logger in ("papermill", "papermill.translators"):
            logging.getLogger(logger).setLevel(logging.CRITICAL)
        try:
            papermill.execute_notebook(
                _without_fields(step.notebook),
                _without_fields(draft),
                parameters={"settings": settings_file} if settings_file else None,
                kernel_name="python3",
                km=self,
                start_timeout=_SECONDS_TO_START,
                progress_bar=False,
                request_save_on_cell_execute=False,
                # Lessons simulate or explore, and add nothing to the report.
                skip_cells_with_tag="lesson" if settings_file else "",
                stderr_file=sys.stderr,
            )
        except papermill.PapermillExecutionError as error:
            if error.ename == "InputError":
                raise InputError(f"Step {step}: {error.evalue}") from None
            cause = error.evalue.rstrip(".")
            raise RunError(
                f"Step {step} failed: {cause}. The same command resumes from here."
            ) from None
        except DeadKernelError:
            raise RunError(
                f"Step {step} was stopped, perhaps for lack of memory. The same command resumes it."
            ) from None
        finally:
            if draft.exists():
                draft.chmod(0o600)
                move(draft, output)

    def client(self, **options: Any) -> Any:
        """Open a client, and close the last. papermill would leave one open for each notebook.

        Args:
            **options: Those of jupyter_client.

        Returns:
            The new client.
        """
        if self._client:
            self._client.stop_channels()
        self._client = super().client(**options)
        return self._client

    async def _start(self, first: str) -> None:
        await self.start_kernel(
            env=_ALLOCATOR | os.environ | self.environment,
            extra_arguments=[*_ARGUMENTS, f"-c={first}"],
        )

    async def _clear(self) -> None:
        """Leave a kernel that holds nothing of the last notebook, or else replace it."""
        if not self.has_kernel:
            return await self._start(COLLECT_SELDOM)
        if await self.is_alive():
            if not self._client:
                return
            with suppress(TimeoutError):
                reply = await self._client.execute(
                    FORGET, silent=True, reply=True, timeout=_SECONDS_TO_FORGET
                )
                if reply["content"]["status"] == "ok":
                    return
        await self.restart_kernel(now=True)


def _without_fields(path: Path) -> str:
    """papermill takes a path for a template."""
    return str(path).replace("{", "{{").replace("}", "}}")


def forget_notebook() -> None:
    """Drop a notebook's variables, its plotting style and its models. The imports stay."""
    from IPython import get_ipython

    finders.unload()
    for name in ("faintpraise.measures.encoder", "faintpraise.scoring.meaning"):
        if name in sys.modules:
            sys.modules[name].encoder_in.cache_clear()
    if "matplotlib" in sys.modules:
        sys.modules["matplotlib"].rc_file_defaults()
    if "seaborn" in sys.modules:
        sys.modules["seaborn"].set_color_codes("reset")

    # So that the next step notices a package that was changed meanwhile.
    hashing.code_version.cache_clear()
    get_ipython().reset(new_session=True)
    gc.collect()
    # What is left is the libraries, which later collections need not search again.
    gc.freeze()
