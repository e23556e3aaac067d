"""Each ordinary way of saving one table reads as the clean file does."""

import json
import re

import pandas as pd
import pyreadstat
import pytest
import xlwt
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from conftest import call, checked, refused
from faintpraise import InputError
from faintpraise.reading import limits
from faintpraise.reading.sample import load_sample
from faintpraise.reading.summary import describe
from faintpraise.settings import Settings

COMMENTS = [
    "Naïve plan – improving",
    'Said "fine"; left, early',
    "=1+1 is what I think",
    "007 b",
    "Two\nlines",
    "TRUE",
]
TABLE = pd.DataFrame(
    {
        "id": ["007", "7", "NA", "1e3", "1.0", "SEPT2", "a", "b", "c", "d", "e", "f"],
        "gender": ["F", "M"] * 6,
        "rating": [1, 2.5, 3, 4, 5, 3.5] * 2,
        "comment": COMMENTS * 2,
    }
)
OPTIONS = ["--text", "comment", "--rating", "rating", "--group", "gender", "--subject", "id"]
CSV = TABLE.to_csv(index=False, lineterminator="\n")
HEADER, BODY = CSV.split("\n", 1)
QUALTRICS = TABLE.assign(ResponseId=[f"R_{i}" for i in range(12)]).to_csv(index=False, header=False)
QUESTIONS = f"{HEADER},ResponseId\nWho?,Their gender?,Overall rating,Any comments?,Response ID\n"
IMPORT_IDS = ",".join(['"{""ImportId"":""QID1""}"'] * 5) + "\n"


def text(content, encoding="utf-8"):
    return lambda path: path.write_bytes(content.encode(encoding))


def xlsx(path):
    with path.open("wb") as stream, pd.ExcelWriter(stream, engine="openpyxl") as book:
        pd.DataFrame({"About": ["An export"]}).to_excel(book, sheet_name="Notes", index=False)
        TABLE.to_excel(book, sheet_name="Data", index=False, startrow=2, startcol=1)


def xls(path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    for i, row in enumerate([list(TABLE), *TABLE.to_numpy().tolist()]):
        for j, cell in enumerate(row):
            sheet.write(i, j, cell)
    book.save(str(path))


def labelled(write):
    coded = TABLE.assign(gender=[1, 2] * 6)
    return lambda path: write(coded, str(path), variable_value_labels={"gender": {1: "F", 2: "M"}})


WAYS = {
    **{
        name: text(CSV, name)
        for name in (
            "utf-8-sig",
            "cp1252",
            "mac_roman",
            "utf-16",
            "utf-16-le",
            "utf-16-be",
            "utf-32",
        )
    },
    "tabs": text(TABLE.to_csv(index=False, sep="\t")),
    "bars": text(TABLE.to_csv(index=False, sep="|")),
    "decimal commas": text(TABLE.to_csv(index=False, sep=";", decimal=",")),
    "sep line": text("sep=;\n" + TABLE.to_csv(index=False, sep=";")),
    "crlf": text(CSV.replace("\n", "\r\n")),
    "cr": text(CSV.replace("\n", "\r")),
    "titles and blanks": text(
        f"Evaluations, 2024\n\n{HEADER}\n,,,\n{BODY}\n\nExported on Monday\n"
    ),
    "units": text(f"{HEADER}\n,-,(1-5),[text]\n{BODY}"),
    "dashes": text(f"{HEADER}\n,,-,\n{BODY}"),
    "json lines under a remark": text(
        "// exported\n" + TABLE.to_json(orient="records", lines=True)
    ),
    "total row": text(CSV + "Total,,38,\n"),
    "header case": text(f" ID ,Gender,RATING,Comment\n{BODY}"),
    "qualtrics": text(QUESTIONS + IMPORT_IDS + QUALTRICS),
    "older qualtrics": text(QUESTIONS + QUALTRICS),
    "xlsx": xlsx,
    "xls": xls,
    "html": text(TABLE.to_html(index=False).replace("\\n", "<br>")),
    "parquet": TABLE.to_parquet,
    "json lines": text(TABLE.to_json(orient="records", lines=True)),
    "json": text(json.dumps(TABLE.to_dict("records"), indent=2)),
    "spss": labelled(pyreadstat.write_sav),
    "stata": labelled(pyreadstat.write_dta),
}


def load(path):
    return load_sample(
        Settings(
            data=(str(path),),
            text=("comment",),
            rating=("rating",),
            group=("gender",),
            subject=("id",),
        )
    )


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    """What `check --json` says of the clean file."""
    TABLE.to_csv(path := tmp_path_factory.mktemp("clean") / "table.csv", index=False)
    return checked(path, *OPTIONS)


@pytest.mark.parametrize("way", WAYS)
def test_reads_as_the_clean_file(tmp_path, clean, way):
    WAYS[way](tmp_path / "export.xls")
    sample = load(tmp_path / "export.xls")
    assert describe(sample) == clean
    rows = sample.used
    assert list(rows["subject"]) == list(TABLE["id"])
    assert list(rows["comment"]) == list(TABLE["comment"].str.replace("\n", " "))
    assert list(rows["rating"]) == list(TABLE["rating"])


def test_qualtrics_columns_can_be_named_by_their_question(tmp_path):
    WAYS["qualtrics"](tmp_path / "a.csv")
    assert checked(tmp_path / "a.csv", "--text", "Any comments?", *OPTIONS[2:])["rows_read"] == 12


def test_spss_ratings_follow_their_codes(tmp_path):
    labels = {"rating": {1: "Weak", 2: "Able", 3: "Superb", 9: "Not observed"}}
    pyreadstat.write_sav(
        TABLE.assign(rating=[1, 2, 3, 9] * 3), str(tmp_path / "a.sav"), variable_value_labels=labels
    )
    rows = load(tmp_path / "a.sav").rows
    assert (list(rows["rating"][:3]), rows["reason"].iloc[3]) == ([1, 2, 3], "not_rated")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (HEADER.encode(), "no rows"),
        (CSV.encode() + b'z,F,3,"never closed\ny,M,2,fine\n', "Row 14 has a quotation mark"),
        (CSV.encode() + b"z,F,3,one, two\n", "more cells than column names in row 14"),
        (CSV.encode() + b"z,F,3,one\ntwo\ny,M,2,fine\n", "too few cells in row 15"),
        (CSV.encode() + b"z,F,3,caf\xe9\n", "not valid utf-8"),
        (CSV.replace("gender", "comment", 1).encode(), "2 columns are named"),
        (CSV.replace("comment", "comments", 1).encode(), "Did you mean 'comments'"),
        (CSV.encode() + b"z,F,3," + b"a" * 50_001, "row 14 is longer than the limit"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"%PDF-1.7", "not a table"),
    ],
    ids=range(11),
)
def test_a_bad_file_gets_one_message(tmp_path, content, cause):
    (tmp_path / "bad.csv").write_bytes(content)
    message = refused("check", tmp_path / "bad.csv", *OPTIONS)
    assert "bad.csv" in message
    assert cause in message


def test_a_file_that_joins_two_encodings_is_never_read_in_silence(tmp_path):
    (tmp_path / "a.csv").write_bytes(CSV.encode("cp1252") + BODY.encode() * 50)
    status, out, err = call("check", tmp_path / "a.csv", *OPTIONS)
    assert (
        ("mixes encodings" in " ".join(out.split())) if status == 0 else ("not valid utf-8" in err)
    )


def test_two_fitting_worksheets_need_a_choice(tmp_path):
    with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
        TABLE.to_excel(book, sheet_name="2023", index=False)
        TABLE[:8].to_excel(book, sheet_name="2024", index=False)
    assert "--sheet" in refused("check", tmp_path / "a.xlsx", *OPTIONS)
    assert checked(tmp_path / "a.xlsx", *OPTIONS, "--sheet", "2024")["rows_read"] == 8


def test_limits(tmp_path, save, monkeypatch):
    with (tmp_path / "huge.csv").open("wb") as stream:
        stream.truncate(limits.MAX_BYTES + 1)
    assert "larger than the limit" in refused("check", tmp_path / "huge.csv", *OPTIONS)
    monkeypatch.setattr(limits, "MAX_ROWS", 11)
    assert "limit of 11 rows" in refused("check", save(TABLE), *OPTIONS)


MARKED = pd.DataFrame(
    {
        "id": [f"zqid{i}" for i in range(12)],
        "gender": ["F", "M"] * 6,
        "rating": [1, 2, 3, 4] * 3,
        "comment": [f"zqword{i} was thorough{', mostly' if i % 3 else ''}" for i in range(12)],
    }
)
LINES = {
    "csv": MARKED.to_csv(index=False).splitlines(),
    "tsv": MARKED.to_csv(index=False, sep="\t").splitlines(),
    "json lines": MARKED.to_json(orient="records", lines=True).splitlines(),
}


@pytest.mark.slow
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=400)
@given(
    st.sampled_from(sorted(LINES)),
    st.integers(1, 11),
    st.integers(0, 3),
    st.sampled_from([0, 0, 1, 3, 9]),
    st.sampled_from([0, 0, 1, 2, 30]),
    st.sampled_from('"\n,\t') | st.text(',;"\n\t {}<>#=0.-e', max_size=8),
)
def test_damage_to_one_row_stops_or_leaves_the_others_as_they_were(
    tmp_path, way, row, cell, offset, length, junk
):
    lines = list(LINES[way])
    at = len(lines) - len(MARKED) + row
    cell_starts = [found.end() for found in re.finditer(r"^|[,\t]", lines[at])]
    start = cell_starts[cell] + offset
    lines[at] = lines[at][:start] + junk + lines[at][start + length :]
    (tmp_path / "a").write_text("\n".join(lines) + "\n")
    try:
        used = load(tmp_path / "a").used
    except InputError as error:
        assert "zq" not in str(error)
        # A crash inside a reader is also an InputError, but one that cannot say where.
        assert re.search(r"\b(rows?|line) \d", str(error), re.IGNORECASE)
    else:
        read = set(
            used[["subject", "group:gender", "rating", "comment"]].itertuples(
                index=False, name=None
            )
        )
        assert set(MARKED.drop(index=row).itertuples(index=False, name=None)) <= read
