"""Errors, and the pieces of their messages.

A message gives row numbers, and never a comment, a name or an id.
"""

import re
import shlex
import sys
from collections.abc import Iterable
from difflib import get_close_matches

ROWS_PER_FILE = 10_000_000  # Of several exports, row 17 of the second is numbered 20000017.


class InputError(ValueError):
    """The input or the options are at fault. The message names the cause and the remedy."""

    def _render_traceback_(self) -> list[str]:
        """What a notebook shows in place of a traceback."""
        return [f"InputError: {self}"]


class NotStored(InputError):
    """A change needs more than the dataset holds."""


class RunError(RuntimeError):
    """A run stopped for a reason other than its input. The message is safe to show."""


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


def rows_named(numbers: Iterable[int]) -> str:
    """Name rows in a message.

    Args:
        numbers: The rows, as the table's index numbers them.

    Returns:
        'row 4' or 'rows 4, 9, 12, 13, 20 and 31 more'. Of several exports, 'row 4 of File 2'.
    """
    places = (divmod(number, ROWS_PER_FILE) for number in numbers)
    rows = [f"{row} of File {file}" if file else str(row) for file, row in places]
    noun = "row" if len(rows) == 1 else "rows"
    more = f" and {len(rows) - 5:,} more" if len(rows) > 5 else ""
    return f"{noun} {', '.join(rows[:5])}{more}"
