"""Simulated coders, who know the truth and sometimes slip."""

import re

import numpy as np
import pandas as pd

from faintpraise.text.wordlists import sections

CODED = 600  # Of the demo's comments.


def codes(
    truth: pd.Series, measure: str, coders: int = 3, slips: float = 0.04, seed: int = 0
) -> pd.DataFrame:
    """Each coder's code for each of these rows, in the form that `Dataset.coding` holds."""
    slipped = np.random.default_rng([seed, 5]).random(len(truth) * coders) < slips
    who = pd.MultiIndex.from_product([truth.index, range(1, coders + 1)], names=["row", "coder"])
    return who.to_frame(index=False).assign(
        measure=measure, code=1.0 * (truth.to_numpy(bool).repeat(coders) ^ slipped)
    )


def advice_codes(comments: pd.Series) -> pd.DataFrame:
    """For the demo, in which a comment gives advice if it holds one of the simulator's phrases for that."""
    phrases = [
        map(re.escape, re.split(r"\{\w+\}", phrase))
        for phrase in sections("simulate/phrases.txt")["advice"]
    ]
    return codes(
        comments.str.contains("|".join("[^.]+".join(parts) for parts in phrases)), "suggestion"
    )
