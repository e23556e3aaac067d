"""Read one file as a letter. The format is told from the content, but for plain text."""

import warnings
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from faintpraise.plumbing.decoding import decode
from faintpraise.reading.formats import XLS, XLSX
from faintpraise.reading.letters.body import Letter, parts_of
from faintpraise.reading.letters.files import (
    MAX_FILES,
    MAX_LETTER_BYTES,
    PICTURES,
    Unreadable,
    stamp,
)
from faintpraise.reading.limits import MAX_COMMENT

# Word keeps a file that has a password in its older container, under this name.
_LOCKED = "EncryptedPackage".encode("utf-16-le")


class Document(NamedTuple):
    """What a file gave.

    Attributes:
        letter: Its parts, which are empty if it could not be read.
        problem: Why it cannot be used, as a key of `sample.REASONS`, or "".
        fingerprint: Files with the same words share this, whatever their formats.
    """

    letter: Letter = Letter()
    problem: str = ""
    fingerprint: str = ""


def read(path: Path, encoding: str | None = None) -> Document:
    """Read a file. One that is unchanged is read only once by a process.

    Args:
        path: A PDF, Word or text file, or anything else that lay among them.
        encoding: What the user gave as --encoding, for text files.

    Returns:
        The letter, or the reason why there is none. No error is raised.
    """
    size_and_times = stamp(path)
    if not size_and_times:
        return Document(problem="missing_letter")
    if not path.is_file():
        return Document(problem="unsupported_letter")
    if size_and_times[0] > MAX_LETTER_BYTES:
        return Document(problem="oversized_letter")
    return _read(path, encoding, size_and_times)


def from_text(text: str) -> Document:
    """Read a letter that is text already, such as a table's cell.

    Args:
        text: The whole letter.

    Returns:
        The letter, and any reason against it.
    """
    if len(text) > MAX_COMMENT:
        return Document(problem="oversized_letter")
    letter = parts_of(text)
    problem = "several_letters" if letter.is_several else ""
    said = "".join(f"{letter.about} {letter.body} {letter.signature}".split())
    return Document(letter, problem, sha256(said.encode(errors="ignore")).hexdigest())


@lru_cache(MAX_FILES)
def _read(path: Path, encoding: str | None, _stamp: tuple) -> Document:
    """A library's own errors and warnings can quote a letter, so none of them gets out."""
    try:
        with warnings.catch_warnings(action="ignore"):
            text = _text(path, encoding)
    except Unreadable as error:
        return Document(problem=error.reason)
    except (MemoryError, ImportError):
        raise
    except Exception:
        return Document(problem="damaged_letter")

    document = from_text(text)
    if not document.problem and not any(map(str.isalpha, document.letter.body)):
        return Document(problem="empty_letter")
    return document


def _text(path: Path, encoding: str | None) -> str:
    content = path.read_bytes()
    suffix = path.suffix.lower()
    if not content:
        return ""
    if b"%PDF-" in content[:1024] and not content.startswith((XLSX, XLS)):
        from faintpraise.reading.letters import pdf

        return pdf.text_of(content)
    if content.startswith(XLSX):
        from faintpraise.reading.letters import word

        return word.text_of(content)

    if content.startswith(XLS):
        raise Unreadable("encrypted_letter" if _LOCKED in content else "unsupported_letter")
    if suffix in PICTURES:
        raise Unreadable("scanned_letter")
    if suffix in (".pdf", ".docx"):
        raise Unreadable("damaged_letter")
    if suffix != ".txt" or content.startswith(b"{\\rtf"):
        raise Unreadable("unsupported_letter")
    return decode(content, encoding)[0]
