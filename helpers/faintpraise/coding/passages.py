"""Sheets of short passages, so that coders can check `doubt` without reading every letter.

Of each drawn letter they read the passages that are likeliest to raise a doubt. Of every fifth they
read all the others too, which shows how many doubts lie outside the likeliest passages.

A passage's item is its letter's, and then three numbers, as in "c1-0-300-3757d34213d1-7-2-10": its
place in the letter, how many likeliest passages the letter has (or 0 if this is not one), and how
many it has in all (or 0 if it is not read whole). So a sheet can be read back without the model.
"""

import re
from collections import defaultdict
from typing import NamedTuple

import pandas as pd

from faintpraise.measures.doubt import RAISED

WHOLE_IN = 5  # One letter in so many is read whole.
NUMBERS = ["passage", "likeliest", "passages"]
_ENDING = r"-(\d{1,4})-(\d{1,4})-(\d{1,4})$"
# A passage runs to the first full stop after the fewest words, and stops anyway after the most.
_FEWEST_WORDS = 30
_MOST_WORDS = 80
INSTRUCTIONS = (
    "Each row is a passage from a letter. Judge it by itself. Neighbouring rows may be of one "
    "letter."
)


class _Scored(NamedTuple):
    text: str
    score: float


def sheet(items: pd.Series, sentences: pd.DataFrame, size: int) -> pd.DataFrame:
    """Choose the passages to be read.

    Args:
        items: Those of the drawn letters, in the order of drawing and indexed by the table's row.
        sentences: Each `sentence` of those letters in order, with its `row` and its doubt `score`.
        size: The sample's size as it was asked for. It may exceed the number of letters, which
            raises the number that are read whole.

    Returns:
        Each passage's `item` and its text as `comment`. Those of a smaller size come first, so
        the top of a sheet is a random sample too.
    """
    of_letter: dict[int, list[_Scored]] = defaultdict(list)
    for one in sentences.itertuples():
        of_letter[one.row].append(_Scored(one.sentence, one.score))

    rows = []
    for turn, (row, item) in enumerate(items.items(), 1):
        own = _cut(of_letter[row])
        highest = max(own, key=lambda passage: passage.score)
        likeliest = [passage is highest or passage.score >= RAISED for passage in own]
        in_all = len(own) if turn * WHOLE_IN <= size else 0
        for place, passage in enumerate(own, 1):
            if likeliest[place - 1]:
                rows.append((turn, f"{item}-{place}-{sum(likeliest)}-{in_all}", passage.text))
            elif in_all:
                rows.append((turn * WHOLE_IN, f"{item}-{place}-0-{in_all}", passage.text))

    table = pd.DataFrame(rows, columns=["size_needed", "item", "comment"])
    return table.sort_values("size_needed", kind="stable", ignore_index=True)[["item", "comment"]]


def _cut(sentences: list[_Scored]) -> list[_Scored]:
    """Join a letter's sentences into passages, each with its highest score."""
    passages = []
    text, score = "", 0.0
    for sentence in sentences:
        text, score = f"{text} {sentence.text}".strip(), max(score, sentence.score)
        has_ended = re.search(r"[.!?]\W*$", sentence.text)
        if len(text.split()) >= (_FEWEST_WORDS if has_ended else _MOST_WORDS):
            passages.append(_Scored(text, score))
            text, score = "", 0.0

    # A few words at the end join the passage before them.
    if passages and len(text.split()) < _FEWEST_WORDS / 2:
        last = passages.pop()
        text, score = f"{last.text} {text}".strip(), max(score, last.score)
    return [*passages, _Scored(text, score)]


def parts_of(items: pd.Series) -> tuple[pd.Series, pd.DataFrame]:
    """Take a sheet's items apart.

    Args:
        items: Those of any coding sheet.

    Returns:
        The item of each row's letter or comment, and the row's `NUMBERS`, which are NaN unless it
        is a passage.
    """
    numbers = items.str.extract(_ENDING).set_axis(NUMBERS, axis=1).astype(float)
    return items.str.replace(_ENDING, "", regex=True), numbers


def by_letter(passages: pd.DataFrame) -> pd.DataFrame:
    """From the codes of passages to those of their letters.

    Args:
        passages: A row for each, with its letter's `row`, its `NUMBERS` and its one `code`.

    Returns:
        By row, the highest code of the letter's `likeliest` passages, and that of the `whole`
        letter. Each is NaN unless all of its passages were coded.
    """

    def highest(some: pd.DataFrame, wanted: str) -> pd.Series:
        own = some.groupby("row")
        is_complete = own["code"].count() >= own[wanted].max()
        return own["code"].max().where(is_complete & (own[wanted].max() > 0))

    likeliest = highest(passages[passages["likeliest"] > 0], "likeliest")
    return pd.DataFrame({"likeliest": likeliest, "whole": highest(passages, "passages")})
