"""Errors, and the pieces of their messages.

A message gives row numbers, and never a comment, a name or an id.
"""

import re
import shlex
import sys
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple, Self

# Of several exports, row 17 of the second is numbered 20000017. Of stacked worksheets, row 17 of
# the third is numbered 30000000017. A row can have both.
ROWS_PER_FILE = 10_000_000
ROWS_PER_SHEET = 1000 * ROWS_PER_FILE
# With this in its environment, the command prints a stop's parts as JSON, for the form to read.
STOP_AS_JSON = "FAINTPRAISE_STOP_AS_JSON"

Remedy = dict[str, list[str]]  # The values to give, by option: {"ignore": ["site"]}.


class Advice(str):
    """A message that carries its remedies as data.

    As a string, it is what the command prints. The form words the same parts in its own way, and
    makes a button of each remedy.

    >>> Advice("If it is a place, give ", {"places": ["Ward name"]}, ".")
    "If it is a place, give --places 'Ward name'."

    Attributes:
        parts: Pieces of text and remedies, in order. Advice among them gives its own parts.
    """

    parts: list

    def __new__(cls, *pieces: str | Remedy) -> Self:
        parts: list = []
        for piece in pieces:
            parts += getattr(piece, "parts", [piece])
        texts = [part if isinstance(part, str) else as_flags(part) for part in parts]
        advice = super().__new__(cls, "".join(texts))
        advice.parts = parts
        return advice

    @property
    def remedies(self) -> list[Remedy]:
        """Those that can be taken as they stand. A very long scale has "..." for its middle."""
        remedies = [part for part in self.parts if isinstance(part, dict)]
        return [remedy for remedy in remedies if "..." not in remedy.get("levels", ())]


class InputError(ValueError):
    """The input or the options are at fault. The message names the cause and the remedy.

    It takes the same arguments as `Advice`, and `str(error)` is that advice.
    """

    def __str__(self) -> Advice:
        return Advice(*self.args)

    def _render_traceback_(self) -> list[str]:
        """What a notebook shows in place of a traceback."""
        return [f"InputError: {self}"]


class NotStored(InputError):
    """A change needs more than the dataset holds."""


class RunError(RuntimeError):
    """A run stopped for a reason other than its input. The message is safe to show."""


def flag(name: str) -> str:
    """An option as it is typed.

    Args:
        name: A field of the settings, such as "date_order".

    Returns:
        For example "--date-order".
    """
    return "--" + name.replace("_", "-")


def as_flags(remedy: Remedy) -> str:
    """A remedy in the command's words.

    Args:
        remedy: Values for options that are not switches. "data" and "levels" each stand alone.

    Returns:
        Such as `--by site --by year` or `--levels "Tin" "Gold"`. Exports go by their names.
    """
    if "data" in remedy:
        return ", ".join(Path(path).name for path in remedy["data"])

    words: list[str] = []
    if "levels" in remedy:
        for label in remedy["levels"]:
            # A rating's name, with a colon, begins its own scale.
            if not words or label.endswith(":"):
                words.append("--levels")
            words.append(label if re.fullmatch(r"[-\d.]+", label) else f'"{label}"')
        return " ".join(words)

    for name, values in remedy.items():
        for value in values:
            words += [flag(name), value]
    return command_line(words)


def command_line(words: Iterable[str]) -> str:
    """A command that can be pasted into this platform's shell.

    Args:
        words: Its arguments, as the program should receive them.

    Returns:
        One line, with quotes where they are needed.
    """
    quoted = _in_double_quotes if sys.platform == "win32" else shlex.quote
    return " ".join(map(quoted, words))


def _in_double_quotes(word: str) -> str:
    """cmd.exe knows no other quotes.

    `subprocess.list2cmdline` would leave "rating>=4" bare, to be a redirection.
    """
    if re.fullmatch(r"[\w=:./\\-]+", word):
        return word
    word = re.sub(r'(\\+)(?="|$)', r"\1\1", word)  # Backslashes before a quote would escape it.
    return '"' + word.replace('"', '""') + '"'


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """Suggest what a mistyped word was meant to be.

    Args:
        word: What was typed, in any case.
        choices: What would have been understood.

    Returns:
        A sentence that begins with a space, or nothing if no choice is close.
    """
    folded = {choice.casefold(): choice for choice in choices}
    close = get_close_matches(word.casefold(), folded)
    return f" Did you mean '{folded[close[0]]}'?" if close else ""


class Place(NamedTuple):
    """Where a row stands in the user's own files.

    Attributes:
        file: Which export, from 1. It is 0 if there is only one.
        sheet: Which of the workbook's visible worksheets, from 1. It is 0 unless they are stacked.
        row: The row's number there.
    """

    file: int
    sheet: int
    row: int

    @property
    def part(self) -> str:
        """Such as "File 2" or "worksheet 3 of File 2". It is empty in a study of one table."""
        sheet = [f"worksheet {self.sheet}"] if self.sheet else []
        file = [f"File {self.file}"] if self.file else []
        return " of ".join(sheet + file)


def place_of(number: int) -> Place:
    """Take a row's number apart.

    Args:
        number: The row, as the table's index numbers it.

    Returns:
        Its file, its worksheet and its number there.
    """
    sheet, rest = divmod(number, ROWS_PER_SHEET)
    file, row = divmod(rest, ROWS_PER_FILE)
    return Place(file, sheet, row)


def rows_named(numbers: Iterable[int]) -> str:
    """Name rows in a message.

    Args:
        numbers: The rows, as the table's index numbers them.

    Returns:
        'row 4' or 'rows 4, 9, 12, 13, 20 and 31 more'. Of several exports, 'row 4 of File 2'.
    """
    rows = [f"{place.row} of {place.part}".removesuffix(" of ") for place in map(place_of, numbers)]
    noun = "row" if len(rows) == 1 else "rows"
    more = f" and {len(rows) - 5:,} more" if len(rows) > 5 else ""
    return f"{noun} {', '.join(rows[:5])}{more}"
