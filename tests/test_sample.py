"""Ratings, groups, repeats and rosters: every row is used or counted."""

import pandas as pd
import pytest

from conftest import BASIC, FULL, call, checked, refused
from faintpraise import pipeline
from faintpraise.reading.sample import load_sample
from faintpraise.settings import Settings, load
from faintpraise.simulate.comments import LEVELS

OPTIONS = ["--text", "comment", "--rating", "rating", "--group", "gender"]


@pytest.fixture(scope="module")
def export(export):
    """Without the columns that no test here uses, since `check` judges each."""
    return export.filter(regex="^(student|assessor|comment$|rating$|to_improve$|site$)")


def rows(count, **columns):
    return {"comment": [f"Comment {i}" for i in range(count)], "rating": 3, "gender": "F"} | columns


def ratings(save, cells, **options):
    path = save(rows(len(cells), rating=cells))
    sample = load_sample(
        Settings(
            data=(str(path),), text=("comment",), rating=("rating",), group=("gender",), **options
        )
    )
    return [row.reason or row.rating for row in sample.rows.itertuples()]


@pytest.mark.parametrize(
    ("cells", "options", "expected"),
    [
        (
            ["3", "UNK", "N/A", "Not observed", ""],
            {},
            [3, "not_rated", "not_rated", "not_rated", "missing_rating"],
        ),
        (["0", "1", "6", "0.0"], {"missing": ("0",)}, ["missing_code", 1, 6, "missing_code"]),
        (["Top 10%", "Top third", "Lower 1/3"], {}, [3, 2, 0]),
        (["1 - Weak", "4 = Able", "0 - Not observed", "5"], {}, [1, 4, "not_rated", 5]),
        (["gold", "Tin.", "none"], {"levels": ("None", "Tin", "Gold")}, [2, 1, 0]),
        (["1", "3"], {"levels": ("3", "2", "1")}, [2, 0]),
        (["1", "2", "9"], {"levels": ("1", "2", "9")}, [1, 2, 9]),
        (["2,125", "3"], {"decimal": ","}, [2.125, 3]),
        (["10", "55", "99", "80"], {}, [10, 55, 99, 80]),
    ],
)
def test_ratings(save, cells, options, expected):
    assert ratings(save, cells, **options) == expected


@pytest.mark.parametrize(
    ("cells", "remedy"),
    [
        (["Top 5%", "Top half", "3"], "--levels"),
        (["1", "3", "5", "99"], "--missing"),
        (["1", "3", "5", "-9"], "--missing"),
        (["2,125", "3"], "--decimal"),
    ],
)
def test_ambiguous_ratings_stop(save, cells, remedy):
    message = refused("check", save(rows(len(cells), rating=cells)), *OPTIONS)
    assert remedy in message
    assert "row" in message


def test_spellings_of_a_group_merge_and_the_merge_is_shown(save):
    path = save(rows(6, gender=["F", "f", "Female ", "female", "M", "N/A"]))
    found = checked(path, *OPTIONS)
    assert {level: one["rows"] for level, one in found["groups"]["gender"].items()} == {
        "F": 4,
        "M": 1,
    }
    assert found["excluded"] == {"missing_group": 1}
    assert "'Female', 'f', 'female' merged into 'F'" in call("check", path, *OPTIONS)[1]


def test_placeholders_are_empty_and_boxes_are_joined(save):
    table = rows(
        6,
        comment=["No comments", "N/A", "none", "-", "No concerns", "n/a"],
        more=["", "", "", "", "at all", "Good"],
    )
    found = checked(save(table), *OPTIONS, "--text", "more")
    assert (found["excluded"], found["mean_words"]) == ({"empty_comment": 4}, 2.5)
    assert found["excluded_by_group"] == {"gender": {"F": {"empty_comment": 4}}}


def test_one_row_per_question_counts_once(export, save):
    long = export.merge(pd.DataFrame({"question": ["History", "Plan", "Overall"]}), how="cross")
    long.loc[long["question"] != "Overall", "rating"] = "Top third"
    found = checked(save(long), *FULL)
    assert (found["rows_used"], found["excluded"]) == (400, {})
    mean = (export["rating"].map(LEVELS.index) + 2 + 2) / 3
    for gender, expected in mean.groupby(export["student_gender"]).mean().items():
        assert found["groups"]["student_gender"][gender]["mean_rating"] == pytest.approx(expected)
    one_question = checked(save(long), *FULL, "--where", "question=overall")
    assert one_question["groups"] == checked(save(export), *FULL)["groups"]


def test_unnamed_writers_may_give_one_person_the_same_short_answer(export, save):
    table = export[["student_id", "student_gender", "rating", "comment"]]
    table = pd.concat([table, *[table[:20].assign(comment="Good job")] * 2])
    survey = table.drop_duplicates()
    options = [*BASIC, "--subject", "student_id"]
    assert checked(save(table), *options)["rows_used"] == 440
    assert checked(save(pd.concat([survey, survey])), *options)["rows_used"] == len(survey)


def test_duplicates(export, save):
    copied = save(pd.concat([export, export[:7]]))
    assert checked(copied, *FULL)["excluded"] == {"duplicate": 7}
    assert checked(copied, *FULL, "--duplicates", "keep")["excluded"] == {}
    assert checked(save(rows(9, comment=["Good job"] * 9)), *OPTIONS)["rows_used"] == 9


def test_a_roster_is_joined_and_its_faults_are_counted(export, save):
    about = ["student_id", "student_name", "student_gender"]
    roster = export[about].drop_duplicates()
    data = save(export.drop(columns=about[1:]), "data.csv")
    assert checked(data, *FULL, "--roster", save(roster, "roster.csv")) == checked(
        save(export), *FULL
    )
    faulty = pd.concat([roster[1:], roster[1:2].assign(student_gender="Other")])
    sizes = export["student_id"].value_counts()
    found = checked(data, *FULL, "--roster", save(faulty, "roster.csv"))
    assert found["excluded"] == {
        "not_on_roster": sizes["S0001"],
        "conflicting_group": sizes["S0002"],
    }


def test_redcap_codes_and_repeated_forms(save):
    table = {
        "record_id": [1, 1, 1, 2, 2],
        "redcap_repeat_instrument": ["", "shift", "shift", "", "shift"],
        "gender": ["1", "", "", "2", ""],
        "rating": ["", "3", "4", "", "2"],
        "comment": ["", "Good", "Great", "", "Fair"],
    }
    found = checked(
        save(table),
        *OPTIONS,
        "--subject",
        "record_id",
        "--recode",
        "gender:1=F",
        "--recode",
        "gender:2=M",
    )
    assert {level: one["rows"] for level, one in found["groups"]["gender"].items()} == {
        "F": 2,
        "M": 1,
    }


def test_a_row_missing_one_attribute_still_serves_the_other(save):
    found = checked(save(rows(3, race=["a", "", "b"])), *OPTIONS, "--group", "race")
    assert found["groups"]["gender"]["F"]["rows"] == 3
    assert list(found["groups"]["race"]) == ["a", "b"]


@pytest.mark.parametrize(
    ("first", "change", "column"),
    [
        ({"adjust": "ward"}, {"recode": "ward:C=D"}, "adjust:ward"),
        ({"by": "ward"}, {"adjust": "ward"}, "adjust:ward"),
        ({"adjust": "ward"}, {"group": "ward", "adjust": []}, "ward"),
        ({"group": ["gender", "ward"]}, {"by": "ward"}, "by:ward"),
    ],
)
def test_a_change_makes_earlier_recodes_once_as_a_run_would(save, first, change, column):
    table = rows(80, gender=["F", "M"] * 40, rating=[1, 2, 3, 4] * 20, ward=sorted("ABCD" * 20))
    options = {"data": save(table), "text": "comment", "rating": "rating", "group": "gender"}
    options["recode"] = ["ward:A=B", "ward:B=A"]
    changed = pipeline.dataset(Settings().changed(options | first)).change(**change)
    run = pipeline.dataset(changed.settings)
    assert changed.rows[column].iloc[0] == "B"
    assert list(changed.rows[column]) == list(run.rows[column])


def test_check_suggests_options_and_writes_them(export, save, tmp_path):
    status, out, _ = call("check", save(export), "--write-config", tmp_path / "study.toml")
    assert status == 0
    assert " ".join(FULL).replace("--text comment", "--text comment --text to_improve") in out
    assert load(tmp_path / "study.toml").assessor_group == "assessor_gender"
    assert "exists already" in refused(
        "check", save(export), "--write-config", tmp_path / "study.toml"
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--subjct", "student_id"], "Did you mean '--subject'"),
        (["--group", "student_gender", "site"], "repeat the option"),
        (["--reference", "X"], "The levels are: F, M"),
        (["--group", "student_name"], "looks like ids"),
        (["--subject", "comment"], "given twice"),
        (["--folds", "1"], "between 2 and 20"),
        (["--roster", "nowhere.csv"], "needs --subject"),
        (["--dictionary", "nowhere.dic"], "nowhere.dic: It does not exist"),
        (["--predictions", "site"], "must hold numbers"),
        (["--where", "student_gender=F"], "fewer than two levels"),
    ],
)
def test_bad_options_stop_before_anything_is_written(export, save, tmp_path, options, cause):
    assert cause in refused("run", save(export), *BASIC, *options, "--out", tmp_path / "run")
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('grup = "a"', "Did you mean 'group'"),
        ('seed = "1"', "whole number"),
        ("format = 2", "Upgrade"),
        ("text =", "TOML"),
    ],
)
def test_bad_settings_files(tmp_path, content, cause):
    (tmp_path / "study.toml").write_text(content)
    assert cause in refused("run", "--config", tmp_path / "study.toml")


def test_format_1_settings_open_and_flags_take_precedence(export, save, tmp_path):
    save(export)
    toml = 'format = 1\ndata = "table.csv"\ntext = "comment"\nrating = "rating"\ngroup = ["site"]\n'
    (tmp_path / "study.toml").write_text(toml)
    groups = checked("--config", tmp_path / "study.toml", "--group", "student_gender")["groups"]
    assert list(groups) == ["student_gender"]


def test_options_that_fail_the_check_are_not_saved(export, save, tmp_path):
    options = [
        "--text",
        "comment",
        "--rating",
        "rating",
        "--group",
        "nothing",
        "--write-config",
        tmp_path / "s.toml",
    ]
    assert "no column" in refused("check", save(export), *options)
    assert not (tmp_path / "s.toml").exists()
