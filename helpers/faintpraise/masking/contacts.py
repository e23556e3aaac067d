"""What is masked by its pattern, in any language: contact details, and the user's own phrases."""

import re
from collections.abc import Iterable, Iterator

_CONTACT = re.compile(
    r"""(?x)
        (?<![\w.+'-])[\w.+'-]+@[\w-]+(?:\.[\w-]+)*     # e-mail address
      | \b(?:https?://|www\.)\S*[\w/]                  # web address
      | (?<!\w)@\w{2,}                                 # handle
      | (?<!\w)\+\d[\d ().-]{6,18}\d                   # international phone number
      | (?<![\w/])\(?\d{2,5}\)?[ .-]?\d{3,4}[ .-]\d{3,4}\b
      | \b\d{3}[-.]\d{4}\b
      | \b[A-Za-z]{0,4}\d{5,}\w*                       # record, pager or unspaced phone number
    """
)


def hide(texts: Iterable[str], phrases: Iterable[str]) -> Iterator[str]:
    """Hide addresses, handles, phone and record numbers, and the user's own phrases.

    Args:
        texts: Tidied comments.
        phrases: Words or phrases that always become "x", tidied in the same way.

    Yields:
        Each text, with an "x" for each of them. Of two phrases that fit, the longer is taken.
    """
    escaped = [re.escape(phrase) for phrase in phrases if phrase]
    unwanted = "|".join(sorted(escaped, key=len, reverse=True))

    for text in texts:
        # Most comments have no sign of a contact, and are spared the slower pattern.
        if re.search(r"[@\d]|://|www", text):
            text = _CONTACT.sub("x", text)
        if unwanted:
            text = re.sub(rf"(?i)(?<!\w)(?:{unwanted})(?!\w)", "x", text)
        yield text
