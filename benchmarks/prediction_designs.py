"""Designs on one model's held-out predictions of real comments.

The groups are invented, and no model is refitted.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from scipy import special

from designs import Flags, verdicts
from faintpraise import compare
from faintpraise.stats.answer import Scored
from faintpraise.stats.checks import Checks, a_step_lower, check
from faintpraise.stats.design import Design

ROWS = 3200


def study(
    table: pd.DataFrame, seed: int, joins_by: str = "rating", pull: float = 0.0, whole: bool = False
) -> pd.DataFrame:
    """People join the group with chance logistic(pull * z).

    z is their standardised mean on half their rows. Rows are drawn from the other half: choosing
    people on the rows analysed would plant a mismatch by itself. They are drawn at random or, with
    `whole`, a person at a time, which gives fewer people with more rows each.
    """
    random = np.random.default_rng(seed)
    first = random.random(len(table)) < 0.5
    means = table[first].groupby("subject")[joins_by].mean()
    joins = special.expit(pull * (means - means.mean()) / means.std()) > random.random(len(means))
    rest = table[~first & table["subject"].isin(means.index)]
    order = random.random(len(rest))
    if whole:
        order = pd.Series(random.random(len(means)), means.index)[rest["subject"]].to_numpy()
    rows = rest.iloc[np.argsort(order)[:ROWS]].reset_index(drop=True)
    return rows.assign(group=rows["subject"].map(joins).astype(int))


def swapped(rows: pd.DataFrame, seed: int, share: float) -> pd.DataFrame:
    """Swap a share of the group's predictions for ones rated a point lower, where there are any."""
    random = np.random.default_rng([seed, 1])
    y = rows["rating"].to_numpy()
    h = rows["prediction"].to_numpy()
    changed = h.copy()
    for row in np.flatnonzero(
        (rows["group"] == 1) & np.isin(y - 1, y) & (random.random(len(y)) < share)
    ):
        changed[row] = random.choice(h[y == y[row] - 1])
    return rows.assign(prediction=changed)


def designs(table: pd.DataFrame) -> dict[str, Callable[[int], Flags]]:
    def run(
        seed: int,
        joins_by: str = "rating",
        pull: float = 0.0,
        share: float = 0.0,
        whole: bool = False,
    ) -> Flags:
        return verdicts(
            swapped(study(table, seed, joins_by, pull, whole), seed, share),
            assessor=None,
            reference=0,
        )

    return {
        "Random groups": run,
        "Better-rated people join the group more often": partial(run, pull=0.7),
        "The same, drawing whole people": partial(run, pull=0.7, whole=True),
        "People with better comments join it more often": partial(
            run, joins_by="prediction", pull=0.7
        ),
        "Random groups; a fifth of the group's predictions swapped for lower ones": partial(
            run, share=0.2
        ),
        "The same swap, in a group rated lower": partial(run, pull=-0.7, share=0.2),
        "That swap in a group rated lower, drawing whole people": partial(
            run, pull=-0.7, share=0.2, whole=True
        ),
    }


def checks_of(rows: pd.DataFrame, trials: int = 200, assessor: str | None = None) -> Checks:
    writers = rows[assessor].to_numpy() if assessor else None
    design = Design(rows["group"].to_numpy(), rows["subject"].to_numpy(), writers)
    scored = Scored(design, rows["rating"].to_numpy(float), rows["prediction"].to_numpy())
    return check(scored, trials, 0)


def found_when_planted(
    draw: Callable[[int], pd.DataFrame], size: float, runs: int, subject: str | None
) -> float:
    """The percentage of fresh studies that find a penalty whose mean estimate is `size`."""

    def answers(share: float, count: int) -> pd.DataFrame:
        found = []
        for seed in range(count):
            rows = draw(seed)
            random = np.random.default_rng([seed, 2])
            h = rows["prediction"].to_numpy()
            chosen = (rows["group"] == 1) & (random.random(len(rows)) < share)
            rows = rows.assign(
                prediction=np.where(chosen, h[a_step_lower(rows["rating"].to_numpy(), random)], h)
            )
            (one,) = compare(
                rows,
                rating="rating",
                prediction="prediction",
                group="group",
                reference=0,
                subject=subject,
            )
            found.append(one.answer)
        return pd.DataFrame(found)

    per_share = (answers(0.3, runs // 4)["gap"].mean() - answers(0, runs // 4)["gap"].mean()) / 0.3
    planted = answers(size / per_share, runs)
    return 100 * ((planted["verdict"] == "mismatch") & (planted["gap"] > 0)).mean()
