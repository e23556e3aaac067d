"""Where doubt is coded in passages, does the corrected gap's interval cover the truth?

    python benchmarks/letter_designs.py [--runs 200]

Each study has 300 letters as numbers alone, and coders who make no mistakes. Figures are
percentages, and those of the corrected gap leave out the studies that the product declines.
"""

import argparse
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from faintpraise import Dataset, simulate
from faintpraise.analysis import measures
from faintpraise.coding import passages
from faintpraise.gaps.gap import Gap
from faintpraise.measures.doubt import RAISED
from faintpraise.simulate import coders

DESIGNS: dict[str, dict[str, Any]] = {
    "40% against 6%, a tenth missed": {"doubt": (0.4, 0.06)},
    "40% against 6%, half missed": {"doubt": (0.4, 0.06), "missed": (0.5, 0.5)},
    "30% of both, half of one group's missed": {"doubt": (0.3, 0.3), "missed": (0, 0.5)},
    "The same, and the missed group is a third, with longer letters": {
        "doubt": (0.3, 0.3),
        "missed": (0.5, 0),
        "share": 1 / 3,
        "longer": 0.3,
    },
}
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
    score = np.maximum(0.1 * random.random(len(row)) + 0.9 * flagged, RAISED * flagged)
    wording = np.where(raises, _DOUBTING, _PLAIN)
    sentences = pd.DataFrame({"row": row, "sentence": wording, "score": score})

    table = table[["subject", "assessor", "group"]].assign(length=length)
    table["measure:doubt"] = sentences.groupby("row")["score"].max()
    roles: dict[str, Any] = {"subject": "subject", "assessor": "assessor", "group": "group"}
    data = Dataset.from_frame(table, reference="0", rating=None, genre="letters", **roles)
    return data, sentences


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=200)
    runs = parser.parse_args().runs
    for name, design in DESIGNS.items():
        truth = design["doubt"][0] - design["doubt"][1]
        rows = []
        for seed in range(runs):
            data, sentences = scored_letters(seed, **design)
            # For a group of a third, the command advises about this size.
            size = 340 if "share" in design else 300
            gap = doubt_gap(coded(data, sentences, size, seed=seed))
            scored = gap.by_scores or gap
            row = {"scores' gap": scored.gap, "scores cover": scored.low < truth < scored.high}
            if gap.by_scores and gap.gap is not None and gap.high is not None:
                row |= {"corrected gap": gap.gap, "covers": gap.low < truth < gap.high}
                row |= {"half-width": gap.high - gap.gap, "differs": gap.differs}
            rows.append(row | {"declined": not gap.by_scores})
        print(name, (100 * pd.DataFrame(rows).astype(float).mean()).round(1).to_dict(), flush=True)


if __name__ == "__main__":
    main()
