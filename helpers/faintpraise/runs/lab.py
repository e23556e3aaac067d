"""Open JupyterLab on a run's own copies of the notebooks."""

import os
import sys
from pathlib import Path

import nbformat

from faintpraise.changes import LAB_START
from faintpraise.errors import InputError
from faintpraise.plumbing.atomic import write_json, write_text
from faintpraise.runs import steps
from faintpraise.runs.folder import RunFolder
from faintpraise.settings import Settings
from faintpraise.version import __version__

_OPTIONS = [
    "--ServerApp.ip=127.0.0.1",
    "--ServerApp.allow_root=True",
    "--ServerApp.jpserver_extensions=jupyter_server_terminals=True",
    "--LabApp.default_url=/lab/tree/01_preprocessing.ipynb",
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
    "--MappingKernelManager.transport_encryption=auto",
]


def prepare(directory: Path | None) -> Path:
    """Copy the notebooks into private/lab, set to the run. Copies that exist are left alone.

    Args:
        directory: The run's folder, or None for the demo's.

    Returns:
        The folder that holds the copies.

    Raises:
        InputError: The directory is not a run's.
    """
    demo = steps.resolved(Settings())
    folder = RunFolder(directory.resolve()) if directory else RunFolder.of(demo)
    if not folder.settings_file.exists():
        if directory:
            raise InputError(
                f"'{directory}' is not a run folder. Give the --out of a `faintpraise run`, or "
                "nothing for the demo."
            )
        with folder.held():
            folder.write_settings(demo)

    workspace = _workspace(folder.private / "lab")
    settings_file = Path(os.path.relpath(folder.settings_file, workspace)).as_posix()
    for step in steps.NOTEBOOKS.values():
        copy = workspace / step.filename
        if not copy.exists():
            write_text(copy, _set_to(step.notebook, settings_file))
    return workspace


def _workspace(lab: Path) -> Path:
    """private/lab, or a folder in it if it holds another release's notebooks, which may not run."""
    marker = lab / ".release"
    if not any(lab.glob("*.ipynb")):
        write_text(marker, __version__)
    if marker.exists() and marker.read_text("utf-8") == __version__:
        return lab
    print(
        f"These are today's notebooks. Your copies from an earlier release are in {lab}", flush=True
    )
    return lab / __version__


def _set_to(file: Path, settings_file: str) -> str:
    """A notebook without its outputs, and with a run's settings in place of the demo."""
    notebook = nbformat.read(file, 4)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.update(outputs=[], execution_count=None)
            cell.source = cell.source.replace('settings = ""', f'settings = "{settings_file}"')
    return nbformat.writes(notebook)


def launch(workspace: Path, extra: list[str]) -> None:
    """Serve on loopback with a token, with this interpreter as the kernel and no network calls.

    Args:
        workspace: The folder of notebooks.
        extra: The user's own arguments for JupyterLab.
    """
    from jupyterlab.commands import get_user_settings_dir
    from jupyterlab.labapp import LabApp

    folders = [
        f"--ServerApp.root_dir={workspace}",
        # The user's theme and keys still apply.
        f"--LabApp.user_settings_dir={get_user_settings_dir()}",
    ]
    os.environ.update(environment(workspace))
    LabApp.launch_instance(_OPTIONS + folders + extra)


def environment(workspace: Path, *searched: Path) -> dict[str, str]:
    """Make this interpreter a Jupyter server's kernel, with its traffic encrypted.

    Jupyter's configuration files are not read. One that was written for other work can turn the
    token off, let other web sites in, or send the notebooks' code to a kernel on another machine.

    Args:
        workspace: Where the kernel's spec is written.
        *searched: Other folders in which Jupyter should look for its data.

    Returns:
        The server's environment variables.
    """
    home = workspace / ".jupyter"
    spec = {
        "argv": [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"],
        "display_name": "faintpraise",
        "language": "python",
        "metadata": {"supported_encryption": "curve"},
    }
    write_json(home / "kernels/python3/kernel.json", spec)
    search = filter(None, [home, *searched, os.environ.get("JUPYTER_PATH")])
    return {
        "JUPYTER_PATH": os.pathsep.join(map(str, search)),
        "JUPYTER_NO_CONFIG": "1",
        LAB_START: os.getcwd(),
    }
