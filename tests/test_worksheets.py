"""Worksheets are stacked or joined, and a name written once applies to the rows below it."""

import numpy as np
import pandas as pd
import pytest

from conftest import BASIC, call, checked, refused
from faintpraise.reading.sample import load_sample
from faintpraise.settings import Settings

NAMED = [*BASIC, "--subject", "student_id"]


@pytest.fixture
def table(export):
    return export[["student_id", "student_gender", "assessor_id", "rating", "comment"]]


@pytest.fixture
def book(tmp_path):
    def write(**sheets):
        with pd.ExcelWriter(tmp_path / "book.xlsx") as writer:
            for name, rows in sheets.items():
                rows.to_excel(writer, sheet_name=name, index=False)
        return tmp_path / "book.xlsx"

    return write


def sheets(*names):
    return [word for name in names for word in ("--sheet", name)]


def test_stacked_sheets_keep_their_names_and_their_own_row_numbers(table, book, save):
    later = table[200:].rename(columns=str.upper).iloc[:, ::-1].assign(extra=1)
    path = book(Spring=table[:200], Autumn=later)
    both = [*NAMED, *sheets("Spring", "Autumn")]
    assert checked(path, *both) == checked(save(table), *NAMED)
    assert "Autumn (200 rows), Spring (200 rows)" in call("check", path, *both, "--by", "sheet")[1]

    later.iloc[3, 1] = "2024-01-02"
    assert "row 5 of worksheet 2" in refused("check", book(Spring=table[:200], Autumn=later), *both)


def test_a_row_that_two_sheets_have_counts_once(table, book):
    data = checked(book(a=table[:250], b=table[200:]), *NAMED, *sheets("a", "b"))
    assert (data["rows_used"], data["excluded"]) == (400, {"duplicate": 50})


def test_years_with_a_row_for_each_person_are_stacked_and_never_joined(table, book):
    first = table.drop_duplicates("student_id").assign(site="A")
    last = table[table["student_id"].duplicated()].drop_duplicates("student_id").assign(ward="B")
    data = checked(book(a=first, b=last), *NAMED, *sheets("a", "b"))
    assert data["rows_read"] == len(first) + len(last)


@pytest.mark.parametrize("chosen", [(), ("People", "Comments"), ("Comments", "People")])
def test_a_sheet_about_the_people_is_joined(table, book, save, chosen):
    people = table.drop_duplicates("student_id")[["student_id", "student_gender", "rating"]]
    comments = table.drop(columns=["student_gender", "rating"])
    path = book(People=people[::-1], Comments=comments)
    expected = checked(save(comments.merge(people)), *NAMED)
    assert checked(path, *NAMED, *sheets(*chosen)) == expected
    assert checked(path, *sheets(*chosen)) == expected


def test_ratings_and_comments_on_two_sheets_are_joined_by_the_evaluation(table, book, save):
    rows = table.reset_index(names="form")
    path = book(Scores=rows.drop(columns="comment"), Text=rows.drop(columns="rating")[::-1])
    assert checked(path, *NAMED) == checked(save(table), *NAMED)


def test_a_sheet_that_was_not_read_is_mentioned_without_its_name(table, book):
    path = book(Okonjo=pd.DataFrame({"key": ["a", "b"], "meaning": ["c", "d"]}), Data=table)
    said = call("check", path, *NAMED)[1]
    assert "read from worksheet 2, and none from 1" in said
    assert "Okonjo" not in said
    assert "cannot be put together" in refused("check", path, *NAMED, *sheets("1", "2"))


def test_sheets_that_are_called_after_people_are_all_given_by_number(table, book):
    path = book(**{"Alma Arkwell": table[:200], "Gallo": table[200:]})
    said = refused("check", path, *NAMED)
    assert "--sheet 1 --sheet 2" in said
    assert "Gallo" not in said


def test_one_exports_name_replaces_nothing_in_a_message(table, save):
    said = refused("check", save(table), *NAMED, "--adjust", "File 1")
    assert "table.csv: It has no column 'File 1'" in said


# A name above blank cells


def subjects(path):
    roles = {"text": "comment", "group": "student_gender", "subject": "student_id"}
    return load_sample(Settings().changed(roles | {"data": path})).rows


def test_a_blank_gender_beside_a_name_is_not_taken_from_the_person_above(table, save):
    rows = table.sort_values("student_id").copy()
    expected = list(rows["student_id"])
    rows.loc[rows["student_id"] == "S0005", "student_gender"] = ""
    rows.loc[rows["student_id"].duplicated(), ["student_id", "student_gender"]] = ""
    read = subjects(save(rows))
    assert list(read["subject"]) == expected
    assert set(read["subject"][read["reason"] == "missing_group"]) == {"S0005"}


@pytest.mark.parametrize("rows_each", ["several", "one"])
def test_ids_that_are_merely_missing_stay_missing(table, save, rows_each):
    rows = table.copy()
    if rows_each == "one":
        rows["student_id"] = [f"S{number}" for number in rows.index]
    is_blank = (np.random.default_rng(0).random(len(rows)) < 0.7) & (rows.index > 0)
    rows.loc[is_blank, "student_id"] = ""
    assert list(subjects(save(rows))["reason"] == "missing_subject") == list(is_blank)


def test_a_name_that_few_writers_give_is_not_taken_for_the_others(table, save):
    roster = save(table[["student_id", "student_gender"]].drop_duplicates(), "roster.csv")
    signed = [f"W{number}" if number % 3 == 0 else "" for number in range(len(table))]
    rows = table[["student_id", "comment"]].copy()
    rows.insert(0, "Name", signed)
    roles = {"text": "comment", "group": "student_gender", "subject": "student_id"}
    given = {"data": save(rows), "roster": roster, "assessor": "Name"}
    writers = load_sample(Settings().changed(roles | given)).rows["assessor"]
    assert list(writers.isin(set(signed) - {""})) == [bool(name) for name in signed]


# Options


@pytest.mark.parametrize("option", ["--assessor-group", "--roster", "--model", "--config", "--out"])
def test_a_second_value_never_replaces_the_first_unsaid(table, save, option):
    said = refused("check", save(table), *NAMED, option, "a", option, "b")
    assert f"{option} is given twice" in said


def test_a_level_that_is_given_two_ways_is_noted(table, save):
    twice = ["--reference", "F", "--reference", "X"]
    twice += ["--recode", "student_gender:M=Y", "--recode", "student_gender:M=X"]
    said = call("check", save(table), *NAMED, *twice)[1]
    assert said.count("The last one counts") == 2
