"""run_all.py in a scratch folder, with stand-ins for the package managers and for pip."""

import json
import os
import runpy
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv
from contextlib import suppress
from importlib import metadata
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name
from packaging.version import Version

from conftest import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
pytestmark = pytest.mark.skipif(
    os.name != "posix", reason="The stand-ins are scripts with a #! line"
)

# Like a conda environment, and unlike a plain venv, this sees the user's own site-packages.
MANAGER = """
import json, os, pathlib, sys, venv
arguments = sys.argv[1:]
prefix = pathlib.Path(arguments[arguments.index("--prefix") + 1])
packages = pathlib.Path(arguments[arguments.index("--file") + 1]).read_text().split()
with open(os.environ["LOG"], "a") as log:
    print(json.dumps({"tool": "manager", "arguments": arguments, "packages": packages}), file=log)
prefix.mkdir(exist_ok=True)
if "manager" in os.environ["FAILING"]:
    sys.exit(1)
venv.create(prefix, system_site_packages=True, symlinks=True)
pathlib.Path(next(prefix.glob("lib/*/site-packages")), "pip.py").write_text(os.environ["FAKE_PIP"])
"""
PIP = """
import json, os, pathlib, site, sys
if "install" in sys.argv:
    call = {"tool": "pip", "arguments": sys.argv[1:], "user": site.ENABLE_USER_SITE}
    with open(os.environ["LOG"], "a") as log:
        print(json.dumps(call), file=log)
    if "pip" in os.environ["FAILING"]:
        sys.exit(1)
    package = pathlib.Path(__file__).with_name("faintpraise.py")
    package.write_text("import sys; print(sys.prefix, *sys.argv[1:])")
"""
# run_all.py, in an interpreter that has no faintpraise.
# Its `python -m venv` is the real one, with the stand-in pip.
LAUNCH = """
import os, pathlib, platform, run_all, subprocess, sys
platform.system, platform.machine = (lambda: os.environ["SYSTEM"]), (lambda: "x86_64")
if os.environ["ANOTHER_PYTHON"]:
    sys.version = "another"
    sys.version_info = tuple(map(int, os.environ["ANOTHER_PYTHON"].split(".")))
run_all.installed_here = lambda for_tests: False
real = subprocess.call
def call(command, **options):
    if "venv" not in command:
        return real(command, **options)
    status = real([*command, "--without-pip"], **options)
    packages = next(pathlib.Path(command[-1]).glob("lib/*/site-packages"))
    (packages / "pip.py").write_text(os.environ["FAKE_PIP"])
    return status
subprocess.call = call
sys.exit(run_all.main(["check"]))
"""


class Checkout:
    def __init__(self, folder):
        self.root, self.tools, self.log = folder / "a checkout", folder / "tools", folder / "log"
        self.user = folder / "user"
        self.root.mkdir()
        self.tools.mkdir()
        for name in ("run_all.py", "environment.yml", "pyproject.toml", "constraints.txt"):
            shutil.copy(ROOT / name, self.root)

    def add_manager(self, name="micromamba"):
        (self.tools / name).write_text(f"#!{sys.executable}{MANAGER}")
        (self.tools / name).chmod(0o755)

    def change_recipe(self):
        with (self.root / "environment.yml").open("a") as recipe:
            recipe.write("  - another>=2\n")

    def run(self, failing="", system="Linux", python=""):
        """The finished process. `calls` then holds what it asked of the stand-ins."""
        self.log.write_text("")
        variables = {"PATH": self.tools, "LOG": self.log, "PYTHONUSERBASE": self.user}
        variables |= {
            "FAILING": failing,
            "SYSTEM": system,
            "FAKE_PIP": PIP,
            "ANOTHER_PYTHON": python,
        }
        done = subprocess.run(
            [sys.executable, "-S", "-c", LAUNCH],
            cwd=self.root,
            env=variables,
            capture_output=True,
            text=True,
        )
        self.calls = [json.loads(line) for line in self.log.read_text().splitlines()]
        return done

    def runs_in(self, **options):
        done = self.run(**options)
        assert done.returncode == 0, done.stderr
        return Path(done.stdout.removesuffix(" check\n")).relative_to(self.root).name


@pytest.fixture
def checkout(tmp_path):
    return Checkout(tmp_path)


@pytest.mark.parametrize("manager", ["micromamba", "mamba", "conda"])
def test_a_manager_is_asked_for_conda_forge_alone_and_never_for_env(checkout, manager):
    checkout.add_manager(manager)
    for verb in ("create", "install"):
        assert checkout.runs_in() == ".conda"
        asked, pip = checkout.calls
        assert asked["arguments"][:2] == [verb, "--yes"]
        assert "--override-channels --channel conda-forge" in " ".join(asked["arguments"])
        listed = yaml.safe_load((checkout.root / "environment.yml").read_text())["dependencies"]
        listed.remove("pytorch-cpu>=2.6,<2.13")  # It is for Windows.
        assert asked["packages"] == listed
        assert pip["arguments"] == ["install", "--quiet", "--editable", "."]

        assert (checkout.runs_in(), checkout.calls) == (".conda", [])
        checkout.change_recipe()


def test_the_pip_route_installs_the_tested_versions_and_follows_a_change_in_them(checkout):
    for _ in range(2):
        assert checkout.runs_in() == ".venv"
        (pip,) = checkout.calls
        assert "--constraint constraints.txt --upgrade --upgrade-strategy eager" in " ".join(
            pip["arguments"]
        )

        assert (checkout.runs_in(), checkout.calls) == (".venv", [])
        with (checkout.root / "constraints.txt").open("a") as constraints:
            constraints.write("another<=2\n")


def test_pip_takes_over_from_a_manager_that_fails(checkout):
    checkout.add_manager()
    assert checkout.runs_in(failing="manager") == ".venv"
    assert not (checkout.root / ".conda").exists()
    assert (checkout.runs_in(), checkout.calls) == (".venv", [])


def test_pip_takes_over_from_a_manager_that_cannot_start(checkout):
    checkout.add_manager("conda")
    (checkout.tools / "conda").write_text("#!/no/such/python\n")
    assert checkout.runs_in() == ".venv"


def test_a_failed_update_keeps_the_environment(checkout):
    checkout.add_manager()
    checkout.runs_in()
    checkout.change_recipe()
    assert checkout.runs_in(failing="manager") == ".conda"
    assert [one["tool"] for one in checkout.calls] == ["manager", "pip"]


@pytest.mark.parametrize("failing", ["pip", "manager pip"])
def test_a_failed_first_try_is_made_good_by_the_second(checkout, failing):
    checkout.add_manager()
    done = checkout.run(failing=failing)
    assert (done.returncode, done.stdout) == (1, "")
    assert "Run the same command to try again" in done.stderr
    assert checkout.runs_in() == ".conda"


@pytest.mark.parametrize("left", ["no pip", "no python", "an empty folder"])
def test_a_broken_venv_is_rebuilt(checkout, left):
    home = checkout.root / ".venv"
    home.mkdir()
    if left != "an empty folder":
        venv.create(home, symlinks=True)
    if left == "no python":
        (home / "bin" / "python").unlink()
        (home / "bin" / "python").symlink_to("/no/such/python")
    assert checkout.runs_in() == ".venv"


def test_a_working_venv_keeps_what_its_owner_installed(checkout):
    checkout.run(failing="pip")
    own = checkout.root / ".venv" / "own torch"
    own.touch()
    assert checkout.runs_in() == ".venv"
    assert own.exists()


@pytest.mark.parametrize("python", ["3.10.9", "3.15.0"])
def test_a_python_that_cannot_work_is_refused_before_anything_is_installed(checkout, python):
    done = checkout.run(python=python)
    assert (done.returncode, checkout.calls, (checkout.root / ".venv").exists()) == (1, [], False)
    assert "needs Python 3.11 to 3.14" in done.stderr
    assert python not in SpecifierSet(PROJECT["requires-python"])


@pytest.mark.parametrize(("failing", "kept"), [("pip", False), ("", True)])
def test_another_python_rebuilds_a_venv_that_was_never_finished(checkout, failing, kept):
    checkout.run(failing=failing)
    (checkout.root / ".venv" / "left").touch()
    checkout.change_recipe()
    assert checkout.runs_in(python="3.14.2") == ".venv"
    assert (checkout.root / ".venv" / "left").exists() is kept


def test_the_users_own_site_packages_are_ignored(checkout):
    scheme = sysconfig.get_preferred_scheme("user")
    packages = Path(sysconfig.get_path("purelib", scheme, {"userbase": str(checkout.user)}))
    packages.mkdir(parents=True)
    (packages / "shadow.pth").write_text(
        "import os; os._exit(9) if 'checkout' in os.sys.executable else None\n"
    )
    checkout.add_manager()
    assert checkout.runs_in() == ".conda"
    assert checkout.calls[-1]["user"] is False
    unguarded = subprocess.run(
        [checkout.root / ".conda/bin/python", "-c", ""], env={"PYTHONUSERBASE": checkout.user}
    )
    assert unguarded.returncode == 9


def test_the_pip_route_says_what_it_cannot_do(checkout):
    done = checkout.run(system="Darwin")
    assert (done.returncode, checkout.calls) == (1, [])
    assert "Intel Mac" in done.stderr
    assert "several GB of CUDA" in checkout.run().stderr


def bounds_on(system, requirements):
    bounds = {}
    for one in map(Requirement, requirements):
        if not one.marker or one.marker.evaluate({"sys_platform": system}):
            bounds[canonicalize_name(one.name)] = one.specifier
    return bounds


def conda_bounds(checkout, system):
    """The bounds that run_all.py gives the manager on a system, under pip's names."""
    checkout.add_manager()
    checkout.runs_in(system=system)
    bounded = [package for package in checkout.calls[0]["packages"] if ">" in package]
    bounds = bounds_on(system, [package.replace("pytorch-cpu", "torch") for package in bounded])
    assert len(bounds) == len(bounded), "A package is asked for twice."
    return bounds


@pytest.mark.parametrize(
    ("system", "marker"), [("Linux", "linux"), ("Darwin", "darwin"), ("Windows", "win32")]
)
def test_the_two_recipes_agree(checkout, system, marker):
    """Otherwise pip would replace what conda installed."""
    from_conda = conda_bounds(checkout, system)
    from_pip = bounds_on(marker, PROJECT["dependencies"])
    assert "torch" in from_conda
    assert from_conda == {name: from_pip[name] for name in from_conda}


def test_windows_gets_a_torch_whose_paths_are_short():
    torch = bounds_on("win32", PROJECT["dependencies"])["torch"]
    assert ("2.12.1" in torch, "2.13.0" in torch) == (True, False)


def test_both_routes_keep_out_releases_that_do_not_work(checkout):
    unfit = {
        "ipykernel": "7.2.0",
        "jupyter-client": "8.9.1",
        "jupyter-server": "2.19.0",
        "torch": "2.99",
    }
    unfit["pandas"] = "3.0.6"
    for bounds in (bounds_on("linux", PROJECT["dependencies"]), conda_bounds(checkout, "Linux")):
        for name, version in unfit.items():
            assert version not in bounds[name]
            assert Version(metadata.version(name)) in bounds[name]


def test_every_dependency_has_a_tested_version_that_the_project_allows():
    lines = [
        line
        for line in (ROOT / "constraints.txt").read_text().splitlines()
        if not line.startswith("#")
    ]
    tested = dict(line.split("<=") for line in lines)
    assert not any(Version(version).local for version in tested.values())
    needed = bounds_on("linux", PROJECT["dependencies"] + PROJECT["optional-dependencies"]["test"])
    for name, allowed in needed.items():
        assert name in tested, "Renew constraints.txt: python .ci/newest.py --renew"
        assert tested[name] in allowed


def test_renewing_leaves_out_what_belongs_to_one_build_of_torch():
    ceilings = runpy.run_path(ROOT / ".ci/newest.py")["ceilings"]
    installed = {
        "torch": "2.13.0+cpu",
        "Tomli_W": "1.2.0",
        "nvidia-cublas": "13.1",
        "triton": "3.7",
    }
    installed |= {"cuda-toolkit": "13.0", "faintpraise": "0.2.0", "pip": "26.2"}
    assert ceilings(installed) == ["tomli-w<=1.2.0", "torch<=2.13.0"]


@pytest.mark.parametrize(("tests", "kept"), [("true", "pandas<=3.2.0"), ("false", "pandas<=3.1.2")])
def test_new_versions_are_kept_only_if_the_tests_pass(checkout, tests, kept):
    """The commands `true` and `false` stand in for the Python that runs the tests."""
    shutil.copytree(ROOT / ".ci", checkout.root / ".ci")
    (checkout.root / "constraints.txt").write_text("pandas<=3.1.2\n")
    renew = runpy.run_path(checkout.root / ".ci/newest.py")["renew_constraints"]
    with suppress(SystemExit):
        renew(tests, {"pandas": "3.2.0"})
    assert (checkout.root / "constraints.txt").read_text().splitlines()[-1] == kept
