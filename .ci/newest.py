"""Check what a user of pip gets today: the wheel, outside the checkout, with its newest versions.

python .ci/newest.py            the quick tests, and a whole default run with excluded rows
python .ci/newest.py --renew    all the tests and that run; if they pass, rewrite constraints.txt
"""

import argparse
import csv
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
HEADING = (
    "# The versions that passed the whole suite together. "
    "`python .ci/newest.py --renew` writes this file.\n"
    "# They are ceilings, so that pip can take an earlier release on a system "
    "for which this one has no wheel.\n"
)
# Each build of torch chooses its own GPU libraries, and pip comes with the environment.
UNPINNED = re.compile(r"faintpraise|pip|triton|nvidia-.*|cuda-.*")

SIMULATE = """
from faintpraise import simulate
simulate.study(rows=800, subjects=200, assessors=60).to_csv("simulated.csv", index=False)
"""
COLUMNS = {
    "--text": "comment",
    "--rating": "rating",
    "--group": "student_gender",
    "--subject": "student_id",
    "--assessor": "assessor_id",
    "--names": "student_name",
}


def main() -> None:
    """Install the wheel in a scratch folder, and run the checks there."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--renew", action="store_true")
    renew = parser.parse_args().renew
    os.environ.pop("PYTHONPATH", None)  # It could put the checkout ahead of the wheel.

    with tempfile.TemporaryDirectory(prefix="faintpraise-newest-") as scratch:
        python = install_wheel(Path(scratch))
        versions = installed(python)
        announce(f"Installed pandas {versions['pandas']} and torch {versions['torch']}")
        run_a_study(python, Path(scratch))
        if renew:
            renew_constraints(python, versions)
        else:
            run_tests(python, "--quick")


def install_wheel(scratch: Path) -> Path:
    """Build the wheel, and install it in a new environment. Returns that environment's Python."""
    announce("Installing the wheel with the newest versions that it allows")
    run(sys.executable, "-m", "venv", scratch / "venv")
    python = scratch / "venv" / "bin" / "python"
    run(python, "-m", "pip", "install", "--quiet", "--upgrade", "pip")
    run(python, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", scratch, ROOT)
    (wheel,) = scratch.glob("*.whl")
    run(python, "-m", "pip", "install", "--quiet", "--no-compile", f"{wheel}[test]")
    return python


def installed(python: Path) -> dict[str, str]:
    """The version of each package in that Python's environment."""
    listing = subprocess.check_output([python, "-m", "pip", "list", "--format", "json"])
    return {package["name"]: package["version"] for package in json.loads(listing)}


def run_a_study(python: Path, scratch: Path) -> None:
    """Run the installed command's default model, and check its count of the excluded rows."""
    announce("Running a simulated study with blank genders, ids and ratings")
    run(python, "-c", SIMULATE, folder=scratch)
    expected = blank_some_cells(scratch / "simulated.csv")

    command = [str(python.with_name("faintpraise")), "run", "simulated.csv", "--genre", "clinical"]
    for option, column in COLUMNS.items():
        command += [option, column]
    run(*command, "--out", "run", folder=scratch)

    results = json.loads((scratch / "run/report/results.json").read_text("utf-8"))
    excluded = results["data"]["excluded"]
    for reason, count in expected.items():
        if excluded.get(reason) != count:
            sys.exit(f"The report should exclude {count} rows as {reason}, but it has {excluded}.")
    if results["audit"]["comparisons"][0]["answer"]["verdict"] == "undetermined":
        sys.exit("The default model learned too little to compare the groups.")


def blank_some_cells(path: Path) -> dict[str, int]:
    """Blank a cell in every row of thirty students. Returns the rows to exclude, by reason.

    Whole students are taken, since a blank gender is otherwise filled in from their other rows.
    """
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    students = sorted({row["student_id"] for row in rows})
    blanks = [
        ("missing_group", "student_gender", students[:10]),
        ("missing_subject", "student_id", students[10:20]),
        ("missing_rating", "rating", students[20:30]),
    ]
    expected = {}
    for reason, column, chosen in blanks:
        theirs = [row for row in rows if row["student_id"] in chosen]
        for row in theirs:
            row[column] = ""
        expected[reason] = len(theirs)

    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return expected


def run_tests(python: Path, *options: str) -> None:
    """run_all.py stays in an environment that has the package, so it tests the installed copy."""
    announce("Testing the installed wheel")
    run(python, "run_all.py", "test", *options)


def renew_constraints(python: Path, versions: dict[str, str]) -> None:
    """The tests check the new file, so it is in place. The old one comes back unless they pass."""
    constraints = ROOT / "constraints.txt"
    before = constraints.read_bytes()
    constraints.write_text(HEADING + "\n".join(ceilings(versions)) + "\n")
    try:
        run_tests(python)
    except BaseException:
        constraints.write_bytes(before)
        raise
    announce("Renewed constraints.txt")


def ceilings(versions: dict[str, str]) -> list[str]:
    """The lines of constraints.txt. 2.13.0+cpu gives `torch<=2.13.0`, which any build meets."""
    lines = {}
    for spelling, version in versions.items():
        name = re.sub(r"[-_.]+", "-", spelling).lower()
        if not UNPINNED.fullmatch(name):
            lines[name] = f"{name}<={version.partition('+')[0]}"
    return [lines[name] for name in sorted(lines)]


def run(*command: str | Path, folder: Path = ROOT) -> None:
    """Run a command, and exit if it fails."""
    if subprocess.call(command, cwd=folder) != 0:
        sys.exit(f"This failed: {' '.join(map(str, command))}")


def announce(step: str) -> None:
    """Print a heading between the commands' output."""
    print(f"\n== {step}", flush=True)


if __name__ == "__main__":
    main()
