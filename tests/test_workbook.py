"""private/comments.xlsx: what it holds, that text stays text, and that edits are never lost."""

import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from conftest import FULL, call
from faintpraise import Dataset, open_run, pipeline, simulate
from faintpraise.display import spreadsheet
from faintpraise.form.published import report_in
from faintpraise.report import workbook
from faintpraise.runs.folder import RunFolder
from faintpraise.settings import Settings

NGRAM = ["--model", "ngram"]


def read(path, sheet="Comments"):
    return pd.read_excel(path, sheet, dtype=object)


def notes(path):
    return dict(openpyxl.load_workbook(path)["Read me"].values)


def test_every_row_leads_back_to_its_review(stored_run):
    path = stored_run / "private/comments.xlsx"
    comments = read(path).set_index("Row")
    table = pd.read_csv(stored_run.parent / "table.csv")
    typed = table.set_axis(table.index + 2).loc[comments.index]
    stored = open_run(stored_run).rows

    assert list(comments.index) == list(stored.index)
    for ours, theirs in {
        "Person": "student_id",
        "Writer": "assessor_id",
        "student_gender": "student_gender",
        "site": "site",
    }.items():
        assert list(comments[ours]) == list(typed[theirs])
    assert list(comments["Rating"]) == list(stored["rating"])
    assert list(comments["Sounds like"]) == pytest.approx(list(stored["prediction"]), abs=0.005)
    assert list(comments["Comment"]) == list(stored["masked"])

    book = openpyxl.load_workbook(path)
    sheet = book["Comments"]
    assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("B2", sheet.dimensions)
    assert (book.sheetnames[0], book.active.title) == ("Comments", "Read me")
    assert "ranks comments for reading and judges nobody" in book.active["B1"].value
    assert "table.csv" in notes(path)["Finding the review"]


def test_it_holds_no_unmasked_comment_and_stays_out_of_the_report(stored_run):
    with zipfile.ZipFile(stored_run / "private/comments.xlsx") as archive:
        everything = " ".join(archive.read(name).decode() for name in archive.namelist())
    names = pd.read_csv(stored_run.parent / "table.csv")["student_name"].str.split().explode()
    assert not [name for name in set(names) if f" {name.lower()} " in everything.lower()]
    assert "Unmasked" not in everything
    assert not list((stored_run / "report").rglob("*.xlsx"))
    assert not list(stored_run.rglob(".partial-*"))
    assert "comments.xlsx" in report_in(RunFolder(stored_run)).files()


def test_two_exports_without_a_rating_or_ids(export, bare, tmp_path):
    table = export[["comment", "student_gender"]].head(200).copy()
    table.loc[150, "comment"] = ""
    files = [tmp_path / "old.csv", tmp_path / "new.csv"]
    table[:120].to_csv(files[0], index=False)
    table[120:].to_csv(files[1], index=False)
    roles = ["--text", "comment", "--group", "student_gender", *NGRAM]
    status, out, err = call("run", *files, *roles, "--out", tmp_path / "run")
    assert status == 0, err

    path = tmp_path / "run/private/comments.xlsx"
    assert str(path) in out
    comments = read(path)
    assert list(comments) == ["Row", "File", "student_gender", "Comment", "Words"]
    assert comments[["File", "Row"]].iloc[-1].tolist() == ["new.csv", 81]
    assert ["new.csv", 32] in read(path, "No comment")[["File", "Row"]].to_numpy().tolist()
    assert "Too little to go on" in notes(path)


def test_a_letter_is_found_by_its_file(tmp_path):
    letters = simulate.letters(applicants=12, each=1, writers=6, words=80)
    (tmp_path / "letters").mkdir()
    for one in letters.itertuples():
        text = "\n\n".join([one.greeting, one.body, one.signature])
        (tmp_path / f"letters/{one.applicant_id}.txt").write_text(text, "utf-8")
    letters.assign(gender=["F", "M"] * 6)[["applicant_id", "gender"]].to_csv(
        tmp_path / "roster.csv", index=False
    )
    given = {
        "data": "letters",
        "roster": "roster.csv",
        "subject": "applicant_id",
        "group": "gender",
    }
    data = pipeline.dataset(Settings().changed(given, tmp_path))
    workbook.write(tmp_path / "a.xlsx", data, pd.DataFrame())

    comments = read(tmp_path / "a.xlsx")
    assert len(comments) == 12
    assert list(comments["Letter"]) == list(comments["Person"] + ".txt")
    assert "Finding the letter" in notes(tmp_path / "a.xlsx")
    assert "letter_file" not in data.others


def test_each_score_has_the_sentence_that_counted_most(tmp_path):
    frame = pd.DataFrame(
        {
            "text": ["fine. read more.", "fine.", "a b"] * 4,
            "group": ["F", "M"] * 6,
            "rating": [1, 2, 3] * 4,
            "measure:suggestion": [0.914, 0.1, 0] * 4,
            "measure:agency": [0.3, 0.52, 0.5] * 4,
        }
    )
    sentences = pd.DataFrame(
        [["fine.", 0.1, 0.52], ["read more.", 0.9, 0.08], ["fine.", 0.1, 0.52]],
        [0, 0, 1],
        ["sentence", "measure:suggestion", "measure:agency"],
    )
    data = Dataset.from_frame(frame, text="text", group="group")
    workbook.write(tmp_path / "a.xlsx", data, sentences)

    comments = pd.read_excel(tmp_path / "a.xlsx", keep_default_na=False).head(3)
    assert list(comments["Advice"]) == [91, 10, 0]
    assert list(comments["Advice (sentence)"]) == ["read more.", "", ""]
    assert list(comments["Agency (sentence)"]) == ["read more.", "", ""]
    assert "A low rating with no advice" in notes(tmp_path / "a.xlsx")


def test_the_scores_and_sentences_are_the_runs_own(export, tiny):
    frame = export.head(60).assign(comment=export["comment"].str.lower(), rating=[1, 2] * 30)
    data = Dataset.from_frame(frame[frame["comment"] != ""], text="comment", group="student_gender")
    cache = pipeline.Cache()
    data = cache.measure(data)
    sentences = cache.every_sentence(data)
    alone = cache.sentences(data, "criticism", data.commented.index)
    assert list(sentences.index) == list(alone["row"])
    assert list(sentences["measure:criticism"]) == list(alone["score"])


def test_text_stays_text(tmp_path):
    texts = ["=1+1", "+SUM(A1)", "@cmd", "007", "1e5", "TRUE", "http://example.org", "{=A1}", " a "]
    odd = ["bell\x07", "_x0041_", "<r><t>a</t></r>", "a\uffff", "😀" * 20_000, "w" * 32_767]
    column = spreadsheet.Column("=heading", pd.Series([*texts, *odd], dtype=object))
    spreadsheet.write(tmp_path / "a.xlsx", {"Comments": [column]}, [("=a", "=b")])

    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    cells = [cell for sheet in book for row in sheet for cell in row]
    assert {(cell.data_type, cell.hyperlink) for cell in cells} == {("s", None)}
    assert [cell.value for cell in cells[:10]] == ["=heading", *texts]
    *escaped, emoji, longest = (cell.value for cell in cells[10:16])
    # openpyxl leaves it to its caller to undo Excel's escapes.
    assert [openpyxl.utils.escape.unescape(text).strip() for text in escaped] == odd[:4]
    assert emoji.endswith("😀 [The rest is too long for a cell.]")
    assert len(emoji.encode("utf-16-le")) <= 2 * 32_767
    assert longest == odd[-1]


@pytest.mark.parametrize("kind", [object, float, "string", "Int64"])
def test_what_is_missing_stays_empty(kind, tmp_path):
    columns = [
        spreadsheet.Column("none", pd.Series([None, None], dtype=kind)),
        spreadsheet.Column("some", pd.Series([None, 1], dtype=object).astype(kind)),
    ]
    spreadsheet.write(tmp_path / "a.xlsx", {"Comments": columns}, [])
    rows = openpyxl.load_workbook(tmp_path / "a.xlsx")["Comments"].values
    assert [str(cell) for row in rows for cell in row][2:] == ["None", "None", "None", "1"]


@pytest.fixture
def rerun(export, bare, tmp_path):
    """Runs a small study, and then holds the function that runs it again."""
    export.head(150).to_csv(tmp_path / "a.csv", index=False)

    def run(*options):
        status, out, err = call("run", tmp_path / "a.csv", *FULL, *NGRAM, *options, "--out", home)
        assert status == 0, err
        return out

    home = tmp_path / "run"
    run()
    return run


def edit(path):
    book = openpyxl.load_workbook(path)
    book["Comments"]["Z2"] = "Sent back"
    book.save(path)
    return path.read_bytes()


def test_edits_stay_in_place_until_the_workbook_changes_and_are_then_kept(rerun, tmp_path):
    path = tmp_path / "run/private/comments.xlsx"
    edited = edit(path)
    assert "you edited" not in rerun() + rerun("--from", "6")
    assert path.read_bytes() == edited

    assert "edited-comments-1.xlsx" in rerun("--adjust", "site")
    assert path.with_name("edited-comments-1.xlsx").read_bytes() == edited
    assert "site" in read(path)

    rerun()
    assert [one.name for one in path.parent.glob("edited-*")] == ["edited-comments-1.xlsx"]
    assert "site" not in read(path)


def test_an_open_workbook_stops_no_run(rerun, tmp_path, monkeypatch):
    path = tmp_path / "run/private/comments.xlsx"
    edited = edit(path)
    replace = Path.replace

    def as_on_windows(source, target):
        if path in (source, target):
            raise PermissionError
        return replace(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", as_on_windows)
        patch.setattr("faintpraise.plumbing.atomic._SECONDS_BETWEEN", 0)
        assert "is open, so it is still the earlier run's" in rerun("--adjust", "site")
    assert path.read_bytes() == edited

    assert "06 Report: unchanged" in rerun("--adjust", "site")
    assert "site" in read(path)
    assert path.with_name("edited-comments-1.xlsx").read_bytes() == edited


def test_the_same_study_gives_the_same_bytes(stored_run, tmp_path):
    """Or else every rerun would move the owner's edits aside."""
    data = pipeline.mask(pipeline.read(stored_run / "private/study.toml"))
    data = data.scored(open_run(stored_run).rows["prediction"])
    workbook.write(tmp_path / "a.xlsx", data, pd.DataFrame())
    assert (tmp_path / "a.xlsx").read_bytes() == (stored_run / "private/comments.xlsx").read_bytes()
