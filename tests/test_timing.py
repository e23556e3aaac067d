"""The speed benchmark's own arithmetic."""

import subprocess
import sys

import pytest

timing = pytest.importorskip("timing", reason="needs the resource module", exc_type=ImportError)


def test_processes_that_are_alive_together_are_counted_together():
    child = "import time; held = b'x' * 2**27; time.sleep(1)\nwhile time.process_time() < 0.5: pass"
    parent = f"import subprocess, sys; held = b'x' * 2**27; subprocess.run([sys.executable, '-c', {child!r}])"
    measured = timing.timed([sys.executable, "-c", parent])
    assert 0.25 < measured["peak"] < 0.4
    assert 0.5 <= measured["cpu"] < measured["seconds"] - 0.8


def test_a_run_that_fails_is_not_timed():
    with pytest.raises(subprocess.CalledProcessError):
        timing.timed([sys.executable, "-c", "raise SystemExit(2)"])


def test_each_checkout_runs_its_own_code_in_turn(tmp_path):
    program = (
        "import pathlib, sys; report = pathlib.Path(sys.argv[-1], 'report'); report.mkdir(parents=True);"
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
