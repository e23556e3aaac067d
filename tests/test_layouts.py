"""Several scales, terms, other languages and layouts that are not read.

Each stop's own suggestion is run.
"""

import datetime
import re
import shlex

import openpyxl
import pandas as pd
import pyreadstat
import pytest
import xlwt
from faker.providers.person.en_US import Provider
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from conftest import call, checked, refused
from test_cases import CASES, OPTIONS, excluded, noted, read, stop, table

BOTH = {"text": "strengths", "rating": ["history", "exam"], "subject": "sid"}
FLAGS = [
    "--text",
    "strengths",
    "--rating",
    "history",
    "--rating",
    "exam",
    "--group",
    "gender",
    "--subject",
    "sid",
]


def suggested(message):
    """The words after each --levels that names a column."""
    return [
        shlex.split(words)
        for words in re.findall(r'--levels ("[^"]+:"(?: -?\d+| "[^"]+")+)', message)
    ]


# Scales


def test_the_suggested_levels_reverse_only_the_reversed_rating():
    levels = suggested(refused("check", CASES / "mixed_direction.csv", *FLAGS))[0]
    assert levels == ["history:", *"54321"]
    assert checked(CASES / "mixed_direction.csv", *FLAGS, "--levels", *levels)["rows_used"] == 120
    typed = pd.read_csv(CASES / "mixed_direction.csv")
    used = read("mixed_direction.csv", levels=levels, **BOTH).used
    assert list(used["rating:history"]) == [6 - int(cell[0]) for cell in typed["history"]]
    assert list(used["rating:exam"]) == [int(cell[0]) for cell in typed["exam"]]


def test_levels_without_a_name_cannot_reverse_a_sound_rating():
    assert "worst label of 'exam' its best" in stop(
        "mixed_direction.csv", levels=list("54321"), **BOTH
    )
    assert "Did you mean 'history'" in stop(
        "mixed_direction.csv", levels=["histroy:", *"54321"], **BOTH
    )


def test_ratings_that_run_against_each_other_stop():
    history, exam = suggested(refused("check", CASES / "reverse_item.csv", *FLAGS))
    assert checked(CASES / "reverse_item.csv", *FLAGS, "--levels", *history)["rows_used"] == 120
    typed = pd.read_csv(CASES / "reverse_item.csv")
    used = read("reverse_item.csv", levels=exam, **BOTH).used
    assert list(used["rating:history"]) == list(typed["history"])
    assert list(used["rating:exam"]) == list(7 - typed["exam"])
    for main in ("mean", "history"):
        assert noted(read("reverse_item.csv", main_rating=main, **BOTH), "'exam' falls")


def test_a_worded_item_can_be_reversed_beside_others(save):
    often = ["Never", "Sometimes", "Always"]
    options = {
        "rating": ["is prepared", "is late"],
        "path": save(table(**{"is prepared": often, "is late": often[::-1]})),
    }
    sample = read(levels=suggested(stop(**options))[1], main_rating="is late", **options)
    assert list(sample.labels.values()) == often[::-1]


@pytest.mark.parametrize("where", [[], ["exam>=3"], ["exam>=4"], ["exam<=2"]])
def test_a_scale_is_judged_before_rows_are_chosen(where):
    used = read("plain.csv", where=where, **BOTH).used
    assert used["rating"].equals((used["rating:history"] + used["rating:exam"]) / 2)


def test_a_rating_need_not_reach_the_top(save):
    both = ["rating", "other"]
    assert list(
        read(save(table(3, rating=[1, 3, 5], other=[1, 3, 4])), rating=both).used["rating"]
    ) == [1, 3, 4.5]
    for other in ([1, 4, 7], [0, 2, 4], [0, 1, 1]):
        assert "may not share" in stop(save(table(3, rating=[1, 3, 5], other=other)), rating=both)


@pytest.mark.parametrize("name", ["percent.csv", "out_of_five.csv", "openreview.csv"])
def test_ratings_with_a_unit_or_a_verdict_are_numbers(name, subject="sid"):
    typed = pd.read_csv(CASES / name)["rating"].str.extract(r"([\d.]+)")[0].astype(float)
    assert list(read(name, subject="sid").used["rating"]) == list(typed)
    assert read(name, subject="sid").notes == []


def test_a_unit_must_be_the_same_in_every_cell(save):
    path = save(table(3, rating=["90% (18/20)", "N/A", "62,5% (5/8)"]))
    assert list(read(path).used["rating"]) == [90, 62.5]
    assert len(read(path, where="rating>70").used) == 1
    for cells in (["4/5", "4/10"], ["3", "3/4"]):
        assert "unknown order" in stop(save(table(rating=cells)))
    assert "--levels 3 2 1" in stop(
        save(table(rating=["1: strong accept", "2: borderline", "3: strong reject"]))
    )


# Dates


def test_terms_and_academic_years_are_not_months(save):
    assert "terms or academic years" in stop("half_years.csv", by="half:2022-07-01")
    assert "terms or academic years" in stop("ay_old.csv", where="year>=2010-09-01")
    assert [
        len(read("ay_old.csv", where=f"year{sign}2010-11").used) for sign in ("!=", "=", ">=")
    ] == [40, 20, 40]
    assert [
        len(read("half_years.csv", where=f"half{sign}2022-2").used) for sign in ("!=", "=")
    ] == [45, 15]
    assert len(read(save(table(month=["2022-2", "2022-9"])), where="month>=2022-07-01").used) == 6


@pytest.mark.parametrize("zone", ["GMT+5:30", "GMT-5"])
def test_google_forms_time_stamps(tmp_path, zone):
    (tmp_path / "a.csv").write_text(
        (CASES / "gforms_india.csv").read_text().replace("GMT+5:30", zone)
    )
    assert list(
        read(tmp_path / "a.csv", by="Timestamp:year").used["by:Timestamp:year"].value_counts()
    ) == [30, 30]


@pytest.mark.parametrize(
    ("style", "count"),
    [("%tdnn/dd/CCYY", 23407), ("%-td", 23407), ("%tm", 769), ("%tcCCYY_HH", 23407 * 86_400_000)],
)
def test_stata_dates_in_any_display_format(tmp_path, style, count):
    cells = table(3, day=[count, count - 1, None])
    pyreadstat.write_dta(cells, str(tmp_path / "a.dta"), variable_format={"day": style})
    levels = read(tmp_path / "a.dta", by="day:2024-02-01").used["by:day:2024-02-01"]
    assert list(levels) == ["From 2024-02-01", "Before 2024-02-01", None]


def test_bare_counts_of_days_from_1904_stop(tmp_path):
    def saved(day):
        book, old = openpyxl.Workbook(), xlwt.Workbook()
        book.epoch, old.dates_1904, sheet = CALENDAR_MAC_1904, True, old.add_sheet("Data")
        for at, row in enumerate([[*table(), "day"], *table(day=[day]).to_numpy().tolist()]):
            book.active.append(row)
            for place, cell in enumerate(row):
                sheet.write(at, place, cell)
        book.save(tmp_path / "a.xlsx")
        old.save(str(tmp_path / "a.xls"))
        return tmp_path / "a.xlsx", tmp_path / "a.xls"

    assert all("from 1904, and column 5" in stop(path, by="day:year") for path in saved(43861))
    assert set(read(saved(datetime.date(2024, 2, 1))[0], by="day:year").used["by:day:year"]) == {
        "2024"
    }


def test_a_year_a_month_or_a_day_can_be_chosen():
    days = pd.read_csv(CASES / "plain.csv")["date"]
    for period in ("2022", "2022-10", "2022-10-21"):
        assert (
            len(read("plain.csv", where=f"date={period}", **BOTH).used)
            == days.str.startswith(period).sum()
        )


def test_the_hints_for_dates_can_be_followed():
    path, days = CASES / "plain.csv", pd.read_csv(CASES / "plain.csv")["date"]
    hint = re.search('"(.*)VALUE"', refused("check", path, *FLAGS, "--where", "date=>2023-01-01"))[
        1
    ]
    assert (
        checked(path, *FLAGS, "--where", f"{hint}2023-01-01")["rows_used"] == (days >= "2023").sum()
    )
    forms = re.findall(r"(?<= )date:[\w-]+", refused("check", path, *FLAGS, "--by", "date:month"))
    assert [checked(path, *FLAGS, "--by", form)["rows_used"] for form in forms] == [120, 120]


# Layouts


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("letter_paths.csv", ["--text", "comment", "--group", "gender"], "names of files"),
        ("openreview_v2.csv", OPTIONS, "records such as"),
        ("long_answers.csv", [*OPTIONS, "--duplicates", "keep"], "on separate rows"),
        ("wide_raters.csv", [], "columns for each rater"),
        ("oscore_remarks.csv", OPTIONS, "remarks or free text in rows 2, 6"),
        ("evals.numbers", OPTIONS, "Numbers"),
    ],
)
def test_a_layout_that_is_not_read_is_named(name, options, cause):
    assert cause in refused("check", CASES / name, *options)


def test_a_web_pages_cells_stay_as_typed(tmp_path):
    (tmp_path / "a.xls").write_text(
        "<table><thead><tr><th colspan=5>Evaluations"
        "<tr><th colspan=2>id</th><th>gender<th>rating<th>comment</thead>"
        "<tr><td colspan=2>007<td>F<td>1,5<td><p>Zoë</p><p>reads</p>"
        "<tr><td>7<td><td>M<td>2,25<td>1,000x</table>",
        "utf-8",
    )
    used = read(tmp_path / "a.xls", subject="id").used
    assert used[["subject", "rating"]].to_numpy().tolist() == [["007", 1.5], ["7", 2.25]]
    assert [comment.split() for comment in used["comment"]] == [["Zoë", "reads"], ["1,000x"]]
    assert call("check", tmp_path / "a.xls")[1].startswith("Columns: id, gender, rating, comment")


def test_questions_under_numbered_names_are_no_evaluation(save):
    cells = table().set_axis(["Q1", "Q2", "Q3", "Q4"], axis=1).astype(str)
    asked = pd.DataFrame([["Who?", "Their gender?", "How good?", "Why?"]], columns=cells.columns)
    for rows in (cells, pd.concat([asked, cells])):
        assert len(read(save(rows), group="Q2", rating="Q3", text="Q4").used) == 12


# Languages and encodings


def test_terse_english_is_english(save):
    terse = [
        "Efficient, professional, articulate, compassionate",
        "Punctual, diligent, competent",
        "CVC, LP, ETT x2 ok",
    ]
    sample = read(
        save(
            table(
                30, comment=[*terse, "Pleasant. Motivated. Organized.", "Laparoscopic appendectomy"]
            )
        )
    )
    assert (len(sample.used), sample.english, sample.notes) == (30, True, [])


def test_a_minority_of_french_comments_is_left_out(save):
    french = [
        "Elle est très bonne",
        "Il a un bon raisonnement clinique",
        "Elle doit lire plus sur les cas",
    ]
    sample = read(
        save(table(100, comment=[*(f"Careful work in week {week}" for week in range(17)), *french]))
    )
    assert (sample.english, excluded(sample)) == (True, {"not_english": 15})
    assert noted(sample, "15 comments (15%) are not in English")


def test_a_windows_rosters_accents_are_read(save, tmp_path):
    options = {
        "path": save(table()),
        "subject": "id",
        "names": "name",
        "roster": tmp_path / "roster.csv",
    }
    names = [
        f"{first} {last}"
        for first, last in zip(Provider.first_names, Provider.last_names, strict=False)
    ]
    for start in range(0, 300, 30):
        listed = ["Siobhán O’Brien", *names[start : start + 29]]
        table(30, name=listed)[["id", "name"]].to_csv(
            options["roster"], index=False, encoding="cp1252"
        )
        assert read(**options).roster_names == sorted(listed)
    table(1, name=["Siobhán O’Brien"]).to_csv(options["roster"], index=False, encoding="mac_roman")
    assert noted(read(**options), "In the roster", "--encoding, such as mac_roman")
    assert read(encoding="mac_roman", **options).roster_names == ["Siobhán O’Brien"]


def test_checks_json_suits_a_console_of_any_encoding(save):
    path = save(table(gender=["Féminin", "Masculin"]))
    assert call("check", path, *OPTIONS, "--json")[1].isascii()
    assert list(checked(path, *OPTIONS)["groups"]["gender"]) == ["Féminin", "Masculin"]


def test_a_year_compared_with_bare_day_counts_gets_a_note_whose_remedy_works(save):
    path = save(table(40, date=[44400, 44800]))  # July 2021 and August 2022.
    assert noted(read(path, where=["date>=2022"]), "Every 'date' passes --where", "give a day")
    mended = read(path, where=["date>=2022-01-01"])
    assert (len(mended.used), noted(mended, "passes --where")) == (20, False)
