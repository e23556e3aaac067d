"""Exports in the layouts of real systems give the clean file's result, with no column named.

The files are invented, from vendors' manuals. None is a real export.
"""

import pytest

from conftest import call, checked
from test_cases import CASES

EXPORTS = CASES / "exports"


def facts(name, roster=None, *options):
    """Evaluations, people, writers, words, and each group's rows and mean rating."""
    options = [*options, *(["--roster", EXPORTS / roster] if roster else [])]
    data = checked(EXPORTS / name, *options)
    said = call("check", EXPORTS / name, *options)[1]
    writers = said.partition("Assessors")[2].split()[0]
    (groups,) = data["groups"].values()
    means = [one["mean_rating"] and round(one["mean_rating"], 2) for one in groups.values()]
    sizes = [(one["rows"], one["subjects"]) for one in groups.values()]
    return data["rows_read"], sizes, writers, round(data["mean_words"], 1), means


def clean(writers="8", means=(3.58, 3.53)):
    return 72, [(36, 12), (36, 12)], writers, 23.4, list(means)


@pytest.mark.parametrize(
    ("name", "roster", "expected"),
    [
        ("clean.csv", None, clean()),
        ("blank_below.xlsx", None, clean()),
        ("elentra_target.csv", None, clean()),
        ("hotcrp.csv", "hotcrp_roster.csv", clean()),
        ("instructor.csv", None, clean(writers="72")),
        ("long_item_comments_twin.csv", None, clean(means=(3.52, 3.56))),
        ("long_item_comments.csv", None, clean(means=(3.52, 3.56))),
        ("long_mixed_rows.csv", None, clean()),
        ("long_one_answer.csv", None, clean()),
        ("long_one_answer_labels.csv", None, clean(means=(2.58, 2.53))),  # Labels count from 0.
        ("long_separate_rows.csv", None, clean()),
        ("medhub.csv", "medhub_roster.csv", clean(writers="no", means=(None, None))),
        ("names_export.csv", "names_roster.csv", clean()),
        ("names_export.csv", "names_roster_other_title.csv", clean()),
        ("names_export.csv", "names_roster_split.csv", clean()),
        ("names_plain_export.csv", "names_roster_near.csv", clean()),
        ("oasis.csv", None, clean()),
        ("reviewee.csv", None, clean()),
        ("split_names.csv", None, clean()),
    ],
)
def test_an_export_gives_the_clean_files_result(name, roster, expected):
    assert facts(name, roster) == expected


def test_a_sheet_for_each_year_is_asked_about_and_can_be_stacked():
    status, _, said = call("check", EXPORTS / "sheet_per_year.xlsx")
    assert status == 2
    assert "together, give --sheet 2022 --sheet 2023 --sheet 2024." in said
    years = ["--sheet", "2022", "--sheet", "2023", "--sheet", "2024"]
    assert facts("sheet_per_year.xlsx", None, *years) == clean()


def test_two_sheets_are_joined_and_the_self_assessment_is_no_comment():
    assert facts("two_sheets.xlsx") == (24, [(12, 12), (12, 12)], "6", 23.7, [3.83, 3.42])


@pytest.mark.parametrize(
    ("name", "roster", "cause"),
    [
        ("question_blocks.csv", "question_blocks_roster.csv", "several tables, one under another"),
        ("catme.csv", None, "several tables, one under another"),
        ("xml2003.xls", None, "Excel 2003's XML format"),
        ("elentra_epa.csv", None, "holds remarks or free text"),
        ("easychair.csv", "easychair_roster.csv", "'scores' holds several ratings in one cell"),
    ],
)
def test_a_layout_that_is_not_read_is_named_truly(name, roster, cause):
    status, _, said = call(
        "check", EXPORTS / name, *(["--roster", EXPORTS / roster] if roster else [])
    )
    assert status == 2
    assert cause in said


@pytest.mark.parametrize(
    ("name", "options", "means"),
    [
        (
            "long_item_comments.csv",
            ["--text", "Comment", "--text", "Overall Comments", "--rating", "Response"],
            (3.52, 3.56),
        ),
        (
            "long_one_answer.csv",
            ["--text", "Response", "--rating", "Overall performance"],
            (3.58, 3.53),
        ),
        ("long_one_answer.csv", ["--text", "Response", "--rating", "Response"], (3.53, 3.56)),
        ("long_separate_rows.csv", ["--text", "Comment", "--rating", "Rating"], (3.53, 3.56)),
    ],
)
def test_a_whole_column_of_answers_can_be_named(name, options, means):
    assert facts(name, None, *options, "--group", "Gender") == clean(means=means)
