"""Does a corrected gap's interval cover the truth, and is it narrower than the coded comments' own?

    python benchmarks/coding.py [RUN] [--runs 400]

Without RUN, comments and scores are simulated. RUN is a finished run of resident_feedback.csv,
whose scores are kept: the study's own `suggestion` stands in for the coders, and the truth is the
gap from all its labels. Coverage is counted over the runs that the product does not decline.
"""

import argparse
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

import faintpraise
from faintpraise import Dataset, simulate
from faintpraise.analysis.correction import add_corrections
from faintpraise.analysis.measures import MEASURE
from faintpraise.results.estimates import Estimate
from faintpraise.simulate import coders
from faintpraise.stats.outcomes import holding_equal, linear_gaps

# The scored rows, every comment's true code, and the true gap.
Study = tuple[Dataset, pd.Series, float]
DESIGNS: dict[str, dict[str, Any]] = {
    "One group's scores run high, independent rows": {"shift": 0.7},
    "The same with repeated people, and a true gap": {"shift": 0.7, "repeated": 1, "gap": -0.1},
    "A good score misses a tenth of one group's cases": {
        "separation": 5,
        "missed": 0.1,
        "repeated": 1,
    },
    "5% have it, one group's scores run high": {"share": 0.05, "shift": 0.7, "repeated": 1},
    "5% have it, half of one group's cases are missed": {
        "share": 0.05,
        "separation": 4,
        "missed": 0.5,
        "repeated": 1,
    },
    "10% have it, and the missed group is a fifth": {
        "share": 0.1,
        "separation": 4,
        "missed": 0.5,
        "group_share": 0.2,
    },
    "6,000 comments, and a good score misses a tenth of one group's": {
        "rows": 6000,
        "separation": 6,
        "missed": 0.1,
    },
}


def simulated(
    seed: int,
    *,
    rows: int = 1500,
    share: float = 0.3,
    gap: float = 0,
    separation: float = 1.8,
    shift: float = 0,
    missed: float = 0,
    repeated: float = 0,
    group_share: float = 0.44,
) -> Study:
    """A `separation` of 1.8 is an AUC of 0.9. People and writers have habits in code and error."""
    table = simulate.scores(
        seed, rows=rows, subjects=rows // 4 if repeated else rows, assessors=100, share=group_share
    )
    random = np.random.default_rng([seed, 9])
    group = table["group"]

    def noise() -> np.ndarray:
        habits = sum(random.normal(size=rows)[table[who]] for who in ("subject", "assessor"))
        weight = 0.15 * repeated
        return weight**0.5 * habits + (1 - 2 * weight) ** 0.5 * random.normal(size=rows)

    truth = noise() < special.ndtri(share + gap * group)
    seen = truth & (random.random(rows) >= missed * group)
    logit = (
        separation * (separation * (seen - 0.5) + noise()) + shift * group + special.logit(share)
    )
    roles: dict[str, Any] = {"subject": "subject", "assessor": "assessor"} if repeated else {}
    table = table[["group", "rating", "length", *roles]].assign(
        **{"measure:suggestion": special.expit(logit)}
    )
    return Dataset.from_frame(table, group="group", reference="0", **roles), truth, gap


def residents(folder: str) -> dict[str, Callable[[int], Study]]:
    """The residents as they are, and dealt into two new groups.

    Those get advice equally often, but one has the longer comments.
    """
    data = faintpraise.open_run(folder).data
    data = data.measured(data.measures[["suggestion"]])
    labels = pd.read_csv(data.settings.data)["suggestion"]
    truth = labels.set_axis(labels.index + 2)[data.table.index]

    def dealt(seed: int) -> Study:
        rank = data.table["length"].groupby(truth).rank(pct=True)
        longer = np.random.default_rng([seed, 9]).random(len(rank)) < 0.1 + 0.8 * rank
        table = data.table[["rating", "length", "measure:suggestion"]].assign(
            group=longer.astype(int)
        )
        return Dataset.from_frame(table, group="group", reference="0", rating=None), truth, 0

    real = data, truth, plain_gap(data, truth)["gap"]
    return {
        "Residents, by gender": lambda seed: real,
        "Residents, with one group's comments longer": dealt,
    }


def plain_gap(data: Dataset, codes: pd.Series) -> pd.Series:
    """The audit's model on the rows that have a code."""
    design = data.pairs[0].design(data.table.loc[codes.index], data.columns)
    design = holding_equal(design, ["rating"] if data.has_rating else [])
    return linear_gaps(design, codes.to_numpy(float)[:, None]).iloc[0]


def one_run(study: Study, seed: int, size: int) -> dict[str, float]:
    """The product's own correction, without the second estimates, which would treble the time."""
    data, truth, gap = study
    drawn = truth.sample(size, random_state=seed)
    data = replace(data, coding=coders.codes(drawn, "suggestion", coders=1, slips=0))
    scored = Estimate(outcome="suggestion")
    add_corrections([scored], data, replace(MEASURE, at_performance=False))
    if not scored.corrected:
        return {"declined": 1}
    corrected = scored.corrected.row()
    alone = plain_gap(data, drawn)
    widths = {
        "width": corrected["high"] - corrected["low"],
        "width of the coded alone": alone["high"] - alone["low"],
    }
    return {"declined": 0, "covers": corrected["low"] <= gap <= corrected["high"]} | widths


def scores_cover(study: Study) -> bool:
    data, _, gap = study
    scored = plain_gap(data, data.measures["suggestion"])
    return scored["low"] <= gap <= scored["high"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", nargs="?")
    parser.add_argument("--runs", type=int, default=400)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--only", type=int, nargs="+", help="designs by their place, from 0")
    options = parser.parse_args()
    makers: dict[str, Callable[[int], Study]] = {
        name: partial(simulated, **how) for name, how in DESIGNS.items()
    }
    if options.run:
        makers = residents(options.run)
    if options.only:
        makers = dict(list(makers.items())[place] for place in options.only)
    seeds = range(options.first_seed, options.first_seed + options.runs)
    for name, make in makers.items():
        studies = {seed: make(seed) for seed in seeds}
        print(f"{name}: the scores cover {np.mean([*map(scores_cover, studies.values())]):.3f}")
        for size in (150, 300):
            runs = [one_run(study, seed, size) for seed, study in studies.items()]
            means = pd.DataFrame(runs, dtype=float).mean()
            print(
                f"  {size} coded:",
                ", ".join(f"{key} {value:.3f}" for key, value in means.items()),
                flush=True,
            )


if __name__ == "__main__":
    main()
