"""Limits on input, and the checks that come before a file is opened."""

from pathlib import Path

from faintpraise.errors import InputError

MAX_BYTES = 1024**3
MAX_ROWS = 1_000_000
MAX_CELLS = 100_000_000
MAX_COMMENT = 50_000
MAX_LEVELS = 30
MAX_BY_LEVELS = 100
HEADER_WITHIN = 50

A_DOCUMENT = (
    "It is a document, not a table. For letters, give the folder that holds them. Export a table "
    "as CSV or xlsx."
)


def check_file(path: Path, limit: int = MAX_BYTES) -> None:
    """Stop unless a path is a file that is worth opening.

    Args:
        path: What the user gave.
        limit: The most bytes that it may have.

    Raises:
        InputError: It is a folder, or is missing, out of reach, empty or too large.
    """
    try:
        if path.is_dir():
            raise InputError("It is a folder, not a file.")
        if not path.is_file():
            raise InputError("It does not exist. Check the path.")
        size = path.stat().st_size
    except OSError as error:
        raise InputError(f"It cannot be opened: {error.strerror}.") from None

    if not size:
        raise InputError("It is empty. Export it again.")
    if size > limit:
        raise InputError(
            f"It is larger than the limit of {limit // 2**20:,} MB. Remove what is not needed."
        )


def check_size(rows: int, cells: int = 0, spare: int = HEADER_WITHIN) -> None:
    """Stop before a table fills the memory.

    Args:
        rows: How many rows it has so far.
        cells: How many cells.
        spare: How many of the rows may be titles and headers, not yet told from data.

    Raises:
        InputError: It has too many of either.
    """
    if rows > MAX_ROWS + spare:
        raise InputError(
            f"It has more than the limit of {MAX_ROWS:,} rows. Split it, by year or site for "
            "example."
        )
    if cells > MAX_CELLS:
        raise InputError(
            f"It has more than the limit of {MAX_CELLS:,} cells. Remove the columns that are not "
            "needed."
        )
