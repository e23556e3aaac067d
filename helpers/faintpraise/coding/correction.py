"""A measure's gap as the coders would label every comment."""

from dataclasses import replace

import pandas as pd

from faintpraise.coding import votes
from faintpraise.coding.plan import FEWEST_CODED
from faintpraise.dataset import Dataset
from faintpraise.gaps.estimate import correct, estimate
from faintpraise.gaps.outcome import Outcome, Results
from faintpraise.privacy import enough
from faintpraise.stats.corrected import corrected, no_surer_than_the_sample, recalibrated
from faintpraise.stats.presence import standing

_KEPT = ("gap", "se", "low", "high", "p", "p_holm", "at_performance")


def corrected_scores(data: Dataset) -> pd.DataFrame:
    """Each measure's scores, corrected where people have coded it."""
    table, values = data.table, data.measures
    cells = table.groupby(data.groups, dropna=False).ngroup()
    for name, code in votes.by_measure(data.coding).items():
        if name in values:
            code = code.reindex(table.index)
            values[name] = corrected(code, recalibrated(code, values[name], table, data.settings.seed), cells)
    return values


def add_corrections(scored: list[Results], data: Dataset, outcome: Outcome) -> None:
    """Give each of the outcome's entries that was coded its `corrected` numbers, or say why it is `not_corrected`."""
    codes, usable = votes.by_measure(data.coding), []
    entries = estimate(data, [replace(outcome, values=corrected_scores)]) if codes else []
    for original, entry in zip(scored, entries, strict=False):  # Any entries of single boxes come last.
        if entry["measure"] in codes and pd.notna(entry["p"]):
            code = codes[entry["measure"]].reindex(data.table.index).dropna()
            rows = data.table.loc[code.index].assign(**{"code:": code})
            sides = [rows[rows[entry["column"]] == entry[side]] for side in ("group", "reference")]
            if not all(len(side) >= FEWEST_CODED and enough(side) for side in sides):
                original["not_corrected"] = f"each group needs {FEWEST_CODED} coded comments, about five people or more"
            elif not all(enough(pd.concat(sides).query(f"`code:` == {value}")) for value in (0, 1)):
                original["not_corrected"] = "too few of the coded comments have it, or too few lack it"
            else:
                entry |= no_surer_than_the_sample(entry, list(map(len, sides)), len(rows) / len(data.table))
                usable.append((original, entry, len(rows)))
    correct(entries)
    for original, entry, coded in usable:
        original["corrected"] = {key: entry.get(key) for key in _KEPT} | {"standing": standing(entry), "coded": coded}
