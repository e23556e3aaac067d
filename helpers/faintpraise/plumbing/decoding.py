"""Turn bytes into text."""

import chardet

from faintpraise.errors import InputError

_USUAL = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


def decode(raw: bytes, encoding: str | None = None, *, mac: bool = True) -> tuple[str, str]:
    """Read bytes as text, in the encoding that is given or else in the one that chardet finds.

    Args:
        raw: The whole content of a file, or of a cell.
        encoding: What the user gave as --encoding.
        mac: Whether it could be Mac Roman. Only prose tells that from Windows' cp1252. Of 200
            Windows rosters with one accented name, chardet took 128 for Mac Roman, and a name
            that is misread is not masked.

    Returns:
        The text without a byte-order mark, and the encoding that it was read in.

    Raises:
        InputError: The bytes are not text in that encoding, or there is no such encoding.
    """
    if not encoding:
        candidates = [*_USUAL, "mac_roman"] if mac else _USUAL
        found = chardet.detect(raw, max_bytes=len(raw) or 1, include_encodings=candidates)
        encoding = found["encoding"]
    if not encoding:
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
