"""Run faintpraise on a machine that has only Python.

    python run_all.py            the synthetic demo
    python run_all.py ARGS       the same as `faintpraise ARGS`
    python run_all.py test       the tests, the notebooks' included; further arguments go to pytest
    python run_all.py lint       ruff and mypy
    python run_all.py refresh    rewrite the committed notebooks and figures/ from the demo

On first use it builds .conda/ (where micromamba, mamba or conda is on PATH) or .venv/ beside itself.
"""

from __future__ import annotations

import hashlib
import os
import re
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path

ROOT = Path(__file__).resolve().parent
TASKS = {
    "test": [["-m", "pytest"]],
    "lint": [["-m", "ruff", "check", "."], ["-m", "ruff", "format", "--check", "."], ["-m", "mypy"]],
    "refresh": [["helpers/refresh_demo.py"]],
}


def main(arguments: list[str]) -> int:
    task = TASKS.get(arguments[0]) if arguments else None
    python = Path(sys.executable) if installed_here(for_tests=bool(task)) else environment(for_tests=bool(task))
    # Without activation, a conda environment on Windows finds its libraries only through PATH.
    search = [python.parent, python.parent / "Library" / "bin", python.parent / "Scripts"]
    variables = {
        **os.environ,
        "PATH": os.pathsep.join([*(str(one) for one in search if one.is_dir()), os.environ.get("PATH", "")]),
    }
    if task:
        return max(abs(subprocess.call([python, *part, *arguments[1:]], cwd=ROOT, env=variables)) for part in task)
    if not arguments or (arguments[0].startswith("--") and arguments[0] not in ("--help", "--version")):
        arguments = ["run", *arguments]
    command = [str(python), "-m", "faintpraise", *arguments]
    if os.name == "posix":
        os.execve(python, command, variables)
    return subprocess.call(command, env=variables)


def installed_here(for_tests: bool) -> bool:
    """Whether the running interpreter has the package and everything that it depends on."""
    try:
        for requirement in metadata.requires("faintpraise") or []:
            if for_tests or "extra ==" not in requirement:
                metadata.version(re.split(r"[^\w.-]", requirement)[0])
    except metadata.PackageNotFoundError:
        return False
    return True


def environment(for_tests: bool) -> Path:
    """The Python of the environment beside this file. It is built or updated when its recipe has changed."""
    manager = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    built = [name for name in (".conda", ".venv") if (ROOT / name / "recipe").exists()]
    home = ROOT / (built[0] if built else ".conda" if manager else ".venv")
    windows = "python.exe" if home.name == ".conda" else "Scripts/python.exe"
    python = home / (windows if os.name == "nt" else "bin/python")

    files = b"".join((ROOT / name).read_bytes() for name in ("environment.yml", "pyproject.toml"))
    recipe = hashlib.sha256(files + os.fsencode(ROOT)).hexdigest()
    done = (home / "recipe").read_text().split() if built and python.exists() else []
    if recipe in done and ("tests" in done or not for_tests):
        return python

    print(f"Setting up {home.name}/. This takes a few minutes, once.", file=sys.stderr, flush=True)
    if home.name == ".venv" and not python.exists():
        if sys.version_info < (3, 11):  # noqa: UP036
            sys.exit(
                "faintpraise needs Python 3.11 or later. Install one, or install micromamba, which brings its own."
            )
        call(sys.executable, "-m", "venv", home)
    elif home.name == ".conda" and manager and recipe not in done:
        if not done:  # An earlier attempt was cut short.
            shutil.rmtree(home, ignore_errors=True)
        verb = "update" if home.exists() else "create"
        yes = [] if verb == "update" and Path(manager).stem.lower() == "conda" else ["--yes"]
        call(manager, "env", verb, *yes, "--prefix", home, "--file", ROOT / "environment.yml")
    call(python, "-m", "pip", "install", "--quiet", "--editable", ".[test]" if for_tests else ".")
    (home / "recipe").write_text(recipe + " tests" * for_tests)
    return python


def call(*command: str | Path) -> None:
    if subprocess.call(command, cwd=ROOT, stdout=sys.stderr):
        sys.exit("Setting up failed; the messages above say why. Run the same command to try again.")


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
