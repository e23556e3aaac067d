"""A person's own age and disability are masked. No English rule touches another language."""

import json

import pandas as pd
import pytest

from conftest import call, judged
from faintpraise import mask, pipeline, simulate
from faintpraise.analysis import leakage, themes, words
from faintpraise.gaps.people import people
from faintpraise.masking import any_language
from faintpraise.settings import Settings

OWN = {
    "Is deaf. Has dyslexia. Uses a wheelchair. Was diagnosed with ADHD. Led well.": "led well.",
    "Led well. She is deaf.": "led well.",
    "Is deaf.": "x.",
    "She is autistic and works hard.": "they x and works hard.",
    "She wears hearing aids, and led well.": "they x, and led well.",
    "He is blind, and he is in a wheelchair.": "they x, and they x.",
    "Despite her disability she excelled.": "despite they x they excelled.",
    "A deaf student, and an older one.": "a x student, and an older one.",
    "A student with a disability.": "a student with a x.",
    "This young man did well.": "this x did well.",
    "A pleasure to work with this young woman.": "a pleasure to work with this x.",
    "An older resident. A 45-year-old intern.": "a x resident. a x intern.",
    "She is very young, he is 60 years old, and I am in my 50s.": "they x, they x, and i x.",
    "Mature for her age.": "mature for they x.",
}
CLINICAL = [
    "Has a blind spot for sepsis.",
    "Cited a double-blind trial.",
    "Did a blind intubation.",
    "Was blind to the risk.",
    "Advice fell on deaf ears.",
    "A tone-deaf remark.",
    "Saw a deaf patient.",
    "Saw a child with autism.",
    "Very old school.",
    "Found the patient's hearing aid.",
    "Fetched a wheelchair.",
    "Filled in disability forms.",
    "Saw an elderly patient.",
    "Reviewed old notes.",
    "The ECG is old.",
    "Good with young children.",
    "Used age-adjusted dosing.",
    "Sats in the 80s.",
    "The patient uses a wheelchair.",
    "The alarm was disabled.",
    "Reviewed the old x-ray.",
    "Saw a 3 year old with fever.",
]


def test_a_persons_own_age_and_disability_are_masked_with_their_verb():
    assert dict(zip(OWN, mask(OWN), strict=True)) == OWN
    assert mask(["She is deaf."], keep=["deaf"]) == ["they is deaf."]


def test_clinical_language_and_patients_stay():
    assert mask(CLINICAL) == [text.lower() for text in CLINICAL]
    assert mask(["Saw a young woman with syncope."]) == ["saw a young x with syncope."]


def test_no_word_tells_who_has_a_disability(save):
    table = simulate.study(2, rows=500, subjects=100, assessors=20)
    has_one = table["student_id"].str[1:].astype(int) % 3 == 0
    said = pd.Series(
        ["Is deaf. ", "Has dyslexia. ", "Uses a wheelchair. ", "Wears hearing aids. "] * 125
    )
    table = table.assign(
        disability=has_one, comment=said.where(has_one, "") + table["comment"].fillna("")
    )
    roles = {"text": "comment", "rating": "rating", "group": "disability", "subject": "student_id"}
    data = pipeline.dataset(Settings().changed(roles | {"data": save(table)}))
    (probe,) = leakage.test(data).to_dict()["leakage"]
    assert probe["auc_before"] > 0.95
    assert probe["auc_after"] < 0.6
    assert probe["words"] == []
    planted = {"is", "has", "uses", "wears", "deaf", "dyslexia", "wheelchair", "hearing", "aids"}
    found = [entry["word"] for entry in words.test(data).to_dict()["audit"]["words"]]
    assert planted.isdisjoint(" ".join(found).split())


@pytest.fixture
def spanish(save):
    """Women are praised in three comments of four, and men in two. One teacher is called Bueno."""
    rows = []
    for person in range(40):
        is_woman = person % 2 == 0
        name = "Ximena Bueno" if person == 0 else f"Ulloa Quintanar{'abcde'[person % 5]}"
        praise = (
            ["Es muy buena maestra", "Buena clase", "Muy Buena"]
            if is_woman
            else ["Es buen maestro", "Muy Bueno"]
        )
        for opening in [*praise, "Llega tarde", "No explica nada"][:4]:
            called = name.split()[0].lower()
            comment = f"{opening}, y {called} deja mucha tarea cada semana para todos los alumnos"
            rows.append([f"P{person}", name, "MF"[is_woman], 1 + len(rows) % 5, comment])
        rows[-1][-1] += ", pero el libro es bueno" * (not is_woman and person < 12)
    table = pd.DataFrame(rows, columns=["id", "name", "gender", "rating", "comment"])
    entries = save(
        {"theme": "elogio", "word": ["buen", "bueno", "buena", "profesora"]}, "themes.csv"
    )
    options = {
        "text": "comment",
        "rating": "rating",
        "group": "gender",
        "subject": "id",
        "names": "name",
        "language": "other",
    }
    return table, options | {"data": save(table), "dictionary": entries}


@pytest.mark.parametrize("entities", ["names", "all"])
def test_a_theme_in_another_language_is_counted_as_it_was_written(spanish, entities):
    table, options = spanish
    data = pipeline.dataset(Settings().changed(options | {"entities": entities}))
    assert list(themes.presence(data)["elogio"]) == list(
        table["comment"].str.contains(r"(?i)\bbuen[oa]?\b")
    )
    assert not data.table["masked"].str.contains("ximena|ulloa").any()
    results = themes.test(data).to_dict() | leakage.test(data).to_dict()
    results |= data.known | {"sample": people(data).row()}
    assert (results["dictionary"]["note"], results["dictionary"]["words"]) == (None, [])
    assert results["leakage"][0]["words"] == []
    methods = " ".join(judged(results).findings["leakage"].methods())
    assert "left as written" in methods
    assert "neutral" not in methods
    assert "buena" not in json.dumps(results, default=str)


def test_sheets_in_another_language_say_that_names_remain(spanish, tmp_path):
    options = spanish[1]
    flags = [f"--{name}={value}" for name, value in options.items() if name != "data"]
    status, out, _ = call("sheets", options["data"], *flags, "--out", tmp_path / "sheets")
    assert status == 0
    assert "Other names, places and gendered words stay" in out
    assert (
        "other names and all gendered words remain"
        in (tmp_path / "sheets/instructions.txt").read_text()
    )


def test_what_is_masked_in_any_language():
    texts = {
        "Sie heißt Dr. Quellhorst, und die Ärztin ist gut.": (
            "sie heißt dr. x, und die ärztin ist gut."
        ),
        "Quellhorst hat Zeit: q@example.org, Praxis am Markt": "x hat zeit: x, x",
        "danke an jessika und Herrn Okonjo, sagt vexmoor": "danke an x und herrn x, sagt x",
    }
    lists = {"roster": ["Okonjo"], "hide": ["Praxis am Markt"]}
    masked = any_language.mask(
        list(texts), ["a", "a", "b"], ["", "", "Jessika"], ["", "", "Vexmoor"], **lists
    )
    assert masked == list(texts.values())
