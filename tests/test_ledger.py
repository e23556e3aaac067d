"""No few people follow from the tables of ratings, boxes, writers and levels together."""

import json
from itertools import chain, combinations

import numpy as np
import pandas as pd
import pytest
from scipy import linalg

from faintpraise import Dataset
from faintpraise.analysis import boxes, by, ratings, writers
from faintpraise.privacy.subsets import subsets
from faintpraise.small_cells.ledger import Ledger

OPTIONS = {
    "places": "site",
    "rating": ["a", "b"],
    "text": ["good", "bad"],
    "by": ["site", "date:year", "date:2022-01-09"],
}


def random_form(seed):
    """Rare sites, unknowns, a day near a year's end, and a rating and box that few have or lack."""
    random = np.random.default_rng(seed)
    count = int(random.integers(90, 160))

    def draw(levels, weights):
        return random.choice(np.array(levels, object), count, p=random.dirichlet(weights))

    people = pd.DataFrame({"subject": range(count), "gender": draw(["F", "M"], [30, 30])})
    people["site"] = draw(["North", "South", "East", "Zqrare", None], [20, 20, 6, 0.7, 0.7])
    people["writer"] = draw(["V", "W", "Zqlone", None], [30, 30, 0.5, 0.5])
    people["date"] = (
        pd.Timestamp("2021-01-01") + pd.to_timedelta(random.integers(730, size=count), "D")
    ).astype(str)
    people["a"], people["good"] = random.integers(1, 6, count), "fine work"
    people["b"] = people["a"].where(random.random(count) < random.choice([0.04, 0.6, 0.97]))
    people["bad"] = np.where(
        random.random(count) < random.choice([0.04, 0.6, 0.97]), "read more", ""
    )
    return people.loc[people.index.repeat(random.integers(1, 3, count))].reset_index(drop=True)


def recoverable(people, sums):
    """Whether a combination of the `sums`, each a 0/1 vector of rows, rests on under five."""
    known = pd.DataFrame(np.array(sums, float).T)
    atoms = [
        (rows.iloc[0].to_numpy(), set(people[rows.index])) for _, rows in known.groupby(list(known))
    ]
    basis = linalg.orth(np.array([pattern for pattern, _ in atoms]))
    small = [at for at, (_, who) in enumerate(atoms) if len(who) < 5]
    free = (
        basis @ linalg.null_space(np.delete(basis, small, axis=0), 1e-9)
        if len(small) < len(atoms)
        else basis
    )
    small = [at for at in small if np.abs(free[at]).sum() > 1e-7]
    # Their squared lengths must add up to one, which spares most of the search.
    lengths = np.square(free).sum(1)
    for size in range(1, 5):
        long = [
            at
            for at in small
            if lengths[at] + np.sort(lengths)[len(lengths) + 1 - size :].sum() > 1 - 1e-7
        ]
        sets = np.fromiter(chain.from_iterable(combinations(long, size)), int).reshape(-1, size)
        sets = sets[lengths[sets].sum(1) > 1 - 1e-7]
        # A combination lies within these atoms exactly when its projection on them keeps its whole
        # length.
        few = [some for some in sets if len(set().union(*(atoms[at][1] for at in some))) < 5]
        if few and (np.linalg.svd(free[np.array(few)], compute_uv=False)[:, 0] > 1 - 1e-7).any():
            return True
    return False


def cells(rows, levels, sides):
    labels = levels.reindex(rows.index)
    return [(labels == level) & side for level in labels.dropna().unique() for side in sides]


@pytest.mark.parametrize("seed", range(12))
def test_no_few_people_follow_from_all_the_tables_together(seed):
    data = Dataset.from_frame(
        random_form(seed), group="gender", subject="subject", assessor_group="writer", **OPTIONS
    )
    rows = data.table
    sides = [rows["gender"] == level for level in "FM"]
    sums = list(sides)
    kinds = {kind: subsets(data, kind) for kind in ("rating", "box", "writers", "by")}
    for kind, chosen in kinds.items():
        for one in chosen:
            sums += cells(rows, one.levels, [True] if kind == "writers" else sides)
    assert not recoverable(rows["subject"].reset_index(drop=True), sums)
    assert kinds["by"][0].levels.count() > 0.7 * len(rows)
    assert kinds["rating"][0].levels.count() > 0.8 * len(rows)


@pytest.mark.parametrize("seed", range(3))
def test_the_figures_rest_on_those_rows_and_name_no_small_level(seed):
    frame = random_form(seed)
    data = Dataset.from_frame(
        frame, group="gender", reference="M", subject="subject", assessor_group="writer", **OPTIONS
    )
    found = [module.test(data).to_dict()["audit"] for module in (ratings, boxes, writers, by)]

    def gap(index, column):
        means = data.table.loc[index].groupby("gender")[column].mean()
        return pytest.approx(means["F"] - means["M"])

    gaps = {one["rating"]: one["gap"] for one in found[0]["ratings"]}
    for one in subsets(data, "rating"):
        assert gaps[one.name] == (gap(one.levels.index, one.name) if len(one.levels) else None)
    for one, entry in zip(
        subsets(data, "by"), (one for one in found[3]["by"] if one["kind"] == "rating"), strict=True
    ):
        for level in (level for level in entry["levels"] if level["gap"] is not None):
            assert level["gap"] == gap(one.levels.index[one.levels == level["level"]], "rating")
    for column, name in (("site", "Zqrare"), ("writer", "Zqlone")):
        assert frame["subject"][frame[column] == name].nunique() >= 5 or name not in json.dumps(
            found
        )


def test_that_search_finds_what_hiding_small_cells_alone_gives_away():
    found = 0
    for seed in range(12):
        rows = random_form(seed)
        sides = [rows["gender"] == level for level in "FM"]
        tables = [rows["site"], rows["date"].str[:4], rows["date"] >= "2022-01-09"]
        sums = [
            cell
            for table in tables
            for cell in cells(rows, table, sides)
            if rows["subject"][cell].nunique() >= 5
        ]
        found += recoverable(rows["subject"], [*sides, *sums])
    assert found >= 10


def test_a_rating_that_two_people_have_does_not_follow_from_the_mean_and_the_other():
    frame = random_form(0).assign(b=lambda rows: rows["a"].where(rows["subject"] < 2))
    data = Dataset.from_frame(frame, rating=["a", "b"], group="gender", subject="subject")
    common, rare = subsets(data, "rating")
    left_out = frame.drop(common.levels.index)
    for side in frame["gender"][frame["b"].notna()].unique():
        assert left_out["subject"][left_out["gender"] == side].nunique() >= 5
    assert (len(rare.levels), common.thinned) == (0, True)


def test_a_site_with_two_assessors_is_neither_named_nor_left_over():
    frame = random_form(0).assign(assessor=lambda rows: rows.index % 22)
    frame["site"] = np.select(
        [frame["assessor"] < 2, frame["assessor"] < 12], ["Tiny", "North"], "South"
    )
    (found,) = subsets(
        Dataset.from_frame(frame, rating="a", group="gender", assessor="assessor", by="site"), "by"
    )
    assert set(found.levels) == {"North", "South"}
    assert frame["assessor"].drop(found.levels.index).nunique() >= 5


def test_tables_that_give_nothing_away_lose_no_row():
    people = pd.Series(range(60))
    ledger = Ledger(people, [people % 2])
    for table in (people % 3, people // 10, people % 5):
        assert ledger.admit(table, people % 2).count() == 60
