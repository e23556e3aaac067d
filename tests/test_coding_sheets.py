"""Coding sheets go out blind, and come back as people really fill them in."""

import pandas as pd
import pytest

from conftest import FULL, ROOT, call, page_text, refused, results_of
from faintpraise import pipeline, simulate
from faintpraise.coding import sheets, votes
from faintpraise.settings import Settings

ROLES = {"text": ["comment", "to_improve"], "group": "student_gender", "subject": "student_id"}
OPTIONS = [*FULL, "--text", "to_improve"]
ADVICE = "should|try|next|work on|would|need"


@pytest.fixture(scope="module")
def home(export, tmp_path_factory):
    """A folder with table.csv, and blank sheets of 200 of its comments."""
    home = tmp_path_factory.mktemp("coding")
    export.to_csv(home / "table.csv", index=False)
    own = ["--examples", ROOT / "docs/examples/comparisons.csv"]
    own += ["--measures", "suggestion", "comparison"]
    status, out, err = call(
        "sheets", home / "table.csv", *OPTIONS, *own, "--size", 200, "--out", home / "sheets"
    )
    assert (status, " hours" in out, "3 sheets of 200" in out) == (0, True, True), err
    return home


@pytest.fixture
def filled(home):
    sheet = pd.read_csv(home / "sheets/annotator_1.csv").drop(columns="comparison")
    return sheet.assign(
        suggestion=sheet["comment"].str.contains(ADVICE, case=False).astype(int).astype(object)
    )


def read(table, *paths, **changes):
    settings = Settings().changed(
        ROLES | {"data": str(table), "annotations": list(map(str, paths))} | changes
    )
    sample = pipeline.read(settings)
    return votes.by_measure(sheets.read(sample))["suggestion"].sort_index(), sample.notes


def test_sheets_are_blind_come_with_a_codebook_and_are_never_overwritten(home, export):
    sheet = pd.read_csv(home / "sheets/annotator_3.csv")
    assert list(sheet) == ["item", "comment", "suggestion", "comparison"]
    assert sheet[["suggestion", "comparison"]].isna().all(axis=None)
    names = {word.lower() for name in export["student_name"] for word in name.split()}
    assert not (names | {"she", "his"}) & set(" ".join(sheet["comment"]).lower().split())
    codebook = (home / "sheets/codebook.txt").read_text("utf-8")
    assert ("suggestion: Advises" in codebook, "top five percent" in codebook) == (True, True)
    again = ["sheets", home / "table.csv", *OPTIONS, "--measures"]
    assert "not empty" in refused(*again, "criticism", "--out", home / "sheets")
    assert "There are suggestion, criticism" in refused(*again, "advice")
    assert "60 or more" in refused(*again, "criticism", "--size", 20)


def test_items_stay_the_same_from_release_to_release_and_every_comment_has_the_same_chance(save):
    comments = [f"Saw {'many ' * number}patients." for number in range(40)]
    table = save({"comment": comments, "group": ["a", "b"] * 20})
    sample = pipeline.read(
        Settings().changed({"data": str(table), "text": "comment", "group": "group"})
    )
    assert sheets.draw(sample, 0, 2).to_dict() == {
        32: "c1-0-2-3757d34213d1",
        37: "c1-0-2-e1199daf52b7",
    }
    times = pd.concat(sheets.draw(sample, seed, 10) for seed in range(200)).index.value_counts()
    # 50 each, with a spread of 6.
    assert len(times) == 40
    assert 30 < times.min() <= times.max() < 70


def test_a_sheet_may_be_sorted_typed_in_words_and_saved_as_a_workbook(
    home, filled, save, export, tmp_path
):
    plain, _ = read(home / "table.csv", save(filled, "plain.csv"))
    advises = (export["comment"] + " " + export["to_improve"]).str.contains(ADVICE, case=False)
    assert list(plain) == list(advises[plain.index - 2])
    words = [
        [["no", "N", 0, False], [" Yes", "y", 1.0, True]][code][at % 4]
        for at, code in filled["suggestion"].items()
    ]
    typed = filled.assign(suggestion=words, remarks="hm").sort_values("comment")
    typed = typed.rename(columns={"item": "ï»¿item"})  # As Calc can leave it.
    typed.to_excel(tmp_path / "typed.xlsx", index=False)
    codes, notes = read(home / "table.csv", tmp_path / "typed.xlsx")
    assert codes.equals(plain)
    assert any("'remarks' is no measure" in note for note in notes)
    numbered = export.assign(comment="1) " + export["comment"])
    assert read(save(numbered), tmp_path / "plain.csv")[0].equals(plain)
    assert read(save(export[::-1]), tmp_path / "plain.csv")[0].sum() == plain.sum()


def test_a_narrower_study_keeps_its_part_of_the_sample_and_a_wider_one_stops(
    home, filled, save, export, tmp_path
):
    whole, _ = read(home / "table.csv", save(filled, "all.csv"))
    part, _ = read(home / "table.csv", tmp_path / "all.csv", where="site=Site A")
    assert part.equals(whole[(export["site"] == "Site A")[whole.index - 2].to_numpy()])
    options = [*OPTIONS, "--where", "site=Site A", "--measures", "suggestion"]
    options += ["--size", 60, "--out", tmp_path / "a"]
    assert call("sheets", home / "table.csv", *options)[0] == 0
    narrow = save(pd.read_csv(tmp_path / "a/annotator_1.csv").assign(suggestion=0))
    assert "is not in the sample" in refused(
        "check", home / "table.csv", *OPTIONS, "--annotations", narrow
    )


@pytest.mark.parametrize(
    ("column", "value", "message"),
    [
        ("suggestion", "maybe", "'suggestion' is not 1, 0, yes or no in row 9"),
        ("suggestion", 2, "'suggestion' is not 1, 0, yes or no in row 9"),
        ("item", "c1-0-200-0123456789ab", "The item in row 9 is not in the sample"),
        ("item", None, "The item in row 9 is not in the sample"),
        ("comment", "Words from some other row.", "The comment in row 9 does not match"),
    ],
)
def test_a_changed_cell_stops_at_its_row(home, filled, save, column, value, message):
    filled.loc[7, column] = value
    assert f"a.csv: {message}" in refused(
        "check", home / "table.csv", *OPTIONS, "--annotations", save(filled, "a.csv")
    )


def test_sheets_that_would_mislead_are_refused(home, filled, save, tmp_path):
    def stop(*paths, table=home / "table.csv"):
        return refused("check", table, *OPTIONS, "--annotations", *paths)

    other = save(simulate.study(2, rows=400, subjects=80), "other.csv")
    assert "rows 2, 3, 4, 5, 6 and 195 more is not in the sample" in stop(
        save(filled, "a.csv"), table=other
    )
    assert "holds no codes" in stop(home / "sheets/annotator_1.csv")
    assert "repeated in row 202" in stop(save(pd.concat([filled, filled[:1]])))
    assert "Type 0 for no" in stop(save(filled.assign(suggestion=filled["suggestion"].map({1: 1}))))
    filled.to_excel(tmp_path / "a.xlsx", index=False)
    assert "two formats" in stop(tmp_path / "a.csv", tmp_path / "a.xlsx")


def test_skips_are_counted_with_a_warning_when_one_group_has_them(home, filled, save, export):
    _, notes = read(
        home / "table.csv", save(filled[:170].assign(suggestion=filled["suggestion"][10:]))
    )
    assert "For suggestion, 160 comments are coded and 40 skipped." in notes
    assert votes.UNEVEN not in notes
    sample = pipeline.read(Settings().changed(ROLES | {"data": str(home / "table.csv")}))
    women = export["student_gender"][sheets.draw(sample, 0, 200).index - 2].to_numpy() == "F"
    assert votes.UNEVEN in read(home / "table.csv", save(filled.drop(filled.index[women][:20])))[1]


def test_a_run_lists_disagreements_keeps_what_is_typed_there_and_refits_nothing(
    home, filled, save, bare, tmp_path, monkeypatch
):
    words = ["run", home / "table.csv", *OPTIONS, "--model", "ngram", "--out", tmp_path / "run"]
    assert call(*words)[0] == 0
    monkeypatch.setattr("faintpraise.scoring._scorer", None)
    second = filled.assign(
        suggestion=filled["suggestion"].mask(filled.index < 12, 1 - filled["suggestion"])
    )
    words += ["--annotations", save(filled, "one.csv"), save(second, "two.csv")]
    status, _, err = call(*words)
    assert status == 0, err
    (agreed,) = results_of(tmp_path / "run")["audit"]["code_agreement"]
    yes = filled["suggestion"].sum() + second["suggestion"].sum()
    assert agreed["alpha"] == pytest.approx(1 - 399 * 12 / (yes * (400 - yes)))
    assert (
        f"200 comments were coded by 2 coders (Krippendorff's alpha {agreed['alpha']:.2f}"
        in page_text(tmp_path / "run")
    )
    assert filled["item"][0] not in page_text(tmp_path / "run")

    listed = tmp_path / "run/private/disagreements.csv"
    disputed = pd.read_csv(listed)
    assert set(disputed["item"]) == set(filled["item"][:12])
    disputed.assign(suggestion="yes").to_csv(listed, index=False)
    assert "holds codes" in refused(*words)
    settled, _ = read(home / "table.csv", listed, tmp_path / "one.csv", tmp_path / "two.csv")
    assert settled.sum() == 12 + filled["suggestion"][12:].sum()
