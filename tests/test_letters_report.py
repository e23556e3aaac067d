"""A report on letters speaks of letters, and its examples are short enough to read."""

import re

import pytest

from conftest import analysed, judged
from faintpraise import Dataset, simulate
from faintpraise.display.blocks import Table
from faintpraise.display.letters import as_letters
from faintpraise.measures import VALIDITY
from faintpraise.measures.sentences import plain
from faintpraise.report.excerpts import excerpts
from faintpraise.report.first_page import first_page

DECLINED = "Prefer not to comment"


@pytest.fixture(scope="module")
def study():
    table = simulate.letters(applicants=40, words=250, standout=(0.6, 2))
    table["body"] = table["body"].map(plain)
    table["gender"] = table["gender"].replace("F", DECLINED)
    roles = {"text": "body", "group": "gender", "subject": "applicant_id", "genre": "letters"}
    data = Dataset.from_frame(table, rating=None, reference="M", **roles)
    return data, judged(analysed(data))


def test_the_first_page_says_letters_and_leaves_a_groups_name_alone(study):
    page = " ".join(map(repr, first_page(study[1])))
    assert f"Letters about {DECLINED} use “Standout” words less often" in page
    assert re.search(r"\d\.\d\d against \d\.\d\d for M, a gap of \d\.\d\d words in 100", page)
    assert "comment" not in page.replace(DECLINED, "").lower()


def test_quotations_and_the_names_of_files_and_columns_stay():
    kept = "“no comment”, comments.xlsx, comment_1, commented"
    table = as_letters(Table("Comments.", ["A comment's length"], [[kept]]))
    assert (table.caption, table.header, table.rows) == (
        "Letters.",
        ["A letter's length"],
        [[kept]],
    )


def test_a_long_example_is_cut_down_to_its_marks(study):
    data, found = study
    gap = next(gap for gap in found.gaps if gap.outcome == "Standout")
    for one in excerpts(data, gap, None)[DECLINED]:
        whole = data.table["masked"][one.row]
        assert len("".join(one.pieces)) < 0.7 * len(whole)
        assert all(part.strip() in whole for part in "".join(one.pieces).split("…"))
        assert re.search(r": \d\.\d\d words in 100$", one.about)


def test_the_text_that_a_measure_was_checked_on_is_not_called_letters(study):
    checked_on = VALIDITY["suggestion"]["checks"][0]["data"]
    assert "comments" in checked_on
    assert study[1].worded(f"Comments. On {checked_on}.") == f"Letters. On {checked_on}."
