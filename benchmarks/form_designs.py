"""Simulated designs for the test of levels, the trend and the writer's gaps.

Each takes a seed and returns flags.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from designs import PAIR, ROLES, Flags, random_themes
from faintpraise import Dataset, simulate
from faintpraise.analysis import by
from faintpraise.analysis import writers as by_writer
from faintpraise.analysis.codes import CODE
from faintpraise.analysis.themes import THEME
from faintpraise.display.phrases import below
from faintpraise.gaps.estimate import estimate
from faintpraise.gaps.outcome import SCORE
from faintpraise.simulate.process import CUTS, K, predict
from faintpraise.stats.answer import Scored
from faintpraise.stats.contrasts import Columns
from faintpraise.stats.levels import Levels

SIZE: dict[str, Any] = {"rows": 1600, "subjects": 400, "assessors": 60}
SHOWN = ["mismatch", "rating", "length", "empty_comment", "measure", "trend", "located"]
SHOWN += ["content", "code", "writers"]
YEARS = ["2021", "2022", "2023", "2024"]
SITES = ["A", "B", "C"]


def study(
    seed: int,
    names: list[str],
    of: str = "row",
    *,
    better: Any = 0.0,
    penalty: Any = 0.0,
    noise: Any = 0.0,
    **process: Any,
) -> pd.DataFrame:
    """Rows with a `level`, drawn for each row, subject or assessor, or following a "cohort".

    The group performs `better` and has a writing `penalty`, and comments have more `noise`: each is
    a number, or one for each level. The `measure` follows performance. 3% of comments are empty.
    """
    table = simulate.scores(seed, **(SIZE | process))
    random = np.random.default_rng([seed, 5])
    at = random.integers(len(names), size=len(table))
    if of == "cohort":  # People stay for two levels, so that neighbouring years share them.
        last = random.integers(len(names) + 1, size=len(table))[table["subject"]]
        at = (last - at % 2).clip(0, len(names) - 1)
    elif of != "row":
        at = at[table[of]]
    better, penalty, noise = (
        np.broadcast_to(one, len(names))[at] for one in (better, penalty, noise)
    )
    centred = table["group"] - table["group"].mean()
    for column in ("performance", "judgement", "tone"):
        table[column] += better / K * centred
    table["tone"] += noise * random.normal(size=len(table)) - penalty / K * centred
    table["rating"] = np.searchsorted(CUTS, table["judgement"])
    return table.assign(
        level=np.array(names)[at],
        prediction=predict(table["tone"], table["rating"]),
        measure=table["performance"] + random.normal(size=len(table)),
        empty_comment=(random.random(len(table)) < 0.03).astype(int),
    )


def by_level(
    table: pd.DataFrame, assessor: str | None, outcomes: bool
) -> dict[str, dict[str, Any]]:
    scored = Scored.of(table, PAIR, Columns("rating", "subject", assessor), None)
    levels = Levels(scored.design, table["level"])
    ratings = scored.y
    found = {"mismatch": levels.mismatch(scored)}
    if outcomes:
        names = ["length", "empty_comment", "measure"]
        found |= dict(zip(names, levels.gaps(table[names].to_numpy(float), ratings), strict=True))
        found["rating"] = levels.gaps(ratings[:, None])[0]
    return found


def _fires(test: dict[str, Any] | None) -> bool:
    return bool(test and test["p"] is not None and test["p"] < 0.05)


def no_difference(
    seed: int, names: list[str], of: str = "row", assessor: str | None = None, **truth: Any
) -> Flags:
    """Each test before Holm's correction. A gap in ratings that differs by level is left out."""
    found = by_level(study(seed, names, of, **truth), assessor, True)
    if np.ptp(truth.get("better", 0)):
        del found["rating"]
    trends = {
        f"trend in {name}": _fires(one["trend"])
        for name, one in found.items()
        if names[0].isdecimal()
    }
    return {name: _fires(one) for name, one in found.items()} | trends


def planted(seed: int, names: list[str], of: str, place: tuple[str, bool], **truth: Any) -> Flags:
    """It is located if the first place named is the right one: a level, or from a year onwards."""
    found = by_level(study(seed, names, of, **truth), None, False)["mismatch"]
    places = [(one["level"], one["onwards"]) for one in found["stands_out"]]
    trend = {"trend in mismatch": _fires(found["trend"])} if found["trend"] else {}
    return {"mismatch": _fires(found), "located": places[:1] == [place]} | trend


def writers(seed: int, longer: float = 0.0, sorting: float = 0.0, **process: Any) -> Flags:
    """Whether length, any of 15 themes or a measure is flagged.

    Assessors have habits, whatever their group. With `sorting`, one group of writers works at a
    site that writes more, and sees more of a better-rated group.
    """
    table = simulate.scores(seed, **(SIZE | process))
    random = np.random.default_rng([seed, 5])
    habit = random.normal(0, 0.5, len(table))
    draw = random.random(len(table))
    if sorting:  # Under segregation, an assessor's number says which group they see.
        leaning = habit[::-1][table["assessor"]] + table["assessor"] % 2 * sorting
        table["assessor_group"] = (leaning > 0.25).astype(int)
    table["site"] = draw[table["assessor"]] < 0.5 + sorting * (table["assessor_group"] - 0.5)
    table["length"] = np.round(
        table["length"] * (1 + 0.5 * table["site"]) * (1 + longer * table["assessor_group"])
    )
    themes = random_themes(
        table, seed, boost=0.3 * (table["group"] + table["site"] + table["performance"])
    )
    score = table["performance"] + habit[table["assessor"]] + random.normal(size=len(table))
    data = Dataset.from_frame(table, **ROLES, assessor_group="assessor_group", adjust="site")
    length, theme, measure, _ = by_writer.ANALYSIS.outcomes
    found = estimate(
        data.measured(score.to_frame("measure")),
        [length, replace(theme, values=lambda _: themes), measure],
    )
    return {"writers": any(below(one.p_holm) for one in found)}


def content(seed: int, names: list[str], of: str = "row", boost: Any = 0.0, **truth: Any) -> Flags:
    """Whether any of 15 themes and 15 topics is flagged, and whether a code of half the rows is.

    Their log rates follow performance, and are higher by `boost` in the group: a number, or one for
    each level. As real ones do, a topic's scores crowd near 0 without reaching it.
    """
    table = study(seed, names, of, **truth).assign(empty_comment=0)
    random = np.random.default_rng([seed, 6])
    boosts = dict(zip(names, np.broadcast_to(boost, len(names)), strict=True))
    rates = 0.3 * table["performance"] + table["level"].map(boosts) * table["group"]

    themes = random_themes(table, seed, boost=rates)
    spoken_of = random_themes(table, seed + 10_000, boost=rates)
    scores = expit(6 * spoken_of - 4.5 + random.normal(size=spoken_of.shape)).add_prefix("as ")
    table["code"] = spoken_of["theme 11"].where(random.random(len(table)) < 0.5)

    data = Dataset.from_frame(table, **(ROLES | {"assessor": None}), by="level", code="code")
    theme = replace(THEME, values=lambda _: themes)
    topic = replace(theme, name="topic", values=lambda _: scores, unit=SCORE)
    flags = {"content": False, "code": False}
    for one in by.split(data, [theme, topic, CODE]):
        if below(one.p_holm) or (one.trend and below(one.trend.p_holm)):
            flags["code" if one.kind == "code" else "content"] = True
    return flags


RISING = [-0.3, 0.0, 0.3, 0.6]
DESIGNS: dict[str, Callable[[int], Flags]] = {
    "Four years, the same penalty in each": partial(
        no_difference, names=YEARS, penalty=0.2, assessor="assessor"
    ),
    "Four years, performance gap from −0.3 to 0.6": partial(
        no_difference, names=YEARS, better=RISING
    ),
    "The same, one row a person": partial(no_difference, names=YEARS, better=RISING, subjects=1600),
    "Four years that share cohorts": partial(no_difference, names=YEARS, of="cohort"),
    "Three sites, performance gap 0.4, one writes noisily": partial(
        no_difference, names=SITES, of="assessor", better=0.4, noise=[0, 0, 1]
    ),
    "16 specialties of about 15 people": partial(
        no_difference, names=[f"S{n}" for n in range(16)], of="subject", rows=720, subjects=240
    ),
    "Penalty 0.5 from 2023": partial(
        planted, names=YEARS, of="row", place=("2023", True), penalty=[0, 0, 0.5, 0.5]
    ),
    "Penalty 0.5 in one site": partial(
        planted, names=SITES, of="assessor", place=("B", False), penalty=[0, 0.5, 0]
    ),
    "Themes, topics and a code: four years, performance gap from −0.3 to 0.6": partial(
        content, names=YEARS, better=RISING
    ),
    "The same in 8 specialties of about 25 people, more in the group in each": partial(
        content, names=[f"S{n}" for n in range(8)], of="subject", boost=0.7, rows=600, subjects=200
    ),
    "The same, twice as often in the group in one of three sites": partial(
        content, names=SITES, of="assessor", boost=[0, 0.7, 0]
    ),
    "Writers, nothing there": writers,
    "Writers sorted by site and subject, performance gap 0.3": partial(
        writers, sorting=0.5, segregation=0.7, performance_gap=0.3
    ),
    "One group of writers writes twice as much": partial(writers, longer=1.0),
}


def line(label: str, runs: int, rates: pd.Series) -> str:
    """A row of the table. The trend's rate is the highest of any outcome's."""
    rates = rates.copy()
    rates["trend"] = rates.filter(like="trend in").max()
    cells = ["" if pd.isna(rates.get(name)) else f"{rates[name]:.1f}" for name in SHOWN]
    return f"| {' | '.join([label, str(runs), *cells])} |"
