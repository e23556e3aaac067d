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


def phrase_pattern(phrases: Iterable[str], *, english: bool = True) -> str:
    """Prepare the user's own phrases for `hide`.

    Args:
        phrases: Words or phrases that always become "x".
        english: Whether the comments are tidied as English.

    Returns:
        A regular expression for any of them, the longest first, or "" if there are none.
    """
    escaped = [re.escape(tidy(phrase, english=english)) for phrase in phrases if phrase.strip()]
    return "|".join(sorted(escaped, key=len, reverse=True))


def hide(text: str, unwanted: str) -> str:
    """Hide addresses, handles, phone and record numbers, and the user's own phrases.

    Args:
        text: A tidied comment.
        unwanted: What `phrase_pattern` made of those phrases.

    Returns:
        The text with an "x" for each.
    """
    # Most comments have no sign of a contact, and are spared the slower pattern.
    if re.search(r"[@\d]|://|www", text):
        text = _CONTACT.sub("x", text)
    if unwanted:
        text = re.sub(rf"(?i)(?<!\w)(?:{unwanted})(?!\w)", "x", text)
    return text
