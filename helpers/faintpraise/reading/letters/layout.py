"""What kind of line of a letter this is: a greeting, prose, a page number and so on."""

import re

from faintpraise.text.wordlists import tables

_WORDS = tables("reading/letters/layout.toml")


def _any_of(name: str) -> str:
    return f"(?i:{'|'.join(_WORDS[name])})"


# Each of these begins with a capital, which a wrapped line of prose seldom does.
GREETING = rf"\b(?![a-z]){_any_of('greetings')}\b"
SIGN_OFF = rf"(?![a-z]){_any_of('sign_offs')}"
_SIGN_OFF_LINE = re.compile(rf"{SIGN_OFF}[ ,.;:!]*|(?![a-z]){_any_of('short_sign_offs')}[ ,]*")

ABOUT = re.compile(rf"{_any_of('about')}\.? ?:")
CONTACT = re.compile(_any_of("contacts"))
NOTICE_START = re.compile(rf"(?![a-z]){_any_of('notice_starts')}")
NOTICE_MARK = re.compile(_any_of("notice_marks"))
STATIONERY = re.compile(f"{ABOUT.pattern}|{CONTACT.pattern}|{_any_of('stationery')}")
OTHER_DOCUMENT = re.compile(rf"(?<![a-zA-Z]){_any_of('other_documents')}(?![a-z])")
FILE_WORDS = set(_WORDS["file_words"])
ITEM = re.compile(r"[•·▪◦●○■➢✓\uf000-\uf0ff]|[-–*] |\(?\d\d?[.)] ")
_PAGE_NUMBER = re.compile(_any_of("page_numbers"))
_STOP = re.compile(r"[.!?][\"'”’)]*$")
_LONGEST_LABEL = 14  # The most words in a greeting, or on a line with a page number.


def ends_a_sentence(line: str) -> bool:
    """Look at a line's last sign.

    Args:
        line: Without spaces at its ends.

    Returns:
        Whether it is a full stop or the like, perhaps inside quotation marks.
    """
    return bool(_STOP.search(line))


def lower_case_words(line: str) -> int:
    """Count the words that a name, an address or a title would not have in lower case.

    Args:
        line: Such as "Letter of support for Alma".

    Returns:
        Here 1, for "support".
    """
    found = re.findall(r"(?<!\S)[^\W\d_][^\s@.]*(?=\.?(?:\s|$))", line)
    return sum(word[0].islower() and word not in _WORDS["small_words"] for word in found)


def is_prose(line: str) -> bool:
    """Tell a sentence, or a line of one, from names, addresses and headings.

    Args:
        line: Without spaces at its ends.

    Returns:
        Whether it reads as running text.
    """
    return lower_case_words(line) >= (1 if ends_a_sentence(line) else 3)


def is_greeting(line: str) -> bool:
    """Recognise "Dear Dr. Okafor and colleagues," and "To whom it may concern".

    Args:
        line: Without spaces at its ends.

    Returns:
        Whether the whole line is a greeting.
    """
    start = re.match(GREETING, line)
    if not start or len(line.split()) > _LONGEST_LABEL:
        return False
    whom, *rest = re.split("[,:]", line[start.end() :], maxsplit=1)
    if rest:
        return not is_prose(rest[0])
    return not is_prose(whom.rstrip(".!"))


def is_sign_off(line: str) -> bool:
    """Recognise "Yours sincerely," and "Best".

    Args:
        line: Without spaces at its ends.

    Returns:
        Whether the whole line is a sign-off.
    """
    return bool(_SIGN_OFF_LINE.fullmatch(line))


def has_page_number(line: str) -> bool:
    """Recognise "- 2 -" and "Letter for Alma Arkwell, page 2 of 2".

    Args:
        line: Without spaces at its ends.

    Returns:
        Whether it is a header or a footer with the page's number.
    """
    return line.count(" ") < _LONGEST_LABEL and bool(_PAGE_NUMBER.search(line))


def without_digits(line: str) -> str:
    """Give what a running header has in common on every page.

    Args:
        line: Any line.

    Returns:
        Its letters and signs, in lower case.
    """
    return re.sub(r"[\d\s]+", "", line).casefold()
