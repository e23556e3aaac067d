"""What is masked by its pattern, in any language: contact details, and the user's own phrases."""

import re
from collections.abc import Iterable

from faintpraise.masking.cleaning import tidy

_CONTACT = re.compile(
    r"""(?<![\w.+'-])[\w.+'-]+@[\w-]+(?:\.[\w-]+)*     # e-mail address
      | \b(?:https?://|www\.)\S*[\w/]                  # web address
      | (?<!\w)@\w{2,}                                 # handle
      | (?<!\w)\+\d[\d ().-]{6,18}\d                   # international phone number
      | (?<![\w/])\(?\d{2,5}\)?[ .-]?\d{3,4}[ .-]\d{3,4}\b
      | \b\d{3}[-.]\d{4}\b
      | \b[A-Za-z]{0,4}\d{5,}\w*                       # record, pager or unspaced phone number
    """,
    re.VERBOSE,
)
_SIGN_OF_CONTACT = re.compile(
    r"[@\d]|://|www"
)  # Most comments have none, and are spared the slower pattern.


def phrase_pattern(phrases: Iterable[str], *, english: bool = True) -> re.Pattern[str] | None:
    tidied = (tidy(phrase, english=english) for phrase in phrases if phrase.strip())
    escaped = sorted(map(re.escape, tidied), key=len, reverse=True)
    return re.compile(rf"(?<!\w)(?:{'|'.join(escaped)})(?!\w)", re.IGNORECASE) if escaped else None


def hide(text: str, unwanted: re.Pattern[str] | None) -> str:
    """The text with an "x" for each contact detail, and for each phrase of a `phrase_pattern`."""
    if _SIGN_OF_CONTACT.search(text):
        text = _CONTACT.sub("x", text)
    return unwanted.sub("x", text) if unwanted else text
