"""Dates as exports spell them, and --where on numbers and dates."""

import datetime

import pandas as pd
import pyreadstat
import pytest

from conftest import call, checked, refused
from faintpraise import Dataset, InputError
from faintpraise import changes as options
from faintpraise.reading.dates import looks_like_dates, read_dates
from faintpraise.reading.sample import load_sample
from faintpraise.reading.where import selected
from faintpraise.settings import Settings

OPTIONS = ["--text", "comment", "--group", "gender"]


def days(cells, order=None):
    found = read_dates(pd.Series(cells, range(2, len(cells) + 2), object), "when", order)
    return list(found.dt.strftime("%Y-%m-%d").fillna(""))


@pytest.mark.parametrize(
    "cell",
    [
        *[
            "2024-02-01",
            "2024/2/1",
            "20240201",
            "2024-02-01 23:59:59",
            "2024-02-01T23:30:00.123-05:00",
        ],
        *[
            "1 Feb 2024",
            "01-FEB-2024",
            "1-Feb-24",
            "01feb2024",
            "01FEB2024:10:00:00",
            "1. Februar 2024",
            "Feb 2024",
        ],
        *[
            "Feb 1, 2024",
            "Thursday, February 1st, 2024 at 3:05 PM",
            "Thu Feb 01 2024 10:00:00 GMT+0100 (CET)",
        ],
        *["Thu Feb 1 10:00:00 UTC 2024", "2024-02", "45323", "45323.99", "13926124800"],
        *[datetime.date(2024, 2, 1), pd.Timestamp("2024-02-01 08:00"), 45323.0],
    ],
    ids=str,
)
def test_a_date_that_can_be_read_only_one_way(cell):
    assert days([cell, "", "N/A", None]) == ["2024-02-01", "", "", ""]


@pytest.mark.parametrize(
    ("cells", "order", "first"),
    [
        (["1/2/2024", "13/2/2024"], None, "2024-02-01"),
        (["1/2/2024 9:05 am", "2/13/2024"], None, "2024-01-02"),
        (["01.02.24", "25.12.24"], None, "2024-02-01"),
        (["01.02.24"], "dmy", "2024-02-01"),
        (["1/2/2024", "2024-03-04"], "mdy", "2024-01-02"),
        (["24/02/01", "24/02/15"], "ymd", "2024-02-01"),
        (["3/3/2024"], None, "2024-03-03"),
    ],
)
def test_the_column_or_the_option_says_which_number_is_the_day(cells, order, first):
    assert days(cells, order)[0] == first


@pytest.mark.parametrize(
    ("cells", "order", "message"),
    [
        (["3/3/2024", "1/2/2024"], None, "day in row 3. Give --date-order dmy or --date-order mdy"),
        (["01.02.24", "03.04.24"], None, "--date-order dmy or"),
        (["24/02/01", "24/02/15", "24/03/09"], None, "--date-order ymd"),
        (["13/2/2024", "2/13/2024"], None, "row 2 has the day before the month, and row 3"),
        (["2/13/2024"], "dmy", "row 2 does not fit"),
        (["2024-02-01", "ask Zelda"], None, "no date that can be read in row 3"),
        *[
            ([cell], None, "no date")
            for cell in ("2024-02-30", "23407", "2024", "Feb-24", "2024.1", "1706745600")
        ],
        (
            ["2024-01-02", "2024-05-02", "2024-09-02", "13/2/2024", "20/2/2024", "28/2/2024"],
            None,
            "swapped",
        ),
    ],
)
def test_a_date_that_is_not_certain_stops(cells, order, message):
    with pytest.raises(InputError, match=message) as caught:
        days(cells, order)
    assert "Zelda" not in str(caught.value)


def test_what_looks_like_dates():
    columns = [
        ["1/2/2024", None],
        ["1 Feb 2024", "N/A"],
        ["45323"],
        ["20240201"],
        ["2024"],
        ["May"],
        ["3.5"],
        [""],
        [],
    ]
    found = [one for one in columns if looks_like_dates(pd.Series(one, dtype=object))]
    assert found == columns[:2]


@pytest.mark.parametrize("suffix", ["xlsx", "sav", "dta", "parquet"])
def test_typed_dates_are_read_from_every_format(tmp_path, suffix):
    when = [datetime.date(2023, 12, 31), datetime.date(2024, 1, 2)]
    table = pd.DataFrame({"comment": ["Good", "Fine"], "gender": ["F", "M"], "day": when})
    path = tmp_path / "table"
    writers = {
        "sav": pyreadstat.write_sav,
        "dta": pyreadstat.write_dta,
        "parquet": pd.DataFrame.to_parquet,
    }
    writers.get(suffix, lambda table, to: table.to_excel(to, index=False))(
        table, f"{path}.{suffix}"
    )
    settings = Settings(
        data=(f"{path}.{suffix}",), text=("comment",), group=("gender",), by=("day:2024-01-02",)
    )
    assert list(load_sample(settings).used["by:day:2024-01-02"]) == [
        "Before 2024-01-02",
        "From 2024-01-02",
    ]


CELLS = pd.DataFrame(
    {
        "pgy": ["1", "2", "10", "N/A"],
        "day": ["29/6/2024", "30/6/2024 18:00", "1/7/2025", ""],
        "site": ["A", "b", "<50", ""],
        "month": ["2024-05", "2024-06", "2024-07", ""],
    }
)


@pytest.mark.parametrize(
    ("where", "kept"),
    [
        (["pgy>=2"], [1, 2]),
        (["pgy > 1", "PGY<10"], [1]),
        (["pgy<=2"], [0, 1]),
        (["pgy!=2.0"], [0, 2]),
        (["pgy=1", "pgy=10", "pgy>1"], [2]),
        (["day<=2024-06-30"], [0, 1]),
        (["day<2024-06-30"], [0]),
        (["day>2024-06-30"], [2]),
        (["day>=2024-06-30"], [1, 2]),
        (["day!=2024-06-30"], [0, 2]),
        (["day<=2024"], [0, 1]),
        (["month<=2024-06-30"], [0, 1]),
        (["site!=B"], [0, 2]),
        (["site=<50"], [2]),
    ],
)
def test_where_compares_numbers_and_dates(where, kept):
    assert list(CELLS.index[selected(where, CELLS.get, Settings())]) == kept


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("site>3", "holds none in rows 0, 1, 2"),
        ("pgy>Zelda", "needs a number"),
        ("day>1/2/2024", "year, month and day"),
        ("day>3", "holds dates"),
        ("month>=2024-06-15", "row 1 is a whole month"),
        ("pgy", "must look like"),
    ],
)
def test_a_comparison_that_means_nothing_stops(where, message):
    with pytest.raises(InputError, match=message) as caught:
        selected([where], CELLS.get, Settings())
    assert "Zelda" not in str(caught.value)


def test_the_command_stops_at_ambiguous_dates_until_it_is_given_the_order(save):
    table = {
        "comment": list("abcd"),
        "gender": list("FMFM"),
        "day": ["1/2/2024", "1/3/2024", "1/9/2024", ""],
    }
    words = [save(table), *OPTIONS, "--where", "day>=2024-01-05"]
    assert "--date-order" in refused("check", *words)
    assert [checked(*words, "--date-order", order)["rows_used"] for order in ("dmy", "mdy")] == [
        3,
        1,
    ]
    assert (
        "left out 1 rows in which 'day' is unknown"
        in call("check", *words, "--date-order", "dmy")[1]
    )


def test_comparisons_add_up_in_the_lab(export):
    data = Dataset.from_frame(export, rating=None, group="student_gender", text="comment")
    data = data.change(where=["date>=2022-01-01", "site=Site A", "site=Site B"]).change(
        where="date<2024-01-01"
    )
    data = data.change(where="site=Site B")
    wanted = export[export["date"].between("2022", "2024") & (export["site"] == "Site B")]
    assert list(data.rows.index) == list(wanted.index)
    assert data.settings.where == ("date>=2022-01-01", "date<2024-01-01", "site=Site B")
    assert options.selected_by(data.settings) == ["date", "site"]
    assert "'--where=date>=2022-01-01' '--where=date<2024-01-01'" in options.command(data.settings)
