"""Put typed or pasted lines on one line. A point that had its own line becomes a sentence; wrapped prose is joined."""

import re
from itertools import pairwise

BLOCK_TAG = re.compile(
    r"</?(?:p|br|div|li|ul|ol|h\d|tr|td|table|html|body|blockquote)(?:\s+[\w-]+=[^<>]*|\s*/)?>",
    re.I,
)
_ESCAPE = re.compile(r"_x000[9AD]_|(?:\\[nrt])+([a-z]*)")
_BROKEN_WORD = re.compile(r"(?<![^\W\d_])([^\W\d_]+)([-‐\u00ad]) *\n *([^\W\d_]+)")
_BULLET = re.compile(
    r"[•·▪◦●○■➢✓\uf000-\uf0ff]\s*|[-–*](?:\s+|(?=[^\W\d]))|o\t"
)  # Word's are in a private range.
_NUMBER = re.compile(r"^ *\(?\d\d?[.)](?!\d)\s*", re.MULTILINE)
_PUNCTUATED = re.compile(r"[.!?:;,][\"'”’)]*$")
_UNFINISHED = re.compile(
    r"\b(?:a|an|the|and|or|but|of|to|for|from|by|than|is|was|were|who|which|dr|mr|mrs|ms)$", re.I
)
_STRAY_LAST_LINE = re.compile(
    r"\n *(?:[a-z]\S* )?\w\S*$"
)  # One word, or two in lower case, make no sentence.
_PAGE_WIDTHS = range(40, 131)  # In characters.


def one_line(text: str) -> str:
    """The text with single spaces for all its white space, and without the marks of a list."""
    text = "\n".join(lines_of(text))
    if "\n" in text:
        points = _points(_BROKEN_WORD.sub(_mend, text))
        closed = [point if _PUNCTUATED.search(point) else f"{point}." for point in points]
        if len(points) == 1 or _STRAY_LAST_LINE.search(text):
            closed[-1:] = points[-1:]
        text = " ".join(closed)
    return " ".join(text.split())


def lines_of(text: str) -> list[str]:
    return _ESCAPE.sub(_unescape, text).strip().splitlines()


def tags_as_breaks(text: str) -> str:
    """HTML's <br> as a line break, and the edge of a paragraph or an item as an empty line."""
    return BLOCK_TAG.sub(lambda tag: "\n" if tag[0].lower().startswith("<br") else "\n\n", text)


def _is_word(letters: str) -> bool:
    from simplemma import is_known

    return len(letters) > 1 and is_known(letters, "en")


def _unescape(match: re.Match[str]) -> str:
    r"""A break that an export wrote out, as in "well\nher", but not the slash of "doctor\nurse"."""
    escape, word = match[0], match[1] or ""
    if word and _is_word(escape[1:]) and not _is_word(word):
        return escape
    return ("\n" if escape.startswith(("_x000A", r"\n", r"\r\n")) else " ") + word


def _mend(match: re.Match[str]) -> str:
    """A hyphen at a line's end stays in "Smith-Jones" and "detail-oriented", and goes from "Jes-sica"."""
    start, hyphen, end = match.groups()
    is_compound = (
        start.islower() and _is_word(start) and _is_word(end) and not _is_word(start + end)
    )
    return (
        f"{start}-{end}" if hyphen != "\u00ad" and (is_compound or end.istitle()) else start + end
    )


def _points(text: str) -> list[str]:
    if len(_NUMBER.findall(text)) > 1:  # One alone may be a wrapped sentence's last word.
        text = _NUMBER.sub("• ", text)
    lines = [line.strip() for line in text.split("\n")]
    width = max(map(len, lines))
    needed = [len(line) + 1 + len(after.partition(" ")[0]) for line, after in pairwise(lines)]
    # A line is full if the next word would hardly have fitted.
    filled = [width in _PAGE_WIDTHS and room > 0.85 * width for room in needed]
    is_wrapped = any(
        full and after[:1].islower() for full, after in zip(filled, lines[1:], strict=True)
    )
    points: list[str] = []
    for before, full, line in zip(["", *lines], [False, *filled], lines, strict=False):
        if bullet := _BULLET.match(line):
            points.append(line[bullet.end() :])
        elif before and line and ((is_wrapped and full) or _goes_on(points[-1], line)):
            points[-1] += f" {line}"
        else:
            points.append(line)
    return list(filter(None, points))


def _goes_on(point: str, line: str) -> bool:
    """A writer who starts each point with a capital has not started one."""
    return bool(_UNFINISHED.search(point)) or (point[:1].isupper() and line[0].islower())
