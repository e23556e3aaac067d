"""A run's notebooks share a kernel, and nothing else."""

import subprocess
import sys
import time
from types import SimpleNamespace

import nbformat
import psutil
import pytest

from faintpraise.errors import RunError
from faintpraise.runs.batch_kernel import BatchKernel

pytestmark = pytest.mark.slow
PID = "import os; os.getpid()"
WARM_UP = BatchKernel.warm_up  # conftest.py takes it out of other tests.
A_RUN = """
import pathlib, signal, types
from faintpraise.cli import main
from faintpraise.runs import batch
from faintpraise.runs import batch_kernel

def run(*_):
    with batch_kernel.BatchKernel({}) as kernel:
        step = types.SimpleNamespace(notebook="in.ipynb")
        kernel.execute(step, pathlib.Path("out.ipynb").resolve())

signal.signal(signal.SIGINT, signal.default_int_handler)
batch.run = run
main(["run"])
"""


def notebook(folder, *sources):
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    spec = {"name": "python3", "display_name": "Python", "language": "python"}
    nbformat.write(
        nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": spec}), folder / "in.ipynb"
    )
    return SimpleNamespace(notebook=folder / "in.ipynb")


@pytest.fixture
def values(tmp_path):
    def run(kernel, *sources):
        """The value of each cell that has one, by the cell's execution count."""
        kernel.execute(notebook(tmp_path, *sources), tmp_path / "out.ipynb")
        outputs = [
            one for cell in nbformat.read(tmp_path / "out.ipynb", 4).cells for one in cell.outputs
        ]
        return {
            one.execution_count: one.data["text/plain"]
            for one in outputs
            if one.output_type == "execute_result"
        }

    return run


def has_ended(pid, seconds=20):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        try:
            process = psutil.Process(pid)
            if process.status() == psutil.STATUS_ZOMBIE and process.num_threads() <= 1:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.05)
    return False


def test_a_notebook_finds_the_kernel_as_the_first_one_did(values):
    state = [
        PID,
        "os.environ['GIVEN'], 'left' in globals(), len(Out)",
        "import matplotlib.pyplot as plt, matplotlib.colors; plt.close(plt.figure())",
        "import gc; gc.get_threshold()[0], str(get_ipython().history_manager.hist_file)",
        "hash(repr(dict(plt.rcParams))), [float(part) for part in matplotlib.colors.to_rgb('k')]",
    ]
    with BatchKernel({"GIVEN": "yes"}) as kernel:
        first = values(kernel, *state, "left = 1; import seaborn; seaborn.set_theme(font_scale=3)")
        assert values(kernel, *state) == first
    assert first[2] == "('yes', False, 1)"
    assert first[4] == "(20000, ':memory:')"
    assert has_ended(int(first[1]))


def test_a_kernel_that_was_warmed_up_is_the_one_used_and_has_the_package(values):
    with BatchKernel({}) as kernel:
        WARM_UP(kernel)
        started = kernel.provisioner.pid
        found = values(kernel, PID, "import sys; 'faintpraise.study' in sys.modules")
    assert found == {1: str(started), 2: "True"}


def test_without_socket_files_as_on_windows_the_kernels_traffic_is_encrypted(values, monkeypatch):
    monkeypatch.setattr("faintpraise.runs.batch_kernel._HAS_SOCKET_FILES", False)
    how = "import ipykernel; about = ipykernel.get_connection_info(unpack=True)"
    how += "; about['transport'], about['ip'], 'curve_secretkey' in about"
    with BatchKernel({}) as kernel:
        first = values(kernel, PID, how)
        assert values(kernel, PID, how) == first
    assert first[2] == "('tcp', '127.0.0.1', True)"


def test_a_kernel_that_dies_is_reported_during_a_notebook_and_replaced_after_one(values):
    with BatchKernel({}) as kernel:
        first = int(values(kernel, PID)[1])
        psutil.Process(first).kill()
        assert has_ended(first)
        assert int(values(kernel, PID)[1]) != first
        with pytest.raises(RunError, match="was stopped"):
            values(kernel, "import os; os._exit(1)")


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.parametrize("signal", [2, 9], ids=["interrupted", "killed"])
def test_a_busy_kernel_does_not_outlive_its_run(tmp_path, signal):
    busy = "import os, time; open('new', 'w').write(str(os.getpid()))"
    busy += "; os.rename('new', 'pid'); time.sleep(600)"
    notebook(tmp_path, busy)
    with subprocess.Popen(
        [sys.executable, "-c", A_RUN], cwd=tmp_path, stderr=subprocess.DEVNULL
    ) as run:
        while run.poll() is None and not (tmp_path / "pid").exists():
            time.sleep(0.05)
        run.send_signal(signal)
    assert has_ended(int((tmp_path / "pid").read_text()))


def test_a_run_on_a_study_leaves_out_the_lessons(tmp_path):
    step = notebook(tmp_path, "'simulated'", "'analysed'")
    tagged = nbformat.read(step.notebook, 4)
    tagged.cells[0].metadata["tags"] = ["lesson"]
    nbformat.write(tagged, step.notebook)
    with BatchKernel({}) as kernel:
        for settings_file, executed in [("study.toml", [False, True]), (None, [True, True])]:
            kernel.execute(step, tmp_path / "out.ipynb", settings_file)
            assert [
                bool(cell.outputs) for cell in nbformat.read(tmp_path / "out.ipynb", 4).cells[-2:]
            ] == executed
