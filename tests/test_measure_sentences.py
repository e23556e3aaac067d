"""A comment gives the same sentences however its lines were typed, pasted or exported."""

import textwrap

import pandas as pd
import pytest

from conftest import ROOT
from faintpraise import mask, tag
from faintpraise.masking import tidy
from faintpraise.measures.sentences import split
from faintpraise.reading.sample import load_sample
from faintpraise.settings import Settings

CASES = ROOT / "tests" / "cases"
PROSE = (
    "She is a thoughtful student who always comes prepared, and on her last night shift with "
    "Doctor Okonjo and me in March I watched her calm a frightened child. Her notes are short and "
    "clear, and she reads around every case."
)


def comments(name):
    return list(pd.read_csv(CASES / f"{name}.csv")["comment"])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Dr. Li saw him, e.g. twice. Good!Read more",
            ["dr. li saw they, e.g. twice.", "good!", "read more"],
        ),
        ("1. Gave 2.5 mg; fine. :) 10/10", ["1. gave 2.5 mg;", "fine. :) 10/10"]),
        ("Strengths:\n- quick\n- well-read", ["strengths: quick.", "well-read."]),
        ("good history\nneeds to read more", ["good history.", "needs to read more."]),
        (
            "Good history\\nneeds a plan\\r\\nOften late",
            ["good history needs a plan.", "often late."],
        ),
        ("She scored\n5. Then she left.", ["they scored. 5.", "then they left."]),
        ("She has a Ph.D. She is kind.", ["they has a ph.d.", "they is kind."]),
        ("Lines, drains, etc. The rest is fine.", ["lines, drains, etc.", "the rest is fine."]),
        ("Good plan. See above.", ["good plan."]),
        ("word " * 120, [" ".join(["word"] * 40)] * 3),
        (" ... 5 ", []),
        ("As above", []),
    ],
)
def test_sentences(text, expected):
    assert split(text) == expected


def test_a_point_on_each_line_reads_as_with_full_stops(save):
    typed = comments("line_breaks")
    expected = [typed[4]] * 5 + [typed[9]] * 5
    assert list(map(tidy, typed)) == expected
    table = pd.DataFrame({"comment": typed * 2, "gender": ["F", "M"] * 10, "id": range(20)})
    roles = {"data": save(table), "text": "comment", "group": "gender", "subject": "id"}
    assert list(load_sample(Settings().changed(roles)).rows["comment"]) == expected * 2


@pytest.mark.parametrize("width", [45, 60, 72, 80, 110])
def test_wrapped_prose_stays_joined(width):
    assert tidy(textwrap.fill(PROSE, width)) == PROSE


def test_an_abbreviation_ends_no_sentence():
    assert {len(split(text)) for text in comments("abbreviations")} == {1}


def test_a_word_broken_at_a_lines_end_is_joined_again():
    *broken, whole, nouns = mask(comments("pdf_hyphens"), names=["Jessica"] * 4)
    assert broken == [whole] * 2 == ["a compassionate and brilliant student. x is outstanding."] * 2
    assert nouns == "a fine chair and grandparent, and a fine child."
    assert tidy("Smith-\nJones is detail-\noriented") == "Smith-Jones is detail-oriented"


def test_a_written_out_break_hides_no_pronoun_and_a_backslash_is_no_break():
    assert mask([r"I liked\nher notes", r"A doctor\nurse team"]) == [
        "i liked they notes",
        r"a doctor\nurse team",
    ]


def test_themes_see_the_same_words_and_no_phrase_across_two_points(tmp_path):
    (tmp_path / "themes.csv").write_text("theme,word\nlate,rapport often\nkind,compassionate\n")
    found = tag(
        ["Good rapport\nOften late", "Good rapport often", comments("pdf_hyphens")[0]],
        tmp_path / "themes.csv",
    )
    assert found.to_numpy().tolist() == [[0, 0], [1, 0], [0, 1]]
