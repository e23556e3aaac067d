"""Time whole runs of this checkout, or of another beside it. speed.py is the command."""

import json
import os
import resource
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import pandas as pd
import psutil

ROOT = Path(__file__).resolve().parents[1]
_SECONDS_BETWEEN_LOOKS = 0.1


def timed(
    command: Sequence[str | Path], environment: dict[str, str] | None = None
) -> dict[str, float]:
    """A command's seconds, its CPU seconds, and the most GB that its processes held together."""
    started = time.perf_counter()
    cpu_before = _cpu_of_children()
    peak = 0
    with subprocess.Popen(
        command, stdout=sys.stderr, env=os.environ | (environment or {})
    ) as process:
        while process.poll() is None:
            peak = max(peak, _memory(process.pid))
            time.sleep(_SECONDS_BETWEEN_LOOKS)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return {
        "seconds": time.perf_counter() - started,
        "cpu": _cpu_of_children() - cpu_before,
        "peak": peak / 2**30,
    }


def _cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _memory(pid: int) -> int:
    """Resident bytes. A library that two processes share counts twice."""
    with suppress(psutil.Error):  # One has just ended.
        parent = psutil.Process(pid)
        return sum(one.memory_info().rss for one in [parent, *parent.children(recursive=True)])
    return 0


def checkout(name: str, scratch: Path) -> Path:
    """A checkout's folder, or else this repository's commit of that name, unpacked in `scratch`."""
    if Path(name, "helpers", "faintpraise").is_dir():
        return Path(name).resolve()
    archive = scratch / "checkout.zip"
    if subprocess.call(
        ["git", "archive", f"--output={archive}", name, "helpers", "notebooks"], cwd=ROOT
    ):
        sys.exit(f"'{name}' is neither a checkout of faintpraise nor one of its commits.")
    shutil.unpack_archive(archive, scratch / "checkout")
    return scratch / "checkout"


def run(home: Path, study: list[str], out: Path) -> dict[str, float]:
    """`faintpraise run` with the code and notebooks in `home`, and this interpreter's libraries."""
    command = [sys.executable, "-m", "faintpraise", "run", *study, "--out", str(out)]
    measured = timed(command, {"PYTHONPATH": str(home / "helpers")})
    results = json.loads((out / "report" / "results.json").read_text("utf-8"))
    return measured | {"r": results["model"]["r"]}


def in_turn(homes: dict[str, Path], study: list[str], repeats: int, scratch: Path) -> pd.DataFrame:
    """A row for each fresh run. Each round reverses the order, so that a drift favours neither."""
    rows = []
    order = list(homes)
    for _ in range(repeats):
        for name in order:
            rows.append({"code": name, **run(homes[name], study, scratch / "run")})
            shutil.rmtree(scratch / "run")
        order.reverse()
    return pd.DataFrame(rows)


def table(runs: pd.DataFrame) -> str:
    """Each checkout's median times, highest peak and lowest r, as Markdown."""
    lines = ["| Code | Seconds | Each run | CPU seconds | Peak GB | r |", "|---" * 6 + "|"]
    for name, own in runs.groupby("code", sort=False):
        each = ", ".join(f"{seconds:.0f}" for seconds in own["seconds"])
        lines.append(
            f"| {name} | {own['seconds'].median():.0f} | {each} | {own['cpu'].median():.0f} "
            f"| {own['peak'].max():.1f} | {own['r'].astype(float).min():.3f} |"
        )
    return "\n".join(lines)
