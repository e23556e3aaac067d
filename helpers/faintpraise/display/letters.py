"""The report is written about comments. Where the texts are letters, it says so."""

import re
from collections.abc import Iterable
from dataclasses import fields, replace
from typing import Any

from matplotlib.text import Text as Drawn

from faintpraise.display.blocks import Block, Link
from faintpraise.display.charts import Chart

# Not in a file's name, such as comments.xlsx, nor in a column's, such as comment_1.
_NOUN = r"\b(?P<first>[Cc])omment(?=s?\b(?!\.\w))"
_QUOTED = r"“[^”]*”"
_NOT_PROSE = ("anchor", "verdict", "files")


def as_letters(said: Any, labels: Iterable[str] = ()) -> Any:
    """Say "letter" for "comment", but never within quotation marks.

    Args:
        said: A text, a block or a list of those. A chart is changed in place.
        labels: The user's own words that stand unquoted, such as the group "Prefer not to comment".

    Returns:
        The same kind of thing, reworded.
    """
    kept = [re.escape(label) for label in labels if re.search(_NOUN, label)]
    # A chart's label may have been wrapped.
    pattern = "|".join([_QUOTED, *kept, _NOUN]).replace(r"\ ", r"\s")
    return _reworded(said, re.compile(pattern))


def _reworded(said: Any, pattern: re.Pattern[str]) -> Any:
    if isinstance(said, str):
        return pattern.sub(_letter, said)
    if isinstance(said, Link):
        return said._replace(text=_reworded(said.text, pattern))
    if isinstance(said, list):
        return [_reworded(part, pattern) for part in said]
    if isinstance(said, Block):
        block: Any = said
        names = [field.name for field in fields(block) if field.name not in _NOT_PROSE]
        return replace(block, **{name: _reworded(getattr(block, name), pattern) for name in names})
    if isinstance(said, Chart):
        for drawn in said.findobj(Drawn):
            drawn.set_text(_reworded(drawn.get_text(), pattern))
        said.captioned(*_reworded([said.title, said.guide, said.alt], pattern))
    return said


def _letter(found: re.Match[str]) -> str:
    return {"C": "Letter", "c": "letter"}.get(found["first"], found[0])
