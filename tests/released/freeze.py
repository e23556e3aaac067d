"""Freeze simulated studies, for later code to be compared with.

PYTHONPATH=helpers:tests python tests/released/freeze.py designs
    designs.tar.xz: five designs, with the results, gaps and first page that today's code gives.
    Do this only for a change that is meant to alter them, and say in its commit what did.

PYTHONPATH=CHECKOUT/helpers:CHECKOUT/tests python tests/released/freeze.py run COMMIT
    COMMIT.tar.xz: a run folder, as the release in CHECKOUT stores it.
"""

import shutil
import sys
import tarfile
import tempfile
import tomllib
from dataclasses import fields
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import tomli_w
from stand_ins import without_models

import conftest as release
from faintpraise import simulate
from faintpraise.display.charts import Chart
from faintpraise.report import word
from faintpraise.settings import Settings
from faintpraise.simulate.comments import ANNOTATORS, LEVELS, SKILLS

HERE = Path(__file__).parent
PEOPLE = {
    "subject": "student_id",
    "assessor": "assessor_id",
    "names": ["student_name"],
    "group": ["student_gender"],
}
BOXES = ["comment", "to_improve"]


class Simulated:
    """A simulated export, with a `guess` at each rating, and the means to plant gaps in it."""

    def __init__(self, seed, rows, subjects, **gaps):
        sizes = {"rows": rows, "subjects": subjects, "assessors": 24}
        self.random, self.table = np.random.default_rng(seed), simulate.study(seed, **sizes, **gaps)
        gaps = {name: gaps[name] for name in ("performance_gap", "writing_penalty")}
        self.table["guess"] = simulate.scores(seed, **sizes, **gaps)["prediction"].round(3)
        self.women = self.table["student_gender"] == "F"
        self.person = self.table["student_id"].str[1:].astype(int)

    def some(self, chance):
        return pd.Series(self.random.random(len(self.table)) < chance)

    def say(self, sentence, chance):
        self.table.loc[self.some(chance), "comment"] += f" {sentence}"

    def scores(self, **gaps):
        """A score for each box and for their join. `gaps` has each measure's gap in each box."""
        scores = {}
        for measure, planted in gaps.items():
            for box, gap in zip(BOXES, planted, strict=True):
                score = (self.random.beta(2, 4, len(self.table)) + gap * self.women).clip(0, 1)
                scores[f"words:{box}:{measure}"] = score.where(self.table[box] != "")
            scores[measure] = pd.concat(
                [scores[f"words:{box}:{measure}"] for box in BOXES], axis=1
            ).max(axis=1)
        return pd.DataFrame(scores).round(2).set_axis(self.table.index + 2).rename_axis("row")

    def columns(self, *more):
        return self.table[
            ["student_id", "student_name", "student_gender", "assessor_id", "comment", *more]
        ]


def two_attributes(home):
    """A roster, intersections, covariates and sheets. Women perform better, and a theme follows."""
    study = Simulated(1, 600, 120, performance_gap=0.45, writing_penalty=0.9, theme_gap=0.5)
    table = study.table
    table["race"] = np.array(["White", "Asian", "White", "Chinese"])[study.person % 4]
    table.loc[study.person <= 2, "race"], table.loc[study.person == 3, "race"] = "Other", "99"
    table["age"] = 22 + study.person % 9
    ability = table["rating"].map(LEVELS.index).groupby(study.person).transform("mean")
    study.say("A brilliant and gifted mind.", ((ability - 1) / 1.5).clip(0, 0.9))
    study.say("Eager to teach the juniors.", 0.05 + 0.6 * (table["assessor_gender"] == "F"))
    study.say("Placed a Foley in the Blue Wing.", 0.1)
    table.loc[study.some(0.03), "rating"] = "99"
    table.drop_duplicates("student_id")[["student_id", "student_name", "race"]].to_csv(
        home / "roster.csv", index=False
    )
    rows = study.columns("assessor_gender", "site", "age", "rating").drop(columns="student_name")
    rows.to_csv(home / "table.csv", index=False)
    items = pd.Series([f"v1-{(row + 2) * 48_271_031 % 99_999_989:08}" for row in table.index])
    for name in ANNOTATORS[:2]:
        sheet = pd.DataFrame({"item": items, "comment": "x", "rating": table[name]})
        sheet[table[name] != ""].to_csv(home / f"{name}.csv", index=False)
    return PEOPLE | {
        "text": ["comment"],
        "rating": "rating",
        "levels": list(LEVELS),
        "missing": ["99"],
        "group": ["student_gender", "race"],
        "reference": ["race=Asian"],
        "recode": ["race:Chinese=Asian"],
        "roster": "roster.csv",
        "assessor_group": "assessor_gender",
        "adjust": ["site", "age"],
        "keep": ["Foley"],
        "mask": ["Blue Wing"],
        "annotations": [f"{name}.csv" for name in ANNOTATORS[:2]],
        "model": "ngram",
        "folds": 3,
        "seed": 7,
    }


def whole_form(home):
    """Several ratings and boxes, measures and codes.

    The penalty is at one site, and one kind of writer is harsh.
    """
    study = Simulated(2, 600, 150, performance_gap=0, writing_penalty=0.1, advice_gap=0.3)
    table = study.table
    skill = table[list(SKILLS)].astype(int).mean(axis=1)
    table["guess"] = (
        (table["guess"] + skill) / 2 + 1 - 0.7 * (study.women & (table["site"] == "Site A"))
    ).round(3)
    table["communication"] = (
        table["communication"].astype(int) - (study.women & study.some(0.7))
    ).clip(1)
    table.loc[study.women & study.some(0.3), "to_improve"] = ""
    study.say("Always cheerful.", 0.03 + 0.35 * study.women)
    table["date"] = table["date"].str.replace("2021", "2022")
    scores = study.scores(
        suggestion=(0, -0.2), criticism=(0, 0), personality=(0.15, 0), agency=(0, 0), doubt=(0.1, 0)
    )
    scores["criticism"] += 0.2 * (table["assessor_gender"] == "M").to_numpy()
    scores["agency"] -= 0.25 * (study.women & (table["date"] >= "2024")).to_numpy()
    scores.clip(0, 1).round(2).to_csv(home / "scores.csv")
    coded = study.some(0.5)
    table["suggestion"] = (
        study.some(scores["suggestion"].to_numpy()).astype(int).astype(str).where(coded, "")
    )
    table["warmth"] = (
        (study.random.normal(3, 1, len(table)) + 0.8 * study.women).round(1).where(coded)
    )
    sentences = [
        f"{start} {end}."
        for start in ("Perhaps", "Surely")
        for end in ("ready", "able", "fit", "safe", "set")
    ]
    examples = pd.DataFrame(
        {"measure": "doubt", "sentence": sentences, "present": [1] * 5 + [0] * 5}
    )
    examples.to_csv(home / "examples.csv", index=False)
    unused = ["rating", "annotator_1"]
    used = [
        "to_improve",
        "assessor_gender",
        "site",
        "date",
        "guess",
        "suggestion",
        "warmth",
        *SKILLS,
    ]
    study.columns(*used, *unused).to_csv(home / "table.csv", index=False)
    return PEOPLE | {
        "text": BOXES,
        "rating": list(SKILLS),
        "main_rating": "mean",
        "predictions": "guess",
        "assessor_group": "assessor_gender",
        "by": ["site", "date:year"],
        "code": ["suggestion", "warmth"],
        "examples": "examples.csv",
        "genre": "clinical",
        "ignore": unused,
    }


def no_rating(home):
    """A workbook, a dictionary and measures. Women get more pasted comments, and later shorter."""
    study = Simulated(3, 500, 125, performance_gap=0, writing_penalty=0, theme_gap=0.3)
    table = study.table
    late = study.women & (table["date"] >= "2023-01-01")
    table.loc[late, "comment"] = table["comment"].str.partition(". ")[0] + "."
    study.say("Quiet and tidy.", 0.05 + 0.3 * study.women)
    pasted = (
        "Attended every shift on time and completed all of the assigned tasks as expected of a "
        "student."
    )
    table.loc[study.some(0.04 + 0.25 * study.women), "comment"] = pasted
    table.loc[study.some(0.03 + 0.15 * study.women), BOXES] = ""
    table["date"] = pd.to_datetime(table["date"]).dt.strftime("%d/%m/%Y")
    study.scores(
        suggestion=(0, -0.2), criticism=(0.15, 0), personality=(0, 0), agency=(0, 0)
    ).to_csv(home / "scores.csv")
    words = {
        "quiet": "Manner",
        "tidy": "Manner",
        "famil*": "Family",
        "parent*": "Family",
        "thorough*": "Care",
    }
    pd.DataFrame({"theme": words.values(), "word": words.keys()}).to_csv(
        home / "themes.csv", index=False
    )
    rows = study.columns("to_improve", "assessor_gender", "site", "date")
    with pd.ExcelWriter(home / "table.xlsx") as workbook:
        rows[:20].to_excel(workbook, sheet_name="Pilot", index=False)
        rows.to_excel(workbook, sheet_name="Main", index=False)
    return PEOPLE | {
        "data": "table.xlsx",
        "sheet": "Main",
        "text": BOXES,
        "assessor_group": "assessor_gender",
        "by": ["date:2023-01-01"],
        "date_order": "dmy",
        "dictionary": "themes.csv",
    }


def confounded(home):
    """A European export. The ward explains the gap in length, and one theme column differs."""
    study = Simulated(4, 700, 175, performance_gap=-0.3, writing_penalty=0.3)
    table = study.table
    surgical = pd.Series(study.random.random(176)[study.person] < 0.85 - 0.7 * study.women)
    table["ward"], table["year"] = (
        np.where(surgical, "Chirurgie", "Pédiatrie"),
        table["date"].str[:4],
    )
    table["track"] = np.where(study.person % 3, "Général", "Recherche")
    study.say(
        "We went over the list in theatre, and then we spoke about each of the cases for the next "
        "day.",
        surgical,
    )
    table["posemo"] = study.some(0.3) * 2.5
    table["social"] = study.some(0.2 + 0.3 * study.women) * 1.5
    table["score"] = table["rating"].map(LEVELS.index) + 0.5
    rows = study.columns("ward", "year", "track", "posemo", "social", "guess", "score", "history")
    rows = pd.concat([rows, rows[:10]])
    rows.to_csv(home / "table.csv", index=False, sep=";", decimal=",", encoding="cp1252")
    return PEOPLE | {
        "text": ["comment"],
        "rating": ["score", "history"],
        "main_rating": "score",
        "group": ["student_gender", "track"],
        "intersections": False,
        "predictions": "guess",
        "model": "ngram",
        "theme_columns": ["posemo", "social"],
        "where": ["year>=2022"],
        "by": ["year"],
        "places": ["ward"],
        "decision": ["score>=2"],
        "duplicates": "drop",
        "encoding": "cp1252",
        "decimal": ",",
    }


def no_ids(home):
    """Nothing but a comment, a rating and a group of three levels, masked as the paper did."""
    study = Simulated(5, 500, 500, performance_gap=0, writing_penalty=0.8, theme_gap=0.3)
    table = study.table
    table["student_gender"] = table["student_gender"].mask(study.person % 6 == 0, "X")
    table[["comment", "rating", "student_gender"]].to_csv(home / "table.csv", index=False)
    return {
        "text": ["comment"],
        "rating": "rating",
        "group": ["student_gender"],
        "entities": "all",
        "model": "ngram",
    }


def run(*arguments):
    status, _, err = release.call("run", *arguments)
    assert status == 0, err


def freeze_designs(top, patch):
    release.numbers_alone(patch)
    # Epochs are for torch's models, whose numbers depend on the processor.
    used = {"out", "epochs"}
    used.add("question")  # tests/test_questions.py compares a long file's run with a wide one's.
    used |= {"roster_key", "roster_sheet", "matches"}  # They change who is matched, and no more.
    used.add("language")  # tests/test_languages.py has a run in German.
    used.add("topics")  # They need an encoder. tests/test_topics.py has a run with them.
    used.add("one_per_person")  # The design without ids has the allowance for them.
    for design in (two_attributes, whole_form, no_rating, confounded, no_ids):
        home = top / design.__name__
        home.mkdir()
        (home / "study.toml").write_text(
            tomli_w.dumps({"data": "table.csv"} | design(home)), "utf-8"
        )
        used |= set(tomllib.loads((home / "study.toml").read_text("utf-8")))
        without_models(patch, home)
        run("--config", home / "study.toml", "--out", home / "run")
        (home / "first_page.txt").write_text(release.page_text(home / "run", first=True), "utf-8")
        shutil.move(home / "run/report/results.json", home)
        shutil.move(home / "run/report/tables/gaps.csv", home)
        shutil.rmtree(home / "run")
    assert used == {option.name for option in fields(Settings)}


def freeze_run(home, patch):
    study = Simulated(6, 200, 50, performance_gap=0, writing_penalty=0.4, advice_gap=0.4)
    study.say("Any questions?", 0.1 + 0.5 * study.women)
    study.columns("to_improve", "assessor_gender", "site", "date", "rating").to_csv(
        home / "simulated.csv", index=False
    )
    options = ["--text", "to_improve", "--by", "site", "--folds", "2", "--epochs", "2"]
    write_docx = word.to_docx
    release.numbers_alone(patch)
    patch.setattr(word, "to_docx", write_docx)
    # Small PNGs.
    patch.setattr(
        Chart, "rendered", lambda chart, kind, **about: RENDERED(chart, kind, 12, **about)
    )
    run(home / "simulated.csv", *release.FULL, *options, "--out", home / "run")
    for large in [
        *home.glob("run/private/models/**/*.npz"),
        *home.glob("run/private/models/*/activations*"),
    ]:
        large.unlink()
    shutil.rmtree(home / "run/private/notebooks")
    for name in ("study.toml", "faintpraise.json"):
        path = home / "run/private" / name
        path.write_text(path.read_text("utf-8").replace(home.as_posix(), "STUDY_HOME"), "utf-8")


def anonymous(member):
    return member.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)


RENDERED = Chart.rendered

if __name__ == "__main__":
    freeze, name = {"designs": freeze_designs, "run": freeze_run}[sys.argv[1]], sys.argv[-1]
    with tempfile.TemporaryDirectory() as scratch, pytest.MonkeyPatch.context() as monkeypatch:
        freeze(Path(scratch).resolve(), monkeypatch)
        with tarfile.open(HERE / f"{name}.tar.xz", "w:xz") as archive:
            archive.add(scratch, ".", filter=anonymous)
