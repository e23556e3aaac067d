"""Deal rows into parts, keeping each subject whole."""

import numpy as np
import pandas as pd

from faintpraise.errors import InputError


def deal(subjects: np.ndarray, strata: np.ndarray, shares: list[float], seed: int) -> np.ndarray:
    """A part number for each row. Each part gets close to its share of every stratum's rows, in whole subjects."""
    subject, stratum = pd.factorize(subjects)[0], pd.factorize(strata)[0]
    sizes = np.bincount(subject)
    if len(sizes) < len(shares):
        raise InputError(
            f"The table has {len(sizes)} subjects, too few to split into {len(shares)} parts. "
            "Check --subject, or lower --folds."
        )
    home = stratum[np.unique(subject, return_index=True)[1]]
    order = np.random.default_rng(seed).permutation(len(sizes))
    order = order[np.argsort(-sizes[order], kind="stable")]
    load, total, part = (
        np.zeros((stratum.max() + 1, len(shares))),
        np.zeros(len(shares)),
        np.zeros(len(sizes), int),
    )
    for person in order:
        chosen = np.lexsort((total / shares, load[home[person]] / shares))[0]
        part[person] = chosen
        load[home[person], chosen] += sizes[person]
        total[chosen] += sizes[person]
    return part[subject]
