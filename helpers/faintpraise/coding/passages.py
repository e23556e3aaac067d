"""Sheets of short passages, so that coders can check `doubt` without reading every letter.

Of each drawn letter they read the passages that are likeliest to raise a doubt. Of every fifth they
read all the others too, which shows how many doubts lie outside the likeliest passages.

A passage's item is its letter's, and then three numbers, as in "c1-0-300-3757d34213d1-7-2-10": its
place in the letter, how many likeliest passages the letter has (or 0 if this is not one), and how
many it has in all (or 0 if it is not read whole). So a sheet can be read back without the model.
"""

import re

import numpy as np
import pandas as pd

from faintpraise.measures.doubt import RAISED

WHOLE_IN = 5  # One letter in so many is read whole.
NUMBERS = ["passage", "likeliest", "passages"]
_ENDING = r"-(\d{1,4})-(\d{1,4})-(\d{1,4})$"
# A passage runs to the first full stop after the fewest words, and stops anyway after the most.
_FEWEST_WORDS = 30
_MOST_WORDS = 80
# What is shown of a letter that has no sentence.
_NO_WORDS = pd.DataFrame({"text": [""], "score": [0.0]}, [1])
INSTRUCTIONS = (
    "Each row is a passage from a letter. Judge it by itself. Neighbouring rows may be of one "
    "letter."
)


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
    of_letter = dict(list(sentences.groupby("row")))
    rows = []
    for turn, (row, item) in enumerate(items.items(), 1):
        own = _cut(of_letter[row]) if row in of_letter else _NO_WORDS
        likeliest = (own["score"] >= RAISED) | (own.index == own["score"].idxmax())
        is_whole = turn * WHOLE_IN <= size
        for place, text in own["text"][likeliest | is_whole].items():
            numbers = [place, likeliest.sum() * likeliest[place], len(own) * is_whole]
            size_needed = turn if likeliest[place] else turn * WHOLE_IN
            rows.append((size_needed, turn, "-".join(map(str, [item, *numbers])), text))
    rows.sort(key=lambda one: one[:2])
    return pd.DataFrame([one[2:] for one in rows], columns=["item", "comment"])


def _cut(sentences: pd.DataFrame) -> pd.DataFrame:
    """One letter's passages, numbered from 1, with each one's `text` and highest `score`."""
    places = []
    place, words = 1, 0
    for sentence in sentences["sentence"]:
        places.append(place)
        words += len(sentence.split())
        has_ended = re.search(r"[.!?]\W*$", sentence)
        if words >= (_FEWEST_WORDS if has_ended else _MOST_WORDS):
            place, words = place + 1, 0

    # A few words at the end join the passage before them.
    last = place if words >= _FEWEST_WORDS / 2 else max(1, place - 1)
    passages = sentences.groupby(np.minimum(places, last))
    return passages.agg(text=("sentence", " ".join), score=("score", "max"))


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
