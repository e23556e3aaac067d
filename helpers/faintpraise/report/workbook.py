"""private/comments.xlsx: each comment with its scores, to find the reviews to send back."""

import tomllib
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from faintpraise.analysis.measures import MEASURE
from faintpraise.dataset import Dataset
from faintpraise.display import spreadsheet
from faintpraise.display.phrases import capital
from faintpraise.display.spreadsheet import Column
from faintpraise.errors import place_of

_NOTES = tomllib.loads(Path(__file__).with_name("workbook.toml").read_text("utf-8"))
# Under this, neither a comment nor any of its sentences shows much, and no sentence is quoted.
_WORTH_QUOTING = 0.3


def write(target: Path, data: Dataset, sentences: pd.DataFrame) -> None:
    """Write the owner's workbook. It holds everyone, also those who are in no figure.

    Args:
        target: The file, which must never lie in report/.
        data: The rows, with whatever scores they have.
        sentences: Each `sentence` of each comment, indexed by the comment's row. Its other columns
            are its scores, named as the dataset's are.
    """
    rows = data.commented
    tables = {
        "Comments": [
            *_whose(data, rows),
            *_ratings(data, rows),
            Column("Comment", rows.get("as_written", rows["masked"]), 80),
            Column("Words", rows["length"], 8),
            *_other_columns(data, rows),
            *_scores(rows, sentences),
        ]
    }
    empty = data.rows.drop(rows.index)
    if len(empty):
        tables["No comment"] = [
            *_whose(data, empty),
            *_ratings(data, empty),
            *_other_columns(data, empty),
        ]
    spreadsheet.write(target, tables, list(_notes(data, has_empty=len(empty) > 0)))


def _whose(data: Dataset, rows: pd.DataFrame) -> Iterator[Column]:
    """Where each row stands in the user's files, and whom it is about and by."""
    settings = data.settings
    places = pd.DataFrame(map(place_of, rows.index), rows.index)
    yield Column("Row", places["row"], 8)
    if places["sheet"].any():
        yield Column("Worksheet", places["sheet"])
    if places["file"].any():
        yield Column("File", places["file"].map(dict(enumerate(_file_names(data), 1))), 20)
    if "letter_file" in rows:
        yield Column("Letter", rows["letter_file"], 28)

    if settings.subject:
        yield Column("Person", rows["subject"], 18)
    for group in data.groups:
        yield Column(group, rows[group].astype(object), 14)
    if settings.assessor:
        yield Column("Writer", rows["assessor"], 18)
    if settings.assessor_group:
        yield Column("Writer's group", rows["assessor_group"])


def _file_names(data: Dataset) -> list[str]:
    """Where two files have the same name, every file gets its whole path."""
    paths = list(data.settings.data)
    names = [Path(path).name for path in paths]
    return names if len(set(names)) == len(names) else paths


def _ratings(data: Dataset, rows: pd.DataFrame) -> Iterator[Column]:
    if not data.has_rating:
        return
    yield Column("Rating", rows["rating"].round(2), 9)
    labels = rows["rating"].map(data.labels)
    if labels.notna().any():
        yield Column("Rating's label", labels, 16)
    if "prediction" in rows and rows["prediction"].notna().any():
        yield Column("Sounds like", rows["prediction"].round(2))
        yield Column("Mismatch", rows["residual"].round(2))


def _scores(rows: pd.DataFrame, sentences: pd.DataFrame) -> Iterator[Column]:
    """Each score out of 100, and beside it the sentence that counted most."""
    sentences = sentences.rename_axis("row").reset_index()
    for column, scores in rows.filter(regex="^(measure|topic):").items():
        name = _called(str(column))
        yield Column(name, (100 * scores).round(), 16, shaded=True)
        if column in sentences:
            yield Column(f"{name} (sentence)", _behind(scores, sentences), 45)


def _called(column: str) -> str:
    """A score's name in the report, such as "Advice" for the measure `suggestion`."""
    kind, _, name = column.partition(":")
    if kind == "measure":
        name = MEASURE.called(name).label.format(name=name)
    return capital(name)


def _behind(scores: pd.Series, sentences: pd.DataFrame) -> pd.Series:
    """The sentence behind each comment's score, or nothing where there is little to show."""
    own = sentences[scores.name]
    if scores.name == "measure:agency":
        # It runs from low to high, so what counts is how far a sentence lies on the comment's side.
        side = sentences["row"].map(scores >= 0.5).map({True: 1, False: -1})
        own = 2 * side * (own - 0.5)
        scores = 2 * (scores - 0.5).abs()

    clearest = own.groupby(sentences["row"]).idxmax()
    best = sentences[["sentence"]].assign(score=own).loc[clearest].set_axis(clearest.index)
    best = best.reindex(scores.index)
    return best["sentence"].where((best["score"] >= _WORTH_QUOTING) | (scores >= _WORTH_QUOTING))


def _other_columns(data: Dataset, rows: pd.DataFrame) -> Iterator[Column]:
    """The table's other columns that the study used, such as a site to filter by."""
    prefixes = "by|adjust|code|rating" if len(data.ratings) > 1 else "by|adjust|code"
    used = rows.filter(regex=f"^({prefixes}):")
    by_name = {str(column).partition(":")[2]: cells for column, cells in used.items()}
    for name, cells in by_name.items():
        yield Column(name, cells, 14)


def _notes(data: Dataset, *, has_empty: bool) -> Iterator[tuple[str, str]]:
    """The notes of workbook.toml that apply to this study."""
    has_scores = bool(data.rows.filter(regex="^(measure|topic):").shape[1])
    has_advice = "measure:suggestion" in data.rows
    applies = {
        "always": True,
        "demo": data.settings.demo,
        "scores": has_scores,
        "no scores": not has_scores,
        "advice and a rating": has_advice and data.has_rating,
        "advice and no rating": has_advice and not data.has_rating,
        "a table": "letter_file" not in data.rows,
        "letters in files": "letter_file" in data.rows,
        "predictions": "prediction" in data.rows,
        "empty comments": has_empty,
    }
    files = ", ".join(_file_names(data)) or "the simulated table"
    for note in _NOTES["notes"]:
        if applies[note.get("when", "always")]:
            yield note["heading"], note["text"].format(files=files)

    for column in data.rows.filter(regex="^measure:"):
        meaning = MEASURE.called(column.removeprefix("measure:")).meaning
        if meaning:
            yield _called(column), meaning
