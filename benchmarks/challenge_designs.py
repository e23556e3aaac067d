"""Designs for the challenges: is a planted confounder named, and is a true penalty left alone?

python benchmarks/challenge_designs.py
"""

import time
from typing import Any

import numpy as np
import pandas as pd

from faintpraise import Dataset, simulate
from faintpraise.analysis import catalogue, mismatch, robustness
from faintpraise.gaps.finding import joined
from faintpraise.simulate.process import K, predict

ROLES: dict[str, Any] = {
    "group": "group",
    "reference": "0",
    "subject": "subject",
    "assessor": "assessor",
}
_NEEDED = ["subject", "assessor", "group", "rating", "prediction", "length"]


def with_noise(table: pd.DataFrame, count: int, seed: int) -> pd.DataFrame:
    """Meaningless numbers, and categories of 2 to 60 levels, of the row or of the person."""
    random = np.random.default_rng([seed, 5])
    noise = {}
    for number in range(count):
        levels = [0, 2, 5, 12, 60][number % 5]
        values = random.normal(size=len(table)).round(3)
        if levels:
            values = np.array([f"level {one}" for one in random.integers(levels, size=len(table))])
        noise[f"noise {number}"] = values[table["subject"]] if number % 2 else values
    return table.assign(**noise)


def explained_by(table: pd.DataFrame) -> set[str | None] | None:
    """What explains the mismatch, or None if there is no mismatch."""
    data = Dataset.from_frame(table, **ROLES)
    results = mismatch.test(data).to_dict()
    if results["audit"]["comparisons"][0]["answer"]["verdict"] != "mismatch":
        return None
    return {
        one["by"]
        for one in robustness.test(data, results).to_dict()["audit"]["robustness"]
        if one["explains"]
    }


def confounder_named(seed: int) -> bool | None:
    """Juniors' comments read 0.3 points worse, and the group has more juniors (65% to 35%)."""
    table = simulate.scores(seed)
    draws = np.random.default_rng([seed, 3]).random(len(table))
    junior = draws[table["subject"]] < 0.35 + 0.3 * table["group"]
    table["prediction"] = predict(table["tone"] - 0.3 / K * junior, table["rating"])
    found = explained_by(table[_NEEDED].assign(rank=np.where(junior, "junior", "senior")))
    return None if found is None else "rank" in found


def penalty_explained_away(seed: int) -> bool | None:
    """A true penalty of 0.075, which is often only just found, and twenty columns of noise."""
    found = explained_by(
        with_noise(simulate.scores(seed, writing_penalty=0.075)[_NEEDED], 20, seed)
    )
    return None if found is None else bool(found)


def seconds(rows: int) -> float:
    """Processor time to challenge a mismatch and gaps in rating and length with fifty columns."""
    table = simulate.scores(
        rows=rows, subjects=rows // 4, writing_penalty=0.3, performance_gap=0.3, longer=0.3
    )
    data = Dataset.from_frame(with_noise(table[_NEEDED], 50, 0), **ROLES)
    results = joined(catalogue.test_all(data))
    started = time.process_time()
    robustness.test(data, results)
    return time.process_time() - started


def main(runs: int = 300) -> None:
    for design in (confounder_named, penalty_explained_away):
        found = pd.Series([design(seed) for seed in range(runs)]).dropna().astype(bool)
        among = f"the {len(found)} runs in {runs} with a mismatch"
        print(f"{design.__name__}: {found.mean():.1%} of {among}", flush=True)
    for rows in (3000, 12_000):
        print(f"Fifty columns, {rows:,} rows: {seconds(rows):.1f} s", flush=True)


if __name__ == "__main__":
    main()
