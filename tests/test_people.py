"""No name reaches the report through a label, a heading or a note. All names are invented."""

import json
import random
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from conftest import FULL, analysed, call, refused
from faintpraise import Dataset, InputError, pipeline, simulate
from faintpraise.analysis import by, writers
from faintpraise.reading import personal
from faintpraise.reading.candidates import candidates
from faintpraise.settings import Settings

CASES = Path(__file__).parent / "cases"
BASIC = ["--text", "strengths", "--group", "gender", "--subject", "sid"]
GIVEN = [
    "Quillon",
    "Ottoline",
    "Susan",
    "David",
    "Priya",
    "Oluwaseun",
    "Velmira",
    "Siobhán",
    "Jessica",
]
SURNAMES = [
    "Vexmoor",
    "Brackwater",
    "Okonjo",
    "Jones",
    "Tavrenko",
    "Nguyen",
    "Lindqvist",
    "Ormerod",
    "Garcia",
]
FORMS = [
    "{0} {1}",
    "{1}, {0}",
    "Dr. {1}",
    "{0}.{1}@example.org",
    "Team {0} {1}",
    "{0} {1}, MD",
    "{0} {1} (clinic)",
]
PLANTED = re.compile(
    "|".join(re.escape(json.dumps(word)[1:-1]) for word in GIVEN + SURNAMES), re.IGNORECASE
)


@pytest.fixture(scope="module")
def export(export):
    """Only the rows and columns that these tests need, since each unused column is judged."""
    return export[:160].filter(regex="^(student|assessor|comment$|rating$|to_improve$|site$|date$)")


@pytest.mark.parametrize(
    ("file", "flag", "column"),
    [
        ("names_and_rare_code.csv", "--by", "Clinical supervisor"),
        ("names_and_rare_code.csv", "--assessor-group", "lead"),
        ("by_director.csv", "--by", "Course director"),
    ],
)
def test_a_column_of_people_stops_as_labels_and_is_withheld_as_a_filter(file, flag, column):
    name = pd.read_csv(CASES / file)[column][0]
    message = refused("check", CASES / file, *BASIC, flag, column)
    assert f"'{column}'" in message
    assert "looks like names" in message
    shown = call("check", CASES / file, *BASIC, "--where", f"{column}={name}")[1]
    assert f"{column} has chosen values" in shown
    assert name not in shown + message


@pytest.mark.parametrize(
    ("values", "held"),
    [
        ("Rose Hill|Mark Young|Grace Park", "names"),
        ("Jane Doe|Maria Sparrow|Li Na", "names"),
        ("Patel|Jones|Okonjo", "names"),
        ("J. Okonjo|Vexmoor, Q.", "names"),
        ("Boston|London|Texas", ""),
        ("St Mary's|Henry Ford Hospital|North Carolina", ""),
        ("Northgate|Sunnybrook", ""),
        ("White|Black|Brown", ""),
        ("Christian|Muslim", ""),
        ("Male", ""),
        ("Weiblich|Männlich", ""),
        ("Self|Peer|Manager|Direct report", ""),
        ("Associate Professor|Professor Emeritus|Professor II", ""),
        ("Jan-Mar|April-June|May", ""),
        ("USMLE NBME|Heme Onc", ""),
        ("|".join(f"B{700 + number}" for number in range(12)), "ids"),
        ("|".join(map(str, range(2010, 2025))), ""),
    ],
)
def test_the_values_decide(values, held):
    cells = pd.Series(values.split("|") * 10)
    assert personal.held_in(cells, pd.DataFrame({"subject": cells.index})) == held
    assert held or not any(personal.is_private(value) for value in cells)


def test_a_heading_of_abbreviations_or_in_another_language_may_have_a_role(export, save):
    for heading in (
        "eval_cmnt_strn",
        "Nombre del evaluador",
        "Beoordeling van de student",
        "Prof rating",
    ):
        path = save(export.rename(columns={"site": heading}))
        assert f"By           {heading}: Site A" in call("check", path, *FULL, "--by", heading)[1]


def test_a_place_named_after_a_person_passes_once_it_is_recoded(export, save):
    path = save(export.replace({"site": {"Site A": "Henry Ford"}}))
    assert "--recode" in refused("check", path, *FULL, "--by", "site")
    assert "Henry Ford (" in call("check", path, *FULL, "--by=site", "--places=site")[1]
    assert (
        "Henry Ford site ("
        in call("check", path, *FULL, "--by=site", "--recode=site:Henry Ford=Henry Ford site")[1]
    )


def test_a_heading_never_decides_whether_a_column_is_tried(export, save):
    headings = ["Clinic name", "Campus name", "Location ID", "Supervisor"]
    table = export.assign(
        **dict.fromkeys(headings, export["site"]),
        **{"Site name": export["student_name"], "form": 1},
    )
    lines = call("check", save(table), *FULL)[1].splitlines()
    (tried,) = (line for line in lines if line.startswith("  Tried"))
    assert tried.endswith(", ".join(headings))
    assert "Not tried    Site name: it holds names" in lines
    assert "Not tried    form: it is the same for all, or all but a few people" in lines
    assert any(line.startswith("Not tried    to_improve: it holds free text") for line in lines)
    assert "--names student_name --names 'Site name'\n" in call("check", save(table))[1]


def test_a_withheld_heading_is_tried_and_can_be_adjusted_for(export, save):
    path = save(export.rename(columns={"site": "Notes on Quillon Vexmoor"}))
    shown = call("check", path, *FULL)[1]
    assert "N. o. Q. V. may hold a name, and is shown as 'withheld column 1'" in shown
    assert not PLANTED.search(shown)
    shown = call("check", path, *FULL, "--adjust", "withheld column 1")[1]
    assert "Covariate    withheld column 1: 3 categories" in shown
    assert "withheld" not in shown.partition("  Tried")[2].splitlines()[0]

    frame = simulate.scores(rows=200, subjects=40).assign(**{"Seen by Jessica": np.arange(200) % 2})
    data = Dataset.from_frame(frame, group="group", subject="subject")
    assert "withheld column 1" in candidates(data.others, data.publishable["subject"])
    for name in ("withheld column 1", "Seen by Jessica"):
        assert list(data.change(adjust=name).rows[f"adjust:{name}"]) == ["0", "1"] * 100


def test_a_heading_that_ends_like_a_renamed_group_keeps_its_name():
    frame = simulate.scores(rows=200, subjects=40).assign(**{"shift (group)": np.arange(200) % 2})
    data = Dataset.from_frame(frame, group="group", subject="subject")
    changed = data.change(adjust="shift (group)")
    assert list(changed.rows["adjust:shift (group)"]) == ["0", "1"] * 100


def test_a_filter_may_be_longer_than_the_name_of_a_file():
    frame = simulate.scores(rows=200, subjects=40).assign(week=np.arange(200) % 50)
    data = Dataset.from_frame(frame, group="group", subject="subject")
    assert len(data.change(where=[f"week={week}" for week in range(40)]).rows) == 160


def planted(export, seed):
    """A table with names in unused columns and their headings, and options that could show them."""
    draw = random.Random(seed)
    form, case = FORMS[seed % len(FORMS)], draw.choice([str, str, str.upper, str.lower])
    names = [
        case(form.format(*pair))
        for pair in zip(draw.sample(GIVEN, 4), draw.sample(SURNAMES, 4), strict=True)
    ]
    turn, women = export["student_id"].str[1:].astype(int), export["student_gender"] == "F"
    people, stray = draw.choice(["Clinic", "Course director", "lead", "Site name"]), "ward"
    heading = draw.choice(["Notes on {}", "{} rating", "Seen by {} at this site"]).format(names[0])
    columns = {
        people: np.array(names)[turn % 4],
        stray: np.array(["North", "South", "East", names[0]])[turn % 4],
    }
    columns[heading] = (women ^ (turn % 5 == 0)).astype(int)
    options = [{role: column} for role in ("group", "assessor_group", "by") for column in columns]
    options += [
        {role: heading}
        for role in ("adjust", "code", "text", "rating", "predictions", "theme_columns")
    ]
    options += [{"where": f"{heading}=1"}, {"by": people, "recode": f"{people}:{names[0]}=A"}]
    harmless = {
        "where": [f"{people}!={names[1]}", f"{stray}!={names[0]}"],
        "missing": names[2] + "x",
    }
    harmless |= {"adjust": people, "recode": f"{people}:{names[3]}x=A"}
    return export.assign(**columns), options, harmless


@pytest.mark.parametrize("seed", range(len(FORMS)))
@pytest.mark.slow
def test_planted_names_stop_the_run_or_are_not_published(export, save, monkeypatch, seed):
    # No name is in the comments.
    monkeypatch.setattr(pipeline.Cache, "mask", lambda cache, texts, **_: texts)
    table, options, harmless = planted(
        export.assign(comment=[f"Saw {row} cases." for row in export.index]), seed
    )
    roles = {
        "text": "comment",
        "rating": "rating",
        "group": "student_gender",
        "subject": "student_id",
    }
    settings = Settings().changed(
        roles | {"data": save(table), "assessor_group": "assessor_gender", "by": "site"}
    )
    for changes in options:
        with pytest.raises(InputError, match="name") as stop:
            pipeline.read(settings.changed(changes))
        assert not PLANTED.search(json.dumps(str(stop.value))), changes
    data = pipeline.dataset(settings.changed(harmless | {"rating": None} if seed % 2 else harmless))
    results = analysed(
        data.scored(data.commented["rating"] + np.sin(data.commented.index)), by, writers
    )
    assert "withheld column 1" in results["audit"]["candidates"]
    assert not PLANTED.search(json.dumps(results))


def test_planted_names_reach_no_file_of_the_report(export, save, bare, tmp_path):
    table, _, harmless = planted(export, 0)
    flags = [
        f"--{name}={one}" for name, values in harmless.items() for one in np.atleast_1d(values)
    ]
    flags += ["--model", "ngram", "--out", tmp_path / "run"]
    assert call("run", save(table), *FULL, *flags)[0] == 0
    files = [
        path
        for path in (tmp_path / "run/report").rglob("*.*")
        if path.suffix not in (".png", ".docx")
    ]
    text = re.sub(
        "[A-Za-z0-9+/]{200,}", "", " ".join(path.read_text("utf-8", "ignore") for path in files)
    )
    assert "withheld column 1" in text
    assert not PLANTED.search(text)
