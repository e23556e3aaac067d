"""The speed benchmark's own arithmetic."""

import subprocess
import sys
import time
from types import SimpleNamespace

import pytest

timing = pytest.importorskip("timing", reason="needs the resource module", exc_type=ImportError)


def test_processes_that_are_alive_together_are_counted_together(tmp_path, monkeypatch):
    """The child stays until it is looked at. The benchmark's clock moves a second at each look."""
    ready, seen, looks = tmp_path / "ready", tmp_path / "seen", []
    child = f"""
import os, time
held = b'x' * 2**27
while time.process_time() < 0.3: pass
open({str(ready)!r}, 'w')
while not os.path.exists({str(seen)!r}): time.sleep(0.01)
"""
    parent = f"""
import subprocess, sys
held = b'x' * 2**27
subprocess.run([sys.executable, '-c', {child!r}])
"""

    def wait(_seconds):
        if any(looks):
            seen.touch()
        looks.append(ready.exists())
        time.sleep(0.01)

    monkeypatch.setattr(
        timing, "time", SimpleNamespace(sleep=wait, perf_counter=lambda: 100 + len(looks))
    )
    measured = timing.timed([sys.executable, "-c", parent])
    assert 0.25 < measured["peak"] < 0.4
    assert measured["cpu"] >= 0.29  # The grandchild's is counted.
    assert measured["seconds"] == len(looks)


def test_a_run_that_fails_is_not_timed():
    with pytest.raises(subprocess.CalledProcessError):
        timing.timed([sys.executable, "-c", "raise SystemExit(2)"])


def test_each_checkout_runs_its_own_code_in_turn(tmp_path):
    program = (
        "import pathlib, sys; report = pathlib.Path(sys.argv[-1], 'report');"
        "report.mkdir(parents=True);"
        """(report / 'results.json').write_text('{"model": {"r": R}}')"""
    )
    for name in ("0.1", "0.2"):
        package = tmp_path / name / "helpers/faintpraise"
        package.mkdir(parents=True)
        (package / "__init__.py").touch()
        (package / "__main__.py").write_text(program.replace("R", name))
    homes = {name: timing.checkout(str(tmp_path / name), tmp_path) for name in ("0.1", "0.2")}
    runs = timing.in_turn(homes, [], 2, tmp_path)
    assert list(runs["r"]) == list(runs["code"].astype(float)) == [0.1, 0.2, 0.2, 0.1]
    assert timing.table(runs).endswith("| 0.200 |")
