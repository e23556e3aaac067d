"""Guess which column plays which part, for `faintpraise check FILE`. The guesses are shown, never used silently."""

import re
from pathlib import Path

from faintpraise.errors import InputError
from faintpraise.reading.cells import read_column
from faintpraise.reading.ratings import read_ratings
from faintpraise.reading.table import Table, naming, read_table
from faintpraise.reading.values import DATE, NOT_RATED, NUMBER, canonical
from faintpraise.settings import Settings

_WRITER = r"assessor|evaluator|(?<![a-z])rater|reviewer|supervisor|attending|preceptor|manager|author"
_GROUP = r"gender|sex|race|ethnic|minorit|urim|disab|group"
_PERSON = r"subject|student|resident|trainee|learner|employee|person|evaluatee|candidate|teacher|professor|record"
_RATING = r"rating|overall|global|score|grade|stars"
_USUAL_NAME = rf"(?:\w+ ){{0,2}}(?:{_GROUP}|{_RATING}|comment|feedback|text|id|q\d+)\w*"


def suggest(settings: Settings) -> tuple[Settings, list[str]]:
    """The settings with their gaps filled where a column fits, and the file's column names."""
    assert settings.data
    with naming(settings.data):
        table = read_table(Path(settings.data), sheet=settings.sheet, encoding=settings.encoding)
        names = [name for name in table.names if name and table.names.count(name) == 1]
        _require_header(table)
        cells = {name: table.column(name).head(5000) for name in names}
    cells = {name: column[column != ""] for name, column in cells.items() if (column != "").any()}
    about = dict(zip(table.names, table.questions, strict=False))

    def called(pattern: str, unless: str = "$^") -> list[str]:
        titles = {name: f"{name} {about.get(name, '')}".lower() for name in cells if name not in text}
        return [name for name, title in titles.items() if re.search(pattern, title) and not re.search(unless, title)]

    def is_rating(name: str) -> bool:
        try:
            return (
                2
                <= read_ratings(read_column(name, cells[name], table.codes(name)[cells[name].index])).values.nunique()
                <= 12
            )
        except InputError:
            return False

    text = [
        name for name, one in cells.items() if one.str.count(" ").mean() >= 4 and one.nunique() > min(12, len(one) / 2)
    ]
    few = {name for name, column in cells.items() if column.nunique() <= 30}
    ratings = called(_RATING) or [name for name in called("", f"{_GROUP}|{_PERSON}|{_WRITER}") if is_rating(name)]
    ratings.sort(key=lambda name: not re.search("overall|global", name.lower()))
    subjects = called(_PERSON, f"{_GROUP}|{_WRITER}|{_RATING}|date") or called(r"^id\b")
    assessors = called(_WRITER, f"{_GROUP}|{_RATING}|rank|role")
    guesses = {
        "text": text or called("comment|feedback|narrative|text|review"),
        "rating": next(iter(ratings), None),
        "group": [name for name in called(_GROUP, _WRITER) if name in few],
        "subject": min(subjects, key=lambda name: "name" in name.lower(), default=None),
        "assessor": min(assessors, key=lambda name: "name" in name.lower(), default=None),
        "assessor_group": next((name for name in called(_GROUP) if name in called(_WRITER) and name in few), None),
        "names": called("name", "school|site|course|event|hospital|department|form|rotation"),
    }
    return settings.changed({key: value for key, value in guesses.items() if not getattr(settings, key)}), names


def _require_header(table: Table) -> None:
    """A first row that is data must not be printed as if it were column names."""
    names = {place: name for place, name in enumerate(table.names) if name}
    like_data = any(
        NUMBER.fullmatch(name) or (DATE.fullmatch(name) and not name.isalpha()) or (table.cells[place] == name).any()
        for place, name in names.items()
    )
    usual_name = any(
        re.fullmatch(_USUAL_NAME, " ".join(re.findall(r"[^\W_]+", name.lower()))) for name in names.values()
    )
    over_numbers = any(
        canonical(name) not in NOT_RATED and table.cells[place].head(100).str.match(r"\d").mean() > 0.5
        for place, name in names.items()
    )
    if like_data or len(names) < 2 or not (usual_name or over_numbers or table.questions):
        raise InputError(
            "No row of column names was found. Add one, or give the columns with --text, --rating, --group."
        )
