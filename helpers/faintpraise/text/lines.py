"""Put typed or pasted lines on one line.

A point that had its own line becomes a sentence, and wrapped prose is joined.
"""

import re
from itertools import pairwise

BLOCK_TAG = re.compile(
    r"(?i)</?(?:p|br|div|li|ul|ol|h\d|tr|td|table|html|body|blockquote)(?:\s+[\w-]+=[^<>]*|\s*/)?>"
)
_ESCAPE = r"_x000[9AD]_|(?:\\[nrt])+([a-z]*)"
_BROKEN_WORD = r"(?<![^\W\d_])([^\W\d_]+)([-‐\u00ad]) *\n *([^\W\d_]+)"
# Word's bullets are in a private range.
_BULLET = r"[•·▪◦●○■➢✓\uf000-\uf0ff]\s*|[-–*](?:\s+|(?=[^\W\d]))|o\t"
_NUMBER = r"(?m)^ *\(?\d\d?[.)](?!\d)\s*"
_PUNCTUATED = r"[.!?:;,][\"'”’)]*$"
_UNFINISHED = (
    r"(?i)\b(?:a|an|the|and|or|but|of|to|for|from|by|than|is|was|were|who|which|dr|mr|mrs|ms)$"
)
# One word, or two in lower case, make no sentence.
_STRAY_LAST_LINE = r"\n *(?:[a-z]\S* )?\w\S*$"
# In characters.
_PAGE_WIDTHS = range(40, 131)


def one_line(text: str) -> str:
    """Join a text's lines: "- Read more" above "- Ask early" becomes "Read more. Ask early."

    Args:
        text: A comment, as it was typed or pasted.

    Returns:
        The text with single spaces for all its white space, and without the marks of a list.
    """
    text = "\n".join(lines_of(text))
    if "\n" in text:
        points = _points(re.sub(_BROKEN_WORD, _mend, text))
        closed = [point if re.search(_PUNCTUATED, point) else point + "." for point in points]
        if len(points) == 1 or re.search(_STRAY_LAST_LINE, text):
            closed[-1:] = points[-1:]
        text = " ".join(closed)
    return " ".join(text.split())


def lines_of(text: str) -> list[str]:
    r"""Split a text where its writer broke the line.

    Args:
        text: One in which an export may have written a break out, as \n or _x000A_.

    Returns:
        Its lines, with the empty ones between them.
    """
    return re.sub(_ESCAPE, _unescape, text).strip().splitlines()


def tags_as_breaks(text: str) -> str:
    """Keep the layout of a comment that was exported as HTML.

    Args:
        text: A comment, with or without tags.

    Returns:
        The text with a line break for <br>, and an empty line at the edge of a paragraph or item.
    """
    return BLOCK_TAG.sub(lambda tag: "\n" if tag[0].lower().startswith("<br") else "\n\n", text)


def _is_word(letters: str) -> bool:
    from simplemma import is_known

    return len(letters) > 1 and is_known(letters, "en")


def _unescape(match: re.Match[str]) -> str:
    r"""A break that an export wrote out, as in "well\nher", but not the slash of "doctor\nurse"."""
    escape = match[0]
    word = match[1] or ""
    if word and _is_word(escape[1:]) and not _is_word(word):
        return escape
    is_break = escape.startswith(("_x000A", r"\n", r"\r\n"))
    return ("\n" if is_break else " ") + word


def _mend(match: re.Match[str]) -> str:
    """A line's last hyphen stays in "Smith-Jones" and "detail-oriented", but not in "Jes-sica"."""
    start, hyphen, end = match.groups()
    whole = start + end
    is_compound = start.islower() and _is_word(start) and _is_word(end) and not _is_word(whole)
    if hyphen != "\u00ad" and (is_compound or end.istitle()):
        return f"{start}-{end}"
    return whole


def _points(text: str) -> list[str]:
    """The items or paragraphs of a text, each on one line."""
    # One number alone may be a wrapped sentence's last word.
    if len(re.findall(_NUMBER, text)) > 1:
        text = re.sub(_NUMBER, "• ", text)
    lines = [line.strip() for line in text.split("\n")]
    wrapped = _wrapped(lines)

    points = []
    for before, line in pairwise(["", *lines]):
        bullet = re.match(_BULLET, line)
        if bullet:
            points.append(line[bullet.end() :])
        elif before and line and ((before, line) in wrapped or _goes_on(points[-1], line)):
            points[-1] += " " + line
        else:
            points.append(line)
    return list(filter(None, points))


def _wrapped(lines: list[str]) -> set[tuple[str, str]]:
    """The pairs of lines that the edge of a page has parted."""
    width = max(map(len, lines))
    full = set()
    for line, after in pairwise(lines):
        # A line is full if the next word would hardly have fitted.
        next_word = after.partition(" ")[0]
        if len(f"{line} {next_word}") > 0.85 * width:
            full.add((line, after))

    breaks_a_sentence = any(after[:1].islower() for _, after in full)
    return full if width in _PAGE_WIDTHS and breaks_a_sentence else set()


def _goes_on(point: str, line: str) -> bool:
    """A writer who starts each point with a capital has not started one."""
    return bool(re.search(_UNFINISHED, point)) or (point[:1].isupper() and line[0].islower())
