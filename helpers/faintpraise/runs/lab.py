"""Open JupyterLab on a run's own copies of the notebooks."""

import os
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from faintpraise.changes import LAB_START
from faintpraise.errors import InputError
from faintpraise.plumbing.atomic import read_json, write_json, write_text
from faintpraise.runs import steps
from faintpraise.runs.folder import RunFolder
from faintpraise.settings import Settings
from faintpraise.version import __version__


def prepare(directory: Path | None) -> Path:
    """Copy the notebooks into private/lab, set to the run. Copies that exist are left as the user edited them."""
    demo = steps.resolved(Settings())
    folder = RunFolder(directory.resolve()) if directory else RunFolder.of(demo)
    if not folder.settings_file.exists():
        if directory:
            advice = "Give the --out of a `faintpraise run`, or nothing for the demo."
            raise InputError(f"'{directory}' is not a run folder. {advice}")
        with folder.held():
            write_text(folder.settings_file, replace(demo, out=None).to_toml())
    workspace = _workspace(folder.private / "lab")
    settings_file = Path(os.path.relpath(folder.settings_file, workspace)).as_posix()
    for step in steps.STEPS.values():
        copy = workspace / step.filename
        if not copy.exists():
            write_json(copy, _set_to(read_json(step.notebook), settings_file))
    return workspace


def _workspace(lab: Path) -> Path:
    """private/lab itself, or a folder in it if it holds another release's notebooks. Those need not run today."""
    marker = lab / ".release"
    if not any(lab.glob("*.ipynb")):
        write_text(marker, __version__)
    if marker.exists() and marker.read_text("utf-8") == __version__:
        return lab
    print(
        f"These are today's notebooks. Your copies from an earlier release are in {lab}", flush=True
    )
    return lab / __version__


def _set_to(notebook: dict[str, Any], settings_file: str) -> dict[str, Any]:
    """The notebook without its outputs, and with a run's settings in place of the demo."""
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell |= {"outputs": [], "execution_count": None}
        if "parameters" in cell["metadata"].get("tags", ()):
            cell["source"] = "".join(cell["source"]).replace(
                'settings = ""', f'settings = "{settings_file}"'
            )
    return notebook


def launch(workspace: Path, extra: list[str]) -> None:
    """Serve on loopback with a token, with this interpreter as the kernel and no calls to the network."""
    from jupyterlab.commands import get_user_settings_dir
    from jupyterlab.labapp import LabApp

    defaults = {
        "ServerApp.ip": "127.0.0.1",
        "ServerApp.allow_root": "True",
        "ServerApp.root_dir": str(workspace),
        "ServerApp.jpserver_extensions": "jupyter_server_terminals=True",
        "LabApp.user_settings_dir": get_user_settings_dir(),  # The user's theme and keys still apply.
        "LabApp.default_url": f"/lab/tree/{steps.STEPS[1].filename}",
        "LabApp.news_url": "None",
        "LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
        "LabApp.extension_manager": "readonly",
        "MappingKernelManager.transport_encryption": "auto",
    }
    os.environ.update(environment(workspace))
    LabApp.launch_instance([*(f"--{name}={value}" for name, value in defaults.items()), *extra])


def environment(workspace: Path, *searched: Path) -> dict[str, str]:
    """The variables that make this interpreter a Jupyter server's kernel, with its traffic encrypted.

    Jupyter's configuration files are not read. One that was written for other work can turn the token
    off, let other web sites in, or send the notebooks' code to a kernel on another machine.
    """
    home = workspace / ".jupyter"
    argv = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    spec = {"argv": argv, "display_name": "faintpraise", "language": "python"}
    write_json(
        home / "kernels" / "python3" / "kernel.json",
        spec | {"metadata": {"supported_encryption": "curve"}},
    )
    search = filter(None, [str(home), *map(str, searched), os.environ.get("JUPYTER_PATH")])
    return {
        "JUPYTER_PATH": os.pathsep.join(search),
        "JUPYTER_NO_CONFIG": "1",
        LAB_START: str(Path.cwd()),
    }
