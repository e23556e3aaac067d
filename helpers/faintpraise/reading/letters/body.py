"""Keep a letter's body alone: what lies between the greeting and the sign-off.

A letterhead says "excellence" and a signature "distinguished" of nobody who is being studied. In
doubt a line is kept, since a stray address harms less than a lost sentence.
"""

import re
from dataclasses import dataclass
from itertools import groupby, pairwise, zip_longest

from faintpraise.masking.repairs import mended
from faintpraise.reading.letters import layout
from faintpraise.reading.letters.layout import ends_a_sentence, is_prose
from faintpraise.text.lines import lines_of, one_line
from faintpraise.text.strings import words

PAGE_BREAK = "\f"

_POSTSCRIPT = re.compile(r"P\.? ?(?:P\.? ?)?S\b[.:]* *")
# A greeting or a sign-off that shares its line, as in a cell that has lost its line breaks.
_GREETING_IN_LINE = re.compile(rf"(?<!\S){layout.GREETING}[^,:\n]{{0,80}}[,:](?= +(?![a-z]))")
_SIGN_OFF_IN_LINE = re.compile(rf"(?:^|(?<=[.!?] )|(?<=[.!?][\"”)] )){layout.SIGN_OFF},")
_WIDEST_PAGE = 150  # In characters. Text with longer lines has not been wrapped.
_LONGEST_NOTICE = 120  # In words.
_SHORTEST_LETTER = 25  # In words.
_LONGEST_HEAD = 600  # In characters.


@dataclass(frozen=True)
class Letter:
    """A letter in its parts.

    Attributes:
        body: Its paragraphs, each on one line.
        about: Its lines such as "RE: Arkwell, Alma", without their labels.
        signature: The line that follows the sign-off, which names the writer.
        has_greeting: Whether a greeting showed where the body starts.
        has_sign_off: Whether a sign-off showed where it ends.
        is_several: Whether further letters follow the first.
        words_cut: How many words are not in the body.
    """

    body: str = ""
    about: str = ""
    signature: str = ""
    has_greeting: bool = False
    has_sign_off: bool = False
    is_several: bool = False
    words_cut: int = 0


def parts_of(text: str) -> Letter:
    """Take a letter apart.

    Args:
        text: The whole letter, wrapped or not, with a form feed wherever a page is known to end.

    Returns:
        Its parts. A text that has none of a letter's surroundings is all body.
    """
    text = mended(text)
    lines = _without_notices(_lines(text))
    greeting = _greeting(lines)
    start = 0 if greeting is None else greeting + 1
    sign_offs = _sign_offs(lines, start)

    is_framed = greeting is not None or bool(sign_offs)
    end = sign_offs[-1] if sign_offs else _end_of_text(lines, start, is_framed)
    if greeting is None:
        start = _start_of_text(lines[:end], is_framed)
    head = lines[:start]
    tail = lines[end:]

    inside = _without_page_furniture(lines[start:end], head + tail)
    body = "\n\n".join([*_paragraphs(inside), *_postscripts(tail)])
    signed = [line for line in tail if line.strip() and not layout.is_sign_off(line)]
    return Letter(
        body,
        about=" ".join(line.partition(":")[2] for line in head if layout.ABOUT.match(line)),
        signature=_name_in(signed[0]) if signed else "",
        has_greeting=greeting is not None,
        has_sign_off=bool(sign_offs),
        is_several=len(sign_offs) > 1,
        words_cut=max(0, len(text.split()) - len(body.split())),
    )


def _lines(text: str) -> list[str]:
    """A page break, a greeting and a sign-off each get a line of their own."""
    lines = []
    for page in text.split(PAGE_BREAK):
        for line in lines_of(page):
            lines += _parted(" ".join(line.split()))
        lines.append(PAGE_BREAK)
    return lines[:-1]


def _parted(line: str) -> list[str]:
    sign_off = _SIGN_OFF_IN_LINE.search(line)
    if sign_off and not layout.is_sign_off(line):
        name, _, rest = line[sign_off.end() :].strip().partition(",")
        starts_a_sentence = is_prose(" ".join(name.split()[:4])) or re.match(r"[a-z]|I\b", name)
        if not starts_a_sentence:
            return [*_parted(line[: sign_off.start()].strip()), sign_off[0], name, rest.strip()]

    greeting = _GREETING_IN_LINE.search(line[:_LONGEST_HEAD])
    if greeting:
        before = line[: greeting.start()].strip()
        after = line[greeting.end() :].strip()
        if is_prose(after) and not is_prose(before):
            return [before, greeting[0], after]
    return [line]


def _without_notices(lines: list[str]) -> list[str]:
    """A legal notice becomes a page break, since one in the middle of a letter is a footer."""
    kept = list(lines)
    for first, line in enumerate(lines):
        if layout.NOTICE_START.match(line):
            last = first
            for following in lines[first + 1 : first + _LONGEST_NOTICE]:
                if ends_a_sentence(lines[last]) or not following.strip():
                    break
                last += 1
            notice = " ".join(lines[first : last + 1])
            if layout.NOTICE_MARK.search(notice) and len(notice.split()) <= _LONGEST_NOTICE:
                kept[first : last + 1] = [PAGE_BREAK] * (last + 1 - first)
    return kept


def _prose_words(lines: list[str]) -> int:
    return sum(len(line.split()) for line in lines if is_prose(line))


def _greeting(lines: list[str]) -> int | None:
    """The greeting's line. Of "To the Committee" above "Dear Colleagues," it is the second."""
    found = [number for number, line in enumerate(lines) if layout.is_greeting(line)]
    if not found or _prose_words(lines[: found[0]]) > _prose_words(lines[found[0] :]):
        return None
    for first, second in pairwise(found):
        if _prose_words(lines[first + 1 : second]):
            return first
    return found[-1]


def _sign_offs(lines: list[str], start: int) -> list[int]:
    """The line that closes each letter. Two writers who sign one letter close it once."""
    filled = [number for number in range(start, len(lines)) if lines[number].strip()]
    found: list[int] = []
    words_since = 0
    for number, after in zip_longest(filled, filled[1:]):
        words_since += _prose_words([lines[number]])
        if layout.is_sign_off(lines[number]) and (not found or words_since > _SHORTEST_LETTER):
            following = lines[after] if after else ""
            if not is_prose(following.partition(",")[0]) or _POSTSCRIPT.match(following):
                found.append(number)
                words_since = 0
    return found


def _is_text(line: str) -> bool:
    """Stricter than `is_prose`, which a title such as "Head of the adult burns unit" passes."""
    if layout.ABOUT.match(line):
        return False
    is_long = line.count(" ") >= 9 or bool(re.search(r"[a-z]{3}[.!?] ", line))
    return bool(layout.ITEM.match(line)) or (is_prose(line) and (ends_a_sentence(line) or is_long))


def _start_of_text(lines: list[str], is_framed: bool) -> int:
    """Without a greeting, the body starts after whatever looks like a letterhead."""
    start = next((number for number, line in enumerate(lines) if _is_text(line)), 0)
    # The first line of a narrow column is not long enough to pass for text.
    while start and is_prose(lines[start - 1]) and not layout.ABOUT.match(lines[start - 1]):
        start -= 1
    return start if is_framed or any(map(layout.STATIONERY.search, lines[:start])) else 0


def _end_of_text(lines: list[str], start: int, is_framed: bool) -> int:
    """Without a sign-off, the body ends before whatever looks like a signature."""
    texts = [number for number in range(start, len(lines)) if _is_text(lines[number])]
    if not texts:
        return len(lines)

    end = texts[-1] + 1
    for line in lines[end:]:
        is_wrapped = is_prose(lines[end - 1]) and not ends_a_sentence(lines[end - 1])
        if line.strip() and not is_wrapped and not layout.lower_case_words(line):
            break
        end += 1
    return end if is_framed or any(map(layout.STATIONERY.search, lines[end:])) else len(lines)


def _without_page_furniture(lines: list[str], around: list[str]) -> list[str]:
    """Each footer and header inside the body becomes one page break.

    Args:
        lines: The body's.
        around: The lines before and after the body, which running headers and footers repeat.
    """
    repeated = {layout.without_digits(line) for line in around if " " in line}
    known_words = set(words(" ".join(around)))

    def is_furniture(line: str) -> bool:
        if line == PAGE_BREAK or layout.has_page_number(line):
            return True
        if layout.without_digits(line) in repeated and line and not ends_a_sentence(line):
            return True
        return not_text(line) and bool(layout.CONTACT.search(line) or line.lower()[:3] == "re:")

    def not_text(line: str) -> bool:
        return not (is_prose(line) or ends_a_sentence(line) or layout.ITEM.match(line))

    def is_heading(line: str) -> bool:
        is_known = set(words(line)) <= known_words or layout.ABOUT.match(line)
        return not (is_furniture(line) or is_known or re.search(r"\d", line))

    kept = []
    for may_go, group in groupby(lines, lambda line: not_text(line) or is_furniture(line)):
        run = list(group)
        if may_go and any(map(is_furniture, run)):
            kept.append(PAGE_BREAK)
            for heading in filter(is_heading, run):
                kept += [heading, PAGE_BREAK]
        else:
            kept += run
    return kept


def _paragraphs(lines: list[str]) -> list[str]:
    """Join the lines that the edge or the end of a page has parted."""
    width = max(map(len, lines), default=0)
    paragraphs: list[str] = []
    before = ""
    gap = ""
    for line in lines:
        if not line.strip():
            gap = line or gap or "\n"
            continue

        is_full = 40 <= width <= _WIDEST_PAGE and len(f"{before} {line.split()[0]}") > 0.75 * width
        is_open = not ends_a_sentence(before) and not before.endswith(":")
        if not before:
            goes_on = False
        elif layout.ITEM.match(line):
            goes_on = is_full and is_open and not gap and not layout.ITEM.match(paragraphs[-1])
        elif gap == PAGE_BREAK:
            goes_on = is_open and (is_full or is_prose(before) or line[0].islower())
        elif gap:
            goes_on = is_open and is_prose(before) and line[0].islower()
        else:
            goes_on = is_full or (is_open and line[0].islower() and is_prose(before))

        if goes_on:
            paragraphs[-1] = _joined(paragraphs[-1], line)
        else:
            paragraphs.append(line)
        before = line
        gap = ""
    return paragraphs


def _joined(before: str, line: str) -> str:
    """A line that ends in a hyphen or a dash has no space after it."""
    broken = re.search(r"[^\W\d_]+[-‐\u00ad]$", before[-40:])
    rest = re.match(r"[^\W\d_]+", line)
    if broken and rest:
        word = one_line(f"{broken[0]}\n{rest[0]}")
        return before.removesuffix(broken[0]) + word + line[rest.end() :]
    return before + line if re.search(r"\S[-–—/]$", before[-2:]) else f"{before} {line}"


def _postscripts(tail: list[str]) -> list[str]:
    """What a writer adds under the signature is part of what they say."""
    found = [
        number for number, line in enumerate(tail) if _POSTSCRIPT.match(line) and is_prose(line)
    ]
    if not found:
        return []
    lines = tail[found[0] :]
    lines = lines[: _end_of_text(lines, 0, is_framed=True)]
    return [_POSTSCRIPT.sub("", paragraph, 1) for paragraph in _paragraphs(lines)]


def _name_in(signature: str) -> str:
    """Without the degrees and the post that follow the name."""
    name = signature.removeprefix("/s/").partition(",")[0].split()
    return " ".join(name[:5]).strip("_ ")
