"""Simulated designs with a known truth.

Each takes a seed and returns which tests reported a difference.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from faintpraise import Dataset, compare, simulate
from faintpraise.analysis.themes import THEME
from faintpraise.gaps.estimate import estimate
from faintpraise.simulate.process import CUTS, K, predict
from faintpraise.stats import paper
from faintpraise.stats.clustered import p_value
from faintpraise.stats.contrasts import Columns, Contrast
from faintpraise.stats.outcomes import assessor_interactions, holding_equal, linear_gaps

Flags = dict[str, bool]
SMALL: dict[str, Any] = {"rows": 200, "subjects": 20, "assessors": 15}
PAIR = Contrast("group", 1, 0)
COLUMNS = Columns("rating", "subject", "assessor")
ROLES: dict[str, Any] = {
    "group": "group",
    "reference": "0",
    "subject": "subject",
    "assessor": "assessor",
}


def outcome_gap(
    table: pd.DataFrame, pair: Contrast, columns: Columns, name: str, *, same_rating: bool
) -> pd.Series:
    design = holding_equal(pair.design(table, columns), ["rating"] if same_rating else [])
    return linear_gaps(design, design.numbers(name)[:, None]).iloc[0]


def verdicts(table: pd.DataFrame, **options: Any) -> Flags:
    """The paper's residual t-test on all rows, and the audit.

    With several comparisons, any of them counts.
    """
    options = {"group": "group", "subject": "subject", "assessor": "assessor"} | options
    found = compare(table, rating="rating", prediction="prediction", **options)
    residual = table["rating"] - table["prediction"]
    first = found[0]
    sides = [residual[table[first.column] == level] for level in (first.group, first.reference)]
    flags = {
        "paper": stats.ttest_ind(*sides).pvalue < 0.05,
        "envelope": any(one.verdict == "mismatch" for one in found),
        "mismatch": any(one.answer.verdict == "mismatch" for one in found),
        "people": first.answer.basis == "people",
        "undetermined": all(one.verdict == "undetermined" for one in found),
    }
    for name in ("forward", "reverse") if len(found) == 1 else ():
        estimate = getattr(first, name)
        flags[name] = bool(estimate and p_value(estimate.gap, estimate.se, first.df or 0) < 0.05)
    return flags


def two_groups(seed: int, without: tuple[str, ...] = (), **process: Any) -> Flags:
    return verdicts(simulate.scores(seed, **process), **dict.fromkeys(without))


def many_groups(seed: int, crossed: bool = False, **process: Any) -> Flags:
    """Four levels, one of them the process's group; or that crossed with a random attribute."""
    table = simulate.scores(seed, **process)
    other = np.random.default_rng([seed, 3]).choice(
        list("abc"), table["subject"].max() + 1, p=[0.6, 0.3, 0.1]
    )
    table["other"] = other[table["subject"]]
    if crossed:
        return verdicts(table, group=["group", "other"])
    return verdicts(
        table.assign(group=table["other"].where(table["group"] == 0, "focal")), reference="a"
    )


def confounded(seed: int, adjust: tuple[str, ...], **process: Any) -> Flags:
    """Juniors' comments read 0.3 points worse, and the group has more juniors (65% to 35%)."""
    table = simulate.scores(seed, **process)
    draw = np.random.default_rng([seed, 3]).random(table["subject"].max() + 1)[table["subject"]]
    junior = draw < 0.35 + 0.3 * table["group"]
    table["prediction"] = predict(table["tone"] - 0.3 / K * junior, table["rating"])
    return verdicts(table.assign(rank=np.where(junior, "junior", "senior")), adjust=adjust)


def leaking(seed: int, auc: float, widen: bool = True, **process: Any) -> Flags:
    """One feature of the text reveals the group.

    It is fitted beside the tone and an additive group term.
    """
    table = simulate.scores(seed, **process)
    leak = np.random.default_rng([seed, 3]).normal(table["group"] * 2**0.5 * stats.norm.ppf(auc))
    x = np.column_stack(
        [np.ones(len(table)), table["tone"], leak, table["group"] - table["group"].mean()]
    )
    for fold in range(5):
        held = (table["subject"] % 5 == fold).to_numpy()
        table.loc[held, "prediction"] = (
            x[held, :3] @ np.linalg.lstsq(x[~held], table["rating"][~held])[0][:3]
        )
    return verdicts(table, probe_auc=auc if widen else None)


def interaction(seed: int, size: float = 0.0, **process: Any) -> Flags:
    table = simulate.scores(seed, **process)
    tone = table["tone"] - size / K * table["group"] * table["assessor_group"]
    table["prediction"] = predict(tone, table["rating"])
    cells = [
        rows["rating"] - rows["prediction"]
        for _, rows in table.groupby(["group", "assessor_group"])
    ]
    found = assessor_interactions(table, PAIR, COLUMNS)
    return {
        "paper": stats.f_oneway(*cells).pvalue < 0.05,
        "mismatch": any(one.get("p", 1) < 0.05 for one in found),
    }


def ceiling(seed: int, **process: Any) -> Flags:
    """Three quarters of ratings are at the top. The prediction is each tone's mean rating."""
    table = simulate.scores(seed, **process)
    table["rating"] = np.searchsorted(
        np.quantile(table["judgement"], [0.02, 0.08, 0.25]), table["judgement"]
    )
    by_tone = table.groupby(pd.qcut(table["tone"], 30), observed=True)
    table["prediction"] = by_tone["rating"].transform("mean")
    return verdicts(table)


def trait(seed: int, reflected_in: str, **process: Any) -> Flags:
    """Each person has a trait, unrelated to their group. Only `judgement` or `tone` reflects it."""
    table = simulate.scores(seed, **process)
    traits = np.random.default_rng([seed, 3]).normal(0, 0.35, len(table))
    table[reflected_in] += traits[table["subject"]]
    table["rating"] = np.searchsorted(CUTS, table["judgement"])
    return verdicts(table.assign(prediction=predict(table["tone"], table["rating"])))


def dominant_assessor(seed: int, share: float = 0.85) -> Flags:
    """One assessor, in their own style, writes most of the group's comments and no others."""
    table = simulate.scores(seed)
    random = np.random.default_rng([seed, 3])
    theirs = (table["group"] == 1) & (random.random(len(table)) < share)
    table.loc[theirs, "assessor"] = -1
    table.loc[theirs, "tone"] = (
        table["performance"] + random.normal(0, 0.15**0.5) + random.normal(0, 0.5, len(table))
    )
    return verdicts(table.assign(prediction=predict(table["tone"], table["rating"])))


def dominant_person(seed: int, assessor: str | None) -> Flags:
    """One person holds half the rows. Everyone has their own gap between words and ratings."""
    table = simulate.scores(seed)
    random = np.random.default_rng([seed, 3])
    theirs = random.random(len(table)) < 0.5
    table.loc[theirs, ["subject", "group"]] = table["subject"].max() + 1, random.integers(2)
    shift = (
        random.normal(0, 0.30**0.5) + random.normal(0, 0.20**0.5, len(table)) - table["performance"]
    )
    table["judgement"] += shift * theirs
    table["tone"] += shift * theirs + random.normal(0, 0.2, len(table))[table["subject"]]
    table["rating"] = np.searchsorted(CUTS, table["judgement"])
    table["prediction"] = predict(table["tone"], table["rating"])
    gap = outcome_gap(
        table, PAIR, Columns("rating", "subject", assessor), "rating", same_rating=False
    )
    return verdicts(table, assessor=assessor) | {"other": gap.get("p", 1) < 0.05}


def reviews_360(seed: int, **process: Any) -> pd.DataFrame:
    """200 people's first row is a self-review, and their second their manager's.

    Each manager has five people.
    """
    table = simulate.scores(seed, rows=1800, subjects=200, assessors=240, **process)
    random = np.random.default_rng([seed, 4])
    turn = table.groupby("subject").cumcount()
    writer = np.select(
        [turn == 0, turn == 1],
        [1000 + table["subject"], 2000 + table["subject"] // 5],
        table["assessor"],
    )
    lenient, style = random.normal(size=(2, writer.max() + 1))[:, writer]
    judgement = (
        table["performance"]
        + 0.20**0.5 * lenient
        + random.normal(0, 0.30**0.5, len(table))
        + 0.5 * (turn == 0)
    )
    tone = table["performance"] + 0.15**0.5 * style + random.normal(0, 0.5, len(table))
    rating = np.searchsorted(CUTS, judgement)
    return table.assign(
        assessor=writer, rating=rating, prediction=predict(tone, rating), peer=turn > 1
    )


def unknown_writers(
    seed: int, share: float, hidden: str = "rows", with_width: bool = True, **process: Any
) -> dict[str, float]:
    """A `share` of the rows, the assessors or a 360-degree review's peers have no id.

    Nobody is written about worse.

    `width` is that of the answer's interval, over its width when no id is given. It doubles the
    time.
    """
    table = reviews_360(seed, **process) if hidden == "peers" else simulate.scores(seed, **process)
    draws = np.random.default_rng([seed, 3]).random(len(table) + table["assessor"].max())
    unknown = draws[table.index if hidden == "rows" else table["assessor"]] < share
    table["assessor"] = table["assessor"].mask(unknown & table.get("peer", True))
    roles: dict[str, Any] = {
        "rating": "rating",
        "prediction": "prediction",
        "group": "group",
        "subject": "subject",
    }
    given = compare(table, **roles, assessor="assessor")[0].answer
    found: dict[str, float] = {"mismatch": given.verdict == "mismatch"}
    if with_width:
        none = compare(table, **roles)[0].answer
        assert given.high is not None and given.low is not None
        assert none.high is not None and none.low is not None
        found["width"] = (given.high - given.low) / (none.high - none.low)
    return found


def rare(seed: int, outcome: str, people: int) -> Flags:
    """2% of comments are empty, or 97% of ratings are at the top. The group is a random few."""
    table = simulate.scores(seed, share=people / 790)
    draws = np.random.default_rng([seed, 3]).random(len(table))
    table["empty_comment"] = (draws < 0.02).astype(int)
    if outcome == "rating":
        table["rating"] = (table["judgement"] > table["judgement"].quantile(0.03)).astype(int)
        table["prediction"] = predict(table["tone"], table["rating"])
    gap = outcome_gap(table, PAIR, COLUMNS, outcome, same_rating=outcome != "rating")
    return (verdicts(table) if outcome == "rating" else {}) | {"other": gap.get("p", 1) < 0.05}


def random_themes(
    table: pd.DataFrame, seed: int = 0, *, boost: np.ndarray | float = 0.0
) -> pd.DataFrame:
    """15 themes with prevalences from 2% to 80%, likelier in longer comments.

    `boost` adds to each row's log rate.
    """
    random = np.random.default_rng([seed, 1])
    variances = (table["subject"].to_numpy(), 0.15), (table["assessor"].to_numpy(), 0.30)
    present = {}
    exposure = np.asarray(table["length"] * np.exp(boost))
    for number, rate in enumerate(np.geomspace(0.0006, 0.10, 15)):
        habit = sum(
            random.normal(0, variance**0.5, ids.max() + 1)[ids] for ids, variance in variances
        )
        chance = 1 - np.exp(-rate * exposure * np.exp(habit))
        present[f"theme {number + 1}"] = (random.random(len(table)) < chance).astype(int)
    return pd.DataFrame(present, table.index)


def themes(seed: int, follows: str | None = None, planted: float = 0.0, **process: Any) -> Flags:
    """Whether any of 15 themes is flagged.

    Log rates rise 0.5 per unit of `follows`, and by `planted` in the group.
    """
    table = simulate.scores(seed, **process)
    boost = planted * table["group"] + (
        0.5 * (table[follows] - table[follows].mean()) if follows else 0
    )
    present = random_themes(table, seed, boost=boost)
    gaps = estimate(Dataset.from_frame(table, **ROLES), [replace(THEME, values=lambda _: present)])
    standing = pd.Series([gap.standing for gap in gaps])
    return {
        "paper": (paper.theme_tests(table, present, PAIR, [])["p_holm"] < 0.05).any(),
        "same rating": (standing != "none_shown").any(),
        "mismatch": standing.isin(["finding", "at_rating"]).any(),
    }


BETTER: dict[str, Any] = {"performance_gap": 0.3}
WORSE: dict[str, Any] = {"performance_gap": -0.3}
LARGE: dict[str, Any] = {"rows": 30_000, "subjects": 7500, "assessors": 2850}
FEW_ROWS: dict[str, Any] = {"rows": 200, "subjects": 100, "assessors": 15}
PENALTY: dict[str, Any] = {"writing_penalty": 0.15}
DESIGNS: dict[str, Callable[[int], Flags]] = {
    **{
        f"Nothing there, rows per subject: {k}": partial(two_groups, subjects=3162 // k)
        for k in (1, 4, 10, 20)
    },
    "Performance gap 0.3, fair writing": partial(two_groups, **BETTER),
    "Performance gap 0.3, 1.5 rows per subject": partial(two_groups, subjects=2108, **BETTER),
    "Performance gap 0.3, a trait that only ratings reflect": partial(
        trait, reflected_in="judgement", **BETTER
    ),
    "Performance gap 0.3, a trait that only comments reflect": partial(
        trait, reflected_in="tone", **BETTER
    ),
    "Ceiling, performance gap 0.3": partial(ceiling, **BETTER),
    "Ceiling, performance gap 0.3, 30,000 rows": partial(ceiling, **BETTER, **LARGE),
    "A dominant assessor": dominant_assessor,
    "A dominant person": partial(dominant_person, assessor="assessor"),
    "A dominant person, no assessor ids": partial(dominant_person, assessor=None),
    **{
        f"2% of comments empty, a group of {k}": partial(rare, outcome="empty_comment", people=k)
        for k in (5, 8, 12)
    },
    **{
        f"97% top ratings, a group of {k}": partial(rare, outcome="rating", people=k)
        for k in (5, 8, 12)
    },
    "Writing penalty 0.075": partial(two_groups, writing_penalty=0.075),
    "Writing penalty 0.15": partial(two_groups, **PENALTY),
    "Writing penalty 0.15, performs 0.3 worse": partial(two_groups, **PENALTY, **WORSE),
    "Writing penalty 0.15, performs 0.3 better": partial(two_groups, **PENALTY, **BETTER),
    "Small table, 2 rows a person, nothing there": partial(two_groups, **FEW_ROWS),
    "Small table, 2 rows a person, performance gap 0.3": partial(two_groups, **FEW_ROWS, **BETTER),
    "Small design, nothing there": partial(two_groups, **SMALL),
    "Small design, performance gap 0.3": partial(two_groups, **SMALL, **BETTER),
    "Small design, writing penalty 0.5": partial(two_groups, **SMALL, writing_penalty=0.5),
    "A group of 8 subjects, nothing there": partial(two_groups, share=0.01),
    "No assessor ids, nothing there": partial(two_groups, without=("assessor",)),
    "No ids, 20 rows per subject, nothing there": partial(
        two_groups, without=("subject", "assessor"), subjects=158
    ),
    "Four groups, nothing there": many_groups,
    "Four groups, performance gap 0.3 in one": partial(many_groups, **BETTER),
    "Four groups, writing penalty 0.15 in one": partial(many_groups, **PENALTY),
    "Two attributes and their intersections, nothing there": partial(many_groups, crossed=True),
    "Rank confounded with group, not adjusted": partial(confounded, adjust=()),
    "Rank confounded with group, adjusted": partial(confounded, adjust=("rank",)),
    "Rank confounded, adjusted, writing penalty 0.15": partial(
        confounded, adjust=("rank",), **PENALTY
    ),
    **{
        f"{share:.0%} of assessors see one group only, nothing there": partial(
            two_groups, segregation=share
        )
        for share in (0.7, 0.95, 1.0)
    },
    "95% see one group only, writing penalty 0.3": partial(
        two_groups, segregation=0.95, writing_penalty=0.3
    ),
    "Small design, 70% see one group only, nothing there": partial(
        two_groups, segregation=0.7, **SMALL
    ),
    "Leak with AUC 0.9, errors not widened, nothing there": partial(leaking, auc=0.9, widen=False),
    "Leak with AUC 0.9, nothing there": partial(leaking, auc=0.9),
    "Leak with AUC 0.9, performance gap 0.3": partial(leaking, auc=0.9, **BETTER),
    "Leak with AUC 0.9, small table, 2 rows a person": partial(leaking, auc=0.9, **FEW_ROWS),
    "Leak with AUC 0.9, penalty 0.15, performs 0.3 worse": partial(
        leaking, auc=0.9, **PENALTY, **WORSE
    ),
    "Assessor group by subject group, 50 assessors, nothing there": partial(
        interaction, assessors=50
    ),
    "Assessor group by subject group, penalty 0.3 from one": partial(
        interaction, assessors=50, size=0.3
    ),
    "Themes, one group's comments 15% longer": partial(themes, longer=0.15),
    "Themes follow the rating, performance gap 0.3": partial(themes, follows="rating", **BETTER),
    "Themes follow true performance, performance gap 0.3": partial(
        themes, follows="performance", **BETTER
    ),
    "Themes follow true performance, performance gap 0.6": partial(
        themes, follows="performance", performance_gap=0.6
    ),
    "Themes' log rates 0.25 higher": partial(themes, follows="performance", planted=0.25),
    "Themes' log rates 0.45 lower, performance gap 0.3": partial(
        themes, follows="performance", planted=-0.45, **BETTER
    ),
}

UNKNOWN_WRITERS: dict[str, Callable[[int], dict[str, float]]] = {
    f"{share:.0%} of {label}": partial(unknown_writers, share=share, **design)
    for label, design in {
        "rows": {},
        "assessors, performance gap 0.3": {"hidden": "assessors", **BETTER},
        "rows, two rows an assessor": {"assessors": 1600},
        "rows, small design": SMALL,
        "peers in 360-degree reviews": {"hidden": "peers"},
    }.items()
    for share in (0.2, 0.8, 1.0)
}


def rates(design: Callable[[int], Flags], runs: int) -> pd.Series:
    """The percentage of seeded runs in which each test reported a difference."""
    return 100 * pd.DataFrame([design(seed) for seed in range(runs)]).astype(float).mean()
