"""Which files are a study's letters: those in a folder, or those that an index table names."""

import os
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from zipfile import ZipFile

from faintpraise.errors import InputError
from faintpraise.plumbing import hashing
from faintpraise.reading.formats import XLSX, read_grids

MAX_FILES = 10_000
MAX_PAGES = 20
MAX_LETTER_BYTES = 25 * 2**20
MAX_INDEX_BYTES = 25 * 2**20

PICTURES = (".jpg", ".jpeg", ".png", ".tif", ".tiff", ".heic", ".gif", ".bmp")
DOCUMENTS = (".pdf", ".docx", ".doc", ".odt", ".rtf", ".pages", *PICTURES)
# A roster, an index or a study's settings may lie among the letters.
_NO_LETTERS = (".csv", ".tsv", ".xlsx", ".xls", ".sav", ".dta", ".parquet", ".toml")
_ONE_PATH = re.compile(r"(?i)(?!https?://).{5,400}")
# The zeros are those of UTF-16.
_ANY_ENDING = re.compile(rb"(?i)\.\0?(?:p\0?d\0?f|d\0?o\0?c\0?x?|t\0?x\0?t)(?![a-z])")


class Unreadable(Exception):
    """A file gives no letter.

    Attributes:
        reason: A key of `sample.REASONS`.
    """

    def __init__(self, reason: str) -> None:
        self.reason = reason


def listed(folder: Path) -> list[Path]:
    """List what may be letters, in a folder and in the folders within it.

    Args:
        folder: What the user gave.

    Returns:
        Every file in order of its path, but for tables, hidden files and the output of runs.

    Raises:
        InputError: There are too many, or a folder cannot be opened.
    """
    files: list[Path] = []
    for seen, path in enumerate(_entries(folder)):
        if len(files) == MAX_FILES or seen > 5 * MAX_FILES:
            raise InputError(
                f"It holds more than the limit of {MAX_FILES:,} files. Give the folder that holds "
                "only the letters, or split it by year."
            )
        if path:
            files.append(path)
    return sorted(files)


def _entries(folder: Path) -> Iterator[Path | None]:
    """None stands for whatever is passed over, so that a huge tree of that is given up too."""

    def refuse(error: OSError) -> None:
        raise InputError(f"A folder in it cannot be opened: {error.strerror}.")

    for home, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not _is_no_input(Path(home, name))]
        # A link to a folder is not followed, and so is listed as something that was not read.
        links = [name for name in folders if Path(home, name).is_symlink()]
        yield None
        for name in names + links:
            is_other = name.startswith(".") or name.lower().endswith(_NO_LETTERS)
            yield None if is_other or hashing.is_litter(name) else Path(home, name)


def _is_no_input(folder: Path) -> bool:
    is_run = os.path.exists(folder / "private" / "faintpraise.json")
    return is_run or folder.name.startswith(".") or folder.parts[-2:] == ("runs", "_form")


def is_file_name(cell: str) -> bool:
    """Tell the name of a letter's file from a comment.

    Args:
        cell: A table's.

    Returns:
        Whether it ends as a document's name does, and is no link.
    """
    return cell.lower().endswith((*DOCUMENTS, ".txt")) and bool(_ONE_PATH.fullmatch(cell))


def are_file_names(cells: Collection[str]) -> bool:
    """Tell an index of files from a column of comments.

    Args:
        cells: The filled cells of a column.

    Returns:
        Whether more than a fifth of them name files.
    """
    return sum(map(is_file_name, cells)) > len(cells) / 5


def path_of(cell: str, table: Path) -> Path:
    """Find the file that a cell names.

    Args:
        cell: A path from the table's own folder or a whole one, with either kind of slash.
        table: The index table's file.

    Returns:
        Where the file should be.
    """
    return Path(os.path.normpath(table.parent / cell.replace("\\", "/")))


def named_in(table: Path) -> list[Path]:
    """List the files that any cell of a table names, so that a run notices when one changes.

    Args:
        table: A file of any kind.

    Returns:
        Those that exist, in order of their paths. An ordinary export has none.
    """
    if table.stat().st_size > MAX_INDEX_BYTES:
        return []
    paths = {path_of(cell, table) for cell in _file_names(table, stamp(table))}
    return sorted(filter(os.path.isfile, paths))


@lru_cache(16)
def _file_names(table: Path, _stamp: tuple) -> set[str]:
    """A search of the bytes spares an ordinary export a second reading."""
    with suppress(Exception):  # Whatever is wrong with the table is reported when it is read.
        content = table.read_bytes()
        if content.startswith(XLSX):
            with ZipFile(table) as archive:
                parts = [name for name in archive.namelist() if re.match("xl/(sh|works)", name)]
                content = b"".join(archive.open(name).read(MAX_INDEX_BYTES) for name in parts)
        if _ANY_ENDING.search(content):
            rows = (row for grid in read_grids(table, None, lambda _: 0) for row in grid.rows)
            return {cell.strip() for row in rows for cell in row if is_file_name(cell.strip())}
    return set()


def letters_of(given: Path) -> list[Path]:
    """List the letters that belong to an input.

    Args:
        given: A folder, or a file of any kind.

    Returns:
        What `listed` gives for a folder, and `named_in` for a file.
    """
    return listed(given) if given.is_dir() else named_in(given)


def hash_with_letters(given: Path) -> str | None:
    """Hash a folder, or a file together with any letters that it names.

    A letter's path counts too, since it says whom the letter is about.

    Args:
        given: An input that exists.

    Returns:
        A SHA-256, which is the file's own if it names no letter. None for a folder that has
        no file or too many.
    """
    own, home = ("", given) if given.is_dir() else (hashing.file_hash(given), given.parent)
    try:
        paths = letters_of(given)
    except InputError:
        return None
    if not paths:
        return own or None

    whole = sha256(own.encode())
    for path in paths:
        name = path.relative_to(home) if path.is_relative_to(home) else path
        whole.update(os.fsencode(f"{name.as_posix()}\0{_hash(path, stamp(path))}\0"))
    return whole.hexdigest()


def stamp(path: Path) -> tuple[int, ...]:
    """Give something quick to read, which changes when a file is edited or replaced.

    Args:
        path: Any file.

    Returns:
        Its size and its times, or nothing if it is not there.
    """
    with suppress(OSError):
        about = path.stat()
        return about.st_size, about.st_mtime_ns, about.st_ctime_ns
    return ()


@lru_cache(MAX_FILES)
def _hash(path: Path, _stamp: tuple) -> str:
    """Each step of a run asks again. A file that is not read has no hash."""
    with suppress(OSError):
        if path.is_file() and path.stat().st_size <= MAX_LETTER_BYTES:
            return hashing.file_hash(path)
    return ""
