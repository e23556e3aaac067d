"""What the form makes of answers, without a browser. test_start.py uses it in one."""

import os
from dataclasses import fields
from pathlib import Path

import pytest

from conftest import ROOT, call
from faintpraise.errors import command_line
from faintpraise.form import desk
from faintpraise.form.offers import Offer
from faintpraise.form.preview import examine
from faintpraise.form.wording import translated
from faintpraise.reading import formats, workbooks
from faintpraise.settings import GUESSED, OPTIONS, Settings
from form_user import filled_in, giving

CASES = ROOT / "tests/cases"
COLUMNS = {"text": ["comment"], "rating": ["rating"], "group": ["student_gender"]}


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(formats, "_read_xlsx", formats._read_xlsx)  # A form makes it remember.


def test_every_option_has_a_question_that_keeps_its_value(tmp_path):
    chosen = {
        "intersections": False,
        "duplicates": "keep",
        "entities": "all",
        "decimal": ",",
        "date_order": "dmy",
    }
    chosen |= {"genre": "letters", "one_per_person": True}
    for name in (field.name for field in fields(Settings)):
        if OPTIONS[name].kind is int:
            chosen.setdefault(name, 3)
        else:
            chosen.setdefault(name, ["a: b=c", "d"] if OPTIONS[name].many else "e")
    settings = Settings().changed(chosen)
    form = filled_in(lambda form: form.begin(settings))
    assert set(form.questions) == set(chosen)
    assert form.preview.settings == settings


@pytest.mark.parametrize("path", sorted(CASES.iterdir())[::3], ids=lambda path: path.name)
def test_a_file_is_read_as_check_reads_it_and_no_flag_is_shown(path):
    preview = examine({"data": [str(path)]}, GUESSED)
    Path("study.toml").write_text(preview.settings.to_toml(), "utf-8")
    status, said, _ = call("check", "--config", "study.toml", "--json")
    assert bool(preview.facts) == (status == 0)
    assert status or f'"rows_used": {preview.facts["data"]["rows_used"]},' in said
    for message in filter(None, [preview.stop, *preview.notes]):
        assert "--" not in message.text
        assert "`" not in message.text


@pytest.mark.parametrize(
    ("answers", "place"),
    [
        ({"levels": ["1", "2"]}, "levels"),
        ({"seed": ["many"]}, "seed"),
        ({"folds": ["1"]}, "folds"),
        ({"group": []}, "group"),
        ({"subject": ["nobody"]}, "subject"),
        ({"where": ["date>=soon"]}, "where"),
        ({"dictionary": ["absent.dic"]}, "dictionary"),
        ({"out": ["."]}, "out"),
    ],
)
def test_a_stop_lies_beside_the_answer_that_settles_it(export, save, answers, place):
    assert examine({"data": [str(save(export))], **COLUMNS, **answers}).stop.options[0] == place


def test_a_stop_that_a_change_caused_lies_beside_that_change(export, save):
    def choose(form):
        form.questions["group"].rows.children[0].children[0].label = "history"
        form.questions["rating"].rows.children[0].children[0].label = "history"

    form = filled_in(giving(save(export)), choose)
    stopped = [option for option, question in form.questions.items() if question.stop.children]
    assert stopped == ["rating"]


def test_only_whole_proposals_become_buttons():
    offers = {
        "adjust": [Offer("", "it's site"), Offer("", "year")],
        "decimal": [Offer("", "."), Offer("", ",")],
    }
    values = ["it's site", "year", "withheld column 1"]
    covariates = translated(
        "So add: " + command_line(word for one in values for word in ("--adjust", one)), offers
    )
    assert (covariates.text, covariates.remedies) == ("So add: ", [{"adjust": values}])
    assert translated("Give --decimal , or --decimal .", offers).remedies == [
        {"decimal": [","]},
        {"decimal": ["."]},
    ]
    assert translated("As in --levels 5 4 3 (or --levels 3 4 5).", {}).remedies[1] == {
        "levels": ["3", "4", "5"]
    }
    assert not translated("As in --levels 100 99 ... 0.", {}).remedies
    assert translated("--missing matches nothing.", {}).text == "“Missing codes” matches nothing."


def test_bare_numbers_can_be_reversed(export, save):
    table = export.assign(rating=export.index % 5 + 1)
    form = filled_in(
        giving(save(table)), lambda form: form.propose(form.preview.notes[0].remedies[0])
    )
    mean = form.preview.facts["data"]["groups"]["student_gender"]["F"]["mean_rating"]
    used = table[(table["student_gender"] == "F") & (table["comment"] + table["to_improve"] != "")]
    assert mean == pytest.approx(5 - used["rating"].mean(), abs=0.05)
    assert form.preview.settings.levels == ("5", "4", "3", "2", "1")
    assert form.preview.notes[0].remedies == [{"levels": ["1", "2", "3", "4", "5"]}]


def test_a_roster_gives_the_group_and_a_second_export_keeps_the_answers(export, save):
    rows = export.drop(columns=["student_gender", "student_name"])
    listed = ["student_id", "student_gender"]
    form = filled_in(
        giving(save(rows[:200], "2023.csv")),
        giving(save(export[listed].drop_duplicates(), "roster.csv"), "roster"),
        lambda form: form.propose({"adjust": ["site"]}),
        giving(save(rows[200:], "2024.csv")),
    )
    settings = form.preview.settings
    assert settings.group == ("student_gender",)
    assert settings.adjust == ("site",)
    assert len(settings.data) == 2
    assert form.preview.facts["data"]["rows_read"] == 400
    assert Offer("file", "file") in form.questions["by"].offers
    assert filled_in(lambda _: None).preview.settings == settings  # A later visit.


def test_a_level_is_merged_by_picking_it_and_typing_its_new_name(export, save):
    def merge(form):
        menu, name = form.questions["recode"].rows.children[0].children
        menu.label, name.value = "student_gender: F becomes…", "Women"

    form = filled_in(giving(save(export)), merge)
    assert set(form.preview.facts["data"]["groups"]["student_gender"]) == {"Women", "M"}


def test_the_demo_is_ready_to_run():
    form = filled_in(lambda form: form.ways.children[1].click())
    assert form.preview.stop is None
    assert "simulated" in form.summary.value


def test_a_workbook_is_read_once_until_it_is_edited(export, monkeypatch):
    read, reader = [], workbooks.read_xlsx
    monkeypatch.setattr(workbooks, "read_xlsx", lambda path: read.append(path) or reader(path))
    export.to_excel("book.xlsx", index=False)

    def edit(form):
        export[:100].to_excel("book.xlsx", index=False)
        form.propose({"seed": ["1"]})

    form = filled_in(giving("book.xlsx"), lambda form: form.propose({"adjust": ["site"]}), edit)
    assert (len(read), form.preview.facts["data"]["rows_read"]) == (2, 100)


def test_uploads_are_private_and_never_replace_each_other():
    first = Path(desk.keep("../same.csv", memoryview(b"a")))
    second = Path(desk.keep("../same.csv", memoryview(b"b")))
    assert (first.read_bytes(), second.read_bytes()) == (b"a", b"b")
    assert first.is_relative_to(desk.FOLDER.resolve() / "uploads")
    if os.name == "posix":
        assert [path.stat().st_mode & 0o077 for path in (desk.FOLDER, first)] == [0, 0]
