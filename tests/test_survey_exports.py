"""What Qualtrics, SurveyMonkey and REDCap write for an unanswered question or a matrix.

All rows are invented.
"""

import shutil

import pytest

from conftest import call, checked, refused
from test_cases import CASES, excluded, noted, read, stop, table

MATRIX = CASES / "surveymonkey_matrix.csv"


@pytest.mark.parametrize(
    "number", ["-99", "-77.0", "'-99", "−9", "999", "4", "4,5", "10/10", "90%", "(3)"]
)
def test_a_comment_that_is_only_a_number_is_empty(save, number):
    sample = read(save(table(comment=["Saw 12 patients", number, "10/10 would work with again"])))
    assert excluded(sample) == {"empty_comment": 4}
    assert noted(sample, "'comment'", "only a number", "4 in all")


def test_a_box_that_few_answer_is_read_and_a_column_of_ratings_stops(save):
    assert excluded(read(save(table(comment=["-99"] * 10 + ["-77", "Careful work"])))) == {
        "empty_comment": 11
    }
    message = stop(save(table(comment=["1", "2", "3", "Careful work"])))
    assert "'comment' holds numbers, not comments, in 9 of its 12 filled cells" in message


def test_qualtrics_code_for_unanswered_is_no_group_and_no_person(save):
    sample = read(
        save(table(id=["S1", "S2", "S3", "-99"], gender=["F", "M", "-99", "F"])), subject="id"
    )
    assert excluded(sample) == {"missing_subject": 3, "missing_group": 3}


def test_every_column_of_a_matrix_is_offered_and_the_overall_rating_guessed():
    columns, _, _, options = call("check", MATRIX)[1].splitlines()[:4]
    rows = [
        f"Overall rating of the student - {row}"
        for row in ("Punctuality", "Communication", "Overall")
    ]
    boxes = ["Comments - Strengths", "Comments - To improve"]
    assert columns.split(", ")[2:] == ["Student ID", "Gender", *rows, *boxes]
    assert f"--text '{boxes[0]}' --text '{boxes[1]}' --rating '{rows[2]}' --group Gender" in options
    means = [level["mean_rating"] for level in checked(MATRIX)["groups"]["Gender"].values()]
    assert means == pytest.approx([1.93, 2.28])


def test_a_matrixs_question_stops_and_its_rows_keep_their_own_names(tmp_path):
    plain = {"group": "Gender", "text": ["Strengths", "To improve"]}
    assert read(MATRIX, rating="Overall", **plain).used["rating"].mean() == pytest.approx(2.105)
    assert "stands above 3 columns" in stop(MATRIX, rating="overall rating of the student", **plain)
    # The question once meant its first column, and must not now mean the row that has its words.
    (tmp_path / "a.csv").write_text(
        MATRIX.read_text().replace("Overall rating of the student", "Overall")
    )
    assert "stands above 3 columns" in stop(tmp_path / "a.csv", rating="Overall", **plain)
    both = [MATRIX, shutil.copy(MATRIX, tmp_path / "b.csv")]
    assert "stands above 2 columns" in refused("check", *both, "--text=Comments", "--group=Gender")


@pytest.mark.parametrize("ids", [True, False])
def test_a_wide_matrix_other_boxes_and_repeated_questions(tmp_path, ids):
    skills = [f"Skill {letter}" for letter in "ABCDEFGHIJKL"]
    upper = ["Gender", "", "Please assess the student", *[""] * 11, "Comments", "Comments"]
    lower = [
        "Response",
        "Other (please specify)",
        *skills,
        "Open-Ended Response",
        "Open-Ended Response",
    ]
    lines = [["Respondent ID", "Collector ID", *upper], ["", "", *lower]]
    for row in range(30):
        boxes = [f"Took careful histories in week {row}", f"Should read more about case {row}"]
        ratings = [str(1 + row % 5)] * 12
        lines.append([str(row), "5", "FM"[row % 2], "" if row else "Unsure", *ratings, *boxes])
    (tmp_path / "a.csv").write_text(
        "\n".join(",".join(line if ids else line[2:]) for line in lines)
    )
    options = call("check", tmp_path / "a.csv")[1].splitlines()[3]
    assert options.startswith("  --text 'Comments - 1' --text 'Comments - 2' --rating")
    assert options.count("--rating 'Please assess the student - Skill") == 12
    assert options.count("--group") == 1
    sample = read(tmp_path / "a.csv", text="Comments - 2", rating="Skill B", group="Gender")
    assert (len(sample.used), sample.used["rating"].mean()) == (30, 3)


@pytest.mark.parametrize(
    "cell",
    [
        "Not applicable (NA)",
        "Masked (MSK)",
        "Temporarily unavailable (NAV)",
        "Invalid (INV)",
        "MSK",
        "NAV",
        "INV",
        "NP",
    ],
)
def test_redcaps_codes_and_labels_are_missing_in_every_column(save, cell):
    cells = table(site=["North", "South"], writer=["W1", "W2"], form_complete=[2]).astype(str)
    for row, column in enumerate(cells):
        cells.loc[row, column] = cell
    sample = read(save(cells), subject="id", assessor="writer", adjust="site")
    assert sample.rows["reason"].tolist()[:4] == [
        "missing_subject",
        "missing_group",
        "not_rated",
        "empty_comment",
    ]
    assert sample.rows["adjust:site"].isna().iloc[4]
    assert sample.rows["assessor"].iloc[5] == ""


def test_a_code_is_a_label_where_it_can_be_one(save):
    def levels(cells, more=None, **options):
        sample = read(save(table(unit=cells, **more or {})), by="unit", **options)
        return sorted(sample.used["by:unit"].dropna().unique()), noted(
            sample, "'MSK'", "counts as unknown"
        )

    redcap = {"record_id": range(12)}
    assert levels(["ICU", "MSK", "QI"]) == (["ICU", "MSK", "QI"], False)
    assert levels(["F", "M", "MSK"]) == (["F", "M"], True)
    assert levels(["ICU", "MSK", "NAV"]) == (["ICU"], True)
    assert levels(["ICU", "MSK", "QI"], redcap) == (["ICU", "QI"], True)
    assert levels(["ICU", "MSK"], redcap, recode="unit:MSK=MSK") == (["ICU", "MSK"], False)
    assert levels(["ICU", "MSK"], redcap, where="unit=MSK") == (["MSK"], False)
    assert levels(["MD", "NP"], redcap) == (["MD", "NP"], False)
    initials = read(save(table(writer=["JT", "NP", "MSK"], **redcap)), assessor="writer")
    assert set(initials.used["assessor"]) == {"JT", "NP", "MSK"}


def test_a_box_that_nobody_answered_is_named_as_the_cause(save):
    cells = table(gender=["F", "F", "M", "M"], comment=["-99"], site=["A", "B"])
    cells["id"] = [f"S{row // 2}" for row in range(12)]
    assert "No row can be used (12: comment empty" in stop(save(cells), subject="id")


def test_redcaps_repeat_instance_is_not_offered_as_a_rating(save):
    assert (
        "'Repeat Instance'"
        not in call("check", save(table(**{"Repeat Instance": [1, 2, 3, 4]})))[1]
    )
