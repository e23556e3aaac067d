"""Find the header in a grid, and set aside the rows around it that are not data."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import pairwise, zip_longest
from pathlib import Path
from statistics import median_high

import pandas as pd

from faintpraise.errors import InputError, did_you_mean, rows_named
from faintpraise.reading import headers, limits
from faintpraise.reading.formats import read_grids
from faintpraise.reading.grids import Grid
from faintpraise.reading.naming import STAND_IN, without_names
from faintpraise.reading.values import NOT_RATED, NUMBER, canonical, header_key

_RULE = re.compile(r"[-=_:]*")
QUALTRICS = {"responseid", "startdate", "enddate", "recordeddate"}
_TOTALS = {"total", "totals", "grand total", "average", "mean", "sum"}


@dataclass
class Table:
    """Text cells, with columns by position and the file's own row numbers as the index.

    `shared` lists the questions that stand above several columns, and so name none of them.
    """

    cells: pd.DataFrame
    names: list[str]
    kind: str
    questions: list[str] = field(default_factory=list)
    labels: dict[str, dict[str, str]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    short_rows: dict[int, int] = field(default_factory=dict)
    shared: list[str] = field(default_factory=list)

    def titles(self) -> list[tuple[str, str]]:
        """Each column's name and question."""
        return list(zip_longest(self.names, self.questions, fillvalue=""))

    def find(self, name: str) -> int | None:
        """The position of a column: by its exact name, loosely, by its question, or without its unit."""
        self._refuse_shared(name)
        loose = [list(map(header_key, names)) for names in (self.names, self.questions)]
        bare = list(map(_without_unit, self.names))
        if STAND_IN in name:  # As in "[name] rating", which the report can show.
            loose += [
                [header_key(without_names(title)) for title in titles]
                for titles in (self.names, self.questions)
            ]
        for wanted, headings in [
            (name, self.names),
            *((header_key(name), keys) for keys in (*loose, bare)),
        ]:
            if wanted and wanted in headings:
                if headings.count(wanted) > 1:
                    raise InputError(
                        f"{headings.count(wanted)} columns are named '{name}'. Rename all but one."
                    )
                return headings.index(wanted)
        return None

    def _refuse_shared(self, name: str) -> None:
        """A matrix's question must not pass for its first row, or for a row that has the same words."""
        for question in self.shared:
            if name not in self.names and header_key(name) in (
                header_key(question),
                _without_unit(question),
            ):
                columns = [own for own in self.names if own.startswith(question + headers.JOINT)]
                raise InputError(
                    f"'{name}' stands above {len(columns)} columns. Name the one that you mean, as in "
                    f"'{name}{headers.JOINT}...'. `faintpraise check FILE` lists the columns."
                )

    def has(self, name: str) -> bool:
        return self.find(name) is not None

    def besides(self, taken: Sequence[str]) -> list[str]:
        """The other columns that have a name of their own."""
        places, names = set(map(self.find, taken)), self.names
        return [
            name
            for place, name in enumerate(names)
            if name and place not in places and names.count(name) == 1
        ]

    def codes(self, name: str) -> pd.Series:
        """A column as stored."""
        place = self.find(name)
        if place is None:
            hint = did_you_mean(name, [heading for heading in self.names if len(heading) < 40])
            if ":" in name and self.has(dated := name.rpartition(":")[0]):
                hint = f" Dates can be split only as {dated}:year or, in --by, at a day: {dated}:2017-07-01."
            raise InputError(
                f"It has no column '{name}'.{hint} `faintpraise check FILE` lists the columns."
            )
        return self.cells[place]

    def column(self, name: str) -> pd.Series:
        """A column with its value labels applied."""
        return self.labelled(self.codes(name))

    def labelled(self, codes: pd.Series) -> pd.Series:
        """The labels of a column's codes. The series' name is the column's position."""
        labels = self.labels.get(self.names[codes.name])
        return codes.map(lambda code: labels.get(code, code)) if labels else codes


def _without_unit(heading: str) -> str:
    return header_key(re.sub(r"[(（\[].*", "", heading))


@contextmanager
def naming(path: Path | str) -> Iterator[None]:
    """Put a file's name before the message of any InputError."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{Path(path).name}: {error}") from None


def read_table(
    path: Path,
    wanted: Sequence[str] = (),
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    mac: bool = True,
) -> Table:
    """The table in a file. The `wanted` column names pick out its separator, worksheet and header row."""
    keys = set(map(header_key, wanted))

    def known(row: list[str]) -> int:
        return len(keys & {header_key(cell) for cell in row if len(cell) < 1000})

    grids = [grid for grid in read_grids(path, encoding, known, mac) if any(grid.rows)]
    if not grids:
        raise InputError("It holds no rows. Export it again.")
    grid = _choose(
        grids, [max(map(known, grid.rows[: limits.HEADER_WITHIN])) for grid in grids], sheet
    )
    rows = [(number, list(map(str.strip, row))) for number, row in enumerate(grid.rows, 1) if row]
    at = (
        0
        if grid.has_header
        else _header_row([row for _, row in rows[: 2 * limits.HEADER_WITHIN]], known)
    )
    table = _frame(rows[at][1], rows[at + 1 :], grid)
    if at:
        table.notes.insert(
            0, f"The header is in row {rows[at][0]}; the rows above it were set aside."
        )
    if sheet is not None and len(grids) == 1 and not grid.name:
        table.notes.append("--sheet matches nothing, since the file has no worksheets.")
    if table.cells.empty:
        raise InputError("It has no rows of data under a header. Export it again.")
    limits.check_size(len(table.cells), spare=0)
    return table


def _header_row(rows: list[list[str]], known: Callable[[list[str]], int]) -> int:
    """The row that names most of the wanted columns. Failing that, the first that is as wide as the table."""
    # Above a wide matrix, most of SurveyMonkey's first row is blank.
    for at, (upper, lower) in enumerate(pairwise(rows[: limits.HEADER_WITHIN])):
        if headers.is_surveymonkey(upper, lower):
            return at
    filled = [sum(map(bool, row)) for row in rows]
    ends = [max(place for place, cell in enumerate(row) if cell) for row in rows]
    usual, usual_end = median_high(filled), median_high(ends)

    def is_wide(at: int) -> bool:
        """A header may leave a few names blank. A title is shorter, and stops at the left."""
        nearly_full = filled[at] > usual / 2 and (
            ends[at] >= usual_end or filled[at] == usual - 1 > 2
        )
        return filled[at] >= usual or (nearly_full and not any(map(NUMBER.fullmatch, rows[at])))

    at = max(
        range(min(len(rows), limits.HEADER_WITHIN)), key=lambda i: (known(rows[i]), is_wide(i), -i)
    )
    # Columns that were asked for by their questions find the second row of a survey's header.
    if at and filled[at - 1] > max(2, filled[at] / 2) and _survey_rows(rows[at:]):
        return at - 1
    return at


def _choose(grids: list[Grid], matches: list[int], sheet: str | None) -> Grid:
    if sheet is not None and (len(grids) > 1 or grids[0].name):
        named = [grid for grid in grids if grid.name.casefold() == sheet.casefold()]
        named += [grid for number, grid in enumerate(grids, 1) if str(number) == sheet]
        if not named:
            raise InputError(
                f"It has no such visible worksheet. Give --sheet a name, or a number up to {len(grids)}."
            )
        return named[0]
    best = [number for number, count in enumerate(matches, 1) if count == max(matches)]
    if len(best) > 1 and max(matches):
        raise InputError(
            f"Worksheets {' and '.join(map(str, best))} have the same columns. Choose one with --sheet."
        )
    return max((grids[number - 1] for number in best), key=lambda grid: len(grid.rows))


def _frame(header: list[str], body: list[tuple[int, list[str]]], grid: Grid) -> Table:
    notes = list(grid.notes)
    aside = [number for number, row in body if row == header or all(map(_RULE.fullmatch, row))]
    skipped = set(aside)
    body = [(number, row) for number, row in body if number not in skipped]
    while body and not grid.has_header and _is_footer(body[-1][1], header, grid.ragged):
        aside.append(body.pop()[0])
    extra = 0 if grid.has_header else _extra_headers(header, [row for _, row in body[:500]])
    questions = grid.questions
    shared: list[str] = []
    if extra:
        questions = body[0][1]
        header, shared = headers.column_names(header, questions)
    aside += [number for number, _ in body[:extra]]
    body = body[extra:]
    if aside:
        notes.append(
            f"Set aside as headers, rules or footers, not data: {rows_named(sorted(aside))}."
        )

    width = len(header)
    if grid.ragged and (long := [number for number, row in body if any(row[width:])]):
        raise InputError(
            f"There are more cells than column names in {rows_named(long)}. A comment with a separator in it needs "
            "quotation marks: mend it, or export as xlsx."
        )
    limits.check_size(len(body), len(body) * width)
    cells = [
        row if len(row) == width else row[:width] + [""] * (width - len(row)) for _, row in body
    ]
    frame = pd.DataFrame(
        cells, index=[number for number, _ in body], columns=range(width), dtype=object
    )
    short = {number: len(row) for number, row in body if grid.ragged and len(row) < width}
    return Table(frame, header, grid.kind, questions, grid.labels, notes, short, shared)


def _is_footer(row: list[str], header: list[str], ragged: bool) -> bool:
    filled = [cell for cell in row if cell]
    if canonical(filled[0]) in _TOTALS:
        return len(filled) < sum(map(bool, header)) and all(
            NUMBER.fullmatch(cell) for cell in filled[1:]
        )
    remark = re.match(
        r"```|(?:exported|generated|printed|downloaded|page \d|source:|confidential)",
        filled[0],
        re.I,
    )
    return (
        len(filled) == 1
        and len(header) > 2
        and bool(remark)
        and (len(row) == 1 or not ragged or bool(row[0]))
    )


def _extra_headers(header: list[str], rows: list[list[str]]) -> int:
    """How many rows under the header belong to it: a survey's, a row of units, or the lower half of merged names."""
    if count := _survey_rows(rows):
        return count
    if len(rows) < 2:
        return 0
    if headers.is_surveymonkey(header, rows[0]):
        return 1
    units = all(
        re.fullmatch(r"-?|[(\[][^\d]{1,20}[)\]]|[(\[]\d+ ?(?:-|–|to) ?\d+[)\]]", cell)
        for cell in rows[0]
    )
    if units or sum(name == cell != "" for name, cell in zip(header, rows[0], strict=False)) > 1:
        return 1
    # Under names such as Q1, a row of questions has no number, and nothing that another row has too.
    if len(rows) <= 5 or not any(re.fullmatch(r"(?:Q|QID|V)\d+\w*", name) for name in header):
        return 0
    answers = {canonical(cell) for row in rows[1:] for cell in row} | NOT_RATED
    return int(
        not any(canonical(cell) in answers or NUMBER.fullmatch(cell) for cell in rows[0] if cell)
    )


def _survey_rows(rows: list[list[str]]) -> int:
    """How many of the rows under a header a survey tool added to it: questions, import ids or kinds of answer."""
    for count, row in enumerate(rows[:2], 1):
        if any(re.match(r"""\{\s*["']ImportId""", cell) for cell in row):
            return count
    if not rows:
        return 0
    qualtrics = QUALTRICS & set(map(header_key, rows[0]))
    surveymonkey = headers.KINDS_OF_ANSWER & set(rows[0]) - {
        cell for row in rows[1:] for cell in row
    }
    return 1 if qualtrics or surveymonkey else 0
