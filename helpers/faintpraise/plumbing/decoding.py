"""Bytes to text."""

import chardet

from faintpraise.errors import InputError

_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


def decode(raw: bytes, encoding: str | None = None, *, mac: bool = True) -> tuple[str, str]:
    """The text, and the encoding that it was read in. Only prose tells Mac Roman from cp1252: names cannot."""
    candidates = [*_ENCODINGS, "mac_roman"] if mac else _ENCODINGS
    encoding = (
        encoding
        or chardet.detect(raw, max_bytes=len(raw) or 1, include_encodings=candidates)["encoding"]
    )
    if encoding is None:
        raise InputError(
            "It is not text, nor a table format that can be read. Save it as CSV or xlsx."
        )
    try:
        return raw.decode(encoding).lstrip("\ufeff"), encoding.lower()
    except LookupError:
        raise InputError(
            f"'{encoding}' is not an encoding. Try --encoding utf-8 or cp1252."
        ) from None
    except UnicodeError:
        raise InputError(
            f"It is not valid {encoding} text. Save it again as UTF-8, or give --encoding."
        ) from None
