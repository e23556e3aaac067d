"""Undo what exports and word processors do to text, since a damaged word escapes every list."""

import html
import re
import unicodedata

from faintpraise.text.lines import lines_of, one_line, tags_as_breaks

_TAG = re.compile(r"</?(?:br|p|div|span|b|i|u|em|strong|li|ul)\b[^<>]{0,200}>", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:amp;)*(?:[a-z]{2,8}|#\d{1,6}|#x[\da-f]{1,5});")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufeff\ud800-\udfff]")
# An apostrophe that was read in the wrong encoding, and cannot be decoded again. After a pronoun, any stray letter is.
# That holds for English alone: "heißt" is not "he't".
_LOST_APOSTROPHE = re.compile(
    r"(?:(?<=[a-z])(?-i:[ÕÆ\x92]|â?[\ufffd?]{2,3}|\ufffd|â€)|(?:(?<=\bhe)|(?<=\bshe))[^\x00-\x7f\s]{1,8})"
    r"(?=(?:s|t|d|m|ll|re|ve)\b)",
    re.IGNORECASE,
)


class _Misreading:
    """UTF-8 that was read in a one-byte encoding. Only Latin letters, punctuation and emoji are looked for."""

    def __init__(self, encoding: str) -> None:
        high = range(0x80, 0x100)
        # Windows shows the five bytes that its code page lacks as Latin-1 does.
        shown = {byte: bytes([byte]).decode(encoding, "ignore") or chr(byte) for byte in high}
        self.bytes = {character: byte for byte, character in shown.items()}
        more = "[" + "".join(shown[byte] for byte in range(0x80, 0xC0)) + "]"
        letter = "[" + "".join(shown[byte] for byte in range(0xC2, 0xC6)) + "]"
        self.pattern = re.compile(
            f"{letter}{more}|[{shown[0xE2]}{shown[0xEF]}]{more}{{2}}|{shown[0xF0]}{more}{{3}}"
        )

    def undo(self, text: str) -> str:
        return self.pattern.sub(self._decode, text)

    def _decode(self, match: re.Match[str]) -> str:
        return (
            bytes(self.bytes[character] for character in match[0]).decode("utf-8", "ignore")
            or match[0]
        )


_MISREADINGS = [_Misreading(encoding) for encoding in ("cp1252", "latin-1", "mac_roman")]


def tidy(text: str, *, english: bool = True) -> str:
    """One spelling for quotes, entities and white space, without the invisible characters that split a name."""
    text = _TAG.sub(" ", tags_as_breaks(text))
    text = _ENTITY.sub(lambda match: html.unescape(re.sub("&(?:amp;)+(?=.)", "&", match[0])), text)
    text = one_line(text if text.isascii() else _decode_again(text))
    if not text.isascii():
        text = re.sub("[‘’ʼ`´′]", "'", _INVISIBLE.sub("", text))
        text = unicodedata.normalize("NFKC", _LOST_APOSTROPHE.sub("'", text) if english else text)
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text.replace("`", "'")).split())


def later_lines(text: str) -> list[str]:
    """The lines that follow a line break, each tidied."""
    return list(filter(None, map(tidy, lines_of(tags_as_breaks(text))[1:])))


def _decode_again(text: str) -> str:
    for _ in range(2):  # A file that was opened and saved twice is damaged twice.
        for misreading in _MISREADINGS:
            text = misreading.undo(text)
    return text.replace("â€ ", "” ")
