"""Run faintpraise on a machine that has only Python.

    python run_all.py            the synthetic demo
    python run_all.py start      a study of your own, in the browser
    python run_all.py ARGS       the same as `faintpraise ARGS`
    python run_all.py test       the tests; --quick leaves out the slow ones, and
                                 other arguments go to pytest
    python run_all.py lint       ruff and mypy
    python run_all.py refresh    rewrite the committed notebooks and figures/ from the demo

On first use it builds .conda/ beside itself with micromamba, mamba or conda. Where there is none on
PATH, or it fails, it builds .venv/ with pip, from the tested versions in constraints.txt.
"""

from __future__ import annotations

import hashlib
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from importlib import metadata
from pathlib import Path

ROOT = Path(__file__).resolve().parent
CONDA, VENV = ROOT / ".conda", ROOT / ".venv"
RECIPE = ("environment.yml", "pyproject.toml", "constraints.txt")
# constraints.txt holds ceilings. These make pip take each one, or an earlier release where it has
# no wheel.
TESTED_VERSIONS = [
    "--constraint",
    "constraints.txt",
    "--upgrade",
    "--upgrade-strategy",
    "eager",
    "--prefer-binary",
]
# Otherwise a conda environment puts the user's own site-packages ahead of its own, and pip counts
# them as installed.
ISOLATED = {"PYTHONNOUSERSITE": "1"}
TASKS = {
    "test": [["-m", "pytest", "-n", "2", "--dist", "loadfile", "--no-loadscope-reorder"]],
    "lint": [
        ["-m", "ruff", "check", "."],
        ["-m", "ruff", "format", "--check", "."],
        ["-m", "mypy"],
    ],
    "refresh": [["helpers/refresh_demo.py"]],
}


def main(arguments: list[str]) -> int:
    """Carry out a task or a faintpraise command, and return its exit status."""
    task = TASKS.get(arguments[0]) if arguments else None
    python = (
        Path(sys.executable)
        if installed_here(for_tests=bool(task))
        else environment(for_tests=bool(task))
    )
    # Without activation, a conda environment on Windows finds its libraries only through PATH.
    search = [python.parent, python.parent / "Library" / "bin", python.parent / "Scripts"]
    variables = {
        **os.environ,
        "PATH": os.pathsep.join(
            [*(str(one) for one in search if one.is_dir()), os.environ.get("PATH", "")]
        ),
    }
    if python in (python_in(CONDA), python_in(VENV)):
        variables.update(ISOLATED)
    if task:
        return max(
            abs(subprocess.call([python, *part, *arguments[1:]], cwd=ROOT, env=variables))
            for part in task
        )
    if not arguments or (
        arguments[0].startswith("--") and arguments[0] not in ("--help", "--version")
    ):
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
    """The Python of the environment beside this file, which is built or updated if need be."""
    files = b"".join((ROOT / name).read_bytes() for name in RECIPE)
    recipe = hashlib.sha256(files + os.fsencode(ROOT)).hexdigest()
    home = next((home for home in (CONDA, VENV) if finished(home)), None)
    done = finished(home) if home else []
    if home and recipe in done and ("tests" in done or not for_tests):
        return python_in(home)

    say("Setting up. This takes a few minutes, once.")
    if home is None:
        home = CONDA if create_conda() else VENV
    elif home == CONDA and recipe not in done and not conda("install"):
        say("conda did not update .conda/, so pip will.")
    options = ["--quiet"]
    if home == VENV:
        prepare_venv()
        options += TESTED_VERSIONS  # In .conda/ they would make pip replace conda's packages.
    require(
        python_in(home),
        "-m",
        "pip",
        "install",
        *options,
        "--editable",
        ".[test]" if for_tests else ".",
    )
    (home / "recipe").write_text(f"{recipe} tests" if for_tests else recipe)
    return python_in(home)


def python_in(home: Path) -> Path:
    """Where an environment keeps its interpreter on this system."""
    if os.name != "nt":
        return home / "bin" / "python"
    return home / "python.exe" if home == CONDA else home / "Scripts" / "python.exe"


def finished(home: Path) -> list[str]:
    """What an environment was last built for, if ever: its recipe's hash, and perhaps "tests"."""
    if python_in(home).exists() and (home / "recipe").exists():
        return (home / "recipe").read_text().split()
    return []


def create_conda() -> bool:
    """Build .conda/ afresh. If that fails, leave nothing of it, and return False."""
    shutil.rmtree(CONDA, ignore_errors=True)  # What an earlier attempt left.
    if conda("create"):
        return True
    shutil.rmtree(CONDA, ignore_errors=True)
    say("Building .venv/ with pip, since micromamba, mamba or conda is absent or failed.")
    return False


def conda(verb: str) -> bool:
    """Create or update .conda/ from environment.yml. False where there is no manager, or it fails.

    `env create` and `env update` would read the file themselves. But before that, Anaconda's conda
    asks for consent to the terms of its default channels, and mamba 1 has no `env update --yes`.
    """
    manager = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if manager is None:
        return False
    with tempfile.TemporaryDirectory() as scratch:
        # As arguments, < and > would not get past conda.bat.
        listing = Path(scratch, "packages.txt")
        listing.write_text("\n".join(conda_packages()) + "\n")
        channels = ["--override-channels", "--channel", "conda-forge"]
        return succeeds(manager, verb, "--yes", "--prefix", CONDA, *channels, "--file", listing)


def conda_packages() -> list[str]:
    """What environment.yml lists for this system. A line marked `# [win]` is for Windows alone."""
    for_other_systems = "# [not win]" if platform.system() == "Windows" else "# [win]"
    dependencies = (ROOT / "environment.yml").read_text().partition("dependencies:")[2]
    lines = [line for line in dependencies.splitlines() if for_other_systems not in line]
    return re.findall(r"(?m)^ +- (\S+)", "\n".join(lines))


def prepare_venv() -> None:
    """Leave a .venv/ whose pip works."""
    if (platform.system(), platform.machine()) == ("Darwin", "x86_64"):
        sys.exit(
            "pip has no recent torch for an Intel Mac, or for an Intel build of Python on a newer "
            "Mac. Install micromamba, or on a newer Mac an arm64 Python, and run the same command "
            "again."
        )
    if not venv_is_usable():
        if not (3, 11) <= sys.version_info < (3, 15):
            sys.exit(
                "faintpraise needs Python 3.11 to 3.14. "
                "Install one, or install micromamba, which brings its own."
            )
        require(sys.executable, "-m", "venv", "--clear", VENV)
    if platform.system() == "Linux" and not finished(VENV):
        say(
            "On Linux, pip's torch can bring several GB of CUDA libraries, even with no GPU. "
            "See docs/installing.md."
        )


def venv_is_usable() -> bool:
    """An unfinished one of another Python is not, since that Python may be why it failed."""
    same_python = f"import sys; sys.exit(sys.version != {sys.version!r})"
    if not finished(VENV) and not succeeds(python_in(VENV), "-c", same_python, quiet=True):
        return False
    return succeeds(python_in(VENV), "-m", "pip", "--version", quiet=True)


def require(*command: str | Path) -> None:
    """Run a step of setting up, and exit if it fails."""
    if not succeeds(*command):
        sys.exit(
            "Setting up failed; the messages above say why. Run the same command to try again."
        )


def succeeds(*command: str | Path, quiet: bool = False) -> bool:
    """Run a command in the checkout. Its output goes to standard error, unless `quiet`."""
    output = subprocess.DEVNULL if quiet else sys.stderr
    try:
        variables = {**os.environ, **ISOLATED}
        return subprocess.call(command, cwd=ROOT, env=variables, stdout=output, stderr=output) == 0
    except OSError as error:
        if not quiet:
            say(f"{command[0]} could not be started: {error.strerror}.")
        return False


def say(message: str) -> None:
    """Print to standard error, which keeps a command's own output clean."""
    print(message, file=sys.stderr, flush=True)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
