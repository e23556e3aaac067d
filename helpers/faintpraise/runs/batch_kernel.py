"""The kernel that papermill is given: private to this user, and shared by a run's notebooks.

Starting a kernel and importing the libraries takes longer than most steps' work. Steps pass nothing through it.
"""

import os
import sys
import tempfile
from contextlib import ExitStack
from typing import Any, Self

from faintpraise.plumbing import hashing

_FORGET = "from faintpraise.runs.batch_kernel import forget_notebook; forget_notebook()"
_SECONDS_TO_FORGET = 15
_HAS_SOCKET_FILES = os.name == "posix"
# For glibc alone. It would keep a heap for each thread, and hand every batch's memory back only to fault it in again.
_ALLOCATOR = {"MALLOC_ARENA_MAX": "1", "MALLOC_MMAP_THRESHOLD_": str(2**25), "MALLOC_TRIM_THRESHOLD_": str(2**27)}


class BatchKernel:
    """This interpreter's own kernel, with further environment variables. It lives from the first notebook on."""

    def __init__(self, environment: dict[str, str]) -> None:
        self.environment = environment
        self._manager: Any = None
        self._sockets = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def cleared(self) -> Any:
        """The manager of a kernel that holds nothing of the last notebook. One that cannot be cleared is replaced."""
        from jupyter_core.utils import run_sync

        if self._manager and not run_sync(self._manager.forget)():
            self.stop()
        if not self._manager:
            short = "/tmp" if _HAS_SOCKET_FILES else None  # A socket's path must be short.
            sockets = self._sockets.enter_context(tempfile.TemporaryDirectory(dir=short))
            self._manager = _private_manager(sockets, self.environment)
        return self._manager

    def stop(self) -> None:
        manager, self._manager = self._manager, None
        with self._sockets:
            if manager and manager.has_kernel:
                from jupyter_core.utils import run_sync

                manager.hang_up()
                run_sync(manager.shutdown_kernel)(now=True)


def forget_notebook() -> None:
    """Drop a notebook's variables, its plotting style and the models that it loaded. The imports stay."""
    from IPython import get_ipython

    from faintpraise.masking import finders

    finders.unload()
    if encoder := sys.modules.get("faintpraise.measures.encoder"):
        encoder.encoder_in.cache_clear()
    if matplotlib := sys.modules.get("matplotlib"):
        matplotlib.rc_file_defaults()
    if seaborn := sys.modules.get("seaborn"):
        seaborn.set_color_codes("reset")
    hashing.code_version.cache_clear()  # So that the next step notices a package that was changed meanwhile.
    get_ipython().reset(new_session=True)


def _private_manager(sockets: str, environment: dict[str, str]) -> Any:
    """Plain TCP would show the outputs to the machine's other users, and a user's own kernel spec could win."""
    from jupyter_client.kernelspec import KernelSpecManager
    from jupyter_client.manager import AsyncKernelManager

    class Manager(AsyncKernelManager):
        last_client: Any = None  # papermill opens one for each notebook, and leaves it open.

        async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
            await super().start_kernel(**options | {"env": _ALLOCATOR | os.environ | environment})

        def client(self, **options: Any) -> Any:
            self.last_client = super().client(**options)
            return self.last_client

        async def forget(self) -> bool:
            if not (self.last_client and await self.is_alive()):
                return False
            try:
                reply = await self.last_client.execute(_FORGET, silent=True, reply=True, timeout=_SECONDS_TO_FORGET)
            except TimeoutError:
                return False
            self.hang_up()
            return reply["content"]["status"] == "ok"

        def hang_up(self) -> None:
            if self.last_client:
                self.last_client.stop_channels()
            self.last_client = None

    local = {"transport": "ipc", "ip": os.path.join(sockets, "kernel")}
    private: dict[str, Any] = local if _HAS_SOCKET_FILES else {"transport_encryption": "required"}
    return Manager(kernel_name="python3", kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), **private)
