"""Bytes to text, in any usual encoding."""

import codecs
import re

from faintpraise.errors import InputError

_MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
]
_WESTERN = ("cp1252", "mac_roman", "cp850")
# What accents and punctuation look like when a Western code page is the right one.
_PLAUSIBLE = re.compile(
    r"[àáâãäåæçèéêëíîïñóôõöøúûüßœ](?=[a-z])(?<![a-z][íì](?=[st]\b))|(?<=[A-Za-z])[àáãåéëíóöúüß]\b|\b[ÀÁÄÅÇÉÓÖØÜ](?=[a-z])"
    r"|(?<=\w)’(?=(?:s|t|d|m|ll|re|ve)\b|\W)|(?<!\w)[“‘£€]|[”…°](?!\w)|(?<=\s)[–—•à](?=\s)|(?<=\d)–|\xa0"
)


def decode(raw: bytes, encoding: str | None = None) -> tuple[str, str]:
    """The text, and the name of the encoding that it was read in."""
    encoding = encoding or next((name for mark, name in _MARKS if raw.startswith(mark)), None) or _guess(raw)
    try:
        return raw.decode(encoding).lstrip("\ufeff"), encoding
    except LookupError:
        raise InputError(f"'{encoding}' is not an encoding. Try --encoding utf-8 or cp1252.") from None
    except ValueError as error:
        line = raw.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(
            f"Line {line} is not valid {encoding}: the file is damaged or mixes encodings. Save it again as UTF-8, "
            "or give --encoding."
        ) from None


def _guess(raw: bytes) -> str:
    head = raw[:4096]
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 8 and min(even, odd) < max(even, odd) / 4:
        return "utf-16-le" if odd > even else "utf-16-be"
    if len(re.findall(rb"[\x00-\x08\x0e-\x19]", head)) > max(4, len(head) / 50):
        raise InputError("It is not text, nor a table format that can be read. Save it as CSV or xlsx.")
    lenient = raw.decode("utf-8", "ignore")
    lost, wide = len(raw) - len(lenient.encode()), len(lenient.encode()) - len(lenient)
    if wide >= lost:
        return "utf-8"
    sample = b"\n".join([line for line in raw.splitlines() if not line.isascii()][:2000])
    in_runs = sum(map(len, re.findall(rb"[\x80-\xff]{4,}", sample)))
    if in_runs < len(re.findall(rb"[\x80-\xff]", sample)) / 3:
        return max(_WESTERN, key=lambda name: len(_PLAUSIBLE.findall(sample.decode(name, "replace"))))
    from charset_normalizer import from_bytes

    best = from_bytes(sample, cp_isolation=["cp1251", "cp1253", "cp1255", "cp1256", "gb18030", "cp932", "cp949"]).best()
    if best is None:
        raise InputError("Its text encoding cannot be worked out. Save it as UTF-8, or give --encoding.")
    return best.encoding
