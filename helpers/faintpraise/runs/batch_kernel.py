"""The kernel in which papermill executes a run's notebooks: private to this user, and shared by all of them.

Starting a kernel and importing the libraries takes longer than most steps' work. Steps pass nothing through it.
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
COLLECT_SELDOM = "__import__('gc').set_threshold(20_000)"  # Searching for garbage is a fifth of the imports' time.
_SECONDS_TO_FORGET = 15
_HAS_SOCKET_FILES = os.name == "posix"
# For glibc alone. It would keep a heap for each thread, and hand every batch's memory back only to fault it in again.
_ALLOCATOR = {
    "MALLOC_ARENA_MAX": "1",
    "MALLOC_MMAP_THRESHOLD_": str(2**25),
    "MALLOC_TRIM_THRESHOLD_": str(2**27),
}
_ARGUMENTS = ["--HistoryManager.hist_file=:memory:", "--log-level=CRITICAL", f"-c={COLLECT_SELDOM}"]


class BatchKernel(AsyncKernelManager):
    """This interpreter's own kernel, with further environment variables. It lives from the first notebook on.

    Plain TCP would show the outputs to the machine's other users, and a user's own kernel spec could win.
    """

    def __init__(self, environment: dict[str, str]) -> None:
        self.environment = environment
        self._client: Any = None
        self._sockets = tempfile.TemporaryDirectory(
            dir="/tmp" if _HAS_SOCKET_FILES else None
        )  # A short path.
        local = {"transport": "ipc", "ip": os.path.join(self._sockets.name, "kernel")}
        private: dict[str, Any] = (
            local if _HAS_SOCKET_FILES else {"transport_encryption": "required"}
        )
        super().__init__(
            kernel_name="python3", kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), **private
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._sockets:
            if self._client:
                self._client.stop_channels()
            if self.has_kernel:
                run_sync(self.shutdown_kernel)(now=True)

    def execute(self, step: Step, output: Path, settings_file: str | None = None) -> None:
        """Run a step's notebook on a study, or without one on the demo, and save it as `output`."""
        run_sync(self._clear)()
        import papermill  # While the kernel starts.
        from nbclient.exceptions import DeadKernelError

        output.parent.mkdir(exist_ok=True, mode=0o700)
        draft = output.with_name(f".partial-{output.name}")
        for logger in ("papermill", "papermill.translators"):
            logging.getLogger(logger).setLevel(logging.CRITICAL)
        paths = (
            str(path).replace("{", "{{").replace("}", "}}") for path in (step.notebook, draft)
        )  # Else a template.
        try:
            papermill.execute_notebook(
                *paths,
                parameters={"settings": settings_file} if settings_file else None,
                kernel_name="python3",
                km=self,
                progress_bar=False,
                request_save_on_cell_execute=False,
                skip_cells_with_tag="lesson"
                if settings_file
                else "",  # Simulations, which are the same in every run.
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
            cause = "was stopped, perhaps for lack of memory"
            raise RunError(f"Step {step} {cause}. The same command resumes it.") from None
        finally:
            if draft.exists():
                draft.chmod(0o600)
                move(draft, output)

    def client(self, **options: Any) -> Any:
        """papermill opens one for each notebook, and would leave it open."""
        if self._client:
            self._client.stop_channels()
        self._client = super().client(**options)
        return self._client

    async def _clear(self) -> None:
        """Leave a kernel that holds nothing of the last notebook. One that cannot be cleared is replaced."""
        if not self.has_kernel:
            return await self.start_kernel(
                env=_ALLOCATOR | os.environ | self.environment, extra_arguments=_ARGUMENTS
            )
        if await self.is_alive():
            with suppress(TimeoutError):
                reply = await self._client.execute(
                    FORGET, silent=True, reply=True, timeout=_SECONDS_TO_FORGET
                )
                if reply["content"]["status"] == "ok":
                    return
        await self.restart_kernel(now=True)


def forget_notebook() -> None:
    """Drop a notebook's variables, its plotting style and the models that it loaded. The imports stay."""
    from IPython import get_ipython

    finders.unload()
    if encoder := sys.modules.get("faintpraise.measures.encoder"):
        encoder.encoder_in.cache_clear()
    if matplotlib := sys.modules.get("matplotlib"):
        matplotlib.rc_file_defaults()
    if seaborn := sys.modules.get("seaborn"):
        seaborn.set_color_codes("reset")
    hashing.code_version.cache_clear()  # So that the next step notices a package that was changed meanwhile.
    get_ipython().reset(new_session=True)
    gc.collect()
    gc.freeze()  # What is left is the libraries, which later collections need not search again.
