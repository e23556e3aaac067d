"""A surname alone, a username or a name made of everyday words stays out of the report.

All names are invented.
"""

import json
import re

import pytest

from conftest import call, refused
from faintpraise import Dataset, InputError, pipeline, simulate
from faintpraise.analysis import group_summaries
from faintpraise.reading import naming
from faintpraise.reading.personal import withheld_headings
from faintpraise.settings import Settings
from test_cases import OPTIONS, read, stop, table

SURNAMES = ["Okonjo", "Nakagawara", "Thistlewood", "Achterberg"]
LOGINS = ["aokonjo", "knakagawara", "jthistlewood", "lachterberg"]
PLANTED = re.compile("okonjo|nakagawara|thistlewood|achterberg|baker|vexmoor", re.IGNORECASE)
NAMED = {
    "Okonjo rating": "[name] rating",
    "okonjo_rating": "[name]_rating",
    "OkonjoRating": "[name]Rating",
    "Rossi rating": "[name] rating",
    "Seen by Will Baker": "Seen by [name]",
    "Notes on Mark Young": "Notes on [name]",
    "Seen by Young": "Seen by [name]",
    "Cook's score": "[name]'s score",
    "OYELARAN": "[name]",
}
ORDINARY = (
    "OSCE score|posemo|focuspast|emo_anx|Sixltr|studentid|overallrating|Evaluatee|eval_cmnt_strn"
    "|Final mark|Max score|Will you work with them again?|Mini-CEX|Profesionalism|Agentic|Standout"
    "|Grindstone|Likert|Geschlecht|Gesamtbewertung|Verbesserungsvorschläge|Calificación|Commentaire"
    "|Long Term Care|评语"
)


def test_names_are_told_from_other_words():
    assert {heading: naming.without_names(heading) for heading in NAMED} == NAMED
    assert [text for text in ORDINARY.split("|") if naming.names_in(text)] == []


@pytest.mark.parametrize(
    "labels",
    [
        "Site A|Site B",
        "PGY-1|PGY-2",
        "Emergency Medicine|Peds|OB/GYN|ICU|Heme Onc",
        "Hispanic|White|Black or African American|Native Hawaiian",
        "White|Black",
        "Spring|Summer|Winter",
        "Day|Night",
        "Young|Old",
        "Ward A|Ward B",
        "Boston|London|North Carolina",
        "Henry Ford Hospital|St Mary's",
        "Weiblich|Männlich|Divers",
        "Mann|Frau",
        "Hombre|Mujer",
    ],
)
def test_ordinary_labels_need_no_flag(save, labels):
    labels = labels.split("|")
    assert set(read(save(table(unit=labels)), by="unit").used["by:unit"]) == set(labels)
    assert set(read(save(table(gender=labels))).used["group:gender"]) == set(labels)


@pytest.mark.parametrize("flag", ["--by", "--group", "--assessor-group"])
@pytest.mark.parametrize(
    "labels",
    [
        SURNAMES,
        LOGINS,
        ["Young", "Cook", "Hill"],
        ["Wu", "Li"],
        ["jkim", "mlee"],
        ["Site A", "Site B", "Okonjo"],
    ],
)
def test_labels_like_names_stop_until_they_are_called_places(save, flag, labels):
    arguments = ["check", save(table(24, attending=labels)), *OPTIONS, flag, "attending"]
    message = refused(*arguments)
    assert message.endswith("add: --places attending\n")
    assert not any(re.search(rf"\b{label}\b", message) for label in labels)
    status, out, _ = call(*arguments, "--places", "Attending")
    assert (status, labels[-1] in out) == (0, True)


@pytest.mark.parametrize("labels", [SURNAMES, LOGINS, [f"{name}@example.org" for name in "abcd"]])
def test_places_never_excuses_the_studys_own_people(save, labels):
    path = save(table(writer=[f"Ada {name}" for name in SURNAMES], unit=labels))
    options = {"assessor": "writer", "places": "unit"}
    assert "--places" not in stop(path, by="unit", **options)
    assert read(path, where=f"unit={labels[0]}", **options).selection == [
        "unit has chosen values (not shown here)"
    ]


def test_a_level_too_small_to_be_named_stops_nothing_and_is_not_printed(save):
    path = save(table(24, unit=["North", "South"] * 11 + ["Okonjo"] * 2))
    assert (
        "North (11 rows), [name] (2 rows), South (11 rows)"
        in call("check", path, *OPTIONS, "--by", "unit")[1]
    )
    assert "looks like names" in stop(path, group="unit")


def test_a_place_may_share_its_name_with_someone(save):
    path = save(
        table(
            name=["Jo Okonjo", "Al Thistlewood", "Ed Vexmoor"],
            unit=["Thistlewood"] * 6 + ["Okonjo"] * 6,
        )
    )
    assert read(path, by="unit", names="name", places="unit").used["by:unit"].nunique() == 2


@pytest.mark.parametrize("value", ["Baker", "Young"])
def test_a_filter_names_its_value_only_if_it_is_a_place(save, value):
    path = save(table(supervisor=["Baker", "Young", "Cook"]))
    assert read(path, where=f"supervisor={value}").selection == [
        "supervisor has chosen values (not shown here)"
    ]
    assert read(path, where=f"supervisor={value}", places="supervisor").selection == [
        f"supervisor is {value}"
    ]


@pytest.mark.parametrize(
    "value", ["Site A", "PGY-2", "Emergency Medicine", "Hispanic", "ICU", "Spring", "Boston"]
)
def test_a_filter_names_an_ordinary_value(save, value):
    assert read(save(table(unit=[value, "Other"])), where=f"unit={value}").selection == [
        f"unit is {value}"
    ]


def test_the_lab_and_table_one_follow_the_same_rule():
    frame = simulate.scores(rows=400, subjects=80).assign(attending=SURNAMES * 100)
    data = Dataset.from_frame(frame, group="group", subject="subject")
    with pytest.raises(InputError, match="--places attending"):
        data.change(by="attending")
    assert set(data.change(places="attending").change(by="attending").rows["by:attending"]) == set(
        SURNAMES
    )
    assert group_summaries.describe(data.change(adjust="attending")).splits == []
    listed = group_summaries.describe(data.change(adjust="attending", places="attending")).splits
    assert {entry["category"] for entry in listed} == set(SURNAMES)


@pytest.mark.parametrize("role", ["rating", "code", "adjust", "by", "decision", "theme_columns"])
@pytest.mark.parametrize("heading", ["Okonjo rating", "Seen by Will Baker"])
def test_a_heading_with_a_name_stops_and_has_two_remedies(save, role, heading):
    path, shown = save(table(**{heading: [0, 1, 1]})), NAMED[heading]
    message = stop(path, **{role: heading})
    assert f"call the column '{shown}'" in message
    assert not PLANTED.search(message)
    assert (
        len(read(path, **{role: shown}).used)
        == len(read(path, **{role: heading}, places=heading).used)
        == 12
    )


def test_a_stand_in_that_fits_two_headings_stops(save):
    path = save(table(**{"Okonjo rating": [1, 2], "Baker rating": [2, 1]}))
    assert "2 columns are named" in stop(path, rating="[name] rating")


def test_newly_withheld_headings_take_no_stored_number():
    shown = withheld_headings(["Seen by Young", "Notes on Vexmoor"])
    assert shown == {"Notes on Vexmoor": "withheld column 1", "Seen by Young": "withheld column 2"}


def test_a_decision_a_new_label_or_a_measure_named_after_a_person_stops(save):
    path = save(table(choice=["Okonjo", "Other"], site=["A", "B"]))
    assert "The decision '[name]' seems to hold a name" in stop(path, decision="choice=Okonjo")
    assert "looks like names" in stop(path, by="site", recode="site:A=Okonjo")
    sentences = [f"Sentence {letter} here" for letter in "abcdefghij"]
    examples = save(
        {"measure": "Like Okonjo", "sentence": sentences, "present": [0, 1] * 5}, "examples.csv"
    )
    assert "the measure 'Like [name]'" in refused("check", path, *OPTIONS, "--examples", examples)
    assert call("check", path, *OPTIONS, "--examples", examples, "--places", "Like Okonjo")[0] == 0


def test_no_name_is_in_any_file_of_the_report(export, save, bare, tmp_path):
    rows = export[:200].filter(regex="^(student_id|student_gender|comment)$")
    turn = rows.index.to_series()
    labels = ["1 - Needs Vexmoor", "2 - Steady", "3 - As good as Achterberg"]
    more = {"Okonjo rating": turn.map(lambda row: labels[row % 3]), "Seen by Will Baker": turn % 2}
    more |= {
        "supervisor": turn.map(lambda row: "Baker" if row % 9 else "Cook"),
        "attending": SURNAMES * 50,
    }
    themes = save(
        {"theme": ["Thistlewood words", "Effort"], "word": ["patient*", "hard"]}, "themes.csv"
    )
    options = {
        "text": "comment",
        "group": "student_gender",
        "subject": "student_id",
        "rating": "[name] rating",
    }
    options |= {
        "where": "supervisor=Baker",
        "adjust": "attending",
        "dictionary": themes,
        "model": "ngram",
    }
    path = save(rows.assign(**more))
    status, _, err = call(
        "run", path, *(f"--{name}={one}" for name, one in options.items()), "--out", tmp_path / "r"
    )
    assert status == 0, err
    files = [
        file
        for file in (tmp_path / "r/report").rglob("*.*")
        if file.suffix not in (".png", ".docx")
    ]
    text = re.sub(
        "[A-Za-z0-9+/]{200,}", "", " ".join(file.read_text("utf-8", "ignore") for file in files)
    )
    assert not PLANTED.search(text)
    results = json.loads((tmp_path / "r/report/results.json").read_text("utf-8"))
    assert results["dictionary"]["themes"] == ["withheld theme 1", "Effort"]
    assert {entry["theme"] for entry in results["dictionary"]["words"]} == {
        "withheld theme 1",
        "Effort",
    }
    assert "As good as [name] (3)" in text
    vouched = Settings().changed({"dictionary": themes, "places": "Thistlewood words"})
    assert pipeline.inputs.own_dictionary(vouched).themes == ["Thistlewood words", "Effort"]
