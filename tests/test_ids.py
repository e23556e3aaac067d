"""A column of ids that no option names is used, or stops the run."""

import numpy as np
import pytest

import faintpraise
from conftest import BASIC, call, checked, refused, results_of
from faintpraise import pipeline
from faintpraise.settings import Settings

ROLES = {"text": "comment", "rating": "rating", "group": "student_gender"}


@pytest.fixture
def table(export):
    return export[
        [
            "student_id",
            "student_name",
            "assessor_id",
            "student_gender",
            "site",
            "date",
            "rating",
            "comment",
        ]
    ]


def ids_of(file, **options):
    settings = pipeline.read(Settings().changed(ROLES | {"data": file} | options)).settings
    return " + ".join(settings.subject) or None, " + ".join(settings.assessor) or None


@pytest.mark.parametrize(
    ("person", "writer"),
    [
        ("student_id", "assessor_id"),
        ("Resident", "Evaluator Name"),
        ("EmployeeID", "Completed by"),
        ("sid", "rater"),
    ],
)
def test_ids_are_used_where_heading_and_values_agree(table, save, person, writer):
    file = save(
        table.drop(columns="student_name").rename(
            columns={"student_id": person, "assessor_id": writer}
        )
    )
    assert ids_of(file) == (person, writer)
    assert ids_of(file, subject=person) == (person, writer)
    assert ids_of(file, assessor=writer) == (person, writer)
    assert checked(file, *BASIC) == checked(file, *BASIC, "--subject", person, "--assessor", writer)
    assert f"'{person}' is taken to say who was evaluated" in call("check", file, *BASIC)[1]


def test_names_serve_where_there_is_no_id(table, save):
    assert ids_of(save(table.drop(columns="student_id")), names="student_name")[0] == "student_name"


def test_a_run_gives_what_it_would_with_the_columns_named(table, save, tmp_path, bare):
    file, named = save(table), ["--subject", "student_id", "--assessor", "assessor_id"]
    for folder, options in (("guessed", []), ("named", named)):
        out = tmp_path / folder
        assert call("run", file, *BASIC, *options, "--model", "ngram", "--out", out)[0] == 0
    assert results_of(tmp_path / "guessed")["audit"] == results_of(tmp_path / "named")["audit"]
    reopened = faintpraise.open_run(tmp_path / "guessed").change(where="site=Site A")
    assert (reopened.settings.subject, reopened.columns.assessor) == (("student_id",), "assessor")


def test_a_column_that_behaves_like_ids_under_another_heading_stops(table, save):
    file = save(table.drop(columns="student_name").rename(columns={"student_id": "Q7"}))
    said = refused("check", file, *BASIC)
    assert "give --subject Q7." in said
    assert "give --ignore Q7." in said
    assert ids_of(file, ignore="Q7") == (None, "assessor_id")


def test_a_heading_that_could_be_either_side_stops(table, save):
    reviews = table.drop(columns="student_name").rename(
        columns={"student_id": "teacher", "assessor_id": "student"}
    )
    assert "give --assessor student." in refused("check", save(reviews), *BASIC)
    of_managers = table.drop(columns=["student_name", "assessor_id"]).rename(
        columns={"student_id": "manager"}
    )
    said = refused("check", save(of_managers), *BASIC)
    assert "--subject manager" in said
    assert "--assessor manager" in said


def test_many_blank_ids_stop_since_their_rows_would_be_lost(table, save):
    table = table.drop(columns="student_name")
    assert "--subject student_id" in refused(
        "check", save(table.assign(student_id=table["student_id"][:200])), *BASIC
    )


def test_one_per_person_is_not_believed_against_the_table(table, save):
    assert "--subject student_id" in refused("check", save(table), *BASIC, "--one-per-person")


def test_other_columns_are_not_taken_for_ids(table, save):
    person, random = table["student_id"].factorize()[0], np.random.default_rng(0)
    others = table[["student_gender", "site", "date", "rating", "comment"]].assign(
        response_id=table.index,
        student_year=1 + person % 4,
        age=22 + person % 9,
        exam=random.normal(70, 9, person.max() + 1).round(1)[person],
        evaluator=random.choice(["Faculty", "Nurse", "Resident"], len(table)),
        department=random.integers(30, size=len(table)),
    )
    assert ids_of(save(others)) == (None, None)


def test_the_writers_gender_is_refused_as_a_group(export, save):
    said = refused("check", save(export), "--text", "comment", "--group", "assessor_gender")
    assert "--assessor-group assessor_gender" in said
