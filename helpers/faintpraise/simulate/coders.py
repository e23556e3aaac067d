"""Simulated coders, who know the truth and sometimes slip."""

import re

import pandas as pd
from numpy.random import default_rng

from faintpraise.simulate.wording import PHRASES

# How many of the demo's comments are coded.
CODED = 600


def codes(
    truth: pd.Series, measure: str, coders: int = 3, slips: float = 0.04, seed: int = 0
) -> pd.DataFrame:
    """Have every coder code every row.

    Args:
        truth: Whether each row really has the quality.
        measure: The quality's name.
        coders: How many there are.
        slips: The chance that a code is the opposite of the truth.
        seed: Decides which ones are.

    Returns:
        Each `row`, `coder`, `measure` and `code`, in the form that `Dataset.coding` holds.
    """
    who = pd.MultiIndex.from_product([truth.index, range(1, coders + 1)], names=["row", "coder"])
    slipped = default_rng([seed, 5]).random(len(who)) < slips
    code = truth.to_numpy(bool).repeat(coders) ^ slipped
    return who.to_frame(index=False).assign(measure=measure, code=1.0 * code)


def advice_codes(comments: pd.Series) -> pd.DataFrame:
    """Code the demo, in which a comment gives advice if it holds one of the phrases for that.

    Args:
        comments: Simulated comments, with their boxes joined.

    Returns:
        Three coders' `codes` for the measure "suggestion".
    """
    phrases = "|".join(map(re.escape, PHRASES["advice"]))
    # A slot such as {skill} may hold anything within its sentence.
    pattern = re.sub(r"\\\{\w+\\\}", "[^.]+", phrases)
    return codes(comments.str.contains(pattern), "suggestion")
