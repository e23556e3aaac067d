"""Deal rows into parts, keeping each subject whole."""

import numpy as np
import pandas as pd
from numpy.random import default_rng

from faintpraise.errors import InputError
from faintpraise.stats import Ids, Vector


def deal(subjects: Vector, strata: Vector, shares: list[float], seed: int) -> Ids:
    """Give each part close to its share of every stratum's rows, in whole subjects.

    Args:
        subjects: Whom each row is about.
        strata: What to balance, such as the group. A subject's first row decides theirs.
        shares: The share of the rows that each part should get.
        seed: Decides the order of subjects who have as many rows.

    Returns:
        The number of each row's part.

    Raises:
        InputError: There are fewer subjects than parts.
    """
    subject, _ = pd.factorize(subjects)
    stratum, _ = pd.factorize(strata)
    _, first_rows, sizes = np.unique(subject, return_index=True, return_counts=True)
    if len(sizes) < len(shares):
        raise InputError(
            f"The table has {len(sizes)} subjects, too few to split into {len(shares)} parts. "
            "Check --subject, or lower --folds."
        )

    # The people with most rows go first, each to the part that is shortest of their stratum. A tie
    # goes to the part that is shortest of rows in all.
    shuffled = default_rng(seed).permutation(len(sizes))
    rows_dealt = np.zeros((stratum.max() + 1, len(shares)))
    part = np.zeros_like(sizes)
    for person in sorted(shuffled, key=lambda person: -sizes[person]):
        of_stratum = rows_dealt[stratum[first_rows[person]]]
        part[person] = np.lexsort((rows_dealt.sum(0) / shares, of_stratum / shares))[0]
        of_stratum[part[person]] += sizes[person]
    return part[subject]
