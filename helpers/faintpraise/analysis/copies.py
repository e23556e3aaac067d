"""Does one group get more comments that were pasted in?"""

import re
from dataclasses import replace

import pandas as pd

from faintpraise.dataset import Dataset, once
from faintpraise.gaps.estimate import estimate
from faintpraise.gaps.finding import Analysis, Finding
from faintpraise.gaps.outcome import OFTEN, SHARE, Outcome
from faintpraise.small_cells import MIN_PEOPLE
from faintpraise.text.strings import words

_WHOLE, _PASSAGE = (
    8,
    20,
)  # The fewest words in a whole comment, and in a passage, that would not recur by chance.


def test(data: Dataset) -> Finding:
    """Each entry also has both sides' plain shares. Other languages are masked unevenly, which would fake a gap."""
    entries = estimate(data, ANALYSIS.outcomes) if data.english else []
    for entry in entries:
        present = presence(data)[entry["outcome"]]
        for side in ("group", "reference"):
            own = present[data.table[entry["column"]] == entry[side]]
            entry[f"share_{side}"] = None if pd.isna(entry["p"]) else own.mean()
    return ANALYSIS.found(data, {"audit": {"copies": entries}})


@once
def presence(data: Dataset) -> pd.DataFrame:
    """Whether each masked comment shares its text with another (`copied`), and among five people (`boilerplate`)."""
    shared = _shared(data).to_frame("piece").join(data.table["subject"])
    people = shared.groupby("piece")["subject"].transform("nunique")
    rows = {"copied": shared.index, "boilerplate": shared.index[people >= MIN_PEOPLE]}
    return pd.DataFrame(
        {name: data.table.index.isin(rows[name]) for name in rows}, data.table.index
    ).astype(int)


@once
def _shared(data: Dataset) -> pd.Series:
    """The pieces that recur, by row."""
    passages = data.table["masked"].map(pieces).explode().dropna()
    return passages[passages.duplicated(keep=False)]


def pieces(comment: str) -> set[str]:
    """The whole comment, and the passage that begins with each of its sentences."""
    tokens: list[str] = []
    starts = []
    for sentence in re.split(r"[.!?]\s", comment):
        starts.append(len(tokens))
        tokens += words(sentence)
    passages = {
        " ".join(tokens[at : at + _PASSAGE]) for at in starts if at + _PASSAGE <= len(tokens)
    }
    return passages | {" ".join(tokens)} if len(tokens) >= _WHOLE else passages


def _shared_pieces(data: Dataset, name: str, comments: pd.Series) -> list[set[str]]:
    copied = set(_shared(data))
    return [pieces(comment) & copied for comment in comments]


COPIED = Outcome(
    "copied",
    lambda data: presence(data)["copied"],
    SHARE,
    label="pasted comments",
    claim="are pasted in {way}",
    ways=OFTEN,
    advice="Ask writers for their own words.",
    meaning=f"A comment is pasted if all of it ({_WHOLE} words or more), or a passage of {_PASSAGE}, recurs.",
    marks=_shared_pieces,
    held=(),
    by_level=False,
    main=False,
)
BOILERPLATE = replace(
    COPIED,
    name="boilerplate",
    values=lambda data: presence(data)["boilerplate"],
    label="boilerplate",
    claim="are boilerplate {way}",
    meaning="The same text is used for five people or more.",
)
ANALYSIS = Analysis(
    name="copies",
    order=33,
    title="Pasted comments",
    key="audit.copies",
    outcomes=[COPIED, BOILERPLATE],
    skipped=lambda results: (
        None if results["sample"].get("english", True) else "the text is not English"
    ),
    sentences=[f"{COPIED.meaning} It is boilerplate if it is used for five people or more."],
    methods=[
        "Comments that shared their text with another were compared too, without holding the rating equal."
    ],
)
