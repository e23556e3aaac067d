"""Letters as numbers alone, with a known truth, for the coding of doubt in passages."""

from dataclasses import replace

import numpy as np
import pandas as pd

from faintpraise import Dataset, simulate
from faintpraise.analysis import measures
from faintpraise.coding import passages
from faintpraise.gaps.gap import Gap
from faintpraise.simulate import coders

_WORDS_A_SENTENCE = 15
_PLAIN = "so " * (_WORDS_A_SENTENCE - 1) + "good."
_DOUBTING = _PLAIN.replace("good", "adequate")


def scored_letters(
    seed: int,
    *,
    letters: int = 300,
    doubt: tuple[float, float] = (0.4, 0.06),
    missed: tuple[float, float] = (0.1, 0.1),
    false: float = 0.003,
    longer: float = 0.0,
    share: float = 0.5,
) -> tuple[Dataset, pd.DataFrame]:
    """Make letters of about 400 words, and a model's score for each sentence.

    `doubt` is the chance of one in group 1 and in group 0, and a third of such letters have two.
    `missed` is the chance that the model scores a letter's doubts as it does any other sentence,
    and `false` the chance that it flags one of those.
    """
    table = simulate.scores(seed, rows=letters, subjects=letters // 3, assessors=60, share=share)
    random = np.random.default_rng([seed, 9])
    in_group = table["group"] == 1
    length = 400 * random.lognormal(0, 0.2, letters) * (1 + longer * in_group)
    doubts = (random.random(letters) < np.where(in_group, *doubt)) * random.choice(
        [1, 1, 2], letters
    )
    is_seen = random.random(letters) >= np.where(in_group, *missed)

    row = table.index.repeat((length / _WORDS_A_SENTENCE).round().astype(int)).to_numpy()
    place = pd.Series(random.random(len(row))).groupby(row).rank().to_numpy()
    raises = place <= doubts[row]
    flagged = (raises & is_seen[row]) | (random.random(len(row)) < false)
    score = 0.1 * random.random(len(row)) + 0.9 * flagged
    wording = np.where(raises, _DOUBTING, _PLAIN)
    sentences = pd.DataFrame({"row": row, "sentence": wording, "score": score})

    table = table[["subject", "assessor", "group"]].assign(length=length)
    table["measure:doubt"] = sentences.groupby("row")["score"].max()
    roles = {"subject": "subject", "assessor": "assessor", "group": "group", "reference": "0"}
    return Dataset.from_frame(table, rating=None, genre="letters", **roles), sentences


def coded(
    data: Dataset, sentences: pd.DataFrame, size: int = 300, slips: float = 0.0, seed: int = 0
) -> Dataset:
    """Have three coders fill in the sheet of passages. The letters are drawn at random."""
    drawn = np.random.default_rng([seed, 10]).permutation(data.table.index)[:size]
    sheet = passages.sheet(pd.Series(drawn.astype(str), drawn), sentences, size)
    rows, numbers = passages.parts_of(sheet["item"])
    codes = coders.codes(sheet["comment"].str.contains("adequate"), "doubt", slips=slips, seed=seed)
    about = numbers.assign(row=rows.astype(int), item=sheet["item"], text=sheet["comment"])
    coding = codes.rename(columns={"row": "line"}).join(about, on="line").drop(columns="line")
    return replace(data, coding=coding)


def doubt_gap(data: Dataset) -> Gap:
    (gap,) = measures.test(data).gaps
    return gap
