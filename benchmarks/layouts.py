"""One simulated study, written as the many kinds of export that systems give.

    python benchmarks/layouts.py --evaluations 30000

times `faintpraise check` on a long export, and on a tenth of it. The tests use `study` and
`written` to see that every layout reads as the same study.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from faker import Faker

SKILLS = ["Medical knowledge", "Teamwork", "Judgement", "Procedures", "Teaching", "Reliability"]
SKILLS += ["Handovers", "Notes", "Bedside manner"]
OVERALL = "Overall performance"
BOXES = ["What went well?", "What should change?"]
LABELS = ["Poor", "Fair", "Good", "Very good", "Excellent"]

# Model-written, from the worst performance to the best.
_SAID = [
    "Needed constant prompting and missed important findings",
    "Struggled with the plan and required close supervision",
    "Did the expected work on the team",
    "Managed the patients with little help",
    "Led the team independently and is ready to practise alone",
]
_ADVICE = ["Read more about", "Practise presenting", "Ask for help sooner with", "Keep working on"]
_WHEN = ["this week", "on nights", "in clinic", "on the ward", "at handover", "under pressure"]
_TOPICS = ["chest pain", "sepsis", "fractures", "airway cases", "discharge plans", "rashes"]

_HEADINGS = {
    "person": ["Resident", "Evaluatee:", "Reviewee", "Employee name", "Target", "c1"],
    "writer": ["Evaluator", "Reviewer name", "Completed by", "Assessor:", "c2"],
    "gender": ["Gender", "Sex", "c3"],
    "date": ["Date completed", "Submitted", "c4"],
    "id": ["Evaluation ID", "Form record", "c5"],
    "question": ["Question", "Question text", "Item", "Competency", "c6"],
    "answer": ["Response", "Answer", "c7"],
    "rating": ["Rating", "Score", "c8"],
    "comment": ["Comment", "Feedback", "c9"],
}
_NAME_FORMS = ["{first} {last}", "{last}, {first}", "Dr. {last}, {first}", "Dr {first} {last}"]


def study(seed: int, evaluations: int = 90, skills: int = 3, skipped: float = 0) -> pd.DataFrame:
    """Simulate a study.

    Args:
        seed: Decides everything.
        evaluations: How many rows it has. There is a person for every three, or at most 1,000.
        skills: How many ratings there are besides the overall one.
        skipped: The share of those, and of the second box, that is left blank.

    Returns:
        A row for each evaluation, with its people's first and last names and every answer as text.
    """
    random = np.random.default_rng(seed)
    names = Faker()
    names.seed_instance(seed)
    people = min(evaluations // 3, 1000)
    writers = max(8, people // 5)
    everyone: set[tuple[str, str]] = set()
    while len(everyone) < people + writers:
        first, last = names.first_name(), names.last_name()
        if (last, first) not in everyone:
            everyone.add((first, last))
    first_names, last_names = random.permutation(sorted(everyone)).T

    person = np.arange(evaluations) % people
    writer = people + random.integers(writers, size=evaluations)
    days = pd.Timestamp("2024-01-13") + pd.to_timedelta(np.arange(evaluations) // 7, "D")
    table = pd.DataFrame(
        {
            "id": (5001 + np.arange(evaluations)).astype(str),
            "first": first_names[person],
            "last": last_names[person],
            "gender": np.where(person % 2, "Male", "Female"),
            "writer_first": first_names[writer],
            "writer_last": last_names[writer],
            "date": days.strftime("%m/%d/%Y"),
        }
    )

    level = random.integers(5, size=evaluations)
    for skill in SKILLS[:skills]:
        table[skill] = (1 + level + random.integers(-1, 2, evaluations)).clip(1, 5).astype(str)
    table[OVERALL] = (1 + level).astype(str)

    def any_of(phrases: list[str]) -> pd.Series:
        return pd.Series(random.choice(phrases, evaluations))

    table[BOXES[0]] = pd.Series(np.array(_SAID)[level]) + " " + any_of(_WHEN) + " with "
    table[BOXES[0]] += any_of(_TOPICS) + "."
    table[BOXES[1]] = any_of(_ADVICE) + " " + any_of(_TOPICS) + " " + any_of(_WHEN) + "."
    for question in [*SKILLS[:skills], BOXES[1]]:
        table[question] = table[question].mask(random.random(evaluations) < skipped, "")
    return table


@dataclass
class Layout:
    """How a study is written.

    Attributes:
        shape: "wide", "one answer", "two answers", or "repeated comment".
        order: Of a long file's rows: "evaluation", "question" or "shuffled".
        has_id: Whether there is an evaluation's id.
        has_date: Whether there is its date.
        keeps_blanks: Whether a skipped question has a row.
        in_labels: Whether the ratings are words.
        halves: Whether the person's name is in two columns.
        roster: Whether the gender is in a roster, which writes the names in another form.
    """

    shape: str = "one answer"
    order: str = "evaluation"
    has_id: bool = True
    has_date: bool = True
    keeps_blanks: bool = False
    in_labels: bool = False
    halves: bool = False
    roster: bool = False


def any_layout(random: np.random.Generator) -> Layout:
    """Draw a layout in which every evaluation can be told from the others.

    Args:
        random: The source of chance.

    Returns:
        Without an id or a date, its rows stand evaluation by evaluation.
    """
    shape = random.choice(["wide", "one answer", "two answers", "repeated comment"])
    layout = Layout(shape, "evaluation", *(random.random(6) < 0.5).tolist())
    if layout.has_id or layout.has_date:
        layout.order = random.choice(["evaluation", "question", "shuffled"])
    else:
        layout.keeps_blanks = True
    return layout


def written(
    table: pd.DataFrame, layout: Layout, random: np.random.Generator
) -> tuple[pd.DataFrame, pd.DataFrame | None]:
    """Write a study out, under headings and in forms of name that are drawn at random.

    Args:
        table: What `study` gave.
        layout: How to write it.
        random: The source of chance.

    Returns:
        The export, and its roster if it has one.
    """
    headings = {role: random.choice(choices) for role, choices in _HEADINGS.items()}
    ratings = [name for name in table if name in [*SKILLS, OVERALL]]
    if layout.in_labels:
        table = table.replace({name: dict(zip("12345", LABELS, strict=True)) for name in ratings})

    def named(first: str, last: str) -> list[str]:
        form = random.choice(_NAME_FORMS)
        pairs = zip(table[first], table[last], strict=True)
        return [form.format(first=one, last=other) for one, other in pairs]

    about = table[["id"] * layout.has_id + ["date"] * layout.has_date].copy()
    if layout.halves:
        about[["Last name", "First name"]] = table[["last", "first"]]
    else:
        about["person"] = named("first", "last")
    about["writer"] = named("writer_first", "writer_last")

    roster = None
    if layout.roster:
        roster = pd.DataFrame({"Full name": named("first", "last"), "gender": table["gender"]})
        roster = roster.drop_duplicates().rename(columns=headings)
    else:
        about["gender"] = table["gender"]

    if layout.shape == "wide":
        return about.join(table[ratings + BOXES]).rename(columns=headings), roster
    rows = about.join(_answers(table, ratings, layout), how="inner")
    if layout.order == "evaluation":
        rows = rows.sort_index(kind="stable")
    elif layout.order == "question":
        rows = rows.sort_values("question", kind="stable")
    else:
        rows = rows.sample(frac=1, random_state=random)
    return rows.rename(columns=headings), roster


def _answers(table: pd.DataFrame, ratings: list[str], layout: Layout) -> pd.DataFrame:
    """A row for each question, under its evaluation's number."""
    asked = ratings if layout.shape == "repeated comment" else ratings + BOXES
    rows = table[asked].melt(var_name="question", value_name="answer", ignore_index=False)
    if not layout.keeps_blanks:
        rows = rows[rows["answer"] != ""]

    if layout.shape == "two answers":
        is_box = rows["question"].isin(BOXES)
        answer = rows.pop("answer")
        rows = rows.assign(rating=answer.mask(is_box, ""), comment=answer.where(is_box, ""))
    elif layout.shape == "repeated comment":
        comments = (table[BOXES[0]] + " " + table[BOXES[1]]).str.strip()
        rows = rows.rename(columns={"answer": "rating"}).join(comments.rename("comment"))
    return rows


def _timed(path: Path) -> str:
    """Run `check` in a process of its own."""
    start = time.perf_counter()
    words = [sys.executable, "-m", "faintpraise", "check", str(path), "--json"]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    seconds = time.perf_counter() - start
    busy = usage.ru_utime + usage.ru_stime
    return f"{seconds:.1f} s, {busy:.1f} processor s, {usage.ru_maxrss / 2**20:.2f} GB"


def main() -> None:
    """Time `check` with no column named, on a tenth of the rows and on all. It needs Linux."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--evaluations", type=int, default=30_000)
    most = parser.parse_args().evaluations
    with tempfile.TemporaryDirectory() as folder:
        for evaluations in (90, most // 10, most):
            table = study(0, evaluations, skills=len(SKILLS))
            table[BOXES[0]] += " Case " + table["id"] + "."  # Real comments seldom repeat.
            export, _ = written(table, Layout(has_id=False), np.random.default_rng(0))
            path = Path(folder, "long.csv")
            export.to_csv(path, index=False)
            print(f"{evaluations:,} evaluations in {len(export):,} rows: {_timed(path)}")


if __name__ == "__main__":
    main()
