"""Exports that could be misread. Each file in cases/ is invented, to show a kind of fault."""

import shutil
import time
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
import xlwt

from conftest import call, checked, refused
from faintpraise import InputError
from faintpraise.reading import limits
from faintpraise.reading.ratings import points_of
from faintpraise.reading.sample import load_sample
from faintpraise.settings import Settings, load

CASES = Path(__file__).parent / "cases"
OPTIONS = ["--text", "comment", "--rating", "rating", "--group", "gender"]
GRADED = ["Poor", "Fair", "Good", "Very good", "Excellent"]


def read(path, **options):
    """The sample in a file, or in one of the cases."""
    usual = {"data": CASES / path, "text": "comment", "rating": "rating", "group": "gender"}
    return load_sample(Settings().changed(usual | options))


def stop(path, **options):
    with pytest.raises(InputError) as caught:
        read(path, **options)
    return str(caught.value)


def excluded(sample):
    return sample.rows["reason"][sample.rows["reason"] != ""].value_counts().to_dict()


def noted(sample, *parts):
    return any(all(part in note for part in parts) for note in sample.notes)


def table(count=12, **columns):
    """A clean table, with any column replaced by a list that is repeated to fill it."""
    clean = {
        "id": [f"S{i}" for i in range(count)],
        "gender": ["F", "M"],
        "rating": [1, 2, 3],
        "comment": [f"Careful work in week {i}" for i in range(count)],
    }
    return pd.DataFrame(
        {name: list(islice(cycle(cells), count)) for name, cells in (clean | columns).items()}
    )


@pytest.mark.parametrize(
    ("name", "options", "used", "left_out"),
    [
        ("not_observed.csv", {"subject": "student_id"}, 48, {"not_rated": 12}),
        (
            "minus99_comment.csv",
            {"subject": "student_id", "missing": "-99"},
            45,
            {"empty_comment": 15},
        ),
        ("redcap_codes.csv", {"subject": "id"}, 45, {"empty_comment": 15}),
        ("rich_text.csv", {"subject": "student_id"}, 40, {"empty_comment": 20}),
        ("blank_formula.xlsx", {"subject": "id"}, 30, {"empty_comment": 10}),
        ("merged.xlsx", {"subject": "id"}, 60, {}),
        ("ids_na.csv", {"subject": "student_id"}, 45, {"missing_subject": 15}),
        ("months.csv", {"subject": "id"}, 240, {}),
        (
            "years.csv",
            {"subject": "id", "group": "pgy", "where": "year=2024"},
            240,
            {"not_selected": 240},
        ),
        ("stray_quotes.tsv", {"subject": "student_id"}, 60, {}),
        ("qualtrics_status.csv", {"subject": "id"}, 30, {"survey_preview": 10}),
        ("surveymonkey.csv", {"subject": "student_id"}, 60, {}),
        ("strict.xlsx", {"subject": "student_id"}, 60, {}),
        ("label_then_number.csv", {"subject": "student_id"}, 60, {}),
        ("a_star.csv", {"subject": "student_id", "levels": ["C", "B", "A", "A*"]}, 60, {}),
        ("mac_stata.dta", {"subject": "id", "encoding": "mac_roman"}, 40, {}),
    ],
)
def test_rows_used(name, options, used, left_out):
    sample = read(name, **options)
    assert (len(sample.used), excluded(sample), sample.english) == (used, left_out, True)


@pytest.mark.parametrize(
    ("name", "options", "parts"),
    [
        ("reversed.csv", [], ["lower number is better", "--levels 5 4 3 2 1"]),
        ("ratings_as_dates.csv", [], ["holds a date in rows 2, 8", "export again"]),
        ("two_ticks.csv", [], ["two ticked boxes", "--decimal"]),
        ("ids_rounded.csv", ["--subject", "id"], ["rounded the ids in 'id'", "as text"]),
        ("a_star.csv", ["--levels", "C", "B", "A"], ["unknown order"]),
        ("qualtrics.zip", [], ["Unzip"]),
    ],
)
def test_stops(name, options, parts):
    message = refused("check", CASES / name, *OPTIONS, *options)
    assert all(part in message for part in parts), message


# Scales


def test_a_reversed_scale_is_read_with_the_levels_that_the_stop_gives():
    sample = read("reversed.csv", levels=list("54321"))
    assert sample.used["rating"].iloc[[0, -1]].tolist() == [4, 0]
    assert (sample.labels[0], sample.labels[4]) == ("5 - Poor", "1 - Excellent")
    assert [points_of(sample.labels)[typed] for typed in ("5", "poor", "5 - poor", "1")] == [
        0,
        0,
        0,
        4,
    ]
    assert read("reversed.csv", levels=GRADED).used["rating"].equals(sample.used["rating"])


@pytest.mark.parametrize("name", ["not_observed.csv", "label_then_number.csv"])
def test_numbered_labels_are_kept_and_shown(name):
    sample = read(name)
    assert sample.labels == dict(enumerate(GRADED, 1))
    assert sorted(set(sample.used["rating"])) == [1, 2, 3, 4, 5]
    assert (
        "1 = Poor, 2 = Fair, 3 = Good, 4 = Very good, 5 = Excellent"
        in call("check", CASES / name, *OPTIONS)[1]
    )


@pytest.mark.parametrize(
    "cells",
    [
        ["1 = Outstanding", "2", "3 = Unsatisfactory"],
        ["Exceeds expectations (1)", "Meets expectations (2)", "Does not meet expectations (3)"],
        ["1. Strongly agree", "2. Agree", "3. Disagree"],
        ["1 - Always", "2 - Sometimes", "3 - Never"],
        ["1 - Well above average", "2 - Above average", "3 - Average"],
        ["1 - Brilliant", "2 - So-so", "3 - Awful"],
        ["1 (best)", "2", "3"],
        ["1", "2", "3 (worst)"],
        ["1 - Honors", "2 - High pass", "3 - Pass"],
    ],
)
def test_other_reversed_scales_stop(save, cells):
    assert "--levels 3 2 1" in stop(save(table(rating=cells)))


def test_a_title_can_say_that_a_scale_is_reversed(save):
    path = save(table().rename(columns={"rating": "rating (1 = best, 3 = worst)"}))
    assert "--levels 3 2 1" in stop(path)


@pytest.mark.parametrize(
    "cells",
    [
        ["1 - Not satisfactory", "2 - Satisfactory", "3 - More than satisfactory"],
        ["1 - I had to do", "2 - I had to prompt", "3 - I did not need to be there"],
        ["1 - Unable to assess patients alone", "2 - Needs some help", "3 - No concerns"],
        ["1 - Does not know", "2 - Few concerns seen", "3 - No concerns observed"],
        ["1 - Not ready", "2 - Nearly ready", "3 - Ready"],
        ["(1) Novice", "(2) Advanced beginner", "(3) Expert"],
        ["1 star", "2 stars", "3 stars"],
        ["<p>1</p>", "<b>2</b>", '="3"'],
    ],
)
def test_rising_scales_are_read(save, cells):
    assert read(save(table(rating=cells))).rows["rating"].tolist() == [1, 2, 3] * 4


def test_a_scale_of_unknown_direction_gets_a_note(save):
    sample = read(save(table(rating=["1 - Gold", "2 - Silver", "3 - Bronze"])))
    assert noted(sample, "'Bronze' is taken to be better than 'Gold'", "--levels")


def test_levels_given_best_first_get_a_note(save):
    path = save(table(rating=["Weak", "Able", "Superb"]))
    assert noted(read(path, levels=["Superb", "Able", "Weak"]), "from best to worst")
    assert read(path, levels=["Weak", "Able", "Superb"]).notes == []


def test_a_remark_after_a_rating_is_not_shown_as_a_label(save):
    cells = ["1", "2", "3"] * 3 + ["1", "2", "3 - Odile cried"]
    assert read(save(table(rating=cells))).labels == {}
    assert read(save(table(rating=["1", "2"] * 5 + ["1", "3 - Odile cried"]))).labels == {}


@pytest.mark.parametrize(
    "label",
    [
        "N/A (not observed)",
        "Cannot rate",
        "Not applicable / not observed",
        "Unable to assess this item",
        "Not enough information to judge",
        "Did not see",
        "No opportunity to observe",
        "I don't know",
        "Not observed (N/O)",
        "Insufficient data",
    ],
)
@pytest.mark.parametrize("write", [None, pyreadstat.write_dta, pyreadstat.write_sav])
def test_a_numbered_way_of_not_rating_is_no_rating(save, tmp_path, label, write):
    labels = {1: "Weak", 2: "Able", 3: "Superb", 4: label}
    path = save(table(rating=[f"{point} - {text}" for point, text in labels.items()]))
    if write:
        write(table(rating=labels), str(path), variable_value_labels={"rating": labels})
    sample = read(path)
    assert excluded(sample) == {"not_rated": 3}
    assert sample.labels == {1: "Weak", 2: "Able", 3: "Superb"}


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        (["Superb", "Able", "Weak"], "--levels 3 2 1"),
        (["Above average", "Average", "Below average", "Outstanding"], "may not get better"),
        (["Poor", "Good", "Excellent", "Too early to tell"], "--missing"),
        (["Other", "Poor", "Good", "Excellent"], "--missing"),
    ],
)
def test_value_labels_out_of_order_stop(tmp_path, labels, cause):
    coded = dict(enumerate(labels, 1))
    pyreadstat.write_dta(
        table(rating=coded), str(tmp_path / "a.dta"), variable_value_labels={"rating": coded}
    )
    assert cause in stop(tmp_path / "a.dta")


def test_numbers_in_value_labels_come_before_their_codes(tmp_path):
    labels = {"rating": {1: "10", 2: "8", 3: "9"}}
    pyreadstat.write_dta(table(), str(tmp_path / "a.dta"), variable_value_labels=labels)
    assert read(tmp_path / "a.dta").used["rating"].tolist() == [10, 8, 9] * 4


@pytest.mark.parametrize(
    "cell",
    [
        "Jan-02",
        "02. Mrz",
        "3/4/2025",
        "2025-03-04",
        "3 or 4",
        "3-4",
        "2,3,4",
        "3 - Good,4 - Great",
        "2,3",
    ],
)
def test_two_ratings_in_a_cell_stop(save, cell):
    assert "row 5" in stop(save(table(4, rating=["1", "2", "4", cell])))


@pytest.mark.parametrize("cell", ["about 4", "inf", "3..5"])
def test_a_stray_word_among_numbers_may_be_a_typing_error(save, cell):
    assert "mistyped number" in stop(save(table(4, rating=["1", "2", "4", cell])))
    assert "mistyped number" not in stop(save(table(rating=["Tin", "Gold", cell])))


def test_commas_in_ratings(save):
    assert read("two_ticks.csv", decimal=",").used["rating"].iloc[0] == 3.4
    assert excluded(read("two_ticks.csv", missing="3,4")) == {"missing_code": 10}
    assert "unknown order" in stop("two_ticks.csv", decimal=".")
    halves = read(save(table(rating=["3", "4,5", "5"])))
    assert halves.used["rating"].iloc[1] == 4.5
    assert noted(halves, "two ticked boxes")


def test_a_star_is_above_a():
    given = pd.read_csv(CASES / "a_star.csv")["rating"].map({"C": 0, "B": 1, "A": 2, "A*": 3})
    assert (
        read("a_star.csv", levels=["C", "B", "A", "A*"]).used["rating"].tolist() == given.tolist()
    )


def test_continuous_ratings_take_no_longer_than_a_few_times_whole_ones(save):
    def seconds(ratings):
        path, start = save(table(5000, rating=ratings)), time.process_time()
        assert len(read(path).used) == 5000
        return time.process_time() - start

    assert seconds(np.random.default_rng(0).normal(50, 10, 5000)) < 8 * seconds([1, 2, 3])


# Missing and damaged cells


@pytest.mark.parametrize(
    ("cell", "options"),
    [("-99", {"missing": "-99"}), ("-99.0", {"missing": "-99"}), ("NASK", {}), ("#N/A", {})],
)
def test_a_missing_cell_is_missing_in_every_column(save, cell, options):
    cells = table(site=["A", "B"], writer=["W1", "W2"]).astype(str)
    for row, column in enumerate(cells):
        cells.loc[row, column] = cell
    sample = read(save(cells), subject="id", assessor="writer", adjust="site", **options)
    unrated = "missing_code" if options else "not_rated"
    assert sample.rows["reason"].tolist()[:4] == [
        "missing_subject",
        "missing_group",
        unrated,
        "empty_comment",
    ]
    assert (sample.rows["adjust:site"].iloc[4], sample.rows["assessor"].iloc[5]) == (None, "")


def test_a_missing_code_among_a_columns_own_numbers_is_a_value(save):
    path = save(table(id=range(12), gender=[0, 1], rating=[1, 2, 3, 4, 5, 0], liwc=[0, 7.5, 8]))
    sample = read(path, subject="id", missing=["0", "9"], theme_columns="liwc")
    assert excluded(sample) == {"missing_code": 2}
    assert noted(sample, "'gender'", "kept as a value")
    assert excluded(read(save(table(gender=[1, 2, 9])), missing="9")) == {"missing_group": 4}
    assert excluded(read(save(table(gender=[1, 2, 9])), missing="9", recode="gender:9=Other")) == {}


def test_comments_that_excel_destroyed_are_not_empty_ones():
    sample = read("name_error.csv", subject="id")
    assert excluded(sample) == {
        "damaged_comment": (CASES / "name_error.csv").read_text().count("#NAME?")
    }
    assert noted(sample, "'comment'", "Export again")


@pytest.mark.parametrize(
    "error", ["#VALUE!", "#DIV/0!", "#¿NOMBRE?", "#ERROR!", "########", "Err:509"]
)
def test_errors_are_damage_in_any_box_and_in_ratings(save, error):
    sample = read(
        save(table(rating=[1, 2, 3, error], more=[error, "", "#1 resident!", ""])),
        text=["comment", "more"],
    )
    assert excluded(sample) == {"damaged_comment": 3, "damaged_rating": 3}


def test_rich_text_is_read_as_it_is_shown(save):
    cells = [
        '<p><span style="color: red">Well</span> &amp; <b>tru</b>ly</p><p>done</p>',
        "BP <90 and >60",
        "&nbsp;",
    ]
    assert read(save(table(3, comment=cells))).rows["comment"].tolist() == [
        "Well & truly. done",
        cells[1],
        "",
    ]


def test_a_formula_that_was_never_calculated_is_not_a_comment(tmp_path):
    table(4, comment=["=A2", '=A3&" and more"', '=IF(A4="","",A4)', "= to her peers"]).to_excel(
        tmp_path / "a.xlsx", index=False, engine="openpyxl"
    )
    sample = read(tmp_path / "a.xlsx")
    assert sample.used["comment"].tolist() == ["= to her peers"]
    assert excluded(sample) == {"damaged_comment": 3}


def test_merged_cells_reach_all_their_rows_in_every_format(tmp_path):
    assert read("merged.xlsx", subject="id").used.groupby("subject").size().tolist() == [3] * 20
    cells = table(4, id=["a", "a", "b", "b"], gender=["F", "F", "M", "M"])
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    for place, name in enumerate(cells):
        sheet.write(0, place, name)
        step = 2 if place < 2 else 1
        for row in range(0, 4, step):
            sheet.write_merge(row + 1, row + step, place, place, str(cells[name][row]))
    sheet.row(2).hidden = True
    book.save(str(tmp_path / "a.xls"))
    (tmp_path / "a.html").write_text(
        "<table><tr><th>id<th>gender<th>rating<th>comment"
        "<tr><td rowspan=2>a<td rowspan=2>F<td>1<td>One"
        "<tr><td>2<td>Two<tr><td rowspan=2>b<td>M<td rowspan=2>3<td>Three<tr><td>M<td>Four</table>"
    )
    for name in ("a.xls", "a.html"):
        used = read(tmp_path / name, subject="id").used
        assert (used["subject"] + used["group:gender"]).tolist() == ["aF", "aF", "bM", "bM"]
    assert noted(read(tmp_path / "a.xls"), "hides", "row 3")


def test_hidden_rows_are_read_with_a_note(tmp_path):
    book = openpyxl.load_workbook(CASES / "merged.xlsx")
    book.active.row_dimensions[7].hidden = book.active.row_dimensions[9].hidden = True
    book.save(tmp_path / "a.xlsx")
    sample = read(tmp_path / "a.xlsx")
    assert len(sample.used) == 60
    assert noted(sample, "hides", "rows 7, 9")


def test_an_option_can_name_one_spelling_of_unknown():
    sample = read("recode_na.csv", recode="gender:NA=Native American")
    assert sample.used["group:gender"].value_counts().to_dict() == {
        "White": 15,
        "Native American": 15,
    }
    assert noted(read("recode_na.csv"), "'NA' counts as unknown")
    assert (
        read("recode_na.csv", recode="gender:=Undisclosed").used["group:gender"] == "Undisclosed"
    ).sum() == 45
    assert (
        len(
            read(
                "recode_na.csv",
                ignore=["student_id", "assessor_id"],
                group="rating",
                rating="gender",
                levels=["NA", "White"],
                where="gender=NA",
            ).used
        )
        == 15
    )


@pytest.mark.parametrize(
    "options",
    [
        {"recode": "gender:X=Other"},
        {"missing": "-99"},
        {"where": ["gender=F", "Gender=X"]},
        {"sheet": "2024"},
    ],
)
def test_an_option_that_matches_nothing_says_so(save, options):
    assert noted(read(save(table()), **options), f"--{next(iter(options))} matches nothing")
    assert read(save(table())).notes == []


def test_a_worksheet_that_is_not_there_stops():
    assert "no such visible worksheet" in stop("merged.xlsx", sheet="2024")


def test_that_no_row_is_left_is_said_before_what_follows_from_it(save):
    assert "No row can be used (12: left out by --where)" in stop(
        save(table(flag=[0, 1])), code="flag", where="id=X"
    )


# Ids


def test_value_labels_are_the_ids_that_are_joined():
    used = read("encoded_ids.dta", subject="sid", roster=CASES / "encoded_ids_roster.csv").used
    assert used["subject"].nunique() == 40
    assert used["group:gender"].tolist() == [
        "Female" if int(one) % 2 else "Male" for one in used["subject"]
    ]


def test_value_labels_apply_to_comments_but_do_not_join_namesakes(tmp_path):
    labels = {
        "comment": {1: "Careful work", 2: "No comment"},
        "id": {1: "Jo Li", 2: "Jo Li", 3: "Al Wu"},
    }
    cells = table(6, id=[1, 2, 3], gender=["F"], comment=[1, 1, 1, 2, 2, 2])
    pyreadstat.write_sav(cells, str(tmp_path / "a.sav"), variable_value_labels=labels)
    used = read(tmp_path / "a.sav", subject="id").used
    assert (used["comment"].tolist(), used["subject"].nunique()) == (["Careful work"] * 3, 3)


def test_codes_are_joined_where_the_roster_has_them_and_not_their_labels(save, tmp_path):
    labels = {"id": {101: "Jo Li", 102: "Al Wu"}}
    cells = table(2, id=[101, 102]).drop(columns="gender")
    pyreadstat.write_sav(cells, str(tmp_path / "a.sav"), variable_value_labels=labels)
    roster = save({"id": [102, 101], "gender": ["M", "F"]})
    assert read(tmp_path / "a.sav", subject="id", roster=roster).used["group:gender"].tolist() == [
        "F",
        "M",
    ]


@pytest.mark.parametrize(
    "ids", [["2,0241E+11"], ["1E+15"], [f"{i}2345678901234500" for i in range(1, 5)]]
)
@pytest.mark.parametrize("role", ["subject", "assessor"])
def test_rounded_ids_stop(save, ids, role):
    assert "rounded the ids" in stop(save(table(id=ids)), **{role: "id"})


def test_one_address_in_two_letter_cases_is_one_person(save):
    sample = read("ids_case.csv", subject="student_id")
    assert sample.used["subject"].nunique() == 20
    assert noted(sample, "20 ids", "merged")
    roster = save(
        {"student_id": [f"S{i:02}@EXAMPLE.EDU" for i in range(20)], "race": ["a", "b"] * 10}
    )
    assert len(read("ids_case.csv", subject="student_id", group="race", roster=roster).used) == 60


@pytest.mark.parametrize("ids", [["007", "7"], ["001A0006Vm9r", "001A0006Vm9R"]])
def test_ids_that_may_differ_stay_apart_with_a_note(save, ids):
    sample = read(save(table(id=ids)), subject="id")
    assert sample.used["subject"].nunique() == 2
    assert noted(sample, "count as different people")


def test_the_id_na_is_a_person_unless_it_is_a_missing_code(save):
    path = save(table(id=["NA", "JB"]))
    assert excluded(read(path, subject="id")) == {}
    assert noted(read(path, subject="id"), "could mean 'unknown'")
    assert excluded(read(path, subject="id", missing="NA")) == {"missing_subject": 6}


# Which rows count


def repeated(**columns):
    cells = table()
    for name, values in columns.items():
        cells = cells.merge(pd.DataFrame({name: values}), how="cross")
    return cells


@pytest.mark.parametrize(
    ("columns", "used"),
    [
        ({"Block": [1, 2, 3]}, 36),
        ({"Monat": ["Jan", "Feb", "Mar"]}, 36),
        ({"rotation": ["Surgery", "Medicine", "Trauma"]}, 36),
        ({"Competency": ["History", "Plan", "Teamwork"]}, 12),
        ({"Frage": ["Q1", "Q2", "Q3"]}, 12),
        ({"month": ["2024-01", "2024-02"], "item": ["History", "Plan", "Teamwork"]}, 24),
    ],
)
def test_repeated_comments_are_questions_or_occasions(save, columns, used):
    assert len(read(save(repeated(**columns)), subject="id").used) == used


def test_repeated_comments_stop_where_the_column_does_not_say_which(save):
    path = save(repeated(kind=["a", "b", "c"]))
    assert "--duplicates keep" in stop(path, subject="id")
    assert [len(read(path, subject="id", duplicates=how).used) for how in ("keep", "drop")] == [
        36,
        12,
    ]


def test_rows_that_are_not_selected_have_no_say(save):
    wanted = table(year=[2024], writer=["W1"], tutor=["T"])
    others = table(
        48,
        id=["S0", "s1", "2.0E+11"],
        gender=["m", "Female"],
        rating=["2-Jan", "99", "3,4"],
        comment=[
            "#NAME?",
            "a" * 50_001,
            "Sie ist eine sehr gute Studentin und muss noch viel mehr lesen",
        ],
        year=[2025],
        writer=[""],
        tutor=[f"T{i}" for i in range(48)],
    )
    options = {"subject": "id", "assessor": "writer", "assessor_group": "tutor"}
    alone = read(save(wanted), **options)
    filtered = read(save(pd.concat([wanted, others])), where="year=2024", **options)
    pd.testing.assert_frame_equal(alone.used, filtered.used)
    assert (filtered.notes, filtered.english) == ([], True)


def test_a_filter_chooses_among_a_rosters_rows(save):
    roster = pd.concat([table(year=[2024], pgy=[1, 2]), table(year=[2025], pgy=[2, 3])])[
        ["id", "year", "pgy"]
    ]
    options = {"subject": "id", "roster": save(roster, "roster.csv")}
    used = read(save(table()), group="pgy", where="year=2025", **options).used
    assert used["group:pgy"].tolist() == ["2", "3"] * 6
    assert "'pgy' is unknown in every usable row" in stop(save(table()), adjust="pgy", **options)


def test_a_conflict_in_one_column_leaves_the_other(save):
    cells = table(id=["a", "b", "c", "d"], race=["x", "x", "y", "y"])
    cells.loc[0, "race"] = "y"
    sample = read(save(cells), subject="id", group=["gender", "race"])
    assert sample.used["group:gender"].count() == 12
    assert sample.used["subject"][sample.used["group:race"].isna()].tolist() == ["a"] * 3
    assert noted(sample, "more than one group of 'race'")
    assert sample.ids == {"conflicting_group": ["a"]}


@pytest.mark.parametrize("blank", [",,,", ", ,,"])
def test_blank_rows_and_their_cells_count_towards_no_limit(tmp_path, monkeypatch, blank):
    monkeypatch.setattr(limits, "MAX_ROWS", 12)
    monkeypatch.setattr(limits, "MAX_CELLS", 500)
    (tmp_path / "a.csv").write_text(table().to_csv(index=False) + f"{blank}\n" * 200)
    assert len(read(tmp_path / "a.csv").used) == 12


def test_stray_quotes_in_a_comma_separated_file_stop(tmp_path):
    (tmp_path / "a.csv").write_text((CASES / "stray_quotes.tsv").read_text().replace("\t", ","))
    assert "Row 6 has a quotation mark" in stop(tmp_path / "a.csv")


def test_a_comment_of_several_lines_with_commas_is_one_cell(save):
    cells = table(
        comment=[
            "Kind, calm, clear, quick\nRead on sepsis, shock, burns, stroke\nScores: 1, 2, 3, 4",
            "Ok",
        ]
    )
    assert len(read(save(cells)).used) == 12
    assert len(read(save(cells.assign(evidence=3, suggestion=1))).used) == 12


# Survey exports

QUESTIONS = {
    "Q1": "Trainee id",
    "Q2": "Trainee gender",
    "Q3": "Overall rating",
    "Q4": "Your comment",
}


@pytest.mark.parametrize("by_question", [(), ("Q4",), ("Q2", "Q3", "Q4"), tuple(QUESTIONS)])
@pytest.mark.parametrize("way", ["csv", "no import ids", "sav"])
def test_qualtrics_columns_can_be_named_either_way(tmp_path, way, by_question):
    path = CASES / "qualtrics_questions.csv"
    cells = pd.read_csv(path)
    if way == "no import ids":
        cells.drop(index=1).to_csv(path := tmp_path / "a.csv", index=False)
    if way == "sav":
        statuses = {0: "IP Address", 1: "Survey Preview"}
        answers = cells[2:].assign(
            Status=(cells["Status"] == "Survey Preview").astype(int), DistributionChannel=""
        )
        labels = {
            "column_labels": list(cells.iloc[0]),
            "variable_value_labels": {"Status": statuses},
        }
        pyreadstat.write_sav(answers, str(path := tmp_path / "a.sav"), **labels)
    subject, group, rating, text = (
        QUESTIONS[name] if name in by_question else name for name in QUESTIONS
    )
    sample = read(path, subject=subject, group=group, rating=rating, text=text)
    assert (len(sample.used), excluded(sample)) == (48, {"survey_preview": 12})


@pytest.mark.parametrize(
    "status", ["1", "2", "8", "9", "17", "Survey Test", "Spam", "Imported Spam"]
)
def test_only_qualtrics_statuses_exclude_rows(save, status):
    statuses = [status, "0", "4", "Offline"]
    qualtrics = table(Status=statuses, ResponseId=range(12), StartDate=["2024-01-01"])
    assert excluded(read(save(qualtrics))) == {"survey_preview": 3}
    if status != "Survey Test":
        assert (
            excluded(
                read(save(table(Status=statuses, response_id=range(12), start_date=["2024-01-01"])))
            )
            == {}
        )


def test_a_redcap_records_fields_reach_all_its_rows():
    records = (
        pd.read_csv(CASES / "redcap_site.csv", dtype=str)
        .dropna(subset="site")
        .set_index("id")["site"]
    )
    used = read("redcap_site.csv", subject="id", adjust="site").used
    assert (len(used), used["adjust:site"].tolist()) == (60, records[used["subject"]].tolist())
    assert len(read("redcap_site.csv", where="site=A").used) == 3 * (records == "A").sum()


def test_a_blank_on_a_redcap_fields_own_form_stays_blank(save):
    cells = table(
        6,
        id=[1, 1, 1, 2, 2, 2],
        gender=["F"],
        redcap_repeat_instrument=["shift"],
        setting=["ED", "", ""],
    )
    assert read(save(cells), subject="id", adjust="setting").used["adjust:setting"].count() == 2


def test_a_covariate_that_is_never_known_is_refused(save):
    assert "'site' is unknown in every usable row" in stop(
        save(table(site=["", "N/A"])), adjust="site"
    )


@pytest.mark.parametrize(
    ("name", "columns"),
    [
        ("blank_header.csv", "student_name, gender, rating, comment"),
        ("pandas_index.csv", "student_id, assessor_id, gender, rating, comment"),
        ("surveymonkey.csv", "student_id, assessor_id, gender, rating, comment"),
    ],
)
def test_check_lists_the_columns(name, columns):
    status, out, _ = call("check", CASES / name)
    assert (status, out.splitlines()[0]) == (0, f"Columns: {columns}")


def test_a_table_without_a_header_is_not_printed(tmp_path):
    (tmp_path / "a.csv").write_text((CASES / "blank_header.csv").read_text().split("\n", 1)[1])
    assert "No row of column names" in refused("check", tmp_path / "a.csv")


# Options


def test_the_encoding_reaches_stata_files():
    assert read("mac_stata.dta", encoding="mac_roman").used["comment"].iloc[0] == "she’s great 0"
    assert noted(read("mac_stata.dta"), "--encoding")
    assert "not an encoding" in stop("mac_stata.dta", encoding="klingon")


def test_a_file_read_in_its_own_encoding_is_unchanged(tmp_path):
    labels = {"gender": {1: "Féminin", 2: "Masculin"}}
    cells = table(2, gender=[1, 2], comment=["Naïve plan – improving"])
    pyreadstat.write_sav(cells, str(tmp_path / "a.sav"), variable_value_labels=labels)
    first = read(tmp_path / "a.sav", encoding="utf-8").used.iloc[0]
    assert (first["comment"], first["group:gender"]) == ("Naïve plan – improving", "Féminin")


def test_the_encoding_reaches_the_roster(save, tmp_path):
    options = {"subject": "id", "names": "name", "roster": tmp_path / "roster.csv"}
    options["roster"].write_text("id,name\nS0,Łukasz\n", "cp1250")
    assert read(save(table()), encoding="cp1250", **options).roster_names == ["Łukasz"]
    options["roster"].write_text("id,name\nS0,Zoë\n", "utf-8")
    assert "roster.csv: Its accents are garbled" in stop(
        save(table()), encoding="cp1252", **options
    )


def test_a_copied_folder_reads_its_own_export(save, tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    first.mkdir()
    roster = save(table()[["id", "gender"]], "first/roster.csv")
    options = [*OPTIONS, "--subject", "id", "--roster", roster, "--out", first / "run"]
    checked(save(table(), "first/export.csv"), *options, "--write-config", first / "study.toml")
    shutil.copytree(first, second)
    save(table(8), "second/export.csv")
    settings = load(second / "study.toml")
    assert settings.roster == str(second / "roster.csv")
    assert settings.out == str(second / "run")
    assert settings.model == "fast"
    out = call("check", "--config", second / "study.toml")[1]
    assert f"File         {second / 'export.csv'}" in out
    assert "8 read" in out
    assert str(second / "export.csv") in settings.to_toml()


def test_text_that_is_not_english_is_named():
    assert read("german.csv").language == "de"
    assert "studied in German" in call("check", CASES / "german.csv", *OPTIONS)[1]
    assert "studied in German" in call("check", CASES / "german.csv", *OPTIONS, "--json")[2]


def test_short_comments_and_mixed_languages(save):
    spanish = [
        "Muy buen trabajo",
        "Debe leer más",
        "Puntual y amable",
        "Excelente con los pacientes",
    ]
    terse = ["Solid histories", "Reliable on shift", "Plans are incomplete", "Meets expectations"]
    assert read(save(table(40, comment=spanish))).language == "es"
    assert read(save(table(40, comment=terse))).english
    english = "A careful resident who explains every plan to patients"
    mixed = read(save(table(60, comment=[english, english, " y ".join(spanish)])))
    assert mixed.english
    assert noted(mixed, "20 comments (33%)", "not in English")
