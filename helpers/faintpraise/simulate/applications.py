"""Simulated applications to a residency, with letters of recommendation. N(0, v) has variance v.

    merit     = applicant N(0, 1)
    judgement = merit + the writer's leniency N(0, .25) + N(0, .50)

The exam score and the interview follow merit. A letter's rating, enthusiasm and standout words
follow judgement. Nothing follows gender unless it is planted.
"""

import numpy as np
import pandas as pd
from numpy.random import Generator, default_rng

from faintpraise.simulate.letter_wording import body, stationery
from faintpraise.simulate.wording import invent_name
from faintpraise.stats import Vector

_SEXES = ("F", "M")
# There are 5,000 names for each sex.
_MOST_PEOPLE = 4000


def letters(
    seed: int = 0,
    *,
    applicants: int = 100,
    each: int = 3,
    writers: int = 60,
    words: int = 400,
    doubt: tuple[float, float] = (0.1, 0.1),
    standout: tuple[float, float] = (0.8, 0.8),
    longer: float = 0.0,
    rated: bool = False,
) -> pd.DataFrame:
    """Simulate letters of recommendation. Every person and sentence in them is invented.

    Args:
        seed: The same seed gives the same table.
        applicants: How many there are. Half are women.
        each: The number of letters for each applicant, all by different writers.
        writers: How many people may write them. Some write far more than others.
        words: The usual length of a body. Most are within a quarter of it.
        doubt: The share of women's letters, and of men's, that hold one doubt raiser.
        standout: The standout words in 100 words of women's letters, and of men's. A letter has
            room for about three in 100.
        longer: Lengthens women's letters by this share.
        rated: Whether the writer also gives a `rating` from 1 to 5.

    Returns:
        A row for each letter. The applicant has an `applicant_id`, `applicant_name`, `gender`,
        `exam_score` and `interview`, and the writer a `writer_id`, `writer_name` and
        `writer_gender`. The letter is its `letterhead`, `greeting`, `body` and `signature`.
        `doubt_raiser` is the planted sentence, or "".

    Raises:
        ValueError: If there are over 4,000 people, or fewer writers than `each`.
    """
    if applicants + writers > _MOST_PEOPLE or writers < each:
        raise ValueError(f"Ask for at most {_MOST_PEOPLE:,} people, and at least {each} writers.")

    random = default_rng([seed, 6])
    people = _people(random, applicants + writers)
    applying = _applicants(random, people[:applicants])
    writing = _writers(random, people[applicants:])

    workload = random.lognormal(0, 0.6, writers)
    chances = workload / workload.sum()
    asked = [random.choice(writers, each, replace=False, p=chances) for _ in range(applicants)]
    about = applying.loc[applying.index.repeat(each)].reset_index(drop=True)
    table = about.join(writing.iloc[np.concatenate(asked)].reset_index(drop=True))

    rows = len(table)
    woman = (table["gender"] == "F").to_numpy()
    judgement = table.pop("merit") + table.pop("leniency") + random.normal(0, 0.5**0.5, rows)
    length = words * table.pop("wordiness") * random.lognormal(0, 0.08, rows) * (1 + longer * woman)
    enthusiasm = np.exp(0.15 * judgement)
    planned = zip(
        table["applicant_name"],
        table["gender"],
        np.searchsorted([-0.6, 0.6], judgement),
        length,
        np.where(woman, *standout) * enthusiasm / enthusiasm.mean(),
        _deal(random, woman, doubt[0]) | _deal(random, ~woman, doubt[1]),
        strict=True,
    )
    table[["body", "doubt_raiser"]] = [body(random, *plan) for plan in planned]
    table["signature"] = table.pop("signature")
    if rated:
        table["rating"] = 1 + np.searchsorted([-2, -1, 0, 1], judgement)
    return table


def _people(random: Generator, count: int) -> pd.DataFrame:
    """Women and men in turn, no two of whom have the same `name`."""
    sex_of: dict[str, str] = {}
    while len(sex_of) < count:
        sex = _SEXES[len(sex_of) % 2]
        sex_of.setdefault(" ".join(invent_name(random, sex)), sex)
    return pd.DataFrame(sex_of.items(), columns=["name", "gender"])


def _applicants(random: Generator, people: pd.DataFrame) -> pd.DataFrame:
    count = len(people)
    merit = random.normal(size=count)
    shuffled = people.iloc[random.permutation(count)]
    return pd.DataFrame(
        {
            "applicant_id": [f"A{number + 1:04}" for number in range(count)],
            "applicant_name": shuffled["name"].to_numpy(),
            "gender": shuffled["gender"].to_numpy(),
            "exam_score": (240 + 10 * merit + random.normal(0, 8, count)).round().astype(int),
            "interview": np.where(merit + random.normal(0, 0.8, count) > 0.2, "yes", "no"),
            "merit": merit,
        }
    )


def _writers(random: Generator, people: pd.DataFrame) -> pd.DataFrame:
    count = len(people)
    writers = pd.DataFrame(
        {
            "writer_id": [f"W{number + 1:04}" for number in range(count)],
            "writer_name": people["name"].to_numpy(),
            "writer_gender": people["gender"].to_numpy(),
            "leniency": random.normal(0, 0.5, count),
            "wordiness": random.lognormal(0, 0.1, count),
        }
    )
    return writers.join(pd.DataFrame([stationery(random, name) for name in people["name"]]))


def _deal(random: Generator, among: Vector, share: float) -> Vector:
    """Pick just that share of some rows, at random."""
    picked = np.zeros(len(among), bool)
    picked[among] = random.permutation(among.sum()) < round(share * among.sum())
    return picked
